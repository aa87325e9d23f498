//! Whether an input is valid, by the spec and by the validator programs.

use anyhow::Result;

use crate::{
    check::BuiltHelper,
    engine::{BuildError, Worker},
    model::{Finding, Severity},
    problem::{Problem, Protocol, Subtask},
    run::{OpenCase, contents},
};

impl Worker<'_> {
    /// The validators that can run here, and a finding for each that cannot.
    pub fn validators(self, problem: &Problem) -> Result<(Vec<BuiltHelper>, Vec<Finding>)> {
        let (mut validators, mut skipped) = (Vec::new(), Vec::new());
        for helper in &problem.validators {
            match self.build_helper(problem, "validator", helper) {
                Err(error) if BuildError::is_unavailable(&error) => {
                    skipped.push(Finding::new("inputs", Severity::Skipped, format!("{error:#}")))
                }
                built => validators.push(built?),
            }
        }
        Ok((validators, skipped))
    }

    /// False when every input would pass.
    pub fn can_validate(self, problem: &Problem) -> Result<bool> {
        Ok(problem.spec.is_some() || !self.validators(problem)?.0.is_empty())
    }

    /// Why the input is not valid, if it is not. The case's name says which subtasks it is in.
    pub fn validate(self, problem: &Problem, case: &OpenCase<'_>) -> Result<Option<String>> {
        let subtasks: Vec<_> = problem.subtasks_of(&case.case.name).collect();
        if let Some(spec) = &problem.spec {
            let input = contents(&case.input)?;
            let outside = |subtask: &&Subtask| {
                let bounds = subtask.bounds.as_ref()?;
                let invalid = bounds.spec.validate(&input).err()?;
                Some(format!("{invalid}, since the subtask {} has `{bounds}`", subtask.name))
            };
            let invalid = spec.validate(&input).err().map(|it| it.to_string());
            if let Some(cause) = invalid.or_else(|| subtasks.iter().find_map(outside)) {
                return Ok(Some(cause));
            }
        }
        self.ask_validators(problem, case, &subtasks)
    }

    /// The same, for an input that is not a case.
    pub fn validate_bytes(self, problem: &Problem, input: &[u8]) -> Result<Option<String>> {
        self.validate(problem, &OpenCase::unanswered(&problem.unstored_case("input"), input)?)
    }

    /// The programs alone. One that follows testlib is asked once for each subtask.
    pub fn ask_validators(
        self,
        problem: &Problem,
        case: &OpenCase<'_>,
        subtasks: &[&Subtask],
    ) -> Result<Option<String>> {
        for validator in self.validators(problem)?.0 {
            let told = subtasks.iter().filter(|_| validator.protocol == Protocol::Testlib);
            let groups: Vec<_> =
                told.map(|it| vec!["--group".to_owned(), it.name.clone()]).collect();
            for group in groups.iter().chain(groups.is_empty().then_some(&Vec::new())) {
                let ask = |runner: &mut _| validator.validate(runner, case, group, self.cancel);
                if let Some(cause) = self.engine.pool.with_runner(ask)? {
                    return Ok(Some(
                        cause
                            + &group.last().map_or_default(|it| format!(" (for the subtask {it})")),
                    ));
                }
            }
        }
        Ok(None)
    }
}
