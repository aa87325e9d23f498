//! `run` and `verify`: targets go in, results come out.

use std::{collections::BTreeSet, mem, path::Path};

use anyhow::{Result, bail};

use super::{
    audit::{self, audit},
    last_failures::LastFailures,
    shard,
    targets::{NamedSolution, Target},
};
use crate::{
    build::{BuildChoices, BuildRequest},
    engine::{BatchOptions, Prepared, SolutionRequest, Worker},
    event::Event,
    model::{Finding, Label, Mode, Partition, ProblemResult, RESULTS_VERSION, Results, Severity},
    problem::{Glob, Problem},
    text::did_you_mean,
};

#[derive(Clone, Default)]
pub struct Options {
    pub mode: Mode,
    /// Names or globs. None picks every case.
    pub cases: Vec<String>,
    pub fail_fast: bool,
    pub all_cases: bool,
    pub build: BuildChoices,
    pub failed: Failed,
    pub partition: Option<Partition>,
    /// The flags that a command needs to get the same verdicts again.
    pub rerun_flags: Vec<String>,
}

/// What is done with the cases that failed last time.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Failed {
    #[default]
    AsAnyOther,
    /// A failure among them ends the solution's run.
    First,
    Only,
}

/// Picks one problem's cases. A pattern that is some case's exact name picks only that case.
struct Selection<'a> {
    patterns: Vec<(&'a str, Option<Glob>)>,
    /// With none, the patterns alone decide.
    among: BTreeSet<String>,
}

impl<'a> Selection<'a> {
    fn new(patterns: &'a [String], problem: &Problem) -> Self {
        let glob = |pattern: &str| {
            problem
                .case_names()
                .all(|name| name != pattern)
                .then(|| Glob::new(pattern).ok())
                .flatten()
        };
        let patterns = patterns.iter().map(|pattern| (pattern.as_str(), glob(pattern))).collect();
        Self { patterns, among: BTreeSet::new() }
    }

    fn picks(&self, name: &str) -> bool {
        let matches = |(pattern, glob): &(&str, Option<Glob>)| {
            name == *pattern || glob.as_ref().is_some_and(|glob| glob.covers(name))
        };
        (self.patterns.is_empty() || self.patterns.iter().any(matches))
            && (self.among.is_empty() || self.among.contains(name))
    }
}

/// Emits every event but `Finished`, which is the caller's.
pub fn judge(worker: Worker<'_>, mut targets: Vec<Target>, options: &Options) -> Result<Results> {
    drop_unpicked(&mut targets, &options.cases)?;
    let Options { mode, cases, fail_fast, all_cases, build, .. } = options;
    let planned = || format!("{mode:?} {cases:?} {fail_fast} {all_cases} {build:?}");
    let shard =
        options.partition.map(|it| shard::describe(worker, &targets, planned(), it)).transpose()?;
    let partition = options.partition.unwrap_or(Partition::WHOLE);
    let has_no_solution = targets.iter().all(|it| it.problem.is_ok() && it.solutions.is_empty());
    let mut position = 0..;
    for target in &mut targets {
        target
            .solutions
            .retain(|_| position.next().is_some_and(|position| partition.owns(position)));
    }
    let targets: Vec<_> = (targets.into_iter().enumerate())
        .map(|(position, target)| (partition.owns(position), target))
        .filter(|(is_owned, target)| *is_owned || !target.solutions.is_empty())
        .collect();

    let build = |solution: &NamedSolution, problem: &Problem| {
        BuildRequest::for_solution(&solution.source, problem, &options.build)
    };
    let last_failures = |problem: &Problem, solution: &Path| {
        LastFailures::of(&worker.engine.cache, &problem.root, solution)
    };
    let loaded = targets
        .iter()
        .filter_map(|(_, target)| Some((target.problem.as_ref().ok()?, &target.solutions)));
    worker.build_all(loaded.flat_map(|(problem, solutions)| {
        let selection = Selection::new(&options.cases, problem);
        let own = Prepared::build_requests(problem, &|name| selection.picks(name));
        let validators = problem.validators.iter().filter(|_| options.mode == Mode::Verify);
        let validators = validators.map(|it| BuildRequest::for_helper(&it.source, problem));
        own.into_iter()
            .chain(validators)
            .chain(solutions.iter().map(|solution| build(solution, problem)))
    }))?;

    let (mut problems, mut ready) = (Vec::new(), Vec::new());
    for (is_owned, Target { name, root, problem, solutions }) in targets {
        let mut result = ProblemResult {
            problem: name,
            path: root.display().to_string(),
            ..ProblemResult::default()
        };
        match problem {
            Err(error) => {
                result.findings.push(Finding::new("load", Severity::Broken, format!("{error:#}")))
            }
            Ok(mut problem) => {
                let mut selection = Selection::new(&options.cases, &problem);
                let asked = solutions.iter().filter(|_| options.failed != Failed::AsAnyOther);
                let mut failed: BTreeSet<_> =
                    asked.flat_map(|it| last_failures(&problem, &it.source.path).names).collect();
                failed.retain(|it| {
                    selection.picks(it) && problem.case_names().any(|name| name == it)
                });
                if options.failed == Failed::Only {
                    selection.among = mem::take(&mut failed);
                    let note = || {
                        Finding::new(
                            "cases",
                            Severity::Note,
                            "none failed last time, so all are judged",
                        )
                    };
                    problem.findings.extend(selection.among.is_empty().then(note));
                }
                let mut prepared = worker.prepare(problem, &|name| selection.picks(name))?;
                prepared.cases.put_first(&failed);
                result.cases = prepared.cases.wanted();
                result.narrowed = !options.cases.is_empty() || !selection.among.is_empty();
                result.lower_is_better = prepared.problem.lower_is_better;
                if is_owned {
                    result.findings = findings(worker, &prepared, &solutions, options.mode)?;
                    if options.mode == Mode::Verify {
                        result.findings.extend(audit::solutions(
                            worker,
                            &prepared.problem,
                            has_no_solution,
                        )?);
                    }
                }
                ready.push((prepared, solutions));
            }
        }
        if is_owned {
            worker.engine.emit(Event::Problem(&result))?;
            problems.push(result);
        }
    }

    let requests = ready.iter().flat_map(|(prepared, solutions)| {
        solutions.iter().map(move |solution| SolutionRequest {
            problem: &prepared.problem,
            cases: prepared.broken.as_deref().map_or(Ok(&prepared.cases), Err),
            name: solution.name.clone(),
            build: build(solution, &prepared.problem),
            label: solution
                .label
                .clone()
                .map(|label| if options.cases.is_empty() { label } else { for_some_cases(label) }),
            rerun: rerun(&prepared.problem.root, &solution.source.path, &options.rerun_flags),
        })
    });
    let batch = BatchOptions {
        fail_fast: options.fail_fast,
        all_cases: options.all_cases,
        reuse: options.mode == Mode::Verify,
        is_reported: true,
    };
    let requests: Vec<_> = requests.collect();
    worker.engine.emit(Event::Listed { solutions: requests.len() })?;
    let results = worker.judge_all(&requests, batch)?;
    for (request, result) in requests.iter().zip(&results).filter(|_| options.mode == Mode::Run) {
        last_failures(request.problem, &request.build.source.path).update(result)?;
    }
    Ok(Results { version: RESULTS_VERSION, command: options.mode, shard, problems, results })
}

fn drop_unpicked(targets: &mut Vec<Target>, patterns: &[String]) -> Result<()> {
    let has_picked = |target: &Target| {
        target.problem.as_ref().ok().is_none_or(|problem| {
            let selection = Selection::new(patterns, problem);
            problem.case_names().any(|name| selection.picks(name))
        })
    };
    if let Some(pattern) = patterns.first().filter(|_| !targets.iter().any(has_picked)) {
        let names = targets.iter().flat_map(|target| &target.problem).flat_map(Problem::case_names);
        bail!("no case matches `{}`{}", patterns.join("` or `"), did_you_mean(pattern, names));
    }
    targets.retain(has_picked);
    Ok(())
}

fn findings(
    worker: Worker<'_>,
    prepared: &Prepared,
    solutions: &[NamedSolution],
    mode: Mode,
) -> Result<Vec<Finding>> {
    let mut findings = [&prepared.problem.findings[..], &prepared.cases.findings].concat();
    match (mode, &prepared.broken) {
        (Mode::Verify, Some(cause)) => {
            findings.push(Finding::new("build", Severity::Broken, cause))
        }
        (Mode::Verify, None) => findings.extend(audit(worker, &prepared.problem, &prepared.cases)?),
        _ => {
            // A check that cannot run here matters only to `verify`.
            findings.retain(|finding| finding.severity != Severity::Skipped);
            // Cases that cannot be made are a regression in the reference, but just a broken problem
            // to anyone else's solution.
            let reference = prepared.problem.reference.as_ref().map(|source| &source.path);
            if solutions.iter().all(|solution| Some(&solution.source.path) != reference) {
                findings
                    .iter_mut()
                    .filter(|it| it.severity == Severity::Failed)
                    .for_each(|it| it.severity = Severity::Broken);
            }
        }
    }
    Ok(findings)
}

/// On a few of the cases, a wrong submission need not fail.
fn for_some_cases(mut label: Label) -> Label {
    for rule in &mut label.rules {
        (rule.required, rule.message) = (Vec::new(), None);
    }
    label
}

fn rerun(problem: &Path, solution: &Path, flags: &[String]) -> Vec<String> {
    let word = |path: &Path| {
        let path = path.display().to_string();
        if path.starts_with('-') { format!("./{path}") } else { path }
    };
    ["judge".to_owned(), "run".to_owned(), word(problem), word(solution)]
        .into_iter()
        .chain(flags.iter().cloned())
        .collect()
}
