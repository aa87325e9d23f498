//! The report for people at a terminal, and for logs.

use std::{
    io::{self, Write},
    os::fd::AsFd,
};

use anyhow::{Context, Result};
use unicode_width::UnicodeWidthStr;

use super::{
    StatusLine, baseline,
    destination::ignore_closed_pipe,
    diff, evidence,
    line::Line,
    overview,
    page::{Page, UNBOUNDED},
    solution,
    style::BOLD,
    time_limit,
};
use crate::{
    event::{Event, Reporter},
    model::{
        CaseResult, Diff, ExcerptLine, Finding, Mode, ProblemResult, Results, Severity, Status,
    },
};

/// What a listing takes for its line numbers.
const MARGIN: usize = 7;
/// Under `run`, more solutions than this get one line each.
const MOST_IN_FULL: usize = 8;

pub struct Terminal {
    mode: Mode,
    output: Box<dyn Write + Send>,
    width: usize,
    status: StatusLine,
    failed_cases: usize,
    has_printed: bool,
    has_many: bool,
}

impl Terminal {
    /// `to_stderr` is for when another report owns stdout.
    pub fn new(mode: Mode, to_stderr: bool) -> Self {
        let mut terminal = if to_stderr {
            Self::writing_to(mode, anstream::stderr(), width_of(io::stderr()))
        } else {
            Self::writing_to(mode, anstream::stdout(), width_of(io::stdout()))
        };
        terminal.status = StatusLine::new();
        terminal
    }

    /// Writes ANSI-styled lines of at most `width` columns, and shows no progress.
    pub fn writing_to(mode: Mode, output: impl Write + Send + 'static, width: usize) -> Self {
        let (output, status) = (Box::new(output), StatusLine::hidden());
        Self { mode, output, width, status, failed_cases: 0, has_printed: false, has_many: false }
    }

    fn progress(&mut self, problem: &str, solution: &str, result: Option<&CaseResult>) {
        if result.is_some_and(CaseResult::failed) {
            self.failed_cases += 1;
        }
        // Under `verify`, most failures are meant to happen.
        self.status.set_message(&match self.failed_cases {
            failed @ 1.. if self.mode == Mode::Run => {
                format!("({failed} failed) {problem}  {solution}")
            }
            _ => format!("{problem}  {solution}"),
        });
        self.status.advance();
    }

    fn problem(&self, page: &mut Page, problem: &ProblemResult) {
        let findings: Vec<&Finding> = (problem.findings.iter())
            .filter(|finding| finding.severity > Severity::Passed && !baseline::is_change(finding))
            .collect();
        if self.mode == Mode::Harden && self.has_printed {
            page.blank();
        }
        if self.mode != Mode::Run && !baseline::is_placeholder(problem) || !findings.is_empty() {
            page.wrapped(overview::problem_heading(problem));
            overview::holes_and_findings(page, problem, findings);
        }
    }

    fn finish(&self, page: &mut Page, results: &Results) {
        let separate = |page: &mut Page| {
            if self.has_printed || !page.lines.is_empty() {
                page.blank();
            }
        };
        if self.mode == Mode::Verify && !results.results.is_empty() {
            separate(page);
            overview::table(page, &results.results);
            overview::skipped(page, &results.results);
            let problems = results.results.chunk_by(|a, b| a.problem == b.problem);
            let mut limits = Page::new(self.width);
            for solutions in problems.filter(|_| results.shard.is_none()) {
                time_limit::write(&mut limits, &Vec::from_iter(solutions));
            }
            if !limits.lines.is_empty() {
                page.blank();
                page.lines.append(&mut limits.lines);
            }
            for result in results.results.iter().filter(|it| it.status() != Status::AsExpected) {
                separate(page);
                solution::surprise(page, result);
            }
        }
        if self.mode == Mode::Run && self.has_many {
            separate(page);
            solution::one_line_each(page, &results.results);
        }
        for problem in &results.problems {
            let changes: Vec<&Finding> =
                problem.findings.iter().filter(|it| baseline::is_change(it)).collect();
            if !changes.is_empty() {
                separate(page);
                page.wrapped(Line::styled(BOLD, &problem.problem));
                overview::findings(page, changes);
            }
        }
        let says_it_all =
            matches!(&results.results[..], [only] if only.status() == results.status());
        if self.mode == Mode::Verify || !says_it_all || results.shard.is_some() {
            separate(page);
            page.wrapped(overview::total(results));
        }
    }
}

impl Reporter for Terminal {
    fn report(&mut self, event: Event<'_>) -> Result<()> {
        let mut page = Page::new(self.width);
        match event {
            Event::Working(message) => self.status.working(message),
            Event::Idle => self.status = StatusLine::new(),
            Event::Planned { cases } => {
                self.status.set_message("");
                self.status.set_total(cases as u64);
            }
            Event::Case { problem, solution, result } => self.progress(problem, solution, result),
            Event::Problem(problem) => self.problem(&mut page, problem),
            Event::Listed { solutions } => self.has_many = solutions > MOST_IN_FULL,
            Event::Solution(_) if self.mode == Mode::Verify || self.has_many => {}
            Event::Solution(result) => {
                if self.has_printed {
                    page.blank();
                }
                solution::in_full(&mut page, result);
            }
            Event::Finished(results) => {
                self.status = StatusLine::hidden();
                self.finish(&mut page, results);
            }
        }
        if page.lines.is_empty() {
            return Ok(());
        }
        self.has_printed = true;
        let printed = self.status.suspend(|| {
            self.output.write_all(page.to_ansi().as_bytes())?;
            self.output.flush()
        });
        ignore_closed_pipe(printed).context("cannot print the results")
    }
}

/// A case with its evidence, as ANSI-styled lines to print through `anstream`.
pub fn render_case(case: &CaseResult) -> String {
    let mut page = Page::new(width_of(io::stdout()));
    evidence::case(&mut page, case);
    page.to_ansi()
}

/// Whether [`render_case`] leaves out none of the input.
pub fn shows_whole_input(case: &CaseResult) -> bool {
    let fits =
        |line: &ExcerptLine| !line.cut_end && line.text.width() + MARGIN <= width_of(io::stdout());
    let input = case.detail.as_ref().and_then(|detail| detail.input.as_ref());
    input.is_some_and(|input| !input.more && input.lines.iter().all(fits))
}

/// A diff, as ANSI-styled lines to print through `anstream`.
pub fn render_diff(difference: &Diff) -> String {
    let mut page = Page::new(width_of(io::stdout()));
    diff::write(&mut page, difference);
    page.to_ansi()
}

fn width_of(stream: impl AsFd) -> usize {
    match rustix::termios::tcgetwinsize(stream) {
        Ok(size) if size.ws_col > 0 => size.ws_col.into(),
        _ => UNBOUNDED,
    }
}
