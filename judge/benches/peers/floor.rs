//! The bare cost of a workload: its programs, linked statically, started and waited for.

use std::{
    fs::File,
    io,
    path::Path,
    process::{Command, Stdio},
    sync::atomic::{AtomicUsize, Ordering},
    thread,
};

use anyhow::{Result, ensure};

/// Does `count` numbered jobs on all cores.
pub fn on_all_cores(count: usize, job: impl Fn(usize) -> Result<()> + Sync) -> Result<()> {
    let next = AtomicUsize::new(0);
    let work = || {
        std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
            .take_while(|&number| number < count)
            .try_for_each(&job)
    };
    thread::scope(|scope| {
        let workers: Vec<_> =
            (0..thread::available_parallelism()?.get()).map(|_| scope.spawn(work)).collect();
        workers.into_iter().try_for_each(|worker| worker.join().expect("a worker panicked"))
    })
}

/// Its output is thrown away.
pub fn spawn_and_wait(program: &Path, args: &[&Path], input: &Path) -> Result<()> {
    let status = Command::new(program)
        .args(args)
        .env_clear()
        .stdin(File::open(input)?)
        .stdout(Stdio::null())
        .status()?;
    ensure!(status.success(), "{} failed", program.display());
    Ok(())
}

/// Joins a solution and an interactor by two pipes.
pub fn converse(solution: &Path, interactor: &Path, input: &Path) -> Result<()> {
    let (up, down) = (io::pipe()?, io::pipe()?);
    let mut solution = Command::new(solution).stdin(down.0).stdout(up.1).spawn()?;
    let accepted =
        Command::new(interactor).arg(input).stdin(up.0).stdout(down.1).status()?.success();
    ensure!(solution.wait()?.success() && accepted, "the dialogue failed");
    Ok(())
}
