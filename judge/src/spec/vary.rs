//! Makes small changes to an input. A case that someone chose is often close to one that fails.

use super::{
    expr::GREATEST,
    rng::Rng,
    syntax::Syntax,
    tape::{Keep, Piece, play},
    validate::{record, validate},
};

const MOST_CHANGES: usize = 3;

pub fn vary(syntax: &Syntax, input: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
    let mut tape = record(syntax, input).ok()?;
    let cells = tape.iter().enumerate().flat_map(|(at, piece)| {
        let cells = if let Piece::Table(table) = piece { &table.cells[..] } else { &[] };
        cells.iter().enumerate().map(move |(index, &value)| (at, index, value))
    });
    let cells: Vec<_> = cells.collect();
    for _ in 0..=rng.below(MOST_CHANGES) {
        let (at, index, old) = (!cells.is_empty()).then(|| rng.pick(&cells))?;
        let Piece::Table(table) = &mut tape[at] else { continue };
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
    play(syntax, &tape, Keep::Value)
        .filter(|varied| varied != input && validate(syntax, varied).is_ok())
}
