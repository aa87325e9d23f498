//! From a solution's cases to its verdict, its score, and whether that is as expected.

use super::Entrant;
use crate::{
    build::CompileError,
    check,
    language::Unavailable,
    model::{CaseResult, Limits, SolutionResult, Verdict},
    problem::ROUNDING,
    text::count,
};

pub fn unbuilt(entrant: &Entrant<'_>, error: &anyhow::Error) -> SolutionResult {
    let mut result = blank(entrant, entrant.problem.problem.limits);
    result.message = format!("{error:#}");
    if error.is::<Unavailable>() && entrant.expectation.is_some() {
        return SolutionResult { skipped: true, ..result };
    }
    result.verdict = if error.is::<CompileError>() { Verdict::Ce } else { Verdict::Je };
    hold_to_label(entrant, result)
}

pub fn judged(
    entrant: &Entrant<'_>,
    limits: Limits,
    cases: Vec<CaseResult>,
    cut_short: bool,
) -> SolutionResult {
    let problem = entrant.problem;
    let cases_not_run = problem.cases.len() - cases.len();
    let mut result = SolutionResult { cases, cases_not_run, ..blank(entrant, limits) };
    // Cases with no answer never count as passed, but do not spoil those that did.
    let passed_some = result.cases.iter().any(|case| case.verdict == Verdict::Ac);
    result.verdict = result
        .first_failure()
        .map_or(if passed_some { Verdict::Ac } else { Verdict::Na }, |case| case.verdict);

    // A score means nothing unless every case had its chance.
    let ran_all = !cut_short && problem.cases.len() == problem.problem.case_names().count();
    if let Some(scoring) = problem.problem.scoring.as_ref().filter(|_| ran_all) {
        let score = scoring.score(&result.cases);
        (result.score, result.max_score, result.groups) =
            (Some(score.points), score.max, score.groups);
        result.verdict = score.verdict.unwrap_or(result.verdict);
        if let Some(fault) = score.fault {
            (result.verdict, result.message) = (Verdict::Je, fault);
        }
    }

    if problem.missing > 0 && result.first_failure().is_none() {
        let message =
            format!("{} could not be made, so it has no verdict", count(problem.missing, "case"));
        return SolutionResult { verdict: Verdict::Na, skipped: true, message, ..result };
    }
    hold_to_label(entrant, result)
}

fn hold_to_label(entrant: &Entrant<'_>, mut result: SolutionResult) -> SolutionResult {
    let Some(expectation) = &entrant.expectation else {
        // Some packages call a partial score AC, and forgive a failed case that scores nothing.
        let has_full_marks =
            result.score.zip(result.max_score).is_some_and(|(score, max)| score >= max - ROUNDING);
        return SolutionResult {
            ok: result.verdict == Verdict::Ac
                && (has_full_marks || result.first_failure().is_none()),
            ..result
        };
    };
    match check::surprise(expectation, &result) {
        Some(surprise) => {
            (result.surprise, result.surprising_case) = (Some(surprise.message), surprise.case)
        }
        None => result.ok = true,
    }
    result
}

fn blank(entrant: &Entrant<'_>, limits: Limits) -> SolutionResult {
    SolutionResult {
        problem: entrant.problem.problem.name.clone(),
        solution: entrant.name.clone(),
        verdict: Verdict::Na,
        ok: false,
        score: None,
        max_score: None,
        groups: Vec::new(),
        label: entrant.expectation.as_ref().map(|expectation| expectation.label.clone()),
        surprise: None,
        surprising_case: None,
        message: String::new(),
        skipped: false,
        file: entrant.order.source.path.display().to_string(),
        rerun: entrant.rerun.clone(),
        time_limit_ms: limits.time.as_micros() as f64 / 1000.0,
        memory_limit_kib: limits.memory.in_kib(),
        cases_not_run: 0,
        cases: Vec::new(),
    }
}
