//! Nameless files for a program's input and output. Unlike pipes they can be mapped and measured,
//! and writing to one never waits for the judge. Unlike the case's own file, a program may reopen
//! one as /dev/stdin without being given any access to the problem's folder.

use std::{fs::File, io};

#[cfg(target_os = "linux")]
pub fn spool() -> io::Result<File> {
    use rustix::fs::{MemfdFlags, memfd_create};
    Ok(memfd_create(c"judge", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?.into())
}

/// Makes a spool read-only for good.
#[cfg(target_os = "linux")]
pub fn seal(spool: &File) -> io::Result<()> {
    use rustix::fs::{SealFlags, fcntl_add_seals};
    Ok(fcntl_add_seals(spool, SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK)?)
}

#[cfg(not(target_os = "linux"))]
pub fn spool() -> io::Result<File> {
    tempfile::tempfile()
}

/// Nothing is confined here, and the spool is a copy.
#[cfg(not(target_os = "linux"))]
pub fn seal(_spool: &File) -> io::Result<()> {
    Ok(())
}
