//! `[[subtask]]`: groups of cases that earn points.

use anyhow::{Result, ensure};

use super::{
    Native,
    settings::{Subtask, SubtaskRule},
};
use crate::problem::{
    Glob, Problem, Scoring,
    scoring::{Combine, Group, Member},
};
use crate::text::did_you_mean;

impl Native<'_> {
    pub(super) fn scoring(&self, problem: &Problem) -> Result<Option<Scoring>> {
        let subtasks = &self.settings.subtask;
        if subtasks.is_empty() {
            return Ok(None);
        }
        let stored = problem.cases.iter().map(|case| case.name.as_str());
        let names: Vec<&str> = stored.chain(problem.recipes.iter().map(|it| &*it.name)).collect();
        let mut members = Vec::new();
        for (position, subtask) in subtasks.iter().enumerate() {
            let cases = self.document.at(&subtask.cases, |globs| select(&globs.0, &names))?;
            let earlier = &subtasks[..position];
            let group = self.document.at(&subtask.name, |_| group(subtask, &cases, earlier))?;
            members.push(Member::Group(group));
        }
        let max = Some(subtasks.iter().map(|subtask| subtask.points).sum());
        let root = Group { name: "total".into(), members, max, ..Group::default() };
        Ok(Some(Scoring { root, decides_verdict: false }))
    }
}

fn select<'a>(patterns: &[String], names: &[&'a str]) -> Result<Vec<&'a str>> {
    ensure!(!patterns.is_empty(), "a subtask needs at least one case");
    let mut globs = Vec::new();
    for pattern in patterns {
        let glob = Glob::new(pattern)?;
        ensure!(
            names.iter().any(|name| glob.covers(name)),
            "no case matches `{pattern}`{}",
            did_you_mean(pattern, names.iter().copied())
        );
        globs.push(glob);
    }
    Ok(names.iter().copied().filter(|name| globs.iter().any(|glob| glob.covers(name))).collect())
}

fn group(subtask: &Subtask, cases: &[&str], earlier: &[Subtask]) -> Result<Group> {
    let (name, points) = (subtask.name.get_ref().clone(), subtask.points);
    let earlier = || earlier.iter().map(|subtask| subtask.name.get_ref().as_str());
    ensure!(earlier().all(|other| other != name), "there is already a subtask named {name}");
    ensure!(points.is_finite() && points >= 0.0, "the points of {name} must be 0 or more");
    let requires = subtask.requires.clone().map(|list| list.0).unwrap_or_default();
    for required in &requires {
        ensure!(
            earlier().any(|other| other == required),
            "{name} requires {required}, which is not an earlier subtask{}",
            did_you_mean(required, earlier())
        );
    }
    let (combine, worth) = match subtask.rule {
        SubtaskRule::All => (Combine::All, points),
        SubtaskRule::Min => (Combine::Min, points),
        SubtaskRule::Sum => (Combine::Sum, points / cases.len() as f64),
    };
    let members = cases.iter().map(|&case| Member::Case { name: case.into(), worth: Some(worth) });
    let members = members.collect();
    Ok(Group { name, members, combine, max: Some(points), requires, ..Group::default() })
}
