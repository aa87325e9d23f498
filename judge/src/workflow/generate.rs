//! `gen`: builds a problem's generated cases, and writes their hashes to `generated.lock`.

use std::{collections::HashSet, path::Path, thread, time::Duration};

use anyhow::{Result, ensure};

use super::audit;
use crate::{
    cache::Key,
    engine::{CaseSet, Lock, Prepared, Reference, Worker},
    model::{Bytes, Finding, Severity},
    problem::{Problem, Recipe},
    text::read_text,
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
    let (judge, set) =
        (worker.case_judge(problem)?, worker.make_cases(problem, &lock, &is_generated)?);
    let mut findings = [set.findings.clone(), audit::inputs(worker, problem, &set)?].concat();
    findings.retain(|finding| finding.severity >= Severity::Failed);

    let reference =
        findings.is_empty().then(|| Reference::build(worker, problem, None)).transpose()?.flatten();
    let is_locked = |name: &String| lock.0.get(name) == set.generated.0.get(name);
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
    if findings.is_empty() {
        let is_new = |recipe: &&Recipe| !is_locked(&recipe.name);
        findings.extend(unrepeatable(
            worker,
            problem,
            &set,
            problem.recipes.iter().filter(is_new).collect(),
        )?);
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

/// The cache would hide a generator that prints something else each time, until it ran elsewhere.
fn unrepeatable(
    worker: Worker<'_>,
    problem: &Problem,
    set: &CaseSet,
    mut recipes: Vec<&Recipe>,
) -> Result<Option<Finding>> {
    recipes.retain(|it| it.generator().is_some());
    let generators: HashSet<_> =
        recipes.iter().filter_map(|it| Some(&it.generator()?.path)).collect();
    // One that is seeded by `time(0)` repeats itself within a second.
    if generators.iter().any(|it| read_text(it).is_ok_and(|source| source.contains("time("))) {
        thread::sleep(Duration::from_secs(1));
    }
    let changed = worker.first_in_order(recipes.len(), |worker, at| {
        let Recipe { name, maker, .. } = recipes[at];
        let again = Key::of_bytes(&worker.make_input(problem, maker, &format!("on {name}"))?);
        Ok(recipes[at].generator().filter(|_| set.generated.0[name].input != again))
    })?;
    Ok(changed.map(|(at, generator)| {
        let message = format!(
            "the generator {} printed two different inputs for {}, so it cannot be pinned; give the case a `seed`, and seed the generator with its first argument",
            generator.path.display(),
            recipes[at].name
        );
        Finding::new("hashes", Severity::Broken, message)
    }))
}
