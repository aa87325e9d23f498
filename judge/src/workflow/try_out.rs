//! `try`: runs a solution once, and keeps all that it prints.

use std::fs::File;

use anyhow::{Context, Result, ensure};

use crate::{
    build::BuildRequest,
    cancel::split_cancelled,
    check::{self, Decision},
    engine::{CaseSet, Worker},
    model::Limits,
    problem::Problem,
    run::{Invocation, contents, sealed_copy, spooled},
    sandbox::{Usage, spool},
    text::did_you_mean,
};

pub enum Input {
    Own(Vec<u8>),
    Case(String),
}

pub struct Tried {
    pub output: File,
    pub stderr: Vec<u8>,
    pub usage: Usage,
    pub limits: Limits,
    /// A crash or a limit. The output itself is not checked.
    pub failure: Option<Decision>,
}

pub fn try_out(
    worker: Worker<'_>,
    mut problem: Problem,
    request: &BuildRequest,
    input: Input,
) -> Result<Tried> {
    ensure!(
        problem.interactor.is_none(),
        "{} is interactive, so a solution cannot run on an input alone; `judge run` shows the dialogue",
        problem.name
    );
    let program = worker.build(request)?;
    // Nothing is being judged, so the limit that the package falls back on will do.
    let _ = split_cancelled(worker.derive_time_limit(&mut problem, &CaseSet::default()))?;
    let (case, input) = match input {
        Input::Own(bytes) => {
            (problem.unstored_case("input"), spooled(&bytes[..], problem.raw_data)?)
        }
        Input::Case(name) => {
            let CaseSet { mut list, mut findings, .. } =
                worker.gather_cases(&problem, &|it| it == name)?;
            let unknown = || {
                format!(
                    "{} has no case `{name}`{}",
                    problem.name,
                    did_you_mean(&name, problem.case_names())
                )
            };
            let case =
                list.pop().with_context(|| findings.pop().map_or_else(unknown, |it| it.message))?;
            let input = sealed_copy(&case.input, problem.raw_data)?;
            (case, input)
        }
    };

    let (limits, stderr) = (program.limits(problem.limits), spool()?);
    let invocation = Invocation {
        stderr: Some(&stderr),
        ..Invocation::on_case(&program, limits, &problem, &case)
    };
    let (mut ran, _) = worker.run(&invocation, Some(&input))?;
    ran.usage.stderr_tail = contents(&stderr)?;
    let mut failure = check::failure_of_run(&ran, &invocation);
    failure.iter_mut().for_each(|failure| failure.add_hints(&ran.usage, &invocation));
    let stderr = program.paths.restore(&ran.usage.stderr_tail);
    Ok(Tried { output: ran.output, stderr, usage: ran.usage, limits, failure })
}
