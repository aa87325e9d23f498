//! The built-in comparison.

mod cases;
mod properties;
