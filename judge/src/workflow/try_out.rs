//! `try`: runs a solution once, and keeps all that it prints.

use std::fs::File;

use anyhow::{Context, Result, ensure};

use super::inputs::contents;
use crate::{
    build::Order,
    check::{self, Ruling},
    engine::Engine,
    model::Limits,
    problem::Problem,
    run::{Invocation, spooled},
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
    pub fault: Option<Ruling>,
}

pub fn try_out(engine: &Engine, problem: Problem, order: Order, input: Input) -> Result<Tried> {
    ensure!(
        problem.interactor.is_none(),
        "{} is interactive, so a solution cannot run on an input alone; `judge run` shows the dialogue",
        problem.name
    );
    let prepared = engine
        .prepare(problem, &|name| matches!(&input, Input::Case(wanted) if wanted == name))?
        .sound()?;
    let problem = &prepared.problem;
    let (case, input) = match input {
        Input::Own(bytes) => {
            (problem.unstored_case("input"), spooled(&bytes[..], problem.raw_data)?)
        }
        Input::Case(name) => {
            let case = prepared.cases.first().with_context(|| {
                match prepared.findings.last().filter(|_| prepared.missing > 0) {
                    Some(finding) => finding.message.clone(),
                    None => format!(
                        "{} has no case `{name}`{}",
                        problem.name,
                        did_you_mean(&name, problem.case_names())
                    ),
                }
            })?;
            (case.clone(), prepared.data(case)?.input)
        }
    };

    let mut worker = engine.worker();
    let contestant = worker.contestant(&prepared, order)?;
    let stderr = spool()?;
    let invocation = Invocation { stderr: Some(&stderr), ..contestant.invocation(&case) };
    let mut ran = worker.run(&invocation, Some(&input))?;
    ran.usage.stderr_tail = contents(&stderr)?;
    let mut fault = check::fault_of_run(&ran, &invocation);
    fault.iter_mut().for_each(|fault| fault.add_hints(&ran.usage, &contestant.program));
    let stderr = contestant.program.names.restore(&ran.usage.stderr_tail);
    Ok(Tried { output: ran.output, stderr, usage: ran.usage, limits: contestant.limits, fault })
}
