//! Programs that have no language: executables, and folders with their own `build` and `run` scripts.

use std::{
    env,
    fs::File,
    io::Read,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result};
use serde::Serialize;

use super::{
    BuildContext, Builder, CompileError, Program,
    messages::reword,
    path_map::PathMap,
    program::content_of,
    snapshot::{Snapshot, files_under, make_executable, real},
    step::Step,
};
use crate::{
    cache::{Key, Stamp},
    language::Unavailable,
    problem::Source,
    sandbox::SYSTEM_PATH,
};

/// Extensions of languages that have no row in the built-in table. Such a file may be a fine program.
const OTHER_LANGUAGES: [&str; 28] = [
    "adb", "cl", "cob", "cr", "d", "dart", "erl", "ex", "f90", "fs", "hs", "jl", "lisp", "lua",
    "m", "ml", "nim", "pas", "php", "pl", "py2", "rb", "rkt", "scala", "swift", "ts", "vb", "zig",
];

/// A file or folder that is no program in any language.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct NoProgram(pub String);

#[derive(Serialize)]
struct Executable {
    content: Key,
}

#[derive(Serialize)]
struct Scripted {
    files: Key,
    tools: Vec<Option<Stamp>>,
    confined: bool,
}

pub fn is_scripted(source: &Source) -> bool {
    source.scripted && ["build", "run"].iter().any(|script| source.path.join(script).is_file())
}

impl Builder {
    /// The copy keeps the program the same for the whole run, and its folder out of reach.
    pub(super) fn adopt_executable(&self, source: &Source) -> Result<Program> {
        check_executable(&source.path)?;
        let mut snapshot = Snapshot::default();
        snapshot.insert_verbatim("main".into(), &source.path, &[])?;
        let content = snapshot.key();
        let entry = self.cache.entry(Key::of(&Executable { content }))?;
        entry.fill(|folder| Ok((snapshot.write_to(folder)?, Vec::new())))?;
        let executable = entry.folder().join("main");
        Ok(Program::standalone(&source.path, &entry, executable, content, &[], &snapshot))
    }

    pub(super) fn build_by_script(
        &self,
        source: &Source,
        context: &mut BuildContext<'_>,
    ) -> Result<Program> {
        let (mut snapshot, project) = (Snapshot::default(), real(&source.project)?);
        for file in files_under(&source.path)
            .filter(|file| real(file).is_ok_and(|it| it.starts_with(&project)))
        {
            let place = file.strip_prefix(&source.path)?;
            snapshot.working_files.extend(place.iter().next().map(Into::into));
            snapshot.insert_verbatim(place.to_owned(), &file, &source.constants)?;
        }
        // A script may call any compiler, so it gets all that are installed.
        let languages = self.languages(None)?;
        let tools: Vec<_> =
            languages.all().iter().flat_map(|it| self.toolchains(it).unwrap_or_default()).collect();
        let stamps: Vec<_> = tools.iter().map(|tool| tool.stamp).collect();

        let entry = self.cache.entry(Key::of(&Scripted {
            files: snapshot.key(),
            tools: stamps,
            confined: self.confined,
        }))?;
        let run = entry.folder().join("run");
        let content = entry.fill(|folder| {
            snapshot.write_to(folder)?;
            if folder.join("build").is_file() {
                (context.announce)();
                // Through a shell, which also runs a script that has no `#!` line.
                let step = Step::new(
                    ["/bin/sh", "-c", "./build"].map(Into::into).to_vec(),
                    &tools,
                    folder,
                );
                step.run(context.launcher.get()?, context.cancel)
                    .map_err(|error| reword(error, &PathMap::default(), &snapshot))?;
            }
            make_executable(&run)
                .map_err(|_| CompileError("`build` left no `run` to start".to_owned()))?;
            Ok((content_of(folder)?, Vec::new()))
        })?;
        check_executable(&run)?;

        let mut program =
            Program::standalone(&source.path, &entry, run, content, &tools, &snapshot);
        let files = snapshot.working_files.iter().map(|it| entry.folder().join(it));
        program.files = files.filter(|it| it.exists()).collect();
        Arc::make_mut(&mut program.access).read.extend(program.toolchain.clone());
        Ok(program)
    }
}

/// The error for a file or folder none of whose `files` is in a known language.
pub(super) fn unknown_language(path: &Path, files: &[PathBuf]) -> anyhow::Error {
    let message = format!(
        "{} is neither a source in a known language nor an executable for this machine; the config file can add a language",
        path.display()
    );
    let mut extensions = files.iter().filter_map(|it| it.extension()?.to_str());
    match extensions.any(|it| OTHER_LANGUAGES.contains(&it)) {
        true => Unavailable(message).into(),
        false => NoProgram(message).into(),
    }
}

/// By the first bytes of a file. Starting any other would fail the whole run, not just one solution.
fn is_for_this_machine(start: &[u8]) -> bool {
    if cfg!(target_os = "macos") {
        // Mach-O, for one processor or for several.
        return [b"\xCF\xFA\xED\xFE", b"\xCA\xFE\xBA\xBE"].iter().any(|it| start.starts_with(*it));
    }
    let processor = match env::consts::ARCH {
        "x86_64" => Some(62),
        "aarch64" => Some(183),
        _ => None,
    };
    // ELF gives its type, of which 2 and 3 can be started, and then its processor.
    start.starts_with(b"\x7FELF")
        && matches!(start.get(16..20), Some(&[2 | 3, 0, it, 0]) if processor.is_none_or(|own| it == own))
}

fn check_executable(path: &Path) -> Result<()> {
    let mut start = Vec::new();
    (File::open(path).and_then(|file| file.take(256).read_to_end(&mut start)))
        .with_context(|| format!("cannot read {}", path.display()))?;
    if !start.starts_with(b"#!") && !is_for_this_machine(&start) {
        return Err(unknown_language(path, &[path.to_owned()]));
    }
    let start = String::from_utf8_lossy(&start);
    let line =
        start.strip_prefix("#!").and_then(|script| script.lines().next()).unwrap_or_default();
    let is_installed =
        |name: &str| env::split_paths(SYSTEM_PATH).any(|folder| folder.join(name).is_file());
    // `/usr/bin/env` is only the way to the interpreter that follows it.
    let mut words =
        line.split_whitespace().filter(|word| !word.ends_with("/env") && !word.starts_with('-'));
    match words.next() {
        Some(interpreter) if !is_installed(interpreter) => {
            Err(Unavailable(format!("{} needs `{interpreter}`; install it", path.display())).into())
        }
        _ => Ok(()),
    }
}
