//! Runs programs that cannot be trusted, and measures them. It returns facts, never verdicts.
//!
//! Three parties take part:
//!
//! - The **launcher** (`server`, `spawn`, `wait`) is a small helper process, one per worker. It installs the
//!   seccomp filters once, so that each program inherits them for free, then starts programs on
//!   request and reaps them. It kills what is left when a program ends or the judge dies.
//! - The **program** enters its own Landlock domain between `vfork` and `exec`, or
//!   after the fork of an interpreter that the launcher keeps (`warm`).
//! - The **judge** stays outside. The thread that asked for the program (`launcher`, `running`) drains
//!   its stderr and samples its processes every 10 ms. Another answers the system calls that the
//!   filters refer to it (`confine::supervisor`).
//!
//! Without confinement the same code runs, less the `confine` module.
#![allow(unsafe_code)]

#[cfg_attr(target_os = "linux", path = "confine/mod.rs")]
#[cfg_attr(not(target_os = "linux"), path = "confine/unavailable.rs")]
mod confine;
mod denied;
mod footprint;
mod inherited;
mod job;
mod launcher;
mod meter;
mod procinfo;
mod self_test;
mod stderr;

mod running;
mod scratch;
mod server;
mod spawn;
mod spool;
mod wait;
mod warm;
mod wire;

pub use confine::{protection, readable_by_all};
pub use denied::require_executable;
pub use inherited::machine_limits;
pub use job::{Access, Blocked, Breach, Ending, Job, MachineLimit, TASKS, Usage, passed_file};
pub use launcher::{Launcher, LazyLauncher, SYSTEM_PATH, own_executable};
pub use running::{Running, advance};
pub use scratch::{disk_is_full, remove_tree};
pub use server::{LAUNCHER_ARGUMENT, is_ignored, keep_descriptors_from_children, serve};
pub use spool::{seal, spool};
pub use warm::{CANNOT_SERVE, HOOK, HOOK_NAME, WarmStart};
