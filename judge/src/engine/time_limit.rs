//! Finds the time limit of a package that states none, by timing its submissions.

use std::time::Duration;

use anyhow::{Context, Result};

use super::{BatchOptions, CaseSet, SolutionRequest, Worker};
use crate::{
    build::BuildRequest,
    model::{Finding, Limits, Severity, Verdict, format_duration},
    problem::{Problem, Submission},
};

/// How long a submission may take while it is being timed.
pub const CEILING: Duration = Duration::from_secs(60);

impl Worker<'_> {
    /// `at_hand` are cases that need not be gathered again, if they are all of them.
    pub fn derive_time_limit(self, problem: &mut Problem, at_hand: &CaseSet) -> Result<()> {
        let Some(rule) = problem.derived_time_limit else { return Ok(()) };
        let is_whole = at_hand.wanted() == problem.case_names().count();
        let gathered = (!is_whole).then(|| self.gather_cases(problem, &|_| true)).transpose()?;
        let timed =
            Problem { limits: Limits { time: CEILING, ..problem.limits }, ..problem.clone() };
        let counts = |Submission { label, ignored_for_time_limit, .. }: &&Submission| {
            let is_in_time = if rule.counts_wrong_submissions {
                !label.permits(Verdict::Tle)
            } else {
                label.must_pass()
            };
            is_in_time && !ignored_for_time_limit
        };
        let request = |submission: &Submission| SolutionRequest {
            problem: &timed,
            cases: Ok(gathered.as_ref().unwrap_or(at_hand)),
            name: submission.name.clone(),
            build: BuildRequest::plain(&submission.source, problem),
            label: Some(submission.label.clone()),
            rerun: Vec::new(),
        };
        let requests: Vec<_> = problem.submissions.iter().filter(counts).map(request).collect();
        let results =
            self.judge_all(&requests, BatchOptions { reuse: true, ..BatchOptions::default() })?;

        let runs =
            results.iter().flat_map(|result| result.cases.iter().map(move |case| (result, case)));
        let (result, slowest) = (runs.filter(|(_, case)| !case.killed))
            .max_by(|(_, a), (_, b)| a.cpu_ms.total_cmp(&b.cpu_ms))
            .context("the package states no time limit, and no accepted submission runs here to derive one from; pass --time-limit")?;
        let (seconds, step) = (slowest.cpu_ms / 1000.0, rule.resolution.as_secs_f64());
        problem.limits.time =
            Duration::try_from_secs_f64(step * (seconds * rule.multiplier / step).ceil().max(1.0))
                .context("the derived time limit is out of range")?;
        let message = format!(
            "not stated; derived as {} from {} times the {} that {} took on {}",
            format_duration(problem.limits.time),
            rule.multiplier,
            format_duration(Duration::from_secs_f64(seconds)),
            result.solution,
            slowest.name
        );
        problem.findings.push(Finding::new("time limit", Severity::Note, message));
        Ok(())
    }
}
