//! `gen`: builds a problem's generated cases, and pins their hashes.

use std::path::Path;

use anyhow::{Result, ensure};

use super::audit;
use crate::{
    engine::{Engine, Pins, Prepared},
    model::{Bytes, Finding, Severity},
    problem::Problem,
};

pub struct Generated {
    pub cases: Vec<GeneratedCase>,
    /// Why the hashes were not written, if they were not.
    pub objections: Vec<Finding>,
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

/// New cases are pinned. A case that has changed is pinned again only if `accept` says so.
pub fn generate(engine: &Engine, mut problem: Problem, accept: bool) -> Result<Generated> {
    ensure!(
        !problem.recipes.is_empty(),
        "{} lists no generated cases; add a [[generate]] table to its problem.toml",
        problem.root.display()
    );
    let lock_file = problem.lock_file.take();
    let pinned = lock_file.as_deref().map(Pins::read).transpose()?.unwrap_or_default();
    (problem.cases, problem.derived_time_limit) = (Vec::new(), None);
    engine.build_all(Prepared::orders(&problem, &|_| true))?;
    let prepared = engine.prepare(problem, &|_| true)?.sound()?;

    let mut objections = [prepared.findings.clone(), audit::inputs(engine, &prepared)?].concat();
    objections.retain(|finding| finding.severity >= Severity::Failed);
    objections.iter_mut().for_each(|finding| finding.severity = Severity::Broken);
    let size = |path: &Path| anyhow::Ok(Bytes(path.metadata()?.len()));
    let mut cases = Vec::new();
    for case in &prepared.cases {
        let state = match pinned.0.get(&case.name) {
            None => State::New,
            Some(pin) if pin.change(&prepared.generated.0[&case.name]).is_some() => State::Changed,
            Some(_) => State::Unchanged,
        };
        cases.push(GeneratedCase {
            name: case.name.clone(),
            state,
            input: size(&case.input)?,
            answer: case.answer.as_deref().map(size).transpose()?,
        });
    }
    if !accept {
        objections.extend(pinned.drift(
            &prepared.generated,
            &prepared.problem.root,
            lock_file.as_deref(),
        ));
    }

    let lock_file = lock_file.filter(|_| objections.is_empty() && prepared.generated != pinned);
    lock_file.iter().try_for_each(|file| prepared.generated.write(file))?;
    Ok(Generated { cases, objections, wrote_lock: lock_file.is_some() })
}
