//! `try`.

use std::{
    io::{self, IsTerminal, Write},
    path::Path,
};

use anyhow::{Result, bail};

use super::{args::Try, note, setup::read_input, warn};
use crate::{
    build::{BuildChoices, BuildRequest},
    config::Config,
    engine::BuildError,
    locate,
    model::{Status, format_duration},
    problem::{Folder, Problem, Source},
    report::{
        safe_lines,
        style::{self, BAD, DIM},
    },
    text,
    workflow::{
        debugger, targets,
        try_out::{Input, Trial, Tried},
    },
};

pub fn try_out(args: &Try) -> Result<Status> {
    let config = Config::load()?;
    let (problem, source) = find(args, &config)?;
    let choices = BuildChoices {
        debug: args.debugging.debug || args.gdb,
        ..args.debugging.choices(&args.solution)
    };
    let request = BuildRequest::for_solution(&source, &problem, &choices);
    let uses_streams = problem.input_file.is_none() && problem.output_file.is_none();
    let input = match (&args.case, &args.input) {
        (Some(name), _) => Input::Case(name.clone()),
        (_, None) if io::stdin().is_terminal() && uses_streams => Input::Live,
        (_, file) => Input::Own(read_input(file.as_deref(), "input")?),
    };
    let engine = args.machine.quiet_engine(&config)?;
    let trial = Trial::new(engine.worker(), problem, &request, input);
    engine.end_progress();
    if let Some(message) = trial.as_ref().err().and_then(BuildError::compiler_message) {
        warn(format!("{BAD}CE{BAD:#}\n{}", safe_lines(message)));
        return Ok(Status::Failed);
    }
    let trial = trial?;
    trial
        .program
        .warnings
        .iter()
        .for_each(|it| warn(format!("{0}{1}{0:#}", style::WARNING, safe_lines(it))));
    if args.gdb {
        warn(note("in gdb, the solution has no sandbox and no limits"));
        return debugger::debug(&trial).map(|()| Status::AsExpected);
    }
    if trial.input.is_none() {
        warn(format!(
            "{0}It is running. Type or paste its input; Ctrl-D ends that.{0:#}",
            style::ACCENT
        ));
    }
    let (stdout, stderr) = (|it: &[u8]| show(it, io::stdout()), |it: &[u8]| show(it, io::stderr()));
    let (Tried { usage, failure }, limits) =
        (trial.run(engine.worker(), &stdout, &stderr)?, trial.limits);
    let (cpu, limit) = (format_duration(usage.cpu), format_duration(limits.time));
    warn(format!("{DIM}{cpu} of {limit}, {} of {}{DIM:#}", usage.memory, limits.memory));
    let Some(failure) = failure else { return Ok(Status::AsExpected) };
    warn(format!("{0}{1}{0:#}", style::verdict(failure.verdict), safe_lines(&failure.to_string())));
    Ok(Status::Failed)
}

/// A solution that belongs to no problem runs under the default limits.
fn find(args: &Try, config: &Config) -> Result<(Problem, Source)> {
    let overrides = args.solution.overrides();
    let (problem, solution) =
        match (targets::interpret(&args.targets).as_deref(), &args.targets[..]) {
            (Ok([(root, solutions)]), _) if solutions.len() < 2 => (
                targets::load(root, solutions.first().map(|it| &**it), overrides)?,
                solutions.first().cloned(),
            ),
            (Ok(_), _) => bail!("name one problem and one solution: judge try PROBLEM SOLUTION"),
            (Err(_), [solution]) if solution.is_file() => (
                overrides.apply(Folder::open(Path::new("/"))?.blank_problem()),
                Some(solution.clone()),
            ),
            (Err(error), _) => bail!("{error:#}"),
        };
    let source = match solution {
        Some(path) => locate::find_solution(&path, &problem)?,
        None => targets::default_solution(&problem, &config.languages.languages(None)?)?.source,
    };
    Ok((problem, source))
}

/// Byte for byte, except to a terminal, which would obey the escapes in it.
fn show(bytes: &[u8], mut stream: impl Write + IsTerminal) -> io::Result<()> {
    let escaped = stream.is_terminal().then(|| {
        let parts = bytes.split_inclusive(|it| b"\n\t".contains(it)).map(|part| {
            let (text, end) = part
                .split_at(part.len() - usize::from(part.ends_with(b"\n") || part.ends_with(b"\t")));
            [text::visible(text).as_bytes(), end].concat()
        });
        parts.flatten().collect::<Vec<_>>()
    });
    let written =
        stream.write_all(escaped.as_deref().unwrap_or(bytes)).and_then(|()| stream.flush());
    written.or_else(
        |error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) },
    )
}
