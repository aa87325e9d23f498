//! One self-contained page, with no script.
//!
//! A cell of the grid is one small element, and the browser lays out only the rows in view, which
//! keeps 100,000 results usable. Evidence waits in popovers, laid out as in the terminal.

use std::{
    collections::{BTreeSet, HashMap},
    io::{self, Write},
};

use anstyle::Style;
use askama::Template;

use super::{
    escape::safe,
    evidence, figures,
    line::Line,
    overview,
    page::Page,
    solution,
    style::{self, BOLD},
    time_limit,
};
use crate::model::{
    CaseResult, Mode, ProblemResult, Results, Severity, SolutionResult, Status, Verdict,
};

const TEXT_WIDTH: usize = 130;
/// A grid of more cases has small cells and no names above them.
const MOST_NAMED_CASES: usize = 40;
const FAILURES_IN_FULL: usize = 5;
const DENSE_COLUMNS: usize = 100;
/// The plot runs to this many percent of the time limit.
const PLOT_PERCENT: f64 = 160.0;
const PLOT_STEPS: f64 = 400.0;
/// Past this much evidence, a cell has only its tooltip.
const EVIDENCE_BYTES: usize = 16 << 20;

#[derive(Template)]
#[template(path = "report.html", whitespace = "suppress")]
struct Document {
    title: String,
    total: Text,
    legend: Vec<Verdict>,
    /// Distances along the plot, in percent of its width, with their labels.
    ticks: [(f64, &'static str); 4],
    /// What went wrong, which the page opens with.
    failures: Vec<Text>,
    problems: Vec<Section>,
    popovers: Popovers,
}

/// Pieces of text, each with its CSS class.
#[derive(Template)]
#[template(path = "text.html", whitespace = "suppress")]
struct Text {
    spans: Vec<(&'static str, String)>,
}

struct Section {
    /// Its line in the index.
    entry: Text,
    heading: Text,
    findings: Option<Text>,
    /// Empty when the grid is dense.
    case_names: Vec<String>,
    is_dense: bool,
    columns: usize,
    rows: Vec<Row>,
}

struct Row {
    name: String,
    standing: Text,
    popover: Option<usize>,
    cells: Vec<Cell>,
    /// Each dot's distance along the plot, in percent of its width.
    dots: Vec<(f64, Verdict)>,
    slowest: String,
}

struct Cell {
    verdict: Verdict,
    near_limit: bool,
    tooltip: String,
    /// Set after cases that were not run, to keep the columns in step.
    column: Option<usize>,
    popover: Option<usize>,
}

#[derive(Default)]
struct Popovers {
    /// As markup, which takes less memory than their pieces.
    texts: Vec<String>,
    bytes: usize,
    left_out: usize,
}

pub fn write(results: &Results, output: &mut dyn Write) -> io::Result<()> {
    let mut popovers = Popovers::default();
    // Every solution gets its summary and first failure before any case gets its own evidence.
    let summaries: Vec<_> = (results.results.iter())
        .map(|result| popovers.add(|page| solution::in_full(page, result)))
        .collect();
    let problems = by_problem(results).into_iter().map(|(problem, members)| {
        let members = members.into_iter().map(|at| (&results.results[at], summaries[at]));
        let is_whole = results.command == Mode::Verify && results.shard.is_none();
        section(&problem, members.collect(), is_whole, &mut popovers)
    });
    let cases = results.results.iter().flat_map(|result| &result.cases);
    let ticks = [(0.0, "0"), (50.0, "50%"), (100.0, "limit"), (150.0, "150%")];
    let document = Document {
        legend: Vec::from_iter(cases.map(|case| case.verdict).collect::<BTreeSet<_>>()),
        ticks: ticks.map(|(percent, label)| (percent * 100.0 / PLOT_PERCENT, label)),
        title: overview::total(results).to_plain(),
        total: Text::of_lines(&[overview::total(results)]),
        failures: failures(results),
        problems: problems.collect(),
        popovers,
    };
    writeln!(output, "{document}")
}

/// The first few in full. The index leads to the rest.
fn failures(results: &Results) -> Vec<Text> {
    let problems = results.problems.iter().filter_map(|problem| {
        let failed = problem.findings.iter().filter(|it| it.severity >= Severity::Failed);
        let failed: Vec<_> = failed.collect();
        (!failed.is_empty()).then(|| {
            Text::of(|page| {
                page.wrapped(Line::styled(BOLD, &problem.problem));
                overview::findings(page, failed);
            })
        })
    });
    let surprises = results.results.iter().filter(|it| it.status() != Status::AsExpected);
    let surprises = surprises.map(|result| Text::of(|page| solution::surprise(page, result)));
    problems.take(FAILURES_IN_FULL).chain(surprises.take(FAILURES_IN_FULL)).collect()
}

/// Each problem, with the positions of its solutions.
fn by_problem(results: &Results) -> Vec<(ProblemResult, Vec<usize>)> {
    let mut problems: Vec<_> = results.problems.iter().map(|it| (it.clone(), Vec::new())).collect();
    let mut places: HashMap<_, _> =
        results.problems.iter().map(|it| &it.problem).zip(0..).collect();
    for (position, result) in results.results.iter().enumerate() {
        let place = *places.entry(&result.problem).or_insert_with(|| {
            let problem = ProblemResult { problem: result.problem.clone(), ..Default::default() };
            problems.push((problem, Vec::new()));
            problems.len() - 1
        });
        problems[place].1.push(position);
    }
    problems
}

fn section(
    problem: &ProblemResult,
    members: Vec<(&SolutionResult, Option<usize>)>,
    shows_time_limits: bool,
    popovers: &mut Popovers,
) -> Section {
    let solutions: Vec<_> = members.iter().map(|member| member.0).collect();
    let names = case_names(solutions.iter().copied());
    let places: HashMap<&str, usize> = names.iter().copied().zip(0..).collect();
    let is_dense = names.len() > MOST_NAMED_CASES;
    let columns = names.len().clamp(1, DENSE_COLUMNS);
    let rows = members.into_iter().map(|(result, popover)| {
        let mut next = 0;
        let mut cases: Vec<_> = result.cases.iter().map(|it| (places[&*it.name], it)).collect();
        cases.sort_by_key(|&(place, _)| place);
        let cells = cases.into_iter().map(|(place, case)| {
            let follows = std::mem::replace(&mut next, place + 1) == place;
            cell(result, case, (!follows).then_some(place % columns + 1), popovers)
        });
        row(result, popover, cells.collect())
    });
    let notable: Vec<_> =
        problem.findings.iter().filter(|it| it.severity > Severity::Passed).collect();
    let findings = Text::of(|page| {
        overview::holes_and_findings(page, problem, notable);
        if shows_time_limits {
            page.indented(2, |page| time_limit::write(page, &solutions));
        }
    });
    Section {
        entry: Text::of_lines(&[overview::index_entry(problem, &solutions)]),
        heading: Text::of_lines(&[overview::problem_heading(problem)]),
        rows: rows.collect(),
        findings: (!findings.spans.is_empty()).then_some(findings),
        case_names: names.iter().filter(|_| !is_dense).map(|name| safe(name)).collect(),
        is_dense,
        columns,
    }
}

/// In case order if any solution ran them all, else in natural order.
fn case_names<'a>(solutions: impl Iterator<Item = &'a SolutionResult> + Clone) -> Vec<&'a str> {
    let names = |solution: &'a SolutionResult| solution.cases.iter().map(|case| case.name.as_str());
    let all: BTreeSet<&str> = solutions.clone().flat_map(names).collect();
    let mut complete = solutions.filter(|solution| solution.cases.len() == all.len());
    match complete.find(|it| names(it).collect::<BTreeSet<_>>() == all) {
        Some(solution) => names(solution).collect(),
        None => {
            let mut all = Vec::from_iter(all);
            all.sort_by(|a, b| natord::compare(a, b));
            all
        }
    }
}

fn row(result: &SolutionResult, popover: Option<usize>, cells: Vec<Cell>) -> Row {
    let (style, word) = solution::outcome(result);
    let label = result.label.as_ref().map_or_default(|label| format!(", labelled {label}"));
    let mut standing = vec![
        Line::styled(style, format!("{word} "))
            .and(BOLD, if result.skipped { "" } else { result.verdict.code() })
            .and(style::DIM, format!(" {}{label}", solution::tally(result))),
    ];
    if !result.groups.is_empty() {
        standing.push(Line::styled(style::DIM, figures::group_scores(result)));
    }
    // Dots that would cover each other are drawn once.
    let steps: BTreeSet<(Verdict, u32)> = (result.cases.iter())
        .filter(|_| result.time_limit_ms > 0.0)
        .map(|case| {
            let along = case.cpu_ms / result.time_limit_ms * 100.0 / PLOT_PERCENT;
            (case.verdict, (along.clamp(0.0, 1.0) * PLOT_STEPS).round() as u32)
        })
        .collect();
    let dot = |(verdict, step)| (f64::from(step) * 100.0 / PLOT_STEPS, verdict);
    let slowest = figures::slowest(result).map(|case| match result.time_limit_ms {
        limit if limit > 0.0 => format!("{} of {}", figures::case_time(case), figures::time(limit)),
        _ => figures::case_time(case),
    });
    Row {
        name: safe(&result.solution),
        standing: Text::of_lines(&standing),
        popover,
        cells,
        dots: steps.into_iter().map(dot).collect(),
        slowest: slowest.unwrap_or_default(),
    }
}

fn cell(
    result: &SolutionResult,
    case: &CaseResult,
    column: Option<usize>,
    popovers: &mut Popovers,
) -> Cell {
    let (time, memory) = (figures::case_time(case), figures::case_memory(case));
    let mut tooltip = format!("{}: {}, {time}, {memory}", safe(&case.name), case.verdict);
    tooltip += if case.near_limit { ", near the limit" } else { "" };
    tooltip += if case.cached { ", cached" } else { "" };
    let popover = match case.verdict {
        Verdict::Ac => None,
        _ => popovers.add(|page| evidence::with_rerun(page, result, case)),
    };
    Cell { verdict: case.verdict, near_limit: case.near_limit, tooltip, column, popover }
}

impl Popovers {
    fn add(&mut self, write: impl FnOnce(&mut Page)) -> Option<usize> {
        if self.bytes > EVIDENCE_BYTES {
            self.left_out += 1;
            return None;
        }
        let text = Text::of(write).to_string();
        self.bytes += text.len();
        self.texts.push(text);
        Some(self.texts.len() - 1)
    }
}

impl Text {
    fn of(write: impl FnOnce(&mut Page)) -> Self {
        let mut page = Page::new(TEXT_WIDTH);
        write(&mut page);
        Self::of_lines(&page.lines)
    }

    fn of_lines(lines: &[Line]) -> Self {
        let mut spans = Vec::new();
        for line in lines {
            if !spans.is_empty() {
                spans.push(("", "\n".to_owned()));
            }
            spans.extend(line.finished_spans().map(|(style, text)| (class(style), text)));
        }
        Self { spans }
    }
}

fn class(style: Style) -> &'static str {
    const CLASSES: [(Style, &str); 12] = [
        (BOLD, "bold"),
        (style::DIM, "dim"),
        (style::GOOD, "good"),
        (style::BAD, "bad"),
        (style::WARNING, "warning"),
        (style::BROKEN, "broken"),
        (style::ACCENT, "accent"),
        (style::ACCENT.bold(), "accent bold"),
        (style::EXPECTED, "old"),
        (style::EXPECTED_TOKEN, "old token"),
        (style::ACTUAL, "new"),
        (style::ACTUAL_TOKEN, "new token"),
    ];
    CLASSES.iter().find(|entry| entry.0 == style).map_or("", |entry| entry.1)
}
