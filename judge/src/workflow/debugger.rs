//! `try --gdb`. A debugger must trace the solution, so this runs outside the sandbox and with no limits.

use std::{
    fs::{self, File},
    io::{self, IsTerminal},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::try_out::Trial;
use crate::run::{contents, copy_into};

/// So that gdb stops where a sanitizer does.
const STOP_AT_FINDING: &str = ":abort_on_error=1:handle_abort=0:handle_segv=0:handle_sigfpe=0";

pub fn debug(trial: &Trial) -> Result<()> {
    let (program, invocation) = (&trial.program, trial.invocation());
    ensure!(program.sanitized, "gdb takes C, C++ and Rust, and {} is none of them", program.name);
    let folder = tempfile::tempdir()?;
    invocation.copied.iter().try_for_each(|it| copy_into(folder.path(), it))?;
    let mut arguments = shlex::try_join(trial.case.solution_args.iter().map(String::as_str))?;
    if let Some(input) = &trial.input {
        fs::write(folder.path().join(invocation.input_file.unwrap_or(".input")), contents(input)?)?;
        arguments += if invocation.input_file.is_some() { " < /dev/null" } else { " < .input" };
    }

    let mut gdb = Command::new("gdb");
    gdb.arg("--quiet").current_dir(folder.path());
    for origin in &program.paths.origins {
        gdb.arg("--directory").arg(std::path::absolute(origin)?.with_file_name(""));
    }
    gdb.args(["-ex", &format!("set args {arguments}"), "-ex", "run"]);
    gdb.args(program.command(trial.limits, None));
    for (name, mut value) in program.environment(trial.limits, None) {
        if name.ends_with("SAN_OPTIONS") {
            value.push(STOP_AT_FINDING);
            gdb.env(name, value);
        }
    }
    // The input may have come through a pipe, and the commands still come from a person.
    if !io::stdin().is_terminal()
        && let Ok(terminal) = File::open("/dev/tty")
    {
        gdb.stdin(Stdio::from(terminal));
    }
    let maximum = getrlimit(Resource::Stack).maximum;
    let current = Some(trial.limits.stack().0.min(maximum.unwrap_or(u64::MAX)));
    setrlimit(Resource::Stack, Rlimit { current, maximum })?;
    let missing = "cannot start gdb; install it (Debian and Ubuntu: apt install gdb)";
    gdb.status().context(missing).map(drop)
}
