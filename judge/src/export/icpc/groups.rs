//! The tree of groups that `data/` will hold: `sample`, and `secret` with a group for each subtask.
//!
//! A case that counts in several groups is a member of each. What a format cannot say directly,
//! such as `requires` in the legacy one, is said with more groups that are worth nothing.

use std::collections::{BTreeSet, HashSet};

use anyhow::{Context, Result, ensure};

use super::Package;
use crate::problem::{Case, Combine, Grader, Group, Member, VerdictRule};

impl Package<'_> {
    pub(super) fn groups(&self) -> Result<Group> {
        let samples = &self.cases.samples;
        let sample = without_points(&worthless("sample", samples));
        let secret = match &self.problem.scoring {
            Some(scoring) if scoring.decides_verdict => return Ok(scoring.root.clone()),
            Some(scoring) => self.scored_secret(&scoring.root)?,
            // There must be secret cases.
            None if self.cases.others.is_empty() => self.plain_secret(samples),
            None => self.plain_secret(&self.cases.others),
        };
        let max = secret.max;
        let members = [sample, secret].into_iter().filter(|it| !it.members.is_empty());
        let grader = Grader { last_only: true, ..Grader::default() };
        Ok(Group { max, grader, ..holding("", members.collect()) })
    }

    /// The legacy format gives arguments only to whole groups.
    fn plain_secret(&self, cases: &[Case]) -> Group {
        let runs = cases.chunk_by(|a, b| self.arguments(a, None) == self.arguments(b, None));
        match runs.map(|run| worthless("", run)).collect::<Vec<_>>() {
            runs if self.legacy && runs.len() > 1 => holding("secret", runs),
            _ => worthless("secret", cases),
        }
    }

    fn scored_secret(&self, root: &Group) -> Result<Group> {
        let mut subtasks = Vec::new();
        flatten(root, &[], &mut subtasks)?;
        let required: HashSet<_> = subtasks.iter().flat_map(|it| it.requires.clone()).collect();
        let samples: HashSet<_> = self.cases.samples.iter().map(|it| it.name.as_str()).collect();
        subtasks.retain(|it| {
            it.max != Some(0.0)
                || required.contains(&it.name)
                || !case_names(it).all(|name| samples.contains(name))
        });

        let mut groups = Vec::new();
        for subtask in &subtasks {
            let is_pass_fail = subtask.combine == Combine::All;
            if self.legacy {
                let needed = requirements(subtask, &subtasks);
                groups.extend(parts(subtask).into_iter().map(|it| for_legacy_grader(it, &needed)));
            } else if is_pass_fail || !required.contains(&subtask.name) {
                groups.extend(parts(subtask));
            } else {
                // Only a pass-fail group can be required. This one comes last, so the name means it.
                groups.extend(parts(subtask).into_iter().chain([without_points(subtask)]));
            }
        }
        let counted: HashSet<_> = subtasks.iter().flat_map(case_names).collect();
        let rest: Vec<_> =
            self.cases.others.iter().filter(|it| !counted.contains(&*it.name)).cloned().collect();
        if !rest.is_empty() || groups.is_empty() {
            let cases = if rest.is_empty() { &self.cases.samples } else { &rest };
            groups.push(without_points(&worthless("unscored", cases)));
        }
        // Only an accepted solution keeps its points under the legacy grader.
        let grader = Grader { one_accepted_is_enough: true, ..Grader::default() };
        Ok(Group { grader, ..holding("secret", groups) })
    }
}

/// The groups that hold cases, each with what the groups above it require.
fn flatten(group: &Group, above: &[String], subtasks: &mut Vec<Group>) -> Result<()> {
    let (name, requires) = (&group.name, [above, &group.requires].concat());
    if case_names(group).next().is_some() {
        let max = group
            .max
            .with_context(|| format!("the points of {name} have no bound; give it a max_score"))?;
        let combine = if max == 0.0 { Combine::All } else { group.combine };
        subtasks.push(Group { requires, combine, ..group.clone() });
        return Ok(());
    }
    ensure!(group.combine == Combine::Sum, "{name} does not add up its groups; make it `sum`");
    group.members.iter().try_for_each(|member| match member {
        Member::Group(inner) => flatten(inner, &requires, subtasks),
        Member::Case { .. } => Ok(()),
    })
}

/// The cases of a group are all worth the same, so a sum of unequal ones takes several groups.
fn parts(subtask: &Group) -> Vec<Group> {
    let runs: Vec<_> = subtask.members.chunk_by(|a, b| worth(a) == worth(b)).collect();
    if subtask.combine != Combine::Sum || runs.len() == 1 {
        return vec![subtask.clone()];
    }
    let (name, requires) = (&subtask.name, &subtask.requires);
    let part = |run: &[Member]| Group {
        name: name.clone(),
        requires: requires.clone(),
        max: Some(rounded(run.iter().filter_map(worth).sum())),
        members: run.to_vec(),
        ..Group::default()
    };
    runs.into_iter().map(part).collect()
}

/// The subtasks that one requires, directly or through others. Those always come earlier.
fn requirements<'g>(subtask: &Group, subtasks: &'g [Group]) -> Vec<&'g Group> {
    let mut names: BTreeSet<_> = subtask.requires.iter().collect();
    for other in subtasks.iter().rev() {
        if names.contains(&other.name) {
            names.extend(&other.requires);
        }
    }
    subtasks.iter().filter(|it| names.contains(&it.name)).collect()
}

/// The required cases go first in a group that stops at its first failure.
fn for_legacy_grader(mut subtask: Group, required: &[&Group]) -> Group {
    let own: HashSet<_> = case_names(&subtask).collect();
    let adds_nothing =
        |it: &Group| subtask.combine == Combine::All && case_names(it).all(|it| own.contains(it));
    let mut groups: Vec<_> =
        required.iter().filter(|it| !adds_nothing(it)).map(|it| without_points(it)).collect();

    let is_sum = subtask.combine == Combine::Sum;
    subtask.grader =
        Grader { stop_at_failure: !is_sum, one_accepted_is_enough: is_sum, ..Grader::default() };
    // An average reaches the maximum exactly, where a sum of shares may round past it.
    subtask.combine = if is_sum { Combine::Average } else { subtask.combine };
    subtask.members = members(case_names(&subtask), subtask.max);
    if groups.is_empty() {
        return subtask;
    }
    let name = subtask.name.clone();
    groups.push(subtask);
    Group { grader: stopping(), ..holding(&name, groups) }
}

fn stopping() -> Grader {
    Grader { stop_at_failure: true, verdict: VerdictRule::FirstFailure, ..Grader::default() }
}

fn holding(name: &str, groups: Vec<Group>) -> Group {
    let max = Some(rounded(groups.iter().filter_map(|it| it.max).sum()));
    let members = groups.into_iter().map(Member::Group).collect();
    Group { name: name.to_owned(), members, max, ..Group::default() }
}

fn worthless(name: &str, cases: &[Case]) -> Group {
    let members = members(cases.iter().map(|it| it.name.as_str()), Some(0.0));
    Group { name: name.to_owned(), members, max: Some(0.0), ..Group::default() }
}

/// Its cases, as a pass-fail group that earns nothing.
fn without_points(group: &Group) -> Group {
    let members = members(case_names(group), Some(0.0));
    Group { members, combine: Combine::All, max: Some(0.0), grader: stopping(), ..group.clone() }
}

fn members<'n>(names: impl Iterator<Item = &'n str>, worth: Option<f64>) -> Vec<Member> {
    names.map(|name| Member::Case { name: name.to_owned(), worth }).collect()
}

fn case_names(group: &Group) -> impl Iterator<Item = &str> {
    group.members.iter().filter_map(|member| match member {
        Member::Case { name, .. } => Some(name.as_str()),
        Member::Group(_) => None,
    })
}

pub fn worth(member: &Member) -> Option<f64> {
    if let Member::Case { worth, .. } = member { *worth } else { None }
}

/// To the six decimals that the legacy grader prints.
fn rounded(points: f64) -> f64 {
    (points * 1e6).round() / 1e6
}
