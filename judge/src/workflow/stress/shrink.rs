//! Makes a failing input smaller, keeping it valid and keeping its verdict.

use std::{
    sync::atomic::{AtomicUsize, Ordering},
    time::{Duration, Instant},
};

use anyhow::Result;

use super::probe::{Bench, Failure, Probed};
use crate::{
    engine::{Contestant, Engine, survive},
    model::{Bytes, CaseResult, Limits, Verdict},
    run::{Data, sealed},
    sandbox::Cancelled,
    spec::{self, Probe},
};

const BUDGET: Duration = Duration::from_secs(20);
/// Each try at a TLE costs more than the time limit, and a slow program has no smallest input that
/// is reliably too slow. So it gets a short while.
const BUDGET_FOR_TLE: Duration = Duration::from_secs(1);
/// An endless loop shows just as well under a limit this short.
const SHORT_LIMIT: Duration = Duration::from_millis(40);

/// An interruption ends the shrinking but keeps what it had reached.
pub fn shrink(
    engine: &Engine,
    bench: &Bench<'_>,
    found: Failure,
    notes: &mut Vec<String>,
) -> Result<Failure> {
    let mut failure = if !bench.validation.checks_anything() {
        notes.push("the input was not shrunk: with no input spec and no validator, a smaller one might not be valid".to_owned());
        found
    } else if found.result.verdict == Verdict::Tle {
        shrink_timeout(engine, bench, found, notes)?
    } else {
        let (smaller, finished) = search(engine, bench, &bench.solution, &found, BUDGET)?;
        notes.extend(
            (!finished)
                .then(|| "shrinking was cut short, so a smaller input may fail too".to_owned()),
        );
        smaller.unwrap_or(found)
    };

    let data = Data {
        input: sealed(&failure.input)?,
        answer: Some(sealed(failure.answer.as_deref().unwrap_or_default())?),
    };
    match engine.worker().explain(
        &bench.solution,
        &bench.case,
        &data,
        &mut failure.result,
        failure.has_unplaced_crash,
    ) {
        Err(error) if !error.is::<Cancelled>() => Err(error),
        _ => Ok(failure),
    }
}

/// Shrinks under a short limit, and keeps the result if it is TLE under the real one too.
fn shrink_timeout(
    engine: &Engine,
    bench: &Bench<'_>,
    found: Failure,
    notes: &mut Vec<String>,
) -> Result<Failure> {
    let Contestant { problem, order, program, limits } = &bench.solution;
    let limits = Limits { time: SHORT_LIMIT.max(limits.time / 20).min(limits.time), ..*limits };
    let hurried = Contestant { problem, order: order.clone(), program: program.clone(), limits };
    // A small input cannot be slow by its size, so its search is worth seeing through.
    let budget = if found.input.len() < 4096 { BUDGET / 2 } else { BUDGET_FOR_TLE };
    let (smaller, finished) = search(engine, bench, &hurried, &found, budget)?;
    if finished && smaller.is_none() {
        return Ok(found);
    }
    match smaller.map(|smaller| bench.probe(&mut engine.worker(), smaller.input, None, &|| false)) {
        Some(Ok(Probed::Failed(confirmed))) if confirmed.result.verdict == Verdict::Tle => {
            Ok(*confirmed)
        }
        _ => {
            notes.push(
                "the input was not shrunk: the smaller ones tried were within the time limit"
                    .to_owned(),
            );
            Ok(found)
        }
    }
}

/// The smallest failure found, if any was smaller, and whether the search came to its end.
fn search(
    engine: &Engine,
    bench: &Bench<'_>,
    solution: &Contestant<'_>,
    found: &Failure,
    budget: Duration,
) -> Result<(Option<Failure>, bool)> {
    let (began, verdict) = (Instant::now(), found.result.verdict);
    let (mut best, mut finished) = (None::<Failure>, true);
    let mut oracle = |candidates: &[Vec<u8>]| {
        if began.elapsed() > budget {
            finished = false;
            return Ok(Probe::Stop);
        }
        let size = best.as_ref().unwrap_or(found).input.len();
        engine.announce(&format!("found {verdict}; shrinking, now {}", Bytes(size as u64)));
        let (index, failure) = match first_to_fail(engine, bench, solution, verdict, candidates) {
            Ok(Some(failed)) => failed,
            Ok(None) => return Ok(Probe::AllPass),
            Err(error) if error.is::<Cancelled>() => {
                finished = false;
                return Ok(Probe::Stop);
            }
            Err(error) => return Err(error),
        };
        best = Some(failure);
        Ok(Probe::Fails(index))
    };
    let smallest = match &bench.prepared.problem.spec {
        Some(spec) => spec.shrink(&found.input, &mut oracle)?,
        None => spec::shrink_text(&found.input, &mut oracle)?,
    };
    Ok((best.filter(|best| best.input == smallest), finished))
}

/// Tries the candidates side by side, and returns the first in their order that keeps the verdict.
fn first_to_fail(
    engine: &Engine,
    bench: &Bench<'_>,
    solution: &Contestant<'_>,
    verdict: Verdict,
    candidates: &[Vec<u8>],
) -> Result<Option<(usize, Failure)>> {
    let first = AtomicUsize::new(usize::MAX);
    let numbered: Vec<_> = candidates.iter().enumerate().collect();
    let failures = engine.map(&numbered, |worker, &(index, candidate)| {
        let is_late = || index > first.load(Ordering::Relaxed);
        // An input that is not valid could keep either program busy until its limit.
        if is_late()
            || bench.validation.objection(worker, &bench.case, &sealed(candidate)?)?.is_some()
        {
            return Ok(None);
        }
        // A near miss might pass on the next run.
        let keeps_verdict = |result: &CaseResult| {
            result.verdict == verdict && (verdict != Verdict::Tle || result.killed)
        };
        match bench.probe(worker, candidate.clone(), Some(solution), &is_late) {
            Ok(Probed::Failed(failure)) if keeps_verdict(&failure.result) => {
                first.fetch_min(index, Ordering::Relaxed);
                Ok(Some((index, *failure)))
            }
            _ if is_late() => Ok(None),
            // A candidate that the reference fails on is no use, but spoils nothing.
            other => survive(other).map(|_| None),
        }
    })?;
    Ok(failures.into_iter().flatten().next())
}
