//! The judge's answers to the system calls that the filter refers to it. The program waits meanwhile.
//!
//! A call is only let through on the strength of its register arguments, which cannot change while
//! it waits. `chmod` takes a path, which could, so the judge carries that call out itself.

use std::{
    collections::BTreeSet,
    ffi::{CStr, OsStr},
    fs::{self, File, Permissions},
    os::unix::{
        ffi::OsStrExt,
        fs::{FileExt, PermissionsExt},
    },
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use super::syscalls::{Question, questions};
use crate::sandbox::{Blocked, procinfo};

/// Counting tasks is slow, so a count that found no room holds for this long.
const FULL_FOR: Duration = Duration::from_millis(10);

pub struct Call {
    pub caller: i32,
    pub number: libc::c_long,
    pub args: [u64; 6],
}

pub enum Answer {
    Proceed,
    /// Zero, or a negated errno.
    Return(i32),
}

#[derive(Default)]
pub struct Policy {
    /// The launcher's session, which is also its process group. Programs get groups of their own.
    session: i32,
    launcher: i32,
    writable: Vec<PathBuf>,
    most_tasks: usize,
    /// The tasks at the last count, plus those granted since.
    tasks: usize,
    full_at: Option<Instant>,
    pub blocked: BTreeSet<Blocked>,
    pub was_asked: bool,
}

impl Policy {
    pub fn new(session: i32, launcher: i32) -> Self {
        Self { session, launcher, ..Self::default() }
    }

    pub fn begin(&mut self, writable: Vec<PathBuf>, most_tasks: usize) {
        *self = Self { writable, most_tasks, tasks: 1, ..Self::new(self.session, self.launcher) };
    }

    pub fn decide(&mut self, call: &Call) -> Answer {
        self.was_asked = true;
        let first = call.args[0] as i32;
        match questions().find(|&(number, _)| number == call.number).map(|(_, question)| question) {
            Some(Question::NewTask)
                if first & libc::CLONE_UNTRACED != 0 && call.number == libc::SYS_clone =>
            {
                self.refuse(Blocked::Detach)
            }
            Some(Question::NewTask) => self.new_task(),
            Some(Question::Signal) => self.signal(first),
            // The C library tries a local socket whenever a runtime looks up the user's name.
            Some(Question::Socket) if first == libc::AF_UNIX => Answer::Return(-libc::EPERM),
            Some(Question::Socket) => self.refuse(Blocked::Network),
            Some(Question::Chmod { descriptor, path, mode }) => {
                let argument = |number: usize| call.args[number];
                let target = resolve(call.caller, descriptor.map(argument), path.map(argument));
                // Linkers mark their output executable. The owner keeps the right to clean up.
                let mode = Permissions::from_mode(argument(mode) as u32 & 0o755 | 0o700);
                let is_own =
                    |target: &PathBuf| self.writable.iter().any(|it| target.starts_with(it));
                match target.filter(is_own).map(|target| fs::set_permissions(target, mode)) {
                    Some(Ok(())) => Answer::Return(0),
                    _ => self.refuse(Blocked::Metadata),
                }
            }
            // `tmpfile` names /tmp whatever TMPDIR says, so it is pointed at the working folder.
            // Landlock still decides on whatever the path then is.
            Some(Question::NamelessFile { path, .. }) => {
                if read_path(call.caller, call.args[path]).is_some_and(|it| it == Path::new("/tmp"))
                {
                    let _ = memory_of(call.caller).map(|it| it.write_at(b".\0", call.args[path]));
                }
                Answer::Proceed
            }
            // An interpreter's fork leaves the launcher's group before it runs any of the program.
            _ if call.number == libc::SYS_setpgid
                && procinfo::group(call.caller) == self.session =>
            {
                Answer::Proceed
            }
            Some(Question::Refused(blocked)) => self.refuse(blocked),
            Some(Question::Ignored) => Answer::Return(0),
            None => Answer::Return(-libc::ENOSYS),
        }
    }

    fn refuse(&mut self, blocked: Blocked) -> Answer {
        self.blocked.insert(blocked);
        Answer::Return(if blocked == Blocked::Tasks { -libc::EAGAIN } else { -libc::EPERM })
    }

    fn new_task(&mut self) -> Answer {
        if self.tasks >= self.most_tasks && self.full_at.is_none_or(|at| at.elapsed() > FULL_FOR) {
            let processes =
                procinfo::programs(self.launcher).into_iter().filter_map(procinfo::process);
            self.tasks = processes.map(|process| process.threads).sum();
            self.full_at = (self.tasks >= self.most_tasks).then(Instant::now);
        }
        self.tasks += 1;
        if self.tasks <= self.most_tasks { Answer::Proceed } else { self.refuse(Blocked::Tasks) }
    }

    fn signal(&mut self, target: i32) -> Answer {
        let id = target.wrapping_abs();
        // SAFETY: the call takes no pointers.
        match (unsafe { libc::getsid(id) }, procinfo::group(id)) {
            _ if target == 0 => Answer::Proceed,
            (-1, _) => Answer::Return(-libc::ESRCH),
            (session, group) if session == self.session && group != session => Answer::Proceed,
            _ => self.refuse(Blocked::Signal),
        }
    }
}

/// The real file that a call names by a descriptor, a pointer to a path, or both.
fn resolve(caller: i32, descriptor: Option<u64>, path: Option<u64>) -> Option<PathBuf> {
    let mut target = PathBuf::from(match descriptor.map(|descriptor| descriptor as i32) {
        None | Some(libc::AT_FDCWD) => format!("/proc/{caller}/cwd"),
        Some(descriptor) => format!("/proc/{caller}/fd/{descriptor}"),
    });
    if let Some(address) = path {
        target.push(read_path(caller, address)?);
    }
    target.canonicalize().ok()
}

fn read_path(caller: i32, address: u64) -> Option<PathBuf> {
    let mut bytes = [0; libc::PATH_MAX as usize];
    let read = memory_of(caller)?.read_at(&mut bytes, address).ok()?;
    Some(OsStr::from_bytes(CStr::from_bytes_until_nul(&bytes[..read]).ok()?.to_bytes()).into())
}

fn memory_of(caller: i32) -> Option<File> {
    File::options().read(true).write(true).open(format!("/proc/{caller}/mem")).ok()
}
