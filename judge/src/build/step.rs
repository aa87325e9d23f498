//! One confined command of a build.

use std::{
    env,
    ffi::OsString,
    fs::File,
    os::fd::AsFd,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use crate::{
    cancel::Cancel,
    language::Toolchain,
    model::{Bytes, CompileLimits, Limits, format_duration},
    sandbox::{Access, Breach, Job, Launcher, SYSTEM_PATH, Usage, disk_is_full},
};

const OUTPUT: Bytes = Bytes::mib(1024);
const TASKS: usize = 1024;

/// The compiler's message.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct CompileError(pub String);

#[derive(Clone, Serialize, Deserialize)]
pub struct Step {
    pub command: Vec<OsString>,
    pub environment: Vec<(String, OsString)>,
    pub folder: PathBuf,
    pub read: Vec<PathBuf>,
    pub write: Vec<PathBuf>,
    pub time: Duration,
    pub memory: Bytes,
}

impl Step {
    /// A command that may use these tools, and change only `writable`, where it also starts.
    pub fn new(command: Vec<OsString>, tools: &[Arc<Toolchain>], writable: &Path) -> Self {
        let CompileLimits { time, memory, .. } = CompileLimits::default();
        Self {
            command,
            environment: environment(tools),
            folder: writable.to_owned(),
            read: tools.iter().flat_map(|tool| tool.read.clone()).collect(),
            write: vec![writable.to_owned()],
            time,
            memory,
        }
    }

    pub fn usage(&self, launcher: &mut Launcher, cancel: Cancel<'_>) -> Result<Usage> {
        let nothing = File::open("/dev/null")?;
        let access = Arc::new(Access {
            read: self.read.clone(),
            write: self.write.clone(),
            native_only: false,
        });
        let job = Job {
            environment: &self.environment,
            folder: Some(&self.folder),
            tasks: TASKS,
            ..Job::new(
                &self.command,
                &access,
                Limits { time: self.time, memory: self.memory, output: OUTPUT },
                nothing.as_fd(),
            )
        };
        launcher.tidy()?;
        launcher.run(&job, cancel)
    }

    /// Fails with a [`CompileError`] if the command does, and else returns what it said.
    pub fn run(&self, launcher: &mut Launcher, cancel: Cancel<'_>) -> Result<Vec<u8>> {
        let usage = self.usage(launcher, cancel)?;
        if usage.succeeded() && usage.cpu <= self.time {
            return Ok(usage.stderr_head);
        }
        if let Some(limit) = usage.machine_limit {
            bail!("cannot compile: {limit}");
        }
        let message = String::from_utf8_lossy(&usage.stderr_head).into_owned();
        // The compiler has removed its files by now, so a disk that was full has some room again.
        // A linker that maps its output meets a full disk as a bus error.
        let scratch = launcher.scratch().to_owned();
        let mut folders = self.write.iter().chain([&scratch]);
        let blames_disk = ["No space left", "quota exceeded", "Bus error", "SIGBUS"]
            .iter()
            .any(|words| message.contains(words));
        let margin = if blames_disk { OUTPUT } else { Bytes::kib(64) };
        if let Some(folder) = folders.find(|folder| disk_is_full(folder, margin)) {
            bail!("cannot compile: the disk that holds {} is full", folder.display());
        }

        launcher.try_folder(&self.write[0])?;
        Err(CompileError(self.explain(&usage, message)).into())
    }

    fn explain(&self, usage: &Usage, mut message: String) -> String {
        let cause = match usage.breach.or((usage.cpu > self.time).then_some(Breach::Cpu)) {
            Some(Breach::Cpu | Breach::Wall) => {
                format!("took more than {}", format_duration(self.time))
            }
            Some(Breach::Memory) => format!("needed more than {} of memory", self.memory),
            Some(Breach::Output | Breach::Scratch) => format!("wrote more than {OUTPUT}"),
            Some(Breach::Tasks) => format!("started more than {TASKS} processes"),
            Some(Breach::Hidden) => "hid from the judge".to_owned(),
            None if message.trim().is_empty() => format!("failed: {}", usage.ending),
            None => return message,
        };
        message.insert_str(0, &format!("the compiler {cause}\n"));
        message
    }
}

/// What the tools need, and a PATH on which they find one another.
pub fn environment(tools: &[Arc<Toolchain>]) -> Vec<(String, OsString)> {
    let own = tools.iter().filter_map(|tool| tool.program.parent()).map(Path::to_owned);
    let path =
        env::join_paths(own.chain(env::split_paths(SYSTEM_PATH))).unwrap_or(SYSTEM_PATH.into());
    // A later value wins, and the first tool is the one that is started.
    tools
        .iter()
        .rev()
        .flat_map(|tool| tool.environment.clone())
        .chain([("PATH".to_owned(), path)])
        .collect()
}
