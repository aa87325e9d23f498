//! Notices when something that a verdict depends on is saved.
//!
//! Folders are watched, not files, because many editors save by renaming a new file over the old.

use std::{
    collections::{BTreeMap, BTreeSet},
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::{Duration, SystemTime},
};

use anyhow::{Context, Result};
use notify::{
    Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher,
    event::{AccessKind, AccessMode},
};

use crate::{paths::resolved, problem, sync::locked};

/// A save is several events, and a checkout is many. This much quiet ends one.
const QUIET: Duration = Duration::from_millis(40);

/// An inode's number, and its birth, since the number is soon used again.
type Identity = (u64, Option<SystemTime>);

pub struct Watch {
    watcher: RecommendedWatcher,
    /// Each folder, with which one it was when the watch on it began.
    watched: BTreeMap<PathBuf, (RecursiveMode, Option<Identity>)>,
    interest: Arc<Mutex<Interest>>,
    changed: Arc<AtomicBool>,
}

#[derive(Default)]
struct Interest {
    /// Anything under these counts.
    problems: BTreeSet<PathBuf>,
    sources: BTreeSet<PathBuf>,
    /// The reports that the judge itself writes.
    ignored: Vec<PathBuf>,
    /// Any file beside a source counts too.
    expects_new_files: bool,
}

impl Watch {
    pub fn new(ignored: &[&Path]) -> Result<Self> {
        let interest = Arc::new(Mutex::new(Interest {
            ignored: ignored.iter().map(|path| resolved(path)).collect(),
            ..Interest::default()
        }));
        let changed = Arc::new(AtomicBool::new(false));
        let (heard, flag) = (interest.clone(), changed.clone());
        let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            if event.is_ok_and(|event| locked(&heard).covers(&event)) {
                flag.store(true, Ordering::SeqCst);
            }
        });
        Ok(Self {
            watcher: watcher.context("cannot watch for changes")?,
            watched: BTreeMap::new(),
            interest,
            changed,
        })
    }

    /// Set from the first change until [`Self::wait`] returns.
    pub fn flag(&self) -> Arc<AtomicBool> {
        self.changed.clone()
    }

    pub fn add_problem(&mut self, root: &Path) -> Result<()> {
        locked(&self.interest).problems.insert(resolved(root));
        self.watch(resolved(root), RecursiveMode::Recursive)
    }

    pub fn add_source(&mut self, source: &Path) -> Result<()> {
        // Both a link and its target may be what the editor writes.
        for path in [resolved(source), source.canonicalize().unwrap_or(resolved(source))] {
            locked(&self.interest).sources.insert(path.clone());
            let folder = if path.is_dir() { &path } else { path.parent().unwrap_or(&path) };
            if !locked(&self.interest).problems.iter().any(|problem| folder.starts_with(problem)) {
                self.watch(folder.to_owned(), RecursiveMode::NonRecursive)?;
            }
        }
        Ok(())
    }

    /// After a compile error, a file that is new beside a source may be the cure.
    pub fn expect_new_files(&self, expected: bool) {
        locked(&self.interest).expects_new_files = expected;
    }

    fn watch(&mut self, folder: PathBuf, mode: RecursiveMode) -> Result<()> {
        let now = (mode, identity(&folder));
        if self.watched.insert(folder.clone(), now) != Some(now) && now.1.is_some() {
            let _ = self.watcher.unwatch(&folder);
            self.watcher
                .watch(&folder, mode)
                .with_context(|| format!("cannot watch {}", folder.display()))?;
        }
        Ok(())
    }

    /// A watch ends with its folder, as when a checkout removes it and brings it back.
    fn follow_replaced_folders(&mut self) {
        for (folder, (mode, then)) in self.watched.clone() {
            if identity(&folder) != then {
                let _ = self.watch(folder, mode);
                self.changed.store(true, Ordering::SeqCst);
            }
        }
    }

    /// Returns true once a change is over, or false if `give_up` comes first.
    pub fn wait(&mut self, give_up: &dyn Fn() -> bool) -> bool {
        let mut seen = false;
        while !give_up() {
            self.follow_replaced_folders();
            match self.changed.swap(false, Ordering::SeqCst) {
                true => seen = true,
                false if seen => return true,
                false => {}
            }
            thread::sleep(if seen { QUIET } else { QUIET / 2 });
        }
        false
    }
}

impl Interest {
    fn covers(&self, event: &Event) -> bool {
        // The judge's own reading makes events too.
        let is_read = matches!(event.kind, EventKind::Access(kind) if kind != AccessKind::Close(AccessMode::Write));
        event.need_rescan() || !is_read && event.paths.iter().any(|path| self.includes(path))
    }

    fn includes(&self, path: &Path) -> bool {
        let is_litter = |within: &Path| {
            let mut names = within.iter().map(|name| name.to_string_lossy());
            // Vim tests a folder by writing a file called 4913.
            names.any(|name| problem::is_litter(&name) || name == "4913" || name == "target")
        };
        let is_within =
            |folder: &PathBuf| path.strip_prefix(folder).is_ok_and(|within| !is_litter(within));
        let is_beside_source = || {
            self.sources
                .iter()
                .any(|source| source.parent().is_some_and(|it| is_within(&it.to_owned())))
        };
        !self.ignored.iter().any(|report| report == path)
            && !is_own_output(path)
            && (self.problems.iter().chain(&self.sources).any(is_within)
                || self.expects_new_files && is_beside_source())
    }
}

fn identity(folder: &Path) -> Option<Identity> {
    folder.metadata().ok().map(|it| (it.ino(), it.created().ok()))
}

/// With `judge run --watch > log`, each run's report would otherwise start the next.
fn is_own_output(path: &Path) -> bool {
    let identity = |file: rustix::fs::Stat| (file.st_dev, file.st_ino);
    let streams = [rustix::stdio::stdout(), rustix::stdio::stderr()]
        .map(|stream| rustix::fs::fstat(stream).map(identity));
    rustix::fs::stat(path).is_ok_and(|file| streams.contains(&Ok(identity(file))))
}
