//! `add`: makes a case of an input, once it is known to be valid and its answer to be right.

use anyhow::{Context, Result, anyhow, bail};

use super::{
    inputs::{Validation, contents},
    store::Slot,
};
use crate::{
    check::Ruling,
    engine::{Engine, reference_limits},
    model::Verdict,
    problem::Problem,
    run::{Data, sealed},
    text,
};

pub struct Added {
    /// The answer as it was stored.
    pub answer: Vec<u8>,
    /// Remarks, such as a case that has the same input.
    pub notes: Vec<String>,
}

/// The reference and the given answer do not agree.
#[derive(Debug, thiserror::Error)]
#[error("the reference {reference} disagrees with the expected output: {}", ruling.message)]
pub struct Disagreement {
    reference: String,
    pub ruling: Ruling,
}

pub fn add(
    engine: &Engine,
    mut problem: Problem,
    slot: &Slot,
    input: Vec<u8>,
    expected: Option<Vec<u8>>,
) -> Result<Added> {
    problem.derived_time_limit = None;
    let prepared = engine.prepare(problem, &|_| false)?.sound()?;
    let (problem, mut worker) = (&prepared.problem, engine.worker());
    let clean = |bytes: Vec<u8>| if problem.raw_data { bytes } else { text::clean(&bytes) };
    let case = problem.unstored_case(&slot.name);

    let validation = Validation::new(&mut worker, problem)?;
    let input = validation.tidy(clean(input));
    let input_file = sealed(&input)?;
    if let Some(objection) = validation.objection(&mut worker, &case, &input_file)? {
        bail!("the input is not valid: {objection}");
    }

    let mut computed = None;
    if let Some(source) = problem.answering_reference() {
        let reference = worker.build_for(problem, "reference", source)?;
        let invocation =
            prepared.examiner.invocation(&reference, reference_limits(problem, &reference), &case);
        let output = worker.output_of(&invocation, Some(&input_file))?;
        computed = Some((
            reference.name.clone(),
            output.map_err(|fault| {
                anyhow!("the reference {} failed on this input: {fault}", reference.name)
            })?,
        ));
    }
    let answer = match (expected, &computed) {
        (Some(expected), _) => clean(expected),
        (None, Some((_, output))) => clean(contents(output)?),
        (None, None) if problem.interactor.is_some() => Vec::new(),
        (None, None) => bail!(
            "{} has no reference to compute the answer; pass --expected FILE",
            problem.root.display()
        ),
    };

    // With a checker, two answers may differ and both be right, so each must pass against the other.
    if problem.interactor.is_none() {
        let answer_file = sealed(&answer)?;
        let (name, other) =
            computed.as_ref().map_or(("", &answer_file), |(name, output)| (name, output));
        for (taken_as_right, output) in
            [(&answer_file, &answer_file), (other, &answer_file), (&answer_file, other)]
        {
            let data = Data {
                input: input_file.try_clone()?,
                answer: Some(sealed(&contents(taken_as_right)?)?),
            };
            let ruling = worker.check(&prepared, &case, &data, output)?;
            match ruling.verdict {
                Verdict::Ac => {}
                Verdict::Je => bail!("{}", ruling.message),
                _ if std::ptr::eq(taken_as_right, output) => {
                    bail!("the checker rejects the answer: {}", ruling.message)
                }
                _ => return Err(Disagreement { reference: name.to_owned(), ruling }.into()),
            }
        }
    }

    let mut notes: Vec<_> =
        validation.skipped.iter().map(|finding| finding.message.clone()).collect();
    notes.extend(
        slot.duplicate(problem, &input)
            .map(|other| format!("this input is a duplicate of case {other}")),
    );
    slot.fill(problem, &input, &answer).context("nothing was added")?;
    Ok(Added { answer, notes })
}
