//! One solution's progress through its cases, shared by the workers that judge them.

use std::{
    collections::BTreeMap,
    sync::{
        Mutex, Once,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use anyhow::Result;

use super::{BatchOptions, Fingerprint, SkipPolicy, SolutionRequest, cache::CachedResults, result};
use crate::{
    engine::{BuiltSolution, CaseSet, Worker},
    event::Event,
    model::{CaseResult, SolutionResult, Verdict},
    problem::Case,
    sync::locked,
};

/// Evidence is kept for this many of a solution's failures, so that memory stays bounded.
const DETAILS_KEPT: usize = 100;
/// A labelled solution's failures are mostly meant.
const DETAILS_KEPT_IF_LABELLED: usize = 25;
const SLOW_CASE: Duration = Duration::from_millis(200);

pub struct SolutionRun<'a> {
    request: &'a SolutionRequest<'a>,
    solution: BuiltSolution<'a>,
    cases: &'a CaseSet,
    is_reported: bool,
    /// One for each case, or none if results are not reused.
    fingerprints: &'a [Option<Fingerprint>],
    begun: AtomicUsize,
    progress: Mutex<Progress<'a>>,
}

struct Progress<'a> {
    skip: SkipPolicy<'a>,
    /// Loaded at the first case and dropped after the last, like `finished`.
    cached: Option<CachedResults>,
    /// Each with whether a second run could explain it.
    finished: BTreeMap<usize, (CaseResult, bool)>,
    details: usize,
    remaining: usize,
}

impl<'a> SolutionRun<'a> {
    pub fn new(
        worker: Worker<'_>,
        request: &'a SolutionRequest<'a>,
        solution: BuiltSolution<'a>,
        cases: &'a CaseSet,
        options: BatchOptions,
    ) -> Result<Self> {
        let (label, scoring) = (request.label.as_ref(), request.problem.scoring.as_ref());
        let skip = SkipPolicy::new(&cases.list, cases.first, label, scoring, options);
        let (finished, remaining) = (BTreeMap::new(), cases.list.len());
        let progress = Mutex::new(Progress { skip, cached: None, finished, details: 0, remaining });
        let fingerprints = if options.reuse { cases.fingerprints(worker)? } else { &[] };
        Ok(Self {
            request,
            solution,
            cases,
            is_reported: options.is_reported,
            fingerprints,
            begun: AtomicUsize::new(0),
            progress,
        })
    }

    pub fn cases(&self) -> usize {
        self.cases.list.len()
    }

    /// Hands out each case once, in order.
    pub fn next_case(&self) -> Option<usize> {
        Some(self.begun.fetch_add(1, Relaxed)).filter(|&index| index < self.cases())
    }

    /// The last of these calls to end returns the solution's result.
    pub fn judge_case(&self, worker: Worker<'_>, index: usize) -> Result<Option<SolutionResult>> {
        let (problem, solution) = (&self.request.problem.name, &self.request.name);
        let (case, began, slow) = (&self.cases.list[index], Instant::now(), Once::new());
        let not_needed = || {
            if began.elapsed() > SLOW_CASE {
                slow.call_once(|| {
                    worker.announce(&format!("{problem}  {solution}  {}", case.name))
                });
            }
            !locked(&self.progress).skip.is_needed(index)
        };
        let finished = worker.unless(not_needed, |worker| self.obtain(worker, case, index))?;
        if self.is_reported {
            let result = finished.as_ref().map(|(result, _)| result);
            worker.engine.emit(Event::Case { problem, solution, result })?;
        }

        let mut progress = locked(&self.progress);
        if let Some((mut result, can_explain)) = finished {
            let (is_last, kept) = (progress.skip.record(index, &result), self.details_kept());
            progress.details += usize::from(result.detail.is_some());
            if !is_last && progress.details > 2 * kept {
                // A slow early case may finish after many later ones, and is the one that is shown.
                let mut earlier =
                    progress.finished.range(..index).filter(|(_, it)| it.0.detail.is_some());
                result.detail.take_if(|_| earlier.nth(kept - 1).is_some());
            }
            progress.finished.insert(index, (result, can_explain));
        }
        progress.remaining -= 1;
        (progress.remaining == 0).then(|| self.finish(worker, &mut progress)).transpose()
    }

    fn obtain(&self, worker: Worker<'_>, case: &Case, index: usize) -> Result<(CaseResult, bool)> {
        if let Some(Some(fingerprint)) = self.fingerprints.get(index) {
            let cached = &mut locked(&self.progress).cached;
            let cached =
                cached.get_or_insert_with(|| CachedResults::recall(worker.engine, &self.solution));
            if let Some(result) = cached.get(case, fingerprint) {
                return Ok((result, false));
            }
        }
        Ok(match self.solution.judge.open(case) {
            Ok(case) => {
                let judged = worker.judge(&self.solution, &case)?;
                let can_explain = self.solution.can_explain(&judged);
                (judged.result, can_explain)
            }
            Err(error) => {
                (CaseResult::unmeasured(&case.name, Verdict::Je, format!("{error:#}")), false)
            }
        })
    }

    fn details_kept(&self) -> usize {
        if self.request.label.is_some() { DETAILS_KEPT_IF_LABELLED } else { DETAILS_KEPT }
    }

    fn finish(&self, worker: Worker<'_>, progress: &mut Progress<'_>) -> Result<SolutionResult> {
        let finished = std::mem::take(&mut progress.finished).into_iter();
        let (indices, (cases, can_explain)): (Vec<_>, (Vec<_>, Vec<_>)) =
            finished.filter(|(index, _)| progress.skip.is_needed(*index)).unzip();
        let limits = self.solution.limits;
        let mut result = result::judged(
            worker,
            self.request,
            self.cases,
            limits,
            cases,
            progress.skip.is_cut_short(),
        )?;

        let shown = result.surprising_case.as_ref().or(result.first_failure().map(|it| &it.name));
        let shown = result.cases.iter().position(|case| Some(&case.name) == shown);
        let others = result
            .cases
            .iter_mut()
            .enumerate()
            .filter(|(at, it)| it.detail.is_some() && Some(*at) != shown);
        others.skip(self.details_kept() - 1).for_each(|(_, case)| case.detail = None);
        if let Some(at) = shown
            .filter(|&at| self.is_reported && !result.ok && result.cases[at].verdict != Verdict::Je)
        {
            let case = self.solution.judge.open(&self.cases.list[indices[at]])?;
            if can_explain[at] {
                worker.explain(&self.solution, &case, &mut result.cases[at])?;
            }
            if self.request.problem.has_answers() && !result.cases[at].cached {
                worker.name_failing_test(&self.solution, &case, &mut result.cases[at])?;
            }
        }

        if let Some(cached) = progress.cached.take() {
            let results = indices.iter().zip(&result.cases).filter_map(|(&index, result)| {
                let fingerprint = self.fingerprints[index].as_ref()?;
                (result.cached || fingerprint.still_fits(&self.cases.list[index]))
                    .then_some((fingerprint.key, result))
            });
            cached.remember(worker.engine, results.collect())?;
        }
        Ok(result)
    }
}
