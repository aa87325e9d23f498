//! `stress`.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::{
    args::Stress,
    note, say,
    setup::{SEARCH_DURATION, is_signalled, new_seed},
    shown, warn,
};
use crate::{
    build::BuildRequest,
    config::Config,
    engine::{BuildError, CaseSet},
    locate,
    model::{Bytes, RESULTS_VERSION, Status, format_duration},
    problem::{Problem, Source},
    report::{
        self, Destination, safe_lines,
        style::{BAD, BOLD, DIM, GOOD, WARNING},
    },
    spec::Spec,
    text::count,
    workflow::{
        add::{Expected, add},
        store::Slot,
        stress::{self, Counterexample, Origin, Outcome, Plan},
        targets::{self, Overrides},
    },
};

pub fn stress(args: &Stress) -> Result<Status> {
    let (root, source, reference) = targets::for_stress(&args.targets)?;
    ensure!(reference.is_none() || args.reference.is_none(), "name the reference once");
    let (mut problem, config) = (load(args, &root, source)?, Config::load()?);
    let solution = locate::find_solution(source, &problem)?;
    let beside =
        targets::brute_force_beside(&solution, &problem, &config.languages.languages(None)?);
    let slot = args
        .save
        .as_deref()
        .map(|name| Slot::choose(&problem, Some(name), args.force))
        .transpose()?;
    let mut json = args.json.as_deref().map(Destination::create).transpose()?;
    let print: fn(String) =
        if args.json.as_deref().is_some_and(Destination::is_stdout) { warn } else { say };
    let plan = Plan {
        solution: BuildRequest::for_solution(
            &solution,
            &problem,
            &args.debugging.choices(&args.solution),
        ),
        brute_force: (reference.or(args.reference.as_deref()).or(beside.as_deref()))
            .map(|it| locate::find_solution(it, &problem))
            .transpose()?,
        bounds: args.bounds.clone(),
        seed: args.seed.unwrap_or_else(new_seed),
        runs: args.runs.map(Into::into),
        duration: args.duration.or(args.runs.is_none().then_some(SEARCH_DURATION)),
        needs_answer: slot.is_some(),
    };

    let engine = args.machine.quiet_engine(&config)?;
    engine.worker().derive_time_limit(&mut problem, &CaseSet::default())?;
    let outcome = stress::stress(engine.worker(), &problem, &plan);
    engine.end_progress();
    if let Some(message) = outcome.as_ref().err().and_then(BuildError::compiler_message) {
        print(format!("{BAD}CE{BAD:#}  {}\n{}", shown(source), safe_lines(message)));
        return Ok(Status::Failed);
    }
    let outcome = outcome?;
    json.iter_mut().try_for_each(|json| json.write_json(&as_json(&outcome, &plan)))?;
    outcome.guess.iter().for_each(|guess| print(describe_guess(guess, &plan)));
    print(describe(&outcome, &plan, &problem));
    outcome.notes.iter().for_each(|text| print(note(text)));
    let Some(found) = outcome.counterexample else { return Ok(Status::AsExpected) };

    let keep = |command| print(format!("{DIM}To keep it:{DIM:#} {command}"));
    match (slot, &found.origin) {
        (Some(slot), _) => {
            let added = add(
                engine.worker(),
                &problem,
                &slot,
                found.input.clone(),
                found.expected.clone(),
                None,
            );
            engine.end_progress();
            if added.is_err() {
                keep(set_aside(&problem, &found, print)?);
            }
            let [input, answer] = added.context("the counterexample was not saved")?.files;
            print(format!("{GOOD}saved{GOOD:#} {} and {}", shown(&input), shown(&answer)));
        }
        (None, Origin::Case(_)) if found.input.len() == found.found_bytes => {}
        (None, origin)
            if matches!(origin, Origin::Chance) || !report::shows_whole_input(&found.result) =>
        {
            keep(set_aside(&problem, &found, print)?)
        }
        (None, origin) => keep(again(args, &problem, origin)),
    }
    Ok(if is_signalled() { Status::Interrupted } else { Status::Failed })
}

fn load(args: &Stress, root: &Path, solution: &Path) -> Result<Problem> {
    let overrides = Overrides { compare: args.comparison.changes(), ..args.solution.overrides() };
    let mut problem = targets::load(root, Some(solution), overrides)?;
    if let Some(generator) = &args.generator {
        let (generator, args) = split_command(generator, root);
        let generator = locate::find_solution(&generator, &problem)?;
        problem.generator_args = args;
        // It may use the package's testlib.h, but is not built with the solutions' grader.
        let include = problem.helpers().flat_map(|helper| helper.include.clone());
        problem.generators = vec![Source {
            include: include.collect(),
            overlay: None,
            grader: None,
            brings_files: false,
            constants: Vec::new(),
            other_programs: Default::default(),
            ..generator
        }];
    }
    Ok(problem)
}

/// A program with its arguments, unless the whole of it names a file.
fn split_command(command: &Path, problem: &Path) -> (PathBuf, Vec<String>) {
    let is_path = command.exists() || problem.join(command).exists();
    match command.to_str().filter(|_| !is_path).and_then(shlex::split).as_deref() {
        Some([program, args @ ..]) => (program.into(), args.to_vec()),
        _ => (command.to_owned(), Vec::new()),
    }
}

fn as_json(
    Outcome { runs, compared, counterexample, too_far, guess, checks_answers, .. }: &Outcome,
    plan: &Plan,
) -> serde_json::Value {
    let mut json = json!({ "version": RESULTS_VERSION, "runs": runs, "counterexample": null });
    if let Some(Counterexample { origin, input, result, .. }) = counterexample {
        let seed = if let Origin::Seed(seed) = origin { *seed } else { plan.seed };
        json["counterexample"] = json!({ "seed": seed, "verdict": result.verdict, "input": String::from_utf8_lossy(input), "message": result.message });
        if let Origin::Case(name) = origin {
            json["counterexample"]["case"] = name.as_str().into();
        }
    } else {
        json["compared"] = if *checks_answers { compared.rounds } else { 0 }.into();
    }
    if let Some(input) = too_far {
        json["too_far"] = String::from_utf8_lossy(input).into();
    }
    if let Some(guess) = guess {
        json["guess"] = guess.text().into();
    }
    json
}

fn describe_guess(guess: &Spec, plan: &Plan) -> String {
    let bounds = plan.bounds.iter().map(|it| format!("where {it}"));
    let lines: String = guess
        .text()
        .lines()
        .map(str::to_owned)
        .chain(bounds)
        .map(|it| format!("  {}\n", safe_lines(&it)))
        .collect();
    format!("{BOLD}Guessed input spec{BOLD:#}\n{lines}")
}

fn describe(
    Outcome { runs, elapsed, compared, counterexample, too_far, checks_answers, .. }: &Outcome,
    plan: &Plan,
    problem: &Problem,
) -> String {
    let reference = plan.brute_force.as_ref().or(problem.reference.as_ref());
    let against = reference.map_or_default(|it| format!(" against {}", shown(&it.path)));
    let effort =
        format!("after {} in {}{against}", count(*runs, "round"), format_duration(*elapsed));
    let seed = |seed| format!(" {DIM}(seed {seed}){DIM:#}");
    let Some(found) = counterexample else {
        let how = if *checks_answers { "compared" } else { "run without checking the answers" };
        let checked = format!(
            "{} {how}, on inputs of up to {}; the solution took at most {} and {}",
            count(compared.rounds, "round"),
            compared.largest,
            format_duration(compared.cpu),
            compared.memory
        );
        let (style, near) =
            if too_far.is_some() { (WARNING, " near the cases") } else { (GOOD, "") };
        return format!(
            "{style}No counterexample{near}{style:#} {effort}{}\n{checked}",
            seed(plan.seed)
        );
    };
    let (before, after) = (Bytes(found.found_bytes as u64), Bytes(found.input.len() as u64));
    let shrunk =
        if after < before { format!(", shrunk from {before} to {after}") } else { String::new() };
    let whence = match &found.origin {
        Origin::Case(name) => format!("in the case {}{shrunk}", safe_lines(name)),
        Origin::Seed(number) => format!("{effort}{shrunk}{}", seed(*number)),
        Origin::Chance => {
            format!("{effort}{shrunk}; the generator ignores the seed in its first argument")
        }
    };
    format!(
        "{BOLD}Counterexample{BOLD:#} {whence}\n\n{}\n",
        report::render_case(&found.result).trim_end()
    )
}

/// The command that finds it again, and keeps it.
fn again(args: &Stress, problem: &Problem, origin: &Origin) -> String {
    let word = |path: &Path| path.display().to_string();
    let mut words = vec!["judge".to_owned(), "stress".to_owned()];
    words.extend(args.targets.iter().map(|it| word(it)));
    words.extend(args.bounds.iter().map(|it| format!("--where={it}")));
    for (flag, path) in [("--reference", &args.reference), ("--generator", &args.generator)] {
        words.extend(path.iter().flat_map(|path| [flag.to_owned(), word(path)]));
    }
    words.extend(
        [args.solution.flags(&args.machine), args.debugging.flags(), args.comparison.flags()]
            .concat(),
    );
    if let Origin::Seed(seed) = origin {
        words.extend(["--seed".to_owned(), seed.to_string()]);
    }
    let keep =
        if problem.is_package() { ["--json", "counterexample.json"] } else { ["--save", "NAME"] };
    words.extend(keep.map(str::to_owned));
    report::shell_command(&words)
}

/// Writes a counterexample to a temporary folder, and returns the command that adds it from there.
fn set_aside(problem: &Problem, found: &Counterexample, print: fn(String)) -> Result<String> {
    let folder = tempfile::Builder::new().prefix("counterexample-").tempdir()?.keep();
    let mut words = vec!["judge".to_owned(), "add".to_owned(), problem.root.display().to_string()];
    let expected = if let Expected::Given(answer) = &found.expected { Some(answer) } else { None };
    for (name, bytes) in [("input", Some(&found.input)), ("expected", expected)] {
        if let Some(bytes) = bytes {
            fs::write(folder.join(name), bytes)?;
            words.extend([format!("--{name}"), folder.join(name).display().to_string()]);
        }
    }
    print(format!("The input is in {}", shown(&folder.join("input"))));
    Ok(report::shell_command(&words))
}
