//! The built-in comparison.
//!
//! A text is tokens with gaps of whitespace around them. `scan` finds the first gap or token that
//! differs and remembers only its offsets, so memory stays constant and an accepted output is read
//! once. Only a rejected output is read again, by `explain` and `window`.

mod excerpt;
mod explain;
mod number;
mod scan;
mod skim;
mod spacing;
mod stream;
mod window;

use std::io::{self, Read, Seek};

use serde::Serialize;

pub use self::excerpt::{head, tail};
use self::{
    scan::{Kind, Texts},
    spacing::Spacing,
};
use crate::model::{Diff, Verdict};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Rules {
    pub layout: Layout,
    pub tolerance: Option<Tolerance>,
    /// Folds ASCII letters.
    pub ignore_case: bool,
}

/// What the command line changes in some rules.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Changes {
    pub layout: Option<Layout>,
    pub tolerance: Option<Tolerance>,
    pub ignore_case: bool,
}

impl Changes {
    pub fn apply(self, rules: Rules) -> Rules {
        Rules {
            layout: self.layout.unwrap_or(rules.layout),
            tolerance: self.tolerance.or(rules.tolerance),
            ignore_case: self.ignore_case || rules.ignore_case,
        }
    }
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

impl Tolerance {
    /// One bound for both. A relative error of 1 or more would accept 0 for any answer.
    pub fn either(bound: f64) -> Result<Self, &'static str> {
        let tolerance =
            (0.0..1.0).contains(&bound).then_some(Self { absolute: bound, relative: bound });
        tolerance.ok_or("a tolerance is 0 or more and less than 1, like 1e-6")
    }
}

/// Why an output was rejected.
#[derive(Clone, Debug, PartialEq)]
pub struct Mismatch {
    /// PE when only the whitespace is wrong, else WA.
    pub verdict: Verdict,
    /// One line: where, what was expected and what came.
    pub message: String,
    pub hint: Option<String>,
    pub diff: Diff,
}

/// Compares both texts from their first byte. None means accepted.
pub fn compare(
    rules: &Rules,
    mut expected: impl Read + Seek,
    mut actual: impl Read + Seek,
) -> io::Result<Option<Mismatch>> {
    let mut texts = Texts::new(&mut expected, &mut actual)?;
    let mut differences = Vec::new();
    // The last pass looks past a wrong gap, since a wrong token anywhere outranks it.
    for &spacing in Spacing::accepted_by(rules.layout).iter().chain(&[Spacing::Any]) {
        match texts.first_difference(rules, spacing)? {
            Some(difference) if difference.kind == Kind::Gap => differences.push(difference),
            Some(difference) => return explain::mismatch(&mut texts, rules, difference).map(Some),
            None if Spacing::accepted_by(rules.layout).contains(&spacing) => return Ok(None),
            None => {}
        }
    }
    let furthest = differences.into_iter().max_by_key(|difference| difference.actual);
    furthest.map(|difference| explain::mismatch(&mut texts, rules, difference)).transpose()
}
