//! What a program may load or call when it runs, besides its own files. A cached result lasts only
//! while none of that changes.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use bstr::ByteSlice;
use serde::Serialize;
use walkdir::WalkDir;

use super::snapshot::Snapshot;
use crate::{
    cache::{Key, Stamp},
    language::Toolchain,
};

/// One of these changes whenever a program or a shared library is installed or removed.
const SYSTEM: [&str; 5] =
    ["/usr/bin", "/usr/local/bin", "/usr/local/lib", "/etc/ld.so.cache", "/var/lib/dpkg/status"];

#[derive(Serialize)]
struct Libraries {
    installations: Vec<Option<Stamp>>,
    packages: Vec<Option<Stamp>>,
}

pub fn key(tools: &[Arc<Toolchain>], snapshot: &Snapshot) -> Key {
    let installations = SYSTEM
        .iter()
        .map(Path::new)
        .chain(tools.iter().flat_map(|it| it.read.iter().map(PathBuf::as_path)));
    let packages = |depth| {
        let folders = tools.iter().flat_map(|tool| &tool.packages);
        let walk =
            move |folder| WalkDir::new(folder).max_depth(depth).sort_by_file_name().into_iter();
        // Anyone who imports a package may write these, and they follow from the other files.
        folders
            .flat_map(move |it| walk(it).filter_entry(|it| it.file_name() != "__pycache__"))
            .flatten()
    };
    // Packages hold thousands of files, so all are looked at only for a program that names one.
    let is_named = |package: walkdir::DirEntry| {
        let name = package.path().file_prefix().unwrap_or_default().as_encoded_bytes();
        let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
        snapshot.files.values().any(|file| {
            file.bytes.find_iter(name).any(|at| {
                !file.bytes[..at].last().is_some_and(is_part)
                    && !file.bytes.get(at + name.len()).is_some_and(is_part)
            })
        })
    };
    let depth = if packages(1).any(is_named) { usize::MAX } else { 1 };
    let stamp = |entry: walkdir::DirEntry| {
        let is_file = !entry.file_type().is_dir();
        (is_file || depth == 1).then(|| Stamp::of(entry.path()))
    };
    Key::of(&Libraries {
        installations: installations.map(Stamp::of).collect(),
        packages: packages(depth).filter_map(stamp).collect(),
    })
}
