//! Spreads work over threads, so that the outcome does not depend on which finishes first.
//!
//! A thread holds a runner only while its program runs, and there is always one to be had. So work
//! may spread more work, or wait for a build, without any risk of deadlock.

use std::{
    num::NonZero,
    sync::{
        Mutex, PoisonError, RwLock,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    thread,
};

use anyhow::Result;

use crate::{
    cancel::{Cancel, unless},
    run::Runner,
    sync::locked,
};

pub struct Pool {
    pub jobs: usize,
    pub confined: bool,
    idle: Mutex<Vec<Runner>>,
    /// Shared by all running programs, and held whole by one that must run alone.
    machine: RwLock<()>,
}

impl Pool {
    pub fn new(jobs: NonZero<usize>, confined: bool) -> Self {
        Self { jobs: jobs.get(), confined, idle: Mutex::default(), machine: RwLock::default() }
    }

    pub fn with_runner<T>(&self, run: impl FnOnce(&mut Runner) -> T) -> T {
        let _shared = self.machine.read().unwrap_or_else(PoisonError::into_inner);
        self.lend(run)
    }

    /// The same, once no other program is running.
    pub fn alone<T>(&self, run: impl FnOnce(&mut Runner) -> T) -> T {
        let _whole = self.machine.write().unwrap_or_else(PoisonError::into_inner);
        self.lend(run)
    }

    fn lend<T>(&self, run: impl FnOnce(&mut Runner) -> T) -> T {
        let mut runner = locked(&self.idle).pop().unwrap_or_else(|| Runner::new(self.confined));
        let outcome = run(&mut runner);
        locked(&self.idle).push(runner);
        outcome
    }

    /// The lowest index below `end` for which `work` finds something or fails, as a plain loop would
    /// give it. Work on higher ones is cancelled.
    pub fn first_in_order<T: Send>(
        &self,
        end: usize,
        cancel: Cancel<'_>,
        work: impl Fn(Cancel<'_>, usize) -> Result<Option<T>> + Sync,
    ) -> Result<Option<(usize, T)>> {
        let (next, needed, first) = (AtomicUsize::new(0), AtomicUsize::new(end), Mutex::new(None));
        let serve = || loop {
            let index = next.fetch_add(1, Relaxed);
            let outcome =
                match unless(cancel, || index >= needed.load(Relaxed), |it| work(it, index)) {
                    Ok(None) => return,
                    Ok(Some(None)) => continue,
                    Ok(Some(Some(found))) => Ok((index, found)),
                    Err(error) => Err(error),
                };
            let mut first = locked(&first);
            if needed.fetch_min(index, Relaxed) > index {
                *first = Some(outcome);
            }
            return;
        };
        thread::scope(|scope| {
            for _ in 1..self.jobs.min(end) {
                // With no thread to spare, the others do its share.
                let _ = thread::Builder::new().spawn_scoped(scope, serve);
            }
            serve();
        });
        locked(&first).take().transpose()
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        for runner in locked(&self.idle).iter() {
            runner.first.dismiss();
            runner.second.dismiss();
        }
    }
}
