//! `run` and `verify`: a roster goes in, results come out.

use std::{collections::BTreeSet, path::Path};

use anyhow::{Result, bail};

use super::{
    audit::audit,
    roster::{Listing, Nominee},
    shard,
};
use crate::{
    build::Order,
    engine::{Engine, Entrant, Prepared, Rules},
    event::Event,
    model::{
        Expectation, Finding, Mode, Partition, ProblemResult, RESULTS_VERSION, Results, Severity,
    },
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
    pub sanitize: bool,
    pub language: Option<String>,
    /// Cases to judge before the others. A failure among them ends the solution's run.
    pub first: BTreeSet<String>,
    pub partition: Option<Partition>,
    /// The flags that a command needs to get the same verdicts again.
    pub rerun_flags: Vec<String>,
}

/// Picks one problem's cases. A pattern that is some case's exact name picks only that case.
struct Selection<'a>(Vec<(&'a str, Option<Glob>)>);

impl<'a> Selection<'a> {
    fn new(patterns: &'a [String], problem: &Problem) -> Self {
        let glob = |pattern: &str| {
            problem
                .case_names()
                .all(|name| name != pattern)
                .then(|| Glob::new(pattern).ok())
                .flatten()
        };
        Self(patterns.iter().map(|pattern| (pattern.as_str(), glob(pattern))).collect())
    }

    fn picks(&self, name: &str) -> bool {
        self.0.is_empty()
            || self.0.iter().any(|(pattern, glob)| {
                name == *pattern || glob.as_ref().is_some_and(|glob| glob.covers(name))
            })
    }
}

/// Emits every event but `Finished`, which is the caller's.
pub fn judge(engine: &Engine, mut roster: Vec<Listing>, options: &Options) -> Result<Results> {
    drop_unpicked(&mut roster, &options.cases)?;
    let shard = options
        .partition
        .map(|partition| shard::describe(engine, &roster, options, partition))
        .transpose()?;
    let partition = options.partition.unwrap_or(Partition::WHOLE);
    let mut position = 0..;
    for listing in &mut roster {
        listing
            .nominees
            .retain(|_| position.next().is_some_and(|position| partition.owns(position)));
    }
    let roster: Vec<_> = (roster.into_iter().enumerate())
        .map(|(position, listing)| (partition.owns(position), listing))
        .filter(|(is_owned, listing)| *is_owned || !listing.nominees.is_empty())
        .collect();

    let order = |nominee: &Nominee, problem: &Problem| {
        Order::for_solution(&nominee.source, problem, options.sanitize, options.language.as_deref())
    };
    let loaded = roster
        .iter()
        .filter_map(|(_, listing)| Some((listing.problem.as_ref().ok()?, &listing.nominees)));
    engine.build_all(loaded.flat_map(|(problem, nominees)| {
        let selection = Selection::new(&options.cases, problem);
        let own = Prepared::orders(problem, &|name| selection.picks(name));
        own.into_iter().chain(nominees.iter().map(|nominee| order(nominee, problem)))
    }))?;

    let (mut problems, mut ready) = (Vec::new(), Vec::new());
    for (is_owned, Listing { name, root, problem, nominees }) in roster {
        let mut result = ProblemResult {
            problem: name,
            path: root.display().to_string(),
            ..ProblemResult::default()
        };
        match problem {
            Err(error) => {
                result.findings.push(Finding::new("load", Severity::Broken, format!("{error:#}")))
            }
            Ok(problem) => {
                let selection = Selection::new(&options.cases, &problem);
                let mut prepared = engine.prepare(problem, &|name| selection.picks(name))?;
                prepared.put_first(&options.first);
                result.cases = prepared.cases.len() + prepared.missing;
                if is_owned {
                    result.findings = findings(engine, &prepared, &nominees, options.mode)?;
                }
                ready.push((prepared, nominees));
            }
        }
        if is_owned {
            engine.emit(Event::Problem(&result))?;
            problems.push(result);
        }
    }

    let entrants = ready.iter().flat_map(|(prepared, nominees)| {
        nominees.iter().map(move |nominee| Entrant {
            problem: prepared,
            name: nominee.name.clone(),
            order: order(nominee, &prepared.problem),
            expectation: nominee
                .expectation
                .clone()
                .map(|label| if options.cases.is_empty() { label } else { for_some_cases(label) }),
            rerun: rerun(&prepared.problem.root, &nominee.source.path, &options.rerun_flags),
        })
    });
    let rules = Rules {
        fail_fast: options.fail_fast,
        all_cases: options.all_cases,
        reuse: options.mode == Mode::Verify,
        public: true,
    };
    let results = engine.hold_contest(&entrants.collect::<Vec<_>>(), rules)?;
    Ok(Results { version: RESULTS_VERSION, command: options.mode, shard, problems, results })
}

fn drop_unpicked(roster: &mut Vec<Listing>, patterns: &[String]) -> Result<()> {
    let has_picked = |listing: &Listing| {
        listing.problem.as_ref().ok().is_none_or(|problem| {
            let selection = Selection::new(patterns, problem);
            problem.case_names().any(|name| selection.picks(name))
        })
    };
    if let Some(pattern) = patterns.first().filter(|_| !roster.iter().any(has_picked)) {
        let names =
            roster.iter().flat_map(|listing| &listing.problem).flat_map(Problem::case_names);
        bail!("no case matches `{}`{}", patterns.join("` or `"), did_you_mean(pattern, names));
    }
    roster.retain(has_picked);
    Ok(())
}

fn findings(
    engine: &Engine,
    prepared: &Prepared,
    nominees: &[Nominee],
    mode: Mode,
) -> Result<Vec<Finding>> {
    let mut findings = prepared.findings.clone();
    match (mode, &prepared.fault) {
        (Mode::Verify, Some(fault)) => {
            findings.push(Finding::new("build", Severity::Broken, fault))
        }
        (Mode::Verify, None) => findings.extend(audit(engine, prepared)?),
        (Mode::Run, _) => {
            // A check that cannot run here matters only to `verify`.
            findings.retain(|finding| finding.severity != Severity::Skipped);
            // Cases that cannot be made are a regression in the reference, but just a broken problem
            // to anyone else's solution.
            let reference = prepared.problem.reference.as_ref().map(|source| &source.path);
            if nominees.iter().all(|nominee| Some(&nominee.source.path) != reference) {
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
fn for_some_cases(mut label: Expectation) -> Expectation {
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
