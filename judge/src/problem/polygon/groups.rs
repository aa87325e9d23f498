//! Polygon's groups of tests, and their points.

use std::collections::HashSet;

use anyhow::{Context, Result, ensure};
use roxmltree::Node;

use super::select;
use crate::problem::{
    Case, Scoring,
    scoring::{Combine, Group, Member},
};

const MAX_GROUPS: usize = 1_000;

/// Also tells each case which of its checker's `points` are full marks. None if nothing has points.
pub fn scoring(testset: Node, percent: bool, cases: &mut [Case]) -> Result<Option<Scoring>> {
    let mut groups: Vec<Group> = Vec::new();
    for (test, case) in select(testset, "tests/test").into_iter().zip(&mut *cases) {
        let worth = points(test)?.unwrap_or(0.0);
        (case.full_points, case.worth) = (Some(if percent { 100.0 } else { worth }), Some(worth));
        let name = test.attribute("group").unwrap_or("ungrouped");
        let position = groups.iter().position(|group| group.name == name).unwrap_or(groups.len());
        if position == groups.len() {
            ensure!(position < MAX_GROUPS, "it has more than {MAX_GROUPS} groups");
            groups.push(Group { name: name.to_owned(), ..Group::default() });
        }
        let group = &mut groups[position];
        group.members.push(Member::Case { name: case.name.clone(), worth: Some(worth) });
        *group.max.get_or_insert(0.0) += worth;
    }
    for stated in select(testset, "groups/group") {
        let Some(group) = groups.iter_mut().find(|it| Some(&*it.name) == stated.attribute("name"))
        else {
            continue;
        };
        if stated.attribute("points-policy") == Some("complete-group") {
            group.combine = Combine::All;
            group.max = points(stated)?.or(group.max);
        }
        let required = select(stated, "dependencies/dependency");
        group.requires =
            required.iter().filter_map(|it| Some(it.attribute("group")?.into())).collect();
    }
    let max: f64 = groups.iter().filter_map(|group| group.max).sum();
    if max == 0.0 {
        for case in cases {
            (case.full_points, case.worth) = (percent.then_some(100.0), None);
        }
        return Ok(None);
    }
    Ok(Some(Scoring::of_groups(requirements_first(groups)?, Some(max))))
}

fn points(node: Node) -> Result<Option<f64>> {
    let parse = |text: &str| {
        let points = text.parse().ok().filter(|points: &f64| points.is_finite() && *points >= 0.0);
        points.with_context(|| format!("{text:?} is not a number of points"))
    };
    node.attribute("points").map(parse).transpose()
}

fn requirements_first(mut waiting: Vec<Group>) -> Result<Vec<Member>> {
    let mut ordered = Vec::new();
    while let Some(first) = waiting.first() {
        let names: HashSet<&String> = waiting.iter().map(|group| &group.name).collect();
        let ready = (waiting.iter())
            .position(|group| !group.requires.iter().any(|name| names.contains(name)))
            .with_context(|| format!("the dependencies of group {} form a cycle", first.name))?;
        ordered.push(Member::Group(waiting.remove(ready)));
    }
    Ok(ordered)
}
