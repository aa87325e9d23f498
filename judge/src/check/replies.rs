//! What a checker's or an interactor's reply means, in each protocol. An `Err` is how it broke the protocol.

use std::{fs::File, io::Read, path::Path};

use anyhow::Result;
use bstr::ByteSlice;

use super::Decision;
use crate::{
    model::{Credit, Verdict},
    problem::Case,
    run::{contents, left_behind},
    text,
};

pub const ICPC_ACCEPTED: i32 = 42;
const ICPC_REJECTED: i32 = 43;
pub const TESTLIB_POINTS: i32 = 7;
/// Where an `icpc` checker leaves the input for another pass.
pub const NEXT_PASS: &str = "nextpass.in";
const MESSAGE_CHARACTERS: usize = 300;

pub fn testlib(status: i32, stderr: &str, case: &Case) -> Result<Decision, String> {
    let number_after = |prefix: &str| {
        let rest = stderr.lines().find_map(|line| line.strip_prefix(prefix))?;
        rest.split([' ', ')'])
            .next()?
            .parse::<f64>()
            .ok()
            .filter(|number| (0.0..f64::INFINITY).contains(number))
    };
    let said = ["ok ", "wrong answer ", "wrong output format "]
        .iter()
        .find_map(|it| stderr.strip_prefix(it))
        .unwrap_or(stderr);
    // `_pc(n)` exits with n, which may be any of the other statuses.
    if let Some(percent) = number_after("partially correct (").filter(|&n| n == f64::from(status)) {
        return Ok(Decision {
            credit: Some(Credit::Fraction((percent / 100.0).min(1.0))),
            ..rejection(Verdict::Wa, stderr)
        });
    }
    match (status, number_after("points ")) {
        (0, ..) => Ok(Decision::new(Verdict::Ac, "")),
        (1, ..) => Ok(rejection(Verdict::Wa, said)),
        // Left-over output and a missing token are wrong answers, though testlib calls them format.
        (2 | 4 | 8, ..)
            if ["Extra information", "Unexpected end of file"]
                .iter()
                .any(|it| stderr.contains(it)) =>
        {
            Ok(rejection(Verdict::Wa, said))
        }
        (2 | 4 | 8, ..) => Ok(rejection(Verdict::Pe, said)),
        (TESTLIB_POINTS, Some(points)) => Ok(with_points(points, case, stderr)),
        (TESTLIB_POINTS, None) => {
            Err(format!("must give 0 or more points, but said: {}", one_line(stderr)))
        }
        _ => Err(format!("failed with exit status {status}: {}", one_line(stderr))),
    }
}

pub fn icpc(status: i32, stderr: &str, feedback: &Path) -> Result<Result<Decision, String>> {
    let read = |name: &str| start_of(left_behind(&feedback.join(name))?);
    let messages = [read("judgemessage.txt")?, read("teammessage.txt")?].join("\n");
    let number = |name| {
        anyhow::Ok(
            Some(read(name)?)
                .filter(|text| !text.trim().is_empty())
                .map(|text| text.trim().parse::<f64>().ok().filter(|it| it.is_finite())),
        )
    };
    let asks_for_pass = feedback.join(NEXT_PASS).exists();
    let decision = match (status, number("score.txt")?, number("score_multiplier.txt")?) {
        (ICPC_ACCEPTED, ..) if asks_for_pass => Ok(Decision::new(Verdict::Ac, "")),
        (ICPC_REJECTED, ..) if asks_for_pass => Err(format!("rejected, yet wrote {NEXT_PASS}")),
        (ICPC_REJECTED, Some(_), _) | (ICPC_REJECTED, _, Some(_)) => {
            Err("rejected, yet gave a score, which only an accepted output may have".to_owned())
        }
        (ICPC_REJECTED, ..) => {
            Ok(rejection(Verdict::Wa, if messages.trim().is_empty() { stderr } else { &messages }))
        }
        (ICPC_ACCEPTED, None, None) => Ok(Decision::new(Verdict::Ac, one_line(&messages))),
        (ICPC_ACCEPTED, Some(Some(points)), None) => {
            Ok(scored(Credit::Points(points), true, &messages))
        }
        (ICPC_ACCEPTED, None, Some(Some(share @ 0.0..=1.0))) => {
            Ok(scored(Credit::Fraction(share), true, &messages))
        }
        (ICPC_ACCEPTED, ..) => {
            Err("must write one number: to score.txt, or from 0 to 1 to score_multiplier.txt"
                .to_owned())
        }
        _ => Err(format!("exited with status {status}, not {ICPC_ACCEPTED} or {ICPC_REJECTED}")),
    };
    let judge_message = left_behind(&feedback.join("judgemessage.txt"))?;
    let judge_message = judge_message.as_ref().map(contents).transpose()?.unwrap_or_default();
    Ok(decision.map(|it| Decision { judge_message, asks_for_pass, ..it }))
}

pub fn cms(stdout: &str, stderr: &str, case: &Case) -> Result<Decision, String> {
    let said = match stderr.lines().next().unwrap_or_default().trim() {
        "translate:success" => "",
        "translate:wrong" => "the output is not correct",
        "translate:partial" => "the output is partially correct",
        other => other,
    };
    match stdout.lines().next().unwrap_or_default().trim().parse::<f64>() {
        Ok(points @ 0.0..f64::INFINITY) if case.full_points.is_some() => {
            Ok(with_points(points, case, said))
        }
        Ok(share @ 0.0..=1.0) => Ok(scored(Credit::Fraction(share), share == 1.0, said)),
        _ => Err(format!("must print a score from 0 to 1, but printed \"{}\"", one_line(stdout))),
    }
}

fn with_points(points: f64, case: &Case, said: &str) -> Decision {
    let (credit, full) = match (case.full_points, case.worth) {
        (None, _) if points <= 1.0 => (Credit::Fraction(points), 1.0),
        (Some(full), Some(worth)) if full != worth => (Credit::Fraction(points / full), full),
        (full, worth) => (Credit::Points(points), full.or(worth).unwrap_or(0.0)),
    };
    let decision = scored(credit, points >= full - 1e-9, said);
    // A checker cannot know that this case, such as a sample, is worth nothing.
    Decision { credit: decision.credit.filter(|_| case.worth != Some(0.0)), ..decision }
}

/// Less than full marks is never AC, unless the protocol itself says so.
fn scored(credit: Credit, accepted: bool, said: &str) -> Decision {
    let decision = if accepted {
        Decision::new(Verdict::Ac, one_line(said))
    } else {
        rejection(Verdict::Wa, said)
    };
    Decision { credit: Some(credit), ..decision }
}

pub fn rejection(verdict: Verdict, said: &str) -> Decision {
    let message = Some(one_line(said)).filter(|message| !message.is_empty());
    Decision::new(verdict, message.unwrap_or("rejected, with no reason given".to_owned()))
}

pub fn one_line(said: &str) -> String {
    let lines: Vec<_> = said.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let joined = lines.join("; ");
    match joined.char_indices().nth(MESSAGE_CHARACTERS) {
        Some((cut, _)) => text::visible(&joined[..cut]) + "…",
        None => text::visible(joined),
    }
}

pub fn start_of(file: Option<File>) -> Result<String> {
    let mut bytes = Vec::new();
    file.map(|file| file.take(4096).read_to_end(&mut bytes)).transpose()?;
    Ok(bytes.to_str_lossy().into_owned())
}
