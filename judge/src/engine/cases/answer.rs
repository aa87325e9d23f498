//! Asks the reference for an answer, and finds out whether that answer can be believed.

use std::{fs::File, time::Duration};

use anyhow::{Result, bail};

use crate::{
    build::BuildRequest,
    check::Decision,
    engine::{BuildError, BuiltSolution, Worker},
    model::{Limits, Verdict},
    problem::{Problem, Source},
    run::{Invocation, OpenCase, contents, sealed, spooled},
};

pub struct Reference<'p> {
    pub solution: BuiltSolution<'p>,
    /// It is the user's own, and is right and fast only on small inputs.
    pub is_brute_force: bool,
}

pub enum Answer {
    /// Cleaned, as a stored answer would be.
    Given(File),
    /// The interactor or the checker decides alone.
    NotNeeded,
    TooSlow(Decision),
    Failed(Decision),
}

impl<'p> Reference<'p> {
    /// The brute force if there is one, else the problem's own reference.
    pub fn build(
        worker: Worker<'_>,
        problem: &'p Problem,
        brute_force: Option<&Source>,
    ) -> Result<Option<Self>> {
        let Some(source) = brute_force.or(problem.reference.as_ref()) else { return Ok(None) };
        Ok(Some(Self {
            solution: unhurried(worker, problem, source)?,
            is_brute_force: brute_force.is_some(),
        }))
    }

    pub fn name(&self) -> &str {
        &self.solution.program.name
    }

    /// Also returns the CPU time that asking cost. `patience` shortens its time limit.
    pub fn ask(
        &self,
        worker: Worker<'_>,
        case: &OpenCase<'_>,
        patience: Option<Duration>,
    ) -> Result<(Answer, Duration)> {
        let BuiltSolution { judge, limits, .. } = &self.solution;
        if !judge.problem.has_answers() {
            return Ok((Answer::NotNeeded, Duration::ZERO));
        }
        let limits = Limits { time: patience.unwrap_or(limits.time).min(limits.time), ..*limits };
        let invocation = Invocation { limits, ..self.solution.invocation(case.case) };
        let (ran, failure) = worker.run(&invocation, Some(&case.input))?;
        let answer = match failure {
            Some(failure) if failure.verdict != Verdict::Tle => Answer::Failed(failure),
            // One that ended before it could be stopped has answered, however late.
            Some(failure) if !ran.usage.succeeded() => Answer::TooSlow(failure),
            _ => self.clean(worker, case, ran.output)?,
        };
        Ok((answer, ran.usage.cpu.saturating_sub(ran.usage.warm_start.unwrap_or_default())))
    }

    /// The problem's own reference is judged too, so what it prints must match its cleaned answer.
    fn clean(&self, worker: Worker<'_>, case: &OpenCase<'_>, output: File) -> Result<Answer> {
        let judge = &self.solution.judge;
        let answer = spooled(&output, judge.problem.raw_data)?;
        if !self.is_brute_force
            && judge.compares()
            && answer.metadata()?.len() != output.metadata()?.len()
        {
            let mut own = worker.check(judge, &case.with_answer(&answer)?, &output)?;
            if own.verdict != Verdict::Ac {
                own.detail.hints.push(
                    "an answer is stored with LF at the end of each line and no BOM; print it so"
                        .into(),
                );
                return Ok(Answer::Failed(own));
            }
        }
        Ok(Answer::Given(answer))
    }

    /// For the commands that cannot go on without an answer. None where the problem needs none.
    pub fn require_answer(&self, worker: Worker<'_>, case: &OpenCase<'_>) -> Result<Option<File>> {
        match self.ask(worker, case, None)?.0 {
            Answer::Given(answer) => Ok(Some(answer)),
            Answer::NotNeeded => Ok(None),
            Answer::TooSlow(failure) | Answer::Failed(failure) => {
                bail!("the reference {} failed on {}: {failure}", self.name(), case.case.name)
            }
        }
    }

    /// Why the case, with the answer that it has, should be neither stored nor held against a solution.
    pub fn doubt(&self, worker: Worker<'_>, case: &OpenCase<'_>) -> Result<Option<String>> {
        let judge = &self.solution.judge;
        let (verdict, message) = match &case.answer {
            _ if !judge.problem.has_answers() => worker
                .judge(&self.solution, case)
                .map(|it| (it.result.verdict, it.result.message))?,
            Some(answer) if !judge.compares() => worker
                .check(judge, case, &sealed(&contents(answer)?)?)
                .map(|it| (it.verdict, it.message))?,
            _ => (Verdict::Ac, String::new()),
        };
        if verdict != Verdict::Ac {
            return Ok(Some(format!("it is rejected itself: {verdict}, {message}")));
        }
        for source in judge.problem.other_accepted.iter().filter(|_| !self.is_brute_force) {
            let other = match unhurried(worker, judge.problem, source) {
                Err(error) if BuildError::is_unavailable(&error) => continue,
                built => built?,
            };
            let result = worker.judge(&other, case)?.result;
            if result.failed() {
                return Ok(Some(format!(
                    "the accepted {} disagrees with it: {}, {}\nName the right one as `reference` in problem.toml.",
                    other.program.name, result.verdict, result.message
                )));
            }
        }
        Ok(None)
    }

    /// What the sanitizers find when it runs on the case. Its answer then means nothing.
    pub fn sanitizer_finding(
        &self,
        worker: Worker<'_>,
        case: &OpenCase<'_>,
    ) -> Result<Option<String>> {
        let Some(sanitized) = worker.sanitized(&self.solution)? else { return Ok(None) };
        let result = worker.judge(&sanitized, case)?.result;
        Ok((result.verdict == Verdict::Re)
            .then(|| format!("the sanitizers stop it at {}", result.message)))
    }
}

/// A program is not being judged when it gives an answer, so it may take its time.
fn unhurried<'p>(
    worker: Worker<'_>,
    problem: &'p Problem,
    source: &Source,
) -> Result<BuiltSolution<'p>> {
    let request = BuildRequest::plain(source, problem);
    worker.build_as("reference", &request)?;
    let mut solution = worker.solution(problem, request)?;
    solution.limits.time = (solution.limits.time * 5).max(Duration::from_secs(10));
    solution.limits.memory = solution.limits.memory.max(problem.helper_limits.memory);
    Ok(solution)
}
