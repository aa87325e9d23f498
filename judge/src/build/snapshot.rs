//! The files of one program, held in memory so that what is hashed is what is compiled.

use std::{
    collections::{BTreeMap, BTreeSet},
    ffi::OsStr,
    fs,
    io::{self, Read},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use bstr::ByteSlice;
use serde::Serialize;
use walkdir::WalkDir;

use crate::{cache::Key, model::Bytes, paths::is_hidden, text};

const OUTSIDE: &str = ".include-";
const MOST_FILES: usize = 5_000;
const MOST_BYTES: Bytes = Bytes::mib(256);

#[derive(Default)]
pub struct Snapshot {
    /// By their place in the copy.
    pub files: BTreeMap<PathBuf, SourceFile>,
    /// The places of the files to compile. The main one is first.
    pub sources: Vec<PathBuf>,
    /// The places of the include folders.
    pub includes: Vec<PathBuf>,
    /// The places of the files and folders that it finds in its working folder.
    pub working_files: BTreeSet<PathBuf>,
    /// Mentioned files that exist but may not be read.
    pub refused: BTreeSet<PathBuf>,
    bytes: u64,
}

#[derive(Clone)]
pub struct SourceFile {
    /// Where the user has it.
    pub origin: PathBuf,
    pub bytes: Vec<u8>,
}

impl Snapshot {
    pub fn insert(&mut self, place: PathBuf, origin: &Path, bytes: Vec<u8>) -> Result<()> {
        self.bytes += bytes.len() as u64;
        ensure!(
            self.files.len() < MOST_FILES && self.bytes <= MOST_BYTES.0,
            "with {}, the program passes {MOST_FILES} files or {MOST_BYTES}; keep it in a folder of its own",
            origin.display()
        );
        self.files.insert(place, SourceFile { origin: origin.to_owned(), bytes });
        Ok(())
    }

    /// Takes a file as it is, except that a script loses the CR that would break its first line.
    pub fn insert_verbatim(
        &mut self,
        place: PathBuf,
        origin: &Path,
        constants: &[(String, String)],
    ) -> Result<()> {
        let mut bytes = Vec::new();
        (fs::File::open(origin)
            .and_then(|file| file.take(MOST_BYTES.0 + 1).read_to_end(&mut bytes)))
        .with_context(|| format!("cannot read {}", origin.display()))?;
        let bytes = if bytes.starts_with(b"#!") { text::clean(&bytes) } else { bytes };
        self.insert(place, origin, with_constants(bytes, constants)?)
    }

    pub fn add_include(&mut self, place: PathBuf) {
        if !self.includes.contains(&place) {
            self.includes.push(place);
        }
    }

    /// Does nothing if another source has that name: the compiler will then say what clashes.
    pub fn rename_source(&mut self, index: usize, name: &OsStr) {
        let (old, new) = (&self.sources[index], self.sources[index].with_file_name(name));
        if self.sources.contains(&new) {
            return;
        }
        let Some(file) = self.files.remove(old) else { return };
        if self.working_files.remove(old) {
            self.working_files.insert(new.clone());
        }
        self.files.insert(new.clone(), file);
        self.sources[index] = new;
    }

    pub fn key(&self) -> Key {
        #[derive(Serialize)]
        struct Files<'a> {
            contents: Vec<(&'a OsStr, Key)>,
            sources: Vec<&'a OsStr>,
            includes: Vec<&'a OsStr>,
            working_files: Vec<&'a OsStr>,
        }
        let contents =
            self.files.iter().map(|(place, file)| (place.as_os_str(), Key::of_bytes(&file.bytes)));
        let [sources, includes] = [&self.sources, &self.includes]
            .map(|list| list.iter().map(|it| it.as_os_str()).collect());
        let working_files = self.working_files.iter().map(|it| it.as_os_str()).collect();
        Key::of(&Files { contents: contents.collect(), sources, includes, working_files })
    }

    pub fn write_to(&self, folder: &Path) -> Result<()> {
        let write = |(place, file): (&PathBuf, &SourceFile)| -> io::Result<()> {
            let path = folder.join(place);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            fs::write(&path, &file.bytes)?;
            make_executable(&path)
        };
        self.files
            .iter()
            .try_for_each(write)
            .with_context(|| format!("cannot write to {}", folder.display()))
    }
}

/// Replaces each `{{name}}`.
pub fn with_constants(mut bytes: Vec<u8>, constants: &[(String, String)]) -> Result<Vec<u8>> {
    for (name, value) in constants {
        let pattern = format!("{{{{{name}}}}}");
        let grown = bytes.len() + bytes.find_iter(&pattern).count() * value.len();
        ensure!(grown as u64 <= MOST_BYTES.0, "{pattern} makes a file larger than {MOST_BYTES}");
        bytes = bytes.replace(pattern, value);
    }
    Ok(bytes)
}

/// Where the copy holds an include folder that lies outside the source's project.
pub fn place_outside_project(index: usize) -> PathBuf {
    format!("{OUTSIDE}{index}").into()
}

pub fn is_outside_project(place: &Path) -> bool {
    place.as_os_str().as_encoded_bytes().starts_with(OUTSIDE.as_bytes())
}

/// In a fixed order, less what is hidden or built.
pub fn files_under(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let is_litter = |path: &Path| {
        is_hidden(path)
            || ["target", "node_modules", "__pycache__"].iter().any(|name| path.ends_with(name))
    };
    let entries = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    let entries = entries.filter_entry(move |entry| !is_litter(entry.path())).flatten();
    entries.map(walkdir::DirEntry::into_path).filter(|path| path.is_file())
}

pub fn real(path: &Path) -> Result<PathBuf> {
    Path::new(".")
        .join(path)
        .canonicalize()
        .with_context(|| format!("cannot open {}", path.display()))
}

/// A confined linker or script may not have been allowed to.
pub fn make_executable(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, fs::Permissions::from_mode(0o755))
}
