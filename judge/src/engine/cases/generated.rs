//! Keeps in the cache what a problem does not store: generated inputs, and the reference's answers.

use std::{fs, path::PathBuf};

use anyhow::{Context, Result, bail};
use serde::Serialize;

use super::{Reference, lock::CaseHashes};
use crate::{
    build::BuildRequest,
    cache::Key,
    engine::{Fingerprint, Worker, judge_key},
    model::Limits,
    problem::{Bounds, Case, Maker, Problem, Recipe},
    run::contents,
    spec::{Shape, Spec},
};

#[derive(Serialize)]
struct GeneratedInput<'a> {
    generator: Option<(Key, &'a [String], Limits)>,
    shape: Option<(Shape, u64, Option<String>)>,
    spec: Option<&'a str>,
    raw_data: bool,
}

#[derive(Serialize)]
struct GeneratedAnswer {
    case: Key,
    reference: Key,
    limits: Limits,
    judge: Key,
}

impl Worker<'_> {
    pub(super) fn generate(
        self,
        problem: &Problem,
        Recipe { name, maker, bounds, answer }: &Recipe,
    ) -> Result<(Case, CaseHashes)> {
        let spec = problem.spec.as_ref().map(Spec::text);
        let mut inputs =
            GeneratedInput { generator: None, shape: None, spec, raw_data: problem.raw_data };
        match maker {
            Maker::Empty => {}
            Maker::Spec { shape, seed, .. } => {
                inputs.shape = Some((*shape, *seed, bounds.as_ref().map(Bounds::to_string)))
            }
            Maker::Program { source, args } => {
                let generator =
                    self.build_as("generator", &BuildRequest::for_helper(source, problem))?;
                inputs.generator = Some((generator.identity, args, problem.helper_limits));
            }
        }
        let make = || self.make_input(problem, maker, &format!("on {name}"));
        let (path, input) = self.cached_file(Key::of(&inputs), problem, name, make)?;
        if let (Some(bounds), Maker::Program { .. }) = (bounds, maker)
            && let Err(invalid) = bounds.spec.validate(&fs::read(&path)?)
        {
            bail!("{name} is not within `{bounds}`: {invalid}");
        }
        let case =
            Case { name: name.clone(), input: path, answer: answer.clone(), ..Case::default() };
        let mut case = problem.with_points(case);
        let answer = match answer {
            Some(stated) => Some(Key::of_file(stated)?),
            None => self.add_answer(problem, &mut case)?,
        };
        Ok((case, CaseHashes { input, answer }))
    }

    /// Gives a case the reference's answer, if there is one to be had, and returns its hash.
    pub(super) fn add_answer(self, problem: &Problem, case: &mut Case) -> Result<Option<Key>> {
        let reference = problem.has_answers().then(|| Reference::build(self, problem, None));
        let Some(reference) = reference.transpose()?.flatten() else { return Ok(None) };
        let solution = &reference.solution;
        let key = Key::of(&GeneratedAnswer {
            case: Fingerprint::of(case)?.key,
            reference: solution.program.identity,
            limits: solution.limits,
            judge: judge_key(&solution.judge),
        });
        let (path, hash) = self.cached_file(key, problem, &case.name, || {
            let answer = reference.require_answer(self, &solution.judge.open(case)?)?;
            answer.as_ref().map_or(Ok(Vec::new()), contents)
        })?;
        case.answer = Some(path);
        Ok(Some(hash))
    }

    fn cached_file(
        self,
        key: Key,
        problem: &Problem,
        name: &str,
        make: impl FnOnce() -> Result<Vec<u8>>,
    ) -> Result<(PathBuf, Key)> {
        let entry = self.engine.results.entry(key)?;
        let path = entry.folder().join("text");
        let hash = entry.fill(|_| {
            self.announce(&format!("generating {name} for {}", problem.name));
            let bytes = make()?;
            fs::write(&path, &bytes).with_context(|| format!("cannot write {}", path.display()))?;
            Ok((Key::of_bytes(&bytes), Vec::new()))
        })?;
        Ok((path, hash))
    }
}
