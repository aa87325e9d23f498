//! Judges one solution on one case.

use std::{fs::File, sync::Arc};

use anyhow::Result;

use super::Worker;
use crate::{
    build::{BuildRequest, Program},
    cancel::split_cancelled,
    check::{self, CaseJudge, Decision, Judged, Method},
    model::{CaseResult, Limits, Verdict},
    problem::{Case, Problem},
    run::{Invocation, OpenCase},
    sandbox::MachineLimit,
};

/// A solution with all that judging it on a problem takes.
#[derive(Clone)]
pub struct BuiltSolution<'p> {
    pub judge: CaseJudge<'p>,
    pub request: BuildRequest,
    pub program: Arc<Program>,
    /// With its language's allowance.
    pub limits: Limits,
}

impl BuiltSolution<'_> {
    pub fn invocation<'a>(&'a self, case: &'a Case) -> Invocation<'a> {
        Invocation::on_case(&self.program, self.limits, self.judge.problem, case)
    }

    /// Whether [`Worker::explain`] could add to a failure.
    pub fn can_explain(&self, Judged { result, usage }: &Judged) -> bool {
        matches!(self.judge.method, Method::Interactive(_))
            || result.verdict == Verdict::Re && check::has_unplaced_crash(usage, &self.program)
    }
}

impl Worker<'_> {
    pub fn case_judge(self, problem: &Problem) -> Result<CaseJudge<'_>> {
        let checkers = problem.checkers.iter().map(|it| self.build_helper(problem, "checker", it));
        let checkers = checkers.collect::<Result<_>>()?;
        let method = match &problem.interactor {
            Some(it) => Method::Interactive(self.build_helper(problem, "interactor", it)?),
            None => Method::Batch,
        };
        Ok(CaseJudge { problem, method, checkers })
    }

    pub fn solution(self, problem: &Problem, request: BuildRequest) -> Result<BuiltSolution<'_>> {
        let (judge, program) = (self.case_judge(problem)?, self.build(&request)?);
        if self.engine.pool.confined {
            for private in [&problem.root, self.engine.cache.root()] {
                program.require_out_of_reach(private)?;
            }
        }
        Ok(BuiltSolution { judge, request, limits: program.limits(problem.limits), program })
    }

    /// The same solution with sanitizers, if its language has them and they work here.
    pub fn sanitized<'p>(self, solution: &BuiltSolution<'p>) -> Result<Option<BuiltSolution<'p>>> {
        let request = BuildRequest { sanitize: true, ..solution.request.clone() };
        let build = || split_cancelled(self.solution(solution.judge.problem, request));
        Ok(solution.program.can_sanitize.then(build).transpose()?.and_then(Result::ok))
    }

    /// A result that the judge's own choices could have caused is run again without them, and that
    /// run counts.
    pub fn judge(self, solution: &BuiltSolution<'_>, case: &OpenCase<'_>) -> Result<Judged> {
        let (pool, mut invocation) = (&self.engine.pool, solution.invocation(case.case));
        let judge = |runner: &mut _, it: &_| solution.judge.judge(runner, it, case, self.cancel);
        let mut judged = pool.with_runner(|runner| judge(runner, &invocation))?;
        if judged.is_warm_near(solution.limits) {
            invocation.warm_start = None;
            judged = pool.with_runner(|runner| judge(runner, &invocation))?;
        }
        if judged.was_refused_memory(solution.limits) && invocation.heap.take().is_some() {
            judged = pool.with_runner(|runner| judge(runner, &invocation))?;
        }
        if judged.is_borderline() && pool.jobs > 1 {
            return pool.alone(|runner| judge(runner, &invocation));
        }
        // On a small stack any bad access may be an overflow, unless the sanitizers find another cause.
        if judged.result.verdict == Verdict::Je
            && let Some(MachineLimit::Stack(_)) = judged.usage.machine_limit
            && let Some(sanitized) = self.sanitized(solution)?
            && let checked = self.judge(&sanitized, case)?.result
            && checked.verdict == Verdict::Re
        {
            let CaseResult { verdict, message, .. } = checked;
            return Ok(Judged {
                result: CaseResult { verdict, message, ..judged.result },
                ..judged
            });
        }
        Ok(judged)
    }

    /// Decides on an output alone, as if a solution had printed it.
    pub fn check(
        self,
        judge: &CaseJudge<'_>,
        case: &OpenCase<'_>,
        output: &File,
    ) -> Result<Decision> {
        self.engine.pool.with_runner(|runner| judge.check(runner, case, output, self.cancel))
    }

    /// Runs a failed case again to add evidence: the dialogue, or the line of a crash. The verdict
    /// never changes, and evidence that cannot be had is left out.
    pub fn explain(
        self,
        solution: &BuiltSolution<'_>,
        case: &OpenCase<'_>,
        result: &mut CaseResult,
    ) -> Result<()> {
        let Some(detail) = &mut result.detail else { return Ok(()) };
        let rerun = |solution: &BuiltSolution<'_>| {
            let invocation = Invocation { record: true, ..solution.invocation(case.case) };
            self.engine
                .pool
                .with_runner(|it| solution.judge.judge(it, &invocation, case, self.cancel))
        };
        let mut crashed = result.verdict == Verdict::Re;
        if let Method::Interactive(_) = solution.judge.method {
            self.announce(&format!("recording the dialogue of {}", case.case.name));
            let Judged { result: again, usage } = rerun(solution)?;
            crashed &= check::has_unplaced_crash(&usage, &solution.program);
            // The dialogue of a run that ended otherwise would only mislead.
            match again.detail.filter(|_| again.verdict == result.verdict) {
                Some(recorded) => detail.dialogue = recorded.dialogue,
                None => detail.hints.push(
                    "a second run, made to record the dialogue, ended differently".to_owned(),
                ),
            }
        }
        if crashed && let Some(sanitized) = self.sanitized(solution)? {
            detail.hints.extend(check::crash_line(&rerun(&sanitized)?.usage, &sanitized.program));
        }
        Ok(())
    }
}
