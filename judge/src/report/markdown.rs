//! A run as Markdown of bounded size, for a CI system's summary page.

use super::{escape::safe, figures, overview, page::Page, solution};
use crate::model::{Results, Severity, SolutionResult, Status};

const CUT: &str = "\n_The rest does not fit here. See the step's log._\n";
const TABLE_HEAD: &str = "\n| | Problem | Solution | Label | Verdict | Cases | Slowest | Groups |\n\
                          |---|---|---|---|---|---|--:|---|\n";

/// At most `room` bytes. What went wrong comes first, so that it is the last to be left out.
pub fn summary(results: &Results, room: usize) -> String {
    let title = format!("\n### judge: {}\n", inline(&overview::total(results).to_plain()));
    let findings = results.problems.iter().filter_map(|problem| {
        let notable = problem.findings.iter().filter(|it| it.severity > Severity::Passed);
        let notable: Vec<_> = notable.collect();
        (!notable.is_empty()).then(|| {
            code_block(|page| {
                page.wrapped(overview::problem_heading(problem));
                overview::holes_and_findings(page, problem, notable);
            })
        })
    });
    let surprises = (results.results.iter())
        .filter(|result| result.status() != Status::AsExpected)
        .map(|result| code_block(|page| solution::surprise(page, result)));
    let head = (!results.results.is_empty()).then(|| TABLE_HEAD.to_owned());
    let table = head.into_iter().chain(results.results.iter().map(table_row));

    let mut summary = String::new();
    for part in [title].into_iter().chain(findings).chain(surprises).chain(table) {
        if summary.len() + part.len() + CUT.len() > room {
            return if CUT.len() <= room { summary + CUT } else { summary };
        }
        summary += &part;
    }
    summary
}

fn table_row(result: &SolutionResult) -> String {
    let slowest = figures::slowest(result).map(|case| match figures::time_share(result, case) {
        Some(share) => format!("{} ({share})", figures::case_time(case)),
        None => figures::case_time(case),
    });
    let mark = match result.status() {
        _ if result.skipped => "⚠️",
        Status::AsExpected => "✅",
        _ => "❌",
    };
    let cells = [
        mark,
        &result.problem,
        &result.solution,
        result.label.as_deref().unwrap_or_default(),
        result.verdict.code(),
        &solution::tally(result),
        &slowest.unwrap_or_default(),
        &figures::group_scores(result),
    ];
    format!("| {} |\n", cells.map(inline).join(" | "))
}

fn code_block(write: impl FnOnce(&mut Page)) -> String {
    let text = Page::plain(write);
    let longest_run = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("\n{fence}text\n{text}{fence}\n")
}

fn inline(text: &str) -> String {
    let mut escaped = String::new();
    for character in safe(text).chars() {
        if character.is_ascii_punctuation() && !",/-%".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}
