//! From flags to what the layers below take. No clap type goes further in.

use std::{
    fs::File,
    hash::{BuildHasher, RandomState},
    io::{self, IsTerminal, Read},
    num::NonZero,
    path::Path,
    sync::{
        Arc, LazyLock,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use signal_hook::{
    consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ},
    flag,
};

use super::{
    args::{CompareMode, Comparison, Debugging, Machine, Solution},
    warn,
};
use crate::{
    build::BuildChoices,
    cancel::{Cancel, Cancelled},
    compare::{Changes, Layout},
    config::Config,
    engine::{Engine, EngineOptions},
    event::Reporter,
    model::{Bytes, Mode, Status},
    report::{Terminal, style},
    sandbox::is_ignored,
    workflow::targets::Overrides,
};

const INPUT_LIMIT: Bytes = Bytes::mib(1024);
pub const SEARCH_DURATION: Duration = Duration::from_secs(10);

/// The first signal asks for an orderly stop, and a second does not wait for one.
static SIGNALLED: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
    let signalled = Arc::default();
    for signal in [SIGINT, SIGTERM].into_iter().chain((!is_ignored(SIGHUP)).then_some(SIGHUP)) {
        let _ = flag::register_conditional_shutdown(
            signal,
            Status::Interrupted as i32,
            Arc::clone(&signalled),
        );
        let _ = flag::register(signal, Arc::clone(&signalled));
    }
    // With a handler, a write past `ulimit -f` is an error to report and not a sudden death.
    let _ = flag::register(SIGXFSZ, Arc::default());
    signalled
});

/// From the first call on, signals are caught.
pub fn is_signalled() -> bool {
    SIGNALLED.load(Ordering::Relaxed)
}

/// For a command with no engine, before it writes anything.
pub fn catch_signals() -> Cancel<'static> {
    LazyLock::force(&SIGNALLED);
    &|| if is_signalled() { Err(Cancelled::Interrupted) } else { Ok(()) }
}

impl Machine {
    pub fn engine(&self, config: &Config, reporter: Box<dyn Reporter>) -> Result<Engine> {
        self.engine_until(config, reporter, is_signalled)
    }

    /// An engine that reports nothing but its progress.
    pub fn quiet_engine(&self, config: &Config) -> Result<Engine> {
        self.engine(config, Box::new(Terminal::new(Mode::Run, true)))
    }

    pub fn engine_until(
        &self,
        config: &Config,
        reporter: Box<dyn Reporter>,
        is_interrupted: impl Fn() -> bool + Send + Sync + 'static,
    ) -> Result<Engine> {
        catch_signals();
        // Each job holds a few files open.
        let most = getrlimit(Resource::Nofile).maximum;
        let _ = setrlimit(
            Resource::Nofile,
            Rlimit { current: Some(most.unwrap_or(10_240)), maximum: most },
        );
        let jobs = self
            .jobs
            .unwrap_or_else(|| thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN));
        let options = EngineOptions {
            jobs,
            confined: config.sandbox && !self.no_sandbox,
            reuse: !self.no_cache,
        };
        Engine::new(
            config,
            options,
            reporter,
            Box::new(move || if is_interrupted() { Err(Cancelled::Interrupted) } else { Ok(()) }),
        )
    }
}

impl Solution {
    pub fn overrides(&self) -> Overrides {
        Overrides { time: self.time_limit, memory: self.memory_limit, ..Overrides::default() }
    }

    /// These flags again, for a command that should get the same verdicts.
    pub fn flags(&self, machine: &Machine) -> Vec<String> {
        let size = |bytes: Bytes| {
            if bytes == Bytes::mib(bytes.in_mib()) {
                format!("{}MiB", bytes.in_mib())
            } else {
                format!("{}B", bytes.0)
            }
        };
        let valued = [
            (
                "--time-limit",
                self.time_limit.map(|time| format!("{}ms", time.as_secs_f64() * 1000.0)),
            ),
            ("--memory-limit", self.memory_limit.map(size)),
            ("--language", self.language.clone()),
        ];
        let switches = [("--sanitize", self.sanitize), ("--no-sandbox", machine.no_sandbox)];
        let valued = valued
            .into_iter()
            .filter_map(|(flag, value)| Some([flag.to_owned(), value?]))
            .flatten();
        valued
            .chain(
                switches.into_iter().filter(|(_, is_on)| *is_on).map(|(flag, _)| flag.to_owned()),
            )
            .collect()
    }
}

impl Debugging {
    pub fn choices(&self, solution: &Solution) -> BuildChoices {
        let (sanitize, language) = (solution.sanitize, solution.language.clone());
        BuildChoices { sanitize, debug: self.debug, defines: self.defines.clone(), language }
    }

    pub fn flags(&self) -> Vec<String> {
        let defines = self.defines.iter().map(|it| format!("-D{it}"));
        self.debug.then(|| "--debug".to_owned()).into_iter().chain(defines).collect()
    }
}

impl Comparison {
    pub fn flags(&self) -> Vec<String> {
        let mode = self.mode.and_then(|it| it.to_possible_value());
        let flags = [
            mode.map(|it| format!("--mode={}", it.get_name())),
            self.float_tolerance.map(|it| format!("--float-tolerance={:e}", it.absolute)),
            self.ignore_case.then(|| "--ignore-case".to_owned()),
        ];
        flags.into_iter().flatten().collect()
    }

    pub fn changes(&self) -> Changes {
        let layout = self.mode.map(|mode| match mode {
            CompareMode::Lines => Layout::Lines,
            CompareMode::Tokens => Layout::Tokens,
            CompareMode::Exact => Layout::Exact,
        });
        Changes { layout, tolerance: self.float_tolerance, ignore_case: self.ignore_case }
    }
}

/// Small, so that it is easy to retype and fits the `int` that a generator reads it into.
pub fn new_seed() -> u64 {
    RandomState::new().hash_one(()) % 1_000_000
}

/// Reads a file, or else standard input, asking for `what` if a person is there. Call it before
/// making an engine, while Ctrl-C still ends the wait.
pub fn read_input(file: Option<&Path>, what: &str) -> Result<Vec<u8>> {
    let file = file.filter(|path| *path != Path::new("-"));
    if file.is_none() && io::stdin().is_terminal() {
        warn(format!(
            "{0}Type or paste the {what}, then press Ctrl-D on an empty line.{0:#}",
            style::ACCENT
        ));
    }
    let read = || {
        let reader: Box<dyn Read> = match file {
            Some(path) => Box::new(File::open(path)?),
            None => Box::new(io::stdin()),
        };
        let mut bytes = Vec::new();
        reader.take(INPUT_LIMIT.0 + 1).read_to_end(&mut bytes)?;
        ensure!(bytes.len() as u64 <= INPUT_LIMIT.0, "it is larger than {INPUT_LIMIT}");
        Ok(bytes)
    };
    read().with_context(|| {
        format!("cannot read {}", file.unwrap_or(Path::new("standard input")).display())
    })
}
