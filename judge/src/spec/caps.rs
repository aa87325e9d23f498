//! Finds out, without building one, that some input fits a spec, and keeps the largest from being enormous.

use super::{
    Int,
    draw::rehearse,
    halt::{MOST_VALUES, Step},
    style::Shape,
    syntax::{Dimensions, Syntax},
};

/// What the largest input holds, where the spec would allow more than [`MOST_VALUES`].
const CAPPED_VALUES: Int = 1_000_000;
/// Each size gets up to this before any gets more.
const FIRST_CAP: Int = 3;

pub fn settle(syntax: &mut Syntax) -> Step {
    let mut largest = rehearse(syntax, Shape::Largest, 0, MOST_VALUES);
    if largest.as_ref().is_err_and(|halt| !halt.is_dead_end) {
        cap(syntax);
        largest = rehearse(syntax, Shape::Largest, 0, MOST_VALUES);
    }
    match largest {
        Err(mut halt) if halt.is_dead_end => {
            let others = [Shape::Smallest, Shape::Small, Shape::Random, Shape::Extremes];
            halt.message.insert_str(0, "no input fits the spec: ");
            let fits =
                others.into_iter().any(|shape| rehearse(syntax, shape, 1, MOST_VALUES).is_ok());
            if fits { Ok(()) } else { Err(halt) }
        }
        outcome => outcome,
    }
}

/// The last size comes first, so that one test may be as large as it can, and there are few of them.
fn cap(syntax: &mut Syntax) {
    let sizes = syntax
        .fields
        .iter()
        .filter(|it| it.is_size || matches!(it.layout, Dimensions::FreeRow(..)));
    let sizes: Vec<_> = sizes.map(|it| (it.id, it.cap)).collect();
    sizes.iter().for_each(|&(id, _)| syntax.fields[id].cap = Some(FIRST_CAP));
    let fits = |syntax: &Syntax| rehearse(syntax, Shape::Largest, 0, CAPPED_VALUES).is_ok();
    for &(id, given) in sizes.iter().rev() {
        syntax.fields[id].cap = given;
        if fits(syntax) {
            continue;
        }
        let (mut least, mut too_many) = (FIRST_CAP, given.unwrap_or(MOST_VALUES));
        while too_many - least > 1 + least / 50 {
            let middle = (least * too_many).isqrt().max(least + 1);
            syntax.fields[id].cap = Some(middle);
            *(if fits(syntax) { &mut least } else { &mut too_many }) = middle;
        }
        syntax.fields[id].cap = Some(least);
    }
}
