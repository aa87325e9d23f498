//! A contestant's folder may hold the cases of several sources. This picks out one source's own.

mod cargo_compete;
mod cph;

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::{Case, Folder, Format, Problem, labels::is_program};
use crate::{
    compare::Rules,
    model::{Bytes, Finding, Severity},
    text::some_of,
};

/// The source that a problem's cases were picked for.
#[derive(Clone, Debug)]
pub struct Owner {
    pub name: String,
    /// Another tool's file that holds its cases.
    pub file: Option<PathBuf>,
    _unpacked: Option<Arc<TempDir>>,
}

/// What another tool keeps in one file.
#[derive(Default)]
struct Suite {
    time: Option<Duration>,
    memory: Option<Bytes>,
    compare: Option<Rules>,
    /// It is interactive, or has a checker that only that tool can run.
    needs_program: bool,
    cases: Vec<SuiteCase>,
    notes: Vec<String>,
}

struct SuiteCase {
    name: String,
    input: String,
    answer: Option<String>,
    compare: Option<Rules>,
}

/// The folder that has a file of cph's or cargo-compete's for this source.
pub fn home_of_suite(source: &Path) -> Option<PathBuf> {
    let folder = Path::new(".").join(source.parent()?);
    let has_suite = |home: &PathBuf| find_suite(&Folder::open(home).ok()?, source).ok().flatten();
    let homes = [folder.clone(), folder.join("../.."), folder.join("../../..")];
    homes.into_iter().find(|home| has_suite(home).is_some())
}

type Reader = fn(&Folder, &Path) -> Result<Suite>;

fn find_suite(folder: &Folder, source: &Path) -> Result<Option<(PathBuf, Reader)>> {
    let of_cph = cph::find(folder, source)?.map(|it| (it, cph::read as Reader));
    let of_cargo = || cargo_compete::find(folder, source, &name_of(source));
    Ok(of_cph.or(of_cargo()?.map(|it| (it, cargo_compete::read as Reader))))
}

/// `a/main.rs` is named by its folder.
fn name_of(source: &Path) -> String {
    let folder = source.parent().and_then(Path::file_name).filter(|_| source.ends_with("main.rs"));
    folder.or(source.file_stem()).unwrap_or_default().to_string_lossy().into_owned()
}

/// A setter's problem is left as it is, since all of its cases are meant for every solution.
pub fn keep_own_cases(problem: &mut Problem, source: &Path) -> Result<()> {
    let is_setters = problem.reference.is_some() || problem.scoring.is_some();
    if problem.is_package() || is_setters || !problem.submissions.is_empty() {
        return Ok(());
    }
    let (folder, name) = (Folder::open(&problem.root)?, name_of(source));
    let suite = find_suite(&folder, source)?;
    let owners = owners(&folder, problem)?;
    let is_own = |case: &Case| is_named_for(&case.name, &name);
    let is_others =
        |case: &Case| !is_own(case) && owners.iter().any(|it| is_named_for(&case.name, it));
    let is_one_of_several = owners.iter().any(|it| it.eq_ignore_ascii_case(&name))
        && problem.cases.iter().any(is_others);
    if suite.is_none() && !is_one_of_several {
        return Ok(());
    }
    let is_declared = Format::declared(&problem.root).is_some();
    let is_kept =
        |case: &Case| is_own(case) || !is_others(case) && (suite.is_none() || is_declared);
    let (kept, left): (Vec<_>, Vec<_>) = problem.cases.drain(..).partition(is_kept);
    problem.cases = kept;
    if suite.is_none() {
        let left: Vec<_> = left.iter().map(|it| &it.name).collect();
        let message =
            format!("left out, since they are named for other sources: {}", some_of(&left));
        problem.findings.push(Finding::new("cases", Severity::Note, message));
    }
    let unpack = |(file, read): &(PathBuf, Reader)| {
        let added = read(&folder, file).and_then(|suite| add_suite(problem, suite, is_declared));
        added.with_context(|| format!("cannot use the cases in {}", file.display()))
    };
    let _unpacked = suite.as_ref().map(unpack).transpose()?.map(Arc::new);
    problem.owner = Some(Owner { name, file: suite.map(|it| it.0), _unpacked });
    Ok(())
}

/// As in `A_1`, `a-2` and `a/sample1`.
fn is_named_for(case: &str, owner: &str) -> bool {
    case.split_at_checked(owner.len()).is_some_and(|(start, rest)| {
        start.eq_ignore_ascii_case(owner) && rest.starts_with(['_', '-', '/'])
    })
}

/// What cases are named for. `small_1` beside `large_1` is no such thing, so a name counts only if it is
/// a problem's letter or number, if two such have a source, or if it is as CompetiTest writes it.
fn owners(folder: &Folder, problem: &Problem) -> Result<BTreeSet<String>> {
    let programs = folder.list_sorted("")?.into_iter().filter(is_program);
    let mut sources: BTreeSet<_> = programs.map(|it| name_of(&it.path)).collect();
    sources.retain(|source| problem.cases.iter().any(|case| is_named_for(&case.name, source)));
    let mut owners = if sources.len() > 1 { sources } else { BTreeSet::new() };
    for case in &problem.cases {
        let file = case.input.file_name().unwrap_or_default().to_string_lossy();
        let start = case.name.split(['_', '-', '/']).next().unwrap_or_default();
        let is_letter =
            matches!(start.as_bytes(), [it] | [it, b'0'..=b'9'] if it.is_ascii_alphabetic());
        let is_number = start.len() >= 4 && start.bytes().all(|it| it.is_ascii_digit());
        let stated = file.rsplit_once("_input").map(|it| it.0);
        owners.extend(stated.or((is_letter || is_number).then_some(start)).map(str::to_owned));
    }
    Ok(owners)
}

/// Cases are files to the rest of the judge. A problem.toml wins over the suite's own settings.
fn add_suite(problem: &mut Problem, suite: Suite, is_declared: bool) -> Result<TempDir> {
    ensure!(
        !suite.needs_program || problem.judges().next().is_some(),
        "they need a checker or an interactor; name one in problem.toml"
    );
    let (folder, mut cases) = (tempfile::tempdir()?, Vec::<Case>::new());
    for (number, SuiteCase { name, input, answer, compare }) in (1..).zip(suite.cases) {
        let write = |extension, text| {
            let path = folder.path().join(format!("{number}.{extension}"));
            fs::write(&path, text).map(|()| path)
        };
        let is_taken =
            name.is_empty() || cases.iter().chain(&problem.cases).any(|it| it.name == name);
        cases.push(Case {
            name: if is_taken { format!("test-{number}") } else { name },
            input: write("in", input)?,
            answer: answer.map(|it| write("out", it)).transpose()?,
            compare,
            ..Case::default()
        });
    }
    problem.cases.splice(..0, cases);
    if !is_declared {
        problem.limits.time = suite.time.unwrap_or(problem.limits.time);
        problem.limits.memory = suite.memory.unwrap_or(problem.limits.memory);
    }
    if problem.compare == Rules::default() {
        problem.compare = suite.compare.unwrap_or_default();
    }
    problem.findings.extend(suite.notes.iter().map(|it| Finding::new("cases", Severity::Note, it)));
    Ok(folder)
}
