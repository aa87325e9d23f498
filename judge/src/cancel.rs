//! Why work was given up before its end.

use anyhow::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Cancelled {
    /// By a signal, or by a save under `--watch`.
    #[error("interrupted")]
    Interrupted,
    /// An earlier result has decided the outcome.
    #[error("no longer needed")]
    NotNeeded,
}

/// Asked now and then while work goes on. Once it has failed, it keeps failing.
pub type Cancel<'a> = &'a (dyn Fn() -> Result<(), Cancelled> + Sync);

pub const NEVER: Cancel<'static> = &|| Ok(());

/// Runs work that ends early once `not_needed` says so, and then gives None. If `outer` cancels it,
/// that stays an error.
pub fn unless<T>(
    outer: Cancel<'_>,
    not_needed: impl Fn() -> bool + Sync,
    work: impl FnOnce(Cancel<'_>) -> Result<T>,
) -> Result<Option<T>> {
    let inner = || outer().and(if not_needed() { Err(Cancelled::NotNeeded) } else { Ok(()) });
    match inner().map_err(Into::into).and_then(|()| work(&inner)) {
        Err(error) if error.is::<Cancelled>() => Ok(outer().map(|()| None)?),
        outcome => outcome.map(Some),
    }
}

/// Separates cancellation, which ends everything, from an error that spoils only one piece of work.
pub fn split_cancelled<T>(result: Result<T>) -> Result<Result<T>> {
    match result {
        Err(error) if error.is::<Cancelled>() => Err(error),
        other => Ok(other),
    }
}
