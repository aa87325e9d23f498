//! The cache: disposable, shared by concurrent judges, and never trusted without a check.
//!
//! It holds two kinds of thing, both named by a [`Key`]. A *record* is one small file, replaced
//! atomically and carrying a checksum. An [`Entry`] is a folder, which counts only while its
//! manifest, written last, still describes it. Whatever a kill or a full disk leaves behind thus
//! reads as a miss.

mod entry;
mod key;
mod trim;

use std::{
    env,
    fs::{self, DirBuilder},
    io::{self, Write},
    os::unix::fs::DirBuilderExt,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use anyhow::{Context, Result};
use serde::{Serialize, de::DeserializeOwned};
use tempfile::NamedTempFile;

pub use entry::Entry;
pub use key::{Key, Stamp};

use crate::{model::Bytes, paths::from_variable};

/// Holds a file for each judge that is running.
const JUDGES: &str = "judges";

#[derive(Clone, Debug)]
pub struct Cache {
    root: PathBuf,
    limit: Bytes,
    /// Bytes that this process has stored since it last trimmed.
    added: Arc<AtomicU64>,
    /// A locked file, whose date is when this judge began. What was used since then is not trimmed.
    presence: Arc<NamedTempFile>,
}

impl Cache {
    /// `$JUDGE_CACHE_DIR`, else the platform's cache folder.
    pub fn location() -> Result<PathBuf> {
        let platform = if cfg!(target_os = "macos") { "Library/Caches" } else { ".cache" };
        from_variable("JUDGE_CACHE_DIR")
            .or_else(|| Some(from_variable("XDG_CACHE_HOME")?.join("judge")))
            .or_else(|| Some(env::home_dir()?.join(platform).join("judge")))
            .context("there is no home folder to keep the cache in; set JUDGE_CACHE_DIR")
    }

    pub fn open(location: &Path, limit: Bytes) -> Result<Self> {
        // A folder of our own, so that trimming never touches what else the location holds.
        let root = location.join("store-1");
        let open = || {
            DirBuilder::new().recursive(true).mode(0o700).create(root.join(JUDGES))?;
            let root = root.canonicalize()?;
            let presence = Arc::new(trim::announce_presence(&root)?);
            io::Result::Ok(Self { root, limit, added: Arc::default(), presence })
        };
        open().with_context(|| unusable(location))
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn entry(&self, key: Key) -> Result<Entry> {
        Entry::open(self.clone(), self.path(key)).with_context(|| unusable(&self.root))
    }

    pub fn recall<T: DeserializeOwned>(&self, key: Key) -> Option<T> {
        read_record(&self.path(key))
    }

    pub fn remember(&self, key: Key, value: &impl Serialize) -> Result<()> {
        self.write_record(&self.path(key), value)
    }

    fn path(&self, key: Key) -> PathBuf {
        self.root.join(key.to_string())
    }

    fn write_record(&self, path: &Path, value: &impl Serialize) -> Result<()> {
        let body = serde_json::to_vec(value)?;
        let write = || {
            let mut draft = NamedTempFile::new_in(&self.root)?;
            draft.write_all(&[blake3::hash(&body).as_bytes(), body.as_slice()].concat())?;
            anyhow::Ok(draft.persist(path)?)
        };
        write().with_context(|| unusable(&self.root))?;
        self.added.fetch_add(body.len() as u64, Ordering::Relaxed);
        Ok(())
    }
}

fn read_record<T: DeserializeOwned>(path: &Path) -> Option<T> {
    let bytes = fs::read(path).ok()?;
    let (checksum, body) = bytes.split_first_chunk()?;
    (blake3::hash(body) == *checksum).then(|| serde_json::from_slice(body).ok())?
}

fn unusable(location: &Path) -> String {
    format!("cannot use the cache in {} (JUDGE_CACHE_DIR moves it)", location.display())
}
