//! `add`: makes a case of an input, once it is known to be valid and its answer to be right.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use super::store::{Slot, Undo};
use crate::{
    check::Decision,
    engine::{Reference, Worker, clean_input},
    model::Verdict,
    problem::{Problem, Source},
    run::{OpenCase, contents, sealed, spooled},
};

#[derive(Clone)]
pub enum Expected {
    FromReference,
    /// The reference must agree with it, if there is one.
    Given(Vec<u8>),
    /// A checker has judged the input with an empty answer, and there is no reference to give another.
    Unused,
}

pub struct Added {
    pub files: [PathBuf; 2],
    /// As it was stored.
    pub answer: Vec<u8>,
    /// The reference that gave the answer, or agreed with it.
    pub reference: Option<String>,
    /// Remarks, such as a case that has the same input.
    pub notes: Vec<String>,
}

/// The reference and the given answer do not agree.
#[derive(Debug, thiserror::Error)]
#[error("the reference {reference} disagrees with the expected output: {}", decision.message)]
pub struct Disagreement {
    reference: String,
    pub decision: Decision,
}

pub fn add(
    worker: Worker<'_>,
    problem: &Problem,
    slot: &Slot,
    input: Vec<u8>,
    expected: Expected,
    brute_force: Option<&Source>,
) -> Result<Added> {
    let (case, input) = (problem.unstored_case(&slot.name), clean_input(problem, input));
    let mut case = OpenCase::unanswered(&case, &input)?;
    if let Some(cause) = worker.validate(problem, &case)? {
        bail!("the input is not valid: {cause}");
    }

    let (judge, reference) =
        (worker.case_judge(problem)?, Reference::build(worker, problem, brute_force)?);
    let computed =
        reference.as_ref().map(|it| it.require_answer(worker, &case)).transpose()?.flatten();
    let answer = match (expected, computed) {
        (Expected::Given(expected), computed) => {
            let expected = spooled(&expected[..], problem.raw_data)?;
            let check = |answer, output| {
                worker.check(&judge, &case.with_answer(answer)?, &sealed(&contents(output)?)?)
            };
            let own = check(&expected, &expected)?;
            ensure!(
                own.verdict == Verdict::Ac || !problem.has_answers(),
                "the answer is not accepted: {own}"
            );
            // With a checker, two answers may differ and both be right, so each must pass against the other.
            for (reference, computed) in reference.iter().zip(&computed) {
                for decision in [check(computed, &expected)?, check(&expected, computed)?] {
                    ensure!(decision.verdict != Verdict::Je, "{}", decision.message);
                    ensure!(
                        decision.verdict == Verdict::Ac,
                        Disagreement { reference: reference.name().to_owned(), decision }
                    );
                }
            }
            expected
        }
        (_, Some(computed)) => computed,
        (Expected::FromReference, None) if problem.has_answers() => {
            bail!(
                "{} has no reference to compute the answer; pass --expected FILE or --reference SRC",
                problem.root.display()
            )
        }
        _ => sealed(&[])?,
    };
    let stored = contents(&answer)?;
    case.answer = Some(answer);
    if let Some(reference) = &reference
        && let Some(doubt) = match reference.doubt(worker, &case)? {
            None if reference.is_brute_force => reference.sanitizer_finding(worker, &case)?,
            doubt => doubt,
        }
    {
        bail!("the reference {} cannot be believed on this input: {doubt}", reference.name());
    }

    let mut notes: Vec<_> =
        worker.validators(problem)?.1.into_iter().map(|it| it.message).collect();
    notes.extend(
        slot.duplicate(problem, &input)
            .map(|other| format!("this input is a duplicate of case {other}")),
    );
    let mut undo = Undo::default();
    let files = slot.fill(problem, [&input, &stored], &mut undo).context("nothing was added")?;
    undo.keep();
    let reference = reference.filter(|_| problem.has_answers()).map(|it| it.name().to_owned());
    Ok(Added { files, answer: stored, reference, notes })
}
