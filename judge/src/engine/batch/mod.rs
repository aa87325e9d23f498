//! Judges many solutions on their problems' cases, side by side, with results that do not depend on
//! the order in which the cases happened to finish.

mod cache;
mod result;
mod run;
mod skip;

use std::{
    iter,
    sync::{Mutex, OnceLock},
};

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
                        self,
                        request,
                        cases,
                        solution.limits,
                        Vec::new(),
                        false,
                    )?)
                }
                Ok((solution, cases)) => {
                    runs.push((SolutionRun::new(self, request, solution, cases, options)?, result))
                }
                Err(error) => _ = result.set(result::unbuilt(request, &error)),
            }
        }
        // Each worker has a solution to itself while there is one, and then joins the others. So few
        // cases are begun that an earlier one turns out to make needless.
        let joined =
            runs.iter().flat_map(|it| iter::repeat_n(it, self.jobs().min(it.0.cases()) - 1));
        let turns: Vec<_> = runs.iter().chain(joined).collect();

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
            self.engine.emit(Event::Planned { cases: runs.iter().map(|it| it.0.cases()).sum() })?;
        }
        emit_finished()?;
        self.map(&turns, |worker, (run, result)| {
            while let Some(case) = run.next_case() {
                if let Some(finished) = run.judge_case(worker, case)? {
                    result.set(finished).map_or(Ok(()), |()| emit_finished())?;
                }
            }
            Ok(())
        })?;
        Ok(results.into_iter().filter_map(OnceLock::into_inner).collect())
    }
}
