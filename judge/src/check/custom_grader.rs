//! The lines that an ICPC package's own grader reads and prints: a verdict and a score each.

use bstr::ByteSlice;

use super::replies::one_line;
use crate::model::Verdict::{self, Ac, Mle, Ole, Pe, Re, Tle, Wa};

pub fn grader_input(members: &[(Verdict, f64)]) -> String {
    let code = |verdict| match verdict {
        Pe => "WA",
        Re | Mle | Ole => "RTE",
        same => Verdict::code(same),
    };
    members.iter().map(|&(verdict, points)| format!("{} {points}\n", code(verdict))).collect()
}

pub fn grader_output(output: &[u8]) -> Result<(Verdict, f64), String> {
    let output = output.to_str_lossy();
    let read = || {
        let [code, points] = output.split_whitespace().take(3).collect::<Vec<_>>()[..] else {
            return None;
        };
        let verdict = match code {
            "RTE" => Re,
            _ => [Ac, Wa, Tle, Mle, Ole].into_iter().find(|it| it.code() == code)?,
        };
        Some((verdict, points.parse().ok().filter(|it: &f64| it.is_finite())?))
    };
    read().ok_or_else(|| {
        format!(
            "must print a verdict and a score, like `AC 10`, but printed \"{}\"",
            one_line(&output)
        )
    })
}
