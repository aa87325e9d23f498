//! The verdict of a solution that talks with an interactor.

use std::mem;

use anyhow::Result;

use super::{
    BuiltHelper, CaseJudge, Decision, crash, passes::Pass, protocol::INTERACTOR_OUTPUT,
    usage::failure,
};
use crate::{
    cancel::Cancel,
    model::Verdict,
    run::{FirstToFail, Invocation, OpenCase, Runner, left_behind, sealed},
    sandbox::{Breach, Usage},
};

const FLUSH: &str =
    "flush the output after each line, and check that every line ends with a newline";
const READ_REPLIES: &str =
    "after each line, flush the output and read the reply before writing the next";

impl CaseJudge<'_> {
    /// The interactor's rejection stands only if it came first. Otherwise the solution's own failure
    /// does, even one after the dialogue was over.
    pub(super) fn interact(
        &self,
        runner: &mut Runner,
        solution: &Invocation<'_>,
        interactor: &BuiltHelper,
        OpenCase { case, input, answer }: &OpenCase<'_>,
        keeps_folder: bool,
        cancel: Cancel<'_>,
    ) -> Result<Pass> {
        let answer = answer.as_ref().map_or_else(|| sealed(&[]), |it| Ok(it.try_clone()?))?;
        let invocation = Invocation {
            keeps_folder,
            ..interactor.as_interactor(case, input, &answer, solution.limits)
        };
        let ran =
            runner.interact(solution, &invocation, &|usage| interactor.accepts(usage), cancel)?;
        let feedback = runner.second.get()?.scratch();
        let as_run = BuiltHelper { limits: invocation.limits, ..interactor.clone() };
        let mut said = as_run.decide("interactor", &ran.interactor, "", feedback, case)?;
        if said.verdict == Verdict::Je {
            said.detail.stderr = crash::stderr_excerpt(&ran.interactor, &interactor.program);
        }

        let judge_message = mem::take(&mut said.judge_message);

        let deadlock = |cause, hint| {
            Decision::new(Verdict::Tle, format!("deadlock: {cause}")).with_hint(Some(hint))
        };
        let mut decision =
            match (ran.first_to_fail, failure(&ran.solution, solution.limits, solution.program)) {
                (Some(FirstToFail::Interactor), _) => said,
                (Some(FirstToFail::DeadlockReading), _) => {
                    deadlock("both sides are waiting to read", FLUSH)
                }
                (Some(FirstToFail::DeadlockWriting), _) => {
                    deadlock("both sides are writing, and neither reads", READ_REPLIES)
                }
                (_, Some(own)) => own.with_hint(
                    (ran.solution.breach == Some(Breach::Wall))
                        .then(|| why_so_long(&ran.solution, &ran.interactor)),
                ),
                _ => said,
            };
        (decision.detail.dialogue, decision.judge_message) = (ran.dialogue, judge_message);
        let written =
            || left_behind(&feedback.join(INTERACTOR_OUTPUT))?.map_or_else(|| sealed(&[]), Ok);
        let output = (decision.verdict == Verdict::Ac).then(written).transpose()?;
        // Its figures are final if the judge only ended it because the interactor had.
        let killed = ran.solution.killed && ran.first_to_fail != Some(FirstToFail::Interactor);
        Ok(Pass { decision, usage: Usage { killed, ..ran.solution }, output })
    }
}

fn why_so_long(solution: &Usage, interactor: &Usage) -> &'static str {
    match solution.idle > solution.wall / 4 {
        // On a busy core it gets little CPU time, but is never idle for long.
        true if interactor.cpu > solution.idle / 2 || interactor.idle < solution.idle / 2 => {
            "it was waiting for the interactor, which was computing"
        }
        true => FLUSH,
        _ => {
            "the dialogue was still going on: look for a loop that never ends, or far too many queries"
        }
    }
}
