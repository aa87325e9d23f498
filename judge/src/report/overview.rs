//! A whole run: what was found about its problems, the table of its solutions, and the total.

use anstyle::Style;

use super::{
    figures, holes,
    line::Line,
    page::{Column, Page},
    solution,
    style::{ACCENT, BAD, BOLD, BROKEN, DIM, GOOD, PLAIN, WARNING},
};
use crate::{
    model::{Finding, Mode, ProblemResult, Results, Severity, SolutionResult, Status},
    text::count,
};

const MESSAGE_LINES: usize = 16;
const MOST_FINDINGS: usize = 40;

/// A problem's name, with the checks that it passed.
pub fn problem_heading(problem: &ProblemResult) -> Line {
    let mut passed: Vec<&str> = Vec::new();
    for finding in problem.findings.iter().filter(|finding| finding.severity == Severity::Passed) {
        if !passed.contains(&&*finding.check) && passed.len() < MOST_FINDINGS {
            passed.push(&finding.check);
        }
    }
    let mut line = Line::styled(BOLD, &problem.problem);
    if problem.cases > 0 {
        line = line.and(DIM, format!("  {}", count(problem.cases, "case")));
    }
    if !passed.is_empty() {
        line = line.and(GOOD, "  passed").and(PLAIN, format!(" {}", passed.join(", ")));
    }
    line
}

/// A problem's name, with how it and its solutions stand.
pub fn index_entry(problem: &ProblemResult, solutions: &[&SolutionResult]) -> Line {
    let checks = problem.findings.iter().map(Finding::status);
    let worst = checks.chain(solutions.iter().map(|it| it.status())).max();
    let (style, word) = status_word(worst.unwrap_or(Status::AsExpected));
    let failed = solutions.iter().filter(|it| it.status() != Status::AsExpected).count();
    let counts = [(failed, "solution"), (problem.holes.len(), "hole")].into_iter();
    let counts =
        counts.filter(|it| it.0 > 0).map(|(number, noun)| format!(" ({})", count(number, noun)));
    Line::styled(BOLD, &problem.problem)
        .and(style, format!(" {word}"))
        .and(DIM, counts.collect::<String>())
}

fn status_word(status: Status) -> (Style, &'static str) {
    match status {
        Status::AsExpected => (GOOD, "OK"),
        Status::Failed => (BAD, "FAILED"),
        Status::CouldNotJudge | Status::Interrupted => (BROKEN, "COULD NOT JUDGE"),
    }
}

/// Holes are shown themselves, in place of the finding that counts them.
pub fn holes_and_findings(page: &mut Page, problem: &ProblemResult, mut notable: Vec<&Finding>) {
    if !problem.holes.is_empty() {
        page.indented(2, |page| holes::write(page, &problem.holes));
        notable.retain(|finding| finding.check != "holes");
    }
    findings(page, notable);
}

pub fn findings(page: &mut Page, mut findings: Vec<&Finding>) {
    // The worst come first, so that they are never the ones left out.
    findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
    page.indented(2, |page| {
        findings.iter().take(MOST_FINDINGS).for_each(|each| finding(page, each));
        page.omitted(findings.len().saturating_sub(MOST_FINDINGS), "more finding");
    });
}

pub fn finding(page: &mut Page, finding: &Finding) {
    let (style, word) = match finding.severity {
        Severity::Passed => (GOOD, "passed"),
        Severity::Note => (ACCENT, "note"),
        Severity::Skipped => (WARNING, "skipped"),
        Severity::Failed => (BAD, "FAILED"),
        Severity::Broken => (BROKEN, "BROKEN"),
    };
    let (first, rest) = finding.message.split_once('\n').unwrap_or((&finding.message, ""));
    let mut line = Line::styled(style, word).and(PLAIN, format!(" {}: {first}", finding.check));
    if let Some(file) = finding.file.as_ref().filter(|file| !first.contains(*file)) {
        line = line.and(DIM, format!(" ({file})"));
    }
    page.wrapped(line);
    page.indented(2, |page| page.message(rest, MESSAGE_LINES));
}

pub fn table(page: &mut Page, solutions: &[SolutionResult]) {
    let is_scored = solutions.iter().any(|solution| solution.score.is_some());
    let score = if is_scored { "score" } else { "" };
    let titles = ["", "solution", "label", "got", score, "slowest", "limit", ""];
    let mut rows = vec![titles.map(|title| Line::styled(DIM, title)).to_vec()];
    for problem in solutions.chunk_by(|a, b| a.problem == b.problem) {
        rows.push(vec![Line::styled(BOLD, &problem[0].problem)]);
        for solution in problem {
            rows.push(table_row(solution));
            rows.extend(group_scores(solution).map(|scores| vec![scores]));
        }
    }
    use Column::{Left, Name, Rest, Right};
    page.table(&[Left, Name, Name, Left, Right, Right, Right, Rest], rows);
}

fn table_row(solution: &SolutionResult) -> Vec<Line> {
    let (style, word) = solution::outcome(solution);
    let label = solution.label.as_deref().unwrap_or_default();
    // The label is in the next column, so the folder that is named after it adds nothing.
    let name = solution.solution.trim_prefix("submissions/");
    let name = name.strip_prefix(label).and_then(|rest| rest.strip_prefix('/')).unwrap_or(name);
    let slowest = figures::slowest(solution);
    let share = slowest.and_then(|case| figures::time_share(solution, case));
    let is_near = solution.cases.iter().any(|case| case.near_limit);
    let cached = match solution.cases.iter().filter(|case| case.cached).count() {
        0 => String::new(),
        cached if cached == solution.cases.len() => "cached".to_owned(),
        cached => format!("{cached} cached"),
    };
    let verdict = match solution.verdict {
        _ if solution.skipped => Line::styled(DIM, "-"),
        verdict if solution.ok => Line::plain(verdict.code()),
        verdict => solution::verdict(verdict),
    };
    vec![
        Line::styled(style, format!("  {word}")),
        Line::plain(name),
        Line::styled(DIM, label),
        verdict,
        Line::plain(figures::total_score(solution).unwrap_or_default()),
        Line::plain(slowest.map_or_default(figures::case_time)),
        Line::styled(if is_near { WARNING } else { PLAIN }, share.unwrap_or_default()),
        Line::styled(WARNING, if is_near { "near limit " } else { "" }).and(DIM, cached),
    ]
}

fn group_scores(solution: &SolutionResult) -> Option<Line> {
    let scores = figures::group_scores(solution);
    (!scores.is_empty()).then(|| Line::spaces(10).and(DIM, scores))
}

/// Why solutions were skipped, once for each reason.
pub fn skipped(page: &mut Page, solutions: &[SolutionResult]) {
    let mut reasons = std::collections::BTreeMap::<&str, usize>::new();
    for solution in solutions.iter().filter(|solution| solution.skipped) {
        *reasons.entry(solution.message.lines().next().unwrap_or_default()).or_default() += 1;
    }
    for (reason, number) in reasons {
        let why = format!(" {}: {reason}", count(number, "solution"));
        page.wrapped(Line::styled(WARNING, "skipped").and(PLAIN, why));
    }
}

/// The whole run in one line.
pub fn total(results: &Results) -> Line {
    let (style, word) = status_word(results.status());
    let skipped = results.results.iter().filter(|solution| solution.skipped).count();
    let good = results.results.iter().filter(|solution| solution.ok).count();
    let judged = count(results.results.len() - skipped, "solution");
    let mut parts = vec![match results.command {
        Mode::Run => format!("{good} of {judged} accepted"),
        Mode::Verify => format!("{good} of {judged} as labelled"),
        Mode::Harden => count(results.problems.iter().map(|it| it.holes.len()).sum(), "hole"),
    }];
    let checks = |severity| {
        let findings = results.problems.iter().flat_map(|problem| &problem.findings);
        findings.filter(|finding| finding.severity == severity).count()
    };
    let counts = [
        (skipped, "solution", "skipped"),
        (checks(Severity::Broken), "check", "broken"),
        (
            if results.command == Mode::Harden { 0 } else { checks(Severity::Failed) },
            "check",
            "failed",
        ),
        (checks(Severity::Skipped), "check", "skipped"),
    ];
    for (number, noun, state) in counts.into_iter().filter(|(number, ..)| *number > 0) {
        parts.push(format!("{} {state}", count(number, noun)));
    }
    parts.extend(results.shard.as_ref().map(|shard| format!("shard {}", shard.partition)));
    Line::styled(style, word).and(PLAIN, format!("  {}", parts.join(", ")))
}
