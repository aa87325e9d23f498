//! `try`: runs a solution once, and keeps all that it prints.

use std::{
    fs::File,
    io::{self, Read},
    os::fd::OwnedFd,
    sync::Arc,
    thread,
};

use anyhow::{Context, Result, ensure};

use crate::{
    build::{BuildRequest, Program},
    cancel::split_cancelled,
    check::{self, Decision},
    engine::{CaseSet, Worker},
    model::Limits,
    problem::{Case, Problem},
    run::{Invocation, Ran, contents, sealed_copy, spooled},
    sandbox::{Usage, spool},
    text::did_you_mean,
};

pub enum Input {
    Own(Vec<u8>),
    Case(String),
    /// It is passed on as it is typed.
    Live,
}

/// A solution and its input, ready to run.
pub struct Trial {
    pub problem: Problem,
    pub program: Arc<Program>,
    pub limits: Limits,
    pub case: Case,
    /// None if it is live.
    pub input: Option<File>,
}

pub struct Tried {
    pub usage: Usage,
    /// A crash or a limit. The output itself is not checked.
    pub failure: Option<Decision>,
}

/// Takes what a solution prints to one stream.
pub type Show<'a> = &'a (dyn Fn(&[u8]) -> io::Result<()> + Sync);

impl Trial {
    pub fn new(
        worker: Worker<'_>,
        mut problem: Problem,
        request: &BuildRequest,
        input: Input,
    ) -> Result<Self> {
        let program = worker.build(request)?;
        // Nothing is being judged, so the limit that the package falls back on will do.
        let _ = split_cancelled(worker.derive_time_limit(&mut problem, &CaseSet::default()))?;
        let own = problem.unstored_case("input");
        let (case, input) = match input {
            Input::Live => (own, None),
            Input::Own(bytes) => (own, Some(spooled(&bytes[..], problem.raw_data)?)),
            Input::Case(name) => {
                let case = named_case(worker, &problem, &name)?;
                let input = sealed_copy(&case.input, problem.raw_data)?;
                (case, Some(input))
            }
        };
        Ok(Self { limits: program.limits(problem.limits), problem, program, case, input })
    }

    pub fn invocation(&self) -> Invocation<'_> {
        Invocation::on_case(&self.program, self.limits, &self.problem, &self.case)
    }

    pub fn run(&self, worker: Worker<'_>, stdout: Show<'_>, stderr: Show<'_>) -> Result<Tried> {
        let restored = |text: &[u8]| stderr(&self.program.paths.restore(text));
        let ran = match &self.input {
            Some(input) => {
                let errors = spool()?;
                let invocation = Invocation { stderr: Some(&errors), ..self.invocation() };
                let (mut ran, _) = worker.run(&invocation, Some(input))?;
                ran.usage.stderr_tail = contents(&errors)?;
                pass_on(&ran.output, stdout).context("cannot write the output")?;
                restored(&ran.usage.stderr_tail).context("cannot write stderr")?;
                ran
            }
            None => self.run_live(worker, stdout, &restored)?,
        };
        let mut failure = check::failure_of_run(&ran, &self.invocation());
        failure.iter_mut().for_each(|failure| failure.add_hints(&ran.usage, &self.invocation()));
        Ok(Tried { usage: ran.usage, failure })
    }

    /// The solution gets pipes and never the terminal itself, which it could take over.
    fn run_live(&self, worker: Worker<'_>, stdout: Show<'_>, stderr: Show<'_>) -> Result<Ran> {
        let pipe = || io::pipe().map(|(from, to)| [OwnedFd::from(from), to.into()].map(File::from));
        let ([its_input, mut typed], [output, its_output], [errors, its_errors]) =
            (pipe()?, pipe()?, pipe()?);
        // It may still be waiting for a line when the solution ends.
        thread::spawn(move || io::copy(&mut io::stdin(), &mut typed));
        let most = self.limits.output.0;
        thread::scope(|scope| {
            scope.spawn(move || pass_on(output.take(most), stdout));
            let kept = scope.spawn(move || {
                let mut kept = Vec::new();
                let _ = pass_on(errors.take(most), |text| stderr(text).map(|()| kept.extend(text)));
                kept
            });
            let live = Some([&its_input, &its_output]);
            let ran = worker
                .run(&Invocation { live, stderr: Some(&its_errors), ..self.invocation() }, None);
            drop((its_output, its_errors));
            let (mut ran, _) = ran?;
            ran.usage.stderr_tail = kept.join().unwrap_or_default();
            Ok(ran)
        })
    }
}

fn named_case(worker: Worker<'_>, problem: &Problem, name: &str) -> Result<Case> {
    ensure!(
        problem.interactor.is_none(),
        "{} is interactive, so its cases are for the interactor; `judge run` shows the dialogue, and without --case you can play the interactor yourself",
        problem.name
    );
    let CaseSet { mut list, mut findings, .. } = worker.gather_cases(problem, &|it| it == name)?;
    let unknown = || {
        format!("{} has no case `{name}`{}", problem.name, did_you_mean(name, problem.case_names()))
    };
    list.pop().with_context(|| findings.pop().map_or_else(unknown, |it| it.message))
}

/// In pieces that end between characters, each as soon as it has come.
fn pass_on(mut from: impl Read, mut show: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
    let (mut buffer, mut kept) = (vec![0; 1 << 16], 0);
    loop {
        let length = kept + from.read(&mut buffer[kept..])?;
        if length == kept {
            return show(&buffer[..kept]);
        }
        kept = buffer[..length].utf8_chunks().last().map_or(0, |it| it.invalid().len());
        show(&buffer[..length - kept])?;
        buffer.copy_within(length - kept..length, 0);
    }
}
