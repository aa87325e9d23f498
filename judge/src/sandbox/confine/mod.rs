//! Confinement on Linux. Landlock decides which files a program reaches (`files`), seccomp decides
//! which system calls it makes (`syscalls`), and the judge rules on the few that depend on their
//! target (`policy`). None of it needs privileges, namespaces or cgroups.

mod files;
mod fork;
mod listener;
mod policy;
mod supervisor;
mod syscalls;
mod token;
mod tracer;

use std::os::fd::OwnedFd;

use anyhow::{Context, Result, ensure};
use rustix::thread::{self, CapabilitySet, CapabilitySets};

pub use files::{enter, readable_by_all, ruleset};
pub use fork::calls_for_fork;
pub use supervisor::Supervisor;
pub use token::{ChildStack, FilterToken};

/// Describes the confinement that this kernel offers, or says why it offers none.
pub fn protection() -> Result<String> {
    let version = files::landlock_version();
    ensure!(version > 0, "Landlock is missing or turned off (it needs Linux 5.13 or later)");
    Ok(format!("Landlock (ABI {version}) and seccomp"))
}

/// Restricts the calling process and all that it starts. Returns its token and the listener that
/// the judge answers on, unless it must trace instead.
pub fn filter_self() -> Result<(FilterToken, Option<OwnedFd>)> {
    protection()?;
    thread::set_no_new_privs(true)?;
    drop_capabilities()?;

    let token = FilterToken::random()?;
    Ok((token, syscalls::install(token).context("seccomp is not available")?))
}

/// Root keeps only the right to look into other users' folders, where its cache or a toolchain may
/// be. Landlock still decides what is read.
fn drop_capabilities() -> Result<()> {
    let kept = thread::capabilities(None)?.permitted & CapabilitySet::DAC_READ_SEARCH;
    let sets =
        CapabilitySets { effective: kept, permitted: kept, inheritable: CapabilitySet::empty() };
    Ok(thread::set_capabilities(None, sets)?)
}
