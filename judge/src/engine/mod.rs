//! The one engine behind every command: a pool of workers that build, generate and judge. It emits
//! events and never prints.

mod contest;
mod derive;
mod generate;
mod heat;
mod memo;
mod needs;
mod pins;
mod prepare;
mod tally;
mod worker;

use std::{
    collections::{HashMap, HashSet},
    num::NonZero,
    sync::{
        Arc, Mutex, MutexGuard, OnceLock, PoisonError, RwLock,
        atomic::{AtomicBool, AtomicUsize, Ordering},
    },
    thread,
};

use anyhow::{Context, Result};
use tempfile::TempDir;

pub use contest::{Entrant, Rules};
pub use generate::reference_limits;
pub use memo::Fingerprint;
pub use pins::{Pin, Pins};
pub use prepare::{Prepared, Wanted};
pub use worker::{Contestant, Worker};

use crate::{
    build::{Builder, Order},
    cache::Cache,
    config::Config,
    event::{Event, Reporter},
    run::Runner,
    sandbox::Cancelled,
};

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub jobs: NonZero<usize>,
    pub confined: bool,
    /// Take results and generated cases from earlier runs. Builds are always taken.
    pub reuse: bool,
}

/// True once the work is no longer wanted.
pub type Interrupt = Arc<dyn Fn() -> bool + Send + Sync>;

pub struct Engine {
    pub builder: Builder,
    /// Holds results and generated cases.
    pub memo: Cache,
    cache: Cache,
    settings: Settings,
    runners: Vec<Mutex<Runner>>,
    programs: Mutex<HashMap<Order, Arc<OnceLock<worker::Built>>>>,
    /// Shared by all running programs, and held whole by one that must run alone.
    machine: RwLock<()>,
    reporter: Mutex<Box<dyn Reporter>>,
    interrupt: Interrupt,
    /// A worker has failed, so the others may as well stop.
    abandoned: AtomicBool,
    _forgotten_memo: Option<TempDir>,
}

impl Engine {
    pub fn new(
        config: &Config,
        settings: Settings,
        reporter: Box<dyn Reporter>,
        interrupt: Interrupt,
    ) -> Result<Self> {
        let cache = Cache::open(&Cache::location()?, config.cache_size)?;
        let forgotten = (!settings.reuse)
            .then(tempfile::tempdir)
            .transpose()
            .context("cannot make a temporary folder; set TMPDIR")?;
        let memo = forgotten
            .as_ref()
            .map_or(Ok(cache.clone()), |it| Cache::open(it.path(), config.cache_size))?;
        Ok(Self {
            builder: Builder::new(config, cache.clone(), settings.confined)?,
            runners: (0..settings.jobs.get())
                .map(|_| Mutex::new(Runner::new(settings.confined)))
                .collect(),
            programs: Mutex::default(),
            machine: RwLock::default(),
            reporter: Mutex::new(reporter),
            abandoned: AtomicBool::new(false),
            _forgotten_memo: forgotten,
            memo,
            cache,
            settings,
            interrupt,
        })
    }

    pub fn emit(&self, event: Event<'_>) -> Result<()> {
        locked(&self.reporter).report(event)
    }

    /// Progress is a courtesy, so a failure to show it stops nothing.
    pub fn announce(&self, work: &str) {
        let _ = self.emit(Event::Working(work));
    }

    pub fn is_stopping(&self) -> bool {
        self.abandoned.load(Ordering::Relaxed) || (self.interrupt)()
    }

    /// A worker on this thread, for work that is not worth spreading. Drop it before spreading any.
    pub fn worker(&self) -> Worker<'_> {
        Worker::new(self, locked(&self.runners[0]))
    }

    /// Works on every item, starting them in order, and returns the results in order.
    pub fn map<T: Sync, U: Send>(
        &self,
        items: &[T],
        work: impl Fn(&mut Worker<'_>, &T) -> Result<U> + Sync,
    ) -> Result<Vec<U>> {
        let results: Vec<Mutex<Option<U>>> = items.iter().map(|_| Mutex::new(None)).collect();
        self.count_up(items.len(), |worker, index| {
            *locked(&results[index]) = Some(work(worker, &items[index])?);
            Ok(true)
        })?;
        Ok(results.iter().filter_map(|result| locked(result).take()).collect())
    }

    /// Hands the numbers below `end` to the workers, in order. A worker stops when `work` returns
    /// false, and all stop at the first error.
    pub fn count_up(
        &self,
        end: usize,
        work: impl Fn(&mut Worker<'_>, usize) -> Result<bool> + Sync,
    ) -> Result<()> {
        let (next, failure) = (AtomicUsize::new(0), OnceLock::new());
        let serve = |runner: &Mutex<Runner>| {
            let mut worker = Worker::new(self, locked(runner));
            loop {
                let outcome = match next.fetch_add(1, Ordering::Relaxed) {
                    index if index >= end => return,
                    _ if self.is_stopping() => Err(Cancelled.into()),
                    index => work(&mut worker, index),
                };
                match outcome {
                    Ok(true) => {}
                    Ok(false) => return,
                    Err(error) => {
                        let _ = failure.set(error);
                        return self.abandoned.store(true, Ordering::Relaxed);
                    }
                }
            }
        };
        thread::scope(|scope| {
            for runner in self.runners.iter().take(end).skip(1) {
                // With no thread to spare, the other workers do its share.
                let _ = thread::Builder::new().spawn_scoped(scope, || serve(runner));
            }
            serve(&self.runners[0]);
        });
        self.abandoned.store(false, Ordering::Relaxed);
        failure.into_inner().map_or(Ok(()), Err)
    }

    /// Builds ahead, on all workers. A build that fails does so again for whoever needs it.
    pub fn build_all(&self, orders: impl IntoIterator<Item = Order>) -> Result<()> {
        let mut seen = HashSet::new();
        let orders: Vec<_> =
            orders.into_iter().filter(|order| seen.insert(order.clone())).collect();
        self.map(&orders, |worker, order| survive(worker.build(order))).map(drop)
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        for runner in self.runners.iter().map(locked) {
            runner.first.dismiss();
            runner.second.dismiss();
        }
        locked(&self.programs).clear();
        self.cache.trim();
    }
}

/// Separates an interruption, which ends everything, from an error that spoils only one piece of work.
pub fn survive<T>(result: Result<T>) -> Result<Result<T>> {
    match result {
        Err(error) if error.is::<Cancelled>() => Err(error),
        other => Ok(other),
    }
}

/// A panic on another worker is reported when its thread is joined, so poison adds nothing.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
