//! A program that is built and ready to run.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::Result;
use bstr::ByteSlice;
use serde::Serialize;
use walkdir::WalkDir;

use super::{path_map::PathMap, snapshot::Snapshot, step};
use crate::{
    cache::{Entry, Key},
    language::{Allowance, Language, Template, Toolchain},
    model::{Bytes, Limits},
    sandbox::Access,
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

pub struct Program {
    /// The source's path, for messages.
    pub name: String,
    /// Equal for programs that behave alike: it covers what was built and how it is started.
    pub identity: Key,
    pub environment: Vec<(String, OsString)>,
    pub access: Arc<Access>,
    /// What its runtime prints when it crashes for lack of memory.
    pub out_of_memory: Option<String>,
    /// How a line of its runtime's report of an uncaught error starts.
    pub uncaught_error: Option<String>,
    pub sanitized: bool,
    /// A sanitized build of it would say more about a crash.
    pub can_sanitize: bool,
    pub paths: PathMap,
    allowance: Allowance,
    run: Option<Template>,
    runtime: Option<PathBuf>,
    values: Vec<(&'static str, Vec<OsString>)>,
    executable: PathBuf,
}

impl Program {
    /// A program that is started by its own file. `content` comes from [`content_of`].
    pub(super) fn standalone(
        source: &Path,
        entry: &Entry,
        executable: PathBuf,
        content: Key,
    ) -> Self {
        Self {
            name: source.display().to_string(),
            identity: content,
            environment: Vec::new(),
            access: Arc::new(Access { read: vec![entry.folder()], ..Access::default() }),
            out_of_memory: None,
            uncaught_error: None,
            sanitized: false,
            can_sanitize: false,
            paths: PathMap::default(),
            allowance: Allowance::default(),
            run: None,
            runtime: None,
            values: Vec::new(),
            executable,
        }
    }

    /// Adds what a language says about running. `values` fill its `run` command.
    pub(super) fn in_language(
        mut self,
        language: &Language,
        tools: &[Arc<Toolchain>],
        snapshot: &Snapshot,
        sanitize: bool,
        values: Vec<(&'static str, Vec<OsString>)>,
    ) -> Self {
        let runtime = language.run.as_ref().and_then(Template::tool).and(tools.last());
        let runtime_version =
            runtime.and_then(|tool| tool.stamp).map(|stamp| (stamp.size, stamp.modified));
        self.sanitized = sanitize && language.sanitize_flags.is_some();
        self.can_sanitize = !sanitize && language.sanitize_flags.is_some();
        self.runtime = runtime.map(|tool| tool.program.clone());
        self.environment = step::environment(tools);
        // A value with a placeholder, such as a build cache's folder, is for compiling only.
        let own = language.environment.iter().filter(|(_, value)| !value.contains('{'));
        let sanitizer = SANITIZER_ENVIRONMENT.into_iter().filter(|_| self.sanitized);
        let variables = own.map(|(name, value)| (name.as_str(), value.as_str())).chain(sanitizer);
        self.environment.extend(variables.map(|(name, value)| (name.to_owned(), value.into())));
        #[derive(Serialize)]
        struct Identity<'a> {
            files: Key,
            language: &'a Language,
            runtime_version: Option<(u64, i64)>,
            environment: &'a [(String, OsString)],
        }
        let (files, environment) = (self.identity, &self.environment);
        self.identity = Key::of(&Identity { files, language, runtime_version, environment });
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
        access.read.extend(
            tools
                .iter()
                .flat_map(|tool| tool.read.clone())
                .filter(|path| !native_only || is_library(path)),
        );
        Self {
            out_of_memory: language.out_of_memory.clone(),
            uncaught_error: language.uncaught_error.clone(),
            allowance: language.allowance,
            run: language.run.clone(),
            values,
            ..self
        }
    }

    /// The problem's limits, with what this program's language and build are allowed on top.
    pub fn limits(&self, limits: Limits) -> Limits {
        let limits = self.allowance.apply(limits);
        if self.sanitized { SANITIZER_ALLOWANCE.apply(limits) } else { limits }
    }

    pub fn command(&self, limits: Limits) -> Vec<OsString> {
        let Some(run) = &self.run else { return vec![self.executable.clone().into()] };
        // The JVM takes no larger stack, and a runtime needs some of the real stack for itself.
        let stack = limits.stack().min(Bytes::mib(1024));
        let sizes = [
            ("memory_mib", limits.memory.in_mib().max(16)),
            ("stack_mib", stack.in_mib().max(1)),
            ("stack_kib", stack.in_kib() / 8 * 7),
        ];
        let mut values = self.values.clone();
        values.extend(sizes.map(|(name, size)| (name, vec![size.to_string().into()])));
        let mut command = run.expand(&values);
        if let Some(runtime) = &self.runtime {
            command[0] = runtime.into();
        }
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
