//! Whether an input is valid, by the spec and by the validator programs.

use anyhow::Result;

use crate::{
    check::BuiltHelper,
    engine::{BuildError, Worker},
    model::{Finding, Severity},
    problem::Problem,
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

    /// Why the input is not valid, if it is not.
    pub fn validate(self, problem: &Problem, case: &OpenCase<'_>) -> Result<Option<String>> {
        if let Some(spec) = &problem.spec
            && let Err(invalid) = spec.validate(&contents(&case.input)?)
        {
            return Ok(Some(invalid.to_string()));
        }
        let (args, pool) = (&case.case.validator_args, &self.engine.pool);
        let mut rejections = (self.validators(problem)?.0.into_iter()).map(|it| {
            pool.with_runner(|runner| it.validate(runner, args, &case.input, self.cancel))
        });
        rejections.find_map(Result::transpose).transpose()
    }
}
