//! Every report, driven by made-up results.

mod baseline;
mod class;
mod comparisons;
mod destination;
mod github;
mod html;
mod junit;
mod samples;
mod saved;
mod terminal;
