//! The results of `run`, `verify` and `harden`. Serialised, this is the JSON that users keep, so a field may
//! be added (with a default) but never renamed. `docs/reports.md` describes it.
//!
//! Bytes from programs and files enter these strings through `text::visible`.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use super::{Hole, Verdict};

pub const RESULTS_VERSION: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Results {
    pub version: u32,
    #[serde(default)]
    pub command: Mode,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    #[serde(default)]
    pub problems: Vec<ProblemResult>,
    pub results: Vec<SolutionResult>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    #[default]
    Run,
    Verify,
    Harden,
}

/// Which part of a partitioned run this is. Shard M holds items M-1, M-1+N, M-1+2N, ... of the whole
/// run's `problems` and of its `results`, so merging deals them back in turn.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    #[serde(flatten)]
    pub partition: Partition,
    /// A hash of the whole run's work. Shards merge only when theirs are equal.
    pub plan: String,
    /// How many `problems` the whole run has.
    pub total_problems: usize,
    /// How many `results` the whole run has.
    pub total_results: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Partition {
    /// Counted from 1.
    pub index: usize,
    pub count: usize,
}

impl Partition {
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    pub fn owns(self, position: usize) -> bool {
        position % self.count + 1 == self.index
    }
}

impl FromStr for Partition {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.split_once('/')
            .and_then(|(index, count)| {
                Some(Self { index: index.parse().ok()?, count: count.parse().ok()? })
            })
            .filter(|partition| (1..=partition.count).contains(&partition.index))
            .ok_or_else(|| "write M/N with M from 1 to N, like 2/4".to_owned())
    }
}

impl fmt::Display for Partition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

/// What is known of a problem itself, apart from its solutions.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ProblemResult {
    /// Unique within one run.
    pub problem: String,
    pub path: String,
    pub cases: usize,
    /// `cases` counts only those that `--case` picked.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub narrowed: bool,
    /// Of its scores.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub lower_is_better: bool,
    pub findings: Vec<Finding>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub holes: Vec<Hole>,
}

/// The outcome of one check on a problem, such as "inputs" or "checker".
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub check: String,
    pub severity: Severity,
    /// May span lines; the first stands alone.
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Passed,
    /// Worth knowing, such as a time limit that was derived.
    Note,
    /// The check cannot run here. It neither passed nor failed.
    Skipped,
    /// A regression.
    Failed,
    /// The problem cannot be judged.
    Broken,
}

impl Finding {
    pub fn new(check: &str, severity: Severity, message: impl Into<String>) -> Self {
        Self { check: check.to_owned(), severity, message: message.into(), file: None }
    }

    pub fn status(&self) -> Status {
        match self.severity {
            Severity::Passed | Severity::Note | Severity::Skipped => Status::AsExpected,
            Severity::Failed => Status::Failed,
            Severity::Broken => Status::CouldNotJudge,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SolutionResult {
    pub problem: String,
    /// The path as given, or relative to the problem.
    pub solution: String,
    pub verdict: Verdict,
    /// As expected: AC under `run`, true to its label under `verify`.
    pub ok: bool,
    pub score: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_score: Option<f64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<GroupResult>,
    /// The label that `verify` held it to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// How the label was broken.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub surprise: Option<String>,
    /// The case that broke the label, if one did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub surprising_case: Option<String>,
    /// The compiler's message for CE, or the cause of a JE that no case carries.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub message: String,
    /// Its toolchain is not installed here (`message` says which), so `verify` did not judge it.
    /// The verdict is NA and `ok` is false, yet it is not a failure.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub skipped: bool,
    /// It was built with `--debug`, so each case's stderr is to be shown.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub debug: bool,
    /// The source's path from the working directory.
    #[serde(default)]
    pub file: String,
    /// The words of a command that judges it again; `--case NAME` narrows it to one case.
    #[serde(default)]
    pub rerun: Vec<String>,
    /// The limits that applied, with the language's allowance.
    #[serde(default)]
    pub time_limit_ms: f64,
    #[serde(default)]
    pub memory_limit_kib: u64,
    /// Cases left out because the outcome was already settled.
    #[serde(default)]
    pub cases_not_run: usize,
    /// In case order.
    pub cases: Vec<CaseResult>,
}

impl SolutionResult {
    pub fn first_failure(&self) -> Option<&CaseResult> {
        self.cases.iter().find(|case| case.failed())
    }

    pub fn status(&self) -> Status {
        if self.ok || self.skipped {
            Status::AsExpected
        } else if matches!(self.verdict, Verdict::Je | Verdict::Na)
            || self.cases.iter().any(|case| case.verdict == Verdict::Je)
        {
            Status::CouldNotJudge
        } else {
            Status::Failed
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GroupResult {
    pub name: String,
    pub verdict: Verdict,
    pub score: f64,
    pub max_score: Option<f64>,
    pub passed: usize,
    pub cases: usize,
    /// Why a group scored less than its cases did, such as a dependency that failed.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CaseResult {
    pub name: String,
    pub verdict: Verdict,
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kib: u64,
    /// One line.
    #[serde(default)]
    pub message: String,
    /// The judge stopped it, so it needed more than these figures.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub killed: bool,
    /// AC, but so close to a limit that another machine may disagree.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub near_limit: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub cached: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub credit: Option<Credit>,
    /// The texts that the problem's labels ask for, of those that the checker's whole message holds.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub told: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<Box<Detail>>,
}

impl CaseResult {
    pub fn unmeasured(name: &str, verdict: Verdict, message: String) -> Self {
        Self {
            name: name.to_owned(),
            verdict,
            cpu_ms: 0.0,
            wall_ms: 0.0,
            memory_kib: 0,
            message,
            killed: false,
            near_limit: false,
            cached: false,
            credit: None,
            told: Vec::new(),
            detail: None,
        }
    }

    /// A case with no answer has neither passed nor failed.
    pub fn failed(&self) -> bool {
        !matches!(self.verdict, Verdict::Ac | Verdict::Na)
    }
}

/// A checker's own score for one case.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Credit {
    /// From 0 to 1 of what the case is worth.
    Fraction(f64),
    Points(f64),
}

/// The evidence for a verdict, each part cut to what fits on a screen.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Detail {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<Excerpt>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test: Option<FailingTest>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<Diff>,
    /// The start of the output, where no diff applies.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<Excerpt>,
    /// The end of stderr.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stderr: Option<Excerpt>,
    /// The end of an interactive run's dialogue.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dialogue: Vec<Turn>,
    /// One line each: a likely cause, or an action that the sandbox blocked.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hints: Vec<String>,
}

/// The one that fails, of the tests that an input holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FailingTest {
    /// From 1.
    pub number: usize,
    pub of: usize,
    /// An input of that test alone.
    pub input: Excerpt,
}

/// Both sides around their first difference.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Diff {
    /// Where the output first differs, counted from 1; the column is in characters.
    pub line: u64,
    pub column: u64,
    pub expected: Excerpt,
    pub actual: Excerpt,
}

/// Consecutive lines of a longer text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Excerpt {
    /// The number of the first line, counted from 1; 0 when the earlier lines were not counted.
    pub first_line: u64,
    pub lines: Vec<ExcerptLine>,
    /// More lines follow.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub more: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ExcerptLine {
    /// Without its line feed.
    pub text: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub cut_start: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub cut_end: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Turn {
    pub speaker: Speaker,
    /// The line's place in the whole dialogue, counted from 1.
    pub number: u64,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Speaker {
    Solution,
    Interactor,
}

/// How a command ended. The worst of several is their maximum, and the number is the exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    AsExpected = 0,
    Failed = 1,
    CouldNotJudge = 2,
    Interrupted = 130,
}

impl Results {
    pub fn status(&self) -> Status {
        let findings = self.problems.iter().flat_map(|problem| &problem.findings);
        findings
            .map(Finding::status)
            .chain(self.results.iter().map(SolutionResult::status))
            .max()
            // A shard may be dealt nothing, but a whole run that checked nothing is not a success.
            .unwrap_or(if self.shard.is_some() {
                Status::AsExpected
            } else {
                Status::CouldNotJudge
            })
    }
}
