//! The command line: parses arguments, picks reports, prints, and chooses the exit status.

mod add;
mod args;
mod bundle;
mod compare;
mod doctor;
mod export;
mod generate;
mod harden;
mod help;
mod judging;
mod problems;
mod setup;
mod spec;
mod stress;
mod try_out;
mod watch;

use std::{env, fmt::Display, io::Write, path::Path, process::ExitCode};

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches};

use self::args::{Cli, Command};
use crate::{
    build::{self, PRECOMPILE_ARGUMENT},
    cancel::Cancelled,
    model::Status,
    paths::plain,
    report::{safe_lines, style},
    sandbox::{self, LAUNCHER_ARGUMENT},
    text::visible,
};

pub fn main() -> ExitCode {
    let mut arguments = env::args_os().skip(1);
    let outcome = match arguments.next() {
        Some(role) if role == LAUNCHER_ARGUMENT => sandbox::serve(),
        Some(role) if role == PRECOMPILE_ARGUMENT => {
            build::precompile().map(|()| Status::AsExpected)
        }
        _ => {
            let parsed = Cli::from_arg_matches(&help::command().get_matches());
            dispatch(parsed.unwrap_or_else(|error| error.exit()).command)
        }
    };
    ExitCode::from(outcome.unwrap_or_else(|error| complain(&error)) as u8)
}

fn dispatch(command: Command) -> Result<Status> {
    match command {
        Command::Run(args) if args.watch => watch::watch(&args),
        Command::Run(args) => judging::run(&args),
        Command::Try(args) => try_out::try_out(&args),
        Command::Stress(args) => stress::stress(&args),
        Command::Bundle(args) => bundle::bundle(&args),
        Command::Add(args) => add::add(&args),
        Command::Spec(args) => spec::spec(&args),
        Command::Gen(args)
            if args.shape.is_some() || args.seed.is_some() || !args.bounds.is_empty() =>
        {
            spec::print_input(&args)
        }
        Command::Gen(args) => generate::generate(&args),
        Command::Verify(args) => judging::verify(&args),
        Command::Harden(args) => harden::harden(&args),
        Command::Report(args) => judging::report(&args),
        Command::Compare(args) => compare::compare(&args),
        Command::New { name } => problems::new(&name),
        Command::Import { zip, dir } => problems::import(&zip, dir),
        Command::Export(args) => export::export(&args),
        Command::Listen(args) => problems::listen(&args),
        Command::Doctor => doctor::doctor(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "judge", &mut script);
            let _ = std::io::stdout().write_all(&script);
            Ok(Status::AsExpected)
        }
    }
}

fn complain(error: &anyhow::Error) -> Status {
    if error.is::<Cancelled>() {
        warn("interrupted");
        return Status::Interrupted;
    }
    warn(format!("{0}error:{0:#} {1}", style::BAD, safe_lines(&format!("{error:#}"))));
    Status::CouldNotJudge
}

/// Prints a line that may be styled. A closed pipe is no reason to stop, or to change the exit status.
fn say(line: impl Display) {
    let _ = writeln!(anstream::stdout(), "{line}");
}

/// [`say`] on stderr.
fn warn(line: impl Display) {
    let _ = writeln!(anstream::stderr(), "{line}");
}

fn note(text: &str) -> String {
    format!("{0}note:{0:#} {1}", style::WARNING, safe_lines(text))
}

fn shown(path: &Path) -> String {
    safe_lines(&visible(plain(path).as_os_str().as_encoded_bytes()))
}
