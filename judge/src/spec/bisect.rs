//! Finds where a condition stops holding.

use super::Int;

/// The greatest number from `least` to `most` for which it holds. It is taken to hold for `least`.
pub fn last_that_holds<E>(
    (mut least, most): (Int, Int),
    mut holds: impl FnMut(Int) -> Result<bool, E>,
) -> Result<Int, E> {
    let mut failed = most + 1;
    while failed - least > 1 {
        let middle = least + (failed - least) / 2;
        *(if holds(middle)? { &mut least } else { &mut failed }) = middle;
    }
    Ok(least)
}
