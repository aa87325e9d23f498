//! Finds out by trying whether the sandbox works where the judge keeps its files.

use std::{fs::File, os::fd::AsFd, path::Path, sync::Arc};

use anyhow::{Result, ensure};

use super::{Access, Job, Launcher, denied::unserved};
use crate::{cancel::NEVER, model::Limits};

impl Launcher {
    /// Tries whether a program can use the folder and its scratch folder at all.
    pub fn try_folder(&mut self, folder: &Path) -> Result<()> {
        self.tidy()?;
        let inner = tempfile::tempdir_in(folder)?;
        let access = Arc::new(Access { write: vec![inner.path().to_owned()], ..Access::default() });
        let (command, nothing) =
            (["/bin/sh", "-c", "echo > tried && read it < tried"], File::open("/dev/null")?);
        for (place, tried) in [(Some(inner.path()), folder), (None, &std::env::temp_dir())] {
            let command = command.map(Into::into);
            let job = Job {
                folder: place,
                ..Job::new(&command, &access, Limits::HELPER, nothing.as_fd())
            };
            ensure!(self.run(&job, NEVER)?.succeeded(), unserved(tried));
        }
        Ok(())
    }
}
