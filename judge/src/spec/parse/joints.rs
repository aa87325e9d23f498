//! The quoted text that touches a value, as in `h: 0..23 ":" m: 0..59 padded 2`.

use winnow::{Parser, combinator::opt};

use super::tokens::*;
use crate::spec::{
    expr::Expr,
    syntax::{Dimensions, Field, Joints, Kind},
};

/// Whether a part of a line ends here.
pub fn is_part_end(input: &str) -> bool {
    is_end(input) || input.starts_with(',')
}

/// Reads what follows a field that starts `at` with `before`. The text must show where the value ends.
pub fn joints(input: &mut &str, field: &mut Field, before: Joints, at: &str) -> Parsed<()> {
    let start = *input;
    field.joints = Joints { after: opt(quoted).parse_next(input)?.map(Into::into), ..before };
    if field.joints == Joints::default() {
        return Ok(());
    }
    let is_one_token = match &field.layout {
        Dimensions::Named(_) => field.names.len() == 1,
        Dimensions::Row(least) | Dimensions::FreeRow(least, _) => {
            field.is_text() && field.space().is_none() && matches!(least, Expr::Number(1..))
        }
        Dimensions::Matrix(..) => false,
    };
    require(is_one_token, at, "only one value, or a string that is never empty, joins with text")?;
    require(!field.joints.before.starts_with(' '), at, "a comma gives the space before this")?;
    let Some(after) = &field.joints.after else { return Ok(()) };
    require(
        !is_part_end(input) || !after.ends_with(' '),
        start,
        "a comma gives the space after this",
    )?;
    let is_character = field.is_named() && matches!(field.kind, Kind::Character(_));
    let ends_value = after.bytes().next().map_or(is_character, |it| !field.may_continue(1, it));
    require(ends_value, start, "this text does not show where the value before it ends")
}
