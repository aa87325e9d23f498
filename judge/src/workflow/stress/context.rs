//! Tries one input, and makes sure that a failure is really the solution's.

use std::{fs::File, sync::Mutex, time::Duration};

use anyhow::{Result, anyhow};

use super::{
    inputs::Inputs,
    reach::{Reach, Scale},
};
use crate::{
    compare,
    engine::{Answer, BuiltSolution, Reference, Worker},
    model::{CaseResult, Verdict},
    problem::{Case, Problem},
    run::{OpenCase, contents, sealed},
    sync::locked,
};

/// About what a sanitized program takes to start and to report a finding.
const SANITIZER_START: Duration = Duration::from_millis(50);

pub struct StressContext<'a> {
    pub problem: &'a Problem,
    pub solution: BuiltSolution<'a>,
    /// The same with sanitizers, where they are all that can find a silent mistake.
    pub sanitized: Option<BuiltSolution<'a>>,
    pub reference: Option<Reference<'a>>,
    pub checks_answers: bool,
    pub inputs: Inputs<'a>,
    /// What the inputs that are made up are judged as.
    pub case: Case,
    pub reach: Mutex<Reach>,
}

pub enum Probed {
    Passed(CaseResult),
    /// It neither crashed nor passed a limit, but there was no answer to believe.
    Unanswered(Unanswered),
    /// Something failed, but on an input that is not valid.
    Invalid(String),
    Failed(Box<Failure>),
}

pub enum Unanswered {
    NotAsked,
    TooSlow,
    Crashed(String),
    /// It gave an answer, which cannot be right.
    Disbelieved(String),
}

#[derive(Clone)]
pub struct Failure {
    pub input: Vec<u8>,
    /// Only one that has been held against the solution.
    pub answer: Option<Vec<u8>>,
    pub result: CaseResult,
    pub can_explain: bool,
    pub reference_time: Duration,
    pub is_sanitized: bool,
}

impl Failure {
    /// Whether the verdict rests on an answer.
    pub fn is_wrong_output(&self) -> bool {
        matches!(self.result.verdict, Verdict::Wa | Verdict::Pe)
    }
}

impl<'a> StressContext<'a> {
    pub fn solution_that_had(&self, failure: &Failure) -> &BuiltSolution<'a> {
        self.sanitized.as_ref().filter(|_| failure.is_sanitized).unwrap_or(&self.solution)
    }

    /// Whether even a crash counts only where the reference answers, which is then the one sign that
    /// the input is valid.
    pub fn needs_answer(&self) -> bool {
        self.inputs.rest_on_guess() && self.brute_force().is_some()
    }

    pub fn brute_force(&self) -> Option<&Reference<'_>> {
        self.reference.as_ref().filter(|it| it.is_brute_force && self.problem.has_answers())
    }

    /// The most that a search waits for a brute force. More would cost thousands of small rounds.
    pub fn longest_wait(&self) -> Duration {
        self.problem.limits.time.max(Duration::from_secs(1))
    }

    /// The answer, and the time that it took. A brute force is asked only if there is `patience` for it.
    pub fn ask(
        &self,
        worker: Worker<'_>,
        case: &OpenCase<'_>,
        patience: Option<Duration>,
    ) -> Result<(Result<File, Unanswered>, Duration)> {
        let is_brute_force = self.brute_force().is_some();
        let (answer, time) = match &self.reference {
            Some(_) if is_brute_force && patience.is_none() => {
                return Ok((Err(Unanswered::NotAsked), Duration::ZERO));
            }
            Some(reference) => reference.ask(worker, case, patience.filter(|_| is_brute_force))?,
            None if self.solution.judge.compares() => {
                return Ok((Err(Unanswered::NotAsked), Duration::ZERO));
            }
            None => (Answer::NotNeeded, Duration::ZERO),
        };
        let answer = match answer {
            Answer::Given(answer) => Ok(answer),
            Answer::NotNeeded => Ok(sealed(&[])?),
            Answer::TooSlow(_) if is_brute_force => Err(Unanswered::TooSlow),
            Answer::TooSlow(failure) | Answer::Failed(failure) => {
                Err(Unanswered::Crashed(failure.to_string()))
            }
        };
        Ok((answer, time))
    }

    /// Why the answer that the case has is not to be believed, if it is not.
    pub fn doubt(&self, worker: Worker<'_>, case: &OpenCase<'_>) -> Result<Option<String>> {
        let Some(reference) = &self.reference else { return Ok(None) };
        // Problems nearly always promise something to print.
        if let Some(answer) = case.answer.as_ref().filter(|_| self.needs_answer())
            && contents(answer)?.trim_ascii().is_empty()
        {
            return Ok(Some("it printed nothing".to_owned()));
        }
        reference
            .doubt(worker, case)?
            .map_or_else(|| reference.sanitizer_finding(worker, case), |it| Ok(Some(it)))
    }

    pub fn probe(
        &self,
        worker: Worker<'_>,
        solution: &BuiltSolution<'_>,
        input: &[u8],
        scale: Scale,
        patience: Option<Duration>,
    ) -> Result<Probed> {
        let case = OpenCase::unanswered(&self.case, input)?;
        let (answer, time) = self.ask(worker, &case, patience)?;
        let answered = answer.is_ok();
        let probed = self.judge(worker, solution, input, case, answer, time)?;
        if self.brute_force().is_some() && patience.is_some() {
            let is_disbelieved = matches!(probed, Probed::Unanswered(Unanswered::Disbelieved(_)));
            let cost = if is_disbelieved { time * 2 + SANITIZER_START } else { time };
            locked(&self.reach).record(scale, cost, answered && !is_disbelieved);
        }
        Ok(probed)
    }

    /// Validators run only once something has failed, which spares a process in every other round.
    fn judge(
        &self,
        worker: Worker<'_>,
        solution: &BuiltSolution<'_>,
        input: &[u8],
        mut case: OpenCase<'_>,
        answer: Result<File, Unanswered>,
        reference_time: Duration,
    ) -> Result<Probed> {
        let unanswered = answer.map(|answer| case.answer = Some(answer)).err();
        let own = self.reference.as_ref().filter(|it| !it.is_brute_force);
        let own_fails = |own: &Reference<'_>, how: &str| {
            on_input(
                input,
                format!(
                    "the reference {} fails, so the solution cannot be judged: {how}",
                    own.name()
                ),
            )
        };
        if let (Some(own), Some(Unanswered::Crashed(how))) = (own, &unanswered) {
            return Ok(Probed::Invalid(
                worker.validate(self.problem, &case)?.ok_or_else(|| own_fails(own, how))?,
            ));
        }

        let unanswered = match unanswered {
            Some(why) if self.needs_answer() => return Ok(Probed::Unanswered(why)),
            unanswered => unanswered.filter(|_| self.checks_answers),
        };

        let judged = worker.judge(solution, &case)?;
        let is_sanitized = self.sanitized.is_some() && solution.program.sanitized;
        // The sanitizers' own time and memory are no fault of the solution's.
        if !judged.result.failed() || is_sanitized && judged.result.verdict != Verdict::Re {
            return Ok(unanswered.map_or(Probed::Passed(judged.result), Probed::Unanswered));
        }
        if let Some(cause) = worker.validate(self.problem, &case)? {
            return Ok(Probed::Invalid(cause));
        }
        let rests_on_reference = !self.problem.has_answers()
            || self.needs_answer()
            || matches!(judged.result.verdict, Verdict::Wa | Verdict::Pe | Verdict::Je);
        if rests_on_reference && let Some(doubt) = self.doubt(worker, &case)? {
            return match own {
                Some(own) => Err(own_fails(own, &doubt)),
                None => Ok(Probed::Unanswered(Unanswered::Disbelieved(doubt))),
            };
        }
        if judged.result.verdict == Verdict::Je {
            return Err(on_input(input, judged.result.message));
        }
        let answer =
            case.answer.as_ref().filter(|_| rests_on_reference && self.reference.is_some());
        let (answer, can_explain) =
            (answer.map(contents).transpose()?, solution.can_explain(&judged));
        let failure = Failure {
            input: input.to_vec(),
            answer,
            result: judged.result,
            can_explain,
            reference_time,
            is_sanitized,
        };
        Ok(Probed::Failed(Box::new(failure)))
    }
}

fn on_input(input: &[u8], message: String) -> anyhow::Error {
    anyhow!("{message}\nThe input starts:{}", start_of(input))
}

/// Its first lines, each indented on a new line.
pub fn start_of(input: &[u8]) -> String {
    let lines = compare::head(input, 10).unwrap_or_default().lines;
    lines.iter().map(|line| format!("\n  {}", line.text)).collect()
}
