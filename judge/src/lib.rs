//! A local online judge. `docs/architecture.md` explains the layers; imports point only downward.

pub mod import;

pub mod report;

pub mod event;

pub mod problem;

pub mod sandbox;

pub mod compare;

pub mod spec;

pub mod model;

pub mod text;
