//! From a solution's cases to its verdict, its score, and whether that is as expected.

use anyhow::Result;

use super::SolutionRequest;
use crate::{
    check,
    engine::{BuildError, CaseSet, Worker},
    model::{CaseResult, Credit, Limits, SolutionResult, Verdict},
    problem::ROUNDING,
    text::count,
};

pub fn unbuilt(request: &SolutionRequest<'_>, error: &anyhow::Error) -> SolutionResult {
    let mut result = blank(request, request.problem.limits);
    result.message = format!("{error:#}");
    if BuildError::is_unavailable(error) && request.label.is_some() {
        return SolutionResult { skipped: true, ..result };
    }
    result.verdict = match error.downcast_ref() {
        Some(BuildError::Compile(_) | BuildError::NoProgram(_)) => Verdict::Ce,
        _ => Verdict::Je,
    };
    if result.verdict == Verdict::Ce {
        let problem = request.problem;
        // Where less is better, 0 would read as the best score of all.
        let scoring =
            problem.scoring.as_ref().filter(|it| it.has_points && !problem.lower_is_better);
        (result.score, result.max_score) =
            (scoring.map(|_| 0.0), scoring.and_then(|it| it.root.max));
        if let Some(grader) = problem.unused.iter().find(|it| it.is_grader) {
            result.message.insert_str(0, &format!("note: {grader}\n"));
        }
    }
    hold_to_label(request, result)
}

pub fn judged(
    worker: Worker<'_>,
    request: &SolutionRequest<'_>,
    set: &CaseSet,
    limits: Limits,
    cases: Vec<CaseResult>,
    cut_short: bool,
) -> Result<SolutionResult> {
    let problem = request.problem;
    let cases_not_run = set.list.len() - cases.len();
    let mut result = SolutionResult { cases, cases_not_run, ..blank(request, limits) };
    // Cases with no answer never count as passed, but do not spoil those that did.
    let passed_some = result.cases.iter().any(|case| case.verdict == Verdict::Ac);
    result.verdict = result
        .first_failure()
        .map_or(if passed_some { Verdict::Ac } else { Verdict::Na }, |case| case.verdict);

    // A score means nothing unless every case had its chance.
    let ran_all = !cut_short && set.list.len() == problem.case_names().count();
    if let Some(scoring) = problem.scoring.as_ref().filter(|_| ran_all) {
        let score =
            scoring.score(&result.cases, &|args, members| worker.grade(problem, args, members))?;
        if scoring.has_points {
            (result.score, result.max_score, result.groups) =
                (Some(score.points), score.max, score.groups);
        }
        result.verdict = score.verdict.unwrap_or(result.verdict);
        if let Some(fault) = score.fault {
            (result.verdict, result.message) = (Verdict::Je, fault);
        }
    } else if ran_all && result.cases.iter().any(|it| matches!(it.credit, Some(Credit::Points(_))))
    {
        let credits = result.cases.iter().filter_map(|it| it.credit);
        result.score = Some(credits.map(|(Credit::Points(it) | Credit::Fraction(it))| it).sum());
    }

    if set.missing > 0 && result.first_failure().is_none() {
        let message =
            format!("{} could not be made, so it has no verdict", count(set.missing, "case"));
        return Ok(SolutionResult { verdict: Verdict::Na, skipped: true, message, ..result });
    }
    Ok(hold_to_label(request, result))
}

fn hold_to_label(request: &SolutionRequest<'_>, mut result: SolutionResult) -> SolutionResult {
    let Some(label) = &request.label else {
        // Some packages call a partial score AC, and forgive a failed case that scores nothing.
        let has_full_marks =
            result.score.zip(result.max_score).is_some_and(|(score, max)| score >= max - ROUNDING);
        return SolutionResult {
            ok: result.verdict == Verdict::Ac
                && (has_full_marks || result.first_failure().is_none()),
            ..result
        };
    };
    match check::surprise(label, &result) {
        Some(surprise) => {
            (result.surprise, result.surprising_case) = (Some(surprise.message), surprise.case)
        }
        None => result.ok = true,
    }
    result
}

fn blank(request: &SolutionRequest<'_>, limits: Limits) -> SolutionResult {
    SolutionResult {
        problem: request.problem.name.clone(),
        solution: request.name.clone(),
        verdict: Verdict::Na,
        ok: false,
        score: None,
        max_score: None,
        groups: Vec::new(),
        label: request.label.as_ref().map(|label| label.name.clone()),
        surprise: None,
        surprising_case: None,
        message: String::new(),
        skipped: false,
        debug: request.build.debug,
        file: request.build.source.path.display().to_string(),
        rerun: request.rerun.clone(),
        time_limit_ms: limits.time.as_micros() as f64 / 1000.0,
        memory_limit_kib: limits.memory.in_kib(),
        cases_not_run: 0,
        cases: Vec::new(),
    }
}
