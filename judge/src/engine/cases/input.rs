//! Makes a clean input, from the spec, from a generator or from what a person typed.

use anyhow::{Result, bail};
use bstr::ByteSlice;

use crate::{
    build::BuildRequest,
    engine::Worker,
    problem::{Maker, Problem},
    run::{Invocation, contents},
    text,
};

impl Worker<'_> {
    /// `occasion` says, in an error, which input it was to be.
    pub fn make_input(self, problem: &Problem, maker: &Maker, occasion: &str) -> Result<Vec<u8>> {
        match maker {
            Maker::Empty => Ok(Vec::new()),
            Maker::Spec { spec, shape, seed } => spec.generate(*shape, *seed),
            Maker::Program { source, args } => {
                let generator =
                    self.build_as("generator", &BuildRequest::for_helper(source, problem))?;
                match self.run(
                    &Invocation::new(&generator, problem.helper_limits).with_args(args),
                    None,
                )? {
                    (ran, None) => Ok(clean_input(problem, contents(&ran.output)?)),
                    (_, Some(failure)) => {
                        bail!("the generator {} failed {occasion}: {failure}", generator.name)
                    }
                }
            }
        }
    }
}

/// Pasted and generated text often ends its lines with a space, or itself with a blank line. Where
/// the spec forbids that, it goes.
pub fn clean_input(problem: &Problem, input: Vec<u8>) -> Vec<u8> {
    if problem.raw_data {
        return input;
    }
    let input = text::clean(&input);
    let is_untidy =
        input.ends_with(b"\n\n") || input.contains_str(" \n") || input.contains_str("\t\n");
    if !is_untidy || problem.spec.as_ref().is_none_or(|spec| spec.validate(&input).is_ok()) {
        return input;
    }
    let lines = input.trim_ascii_end().lines();
    lines.flat_map(|line| [line.trim_ascii_end(), b"\n"]).flatten().copied().collect()
}
