//! From what the user typed, or where they stand, to problems and solutions.

mod cargo;
mod problems;
mod solutions;

use std::{mem, path::Path, sync::Arc};

use anyhow::Result;

pub use self::{
    problems::{discover, find, find_for_solution, find_here, problems_here},
    solutions::find_solution,
};
use crate::problem::{self, Folder, Problem, Source};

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
    let mut submissions = mem::take(&mut problem.submissions);
    let (mut reference, mut others) =
        (problem.reference.take(), mem::take(&mut problem.other_accepted));
    let submitted = submissions.iter_mut().map(|it| &mut it.source);
    for source in submitted.chain(&mut reference).chain(&mut others) {
        *source =
            Source { other_programs: programs.clone(), ..problem.as_solution(source.clone()) };
    }
    Ok(Problem { submissions, reference, other_accepted: others, ..problem })
}
