//! Makes a header, at once or in a process of its own that nobody waits for.

use std::{
    fs,
    io::{self, Read, Seek, Write},
    os::unix::process::CommandExt,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    thread,
};

use anyhow::Result;
use bstr::ByteSlice;
use serde::{Deserialize, Serialize};

use crate::{
    build::{CompileError, compile::take_dependencies, step::Step},
    cache::{Cache, Key},
    cancel::{Cancel, Cancelled},
    config::Config,
    sandbox::{Launcher, keep_descriptors_from_children, own_executable, spool},
};

/// The first argument that turns the `judge` binary into the maker of a header.
pub const PRECOMPILE_ARGUMENT: &str = "__precompile";
/// Holds the pragmas whose effect a precompiled header loses, to be included after it.
pub const PRAGMAS: &str = "pragmas.h";
const LASTING_PRAGMAS: [&str; 8] = [
    "GCC optimize",
    "GCC target",
    "GCC push_options",
    "GCC pop_options",
    "GCC reset_options",
    "GCC diagnostic",
    "GCC visibility",
    "pack",
];

#[derive(Serialize, Deserialize)]
pub struct HeaderRequest {
    pub key: Key,
    /// The opening, and the local headers that it may include, by their full paths.
    pub files: Vec<(PathBuf, Vec<u8>)>,
    pub opening: PathBuf,
    /// The compiler with its flags.
    pub step: Step,
    pub confined: bool,
}

impl HeaderRequest {
    /// The entry then holds whether the opening compiled.
    pub fn fill(&self, cache: &Cache, launcher: &mut Launcher, cancel: Cancel<'_>) -> Result<()> {
        let mut make = |folder: &Path| {
            for (path, bytes) in &self.files {
                fs::create_dir_all(path.parent().unwrap_or(folder))?;
                fs::write(path, bytes)?;
            }
            let mut compile = |flags: &[&str], output: &Path| {
                let mut step = self.step.clone();
                step.command.extend(flags.iter().chain(&["-x", "c++-header"]).map(Into::into));
                step.command.extend([self.opening.clone().into(), "-o".into(), output.into()]);
                step.run(launcher, cancel)
            };
            let pragmas = folder.join(PRAGMAS);
            if self.files.iter().any(|(_, bytes)| bytes.contains_str("ragma")) {
                compile(&["-E"], &pragmas)?;
            }
            fs::write(&pragmas, own_pragmas(&fs::read(&pragmas).unwrap_or_default(), folder))?;
            compile(&["-MD", "-MF", "header.d"], &self.opening.with_added_extension("gch"))
                .map(drop)
        };
        let filled = cache.entry(self.key)?.fill(|folder| match make(folder) {
            Err(error) if error.is::<CompileError>() => Ok((false, Vec::new())),
            made => made.map(|()| (true, take_dependencies(folder))),
        });
        filled.map(drop)
    }

    pub fn fill_in_background(&self) -> Result<()> {
        let mut request = spool()?;
        request.write_all(&postcard::to_vec(self)?)?;
        request.rewind()?;
        // Whoever started the judge may be waiting for a pipe to close.
        keep_descriptors_from_children();
        let mut maker = Command::new(own_executable()?);
        maker.arg(PRECOMPILE_ARGUMENT).process_group(0);
        let mut maker = maker.stdin(request).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        thread::spawn(move || maker.wait());
        Ok(())
    }
}

/// The body of the process that makes a header.
pub fn precompile() -> Result<()> {
    let mut request = Vec::new();
    io::stdin().read_to_end(&mut request)?;
    let request: HeaderRequest = postcard::from_bytes(&request)?;
    rustix::process::nice(12)?;
    let cache = Cache::open(&Cache::location()?, Config::load()?.cache_size)?;
    // Whoever deletes the cache meanwhile has no use for the header.
    let is_wanted = || if request.opening.exists() { Ok(()) } else { Err(Cancelled::NotNeeded) };
    request.fill(&cache, &mut Launcher::new(request.confined)?, &is_wanted)?;
    cache.trim();
    Ok(())
}

/// Those that the preprocessor met in the files under `folder`. The system's headers undo theirs.
fn own_pragmas(preprocessed: &[u8], folder: &Path) -> Vec<u8> {
    let (mut is_own, mut pragmas) = (false, Vec::new());
    let entry = folder.parent().and_then(Path::file_name).unwrap_or_default();
    for line in preprocessed.lines_with_terminator() {
        if line.starts_with(b"# ") {
            is_own = line.contains_str(entry.as_encoded_bytes());
        } else if let Some(pragma) = line.strip_prefix(b"#pragma ").filter(|_| is_own)
            && let words = bstr::join(" ", pragma.fields())
            && LASTING_PRAGMAS.iter().any(|it| words.starts_with(it.as_bytes()))
        {
            pragmas.extend(line);
        }
    }
    pragmas
}
