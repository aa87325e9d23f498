//! Tries one input, and makes sure that a failure is really the solution's.

use std::{
    fs::File,
    sync::atomic::{AtomicUsize, Ordering},
    time::Duration,
};

use anyhow::{Result, anyhow, bail};

use super::Plan;
use crate::{
    build::Order,
    compare,
    engine::{Contestant, Prepared, Worker},
    model::{Bytes, CaseResult, Limits, Verdict},
    problem::Case,
    run::{Data, sealed},
    sandbox::Stop,
    workflow::inputs::{Validation, contents},
};

pub struct Bench<'a> {
    pub prepared: &'a Prepared,
    pub solution: Contestant<'a>,
    pub validation: Validation<'a>,
    pub case: Case,
    reference: Option<Contestant<'a>>,
    /// The size of the largest input that the reference has answered.
    largest_answered: AtomicUsize,
    /// From this size on the reference is too slow, as a brute force will be.
    too_large: AtomicUsize,
}

pub enum Probed {
    Passed,
    /// Something failed, but on an input that a validator rejects.
    Invalid(String),
    Failed(Box<Failure>),
}

pub struct Failure {
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
    pub result: CaseResult,
    pub has_unplaced_crash: bool,
}

enum Answer {
    Given(File),
    /// There is no reference, so the checker or the interactor decides alone.
    NotNeeded,
    /// Only crashes and limits can be judged.
    Unknown,
    ReferenceFailed(String),
}

impl<'a> Bench<'a> {
    pub fn new(worker: &mut Worker<'_>, prepared: &'a Prepared, plan: &Plan) -> Result<Self> {
        let problem = &prepared.problem;
        let mut reference = None;
        if let Some(source) = &problem.reference {
            worker.build_for(problem, "reference", source)?;
            let built = worker.contestant(prepared, Order::plain(source, problem))?;
            // Waiting for a brute force on a large input would cost thousands of small rounds.
            let time = if plan.reference_may_be_slow {
                problem.limits.time
            } else {
                built.limits.time * 2
            };
            let time = time.max(Duration::from_secs(1));
            let limits = Limits {
                time,
                memory: built.limits.memory.max(problem.helper_limits.memory),
                ..built.limits
            };
            reference = Some(Contestant { limits, ..built });
        }
        Ok(Self {
            prepared,
            solution: worker.contestant(prepared, plan.solution.clone())?,
            validation: Validation::new(worker, problem)?,
            case: problem.unstored_case("counterexample"),
            reference,
            largest_answered: AtomicUsize::new(0),
            too_large: AtomicUsize::new(usize::MAX),
        })
    }

    /// Validators run only once something has failed, which spares a process in every other round.
    /// `instead` stands in for the solution, with other limits.
    pub fn probe(
        &self,
        worker: &mut Worker<'_>,
        input: Vec<u8>,
        instead: Option<&Contestant<'_>>,
        unwanted: Stop<'_>,
    ) -> Result<Probed> {
        let solution = instead.unwrap_or(&self.solution);
        let mut data = Data { input: sealed(&input)?, answer: None };
        let (mut blame, mut has_answer) = (None, false);
        match self.answer(worker, &data.input, input.len())? {
            Answer::Given(answer) => (data.answer, has_answer) = (Some(answer), true),
            Answer::NotNeeded => data.answer = Some(sealed(&[])?),
            Answer::Unknown => {}
            Answer::ReferenceFailed(how) => blame = Some(how),
        }
        let judged = blame
            .is_none()
            .then(|| worker.judge(solution, &self.case, &data, unwanted))
            .transpose()?;
        if judged.as_ref().is_some_and(|it| !it.result.failed()) {
            return Ok(Probed::Passed);
        }

        if let Some(objection) = self.validation.objection(worker, &self.case, &data.input)? {
            return Ok(Probed::Invalid(objection));
        }
        let shown = || {
            anyhow::Ok(
                compare::head(&input[..], 10)?
                    .lines
                    .iter()
                    .map(|line| format!("\n  {}", line.text))
                    .collect::<String>(),
            )
        };
        let blame = blame.map_or_else(
            || self.reference_rejected(worker, &data, has_answer),
            |how| Ok(Some(how)),
        )?;
        match (judged, blame.zip(self.reference.as_ref())) {
            (_, Some((how, reference))) => Err(anyhow!(
                "the reference {} fails, so the solution cannot be judged: {how}\nThe input starts:{}",
                reference.program.name,
                shown()?
            )),
            (Some(judged), _) if judged.result.verdict != Verdict::Je => {
                let answer =
                    data.answer.filter(|_| has_answer).as_ref().map(contents).transpose()?;
                let has_unplaced_crash = solution.has_unplaced_crash(&judged);
                Ok(Probed::Failed(Box::new(Failure {
                    input,
                    answer,
                    result: judged.result,
                    has_unplaced_crash,
                })))
            }
            (judged, _) => bail!(
                "{}\nThe input starts:{}",
                judged.map(|it| it.result.message).unwrap_or_default(),
                shown()?
            ),
        }
    }

    fn answer(&self, worker: &mut Worker<'_>, input: &File, size: usize) -> Result<Answer> {
        let Some(reference) =
            self.reference.as_ref().filter(|_| self.prepared.problem.interactor.is_none())
        else {
            return Ok(Answer::NotNeeded);
        };
        if size >= self.too_large.load(Ordering::Relaxed) {
            return Ok(Answer::Unknown);
        }
        let answered = self.largest_answered.load(Ordering::Relaxed);
        Ok(match worker.output_of(&reference.invocation(&self.case), Some(input))? {
            Ok(answer) => {
                self.largest_answered.fetch_max(size, Ordering::Relaxed);
                Answer::Given(answer)
            }
            Err(fault)
                if matches!(fault.verdict, Verdict::Tle | Verdict::Mle)
                    && (1..size).contains(&answered) =>
            {
                // Well below this size, since each further try would be as long a wait.
                self.too_large.fetch_min((size / 4).max(answered + 1), Ordering::Relaxed);
                Answer::Unknown
            }
            Err(fault) => Answer::ReferenceFailed(fault.to_string()),
        })
    }

    /// A checker or an interactor that rejects the reference too says nothing of the solution.
    fn reference_rejected(
        &self,
        worker: &mut Worker<'_>,
        data: &Data,
        has_answer: bool,
    ) -> Result<Option<String>> {
        let examiner = &self.prepared.examiner;
        let is_checkable = examiner.interactor.is_some() || has_answer && examiner.passes_answer();
        let Some(reference) = self.reference.as_ref().filter(|_| is_checkable) else {
            return Ok(None);
        };
        let CaseResult { verdict, message, .. } =
            worker.judge(reference, &self.case, data, &|| false)?.result;
        Ok((verdict != Verdict::Ac).then(|| format!("{verdict}, {message}")))
    }

    pub fn notes(&self) -> Vec<String> {
        let too_large =
            Some(self.too_large.load(Ordering::Relaxed)).filter(|&size| size != usize::MAX);
        let slow = too_large.map(|size| {
            format!("the reference is too slow for inputs of {} or more; on those, only crashes and limits were checked", Bytes(size as u64))
        });
        let twin = self
            .reference
            .as_ref()
            .filter(|it| it.program.identity == self.solution.program.identity);
        let twin = twin.map(|it| format!("the reference {} is the very same program, so no wrong answer can be found; pass --reference", it.program.name));
        self.validation
            .skipped
            .iter()
            .map(|finding| finding.message.clone())
            .chain(slow)
            .chain(twin)
            .collect()
    }
}
