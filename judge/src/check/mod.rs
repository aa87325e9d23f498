//! Turns what `run` saw into verdicts. Nothing else decides one.

mod crash;
mod label;
mod protocol;
mod trial;
mod usage;

pub use crash::{crash_line, stderr_excerpt};
pub use label::{Surprise, settles, surprise};
pub use protocol::{Checker, validate};
pub use trial::{Examiner, Judged};
pub use usage::fault_of_run;

use crate::{
    build::Program,
    model::{Credit, Diff, Verdict},
    sandbox::Usage,
};

/// A verdict with its reason.
#[derive(Clone, Debug)]
pub struct Ruling {
    pub verdict: Verdict,
    /// One line.
    pub message: String,
    pub credit: Option<Credit>,
    pub diff: Option<Diff>,
    pub hints: Vec<String>,
}

impl std::fmt::Display for Ruling {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}, {}", self.verdict, self.message)?;
        self.hints.iter().try_for_each(|hint| write!(f, "\n{hint}"))
    }
}

impl Ruling {
    fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Self { verdict, message: message.into(), credit: None, diff: None, hints: Vec::new() }
    }

    /// Adds what the run's stderr and the sandbox make plain.
    pub fn add_hints(&mut self, usage: &Usage, program: &Program) {
        // A sanitized build's message names the line already.
        let line =
            (self.verdict == Verdict::Re && !program.sanitized).then(|| crash_line(usage, program));
        for hint in crash::hints(usage).into_iter().chain(line.flatten()) {
            if !self.hints.contains(&hint) {
                self.hints.push(hint);
            }
        }
    }

    fn with_hint(mut self, hint: Option<impl Into<String>>) -> Self {
        self.hints.extend(hint.map(Into::into));
        self
    }
}
