//! Names for contents, and cheap proofs that a file is unchanged.

use std::{fmt, fs::File, io, os::unix::fs::MetadataExt, path::Path};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key(blake3::Hash);

impl Key {
    /// Hashes everything that a cached thing depends on, given as a struct that names each input.
    /// The struct's name keeps one kind of thing apart from another, and the judge's version one
    /// release from the next.
    pub fn of<T: Serialize>(inputs: &T) -> Self {
        let everything = (env!("CARGO_PKG_VERSION"), std::any::type_name::<T>(), inputs);
        let bytes =
            postcard::to_vec(&everything).expect("keys hold no paths and no lazy sequences");
        Self::of_bytes(&bytes)
    }

    /// Plain BLAKE3, the same in every release.
    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self(blake3::hash(bytes))
    }

    /// [`Self::of_bytes`] for a file's content.
    pub fn of_file(path: &Path) -> Result<Self> {
        let mut hasher = blake3::Hasher::new();
        let hash =
            |mut file| io::copy(&mut file, &mut io::BufWriter::with_capacity(1 << 16, &mut hasher));
        File::open(path)
            .and_then(hash)
            .with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Self(hasher.finalize()))
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.to_hex())
    }
}

impl Serialize for Key {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0.to_hex())
    }
}

impl<'de> Deserialize<'de> for Key {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map(Self).map_err(serde::de::Error::custom)
    }
}

/// Stands in for the content of a file too large or too many to hash, such as a compiler or its
/// headers. No program can set the change time, so an edit cannot hide behind an old date.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    pub size: u64,
    pub modified: i64,
    changed: (i64, i64),
    inode: u64,
}

impl Stamp {
    pub fn of(path: &Path) -> Option<Self> {
        let file = path.metadata().ok()?;
        let changed = (file.ctime(), file.ctime_nsec());
        Some(Self { size: file.len(), modified: file.mtime(), changed, inode: file.ino() })
    }
}
