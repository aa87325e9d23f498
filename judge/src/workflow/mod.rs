//! What each command does, in terms of the engine. Nothing here prints or parses arguments.

pub mod add;
mod audit;
pub mod bundle;
pub mod debugger;
pub mod doctor;
pub mod generate;
pub mod harden;
mod last_failures;
pub mod listen;
pub mod scaffold;
pub mod session;
mod settings_file;
mod shard;
pub mod spec;
pub mod store;
pub mod stress;
pub mod targets;
pub mod try_out;
pub mod watch;
