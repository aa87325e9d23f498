//! Runs built programs on a case's data, and returns what happened. `check` says what it means.

mod data;
mod dialogue;
mod interactive;

use std::{
    ffi::OsString,
    fs::{self, File},
    io::{self, Seek},
    os::fd::{AsFd, BorrowedFd},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};

pub use data::{
    OpenCase, contents, has_byte_order_mark, open_to_compare, sealed, sealed_copy, spooled,
};
pub use interactive::{FirstToFail, Interaction};

use crate::{
    build::Program,
    cancel::Cancel,
    model::{Bytes, Limits},
    problem::{Case, Problem, tree},
    sandbox::{Job, Launcher, LazyLauncher, Usage, WarmStart, disk_is_full, spool},
};

/// The launchers that judging one case takes.
pub struct Runner {
    pub first: LazyLauncher,
    /// For an interactor, and for a checker whose folder lasts from pass to pass.
    pub second: LazyLauncher,
}

/// A program with all that it is given, but for its standard streams.
pub struct Invocation<'a> {
    pub program: &'a Program,
    pub limits: Limits,
    /// See [`Program::heap`]. With none, the heap may fill the memory limit.
    pub heap: Option<Bytes>,
    pub warm_start: Option<&'a WarmStart>,
    pub args: Vec<OsString>,
    /// Open files that it finds at `sandbox::passed_file`.
    pub passed: Vec<&'a File>,
    /// Files and folders to copy into its working folder. A later one replaces an earlier.
    pub copied: Vec<&'a PathBuf>,
    /// Its working folder stays as the launcher's last program left it.
    pub keeps_folder: bool,
    /// Names in its working folder that replace the standard streams.
    pub input_file: Option<&'a str>,
    pub output_file: Option<&'a str>,
    /// The standard input and output, where a person is at their other ends. To wait then takes no time.
    pub live: Option<[&'a File; 2]>,
    /// Takes the whole of stderr.
    pub stderr: Option<&'a File>,
    /// Keeps the end of its dialogue with an interactor. That slows the dialogue down, so it is for
    /// showing a failure, not for judging.
    pub record: bool,
}

pub struct Ran {
    pub usage: Usage,
    /// Rewound. Empty if it was to write a named file and did not.
    pub output: File,
    pub missing_output_file: bool,
}

impl<'a> Invocation<'a> {
    pub fn new(program: &'a Program, limits: Limits) -> Self {
        let (args, passed) = (Vec::new(), Vec::new());
        Self {
            program,
            limits,
            heap: program.heap(limits),
            warm_start: program.warm_start.as_ref(),
            args,
            passed,
            copied: Vec::new(),
            keeps_folder: false,
            input_file: None,
            output_file: None,
            live: None,
            stderr: None,
            record: false,
        }
    }

    /// How a solution is started on a case.
    pub fn on_case(
        program: &'a Program,
        limits: Limits,
        problem: &'a Problem,
        case: &'a Case,
    ) -> Self {
        Self {
            input_file: problem.input_file.as_deref(),
            output_file: problem.output_file.as_deref(),
            ..Self::new(program, limits).with_args(&case.solution_args).with_files(case)
        }
    }

    pub fn with_args(mut self, args: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.args.extend(args.into_iter().map(Into::into));
        self
    }

    /// With the program's own files and the case's in its working folder.
    pub fn with_files(self, case: &'a Case) -> Self {
        Self { copied: self.program.files.iter().chain(&case.files).collect(), ..self }
    }

    /// With no input, standard input is empty.
    pub fn run(
        &self,
        launcher: &mut Launcher,
        input: Option<&File>,
        cancel: Cancel<'_>,
    ) -> Result<Ran> {
        input.map_or(Ok(()), |mut input| input.rewind())?;
        let staged = self.stage(launcher, input)?;
        let empty;
        let stdin = match input.filter(|_| self.input_file.is_none()) {
            Some(input) => input,
            None => {
                empty = sealed(&[])?;
                &empty
            }
        };
        let mut output = spool().context("cannot make room for the output")?;
        let [stdin, stdout] = self.live.unwrap_or([stdin, &output]).map(AsFd::as_fd);
        let usage = launcher.run(&self.job(&staged, stdin, stdout), cancel)?;

        let scratch = launcher.scratch();
        ensure!(
            (usage.succeeded() && self.output_file.is_none())
                || !usage.wrote_files
                || !disk_is_full(scratch, Bytes::kib(64)),
            "the disk that holds {} is full; free some room, or set TMPDIR",
            scratch.display()
        );
        let mut missing_output_file = false;
        if let Some(name) = self.output_file {
            let written = left_behind(&scratch.join(name))?;
            missing_output_file = written.is_none();
            output = written.map_or_else(|| sealed(&[]), Ok)?;
        }
        output.rewind()?;
        Ok(Ran { usage, output, missing_output_file })
    }

    /// Readies a launcher's scratch folder and the passed files.
    fn stage(&self, launcher: &mut Launcher, input: Option<&File>) -> Result<Staged<'a>> {
        if !self.keeps_folder {
            launcher.tidy()?;
        }
        let named_input = self.input_file.zip(input);
        if named_input.is_some() || !self.copied.is_empty() {
            launcher.furnish(|scratch| {
                self.copied.iter().try_for_each(|top| copy_into(scratch, top))?;
                named_input.map_or(Ok(()), |(name, mut input)| {
                    io::copy(&mut input, &mut File::create(scratch.join(name))?).map(drop)
                })
            })?;
        }
        self.passed.iter().try_for_each(|&(mut file)| file.rewind())?;
        let mut command = self.program.command(self.limits, self.heap);
        command.extend(self.args.iter().cloned());
        Ok(Staged {
            command,
            environment: self.program.environment(self.limits, self.heap),
            passed: self.passed.iter().map(|&file| file.as_fd()).collect(),
        })
    }

    fn job<'b>(
        &'b self,
        staged: &'b Staged<'_>,
        stdin: BorrowedFd<'b>,
        stdout: BorrowedFd<'b>,
    ) -> Job<'b> {
        Job {
            environment: &staged.environment,
            stdout: Some(stdout),
            stderr: self.stderr.map(AsFd::as_fd),
            files: &staged.passed,
            may_wait: self.live.is_some(),
            warm_start: self.warm_start.filter(|_| self.stderr.is_none()),
            ..Job::new(&staged.command, &self.program.access, self.limits, stdin)
        }
    }
}

/// What a job borrows for as long as it is being started.
struct Staged<'a> {
    command: Vec<OsString>,
    environment: Vec<(String, OsString)>,
    passed: Vec<BorrowedFd<'a>>,
}

impl Runner {
    pub fn new(confined: bool) -> Self {
        Self { first: LazyLauncher::new(confined), second: LazyLauncher::new(confined) }
    }

    pub fn run(
        &mut self,
        invocation: &Invocation<'_>,
        input: Option<&File>,
        cancel: Cancel<'_>,
    ) -> Result<Ran> {
        invocation.run(self.first.get()?, input, cancel)
    }
}

pub fn copy_into(folder: &Path, top: &Path) -> io::Result<()> {
    for entry in tree(top) {
        let entry = entry?;
        let within = entry.path().strip_prefix(top.parent().unwrap_or(top));
        let copy = folder.join(within.map_err(io::Error::other)?);
        match entry.file_type().is_dir() {
            true => fs::create_dir_all(copy)?,
            false => drop(fs::copy(entry.path(), copy)?),
        }
    }
    Ok(())
}

/// A copy of a file that a program left in its scratch folder, if there is one that can be read.
pub fn left_behind(path: &Path) -> Result<Option<File>> {
    let is_plain = path.symlink_metadata().is_ok_and(|file| file.is_file());
    let mut file = match is_plain.then(|| File::open(path)) {
        None => return Ok(None),
        Some(Err(error)) if error.kind() == io::ErrorKind::PermissionDenied => return Ok(None),
        Some(opened) => opened?,
    };
    let mut copy = spool()?;
    io::copy(&mut file, &mut copy)?;
    copy.rewind()?;
    Ok(Some(copy))
}
