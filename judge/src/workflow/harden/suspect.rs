//! What some case should catch: a wrong program, a slow run or a bound. One that no case catches, and
//! that another input does, is a hole.

use std::{sync::Arc, time::Duration};

use anyhow::Result;

use super::{bounds::BoundToReach, input::Input};
use crate::{
    engine::{BuiltSolution, Worker},
    model::{CaseResult, Hole, HoleKind, Verdict},
};

pub struct Suspect<'p> {
    /// What it is reported as, once it is proved.
    pub hole: Hole,
    pub test: Test<'p>,
}

pub enum Test<'p> {
    Fails(BuiltSolution<'p>),
    TakesOver(BuiltSolution<'p>, Duration),
    Reaches(BoundToReach<'p>),
}

#[derive(Clone)]
pub struct Catch {
    pub input: Arc<Input>,
    pub result: Option<CaseResult>,
}

impl<'p> Suspect<'p> {
    pub fn of_program(kind: HoleKind, message: String, solution: BuiltSolution<'p>) -> Self {
        let hole = Hole { file: Some(solution.program.name.clone()), ..Hole::new(kind, message) };
        Self { hole, test: Test::Fails(solution) }
    }

    pub fn runs_a_program(&self) -> bool {
        !matches!(self.test, Test::Reaches(_))
    }

    /// The first of the inputs that catches it.
    pub fn first_catch<'i>(
        &self,
        worker: Worker<'_>,
        inputs: impl IntoIterator<Item = &'i Arc<Input>>,
    ) -> Result<Option<Catch>> {
        inputs.into_iter().find_map(|input| self.catch(worker, input).transpose()).transpose()
    }

    fn catch(&self, worker: Worker<'_>, input: &Arc<Input>) -> Result<Option<Catch>> {
        let (is_caught, result) = match &self.test {
            Test::Reaches(bound) => (bound.is_reached_by(input)?, None),
            Test::TakesOver(solution, time) => {
                let result = input.judge(worker, solution)?;
                (cpu_time(&result) > *time, Some(result))
            }
            Test::Fails(solution) => {
                let mut result = input.judge_impatiently(worker, solution)?;
                // A proof must hold twice, and under the real limits.
                if result.failed() && input.made.is_some() {
                    result = input.judge(worker, solution)?;
                }
                let proves_nothing = input.made.is_some() && result.verdict == Verdict::Je;
                (result.failed() && !proves_nothing, Some(result))
            }
        };
        Ok(is_caught.then(|| Catch { input: input.clone(), result }))
    }
}

pub fn cpu_time(result: &CaseResult) -> Duration {
    Duration::from_secs_f64(result.cpu_ms / 1000.0)
}

/// Of inputs that together catch all of the suspects, keeps some that still do, and none that can be
/// spared. Each catch is moved to one of those, or to one that `stays` anyway.
pub fn keep_fewest(
    worker: Worker<'_>,
    caught: &mut [(&Suspect<'_>, Catch)],
    stays: &[Arc<Input>],
) -> Result<Vec<Arc<Input>>> {
    let mut kept = stays.to_vec();
    for (_, Catch { input, .. }) in caught.iter() {
        if !kept.iter().any(|it| Arc::ptr_eq(it, input)) {
            kept.push(input.clone());
        }
    }
    let caught_by = |caught: &[(&Suspect<'_>, Catch)], input: &Arc<Input>| -> Vec<usize> {
        (0..caught.len()).filter(|&at| Arc::ptr_eq(&caught[at].1.input, input)).collect()
    };
    // A large file is the worst thing to keep, and then an input that catches little.
    let mut spare = kept[stays.len()..].to_vec();
    spare.sort_by_cached_key(|input| {
        let has_recipe = input.made.as_ref().is_some_and(|it| it.recipe.is_some());
        (has_recipe || !input.is_large_to_store(), caught_by(caught, input).len())
    });
    kept.sort_by_key(|input| input.is_large());
    for input in spare {
        let (own, others) = (caught_by(caught, &input), kept.iter());
        let others: Vec<_> = others.filter(|it| !Arc::ptr_eq(it, &input)).cloned().collect();
        let mut moved = Vec::new();
        for some in own.chunks(worker.jobs()) {
            let catches =
                worker.map(some, |worker, &at| caught[at].0.first_catch(worker, &others))?;
            let Some(catches) = catches.into_iter().collect::<Option<Vec<_>>>() else { break };
            moved.extend(catches);
        }
        if moved.len() == own.len() {
            own.into_iter().zip(moved).for_each(|(at, catch)| caught[at].1 = catch);
            kept = others;
        }
    }
    Ok(kept)
}
