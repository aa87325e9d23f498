//! Makes small changes to an input. A case that someone chose is often close to one that fails.

use super::{
    Int,
    expr::GREATEST,
    rng::Rng,
    syntax::{Kind, Syntax},
    tape::{Keep, Piece, Table, Tape, play},
    validate::{record, validate},
};

const MOST_CHANGES: usize = 3;
/// One change in so many makes all the values as large as they may be.
const ENLARGED_ONE_IN: usize = 3;
/// That is for values that may grow this many times.
const LEAST_GROWTH: Int = 100;

pub fn vary(syntax: &Syntax, input: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
    let tape = record(syntax, input).ok()?;
    let enlarged = rng.one_in(ENLARGED_ONE_IN).then(|| enlarge(syntax, &tape, rng)).flatten();
    play(syntax, &enlarged.or_else(|| change_a_few(syntax, tape, rng))?, Keep::Value)
        .filter(|varied| varied != input && validate(syntax, varied).is_ok())
}

/// Multiplies the values, or adds the same to each. That finds an overflow, and keeps their order.
fn enlarge(syntax: &Syntax, tape: &Tape, rng: &mut Rng) -> Option<Tape> {
    let may_grow = |table: &Table| {
        let field = &syntax.fields[table.field];
        field.kind == Kind::Integer && !field.is_size
    };
    let tables = tape.iter().filter_map(Piece::table).filter(|it| may_grow(it));
    let most = tables.clone().flat_map(|it| &it.cells).map(|it| it.abs()).max()?.max(1);
    let max = tables.map(|it| it.max).max().filter(|max| max / most >= LEAST_GROWTH)?;
    let (times, plus) = if rng.one_in(2) { (max / most, 0) } else { (1, max - most) };

    let mut larger = tape.clone();
    for table in larger.iter_mut().filter_map(Piece::table_mut).filter(|it| may_grow(it)) {
        table.cells.iter_mut().for_each(|it| *it = *it * times + it.signum() * plus);
    }
    // What a size or a small range holds down, such as an index or a code, stays as it was.
    let played = record(syntax, &play(syntax, &larger, Keep::Value)?).ok()?;
    for ((new, played), old) in larger.iter_mut().zip(&played).zip(tape) {
        if new.table().zip(played.table()).is_some_and(|(new, played)| new.cells != played.cells) {
            new.clone_from(old);
        }
    }
    Some(larger)
}

fn change_a_few(syntax: &Syntax, mut tape: Tape, rng: &mut Rng) -> Option<Tape> {
    let cells = tape.iter().enumerate().flat_map(|(at, piece)| {
        let cells = piece.table().map_or(&[][..], |table| &table.cells);
        cells.iter().enumerate().map(move |(index, &value)| (at, index, value))
    });
    let cells: Vec<_> = cells.collect();
    for _ in 0..=rng.below(MOST_CHANGES) {
        let (at, index, old) = (!cells.is_empty()).then(|| rng.pick(&cells))?;
        let table = tape[at].table_mut()?;
        let (other, any) = (rng.pick(&cells).2, rng.below(table.cells.len()));
        // Playing the tape brings each value back into its range.
        match rng.below(8) {
            _ if syntax.fields[table.field].is_size => table.cells[index] += rng.pick(&[-1, -1, 1]),
            0..3 => table.cells[index] += rng.pick(&[-1, 1, -2, 2]),
            3 => table.cells[index] = rng.pick(&[0, -old, old * 2, GREATEST, -GREATEST]),
            4 => table.cells.swap(index, any),
            5 => table.cells[index] = table.cells[any],
            _ => table.cells[index] = other,
        }
    }
    Some(tape)
}
