//! Makes what a problem does not store: generated inputs, and answers from the reference.

use std::{
    fs::File,
    io::{self, BufWriter, Read, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, anyhow};

use super::{Pin, Worker};
use crate::{
    build::Program,
    cache::{Entry, Key},
    check::Examiner,
    model::Limits,
    problem::{Case, Maker, Problem, Recipe},
    run::{Invocation, copy_data, sealed_copy},
};

/// A file in the cache, which stays there while this is held.
pub struct Made {
    pub path: PathBuf,
    pub content: Key,
    _entry: Entry,
}

/// A case with all its files in place.
pub struct Completed {
    pub case: Case,
    /// For a generated case.
    pub pin: Option<Pin>,
    pub files: Vec<Made>,
}

/// The reference is not being judged when it gives an answer, so it may take its time.
pub fn reference_limits(problem: &Problem, reference: &Program) -> Limits {
    let own = reference.limits(problem.limits);
    let time = (own.time * 5).max(Duration::from_secs(10));
    Limits { time, memory: own.memory.max(problem.helper_limits.memory), ..own }
}

impl Worker<'_> {
    pub(super) fn generate(
        &mut self,
        problem: &Problem,
        examiner: &Examiner,
        recipe: &Recipe,
    ) -> Result<Completed> {
        let input = self.make_input(problem, recipe)?;
        let case = Case { name: recipe.name.clone(), input: input.path.clone(), ..Case::default() };
        let mut completed = self.answer(problem, examiner, case, input.content)?;
        completed.pin = Some(Pin {
            input: input.content,
            answer: completed.files.first().map(|answer| answer.content),
        });
        completed.files.push(input);
        Ok(completed)
    }

    /// Gives a stored input that has no answer the reference's.
    pub(super) fn complete(
        &mut self,
        problem: &Problem,
        examiner: &Examiner,
        case: &Case,
    ) -> Result<Completed> {
        self.answer(problem, examiner, case.clone(), Key::of_file(&case.input)?)
    }

    fn make_input(&mut self, problem: &Problem, recipe: &Recipe) -> Result<Made> {
        match &recipe.maker {
            Maker::Empty => {
                self.make(problem, recipe.name.as_str(), Key::of(&"no input"), |_| Ok(io::empty()))
            }
            Maker::Spec { shape, seed } => {
                let spec = problem.spec.as_ref().context("the problem has no input spec")?;
                let key = Key::of(&("input", spec.text(), shape, seed));
                self.make(problem, &recipe.name, key, |_| {
                    Ok(io::Cursor::new(spec.generate(*shape, *seed)?))
                })
            }
            Maker::Program { source, args } => {
                let generator = self.build_for(problem, "generator", source)?;
                let key = Key::of(&("input", generator.identity, args));
                self.make(problem, &recipe.name, key, |worker| {
                    let output = worker.output_of(
                        &Invocation::new(&generator, problem.helper_limits).with_args(args),
                        None,
                    )?;
                    output.map_err(|fault| {
                        anyhow!(
                            "the generator {} failed on {}: {fault}",
                            generator.name,
                            recipe.name
                        )
                    })
                })
            }
        }
    }

    fn answer(
        &mut self,
        problem: &Problem,
        examiner: &Examiner,
        mut case: Case,
        input: Key,
    ) -> Result<Completed> {
        let Some(source) = problem.answering_reference() else {
            return Ok(Completed { case, pin: None, files: Vec::new() });
        };
        let reference = self.build_for(problem, "reference", source)?;
        let streams = (&problem.input_file, &problem.output_file);
        let copied = case.files.iter().map(|file| Ok((file.file_name(), Key::of_file(file)?)));
        let given = (input, copied.collect::<Result<Vec<_>>>()?, &case.solution_args);
        let key = Key::of(&("answer", given, reference.identity, streams));
        let answer = self.make(problem, &case.name, key, |worker| {
            let input = sealed_copy(&case.input, problem.raw_data)?;
            let invocation =
                examiner.invocation(&reference, reference_limits(problem, &reference), &case);
            let output = worker.output_of(&invocation, Some(&input))?;
            output.map_err(|fault| {
                anyhow!("the reference {} failed on {}: {fault}", reference.name, case.name)
            })
        })?;
        case.answer = Some(answer.path.clone());
        Ok(Completed { case, pin: None, files: vec![answer] })
    }

    fn make<R: Read>(
        &mut self,
        problem: &Problem,
        name: &str,
        key: Key,
        produce: impl FnOnce(&mut Self) -> Result<R>,
    ) -> Result<Made> {
        let engine = self.engine();
        let entry = engine.memo.entry(Key::of(&(key, problem.raw_data)))?;
        let path = entry.folder().join("text");
        let content = entry.fill(|_| {
            engine.announce(&format!("generating {} for {}", name, problem.name));
            store(produce(self)?, &path, problem.raw_data)
                .with_context(|| format!("cannot write {}", path.display()))?;
            Ok((Key::of_file(&path)?, Vec::new()))
        })?;
        Ok(Made { path, content, _entry: entry })
    }
}

fn store(bytes: impl Read, path: &Path, raw: bool) -> io::Result<()> {
    let mut file = BufWriter::new(File::create(path)?);
    copy_data(bytes, &mut file, raw)?;
    file.flush()
}
