//! Times, sizes and scores as people read them. Saved results may hold any number at all.

use std::time::Duration;

use crate::model::{Bytes, CaseResult, SolutionResult, Verdict, format_duration};

pub fn duration(ms: f64) -> Duration {
    const YEAR_MS: f64 = 365.0 * 86_400_000.0;
    Duration::try_from_secs_f64(ms.clamp(0.0, YEAR_MS) / 1000.0).unwrap_or_default()
}

pub fn time(ms: f64) -> String {
    format_duration(duration(ms))
}

pub fn memory(kib: u64) -> String {
    Bytes::kib(kib).to_string()
}

pub fn case_time(case: &CaseResult) -> String {
    at_least(case.killed && case.verdict != Verdict::Mle, time(case.cpu_ms))
}

pub fn case_memory(case: &CaseResult) -> String {
    at_least(case.killed && case.verdict == Verdict::Mle, memory(case.memory_kib))
}

fn at_least(was_stopped: bool, figure: String) -> String {
    if was_stopped { format!("more than {figure}") } else { figure }
}

/// None when the limit is not known.
pub fn percent(used: f64, limit: f64) -> Option<String> {
    (limit > 0.0).then(|| match used / limit * 100.0 {
        ..1.0 => "<1%".to_owned(),
        percent => format!("{:.0}%", percent.min(99_999.0)),
    })
}

pub fn time_share(solution: &SolutionResult, case: &CaseResult) -> Option<String> {
    let was_stopped = case.killed && case.cpu_ms > solution.time_limit_ms;
    let share = percent(case.cpu_ms, solution.time_limit_ms)?;
    Some(if was_stopped { format!(">{share}") } else { share })
}

pub fn number(value: f64) -> String {
    if value.abs() < 1e15 {
        // Adding zero turns -0 into 0.
        ((value * 1e4).round() / 1e4 + 0.0).to_string()
    } else {
        format!("{value:e}")
    }
}

/// "30/100", or "30" when there is no maximum.
pub fn score(score: f64, maximum: Option<f64>) -> String {
    match maximum {
        Some(maximum) => format!("{}/{}", number(score), number(maximum)),
        None => number(score),
    }
}

pub fn total_score(solution: &SolutionResult) -> Option<String> {
    solution.score.map(|points| score(points, solution.max_score))
}

pub fn slowest(solution: &SolutionResult) -> Option<&CaseResult> {
    solution.cases.iter().rev().max_by(|a, b| a.cpu_ms.total_cmp(&b.cpu_ms))
}

pub fn largest(solution: &SolutionResult) -> Option<&CaseResult> {
    solution.cases.iter().rev().max_by_key(|case| case.memory_kib)
}

/// "small 30/30, large 0/70".
pub fn group_scores(solution: &SolutionResult) -> String {
    let scores = (solution.groups.iter())
        .map(|group| format!("{} {}", group.name, score(group.score, group.max_score)));
    scores.collect::<Vec<_>>().join(", ")
}
