//! Patterns over the names of cases and submissions.

use anyhow::{Result, ensure};
use globset::{GlobBuilder, GlobSet};

const MAX_LENGTH: usize = 10_000;

/// `*` stops at `/`, `{a,b}` is either, and a matched folder covers what is under it.
#[derive(Clone, Debug)]
pub struct Glob(GlobSet);

impl Glob {
    pub fn new(pattern: &str) -> Result<Self> {
        ensure!(pattern.len() <= MAX_LENGTH, "a pattern has at most {MAX_LENGTH} characters");
        let glob =
            GlobBuilder::new(pattern.trim_end_matches('/')).literal_separator(true).build()?;
        Ok(Self(GlobSet::new([glob])?))
    }

    pub fn covers(&self, name: &str) -> bool {
        let folders = name.match_indices('/').map(|(end, _)| &name[..end]);
        folders.chain([name]).any(|prefix| self.0.is_match(prefix))
    }
}
