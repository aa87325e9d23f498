//! A spec for a problem that states none, guessed from its cases.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::{
    engine::Worker,
    model::Bytes,
    problem::{Case, Problem},
    run::{contents, sealed_copy},
    spec::{Clues, Guess, Spec, Width},
    text::read_text,
};

/// A guess is made from the smallest cases, up to this much.
pub const GUESSED_FROM: Bytes = Bytes::mib(4);
const LARGEST_ANSWER: Bytes = Bytes::kib(16);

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

/// See [`Clues::answer_lines`]. None if some case has no answer, or a large one.
pub fn answer_lines(problem: &Problem) -> Option<usize> {
    let is_small = |path: &&PathBuf| path.metadata().is_ok_and(|it| it.len() <= LARGEST_ANSWER.0);
    let lines =
        |case: &Case| Some(read_text(case.answer.as_ref().filter(is_small)?).ok()?.lines().count());
    problem.cases.iter().try_fold(0, |most, case| Some(lines(case)?.max(most))).filter(|&it| it > 0)
}

impl Worker<'_> {
    /// The problem's own, or else guesses from the inputs, the narrowest first. With a validator
    /// there is one guess, which it has helped to find.
    pub fn specs_of(
        self,
        problem: &Problem,
        inputs: &[Vec<u8>],
        clues: &Clues,
    ) -> Result<Vec<Spec>> {
        if let Some(spec) = &problem.spec {
            return Ok(vec![spec.clone()]);
        }
        let guess = Guess::new(inputs, clues);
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
        let clues = Clues { answer_lines: answer_lines(problem), ..Clues::default() };
        let specs = self.specs_of(problem, &small_inputs(problem, GUESSED_FROM)?, &clues)?;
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
