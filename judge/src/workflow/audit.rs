//! `verify`'s checks on a problem itself: its inputs, answers, hashes and checker.

use std::collections::HashMap;

use anyhow::Result;

use super::inputs::{Validation, contents};
use crate::{
    cache::Key,
    engine::{Engine, Pins, Prepared, Worker, survive},
    model::{Finding, Severity, Verdict},
    problem::{Case, Protocol},
    run::sealed,
    text::count,
};

const JUNK: &[u8] = b"junk ?! \x01\xFF -987654321987654321987654321 end\n";
const NAMED_CASES: usize = 5;

/// What is wrong with one case, and how much that matters.
type Objection = Option<(Severity, String)>;
type Check = fn(&Engine, &Prepared) -> Result<Vec<Finding>>;

pub fn audit(engine: &Engine, prepared: &Prepared) -> Result<Vec<Finding>> {
    let problem = &prepared.problem;
    let mut findings = Vec::new();
    if problem.reference.is_none() && problem.submissions.is_empty() {
        let message = "no solution was judged; put one under submissions/accepted/";
        findings.push(Finding::new("solutions", Severity::Skipped, message));
    }
    let checks: [(&str, Check); 4] =
        [("inputs", inputs), ("answers", answers), ("hashes", hashes), ("checker", checker)];
    for (name, check) in checks {
        let broken =
            |error: anyhow::Error| vec![Finding::new(name, Severity::Broken, format!("{error:#}"))];
        findings.extend(survive(check(engine, prepared))?.unwrap_or_else(broken));
    }
    Ok(findings)
}

pub fn inputs(engine: &Engine, prepared: &Prepared) -> Result<Vec<Finding>> {
    let validation = Validation::new(&mut engine.worker(), &prepared.problem)?;
    let mut findings = Vec::new();
    if validation.checks_anything() {
        findings = on_each_case(
            engine,
            prepared,
            ("inputs", "valid"),
            validation.key(),
            |worker, case| {
                let objection = validation.objection(worker, case, &prepared.data(case)?.input)?;
                Ok(objection
                    .map(|objection| (Severity::Failed, format!("is not valid: {objection}"))))
            },
        )?;
    }
    findings.extend(validation.skipped);
    Ok(findings)
}

/// An answer that the reference makes afresh each time could never catch that reference going wrong.
fn answers(_: &Engine, prepared: &Prepared) -> Result<Vec<Finding>> {
    let problem = &prepared.problem;
    if problem.interactor.is_some() {
        return Ok(Vec::new());
    }
    let stored =
        problem.cases.iter().filter(|_| !problem.is_package() && problem.reference.is_some());
    let way_out =
        if problem.is_package() { "" } else { "; write one, or add the case with `judge add`" };
    let lacking = stored.chain(&prepared.cases).filter(|case| case.answer.is_none());
    let objections =
        lacking.map(|case| (case, (Severity::Failed, format!("has no answer{way_out}"))));
    Ok(summarise(prepared, ("answers", "present"), objections.collect()))
}

fn hashes(_: &Engine, prepared: &Prepared) -> Result<Vec<Finding>> {
    let generated = &prepared.generated.0;
    let Some(file) = prepared
        .problem
        .lock_file
        .as_ref()
        .filter(|_| !generated.is_empty() && prepared.missing == 0)
    else {
        return Ok(Vec::new());
    };
    let pins = Pins::read(file)?;
    let unpinned = generated.iter().filter(|(name, pin)| pins.0.get(*name) != Some(pin)).count();
    let finding = match unpinned {
        0 => Finding::new(
            "hashes",
            Severity::Passed,
            format!("{} match", count(generated.len(), "generated case")),
        ),
        _ => {
            let message = format!(
                "{} not pinned; run `judge gen` and commit {}",
                count(unpinned, "generated case"),
                file.display()
            );
            Finding::new("hashes", Severity::Failed, message)
        }
    };
    Ok(vec![finding])
}

fn checker(engine: &Engine, prepared: &Prepared) -> Result<Vec<Finding>> {
    let problem = &prepared.problem;
    if problem.checkers.is_empty() || problem.interactor.is_some() {
        return Ok(Vec::new());
    }
    // Other formats ask less of a checker, and an ICPC answer file need not be an output at all.
    let laxity = if problem.is_package() { Severity::Note } else { Severity::Failed };
    let answers_are_outputs =
        !problem.is_package() || problem.checkers.iter().all(|it| it.protocol != Protocol::Icpc);
    on_each_case(
        engine,
        prepared,
        ("checker", "checked soundly"),
        prepared.examiner_key(),
        |worker, case| {
            let data = prepared.data(case)?;
            let Some(answer) = data.answer.as_ref().map(contents).transpose()? else {
                return Ok(None);
            };
            let ruling = worker.check(prepared, case, &data, &sealed(&answer)?)?;
            if ruling.verdict != Verdict::Ac && answers_are_outputs {
                let severity =
                    if ruling.verdict == Verdict::Je { Severity::Broken } else { Severity::Failed };
                return Ok(Some((
                    severity,
                    format!("has an answer that the checker does not accept: {ruling}"),
                )));
            }
            let wrong_outputs = [
                (laxity, "junk", JUNK),
                (
                    if answer.trim_ascii().is_empty() { Severity::Passed } else { laxity },
                    "empty output",
                    b"",
                ),
                (Severity::Note, "the answer followed by junk", &[&answer, JUNK].concat()),
            ];
            for (severity, what, output) in
                wrong_outputs.into_iter().filter(|(severity, ..)| *severity != Severity::Passed)
            {
                let ruling = worker.check(prepared, case, &data, &sealed(output)?)?;
                match ruling.verdict {
                    Verdict::Ac => {
                        return Ok(Some((severity, format!("has {what} accepted by the checker"))));
                    }
                    Verdict::Je => {
                        return Ok(Some((
                            severity,
                            format!("has {what} break the checker: {}", ruling.message),
                        )));
                    }
                    _ => {}
                }
            }
            Ok(None)
        },
    )
}

/// Runs a check on the cases that it has not seen. `key` covers what it depends on besides the case.
fn on_each_case(
    engine: &Engine,
    prepared: &Prepared,
    names: (&str, &str),
    key: Key,
    check: impl Fn(&mut Worker<'_>, &Case) -> Result<Objection> + Sync,
) -> Result<Vec<Finding>> {
    let key = Key::of(&(
        "audit",
        names,
        key,
        &prepared.problem.name,
        prepared.problem.raw_data,
        prepared.problem.is_package(),
    ));
    let known: HashMap<Key, Objection> = engine.memo.recall(key).unwrap_or_default();
    let cases: Vec<_> = prepared.cases.iter().zip(engine.fingerprints(prepared)?).collect();
    let is_new = cases.iter().any(|(_, print)| !known.contains_key(&print.key));
    if is_new {
        engine.announce(&format!("checking the {} of {}", names.0, prepared.problem.name));
    }
    let objections = engine.map(&cases, |worker, (case, print)| {
        known.get(&print.key).cloned().map_or_else(|| check(worker, case), Ok)
    })?;

    if is_new {
        // A failure is checked again each time: it may have been the machine's.
        let holds = |objection: &Objection| {
            objection.as_ref().is_none_or(|(severity, _)| *severity < Severity::Failed)
        };
        let kept = cases
            .iter()
            .zip(&objections)
            .filter(|((case, print), objection)| holds(objection) && print.still_fits(case));
        engine.memo.remember(
            key,
            &kept.map(|((_, print), objection)| (print.key, objection)).collect::<HashMap<_, _>>(),
        )?;
    }
    let objections = prepared
        .cases
        .iter()
        .zip(objections)
        .filter_map(|(case, objection)| Some((case, objection?)));
    Ok(summarise(prepared, names, objections.collect()))
}

/// The worst objections by name and the rest by number, or else that the check passed.
fn summarise(
    prepared: &Prepared,
    (check, quality): (&str, &str),
    mut objections: Vec<(&Case, (Severity, String))>,
) -> Vec<Finding> {
    objections.sort_by_key(|(_, (severity, _))| std::cmp::Reverse(*severity));
    let Some((_, (worst, _))) = objections.first() else {
        return vec![Finding::new(
            check,
            Severity::Passed,
            format!("{quality} for {}", count(prepared.cases.len(), "case")),
        )];
    };
    let named = if *worst == Severity::Note { 1 } else { NAMED_CASES };
    let finding = |(case, (severity, message)): &(&Case, (Severity, String))| Finding {
        file: Some(case.input.display().to_string())
            .filter(|_| !prepared.generated.0.contains_key(&case.name)),
        ..Finding::new(check, *severity, format!("case {} {message}", case.name))
    };
    let rest = objections.get(named).map(|(_, (severity, _))| {
        Finding::new(
            check,
            *severity,
            format!("and {}", count(objections.len() - named, "more case")),
        )
    });
    objections.iter().take(named).map(finding).chain(rest).collect()
}
