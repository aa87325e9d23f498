//! Why a walk through a spec cannot go on.

use super::{Int, expr::Expr, syntax::Spot};

/// The most values and characters that one input may hold.
pub const MOST_VALUES: Int = 20_000_000;

#[derive(Debug)]
pub struct Halt {
    pub spot: Spot,
    pub message: String,
    /// Whether other values might get past this point.
    pub is_dead_end: bool,
}

pub type Step<T = ()> = Result<T, Halt>;

impl Halt {
    pub fn dead_end(spot: Spot, message: String) -> Halt {
        Halt { spot, message, is_dead_end: true }
    }
}

pub fn evaluate(expr: &Expr, values: &[Int], spot: Spot) -> Step<Int> {
    let message = "the arithmetic divides by zero, has a negative power or goes past 10^36";
    expr.evaluate(values).ok_or_else(|| Halt::dead_end(spot, message.into()))
}
