//! From what the user typed to the source of a solution.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::cargo;
use crate::{
    paths::{from_here, is_shared, working_folder},
    problem::{Folder, Problem, Source},
    text::did_you_mean,
};

/// `name` is a path from the working folder or from the problem, or a binary in `solutions/`.
pub fn find_solution(name: &Path, problem: &Problem) -> Result<Source> {
    let folder = Folder::open(&problem.root)?;
    // In `judge run snail snail`, the second word is the binary even where `snail/` is a folder.
    let is_the_problem = name.canonicalize().is_ok_and(|real| real == folder.real_root);
    if name.exists() && !is_the_problem {
        return source_at(name, problem, &folder);
    }
    if name.is_relative() && !is_the_problem && problem.root.join(name).exists() {
        return source_at(&folder.program(name)?.path, problem, &folder);
    }
    let mut binaries = cargo::nearest_solutions(&working_folder()?)?;
    binaries.extend(cargo::nearest_solutions(&folder.real_root)?);
    if let Some((_, path)) = binaries.iter().find(|(binary, _)| name == binary) {
        return source_at(path, problem, &folder);
    }
    ensure!(!is_the_problem, "{} is the problem itself; name a source file", name.display());
    let binaries = binaries.iter().map(|(name, _)| name.as_str());
    let known = binaries.chain(problem.submissions.iter().map(|it| it.name.as_str()));
    let hint = did_you_mean(&name.to_string_lossy(), known);
    bail!("there is no solution {}, as a file or as a binary in solutions/{hint}", name.display())
}

fn source_at(path: &Path, problem: &Problem, folder: &Folder) -> Result<Source> {
    let real = path.canonicalize().with_context(|| format!("cannot open {}", path.display()))?;
    ensure!(real.is_file() || real.is_dir(), "{} is not a regular file", path.display());
    let submitted = problem.submissions.iter().map(|submission| &submission.source);
    let mut known = submitted.chain(&problem.generators);
    if let Some(source) = known.find(|it| it.path.canonicalize().is_ok_and(|it| it == real)) {
        return Ok(source.clone());
    }
    let source = problem.as_solution(users_source(path, folder)?);
    Ok(Source { other_programs: problem.program_paths().into(), ..source })
}

/// A source of the user's own, to be judged on the problem in `folder`.
pub(super) fn users_source(path: &Path, folder: &Folder) -> Result<Source> {
    let real = path.canonicalize().with_context(|| format!("cannot open {}", path.display()))?;
    let own = if real.is_dir() { &real } else { real.parent().unwrap_or(&real) };
    let is_project = |it: &&Path| it.join(".git").exists() || it.join(cargo::MANIFEST).is_file();
    let here = working_folder()?;
    let project = (own.ancestors().take_while(|it| !is_shared(it)).find(is_project))
        .or((own.starts_with(&here) && !is_shared(&here)).then_some(&here))
        .unwrap_or(own);
    Ok(Source {
        path: path.to_owned(),
        project: from_here(project),
        cargo: cargo::binary_at(&real, &folder.real_root)?,
        ..Source::default()
    })
}
