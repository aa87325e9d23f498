//! Remembers results by the content of all that decides them.

use std::{collections::HashMap, ffi::OsStr};

use anyhow::Result;
use serde::Serialize;

use super::{Contestant, Engine, Prepared};
use crate::{
    cache::{Key, Stamp},
    check::Checker,
    compare,
    model::{CaseResult, Limits, Verdict},
    problem::{Case, Protocol},
    sandbox::own_executable,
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
            copied_names: Vec<Option<&'a OsStr>>,
            compare: Option<compare::Rules>,
            args: [&'a [String]; 3],
            full_points: Option<f64>,
        }
        let stamps = stamps(case);
        let key = Key::of(&Content {
            files: case.paths().map(Key::of_file).collect::<Result<_>>()?,
            has_answer: case.answer.is_some(),
            copied_names: case.files.iter().map(|file| file.file_name()).collect(),
            compare: case.compare,
            args: [&case.checker_args, &case.solution_args, &case.validator_args],
            full_points: case.full_points,
        });
        Ok(Self { key, stamps })
    }

    /// False if a file was saved since it was hashed, so that a result belongs to neither content.
    pub fn still_fits(&self, case: &Case) -> bool {
        self.stamps == stamps(case)
    }
}

fn stamps(case: &Case) -> Vec<Option<Stamp>> {
    case.paths().map(Stamp::of).collect()
}

impl Prepared {
    /// Covers all that turns an output into a verdict.
    pub fn examiner_key(&self) -> Key {
        let identity = |checker: &Checker| -> (Key, Protocol, Limits) {
            (checker.program.identity, checker.protocol, checker.limits)
        };
        let examiner = &self.examiner;
        let checkers: Vec<_> = examiner.checkers.iter().map(identity).collect();
        let streams = (&examiner.input_file, &examiner.output_file, self.problem.raw_data);
        // Two builds under one version number almost never have the same size, and hashing the
        // whole judge would take longer than a cached run does.
        let judge = own_executable().ok().and_then(|path| Stamp::of(&path)).map(|stamp| stamp.size);
        Key::of(&(
            judge,
            examiner.compare,
            checkers,
            examiner.interactor.as_ref().map(identity),
            streams,
        ))
    }
}

/// One contestant's results from earlier runs, by [`Fingerprint::key`].
pub(super) struct Memo {
    key: Key,
    results: HashMap<Key, CaseResult>,
}

impl Memo {
    pub fn recall(engine: &Engine, contestant: &Contestant<'_>) -> Self {
        let (program, problem) = (&contestant.program, contestant.problem);
        let judged_by = (contestant.limits, problem.examiner_key(), engine.settings.confined);
        // The names keep one program's results for different problems in records of their own.
        let key = Key::of(&(
            "results",
            program.identity,
            judged_by,
            &program.name,
            &problem.problem.name,
        ));
        Self { key, results: engine.memo.recall(key).unwrap_or_default() }
    }

    pub fn get(&self, case: &Case, print: &Fingerprint) -> Option<CaseResult> {
        let result = self.results.get(&print.key)?;
        Some(CaseResult { name: case.name.clone(), cached: true, ..result.clone() })
    }

    /// Adds the fresh results that another run would repeat.
    pub fn remember<'a>(
        mut self,
        engine: &Engine,
        limits: Limits,
        results: impl Iterator<Item = (&'a Case, &'a Fingerprint, &'a CaseResult)>,
    ) -> Result<()> {
        let results: Vec<_> = results.collect();
        let fresh: Vec<_> = results
            .iter()
            .filter(|(case, print, result)| {
                !result.cached && is_settled(result, limits) && print.still_fits(case)
            })
            .collect();
        if fresh.is_empty() {
            return Ok(());
        }
        // Results for cases that are gone are kept only while they are few.
        if self.results.len() > 2 * results.len() + 1000 {
            self.results = results
                .iter()
                .filter(|(.., result)| result.cached)
                .map(|(_, print, result)| (print.key, (*result).clone()))
                .collect();
        }
        self.results
            .extend(fresh.into_iter().map(|(_, print, result)| (print.key, (*result).clone())));
        engine.memo.remember(self.key, &self.results)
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
