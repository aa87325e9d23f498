//! Makes a failing input smaller, keeping it valid and keeping its verdict.

use std::{
    sync::Mutex,
    time::{Duration, Instant},
};

use anyhow::Result;

use super::{
    context::{Failure, Probed, StressContext, Unanswered},
    reach::{Scale, Trials},
};
use crate::{
    cancel::split_cancelled,
    engine::{BuiltSolution, Worker},
    model::{Bytes, Limits, Verdict},
    spec::{Probe, Spec},
    sync::locked,
};

const BUDGET: Duration = Duration::from_secs(20);
/// Each try at a TLE costs more than the time limit, and a slow program has no smallest input that
/// is reliably too slow. So it gets a short while.
const BUDGET_FOR_TLE: Duration = Duration::from_secs(1);
/// An endless loop shows just as well under a limit this short.
const SHORT_LIMIT: Duration = Duration::from_millis(40);
/// A smaller input is worth so much more risk of not being valid.
const RISK_FOR_SMALLER: f64 = 0.06;

impl StressContext<'_> {
    /// None if it turns out that the brute force, and not the solution, was wrong. An interruption
    /// ends the shrinking but keeps what it had reached.
    pub fn shrink(
        &self,
        worker: Worker<'_>,
        found: &Failure,
        spec: Option<&Spec>,
        notes: &mut Vec<String>,
    ) -> Result<Option<Failure>> {
        let trials = Mutex::default();
        let (smaller, note) = match spec {
            None => (
                None,
                Some(
                    "the input was not shrunk: with no input spec, a smaller one might not be valid",
                ),
            ),
            Some(_) if found.is_wrong_output() && !self.checks_answers => (
                None,
                Some("the input was not shrunk: there is no reference to answer a smaller one"),
            ),
            Some(spec) if found.result.verdict == Verdict::Tle => {
                self.shrink_timeout(worker, spec, found)?
            }
            Some(spec) => {
                let (smaller, finished) = self.search(
                    worker,
                    spec,
                    self.solution_that_had(found),
                    found,
                    BUDGET,
                    &trials,
                )?;
                (
                    smaller,
                    (!finished)
                        .then_some("shrinking was cut short, so a smaller input may fail too"),
                )
            }
        };
        let failure = smaller.unwrap_or_else(|| found.clone());
        if locked(&self.reach).rules_out(Scale::of(&failure.input), &locked(&trials)) {
            return Ok(None);
        }
        notes.extend(note.map(str::to_owned));
        Ok(Some(failure))
    }

    /// Shrinks under a short limit, and keeps the result if it is TLE under the real one too.
    fn shrink_timeout(
        &self,
        worker: Worker<'_>,
        spec: &Spec,
        found: &Failure,
    ) -> Result<(Option<Failure>, Option<&'static str>)> {
        let limits = self.solution.limits;
        let limits = Limits { time: SHORT_LIMIT.max(limits.time / 20).min(limits.time), ..limits };
        let hurried = BuiltSolution { limits, ..self.solution.clone() };
        // A small input cannot be slow by its size, so its search is worth seeing through.
        let budget = if found.input.len() < 4096 { BUDGET / 2 } else { BUDGET_FOR_TLE };
        let (smaller, finished) =
            self.search(worker, spec, &hurried, found, budget, &Mutex::default())?;
        let patience = self.needs_answer().then(|| self.longest_wait());
        Ok(
            match smaller.map(|it| {
                self.probe(worker, &self.solution, &it.input, Scale::of(&it.input), patience)
            }) {
                None if finished => (None, None),
                Some(Ok(Probed::Failed(again))) if again.result.verdict == Verdict::Tle => {
                    (Some(*again), None)
                }
                _ => (
                    None,
                    Some(
                        "the input was not shrunk: the smaller ones tried were within the time limit",
                    ),
                ),
            },
        )
    }

    /// The smallest failure found, if any was smaller, and whether the search came to its end.
    fn search(
        &self,
        worker: Worker<'_>,
        spec: &Spec,
        solution: &BuiltSolution<'_>,
        found: &Failure,
        budget: Duration,
        trials: &Mutex<Trials>,
    ) -> Result<(Option<Failure>, bool)> {
        let (began, mut best, mut finished) = (Instant::now(), None::<Failure>, true);
        // Two figures, so that what smaller values save is not spent on a zero or a repeat.
        let mut least_risk = (f64::INFINITY, f64::INFINITY);
        let mut oracle = |candidates: &[Vec<u8>]| {
            let so_far = best.as_ref().unwrap_or(found);
            let risk = |input| {
                self.inputs.risk(input).map_or_default(|it| (it.amount, it.apart_from_bounds))
            };
            let now = risk(&so_far.input);
            least_risk = (now.0.min(least_risk.0), now.1.min(least_risk.1));
            let size = Bytes(so_far.input.len() as u64);
            worker.announce(&format!("found {}; shrinking, now {size}", found.result.verdict));
            let tried = (began.elapsed() < budget).then(|| {
                worker.first_in_order(candidates.len(), |worker, at| {
                    let own = risk(&candidates[at]);
                    if own.0 > least_risk.0 + RISK_FOR_SMALLER
                        || own.1 > least_risk.1 + RISK_FOR_SMALLER
                    {
                        return Ok(None);
                    }
                    self.try_smaller(worker, solution, so_far, &candidates[at], trials)
                })
            });
            finished = matches!(tried, Some(Ok(_)));
            Ok(match tried.and_then(|it| split_cancelled(it).ok()).transpose()? {
                None => Probe::Stop,
                Some(None) => Probe::AllPass,
                Some(Some((index, failure))) => {
                    best = Some(failure);
                    Probe::Fails(index)
                }
            })
        };
        let smallest = spec.shrink(&found.input, &mut oracle)?;
        Ok((best.filter(|best| best.input == smallest), finished))
    }

    fn try_smaller(
        &self,
        worker: Worker<'_>,
        solution: &BuiltSolution<'_>,
        so_far: &Failure,
        candidate: &[u8],
        trials: &Mutex<Trials>,
    ) -> Result<Option<Failure>> {
        let (scale, verdict) = (Scale::of(candidate), so_far.result.verdict);
        let patience = locked(&self.reach).least_patience(scale).max(so_far.reference_time * 3);
        let patience = (so_far.is_wrong_output() || self.needs_answer()).then_some(patience);
        // An input that is not valid could keep either program busy until its limit.
        if locked(trials).is_hopeless(scale)
            || worker.validate_bytes(self.problem, candidate)?.is_some()
        {
            return Ok(None);
        }
        // A candidate that the reference fails on is no use, but spoils nothing.
        let probed = split_cancelled(self.probe(worker, solution, candidate, scale, patience))?;
        locked(trials).record(scale, matches!(probed, Ok(Probed::Unanswered(Unanswered::TooSlow))));
        let Ok(Probed::Failed(failure)) = probed else { return Ok(None) };
        // A near miss might pass on the next run.
        let result = &failure.result;
        Ok((result.verdict == verdict && (verdict != Verdict::Tle || result.killed))
            .then_some(*failure))
    }
}
