//! Holds a problem to its own `invalid_input`, `invalid_output` and `valid_output` folders.

use anyhow::{Context, Result};

use super::each_case::{Flaw, summarise};
use crate::{
    engine::{CaseSet, Reference, Worker},
    model::{Finding, Severity, Verdict},
    problem::{Probe, Problem},
    run::{OpenCase, sealed, sealed_copy},
};

pub fn probes(worker: Worker<'_>, problem: &Problem, _: &CaseSet) -> Result<Vec<Finding>> {
    if problem.probes.is_empty() {
        return Ok(Vec::new());
    }
    let flaws = worker.map(&problem.probes, |worker, probe| flaw(worker, problem, probe))?;
    let mut set = CaseSet::default();
    set.list.extend(problem.probes.iter().map(|it| it.case.clone()));
    let flaws = set.list.iter().zip(flaws).filter_map(|(case, flaw)| Some((case, flaw?)));
    Ok(summarise(&set, ("probes", "as their folders say"), flaws.collect()))
}

fn flaw(
    worker: Worker<'_>,
    problem: &Problem,
    Probe { case, output, is_valid }: &Probe,
) -> Result<Flaw> {
    let failed = |message: String| Ok(Some((Severity::Failed, message)));
    let Some(output) = output else {
        // Its fault may be the very thing that cleaning would remove.
        let case = OpenCase { case, input: sealed_copy(&case.input, true)?, answer: None };
        let lacks_validator = !worker.validators(problem)?.1.is_empty()
            || problem.findings.iter().any(|it| it.check == "inputs");
        return match worker.validate(problem, &case)? {
            Some(_) => Ok(None),
            None if lacks_validator => {
                Ok(Some((Severity::Skipped, "is left to a validator that cannot run".to_owned())))
            }
            None => failed("is accepted as a valid input".to_owned()),
        };
    };
    if !problem.has_answers() {
        return Ok(Some((
            Severity::Skipped,
            "cannot be checked, since the problem has no answers".to_owned(),
        )));
    }
    let judge = worker.case_judge(problem)?;
    let mut case = judge.open(case)?;
    if let Some(cause) = worker.validate(problem, &case)? {
        return failed(format!("has an input that is not valid: {cause}"));
    }
    if case.answer.is_none() {
        let lacks_answer =
            || format!("{} needs an answer beside it, named .ans", case.case.input.display());
        let reference = Reference::build(worker, problem, None)?.with_context(lacks_answer)?;
        case.answer =
            Some(reference.require_answer(worker, &case)?.map_or_else(|| sealed(&[]), Ok)?);
    }
    let decision = worker.check(&judge, &case, &sealed_copy(output, problem.raw_data)?)?;
    match (decision.verdict, is_valid) {
        (Verdict::Je, _) => failed(format!("breaks the checker: {}", decision.message)),
        (Verdict::Ac, false) => failed("has an output that is accepted".to_owned()),
        (Verdict::Ac, true) | (_, false) => Ok(None),
        (_, true) => failed(format!("has an output that is not accepted: {decision}")),
    }
}
