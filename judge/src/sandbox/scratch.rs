//! Measuring and emptying folders that a program has written in.

use std::{
    fs::{self, DirBuilder, File, FileTimes, Permissions},
    io,
    os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt},
    path::Path,
    time::UNIX_EPOCH,
};

use walkdir::WalkDir;

use crate::model::Bytes;

const PRIVATE: u32 = 0o700;
/// Each entry counts at least this much, so that a size limit also bounds their number.
const ENTRY_BYTES: u64 = 32 << 10;

/// What the folder holds. A part that cannot be read, such as a folder that a program has locked or
/// nested too deeply, is an error, since anything could hide there.
pub fn disk_usage(folder: &Path) -> io::Result<Bytes> {
    let mut total = 0u64;
    for entry in WalkDir::new(folder).min_depth(1) {
        match entry.and_then(|entry| entry.metadata()).map_err(io::Error::from) {
            Ok(entry) => total = total.saturating_add(entry.len().max(ENTRY_BYTES)),
            Err(error)
                if matches!(
                    error.kind(),
                    io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
                ) => {}
            Err(error) => return Err(error),
        }
    }
    Ok(Bytes(total))
}

/// Whether the folder's disk has less than `margin` left, or no room for another file.
pub fn disk_is_full(folder: &Path, margin: Bytes) -> bool {
    rustix::fs::statvfs(folder).is_ok_and(|disk| {
        disk.f_bavail.saturating_mul(disk.f_frsize) < margin.0
            || (disk.f_files > 0 && disk.f_favail < 4)
    })
}

/// A new folder in place of the old.
pub fn renew(folder: &Path) -> io::Result<File> {
    remove_tree(folder)?;
    DirBuilder::new().mode(PRIVATE).create(folder)?;
    mark_unused(folder)
}

pub fn mark_unused(folder: &Path) -> io::Result<File> {
    let folder = File::open(folder)?;
    // Where the dates cannot be set, the folder is just replaced each time.
    let _ = folder.set_times(FileTimes::new().set_accessed(UNIX_EPOCH).set_modified(UNIX_EPOCH));
    Ok(folder)
}

pub fn is_unused(folder: &File) -> bool {
    folder.metadata().is_ok_and(|it| (it.atime(), it.mtime(), it.mode() & 0o777) == (0, 0, PRIVATE))
}

fn empty(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            remove_tree(&entry.path())?;
        } else {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}

/// Like `remove_dir_all`, but also removes folders that were made without permissions.
pub fn remove_tree(folder: &Path) -> io::Result<()> {
    fs::remove_dir_all(folder).or_else(|_| {
        fs::set_permissions(folder, Permissions::from_mode(PRIVATE))?;
        empty(folder)?;
        fs::remove_dir(folder)
    })
}
