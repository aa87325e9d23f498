//! The bounds of the spec and of each subtask, which some case should reach.

use std::{collections::BTreeMap, sync::Arc};

use anyhow::Result;

use super::{
    input::Input,
    suspect::{Suspect, Test},
};
use crate::{
    engine::Worker,
    model::{Hole, HoleKind},
    problem::{Problem, Subtask},
    spec::{End, Extent, Extents, Outline, Shape, Spec},
};

/// Between them, these go as far as a spec allows in each direction.
pub const SHAPES: [Shape; 5] =
    [Shape::Smallest, Shape::Largest, Shape::Highest, Shape::Lowest, Shape::Extremes];

/// An input of the greatest size may be slow, overflow or go deep in only one of these ways.
const LARGE_SHAPES: [(Shape, &str); 3] = [
    (Shape::Largest, "`largest`, the greatest sizes with random values"),
    (Shape::Highest, "`highest`, the greatest sizes and values"),
    (Shape::Lowest, "`lowest`, the greatest sizes with the least values"),
];

pub struct BoundToReach<'p> {
    /// With none, it is the whole problem's.
    pub subtask: Option<&'p Subtask>,
    spec: Spec,
    goal: Goal,
    raw: bool,
}

enum Goal {
    End(End, Extent),
    /// Bounds that are reached all at once, in words and as a shape reaches them.
    Like(&'static str, Outline),
}

impl BoundToReach<'_> {
    pub fn is_reached_by(&self, input: &Input) -> Result<bool> {
        let extents = self.extents(input)?;
        Ok(match &self.goal {
            Goal::End(end, goal) => extents.reach(end, goal),
            Goal::Like(_, outline) => extents.outline.is_like(outline),
        })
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
        let (end @ End { name, is_upper, .. }, goal) = match &self.goal {
            Goal::End(end, goal) => (end, goal),
            Goal::Like(shape, _) => return Ok(format!("no case is like the shape {shape}")),
        };
        let cases = self.subtask.map_or("case".to_owned(), |it| format!("case of {}", it.name));
        if goal.is_relative {
            let side = if *is_upper { "upper" } else { "lower" };
            return Ok(format!("no {cases} has {name} at its {side} bound"));
        }
        let each = stored.iter().map(|it| self.extents(it)).collect::<Result<Vec<_>>>()?;
        let all = Extents::of_all(each.iter().map(|it| &**it));
        let side = if *is_upper { "greatest" } else { "least" };
        let nearest = all.ends.get(end).map(|it| format!("; the {side} is {}", it.shown));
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
    let shapes = extents_of_shapes(worker, spec)?;
    let mut whole = Extents::of_all(&shapes).ends;
    if problem.spec.is_none() {
        let rejected = worker.map(&spec.near_misses(), |worker, miss| {
            Ok(worker.validate_bytes(problem, &miss.input)?.map(|_| miss.end.clone()))
        })?;
        whole.retain(|end, _| rejected.iter().flatten().any(|it| it == end));
    }
    let ends = |it: BTreeMap<_, _>| it.into_iter().map(|(end, goal)| Goal::End(end, goal));
    let mut own: Vec<_> = ends(whole.clone()).collect();
    for (shape, words) in LARGE_SHAPES.into_iter().filter(|_| problem.spec.is_some()) {
        let outline = &shapes[SHAPES.iter().position(|it| *it == shape).unwrap_or(0)].outline;
        let is_known = |it: &Goal| matches!(it, Goal::Like(_, known) if known.is_like(outline));
        if outline.has_many_values() && !own.iter().any(is_known) {
            own.push(Goal::Like(words, outline.clone()));
        }
    }
    let mut scopes = vec![(None, spec, own)];
    for subtask in &problem.subtasks {
        let Some(bounds) = &subtask.bounds else { continue };
        let mut own = Extents::of_all(&extents_of_shapes(worker, &bounds.spec)?).ends;
        own.retain(|end, goal| {
            !goal.is_relative && whole.get(end).is_none_or(|it| !it.is_like(goal))
        });
        scopes.push((Some(subtask), &bounds.spec, ends(own).collect()));
    }

    let mut suspects = Vec::new();
    for (subtask, spec, goals) in scopes {
        for goal in goals {
            let bound = BoundToReach { subtask, spec: spec.clone(), goal, raw: problem.raw_data };
            worker.map(stored, |_, input| bound.extents(input))?;
            let hole = Hole::new(HoleKind::Bound, bound.describe(stored)?);
            suspects.push(Suspect { hole, test: Test::Reaches(bound) });
        }
    }
    Ok(suspects)
}

/// A bound that other rules keep out of reach is as good as the farthest that a shape goes.
fn extents_of_shapes(worker: Worker<'_>, spec: &Spec) -> Result<Vec<Extents>> {
    let extents = |shape| spec.generate(shape, 1).map_or_default(|it| spec.extents(&it));
    worker.map(&SHAPES, |_, &shape| Ok(extents(shape)))
}
