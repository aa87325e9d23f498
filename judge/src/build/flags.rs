//! Finds out which of a language's optional flags its toolchain takes. Static linking halves the
//! cost of starting a program, but not every system has the libraries for it.

use std::{ffi::OsString, path::PathBuf};

use anyhow::Result;

use super::{
    CompileError, Site,
    compile::{Compiler, Layout},
    snapshot::Snapshot,
};
use crate::{cache::Key, language::Template, sandbox::remove_tree};

impl Compiler<'_> {
    /// The sanitizers' flags, or else the optional ones that work.
    pub fn extra_flags(&self, sanitize: bool, site: &mut Site<'_>) -> Result<Vec<OsString>> {
        let optional = &self.language.optional_flags;
        match &self.language.sanitize_flags {
            Some(flags) if sanitize => return self.sanitizer_flags(flags, site),
            _ if optional.is_empty() => return Ok(Vec::new()),
            _ => {}
        }
        self.builder.cache.entry(self.key(Key::of(&"optional flags")))?.fill(|folder| {
            let all: Vec<_> = optional.iter().flat_map(Template::words).collect();
            if self.probe(&all, folder.join("probe"), site)?.is_ok() {
                return Ok((all, Vec::new()));
            }
            let mut accepted = Vec::new();
            for flags in optional {
                let tried: Vec<_> = accepted.iter().cloned().chain(flags.words()).collect();
                if self.probe(&tried, folder.join("probe"), site)?.is_ok() {
                    accepted = tried;
                }
            }
            Ok((accepted, Vec::new()))
        })
    }

    /// A toolchain without the sanitizers' libraries must not pass for a compile error.
    fn sanitizer_flags(&self, flags: &Template, site: &mut Site<'_>) -> Result<Vec<OsString>> {
        self.builder.cache.entry(self.key(Key::of(&"sanitizer flags")))?.fill(|folder| {
            let flags: Vec<_> = flags.words().collect();
            self.probe(&flags, folder.join("probe"), site)?.map_err(|cause| {
                let language = &self.language.name;
                crate::language::Unavailable(format!("the {language} compiler cannot use sanitizers; install its sanitizer libraries\n{cause}"))
            })?;
            Ok((flags, Vec::new()))
        })
    }

    fn probe(
        &self,
        flags: &[OsString],
        folder: PathBuf,
        site: &mut Site<'_>,
    ) -> Result<Result<(), CompileError>> {
        (site.announce)();
        let name = PathBuf::from("probe")
            .with_extension(self.language.extensions.first().map_or("", String::as_str));
        let mut snapshot = Snapshot::default();
        snapshot.insert(name.clone(), &name, self.language.probe.clone().into_bytes())?;
        snapshot.sources.push(name);
        let trial =
            Self { flags: [&self.flags, flags].concat(), tools: self.tools.clone(), ..*self };
        let built = trial.run(&Layout::new(&snapshot, folder.clone()), site);
        let _ = remove_tree(&folder);
        match built {
            Ok(_) => Ok(Ok(())),
            Err(error) => error.downcast().map(Err),
        }
    }
}
