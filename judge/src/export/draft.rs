//! An export while it is being written: a hidden folder, which ends as a new folder or a new zip.

use std::{
    fs::{self, File, Permissions},
    io::{self, BufWriter, Seek, Write},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;
use zip::{DateTime, ZipWriter, write::SimpleFileOptions};

use super::names::is_portable;
use crate::{
    atomic_file::{Staging, draft_beside},
    cancel::Cancel,
};

pub struct Draft<'a> {
    pub out: &'a Path,
    pub root: PathBuf,
    cancel: Cancel<'a>,
    _staging: Staging,
}

impl<'a> Draft<'a> {
    pub fn new(out: &'a Path, cancel: Cancel<'a>) -> Result<Self> {
        let shown = out.display();
        ensure!(out.symlink_metadata().is_err(), "{shown} already exists; move it away first");
        let start = || {
            // Folders that are missing are made last, so that a failure leaves none.
            let existing = out.ancestors().find(|it| it.exists());
            let staging = Staging::new(existing.unwrap_or(Path::new(".")))?;
            let root = staging.path().join("content");
            fs::create_dir(&root).map(|()| Self { out, root, cancel, _staging: staging })
        };
        start().with_context(|| format!("cannot write {shown}"))
    }

    /// Scripts become executable, whatever their modes were where they came from.
    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> Result<()> {
        let (path, content) = (path.as_ref(), content.as_ref());
        let is_script =
            content.starts_with(b"#!") || path.ends_with("build") || path.ends_with("run");
        self.write_with(path, |file| {
            file.set_permissions(Permissions::from_mode(if is_script { 0o755 } else { 0o644 }))?;
            file.write_all(content)
        })
    }

    pub fn copy(&self, path: impl AsRef<Path>, mut source: &File) -> Result<()> {
        self.write_with(path.as_ref(), |file| {
            source.rewind()?;
            io::copy(&mut source, file).map(drop)
        })
    }

    fn write_with(
        &self,
        path: &Path,
        fill: impl FnOnce(&mut File) -> io::Result<()>,
    ) -> Result<()> {
        (self.cancel)()?;
        ensure!(
            path.iter().all(|name| name.to_str().is_some_and(is_portable)),
            "a package cannot hold {}; rename it with only ASCII letters, digits and _ - .",
            path.display()
        );
        let full = self.root.join(path);
        fs::create_dir_all(full.parent().unwrap_or(&self.root))
            .and_then(|()| fill(&mut File::create_new(&full)?))
            .with_context(|| format!("cannot write {}", self.out.join(path).display()))
    }

    pub fn finish(self) -> Result<()> {
        let is_zip = self.out.extension().is_some_and(|it| it.eq_ignore_ascii_case("zip"));
        let finished = if is_zip { self.zip() } else { self.rename() };
        finished.with_context(|| format!("cannot write {}", self.out.display()))
    }

    fn make_parents(&self) -> io::Result<()> {
        self.out.parent().map_or(Ok(()), fs::create_dir_all)
    }

    fn rename(&self) -> Result<()> {
        self.make_parents()?;
        // Creating it claims the name; renaming alone would replace an empty folder.
        fs::create_dir(self.out)?;
        Ok(fs::rename(&self.root, self.out).inspect_err(|_| drop(fs::remove_dir(self.out)))?)
    }

    /// The files lie at the top, where DOMjudge and the uploads of tests look for them.
    fn zip(&self) -> Result<()> {
        let draft = draft_beside(&self.root)?;
        let mut zip = ZipWriter::new(BufWriter::new(draft.as_file()));
        for entry in WalkDir::new(&self.root).sort_by_file_name() {
            (self.cancel)()?;
            let entry = entry?;
            let found = entry.path().metadata()?;
            if found.is_file() {
                let is_script = found.permissions().mode() & 0o100 != 0;
                let options = SimpleFileOptions::default()
                    .last_modified_time(DateTime::default())
                    .unix_permissions(if is_script { 0o755 } else { 0o644 })
                    .large_file(found.len() > u64::from(u32::MAX / 2));
                zip.start_file(entry.path().strip_prefix(&self.root)?.to_string_lossy(), options)?;
                io::copy(&mut File::open(entry.path())?, &mut zip)?;
            }
        }
        zip.finish()?.flush()?;
        self.make_parents()?;
        Ok(draft.persist_noclobber(self.out).map(drop).map_err(|failed| failed.error)?)
    }
}
