//! Where the inputs of the search come from: the spec or a guess at it, and the generators.

use anyhow::Result;

use super::{bounds::SHAPES, input::Made};
use crate::{
    engine::Worker,
    problem::{Bounds, Maker, Problem, Recipe},
    spec::{Shape, Spec},
    workflow::stress::Inputs,
};

pub struct Sources<'a> {
    pub problem: &'a Problem,
    /// With the inputs that `stress` would draw from it.
    pub spec: Option<(&'a Spec, Inputs<'a>)>,
    /// Neither a spec nor a validator says which inputs are valid.
    pub is_unchecked: bool,
    pub seed: u64,
}

#[derive(Clone)]
pub enum Draw<'a> {
    /// Mostly tiny.
    Round(usize),
    Shape(Shape, u64, Option<&'a Bounds>),
    Generated(u64),
    /// The greatest sizes, with values and a structure of any sort.
    Large(u64),
    /// A small change to these bytes.
    Varied(Vec<u8>, u64),
}

impl<'a> Sources<'a> {
    /// Every shape, and one input from each generator.
    pub fn extremes(&self) -> Vec<Draw<'a>> {
        let shapes = SHAPES.map(|shape| Draw::Shape(shape, self.seed, None));
        let generated = (0..self.problem.generators.len() as u64).map(Draw::Generated);
        shapes.into_iter().chain(generated).collect()
    }

    /// The spec and the generators take turns.
    pub fn small(&self, round: usize) -> Draw<'a> {
        match (&self.spec, &self.problem.generators[..]) {
            (_, []) => Draw::Round(round),
            (None, _) => Draw::Generated(round as u64),
            _ if round.is_multiple_of(2) => Draw::Round(round / 2),
            _ => Draw::Generated(round as u64 / 2),
        }
    }

    /// `slowest` is the input to go on from.
    pub fn large(&self, round: u64, slowest: Option<&Made>) -> Draw<'a> {
        let seed = self.seed.wrapping_add(round);
        match (round % 5, slowest) {
            (1 | 3, Some(slowest)) => Draw::Varied(slowest.bytes.clone(), round),
            (4, _) => Draw::Shape(Shape::Random, seed, None),
            _ => Draw::Large(round),
        }
    }

    /// None where the spec has no such input.
    pub fn make(&self, worker: Worker<'_>, draw: &Draw<'_>) -> Result<Option<Made>> {
        let made = |bytes, recipe| Made { bytes, answer: None, recipe, rests_on_guess: false };
        if let Draw::Generated(round) = draw {
            let (generators, seed) = (&self.problem.generators, self.seed.wrapping_add(*round));
            let source = &generators[(round % generators.len() as u64) as usize];
            let maker = Maker::seeded(source, &self.problem.generator_args, seed);
            let bytes = worker.make_input(self.problem, &maker, &format!("with seed {seed}"))?;
            return Ok(Some(made(bytes, Some(Recipe::new("", maker)))));
        }
        let Some((spec, inputs)) = &self.spec else { return Ok(None) };
        let (bytes, recipe) = match *draw {
            Draw::Shape(shape, seed, bounds) => {
                let spec = bounds.map_or(*spec, |it| &it.spec).clone();
                let bytes = spec.generate(shape, seed).ok();
                let recipe = Recipe::new("", Maker::Spec { spec, shape, seed });
                (
                    bytes,
                    self.problem
                        .spec
                        .as_ref()
                        .map(|_| Recipe { bounds: bounds.cloned(), ..recipe }),
                )
            }
            Draw::Round(round) => (inputs.make(worker, round).ok(), None),
            Draw::Large(round) => (spec.large_input(self.seed, round), None),
            Draw::Varied(ref bytes, round) => (spec.vary(bytes, self.seed, round), None),
            Draw::Generated(_) => (None, None),
        };
        Ok(bytes.map(|bytes| Made { rests_on_guess: self.is_unchecked, ..made(bytes, recipe) }))
    }
}
