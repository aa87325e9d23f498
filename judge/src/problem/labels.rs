//! The folders under `submissions/`, and what their names promise.

use std::path::Path;

use anyhow::Result;

use super::{
    Source, Submission,
    folder::{Entry, Folder},
};
use crate::model::{
    Finding, Label, Scope, Severity,
    Verdict::{self, Ce, Mle, Ole, Pe, Re, Tle, Wa},
};

pub const SUBMISSIONS: &str = "submissions";
pub const PARTIAL: &str = "partially_accepted";
pub const WRONG: &[Verdict] = &[Wa, Pe];
/// Most judges see a program that runs out of memory or output space crash.
pub const CRASHED: &[Verdict] = &[Re, Mle, Ole];

/// Each label, with the verdicts of which some case must get one.
pub const LABELS: [(&str, &[Verdict]); 11] = [
    ("accepted", &[]),
    ("wrong_answer", WRONG),
    ("time_limit_exceeded", &[Tle]),
    ("run_time_error", CRASHED),
    ("memory_limit_exceeded", &[Mle]),
    ("output_limit_exceeded", &[Ole]),
    ("presentation_error", &[Pe]),
    ("compile_error", &[Ce]),
    ("brute_force", &[Tle, Re, Mle, Ole]),
    ("rejected", &Verdict::FAILURES),
    (PARTIAL, &Verdict::FAILURES),
];

pub fn standard(label_name: &str) -> Option<Label> {
    let (_, required) = LABELS.iter().find(|(known, _)| *known == label_name)?;
    Some(Label::new(label_name, required, &[]))
}

/// Any case may fail, so long as the total is in `range`.
pub fn scoring(label_name: &str, range: (f64, f64)) -> Label {
    let lenient = Label::new(label_name, &[], &Verdict::FAILURES);
    Label { scope: Scope::Score, score: Some(range), ..lenient }
}

/// How far a partial score stays from nothing and from full marks.
pub const PARTIAL_MARGIN: f64 = 0.001;

pub fn first_accepted(submissions: &[Submission]) -> Option<Source> {
    let accepted = submissions.iter().find(|submission| submission.label.must_pass());
    accepted.map(|submission| submission.source.clone())
}

/// A program under `submissions/`.
pub struct Filed {
    /// Its folder's name; empty for a file that is directly in `submissions/`.
    pub label_name: String,
    /// Relative to `submissions/`.
    pub name: String,
    pub source: Source,
}

impl Filed {
    pub fn expecting(self, label: Label) -> Submission {
        let name = format!("{SUBMISSIONS}/{}", self.name);
        submission(name, self.source, label)
    }
}

pub fn submission(name: String, source: Source, label: Label) -> Submission {
    Submission { name, source, label, ignored_for_time_limit: false }
}

/// A remark on a program that is not judged.
pub fn skipped(path: &Path, reason: &str) -> Finding {
    let file = path.display().to_string();
    let finding = Finding::new(SUBMISSIONS, Severity::Skipped, format!("{file} {reason}"));
    Finding { file: Some(file), ..finding }
}

/// Every program under `submissions/`, by label and then by name.
pub fn filed_programs(folder: &Folder) -> Result<Vec<Filed>> {
    let mut filed = Vec::new();
    for outer in folder.list_sorted(SUBMISSIONS)? {
        let (label_name, programs) = if outer.is_dir() {
            (outer.name.clone(), folder.list_sorted(folder.relative(&outer.path))?)
        } else {
            (String::new(), vec![outer])
        };
        for entry in programs.iter().filter(|entry| is_program(entry)) {
            let name = format!("{label_name}/{}", entry.name).trim_start_matches('/').to_owned();
            let source = folder.program(folder.relative(&entry.path))?;
            filed.push(Filed { label_name: label_name.clone(), name, source });
        }
    }
    Ok(filed)
}

/// Notes, shared headers and what compilers leave behind are no programs in any language.
pub fn is_program(entry: &Entry) -> bool {
    const OTHER: [&str; 12] =
        ["md", "txt", "yaml", "toml", "h", "hpp", "o", "out", "class", "pyc", "dsym", "disabled"];
    let name = entry.name.to_ascii_lowercase();
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    name != "readme" && !OTHER.contains(&extension)
}
