//! Judges many solutions on their problems' cases, side by side, with results that do not depend on
//! the order in which the cases happened to finish.

mod cache;
mod result;
mod run;
mod skip;

use std::sync::{Mutex, OnceLock};

use anyhow::{Result, anyhow};

use self::run::SolutionRun;
pub use self::{
    cache::{Fingerprint, judge_key},
    skip::SkipPolicy,
};
use super::{CaseSet, Worker};
use crate::{
    build::BuildRequest,
    cancel::split_cancelled,
    event::Event,
    model::{Label, SolutionResult},
    problem::Problem,
    sync::locked,
};

pub struct SolutionRequest<'p> {
    pub problem: &'p Problem,
    /// Or why the problem cannot be judged.
    pub cases: Result<&'p CaseSet, &'p str>,
    pub name: String,
    pub build: BuildRequest,
    /// None means that it should be AC, and that every case is of interest.
    pub label: Option<Label>,
    pub rerun: Vec<String>,
}

#[derive(Clone, Copy, Default)]
pub struct BatchOptions {
    pub fail_fast: bool,
    /// Go on even when a label is settled.
    pub all_cases: bool,
    /// Take results from the cache, and keep them there.
    pub reuse: bool,
    /// Emit results, and look for evidence of failures.
    pub is_reported: bool,
}

impl Worker<'_> {
    pub fn judge_all(
        self,
        requests: &[SolutionRequest<'_>],
        options: BatchOptions,
    ) -> Result<Vec<SolutionResult>> {
        let built = self.map(requests, |worker, request| {
            let cases = request.cases.map_err(|cause| anyhow!("{cause}"));
            split_cancelled(cases.and_then(|cases| {
                Ok((worker.solution(request.problem, request.build.clone())?, cases))
            }))
        })?;
        // A solution with no case to run has its result at once.
        let results: Vec<_> = requests.iter().map(|_| OnceLock::new()).collect();
        let mut runs = Vec::new();
        for ((request, built), result) in requests.iter().zip(built).zip(&results) {
            match built {
                Ok((solution, cases)) if cases.list.is_empty() => {
                    _ = result.set(result::judged(
                        request,
                        cases,
                        solution.limits,
                        Vec::new(),
                        false,
                    ))
                }
                Ok((solution, cases)) => {
                    runs.push((SolutionRun::new(self, request, solution, cases, options)?, result))
                }
                Err(error) => _ = result.set(result::unbuilt(request, &error)),
            }
        }
        let steps: Vec<_> =
            runs.iter().flat_map(|it| (0..it.0.cases()).map(move |case| (it, case))).collect();

        let emitted = Mutex::new(0);
        let emit_finished = || {
            let mut emitted = locked(&emitted);
            while let Some(result) =
                results.get(*emitted).and_then(OnceLock::get).filter(|_| options.is_reported)
            {
                self.engine.emit(Event::Solution(result))?;
                *emitted += 1;
            }
            anyhow::Ok(())
        };
        if options.is_reported {
            self.engine.emit(Event::Planned { cases: steps.len() })?;
        }
        emit_finished()?;
        self.map(&steps, |worker, ((run, result), case)| match run.judge_case(worker, *case)? {
            Some(finished) => result.set(finished).map_or(Ok(()), |()| emit_finished()),
            None => Ok(()),
        })?;
        Ok(results.into_iter().filter_map(OnceLock::into_inner).collect())
    }
}
