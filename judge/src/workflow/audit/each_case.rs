//! Runs a check on every case, remembers what it found, and sums that up.

use std::collections::HashMap;

use anyhow::Result;
use serde::Serialize;

use crate::{
    cache::Key,
    engine::{CaseSet, Fingerprint, Worker, judge_key},
    model::{Finding, Severity},
    problem::{Case, Problem},
    run::OpenCase,
    text::count,
};

const NAMED_CASES: usize = 5;

/// What is wrong with one case, and how much that matters.
pub type Flaw = Option<(Severity, String)>;

/// Runs a check on the cases that it has not seen. `key` covers what it depends on besides the case.
pub fn on_each_case(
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
    // A case's name says which subtasks it is in.
    let known: HashMap<String, (Key, Flaw)> = worker.engine.results.recall(key).unwrap_or_default();
    let cases: Vec<_> = set.list.iter().zip(set.fingerprints(worker)?).collect();
    let recall = |case: &Case, fingerprint: &Option<Fingerprint>| {
        let (content, flaw) = known.get(&case.name)?;
        (*content == fingerprint.as_ref()?.key).then(|| flaw.clone())
    };
    let is_new = cases.iter().any(|(case, fingerprint)| recall(case, fingerprint).is_none());
    if is_new {
        worker.announce(&format!("checking the {} of {}", names.0, problem.name));
    }
    let flaws = worker.map(&cases, |worker, (case, fingerprint)| {
        recall(case, fingerprint).map_or_else(|| check(worker, &judge.open(case)?), Ok)
    })?;

    if is_new {
        // A failure is checked again each time: it may have been the machine's.
        let kept = cases.iter().zip(&flaws).filter_map(|((case, fingerprint), flaw)| {
            let holds = flaw.as_ref().is_none_or(|(severity, _)| *severity < Severity::Failed);
            Some((
                &case.name,
                (fingerprint.as_ref().filter(|it| holds && it.still_fits(case))?.key, flaw),
            ))
        });
        worker.engine.results.remember(key, &kept.collect::<HashMap<_, _>>())?;
    }
    let flaws = set.list.iter().zip(flaws).filter_map(|(case, flaw)| Some((case, flaw?)));
    Ok(summarise(set, names, flaws.collect()))
}

/// The worst flaws by name and the rest by number, or else that the check passed.
pub fn summarise(
    set: &CaseSet,
    (check, quality): (&str, &str),
    mut flaws: Vec<(&Case, (Severity, String))>,
) -> Vec<Finding> {
    flaws.sort_by_key(|(_, (severity, _))| std::cmp::Reverse(*severity));
    if flaws.is_empty() {
        return vec![Finding::new(
            check,
            Severity::Passed,
            format!("{quality} for {}", count(set.list.len(), "case")),
        )];
    }
    let is_serious = |(_, (severity, _)): &&(_, (Severity, _))| *severity > Severity::Note;
    let named = flaws.iter().filter(is_serious).count().clamp(1, NAMED_CASES);
    let finding = |(case, (severity, message)): &(&Case, (Severity, String))| Finding {
        file: (!set.generated.0.contains_key(&case.name)).then(|| case.input.display().to_string()),
        ..Finding::new(check, *severity, format!("case {} {message}", case.name))
    };
    let rest = flaws.get(named).map(|(_, (severity, _))| {
        Finding::new(check, *severity, format!("and {}", count(flaws.len() - named, "more case")))
    });
    flaws.iter().take(named).map(finding).chain(rest).collect()
}
