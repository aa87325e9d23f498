//! Locking, for the layers that share state between threads.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic on another thread is reported when that thread is joined, so poison adds nothing.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
