//! The rows of the language table. `builtin.toml` has examples, and `docs/languages.md` the details.

use std::{collections::BTreeMap, path::Path, time::Duration};

use serde::{Deserialize, Deserializer, Serialize, de};

use super::{Pattern, Template};
use crate::model::{Bytes, Limits};

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Language {
    /// Its key in the table.
    #[serde(skip)]
    pub key: String,
    pub name: String,
    /// What packages call it.
    pub aliases: Vec<String>,
    /// Its folder under a package's `include/`, if that is not named by its key.
    pub included_as: Option<String>,
    pub extensions: Vec<String>,
    /// Extensions of files that a source may bring in, besides the language's own.
    pub headers: Vec<String>,
    /// Captures, in one line, the path of a file that is part of the program.
    pub includes: Option<Pattern>,
    /// Captures, in one line, names of modules: files less their extension, or folders.
    pub imports: Option<Pattern>,
    /// Matches the start of a source that the toolchain takes in any encoding. In other sources,
    /// bytes that are not UTF-8 are replaced.
    pub keeps_encoding: Option<Pattern>,
    /// What a lone source must be called.
    pub file_name: Option<Template>,
    /// Matches a line of the file that starts a program, in a folder that has no `main.*`.
    pub entry: Option<Pattern>,
    #[serde(deserialize_with = "command")]
    pub compile: Option<Template>,
    pub flags: Template,
    /// What is added to the flags for each version of it that a package may ask for.
    pub standards: BTreeMap<String, Template>,
    /// Each is added in turn until the source compiles, unless the flags have its option.
    pub editions: Vec<Template>,
    /// Each is used if `probe` builds and runs with it.
    pub optional_flags: Vec<Template>,
    /// A small program. If even this does not build, the toolchain is at fault.
    pub probe: String,
    /// Replace the optional flags under `--sanitize`.
    pub sanitize_flags: Option<Template>,
    /// Added to those under `--debug`.
    pub debug_flags: Template,
    /// The flags for `-D`, with `{name}`.
    pub define: Template,
    /// Added for a checker, an interactor, a validator or a generator of one source.
    pub helper_flags: Template,
    /// With this, the directives that sources open with are precompiled, and this header at first sight.
    pub precompiled_header: Option<String>,
    /// `{out}/main` if not given.
    #[serde(deserialize_with = "command")]
    pub run: Option<Template>,
    /// The runtime is a Python, which can be started once and forked for each case.
    pub warm_start: bool,
    /// Modules that a warm start may import ahead. Each must be the same after a fork as when fresh.
    pub preloads: Vec<String>,
    /// The memory that the runtime needs besides its heap.
    pub runtime_mib: u16,
    pub environment: BTreeMap<String, String>,
    /// What the runtime may print when it crashes for lack of memory, one message a line.
    pub out_of_memory: Option<String>,
    /// How a line of the runtime's report of an uncaught error starts. It tells a checker that
    /// crashed from one that rejected, where both exit with the same status.
    pub uncaught_error: Option<String>,
    /// Its programs describe an input: they take no arguments, and exit with 0 if it is valid.
    pub describes_input: bool,
    pub allowance: Allowance,
    /// A language to use in its place, if that one is installed.
    pub prefer: Option<String>,
}

impl Language {
    pub fn is_source(&self, path: &Path) -> bool {
        has_extension(path, &self.extensions)
    }

    /// PyPy takes `.py` files as headers, so that they stay Python's by default, yet it can run them.
    pub fn can_start(&self, path: &Path) -> bool {
        self.is_source(path) || self.run.is_some() && self.is_source_or_header(path)
    }

    /// Tools go by the extension, so a source with another, or with one in capitals, needs this too.
    pub fn extension_to_add(&self, path: &Path) -> Option<&str> {
        let mut known = self.extensions.iter().chain(&self.headers);
        let is_known = path.extension().is_some_and(|found| known.any(|it| found == it.as_str()));
        self.extensions.first().filter(|_| !is_known).map(String::as_str)
    }

    pub fn is_source_or_header(&self, path: &Path) -> bool {
        self.is_source(path) || has_extension(path, &self.headers)
    }
}

fn command<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Template>, D::Error> {
    let command = Template::deserialize(deserializer)?;
    match command.words().count() {
        1.. => Ok(Some(command)),
        0 => Err(de::Error::custom("this command is empty; name a program, or leave the key out")),
    }
}

/// Ignores case, except in one-letter extensions: `.c` is C and `.C` is C++.
fn has_extension(path: &Path, extensions: &[String]) -> bool {
    path.extension().is_some_and(|found| {
        let matches = |known: &String| {
            found == known.as_str() || (known.len() > 1 && found.eq_ignore_ascii_case(known))
        };
        extensions.iter().any(matches)
    })
}

/// More time and memory for a slow language.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Allowance {
    pub time_factor: u8,
    pub extra_seconds: u8,
    pub memory_factor: u8,
    pub extra_mib: u16,
}

impl Default for Allowance {
    fn default() -> Self {
        Self { time_factor: 1, extra_seconds: 0, memory_factor: 1, extra_mib: 0 }
    }
}

impl Allowance {
    pub fn apply(self, limits: Limits) -> Limits {
        let extra_time = Duration::from_secs(self.extra_seconds.into());
        let extra_memory = Bytes::mib(self.extra_mib.into());
        Limits {
            time: limits.time * self.time_factor.max(1).into() + extra_time,
            memory: Bytes(limits.memory.0 * u64::from(self.memory_factor.max(1)) + extra_memory.0),
            ..limits
        }
    }
}

/// How to find a program that a command starts with.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tool {
    /// Other names to look for, in order.
    pub alternatives: Vec<String>,
    /// What to install when it is missing.
    pub install: Option<String>,
    /// The arguments that print its version. `--version` if not given.
    pub version: Option<Template>,
    /// Arguments that make it print, one a line: its real program, its installation folders, and
    /// any `NAME=value` that it needs, and `packages=FOLDER` for each folder of installed packages.
    /// This sees through version managers.
    pub locate: Option<Template>,
    /// The tool that runs it, if it is a script. That tool's `locate` then finds its installation.
    pub script_of: Option<String>,
    /// The variables and files that a version manager picks a version by.
    pub chosen_by: Vec<String>,
    /// More that it reads: absolute paths, or paths within its installation folders.
    pub read: Vec<String>,
}
