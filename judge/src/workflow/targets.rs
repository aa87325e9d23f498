//! Works out what to judge from what the user typed.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use anyhow::{Context, Result, bail, ensure};

use crate::{
    compare,
    language::Languages,
    locate,
    model::{Bytes, Finding, Label, Severity},
    paths::{is_hidden, plain},
    problem::{self, Problem, Source},
};

/// What the command line says in place of a problem.
#[derive(Clone, Copy, Default)]
pub struct Overrides {
    pub time: Option<Duration>,
    pub memory: Option<Bytes>,
    pub compare: compare::Changes,
}

impl Overrides {
    pub fn apply(self, mut problem: Problem) -> Problem {
        problem.limits.time = self.time.unwrap_or(problem.limits.time);
        problem.limits.memory = self.memory.unwrap_or(problem.limits.memory);
        for rules in
            problem.cases.iter_mut().flat_map(|it| &mut it.compare).chain([&mut problem.compare])
        {
            *rules = self.compare.apply(*rules);
        }
        if self.compare != Default::default() && problem.judges().next().is_some() {
            let message =
                "the problem's own program decides, so the flags for comparing do nothing";
            problem.findings.push(Finding::new("checker", Severity::Note, message));
        }
        problem.derived_time_limit.take_if(|_| self.time.is_some());
        problem
    }
}

/// One problem with the solutions to judge on it.
pub struct Target {
    /// Unique among the targets.
    pub name: String,
    pub root: PathBuf,
    /// An error spoils only this target.
    pub problem: Result<Problem>,
    pub solutions: Vec<NamedSolution>,
}

pub struct NamedSolution {
    pub name: String,
    pub source: Source,
    pub label: Option<Label>,
}

/// With only the solution's own cases, if the folder has those of several.
pub fn load(root: &Path, solution: Option<&Path>, overrides: Overrides) -> Result<Problem> {
    let mut problem = locate::load(root)?;
    if let Some(solution) = solution {
        let beside = root.join(solution);
        problem::keep_own_cases(&mut problem, if solution.exists() { solution } else { &beside })?;
    }
    Ok(overrides.apply(problem))
}

/// Solutions that have cases of their own are each on a problem of their own.
fn apart((root, solutions): (PathBuf, Vec<PathBuf>)) -> Vec<(PathBuf, Vec<PathBuf>)> {
    let has_own = |solution: &PathBuf| {
        load(&root, Some(solution), Overrides::default()).is_ok_and(|it| it.owner.is_some())
    };
    match solutions.len() > 1 && solutions.iter().any(has_own) {
        true => solutions.into_iter().map(|it| (root.clone(), vec![it])).collect(),
        false => vec![(root, solutions)],
    }
}

/// Each problem's folder with the solutions named for it, from `[PROBLEM] [SOLUTION]...`.
pub fn interpret(arguments: &[PathBuf]) -> Result<Vec<(PathBuf, Vec<PathBuf>)>> {
    let alone = |roots: Vec<PathBuf>| roots.into_iter().map(|root| (root, Vec::new())).collect();
    let Some((first, rest)) = arguments.split_first() else {
        return Ok(alone(locate::find_here()?));
    };
    let is_other_folder = first.is_dir() && !problem::is_problem(first);
    if is_other_folder && rest.is_empty() {
        let roots = locate::discover(first)?;
        if !roots.is_empty() {
            return Ok(alone(roots));
        }
    }
    let is_solution = first.is_file()
        || is_other_folder && rest.is_empty() && locate::find_for_solution(first).is_ok();
    if !is_solution {
        return Ok(vec![(locate::find(first)?, rest.to_vec())]);
    }
    let mut groups: Vec<(PathBuf, Vec<PathBuf>)> = Vec::new();
    for solution in arguments {
        ensure!(
            !problem::is_problem(solution),
            "the problem comes first: judge run {} {}",
            solution.display(),
            first.display()
        );
        let root = locate::find_for_solution(solution)?;
        match groups.iter_mut().find(|(known, _)| *known == root) {
            Some((_, solutions)) => solutions.push(solution.clone()),
            None => groups.push((root, vec![solution.clone()])),
        }
    }
    Ok(groups)
}

pub fn for_run(
    arguments: &[PathBuf],
    overrides: Overrides,
    languages: &Languages,
) -> Result<Vec<Target>> {
    let groups = interpret(arguments)?.into_iter().flat_map(apart).collect();
    let mut targets = list(groups, overrides, |problem, named| {
        if named.is_empty() {
            return Ok(vec![default_solution(problem, languages)?]);
        }
        let solution = |path: &PathBuf| {
            Ok(NamedSolution {
                name: path.display().to_string(),
                source: locate::find_solution(path, problem)?,
                label: None,
            })
        };
        let mut seen = HashSet::new();
        let mut solutions = named
            .iter()
            .filter(|path| seen.insert(*path))
            .map(solution)
            .collect::<Result<Vec<_>>>()?;
        if solutions.len() > 1 {
            let mut programs = problem.program_paths();
            programs.extend(solutions.iter().filter_map(|it| it.source.path.canonicalize().ok()));
            let programs = Arc::new(programs);
            solutions.iter_mut().for_each(|it| it.source.other_programs = programs.clone());
        }
        Ok(solutions)
    });
    // With one problem there is nothing else to show, and its error is the command's.
    match targets.pop_if(|last| last.problem.is_err()) {
        Some(Target { problem: Err(error), .. }) if targets.is_empty() => return Err(error),
        last => targets.extend(last),
    }
    Ok(targets)
}

pub fn for_verify(paths: &[PathBuf], overrides: Overrides) -> Result<Vec<Target>> {
    let mut roots = Vec::new();
    for path in paths {
        let found = if path.is_dir() { locate::discover(path)? } else { vec![locate::find(path)?] };
        ensure!(
            !found.is_empty(),
            "there is no problem under {}, so nothing was verified",
            path.display()
        );
        roots.extend(found);
    }
    if paths.is_empty() {
        roots = locate::discover(Path::new("."))?;
    }
    if roots.is_empty() {
        roots = locate::find_here()?;
    }
    let mut seen = HashSet::new();
    roots.retain(|root| seen.insert(root.canonicalize().unwrap_or(root.clone())));

    Ok(list(
        roots.into_iter().map(|root| (plain(&root).to_owned(), Vec::new())).collect(),
        overrides,
        |problem, _| {
            let is_submitted = |source: &&Source| {
                problem.submissions.iter().any(|it| it.source.path == source.path)
            };
            let reference = problem.reference.iter().filter(|source| !is_submitted(source));
            let reference = reference.map(|source| NamedSolution {
                label: Some(Label::accepted()),
                ..unlabelled(problem, source)
            });
            let submissions = problem.submissions.iter().map(|submission| NamedSolution {
                name: submission.name.clone(),
                source: submission.source.clone(),
                label: Some(submission.label.clone()),
            });
            Ok(reference.chain(submissions).collect())
        },
    ))
}

fn list(
    roots: Vec<(PathBuf, Vec<PathBuf>)>,
    overrides: Overrides,
    choose: impl Fn(&Problem, Vec<PathBuf>) -> Result<Vec<NamedSolution>>,
) -> Vec<Target> {
    let folder_name = |root: &Path| {
        let real = root.canonicalize().unwrap_or(root.to_owned());
        real.file_name().unwrap_or(root.as_os_str()).to_string_lossy().into_owned()
    };
    let mut uses: HashMap<String, usize> = HashMap::new();
    roots.iter().for_each(|(root, _)| *uses.entry(folder_name(root)).or_default() += 1);

    let target = |(root, named): (PathBuf, Vec<PathBuf>)| {
        let mut name = Some(folder_name(&root))
            .filter(|name| uses[name] == 1)
            .unwrap_or_else(|| root.display().to_string());
        let mut solutions = Vec::new();
        let only = named.first().filter(|_| named.len() == 1).cloned();
        let problem = load(&root, only.as_deref(), overrides).and_then(|problem| {
            name = problem.owner.as_ref().map_or(name.clone(), |it| it.name.clone());
            let way_out = if problem.is_package() { "" } else { "; add one with `judge add`" };
            ensure!(
                problem.case_names().next().is_some(),
                "{} has no cases (NAME.in with NAME.out){way_out}",
                root.display()
            );
            problem.unfinished.iter().try_for_each(|cause| bail!("{cause}"))?;
            solutions = choose(&problem, named)?;
            Ok(Problem { name: name.clone(), ..problem })
        });
        Target { name, root, problem, solutions }
    };
    roots.into_iter().map(target).collect()
}

/// The problem's folder, the solution and the reference, from `[PROBLEM] SOLUTION [REFERENCE]`.
pub fn for_stress(arguments: &[PathBuf]) -> Result<(PathBuf, &Path, Option<&Path>)> {
    let (first, rest) = arguments.split_first().context("name a solution")?;
    let (root, programs) = match rest {
        [] | [_] if first.is_file() => {
            // With a generator, a folder with no cases will do.
            let own = plain(&Path::new(".").join(first.parent().unwrap_or(first))).to_owned();
            (locate::find_for_solution(first).unwrap_or(own), arguments)
        }
        [] if first.is_dir() && !problem::is_problem(first) => {
            (locate::find_for_solution(first)?, arguments)
        }
        [] => bail!(
            "there is no solution {}; write judge stress [PROBLEM] SOLUTION [REFERENCE]",
            first.display()
        ),
        _ => (locate::find(first)?, rest),
    };
    Ok((root, &programs[0], programs.get(1).map(PathBuf::as_path)))
}

/// A `brute.*`, `slow.*` or `naive.*` beside the solution, unless the problem's own reference is meant.
pub fn brute_force_beside(
    solution: &Source,
    problem: &Problem,
    languages: &Languages,
) -> Option<PathBuf> {
    let real = |path: &Path| path.canonicalize().ok();
    let folder = Path::new(".").join(solution.path.parent()?);
    let is_other = |path: &Path| real(path) != real(&solution.path);
    if problem.reference.as_ref().is_some_and(|it| is_other(&it.path))
        && real(&folder) != real(&problem.root)
    {
        return None;
    }
    let files = folder.read_dir().ok()?.flatten().map(|file| plain(&file.path()).to_owned());
    let rank = |path: PathBuf| {
        let name = ["brute", "slow", "naive"]
            .iter()
            .position(|it| path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(it)))?;
        (languages.of_file(&path).is_some() && is_other(&path)).then_some((name, path))
    };
    files.filter_map(rank).min().map(|(_, path)| path)
}

/// The reference, or else the source that lies beside the cases: the only one, or `main`.
pub fn default_solution(problem: &Problem, languages: &Languages) -> Result<NamedSolution> {
    if let Some(reference) = &problem.reference {
        return Ok(unlabelled(problem, reference));
    }

    let grader = problem.grader.iter().flat_map(|it| &it.files);
    let helpers = problem.helpers().map(|source| &source.path).chain(grader);
    let helpers: Vec<_> = helpers.map(|path| path.file_name()).collect();
    let files = problem
        .root
        .read_dir()?
        .flatten()
        .filter(|file| file.file_type().is_ok_and(|kind| kind.is_file()));
    let is_candidate = |path: &PathBuf| {
        languages.of_file(path).is_some()
            && !is_hidden(path)
            && !helpers.contains(&path.file_name())
    };
    let mut sources: Vec<_> =
        files.map(|file| plain(&file.path()).to_owned()).filter(is_candidate).collect();
    if sources.len() > 1 {
        sources
            .retain(|path| path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("main")));
    }
    match &sources[..] {
        [only] => Ok(unlabelled(problem, &locate::find_solution(only, problem)?)),
        _ => bail!(
            "{0} has no reference, so name the solution to judge: judge run {0} SOLUTION",
            problem.root.display()
        ),
    }
}

fn unlabelled(problem: &Problem, source: &Source) -> NamedSolution {
    let name = source.path.trim_prefix(&problem.root).display().to_string();
    NamedSolution { name, source: source.clone(), label: None }
}
