//! The names that packages give to verdicts, and DOMjudge's notes in a source.

use crate::{
    model::{Expectation, Scope, Verdict},
    problem::labels::{self, CRASHED, WRONG},
};

/// The folders whose names mean the same to every judge.
const CLASSIC: [&str; 4] = ["accepted", "wrong_answer", "time_limit_exceeded", "run_time_error"];

/// The verdicts that a name stands for, in any of the formats' spellings.
pub fn verdicts(name: &str) -> Option<&'static [Verdict]> {
    Some(match name.to_ascii_lowercase().replace(['-', '_', ' '], "").as_str() {
        "ac" | "correct" | "accepted" => &[Verdict::Ac],
        "wa" | "wronganswer" | "nooutput" => WRONG,
        "tle" | "timelimit" | "timelimitexceeded" => &[Verdict::Tle],
        "rte" | "runerror" | "runtimeerror" => CRASHED,
        "outputlimit" => &[Verdict::Ole],
        "compilererror" => &[Verdict::Ce],
        _ => return None,
    })
}

/// The solution's own verdict is one of these.
fn one_of(label: &str, mut verdicts: Vec<Verdict>) -> Expectation {
    let may_pass = verdicts.contains(&Verdict::Ac);
    verdicts.retain(|&verdict| verdict != Verdict::Ac);
    let (required, tolerated) =
        if may_pass { (&[][..], &*verdicts) } else { (&*verdicts, &[][..]) };
    Expectation { scope: Scope::FirstFailure, ..Expectation::new(label, required, tolerated) }
}

pub fn by_folder(label: &str, scope: Scope) -> Option<Expectation> {
    let spelled_otherwise = || Some(one_of(label, verdicts(label)?.to_vec()));
    labels::standard(label).or_else(spelled_otherwise).map(|it| Expectation { scope, ..it })
}

/// What `@EXPECTED_RESULTS@: A, B` or `@EXPECTED_SCORE@: 60` in a source promises. In a classic
/// folder it may widen the folder's promise, but not contradict it.
pub fn by_note(label: &str, source: &str) -> Option<Expectation> {
    let source = source.to_ascii_uppercase();
    let (_, rest) = (source.split_once("@EXPECTED_RESULTS@:"))
        .or_else(|| source.split_once("@EXPECTED_SCORE@:"))?;
    let note = rest.lines().next()?.trim().trim_end_matches(['*', '/', ' ']);
    if let Some(score) = note.parse::<f64>().ok().filter(|score| score.is_finite()) {
        return (!CLASSIC.contains(&label)).then(|| labels::scoring(label, (score, score)));
    }
    let listed: Vec<&[Verdict]> = note.split(',').map(verdicts).collect::<Option<_>>()?;
    let agrees =
        !CLASSIC.contains(&label) || verdicts(label).is_some_and(|it| listed.contains(&it));
    agrees.then(|| one_of(if label.is_empty() { note } else { label }, listed.concat()))
}
