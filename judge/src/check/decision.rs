//! A verdict with its reason.

use std::{fmt, fs::File, io::Seek};

use anyhow::Result;

use crate::{
    compare,
    model::{Credit, Detail, Excerpt, Verdict},
};

const OUTPUT_LINES: usize = 12;

#[derive(Clone, Debug)]
pub struct Decision {
    pub verdict: Verdict,
    /// One line.
    pub message: String,
    pub credit: Option<Credit>,
    pub detail: Detail,
    /// The whole of an `icpc` checker's `judgemessage.txt`.
    pub judge_message: Vec<u8>,
    /// An `icpc` checker has accepted this pass, and left the input for another.
    pub asks_for_pass: bool,
}

impl fmt::Display for Decision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {}", self.verdict, self.message)?;
        self.detail.hints.iter().try_for_each(|hint| write!(f, "\n{hint}"))
    }
}

impl Decision {
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Self {
            verdict,
            message: message.into(),
            credit: None,
            detail: Detail::default(),
            judge_message: Vec::new(),
            asks_for_pass: false,
        }
    }

    pub(super) fn with_hint(mut self, hint: Option<impl Into<String>>) -> Self {
        self.detail.hints.extend(hint.map(Into::into));
        self
    }

    /// A rejected output is shown where there is no diff.
    pub(super) fn showing(mut self, output: &File) -> Result<Self> {
        if self.verdict != Verdict::Ac && self.detail.diff.is_none() {
            self.detail.output = Some(head(output, OUTPUT_LINES)?);
        }
        Ok(self)
    }
}

pub(super) fn head(mut file: &File, lines: usize) -> Result<Excerpt> {
    file.rewind()?;
    Ok(compare::head(file, lines)?)
}
