//! Shrinks a failing input.
//!
//! The input is recorded on a tape. Each pass edits the tape, plays it back through the spec and
//! validates the result, so an edit may be careless and the oracle still sees only valid inputs.
//! A candidate must be lighter than the best so far: fewer values, then smaller sizes, then values
//! nearer to zero. Edits get stuck where a failure depends on positions, as in a spiral, so fresh
//! small inputs are tried as well.

mod crop;
mod edges;
mod search;
mod values;

use anyhow::{Context, Result};

use self::search::{Candidate, Search, Weight};
pub use self::search::{Oracle, Probe};
use super::{
    Int,
    draw::draw,
    rng::Rng,
    style::{Shape, Sizes, Style},
    syntax::Syntax,
    tape::{Piece, Table, Tape},
    validate::record,
};

type TapeSearch<'a, 'o> = Search<'a, 'o, Tape>;

/// How many sizes or strings of one input get a pass of their own.
const MOST_TARGETS: usize = 32;

pub fn shrink(syntax: &Syntax, input: &[u8], oracle: &mut Oracle) -> Result<Vec<u8>> {
    let tape = record(syntax, input).context("cannot shrink an input that breaks the spec")?;
    let first = Candidate { text: input.to_vec(), weight: weight(syntax, &tape), parsed: tape };
    let weigh = |text: &[u8]| {
        let tape = record(syntax, text).ok()?;
        let weight = weight(syntax, &tape);
        Some((tape, weight))
    };
    let mut search = Search::new(first, &weigh, oracle);
    search.attempt([()], |_, ()| draw(syntax, Style::of_shape(Shape::Smallest, 0)).ok());
    try_fresh(&mut search, syntax, 4);
    search.run(
        |search| {
            crop::crop(search, syntax);
            values::simplify(search, syntax);
        },
        |search| {
            let has_gained = search.gains(|search| crop::crop_with_extremes(search, syntax));
            if !has_gained && !search.gains(|search| try_fresh(search, syntax, 40)) {
                values::scan(search, syntax);
            }
        },
    )
}

fn weight(syntax: &Syntax, tape: &Tape) -> Weight {
    let kinds = tape.iter().filter(|piece| matches!(piece, Piece::Kind(_))).count();
    let mut weight = [kinds as Int, 0, 0];
    for (_, table) in tables(tape) {
        let sum = &mut weight[if syntax.fields[table.field].is_size { 1 } else { 2 }];
        *sum = table.cells.iter().fold(*sum, |sum, cell| sum.saturating_add(cell.abs()));
        weight[0] += table.cells.len() as Int;
    }
    weight
}

/// The tables with their places on the tape.
fn tables(tape: &Tape) -> impl Iterator<Item = (usize, &Table)> {
    tape.iter().enumerate().filter_map(|(at, piece)| Some((at, piece.table()?)))
}

/// Tries `count` made-up inputs at each of a few small sizes, as far as they are smaller.
fn try_fresh(search: &mut TapeSearch, syntax: &Syntax, count: u64) {
    let [cells, sizes, _] = search.best.weight;
    let if_smaller = |style| {
        let text = draw(syntax, style).ok()?;
        let weight = weight(syntax, &record(syntax, &text).ok()?);
        (weight[..2] < [cells, sizes][..]).then_some(text)
    };
    if if_smaller(Style::of_shape(Shape::Smallest, 0)).is_none() {
        return;
    }
    let spreads = [0, 1, 2, 4, 6, 10].into_iter();
    let styles = spreads.flat_map(|spread| (0..count).map(move |round| (spread, round)));
    search.attempt(styles, |_, (spread, round)| {
        if_smaller(Style::varied(Sizes::Within(spread), Rng::new(spread as u64, round)))
    });
}
