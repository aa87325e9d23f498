//! `[[subtask]]`: groups of cases that earn points.

use anyhow::{Result, ensure};

use super::{
    Native,
    settings::{Objective, Subtask, SubtaskRule},
};
use crate::{
    model::{Finding, Severity},
    problem::{
        self, Glob, Problem, Scoring, is_sample,
        scoring::{Combine, Group, Member},
    },
    text::{did_you_mean, some_of},
};

const MOST_SUBTASKS: usize = 1_000;
const MOST_PATTERNS: usize = 10_000;

impl Native<'_> {
    pub(super) fn add_subtasks(&self, problem: &mut Problem) -> Result<()> {
        let subtasks = &self.settings.subtask;
        let patterns: usize = subtasks.iter().map(|it| it.cases.get_ref().0.len()).sum();
        ensure!(
            subtasks.len() <= MOST_SUBTASKS
                && patterns + self.settings.labels.len() <= MOST_PATTERNS,
            "{} may have at most {MOST_SUBTASKS} subtasks, and {MOST_PATTERNS} patterns in them and in [labels]",
            self.document.path.display()
        );
        let names: Vec<&str> = problem.case_names().collect();
        let (mut members, mut loaded, mut unfinished) = (Vec::new(), Vec::new(), None);
        for (position, subtask) in subtasks.iter().enumerate() {
            let globs: Vec<Glob> = self.document.at(&subtask.cases, |patterns| {
                ensure!(!patterns.0.is_empty(), "a subtask needs at least one case");
                patterns.0.iter().map(|pattern| Glob::new(pattern)).collect()
            })?;
            let all_match = || {
                self.document.at(&subtask.cases, |patterns| {
                    patterns.0.iter().zip(&globs).try_for_each(|(pattern, glob)| {
                        let hint = || did_you_mean(pattern, names.iter().copied());
                        ensure!(
                            names.iter().any(|it| glob.covers(it)),
                            "no case matches `{pattern}`{}",
                            hint()
                        );
                        Ok(())
                    })
                })
            };
            unfinished = unfinished.or_else(|| all_match().err().map(|error| error.to_string()));
            let is_member = |name: &&str| globs.iter().any(|glob| glob.covers(name));
            let cases: Vec<_> = names.iter().copied().filter(is_member).collect();
            let earlier = &subtasks[..position];
            let group = self.document.at(&subtask.name, |_| group(subtask, &cases, earlier))?;
            let bounds = self.bounds(&subtask.bounds, problem)?;
            let (name, case_worth) = (group.name.clone(), case_worth(subtask, cases.len()));
            loaded.push(problem::Subtask { name, cases: globs, bounds, case_worth });
            members.push(Member::Group(group));
        }
        let is_stray = |name: &&str| {
            !loaded.is_empty() && !is_sample(name) && !loaded.iter().any(|it| it.covers(name))
        };
        let stray: Vec<_> = names.into_iter().filter(is_stray).collect();
        if !stray.is_empty() {
            let message = format!(
                "no subtask has {}, so a solution loses no points by failing there",
                some_of(&stray)
            );
            problem.findings.push(Finding::new("subtasks", Severity::Note, message));
        }
        problem.subtasks = loaded;
        let max = Some(subtasks.iter().map(|subtask| subtask.points).sum());
        problem.scoring = (!subtasks.is_empty()).then(|| Scoring::of_groups(members, max));
        problem.unfinished = unfinished;
        Ok(())
    }

    /// With an `objective`, the score is the sum of whatever points the checker gives.
    pub(super) fn add_objective(&self, problem: &mut Problem) -> Result<()> {
        let Some(objective) = &self.settings.objective else { return Ok(()) };
        self.document.at(objective, |objective| {
            ensure!(
                problem.judges().next().is_some(),
                "an `objective` needs a [checker] to give points"
            );
            ensure!(
                problem.scoring.is_none(),
                "subtasks have points of their own; remove them or the `objective`"
            );
            let cases =
                problem.case_names().map(|it| Member::Case { name: it.into(), worth: None });
            problem.scoring = Some(Scoring::of_groups(cases.collect(), None));
            (problem.is_only_scored, problem.lower_is_better) =
                (true, *objective == Objective::Min);
            Ok(())
        })
    }
}

fn case_worth(subtask: &Subtask, cases: usize) -> f64 {
    match subtask.rule {
        SubtaskRule::All | SubtaskRule::Min => subtask.points,
        SubtaskRule::Sum => subtask.points / cases.max(1) as f64,
    }
}

fn group(subtask: &Subtask, cases: &[&str], earlier: &[Subtask]) -> Result<Group> {
    let (name, points) = (subtask.name.get_ref().clone(), subtask.points);
    let earlier = || earlier.iter().map(|subtask| subtask.name.get_ref().as_str());
    ensure!(earlier().all(|other| other != name), "there is already a subtask named {name}");
    ensure!(points.is_finite() && points >= 0.0, "the points of {name} must be 0 or more");
    let requires = subtask.requires.clone().map_or_default(|list| list.0);
    for required in &requires {
        ensure!(
            earlier().any(|other| other == required),
            "{name} requires {required}, which is not an earlier subtask{}",
            did_you_mean(required, earlier())
        );
    }
    let combine = match subtask.rule {
        SubtaskRule::All => Combine::All,
        SubtaskRule::Min => Combine::Min,
        SubtaskRule::Sum => Combine::Sum,
    };
    let worth = case_worth(subtask, cases.len());
    let members = cases.iter().map(|&case| Member::Case { name: case.into(), worth: Some(worth) });
    let members = members.collect();
    Ok(Group { name, members, combine, max: Some(points), requires, ..Group::default() })
}
