//! Writes a problem in a format that other judges take.
//!
//! What a format cannot hold is refused, mostly by `refusals` before any work is done. The rest is
//! written to a hidden `Draft`, which takes its name only once it is whole.

mod cases;
mod draft;
mod icpc;
mod names;
mod refusals;

use std::path::Path;

use anyhow::{Context, Result, ensure};

use self::{cases::Cases, draft::Draft};
use crate::{cancel::Cancel, engine::Worker, problem::Problem, spec::Spec};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Pairs,
    Icpc,
    IcpcLegacy,
}

/// Returns what the user should know of the result.
pub fn export(
    worker: Worker<'_>,
    problem: &Problem,
    target: Target,
    out: &Path,
    cancel: Cancel<'_>,
) -> Result<Vec<String>> {
    let write = || {
        let refusals = refusals::refusals(problem, target);
        ensure!(refusals.is_empty(), "{}", refusals.join("\n"));
        let draft = Draft::new(out, cancel)?;
        let cases = Cases::gather(worker, problem)?;
        let notes = match target {
            Target::Pairs => write_pairs(problem, &cases, &draft)?,
            _ => icpc::write(worker, problem, &cases, &draft, target == Target::IcpcLegacy)?,
        };
        draft.finish().map(|()| notes)
    };
    write().with_context(|| format!("cannot export {}", problem.root.display()))
}

/// The spec of each subtask that has bounds, by its name.
pub fn subtask_specs(problem: &Problem) -> Vec<(&str, &Spec)> {
    problem.subtasks.iter().filter_map(|it| Some((&*it.name, &it.bounds.as_ref()?.spec))).collect()
}

fn write_pairs(problem: &Problem, cases: &Cases, draft: &Draft<'_>) -> Result<Vec<String>> {
    for (index, case) in cases.all().enumerate() {
        cases.write(case, draft, &(index + 1).to_string(), "out")?;
    }
    let mut notes: Vec<_> =
        problem.judges().map(|it| format!("upload {} too", it.path.display())).collect();
    notes.extend(problem.scoring.as_ref().map(|_| "set the subtasks at the judge".to_owned()));
    Ok(notes.iter().map(|it| format!("pairs hold only cases; {it}")).collect())
}
