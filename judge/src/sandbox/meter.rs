//! Adds up samples of a launcher's descendants into what a program has used so far.

use std::{collections::HashMap, time::Duration};

use super::procinfo::{self, Activity, Process};
use crate::model::{Bytes, Limits};

#[derive(Default)]
pub struct Meter {
    launcher: i32,
    pub cpu: Duration,
    pub memory: Bytes,
    pub stack: Bytes,
    pub tasks: usize,
    /// For how many samples in a row a process has been there but could not be looked at.
    pub hidden_for: u32,
    /// Remembers children that nobody waits for, whose time the kernel would forget.
    cpu_by_process: HashMap<i32, Duration>,
    last_total: Bytes,
    last_hidden: Option<i32>,
}

impl Meter {
    pub fn new(launcher: i32) -> Self {
        Self { launcher, ..Self::default() }
    }

    pub fn pids(&self) -> Vec<i32> {
        procinfo::programs(self.launcher)
    }

    pub fn activity(&self) -> Activity {
        self.pids().into_iter().map(procinfo::activity).max().unwrap_or(Activity::Ended)
    }

    pub fn sample(&mut self, limits: Limits) {
        let seen: Vec<_> =
            self.pids().into_iter().map(|pid| (pid, procinfo::process(pid))).collect();
        let hidden = seen.iter().find(|(_, process)| process.is_none()).map(|&(pid, _)| pid);
        self.hidden_for =
            if hidden.is_some() && hidden == self.last_hidden { self.hidden_for + 1 } else { 0 };
        self.last_hidden = hidden;

        let processes: Vec<_> = seen.into_iter().filter_map(|(pid, it)| Some((pid, it?))).collect();
        self.tasks = processes.iter().map(|(_, process)| process.threads).sum();
        for (pid, process) in &processes {
            self.cpu_by_process.insert(*pid, process.cpu);
            self.memory = self.memory.max(process.resident);
            self.stack = self.stack.max(process.stack);
            if process.resident > limits.memory && process.threads > 1 {
                self.stack = self.stack.max(procinfo::thread_stack(*pid));
            }
        }
        let in_tree: Duration =
            processes.iter().map(|(_, process)| process.cpu + process.reaped_cpu).sum();
        self.cpu = self.cpu.max(in_tree).max(self.cpu_by_process.values().sum());

        // Forks share pages, so a plain sum overstates. Sharing them out is slow, and only done
        // where it could matter. A total must last for two samples, since a child that is about to
        // call `exec` shows its parent's memory as its own.
        let mut total = Bytes(processes.iter().map(|(_, process)| process.resident.0).sum());
        if processes.len() > 1 && total.0 > limits.memory.0 / 4 {
            let share = |(pid, process): &(i32, Process)| {
                procinfo::fair_share(*pid).unwrap_or(process.resident).0
            };
            total = Bytes(processes.iter().map(share).sum());
        }
        self.memory = self.memory.max(total.min(self.last_total));
        self.last_total = total;
    }
}
