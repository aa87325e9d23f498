//! The one engine behind every command: it builds programs, makes cases and judges them, on a pool
//! of workers. It emits events and never prints.

mod batch;
mod cases;
mod custom_grader;
mod failing_test;
mod pool;
mod prepare;
mod programs;
mod solution;
mod time_limit;
mod worker;

use std::{collections::HashSet, num::NonZero, sync::Mutex};

use anyhow::{Context, Result};
use tempfile::TempDir;

use self::programs::Programs;
pub use self::{
    batch::{BatchOptions, Fingerprint, SkipPolicy, SolutionRequest, judge_key},
    cases::{
        Answer, CaseSet, GUESSED_FROM, Lock, Reference, Wanted, answer_lines, cannot_guess,
        clean_input, small_inputs,
    },
    pool::Pool,
    prepare::Prepared,
    programs::BuildError,
    solution::BuiltSolution,
    worker::Worker,
};
use crate::{
    build::Builder,
    cache::{Cache, Key},
    cancel::Cancelled,
    config::Config,
    event::{Event, Reporter},
    sync::locked,
};

#[derive(Clone, Copy, Debug)]
pub struct EngineOptions {
    pub jobs: NonZero<usize>,
    pub confined: bool,
    /// Take results and generated cases from earlier runs. Builds are always taken.
    pub reuse: bool,
}

/// Fails once the command's work is no longer wanted.
pub type Interrupt = Box<dyn Fn() -> Result<(), Cancelled> + Send + Sync>;

pub struct Engine {
    pub builder: Builder,
    /// Holds results and generated cases. Without `reuse`, it is one that starts empty.
    pub results: Cache,
    pub cache: Cache,
    pool: Pool,
    programs: Programs,
    /// The records of results that this engine has added to.
    own_results: Mutex<HashSet<Key>>,
    reporter: Mutex<Box<dyn Reporter>>,
    interrupt: Interrupt,
    _temporary_cache: Option<TempDir>,
}

impl Engine {
    pub fn new(
        config: &Config,
        EngineOptions { jobs, confined, reuse }: EngineOptions,
        reporter: Box<dyn Reporter>,
        interrupt: Interrupt,
    ) -> Result<Self> {
        let cache = Cache::open(&Cache::location()?, config.cache_size)?;
        // Should the judge be killed, trimming the cache removes it.
        let temporary = (!reuse).then(|| tempfile::tempdir_in(cache.root())).transpose();
        let temporary =
            temporary.with_context(|| format!("cannot write to {}", cache.root().display()))?;
        Ok(Self {
            builder: Builder::new(config, cache.clone(), confined)?,
            results: match &temporary {
                Some(folder) => Cache::open(folder.path(), config.cache_size)?,
                None => cache.clone(),
            },
            pool: Pool::new(jobs, confined),
            programs: Programs::default(),
            own_results: Mutex::default(),
            reporter: Mutex::new(reporter),
            _temporary_cache: temporary,
            cache,
            interrupt,
        })
    }

    pub fn worker(&self) -> Worker<'_> {
        Worker { engine: self, cancel: &*self.interrupt }
    }

    /// Takes the progress line off the screen, so that the command can print.
    pub fn end_progress(&self) {
        let _ = self.emit(Event::Idle);
    }

    pub fn emit(&self, event: Event<'_>) -> Result<()> {
        locked(&self.reporter).report(event)
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.cache.trim();
    }
}
