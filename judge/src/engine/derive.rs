//! Finds the time limit of a package that states none, by timing its submissions.

use std::time::Duration;

use anyhow::{Context, Result};

use super::{Engine, Entrant, Prepared, Rules};
use crate::{
    build::Order,
    model::{Finding, Severity, Verdict, format_duration},
    problem::{DerivedTimeLimit, Submission},
};

/// How long a submission may take while it is being timed.
const CEILING: Duration = Duration::from_secs(60);

impl Engine {
    pub(super) fn derive_time_limit(
        &self,
        prepared: &mut Prepared,
        rule: DerivedTimeLimit,
    ) -> Result<()> {
        prepared.problem.limits.time = CEILING;
        let counts = |submission: &&Submission| {
            let expectation = &submission.expectation;
            let is_in_time = if rule.counts_wrong_submissions {
                !expectation.permits(Verdict::Tle)
            } else {
                expectation.must_pass()
            };
            is_in_time && !submission.ignored_for_time_limit
        };
        let entrant = |submission: &Submission| Entrant {
            problem: prepared,
            name: submission.name.clone(),
            order: Order::plain(&submission.source, &prepared.problem),
            expectation: Some(submission.expectation.clone()),
            rerun: Vec::new(),
        };
        let entrants: Vec<_> =
            prepared.problem.submissions.iter().filter(counts).map(entrant).collect();
        let results = self.hold_contest(
            &entrants,
            Rules { fail_fast: false, all_cases: false, reuse: true, public: false },
        )?;

        let runs =
            results.iter().flat_map(|result| result.cases.iter().map(move |case| (result, case)));
        let (result, slowest) = (runs.filter(|(_, case)| !case.killed))
            .max_by(|(_, a), (_, b)| a.cpu_ms.total_cmp(&b.cpu_ms))
            .context("the package states no time limit, and no accepted submission runs here to derive one from; pass --time-limit")?;
        let slowest_time = Duration::from_secs_f64(slowest.cpu_ms / 1000.0);
        let steps = (slowest_time.as_secs_f64() * rule.multiplier / rule.resolution.as_secs_f64())
            .ceil()
            .max(1.0);
        let limit = Duration::try_from_secs_f64(rule.resolution.as_secs_f64() * steps)
            .context("the derived time limit is out of range")?;
        let message = format!(
            "not stated; derived as {} from {} times the {} that {} took on {}",
            format_duration(limit),
            rule.multiplier,
            format_duration(slowest_time),
            result.solution,
            slowest.name
        );
        prepared.problem.limits.time = limit;
        prepared.findings.push(Finding::new("time limit", Severity::Note, message));
        Ok(())
    }
}
