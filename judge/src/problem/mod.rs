//! Problems. Each format has one loader that yields a [`Problem`]; nothing later knows the format.

mod definition;
mod scoring;

pub use definition::*;
pub use scoring::{Score, Scoring};
