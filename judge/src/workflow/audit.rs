//! `verify`'s checks on a problem itself: its inputs, answers, hashes and checker.

use std::collections::HashMap;

use anyhow::Result;
use serde::Serialize;

use crate::{
    build::BuildRequest,
    cache::Key,
    cancel::split_cancelled,
    engine::{BuildError, CaseSet, Fingerprint, Lock, Worker, judge_key},
    model::{Finding, Limits, Severity, Verdict},
    problem::{Case, Problem, Protocol, SUBMISSIONS},
    run::{OpenCase, contents, sealed},
    text::count,
};

const JUNK: &[u8] = b"junk ?! \x01\xFF -987654321987654321987654321 end\n";
const NAMED_CASES: usize = 5;

/// What is wrong with one case, and how much that matters.
type Flaw = Option<(Severity, String)>;
type Check = fn(Worker<'_>, &Problem, &CaseSet) -> Result<Vec<Finding>>;

pub fn audit(worker: Worker<'_>, problem: &Problem, set: &CaseSet) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    let checks: [(&str, Check); 4] =
        [("inputs", inputs), ("answers", answers), ("hashes", hashes), ("checker", checker)];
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

pub fn inputs(worker: Worker<'_>, problem: &Problem, set: &CaseSet) -> Result<Vec<Finding>> {
    #[derive(Serialize)]
    struct Validators<'a> {
        spec: Option<&'a str>,
        programs: Vec<(Key, Protocol, Limits)>,
    }
    let (programs, skipped) = worker.validators(problem)?;
    if !worker.can_validate(problem)? {
        return Ok(skipped);
    }
    let (spec, programs) = (
        problem.spec.as_ref().map(|it| it.text()),
        programs.iter().map(|it| it.identity()).collect(),
    );
    let key = Key::of(&Validators { spec, programs });
    let findings =
        on_each_case(worker, (problem, set), ("inputs", "valid"), key, |worker, case| {
            Ok(worker
                .validate(problem, case)?
                .map(|cause| (Severity::Failed, format!("is not valid: {cause}"))))
        })?;
    Ok([findings, skipped].concat())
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

fn checker(worker: Worker<'_>, problem: &Problem, set: &CaseSet) -> Result<Vec<Finding>> {
    if problem.checkers.is_empty() || !problem.has_answers() {
        return Ok(Vec::new());
    }
    // Other formats ask less of a checker, and an ICPC answer file need not be an output at all.
    let laxity = if problem.is_package() { Severity::Note } else { Severity::Failed };
    let answers_are_outputs =
        !problem.is_package() || problem.checkers.iter().all(|it| it.protocol != Protocol::Icpc);
    let judge = worker.case_judge(problem)?;
    on_each_case(
        worker,
        (problem, set),
        ("checker", "checked soundly"),
        judge_key(&judge),
        |worker, case| {
            let Some(answer) = case.answer.as_ref().map(contents).transpose()? else {
                return Ok(None);
            };
            let decision = worker.check(&judge, case, &sealed(&answer)?)?;
            if decision.verdict != Verdict::Ac && answers_are_outputs {
                let severity = if decision.verdict == Verdict::Je {
                    Severity::Broken
                } else {
                    Severity::Failed
                };
                return Ok(Some((
                    severity,
                    format!("has an answer that the checker does not accept: {decision}"),
                )));
            }
            let wrong_outputs = [
                (laxity, "junk", JUNK),
                (
                    if answer.trim_ascii().is_empty() { Severity::Passed } else { laxity },
                    "empty output",
                    b"",
                ),
                (Severity::Note, "the answer followed by junk", &[&answer, JUNK].concat()),
            ];
            for (severity, what, output) in
                wrong_outputs.into_iter().filter(|(severity, ..)| *severity != Severity::Passed)
            {
                let decision = worker.check(&judge, case, &sealed(output)?)?;
                match decision.verdict {
                    Verdict::Ac => {
                        return Ok(Some((severity, format!("has {what} accepted by the checker"))));
                    }
                    Verdict::Je => {
                        return Ok(Some((
                            severity,
                            format!("has {what} break the checker: {}", decision.message),
                        )));
                    }
                    _ => {}
                }
            }
            Ok(None)
        },
    )
}

/// Runs a check on the cases that it has not seen. `key` covers what it depends on besides the case.
fn on_each_case(
    worker: Worker<'_>,
    (problem, set): (&Problem, &CaseSet),
    names: (&str, &str),
    key: Key,
    check: impl Fn(Worker<'_>, &OpenCase<'_>) -> Result<Flaw> + Sync,
) -> Result<Vec<Finding>> {
    #[derive(Serialize)]
    struct Audit<'a> {
        check: &'a str,
        programs: Key,
        judge: Key,
        problem: &'a str,
        is_package: bool,
    }
    let (judge, is_package) = (worker.case_judge(problem)?, problem.is_package());
    let key = Key::of(&Audit {
        check: names.0,
        programs: key,
        judge: judge_key(&judge),
        problem: &problem.name,
        is_package,
    });
    let known: HashMap<Key, Flaw> = worker.engine.results.recall(key).unwrap_or_default();
    let cases: Vec<_> = set.list.iter().zip(set.fingerprints(worker)?).collect();
    let recall = |fingerprint: &Option<Fingerprint>| known.get(&fingerprint.as_ref()?.key).cloned();
    let is_new = cases.iter().any(|(_, fingerprint)| recall(fingerprint).is_none());
    if is_new {
        worker.announce(&format!("checking the {} of {}", names.0, problem.name));
    }
    let flaws = worker.map(&cases, |worker, (case, fingerprint)| {
        recall(fingerprint).map_or_else(|| check(worker, &judge.open(case)?), Ok)
    })?;

    if is_new {
        // A failure is checked again each time: it may have been the machine's.
        let kept = cases.iter().zip(&flaws).filter_map(|((case, fingerprint), flaw)| {
            let holds = flaw.as_ref().is_none_or(|(severity, _)| *severity < Severity::Failed);
            Some((fingerprint.as_ref().filter(|it| holds && it.still_fits(case))?.key, flaw))
        });
        worker.engine.results.remember(key, &kept.collect::<HashMap<_, _>>())?;
    }
    let flaws = set.list.iter().zip(flaws).filter_map(|(case, flaw)| Some((case, flaw?)));
    Ok(summarise(set, names, flaws.collect()))
}

/// The worst flaws by name and the rest by number, or else that the check passed.
fn summarise(
    set: &CaseSet,
    (check, quality): (&str, &str),
    mut flaws: Vec<(&Case, (Severity, String))>,
) -> Vec<Finding> {
    flaws.sort_by_key(|(_, (severity, _))| std::cmp::Reverse(*severity));
    let Some((_, (worst, _))) = flaws.first() else {
        return vec![Finding::new(
            check,
            Severity::Passed,
            format!("{quality} for {}", count(set.list.len(), "case")),
        )];
    };
    let named = if *worst == Severity::Note { 1 } else { NAMED_CASES };
    let finding = |(case, (severity, message)): &(&Case, (Severity, String))| Finding {
        file: Some(case.input.display().to_string())
            .filter(|_| !set.generated.0.contains_key(&case.name)),
        ..Finding::new(check, *severity, format!("case {} {message}", case.name))
    };
    let rest = flaws.get(named).map(|(_, (severity, _))| {
        Finding::new(check, *severity, format!("and {}", count(flaws.len() - named, "more case")))
    });
    flaws.iter().take(named).map(finding).chain(rest).collect()
}
