//! The input spec: a few lines that describe a problem's input, from which come a validator, a
//! generator and a shrinker. `docs/spec.md` describes the notation.
//!
//! `parse` turns the text into `syntax`. `walk` goes through that in input order, works out what
//! each field may hold given the values before it (a `Domain`), and asks a `ValueSource` for the values.
//! There are three sources: `validate` reads them from an input, `draw` makes them up, and
//! `tape` replays those of an input that `shrink`, `vary` or `split` has edited. `guess` writes a
//! spec for inputs that have none.

mod bisect;
mod caps;
mod column;
mod cpp;
mod domain;
mod draw;
mod expr;
mod extent;
mod fit;
mod graph;
mod guess;
mod halt;
mod outline;
mod parse;
mod rng;
mod sequence;
mod shrink;
mod split;
mod style;
mod syntax;
mod tape;
mod validate;
mod value;
mod vary;
mod walk;

use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};

pub use self::{
    bisect::last_that_holds,
    extent::{End, Extent, Extents, NearMiss},
    guess::{Baseline, Clues, Guess, Risk, Width, tidy},
    outline::Outline,
    parse::{Bound, SpecError},
    shrink::{Oracle, Probe},
    split::Tests,
    style::Shape,
    validate::Invalid,
    value::constants_in,
};
use self::{
    rng::Rng,
    style::Style,
    syntax::{Item, Kind, Part, Syntax},
};
use crate::text::visible;

/// Every value: a number, a real scaled to a whole number, or a character's place in its alphabet.
pub type Int = i128;

#[derive(Clone, Debug)]
pub struct Spec {
    text: Arc<str>,
    syntax: Arc<Syntax>,
}

impl Spec {
    /// Also refuses a spec that no input satisfies.
    pub fn parse(text: &str) -> Result<Spec, SpecError> {
        Self::parse_within(text, &[])
    }

    fn parse_within(text: &str, bounds: &[Bound]) -> Result<Spec, SpecError> {
        let mut syntax = parse::parse(text, bounds)?;
        caps::settle(&mut syntax).map_err(|halt| SpecError::new(text, halt.spot, halt.message))?;
        Ok(Spec { text: text.into(), syntax: Arc::new(syntax) })
    }

    /// The same spec, with these bounds in place of its own. Its text does not show them.
    pub fn within(&self, bounds: &[Bound]) -> Result<Spec> {
        let fields = &self.syntax.fields;
        if let Some(stray) = bounds.iter().find(|bound| !fields.iter().any(|it| bound.is_about(it)))
        {
            let names: Vec<_> = fields.iter().flat_map(|it| it.names.clone()).collect();
            bail!(
                "`{}` names nothing in the spec, which has {}",
                visible(stray.to_string()),
                names.join(", ")
            );
        }
        Self::parse_within(&self.text, bounds).context("the spec cannot have these bounds")
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The names of the whole numbers that every input starts with.
    pub fn first_names(&self) -> Vec<&str> {
        let lines = self
            .syntax
            .items
            .iter()
            .map_while(|item| if let Item::Line(line) = item { Some(line) } else { None });
        let fields = lines.flatten().map_while(|part| {
            if let Part::Field(id) = part { Some(&self.syntax.fields[*id]) } else { None }
        });
        let numbers = fields.take_while(|field| field.is_named() && field.kind == Kind::Integer);
        numbers.flat_map(|field| field.names.iter().map(String::as_str)).collect()
    }

    /// Expects text that has been through [`crate::text::clean`].
    pub fn validate(&self, input: &[u8]) -> Result<(), Invalid> {
        validate::validate(&self.syntax, input)
    }

    /// The same bytes on every machine and in every release.
    pub fn generate(&self, shape: Shape, seed: u64) -> Result<Vec<u8>> {
        self.draw(Style::of_shape(shape, seed))
    }

    /// The input for one round of a stress test: mostly tiny, now and then as large as allowed.
    pub fn stress_input(&self, seed: u64, round: u64, constants: &[Int]) -> Result<Vec<u8>> {
        self.draw(Style { constants: constants.to_vec(), ..Style::of_round(seed, round) })
    }

    /// A valid input with a few small changes, if they leave it valid.
    pub fn vary(&self, input: &[u8], seed: u64, round: u64) -> Option<Vec<u8>> {
        vary::vary(&self.syntax, input, &mut Rng::new(seed, round))
    }

    /// If the input is a block of independent tests: how many it has, and a way to get an input of some of them.
    pub fn tests(&self, input: &[u8]) -> Option<Tests> {
        Tests::of(self.syntax.clone(), input)
    }

    /// The smallest valid input found that still fails, starting from one that does.
    pub fn shrink(&self, input: &[u8], oracle: &mut Oracle) -> Result<Vec<u8>> {
        shrink::shrink(&self.syntax, input, oracle)
    }

    fn draw(&self, style: Style) -> Result<Vec<u8>> {
        draw::draw(&self.syntax, style).map_err(|halt| {
            let error = SpecError::new(&self.text, halt.spot, halt.message);
            anyhow!("cannot generate an input from the spec: {error}")
        })
    }
}

impl PartialEq for Spec {
    fn eq(&self, other: &Spec) -> bool {
        self.text == other.text
    }
}
