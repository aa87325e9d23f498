//! A program that is built and ready to run.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Result, bail};
use bstr::ByteSlice;
use serde::Serialize;
use walkdir::WalkDir;

use super::{
    BuildRequest, libraries,
    path_map::PathMap,
    snapshot::{Snapshot, real},
    step,
};
use crate::{
    cache::{Entry, Key},
    language::{Allowance, Language, Template, Toolchain, fill},
    model::{Bytes, Limits},
    sandbox::{Access, WarmStart, readable_by_all},
};

/// Sanitizers slow a program several times over, and keep shadow memory and freed blocks.
const SANITIZER_ALLOWANCE: Allowance =
    Allowance { time_factor: 10, extra_seconds: 0, memory_factor: 3, extra_mib: 128 };
/// Leaks are not faults here, and the leak checker traces its own process, which is not allowed.
const SANITIZER_ENVIRONMENT: [(&str, &str); 3] = [
    (
        "ASAN_OPTIONS",
        "detect_leaks=0:quarantine_size_mb=32:handle_abort=1:handle_sigill=1:print_legend=0",
    ),
    ("UBSAN_OPTIONS", "print_stacktrace=1"),
    ("RUST_BACKTRACE", "1"),
];

#[derive(Clone)]
pub struct Program {
    /// The source's path, for messages.
    pub name: String,
    /// Equal for programs that behave alike: it covers what was built and how it is started.
    pub identity: Key,
    /// The toolchain's variables.
    pub(super) environment: Vec<(String, OsString)>,
    /// The language's, whose sizes are yet to be filled in.
    variables: Vec<(String, String)>,
    /// What it, or its compiler, may read of its toolchain.
    pub(super) toolchain: Vec<PathBuf>,
    runtime_memory: Bytes,
    pub access: Arc<Access>,
    /// What its runtime prints when it crashes for lack of memory.
    pub out_of_memory: Option<String>,
    /// How a line of its runtime's report of an uncaught error starts.
    pub uncaught_error: Option<String>,
    pub sanitized: bool,
    /// A sanitized build of it would say more about a crash.
    pub can_sanitize: bool,
    /// See [`BuildRequest::debug`].
    pub debug: bool,
    /// The compiler's first few.
    pub warnings: Vec<String>,
    /// See [`Language::describes_input`].
    pub describes_input: bool,
    /// Its own files and folders that belong in its working folder.
    pub files: Vec<PathBuf>,
    pub paths: PathMap,
    pub warm_start: Option<WarmStart>,
    allowance: Allowance,
    run: Option<Template>,
    runtime: Option<PathBuf>,
    values: Vec<(&'static str, Vec<OsString>)>,
    executable: PathBuf,
    argument: Option<OsString>,
}

impl Program {
    /// A program that is started by its own file. `content` comes from [`content_of`].
    pub(super) fn standalone(
        source: &Path,
        entry: &Entry,
        executable: PathBuf,
        content: Key,
        tools: &[Arc<Toolchain>],
        snapshot: &Snapshot,
    ) -> Self {
        #[derive(Serialize)]
        struct Standalone {
            files: Key,
            libraries: Key,
        }
        Self {
            name: source.display().to_string(),
            identity: Key::of(&Standalone {
                files: content,
                libraries: libraries::key(tools, snapshot),
            }),
            variables: Vec::new(),
            toolchain: tools.iter().flat_map(|tool| tool.read.clone()).collect(),
            runtime_memory: Bytes(0),
            environment: step::environment(tools),
            access: Arc::new(Access { read: vec![entry.folder()], ..Access::default() }),
            out_of_memory: None,
            uncaught_error: None,
            sanitized: false,
            can_sanitize: false,
            debug: false,
            warnings: Vec::new(),
            describes_input: false,
            files: Vec::new(),
            paths: PathMap::default(),
            warm_start: None,
            allowance: Allowance::default(),
            run: None,
            runtime: None,
            values: Vec::new(),
            executable,
            argument: None,
        }
    }

    /// Adds what a language says about running. `values` fill its `run` command.
    pub(super) fn in_language(
        mut self,
        language: &Language,
        tools: &[Arc<Toolchain>],
        snapshot: &Snapshot,
        &BuildRequest { sanitize, debug, .. }: &BuildRequest,
        values: Vec<(&'static str, Vec<OsString>)>,
    ) -> Self {
        let runtime = language.run.as_ref().and_then(Template::tool).and(tools.last());
        self.sanitized = sanitize && language.sanitize_flags.is_some();
        self.can_sanitize = !sanitize && language.sanitize_flags.is_some();
        self.runtime = runtime.map(|tool| tool.program.clone());
        // The folder that lasts from build to build is for compiling only.
        let own =
            language.environment.clone().into_iter().filter(|(_, it)| !it.contains("{shared}"));
        let sanitizer = SANITIZER_ENVIRONMENT.into_iter().filter(|_| self.sanitized);
        self.variables = own.chain(sanitizer.map(|(name, it)| (name.into(), it.into()))).collect();
        #[derive(Serialize)]
        struct InLanguage<'a> {
            program: Key,
            language: &'a Language,
            sanitized: bool,
            environment: &'a [(String, OsString)],
        }
        let (program, sanitized, environment) = (self.identity, self.sanitized, &self.environment);
        self.identity = Key::of(&InLanguage { program, language, sanitized, environment });
        let access = Arc::make_mut(&mut self.access);
        let looks_around = snapshot
            .files
            .values()
            .any(|file| ["/proc/", "/sys/"].iter().any(|it| file.bytes.contains_str(it)));
        access.native_only = language.run.is_none() && !self.sanitized && !looks_around;
        // Machine code needs only the libraries of its toolchain.
        let is_library = |path: &PathBuf| {
            path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"lib"))
        };
        let native_only = access.native_only;
        access
            .read
            .extend(self.toolchain.iter().filter(|it| !native_only || is_library(it)).cloned());
        Self {
            out_of_memory: language.out_of_memory.clone(),
            uncaught_error: language.uncaught_error.clone(),
            debug,
            describes_input: language.describes_input,
            allowance: language.allowance,
            runtime_memory: Bytes::mib(language.runtime_mib.into()),
            run: language.run.clone(),
            values,
            ..self
        }
    }

    /// The same, with an argument before any that a case gives it.
    pub fn with_argument(&self, argument: String) -> Self {
        let identity = Key::of(&(self.identity, &argument));
        Self { identity, argument: Some(argument.into()), ..self.clone() }
    }

    /// The problem's limits, with what this program's language and build are allowed on top.
    pub fn limits(&self, limits: Limits) -> Limits {
        let limits = self.allowance.apply(limits);
        if self.sanitized { SANITIZER_ALLOWANCE.apply(limits) } else { limits }
    }

    /// Fails if the folder lies where the sandbox lets this program or its compiler read.
    pub fn require_out_of_reach(&self, folder: &Path) -> Result<()> {
        let real = real(folder)?;
        let holds_it = |open: &PathBuf| open.canonicalize().is_ok_and(|it| real.starts_with(it));
        match readable_by_all().iter().chain(&self.toolchain).find(|it| holds_it(it)) {
            Some(open) => bail!(
                "{} lies under {}, which programs must be able to read, so a solution could read the answers; keep it elsewhere",
                folder.display(),
                open.display()
            ),
            None => Ok(()),
        }
    }

    /// The heap that its runtime is told to keep within, so that garbage is collected before the
    /// limit is reached. None if it is told of none.
    pub fn heap(&self, limits: Limits) -> Option<Bytes> {
        // A collector's own tables grow with the heap.
        let usable = limits.memory.0 - limits.memory.0 / 32;
        (self.runtime_memory.0 > 0).then(|| Bytes(usable.saturating_sub(self.runtime_memory.0)))
    }

    pub fn environment(&self, limits: Limits, heap: Option<Bytes>) -> Vec<(String, OsString)> {
        let sizes = Self::sizes(limits, heap);
        let own = self.variables.iter().map(|(name, it)| (name.clone(), fill(it, &sizes)));
        self.environment.iter().cloned().chain(own).collect()
    }

    fn sizes(limits: Limits, heap: Option<Bytes>) -> [(&'static str, Vec<OsString>); 4] {
        // The JVM takes no larger stack, and a runtime needs some of the real stack for itself.
        let stack = limits.stack().min(Bytes::mib(1024));
        let sizes = [
            ("memory_mib", limits.memory.in_mib().max(16)),
            ("heap_mib", heap.unwrap_or(limits.memory).in_mib().max(16)),
            ("stack_mib", stack.in_mib().max(1)),
            ("stack_kib", stack.in_kib() / 8 * 7),
        ];
        sizes.map(|(name, size)| (name, vec![size.to_string().into()]))
    }

    pub fn command(&self, limits: Limits, heap: Option<Bytes>) -> Vec<OsString> {
        let expand =
            |run: &Template| run.expand(&[&self.values[..], &Self::sizes(limits, heap)].concat());
        let mut command =
            self.run.as_ref().map_or_else(|| vec![self.executable.clone().into()], expand);
        if let Some(runtime) = &self.runtime {
            command[0] = runtime.into();
        }
        command.extend(self.argument.clone());
        command
    }
}

/// Hashes the files of a finished build.
pub(super) fn content_of(folder: &Path) -> Result<Key> {
    #[derive(Serialize)]
    struct BuiltFiles(Vec<(OsString, Key)>);
    let mut files = Vec::new();
    for file in WalkDir::new(folder).sort_by_file_name() {
        let file = file?;
        if file.file_type().is_file() {
            let place = file.path().strip_prefix(folder)?.as_os_str().to_owned();
            files.push((place, Key::of_file(file.path())?));
        }
    }
    Ok(Key::of(&BuiltFiles(files)))
}
