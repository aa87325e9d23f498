//! From an input to a case that can be judged. `input` makes one, `validate` checks it, and `answer`
//! asks the reference; every command that needs a new case goes through these three.

mod answer;
mod generated;
mod guess;
mod input;
mod lock;
mod validate;

use std::{collections::BTreeSet, sync::OnceLock};

use anyhow::Result;

pub use self::{
    answer::{Answer, Reference},
    guess::{GUESSED_FROM, answer_lines, cannot_guess, small_inputs},
    input::clean_input,
    lock::Lock,
};
use super::{BuildError, Fingerprint, Worker};
use crate::{
    cancel::split_cancelled,
    model::{Finding, Severity},
    problem::{Case, Problem},
    text::count,
};

/// Picks cases by name.
pub type Wanted<'a> = &'a (dyn Fn(&str) -> bool + Sync);

/// Some of a problem's cases, with all their files in place.
#[derive(Default)]
pub struct CaseSet {
    /// Stored ones first.
    pub list: Vec<Case>,
    /// Wanted cases that could not be had. A finding says why.
    pub missing: usize,
    pub findings: Vec<Finding>,
    /// The hashes of the generated cases, whether or not `generated.lock` has the same.
    pub generated: Lock,
    /// How many cases were moved to the front by [`Self::put_first`].
    pub first: usize,
    fingerprints: OnceLock<Vec<Option<Fingerprint>>>,
}

impl CaseSet {
    pub fn of(list: Vec<Case>) -> Self {
        Self { list, ..Self::default() }
    }

    pub fn wanted(&self) -> usize {
        self.list.len() + self.missing
    }

    /// Moves these cases to the front. A solution that fails one of them is not run on the rest.
    pub fn put_first(&mut self, names: &BTreeSet<String>) {
        self.first = self.list.iter().filter(|case| names.contains(&case.name)).count();
        if self.first > 0 {
            self.list.sort_by_key(|case| !names.contains(&case.name));
            self.fingerprints.take();
        }
    }

    /// One for each case, hashed once. A case that cannot be read has none.
    pub fn fingerprints(&self, worker: Worker<'_>) -> Result<&[Option<Fingerprint>]> {
        if let Some(known) = self.fingerprints.get() {
            return Ok(known);
        }
        let hashed = worker.map(&self.list, |_, case| Ok(Fingerprint::of(case).ok()))?;
        Ok(self.fingerprints.get_or_init(|| hashed))
    }
}

impl Worker<'_> {
    /// A case that no longer matches `generated.lock` is left out: neither version can be trusted.
    pub fn gather_cases(self, problem: &Problem, wanted: Wanted<'_>) -> Result<CaseSet> {
        let lock = Lock::of(problem)?;
        let mut set = self.make_cases(problem, &lock, wanted)?;
        let made = set.list.len();
        set.list.retain(|case| lock.change(&set.generated, &case.name).is_none());
        set.missing += made - set.list.len();
        set.findings.extend(lock.drift(&set.generated, problem));
        Ok(set)
    }

    /// The cases as they come out now, whether or not they match the `lock`.
    pub fn make_cases(self, problem: &Problem, lock: &Lock, wanted: Wanted<'_>) -> Result<CaseSet> {
        let stored: Vec<_> = problem.cases.iter().filter(|case| wanted(&case.name)).collect();
        let recipes: Vec<_> = problem.recipes.iter().filter(|it| wanted(&it.name)).collect();
        let stored = self.map(&stored, |worker, &case| {
            let mut case = case.clone();
            let answered =
                case.answer.is_none().then(|| worker.add_answer(problem, None, &mut case));
            split_cancelled(answered.transpose().map(|_| (case, None)))
        })?;
        let generated = self.map(&recipes, |worker, recipe| {
            split_cancelled(
                worker.generate(problem, recipe, lock).map(|(case, it)| (case, Some(it))),
            )
        })?;

        let (mut set, mut errors) = (CaseSet::default(), Vec::new());
        for made in stored.into_iter().chain(generated) {
            match made {
                Ok((case, hashes)) => {
                    set.generated.0.extend(hashes.map(|it| (case.name.clone(), it)));
                    set.list.push(case);
                }
                Err(error) => errors.push(error),
            }
        }
        set.missing = errors.len();
        if let Some(first) = errors.first() {
            let severity = if errors.iter().all(BuildError::is_unavailable) {
                Severity::Broken
            } else {
                Severity::Failed
            };
            let message = format!("{} could not be made: {first:#}", count(errors.len(), "case"));
            set.findings.push(Finding::new("generation", severity, message));
        }
        Ok(set)
    }
}
