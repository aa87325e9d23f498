//! Finds the time limit of a package that states none, by timing its submissions.

use std::time::Duration;

use anyhow::{Context, Result};

use super::{BatchOptions, CaseSet, SolutionRequest, Worker};
use crate::{
    build::BuildRequest,
    check::covers,
    model::{Finding, Limits, Severity, Verdict, format_duration},
    problem::{Case, DerivedTimeLimit, Problem, Submission},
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
        let whole = gathered.as_ref().unwrap_or(at_hand);
        let some_cases = |submission: &Submission| {
            let is_timed = |case: &&Case| bounds_the_limit(rule, submission, case);
            CaseSet::of(whole.list.iter().filter(is_timed).cloned().collect())
        };
        let sets: Vec<_> = problem.submissions.iter().map(|it| (it, some_cases(it))).collect();
        let sets = sets.iter().filter(|(_, set)| !set.list.is_empty());
        let requests = sets.map(|(submission, set)| SolutionRequest {
            problem: &timed,
            // The whole set is hashed only once.
            cases: Ok(if set.list.len() == whole.list.len() { whole } else { set }),
            name: submission.name.clone(),
            build: BuildRequest::plain(&submission.source, problem),
            label: Some(submission.label.clone()),
            rerun: Vec::new(),
        });
        let requests: Vec<_> = requests.collect();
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

/// Whether the submission must finish this case in time.
fn bounds_the_limit(derived: DerivedTimeLimit, submission: &Submission, case: &Case) -> bool {
    let mut rules = submission.label.rules.iter().filter(|rule| covers(rule, &case.name));
    if submission.ignored_for_time_limit || rules.clone().any(|it| it.ignored_for_time_limit) {
        false
    } else if derived.counts_wrong_submissions {
        rules.any(|rule| !rule.permitted.contains(&Verdict::Tle))
    } else {
        submission.label.must_pass()
    }
}
