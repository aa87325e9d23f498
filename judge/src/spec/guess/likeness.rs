//! Whether the lines that one node reads belong together.

use super::{
    input::Token,
    layout::{Cursor, Node, Visitor},
};
use crate::spec::Int;

pub const MOST_SINGLES: usize = 12;
const MOST_KINDS: usize = 8;

#[derive(Default)]
pub struct Likeness<'a> {
    pub lines: usize,
    /// For each node and column: whether it has held a number, and a word.
    columns: Vec<(*const Node, [[bool; 2]; 3])>,
    pub longest_array: usize,
    /// The first word and the length of each kind of line.
    kinds: Vec<(&'a str, usize)>,
    is_unlike: bool,
}

impl<'a> Visitor<'a> for Likeness<'a> {
    fn visit(&mut self, node: &Node, cursor: &Cursor<'a>) {
        self.lines += 1;
        let Some(tokens @ [first, ..]) = cursor.tokens() else { return };
        if let Node::Line(singles, Some(_)) = node {
            self.longest_array = self.longest_array.max(tokens.len().saturating_sub(*singles));
        }
        match node {
            Node::Kinds => match self.kinds.iter().find(|kind| kind.0 == first.text) {
                Some(kind) => self.is_unlike |= kind.1 != tokens.len(),
                None if self.kinds.len() == MOST_KINDS || tokens.len() > MOST_SINGLES => {
                    self.is_unlike = true
                }
                None => self.kinds.push((first.text, tokens.len())),
            },
            Node::Repeat(..) => {}
            _ => {
                let known = self.columns.iter().position(|it| std::ptr::eq(it.0, node));
                let at = known.unwrap_or(self.columns.len());
                self.columns
                    .extend(known.is_none().then_some((node as *const _, Default::default())));
                for (column, token) in self.columns[at].1.iter_mut().zip(tokens) {
                    // Long digits may be a string.
                    column[0] |= token.is_number() && token.text.len() < 4;
                    column[1] |= !token.text.ends_with(|it: char| it.is_ascii_digit())
                        || token
                            .text
                            .contains(|it: char| !it.is_ascii_digit() && !".-".contains(it));
                }
            }
        }
    }
}

impl Likeness<'_> {
    /// What their differences add to the cost of a layout. None if they rule it out.
    pub fn cost(&self) -> Option<f64> {
        let codes: Vec<_> =
            self.kinds.iter().filter_map(|kind| Token::new(kind.0).integer()).collect();
        let are_codes = codes.len() == self.kinds.len()
            && codes.iter().all(|&it| (0..=codes.len() as Int + 1).contains(&it));
        let lengths_differ = self.kinds.iter().any(|kind| kind.1 != self.kinds[0].1);
        let are_kinds = self.kinds.is_empty() || (codes.is_empty() || are_codes) && lengths_differ;
        let mixed = self.columns.iter().filter(|it| it.1.contains(&[true, true])).count();
        // Any few lines that start with different numbers would pass for kinds.
        let unrepeated = (2 * codes.len() + 1).saturating_sub(self.lines.max(3));
        let many = self.kinds.len().saturating_sub(3) * if codes.is_empty() { 1 } else { 4 };
        let cost = 9.0 * mixed as f64 + 2.0 * unrepeated as f64 + 0.3 * many as f64;
        (are_kinds && !self.is_unlike).then_some(cost)
    }
}
