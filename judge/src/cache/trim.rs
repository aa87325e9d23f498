//! Keeps the cache within its size, by removing what was used longest ago.

use std::{
    cmp::Reverse,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    sync::atomic::Ordering,
    time::{Duration, SystemTime},
};

use tempfile::NamedTempFile;
use walkdir::{WalkDir, os::unix::MetadataExt};

use super::{Cache, JUDGES};
use crate::sandbox::remove_tree;

const INTERVAL: Duration = Duration::from_secs(60);

impl Cache {
    /// Measuring a full cache takes a moment, so small additions are only checked now and then.
    /// A failure here costs nothing but space, and the next trim tries again. This judge's own
    /// entries may go too, so it is the last use of the cache.
    pub fn trim(&self) {
        let marker = self.root.join("trimmed");
        let recently = marker
            .metadata()
            .and_then(|file| file.modified())
            .ok()
            .and_then(|at| at.elapsed().ok());
        let added = self.added.swap(0, Ordering::Relaxed);
        if added == 0 || (added < self.limit.0 / 64 && recently.is_some_and(|ago| ago < INTERVAL)) {
            return;
        }
        let _ = fs::write(&marker, "\n");

        let mut items: Vec<_> = (fs::read_dir(&self.root).into_iter().flatten().flatten())
            .filter_map(|item| Some((item.metadata().ok()?.modified().ok()?, item.path())))
            .collect();
        items.retain(|(_, path)| !path.ends_with(JUDGES));
        items.sort_by_key(|(used, _)| Reverse(*used));
        let (mut kept, in_use_since) = (0, self.oldest_other_judge());
        for (_, path) in items {
            let size = size_on_disk(&path);
            if kept + size <= self.limit.0 || !remove_if_unused(&path, in_use_since) {
                kept += size;
            }
        }
    }

    /// When it began, or else the present. The files of judges that have died are removed.
    fn oldest_other_judge(&self) -> SystemTime {
        let now = SystemTime::now();
        let began = |path: PathBuf| {
            let file = File::open(&path).ok().filter(|_| path != self.presence.path())?;
            let began = file.metadata().ok()?.modified().ok()?;
            // One that is just starting has not locked its file yet.
            let is_dead = file.try_lock().is_ok() && began + INTERVAL < now;
            (!is_dead || fs::remove_file(path).is_err()).then_some(began)
        };
        let judges = fs::read_dir(self.root.join(JUDGES)).into_iter().flatten().flatten();
        judges.filter_map(|file| began(file.path())).fold(now, SystemTime::min)
    }
}

pub(super) fn announce_presence(root: &Path) -> io::Result<NamedTempFile> {
    let presence = NamedTempFile::new_in(root.join(JUDGES))?;
    presence.as_file().lock_shared()?;
    Ok(presence)
}

fn size_on_disk(path: &Path) -> u64 {
    let files = WalkDir::new(path).into_iter().flatten().filter_map(|file| file.metadata().ok());
    files.map(|file| file.blocks() * 512).sum()
}

/// Under the lock, since a judge may be about to use it.
fn remove_if_unused(path: &Path, in_use_since: SystemTime) -> bool {
    let Ok(item) = File::open(path) else { return true };
    item.try_lock().is_ok()
        && item.metadata().and_then(|it| it.modified()).is_ok_and(|used| used < in_use_since)
        && if path.is_dir() { remove_tree(path).is_ok() } else { fs::remove_file(path).is_ok() }
}
