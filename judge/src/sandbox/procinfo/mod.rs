//! What the system says of running processes. Any of them may vanish between two questions.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
mod system;

use std::{collections::HashSet, time::Duration};

pub use self::system::*;
use crate::model::Bytes;

pub struct Process {
    pub cpu: Duration,
    /// Of the children that it has waited for.
    pub reaped_cpu: Duration,
    pub threads: usize,
    pub resident: Bytes,
    /// Of its main thread.
    pub stack: Bytes,
}

/// The activity of several threads is the greatest of theirs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Activity {
    Ended,
    Asleep,
    OnPipe,
    Runnable,
}

/// A launcher's descendants, less the interpreters that it keeps in its own process group. Parents
/// come before their children, so a child reaped meanwhile is never counted twice.
pub fn programs(launcher: i32) -> Vec<i32> {
    let mut pids = children(launcher);
    let mut visited = 0;
    while let Some(&pid) = pids.get(visited) {
        pids.extend(children(pid));
        visited += 1;
    }
    let mut seen = HashSet::new();
    let own = group(launcher);
    pids.retain(|&pid| seen.insert(pid) && group(pid) != own);
    pids
}

/// Negative if it has gone.
pub fn group(pid: i32) -> i32 {
    // SAFETY: the call takes no pointers.
    unsafe { libc::getpgid(pid) }
}
