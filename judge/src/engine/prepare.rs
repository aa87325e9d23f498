//! From a loaded problem to one on which many solutions can be judged. Each step also works alone.

use anyhow::Result;

use super::{CaseSet, Wanted, Worker};
use crate::{build::BuildRequest, cancel::split_cancelled, problem::Problem};

pub struct Prepared {
    /// With its time limit known.
    pub problem: Problem,
    pub cases: CaseSet,
    /// Why nothing can be judged, such as a checker that does not compile.
    pub broken: Option<String>,
}

impl Prepared {
    /// The programs that preparing will need, so that they can be built beside the solutions.
    pub fn build_requests(problem: &Problem, wanted: Wanted<'_>) -> Vec<BuildRequest> {
        let recipes = problem.recipes.iter().filter(|recipe| wanted(&recipe.name));
        let lacks_answers = recipes.clone().next().is_some()
            || problem.cases.iter().any(|case| case.answer.is_none() && wanted(&case.name));
        let reference = problem.reference.iter().filter(|_| lacks_answers && problem.has_answers());
        let helpers = problem.judges().chain(recipes.filter_map(|it| it.generator()));
        let helpers = helpers.map(|source| BuildRequest::for_helper(source, problem));
        helpers.chain(reference.map(|source| BuildRequest::plain(source, problem))).collect()
    }
}

impl Worker<'_> {
    /// A problem that is broken is no error: that is kept in the result.
    pub fn prepare(self, mut problem: Problem, wanted: Wanted<'_>) -> Result<Prepared> {
        let mut cases = CaseSet::default();
        let mut steps = || {
            self.case_judge(&problem)?;
            self.custom_grader(&problem)?;
            cases = self.gather_cases(&problem, wanted)?;
            self.derive_time_limit(&mut problem, &cases)
        };
        let broken = split_cancelled(steps())?.err().map(|error| format!("{error:#}"));
        Ok(Prepared { problem, cases, broken })
    }
}
