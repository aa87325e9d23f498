//! Says why a program was denied a folder that it had been granted.

use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use rustix::fs::{StatVfsMountFlags, statvfs};

const WAY_OUT: &str = "JUDGE_CACHE_DIR moves the cache, and TMPDIR the scratch folders";

/// Fails if the folder's file system runs no programs.
pub fn require_executable(path: &Path) -> Result<()> {
    #[cfg(target_os = "linux")]
    let no_exec = StatVfsMountFlags::NOEXEC;
    #[cfg(not(target_os = "linux"))]
    let no_exec = StatVfsMountFlags::empty();
    let is_barred = statvfs(path).is_ok_and(|disk| disk.f_flag.intersects(no_exec));
    ensure!(
        !is_barred,
        "{} is on a file system that is mounted `noexec`; {WAY_OUT}",
        path.display()
    );
    Ok(())
}

pub(super) fn unserved(path: &Path) -> anyhow::Error {
    anyhow!(
        "the sandbox denies {} although it is granted. Landlock cannot serve some file systems, such as eCryptfs and 9p \
         (a Windows drive under WSL); {WAY_OUT}",
        path.display()
    )
}
