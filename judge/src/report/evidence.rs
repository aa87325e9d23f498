//! One case in full: why it got its verdict, on one screen.

use super::{
    diff,
    escape::shell_command,
    figures,
    line::Line,
    listing::{Row, listing},
    page::Page,
    style::{self, ACCENT, BOLD, DIM, PLAIN},
};
use crate::model::{CaseResult, Detail, Excerpt, SolutionResult, Speaker, Turn};

const INPUT_LINES: usize = 30;
const OUTPUT_LINES: usize = 20;
const STDERR_LINES: usize = 110;
const DIALOGUE_LINES: usize = 12;
const MOST_HINTS: usize = 7;

pub fn case(page: &mut Page, case: &CaseResult) {
    let color = style::verdict(case.verdict);
    let usage = format!("  {}, {}", figures::case_time(case), figures::case_memory(case));
    page.wrapped(
        Line::styled(color, case.verdict.meaning())
            .and(PLAIN, " on ")
            .and(BOLD, &case.name)
            .and(DIM, usage),
    );
    page.message(&case.message, 4);
    if let Some(evidence) = &case.detail {
        detail(page, evidence);
    }
}

pub fn with_rerun(page: &mut Page, solution: &SolutionResult, failure: &CaseResult) {
    case(page, failure);
    rerun(page, solution, Some(failure));
}

fn detail(page: &mut Page, detail: &Detail) {
    if let Some(test) = &detail.test {
        let title = format!("test {} of {} fails; alone, its input is", test.number, test.of);
        excerpt(page, &title, &test.input, 0..INPUT_LINES);
    } else if let Some(input) = &detail.input {
        excerpt(page, "input", input, 0..INPUT_LINES);
    }
    if let Some(difference) = &detail.diff {
        diff::write(page, difference);
    }
    if let Some(output) = &detail.output {
        excerpt(page, "output", output, 0..OUTPUT_LINES);
    }
    if !detail.dialogue.is_empty() {
        dialogue(page, &detail.dialogue);
    }
    stderr(page, "stderr", detail);
    for hint in detail.hints.iter().take(MOST_HINTS) {
        page.wrapped(Line::styled(ACCENT.bold(), "hint: ").and(PLAIN, hint));
    }
}

pub fn stderr(page: &mut Page, title: &str, detail: &Detail) {
    if let Some(stderr) = detail.stderr.as_ref().filter(|stderr| !stderr.lines.is_empty()) {
        let end = stderr.lines.len();
        excerpt(page, title, stderr, end.saturating_sub(STDERR_LINES)..end);
    }
}

pub fn excerpt(page: &mut Page, title: &str, excerpt: &Excerpt, shown: std::ops::Range<usize>) {
    let note = match excerpt.lines.len() {
        0 if !excerpt.more => " (empty)",
        _ if shown.start > 0 || excerpt.first_line != 1 => " (the end)",
        _ => "",
    };
    page.clipped(Line::styled(BOLD, title).and(DIM, note));
    let end = shown.end.min(excerpt.lines.len());
    let mut rows: Vec<Row> = (shown.start..end).map(|index| Row::of(excerpt, index)).collect();
    if excerpt.more || end < excerpt.lines.len() {
        rows.push(Row::unnumbered(Line::styled(DIM, "…")));
    }
    listing(page, rows);
}

fn dialogue(page: &mut Page, turns: &[Turn]) {
    let turns = &turns[turns.len().saturating_sub(DIALOGUE_LINES)..];
    let note = if turns[0].number > 1 { " (the end)" } else { "" };
    page.clipped(Line::styled(BOLD, "dialogue").and(DIM, note));
    let row = |turn: &Turn| {
        let speaker = match turn.speaker {
            Speaker::Solution => Line::styled(ACCENT, "  solution: "),
            Speaker::Interactor => Line::styled(DIM, "interactor: "),
        };
        Row { number: Some(turn.number), ..Row::unnumbered(speaker.and(PLAIN, &turn.text)) }
    };
    listing(page, turns.iter().map(row).collect());
}

/// The command that judges the solution again, on one case or on all.
pub fn rerun(page: &mut Page, solution: &SolutionResult, case: Option<&CaseResult>) {
    if solution.rerun.is_empty() {
        return;
    }
    let mut words = solution.rerun.clone();
    let option = match case.map(|case| case.name.clone()) {
        Some(name) if name.starts_with('-') => vec![format!("--case={name}")],
        Some(name) => vec!["--case".to_owned(), name],
        None => Vec::new(),
    };
    let end_of_options = words.iter().position(|word| word == "--").unwrap_or(words.len());
    words.splice(end_of_options..end_of_options, option);
    page.unbroken(Line::styled(BOLD, "rerun: ").and(ACCENT, shell_command(&words)));
}
