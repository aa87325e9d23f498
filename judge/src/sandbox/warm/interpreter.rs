//! One started interpreter, and the messages that the launcher exchanges with it.

use std::{
    ffi::CString,
    fs::{self, File},
    os::{
        fd::{AsFd, BorrowedFd, OwnedFd},
        unix::{ffi::OsStrExt, fs::FileExt},
    },
    time::Duration,
};

use rustix::{
    event::{PollFd, PollFlags, poll},
    io::{FdFlags, fcntl_setfd, read},
    net::{AddressFamily, SocketFlags, SocketType, socketpair},
    process::{Pid, Signal, WaitOptions, waitpid},
};

use super::WarmStart;
use crate::sandbox::{
    Ending,
    confine::{self, FilterToken},
    spawn::Spawner,
    wire::{self, Reaped, Start},
};

/// The most that the hook takes of a case's arguments.
const ARGUMENT_BYTES: usize = 4096;

pub struct Interpreter {
    pid: Pid,
    token: FilterToken,
    channel: OwnedFd,
    /// Where a fork holds the system calls that it is to make.
    address: usize,
    /// The CPU time that it took to start.
    start: Duration,
}

/// A running program, whose parent is the interpreter.
pub struct Fork<'a> {
    pub pid: Pid,
    parent: &'a mut Option<Interpreter>,
}

impl Interpreter {
    /// Python looks at its standard streams as it starts, so it is shown a case's.
    pub fn start(
        spawner: &mut Spawner,
        mut start: Start,
        warm: &WarmStart,
        streams: &[OwnedFd],
    ) -> Option<Self> {
        let (channel, theirs) =
            socketpair(AddressFamily::UNIX, SocketType::SEQPACKET, SocketFlags::empty(), None)
                .ok()?;
        [&channel, &theirs].iter().try_for_each(|it| fcntl_setfd(it, FdFlags::CLOEXEC)).ok()?;
        for assignment in [
            [b"PYTHONPATH=", warm.folder.as_os_str().as_bytes()].concat(),
            format!("JUDGE_PRELOAD={}", warm.modules.join(" ")).into_bytes(),
        ] {
            start.environment.push(CString::new(assignment).ok()?);
        }
        let files: Vec<_> = streams.iter().chain([&theirs]).map(AsFd::as_fd).collect();
        let pid = spawner.spawn_interpreter(&start, &files).ok()?;
        drop(theirs);
        let mut started =
            Self { pid, token: spawner.token, channel, address: 0, start: Duration::ZERO };

        // The judge speaks now only to end the case.
        let mut sources = [started.channel.as_fd(), rustix::stdio::stdin()]
            .map(|it| PollFd::from_borrowed_fd(it, PollFlags::IN));
        poll(&mut sources, None).ok().filter(|_| !sources[0].revents().is_empty())?;
        let [address, seconds] = started.receive()?;
        (started.address, started.start) = (address as usize, Duration::from_secs_f64(seconds));
        started.share_mapped_files();
        Some(started)
    }

    /// An interpreter that fails to is ended.
    pub fn fork<'a>(
        parent: &'a mut Option<Self>,
        spawner: &Spawner,
        start: &Start,
        args: &[CString],
        files: &[OwnedFd],
    ) -> Option<Fork<'a>> {
        let args: Vec<_> = args.iter().flat_map(|it| it.as_bytes_with_nul()).copied().collect();
        let interpreter = parent.as_ref().filter(|_| args.len() <= ARGUMENT_BYTES)?;
        let ruleset = spawner.confined.then_some(files.len() - 1);
        let calls = confine::calls_for_fork(start, ruleset, interpreter.address)?;
        let files: Vec<_> = files.iter().map(AsFd::as_fd).collect();
        let sent = wire::send_bytes(interpreter.channel.as_fd(), &[calls, args].concat(), &files);
        match sent.ok().and_then(|_| interpreter.receive()) {
            Some([pid]) => Some(Fork { pid: Pid::from_raw(pid as i32)?, parent }),
            None => parent.take().and(None),
        }
    }

    /// A message of exactly so many numbers.
    fn receive<const N: usize>(&self) -> Option<[f64; N]> {
        let mut message = [0; 64];
        let length = read(&self.channel, &mut message).ok()?;
        let numbers = message[..length].as_chunks().0.iter().map(|it| f64::from_ne_bytes(*it));
        numbers.collect::<Vec<_>>().try_into().ok()
    }

    /// A fork inherits the resident pages of a mapped file only if that mapping has been written
    /// to. So one byte of each is written back, and a fork has the memory of a plain start.
    fn share_mapped_files(&self) {
        let entry = format!("/proc/{}", self.pid.as_raw_pid());
        let Ok(memory) = File::options().read(true).write(true).open(format!("{entry}/mem")) else {
            return;
        };
        let maps = fs::read(format!("{entry}/maps")).unwrap_or_default();
        let maps = String::from_utf8_lossy(&maps);
        let private = maps.lines().filter(|line| line.contains("p ") && line.contains(" /"));
        for address in private.filter_map(|it| u64::from_str_radix(it.split('-').next()?, 16).ok())
        {
            let mut byte = [0];
            let _ = memory
                .read_exact_at(&mut byte, address)
                .and_then(|()| memory.write_all_at(&byte, address));
        }
    }
}

impl Drop for Interpreter {
    fn drop(&mut self) {
        // If it has been reaped, its id may be another process's by now.
        if let Ok(None) = waitpid(Some(self.pid), WaitOptions::NOHANG) {
            self.token.signal(self.pid.as_raw_pid(), Signal::KILL);
            let _ = waitpid(Some(self.pid), WaitOptions::empty());
        }
    }
}

impl Fork<'_> {
    /// Becomes readable when the program has ended.
    pub fn report(&self) -> Option<BorrowedFd<'_>> {
        self.parent.as_ref().map(|it| it.channel.as_fd())
    }

    /// Waits for the program's end. What it used includes the interpreter's start.
    pub fn reap(&self, wall: Duration) -> Option<Reaped> {
        let parent = self.parent.as_ref()?;
        let [_, status, seconds, peak_kib] = parent.receive()?;
        Some(Reaped {
            ending: Ending::of_status(status as i32),
            cpu: parent.start + Duration::from_secs_f64(seconds),
            wall: parent.start + wall,
            peak_bytes: peak_kib as u64 * 1024,
            warm_start: Some(parent.start),
        })
    }

    /// Ends the interpreter, which hands its children to the launcher.
    pub fn end_parent(&mut self) {
        *self.parent = None;
    }
}
