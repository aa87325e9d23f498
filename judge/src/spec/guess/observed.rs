//! What the inputs show of one field, and how much of it to believe.

use super::{Width, input::Token};
use crate::spec::Int;

/// One occurrence of a line or a field.
#[derive(Clone)]
pub struct Observed<'a> {
    pub cells: Vec<Token<'a>>,
    /// The single values before it.
    pub scope: Vec<Option<Int>>,
    /// Of its block, from 1.
    pub round: Option<Int>,
}

/// A single value in scope.
#[derive(Clone, Default)]
pub struct Value {
    pub name: String,
    pub is_integer: bool,
    pub is_size: bool,
    pub is_round: bool,
}

#[derive(Clone, Copy)]
pub struct Evidence {
    pub width: Width,
    /// The greatest size that the right program seems to be made for.
    pub largest_size: Option<Int>,
    /// How far a range goes at least, where the inputs alone would give too few others.
    pub least_range: Int,
    /// It believes only what is beyond all doubt.
    pub is_sceptical: bool,
    /// All that has been believed. Of two layouts, the right one tends to show more.
    pub bits: f64,
}

impl Evidence {
    /// For a rule that holds in every input, and would do so by chance once in 2 to the `bits`.
    pub fn believes(&mut self, bits: f64) -> bool {
        let needed = [1.0, 2.2, 2.2, 4.0, 4.0][self.width as usize];
        let is_believed = bits >= if self.is_sceptical { 5.0 } else { needed };
        self.bits += if is_believed { (bits - 1.5).clamp(0.0, 8.0) } else { 0.0 };
        is_believed
    }

    /// The last choice is for all of the wide ones.
    pub fn by_width<T: Copy>(&self, choices: [T; 3]) -> T {
        choices[self.width.min(Width::Wide) as usize]
    }
}

impl Observed<'_> {
    pub fn integers(&self) -> impl Iterator<Item = Int> + Clone {
        self.cells.iter().filter_map(Token::integer)
    }
}

/// The lines of each run of their block.
pub fn runs<'o, 'a>(lines: &'o [Observed<'a>]) -> impl Iterator<Item = &'o [Observed<'a>]> {
    lines.chunk_by(|before, line| before.round.is_some() && line.round > before.round)
}

pub fn tokens<'o, 'a>(observed: &'o [Observed<'a>]) -> impl Iterator<Item = &'o Token<'a>> + Clone {
    observed.iter().flat_map(|it| &it.cells)
}

pub fn different<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.into_iter().collect();
    items.sort_unstable();
    items.dedup();
    items
}
