//! What `harden` finds. It is part of the results' JSON.

use serde::{Deserialize, Serialize};

use super::CaseResult;

/// Something that the cases lack, with an input that proves it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hole {
    pub kind: HoleKind,
    /// One line.
    pub message: String,
    /// The program that it is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// For a mutant, the lines of `file` that were changed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<Change>,
    /// None only for a wrong submission that nothing has caught.
    pub input: Option<Proof>,
    /// How the program did on that input.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub result: Option<CaseResult>,
    /// The case that `--save` added to close it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub saved_as: Option<String>,
}

impl Hole {
    pub fn new(kind: HoleKind, message: String) -> Self {
        Self {
            kind,
            message,
            file: None,
            changes: Vec::new(),
            input: None,
            result: None,
            saved_as: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Proof {
    /// From 1. Holes with the same number share their input.
    pub number: usize,
    pub bytes: u64,
    /// All of it, unless there is a `file`.
    pub text: String,
    /// Where a large input can be read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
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
