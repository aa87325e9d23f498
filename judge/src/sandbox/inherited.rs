//! The limits that the judge was started under. It cannot raise a hard one, so a program that meets
//! one has failed through no fault of its own.

use std::time::Duration;

use bstr::ByteSlice;
use rustix::process::{Resource, getrlimit};

use super::{Blocked, Ending, MachineLimit, Usage, procinfo};
use crate::model::{Bytes, Limits};

pub const DESCRIPTORS: u64 = 1024;
/// The limit is on all of the user's processes, so one well above a program's own may be met.
const PROCESSES: u64 = 8192;

/// How runtimes and compilers say that they were refused memory, or a thread.
#[rustfmt::skip]
const NO_MEMORY: &[&str] = &[
    "ut of memory", "OutOfMemory", "MemoryError", "bad_alloc", "memory allocation of", "memory exhausted",
    "insufficient memory", "not allocate", "ailed to allocate", "not reserve", "ailed to reserve", "failed to map",
    "failed to mmap", "Fatal process OOM", "initialization of VM",
];
const NO_THREAD: &[&str] = &[
    "temporarily unavailable",
    "new thread",
    "native thread",
    "OS thread",
    "thread_create",
    "annot fork",
];

/// Those that a program within `limits` could meet.
pub fn machine_limits(limits: Limits) -> Vec<MachineLimit> {
    use MachineLimit::*;
    let below = |resource, wanted: u64| getrlimit(resource).maximum.filter(|&most| most < wanted);
    let found = [
        below(Resource::Stack, limits.stack().0).map(Bytes).map(Stack),
        below(Resource::As, i64::MAX as u64).map(Bytes).map(AddressSpace),
        below(Resource::Data, i64::MAX as u64).map(Bytes).map(Data),
        below(Resource::Fsize, limits.output.0 + 1).map(Bytes).map(FileSize),
        below(Resource::Cpu, limits.time.as_secs() + 1).map(CpuSeconds),
        below(Resource::Nofile, DESCRIPTORS).map(Descriptors),
        below(Resource::Nproc, PROCESSES).map(Processes),
    ];
    found.into_iter().flatten().collect()
}

/// The one that may have made a run fail. `kills_before` is from [`procinfo::out_of_memory_kills`].
pub fn limit_met(usage: &Usage, limits: Limits, kills_before: u64) -> Option<MachineLimit> {
    if usage.ending == Ending::Exited(0) || usage.killed {
        return None;
    }
    let says = |words: &[&str]| {
        words
            .iter()
            .any(|it| usage.stderr_head.contains_str(it) || usage.stderr_tail.contains_str(it))
    };
    let got = |signal| usage.ending == Ending::Signalled(signal);
    let was_killed = got(libc::SIGKILL) || got(libc::SIGXCPU) || says(&["Killed signal"]);
    let lacks_thread = says(NO_THREAD) && !usage.blocked.contains(&Blocked::Tasks);
    let was_met = |limit: &MachineLimit| match *limit {
        MachineLimit::Stack(_) => {
            got(libc::SIGSEGV) || says(&["overflowed its stack", "stack-overflow"])
        }
        MachineLimit::AddressSpace(most) | MachineLimit::Data(most) => {
            // A program that does not check for a refused block just crashes.
            let is_tight = most.0 < 2 * limits.memory.0 + Bytes::mib(64).0;
            let is_unexplained = usage.stderr_bytes == 0 || got(libc::SIGSEGV);
            says(NO_MEMORY) || lacks_thread || is_tight && is_unexplained
        }
        MachineLimit::FileSize(_) => {
            got(libc::SIGXFSZ) || says(&["File size limit", "File too large"])
        }
        MachineLimit::CpuSeconds(most) => {
            // The kernel counts whole ticks against the limit, and on a busy core those run ahead.
            was_killed && usage.cpu * 2 >= Duration::from_secs(most)
        }
        MachineLimit::Descriptors(_) => says(&["oo many open files"]),
        MachineLimit::Processes(_) => lacks_thread,
        MachineLimit::Memory => was_killed && procinfo::out_of_memory_kills() > kills_before,
    };
    machine_limits(limits).into_iter().chain([MachineLimit::Memory]).find(was_met)
}
