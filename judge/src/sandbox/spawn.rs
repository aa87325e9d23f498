//! From the launcher to a running program.

use std::{
    convert::Infallible,
    ffi::{CString, c_char},
    io,
    mem::MaybeUninit,
    os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd},
    ptr,
    sync::atomic::{AtomicI32, Ordering},
};

use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitOptions};

use super::{
    confine::{self, ChildStack, FilterToken},
    procinfo,
    wire::Start,
};

pub struct Spawner {
    pub confined: bool,
    pub token: FilterToken,
    stack: ChildStack,
    /// Shared with each child, which leaves its errno here if it cannot become the program.
    failure: &'static AtomicI32,
}

impl Spawner {
    pub fn new(confined: bool, token: FilterToken) -> io::Result<Self> {
        let (access, sharing) =
            (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_SHARED | libc::MAP_ANON);
        // SAFETY: a new mapping is zeroed and aligned, and this one is never unmapped.
        let failure = unsafe {
            let page = libc::mmap(ptr::null_mut(), size_of::<i32>(), access, sharing, -1, 0);
            if page == libc::MAP_FAILED {
                return Err(io::Error::last_os_error());
            }
            AtomicI32::from_ptr(page.cast())
        };
        Ok(Self { confined, token, stack: ChildStack::new()?, failure })
    }

    /// Starts the program as the leader of a new process group. The error is an errno.
    pub fn spawn(&mut self, start: &Start, mut files: Vec<OwnedFd>) -> Result<Pid, i32> {
        let (token, ruleset) = (self.token, if self.confined { files.pop() } else { None });
        let files: Vec<_> = files.iter().map(AsFd::as_fd).collect();
        self.start(start, &files, &|| {
            token.lead_group()?;
            ruleset.iter().try_for_each(|it| confine::enter(it.as_fd(), start.native_only))
        })
    }

    /// Starts an interpreter for warm starts, whose forks confine themselves.
    pub fn spawn_interpreter(
        &mut self,
        start: &Start,
        files: &[BorrowedFd<'_>],
    ) -> Result<Pid, i32> {
        self.start(start, files, &|| Ok(()))
    }

    fn start(
        &mut self,
        start: &Start,
        files: &[BorrowedFd<'_>],
        confine: &dyn Fn() -> io::Result<()>,
    ) -> Result<Pid, i32> {
        let (command, environment) = (pointers(&start.command), pointers(&start.environment));
        let become_program = || -> io::Result<Infallible> {
            #[cfg(target_os = "linux")]
            process::set_parent_process_death_signal(Some(Signal::KILL))?;
            process::chdir(&start.folder)?;
            for (resource, limit) in limits(start) {
                process::setrlimit(resource, limit)?;
            }
            confine()?;
            // SAFETY: the target descriptors are reserved, and both arrays end with a null pointer.
            unsafe {
                for (target, file) in (0..).zip(files) {
                    if libc::dup2(file.as_raw_fd(), target) < 0 {
                        return Err(io::Error::last_os_error());
                    }
                }
                libc::sigprocmask(libc::SIG_SETMASK, &no_signals(), ptr::null_mut());
                libc::execve(command[0], command.as_ptr(), environment.as_ptr());
            }
            Err(io::Error::last_os_error())
        };

        let run = || {
            let Err(error) = become_program();
            self.failure.store(errno(error), Ordering::SeqCst);
        };
        // SAFETY: the launcher has one thread, and the child only makes system calls.
        let child = unsafe { self.token.vfork(&mut self.stack, &run) }.map_err(errno)?;
        match self.failure.swap(0, Ordering::SeqCst) {
            0 => Ok(child),
            failure => {
                let _ = process::waitpid(Some(child), WaitOptions::empty());
                Err(failure)
            }
        }
    }

    /// Returns whether the group still has a member.
    pub fn signal_group(&self, leader: Pid, signal: Signal) -> bool {
        self.token.signal(-leader.as_raw_pid(), signal)
    }

    /// Ends what has left its program's process group, which only an unconfined process can do.
    pub fn end_detached(&self) {
        while !self.confined && process::wait(WaitOptions::NOHANG).is_ok() {
            let detached = procinfo::programs(process::getpid().as_raw_pid());
            let killed = detached.into_iter().filter_map(Pid::from_raw);
            if killed.filter(|&pid| process::kill_process(pid, Signal::KILL).is_ok()).count() == 0 {
                return;
            }
        }
    }
}

/// These only back up the judge's own watch. Address space is not limited, since that would turn
/// MLE into a crash and break runtimes that reserve far more than they use.
pub fn limits(start: &Start) -> [(Resource, Rlimit); 3] {
    [
        (Resource::Stack, start.stack_bytes, u64::MAX),
        (Resource::Fsize, start.file_bytes, start.file_bytes),
        (Resource::Cpu, start.cpu_seconds, start.cpu_seconds),
    ]
    .map(|(resource, soft, hard)| (resource, allowed(resource, soft, hard)))
}

pub fn lower_limit(resource: Resource, soft: u64, hard: u64) -> io::Result<()> {
    Ok(process::setrlimit(resource, allowed(resource, soft, hard))?)
}

/// A limit, as far as the inherited hard limit allows it.
fn allowed(resource: Resource, soft: u64, hard: u64) -> Rlimit {
    let hard = hard.min(process::getrlimit(resource).maximum.unwrap_or(u64::MAX));
    let [current, maximum] = [soft.min(hard), hard].map(|it| (it != u64::MAX).then_some(it));
    Rlimit { current, maximum }
}

pub fn no_signals() -> libc::sigset_t {
    let mut set = MaybeUninit::uninit();
    // SAFETY: sigemptyset initialises the set.
    unsafe {
        libc::sigemptyset(set.as_mut_ptr());
        set.assume_init()
    }
}

fn pointers(strings: &[CString]) -> Vec<*const c_char> {
    strings.iter().map(|string| string.as_ptr()).chain([ptr::null()]).collect()
}

fn errno(error: io::Error) -> i32 {
    error.raw_os_error().unwrap_or(libc::EINVAL)
}
