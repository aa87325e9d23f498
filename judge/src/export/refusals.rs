//! What a problem may have and a format cannot hold, as far as the `Problem` alone tells.

use super::Target;
use crate::{
    model::{Severity, Verdict},
    problem::{Passes, Problem, Protocol},
};

/// Each names the thing, the cause and the way out.
pub fn refusals(problem: &Problem, target: Target) -> Vec<String> {
    let mut found = Vec::new();
    let mut refuse = |applies: bool, why: &str| found.extend(applies.then(|| why.to_owned()));

    refuse(problem.case_names().next().is_none(), "it has no cases; add one with `judge add`");
    problem.unfinished.iter().for_each(|cause| refuse(true, cause));
    for finding in &problem.findings {
        refuse(finding.severity >= Severity::Failed, &finding.message);
    }
    let needs_more =
        problem.cases.iter().find(|it| !it.solution_args.is_empty() || !it.files.is_empty());
    if let Some(case) = needs_more {
        let why = format!("{} gives solutions arguments or files; use --format icpc", case.name);
        refuse(target != Target::Icpc, &why);
    }
    if target == Target::Pairs {
        return found;
    }

    let is_chained = matches!(problem.passes, Passes::Chained { .. });
    let has_grader =
        problem.grader.is_some() || problem.submissions.iter().any(|it| it.source.grader.is_some());
    for (applies, what) in [
        (is_chained, "Polygon's passes"),
        (has_grader, "a grader that is built with each solution"),
        (
            problem.cases.iter().any(|it| !it.own_validator_args.is_empty()),
            "other arguments for each validator",
        ),
        (problem.is_only_scored, "an `objective`"),
        (
            problem.passes != Passes::One && target != Target::Icpc,
            "several passes in the legacy format",
        ),
        (problem.custom_grader.is_some() && target == Target::Icpc, "a custom grader in 2025-09"),
    ] {
        refuse(
            applies,
            &format!(
                "a package cannot be given {what}; use --format pairs, and set that up at the judge"
            ),
        );
    }

    let legacy = target == Target::IcpcLegacy;
    for file in problem.input_file.iter().chain(&problem.output_file) {
        let why = "but a package has only the standard streams; use those, or --format pairs";
        refuse(true, &format!("solutions use the file {file}, {why}"));
    }
    let judges = || problem.checkers.iter().chain(&problem.interactor);
    refuse(
        problem.interactor.is_some()
            && !problem.checkers.is_empty()
            && judges().any(|it| it.protocol == Protocol::Icpc),
        "it has an interactor and a checker, but under the icpc protocol one program does both; join them",
    );
    refuse(
        !legacy && problem.checkers.len() > 1,
        "it has several checkers, but 2025-09 takes one; use --format icpc-legacy",
    );
    refuse(
        !legacy && problem.scoring.as_ref().is_some_and(|it| it.decides_verdict),
        "it is scored by the legacy grader, which 2025-09 lacks; use --format icpc-legacy",
    );
    refuse(
        legacy && problem.overlay.as_ref().is_some_and(|it| it.join("default").is_dir()),
        "the legacy format has no include/default; use --format icpc",
    );
    let solutions = problem.submissions.iter().map(|it| &it.source);
    refuse(
        legacy && problem.helpers().chain(solutions).any(|it| !it.constants.is_empty()),
        "the legacy format has no constants; use --format icpc",
    );
    for submission in &problem.submissions {
        let (name, label) = (&submission.name, &submission.label);
        refuse(
            label.rules.iter().any(|rule| rule.required.contains(&Verdict::Ce)),
            &format!("{name} must not compile, and no package has that label; move it away"),
        );
        refuse(
            legacy && label.rules.iter().any(|it| it.cases.is_some() || it.message.is_some()),
            &format!("the label of {name} names cases or a message; use --format icpc"),
        );
    }
    found
}
