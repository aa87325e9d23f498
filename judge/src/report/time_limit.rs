//! Which time limits would separate a problem's accepted submissions from its slow ones.
//!
//! This is worked out from the results, so that merged shards give the same as a single run.

use super::{
    figures,
    line::Line,
    overview,
    page::Page,
    style::{DIM, PLAIN},
};
use crate::model::{Finding, Severity, SolutionResult, Verdict};

/// An accepted submission should take at most the first share of the limit, and a slow one the second.
const MARGIN: (f64, f64) = (0.5, 1.5);

/// A submission's slowest case.
struct Slowest<'a> {
    solution: &'a str,
    /// Of its own limit, which has its language's allowance.
    share: f64,
    was_stopped: bool,
}

/// `solutions` are all of one problem's, as `verify` judged them.
pub fn write(page: &mut Page, solutions: &[&SolutionResult]) {
    let is_labelled = |solution: &SolutionResult, label| solution.label.as_deref() == Some(label);
    let by_share = |a: &Slowest, b: &Slowest| a.share.total_cmp(&b.share);
    let accepted = solutions.iter().filter(|it| is_labelled(it, "accepted"));
    let Some(accepted) = accepted.filter_map(|it| Slowest::of(it)).max_by(by_share) else { return };
    let is_slow = |it: &&&SolutionResult| {
        is_labelled(it, "time_limit_exceeded") || it.ok && it.verdict == Verdict::Tle
    };
    let slow = solutions.iter().filter(is_slow).filter_map(|it| Slowest::of(it)).min_by(by_share);

    let limits = solutions.iter().map(|it| it.time_limit_ms).filter(|&it| it > 0.0);
    let (limit, problem) = (limits.fold(f64::MAX, f64::min), &solutions[0].problem);
    let shown = |it: &Slowest| {
        let more = if it.was_stopped { "more than " } else { "" };
        format!("{more}{} ({})", figures::time(it.share * limit), it.solution)
    };
    let (stated, low) = (figures::time(limit), shown(&accepted));
    let range =
        slow.as_ref().map(|slow| match accepted.share < slow.share && !accepted.was_stopped {
            true => {
                format!("any from {low} to {} separates the accepted from the slow", shown(slow))
            }
            false => {
                format!("none separates the accepted, at {low}, from the slow, at {}", shown(slow))
            }
        });
    if let Some(range) = range {
        page.wrapped(
            Line::styled(DIM, format!("{problem}'s time limit is {stated}: ")).and(PLAIN, range),
        );
    }
    let near = [
        (accepted.share > MARGIN.0).then(|| format!("an accepted submission takes {low}")),
        slow.filter(|it| it.share < MARGIN.1)
            .map(|it| format!("a slow one takes only {}", shown(&it))),
    ];
    let near: Vec<_> = near.into_iter().flatten().collect();
    if !near.is_empty() {
        let message = format!("{problem}'s {stated} has little margin: {}", near.join(", and "));
        overview::finding(page, &Finding::new("time limit", Severity::Note, message));
    }
}

impl<'a> Slowest<'a> {
    fn of(result: &'a SolutionResult) -> Option<Self> {
        let stopped = result.cases.iter().find(|it| it.killed && it.verdict == Verdict::Tle);
        let case = stopped.or(figures::slowest(result)).filter(|_| result.time_limit_ms > 0.0)?;
        // One that was stopped as it slept has used little CPU time, and is no less slow for that.
        let share = (case.cpu_ms / result.time_limit_ms).max(stopped.map_or(0.0, |_| MARGIN.1));
        let solution = result.solution.rsplit('/').next().unwrap_or_default();
        Some(Self { solution, share, was_stopped: stopped.is_some() })
    }
}
