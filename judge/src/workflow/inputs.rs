//! Whether an input is valid, by the spec and by the validator programs.

use std::{
    fs::File,
    io::{Read, Seek},
};

use anyhow::Result;
use bstr::ByteSlice;

use crate::{
    cache::Key,
    check::Checker,
    engine::Worker,
    model::Finding,
    problem::{Case, Problem},
    spec::Spec,
};

pub struct Validation<'p> {
    spec: Option<&'p Spec>,
    programs: Vec<Checker>,
    /// One for each validator that cannot run here.
    pub skipped: Vec<Finding>,
}

impl<'p> Validation<'p> {
    pub fn new(worker: &mut Worker<'_>, problem: &'p Problem) -> Result<Self> {
        let (programs, skipped) = worker.validators(problem)?;
        Ok(Self { spec: problem.spec.as_ref(), programs, skipped })
    }

    /// False when every input would pass.
    pub fn checks_anything(&self) -> bool {
        self.spec.is_some() || !self.programs.is_empty()
    }

    pub fn key(&self) -> Key {
        let programs: Vec<_> =
            self.programs.iter().map(|it| (it.program.identity, it.protocol)).collect();
        Key::of(&(self.spec.map(Spec::text), programs))
    }

    /// What is wrong with the input, if anything is.
    pub fn objection(
        &self,
        worker: &mut Worker<'_>,
        case: &Case,
        input: &File,
    ) -> Result<Option<String>> {
        if let Some(Err(invalid)) =
            self.spec.map(|spec| anyhow::Ok(spec.validate(&contents(input)?))).transpose()?
        {
            return Ok(Some(invalid.to_string()));
        }
        worker.validate(&self.programs, &case.validator_args, input)
    }

    /// Pasted and generated text often ends its lines with a space, or itself with a blank line.
    /// Where the spec forbids just that, it goes.
    pub fn tidy(&self, input: Vec<u8>) -> Vec<u8> {
        if self.spec.is_none_or(|spec| spec.validate(&input).is_ok()) {
            return input;
        }
        input
            .trim_ascii_end()
            .lines()
            .flat_map(|line| [line.trim_ascii_end(), b"\n"])
            .flatten()
            .copied()
            .collect()
    }
}

pub fn contents(mut file: &File) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}
