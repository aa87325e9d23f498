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
    time::Instant,
};

use anyhow::{Context, Result, ensure};
use rustix::process::{self, Resource};

use super::{
    confine::{self, FilterToken},
    footprint,
    inherited::DESCRIPTORS,
    scratch,
    spawn::{Spawner, lower_limit},
    wait,
    warm::Interpreters,
    wire::{self, Greeting, MOST_FILES, Reply, Request},
};

/// The first argument that turns the `judge` binary into a launcher.
pub const LAUNCHER_ARGUMENT: &str = "__launcher";
pub const CONFINED: &str = "confined";
/// With fewer, compilers and runtimes fail in ways that look like the solution's fault.
const FEWEST_DESCRIPTORS: u64 = 64;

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
            Ok(mut spawner) => {
                let mut interpreters = Interpreters::default();
                while serve_request(&socket, &mut spawner, &mut interpreters, judge).is_ok() {}
            }
            Err(error) => drop(wire::send(&socket, &Greeting::Err(format!("{error:#}")), &[])),
        }
        let _ = scratch::remove_tree(Path::new(scratch));
    }
    std::process::exit(0)
}

fn start_up(socket: &UnixStream, confined: bool) -> Result<Spawner> {
    // Its own session keeps the terminal's signals away, so that it outlives the judge to clean up.
    process::setsid()?;
    // Linux may share the cores out by session, and a new one forgets how nice its parent was.
    if let Ok(nice @ 1..) = process::getpriority_process(None) {
        let _ = fs::write("/proc/self/autogroup", nice.to_string());
    }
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

fn serve_request(
    socket: &UnixStream,
    spawner: &mut Spawner,
    interpreters: &mut Interpreters,
    judge: i32,
) -> io::Result<()> {
    // A kill may cross with the program's own end, and then there is nothing to do.
    let (Request::Start(start), files) = wire::receive(socket)? else { return Ok(()) };
    let fork = interpreters.fork(spawner, &start, &files);
    let began = Instant::now();
    let reply: Reply = match fork {
        Some(fork) => {
            drop(files);
            wait::for_fork(spawner, fork, judge, began).ok_or(libc::ECHILD)
        }
        None => spawner.spawn(&start, files).map(|it| wait::for_program(spawner, it, judge, began)),
    };
    spawner.end_detached();
    wire::send(socket, &reply, &[])
}
