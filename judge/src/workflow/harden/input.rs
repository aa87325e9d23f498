//! An input that programs are tried on: a stored case, or one that the search made up.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
    time::Duration,
};

use anyhow::Result;

use super::suspect::cpu_time;
use crate::{
    engine::{BuiltSolution, Worker},
    model::{Bytes, CaseResult, Limits},
    problem::{Case, Recipe},
    run::{OpenCase, contents, sealed, sealed_copy},
    spec::{Extents, Spec},
    sync::locked,
};

/// A larger input is better kept as a recipe than as a file.
const LARGEST_SMALL: Bytes = Bytes::kib(8);
/// So many times the reference's time, and this more.
const PATIENCE: (u32, Duration) = (5, Duration::from_millis(100));

pub struct Input {
    pub case: Case,
    /// None for a stored case.
    pub made: Option<Made>,
    /// The reference's.
    pub time: Duration,
    /// By subtask.
    extents: Mutex<HashMap<Option<String>, Arc<Extents>>>,
}

#[derive(Clone)]
pub struct Made {
    pub bytes: Vec<u8>,
    /// None where the reference gave none.
    pub answer: Option<Vec<u8>>,
    /// Makes it again, if problem.toml can say how.
    pub recipe: Option<Recipe>,
    /// Only a guess says that it is valid.
    pub rests_on_guess: bool,
}

impl Input {
    pub fn new(case: Case, made: Option<Made>, time: Duration) -> Arc<Self> {
        Arc::new(Self { case, made, time, extents: Mutex::default() })
    }

    pub fn bytes(&self, raw: bool) -> Result<Vec<u8>> {
        match &self.made {
            Some(made) => Ok(made.bytes.clone()),
            None => contents(&sealed_copy(&self.case.input, raw)?),
        }
    }

    pub fn size(&self) -> usize {
        let stored = || self.case.input.metadata().map_or(0, |it| it.len() as usize);
        self.made.as_ref().map_or_else(stored, |it| it.bytes.len())
    }

    pub fn is_large(&self) -> bool {
        self.size() as u64 > LARGEST_SMALL.0
    }

    /// As files, it or its answer would be large.
    pub fn is_large_to_store(&self) -> bool {
        let answer = self.made.as_ref().and_then(|it| it.answer.as_ref());
        self.is_large() || answer.is_some_and(|it| it.len() as u64 > LARGEST_SMALL.0)
    }

    pub fn is_answered(&self) -> bool {
        self.made.as_ref().is_none_or(|it| it.answer.is_some())
    }

    /// Each run has files of its own, since programs that run at once would share an offset.
    pub fn judge(&self, worker: Worker<'_>, solution: &BuiltSolution<'_>) -> Result<CaseResult> {
        let case = match &self.made {
            Some(Made { bytes, answer, .. }) => OpenCase {
                answer: answer.as_deref().map(sealed).transpose()?,
                ..OpenCase::unanswered(&self.case, bytes)?
            },
            None => solution.judge.open(&self.case)?,
        };
        Ok(worker.judge(solution, &case)?.result)
    }

    /// How long a program that may be wrong is waited for. Such a one often never ends.
    fn patience(&self, solution: &BuiltSolution<'_>) -> Duration {
        (self.time * PATIENCE.0 + PATIENCE.1).min(solution.limits.time)
    }

    pub fn judge_impatiently(
        &self,
        worker: Worker<'_>,
        solution: &BuiltSolution<'_>,
    ) -> Result<CaseResult> {
        let limits = Limits { time: self.patience(solution), ..solution.limits };
        self.judge(worker, &BuiltSolution { limits, ..solution.clone() })
    }

    /// With half of its time and memory to spare.
    pub fn is_passed_with_ease(
        &self,
        worker: Worker<'_>,
        solution: &BuiltSolution<'_>,
    ) -> Result<bool> {
        let result = self.judge_impatiently(worker, solution)?;
        Ok(!result.failed()
            && cpu_time(&result) * 2 < self.patience(solution)
            && Bytes::kib(result.memory_kib * 2) < solution.limits.memory)
    }

    /// `spec` is the subtask's, or with none the problem's.
    pub fn extents(&self, subtask: Option<&str>, spec: &Spec, raw: bool) -> Result<Arc<Extents>> {
        let (mut known, key) = (locked(&self.extents), subtask.map(str::to_owned));
        if !known.contains_key(&key) {
            known.insert(key.clone(), Arc::new(spec.extents(&self.bytes(raw)?)));
        }
        Ok(known[&key].clone())
    }
}
