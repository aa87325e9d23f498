//! The judge's answers to the system calls that the filter refers to it. The program waits meanwhile.
//!
//! A call is only let through on the strength of its register arguments, which cannot change while
//! it waits. `chmod` takes a path, which could, so the judge carries that call out itself.

use std::{
    ffi::{CStr, OsStr},
    fs::{self, File, Permissions},
    mem::MaybeUninit,
    os::{
        fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd},
        unix::{
            ffi::OsStrExt,
            fs::{FileExt, PermissionsExt},
        },
    },
    path::PathBuf,
};

use rustix::process::Pid;

use super::syscalls::{Question, questions};
use crate::sandbox::Blocked;

pub struct Supervisor {
    listener: OwnedFd,
    /// The launcher's session, which is also its process group. Programs get groups of their own.
    session: Pid,
}

enum Answer {
    Proceed,
    Done,
    Fail(i32, Option<Blocked>),
}

impl Supervisor {
    pub fn new(listener: OwnedFd, session: Pid) -> Self {
        Self { listener, session }
    }

    /// Answers one waiting call, and says what it blocked, if that is worth telling.
    pub fn answer(
        &self,
        writable: &[PathBuf],
        has_room: &mut dyn FnMut() -> bool,
    ) -> Option<Blocked> {
        let listener = self.listener.as_raw_fd();
        // SAFETY: the kernel fills in the zeroed struct. It fails if the caller has died since.
        let call = unsafe {
            let mut call = MaybeUninit::<libc::seccomp_notif>::zeroed().assume_init();
            (libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_RECV, &mut call) == 0)
                .then_some(call)?
        };
        let (error, flags, blocked) = match self.decide(&call, writable, has_room) {
            Answer::Proceed => (0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32, None),
            Answer::Done => (0, 0, None),
            Answer::Fail(errno, blocked) => (-errno, 0, blocked),
        };
        let response = libc::seccomp_notif_resp { id: call.id, val: 0, error, flags };
        // SAFETY: the response outlives the call.
        unsafe { libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_SEND, &response) };
        blocked
    }

    fn decide(
        &self,
        call: &libc::seccomp_notif,
        writable: &[PathBuf],
        has_room: &mut dyn FnMut() -> bool,
    ) -> Answer {
        let first = call.data.args[0] as i32;
        let refuse = |blocked| Answer::Fail(libc::EPERM, Some(blocked));
        let asked = questions().find(|&(number, _)| number == libc::c_long::from(call.data.nr));
        match asked.map(|(_, question)| question) {
            Some(Question::NewTask) if has_room() => Answer::Proceed,
            Some(Question::NewTask) => Answer::Fail(libc::EAGAIN, Some(Blocked::Tasks)),
            Some(Question::Signal) => self.signal(first),
            // The C library tries a local socket whenever a runtime looks up the user's name.
            Some(Question::Socket) if first == libc::AF_UNIX => Answer::Fail(libc::EPERM, None),
            Some(Question::Socket) => refuse(Blocked::Network),
            Some(Question::Chmod { descriptor, path, mode }) => {
                let argument = |number: usize| call.data.args[number];
                let target = resolve(call.pid, descriptor.map(argument), path.map(argument));
                // Linkers mark their output executable. The owner keeps the right to clean up.
                let mode = Permissions::from_mode(argument(mode) as u32 & 0o755 | 0o700);
                target
                    .filter(|target| writable.iter().any(|folder| target.starts_with(folder)))
                    .and_then(|target| fs::set_permissions(target, mode).ok())
                    .map_or(refuse(Blocked::Metadata), |()| Answer::Done)
            }
            Some(Question::Refused(blocked)) => refuse(blocked),
            None => Answer::Fail(libc::ENOSYS, None),
        }
    }

    fn signal(&self, target: i32) -> Answer {
        let (session, id) = (self.session.as_raw_pid(), target.wrapping_abs());
        // SAFETY: these calls take no pointers.
        match unsafe { (libc::getsid(id), libc::getpgid(id)) } {
            _ if target == 0 => Answer::Proceed,
            (-1, _) => Answer::Fail(libc::ESRCH, None),
            (its_session, its_group) if its_session == session && its_group != session => {
                Answer::Proceed
            }
            _ => Answer::Fail(libc::EPERM, Some(Blocked::Signal)),
        }
    }
}

/// The real file that a call names by a descriptor, a pointer to a path, or both.
fn resolve(caller: u32, descriptor: Option<u64>, path: Option<u64>) -> Option<PathBuf> {
    let mut target = PathBuf::from(match descriptor.map(|descriptor| descriptor as i32) {
        None | Some(libc::AT_FDCWD) => format!("/proc/{caller}/cwd"),
        Some(descriptor) => format!("/proc/{caller}/fd/{descriptor}"),
    });
    if let Some(address) = path {
        let mut bytes = [0; libc::PATH_MAX as usize];
        let read =
            File::open(format!("/proc/{caller}/mem")).ok()?.read_at(&mut bytes, address).ok()?;
        target.push(OsStr::from_bytes(CStr::from_bytes_until_nul(&bytes[..read]).ok()?.to_bytes()));
    }
    target.canonicalize().ok()
}

impl AsFd for Supervisor {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.listener.as_fd()
    }
}
