//! What libproc says.

use std::{mem::MaybeUninit, time::Duration};

use super::{Activity, Process};
use crate::model::Bytes;

pub fn children(pid: i32) -> Vec<i32> {
    let mut pids = vec![0; 4096];
    let room = size_of_val(pids.as_slice()) as i32;
    // SAFETY: the buffer holds `room` bytes.
    unsafe { libc::proc_listchildpids(pid, pids.as_mut_ptr().cast(), room) };
    pids.retain(|&child| child > 0);
    pids
}

pub fn process(pid: i32) -> Option<Process> {
    // A process that has ended but is not reaped has no figures, and is not hiding.
    // SAFETY: zeroes are valid figures.
    let task = task(pid).unwrap_or(unsafe { std::mem::zeroed() });
    Some(Process {
        cpu: from_ticks(task.pti_total_user + task.pti_total_system),
        reaped_cpu: Duration::ZERO,
        threads: task.pti_threadnum as usize,
        resident: Bytes(task.pti_resident_size),
        stack: Bytes(0),
    })
}

/// macOS does not say how pages are shared.
pub fn fair_share(_pid: i32) -> Option<Bytes> {
    None
}

/// macOS does not say what a thread waits for, so a deadlock shows only at the wall limit.
pub fn activity(pid: i32) -> Activity {
    match task(pid) {
        Some(task) if task.pti_numrunning > 0 => Activity::Runnable,
        Some(_) => Activity::Asleep,
        None => Activity::Ended,
    }
}

pub fn is_stopped(pid: i32) -> bool {
    // SAFETY: this is the struct that goes with the flavour.
    unsafe { info::<libc::proc_bsdinfo>(pid, libc::PROC_PIDTBSDINFO) }
        .is_some_and(|it| it.pbi_status == libc::SSTOP)
}

/// Not known here, so a thread that overflows its stack gets no hint.
pub fn thread_stack(_pid: i32) -> Bytes {
    Bytes(0)
}

/// macOS swaps instead.
pub fn out_of_memory_kills() -> u64 {
    0
}

/// Deleted files are bounded only one by one, by the file size limit.
pub fn deleted_bytes(_pid: i32, _device: u64) -> u64 {
    0
}

fn task(pid: i32) -> Option<libc::proc_taskinfo> {
    // SAFETY: this is the struct that goes with the flavour.
    unsafe { info(pid, libc::PROC_PIDTASKINFO) }
}

/// # Safety
/// `T` is the struct that the kernel fills in for `flavour`.
unsafe fn info<T>(pid: i32, flavour: i32) -> Option<T> {
    let (mut info, room) = (MaybeUninit::<T>::uninit(), size_of::<T>() as i32);
    // SAFETY: the struct is read only when the call has filled all of it.
    unsafe {
        (libc::proc_pidinfo(pid, flavour, 0, info.as_mut_ptr().cast(), room) == room)
            .then(|| info.assume_init())
    }
}

/// Ticks are nanoseconds only on Intel processors.
#[allow(deprecated, reason = "libc points to another crate for this one call")]
fn from_ticks(ticks: u64) -> Duration {
    let mut scale = libc::mach_timebase_info { numer: 1, denom: 1 };
    // SAFETY: the struct outlives the call.
    unsafe { libc::mach_timebase_info(&mut scale) };
    Duration::from_nanos(ticks * u64::from(scale.numer) / u64::from(scale.denom))
}
