//! A handle for doing work on the engine, which knows when that work is no longer wanted.

use std::{fs::File, sync::Mutex};

use anyhow::Result;

use super::Engine;
use crate::{
    cancel::{self, Cancel},
    check::{self, Decision},
    event::Event,
    run::{Invocation, Ran},
    sync::locked,
};

#[derive(Clone, Copy)]
pub struct Worker<'a> {
    pub engine: &'a Engine,
    pub(super) cancel: Cancel<'a>,
}

impl Worker<'_> {
    /// Progress is a courtesy, so a failure to show it stops nothing.
    pub fn announce(self, work: &str) {
        let _ = self.engine.emit(Event::Working(work));
    }

    pub fn jobs(self) -> usize {
        self.engine.pool.jobs
    }

    /// See [`cancel::unless`].
    pub fn unless<T>(
        self,
        not_needed: impl Fn() -> bool + Sync,
        work: impl FnOnce(Worker<'_>) -> Result<T>,
    ) -> Result<Option<T>> {
        cancel::unless(self.cancel, not_needed, |cancel| work(Worker { cancel, ..self }))
    }

    /// See [`super::Pool::first_in_order`].
    pub fn first_in_order<T: Send>(
        self,
        end: usize,
        work: impl Fn(Worker<'_>, usize) -> Result<Option<T>> + Sync,
    ) -> Result<Option<(usize, T)>> {
        let work = |cancel: Cancel<'_>, index| work(Worker { cancel, ..self }, index);
        self.engine.pool.first_in_order(end, self.cancel, work)
    }

    /// Works on every item, and returns the results in order.
    pub fn map<'t, T: Sync, U: Send>(
        self,
        items: &'t [T],
        work: impl Fn(Worker<'_>, &'t T) -> Result<U> + Sync,
    ) -> Result<Vec<U>> {
        let results: Vec<Mutex<Option<U>>> = items.iter().map(|_| Mutex::new(None)).collect();
        self.first_in_order(items.len(), |worker, index| {
            *locked(&results[index]) = Some(work(worker, &items[index])?);
            Ok(None::<()>)
        })?;
        Ok(results.iter().filter_map(|result| locked(result).take()).collect())
    }

    /// Runs a program whose output is not being judged. With a crash or a limit comes the end of its stderr.
    pub fn run(
        self,
        invocation: &Invocation<'_>,
        input: Option<&File>,
    ) -> Result<(Ran, Option<Decision>)> {
        let ran =
            self.engine.pool.with_runner(|runner| runner.run(invocation, input, self.cancel))?;
        let mut failure = check::failure_of_run(&ran, invocation);
        if let Some(failure) = &mut failure {
            failure.detail.hints.extend(check::last_lines(&ran.usage, invocation.program, 5));
        }
        Ok((ran, failure))
    }
}
