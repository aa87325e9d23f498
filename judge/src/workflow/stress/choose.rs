//! Chooses the failure to report. That is the first, unless inputs come from a guess that nothing
//! checks: then the search goes on for one that is more like the cases, and so likelier to be valid.

use anyhow::Result;

use super::{
    context::{Failure, StressContext, start_of},
    rounds::Rounds,
};
use crate::{
    cancel::split_cancelled,
    engine::Worker,
    spec::{Risk, Spec},
};

/// No better failure is sought than one of this risk.
const LOW_RISK: f64 = 0.05;
/// One of more risk than this is mostly not valid, and is only mentioned.
const MOST_RISK: f64 = 1.2;
/// A better one has at most this share of the risk, and is sought for so many rounds.
const BETTER: (f64, usize) = (0.8, 2000);

pub struct Found {
    pub round: usize,
    /// As the round made it.
    pub input: Vec<u8>,
    pub smaller: Failure,
    /// The one that it was shrunk by, and what there is to say of that.
    pub spec: Option<Spec>,
    pub notes: Vec<String>,
    risk: Option<Risk>,
}

impl StressContext<'_> {
    pub fn least_risky(&self, worker: Worker<'_>, rounds: &mut Rounds) -> Result<Option<Found>> {
        let (mut best, mut left) = (None::<Found>, 0..usize::MAX);
        loop {
            let searched = rounds.search(worker, left.clone());
            // An interruption does not lose what was found.
            let searched = match best {
                Some(_) => split_cancelled(searched).unwrap_or(Ok(None)),
                None => searched,
            };
            let Some((round, failure)) = searched? else { return Ok(best) };
            left.start = round + 1;
            let Some(found) = self.shrunk(worker, round, failure)? else { continue };
            let risk = found.amount_of_risk();
            if best.as_ref().is_some_and(|it| {
                (it.is_too_risky(), it.amount_of_risk()) <= (found.is_too_risky(), risk)
            }) {
                continue;
            }
            if risk <= LOW_RISK && !found.is_too_risky() {
                return Ok(Some(found));
            }
            if !found.is_too_risky() {
                left.end = left.end.min(left.start + BETTER.1);
            }
            (rounds.most_risk, best) = (Some(risk * BETTER.0), Some(found));
        }
    }

    /// None if it turns out that the brute force was wrong.
    fn shrunk(&self, worker: Worker<'_>, round: usize, failure: Failure) -> Result<Option<Found>> {
        let (spec, mut notes) = (self.inputs.spec_for(worker, &failure.input)?, Vec::new());
        let smaller = match &spec {
            Some(spec) if self.inputs.is_best_left(spec, &failure.input) => Some(failure.clone()),
            _ => self.shrink(worker, &failure, spec.as_ref(), &mut notes)?,
        };
        Ok(smaller.map(|smaller| {
            let risk = self.inputs.risk(&smaller.input);
            Found { round, input: failure.input, smaller, spec, notes, risk }
        }))
    }
}

impl Found {
    fn amount_of_risk(&self) -> f64 {
        self.risk.as_ref().map_or(0.0, |it| it.amount)
    }

    pub fn is_too_risky(&self) -> bool {
        self.risk.as_ref().is_some_and(|it| it.amount > MOST_RISK || it.is_just_past_a_bound)
    }

    /// For one that is too risky to be called a counterexample.
    pub fn as_note(&self) -> String {
        format!(
            "the solution gets {} on an input that is too far from the cases to count{}. If the statement allows it, give its bounds with --where. It starts:{}",
            self.smaller.result.verdict,
            self.reasons(),
            start_of(&self.smaller.input)
        )
    }

    pub fn caveat(&self) -> String {
        format!(
            "this input rests on the guessed spec{}. If the statement does not allow it, set a bound with --where, or edit what `judge spec --write` stores",
            self.reasons()
        )
    }

    fn reasons(&self) -> String {
        match self.risk.as_ref().map(|it| it.reasons.join(", ")) {
            Some(reasons) if !reasons.is_empty() => format!(" (unlike in the cases, {reasons})"),
            _ => String::new(),
        }
    }
}
