//! The bounds of the spec and of each subtask, which some case should reach.

use std::sync::Arc;

use anyhow::Result;

use super::{
    input::Input,
    suspect::{Suspect, Test},
};
use crate::{
    engine::Worker,
    model::{Hole, HoleKind},
    problem::{Problem, Subtask},
    spec::{End, Extent, Extents, Shape, Spec},
};

/// Between them, these go as far as a spec allows in each direction.
pub const SHAPES: [Shape; 5] =
    [Shape::Smallest, Shape::Largest, Shape::Highest, Shape::Lowest, Shape::Extremes];

pub struct BoundToReach<'p> {
    /// With none, it is the whole problem's.
    pub subtask: Option<&'p Subtask>,
    spec: Spec,
    end: End,
    goal: Extent,
    raw: bool,
}

impl BoundToReach<'_> {
    pub fn is_reached_by(&self, input: &Input) -> Result<bool> {
        Ok(self.extents(input)?.reach(&self.end, &self.goal))
    }

    /// An input that is made up would be saved in each subtask that it fits.
    fn extents(&self, input: &Input) -> Result<Arc<Extents>> {
        match self.subtask {
            Some(subtask) if input.made.is_none() && !subtask.covers(&input.case.name) => {
                Ok(Arc::default())
            }
            subtask => input.extents(subtask.map(|it| &*it.name), &self.spec, self.raw),
        }
    }

    fn describe(&self, stored: &[Arc<Input>]) -> Result<String> {
        let (End { name, is_upper, .. }, goal) = (&self.end, &self.goal);
        let cases = self.subtask.map_or("case".to_owned(), |it| format!("case of {}", it.name));
        if goal.is_relative {
            let side = if *is_upper { "upper" } else { "lower" };
            return Ok(format!("no {cases} has {name} at its {side} bound"));
        }
        let each = stored.iter().map(|it| self.extents(it)).collect::<Result<Vec<_>>>()?;
        let all = Extents::of_all(each.iter().map(|it| &**it));
        let side = if *is_upper { "greatest" } else { "least" };
        let nearest = all.0.get(&self.end).map(|it| format!("; the {side} is {}", it.shown));
        Ok(format!("no {cases} has {name} = {}{}", goal.shown, nearest.unwrap_or_default()))
    }
}

/// Of a subtask, only the bounds that differ from the problem's. Of a guessed spec, only those that a
/// validator is seen to have.
pub fn all<'p>(
    worker: Worker<'_>,
    problem: &'p Problem,
    spec: &Spec,
    stored: &[Arc<Input>],
) -> Result<Vec<Suspect<'p>>> {
    let mut whole = goals(worker, spec)?;
    if problem.spec.is_none() {
        let rejected = worker.map(&spec.near_misses(), |worker, miss| {
            Ok(worker.validate_bytes(problem, &miss.input)?.map(|_| miss.end.clone()))
        })?;
        whole.0.retain(|end, _| rejected.iter().flatten().any(|it| it == end));
    }
    let mut scopes = vec![(None, spec, whole.clone())];
    for subtask in &problem.subtasks {
        let Some(bounds) = &subtask.bounds else { continue };
        let mut own = goals(worker, &bounds.spec)?;
        own.0.retain(|end, goal| {
            !goal.is_relative && whole.0.get(end).is_none_or(|it| !it.is_like(goal))
        });
        scopes.push((Some(subtask), &bounds.spec, own));
    }

    let mut suspects = Vec::new();
    for (subtask, spec, goals) in scopes {
        for (end, goal) in goals.0 {
            let bound =
                BoundToReach { subtask, spec: spec.clone(), end, goal, raw: problem.raw_data };
            worker.map(stored, |_, input| bound.extents(input))?;
            let hole = Hole::new(HoleKind::Bound, bound.describe(stored)?);
            suspects.push(Suspect { hole, test: Test::Reaches(bound) });
        }
    }
    Ok(suspects)
}

/// A bound that other rules keep out of reach is as good as the farthest that a shape goes.
fn goals(worker: Worker<'_>, spec: &Spec) -> Result<Extents> {
    let extents = |shape| spec.generate(shape, 1).map(|it| spec.extents(&it)).unwrap_or_default();
    Ok(Extents::of_all(&worker.map(&SHAPES, |_, &shape| Ok(extents(shape)))?))
}
