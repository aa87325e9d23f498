//! Remembers results by the content of all that decides them.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    ffi::OsStr,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::Result;
use serde::Serialize;

use crate::{
    cache::{Key, Stamp},
    check::{BuiltHelper, CaseJudge, Method},
    compare,
    engine::{BuiltSolution, Engine, time_limit::CEILING},
    model::{Bytes, CaseResult, Limits, Verdict},
    problem::{Case, Passes, Problem, Protocol, UnusedProgram, tree},
    sandbox::own_executable,
    sync::locked,
};

/// A case's content, whatever its name.
#[derive(Clone, PartialEq)]
pub struct Fingerprint {
    pub key: Key,
    stamps: Vec<Option<Stamp>>,
}

impl Fingerprint {
    pub fn of(case: &Case) -> Result<Self> {
        #[derive(Serialize)]
        struct Content<'a> {
            files: Vec<Key>,
            has_answer: bool,
            copied_names: Vec<&'a OsStr>,
            compare: Option<compare::Rules>,
            args: [&'a [String]; 3],
            own_validator_args: &'a [(PathBuf, Vec<String>)],
            points: [Option<f64>; 2],
        }
        let (stamps, paths) = (stamps(case), all_paths(case));
        let copied = case.files.iter().flat_map(|top| {
            let folder = top.parent().unwrap_or(top);
            paths
                .iter()
                .filter(move |it| it.starts_with(top))
                .flat_map(move |it| it.strip_prefix(folder))
        });
        let key = Key::of(&Content {
            files: paths
                .iter()
                .filter(|it| !it.is_dir())
                .map(|it| Key::of_file(it))
                .collect::<Result<_>>()?,
            has_answer: case.answer.is_some(),
            copied_names: copied.map(Path::as_os_str).collect(),
            compare: case.compare,
            args: [&case.checker_args, &case.solution_args, &case.validator_args],
            own_validator_args: &case.own_validator_args,
            points: [case.full_points, case.worth],
        });
        Ok(Self { key, stamps })
    }

    /// False if a file was saved since it was hashed, so that a result belongs to neither content.
    pub fn still_fits(&self, case: &Case) -> bool {
        self.stamps == stamps(case)
    }
}

fn stamps(case: &Case) -> Vec<Option<Stamp>> {
    all_paths(case).iter().map(|it| Stamp::of(it)).collect()
}

/// With what is in its folders.
fn all_paths(case: &Case) -> Vec<PathBuf> {
    let inner = case.files.iter().flat_map(|top| tree(top).skip(1).flatten());
    case.paths().map(Path::to_owned).chain(inner.map(|it| it.into_path())).collect()
}

/// Covers all that turns an output into a verdict.
pub fn judge_key(CaseJudge { problem, method, checkers }: &CaseJudge<'_>) -> Key {
    #[derive(Serialize)]
    struct Judge<'a> {
        /// The judge's own file, since two builds may share a version number.
        executable: Option<Stamp>,
        compare: compare::Rules,
        checkers: Vec<(Key, Protocol, Limits)>,
        interactor: Option<(Key, Protocol, Limits)>,
        input_file: &'a Option<String>,
        output_file: &'a Option<String>,
        raw_data: bool,
        passes: &'a Passes,
        is_only_scored: bool,
        wanted_messages: BTreeSet<&'a str>,
        unused: &'a [UnusedProgram],
    }
    let Problem { compare, input_file, output_file, raw_data, .. } = problem;
    Key::of(&Judge {
        executable: own_executable().ok().and_then(|path| Stamp::of(&path)),
        compare: *compare,
        checkers: checkers.iter().map(BuiltHelper::identity).collect(),
        interactor: match method {
            Method::Batch => None,
            Method::Interactive(interactor) => Some(interactor.identity()),
        },
        input_file,
        output_file,
        raw_data: *raw_data,
        passes: &problem.passes,
        is_only_scored: problem.is_only_scored,
        wanted_messages: problem.wanted_messages(),
        unused: &problem.unused,
    })
}

/// One solution's results from earlier runs, by [`Fingerprint::key`], each with the time limit that
/// it had. One from deriving a time limit also serves under the limit that was derived.
pub(super) struct CachedResults {
    key: Key,
    limits: Limits,
    /// They were made by this very command, to derive its time limit.
    are_fresh: bool,
    results: HashMap<Key, (Duration, CaseResult)>,
}

impl CachedResults {
    pub fn recall(
        engine: &Engine,
        BuiltSolution { judge, program, limits, .. }: &BuiltSolution<'_>,
    ) -> Self {
        #[derive(Serialize)]
        struct Results<'a> {
            program: Key,
            memory: Bytes,
            output: Bytes,
            judge: Key,
            confined: bool,
            /// Evidence holds the program's name, and each problem gets a record of its own.
            names: [&'a str; 2],
        }
        let Limits { time: _, memory, output } = *limits;
        let key = Key::of(&Results {
            program: program.identity,
            memory,
            output,
            judge: judge_key(judge),
            confined: engine.pool.confined,
            names: [&program.name, &judge.problem.name],
        });
        let are_fresh = locked(&engine.own_results).contains(&key);
        Self {
            key,
            limits: *limits,
            are_fresh,
            results: engine.results.recall(key).unwrap_or_default(),
        }
    }

    pub fn get(&self, case: &Case, fingerprint: &Fingerprint) -> Option<CaseResult> {
        let result = self.holding(fingerprint.key)?.clone();
        Some(CaseResult { name: case.name.clone(), cached: !self.are_fresh, ..result })
    }

    fn holding(&self, case: Key) -> Option<&CaseResult> {
        let (time, result) = self.results.get(&case)?;
        let serves =
            *time == self.limits.time || *time == CEILING && result.verdict != Verdict::Tle;
        (serves && is_settled(result, self.limits)).then_some(result)
    }

    /// Adds the fresh results that another run would repeat.
    pub fn remember(mut self, engine: &Engine, results: Vec<(Key, &CaseResult)>) -> Result<()> {
        let limits = self.limits;
        let is_new = |(key, result): &&(Key, &CaseResult)| {
            is_settled(result, limits) && self.holding(*key).is_none()
        };
        let new: Vec<_> = results.iter().filter(is_new).collect();
        if new.is_empty() {
            return Ok(());
        }
        // Results for cases that are gone are kept only while they are few.
        if self.results.len() > 2 * results.len() + 1000 {
            let present: HashSet<_> = results.iter().map(|(key, _)| key).collect();
            self.results.retain(|key, _| present.contains(key));
        }
        self.results
            .extend(new.into_iter().map(|&(key, result)| (key, (limits.time, result.clone()))));
        locked(&engine.own_results).insert(self.key);
        engine.results.remember(self.key, &self.results)
    }
}

/// Whether a result is far enough from every limit to be trusted without running it again.
fn is_settled(result: &CaseResult, limits: Limits) -> bool {
    let time = result.cpu_ms / 1000.0 / limits.time.as_secs_f64();
    let wall = result.wall_ms / 1000.0 / limits.wall().as_secs_f64();
    let memory = result.memory_kib as f64 / limits.memory.in_kib() as f64;
    match result.verdict {
        Verdict::Je | Verdict::Na => false,
        Verdict::Tle => result.killed && time >= 1.5,
        Verdict::Mle => time < 0.5 && (result.killed || !(0.8..1.2).contains(&memory)),
        _ => time < 0.5 && wall < 0.5 && memory < 0.8,
    }
}
