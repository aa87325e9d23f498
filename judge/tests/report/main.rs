//! Every report, driven by made-up results.

mod samples;
mod target;
mod terminal;
