//! What one worker can do: build a program, run a helper, judge a case.

use std::{
    fs::File,
    sync::{Arc, MutexGuard, PoisonError, RwLockReadGuard},
};

use anyhow::{Result, anyhow};
use bstr::ByteSlice;

use super::{Engine, Prepared, locked, survive};
use crate::{
    build::{CompileError, Order, Program, Site},
    check::{self, Checker, Judged, Ruling},
    language::Unavailable,
    model::{CaseResult, Limits, Verdict},
    problem::{Case, Helper, Problem, Source},
    run::{Data, Invocation, Ran, Runner},
    sandbox::{Cancelled, Ending, Stop},
    text,
};

pub struct Worker<'e> {
    engine: &'e Engine,
    runner: MutexGuard<'e, Runner>,
}

/// A solution, built for a problem.
pub struct Contestant<'p> {
    pub problem: &'p Prepared,
    pub order: Order,
    pub program: Arc<Program>,
    /// With its language's allowance.
    pub limits: Limits,
}

impl Contestant<'_> {
    pub fn invocation<'a>(&'a self, case: &'a Case) -> Invocation<'a> {
        self.problem.examiner.invocation(&self.program, self.limits, case)
    }

    /// Whether a sanitized run could name the line of this run's crash, which its own stderr did not.
    pub fn has_unplaced_crash(&self, judged: &Judged) -> bool {
        let usage = &judged.usage;
        let crashed = matches!(usage.ending, Ending::Signalled(_))
            || usage.stderr_tail.contains_str("panicked at");
        judged.result.verdict == Verdict::Re
            && crashed
            && self.program.can_sanitize
            && check::crash_line(usage, &self.program).is_none()
    }
}

pub(super) type Built = Result<Arc<Program>, Arc<anyhow::Error>>;

impl<'e> Worker<'e> {
    pub(super) fn new(engine: &'e Engine, runner: MutexGuard<'e, Runner>) -> Self {
        Self { engine, runner }
    }

    pub fn engine(&self) -> &'e Engine {
        self.engine
    }

    /// Each order is built once, however many workers ask for it.
    pub fn build(&mut self, order: &Order) -> Result<Arc<Program>> {
        let engine = self.engine;
        let once = locked(&engine.programs).entry(order.clone()).or_default().clone();
        let built = once.get_or_init(|| {
            let _sharing = self.share_machine();
            let how = if order.sanitize { " with sanitizers" } else { "" };
            let announce =
                || engine.announce(&format!("compiling {}{how}", order.source.path.display()));
            let mut site = Site {
                launcher: &mut self.runner.first,
                stop: &|| engine.is_stopping(),
                announce: &announce,
            };
            Ok(Arc::new(engine.builder.build(order, &mut site)?))
        });
        built.clone().map_err(|error| {
            if let Some(message) = error.downcast_ref::<CompileError>() {
                message.clone().into()
            } else if let Some(cause) = error.downcast_ref::<Unavailable>() {
                cause.clone().into()
            } else if error.is::<Cancelled>() {
                locked(&engine.programs).remove(order);
                Cancelled.into()
            } else {
                anyhow!("{error:#}")
            }
        })
    }

    /// Builds one of the problem's own programs. `role` names it in errors.
    pub fn build_for(
        &mut self,
        problem: &Problem,
        role: &str,
        source: &Source,
    ) -> Result<Arc<Program>> {
        self.build(&Order::plain(source, problem)).map_err(|error| match error.downcast_ref() {
            Some(CompileError(message)) => {
                anyhow!("the {role} {} does not compile\n{message}", source.path.display())
            }
            None => error.context(format!("cannot build the {role} {}", source.path.display())),
        })
    }

    pub fn build_helper(
        &mut self,
        problem: &Problem,
        role: &str,
        helper: &Helper,
    ) -> Result<Checker> {
        let program = self.build_for(problem, role, &helper.source)?;
        Ok(Checker { program, protocol: helper.protocol, limits: problem.helper_limits })
    }

    pub fn contestant<'p>(
        &mut self,
        problem: &'p Prepared,
        order: Order,
    ) -> Result<Contestant<'p>> {
        let program = self.build(&order)?;
        Ok(Contestant { problem, order, limits: program.limits(problem.problem.limits), program })
    }

    /// A borderline result is run again with nothing beside it, and that run counts.
    pub fn judge(
        &mut self,
        contestant: &Contestant<'_>,
        case: &Case,
        data: &Data,
        unwanted: Stop<'_>,
    ) -> Result<Judged> {
        let engine = self.engine;
        let stop = || engine.is_stopping() || unwanted();
        let (examiner, solution) = (&contestant.problem.examiner, contestant.invocation(case));
        let sharing = self.share_machine();
        let judged = examiner.judge(&mut self.runner, &solution, case, data, false, &stop)?;
        drop(sharing);
        if !judged.is_borderline() || engine.settings.jobs.get() == 1 {
            return Ok(judged);
        }
        let _alone = engine.machine.write().unwrap_or_else(PoisonError::into_inner);
        examiner.judge(&mut self.runner, &solution, case, data, false, &stop)
    }

    /// Runs a failed case again to add evidence: the dialogue, or the line of a crash. The verdict
    /// never changes, and evidence that cannot be had is left out.
    pub fn explain(
        &mut self,
        contestant: &Contestant<'_>,
        case: &Case,
        data: &Data,
        result: &mut CaseResult,
        crashed: bool,
    ) -> Result<()> {
        let Some(detail) = &mut result.detail else { return Ok(()) };
        if contestant.problem.examiner.interactor.is_some() {
            self.engine.announce(&format!("recording the dialogue of {}", case.name));
            let again = self.rerun(contestant, case, data, true)?;
            // The dialogue of a run that ended otherwise would only mislead.
            match again.result.detail.filter(|_| again.result.verdict == result.verdict) {
                Some(recorded) => detail.dialogue = recorded.dialogue,
                None => detail.hints.push(
                    "a second run, made to record the dialogue, ended differently".to_owned(),
                ),
            }
        }
        if crashed && result.verdict == Verdict::Re {
            let order = Order { sanitize: true, ..contestant.order.clone() };
            if let Ok(sanitized) = survive(self.contestant(contestant.problem, order))? {
                let again = self.rerun(&sanitized, case, data, false)?;
                detail.hints.extend(check::crash_line(&again.usage, &sanitized.program));
            }
        }
        Ok(())
    }

    fn rerun(
        &mut self,
        contestant: &Contestant<'_>,
        case: &Case,
        data: &Data,
        record: bool,
    ) -> Result<Judged> {
        let (engine, _sharing) = (self.engine, self.share_machine());
        let solution = contestant.invocation(case);
        contestant
            .problem
            .examiner
            .judge(&mut self.runner, &solution, case, data, record, &|| engine.is_stopping())
    }

    pub fn run(&mut self, invocation: &Invocation<'_>, input: Option<&File>) -> Result<Ran> {
        let (engine, _sharing) = (self.engine, self.share_machine());
        self.runner.run(invocation, input, &|| engine.is_stopping())
    }

    /// The output of a generator or a reference, or how it failed, with the end of its stderr.
    pub fn output_of(
        &mut self,
        invocation: &Invocation<'_>,
        input: Option<&File>,
    ) -> Result<Result<File, Ruling>> {
        let ran = self.run(invocation, input)?;
        let Some(mut ruling) = check::fault_of_run(&ran, invocation) else {
            return Ok(Ok(ran.output));
        };
        let stderr = invocation.program.names.restore(&ran.usage.stderr_tail);
        let last_lines: Vec<_> = stderr.trim_ascii().lines().rev().take(5).collect();
        ruling.hints.extend(
            last_lines.into_iter().rev().map(|line| text::visible(&line[..line.len().min(200)])),
        );
        Ok(Err(ruling))
    }

    /// The ruling on an output alone, as if a solution had printed it.
    pub fn check(
        &mut self,
        problem: &Prepared,
        case: &Case,
        data: &Data,
        output: &File,
    ) -> Result<Ruling> {
        let (engine, _sharing) = (self.engine, self.share_machine());
        Ok(problem
            .examiner
            .check(&mut self.runner, case, data, output, &|| engine.is_stopping())?
            .0)
    }

    /// Why a validator program rejects the input, if one does.
    pub fn validate(
        &mut self,
        validators: &[Checker],
        args: &[String],
        input: &File,
    ) -> Result<Option<String>> {
        let (engine, _sharing) = (self.engine, self.share_machine());
        let mut verdicts = validators.iter().map(|validator| {
            check::validate(&mut self.runner, validator, args, input, &|| engine.is_stopping())
        });
        verdicts.find_map(Result::transpose).transpose()
    }

    fn share_machine(&self) -> RwLockReadGuard<'e, ()> {
        self.engine.machine.read().unwrap_or_else(PoisonError::into_inner)
    }
}
