//! Judges many solutions on their problems' cases, on all workers, with results that do not depend
//! on the order in which the cases happened to finish.

use std::{
    collections::BTreeMap,
    sync::{
        Mutex, OnceLock,
        atomic::{AtomicBool, AtomicUsize, Ordering},
    },
    time::{Duration, Instant},
};

use anyhow::{Result, anyhow};

use super::{
    Contestant, Engine, Fingerprint, Prepared, Worker, locked, memo::Memo, needs::Needs, survive,
    tally,
};
use crate::{
    build::Order,
    event::Event,
    model::{CaseResult, Expectation, SolutionResult},
    sandbox::Cancelled,
};

/// Evidence is kept for this many of a solution's failures, so that memory stays bounded.
const DETAILS_KEPT: usize = 100;
/// A labelled solution's failures are mostly meant.
const DETAILS_KEPT_IF_LABELLED: usize = 10;
const SLOW_CASE: Duration = Duration::from_millis(200);

pub struct Entrant<'p> {
    pub problem: &'p Prepared,
    pub name: String,
    pub order: Order,
    /// None means that it should be AC, and that every case is of interest.
    pub expectation: Option<Expectation>,
    pub rerun: Vec<String>,
}

#[derive(Clone, Copy)]
pub struct Rules {
    pub fail_fast: bool,
    /// Go on even when a label is settled.
    pub all_cases: bool,
    /// Take results from the cache, and keep them there.
    pub reuse: bool,
    /// Emit results, and look for evidence of failures.
    pub public: bool,
}

/// One entrant's progress.
struct Heat<'a> {
    entrant: &'a Entrant<'a>,
    contestant: Result<Contestant<'a>>,
    prints: &'a [Fingerprint],
    /// Loaded at its first case and dropped after its last, like `finished`.
    memo: Mutex<Option<Memo>>,
    finished: Mutex<BTreeMap<usize, Finished>>,
    details: AtomicUsize,
    needs: Needs<'a>,
    remaining: AtomicUsize,
}

struct Finished {
    result: CaseResult,
    has_unplaced_crash: bool,
}

impl Engine {
    pub fn hold_contest(
        &self,
        entrants: &[Entrant<'_>],
        rules: Rules,
    ) -> Result<Vec<SolutionResult>> {
        let contestants = self.map(entrants, |worker, entrant| match &entrant.problem.fault {
            Some(fault) => Ok(Err(anyhow!("{fault}"))),
            None => survive(worker.contestant(entrant.problem, entrant.order.clone())),
        })?;
        let mut heats = Vec::new();
        for (entrant, contestant) in entrants.iter().zip(contestants) {
            let prints = if rules.reuse && contestant.is_ok() {
                self.fingerprints(entrant.problem)?
            } else {
                &[]
            };
            heats.push(Heat::new(entrant, contestant, prints, rules));
        }
        // A heat with no cases still takes one turn, in which it is wound up.
        let turns: Vec<_> = (0..heats.len())
            .flat_map(|heat| (0..heats[heat].cases().max(1)).map(move |case| (heat, case)))
            .collect();
        if rules.public {
            self.emit(Event::Planned { cases: heats.iter().map(Heat::cases).sum() })?;
        }

        let results: Vec<OnceLock<SolutionResult>> =
            heats.iter().map(|_| OnceLock::new()).collect();
        let emitted = Mutex::new(0);
        self.count_up(turns.len(), |worker, turn| {
            let (index, case) = turns[turn];
            let heat = &heats[index];
            heat.run_case(worker, case, rules)?;
            if heat.remaining.fetch_sub(1, Ordering::AcqRel) == 1 {
                let _ = results[index].set(heat.wind_up(worker, rules)?);
                let mut emitted = locked(&emitted);
                while let Some(result) =
                    results.get(*emitted).and_then(OnceLock::get).filter(|_| rules.public)
                {
                    self.emit(Event::Solution(result))?;
                    *emitted += 1;
                }
            }
            Ok(true)
        })?;
        Ok(results.into_iter().filter_map(OnceLock::into_inner).collect())
    }

    /// One for each of the problem's cases, hashed once.
    pub fn fingerprints<'p>(&self, problem: &'p Prepared) -> Result<&'p [Fingerprint]> {
        if problem.prints.get().is_none() {
            let _ = problem.prints.set(self.map(&problem.cases, |_, case| Fingerprint::of(case))?);
        }
        Ok(problem.prints.get().map_or(&[], Vec::as_slice))
    }
}

impl<'a> Heat<'a> {
    fn new(
        entrant: &'a Entrant<'a>,
        contestant: Result<Contestant<'a>>,
        prints: &'a [Fingerprint],
        rules: Rules,
    ) -> Self {
        let cases = if contestant.is_ok() { entrant.problem.cases.len() } else { 0 };
        Self {
            entrant,
            contestant,
            prints,
            memo: Mutex::default(),
            finished: Mutex::default(),
            details: AtomicUsize::new(0),
            needs: Needs::new(entrant, rules),
            remaining: AtomicUsize::new(cases.max(1)),
        }
    }

    fn cases(&self) -> usize {
        self.contestant.as_ref().map_or(0, |contestant| contestant.problem.cases.len())
    }

    fn run_case(&self, worker: &mut Worker<'_>, index: usize, rules: Rules) -> Result<()> {
        let Some(contestant) = self.contestant.as_ref().ok().filter(|_| index < self.cases())
        else {
            return Ok(());
        };
        let engine = worker.engine();
        let mut finished = match self.obtain(worker, contestant, index) {
            Err(error) if error.is::<Cancelled>() && !engine.is_stopping() => None,
            obtained => Some(obtained?),
        };
        if rules.public {
            let (problem, result) =
                (&self.entrant.problem.problem.name, finished.as_ref().map(|it| &it.result));
            engine.emit(Event::Case { problem, solution: &self.entrant.name, result })?;
        }
        if let Some(Finished { result, .. }) = &mut finished {
            let is_decisive = self.needs.note(index, result);
            if !is_decisive
                && result.detail.is_some()
                && self.details.fetch_add(1, Ordering::Relaxed) > 2 * self.details_kept()
            {
                // A slow early case may finish after many later ones, and is the one that is shown.
                let earlier = locked(&self.finished)
                    .range(..index)
                    .filter(|(_, it)| it.result.detail.is_some())
                    .take(self.details_kept())
                    .count();
                result.detail.take_if(|_| earlier == self.details_kept());
            }
        }
        locked(&self.finished).extend(finished.map(|finished| (index, finished)));
        Ok(())
    }

    /// Fails with [`Cancelled`] if the case turns out not to be needed.
    fn obtain(
        &self,
        worker: &mut Worker<'_>,
        contestant: &Contestant<'_>,
        index: usize,
    ) -> Result<Finished> {
        let (engine, case) = (worker.engine(), &contestant.problem.cases[index]);
        let (began, announced) = (Instant::now(), AtomicBool::new(false));
        let unwanted = || {
            if began.elapsed() > SLOW_CASE && !announced.swap(true, Ordering::Relaxed) {
                engine.announce(&format!(
                    "{}  {}  {}",
                    contestant.problem.problem.name, self.entrant.name, case.name
                ));
            }
            !self.needs.includes(index)
        };
        if unwanted() {
            return Err(Cancelled.into());
        }
        let recall = |print| {
            locked(&self.memo)
                .get_or_insert_with(|| Memo::recall(engine, contestant))
                .get(case, print)
        };
        if let Some(result) = self.prints.get(index).and_then(recall) {
            return Ok(Finished { result, has_unplaced_crash: false });
        }
        let judged = worker.judge(contestant, case, &contestant.problem.data(case)?, &unwanted)?;
        Ok(Finished {
            has_unplaced_crash: contestant.has_unplaced_crash(&judged),
            result: judged.result,
        })
    }

    fn details_kept(&self) -> usize {
        if self.entrant.expectation.is_some() { DETAILS_KEPT_IF_LABELLED } else { DETAILS_KEPT }
    }

    fn wind_up(&self, worker: &mut Worker<'_>, rules: Rules) -> Result<SolutionResult> {
        let contestant = match &self.contestant {
            Ok(contestant) => contestant,
            Err(error) => return Ok(tally::unbuilt(self.entrant, error)),
        };
        let mut finished = std::mem::take(&mut *locked(&self.finished));
        finished.retain(|&index, _| self.needs.includes(index));
        let (indices, (cases, crashes)): (Vec<_>, (Vec<_>, Vec<_>)) = finished
            .into_iter()
            .map(|(index, it)| (index, (it.result, it.has_unplaced_crash)))
            .unzip();
        let mut result =
            tally::judged(self.entrant, contestant.limits, cases, self.needs.is_cut_short());

        let shown =
            result.surprising_case.as_ref().or(result.first_failure().map(|case| &case.name));
        let shown = result.cases.iter().position(|case| Some(&case.name) == shown);
        let detailed = result
            .cases
            .iter_mut()
            .enumerate()
            .filter(|(index, case)| case.detail.is_some() && Some(*index) != shown);
        detailed.skip(self.details_kept() - 1).for_each(|(_, case)| case.detail = None);

        let problem = contestant.problem;
        if let Some(index) = shown.filter(|_| rules.public && !result.ok) {
            let case = &problem.cases[indices[index]];
            if crashes[index] || problem.examiner.interactor.is_some() {
                worker.explain(
                    contestant,
                    case,
                    &problem.data(case)?,
                    &mut result.cases[index],
                    crashes[index],
                )?;
            }
        }
        if let Some(memo) = locked(&self.memo).take() {
            let results = indices
                .iter()
                .zip(&result.cases)
                .map(|(&index, result)| (&problem.cases[index], &self.prints[index], result));
            memo.remember(worker.engine(), contestant.limits, results)?;
        }
        Ok(result)
    }
}
