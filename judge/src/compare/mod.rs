//! The built-in comparison.

use serde::Serialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Rules {
    pub layout: Layout,
    pub tolerance: Option<Tolerance>,
    /// Folds ASCII letters.
    pub ignore_case: bool,
}

/// What is asked of the whitespace between tokens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub enum Layout {
    /// CR, whitespace at the end of a line and blank lines at the end are ignored.
    #[default]
    Lines,
    Tokens,
    Exact,
    /// As BOJ compares.
    Boj,
}

/// Two numbers match when either bound holds. The relative one scales with the expected number.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
}
