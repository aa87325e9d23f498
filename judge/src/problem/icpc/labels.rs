//! The names that packages give to verdicts, and DOMjudge's notes in a source.

use crate::{
    model::{Label, Scope, Verdict},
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
fn one_of(label_name: &str, mut verdicts: Vec<Verdict>) -> Label {
    let may_pass = verdicts.contains(&Verdict::Ac);
    verdicts.retain(|&verdict| verdict != Verdict::Ac);
    let (required, tolerated) =
        if may_pass { (&[][..], &*verdicts) } else { (&*verdicts, &[][..]) };
    Label { scope: Scope::FirstFailure, ..Label::new(label_name, required, tolerated) }
}

pub fn by_folder(label_name: &str, scope: Scope) -> Option<Label> {
    let spelled_otherwise = || Some(one_of(label_name, verdicts(label_name)?.to_vec()));
    labels::standard(label_name).or_else(spelled_otherwise).map(|it| Label { scope, ..it })
}

/// What `@EXPECTED_RESULTS@: A, B` or `@EXPECTED_SCORE@: 60` in a source promises. In a classic
/// folder it may widen the folder's promise, but not contradict it.
pub fn by_note(label_name: &str, source: &str) -> Option<Label> {
    let source = source.to_ascii_uppercase();
    let (_, rest) = (source.split_once("@EXPECTED_RESULTS@:"))
        .or_else(|| source.split_once("@EXPECTED_SCORE@:"))?;
    let note = rest.lines().next()?.trim().trim_end_matches(['*', '/', ' ']);
    if let Some(score) = note.parse::<f64>().ok().filter(|score| score.is_finite()) {
        return (!CLASSIC.contains(&label_name))
            .then(|| labels::scoring(label_name, (score, score)));
    }
    let listed: Vec<&[Verdict]> = note.split(',').map(verdicts).collect::<Option<_>>()?;
    let agrees = !CLASSIC.contains(&label_name)
        || verdicts(label_name).is_some_and(|it| listed.contains(&it));
    agrees.then(|| one_of(if label_name.is_empty() { note } else { label_name }, listed.concat()))
}
