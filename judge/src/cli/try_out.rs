//! `try`.

use std::{
    io::{self, BufRead, BufReader, IsTerminal, Read, Write},
    path::Path,
};

use anyhow::{Context, Result, bail};

use super::{args::Try, setup::read_input, warn};
use crate::{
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
        targets,
        try_out::{self, Input, Tried},
    },
};

pub fn try_out(args: &Try) -> Result<Status> {
    let config = Config::load()?;
    let (problem, source) = find(args, &config)?;
    let request = args.solution.request(source, &problem);
    let input = match &args.case {
        Some(name) => Input::Case(name.clone()),
        None => Input::Own(read_input(args.input.as_deref(), "input")?),
    };
    let tried =
        try_out::try_out(args.machine.quiet_engine(&config)?.worker(), problem, &request, input);
    if let Some(message) = tried.as_ref().err().and_then(BuildError::compiler_message) {
        warn(format!("{BAD}CE{BAD:#}\n{}", safe_lines(message)));
        return Ok(Status::Failed);
    }
    let Tried { output, stderr, usage, limits, failure } = tried?;

    pass_on(output, io::stdout().lock()).context("cannot write the output")?;
    pass_on(&stderr[..], io::stderr().lock()).context("cannot write stderr")?;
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
            (Ok([(root, solutions)]), _) if solutions.len() < 2 => {
                (targets::load(root, overrides)?, solutions.first().cloned())
            }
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
fn pass_on(mut bytes: impl Read, mut stream: impl Write + IsTerminal) -> io::Result<()> {
    let written = if stream.is_terminal() {
        BufReader::new(bytes)
            .split(b'\n')
            .try_for_each(|line| writeln!(stream, "{}", text::visible(line?).replace("\\t", "\t")))
    } else {
        io::copy(&mut bytes, &mut stream).and_then(|_| stream.flush())
    };
    written.or_else(
        |error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) },
    )
}
