//! The vocabulary that every layer shares: limits, verdicts and results. No I/O happens here.

mod hole;
mod label;
mod limits;
mod results;
mod verdict;

pub use hole::{Change, Hole, HoleKind, Proof};
pub use label::{Label, Rule, Scope};
pub use limits::{Bytes, CompileLimits, Limits, format_duration, parse_duration};
pub use results::{
    CaseResult, Credit, Detail, Diff, Excerpt, ExcerptLine, FailingTest, Finding, GroupResult,
    Mode, Partition, ProblemResult, RESULTS_VERSION, Results, Severity, Shard, SolutionResult,
    Speaker, Status, Turn,
};
pub use verdict::Verdict;
