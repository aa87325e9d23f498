//! The input spec: a few lines that describe a problem's input, from which come a validator, a
//! generator and a shrinker. `docs/spec.md` describes the notation.
//!
//! `parse` turns the text into `syntax`. `walk` goes through that in input order, works out what
//! each field may hold given the values before it (a `Domain`), and asks a `ValueSource` for the values.
//! There are three sources: `validate` reads them from an input, `draw` makes them up, and
//! `shrink` replays those of an edited input.

mod domain;
mod draw;
mod expr;
mod graph;
mod halt;
mod parse;
mod rng;
mod shrink;
mod style;
mod syntax;
mod tape;
mod validate;
mod walk;

use std::sync::Arc;

use anyhow::{Result, anyhow};

pub use self::{
    parse::SpecError,
    shrink::{Oracle, Probe, shrink_text},
    style::Shape,
    validate::Invalid,
};
use self::{
    style::Style,
    syntax::{Item, Kind, Part, Syntax},
};

/// Every value: a number, a real scaled to a whole number, or a character's place in its alphabet.
type Int = i128;

#[derive(Clone, Debug)]
pub struct Spec {
    text: Arc<str>,
    syntax: Arc<Syntax>,
}

impl Spec {
    /// Also refuses a spec that no input satisfies, or whose largest input is enormous.
    pub fn parse(text: &str) -> Result<Spec, SpecError> {
        let syntax = parse::parse(text)?;
        draw::rehearse(&syntax).map_err(|halt| SpecError::new(text, halt.spot, halt.message))?;
        Ok(Spec { text: text.into(), syntax: Arc::new(syntax) })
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
    pub fn stress_input(&self, seed: u64, round: u64) -> Result<Vec<u8>> {
        self.draw(Style::of_round(seed, round))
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
