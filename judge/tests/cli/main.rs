//! Drives the `judge` binary as a user would, with real compilers and real programs.
//!
//! Every program here bounds its own time, memory and processes, so that it is harmless even where
//! the judge fails to stop it.

mod add;
mod brute_force;
mod bundle;
mod bundled;
mod cache;
mod checkers;
mod commands;
mod desk;
mod explain;
mod export;
mod files;
mod garbage;
mod generate;
mod guess;
mod harden;
mod interactive;
mod languages;
mod layouts;
mod limits;
mod listen;
#[cfg(target_os = "linux")]
mod machine;
mod outputs;
mod packages;
#[cfg(target_os = "linux")]
mod precompiled;
mod probes;
#[cfg(target_os = "linux")]
mod processes;
#[cfg(target_os = "linux")]
mod sandbox;
mod shards;
mod stale;
mod stored;
mod stress;
mod verify;
#[cfg(target_os = "linux")]
mod warm;
mod watch;
mod world;
