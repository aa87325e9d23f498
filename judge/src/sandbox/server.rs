//! The launcher process. Its standard input is a socket to the judge.

use std::{
    env, fs, io,
    mem::MaybeUninit,
    os::{
        fd::{AsFd, FromRawFd, IntoRawFd},
        unix::net::UnixStream,
    },
    path::Path,
    ptr,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use rustix::process::{self, Pid, Resource, Signal, WaitId, WaitIdOptions};

use super::{
    Ending,
    confine::{self, FilterToken},
    footprint,
    inherited::DESCRIPTORS,
    procinfo, scratch,
    spawn::{Spawner, lower_limit},
    wire::{self, Greeting, MOST_FILES, Reaped, Reply, Request},
};

/// The first argument that turns the `judge` binary into a launcher.
pub const LAUNCHER_ARGUMENT: &str = "__launcher";
pub const CONFINED: &str = "confined";
/// With fewer, compilers and runtimes fail in ways that look like the solution's fault.
const FEWEST_DESCRIPTORS: u64 = 64;

/// How soon a program is stopped after the judge is.
const STOP_CHECK: Duration = Duration::from_millis(20);

pub const CANNOT_CONFINE: &str = "this system cannot confine programs. To run them unconfined, pass \
    --no-sandbox, or put `sandbox = false` in the config file (`judge doctor` shows where it is). The cause";

/// Serves until the judge closes the socket, which it also does by dying.
pub fn serve() -> ! {
    let arguments: Vec<_> = env::args_os().skip(2).collect();
    // SAFETY: nothing else in this process uses standard input.
    let socket = unsafe { UnixStream::from_raw_fd(0) };
    if let [scratch, judge, mode] = arguments.as_slice() {
        let judge = judge.to_string_lossy().parse().unwrap_or_default();
        match start_up(&socket, mode == CONFINED) {
            Ok(mut spawner) => while serve_request(&socket, &mut spawner, judge).is_ok() {},
            Err(error) => drop(wire::send(&socket, &Greeting::Err(format!("{error:#}")), &[])),
        }
        let _ = scratch::remove_tree(Path::new(scratch));
    }
    std::process::exit(0)
}

fn start_up(socket: &UnixStream, confined: bool) -> Result<Spawner> {
    // Its own session keeps the terminal's signals away, so that it outlives the judge to clean up.
    process::setsid()?;
    reserve_low_descriptors()?;
    reset_signals();
    // One byte, not zero: only that also stops a core from being piped to a crash reporter.
    lower_limit(Resource::Core, 1, 1)?;
    let descriptors = process::getrlimit(Resource::Nofile).maximum.unwrap_or(u64::MAX);
    ensure!(
        descriptors >= FEWEST_DESCRIPTORS,
        "only {descriptors} files may be open; raise `ulimit -n`"
    );
    lower_limit(Resource::Nofile, DESCRIPTORS, DESCRIPTORS)?;
    for resource in [Resource::As, Resource::Data, Resource::Nproc] {
        lower_limit(resource, u64::MAX, u64::MAX)?;
    }
    let (token, listener) = if confined {
        confine::filter_self().context(CANNOT_CONFINE)?
    } else {
        (FilterToken::NONE, None)
    };
    footprint::shed(token)?;
    #[cfg(target_os = "linux")]
    process::set_child_subreaper(Some(process::getpid()))?;

    let spawner = Spawner::new(confined, token)?;
    let greeting = Greeting::Ok(process::getpid().as_raw_pid());
    wire::send(socket, &greeting, listener.as_ref().map(AsFd::as_fd).as_slice())?;
    Ok(spawner)
}

/// Marks all but the standard streams close-on-exec. Those that Rust opened are so already.
pub fn keep_descriptors_from_children() {
    let names = fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    let open = names.filter_map(|it| it.file_name().to_str()?.parse::<i32>().ok());
    for descriptor in open.filter(|&it| it > 2) {
        // SAFETY: this closes nothing, and fails harmlessly on a number that is no longer open.
        unsafe { libc::fcntl(descriptor, libc::F_SETFD, libc::FD_CLOEXEC) };
    }
}

/// Whether the judge was started with this signal ignored, as under `nohup`.
pub fn is_ignored(signal: i32) -> bool {
    let mut action = MaybeUninit::<libc::sigaction>::zeroed();
    // SAFETY: with no new action this only reads the present one, and zeroes are a valid action.
    unsafe {
        libc::sigaction(signal, ptr::null(), action.as_mut_ptr());
        action.assume_init().sa_sigaction == libc::SIG_IGN
    }
}

/// Fills the numbers that programs get their files at, so that moving a received file into place
/// never overwrites another.
fn reserve_low_descriptors() -> io::Result<()> {
    for _ in 3..MOST_FILES {
        let _ = rustix::io::fcntl_dupfd_cloexec(rustix::stdio::stderr(), 3)?.into_raw_fd();
    }
    Ok(())
}

/// Ignored signals survive `exec`, so programs would inherit the judge's. SIGCHLD stays blocked
/// except inside `pselect`, where it is the wake-up call.
fn reset_signals() {
    extern "C" fn wake(_: i32) {}
    // SAFETY: this process has one thread, and the handler does nothing.
    unsafe {
        for signal in 1..32 {
            libc::signal(signal, libc::SIG_DFL);
        }
        libc::signal(libc::SIGCHLD, wake as *const () as libc::sighandler_t);
        // A write to a dead judge must fail, not kill. Unlike SIG_IGN, a handler ends at `exec`.
        libc::signal(libc::SIGPIPE, wake as *const () as libc::sighandler_t);
        let mut blocked = super::spawn::no_signals();
        libc::sigaddset(&mut blocked, libc::SIGCHLD);
        libc::sigprocmask(libc::SIG_SETMASK, &blocked, ptr::null_mut());
    }
}

fn serve_request(socket: &UnixStream, spawner: &mut Spawner, judge: i32) -> io::Result<()> {
    // A kill may cross with the program's own end, and then there is nothing to do.
    let (Request::Start(start), files) = wire::receive(socket)? else { return Ok(()) };
    let began = Instant::now();
    let reply: Reply = spawner.spawn(&start, files).map(|program| {
        let stopped = wait_for_exit_or_kill(spawner, program, judge);
        let wall = began.elapsed().saturating_sub(stopped);
        spawner.signal_group(program, Signal::KILL);
        let reaped = reap(program, wall);
        spawner.end_detached();
        reaped
    });
    wire::send(socket, &reply, &[])
}

/// Leaves the program unreaped, so that its process group's id cannot be reused before the kill.
/// Anything on the socket, be it a request or its closing, means kill. While the judge is stopped
/// nobody watches the program, so it is stopped too; this returns for how long.
fn wait_for_exit_or_kill(spawner: &Spawner, program: Pid, judge: i32) -> Duration {
    let exited = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    let (mut stopped, mut is_stopped) = (Duration::ZERO, false);
    loop {
        let began = Instant::now();
        // SAFETY: a zeroed set is empty, and all the arguments outlive the call.
        let ready = unsafe {
            let mut socket = MaybeUninit::<libc::fd_set>::zeroed().assume_init();
            libc::FD_SET(0, &mut socket);
            let (none, signals) = (ptr::null_mut(), super::spawn::no_signals());
            let timeout = libc::timespec { tv_sec: 0, tv_nsec: STOP_CHECK.subsec_nanos().into() };
            libc::pselect(1, &mut socket, none, none, &timeout, &signals)
        };
        stopped += if is_stopped { began.elapsed() } else { Duration::ZERO };
        if ready > 0 || !matches!(process::waitid(WaitId::Pid(program), exited), Ok(None)) {
            return stopped;
        }
        let was_stopped = std::mem::replace(&mut is_stopped, procinfo::is_stopped(judge));
        if is_stopped != was_stopped {
            spawner.signal_group(program, if is_stopped { Signal::STOP } else { Signal::CONT });
        }
    }
}

/// Reaps the program and its orphans, and adds up what they used.
fn reap(program: Pid, wall: Duration) -> Reaped {
    #[cfg(target_os = "linux")]
    let (every_child, peak_unit) = (libc::__WALL, 1024);
    #[cfg(not(target_os = "linux"))]
    let (every_child, peak_unit) = (0, 1);

    let program = program.as_raw_pid();
    let mut reaped = Reaped {
        ending: Ending::Signalled(libc::SIGKILL),
        cpu: Duration::ZERO,
        wall,
        peak_bytes: 0,
    };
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
        if child == program && libc::WIFEXITED(status) {
            reaped.ending = Ending::Exited(libc::WEXITSTATUS(status));
        } else if child == program {
            reaped.ending = Ending::Signalled(libc::WTERMSIG(status));
        }
    }
}
