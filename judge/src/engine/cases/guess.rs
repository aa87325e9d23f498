//! A spec for a problem that states none, guessed from its cases.

use anyhow::{Context, Result};

use crate::{
    engine::Worker,
    model::Bytes,
    problem::Problem,
    run::{contents, sealed_copy},
    spec::{Guess, Int, Spec, Width},
};

/// A guess is made from the smallest cases, up to this much.
pub const GUESSED_FROM: Bytes = Bytes::mib(4);

/// The smallest first, as many as `most` holds.
pub fn small_inputs(problem: &Problem, most: Bytes) -> Result<Vec<Vec<u8>>> {
    let sized = problem
        .cases
        .iter()
        .map(|case| (case.input.metadata().map_or(0, |it| it.len()), &case.input));
    let (mut cases, mut total): (Vec<_>, _) = (sized.collect(), 0);
    cases.sort();
    let fits = |(size, _): &(u64, _)| {
        total += size;
        total <= most.0
    };
    cases
        .into_iter()
        .take_while(fits)
        .map(|(_, path)| contents(&sealed_copy(path, problem.raw_data)?))
        .collect()
}

impl Worker<'_> {
    /// The problem's own, or else guesses from the inputs, the narrowest first. With a validator
    /// there is one guess, which it has helped to find.
    pub fn specs_of(
        self,
        problem: &Problem,
        inputs: &[Vec<u8>],
        constants: &[Int],
    ) -> Result<Vec<Spec>> {
        if let Some(spec) = &problem.spec {
            return Ok(vec![spec.clone()]);
        }
        let guess = Guess::new(inputs, constants);
        if !self.can_validate(problem)? {
            let specs = Width::ALL.map(|width| guess.spec(width));
            let usual = specs[1].clone().or(specs[0].clone());
            return Ok(specs.into_iter().filter_map(|spec| spec.or(usual.clone())).collect());
        }
        self.announce("guessing the input spec, with the validator");
        let accepts = |input: &[u8]| Ok(self.validate_bytes(problem, input)?.is_none());
        Ok(Vec::from_iter(guess.refined(&accepts)?))
    }

    /// The one to show.
    pub fn spec_of(self, problem: &Problem) -> Result<Spec> {
        let specs = self.specs_of(problem, &small_inputs(problem, GUESSED_FROM)?, &[])?;
        specs.into_iter().next().with_context(|| cannot_guess(problem))
    }
}

pub fn cannot_guess(problem: &Problem) -> String {
    let cause = if problem.cases.is_empty() {
        "no case to guess one from"
    } else {
        "none could be guessed from its small cases"
    };
    format!(
        "{} has no input spec, and {cause}. Describe the input in its problem.toml, one line here for each line there:\n\
         input = '''\nN: 1..100\na[N]: -1000..1000\n'''",
        problem.root.display()
    )
}
