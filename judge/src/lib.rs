//! A local online judge. `docs/architecture.md` explains the layers; imports point only downward.

pub mod build;
pub mod cache;
pub mod check;
pub mod cli;
pub mod compare;
pub mod config;
pub mod document;
pub mod draft;
pub mod engine;
pub mod event;
pub mod import;
pub mod language;
pub mod model;
pub mod paths;
pub mod problem;
pub mod report;
pub mod run;
pub mod sandbox;
pub mod spec;
pub mod text;
pub mod workflow;
