//! Describes a whole run's work, so that its shards can be told from those of any other run.

use std::path::Path;

use anyhow::Result;

use super::{
    roster::{Listing, Nominee},
    session::Options,
};
use crate::{
    cache::Key,
    engine::Engine,
    model::{Partition, Shard},
    problem::{Problem, Recipe, Source},
};

/// The hash covers contents and names, but no absolute path and no toolchain: hosts differ in those.
pub fn describe(
    engine: &Engine,
    roster: &[Listing],
    options: &Options,
    partition: Partition,
) -> Result<Shard> {
    let listings = engine.map(roster, |_, listing| {
        let nominee = |it: &Nominee| {
            (format!("{} {:?}", it.name, it.expectation), source_key(engine, &it.source))
        };
        let nominees: Vec<_> = listing.nominees.iter().map(nominee).collect();
        Ok(Key::of(&(
            &listing.name,
            listing.problem.as_ref().ok().map(|it| problem_key(engine, it)),
            nominees,
        )))
    })?;
    let Options { mode, cases, fail_fast, all_cases, sanitize, language, .. } = options;
    let plan =
        Key::of(&(listings, mode, cases, fail_fast, all_cases, sanitize, language)).to_string();
    let total_results = roster.iter().map(|listing| listing.nominees.len()).sum();
    Ok(Shard { partition, plan, total_problems: roster.len(), total_results })
}

fn problem_key(engine: &Engine, problem: &Problem) -> Key {
    let files =
        problem.cases.iter().flat_map(|case| case.paths()).chain(problem.lock_file.as_deref());

    let generators = problem.recipes.iter().filter_map(Recipe::generator);
    let mut sources: Vec<_> = problem.helpers().chain(generators).collect();
    sources.dedup();
    let rules = format!(
        "{:?}",
        (
            problem.limits,
            problem.compare,
            &problem.profile,
            &problem.scoring,
            problem.spec.as_ref().map(|spec| spec.text())
        )
    );
    Key::of(&(
        rules,
        problem.case_names().collect::<Vec<_>>(),
        files.map(file_key).collect::<Vec<_>>(),
        sources.into_iter().map(|source| source_key(engine, source)).collect::<Vec<_>>(),
    ))
}

fn source_key(engine: &Engine, source: &Source) -> Vec<Option<Key>> {
    engine.builder.files(source).iter().map(|file| file_key(file)).collect()
}

fn file_key(path: &Path) -> Option<Key> {
    Key::of_file(path).ok()
}
