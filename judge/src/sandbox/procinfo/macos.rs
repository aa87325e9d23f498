//! What libproc says of running processes. Any of them may vanish between two calls.

use std::{mem::MaybeUninit, time::Duration};

use super::meter::{Activity, Process};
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
    let task = task(pid)?;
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
        _ => Activity::Asleep,
    }
}

/// Deleted files are bounded only one by one, by the file size limit.
pub fn deleted_bytes(_pid: i32, _device: u64) -> u64 {
    0
}

fn task(pid: i32) -> Option<libc::proc_taskinfo> {
    let mut task = MaybeUninit::<libc::proc_taskinfo>::uninit();
    let room = size_of_val(&task) as i32;
    // SAFETY: the struct is read only when the call has filled all of it.
    unsafe {
        let filled =
            libc::proc_pidinfo(pid, libc::PROC_PIDTASKINFO, 0, task.as_mut_ptr().cast(), room);
        (filled == room).then(|| task.assume_init())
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
