//! Runs a solution on a case: once, or once for each pass of a multi-pass problem.
//!
//! Each pass has the whole of the limits, and a new folder. So a solution carries nothing from one
//! pass to the next but what the problem hands on.

use std::fs::{self, File};

use anyhow::{Context, Result};

use super::{CaseJudge, Decision, Method, replies::NEXT_PASS, usage::failure_of_run};
use crate::{
    cancel::Cancel,
    model::Verdict,
    problem::Passes,
    run::{Invocation, OpenCase, Runner, left_behind, spooled},
    sandbox::Usage,
};

/// One run, before any checker has seen it.
pub(super) struct Pass {
    pub decision: Decision,
    pub usage: Usage,
    /// What the solution printed or the interactor wrote, unless the decision is a failure already.
    pub output: Option<File>,
}

impl CaseJudge<'_> {
    /// Returns the most that any pass used, and the case with the input of the last pass that ran.
    pub(super) fn run_passes<'c>(
        &self,
        runner: &mut Runner,
        solution: &Invocation<'_>,
        case: &OpenCase<'c>,
        cancel: Cancel<'_>,
    ) -> Result<(Decision, Usage, OpenCase<'c>)> {
        let (mut current, mut earlier, mut number) = (case.with_input(&case.input)?, None, 1);
        loop {
            let (mut decision, mut usage, next) =
                self.judge_pass(runner, solution, [case, &current], number, cancel)?;
            if let Some(Usage { cpu, wall, memory, .. }) = earlier {
                usage.cpu = usage.cpu.max(cpu);
                usage.wall = usage.wall.max(wall);
                usage.memory = usage.memory.max(memory);
            }
            let Some(next) = next else {
                if decision.verdict != Verdict::Ac && self.problem.passes != Passes::One {
                    decision.message.insert_str(0, &format!("pass {number}: "));
                }
                return Ok((decision, usage, current));
            };
            // Sealed, so that the solution cannot change what the checker will read.
            current = case.with_input(&spooled(next, true)?)?;
            (earlier, number) = (Some(usage), number + 1);
        }
    }

    /// Also returns the next pass's input, if there is to be one. `current` has this pass's.
    fn judge_pass(
        &self,
        runner: &mut Runner,
        solution: &Invocation<'_>,
        [case, current]: [&OpenCase<'_>; 2],
        number: usize,
        cancel: Cancel<'_>,
    ) -> Result<(Decision, Usage, Option<File>)> {
        let (most, chain) = match &self.problem.passes {
            Passes::One => (1, None),
            Passes::AsAsked { most } => (*most, None),
            Passes::Chained { is_interactive } => (is_interactive.len(), Some(is_interactive)),
        };
        let keeps_folder = number > 1 && chain.is_none();
        let (Pass { mut decision, usage, output }, is_printed) = match &self.method {
            Method::Interactive(interactor) if chain.is_none_or(|it| it[number - 1]) => {
                (self.interact(runner, solution, interactor, current, keeps_folder, cancel)?, false)
            }
            _ => (run_alone(runner, solution, current, cancel)?, true),
        };
        if chain.is_some() && number < most {
            return Ok((decision, usage, output));
        }

        if let Some(output) = output.filter(|_| is_printed || !self.checkers.is_empty()) {
            let case = if chain.is_some() { case } else { current };
            let checked = self.check_pass(runner, case, &output, keeps_folder, cancel)?;
            let checked = if is_printed { checked.showing(&output)? } else { checked };
            decision = Decision { credit: checked.credit.or(decision.credit), ..checked };
        }
        if decision.asks_for_pass && number == most {
            let message =
                format!("the checker asked for pass {}, but the problem allows {most}", most + 1);
            decision = Decision::new(Verdict::Je, message);
        }
        let next = decision.asks_for_pass.then(|| take_next_input(runner)).transpose()?;
        Ok((decision, usage, next))
    }
}

fn run_alone(
    runner: &mut Runner,
    solution: &Invocation<'_>,
    case: &OpenCase<'_>,
    cancel: Cancel<'_>,
) -> Result<Pass> {
    let ran = runner.run(solution, Some(&case.input), cancel)?;
    let failure = failure_of_run(&ran, solution);
    let output = failure.is_none().then_some(ran.output);
    Ok(Pass {
        decision: failure.unwrap_or(Decision::new(Verdict::Ac, "")),
        usage: ran.usage,
        output,
    })
}

fn take_next_input(runner: &mut Runner) -> Result<File> {
    let path = runner.second.get()?.scratch().join(NEXT_PASS);
    let input =
        left_behind(&path)?.with_context(|| format!("cannot read the checker's {NEXT_PASS}"))?;
    fs::remove_file(path)?;
    Ok(input)
}
