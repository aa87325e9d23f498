//! Makes a size smaller, and takes the matching part out of whatever has that size.

use super::{MOST_TARGETS, TapeSearch, edges::shrink_graph, search::Cut, tables};
use crate::spec::{
    Int,
    expr::{Expr, GREATEST},
    syntax::{Dimensions, Field, Kind, Syntax},
    tape::{Keep, Piece, Table, Tape, play},
};

/// What becomes of the values that a size bounds, such as the l and r of a query.
#[derive(Clone, Copy, PartialEq)]
enum Indexes {
    Stay,
    /// They go on pointing at the same elements.
    Follow,
}

/// One occurrence of a size: a cell of the table at a place on the tape.
#[derive(Clone, Copy)]
struct Size {
    at: usize,
    cell: usize,
}

/// An overflow needs fewer values where they are larger, so this tries sizes with all values at a bound.
pub fn crop_with_extremes(search: &mut TapeSearch, syntax: &Syntax) {
    for nth in 0..MOST_TARGETS {
        for extreme in [GREATEST, -GREATEST] {
            let Some(size) = Size::nth(syntax, &search.best.parsed, nth) else { return };
            search.lower(size.value(&search.best.parsed), |tape, value| {
                let mut tape = tape.clone();
                for piece in &mut tape {
                    if let Piece::Table(table) = piece
                        && let field = &syntax.fields[table.field]
                        && !field.is_size
                        && matches!(field.max, Expr::Number(_))
                    {
                        table.cells.fill(extreme);
                    }
                }
                tape[size.at].table_mut()?.cells[size.cell] = value;
                play(syntax, &tape, Keep::Value)
            });
        }
    }
}

pub fn crop(search: &mut TapeSearch, syntax: &Syntax) {
    for nth in 0..MOST_TARGETS {
        let Some(size) = Size::nth(syntax, &search.best.parsed, nth) else { break };
        if size.belongs_to_graph(syntax, &search.best.parsed) {
            shrink_graph(search, syntax, size.at);
            // Cropping seldom leaves a valid graph, and on a big one that is slow to find out.
            if search.is_big() {
                continue;
            }
        }
        size.shrink(search, syntax);
    }
    for nth in 0..MOST_TARGETS {
        let is_free =
            |table: &Table| matches!(syntax.fields[table.field].layout, Dimensions::FreeRow(..));
        let found = tables(&search.best.parsed).filter(|(_, table)| is_free(table)).nth(nth);
        let Some((at, _)) = found else { break };
        let length =
            |tape: &Tape| if let Piece::Table(table) = &tape[at] { table.columns } else { 0 };
        search.sweep(length, &[()], |tape, run, ()| {
            let mut tape = tape.clone();
            let table = tape[at].table_mut()?;
            table.columns -= table.cells.drain(run).len();
            play(syntax, &tape, Keep::Value)
        });
    }
}

impl Size {
    fn nth(syntax: &Syntax, tape: &Tape, nth: usize) -> Option<Self> {
        let sizes = tables(tape).filter(|(_, it)| syntax.fields[it.field].is_size);
        sizes
            .flat_map(|(at, table)| (0..table.cells.len()).map(move |cell| Size { at, cell }))
            .nth(nth)
    }

    fn value(self, tape: &Tape) -> Int {
        if let Piece::Table(table) = &tape[self.at] { table.cells[self.cell] } else { 0 }
    }

    fn belongs_to_graph(self, syntax: &Syntax, tape: &Tape) -> bool {
        let Piece::Table(table) = &tape[self.at] else { return false };
        let slot = syntax.fields[table.field].slots().start + self.cell;
        let uses = |expr: &Expr| expr.mentions(&|other| other == slot);
        syntax.repeats.iter().any(|repeat| {
            repeat.graph.as_ref().is_some_and(|(vertices, _)| uses(vertices) || uses(&repeat.count))
        })
    }

    fn shrink(self, search: &mut TapeSearch, syntax: &Syntax) {
        let count = |tape: &Tape| self.value(tape).clamp(0, Int::from(u32::MAX / 4)) as usize;
        search.sweep(count, &[Indexes::Follow, Indexes::Stay], |tape, run, indexes| {
            let cut = Cut::new(run, count(tape));
            self.cut(syntax, tape, (cut, cut), indexes)
        });
        let window = |tape: &Tape, cuts| self.cut(syntax, tape, cuts, Indexes::Follow);
        while !search.is_big()
            && search.attempt(Cut::windows(count(&search.best.parsed)), window).is_some()
        {}
        for keep in [Keep::Value, Keep::DistanceToMax] {
            search.lower(self.value(&search.best.parsed), |tape, value| {
                let mut tape = tape.clone();
                tape[self.at].table_mut()?.cells[self.cell] = value;
                play(syntax, &tape, keep)
            });
        }
    }

    fn cut(
        self,
        syntax: &Syntax,
        tape: &Tape,
        cuts: (Cut, Cut),
        indexes: Indexes,
    ) -> Option<Vec<u8>> {
        let mut edited = tape[..=self.at].to_vec();
        let own = edited[self.at].table_mut()?;
        own.cells[self.cell] -= cuts.0.length as Int;
        let (id, slot) = (own.field, syntax.fields[own.field].slots().start + self.cell);
        let has_size = |expr: &Expr| expr.mentions(&|other| other == slot);

        let rest = &tape[self.at + 1..];
        let is_next = |piece: &Piece| matches!(piece, Piece::Table(table) if table.field == id);
        let (scope, after) = rest.split_at(rest.iter().position(is_next).unwrap_or(rest.len()));
        let mut rounds = vec![0; syntax.repeats.len()];
        let mut dropping = None;
        for piece in scope {
            match *piece {
                Piece::Round(id) | Piece::End(id) if dropping.is_some_and(|outer| outer != id) => {}
                Piece::Round(id) if has_size(&syntax.repeats[id].count) => {
                    dropping = (!cuts.0.keeps(rounds[id])).then_some(id);
                    rounds[id] += 1;
                }
                Piece::End(id) => (dropping, rounds[id]) = (None, 0),
                _ => {}
            }
            let mut piece = if dropping.is_none() { piece.clone() } else { continue };
            if let Piece::Table(table) = &mut piece {
                let field = &syntax.fields[table.field];
                cut_table(table, field, cuts, has_size);
                if indexes == Indexes::Follow && field.max == Expr::Value(slot) {
                    for cell in table.cells.iter_mut().filter(|cell| **cell > 0) {
                        *cell = cuts.0.renumber(*cell as usize - 1) as Int + 1;
                    }
                }
            }
            edited.push(piece);
        }
        edited.extend_from_slice(after);
        play(syntax, &edited, Keep::Value)
    }
}

fn cut_table(table: &mut Table, field: &Field, cuts: (Cut, Cut), has_size: impl Fn(&Expr) -> bool) {
    let (rows, columns) = match &field.layout {
        Dimensions::Row(length)
            if field.kind == Kind::Parent && field.root().is_none() && has_size(length) =>
        {
            // The value at position i belongs to vertex i + 2.
            for parent in table.cells.iter_mut().filter(|parent| **parent > 1) {
                *parent = cuts.0.renumber(*parent as usize - 1) as Int + 1;
            }
            (false, true)
        }
        Dimensions::Row(length) => (false, has_size(length)),
        Dimensions::Matrix(rows, columns) => (has_size(rows), has_size(columns)),
        _ => return,
    };
    let width = table.columns.max(1);
    let keeps_row = |row| !rows || cuts.0.keeps(row);
    let keeps_column = |column| !columns || cuts.1.keeps(column);
    let mut cells = 0..;
    table.cells.retain(|_| {
        cells.next().is_some_and(|at| keeps_row(at / width) && keeps_column(at % width))
    });
    table.columns = (0..table.columns).filter(|&column| keeps_column(column)).count();
}
