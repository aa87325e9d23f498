//! One entrant's progress through its cases, shared by the workers that judge them.

use std::{
    collections::BTreeMap,
    sync::{
        Mutex,
        atomic::{AtomicBool, AtomicUsize, Ordering},
    },
    time::{Duration, Instant},
};

use anyhow::Result;

use super::{
    Contestant, Entrant, Fingerprint, Rules, Worker, locked, memo::Memo, needs::Needs, tally,
};
use crate::{
    event::Event,
    model::{CaseResult, SolutionResult},
    sandbox::Cancelled,
};

/// Evidence is kept for this many of a solution's failures, so that memory stays bounded.
const DETAILS_KEPT: usize = 100;
/// A labelled solution's failures are mostly meant.
const DETAILS_KEPT_IF_LABELLED: usize = 25;
const SLOW_CASE: Duration = Duration::from_millis(200);

pub struct Heat<'a> {
    entrant: &'a Entrant<'a>,
    contestant: Result<Contestant<'a>>,
    rules: Rules,
    /// One for each case, or none if results are not reused.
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

impl<'a> Heat<'a> {
    pub fn new(
        entrant: &'a Entrant<'a>,
        contestant: Result<Contestant<'a>>,
        prints: &'a [Fingerprint],
        rules: Rules,
    ) -> Self {
        let cases = if contestant.is_ok() { entrant.problem.cases.len() } else { 0 };
        Self {
            entrant,
            contestant,
            rules,
            prints,
            memo: Mutex::default(),
            finished: Mutex::default(),
            details: AtomicUsize::new(0),
            needs: Needs::new(entrant, rules),
            remaining: AtomicUsize::new(cases.max(1)),
        }
    }

    pub fn cases(&self) -> usize {
        self.contestant.as_ref().map_or(0, |contestant| contestant.problem.cases.len())
    }

    /// Takes one of the heat's turns. The last one to end returns the result.
    pub fn take_turn(
        &self,
        worker: &mut Worker<'_>,
        case: usize,
    ) -> Result<Option<SolutionResult>> {
        self.run_case(worker, case)?;
        let is_last = self.remaining.fetch_sub(1, Ordering::AcqRel) == 1;
        is_last.then(|| self.wind_up(worker)).transpose()
    }

    fn run_case(&self, worker: &mut Worker<'_>, index: usize) -> Result<()> {
        let Some(contestant) = self.contestant.as_ref().ok().filter(|_| index < self.cases())
        else {
            return Ok(());
        };
        let engine = worker.engine();
        let mut finished = match self.obtain(worker, contestant, index) {
            Err(error) if error.is::<Cancelled>() && !engine.is_stopping() => None,
            obtained => Some(obtained?),
        };
        if self.rules.public {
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

    fn wind_up(&self, worker: &mut Worker<'_>) -> Result<SolutionResult> {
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
        if let Some(index) = shown.filter(|_| self.rules.public && !result.ok) {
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
