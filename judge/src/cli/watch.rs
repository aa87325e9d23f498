//! `run --watch`.

use std::{
    io::{IsTerminal, Write, stdout},
    sync::atomic::Ordering,
};

use anyhow::Result;

use super::{args::Run, complain, note, say, setup::is_signalled, warn};
use crate::{
    cancel::Cancelled,
    config::Config,
    engine::Engine,
    event::Event,
    model::{Mode, Results, Status, Verdict},
    report::style::DIM,
    workflow::{
        session::{self, Failed, Options},
        targets,
        watch::Watch,
    },
};

const CLEAR_SCREEN: &str = "\x1b[2J\x1b[H";

pub fn watch(args: &Run) -> Result<Status> {
    let mut watch =
        Watch::new(&args.judging.reports.files().map(|(_, path)| path).collect::<Vec<_>>())?;
    // These are watched even while the problem does not load, so that mending it is noticed.
    for (root, solutions) in targets::interpret(&args.targets)? {
        watch.add_problem(&root)?;
        solutions
            .iter()
            .filter(|path| path.exists())
            .try_for_each(|path| watch.add_source(path))?;
    }
    loop {
        if stdout().is_terminal() {
            let _ = write!(stdout(), "{CLEAR_SCREEN}").and_then(|()| stdout().flush());
        }
        match round(args, &mut watch) {
            Err(error) if error.is::<Cancelled>() => {}
            outcome => {
                match outcome {
                    Ok(results) => watch.expect_new_files(
                        results.results.iter().any(|it| it.verdict == Verdict::Ce),
                    ),
                    Err(error) => drop(complain(&error)),
                }
                warn(format!("\n{DIM}Watching for changes. Ctrl-C stops.{DIM:#}"));
            }
        }
        if !watch.wait(&is_signalled) {
            return Ok(Status::Interrupted);
        }
    }
}

fn round(args: &Run, watch: &mut Watch) -> Result<Results> {
    let (judging, changed) = (&args.judging, watch.flag());
    let interrupt = move || is_signalled() || changed.load(Ordering::SeqCst);
    let baseline = judging.reports.baseline()?;
    let engine = judging.machine.engine_until(
        &Config::load()?,
        judging.reports.open(Mode::Run)?,
        interrupt,
    )?;
    let targets = args.targets(&engine)?;
    watch_sources(&engine, &targets, watch)?;

    let failed = if args.failed { Failed::Only } else { Failed::First };
    let options = Options { failed, ..args.options() };
    let mut results = session::judge(engine.worker(), targets, &options)?;
    baseline.inspect(|baseline| baseline.annotate(&mut results));
    engine.emit(Event::Finished(&results))?;
    if !judging.fail_fast && results.results.iter().any(|result| result.cases_not_run > 0) {
        say(note("a case that failed last time still fails, so the others were not run"));
    }
    Ok(results)
}

fn watch_sources(engine: &Engine, targets: &[targets::Target], watch: &mut Watch) -> Result<()> {
    let solutions = targets.iter().flat_map(|target| &target.solutions);
    let suites =
        targets.iter().flat_map(|it| it.problem.as_ref().ok()?.owner.as_ref()?.file.clone());
    solutions
        .flat_map(|solution| engine.builder.files(&solution.source))
        .chain(suites)
        .try_for_each(|file| watch.add_source(&file))
}
