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

/// Parents come before their children, so a child reaped meanwhile is never counted twice.
pub fn descendants(root: i32) -> Vec<i32> {
    let mut pids = children(root);
    let mut visited = 0;
    while let Some(&pid) = pids.get(visited) {
        pids.extend(children(pid));
        visited += 1;
    }
    let mut seen = HashSet::new();
    pids.retain(|&pid| seen.insert(pid));
    pids
}
