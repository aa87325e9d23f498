//! An untrusted problem folder. Every path handed out really lies inside it.
//!
//! A listing tells files, folders and links apart for free, so only links are resolved. A link is
//! checked when it is used: one that has nothing to do with the problem may lead anywhere.

use std::{
    cell::Cell,
    cmp::Ordering,
    fs::{self, FileType},
    io::ErrorKind::{NotADirectory, NotFound},
    path::{Component, Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use walkdir::WalkDir;

use super::{Format, Passes, Problem, Source};
use crate::{
    compare,
    model::{CompileLimits, Limits},
    text,
};

const MAX_DEPTH: usize = 32;
const MAX_ENTRIES: usize = 1_000_000;
/// A few links to folders can spell exponentially many paths.
const MAX_FOLDER_LINKS: usize = 1_000;

pub struct Folder {
    pub root: PathBuf,
    pub real_root: PathBuf,
    entries: Cell<usize>,
    folder_links: Cell<usize>,
}

pub struct Entry {
    pub name: String,
    pub path: PathBuf,
    file_type: FileType,
}

impl Entry {
    /// For choosing among entries. [`Folder::check`] says whether one may be used.
    pub fn is_dir(&self) -> bool {
        self.file_type.is_dir() || (self.file_type.is_symlink() && self.path.is_dir())
    }
}

impl Folder {
    pub fn open(root: &Path) -> Result<Self> {
        let root = if root.is_empty() { Path::new(".") } else { root };
        let real_root =
            root.canonicalize().with_context(|| format!("cannot open {}", root.display()))?;
        ensure!(real_root.is_dir(), "{} is a file, but a problem is a folder", root.display());
        let (entries, folder_links) = Default::default();
        Ok(Self { root: root.to_owned(), real_root, entries, folder_links })
    }

    pub fn name(&self) -> String {
        let name = self.root.file_name().or(self.real_root.file_name()).unwrap_or_default();
        name.to_string_lossy().into_owned()
    }

    /// The problem that this folder is until a loader says more.
    pub fn blank_problem(&self) -> Problem {
        Problem {
            name: self.name(),
            root: self.root.clone(),
            limits: Limits::default(),
            derived_time_limit: None,
            helper_limits: Limits::HELPER,
            compile_limits: CompileLimits::default(),
            standard: None,
            profile: None,
            raw_data: false,
            cases: Vec::new(),
            owner: None,
            recipes: Vec::new(),
            lock_file: None,
            format: Format::Native,
            other_accepted: Vec::new(),
            unfinished: None,
            compare: compare::Rules::default(),
            checkers: Vec::new(),
            interactor: None,
            passes: Passes::One,
            is_only_scored: false,
            unused: Vec::new(),
            input_file: None,
            output_file: None,
            overlay: None,
            constants: Vec::new(),
            grader: None,
            reference: None,
            submissions: Vec::new(),
            spec: None,
            validators: Vec::new(),
            generators: Vec::new(),
            generator_args: Vec::new(),
            scoring: None,
            lower_is_better: false,
            custom_grader: None,
            subtasks: Vec::new(),
            probes: Vec::new(),
            findings: Vec::new(),
        }
    }

    /// The file or folder at `relative`, if there is one.
    pub fn find(&self, relative: impl AsRef<Path>) -> Result<Option<PathBuf>> {
        let relative = relative.as_ref();
        let mut path = self.root.clone();
        ensure!(
            relative.components().all(|it| matches!(it, Component::Normal(_) | Component::CurDir)),
            "{} leads outside {}; use a path inside the problem, without `..`",
            relative.display(),
            self.root.display()
        );
        for name in relative.iter().filter(|name| *name != ".") {
            path.push(name);
            match path.symlink_metadata() {
                Ok(found) if found.is_file() || found.is_dir() => {}
                Ok(_) => self.resolve(&path)?,
                Err(error) if matches!(error.kind(), NotFound | NotADirectory) => return Ok(None),
                Err(error) => bail!("cannot open {}: {error}", path.display()),
            }
        }
        Ok(Some(path))
    }

    pub fn require(&self, relative: impl AsRef<Path>) -> Result<PathBuf> {
        self.find(&relative)?
            .with_context(|| format!("{} does not exist", self.root.join(&relative).display()))
    }

    /// The text of the file at `relative`, if there is one, with its path.
    pub fn read(&self, relative: impl AsRef<Path>) -> Result<Option<(PathBuf, String)>> {
        let Some(path) = self.find(relative)? else { return Ok(None) };
        text::read_text(&path).map(|text| Some((path, text)))
    }

    /// What `folder` holds, less litter, in no order. `folder` must have been checked.
    pub fn list(&self, folder: &Path) -> Result<Vec<Entry>> {
        ensure!(
            folder.components().count() <= self.root.components().count() + MAX_DEPTH,
            "{} is more than {MAX_DEPTH} folders deep; does a link lead back to its own folder?",
            folder.display()
        );
        let mut entries = self.list_all(folder)?;
        entries.retain(|entry| !is_litter(&entry.name));
        Ok(entries)
    }

    /// What the folder at `relative` holds, if there is one, in natural order.
    pub fn list_sorted(&self, relative: impl AsRef<Path>) -> Result<Vec<Entry>> {
        let mut entries = match self.find(relative)? {
            Some(folder) if folder.is_dir() => self.list(&folder)?,
            _ => Vec::new(),
        };
        entries.sort_by(|a, b| natural_order(&a.name, &b.name));
        Ok(entries)
    }

    fn list_all(&self, folder: &Path) -> Result<Vec<Entry>> {
        let read = || {
            let mut entries = Vec::new();
            for entry in fs::read_dir(folder)? {
                let entry = entry?;
                let name = entry.file_name().to_string_lossy().into_owned();
                entries.push(Entry { name, path: entry.path(), file_type: entry.file_type()? });
                self.entries.update(|count| count + 1);
                ensure!(self.entries.get() <= MAX_ENTRIES, "over {MAX_ENTRIES} files in a problem");
            }
            Ok(entries)
        };
        read().with_context(|| format!("cannot list {}", folder.display()))
    }

    /// Refuses an entry that is not a file or folder of this problem.
    pub fn check(&self, entry: &Entry) -> Result<()> {
        if !entry.file_type.is_file() && !entry.file_type.is_dir() {
            self.resolve(&entry.path)?;
            self.folder_links.update(|count| count + usize::from(entry.is_dir()));
            ensure!(
                self.folder_links.get() <= MAX_FOLDER_LINKS,
                "{} has more than {MAX_FOLDER_LINKS} links to folders",
                self.root.display()
            );
        }
        Ok(())
    }

    fn resolve(&self, path: &Path) -> Result<()> {
        let shown = path.display();
        let real = path.canonicalize().with_context(|| format!("{shown} is a broken link"))?;
        ensure!(
            real.starts_with(&self.real_root),
            "{shown} leads outside the problem through a link; copy the file into the problem"
        );
        ensure!(real.is_file() || real.is_dir(), "{shown} is not a regular file");
        Ok(())
    }

    /// The files at any depth under a checked folder, or the checked file itself.
    pub fn files_under(&self, path: &Path) -> Result<Vec<PathBuf>> {
        if !path.is_dir() {
            return Ok(vec![path.to_owned()]);
        }
        // Litter is not listed, but it is still there for a program that copies the folder.
        for hidden in self.list_all(path)?.iter().filter(|entry| is_litter(&entry.name)) {
            if hidden.path.exists() {
                self.check(hidden)?;
            }
        }
        let mut files = Vec::new();
        for entry in self.list(path)? {
            self.check(&entry)?;
            files.extend(self.files_under(&entry.path)?);
        }
        files.sort();
        Ok(files)
    }

    /// The program at `relative`: a file, or a folder with all that is in it.
    pub fn program(&self, relative: impl AsRef<Path>) -> Result<Source> {
        let path = self.require(relative)?;
        self.files_under(&path)?;
        Ok(Source { path, project: self.root.clone(), ..Source::default() })
    }

    /// A checked path as the problem would name it.
    pub fn relative<'a>(&self, path: &'a Path) -> &'a Path {
        path.trim_prefix(&self.root)
    }
}

/// A checked file or folder and all that is under it, less litter. A folder comes before its files.
pub fn tree(top: &Path) -> impl Iterator<Item = Result<walkdir::DirEntry, walkdir::Error>> {
    let walk = WalkDir::new(top).follow_links(true).sort_by_file_name().into_iter();
    walk.filter_entry(|it| !is_litter(&it.file_name().to_string_lossy()))
}

/// What operating systems, editors and interpreters leave behind.
pub fn is_litter(name: &str) -> bool {
    const NAMES: [&str; 5] = ["__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini", "Icon\r"];
    name.starts_with('.')
        || name.ends_with('~')
        || name.ends_with(":Zone.Identifier")
        || (name.starts_with('#') && name.ends_with('#'))
        || NAMES.iter().any(|litter| litter.eq_ignore_ascii_case(name))
}

/// 2 before 10.
pub fn natural_order(a: &str, b: &str) -> Ordering {
    natord::compare(a, b).then_with(|| a.cmp(b))
}

/// Solutions open these in their working folder, so they cannot be paths.
pub fn plain_file_name(name: &str) -> Result<String> {
    let plain = !matches!(name, "" | "." | "..") && !name.contains(['/', '\\', '\0']);
    ensure!(plain && name.len() < 256, "{name:?} is not a plain file name, like \"input.txt\"");
    Ok(name.to_owned())
}
