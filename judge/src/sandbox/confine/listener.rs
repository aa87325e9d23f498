//! Takes referred calls from a seccomp listener.

use std::{
    mem::MaybeUninit,
    os::fd::{AsRawFd, OwnedFd},
};

use rustix::{
    event::{PollFd, PollFlags, poll},
    io::retry_on_intr,
};

use super::policy::{Answer, Call};

/// Returns once no process is left under the filter.
pub fn serve(listener: &OwnedFd, decide: &dyn Fn(&Call) -> Answer) {
    let mut source = [PollFd::new(listener, PollFlags::IN)];
    while retry_on_intr(|| poll(&mut source, None)).is_ok()
        && !source[0].revents().contains(PollFlags::HUP)
    {
        // SAFETY: the kernel fills in the zeroed struct. It fails if the caller has died since.
        let (received, call) = unsafe {
            let mut call = MaybeUninit::<libc::seccomp_notif>::zeroed().assume_init();
            (libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &mut call), call)
        };
        if received != 0 {
            continue;
        }
        let asked =
            Call { caller: call.pid as i32, number: call.data.nr.into(), args: call.data.args };
        let (error, flags) = match decide(&asked) {
            Answer::Proceed => (0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
            Answer::Return(value) => (value, 0),
        };
        let response = libc::seccomp_notif_resp { id: call.id, val: 0, error, flags };
        // SAFETY: the response outlives the call.
        unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &response) };
    }
}
