//! `stress`: looks for an input that a solution fails on, and makes it as small as it can be.
//!
//! The stored cases come first (`known`), then rounds of inputs that are made up (`rounds`), and last
//! the generated cases, which may be slow to make.

mod context;
mod known;
pub mod reach;
mod rounds;
mod shrink;

use std::time::Duration;

use anyhow::{Result, ensure};

pub use self::rounds::Compared;
use self::{
    context::{Failure, StressContext},
    reach::Scale,
    rounds::Rounds,
};
use super::add::Expected;
use crate::{
    build::BuildRequest,
    cancel::split_cancelled,
    engine::{Reference, Worker},
    model::CaseResult,
    problem::{Problem, Source},
    run::{OpenCase, contents, sealed},
    sync::locked,
};

pub struct Plan {
    pub solution: BuildRequest,
    /// Answers in place of the problem's reference, where it can.
    pub brute_force: Option<Source>,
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
    pub notes: Vec<String>,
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
    let context = StressContext {
        problem,
        reference: Reference::build(worker, problem, plan.brute_force.as_ref())?,
        solution: worker.solution(problem, plan.solution.clone())?,
        case: problem.unstored_case("counterexample"),
        reach: Default::default(),
    };
    context.check_against_stored(worker)?;

    let mut notes: Vec<_> =
        worker.validators(problem)?.1.into_iter().map(|it| it.message).collect();
    let among = |cases: &[_], notes: &mut _| {
        let Some(found) = context.first_failure(worker, cases)? else { return Ok(None) };
        let (origin, bytes) = (Origin::Case(found.result.name.clone()), found.input.len());
        let smaller = context.shrink(worker, &found, notes)?.unwrap_or(found);
        context.finish(worker, plan, smaller, origin, bytes).map(Some)
    };
    let mut counterexample = among(&problem.cases, &mut notes)?;
    let mut rounds = Rounds::new(&context, plan);
    let mut next = 0;
    while counterexample.is_none() {
        require_searchable(&context)?;
        let Some((round, found)) = rounds.search(worker, next)? else { break };
        if let Some(smaller) = context.shrink(worker, &found, &mut notes)? {
            let origin = rounds.origin(worker, round, &found.input);
            counterexample =
                Some(context.finish(worker, plan, smaller, origin, found.input.len())?);
        }
        next = round + 1;
    }
    let (runs, elapsed, compared) = rounds.effort(counterexample.is_some().then_some(next));
    if counterexample.is_none() {
        let is_generated = |name: &str| problem.recipes.iter().any(|it| it.name == name);
        counterexample = among(&worker.gather_cases(problem, &is_generated)?.list, &mut notes)?;
    }
    if counterexample.is_none() {
        notes.extend(rounds.account(&compared)?);
    }
    Ok(Outcome { runs, elapsed, compared, counterexample, notes })
}

fn require_searchable(
    StressContext { problem, reference, solution, .. }: &StressContext<'_>,
) -> Result<()> {
    let root = problem.root.display();
    ensure!(
        problem.spec.is_some() || !problem.generators.is_empty(),
        "{root} has no input spec to draw inputs from; describe the input under `input` in problem.toml, or pass --generator"
    );
    ensure!(
        reference.is_some() || !solution.judge.compares(),
        "{root} has no reference and no checker to tell a wrong answer by; pass --reference with a slow but sure solution"
    );
    Ok(())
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
        let Failure { input, mut answer, mut result, can_explain, .. } = failure;
        let mut case = OpenCase::unanswered(&self.case, &input)?;
        let mut add_to_it = || {
            if plan.needs_answer && answer.is_none() && self.brute_force().is_some() {
                answer = self.believable_answer(worker, &case, Scale::of(&input))?;
            }
            case.answer = Some(sealed(answer.as_deref().unwrap_or_default())?);
            if can_explain { worker.explain(&self.solution, &case, &mut result) } else { Ok(()) }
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
