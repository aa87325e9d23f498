//! Adds up samples of a launcher's descendants into what a program has used so far.

use std::{
    collections::{HashMap, HashSet},
    time::{Duration, Instant},
};

use super::procinfo;
use crate::model::Bytes;

pub struct Process {
    pub cpu: Duration,
    /// Of the children that it has waited for.
    pub reaped_cpu: Duration,
    pub threads: usize,
    pub resident: Bytes,
    pub stack: Bytes,
}

/// The activity of several threads is the greatest of theirs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Activity {
    Asleep,
    OnPipe,
    Runnable,
}

pub struct Meter {
    launcher: i32,
    pub cpu: Duration,
    pub memory: Bytes,
    pub stack: Bytes,
    pub tasks: usize,
    /// When the CPU time last grew.
    pub progressed: Instant,
    /// Remembers children that nobody waits for, whose time the kernel would forget.
    cpu_by_process: HashMap<i32, Duration>,
    last_total: Bytes,
}

impl Meter {
    pub fn new(launcher: i32) -> Self {
        Self {
            launcher,
            cpu: Duration::ZERO,
            memory: Bytes(0),
            stack: Bytes(0),
            tasks: 1,
            progressed: Instant::now(),
            cpu_by_process: HashMap::new(),
            last_total: Bytes(0),
        }
    }

    /// Parents come before their children, so a child reaped meanwhile is never counted twice.
    pub fn pids(&self) -> Vec<i32> {
        let mut pids = procinfo::children(self.launcher);
        let mut visited = 0;
        while let Some(&pid) = pids.get(visited) {
            pids.extend(procinfo::children(pid));
            visited += 1;
        }
        let mut seen = HashSet::new();
        pids.retain(|&pid| seen.insert(pid));
        pids
    }

    pub fn activity(&self) -> Activity {
        self.pids().into_iter().map(procinfo::activity).max().unwrap_or(Activity::Asleep)
    }

    pub fn sample(&mut self, memory_limit: Bytes) {
        let processes: Vec<_> = self
            .pids()
            .into_iter()
            .filter_map(|pid| Some((pid, procinfo::process(pid)?)))
            .collect();
        self.tasks = processes.iter().map(|(_, process)| process.threads).sum();
        for (pid, process) in &processes {
            self.cpu_by_process.insert(*pid, process.cpu);
            self.memory = self.memory.max(process.resident);
            self.stack = self.stack.max(process.stack);
        }

        let in_tree: Duration =
            processes.iter().map(|(_, process)| process.cpu + process.reaped_cpu).sum();
        let cpu = in_tree.max(self.cpu_by_process.values().sum());
        if cpu > self.cpu {
            (self.cpu, self.progressed) = (cpu, Instant::now());
        }

        // Forks share pages, so a plain sum overstates. Sharing them out is slow, and only done
        // where it could matter. A total must last for two samples, since a child that is about to
        // call `exec` shows its parent's memory as its own.
        let mut total = Bytes(processes.iter().map(|(_, process)| process.resident.0).sum());
        if processes.len() > 1 && total.0 > memory_limit.0 / 4 {
            let share = |(pid, process): &(i32, Process)| {
                procinfo::fair_share(*pid).unwrap_or(process.resident).0
            };
            total = Bytes(processes.iter().map(share).sum());
        }
        self.memory = self.memory.max(total.min(self.last_total));
        self.last_total = total;
    }
}
