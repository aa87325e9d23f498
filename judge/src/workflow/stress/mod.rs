//! `stress`: looks for an input that a solution fails on, and makes it as small as it can be.
//!
//! The stored cases come first (`known`), then rounds of inputs that are made up (`rounds`), and last
//! the generated cases, which may be slow to make.

mod choose;
mod context;
mod inputs;
mod known;
pub mod reach;
mod rounds;
mod shrink;

use std::time::Duration;

use anyhow::Result;

use self::{
    context::{Failure, StressContext},
    reach::Scale,
    rounds::Rounds,
};
pub use self::{inputs::Inputs, rounds::Compared};
use super::add::Expected;
use crate::{
    build::BuildRequest,
    cancel::split_cancelled,
    engine::{Reference, Worker},
    model::CaseResult,
    problem::{Problem, Source},
    run::{OpenCase, contents, sealed},
    spec::{Bound, Spec},
    sync::locked,
};

pub struct Plan {
    pub solution: BuildRequest,
    /// Answers in place of the problem's reference, where it can.
    pub brute_force: Option<Source>,
    /// In place of the spec's own.
    pub bounds: Vec<Bound>,
    pub seed: u64,
    pub runs: Option<usize>,
    pub duration: Option<Duration>,
    /// A counterexample is to be saved, so it needs an answer even if it is a crash.
    pub needs_answer: bool,
}

pub struct Outcome {
    pub runs: usize,
    pub elapsed: Duration,
    pub compared: Compared,
    pub counterexample: Option<Counterexample>,
    /// An input that it failed on, too far from the cases to be a counterexample.
    pub too_far: Option<Vec<u8>>,
    pub notes: Vec<String>,
    /// False with no reference and no checker, when only crashes and limits count.
    pub checks_answers: bool,
    /// The spec that the counterexample was drawn from or shrunk by, or else most rounds were drawn
    /// from, if that is a guess.
    pub guess: Option<Spec>,
}

pub struct Counterexample {
    pub origin: Origin,
    pub input: Vec<u8>,
    pub expected: Expected,
    /// The size of the input before shrinking.
    pub found_bytes: usize,
    pub result: CaseResult,
}

pub enum Origin {
    /// One of the problem's own, by name.
    Case(String),
    /// With this `--seed`, it is found again.
    Seed(u64),
    /// The generator ignores its seed.
    Chance,
}

pub fn stress(worker: Worker<'_>, problem: &Problem, plan: &Plan) -> Result<Outcome> {
    let reference = plan.brute_force.as_ref().or(problem.reference.as_ref());
    let helpers = problem
        .helpers()
        .chain(&problem.generators)
        .map(|it| BuildRequest::for_helper(it, problem));
    let reference = reference.map(|it| BuildRequest::plain(it, problem));
    worker.build_all(helpers.chain(reference).chain([plan.solution.clone()]))?;
    let (solution, inputs) =
        (worker.solution(problem, plan.solution.clone())?, Inputs::new(worker, problem, plan)?);
    // On an input that may not be valid, even the problem's own reference may fail.
    let brute_force =
        plan.brute_force.as_ref().or(problem.reference.as_ref().filter(|_| inputs.rest_on_guess()));
    let reference = Reference::build(worker, problem, brute_force)?;
    let checks_answers = reference.is_some() || !solution.judge.compares();
    let sanitized = if checks_answers { None } else { worker.sanitized(&solution)? };
    let (case, reach) = (problem.unstored_case("counterexample"), Default::default());
    let context = StressContext {
        problem,
        solution,
        sanitized,
        reference,
        checks_answers,
        inputs,
        case,
        reach,
    };
    context.check_against_stored(worker)?;

    let mut notes: Vec<_> =
        worker.validators(problem)?.1.into_iter().map(|it| it.message).collect();
    let among = |cases: &[_], notes: &mut Vec<_>| {
        let Some(found) = context.first_failure(worker, cases)? else { return Ok(None) };
        let (origin, bytes) = (Origin::Case(found.result.name.clone()), found.input.len());
        // A case of the problem's own is surely valid, and is not traded for one that may not be.
        let spec =
            (!context.inputs.is_unchecked).then(|| context.inputs.spec_for(worker, &found.input));
        let smaller = context
            .shrink(worker, &found, spec.transpose()?.flatten().as_ref(), notes)?
            .unwrap_or(found);
        context.finish(worker, plan, smaller, origin, bytes).map(Some)
    };
    let mut counterexample = among(&problem.cases, &mut notes)?;
    let (mut rounds, mut guess, mut ended_at) = (Rounds::new(&context, plan), None, None);
    let mut too_far = None;
    if counterexample.is_none() {
        context.inputs.require_some()?;
        guess = context.inputs.spec().cloned();
        match context.least_risky(worker, &mut rounds)? {
            Some(found) if found.is_too_risky() => {
                notes.push(found.as_note());
                too_far = Some(found.smaller.input);
            }
            Some(found) => {
                let is_guessed = context.inputs.rest_on_guess()
                    || context.inputs.is_unchecked && found.smaller.input != found.input;
                let caveat = is_guessed.then(|| found.caveat());
                notes.extend(found.notes.into_iter().chain(caveat));
                guess = found.spec.filter(|_| is_guessed || guess.is_some());
                let origin = rounds.origin(worker, found.round, &found.input);
                counterexample =
                    Some(context.finish(worker, plan, found.smaller, origin, found.input.len())?);
                ended_at = Some(found.round + 1);
            }
            None => {}
        }
    }
    let ended_at = ended_at.or(counterexample.is_some().then_some(0));
    let (runs, elapsed, compared) = rounds.effort(ended_at);
    if counterexample.is_none() {
        let is_generated = |name: &str| problem.recipes.iter().any(|it| it.name == name);
        counterexample = among(&worker.gather_cases(problem, &is_generated)?.list, &mut notes)?;
    }
    if counterexample.is_none() {
        notes.extend(rounds.account(&compared)?);
    }
    let guess = guess.filter(|_| problem.spec.is_none());
    Ok(Outcome { runs, elapsed, compared, counterexample, too_far, notes, checks_answers, guess })
}

impl StressContext<'_> {
    /// Adds the evidence and the answer. An interruption loses those, but not the counterexample.
    fn finish(
        &self,
        worker: Worker<'_>,
        plan: &Plan,
        failure: Failure,
        origin: Origin,
        found_bytes: usize,
    ) -> Result<Counterexample> {
        let solution = self.solution_that_had(&failure);
        let Failure { input, mut answer, mut result, can_explain, .. } = failure;
        let mut case = OpenCase::unanswered(&self.case, &input)?;
        let mut add_to_it = || {
            if plan.needs_answer && answer.is_none() && self.brute_force().is_some() {
                answer = self.believable_answer(worker, &case, Scale::of(&input))?;
            }
            case.answer = Some(sealed(answer.as_deref().unwrap_or_default())?);
            if can_explain { worker.explain(solution, &case, &mut result) } else { Ok(()) }
        };
        split_cancelled(add_to_it()).unwrap_or(Ok(()))?;
        let is_unused = self.reference.is_none() && !self.solution.judge.compares();
        let otherwise = if is_unused { Expected::Unused } else { Expected::FromReference };
        let expected =
            answer.filter(|_| self.problem.has_answers()).map_or(otherwise, Expected::Given);
        Ok(Counterexample { origin, input, expected, found_bytes, result })
    }

    /// The brute force's, with all the time that it may have.
    fn believable_answer(
        &self,
        worker: Worker<'_>,
        case: &OpenCase<'_>,
        scale: Scale,
    ) -> Result<Option<Vec<u8>>> {
        let (Ok(answer), time) = self.ask(worker, case, Some(Duration::MAX))? else {
            return Ok(None);
        };
        let is_too_soon = locked(&self.reach).took_longer_on_less(scale, time);
        let is_sound = !is_too_soon && self.doubt(worker, &case.with_answer(&answer)?)?.is_none();
        is_sound.then(|| contents(&answer)).transpose()
    }
}
