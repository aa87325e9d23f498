//! How checkers, interactors and validators are called, and what their answers mean.

use std::{fs::File, io::Read, path::Path, sync::Arc};

use anyhow::{Result, bail};
use bstr::ByteSlice;

use super::{Decision, crash::last_lines, usage::failure};
use crate::{
    build::Program,
    cache::Key,
    cancel::Cancel,
    model::{Credit, Limits, Verdict},
    problem::{Case, Protocol},
    run::{Invocation, OpenCase, Runner, left_behind},
    sandbox::{Ending, Usage, passed_file},
    text,
};

const ICPC_ACCEPTED: i32 = 42;
const ICPC_REJECTED: i32 = 43;
const TESTLIB_POINTS: i32 = 7;
/// Where a testlib interactor writes what the checker will read.
pub const INTERACTOR_OUTPUT: &str = "output";
const MESSAGE_CHARACTERS: usize = 300;

/// A checker, an interactor or a validator, built.
#[derive(Clone)]
pub struct BuiltHelper {
    pub program: Arc<Program>,
    pub protocol: Protocol,
    pub limits: Limits,
}

impl BuiltHelper {
    /// All that its decisions depend on.
    pub fn identity(&self) -> (Key, Protocol, Limits) {
        (self.program.identity, self.protocol, self.limits)
    }

    pub(super) fn check(
        &self,
        runner: &mut Runner,
        case: &Case,
        [input, answer, output]: [&File; 3],
        cancel: Cancel<'_>,
    ) -> Result<(Decision, Usage)> {
        let [input_path, answer_path, output_path] = [0, 1, 2].map(passed_file);
        let args = match self.protocol {
            Protocol::Testlib => [input_path, output_path, answer_path],
            Protocol::Icpc => [input_path, answer_path, "./".to_owned()],
            Protocol::Boj | Protocol::Cms => [input_path, answer_path, output_path],
        };
        let invocation =
            Invocation { passed: vec![input, answer, output], ..self.invocation(&args, case) };
        let ran =
            runner.run(&invocation, (self.protocol == Protocol::Icpc).then_some(output), cancel)?;
        let decision = self.decide(
            "checker",
            &ran.usage,
            &start_of(Some(ran.output))?,
            runner.first.get()?.scratch(),
            case,
        )?;
        Ok((decision, ran.usage))
    }

    /// `patience` is how long the solution may keep it waiting.
    pub(super) fn as_interactor<'a>(
        &'a self,
        case: &Case,
        input: &'a File,
        answer: &'a File,
        patience: Limits,
    ) -> Invocation<'a> {
        let args = match self.protocol {
            Protocol::Icpc => [passed_file(0), passed_file(1), "./".to_owned()],
            _ => [passed_file(0), INTERACTOR_OUTPUT.to_owned(), passed_file(1)],
        };
        let limits = Limits { time: self.limits.time.max(patience.wall()), ..self.limits };
        Invocation { passed: vec![input, answer], limits, ..self.invocation(&args, case) }
    }

    fn invocation(&self, args: &[String], case: &Case) -> Invocation<'_> {
        Invocation::new(&self.program, self.limits).with_args(args.iter().chain(&case.checker_args))
    }

    /// Whether an interactor let the solution finish, perhaps with partial points.
    pub(super) fn accepts(&self, usage: &Usage) -> bool {
        let statuses: &[i32] =
            if self.protocol == Protocol::Icpc { &[ICPC_ACCEPTED] } else { &[0, TESTLIB_POINTS] };
        statuses.iter().any(|&status| usage.ending == Ending::Exited(status))
    }

    /// `feedback` is its working folder. Anything that the protocol does not name is JE.
    pub(super) fn decide(
        &self,
        role: &str,
        usage: &Usage,
        stdout: &str,
        feedback: &Path,
        case: &Case,
    ) -> Result<Decision> {
        let stderr = usage.stderr_head.to_str_lossy();
        let decision = match (self.breakdown(usage), self.protocol, usage.ending) {
            (Some(cause), ..) => Err(cause),
            (_, Protocol::Testlib, Ending::Exited(status)) => {
                testlib(status, &stderr, case.full_points)
            }
            (_, Protocol::Icpc, Ending::Exited(status)) => icpc(status, &stderr, feedback)?,
            (_, Protocol::Cms, Ending::Exited(0)) => cms(stdout, &stderr),
            (_, Protocol::Boj, Ending::Exited(0)) => Ok(Decision::new(Verdict::Ac, "")),
            // BOJ's checkers reject by `assert`.
            (_, Protocol::Boj, Ending::Exited(_) | Ending::Signalled(libc::SIGABRT)) => {
                Ok(rejection(Verdict::Wa, &format!("{stderr}\n{stdout}")))
            }
            (_, _, ending) => Err(format!("failed: {ending}")),
        };
        Ok(decision.unwrap_or_else(|cause| {
            Decision::new(
                Verdict::Je,
                format!("the {role} {} {cause}", text::visible(&self.program.name)),
            )
        }))
    }

    /// Why this validator rejects the input, if it does. Validators often reject by crashing.
    pub fn validate(
        &self,
        runner: &mut Runner,
        OpenCase { case, input, .. }: &OpenCase<'_>,
        group: &[String],
        cancel: Cancel<'_>,
    ) -> Result<Option<String>> {
        let Self { program, protocol, limits } = self;
        let own = case.own_validator_args.iter().find(|it| it.0.to_string_lossy() == program.name);
        let args = own.map_or(&case.validator_args, |(_, args)| args).iter().chain(group);
        let invocation = Invocation::new(program, *limits)
            .with_args(args.filter(|_| !program.describes_input))
            .with_files(case);
        let ran = runner.run(&invocation, Some(input), cancel)?;
        let is_icpc = *protocol == Protocol::Icpc && !program.describes_input;
        let valid = if is_icpc { ICPC_ACCEPTED } else { 0 };
        if let Some(limit) =
            failure(&ran.usage, *limits, program).filter(|it| it.verdict != Verdict::Re)
        {
            bail!("the validator {} {}", program.name, limit.message)
        }
        if ran.usage.ending == Ending::Exited(valid) {
            return Ok(None);
        }
        let stderr = last_lines(&ran.usage, program, 3).join("\n");
        let said = one_line(&format!("{stderr}\n{}", start_of(Some(ran.output))?));
        let said = if said.is_empty() { ran.usage.ending.to_string() } else { said };
        Ok(Some(format!("{} says: {said}", program.name)))
    }

    /// How it broke, where its exit status alone would pass for an answer.
    fn breakdown(&self, usage: &Usage) -> Option<String> {
        let over_limit = failure(usage, self.limits, &self.program)
            .filter(|decision| decision.verdict != Verdict::Re);
        let marker = self.program.uncaught_error.as_ref().filter(|_| !self.accepts(usage));
        let uncaught = marker.is_some_and(|marker| {
            usage.stderr_tail.lines().any(|line| line.starts_with(marker.as_bytes()))
        });
        let asserted =
            self.protocol == Protocol::Boj && usage.stderr_tail.contains_str("AssertionError");
        over_limit
            .map(|decision| decision.message)
            .or((uncaught && !asserted).then(|| "crashed with an uncaught error".to_owned()))
    }
}

fn testlib(status: i32, stderr: &str, full_points: Option<f64>) -> Result<Decision, String> {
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
    match (status, number_after("points "), full_points) {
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
        (TESTLIB_POINTS, Some(points), Some(full)) => {
            Ok(scored(Credit::Points(points), points >= full - 1e-9, stderr))
        }
        (TESTLIB_POINTS, Some(points @ ..=1.0), None) => {
            Ok(scored(Credit::Fraction(points), points == 1.0, stderr))
        }
        (TESTLIB_POINTS, ..) => {
            Err(format!("must give points from 0 to 1, but said: {}", one_line(stderr)))
        }
        _ => Err(format!("failed with exit status {status}: {}", one_line(stderr))),
    }
}

fn icpc(status: i32, stderr: &str, feedback: &Path) -> Result<Result<Decision, String>> {
    let read = |name: &str| start_of(left_behind(&feedback.join(name))?);
    let messages = [read("judgemessage.txt")?, read("teammessage.txt")?].join("\n");
    let number = |name| {
        anyhow::Ok(
            Some(read(name)?)
                .filter(|text| !text.trim().is_empty())
                .map(|text| text.trim().parse::<f64>().ok().filter(|it| it.is_finite())),
        )
    };
    Ok(match (status, number("score.txt")?, number("score_multiplier.txt")?) {
        _ if feedback.join("nextpass.in").exists() => {
            Err("asked for another pass, which is not supported".to_owned())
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
    })
}

fn cms(stdout: &str, stderr: &str) -> Result<Decision, String> {
    let said = match stderr.lines().next().unwrap_or_default().trim() {
        "translate:success" => "",
        "translate:wrong" => "the output is not correct",
        "translate:partial" => "the output is partially correct",
        other => other,
    };
    match stdout.lines().next().unwrap_or_default().trim().parse::<f64>() {
        Ok(share @ 0.0..=1.0) => Ok(scored(Credit::Fraction(share), share == 1.0, said)),
        _ => Err(format!("must print a score from 0 to 1, but printed \"{}\"", one_line(stdout))),
    }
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

fn rejection(verdict: Verdict, said: &str) -> Decision {
    let message = Some(one_line(said)).filter(|message| !message.is_empty());
    Decision::new(verdict, message.unwrap_or("rejected, with no reason given".to_owned()))
}

fn one_line(said: &str) -> String {
    let lines: Vec<_> = said.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let joined = lines.join("; ");
    match joined.char_indices().nth(MESSAGE_CHARACTERS) {
        Some((cut, _)) => text::visible(&joined[..cut]) + "…",
        None => text::visible(joined),
    }
}

fn start_of(file: Option<File>) -> Result<String> {
    let mut bytes = Vec::new();
    file.map(|file| file.take(4096).read_to_end(&mut bytes)).transpose()?;
    Ok(bytes.to_str_lossy().into_owned())
}
