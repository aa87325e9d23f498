//! Keeps in the cache what a problem does not store: generated inputs, and the reference's answers.

use std::{fs, path::PathBuf};

use anyhow::{Context, Result, bail};
use serde::Serialize;

use super::{Lock, Reference, lock::CaseHashes};
use crate::{
    build::BuildRequest,
    cache::Key,
    cancel::split_cancelled,
    engine::{Fingerprint, Worker, judge_key},
    model::Limits,
    problem::{Bounds, Case, Maker, Problem, Recipe, Source},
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
        lock: &Lock,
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
            None => {
                let pinned =
                    lock.0.get(name).filter(|it| it.input == input).and_then(|it| it.answer);
                self.add_pinned_answer(problem, &mut case, pinned)?
            }
        };
        Ok((case, CaseHashes { input, answer }))
    }

    /// A new accepted submission may come first by name and print its answers differently. The one
    /// that gave the pinned answer then goes on giving it.
    fn add_pinned_answer(
        self,
        problem: &Problem,
        case: &mut Case,
        pinned: Option<Key>,
    ) -> Result<Option<Key>> {
        let unanswered = case.clone();
        let own = split_cancelled(self.add_answer(problem, None, case))?;
        let is_pinned = |it: &Result<Option<Key>>| it.as_ref().is_ok_and(|it| *it == pinned);
        for source in problem.other_accepted.iter().filter(|_| pinned.is_some() && !is_pinned(&own))
        {
            let mut other = unanswered.clone();
            if is_pinned(&split_cancelled(self.add_answer(problem, Some(source), &mut other))?) {
                *case = other;
                return Ok(pinned);
            }
        }
        own
    }

    /// Gives a case the answer of `source` or else the reference, if there is one to be had, and returns its hash.
    pub(super) fn add_answer(
        self,
        problem: &Problem,
        source: Option<&Source>,
        case: &mut Case,
    ) -> Result<Option<Key>> {
        let reference = problem.has_answers().then(|| Reference::build(self, problem, source));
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
