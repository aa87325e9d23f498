//! Measures guessed specs on a checkout of testcase.ac, by its even-numbered BOJ problems.
//!
//! `cargo bench --bench guess -- CHECKOUT inputs|bugs SKIP COUNT`. `docs/performance.md` has the method.

use std::{
    env, fs,
    num::NonZero,
    path::{Path, PathBuf},
    process::{Command, ExitCode},
    time::{Duration, Instant},
};

use anyhow::{Result, bail};
use judge::{
    config::Config,
    engine::{Engine, EngineOptions, Worker},
    locate,
    model::Mode,
    problem::Problem,
    report::Terminal,
    spec::{Clues, Guess, Shape, Width},
    text,
};
use serde_json::Value;

/// Each slip is what a source says, and what it is changed to.
const SLIPS: [(&str, &str); 14] = [
    ("long long", "int"),
    (" <= ", " < "),
    (" >= ", " > "),
    (" < ", " <= "),
    (" > ", " >= "),
    (" + 1", ""),
    (" - 1", ""),
    ("max(", "min("),
    ("min(", "max("),
    (" && ", " || "),
    ("0]", "]"),
    ("1e9", "1e4"),
    (" = 0;", " = 1;"),
    ("continue;", ";"),
];
const SLIPS_TRIED: usize = 5;

fn main() -> Result<ExitCode> {
    // The engine starts its own executable, to launch programs and to precompile.
    if env::args().nth(1).is_some_and(|role| role.starts_with("__")) {
        return Ok(judge::cli::main());
    }
    let words: Vec<_> = env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let [checkout, measure, skip, count] = &words[..] else {
        println!("usage: cargo bench --bench guess -- CHECKOUT inputs|bugs SKIP COUNT");
        return Ok(ExitCode::SUCCESS);
    };
    let folders =
        problems(Path::new(checkout))?.into_iter().skip(skip.parse()?).take(count.parse()?);
    let problems: Vec<_> = folders.filter_map(|it| locate::load(&it).ok()).collect();
    let jobs = std::thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN);
    let options = EngineOptions { jobs, confined: true, reuse: true };
    let engine = Engine::new(
        &Config::load()?,
        options,
        Box::new(Terminal::new(Mode::Run, true)),
        Box::new(|| Ok(())),
    )?;
    match measure.as_str() {
        "inputs" => inputs(engine.worker(), &problems)?,
        "bugs" => bugs(engine.worker(), &problems)?,
        _ => bail!("measure `inputs` or `bugs`"),
    }
    Ok(ExitCode::SUCCESS)
}

/// Those with a sample and a validator, in a fixed random order.
fn problems(checkout: &Path) -> Result<Vec<PathBuf>> {
    let is_even = |it: &fs::DirEntry| {
        it.file_name().to_string_lossy().parse::<u32>().is_ok_and(|it| it % 2 == 0)
    };
    let even =
        fs::read_dir(checkout.join("testcase/boj"))?.flatten().filter(is_even).map(|it| it.path());
    let mut folders: Vec<_> = even
        .filter(|it| ["sample_1.in", "validator.cpp"].iter().all(|name| it.join(name).exists()))
        .collect();
    folders.sort_by_cached_key(|it| {
        *blake3::hash(it.file_name().unwrap_or_default().as_encoded_bytes()).as_bytes()
    });
    Ok(folders)
}

fn samples(problem: &Problem) -> impl Iterator<Item = &judge::problem::Case> {
    problem.cases.iter().filter(|case| case.name.starts_with("sample_"))
}

fn inputs(worker: Worker<'_>, problems: &[Problem]) -> Result<()> {
    let outcomes = worker.map(problems, |worker, problem| {
        let answers = samples(problem).flat_map(|it| &it.answer).flat_map(|it| text::read_text(it));
        let answer_lines = answers.map(|it| it.lines().count()).max();
        let samples = samples(problem)
            .map(|it| Ok(text::clean(&fs::read(&it.input)?)))
            .collect::<Result<Vec<_>>>()?;
        let began = Instant::now();
        let guess = Guess::new(&samples, &Clues { answer_lines, ..Clues::default() });
        let [spec, ..] = Width::ALL.map(|width| guess.spec(width));
        let time = began.elapsed();
        let mut inputs: Vec<_> = spec
            .iter()
            .flat_map(|it| (1..=20).flat_map(|seed| it.generate(Shape::Random, seed)))
            .collect();
        let Ok(objections) =
            inputs.iter().map(|it| worker.validate_bytes(problem, it)).collect::<Result<Vec<_>>>()
        else {
            return Ok(None);
        };
        let valid = objections.iter().filter(|it| it.is_none()).count();
        inputs.sort();
        inputs.dedup();
        let is_good = valid >= 18 && inputs.len() >= 10;
        if !is_good {
            let (spec, why) =
                (spec.as_ref().map_or("", |it| it.text()), objections.into_iter().flatten().next());
            println!(
                "{}: {valid} valid, {} differ; {spec:?} {}",
                problem.name,
                inputs.len(),
                why.unwrap_or_default()
            );
        }
        Ok(Some((is_good, time)))
    })?;
    let (good, mut times): (Vec<_>, Vec<Duration>) = outcomes.into_iter().flatten().unzip();
    times.sort();
    let (good, all) = (good.iter().filter(|&&it| it).count(), good.len());
    println!(
        "{good} of {all} problems ({}%) have 18 valid inputs of 20, and 10 different",
        good * 100 / all.max(1)
    );
    println!(
        "a guess takes {:.1?} at the median, and {:.1?} at most",
        times.get(all / 2),
        times.last()
    );
    Ok(())
}

fn bugs(worker: Worker<'_>, problems: &[Problem]) -> Result<()> {
    let (mut planted, mut valid, mut invalid) = (0, 0, 0);
    for problem in problems.iter().filter(|it| !it.generators.is_empty() && it.checkers.is_empty())
    {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("guess").join(&problem.name);
        // Planting is slow, so what it leaves is kept.
        if !folder.exists() {
            plant(problem, &folder)?;
        }
        if !folder.join("wrong.cpp").exists() {
            continue;
        }
        let outcome = stress(&folder, &["wrong.cpp", "right.cpp"])?;
        let found = outcome["counterexample"]["input"].as_str();
        let why = found.map(|it| worker.validate_bytes(problem, it.as_bytes())).transpose()?;
        planted += 1;
        valid += usize::from(why == Some(None));
        invalid += usize::from(matches!(why, Some(Some(_))));
        println!("{}: round {}, {why:?} {}", problem.name, outcome["runs"], outcome["guess"]);
    }
    println!(
        "of {planted} wrong programs, {valid} got a valid counterexample and {invalid} an invalid one"
    );
    Ok(())
}

/// Makes a folder of the samples, `right.cpp` and, if it can, a `wrong.cpp` that passes them but
/// that the problem's own generators catch.
fn plant(problem: &Problem, folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    let Some(right) =
        problem.reference.as_ref().filter(|it| it.path.extension() == Some("cpp".as_ref()))
    else {
        return Ok(());
    };
    for path in samples(problem).flat_map(|case| case.paths()) {
        fs::copy(path, folder.join(path.file_name().unwrap_or_default()))?;
    }
    let source = text::read_text(&right.path)?;
    fs::write(folder.join("right.cpp"), &source)?;
    fs::write(folder.join("problem.toml"), "profile = 'boj'")?;
    let places = SLIPS
        .iter()
        .flat_map(|&(old, new)| source.match_indices(old).map(move |(at, _)| (at, old, new)));
    let mut places: Vec<_> = places.collect();
    // Each kind of slip gets its turn, however seldom the source offers it.
    places.sort_by_cached_key(|&(at, old, _)| {
        let luck = blake3::hash(format!("{} {at}", problem.name).as_bytes()).as_bytes()[0];
        usize::from(luck) * source.matches(old).count()
    });
    let (wrong, root) = (folder.join("wrong.cpp"), problem.root.canonicalize()?);
    for (at, old, new) in places.into_iter().take(SLIPS_TRIED) {
        fs::write(&wrong, format!("{}{new}{}", &source[..at], &source[at + old.len()..]))?;
        let passes = judge(folder)
            .args(["run", "wrong.cpp", "--fail-fast", "-t", "300ms"])
            .output()?
            .status
            .success();
        if passes && stress(folder, &[&root.to_string_lossy(), "wrong.cpp", "--duration", "1s"])?["counterexample"].is_object() {
            return Ok(());
        }
        fs::remove_file(&wrong)?;
    }
    Ok(())
}

fn judge(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_judge"));
    command.current_dir(folder).env("TMPDIR", folder.parent().unwrap_or(folder));
    command
}

fn stress(folder: &Path, arguments: &[&str]) -> Result<Value> {
    let output = judge(folder)
        .arg("stress")
        .args(arguments)
        .args(["--seed", "1", "--json", "-"])
        .output()?;
    Ok(serde_json::from_slice(&output.stdout).unwrap_or_default())
}
