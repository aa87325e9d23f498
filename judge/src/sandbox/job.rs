//! What to run, and what came of it.

use std::{
    collections::BTreeSet,
    ffi::OsString,
    fmt,
    os::fd::BorrowedFd,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use serde::{Deserialize, Serialize};

use super::WarmStart;
use crate::model::{Bytes, Limits};

/// Processes and threads that one program may have at once.
pub const TASKS: usize = 256;

pub struct Job<'a> {
    /// The first word is an absolute path.
    pub command: &'a [OsString],
    /// Added to the fixed environment, and winning over it.
    pub environment: &'a [(String, OsString)],
    /// The working folder. None is the launcher's scratch folder.
    pub folder: Option<&'a Path>,
    pub access: &'a Arc<Access>,
    pub limits: Limits,
    /// It has no wall limit.
    pub may_wait: bool,
    /// How many processes and threads may exist at once.
    pub tasks: usize,
    pub stdin: BorrowedFd<'a>,
    /// None sends it where stderr goes.
    pub stdout: Option<BorrowedFd<'a>>,
    /// None keeps its start and end in the [`Usage`].
    pub stderr: Option<BorrowedFd<'a>>,
    /// Open files that the program finds at [`passed_file`].
    pub files: &'a [BorrowedFd<'a>],
    pub warm_start: Option<&'a WarmStart>,
}

impl<'a> Job<'a> {
    /// A command whose output goes with its stderr.
    pub fn new(
        command: &'a [OsString],
        access: &'a Arc<Access>,
        limits: Limits,
        stdin: BorrowedFd<'a>,
    ) -> Self {
        Self {
            command,
            environment: &[],
            folder: None,
            access,
            limits,
            may_wait: false,
            tasks: TASKS,
            stdin,
            stdout: None,
            stderr: None,
            files: &[],
            warm_start: None,
        }
    }
}

/// The path at which a program opens `Job::files[index]`.
pub fn passed_file(index: usize) -> String {
    format!("/dev/fd/{}", index + 3)
}

/// What a confined program may touch, beyond the system's programs and its scratch folder.
#[derive(Clone, Debug, Default)]
pub struct Access {
    pub read: Vec<PathBuf>,
    pub write: Vec<PathBuf>,
    /// It is machine code that needs no compiler's or runtime's files, nor its own entry in /proc.
    /// Each path that is granted adds to the cost of starting a program.
    pub native_only: bool,
}

#[derive(Clone, Debug)]
pub struct Usage {
    pub ending: Ending,
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: Bytes,
    /// After a warm start, the part of both times that was the interpreter's, and was spent only once.
    pub warm_start: Option<Duration>,
    /// The deepest stack that a sample saw.
    pub stack: Bytes,
    /// A limit that it passed, other than by a CPU time or a memory peak seen only afterwards.
    pub breach: Option<Breach>,
    /// What may have made it fail, in place of any mistake of its own.
    pub machine_limit: Option<MachineLimit>,
    /// The judge ended it.
    pub killed: bool,
    /// For how long at the end it had used no CPU.
    pub idle: Duration,
    pub blocked: BTreeSet<Blocked>,
    /// It left something in its scratch folder.
    pub wrote_files: bool,
    /// The start of stderr.
    pub stderr_head: Vec<u8>,
    /// The end of stderr, which overlaps the start if it is short.
    pub stderr_tail: Vec<u8>,
    pub stderr_bytes: u64,
}

impl Usage {
    pub fn succeeded(&self) -> bool {
        self.ending == Ending::Exited(0) && self.breach.is_none()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
}

impl Ending {
    /// From what `wait` gives.
    pub(super) fn of_status(status: i32) -> Self {
        match libc::WIFEXITED(status) {
            true => Self::Exited(libc::WEXITSTATUS(status)),
            false => Self::Signalled(libc::WTERMSIG(status)),
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let signal = match *self {
            Self::Exited(status) => return write!(f, "exit status {status}"),
            Self::Signalled(signal) => signal,
        };
        match signal_hook::low_level::signal_name(signal) {
            Some(name) => write!(f, "killed by {name}")?,
            None => write!(f, "killed by signal {signal}")?,
        }
        f.write_str(match signal {
            libc::SIGSEGV | libc::SIGBUS => " (invalid memory access)",
            libc::SIGABRT => " (abort: a failed assertion or an uncaught exception)",
            libc::SIGFPE => " (integer division by zero or overflow)",
            libc::SIGILL | libc::SIGTRAP => " (illegal instruction: often a missing return)",
            _ => "",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Breach {
    Cpu,
    Wall,
    Memory,
    Output,
    Scratch,
    Tasks,
    /// One of its processes cannot be looked at, and so cannot be held to the limits.
    Hidden,
}

/// An action that the sandbox refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Blocked {
    Network,
    Signal,
    Trace,
    Metadata,
    Detach,
    Tasks,
}

impl fmt::Display for Blocked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Network => "tried to open a network connection",
            Self::Signal => "tried to signal another process",
            Self::Trace => "tried to trace another process",
            Self::Metadata => "tried to change a file's size, permissions, owner or times",
            Self::Detach => "tried to detach from its process group",
            Self::Tasks => "tried to start too many processes or threads",
        })
    }
}

/// A limit of the machine, and not of the problem.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MachineLimit {
    Stack(Bytes),
    AddressSpace(Bytes),
    Data(Bytes),
    FileSize(Bytes),
    CpuSeconds(u64),
    Descriptors(u64),
    Processes(u64),
    /// The kernel killed a process for lack of memory.
    Memory,
}

impl fmt::Display for MachineLimit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (what, most, flag) = match self {
            Self::Stack(most) => ("the stack", most.to_string(), 's'),
            Self::AddressSpace(most) => ("address space", most.to_string(), 'v'),
            Self::Data(most) => ("data", most.to_string(), 'd'),
            Self::FileSize(most) => ("a file", most.to_string(), 'f'),
            Self::CpuSeconds(most) => ("CPU time", format!("{most} s"), 't'),
            Self::Descriptors(most) => ("open files", most.to_string(), 'n'),
            Self::Processes(most) => ("processes", most.to_string(), 'u'),
            Self::Memory => return f.write_str("this machine ran out of memory; use fewer --jobs"),
        };
        write!(f, "this machine limits {what} to {most}; raise `ulimit -{flag}`")
    }
}
