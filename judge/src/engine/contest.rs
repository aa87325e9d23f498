//! Judges many solutions on their problems' cases, on all workers, with results that do not depend
//! on the order in which the cases happened to finish.

use std::sync::{Mutex, OnceLock};

use anyhow::{Result, anyhow};

use super::{Engine, Fingerprint, Prepared, heat::Heat, locked, survive};
use crate::{
    build::Order,
    event::Event,
    model::{Expectation, SolutionResult},
};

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
            if let Some(result) = heats[index].take_turn(worker, case)? {
                let _ = results[index].set(result);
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
