//! A local online judge. `docs/architecture.md` explains the layers; imports point only downward.

pub mod atomic_file;
pub mod build;
pub mod cache;
pub mod cancel;
pub mod check;
pub mod cli;
pub mod compare;
pub mod config;
pub mod engine;
pub mod event;
pub mod export;
pub mod import;
pub mod language;
pub mod locate;
pub mod model;
pub mod paths;
pub mod problem;
pub mod report;
pub mod run;
pub mod sandbox;
pub mod spec;
pub mod sync;
pub mod text;
pub mod toml_file;
pub mod workflow;
