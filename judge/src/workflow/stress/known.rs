//! The cases that the problem has already. They test the spec and the reference as well as the solution.

use std::time::Duration;

use anyhow::{Result, bail};

use super::{
    context::{Failure, StressContext, Unanswered},
    reach::Scale,
};
use crate::{
    engine::Worker, model::Verdict, problem::Case, run::contents, spec::tidy, sync::locked,
};

impl StressContext<'_> {
    /// A search by a spec or a reference that gets a stored case wrong would prove nothing.
    pub fn check_against_stored(&self, worker: Worker<'_>) -> Result<()> {
        // Short ones first, so that a brute force shows its reach before it meets a long one.
        let mut cases: Vec<_> = self.problem.cases.iter().collect();
        cases.sort_by_cached_key(|case| case.input.metadata().map_or(0, |file| file.len()));
        worker.map(&cases, |worker, case| self.check_against(worker, case))?;
        // A generator's inputs may all be slower than these.
        *locked(&self.reach) = Default::default();
        Ok(())
    }

    fn check_against(&self, worker: Worker<'_>, stored: &Case) -> Result<()> {
        let (judge, name) = (&self.solution.judge, &stored.name);
        let case = judge.open(stored)?;
        let input = contents(&case.input)?;
        // Stray spaces do not show that the spec is wrong.
        if let Some(spec) = &self.problem.spec
            && let Err(invalid) = spec.validate(&input)
            && spec.validate(tidy(&input).as_bytes()).is_err()
        {
            bail!(
                "the spec rejects the case {name}: {invalid}\nMend `input` in problem.toml, or {}.",
                stored.input.display()
            );
        }
        let reference =
            self.reference.as_ref().filter(|_| case.answer.is_some() && self.problem.has_answers());
        let Some(reference) = reference else { return Ok(()) };
        let scale = Scale::of(&input);
        let (patience, is_far) = {
            let reach = locked(&self.reach);
            (
                reach.patience(scale, Duration::ZERO, self.longest_wait()),
                reach.expected_cost(scale).is_some(),
            )
        };
        let (answer, time) = self.ask(worker, &case, patience)?;
        patience.inspect(|_| locked(&self.reach).record(scale, time, answer.is_ok()));
        let is_out_of_reach =
            || anyhow::Ok(is_far || reference.sanitizer_finding(worker, &case)?.is_some());
        let how = match answer {
            Ok(output) => match worker.check(judge, &case, &output)? {
                decision if decision.verdict == Verdict::Ac => return Ok(()),
                _ if reference.is_brute_force && is_out_of_reach()? => return Ok(()),
                decision => decision.to_string(),
            },
            Err(Unanswered::Crashed(how)) if !reference.is_brute_force => how,
            Err(_) => return Ok(()),
        };
        bail!(
            "the reference {} fails the case {name}, so it cannot judge the solution: {how}",
            reference.name()
        )
    }

    /// The first of these cases that the solution fails.
    pub fn first_failure(&self, worker: Worker<'_>, cases: &[Case]) -> Result<Option<Failure>> {
        let found = worker.first_in_order(cases.len(), |worker, index| {
            let case = self.solution.judge.open(&cases[index])?;
            let judged = worker.judge(&self.solution, &case)?;
            let (can_explain, result) = (self.solution.can_explain(&judged), judged.result);
            match result.verdict {
                Verdict::Ac | Verdict::Na => return Ok(None),
                Verdict::Je => bail!("on the case {}, {}", result.name, result.message),
                _ => {}
            }
            let (input, answer) =
                (contents(&case.input)?, case.answer.as_ref().map(contents).transpose()?);
            Ok(Some(Failure {
                input,
                answer,
                result,
                can_explain,
                reference_time: Duration::ZERO,
                is_sanitized: false,
            }))
        })?;
        Ok(found.map(|(_, failure)| failure))
    }
}
