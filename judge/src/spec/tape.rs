//! An input as a list of pieces that can be edited freely. Playing a tape back bends the values
//! to fit the spec again: when N falls, arrays lose their ends and K comes down to N*N.

use super::{
    Int,
    graph::Graph,
    halt::Step,
    rng::Rng,
    syntax::{Dimensions, FieldId, Kind, Line, RepeatId, Syntax},
    walk::{Request, ValueSource, WalkMode, walk},
};

pub type Tape = Vec<Piece>;

#[derive(Clone, Debug)]
pub enum Piece {
    Table(Table),
    /// Which kind of a `one of` follows.
    Kind(usize),
    /// The graph whose edges follow.
    Graph(Graph),
    Round(RepeatId),
    End(RepeatId),
}

impl Piece {
    pub fn table(&self) -> Option<&Table> {
        if let Self::Table(table) = self { Some(table) } else { None }
    }

    pub fn table_mut(&mut self) -> Option<&mut Table> {
        if let Self::Table(table) = self { Some(table) } else { None }
    }
}

/// The values of a field, in reading order.
#[derive(Clone, Debug)]
pub struct Table {
    pub field: FieldId,
    pub columns: usize,
    pub cells: Vec<Int>,
    /// The allowed value nearest to zero, and the greatest, when the tape was recorded.
    pub simplest: Int,
    pub max: Int,
}

/// What a single value keeps when its upper bound moves.
#[derive(Clone, Copy, PartialEq)]
pub enum Keep {
    Value,
    DistanceToMax,
}

/// The text may still be invalid, since edges are played back as they are.
pub fn play(syntax: &Syntax, tape: &[Piece], keep: Keep) -> Option<Vec<u8>> {
    walk(syntax, &mut Player { rest: tape, keep }, WalkMode::Replay).ok()
}

struct Player<'a> {
    rest: &'a [Piece],
    keep: Keep,
}

impl<'a> Player<'a> {
    /// Takes the next piece if it is the one wanted. Where the tape has run short, it is not.
    fn take<T>(&mut self, wanted: impl Fn(&'a Piece) -> Option<T>) -> Option<T> {
        let found = wanted(self.rest.first()?)?;
        self.rest = &self.rest[1..];
        Some(found)
    }
}

impl ValueSource for Player<'_> {
    fn values(&mut self, request: &Request, cells: &mut Vec<Int>) -> Step<usize> {
        let Request { field, domain, .. } = *request;
        let table = self.take(|piece| piece.table().filter(|table| table.field == field.id));
        let (old, width) = table.map_or((&[][..], 0), |table| (&table.cells[..], table.columns));
        let columns = domain.length(field, width);
        for row in 0..domain.rows {
            cells.extend(old.iter().skip(row * width).take(width.min(columns)));
            cells.resize((row + 1) * columns, 0);
        }
        if let (Some(table), Dimensions::Named(_), Kind::Integer) =
            (table, &field.layout, &field.kind)
            && self.keep == Keep::DistanceToMax
            && !field.is_size
        {
            cells.iter_mut().for_each(|cell| *cell += domain.max - table.max);
        }
        domain.fit(field, cells, &mut Rng::new(0, 0));
        Ok(columns)
    }

    fn choose(&mut self, kinds: &[Line], only: Option<usize>) -> Step<usize> {
        let kind =
            self.take(|piece| if let Piece::Kind(kind) = piece { Some(*kind) } else { None });
        Ok(only.or(kind).unwrap_or(0).min(kinds.len() - 1))
    }

    fn begin_graph(&mut self, _graph: Graph) {
        self.take(|piece| matches!(piece, Piece::Graph(_)).then_some(()));
    }

    fn begin_round(&mut self, repeat: RepeatId) {
        self.take(|piece| matches!(piece, Piece::Round(id) if *id == repeat).then_some(()));
    }

    fn end_repeat(&mut self, repeat: RepeatId) -> Step {
        let is_end = |piece: &Piece| matches!(piece, Piece::End(id) if *id == repeat);
        if matches!(self.rest.first(), Some(Piece::Round(id) | Piece::End(id)) if *id == repeat) {
            self.rest = self.rest.iter().position(is_end).map_or(&[], |end| &self.rest[end + 1..]);
        }
        Ok(())
    }
}
