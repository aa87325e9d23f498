//! Finds out which of a language's optional flags its toolchain takes. Static linking halves the
//! cost of starting a program, but not every system has the libraries for it.

use std::{ffi::OsString, path::PathBuf};

use anyhow::Result;

use super::{
    BuildContext, CompileError,
    compile::{BuildFolder, Compiler, Product},
    snapshot::Snapshot,
    step::Step,
};
use crate::{
    language::{Template, Unavailable},
    model::CompileLimits,
    sandbox::remove_tree,
    text::visible_lines,
};

impl Compiler<'_> {
    /// The sanitizers' flags, or else the optional ones that work.
    pub fn extra_flags(
        &self,
        sanitize: bool,
        context: &mut BuildContext<'_>,
    ) -> Result<Vec<OsString>> {
        let optional = &self.language.optional_flags;
        match &self.language.sanitize_flags {
            Some(flags) if sanitize => {
                let flags: Vec<_> = flags.words().collect();
                return self.require_working(&flags, context).map(|()| flags);
            }
            _ if optional.is_empty() => return Ok(Vec::new()),
            _ => {}
        }
        self.builder.cache.entry(self.key(Product::OptionalFlags))?.fill(|folder| {
            let all: Vec<_> = optional.iter().flat_map(Template::words).collect();
            if self.probe(&all, true, folder.join("probe"), context)?.is_ok() {
                return Ok((all, Vec::new()));
            }
            let mut accepted = Vec::new();
            for flags in optional {
                let tried: Vec<_> = accepted.iter().cloned().chain(flags.words()).collect();
                if self.probe(&tried, true, folder.join("probe"), context)?.is_ok() {
                    accepted = tried;
                }
            }
            Ok((accepted, Vec::new()))
        })
    }

    /// A toolchain that cannot build even its probe, or lacks the sanitizers' libraries, must not
    /// pass for a compile error.
    pub fn require_working(
        &self,
        flags: &[OsString],
        context: &mut BuildContext<'_>,
    ) -> Result<()> {
        if self.language.probe.is_empty() {
            return Ok(());
        }
        self.builder.cache.entry(self.key(Product::Probe { flags }))?.fill(|folder| {
            // Sanitizers need an environment of their own, and only their libraries are in doubt.
            self.probe(flags, flags.is_empty(), folder.join("probe"), context)?.map_err(
                |cause| {
                    let (language, how) = (
                        &self.language.name,
                        if flags.is_empty() { "" } else { " with sanitizers" },
                    );
                    Unavailable(format!(
                        "the {language} toolchain cannot build even a trivial program{how}:\n{}",
                        visible_lines(cause.0)
                    ))
                },
            )?;
            Ok(((), Vec::new()))
        })
    }

    fn probe(
        &self,
        flags: &[OsString],
        must_run: bool,
        folder: PathBuf,
        context: &mut BuildContext<'_>,
    ) -> Result<Result<(), CompileError>> {
        (context.announce)();
        let name = PathBuf::from("probe")
            .with_extension(self.language.extensions.first().map_or("", String::as_str));
        let mut snapshot = Snapshot::default();
        snapshot.insert(name.clone(), &name, self.language.probe.clone().into_bytes())?;
        snapshot.sources.push(name);
        let trial =
            Self { flags: [&self.flags, flags].concat(), tools: self.tools.clone(), ..*self };
        let layout = BuildFolder::new(&snapshot, folder.clone());
        let built = trial.run(&layout, None, CompileLimits::default(), context).and_then(|_| {
            match self.language.run {
                None if must_run => {
                    Step::new(vec![layout.executable().into()], &self.tools, &folder)
                        .run(context.launcher.get()?, context.cancel)
                        .map(drop)
                }
                _ => Ok(()),
            }
        });
        let _ = remove_tree(&folder);
        match built {
            Ok(()) => Ok(Ok(())),
            Err(error) => error.downcast().map(Err),
        }
    }
}
