//! The one stream that the engine emits and every report consumes.

use crate::model::{CaseResult, ProblemResult, Results, SolutionResult};

/// In order: any `Working`; every `Problem`; `Listed`; `Planned`; then `Case` and `Solution` interleaved, with
/// solutions in their final order; last, `Finished`. Saved results replay without the progress events.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// Progress: something slow began, such as "compiling a.cpp". It may come at any time.
    Working(&'a str),
    /// Progress: nothing is going on, until the next `Working`.
    Idle,
    Problem(&'a ProblemResult),
    /// This many solutions will have a result.
    Listed {
        solutions: usize,
    },
    /// Progress: this many cases are about to be judged, over all solutions.
    Planned {
        cases: usize,
    },
    /// Progress: one planned case is done, in no particular order. None if it did not need to run.
    Case {
        problem: &'a str,
        solution: &'a str,
        result: Option<&'a CaseResult>,
    },
    Solution(&'a SolutionResult),
    Finished(&'a Results),
}

/// Workers call this one at a time, on their own threads, so it must be quick until `Finished`.
pub trait Reporter: Send {
    fn report(&mut self, event: Event<'_>) -> anyhow::Result<()>;
}

/// Every reporter gets each event, even after one of them has failed.
impl Reporter for Vec<Box<dyn Reporter>> {
    fn report(&mut self, event: Event<'_>) -> anyhow::Result<()> {
        self.iter_mut().map(|reporter| reporter.report(event)).fold(Ok(()), Result::and)
    }
}
