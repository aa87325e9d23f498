//! The engine's ordering, early exit and cancellation, and what `stress` learns. No test here starts a process.

mod pool;
mod reach;
mod skip;
