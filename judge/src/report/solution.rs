//! One solution: its verdict, its cases and groups, and what went wrong.

use std::collections::BTreeMap;

use anstyle::Style;

use super::{
    evidence, figures,
    line::Line,
    page::{Column, Page},
    style::{self, BAD, BOLD, BROKEN, DIM, GOOD, PLAIN, WARNING},
};
use crate::{
    model::{CaseResult, Credit, SolutionResult, Status, Verdict},
    text::count,
};

/// Up to this many cases are listed one a line.
const FEW_CASES: usize = 8;
const MOST_NAMES: usize = 12;
const MOST_GROUPS: usize = 30;
const MESSAGE_LINES: usize = 24;
const INDENT: usize = 4;

/// Everything that `run` says of a solution.
pub fn in_full(page: &mut Page, solution: &SolutionResult) {
    let code = Line::styled(style::verdict(solution.verdict), format!("{:3} ", solution.verdict));
    page.wrapped(code.then(name(solution)).and(PLAIN, "  ").and(PLAIN, tally(solution)));
    page.indented(INDENT, |page| {
        cases(page, solution);
        groups(page, solution);
        usage(page, solution);
        page.message(&solution.message, MESSAGE_LINES);
        unanswered(page, solution);
        let is_shown_below = |case| case == solution.first_failure();
        for case in solution.cases.iter().filter(|&it| solution.debug && !is_shown_below(Some(it)))
        {
            let title = format!("stderr of {}", case.name);
            case.detail.iter().for_each(|detail| evidence::stderr(page, &title, detail));
        }
        if let Some(case) = solution.first_failure() {
            page.blank();
            evidence::with_rerun(page, solution, case);
        }
    });
}

/// What `run` says of many solutions, with the command that shows the first failure in full.
pub fn one_line_each(page: &mut Page, solutions: &[SolutionResult]) {
    let row = |solution: &SolutionResult| {
        let slowest = figures::slowest(solution).map(figures::case_time);
        let failure = solution.first_failure().map(|it| format!("fails {}", it.name));
        let cause = failure.as_deref().or(solution.message.lines().next());
        vec![
            verdict(solution.verdict),
            Line::plain(&solution.problem),
            Line::styled(BOLD, &solution.solution),
            Line::plain(tally(solution)),
            Line::plain(slowest.unwrap_or_default()),
            Line::styled(DIM, cause.unwrap_or_default()),
        ]
    };
    use Column::{Left, Name, Rest, Right};
    page.table(&[Left, Name, Name, Left, Right, Rest], solutions.iter().map(row).collect());
    if let Some(failed) = solutions.iter().find(|it| !it.ok) {
        evidence::rerun(page, failed, None);
    }
}

/// A solution that was not as expected, under its heading.
pub fn surprise(page: &mut Page, solution: &SolutionResult) {
    let (style, word) = outcome(solution);
    page.wrapped(Line::styled(style, word).and(PLAIN, " ").then(name(solution)));
    page.indented(INDENT, |page| explanation(page, solution));
}

/// Why a solution was not as expected.
pub fn explanation(page: &mut Page, solution: &SolutionResult) {
    if let Some(surprise) = &solution.surprise {
        page.wrapped(Line::styled(WARNING, surprise));
    }
    page.message(&solution.message, MESSAGE_LINES);
    groups(page, solution);
    let case = telling_case(solution);
    if let Some(case) = case {
        evidence::case(page, case);
    }
    evidence::rerun(page, solution, case);
}

/// Why a solution was not as expected, in a few words.
pub fn complaint(solution: &SolutionResult) -> String {
    let meaning = solution.verdict.meaning();
    match (&solution.surprise, telling_case(solution)) {
        _ if solution.skipped => solution.message.clone(),
        (Some(surprise), _) => surprise.clone(),
        (None, Some(case)) => format!("{meaning} on {}", case.name),
        (None, None) => meaning.to_owned(),
    }
}

/// The case that best shows why a solution was not as expected.
fn telling_case(solution: &SolutionResult) -> Option<&CaseResult> {
    let is_named = |case: &&CaseResult| Some(&case.name) == solution.surprising_case.as_ref();
    solution.cases.iter().find(is_named).or_else(|| solution.first_failure())
}

pub fn verdict(verdict: Verdict) -> Line {
    Line::styled(style::verdict(verdict), verdict.code())
}

/// How a solution stands against what was expected of it.
pub fn outcome(solution: &SolutionResult) -> (Style, &'static str) {
    match solution.status() {
        _ if solution.skipped => (WARNING, "skip"),
        Status::AsExpected => (GOOD, "ok"),
        Status::Failed => (BAD, "FAIL"),
        Status::CouldNotJudge | Status::Interrupted => (BROKEN, "ERROR"),
    }
}

fn name(solution: &SolutionResult) -> Line {
    Line::styled(BOLD, format!("{}  {}", solution.problem, solution.solution))
}

/// "12 of 15 cases passed, score 30/100".
pub fn tally(solution: &SolutionResult) -> String {
    let with = |verdict| solution.cases.iter().filter(|case| case.verdict == verdict).count();
    let total = solution.cases.len().saturating_add(solution.cases_not_run);
    let mut parts = vec![match with(Verdict::Ac) {
        _ if solution.skipped => "skipped".to_owned(),
        _ if solution.cases.is_empty() => solution.verdict.meaning().to_owned(),
        passed if passed == total => format!("{} passed", count(total, "case")),
        passed => format!("{passed} of {} passed", count(total, "case")),
    }];
    if with(Verdict::Na) > 0 {
        parts.push(format!("{} with no answer", with(Verdict::Na)));
    }
    if solution.cases_not_run > 0 && !solution.cases.is_empty() {
        parts.push(format!("{} not run", solution.cases_not_run));
    }
    parts.extend(figures::total_score(solution).map(|score| format!("score {score}")));
    parts.join(", ")
}

fn cases(page: &mut Page, solution: &SolutionResult) {
    let is_few = solution.cases.len() <= FEW_CASES;
    let notable: Vec<&CaseResult> = (solution.cases.iter())
        .filter(|case| is_few || case.verdict != Verdict::Ac || case.near_limit)
        .collect();
    if notable.len() <= FEW_CASES {
        let columns = [Column::Left, Column::Name, Column::Right, Column::Right, Column::Rest];
        return page.table(&columns, notable.into_iter().map(case_row).collect());
    }
    let mut by_verdict: BTreeMap<Verdict, Vec<&str>> = BTreeMap::new();
    for case in notable {
        by_verdict.entry(case.verdict).or_default().push(&case.name);
    }
    let rows = by_verdict.into_iter().map(|(kind, names)| {
        let flag = if kind == Verdict::Ac { "near the limit: " } else { "" };
        let more = if names.len() > MOST_NAMES { ", …" } else { "" };
        let listed = names[..names.len().min(MOST_NAMES)].join(", ") + more;
        let total = Line::plain(count(names.len(), "case"));
        vec![verdict(kind), total, Line::styled(WARNING, flag).and(DIM, listed)]
    });
    page.table(&[Column::Left, Column::Right, Column::Rest], rows.collect());
}

fn case_row(case: &CaseResult) -> Vec<Line> {
    let credit = match case.credit {
        Some(Credit::Fraction(share)) => format!("{}%  ", figures::number(share * 100.0)),
        Some(Credit::Points(points)) => format!("{} points  ", figures::number(points)),
        None => String::new(),
    };
    let flag = if case.near_limit { "near the limit  " } else { "" };
    vec![
        verdict(case.verdict),
        Line::plain(&case.name),
        Line::plain(figures::case_time(case)),
        Line::plain(figures::case_memory(case)),
        Line::styled(WARNING, flag).and(PLAIN, credit).and(DIM, &case.message),
    ]
}

pub fn groups(page: &mut Page, solution: &SolutionResult) {
    if solution.groups.is_empty() {
        return;
    }
    let titles = ["group", "", "passed", "score", ""].map(|title| Line::styled(DIM, title));
    let rows = solution.groups.iter().take(MOST_GROUPS).map(|group| {
        vec![
            Line::plain(&group.name),
            verdict(group.verdict),
            Line::plain(format!("{}/{}", group.passed, group.cases)),
            Line::styled(BOLD, figures::score(group.score, group.max_score)),
            Line::styled(DIM, &group.message),
        ]
    });
    let columns = [Column::Name, Column::Left, Column::Right, Column::Right, Column::Rest];
    page.table(&columns, [titles.to_vec()].into_iter().chain(rows).collect());
    page.omitted(solution.groups.len().saturating_sub(MOST_GROUPS), "more group");
}

/// The slowest case and the peak memory, against the limits.
pub fn usage(page: &mut Page, solution: &SolutionResult) {
    let (Some(slowest), Some(largest)) = (figures::slowest(solution), figures::largest(solution))
    else {
        return;
    };
    let figure =
        |title, used: String, limit: String, percent: Option<String>, case: &CaseResult| {
            let share = percent.map_or_default(|percent| format!(" of {limit} ({percent})"));
            Line::styled(DIM, title).and(PLAIN, used).and(DIM, format!("{share} on {}", case.name))
        };
    let (time_limit, memory_limit) = (solution.time_limit_ms, solution.memory_limit_kib);
    let time = figure(
        "slowest: ",
        figures::case_time(slowest),
        figures::time(time_limit),
        figures::time_share(solution, slowest),
        slowest,
    );
    let memory = figure(
        "peak memory: ",
        figures::case_memory(largest),
        figures::memory(memory_limit),
        figures::percent(largest.memory_kib as f64, memory_limit as f64),
        largest,
    );
    page.wrapped(time);
    page.wrapped(memory);
}

/// Cases with no answer are run for the sake of their output.
fn unanswered(page: &mut Page, solution: &SolutionResult) {
    let mut cases = solution.cases.iter().filter(|case| case.verdict == Verdict::Na);
    for case in cases.by_ref().take(FEW_CASES) {
        page.blank();
        evidence::case(page, case);
    }
    page.omitted(cases.count(), "more unanswered case");
}
