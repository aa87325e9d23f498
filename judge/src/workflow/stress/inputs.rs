//! Where the input of each round comes from: a generator, the problem's spec, or a guess.

use anyhow::{Result, ensure};

use super::Plan;
use crate::{
    engine::{GUESSED_FROM, Worker, answer_lines, cannot_guess, small_inputs},
    model::Bytes,
    problem::{Maker, Problem, Source},
    spec::{Baseline, Bound, Clues, Guess, Int, Risk, Spec, Width, Width::*, constants_in, tidy},
    text::read_text,
};

/// One round in so many is a small change to a case, or to what the generator printed.
const VARIED_ONE_IN: u64 = 5;
/// With a guess, so are all of the first rounds: they keep most of the rules that the guess has missed.
const FIRST_VARIED: u64 = 200;
const LARGEST_VARIED: Bytes = Bytes::kib(2);
/// From each of these rounds on, a guess takes these widths in turn. The likeliest to be valid come first.
const WIDTHS: [(usize, &[Width]); 4] = [
    (0, &[Narrow]),
    (200, &[Narrow, Usual, Narrow, Wide, Narrow, Usual, Wider]),
    (500, &[Usual, Usual, Wide, Usual, Usual, Usual, Wider]),
    (1200, &[Usual, Wide, Wider, Usual, Wider, Wide, Widest]),
];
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
    baseline: Option<Baseline>,
    /// The small stored ones.
    stored: Vec<Vec<u8>>,
    constants: Vec<Int>,
}

impl<'a> Inputs<'a> {
    pub fn new(worker: Worker<'_>, problem: &'a Problem, plan: &Plan) -> Result<Self> {
        let reference = plan.brute_force.as_ref().or(problem.reference.as_ref());
        let constants = reference.map_or_default(constants_of);
        let clues = Clues { constants, answer_lines: answer_lines(problem) };
        let cases = small_inputs(problem, GUESSED_FROM)?;
        // A generator cannot be given bounds.
        let specs = match problem.generators.is_empty() || !plan.bounds.is_empty() {
            true => worker.specs_of(problem, &cases, &clues)?,
            false => Vec::new(),
        };
        let is_unchecked = !worker.can_validate(problem)?;
        let weighs_risk = is_unchecked && !specs.is_empty() && plan.bounds.is_empty();
        let small = cases.iter().filter(|input| input.len() as u64 <= LARGEST_VARIED.0);
        Ok(Self {
            problem,
            seed: plan.seed,
            specs: all_within(&specs, &plan.bounds)?,
            is_unchecked,
            baseline: weighs_risk.then(|| Baseline::new(&specs, &cases, &clues)),
            stored: small.map(|input| tidy(input).into_bytes()).collect(),
            constants: [clues.constants, constants_of(&plan.solution.source)].concat(),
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

    pub fn is_guessed(&self) -> bool {
        self.problem.spec.is_none() && !self.specs.is_empty()
    }

    /// Inputs are drawn from a guess that nothing checks.
    pub fn rest_on_guess(&self) -> bool {
        self.is_unchecked && !self.specs.is_empty()
    }

    /// The one that most rounds are drawn from.
    pub fn spec(&self) -> Option<&Spec> {
        self.specs.get(Usual as usize).or(self.specs.first()).or(self.problem.spec.as_ref())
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
        let widths = WIDTHS.iter().rfind(|it| it.0 <= round).unwrap_or(&WIDTHS[0]).1;
        let width = widths[round % widths.len()];
        let (spec, round) = (&self.specs[(width as usize).min(self.specs.len() - 1)], round as u64);
        let is_varied = is_varied(round) || self.rest_on_guess() && round < FIRST_VARIED;
        let stored = (is_varied && !self.stored.is_empty())
            .then(|| &self.stored[(round + round / VARIED_ONE_IN) as usize % self.stored.len()]);
        let varied = stored.and_then(|input| spec.vary(input, self.seed, round));
        varied.map_or_else(|| spec.stress_input(self.seed, round, &self.constants), Ok)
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
        let guessed = || Guess::new(&[input.to_vec()], &Clues::default()).spec(Usual);
        let varied =
            self.problem.spec.clone().or_else(guessed).and_then(|spec| spec.vary(input, seed, 0));
        let Some(varied) = varied else { return Ok(None) };
        let is_valid = |input| worker.validate_bytes(self.problem, input).map(|it| it.is_none());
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
        Ok(worker.specs_of(self.problem, &inputs, &Clues::default())?.iter().find(fits).cloned())
    }

    /// It is like a case in size and values, and shrinking it could only break rules that were not guessed.
    pub fn is_best_left(&self, spec: &Spec, input: &[u8]) -> bool {
        self.baseline.is_some() && self.specs.first() == Some(spec) && input.len() <= SHOWN_AS_FOUND
    }

    /// None where something says which inputs are valid, or the user has given the bounds.
    pub fn risk(&self, input: &[u8]) -> Option<Risk> {
        self.baseline.as_ref().map(|it| it.risk(input))
    }
}

fn constants_of(source: &Source) -> Vec<Int> {
    constants_in(&read_text(&source.path).unwrap_or_default())
}

/// Bounds go by the names that `judge spec` shows, which are the first spec's. That one stands in
/// for a wider guess that cannot take them.
fn all_within(specs: &[Spec], bounds: &[Bound]) -> Result<Vec<Spec>> {
    let Some(first) = specs.first() else { return Ok(Vec::new()) };
    let first = first.within(bounds)?;
    Ok(specs.iter().map(|spec| spec.within(bounds).unwrap_or_else(|_| first.clone())).collect())
}

/// Not those that a spec keeps for its largest inputs.
fn is_varied(round: u64) -> bool {
    round % VARIED_ONE_IN == 3
}
