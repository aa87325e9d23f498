//! Gives a problem's checker, validators and interactor things that they should reject.

use std::{
    io::Write,
    time::{Duration, Instant},
};

use anyhow::Result;
use bstr::ByteSlice;
use serde::Serialize;

use super::{each_case::on_each_case, validators_key};
use crate::{
    build::BuildRequest,
    cache::Key,
    cancel::split_cancelled,
    engine::{CaseSet, Worker, judge_key},
    model::{Finding, Severity, Verdict, format_duration},
    problem::{Case, Problem, Protocol, Source},
    run::{OpenCase, contents, sealed},
    text::{some_of, visible},
};

const JUNK: &[u8] = b"junk ?! \x01\xFF -987654321987654321987654321 end\n";
/// A program that fails on the bytes of [`JUNK`] may still let this pass.
const READABLE_JUNK: &str = "junk ?! -987654321987654321987654321 end\n";
const HUGE: &[u8] = b"987654321987654321987654321";
const SLOW_CHECKER: Duration = Duration::from_secs(3);
/// A checker's mistakes show on quick cases as well.
const LONGEST_PROBED: Duration = Duration::from_secs(1);
const NUMBERS_PROBED: usize = 8;
const DIALOGUES_PROBED: usize = 4;

/// Other formats ask less of their programs.
fn laxity(problem: &Problem) -> Severity {
    if problem.is_package() { Severity::Note } else { Severity::Failed }
}

/// The text with one of its own tokens replaced.
fn replacing(text: &[u8], token: &[u8], by: &[u8]) -> Vec<u8> {
    let start = token.as_ptr().addr() - text.as_ptr().addr();
    [&text[..start], by, &text[start + token.len()..]].concat()
}

fn tokens(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|it| !it.is_empty())
}

fn wrong_outputs(answer: &[u8]) -> impl Iterator<Item = (&'static str, Vec<u8>)> {
    let is_real = |it: &&[u8]| it.contains(&b'.') && it.to_str_lossy().parse::<f64>().is_ok();
    let outputs = [
        ("junk", Some(JUNK.to_vec())),
        ("empty output", tokens(answer).next().map(|_| Vec::new())),
        ("the answer followed by junk", Some([answer, READABLE_JUNK.as_bytes()].concat())),
        (
            "the answer less its last token",
            tokens(answer).skip(1).last().map(|it| replacing(answer, it, b"")),
        ),
        (
            "the answer with `nan` for a number",
            tokens(answer).rfind(is_real).map(|it| replacing(answer, it, b"nan")),
        ),
    ];
    outputs.into_iter().filter_map(|(what, output)| Some((what, output?)))
}

pub fn checker(worker: Worker<'_>, problem: &Problem, set: &CaseSet) -> Result<Vec<Finding>> {
    if problem.checkers.is_empty() || !problem.has_answers() {
        return Ok(Vec::new());
    }
    // An ICPC answer file need not be an output at all.
    let answers_are_outputs =
        !problem.is_package() || problem.checkers.iter().all(|it| it.protocol != Protocol::Icpc);
    let judge = worker.case_judge(problem)?;
    on_each_case(
        worker,
        (problem, set),
        ("checker", "checked soundly"),
        judge_key(&judge),
        |worker, case| {
            let Some(answer) = case.answer.as_ref().map(contents).transpose()? else {
                return Ok(None);
            };
            let began = Instant::now();
            let (decision, time) =
                (worker.check(&judge, case, &sealed(&answer)?)?, began.elapsed());
            if decision.verdict != Verdict::Ac && answers_are_outputs {
                let severity = if decision.verdict == Verdict::Je {
                    Severity::Broken
                } else {
                    Severity::Failed
                };
                return Ok(Some((
                    severity,
                    format!("has an answer that the checker does not accept: {decision}"),
                )));
            }
            for (what, output) in wrong_outputs(&answer).filter(|_| time < LONGEST_PROBED) {
                let decision = worker.check(&judge, case, &sealed(&output)?)?;
                let flaw = match decision.verdict {
                    Verdict::Ac => format!("has {what} accepted by the checker"),
                    Verdict::Je => format!("has {what} break the checker: {}", decision.message),
                    _ => continue,
                };
                return Ok(Some((laxity(problem), flaw)));
            }
            let slow =
                || format!("takes the checker {}, for every solution", format_duration(time));
            Ok((time > SLOW_CHECKER).then(|| (Severity::Note, slow())))
        },
    )
}

/// Beside a spec, a validator need only add to it. One that checks most bounds means to check them all.
pub fn validator(worker: Worker<'_>, problem: &Problem, set: &CaseSet) -> Result<Vec<Finding>> {
    let (programs, skipped) = worker.validators(problem)?;
    let sizes = set.list.iter().map(|case| (case.input.metadata().map_or(0, |it| it.len()), case));
    let smallest = sizes.filter(|(size, _)| *size > 1).min_by_key(|(size, _)| *size);
    let Some((_, case)) = smallest.filter(|_| !programs.is_empty() && skipped.is_empty()) else {
        return Ok(Vec::new());
    };
    let input = contents(&worker.case_judge(problem)?.open(case)?.input)?;
    let accepted = |inputs: &[(String, Vec<u8>)]| {
        let is_accepted = worker.map(inputs, |worker, (_, input)| {
            // To run into a limit is a way to reject, too.
            let asked = worker.ask_validators(problem, &OpenCase::unanswered(case, input)?, &[]);
            Ok(matches!(split_cancelled(asked)?, Ok(None)))
        })?;
        let accepted = inputs.iter().zip(is_accepted).filter(|(_, is_accepted)| *is_accepted);
        anyhow::Ok(accepted.map(|((what, _), _)| what.clone()).collect::<Vec<_>>())
    };
    let finding = |severity, accepted: &[String], rest: &str| {
        (!accepted.is_empty()).then(|| {
            Finding::new("validator", severity, format!("it accepts {}{rest}", some_of(accepted)))
        })
    };
    once(worker, ("validator", validators_key(worker, problem)?, &input), || {
        if let Some(spec) = &problem.spec {
            let misses =
                Vec::from_iter(spec.near_misses().into_iter().map(|it| (it.value, it.input)));
            let accepted = accepted(&misses)?;
            let checks_most = accepted.len() * 2 <= misses.len();
            return Ok(finding(laxity(problem), &accepted, ", which the spec does not allow")
                .filter(|_| checks_most));
        }
        let junk = [
            ("junk".to_owned(), JUNK.to_vec()),
            (
                format!("the case {} followed by junk", case.name),
                [&input, &b"\x01 "[..], READABLE_JUNK.as_bytes()].concat(),
            ),
        ];
        if let found @ Some(_) = finding(laxity(problem), &accepted(&junk)?, "") {
            return Ok(found);
        }
        let numbers = tokens(&input)
            .filter(|it| it.to_str_lossy().parse::<i32>().is_ok())
            .take(NUMBERS_PROBED);
        let huge = numbers.map(|it| (visible(it), replacing(&input, it, HUGE)));
        let accepted = accepted(&huge.collect::<Vec<_>>())?;
        let described = accepted.first().map(|it| {
            format!(
                "the case {} with a number of {} digits in place of {it}",
                case.name,
                HUGE.len()
            )
        });
        Ok(finding(Severity::Note, described.as_slice(), "; is a bound missing?"))
    })
}

/// On some cases there may be nothing to say, so it is at fault only if it accepts on all.
pub fn interactor(worker: Worker<'_>, problem: &Problem, set: &CaseSet) -> Result<Vec<Finding>> {
    if problem.interactor.is_none() || set.list.is_empty() {
        return Ok(Vec::new());
    }
    let cases: Vec<_> =
        set.list.iter().step_by(set.list.len().div_ceil(DIALOGUES_PROBED)).collect();
    let contents: Vec<_> = set.fingerprints(worker)?.iter().flatten().map(|it| it.key).collect();
    once(worker, ("interactor", judge_key(&worker.case_judge(problem)?), contents), || {
        let mut script = tempfile::NamedTempFile::new()?;
        script.write_all(b"#!/bin/sh\nprintf %s \"$1\"\n")?;
        let source = Source { path: script.path().to_owned(), ..Source::default() };
        let solution = worker.solution(problem, BuildRequest::plain(&source, problem))?;
        for (what, said) in [("prints junk", READABLE_JUNK), ("prints nothing", "")] {
            let results = worker.map(&cases, |worker, &case| {
                let case = Case { solution_args: vec![said.to_owned()], ..case.clone() };
                Ok(worker.judge(&solution, &solution.judge.open(&case)?)?.result)
            })?;
            let flaw = match results.iter().find(|it| it.verdict == Verdict::Je) {
                Some(broken) => format!("a solution that {what} breaks it: {}", broken.message),
                None if results.iter().all(|it| it.verdict == Verdict::Ac) => {
                    format!("it accepts a solution that {what}")
                }
                None => continue,
            };
            return Ok(Some(Finding::new("interactor", laxity(problem), flaw)));
        }
        Ok(None)
    })
}

/// A check that has passed is not run again until its `inputs` change.
fn once(
    worker: Worker<'_>,
    inputs: impl Serialize,
    check: impl FnOnce() -> Result<Option<Finding>>,
) -> Result<Vec<Finding>> {
    let (cache, key) = (&worker.engine.results, Key::of(&inputs));
    if cache.recall(key) == Some(true) {
        return Ok(Vec::new());
    }
    let finding = check()?;
    cache.remember(key, &finding.is_none())?;
    Ok(Vec::from_iter(finding))
}
