//! Keeps the cache within its size, by removing what was used longest ago.

use std::{
    cmp::Reverse,
    fs::{self, File},
    path::Path,
    sync::atomic::Ordering,
    time::Duration,
};

use walkdir::{WalkDir, os::unix::MetadataExt};

use super::Cache;
use crate::{paths::is_hidden, sandbox::remove_tree};

const INTERVAL: Duration = Duration::from_secs(60);

impl Cache {
    /// Measuring a full cache takes a moment, so small additions are only checked now and then.
    /// A failure here costs nothing but space, and the next trim tries again.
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
        items.sort_by_key(|(used, _)| Reverse(*used));
        let mut kept = 0;
        for (_, path) in items {
            let size = size_on_disk(&path);
            if kept + size <= self.limit.0 || !remove_if_unused(&path) {
                kept += size;
            }
        }
    }
}

fn size_on_disk(path: &Path) -> u64 {
    let files = WalkDir::new(path).into_iter().flatten().filter_map(|file| file.metadata().ok());
    files.map(|file| file.blocks() * 512).sum()
}

fn remove_if_unused(path: &Path) -> bool {
    // A record that another judge is still writing is small, and losing it would fail that judge.
    let being_written = is_hidden(path)
        && path
            .metadata()
            .and_then(|file| file.modified())
            .is_ok_and(|at| at.elapsed().is_ok_and(|age| age < INTERVAL));
    let Ok(item) = File::open(path) else { return true };
    !being_written
        && item.try_lock().is_ok()
        && if path.is_dir() { remove_tree(path).is_ok() } else { fs::remove_file(path).is_ok() }
}
