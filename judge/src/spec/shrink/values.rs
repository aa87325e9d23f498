//! Brings the values that are not sizes nearer to zero.

use super::{TapeSearch, tables};
use crate::spec::{
    Int,
    syntax::{Kind, Syntax},
    tape::{Keep, Piece, Tape, play},
};

/// With more values than this left to lower, they are only lowered all together.
const MOST_SINGLES: usize = 64;

/// How many candidates each of the searches that try everything may build.
const SCAN_BUDGET: usize = 300;

#[derive(Clone, Copy)]
struct Cell {
    at: usize,
    index: usize,
    value: Int,
    simplest: Int,
}

impl Cell {
    fn distance(&self) -> Int {
        (self.value - self.simplest).abs()
    }

    /// This cell at most `distance` from its simplest value.
    fn within(&self, distance: Int) -> Cell {
        Cell {
            value: self.value.clamp(self.simplest - distance, self.simplest + distance),
            ..*self
        }
    }
}

fn cells(syntax: &Syntax, tape: &Tape) -> impl Iterator<Item = Cell> {
    let plain = tables(tape).filter(|(_, table)| !syntax.fields[table.field].is_size);
    plain.flat_map(|(at, table)| {
        let cell = move |(index, &value)| Cell { at, index, value, simplest: table.simplest };
        table.cells.iter().enumerate().map(cell)
    })
}

/// The cells that could be simpler.
fn busy(syntax: &Syntax, tape: &Tape) -> impl Iterator<Item = Cell> {
    cells(syntax, tape).filter(|cell| cell.distance() > 0)
}

fn with(syntax: &Syntax, tape: &Tape, changed: impl IntoIterator<Item = Cell>) -> Option<Vec<u8>> {
    let mut tape = tape.clone();
    for cell in changed {
        *tape[cell.at].table_mut()?.cells.get_mut(cell.index)? = cell.value;
    }
    play(syntax, &tape, Keep::Value)
}

pub fn simplify(search: &mut TapeSearch, syntax: &Syntax) {
    // Edges cannot be lowered in bulk: they would all become loops.
    let bulk = |tape: &Tape| -> Vec<Cell> {
        let is_edge = |at| matches!(&tape[at], Piece::Table(table) if syntax.fields[table.field].kind == Kind::Edge);
        busy(syntax, tape).filter(|cell| !is_edge(cell.at)).collect()
    };
    search.sweep(
        |tape| bulk(tape).len(),
        &[()],
        |tape, run, ()| with(syntax, tape, bulk(tape)[run].iter().map(|cell| cell.within(0))),
    );
    let all = bulk(&search.best.parsed);
    lower_together(search, syntax, &all);

    let all = bulk(&search.best.parsed);
    if all.len() > MOST_SINGLES || search.is_big() {
        return;
    }
    // Keeps which of two values is the greater, and whether they are equal.
    let mut ranks: Vec<Int> = all.iter().map(Cell::distance).collect();
    ranks.sort_unstable();
    ranks.dedup();
    let ranked = |cell: &Cell| cell.within(ranks.partition_point(|&d| d <= cell.distance()) as Int);
    search.attempt([()], |tape, ()| with(syntax, tape, all.iter().map(ranked)));

    for nth in 0..cells(syntax, &search.best.parsed).count() {
        let Some(cell) = cells(syntax, &search.best.parsed).nth(nth) else { return };
        if cell.distance() > 0 {
            let equal = busy(syntax, &search.best.parsed).filter(|other| other.value == cell.value);
            let equal: Vec<Cell> = equal.collect();
            if equal.len() == 1 || !search.gains(|search| lower_together(search, syntax, &equal)) {
                lower_together(search, syntax, &[cell]);
            }
        }
    }
}

fn lower_together(search: &mut TapeSearch, syntax: &Syntax, cells: &[Cell]) {
    let farthest = cells.iter().map(Cell::distance).max().unwrap_or(0);
    search.lower(farthest, |tape, most| {
        with(syntax, tape, cells.iter().map(|cell| cell.within(most)))
    });
}

/// For an input with few values left: tries what bisection skips, and other cells for the values.
pub fn scan(search: &mut TapeSearch, syntax: &Syntax) {
    let few: Vec<Cell> = busy(syntax, &search.best.parsed).take(7).collect();
    // Large sizes make every run slow, and large values have most likely met a true threshold.
    let [_, sizes, values] = search.best.weight;
    if few.is_empty() || few.len() > 6 || search.is_big() || sizes > 50 || values > 10_000 {
        return;
    }
    let all: Vec<Cell> = cells(syntax, &search.best.parsed).collect();
    let sum: Int = few.iter().map(Cell::distance).sum();
    if all.len() > few.len() && all.len() <= 50 {
        let distances = (1..sum).take(SCAN_BUDGET / all.len()).chain([sum - 1]);
        let lone = distances.flat_map(|distance| all.iter().map(move |cell| (cell, distance)));
        let found = search.attempt(lone, |tape, (cell, distance)| {
            let alone = Cell { value: cell.simplest + distance, ..*cell };
            with(syntax, tape, few.iter().map(|cell| cell.within(0)).chain([alone]))
        });
        if found.is_some() {
            return;
        }
    }
    let distances = 1..(SCAN_BUDGET / 2 / few.len()) as Int;
    let lowered = distances.flat_map(|most| few.iter().map(move |cell| cell.within(most)));
    search.attempt(lowered, |tape, cell| with(syntax, tape, [cell]));
}
