//! Watches a running program from outside, and ends it when it passes a limit.

use std::{
    collections::BTreeSet,
    io::{self, PipeReader, PipeWriter, Read},
    os::{
        fd::{AsFd, BorrowedFd, OwnedFd},
        unix::fs::MetadataExt,
    },
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail};
use bstr::ByteSlice;
use rustix::{
    event::{PollFd, PollFlags, Timespec, poll},
    fs::{FileType, fstat},
    io::Errno,
};

use super::{
    Access, Blocked, Breach, Ending, Job, Launcher, Usage,
    meter::{Activity, Meter},
    procinfo, scratch,
    wire::{self, Reaped, Reply, Request},
};
use crate::{
    cancel::Cancel,
    model::{Bytes, Limits},
};

const TICK: Duration = Duration::from_millis(10);
/// Disk use grows slowly and costs more to measure.
const TICKS_PER_DISK_CHECK: u32 = 4;
/// A program that is ready to run at its wall limit is being starved by a busy machine, not waiting.
/// It gets up to this many times the limit.
const STARVED_WALL_FACTOR: u32 = 10;
const STDERR_KEPT: usize = 64 << 10;

pub struct Running<'a> {
    launcher: &'a mut Launcher,
    program: PathBuf,
    limits: Limits,
    tasks: usize,
    access: Arc<Access>,
    folder: Option<PathBuf>,
    /// Standard output, if it is a file and so can grow too large.
    output: Option<OwnedFd>,
    /// Holding the write end spares a wake-up when the program closes its own.
    stderr: (PipeReader, PipeWriter),
    stderr_head: Vec<u8>,
    stderr_tail: Vec<u8>,
    stderr_bytes: u64,
    began: Instant,
    next_tick: Instant,
    ticks: u32,
    meter: Meter,
    /// The tasks at the last count, plus those granted since.
    tasks_at_most: usize,
    /// When a count last found no room. Counting is slow, so it is not repeated at once.
    full_at: Option<Instant>,
    /// Since the last tick it has waited for the judge, which is no fault of its own.
    was_answered: bool,
    blocked: BTreeSet<Blocked>,
    breach: Option<Breach>,
    killed: bool,
    /// The launcher still owes its reply.
    pending: bool,
    usage: Option<Usage>,
}

/// Waits for the next thing to happen to any of the programs, and deals with it.
pub fn advance(programs: &mut [&mut Running<'_>], cancel: Cancel<'_>) -> Result<()> {
    let mut programs: Vec<_> = programs.iter_mut().filter(|program| program.pending).collect();
    let Some(next_tick) = programs.iter().map(|program| program.next_tick).min() else {
        return Ok(());
    };
    let timeout = Timespec::try_from(next_tick.saturating_duration_since(Instant::now()))?;
    let mut sources: Vec<_> = programs.iter().flat_map(|program| program.sources()).collect();
    match poll(&mut sources, Some(&timeout)) {
        Ok(_) | Err(Errno::INTR) => {}
        Err(error) => return Err(error).context("cannot wait for a program"),
    }
    let ready: Vec<_> = sources.iter().map(PollFd::revents).collect();

    for (program, ready) in programs.iter_mut().zip(ready.chunks(3)) {
        if ready[0].contains(PollFlags::IN) {
            program.read_stderr()?;
        }
        if !ready[1].is_empty() {
            program.conclude()?;
            continue;
        }
        if ready[2].contains(PollFlags::IN) {
            program.answer_supervisor();
        }
        if Instant::now() >= program.next_tick {
            program.tick();
        }
    }
    Ok(cancel()?)
}

impl<'a> Running<'a> {
    pub(super) fn new(
        launcher: &'a mut Launcher,
        job: &Job<'_>,
        stderr: (PipeReader, PipeWriter),
    ) -> Result<Self> {
        let began = Instant::now();
        let is_file = |stdout: &BorrowedFd<'_>| {
            fstat(stdout).is_ok_and(|file| FileType::from_raw_mode(file.st_mode).is_file())
        };
        let mut running = Self {
            meter: Meter::new(launcher.pid),
            launcher,
            program: PathBuf::from(&job.command[0]),
            limits: job.limits,
            tasks: job.tasks,
            access: job.access.clone(),
            folder: job.folder.map(Path::to_owned),
            output: None,
            stderr,
            stderr_head: Vec::new(),
            stderr_tail: Vec::new(),
            stderr_bytes: 0,
            began,
            next_tick: began + TICK,
            ticks: 0,
            tasks_at_most: 1,
            full_at: None,
            was_answered: false,
            blocked: BTreeSet::new(),
            breach: None,
            killed: false,
            pending: true,
            usage: None,
        };
        running.output =
            job.stdout.filter(is_file).map(|file| file.try_clone_to_owned()).transpose()?;
        Ok(running)
    }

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
        self.meter.progressed.elapsed()
    }

    fn is_runnable(&self) -> bool {
        self.meter.activity() == Activity::Runnable
    }

    pub fn waits_on_pipe(&self) -> bool {
        self.meter.activity() == Activity::OnPipe
    }

    /// Stderr, the launcher's reply and the supervisor. With no supervisor, the reply is simply listed twice.
    fn sources(&self) -> [PollFd<'_>; 3] {
        let reply = self.launcher.socket.as_fd();
        let supervisor = self.launcher.supervisor.as_ref().map_or(reply, AsFd::as_fd);
        [self.stderr.0.as_fd(), reply, supervisor]
            .map(|file| PollFd::from_borrowed_fd(file, PollFlags::IN))
    }

    fn read_stderr(&mut self) -> io::Result<usize> {
        let mut buffer = vec![0; STDERR_KEPT];
        let length = self.stderr.0.read(&mut buffer)?;
        let room = STDERR_KEPT - self.stderr_head.len();
        self.stderr_head.extend(&buffer[..length.min(room)]);
        self.stderr_tail.extend(&buffer[..length]);
        if self.stderr_tail.len() > 2 * STDERR_KEPT {
            self.stderr_tail.drain(..self.stderr_tail.len() - STDERR_KEPT);
        }
        self.stderr_bytes += length as u64;
        Ok(length)
    }

    fn answer_supervisor(&mut self) {
        let Some(supervisor) = &self.launcher.supervisor else { return };
        let writable = [&self.access.write[..], &[self.launcher.scratch().to_owned()]].concat();
        let mut has_room = || {
            if self.tasks_at_most >= self.tasks && self.full_at.is_none_or(|at| at.elapsed() > TICK)
            {
                self.meter.sample(self.limits.memory);
                self.tasks_at_most = self.meter.tasks;
                self.full_at = (self.meter.tasks >= self.tasks).then(Instant::now);
            }
            self.tasks_at_most += 1;
            self.tasks_at_most <= self.tasks
        };
        self.blocked.extend(supervisor.answer(&writable, &mut has_room));
        self.was_answered = true;
    }

    fn tick(&mut self) {
        if !self.killed {
            self.ticks += 1;
            self.meter.sample(self.limits.memory);
            self.breach = self.passed_limit();
            if self.breach.is_some() {
                self.kill();
            }
        }
        (self.next_tick, self.was_answered) = (Instant::now() + TICK, false);
    }

    fn passed_limit(&self) -> Option<Breach> {
        let (limits, wall) = (self.limits, self.began.elapsed());
        let starved = || {
            wall < limits.wall() * STARVED_WALL_FACTOR && (self.was_answered || self.is_runnable())
        };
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
        } else if wall > limits.wall() && !starved() {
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
        let program = self.program.display();
        let Reaped { ending, cpu, wall, peak_bytes } = reply
            .map_err(io::Error::from_raw_os_error)
            .with_context(|| format!("cannot start {program}"))?;

        // Bounded by what is there now, since an unconfined program may have left a writer behind.
        let mut unread = rustix::io::ioctl_fionread(&self.stderr.0)?;
        while unread > 0 {
            unread = unread.saturating_sub(self.read_stderr()? as u64);
        }
        self.blame_inherited_size_limit(ending)?;
        let stored =
            if self.launcher.scratch_is_used() { measure(self.launcher.scratch()) } else { 0 };
        let breach = (self.breach)
            .or_else(|| self.wrote_too_much().then_some(Breach::Output))
            .or_else(|| self.passes_scratch_limit(stored).then_some(Breach::Scratch))
            .or_else(|| (ending == Ending::Signalled(libc::SIGXFSZ)).then_some(Breach::Scratch));

        self.usage = Some(Usage {
            ending,
            cpu: cpu.max(self.meter.cpu),
            wall,
            memory: Bytes(peak_bytes).max(self.meter.memory),
            stack: self.meter.stack,
            breach,
            killed: self.killed,
            idle: self.idle(),
            wrote_files: stored > 0,
            blocked: std::mem::take(&mut self.blocked),
            stderr_head: std::mem::take(&mut self.stderr_head),
            stderr_tail: std::mem::take(&mut self.stderr_tail),
            stderr_bytes: self.stderr_bytes,
        });
        Ok(())
    }

    /// A program that met the judge's own `ulimit -f`, and not the problem's limit, is not at fault.
    fn blame_inherited_size_limit(&self, ending: Ending) -> Result<()> {
        let says = |words: &str| self.stderr_tail.contains_str(words);
        let met_limit = ending == Ending::Signalled(libc::SIGXFSZ)
            || says("File size limit")
            || says("File too large");
        let inherited = || rustix::process::getrlimit(rustix::process::Resource::Fsize).maximum;
        match met_limit.then(inherited).flatten().filter(|&most| most <= self.limits.output.0) {
            Some(most) => bail!("files may hold only {} here; raise `ulimit -f`", Bytes(most)),
            None => Ok(()),
        }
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
