//! From what the user typed, or where they stand, to problems and solutions.

mod cargo;
mod problems;
mod solutions;

use std::{path::Path, sync::Arc};

use anyhow::Result;

pub use self::{
    problems::{discover, find, find_for_solution, find_here, problems_here},
    solutions::find_solution,
};
use crate::problem::{self, Folder, Problem};

/// Loads a problem, whose reference may be a binary of the user's `solutions/` package.
pub fn load(root: &Path) -> Result<Problem> {
    let folder = Folder::open(root)?;
    // A `solutions/` inside the problem came with it, and is not the user's own.
    let outside = folder.real_root.parent().unwrap_or(&folder.real_root);
    let binaries = cargo::nearest_solutions(outside)?;
    let mut problem = problem::load(&folder, &binaries)?;
    if let Some(reference) = &mut problem.reference
        && binaries.iter().any(|(_, path)| *path == reference.path)
    {
        *reference = solutions::users_source(&reference.path, &folder)?;
    }
    let programs = Arc::new(problem.program_paths());
    let submitted = problem.submissions.iter_mut().map(|it| &mut it.source);
    for source in submitted.chain(&mut problem.reference).chain(&mut problem.other_accepted) {
        source.other_programs = programs.clone();
    }
    Ok(problem)
}
