//! Takes referred calls by `ptrace`. A process can be under only one seccomp listener, and WSL2
//! holds one of its own.

use std::{io, ptr};

use libc::{c_int, c_long};

use super::{
    policy::{Answer, Call},
    token::checked,
};

const GET_SYSCALL_INFO: c_long = 0x420E;

/// `ptrace_syscall_info`, as it is at a seccomp stop.
#[derive(Default)]
#[repr(C)]
struct SyscallInfo {
    _header: [u64; 3],
    number: u64,
    args: [u64; 6],
}

/// From now on, the calling thread traces the launcher and all that it starts.
pub fn attach(launcher: i32) -> io::Result<()> {
    let options = libc::PTRACE_O_TRACESECCOMP
        | libc::PTRACE_O_TRACEFORK
        | libc::PTRACE_O_TRACEVFORK
        | libc::PTRACE_O_TRACECLONE;
    // SAFETY: the request takes no pointers.
    unsafe { ptrace(libc::PTRACE_SEIZE as c_long, launcher, 0, options as usize) }
}

/// Returns once nothing is left to trace.
pub fn serve(decide: &dyn Fn(&Call) -> Answer) {
    loop {
        let mut status = 0;
        // SAFETY: the status outlives the call.
        let task = match checked(
            unsafe { libc::waitpid(-1, &mut status, libc::__WALL | libc::__WNOTHREAD) }.into(),
        ) {
            Ok(task) if libc::WIFSTOPPED(status) => task as i32,
            Err(error) if error.kind() != io::ErrorKind::Interrupted => return,
            _ => continue,
        };
        let (request, signal) = match (status >> 16, libc::WSTOPSIG(status)) {
            (0, signal) => (libc::PTRACE_CONT, signal),
            // It stays stopped until it is sent SIGCONT, as it would untraced.
            (libc::PTRACE_EVENT_STOP, signal) if signal != libc::SIGTRAP => {
                (libc::PTRACE_LISTEN, 0)
            }
            // A call that could not be answered must not go ahead.
            (libc::PTRACE_EVENT_SECCOMP, _) if answer(task, decide).is_err() => {
                (libc::PTRACE_KILL, 0)
            }
            _ => (libc::PTRACE_CONT, 0),
        };
        // SAFETY: these requests take no pointers. They fail only if the task has died since.
        let _ = unsafe { ptrace(request as c_long, task, 0, signal as usize) };
    }
}

fn answer(task: i32, decide: &dyn Fn(&Call) -> Answer) -> io::Result<()> {
    let mut info = SyscallInfo::default();
    // SAFETY: the kernel writes no more than the size that it is given.
    unsafe {
        ptrace(GET_SYSCALL_INFO, task, size_of_val(&info), ptr::from_mut(&mut info) as usize)?
    };
    match decide(&Call { caller: task, number: info.number as c_long, args: info.args }) {
        Answer::Proceed => Ok(()),
        Answer::Return(value) => skip_call(task, value),
    }
}

#[cfg(target_arch = "x86_64")]
fn skip_call(task: i32, value: c_int) -> io::Result<()> {
    // SAFETY: the request takes no pointers.
    let set = |register: c_int, value: c_int| unsafe {
        ptrace(libc::PTRACE_POKEUSER as c_long, task, 8 * register as usize, value as usize)
    };
    set(libc::ORIG_RAX, -1).and_then(|()| set(libc::RAX, value))
}

#[cfg(target_arch = "aarch64")]
fn skip_call(task: i32, value: c_int) -> io::Result<()> {
    const SYSTEM_CALL: c_int = 0x404;
    // The kernel takes as many registers of a set as it is given, from the first on.
    let set = |registers: c_int, bytes: &[u8]| {
        let source =
            libc::iovec { iov_base: bytes.as_ptr().cast_mut().cast(), iov_len: bytes.len() };
        // SAFETY: the bytes are only read, and outlive the call.
        unsafe {
            ptrace(
                libc::PTRACE_SETREGSET as c_long,
                task,
                registers as usize,
                &raw const source as usize,
            )
        }
    };
    set(SYSTEM_CALL, &(-1i32).to_ne_bytes())?;
    set(libc::NT_PRSTATUS, &i64::from(value).to_ne_bytes())
}

/// # Safety
/// Where the request takes a pointer, it is valid for what the request does with it.
unsafe fn ptrace(request: c_long, task: i32, address: usize, data: usize) -> io::Result<()> {
    // SAFETY: by the caller.
    checked(unsafe { libc::syscall(libc::SYS_ptrace, request, task, address, data) }).map(drop)
}
