//! Watches a running program from outside, and ends it when it passes a limit.
//!
//! Only time that a program computes or sleeps counts against its wall limit. Waiting for a core, for
//! the judge, or for a judge that is stopped is no fault of its own.

use std::{
    io,
    os::{
        fd::{AsFd, BorrowedFd, OwnedFd},
        unix::fs::MetadataExt,
    },
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use rustix::{
    event::{PollFd, PollFlags, Timespec, poll},
    fs::{FileType, fstat},
    io::Errno,
};

use super::{
    Breach, Ending, Job, Launcher, Usage, inherited,
    meter::Meter,
    procinfo::{self, Activity},
    scratch,
    stderr::Stderr,
    wire::{self, Reaped, Reply, Request},
};
use crate::{
    cancel::Cancel,
    model::{Bytes, Limits},
};

const TICK: Duration = Duration::from_millis(10);
/// If more than this passes between two ticks, the judge itself was held up.
const LONGEST_TICK: Duration = Duration::from_millis(50);
/// Disk use grows slowly and costs more to measure.
const TICKS_PER_DISK_CHECK: u32 = 4;
/// Even a program that seems to be waiting for a core gets only this many times the wall limit.
const STARVED_WALL_FACTOR: u32 = 50;
const HIDDEN_TICKS: u32 = 3;

pub struct Running<'a> {
    launcher: &'a mut Launcher,
    program: PathBuf,
    limits: Limits,
    may_wait: bool,
    tasks: usize,
    folder: Option<PathBuf>,
    /// Standard output, if it is a file and so can grow too large.
    output: Option<OwnedFd>,
    stderr: Stderr,
    last_tick: Instant,
    ticks: u32,
    meter: Meter,
    watched: Duration,
    /// The part of that in which it, and any program that it talks with, computed or slept.
    counted: Duration,
    idle: Duration,
    breach: Option<Breach>,
    killed: bool,
    /// The launcher still owes its reply.
    pending: bool,
    usage: Option<Usage>,
}

impl Launcher {
    pub fn run(&mut self, job: &Job<'_>, cancel: Cancel<'_>) -> Result<Usage> {
        let mut running = self.start(job)?;
        while running.usage().is_none() {
            advance(&mut [&mut running], cancel)?;
        }
        running.finish()
    }

    pub fn start(&mut self, job: &Job<'_>) -> Result<Running<'_>> {
        let stderr = Stderr::new().context("cannot make a pipe")?;
        let is_file = |stdout: &BorrowedFd<'_>| {
            fstat(stdout).is_ok_and(|file| FileType::from_raw_mode(file.st_mode).is_file())
        };
        let output =
            job.stdout.filter(is_file).map(|file| file.try_clone_to_owned()).transpose()?;
        self.request(job, stderr.writer.as_fd())?;
        Ok(Running {
            meter: Meter::new(self.pid),
            launcher: self,
            program: PathBuf::from(&job.command[0]),
            limits: job.limits,
            may_wait: job.may_wait,
            tasks: job.tasks,
            folder: job.folder.map(Path::to_owned),
            output,
            stderr,
            last_tick: Instant::now(),
            ticks: 0,
            watched: Duration::ZERO,
            counted: Duration::ZERO,
            idle: Duration::ZERO,
            breach: None,
            killed: false,
            pending: true,
            usage: None,
        })
    }
}

/// Waits for the next thing to happen to any of the programs, and deals with it.
pub fn advance(programs: &mut [&mut Running<'_>], cancel: Cancel<'_>) -> Result<()> {
    let mut programs: Vec<&mut Running<'_>> =
        programs.iter_mut().map(|it| &mut **it).filter(|it| it.pending).collect();
    let Some(last_tick) = programs.iter().map(|program| program.last_tick).min() else {
        return Ok(());
    };
    let timeout = Timespec::try_from(TICK.saturating_sub(last_tick.elapsed()))?;
    let sources =
        programs.iter().flat_map(|it| [it.stderr.reader.as_fd(), it.launcher.socket.as_fd()]);
    let mut sources: Vec<_> =
        sources.map(|it| PollFd::from_borrowed_fd(it, PollFlags::IN)).collect();
    match poll(&mut sources, Some(&timeout)) {
        Ok(_) | Err(Errno::INTR) => {}
        Err(error) => return Err(error).context("cannot wait for a program"),
    }
    let ready: Vec<_> = sources.iter().map(|it| !it.revents().is_empty()).collect();
    for (program, ready) in programs.iter_mut().zip(ready.chunks(2)) {
        match ready {
            [_, true] => program.conclude()?,
            [true, _] => program.stderr.drain()?,
            _ => {}
        }
    }
    if last_tick.elapsed() >= TICK {
        programs.retain(|program| program.pending);
        tick(&mut programs, last_tick.elapsed().min(LONGEST_TICK));
    }
    Ok(cancel()?)
}

fn tick(programs: &mut [&mut Running<'_>], elapsed: Duration) {
    let gains: Vec<_> = programs.iter_mut().map(|program| program.sample()).collect();
    let computed: Duration = gains.iter().sum();
    let slept = if computed < elapsed && programs.iter().all(|it| it.is_asleep()) {
        elapsed
    } else {
        Duration::ZERO
    };
    for (program, gain) in programs.iter_mut().zip(gains) {
        program.watched += elapsed;
        program.counted += computed.max(slept);
        program.idle = if gain.is_zero() { program.idle + elapsed } else { Duration::ZERO };
        program.breach =
            program.breach.or_else(|| program.passed_limit().filter(|_| !program.killed));
        if program.breach.is_some() {
            program.kill();
        }
        program.last_tick = Instant::now();
    }
}

impl Running<'_> {
    /// None while it runs.
    pub fn usage(&self) -> Option<&Usage> {
        self.usage.as_ref()
    }

    pub fn finish(mut self) -> Result<Usage> {
        self.usage.take().context("the program has not ended")
    }

    pub fn kill(&mut self) {
        if self.pending && !self.killed {
            self.killed = true;
            // A launcher that is gone shows itself when its reply is read.
            let _ = wire::send(&self.launcher.socket, &Request::Kill, &[]);
        }
    }

    /// For how long it has used no CPU.
    pub fn idle(&self) -> Duration {
        self.idle
    }

    pub fn waits_on_pipe(&self) -> bool {
        self.meter.activity() == Activity::OnPipe
    }

    pub fn is_asleep(&self) -> bool {
        let was_asked = self.launcher.supervisor.as_ref().is_some_and(|it| it.was_asked());
        !was_asked && matches!(self.meter.activity(), Activity::Asleep | Activity::OnPipe)
    }

    /// Returns the CPU time that it has used since the last one.
    fn sample(&mut self) -> Duration {
        let before = self.meter.cpu;
        if !self.killed {
            self.ticks += 1;
            self.meter.sample(self.limits);
        }
        self.meter.cpu - before
    }

    fn passed_limit(&self) -> Option<Breach> {
        let (limits, wall) = (self.limits, self.limits.wall());
        if self.meter.memory > limits.memory {
            Some(Breach::Memory)
        } else if self.meter.cpu > limits.time_before_kill() {
            Some(Breach::Cpu)
        } else if self.wrote_too_much() {
            Some(Breach::Output)
        } else if self.ticks.is_multiple_of(TICKS_PER_DISK_CHECK) && self.stored_too_much() {
            Some(Breach::Scratch)
        } else if self.meter.tasks > 2 * self.tasks {
            // The supervisor refuses new tasks well before this, where there is one.
            Some(Breach::Tasks)
        } else if self.meter.hidden_for > HIDDEN_TICKS {
            Some(Breach::Hidden)
        } else if self.may_wait {
            None
        } else if self.watched.min(self.counted) > wall || self.watched > wall * STARVED_WALL_FACTOR
        {
            Some(Breach::Wall)
        } else {
            None
        }
    }

    fn wrote_too_much(&self) -> bool {
        let output = self.output.as_ref().and_then(|output| fstat(output).ok());
        output.is_some_and(|output| output.st_size as u64 > self.limits.output.0)
    }

    fn stored_too_much(&self) -> bool {
        let scratch = self.launcher.scratch();
        let device = scratch.metadata().map_or(0, |folder| folder.dev());
        let deleted: u64 =
            self.meter.pids().into_iter().map(|pid| procinfo::deleted_bytes(pid, device)).sum();
        let stored = [Some(scratch), self.folder.as_deref()].into_iter().flatten().map(measure);
        self.passes_scratch_limit(stored.fold(deleted, u64::saturating_add))
    }

    fn passes_scratch_limit(&self, bytes: u64) -> bool {
        bytes > self.limits.scratch().0 + self.launcher.furnished.0
    }

    fn conclude(&mut self) -> Result<()> {
        self.pending = false;
        let (reply, _) =
            wire::receive::<Reply>(&self.launcher.socket).context("the launcher died")?;
        let Reaped { ending, cpu, wall, peak_bytes, warm_start } = reply.map_err(|errno| {
            self.launcher.cannot_start(&self.program, io::Error::from_raw_os_error(errno))
        })?;
        self.stderr.drain()?;
        let stored =
            if self.launcher.scratch_is_used() { measure(self.launcher.scratch()) } else { 0 };
        let mut usage = Usage {
            ending,
            cpu: cpu.max(self.meter.cpu),
            wall,
            memory: Bytes(peak_bytes).max(self.meter.memory),
            warm_start,
            stack: self.meter.stack,
            breach: (self.breach)
                .or_else(|| self.wrote_too_much().then_some(Breach::Output))
                .or_else(|| self.passes_scratch_limit(stored).then_some(Breach::Scratch)),
            machine_limit: None,
            killed: self.killed,
            idle: self.idle,
            wrote_files: stored > 0,
            blocked: self.launcher.supervisor.as_ref().map_or_default(|it| it.blocked()),
            stderr_head: std::mem::take(&mut self.stderr.head),
            stderr_tail: std::mem::take(&mut self.stderr.tail),
            stderr_bytes: self.stderr.bytes,
        };
        usage.machine_limit =
            inherited::limit_met(&usage, self.limits, self.launcher.out_of_memory_kills);
        if ending == Ending::Signalled(libc::SIGXFSZ) && usage.machine_limit.is_none() {
            usage.breach.get_or_insert(Breach::Scratch);
        }
        self.usage = Some(usage);
        Ok(())
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        if self.pending {
            self.kill();
            let _ = wire::receive::<Reply>(&self.launcher.socket);
        }
    }
}

fn measure(folder: &Path) -> u64 {
    scratch::disk_usage(folder).map_or(u64::MAX, |stored| stored.0)
}
