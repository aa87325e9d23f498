//! `bundle`: a source with its own headers or modules inlined, as one file to submit.

mod c;
mod code;
mod rust;

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail, ensure};

use crate::{
    build::{BuildRequest, Snapshot, gather},
    engine::{BuildError, Worker},
    locate,
    model::Bytes,
    problem::{Folder, Source},
};

/// Files that include each other many times could otherwise fill the memory.
const LARGEST: Bytes = Bytes::mib(16);

pub struct Bundle {
    pub text: Vec<u8>,
    /// The compiler's message, if it does not compile by itself.
    pub failure: Option<String>,
    /// Files that it mentions, but that may not come along.
    pub refused: Vec<PathBuf>,
}

/// The engine must have no `include` folders, so that its compiler sees nothing but the bundle.
pub fn bundle(worker: Worker<'_>, path: &Path, include: &[PathBuf]) -> Result<Bundle> {
    let problem = Folder::open(Path::new("/"))?.blank_problem();
    let source = locate::find_solution(path, &problem)?;
    ensure!(source.path.is_file(), "{} is a folder; name its main source", path.display());
    let builder = &worker.engine.builder;
    let languages = builder.languages(None)?;
    let (language, inline): (_, fn(&Snapshot) -> _) =
        match builder.language_of(&source, &languages)? {
            Some(language) if ["c", "cpp"].contains(&&*language.key) => (language, c::inline),
            Some(language) if language.key == "rust" => (language, rust::inline),
            _ => bail!("{} is not C, C++ or Rust, so it cannot be bundled", path.display()),
        };
    let snapshot = gather(&source, language, include)?;
    let text = inline(&snapshot)?;

    let folder = tempfile::tempdir()?;
    let name = Path::new("bundle").with_extension(source.path.extension().unwrap_or_default());
    let alone = Source {
        path: folder.path().join(name),
        project: folder.path().into(),
        ..Source::default()
    };
    fs::write(&alone.path, &text)?;
    let failure = match worker.build(&BuildRequest::plain(&alone, &problem)) {
        Ok(_) => None,
        Err(error) => match BuildError::compiler_message(&error) {
            Some(message) => Some(message.replace(&format!("{}/", folder.path().display()), "")),
            None => return Err(error),
        },
    };
    Ok(Bundle { text, failure, refused: snapshot.refused.into_iter().collect() })
}

/// The bundle so far, and the files that are being inlined, from the main one inwards.
struct Output<'s> {
    snapshot: &'s Snapshot,
    text: Vec<u8>,
    open: Vec<&'s Path>,
}

impl<'s> Output<'s> {
    fn new(snapshot: &'s Snapshot) -> Self {
        Self { snapshot, text: Vec::new(), open: Vec::new() }
    }

    /// Returns what the file holds.
    fn open(&mut self, place: &'s Path) -> Result<&'s [u8]> {
        let file = &self.snapshot.files[place];
        let shown = file.origin.display();
        ensure!(
            !self.open.contains(&place),
            "{shown} includes itself; guard it, or break the cycle"
        );
        ensure!(
            self.text.len() as u64 <= LARGEST.0,
            "with {shown}, the bundle passes {LARGEST}; include less"
        );
        self.open.push(place);
        Ok(&file.bytes)
    }

    fn close(&mut self) {
        self.open.pop();
    }
}
