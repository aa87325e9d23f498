//! `gen`: builds a problem's generated cases, and writes their hashes to `generated.lock`.

use std::path::Path;

use anyhow::{Result, ensure};

use super::audit;
use crate::{
    engine::{Lock, Prepared, Reference, Worker},
    model::{Bytes, Finding, Severity},
    problem::Problem,
};

pub struct Generated {
    pub cases: Vec<GeneratedCase>,
    /// The program that answered them.
    pub reference: Option<String>,
    /// Why the hashes were not written, if they were not.
    pub findings: Vec<Finding>,
    pub wrote_lock: bool,
}

pub struct GeneratedCase {
    pub name: String,
    pub state: State,
    pub input: Bytes,
    pub answer: Option<Bytes>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    New,
    Unchanged,
    Changed,
}

/// New cases are locked. A case that has changed is locked again only if `accept` says so.
pub fn generate(worker: Worker<'_>, problem: &Problem, accept: bool) -> Result<Generated> {
    ensure!(
        !problem.recipes.is_empty(),
        "{} lists no generated cases; add a [[generate]] table to its problem.toml",
        problem.root.display()
    );
    let lock = Lock::of(problem)?;
    let is_generated = |name: &str| problem.recipes.iter().any(|it| it.name == name);
    worker.build_all(Prepared::build_requests(problem, &is_generated))?;
    let (judge, set) = (worker.case_judge(problem)?, worker.make_cases(problem, &is_generated)?);
    let mut findings = [set.findings.clone(), audit::inputs(worker, problem, &set)?].concat();
    findings.retain(|finding| finding.severity >= Severity::Failed);

    let reference =
        findings.is_empty().then(|| Reference::build(worker, problem, None)).transpose()?.flatten();
    let is_locked = |name| lock.0.get(name) == set.generated.0.get(name);
    let unlocked: Vec<_> = set.list.iter().filter(|case| !is_locked(&case.name)).collect();
    if let Some(reference) = &reference
        && let Some((index, doubt)) = worker.first_in_order(unlocked.len(), |worker, index| {
            reference.doubt(worker, &judge.open(unlocked[index])?)
        })?
    {
        let (reference, case) = (reference.name(), &unlocked[index].name);
        let message = format!("the reference {reference} cannot be believed on {case}: {doubt}");
        findings.push(Finding::new("answers", Severity::Broken, message));
    }
    findings.iter_mut().for_each(|finding| finding.severity = Severity::Broken);
    findings.extend(lock.drift(&set.generated, problem).filter(|_| !accept));

    let size = |path: &Path| anyhow::Ok(Bytes(path.metadata()?.len()));
    let mut cases = Vec::new();
    for case in &set.list {
        let state = match lock.change(&set.generated, &case.name) {
            Some(_) => State::Changed,
            None if lock.0.contains_key(&case.name) => State::Unchanged,
            None => State::New,
        };
        let (input, answer) = (size(&case.input)?, case.answer.as_deref().map(size).transpose()?);
        cases.push(GeneratedCase { name: case.name.clone(), state, input, answer });
    }
    let file = problem.lock_file.as_ref().filter(|_| findings.is_empty() && set.generated != lock);
    file.iter().try_for_each(|file| set.generated.write(file))?;
    let reference = reference.filter(|_| problem.has_answers()).map(|it| it.name().to_owned());
    Ok(Generated { cases, reference, findings, wrote_lock: file.is_some() })
}
