//! Joins saved results: the shards of one run, or whole runs.

use std::{
    collections::{BTreeMap, HashMap},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};

use super::baseline;
use crate::model::{Partition, ProblemResult, Results, Shard};

const MOST_NAMED: usize = 10;

pub fn merge(files: Vec<(PathBuf, Results)>) -> Result<Results> {
    let (first_path, first) = files.first().context("there are no results to merge")?;
    for (path, results) in &files {
        let difference = match (&first.shard, &results.shard) {
            _ if first.command != results.command => "they come from different commands",
            (Some(_), None) | (None, Some(_)) => "one is a shard, the other a whole run",
            (Some(a), Some(b)) if a.partition.count != b.partition.count => {
                "they are shards of different partitions; give every shard the same N in M/N"
            }
            (Some(a), Some(b)) if whole(a) != whole(b) => {
                "they are shards of different runs; give every shard the same files and options"
            }
            _ => continue,
        };
        bail!("cannot merge {} with {}: {difference}", first_path.display(), path.display());
    }
    let mut merged =
        Results { version: first.version, command: first.command, ..Results::default() };
    match first.shard.clone() {
        Some(shard) => deal_back(&mut merged, &shard, files)?,
        None => concatenate(&mut merged, files)?,
    }
    merged.problems = unite(merged.problems);
    Ok(merged)
}

fn whole(shard: &Shard) -> (&str, usize, usize) {
    (&shard.plan, shard.total_problems, shard.total_results)
}

fn deal_back(merged: &mut Results, run: &Shard, files: Vec<(PathBuf, Results)>) -> Result<()> {
    let count = run.partition.count;
    let mut shards: BTreeMap<usize, (PathBuf, Results)> = BTreeMap::new();
    for (path, results) in files {
        let partition = results.shard.as_ref().map_or(run.partition, |shard| shard.partition);
        check_complete(&path, &results, partition, run)?;
        if let Some((other, _)) = shards.get(&partition.index) {
            bail!("shard {partition} is repeated, in {} and {}", other.display(), path.display());
        }
        shards.insert(partition.index, (path, results));
    }
    if shards.len() < count {
        let missing = (1..=count).filter(|index| !shards.contains_key(index)).take(MOST_NAMED);
        let missing: Vec<_> = missing.map(|index| Partition { index, count }.to_string()).collect();
        let more = if count - shards.len() > MOST_NAMED { ", …" } else { "" };
        bail!("missing shard {}{more}: run it, and merge all {count} files", missing.join(", "));
    }

    let (mut problems, mut results, mut extras) = (Vec::new(), Vec::new(), Vec::new());
    for (index, (_, mut shard)) in shards {
        let own = share(Partition { index, count }, run.total_problems);
        extras.extend(shard.problems.split_off(own));
        problems.push(shard.problems);
        results.push(shard.results);
    }
    merged.problems = interleave(problems);
    merged.problems.extend(extras);
    merged.results = interleave(results);
    Ok(())
}

fn check_complete(path: &Path, results: &Results, partition: Partition, run: &Shard) -> Result<()> {
    let path = path.display();
    ensure!((1..=partition.count).contains(&partition.index), "{path}: {partition} is no shard");
    // A baseline may have added problems after those that the shard owns.
    let extras = results.problems.get(share(partition, run.total_problems)..);
    ensure!(
        results.results.len() == share(partition, run.total_results)
            && extras.is_some_and(|extras| extras.iter().all(baseline::is_placeholder)),
        "{path} is cut off or altered: it does not hold the work of shard {partition}; run it again"
    );
    Ok(())
}

/// How many of `total` items the partition owns.
fn share(partition: Partition, total: usize) -> usize {
    total / partition.count + usize::from(partition.index <= total % partition.count)
}

/// Takes one item from each hand in turn. No hand is longer than an earlier one.
fn interleave<T>(hands: Vec<Vec<T>>) -> Vec<T> {
    let mut hands: Vec<_> = hands.into_iter().map(Vec::into_iter).collect();
    (0..hands.len()).cycle().map_while(|turn| hands[turn].next()).collect()
}

fn concatenate(merged: &mut Results, files: Vec<(PathBuf, Results)>) -> Result<()> {
    let mut sources = HashMap::new();
    for (file, (path, results)) in files.iter().enumerate() {
        for result in &results.results {
            let earlier = *sources.entry((&result.problem, &result.solution)).or_insert(file);
            ensure!(
                earlier == file,
                "{} on {} is repeated, in {} and {}; leave one out, or compare them with --baseline",
                result.solution,
                result.problem,
                files[earlier].0.display(),
                path.display()
            );
        }
    }
    for (_, results) in files {
        merged.problems.extend(results.problems);
        merged.results.extend(results.results);
    }
    Ok(())
}

/// One entry for each problem, with all that was found about it.
fn unite(problems: Vec<ProblemResult>) -> Vec<ProblemResult> {
    let (mut united, mut places) = (Vec::<ProblemResult>::new(), HashMap::new());
    for mut problem in problems {
        let place = *places.entry(problem.problem.clone()).or_insert(united.len());
        let Some(earlier) = united.get_mut(place) else {
            united.push(problem);
            continue;
        };
        problem.findings.retain(|finding| !earlier.findings.contains(finding));
        earlier.findings.extend(problem.findings);
        earlier.holes.extend(problem.holes);
        baseline::put_in_order(&mut earlier.findings);
    }
    united
}
