//! `try`.

use std::{
    io::{self, BufRead, BufReader, IsTerminal, Read, Write},
    path::Path,
};

use anyhow::{Context, Result, bail};

use super::{args::Try, setup::read_input, warn};
use crate::{
    build::CompileError,
    config::Config,
    model::{Status, format_duration},
    problem::{self, Problem, Source},
    report::{
        safe_lines,
        style::{self, BAD, DIM},
    },
    text,
    workflow::{
        roster,
        try_out::{self, Input, Tried},
    },
};

pub fn try_out(args: &Try) -> Result<Status> {
    let config = Config::load()?;
    let (problem, source) = find(args, &config)?;
    let order = args.solution.order(source, &problem);
    let input = match &args.case {
        Some(name) => Input::Case(name.clone()),
        None => Input::Own(read_input(args.input.as_deref(), "input")?),
    };
    let tried = try_out::try_out(&args.machine.quiet_engine(&config)?, problem, order, input);
    let Tried { output, stderr, usage, limits, fault } = match tried {
        Err(error) if error.is::<CompileError>() => {
            warn(format!("{BAD}CE{BAD:#}\n{}", safe_lines(&error.to_string())));
            return Ok(Status::Failed);
        }
        tried => tried?,
    };

    pass_on(output, io::stdout().lock()).context("cannot write the output")?;
    pass_on(&stderr[..], io::stderr().lock()).context("cannot write stderr")?;
    let (cpu, limit) = (format_duration(usage.cpu), format_duration(limits.time));
    warn(format!("{DIM}{cpu} of {limit}, {} of {}{DIM:#}", usage.memory, limits.memory));
    let Some(fault) = fault else { return Ok(Status::AsExpected) };
    warn(format!("{0}{1}{0:#}", style::verdict(fault.verdict), safe_lines(&fault.to_string())));
    Ok(Status::Failed)
}

/// A solution that belongs to no problem runs under the default limits.
fn find(args: &Try, config: &Config) -> Result<(Problem, Source)> {
    let overrides = args.solution.overrides();
    let (problem, solution) = match (roster::interpret(&args.targets).as_deref(), &args.targets[..])
    {
        (Ok([(root, solutions)]), _) if solutions.len() < 2 => {
            (roster::load(root, overrides)?, solutions.first().cloned())
        }
        (Ok(_), _) => bail!("name one problem and one solution: judge try PROBLEM SOLUTION"),
        (Err(_), [solution]) if solution.is_file() => {
            (overrides.apply(problem::blank(Path::new("/"))?), Some(solution.clone()))
        }
        (Err(error), _) => bail!("{error:#}"),
    };
    let source = match solution {
        Some(path) => problem::find_solution(&path, &problem)?,
        None => roster::default_solution(&problem, &config.languages.languages(None)?)?.source,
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
