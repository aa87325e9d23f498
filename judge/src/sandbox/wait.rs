//! The launcher waits for a program, ends all that it started, and adds up what they used.

use std::{
    mem::MaybeUninit,
    os::fd::{AsRawFd, BorrowedFd},
    ptr,
    time::{Duration, Instant},
};

use rustix::process::{self, Pid, Signal, WaitId, WaitIdOptions};

use super::{
    Ending, procinfo,
    spawn::{Spawner, no_signals},
    warm::Fork,
    wire::Reaped,
};

/// How soon a program is stopped after the judge is.
const STOP_CHECK: Duration = Duration::from_millis(20);

pub fn for_program(spawner: &Spawner, program: Pid, judge: i32, began: Instant) -> Reaped {
    let wall = end(spawner, program, None, judge, began);
    let ending = Ending::Signalled(libc::SIGKILL);
    reap(program, Reaped { ending, cpu: Duration::ZERO, wall, peak_bytes: 0, warm_start: None })
}

/// None if the interpreter died, and with it what it knew.
pub fn for_fork(
    spawner: &Spawner,
    mut fork: Fork<'_>,
    judge: i32,
    began: Instant,
) -> Option<Reaped> {
    let wall = end(spawner, fork.pid, fork.report(), judge, began);
    let reaped = fork.reap(wall).map(|it| reap(fork.pid, it));
    // With `CLONE_PARENT`, a program gives the interpreter children that it does not wait for.
    if reaped.is_none() || spawner.signal_group(fork.pid, Signal::KILL) {
        fork.end_parent();
        return reaped.map(|it| reap(fork.pid, it));
    }
    reaped
}

/// Waits for the program to exit, and kills its process group. Returns its wall time.
///
/// A child is left unreaped, so that its group's id cannot be reused before the kill. Anything on the
/// judge's socket, be it a request or its closing, means kill. While the judge is stopped nobody
/// watches the program, so it is stopped too, and that time does not count.
fn end(
    spawner: &Spawner,
    program: Pid,
    report: Option<BorrowedFd<'_>>,
    judge: i32,
    began: Instant,
) -> Duration {
    let exited = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    let has_exited = || !matches!(process::waitid(WaitId::Pid(program), exited), Ok(None));
    let (mut stopped, mut is_stopped) = (Duration::ZERO, false);
    loop {
        let (turn, last) = (Instant::now(), report.map_or(0, |it| it.as_raw_fd()));
        // SAFETY: a zeroed set is empty, and all the arguments outlive the call.
        let ready = unsafe {
            let mut sources = MaybeUninit::<libc::fd_set>::zeroed().assume_init();
            libc::FD_SET(0, &mut sources);
            libc::FD_SET(last, &mut sources);
            let timeout = libc::timespec { tv_sec: 0, tv_nsec: STOP_CHECK.subsec_nanos().into() };
            let none = ptr::null_mut();
            libc::pselect(last + 1, &mut sources, none, none, &timeout, &no_signals())
        };
        stopped += if is_stopped { turn.elapsed() } else { Duration::ZERO };
        if ready > 0 || report.is_none() && has_exited() {
            let wall = began.elapsed().saturating_sub(stopped);
            spawner.signal_group(program, Signal::KILL);
            return wall;
        }
        let was_stopped = std::mem::replace(&mut is_stopped, procinfo::is_stopped(judge));
        if is_stopped != was_stopped {
            spawner.signal_group(program, if is_stopped { Signal::STOP } else { Signal::CONT });
        }
    }
}

/// Reaps those of the program's group that are the launcher's children, and adds what they used.
fn reap(program: Pid, mut reaped: Reaped) -> Reaped {
    #[cfg(target_os = "linux")]
    let (every_child, peak_unit) = (libc::__WALL, 1024);
    #[cfg(not(target_os = "linux"))]
    let (every_child, peak_unit) = (0, 1);

    let program = program.as_raw_pid();
    loop {
        let mut status = 0;
        // SAFETY: zeroes are a valid rusage, and both pointers outlive the call.
        let (child, usage) = unsafe {
            let mut usage = MaybeUninit::<libc::rusage>::zeroed().assume_init();
            (libc::wait4(-program, &mut status, every_child, &mut usage), usage)
        };
        if child < 0 {
            return reaped;
        }
        for time in [usage.ru_utime, usage.ru_stime] {
            reaped.cpu += Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
        }
        reaped.peak_bytes = reaped.peak_bytes.max(usage.ru_maxrss as u64 * peak_unit);
        if child == program {
            reaped.ending = Ending::of_status(status);
        }
    }
}
