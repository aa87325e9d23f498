//! What `harden` finds. It is part of the results' JSON.

use serde::{Deserialize, Serialize};

use super::{CaseResult, Excerpt};

/// Something that the cases lack, with an input that proves it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hole {
    pub kind: HoleKind,
    /// One line.
    pub message: String,
    /// The program that it is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// For a mutant, the line of `file` that was changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub change: Option<Change>,
    /// Holes with the same number share their input. From 1.
    pub proof: usize,
    pub input: Excerpt,
    pub input_bytes: u64,
    /// How the program did on that input.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub result: Option<CaseResult>,
    /// The case that `--save` made of the input.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub saved_as: Option<String>,
}

/// The gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum HoleKind {
    /// The reference crashes, or a sanitizer finds a fault in it.
    Reference,
    Disagreement,
    WrongSubmission,
    Slow,
    Bound,
    Mutant,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    /// From 1.
    pub line: usize,
    pub before: String,
    pub after: String,
}
