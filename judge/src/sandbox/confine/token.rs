//! The calls that the launcher makes from under its own filters.

use std::{ffi::c_void, io, ptr};

use rustix::process::{Pid, Signal};

/// A secret number. The filters let `clone`, `kill` and `setpgid` through without asking the judge
/// when their third argument, which those calls ignore here, holds it. Programs cannot learn it:
/// `exec` clears memory and registers, and neither the launcher nor the filters can be read.
#[derive(Clone, Copy)]
pub struct FilterToken(pub(super) u64);

impl FilterToken {
    pub const NONE: Self = Self(0);
    pub(super) const ARGUMENT: u8 = 2;

    pub(super) fn random() -> io::Result<Self> {
        let mut bytes = [0; 8];
        rustix::rand::getrandom(&mut bytes, rustix::rand::GetRandomFlags::empty())?;
        Ok(Self(u64::from_ne_bytes(bytes)))
    }

    /// Returns the child's id in the parent, and None in the child.
    ///
    /// # Safety
    /// The process has one thread.
    pub unsafe fn fork(self) -> io::Result<Option<Pid>> {
        // SAFETY: with no new stack, this is a plain fork.
        let child = unsafe { libc::syscall(libc::SYS_clone, libc::SIGCHLD, 0, self.0, 0, 0) };
        Ok(Pid::from_raw(checked(child)? as i32))
    }

    /// Runs `child` in a new process that borrows this one's memory, and returns once it has called
    /// `exec` or returned.
    ///
    /// # Safety
    /// The process has one thread. `child` does not unwind, allocate, or change memory that is in use.
    pub unsafe fn vfork(self, stack: &mut ChildStack, mut child: &dyn Fn()) -> io::Result<Pid> {
        extern "C" fn run(child: *mut c_void) -> i32 {
            // SAFETY: it points at `child` below, whose owner is suspended.
            unsafe { (*child.cast::<&dyn Fn()>())() };
            127
        }
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        // SAFETY: this process sleeps while the child uses the stack and the closure.
        let pid = unsafe { libc::clone(run, stack.top, flags, (&raw mut child).cast(), self.0) };
        Pid::from_raw(checked(pid.into())? as i32).ok_or_else(io::Error::last_os_error)
    }

    pub fn lead_group(self) -> io::Result<()> {
        // SAFETY: the call takes no pointers.
        checked(unsafe { libc::syscall(libc::SYS_setpgid, 0, 0, self.0) }).map(drop)
    }

    /// `target` is a process, or a negated process group. Returns whether there is one.
    pub fn signal(self, target: i32, signal: Signal) -> bool {
        // SAFETY: the call takes no pointers.
        unsafe { libc::syscall(libc::SYS_kill, target, signal.as_raw(), self.0) == 0 }
    }
}

/// A stack whose overflow meets a guard page, and not the parent's memory.
pub struct ChildStack {
    top: *mut c_void,
}

impl ChildStack {
    pub fn new() -> io::Result<Self> {
        let (guard, size) = (rustix::param::page_size(), 256 << 10);
        let (access, sharing) =
            (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANON);
        // SAFETY: the mapping is new, and is never unmapped.
        unsafe {
            let base = libc::mmap(ptr::null_mut(), guard + size, access, sharing, -1, 0);
            if base == libc::MAP_FAILED || libc::mprotect(base, guard, libc::PROT_NONE) < 0 {
                return Err(io::Error::last_os_error());
            }
            Ok(Self { top: base.byte_add(guard + size) })
        }
    }
}

pub(super) fn checked(result: libc::c_long) -> io::Result<libc::c_long> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
}
