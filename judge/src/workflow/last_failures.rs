//! The cases that a solution failed when it last ran them, for `--failed` and `--watch`.

use std::{collections::BTreeSet, path::Path};

use anyhow::Result;
use serde::Serialize;

use crate::{
    cache::{Cache, Key},
    model::SolutionResult,
};

pub struct LastFailures<'a> {
    cache: &'a Cache,
    key: Key,
    pub names: BTreeSet<String>,
}

impl<'a> LastFailures<'a> {
    pub fn of(cache: &'a Cache, problem: &Path, solution: &Path) -> Self {
        #[derive(Serialize)]
        struct FailedCases([std::ffi::OsString; 2]);
        let real = |path: &Path| path.canonicalize().unwrap_or_default().into_os_string();
        let key = Key::of(&FailedCases([problem, solution].map(real)));
        Self { cache, key, names: cache.recall(key).unwrap_or_default() }
    }

    /// A case that did not run stays as it was.
    pub fn update(&self, result: &SolutionResult) -> Result<()> {
        let mut names = self.names.clone();
        for case in &result.cases {
            if case.failed() {
                names.insert(case.name.clone())
            } else {
                names.remove(&case.name)
            };
        }
        if names == self.names { Ok(()) } else { self.cache.remember(self.key, &names) }
    }
}
