//! Stands in for `confine` where there is no Landlock: plain POSIX, and a refusal to confine.

use std::{
    collections::BTreeSet,
    io::{self, Read},
    os::fd::{BorrowedFd, OwnedFd},
    path::{Path, PathBuf},
};

use anyhow::{Result, anyhow};
use rustix::process::{self, Pid, Signal};

use super::{Access, Blocked, wire::Start};

fn refusal() -> anyhow::Error {
    anyhow!("confinement needs Linux")
}

pub fn protection() -> Result<String> {
    Err(refusal())
}

pub fn filter_self() -> Result<(FilterToken, Option<OwnedFd>)> {
    Err(refusal())
}

pub fn ruleset(_: &Access, _scratch: &Path) -> Result<OwnedFd> {
    Err(refusal())
}

pub fn enter(_ruleset: BorrowedFd<'_>, _lean: bool) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn calls_for_fork(_: &Start, _ruleset: Option<usize>, _address: usize) -> Option<Vec<u8>> {
    None
}

pub fn readable_by_all() -> Vec<PathBuf> {
    Vec::new()
}

pub struct Supervisor;

impl Supervisor {
    pub fn start(_listener: Option<OwnedFd>, _session: i32, _launcher: i32) -> Result<Self> {
        Err(refusal())
    }

    pub fn begin(&self, _writable: Vec<PathBuf>, _tasks: usize) {}

    pub fn was_asked(&self) -> bool {
        false
    }

    pub fn blocked(&self) -> BTreeSet<Blocked> {
        BTreeSet::new()
    }
}

pub struct ChildStack;

impl ChildStack {
    pub fn new() -> io::Result<Self> {
        Ok(Self)
    }
}

#[derive(Clone, Copy)]
pub struct FilterToken;

impl FilterToken {
    pub const NONE: Self = Self;

    pub unsafe fn fork(self) -> io::Result<Option<Pid>> {
        // SAFETY: the caller has one thread.
        match unsafe { libc::fork() } {
            ..0 => Err(io::Error::last_os_error()),
            child => Ok(Pid::from_raw(child)),
        }
    }

    /// Returns once `child` has called `exec` or returned: either closes the pipe.
    pub unsafe fn vfork(self, _: &mut ChildStack, child: &dyn Fn()) -> io::Result<Pid> {
        let (mut started, starting) = io::pipe()?;
        // SAFETY: the caller has one thread.
        let Some(pid) = (unsafe { self.fork() })? else {
            child();
            // SAFETY: it ends the process at once, as a fork that failed to exec must.
            unsafe { libc::_exit(127) }
        };
        drop(starting);
        started.read_to_end(&mut Vec::new())?;
        Ok(pid)
    }

    pub fn lead_group(self) -> io::Result<()> {
        Ok(process::setpgid(None, None)?)
    }

    pub fn signal(self, target: i32, signal: Signal) -> bool {
        // SAFETY: the call takes no pointers.
        unsafe { libc::kill(target, signal.as_raw()) == 0 }
    }
}
