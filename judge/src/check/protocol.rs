//! How checkers, interactors and validators are called.

use std::{fs::File, path::Path, sync::Arc};

use anyhow::{Result, bail};
use bstr::ByteSlice;

use super::{
    Decision,
    crash::last_lines,
    replies::{ICPC_ACCEPTED, TESTLIB_POINTS, cms, icpc, one_line, rejection, start_of, testlib},
    usage::failure,
};
use crate::{
    build::Program,
    cache::Key,
    cancel::Cancel,
    model::{Limits, Verdict},
    problem::{Case, Protocol},
    run::{Invocation, OpenCase, Runner},
    sandbox::{Ending, Launcher, Usage, passed_file},
    text,
};

/// Where a testlib interactor writes what the checker will read.
pub const INTERACTOR_OUTPUT: &str = "output";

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
        launcher: &mut Launcher,
        case: &Case,
        [input, answer, output]: [&File; 3],
        keeps_folder: bool,
        cancel: Cancel<'_>,
    ) -> Result<(Decision, Usage)> {
        let [input_path, answer_path, output_path] = [0, 1, 2].map(passed_file);
        let args = match self.protocol {
            Protocol::Testlib => [input_path, output_path, answer_path],
            Protocol::Icpc => [input_path, answer_path, "./".to_owned()],
            Protocol::Boj | Protocol::Cms => [input_path, answer_path, output_path],
        };
        let invocation = Invocation {
            passed: vec![input, answer, output],
            keeps_folder,
            ..Invocation::new(&self.program, self.limits)
                .with_args(args.iter().chain(&case.checker_args))
        };
        let ran = invocation.run(
            launcher,
            (self.protocol == Protocol::Icpc).then_some(output),
            cancel,
        )?;
        let decision = self.decide(
            "checker",
            &ran.usage,
            &start_of(Some(ran.output))?,
            launcher.scratch(),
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
            Protocol::Icpc => {
                [&[passed_file(0), passed_file(1), "./".to_owned()], &case.checker_args[..]]
                    .concat()
            }
            // Testlib would take a further argument for the name of a report.
            _ => vec![passed_file(0), INTERACTOR_OUTPUT.to_owned(), passed_file(1)],
        };
        let limits = Limits { time: self.limits.time.max(patience.wall()), ..self.limits };
        Invocation {
            passed: vec![input, answer],
            ..Invocation::new(&self.program, limits).with_args(args)
        }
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
            (_, Protocol::Testlib, Ending::Exited(status)) => testlib(status, &stderr, case),
            (_, Protocol::Icpc, Ending::Exited(status)) => icpc(status, &stderr, feedback)?,
            (_, Protocol::Cms, Ending::Exited(0)) => cms(stdout, &stderr, case),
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
