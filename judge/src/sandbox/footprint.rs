//! Keeps the launcher's resident memory near 1 MiB. The kernel starts a program's peak from that of
//! the process that spawned it, so the launcher's size is the least that can be measured.

use std::{fs, io, ptr};

use super::{confine::FilterToken, wire::MOST_FILES};

/// Narrower stripes save memory, but each costs time to make.
const STRIPE: usize = 32 << 10;

/// A fork leaves behind the pages that starting up touched. So this returns only in a fork, for
/// which the original process waits.
pub fn shed(token: FilterToken) -> io::Result<()> {
    stripe_mapped_files();
    // SAFETY: the launcher has one thread.
    if let Some(fork) = unsafe { token.fork() }? {
        // SAFETY: this process does nothing further with its descriptors, and the judge must see
        // the socket close when the fork dies.
        unsafe {
            for descriptor in 0..=MOST_FILES as i32 {
                libc::close(descriptor);
            }
            libc::waitpid(fork.as_raw_pid(), ptr::null_mut(), 0);
            libc::_exit(0);
        }
    }
    Ok(())
}

/// Linux may map megabytes of code around each page that is touched, but never past the end of a
/// mapping. Giving every other stripe different advice splits the code into small mappings.
fn stripe_mapped_files() {
    let maps = fs::read("/proc/self/maps").unwrap_or_default();
    for line in String::from_utf8_lossy(&maps).lines().filter(|line| line.contains('/')) {
        let mut bounds = line.split(['-', ' ']).map(|bound| usize::from_str_radix(bound, 16));
        let (Some(Ok(start)), Some(Ok(end))) = (bounds.next(), bounds.next()) else { continue };
        for stripe in (start..end).step_by(2 * STRIPE) {
            // SAFETY: this advice changes no memory.
            unsafe { libc::madvise(stripe as *mut _, STRIPE.min(end - stripe), libc::MADV_RANDOM) };
        }
    }
}
