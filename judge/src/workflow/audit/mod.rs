//! `verify`'s checks on a problem itself: its cases here, and its programs in `near_misses` and `probes`.

mod each_case;
mod near_misses;
mod probes;

use std::{collections::HashMap, fs};

use anyhow::Result;
use serde::Serialize;

use self::each_case::{on_each_case, summarise};
use crate::{
    build::BuildRequest,
    cache::Key,
    cancel::split_cancelled,
    engine::{BuildError, CaseSet, Lock, Worker},
    model::{Finding, Limits, Severity},
    problem::{Bounds, Problem, Protocol, SUBMISSIONS, is_sample},
    run::contents,
    text::{count, some_of},
};

type Check = fn(Worker<'_>, &Problem, &CaseSet) -> Result<Vec<Finding>>;

pub fn audit(worker: Worker<'_>, problem: &Problem, set: &CaseSet) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    let checks: [(&str, Check); 8] = [
        ("inputs", inputs),
        ("answers", answers),
        ("hashes", hashes),
        ("cases", duplicates),
        ("checker", near_misses::checker),
        ("validator", near_misses::validator),
        ("interactor", near_misses::interactor),
        ("probes", probes::probes),
    ];
    for (name, check) in checks {
        let broken =
            |error: anyhow::Error| vec![Finding::new(name, Severity::Broken, format!("{error:#}"))];
        findings.extend(split_cancelled(check(worker, problem, set))?.unwrap_or_else(broken));
    }
    Ok(findings)
}

/// A problem with no solution yet is only skipped, unless it `is_all` that there was to judge.
pub fn solutions(worker: Worker<'_>, problem: &Problem, is_all: bool) -> Result<Option<Finding>> {
    let mut skipped =
        problem.findings.iter().find(|it| it.check == SUBMISSIONS).map(|it| it.message.clone());
    for source in problem.reference.iter().chain(problem.submissions.iter().map(|it| &it.source)) {
        match split_cancelled(worker.build(&BuildRequest::plain(source, problem)))? {
            Err(error) if BuildError::is_unavailable(&error) => skipped = Some(error.to_string()),
            _ => return Ok(None),
        }
    }
    let severity = if is_all || skipped.is_some() { Severity::Broken } else { Severity::Skipped };
    let cause = skipped.unwrap_or("put one under submissions/accepted/".to_owned());
    Ok(Some(Finding::new("solutions", severity, format!("no solution was judged; {cause}"))))
}

/// All that decides whether an input is valid.
fn validators_key(worker: Worker<'_>, problem: &Problem) -> Result<Key> {
    #[derive(Serialize)]
    struct Validators<'a> {
        spec: Option<&'a str>,
        programs: Vec<(Key, Protocol, Limits)>,
        subtasks: Vec<(&'a str, Option<String>, Vec<&'a str>)>,
    }
    let subtasks = problem.subtasks.iter().map(|it| {
        let cases = problem.case_names().filter(|name| it.covers(name));
        (it.name.as_str(), it.bounds.as_ref().map(Bounds::to_string), cases.collect())
    });
    Ok(Key::of(&Validators {
        spec: problem.spec.as_ref().map(|it| it.text()),
        programs: worker.validators(problem)?.0.iter().map(|it| it.identity()).collect(),
        subtasks: subtasks.collect(),
    }))
}

pub fn inputs(worker: Worker<'_>, problem: &Problem, set: &CaseSet) -> Result<Vec<Finding>> {
    const UNCLEAN: &str = "is valid only once its line ends or byte order mark are cleaned; `judge export` writes it clean";
    let skipped = worker.validators(problem)?.1;
    if !worker.can_validate(problem)? {
        return Ok(skipped);
    }
    let key = validators_key(worker, problem)?;
    let findings =
        on_each_case(worker, (problem, set), ("inputs", "valid"), key, |worker, case| {
            Ok(match worker.validate(problem, case)? {
                Some(cause) => Some((Severity::Failed, format!("is not valid: {cause}"))),
                None if fs::read(&case.case.input)? == contents(&case.input)? => None,
                None => Some((Severity::Note, UNCLEAN.to_owned())),
            })
        })?;
    Ok([findings, skipped].concat())
}

/// Samples and subtasks repeat cases on purpose.
fn duplicates(worker: Worker<'_>, problem: &Problem, set: &CaseSet) -> Result<Vec<Finding>> {
    let mut firsts = HashMap::new();
    let cases =
        set.list.iter().zip(set.fingerprints(worker)?).filter(|(case, _)| !is_sample(&case.name));
    let repeats = cases.filter_map(|(case, fingerprint)| {
        let folder = case.name.rsplit_once('/').map(|(folder, _)| folder);
        let subtasks: Vec<_> = problem.subtasks_of(&case.name).map(|it| &it.name).collect();
        let first =
            *firsts.entry((fingerprint.as_ref()?.key, folder, subtasks)).or_insert(&case.name);
        (*first != case.name).then(|| format!("{} is the same as {first}", case.name))
    });
    let repeats: Vec<_> = repeats.collect();
    Ok(Vec::from_iter(
        (!repeats.is_empty()).then(|| Finding::new("cases", Severity::Note, some_of(&repeats))),
    ))
}

/// An answer that the reference makes afresh each time could never catch that reference going wrong.
fn answers(_: Worker<'_>, problem: &Problem, set: &CaseSet) -> Result<Vec<Finding>> {
    if !problem.has_answers() {
        return Ok(Vec::new());
    }
    let stored =
        problem.cases.iter().filter(|_| !problem.is_package() && problem.reference.is_some());
    let way_out =
        if problem.is_package() { "" } else { "; write one, or add the case with `judge add`" };
    let lacking = stored.chain(&set.list).filter(|case| case.answer.is_none());
    let flaws = lacking.map(|case| (case, (Severity::Failed, format!("has no answer{way_out}"))));
    Ok(summarise(set, ("answers", "present"), flaws.collect()))
}

fn hashes(_: Worker<'_>, problem: &Problem, set: &CaseSet) -> Result<Vec<Finding>> {
    let generated = &set.generated.0;
    let Some(file) =
        problem.lock_file.as_ref().filter(|_| !generated.is_empty() && set.missing == 0)
    else {
        return Ok(Vec::new());
    };
    let lock = Lock::of(problem)?;
    let unlocked =
        generated.iter().filter(|(name, hashes)| lock.0.get(*name) != Some(hashes)).count();
    let finding = match unlocked {
        0 => Finding::new(
            "hashes",
            Severity::Passed,
            format!("{} match", count(generated.len(), "generated case")),
        ),
        _ => {
            let message = format!(
                "{} not pinned; run `judge gen` and commit {}",
                count(unlocked, "generated case"),
                file.display()
            );
            Finding::new("hashes", Severity::Failed, message)
        }
    };
    Ok(vec![finding])
}
