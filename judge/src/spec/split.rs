//! Takes apart an input that is a block of independent tests.

use std::{ops::Range, sync::Arc};

use super::{
    expr::Expr,
    syntax::{Item, Syntax},
    tape::{Keep, Piece, Tape, play},
    validate::record,
};

pub struct Tests {
    syntax: Arc<Syntax>,
    /// The count, then the rounds, then the block's end.
    tape: Tape,
    /// Where on the tape each test starts, and where the last one ends.
    starts: Vec<usize>,
}

impl Tests {
    pub(super) fn of(syntax: Arc<Syntax>, input: &[u8]) -> Option<Self> {
        let (&Item::Repeat(id), before) = syntax.items.split_last()? else { return None };
        let has_only_count = match before {
            [] => syntax.repeats[id].until.is_some(),
            [Item::Line(line)] => line.len() == 1 && syntax.repeats[id].count == Expr::Value(0),
            _ => false,
        };
        let tape = record(&syntax, input)
            .ok()
            .filter(|_| has_only_count && syntax.repeats[id].graph.is_none())?;
        let is_border =
            |piece: &Piece| matches!(piece, Piece::Round(it) | Piece::End(it) if *it == id);
        let starts = (0..tape.len()).filter(|&at| is_border(&tape[at])).collect();
        Some(Self { syntax, tape, starts })
    }

    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    /// An input of just these, counted from 0. None if the spec asks for more of them.
    pub fn input(&self, tests: Range<usize>) -> Option<Vec<u8>> {
        let Piece::Table(mut count) = self.tape[0].clone() else { return None };
        count.cells[0] = tests.len() as i128;
        let rounds = &self.tape[self.starts[tests.start]..self.starts[tests.end]];
        let tape = [&[Piece::Table(count)], rounds, &self.tape[self.tape.len() - 1..]].concat();
        let input = play(&self.syntax, &tape, Keep::Value)?;
        (Self::of(self.syntax.clone(), &input)?.count() == tests.len()).then_some(input)
    }
}
