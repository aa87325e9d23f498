//! `stress`.

use std::{
    fs,
    hash::{BuildHasher, RandomState},
    path::Path,
    time::Duration,
};

use anyhow::{Result, ensure};
use serde_json::json;

use super::{args::Stress, note, say, setup::is_signalled, shown, warn};
use crate::{
    build::CompileError,
    config::Config,
    model::{Bytes, RESULTS_VERSION, Status, format_duration},
    problem::{self, Problem, Source},
    report::{
        self, Target, safe_lines,
        style::{BAD, BOLD, DIM, GOOD},
    },
    text::count,
    workflow::{
        roster,
        store::Slot,
        stress::{self, Counterexample, Outcome, Plan},
    },
};

const DEFAULT_DURATION: Duration = Duration::from_secs(10);

pub fn stress(args: &Stress) -> Result<Status> {
    let problem = load(args)?;
    let slot = args
        .save
        .as_deref()
        .map(|name| Slot::choose(&problem, Some(name), args.force))
        .transpose()?;
    let mut json = args.json.as_deref().map(Target::create).transpose()?;
    let print: fn(String) =
        if args.json.as_deref().is_some_and(Target::is_stdout) { warn } else { say };
    let plan = Plan {
        solution: args.solution.order(problem::find_solution(&args.source, &problem)?, &problem),
        reference_may_be_slow: args.reference.is_some(),
        // Small, so that it is easy to retype and fits the `int` that a generator reads it into.
        seed: args.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000),
        runs: args.runs.map(Into::into),
        duration: args.duration.or(args.runs.is_none().then_some(DEFAULT_DURATION)),
    };

    let outcome =
        stress::stress(&args.machine.quiet_engine(&Config::load()?)?, problem.clone(), &plan);
    let Outcome { runs, elapsed, counterexample, notes } = match outcome {
        Err(error) if error.is::<CompileError>() => {
            print(format!(
                "{BAD}CE{BAD:#}  {}\n{}",
                shown(&args.source),
                safe_lines(&error.to_string())
            ));
            return Ok(Status::Failed);
        }
        outcome => outcome?,
    };
    if let Some(target) = &mut json {
        let found = counterexample.as_ref().map(|it| {
            json!({ "seed": it.seed, "verdict": it.result.verdict, "input": String::from_utf8_lossy(&it.input), "message": it.result.message })
        });
        target.write_json(
            &json!({ "version": RESULTS_VERSION, "runs": runs, "counterexample": found }),
        )?;
    }

    let against =
        problem.reference.as_ref().map(|source| format!(" against {}", shown(&source.path)));
    let effort = format!(
        "{} in {}{}",
        count(runs, "round"),
        format_duration(elapsed),
        against.unwrap_or_default()
    );
    match &counterexample {
        None => print(format!(
            "{GOOD}No counterexample{GOOD:#} after {effort} {DIM}(seed {}){DIM:#}",
            plan.seed
        )),
        Some(found) => print(describe(found, &effort)),
    }
    notes.iter().for_each(|text| print(note(text)));
    let Some(found) = counterexample else { return Ok(Status::AsExpected) };
    match slot {
        Some(slot) => {
            let answer = found.answer.as_deref().or(problem.judges().next().map(|_| &[][..]));
            ensure!(
                answer.is_some(),
                "the reference is too slow to answer this input, so it was not saved; --json holds it"
            );
            slot.fill(&problem, &found.input, answer.unwrap_or_default())?;
            print(format!(
                "{GOOD}saved{GOOD:#} {} and {}",
                shown(&slot.input),
                shown(&slot.answer)
            ));
        }
        None if !found.is_repeatable => {
            print(format!("{DIM}To keep it:{DIM:#} {}", set_aside(&args.problem, &found)?))
        }
        None => {
            let keep: &[&str] = if problem.is_package() {
                &["--json", "counterexample.json"]
            } else {
                &["--save", "NAME"]
            };
            print(format!("{DIM}To keep it:{DIM:#} {}", again(args, found.seed, keep)));
        }
    }
    Ok(if is_signalled() { Status::Interrupted } else { Status::Failed })
}

fn load(args: &Stress) -> Result<Problem> {
    let mut problem = roster::load(&problem::find(&args.problem)?, args.solution.overrides())?;
    let find = |path: &Path| problem::find_solution(path, &problem);
    let (reference, generator) = (
        args.reference.as_deref().map(find).transpose()?,
        args.generator.as_deref().map(find).transpose()?,
    );
    problem.reference = reference.or(problem.reference);
    if let Some(generator) = generator {
        // It may use the package's testlib.h, but is not built with the solutions' grader.
        let include = problem.helpers().flat_map(|helper| helper.include.clone());
        problem.generators =
            vec![Source { include: include.collect(), overlay: None, ..generator }];
    }
    Ok(problem)
}

fn describe(found: &Counterexample, effort: &str) -> String {
    let (before, after) = (Bytes(found.found_bytes as u64), Bytes(found.input.len() as u64));
    let shrunk =
        if after < before { format!(", shrunk from {before} to {after}") } else { String::new() };
    let case = report::render_case(&found.result);
    format!(
        "{BOLD}Counterexample{BOLD:#} after {effort}{shrunk} {DIM}(seed {}){DIM:#}\n\n{}\n",
        found.seed,
        case.trim_end()
    )
}

fn again(args: &Stress, seed: u64, more: &[&str]) -> String {
    let word = |path: &Path| path.display().to_string();
    let mut words =
        vec!["judge".to_owned(), "stress".to_owned(), word(&args.problem), word(&args.source)];
    for (flag, path) in [("--reference", &args.reference), ("--generator", &args.generator)] {
        words.extend(path.iter().flat_map(|path| [flag.to_owned(), word(path)]));
    }
    words.extend(args.solution.flags(&args.machine));
    words.extend(["--seed".to_owned(), seed.to_string()]);
    words.extend(more.iter().map(|&word| word.to_owned()));
    report::shell_command(&words)
}

/// Saves a counterexample that no seed will bring back, and returns the command that adds it.
fn set_aside(problem: &Path, found: &Counterexample) -> Result<String> {
    let folder = tempfile::Builder::new().prefix("counterexample-").tempdir()?.keep();
    let mut words = vec!["judge".to_owned(), "add".to_owned(), problem.display().to_string()];
    for (name, bytes) in [("input", Some(&found.input)), ("expected", found.answer.as_ref())] {
        if let Some(bytes) = bytes {
            fs::write(folder.join(name), bytes)?;
            words.extend([format!("--{name}"), folder.join(name).display().to_string()]);
        }
    }
    Ok(report::shell_command(&words))
}
