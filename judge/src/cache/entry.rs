//! A folder in the cache, filled once and checked at each use.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    sync::atomic::Ordering,
    time::SystemTime,
};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use walkdir::WalkDir;

use super::{Cache, Stamp, read_record, unusable};
use crate::sandbox::remove_tree;

/// No judge trims the folder away while the [`Cache`] that gave it is open.
#[derive(Debug)]
pub struct Entry {
    cache: Cache,
    path: PathBuf,
}

#[derive(Serialize, Deserialize)]
struct Manifest<T> {
    value: T,
    own: Vec<(PathBuf, Option<Stamp>)>,
    outside: Vec<(PathBuf, Option<Stamp>)>,
}

impl Entry {
    pub(super) fn open(cache: Cache, path: PathBuf) -> io::Result<Self> {
        loop {
            fs::create_dir_all(&path)?;
            let folder = match File::open(&path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
                opened => opened?,
            };
            folder.lock_shared()?;
            // A trim may have removed it while we waited for the lock.
            if rustix::fs::fstat(&folder)?.st_nlink > 0 && path.exists() {
                folder.set_modified(SystemTime::now())?;
                return Ok(Self { cache, path });
            }
        }
    }

    pub fn folder(&self) -> PathBuf {
        self.path.join("data")
    }

    /// The folder as a place for a tool's own cache, which that tool keeps sound.
    pub fn workspace(&self) -> Result<PathBuf> {
        fs::create_dir_all(self.folder()).with_context(|| unusable(&self.cache.root))?;
        Ok(self.folder())
    }

    /// What [`Self::fill`] stored, with the outside files that it rests on, if nothing has changed.
    pub fn filled<T: DeserializeOwned>(&self) -> Option<(T, Vec<PathBuf>)> {
        let Manifest { value, own, outside } = read_record(&self.manifest())?;
        let intact = own.iter().chain(&outside).all(|(path, stamp)| Stamp::of(path) == *stamp);
        intact.then(|| (value, outside.into_iter().map(|(path, _)| path).collect()))
    }

    /// Lets `make` fill the empty folder, unless that is done already. It returns a value to keep
    /// and the outside files that it read.
    pub fn fill<T: Serialize + DeserializeOwned>(
        &self,
        make: impl FnOnce(&Path) -> Result<(T, Vec<PathBuf>)>,
    ) -> Result<T> {
        if let Some((value, _)) = self.filled() {
            return Ok(value);
        }
        let _filling = self.lock()?;
        if let Some((value, _)) = self.filled() {
            return Ok(value);
        }

        let folder = self.folder();
        let _ = fs::remove_file(self.manifest());
        let _ = remove_tree(&folder);
        fs::create_dir(&folder).with_context(|| unusable(&self.cache.root))?;
        let (value, outside) = make(&folder).inspect_err(|_| drop(remove_tree(&folder)))?;

        let stamped = |path: PathBuf| {
            let stamp = Stamp::of(&path);
            (PathBuf::from(&*path.to_string_lossy()), stamp.filter(|_| path.to_str().is_some()))
        };
        let files =
            WalkDir::new(&folder).into_iter().flatten().filter(|file| file.file_type().is_file());
        let own: Vec<_> = files.map(|file| stamped(file.into_path())).collect();
        let size = own.iter().filter_map(|(_, stamp)| Some(stamp.as_ref()?.size)).sum();
        self.cache.added.fetch_add(size, Ordering::Relaxed);
        let manifest = Manifest { value, own, outside: outside.into_iter().map(stamped).collect() };
        self.cache.write_record(&self.manifest(), &manifest)?;
        Ok(manifest.value)
    }

    /// Waits until no other thread or judge is changing the folder, and keeps them out until the
    /// file is dropped.
    pub fn lock(&self) -> Result<File> {
        let lock = || {
            let file = self.lock_file()?;
            file.lock().map(|()| file)
        };
        lock().with_context(|| unusable(&self.cache.root))
    }

    pub fn is_locked(&self) -> bool {
        self.lock_file().is_ok_and(|file| file.try_lock().is_err())
    }

    fn lock_file(&self) -> io::Result<File> {
        File::create(self.path.join("lock"))
    }

    fn manifest(&self) -> PathBuf {
        self.path.join("manifest")
    }
}
