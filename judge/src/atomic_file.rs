//! Files and folders that appear in one step, so that they never hold half of anything.

use std::{
    fs::{self, File, Permissions},
    io,
    os::unix::fs::PermissionsExt,
    path::Path,
};

use tempfile::{NamedTempFile, TempDir};

/// A hidden file in the same folder, with the permissions of any new file. `persist` puts it in place.
pub fn draft_beside(path: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new()
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(path.parent().unwrap_or(path))
        // The draft's random name would only puzzle.
        .map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => io::Error::other("its folder does not exist"),
            kind => kind.into(),
        })
}

/// A hidden folder under `parent` in which to prepare another. It is removed when this is dropped,
/// or, if the judge is killed, by the next judge that makes one there.
pub struct Staging {
    folder: TempDir,
    _in_use: File,
}

impl Staging {
    const PREFIX: &str = ".judge-unfinished-";

    pub fn new(parent: &Path) -> io::Result<Self> {
        fs::create_dir_all(parent)?;
        // Held until the new folder has its own lock, so that no other judge takes it for abandoned.
        let turn = File::open(parent)?;
        let _ = turn.lock();
        for entry in fs::read_dir(parent)?.flatten() {
            let is_ours = entry.file_name().as_encoded_bytes().starts_with(Self::PREFIX.as_bytes());
            if is_ours && File::open(entry.path()).is_ok_and(|it| it.try_lock().is_ok()) {
                let _ = fs::remove_dir_all(entry.path());
            }
        }
        let folder = tempfile::Builder::new().prefix(Self::PREFIX).tempdir_in(parent)?;
        let in_use = File::open(folder.path())?;
        let _ = in_use.lock();
        Ok(Self { folder, _in_use: in_use })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}
