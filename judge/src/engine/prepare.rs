//! From a loaded problem to one that can be judged: helpers built, cases in place, limits known.

use std::{collections::BTreeSet, sync::OnceLock};

use anyhow::Result;

use super::{
    Engine, Fingerprint, Pins, Worker,
    generate::{Completed, Made},
    survive,
};
use crate::{
    build::Order,
    check::{Checker, Examiner},
    language::Unavailable,
    model::{Finding, Severity},
    problem::{Case, Problem, Recipe},
    run::{Data, open_to_compare, sealed_copy},
    text::count,
};

/// Picks cases by name.
pub type Wanted<'a> = &'a (dyn Fn(&str) -> bool + Sync);

pub struct Prepared {
    pub problem: Problem,
    pub examiner: Examiner,
    /// The wanted cases that could be had, stored ones first.
    pub cases: Vec<Case>,
    /// Wanted cases that could not be had. A finding says why.
    pub missing: usize,
    /// The hashes of the cases that were generated, whether or not they are the pinned ones.
    pub generated: Pins,
    pub findings: Vec<Finding>,
    /// Why nothing can be judged, such as a checker that does not compile.
    pub fault: Option<String>,
    /// How many cases at the start were moved there by [`Self::put_first`].
    pub(super) promoted: usize,
    pub(super) prints: OnceLock<Vec<Fingerprint>>,
    /// Keeps the generated files in the cache.
    files: Vec<Made>,
}

enum Pending<'a> {
    Stored(&'a Case),
    Recipe(&'a Recipe),
}

impl Prepared {
    /// The programs that preparing will need, so that they can be built beside the solutions.
    pub fn orders(problem: &Problem, wanted: Wanted<'_>) -> Vec<Order> {
        let recipes: Vec<_> =
            problem.recipes.iter().filter(|recipe| wanted(&recipe.name)).collect();
        let lacks_answers = !recipes.is_empty()
            || problem.cases.iter().any(|case| case.answer.is_none() && wanted(&case.name));
        let generators = recipes.iter().filter_map(|recipe| recipe.generator());

        let sources = problem
            .judges()
            .chain(generators)
            .chain(problem.answering_reference().filter(|_| lacks_answers));
        sources.map(|source| Order::plain(source, problem)).collect()
    }

    pub fn data(&self, case: &Case) -> Result<Data> {
        let (raw, examiner) = (self.problem.raw_data, &self.examiner);
        let open_answer = |path| match examiner.passes_answer() {
            true => sealed_copy(path, raw),
            false => open_to_compare(path, raw, examiner.rules(case).layout),
        };
        Ok(Data {
            input: sealed_copy(&case.input, raw)?,
            answer: case.answer.as_deref().map(open_answer).transpose()?,
        })
    }

    /// Moves these cases to the front. A solution that fails one of them is not run on the rest.
    pub fn put_first(&mut self, names: &BTreeSet<String>) {
        self.promoted = self.cases.iter().filter(|case| names.contains(&case.name)).count();
        if self.promoted > 0 {
            self.cases.sort_by_key(|case| !names.contains(&case.name));
            self.prints.take();
        }
    }

    /// For the commands that have nothing to show of a problem that cannot be judged.
    pub fn sound(self) -> Result<Self> {
        self.fault.as_ref().map_or(Ok(()), |fault| Err(anyhow::anyhow!("{fault}")))?;
        Ok(self)
    }

    /// A case that no longer matches its pin is left out: neither version can be trusted.
    fn take_case(&mut self, Completed { case, pin, files }: Completed, pins: &Pins) {
        self.files.extend(files);
        self.generated.0.extend(pin.map(|pin| (case.name.clone(), pin)));
        if pin.zip(pins.0.get(&case.name)).is_none_or(|(now, pinned)| pinned.change(&now).is_none())
        {
            self.cases.push(case);
        }
    }
}

impl Engine {
    /// A fault of the problem's own is no error: it is kept in the result.
    pub fn prepare(&self, mut problem: Problem, wanted: Wanted<'_>) -> Result<Prepared> {
        let mut prepared = Prepared {
            findings: std::mem::take(&mut problem.findings),
            problem,
            examiner: Examiner::default(),
            cases: Vec::new(),
            missing: 0,
            generated: Pins::default(),
            fault: None,
            promoted: 0,
            prints: OnceLock::new(),
            files: Vec::new(),
        };
        let mut steps = || {
            prepared.examiner = self.worker().examiner(&prepared.problem)?;
            let Some(rule) = prepared.problem.derived_time_limit else {
                return self.gather_cases(&mut prepared, wanted);
            };
            self.gather_cases(&mut prepared, &|_| true)?;
            self.derive_time_limit(&mut prepared, rule)?;
            let all = prepared.cases.len();
            prepared.cases.retain(|case| wanted(&case.name));
            if prepared.cases.len() < all {
                prepared.prints.take();
            }
            Ok(())
        };
        prepared.fault = survive(steps())?.err().map(|error| format!("{error:#}"));
        Ok(prepared)
    }

    fn gather_cases(&self, prepared: &mut Prepared, wanted: Wanted<'_>) -> Result<()> {
        let (problem, examiner) = (&prepared.problem, &prepared.examiner);
        let stored: Vec<_> = problem.cases.iter().filter(|case| wanted(&case.name)).collect();
        let is_whole =
            |case: &Case| case.answer.is_some() || problem.answering_reference().is_none();
        let recipes =
            problem.recipes.iter().filter(|recipe| wanted(&recipe.name)).map(Pending::Recipe);
        let pending: Vec<_> = stored
            .iter()
            .filter(|case| !is_whole(case))
            .map(|case| Pending::Stored(case))
            .chain(recipes)
            .collect();
        let pins = problem
            .lock_file
            .as_deref()
            .filter(|_| !problem.recipes.is_empty())
            .map(Pins::read)
            .transpose()?
            .unwrap_or_default();
        let mut made = self
            .map(&pending, |worker, pending| match pending {
                Pending::Stored(case) => survive(worker.complete(problem, examiner, case)),
                Pending::Recipe(recipe) => survive(worker.generate(problem, examiner, recipe)),
            })?
            .into_iter();

        let whole =
            |case: &Case| Ok(Completed { case: case.clone(), pin: None, files: Vec::new() });
        let mut all: Vec<_> = stored
            .into_iter()
            .filter_map(|case| if is_whole(case) { Some(whole(case)) } else { made.next() })
            .collect();
        all.extend(made);
        let (total, mut errors) = (all.len(), Vec::new());
        for completed in all {
            match completed {
                Ok(completed) => prepared.take_case(completed, &pins),
                Err(error) => errors.push(error),
            }
        }
        prepared.missing = total - prepared.cases.len();

        if let Some(first) = errors.first() {
            let severity = if errors.iter().all(|error| error.is::<Unavailable>()) {
                Severity::Broken
            } else {
                Severity::Failed
            };
            let message = format!("{} could not be made: {first:#}", count(errors.len(), "case"));
            prepared.findings.push(Finding::new("generation", severity, message));
        }
        let problem = &prepared.problem;
        prepared.findings.extend(pins.drift(
            &prepared.generated,
            &problem.root,
            problem.lock_file.as_deref(),
        ));
        Ok(())
    }
}

impl Worker<'_> {
    fn examiner(&mut self, problem: &Problem) -> Result<Examiner> {
        Ok(Examiner {
            compare: problem.compare,
            checkers: problem
                .checkers
                .iter()
                .map(|it| self.build_helper(problem, "checker", it))
                .collect::<Result<_>>()?,
            interactor: problem
                .interactor
                .as_ref()
                .map(|it| self.build_helper(problem, "interactor", it))
                .transpose()?,
            input_file: problem.input_file.clone(),
            output_file: problem.output_file.clone(),
        })
    }

    /// The validators that can run here, and a finding for each that cannot.
    pub fn validators(&mut self, problem: &Problem) -> Result<(Vec<Checker>, Vec<Finding>)> {
        let (mut validators, mut skipped) = (Vec::new(), Vec::new());
        for helper in &problem.validators {
            match self.build_helper(problem, "validator", helper) {
                Err(error) if error.is::<Unavailable>() => {
                    skipped.push(Finding::new("inputs", Severity::Skipped, format!("{error:#}")))
                }
                built => validators.push(built?),
            }
        }
        Ok((validators, skipped))
    }
}
