//! Describes a whole run's work, so that its shards can be told from those of any other run.

use anyhow::Result;
use serde::Serialize;

use super::targets::Target;
use crate::{
    cache::Key,
    engine::Worker,
    model::{Partition, Shard},
    problem::{Problem, Recipe, Source},
};

/// Contents and names, but no absolute path and no toolchain: hosts differ in those.
#[derive(Serialize)]
struct Plan {
    targets: Vec<Key>,
    options: String,
}

#[derive(Serialize)]
struct PlannedTarget<'a> {
    name: &'a str,
    rules: Option<String>,
    case_names: Vec<&'a str>,
    labels: Vec<String>,
    files: Vec<Option<Key>>,
}

/// `options` are those that change what is judged, or how.
pub fn describe(
    worker: Worker<'_>,
    targets: &[Target],
    options: String,
    partition: Partition,
) -> Result<Shard> {
    let planned = worker.map(targets, |_, Target { name, problem, solutions, .. }| {
        let problem = problem.iter();
        let helpers = problem
            .clone()
            .flat_map(|it| it.helpers().chain(it.recipes.iter().filter_map(Recipe::generator)));
        let mut sources: Vec<&Source> =
            helpers.chain(solutions.iter().map(|it| &it.source)).collect();
        sources.dedup();
        let cases = problem.clone().flat_map(|it| {
            it.cases.iter().flat_map(|case| case.paths()).chain(it.lock_file.as_deref())
        });
        let files = cases
            .map(Into::into)
            .chain(sources.into_iter().flat_map(|it| worker.engine.builder.files(it)));
        let rules = |Problem { limits, compare, profile, scoring, spec, .. }: &Problem| {
            format!(
                "{limits:?} {compare:?} {profile:?} {scoring:?} {:?}",
                spec.as_ref().map(|it| it.text())
            )
        };
        Ok(Key::of(&PlannedTarget {
            name,
            rules: problem.clone().next().map(rules),
            case_names: problem.flat_map(Problem::case_names).collect(),
            labels: solutions.iter().map(|it| format!("{} {:?}", it.name, it.label)).collect(),
            files: files.map(|file| Key::of_file(&file).ok()).collect(),
        }))
    })?;
    let plan = Key::of(&Plan { targets: planned, options }).to_string();
    let total_results = targets.iter().map(|target| target.solutions.len()).sum();
    Ok(Shard { partition, plan, total_problems: targets.len(), total_results })
}
