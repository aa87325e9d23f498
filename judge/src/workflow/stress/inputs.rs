//! Where the input of each round comes from: a generator, the problem's spec, or a guess.

use anyhow::{Result, ensure};

use super::Plan;
use crate::{
    engine::{GUESSED_FROM, Worker, cannot_guess, small_inputs},
    model::Bytes,
    problem::{Maker, Problem, Source},
    run::OpenCase,
    spec::{Guess, Int, Spec, Width, constants_in, tidy},
    text::read_text,
};

/// One round in so many is a small change to a case, or to what the generator printed.
const VARIED_ONE_IN: u64 = 5;
/// With a guess, so are all of the first rounds: they keep most of the rules that the guess has missed.
const FIRST_VARIED: u64 = 200;
const LARGEST_VARIED: Bytes = Bytes::kib(2);
/// A guess is narrow up to the first round, and from the second on it is wide every other round. A
/// counterexample is thus as near to the cases, and so as likely to be valid, as it can be.
const WIDENS_AT: (usize, usize) = (500, 2000);
const SHOWN_AS_FOUND: usize = 120;
/// How many more of a generator's inputs a guess is made from, to shrink one.
const GENERATED_FOR_GUESS: u64 = 20;

pub struct Inputs<'a> {
    problem: &'a Problem,
    seed: u64,
    /// The narrowest first. With none, the generators are used.
    specs: Vec<Spec>,
    /// Neither a spec nor a validator says which inputs are valid.
    pub is_unchecked: bool,
    has_bounds: bool,
    /// The small stored ones.
    stored: Vec<Vec<u8>>,
    constants: Vec<Int>,
}

impl<'a> Inputs<'a> {
    pub fn new(worker: Worker<'_>, problem: &'a Problem, plan: &Plan) -> Result<Self> {
        let constants =
            |source: &Source| constants_in(&read_text(&source.path).unwrap_or_default());
        let of_reference = plan
            .brute_force
            .as_ref()
            .or(problem.reference.as_ref())
            .map(constants)
            .unwrap_or_default();
        let mut stored = small_inputs(problem, GUESSED_FROM)?;
        let specs = match &problem.spec {
            _ if !problem.generators.is_empty() && plan.bounds.is_empty() => Vec::new(),
            Some(spec) => vec![spec.clone()],
            None => worker.guess_specs(problem, &stored, &of_reference)?,
        };
        let bounded: Vec<_> = specs.iter().map(|spec| spec.within(&plan.bounds)).collect();
        // Names are those that `judge spec` shows, which the wider guesses nearly always share.
        let shown = specs.first().map(|spec| spec.within(&plan.bounds)).transpose()?;
        stored.retain(|input| input.len() as u64 <= LARGEST_VARIED.0);
        Ok(Self {
            problem,
            seed: plan.seed,
            specs: bounded.into_iter().filter_map(|spec| spec.ok().or(shown.clone())).collect(),
            has_bounds: !plan.bounds.is_empty(),
            is_unchecked: !worker.can_validate(problem)?,
            stored: stored.iter().map(|input| tidy(input).into_bytes()).collect(),
            constants: [of_reference, constants(&plan.solution.source)].concat(),
        })
    }

    pub fn require_some(&self) -> Result<()> {
        ensure!(
            !self.specs.is_empty() || !self.problem.generators.is_empty(),
            "{}\nOr pass --generator.",
            cannot_guess(self.problem)
        );
        Ok(())
    }

    /// Inputs are drawn from a guess that nothing checks.
    pub fn rest_on_guess(&self) -> bool {
        self.is_unchecked && !self.specs.is_empty()
    }

    /// The one that most rounds are drawn from.
    pub fn spec(&self) -> Option<&Spec> {
        self.specs.get(self.specs.len() / 2).or(self.problem.spec.as_ref())
    }

    /// None if the inputs come from a spec.
    pub fn generator_seed(&self, round: usize) -> Option<u64> {
        self.specs.is_empty().then(|| self.seed.wrapping_add(round as u64))
    }

    /// Whether the round's input is surely a generator's, with no change.
    pub fn is_as_generated(&self, round: usize) -> bool {
        self.generator_seed(round).is_some_and(|seed| !is_varied(seed))
    }

    pub fn make(&self, worker: Worker<'_>, round: usize) -> Result<Vec<u8>> {
        if let Some(seed) = self.generator_seed(round) {
            let input = self.generate(worker, seed)?;
            return Ok(self.vary_generated(worker, &input, seed)?.unwrap_or(input));
        }
        let width = match round {
            _ if round < WIDENS_AT.0 => Width::Narrow,
            _ if round >= WIDENS_AT.1 && round.is_multiple_of(2) => Width::Wide,
            _ => Width::Usual,
        };
        let (spec, round) = (&self.specs[(width as usize).min(self.specs.len() - 1)], round as u64);
        let is_varied = is_varied(round) || self.rest_on_guess() && round < FIRST_VARIED;
        let stored = (is_varied && !self.stored.is_empty())
            .then(|| &self.stored[(round + round / VARIED_ONE_IN) as usize % self.stored.len()]);
        match stored.and_then(|input| spec.vary(input, self.seed, round)) {
            Some(varied) => Ok(varied),
            // A guess may have dead ends, which are no fault of the user's.
            None => spec.stress_input(self.seed, round, &self.constants).or_else(|error| {
                self.stored.first().filter(|_| self.problem.spec.is_none()).cloned().ok_or(error)
            }),
        }
    }

    fn generate(&self, worker: Worker<'_>, seed: u64) -> Result<Vec<u8>> {
        let generators = &self.problem.generators;
        let source = &generators[(seed % generators.len() as u64) as usize];
        worker.make_input(
            self.problem,
            &Maker::seeded(source, &self.problem.generator_args, seed),
            &format!("with seed {seed}"),
        )
    }

    /// Only where something says that the input is valid, both before and after.
    fn vary_generated(
        &self,
        worker: Worker<'_>,
        input: &[u8],
        seed: u64,
    ) -> Result<Option<Vec<u8>>> {
        if !is_varied(seed) || self.is_unchecked || input.len() as u64 > LARGEST_VARIED.0 {
            return Ok(None);
        }
        let guessed = || Guess::new(&[input.to_vec()], &[]).spec(Width::Usual);
        let varied =
            self.problem.spec.clone().or_else(guessed).and_then(|spec| spec.vary(input, seed, 0));
        let Some(varied) = varied else { return Ok(None) };
        let case = self.problem.unstored_case("varied");
        let is_valid = |input| {
            anyhow::Ok(
                worker.validate(self.problem, &OpenCase::unanswered(&case, input)?)?.is_none(),
            )
        };
        Ok((is_valid(&varied)? && is_valid(input)?).then(|| varied.clone()))
    }

    /// The narrowest spec that the input fits, by which it can be shrunk.
    pub fn spec_for(&self, worker: Worker<'_>, input: &[u8]) -> Result<Option<Spec>> {
        let fits = |spec: &&Spec| spec.validate(input).is_ok();
        if let Some(spec) = self.specs.iter().chain(&self.problem.spec).find(fits) {
            return Ok(Some(spec.clone()));
        }
        let mut inputs = [&self.stored[..], &[input.to_vec()]].concat();
        for seed in (0..GENERATED_FOR_GUESS).filter(|_| !self.problem.generators.is_empty()) {
            inputs.extend(
                self.generate(worker, seed).ok().filter(|it| it.len() < input.len().max(1 << 16)),
            );
        }
        Ok(worker.guess_specs(self.problem, &inputs, &[])?.iter().find(fits).cloned())
    }

    /// It is like a case in size and values, and shrinking it could only break rules that were not guessed.
    pub fn is_best_left(&self, spec: &Spec, input: &[u8]) -> bool {
        self.rest_on_guess()
            && !self.has_bounds
            && self.specs.first() == Some(spec)
            && input.len() <= SHOWN_AS_FOUND
    }

    pub fn is_wide(&self, spec: &Spec) -> bool {
        matches!(&self.specs[..], [_, usual, wide] if wide == spec && usual != spec)
    }
}

/// Not those that a spec keeps for its largest inputs.
fn is_varied(round: u64) -> bool {
    round % VARIED_ONE_IN == 3
}
