//! Which system calls a program makes. Filters stack, and the strictest answer wins. One fails every
//! call that is not listed here with ENOSYS (which also shuts out the x32 numbers), and one refers
//! the [`questions`] to the judge.

use std::{
    collections::BTreeMap,
    env::consts::ARCH,
    io,
    os::fd::{FromRawFd, OwnedFd},
};

use anyhow::Result;
use libc::*;
use seccompiler::{
    BpfProgram, SeccompAction,
    SeccompCmpArgLen::{Dword, Qword},
    SeccompCmpOp::{MaskedEq, Ne},
    SeccompCondition, SeccompFilter, SeccompRule,
};

use super::token::{FilterToken, checked};
use crate::sandbox::Blocked;

/// Harmless in themselves, or held in check by Landlock.
#[rustfmt::skip]
const ALLOWED: &[c_long] = &[
    // Open files
    SYS_read, SYS_readv, SYS_pread64, SYS_preadv, SYS_preadv2, SYS_write, SYS_writev, SYS_pwrite64,
    SYS_pwritev, SYS_pwritev2, SYS_lseek, SYS_close, SYS_close_range, SYS_dup, SYS_dup3, SYS_pipe2,
    SYS_ftruncate, SYS_fsync, SYS_fdatasync, SYS_flock, SYS_copy_file_range, SYS_splice,
    SYS_getdents64, SYS_fstat, SYS_fstatfs, SYS_fallocate,
    // Paths
    SYS_openat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_faccessat, SYS_faccessat2, SYS_readlinkat,
    SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_mkdirat, SYS_unlinkat, SYS_renameat, SYS_renameat2,
    SYS_linkat, SYS_symlinkat, SYS_umask,
    // Socket pairs, the only sockets there can be
    SYS_sendto, SYS_sendmsg, SYS_recvfrom, SYS_recvmsg, SYS_shutdown, SYS_getsockopt, SYS_setsockopt,
    SYS_getsockname, SYS_getpeername,
    // Memory. Not memfd_create or System V memory, which would not count as resident.
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_mincore, SYS_msync,
    SYS_membarrier,
    // Waiting, time and signal handling
    SYS_futex, SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait,
    SYS_epoll_pwait2, SYS_eventfd2, SYS_nanosleep, SYS_clock_nanosleep, SYS_clock_gettime,
    SYS_clock_getres, SYS_gettimeofday, SYS_times, SYS_getitimer, SYS_setitimer, SYS_timer_create,
    SYS_timer_settime, SYS_timer_gettime, SYS_timer_delete, SYS_timerfd_create, SYS_timerfd_settime,
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigpending, SYS_rt_sigsuspend,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_restart_syscall,
    // The process itself. Not clone3, whose flags a filter cannot see; libc falls back to clone.
    SYS_execve, SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid, SYS_prctl, SYS_personality,
    SYS_set_tid_address, SYS_set_robust_list, SYS_rseq, SYS_getpid, SYS_getppid, SYS_gettid,
    SYS_getpgid, SYS_getsid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid, SYS_getresuid,
    SYS_getresgid, SYS_setresuid, SYS_setresgid, SYS_getgroups, SYS_capget, SYS_getrusage,
    SYS_getpriority, SYS_getcpu, SYS_sched_yield, SYS_sched_getaffinity, SYS_sched_getparam,
    SYS_sched_getscheduler, SYS_sched_get_priority_min, SYS_sched_get_priority_max, SYS_uname,
    SYS_sysinfo, SYS_getrandom, SYS_landlock_add_rule, SYS_landlock_restrict_self,
];

/// Older forms of the calls above, which newer architectures left out.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const ALLOWED_HERE: &[c_long] = &[
    SYS_open, SYS_creat, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_mkdir, SYS_rmdir,
    SYS_unlink, SYS_rename, SYS_link, SYS_symlink, SYS_getdents, SYS_dup2, SYS_pipe, SYS_poll,
    SYS_select, SYS_epoll_create, SYS_epoll_wait, SYS_eventfd, SYS_alarm, SYS_pause, SYS_time,
    SYS_getpgrp, SYS_arch_prctl, SYS_getrlimit, SYS_setrlimit, SYS_sendfile, SYS_fadvise64,
];
#[cfg(not(target_arch = "x86_64"))]
const ALLOWED_HERE: &[c_long] = &[];

/// A call that only the judge can rule on, or whose refusal deserves an explanation.
#[derive(Clone, Copy, PartialEq)]
pub enum Question {
    NewTask,
    /// The first argument is a process, a thread or a negated process group.
    Signal,
    Socket,
    /// The numbers of the arguments that hold the descriptor, the path and the mode.
    Chmod {
        descriptor: Option<usize>,
        path: Option<usize>,
        mode: usize,
    },
    /// An `O_TMPFILE`, with the numbers of the arguments that hold the path and the flags.
    NamelessFile {
        path: usize,
        flags: u8,
    },
    Refused(Blocked),
    /// It does nothing, and seems to succeed.
    Ignored,
}

pub fn questions() -> impl Iterator<Item = (c_long, Question)> {
    use Question::*;
    let chmod = |descriptor, path, mode| Chmod { descriptor, path, mode };
    let groups: [(Question, &[c_long]); _] = [
        (NewTask, &[SYS_clone]),
        (Signal, &[SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo]),
        (Socket, &[SYS_socket]),
        // Mono aborts unless it can give each new thread a priority.
        (Ignored, &[SYS_sched_setscheduler]),
        (NamelessFile { path: 1, flags: 2 }, &[SYS_openat]),
        #[cfg(target_arch = "x86_64")]
        (NamelessFile { path: 0, flags: 1 }, &[SYS_open]),
        (Refused(Blocked::Network), &[SYS_connect, SYS_bind]),
        (Refused(Blocked::Trace), &[SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev]),
        // Staying in one process group is what lets a single kill end them all.
        (Refused(Blocked::Detach), &[SYS_setsid, SYS_setpgid]),
        // Landlock does not govern these, or not on every kernel.
        (chmod(Some(0), None, 1), &[SYS_fchmod]),
        (chmod(Some(0), Some(1), 2), &[SYS_fchmodat]),
        (Refused(Blocked::Metadata), &[SYS_truncate, SYS_fchown, SYS_fchownat, SYS_utimensat]),
        (Refused(Blocked::Metadata), &[SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr]),
        #[cfg(target_arch = "x86_64")]
        (NewTask, &[SYS_fork, SYS_vfork]),
        #[cfg(target_arch = "x86_64")]
        (chmod(None, Some(0), 1), &[SYS_chmod]),
        #[cfg(target_arch = "x86_64")]
        (Refused(Blocked::Metadata), &[SYS_chown, SYS_lchown, SYS_utime, SYS_utimes]),
    ];
    groups.into_iter().flat_map(|(question, calls)| calls.iter().map(move |&call| (call, question)))
}

/// For each call, alternatives that each match when all their conditions hold. None always matches.
type CallRules = BTreeMap<c_long, Vec<SeccompRule>>;

/// Returns the listener, or None if there is one already and the questions go to a tracer.
pub fn install(token: FilterToken) -> Result<Option<OwnedFd>> {
    let listener = match listen(asked(token)?) {
        Err(error) if error.raw_os_error() == Some(EBUSY) => {
            seccompiler::apply_filter(&compile(
                asked(token)?,
                SeccompAction::Trace(0),
                SeccompAction::Allow,
            )?)?;
            None
        }
        listener => Some(listener?),
    };
    // It fills a disk faster than the judge can look. Linkers do without it only for this errno.
    let unsupported = SeccompAction::Errno(EOPNOTSUPP as u32);
    seccompiler::apply_filter(&compile(
        [(SYS_fallocate, vec![])].into(),
        unsupported,
        SeccompAction::Allow,
    )?)?;
    let unlisted = SeccompAction::Errno(ENOSYS as u32);
    seccompiler::apply_filter(&compile(listed()?, SeccompAction::Allow, unlisted)?)?;
    Ok(listener)
}

fn listed() -> Result<CallRules> {
    let plain =
        ALLOWED.iter().chain(ALLOWED_HERE).copied().chain(questions().map(|(call, _)| call));
    let mut rules: CallRules = plain.map(|call| (call, vec![])).collect();
    let mut only = |call, argument, mask: c_int, values: &[c_int]| -> Result<()> {
        let rule = |&value| {
            let masked = MaskedEq(u64::from(mask as u32));
            SeccompRule::new(vec![SeccompCondition::new(argument, Dword, masked, value as u64)?])
        };
        rules.insert(call, values.iter().map(rule).collect::<Result<_, _>>()?);
        Ok(())
    };

    let namespaces = CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWNET | CLONE_NEWIPC;
    only(SYS_clone, 0, namespaces | CLONE_NEWUTS | CLONE_NEWCGROUP, &[0])?;
    // A datagram socket could be aimed at any address, even as one of a pair.
    only(SYS_socketpair, 1, 0xF, &[SOCK_STREAM, SOCK_SEQPACKET])?;
    // With another process's id, these would change that process.
    only(SYS_prlimit64, 0, !0, &[0])?;
    only(SYS_sched_setaffinity, 0, !0, &[0])?;
    // Other requests set file attributes, or name a process to signal.
    let requests = [TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX];
    only(SYS_ioctl, 1, !0, &requests.map(|request| request as c_int))?;
    let flags = [F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL];
    let locks_and_pipes = [F_GETLK, F_SETLK, F_SETLKW, F_GETPIPE_SZ, F_SETPIPE_SZ];
    only(SYS_fcntl, 1, !0, &[&flags[..], &locks_and_pipes].concat())?;

    // Before Landlock 3, O_TRUNC empties a file that is only opened for reading.
    for (call, flags) in [
        (SYS_openat, 2),
        #[cfg(target_arch = "x86_64")]
        (SYS_open, 1),
    ] {
        let rule = |mask: c_int, value: c_int| {
            let masked = SeccompCondition::new(flags, Dword, MaskedEq(mask as u64), value as u64)?;
            SeccompRule::new(vec![masked])
        };
        rules.insert(
            call,
            vec![rule(O_TRUNC, 0)?, rule(O_ACCMODE, O_WRONLY)?, rule(O_ACCMODE, O_RDWR)?],
        );
    }
    Ok(rules)
}

fn asked(token: FilterToken) -> Result<CallRules> {
    let rules = |(call, question)| {
        let condition = match question {
            _ if [SYS_clone, SYS_kill, SYS_setpgid].contains(&call) => {
                SeccompCondition::new(FilterToken::ARGUMENT, Qword, Ne, token.0)?
            }
            Question::NamelessFile { flags, .. } => {
                SeccompCondition::new(flags, Dword, MaskedEq(O_TMPFILE as u64), O_TMPFILE as u64)?
            }
            _ => return Ok((call, vec![])),
        };
        Ok((call, vec![SeccompRule::new(vec![condition])?]))
    };
    questions().map(rules).collect()
}

fn compile(
    rules: CallRules,
    matched: SeccompAction,
    otherwise: SeccompAction,
) -> Result<BpfProgram> {
    Ok(SeccompFilter::new(rules, otherwise, matched, ARCH.try_into()?)?.try_into()?)
}

fn listen(rules: CallRules) -> io::Result<OwnedFd> {
    // seccompiler has no action for notifying a listener, so one that it has stands in.
    let mut filter =
        compile(rules, SeccompAction::Log, SeccompAction::Allow).map_err(io::Error::other)?;
    for step in &mut filter {
        if u32::from(step.code) == BPF_RET | BPF_K && step.k == SECCOMP_RET_LOG {
            step.k = SECCOMP_RET_USER_NOTIF;
        }
    }
    let program = sock_fprog { len: filter.len() as u16, filter: filter.as_mut_ptr().cast() };
    let load = |flags: c_ulong| {
        // SAFETY: the program outlives the call.
        checked(unsafe { syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program) })
    };
    // The second flag (Linux 5.19) keeps a signal from failing a call that the judge is answering.
    let listener = load(SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV)
        .or_else(|_| load(SECCOMP_FILTER_FLAG_NEW_LISTENER))?;
    // SAFETY: the kernel has just opened it for us.
    Ok(unsafe { OwnedFd::from_raw_fd(listener as c_int) })
}
