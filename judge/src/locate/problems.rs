//! Finds the folders of problems.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use walkdir::WalkDir;

use super::cargo::MANIFEST;
use crate::{
    paths::{from_here, is_shared, working_folder},
    problem::{
        Evidence, Format, PROBLEMS, SUBMISSIONS, TEST_FOLDERS, evidence, evidence_of_cases,
        home_of_suite, is_litter, is_problem, natural_order,
    },
    text::did_you_mean,
};

/// Every problem at or under `path`, in natural order.
pub fn discover(path: &Path) -> Result<Vec<PathBuf>> {
    let mut walk = WalkDir::new(path)
        .sort_by(|a, b| {
            natural_order(&a.file_name().to_string_lossy(), &b.file_name().to_string_lossy())
        })
        .into_iter();
    let mut found: Vec<PathBuf> = Vec::new();
    while let Some(entry) = walk.next() {
        let entry = match entry {
            Ok(entry) => entry,
            // It may be a problem: loading it will say what is wrong, without hiding the others.
            Err(error) if error.depth() > 0 && error.path().is_some() => {
                found.extend(error.path().map(PathBuf::from));
                continue;
            }
            Err(error) => return Err(error).context(format!("cannot search {}", path.display())),
        };
        let name = entry.file_name().to_string_lossy();
        let skipped =
            entry.depth() > 0 && (is_litter(&name) || matches!(&*name, "target" | "node_modules"));
        // A link may be a problem, but is not searched further.
        let candidate = !skipped && !entry.file_type().is_file();
        let evidence = if candidate { evidence(entry.path()) } else { Evidence::None };
        let is_entered = entry.file_type().is_dir() || entry.depth() == 0;
        if is_entered && (skipped || evidence == Evidence::Strong) {
            walk.skip_current_dir();
        }
        if evidence > Evidence::None {
            // Only a doubtful folder is searched further, and a problem in it settles the doubt.
            found.pop_if(|outer| entry.path().starts_with(outer));
            found.push(entry.into_path());
        }
    }
    Ok(found)
}

/// The folder at `name`, or the problem of that name under the nearest `problems/`.
pub fn find(name: &Path) -> Result<PathBuf> {
    if name.is_dir() && is_problem(name) {
        return Ok(name.to_owned());
    }
    let shown = name.display();
    let home = problems_here()?;
    match home.as_ref().map(|home| home.join(name)).filter(|path| path.is_dir()) {
        Some(path) if is_problem(&path) || !name.is_dir() => return Ok(path),
        _ if name.is_dir() => return Ok(name.to_owned()),
        _ => {}
    }
    ensure!(!name.exists(), "{shown} is a file, but a problem is a folder");
    let home =
        home.with_context(|| format!("there is no file or folder {shown}, and no {PROBLEMS}/"))?;
    let all = discover(&home)?;
    match all.iter().filter(|path| path.ends_with(name)).collect::<Vec<_>>()[..] {
        [only] => Ok(only.clone()),
        [first, second, ..] => {
            bail!("{shown} may be {} or {}; give its path", first.display(), second.display())
        }
        [] => {
            let names = all.iter().filter_map(|path| path.file_name()?.to_str());
            let hint = did_you_mean(&name.to_string_lossy(), names);
            bail!("there is no file or problem {shown}, here or in {}{hint}", home.display())
        }
    }
}

/// The problem that a solution belongs to, when the user names only the solution.
pub fn find_for_solution(solution: &Path) -> Result<PathBuf> {
    let shown = solution.display();
    let beside = match solution.parent().filter(|parent| !parent.is_empty()) {
        Some(parent) => parent,
        None => Path::new("."),
    };
    if let Some(home) = home_of_suite(solution) {
        return Ok(from_here(&home.canonicalize()?));
    }
    if is_problem(beside) {
        return Ok(beside.to_owned());
    }
    let real = beside.canonicalize().with_context(|| format!("cannot open {shown}"))?;
    if let Some(problem) = enclosing_problem(&real) {
        return Ok(from_here(problem));
    }
    // `src/bin/NAME/main.rs` and `NAME/Main.java` are named by their folder.
    let stem = match solution.file_stem().unwrap_or_default() {
        stem if stem.eq_ignore_ascii_case("main") => real.file_name().unwrap_or(stem),
        stem => stem,
    };
    let homes = [nearest_problems(&real), problems_here()?];
    let mut namesakes = homes.into_iter().flatten().map(|home| home.join(stem));
    let package = real.ancestors().find(|folder| folder.join(MANIFEST).is_file());
    let own_package = || package.filter(|folder| is_problem(folder)).map(from_here);
    let stray_cases = || (evidence_of_cases(beside) > Evidence::None).then(|| beside.to_owned());
    namesakes.find(|path| path.is_dir()).or_else(own_package).or_else(stray_cases).with_context(
        || {
            format!(
                "no cases are beside {shown}, and there is no {PROBLEMS}/{}; \
             name the problem: judge run PROBLEM {shown}",
                stem.display()
            )
        },
    )
}

/// The problem that the user stands in, else all under the nearest `problems/`.
pub fn find_here() -> Result<Vec<PathBuf>> {
    let here = working_folder()?;
    if let Some(problem) = enclosing_problem(&here) {
        return Ok(vec![from_here(problem)]);
    }
    let home = nearest_problems(&here).with_context(|| {
        format!("no cases (NAME.in with NAME.out) and no {PROBLEMS}/ are here; name a problem")
    })?;
    let problems = discover(&home)?;
    ensure!(
        !problems.is_empty(),
        "{} holds no problem; start one with `judge new`",
        home.display()
    );
    Ok(problems)
}

/// The nearest `problems/`, from the working folder up.
pub fn problems_here() -> Result<Option<PathBuf>> {
    Ok(nearest_problems(&working_folder()?))
}

/// The problem that a real folder is part of. A folder of cases looks like a problem itself, so
/// the problem that owns it comes first.
fn enclosing_problem(folder: &Path) -> Option<&Path> {
    let is_part = |path: &&Path| {
        let mut parts = TEST_FOLDERS.into_iter().chain([SUBMISSIONS]);
        parts.any(|part| path.ends_with(part))
    };
    let inside = || folder.ancestors().take_while(|path| !path.ends_with(PROBLEMS));
    let mut owners = inside().filter(is_part).filter_map(Path::parent);
    (inside().find(|path| Format::declared(path).is_some()))
        .or_else(|| owners.find(|path| !is_shared(path) && is_problem(path)))
        .or_else(|| is_problem(folder).then_some(folder))
}

fn nearest_problems(start: &Path) -> Option<PathBuf> {
    let mut homes = start.ancestors().map(|folder| folder.join(PROBLEMS));
    homes.find(|home| home.is_dir()).map(|home| from_here(&home))
}
