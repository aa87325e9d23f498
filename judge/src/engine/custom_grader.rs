//! Asks an ICPC package's own grader for the verdict and the points of a group of cases.

use std::sync::Arc;

use anyhow::Result;

use super::Worker;
use crate::{
    build::{BuildRequest, Program},
    check,
    model::Verdict,
    problem::Problem,
    run::{Invocation, contents, sealed},
    text::visible,
};

impl Worker<'_> {
    pub(super) fn custom_grader(self, problem: &Problem) -> Result<Option<Arc<Program>>> {
        let build = |source| self.build_as("grader", &BuildRequest::for_helper(source, problem));
        problem.custom_grader.as_ref().map(build).transpose()
    }

    /// A [`crate::problem::CustomGrader`].
    pub(super) fn grade(
        self,
        problem: &Problem,
        args: &[String],
        members: &[(Verdict, f64)],
    ) -> Result<Result<(Verdict, f64), String>> {
        let Some(grader) = self.custom_grader(problem)? else {
            return Ok(Err("there is no grader".to_owned()));
        };
        let invocation = Invocation::new(&grader, problem.helper_limits).with_args(args);
        let input = sealed(check::grader_input(members).as_bytes())?;
        let graded = match self.run(&invocation, Some(&input))? {
            (_, Some(failure)) => Err(format!("failed: {failure}")),
            (ran, None) => check::grader_output(&contents(&ran.output)?),
        };
        Ok(graded.map_err(|cause| format!("the grader {} {cause}", visible(&grader.name))))
    }
}
