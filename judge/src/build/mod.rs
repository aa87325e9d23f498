//! From a source to a program that is ready to run.
//!
//! No compiler ever sees the user's folders. The files that make up a program are gathered first
//! (`gather`), hashed, and copied into a cache entry, and the confined compiler works on that
//! copy. So the key covers exactly the bytes that were compiled, and an answer is out of reach.

mod added;
mod cargo;
mod compile;
mod flags;
mod gather;
mod includes;
mod libraries;
mod mentions;
mod messages;
mod path_map;
mod prebuilt;
mod precompile;
mod program;
mod snapshot;
mod step;
mod warm;

use std::{
    collections::HashMap,
    ffi::OsString,
    path::PathBuf,
    sync::{Arc, Mutex},
};

use anyhow::{Result, ensure};

pub use gather::{gather, normalised};
pub use includes::included;
pub use prebuilt::{NoProgram, is_scripted};
pub use precompile::{PRECOMPILE_ARGUMENT, opening_length, precompile};
pub use program::Program;
pub use snapshot::Snapshot;
pub use step::CompileError;

use crate::{
    cache::Cache,
    cancel::Cancel,
    config::Config,
    language::{Language, Languages, Table, Toolchain, Toolchains, Unavailable},
    model::{Bytes, CompileLimits},
    problem::{Problem, Source},
    sandbox::LazyLauncher,
    sync::locked,
    text::DOCUMENT_LIMIT,
};

pub struct Builder {
    cache: Cache,
    confined: bool,
    pub include: Vec<PathBuf>,
    pub table: Table,
    by_profile: Mutex<HashMap<Option<String>, Arc<Languages>>>,
    toolchains: Toolchains,
    /// Held while an opening is counted, so that two builds at once count twice.
    counting: Mutex<()>,
    making_header: Mutex<()>,
}

/// What to build, and how.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BuildRequest {
    pub source: Source,
    pub profile: Option<String>,
    pub sanitize: bool,
    /// With its language's `debug_flags`, and with its stderr kept even where it passes.
    pub debug: bool,
    /// Such as `NAME` or `NAME=1`.
    pub defines: Vec<String>,
    /// After all the others.
    pub flags: &'static [&'static str],
    /// A checker, an interactor, a validator or a generator, whose own speed is not being judged.
    pub is_helper: bool,
    pub limits: CompileLimits,
}

impl BuildRequest {
    /// The source as the problem's judge would build it.
    pub fn plain(source: &Source, problem: &Problem) -> Self {
        Self {
            source: Source {
                standard: source.standard.clone().or(problem.standard.clone()),
                ..source.clone()
            },
            profile: problem.profile.clone(),
            sanitize: false,
            debug: false,
            defines: Vec::new(),
            flags: &[],
            is_helper: false,
            limits: problem.compile_limits,
        }
    }

    pub fn for_helper(source: &Source, problem: &Problem) -> Self {
        Self { is_helper: true, limits: CompileLimits::default(), ..Self::plain(source, problem) }
    }

    /// As `plain`, with the user's own choices on top.
    pub fn for_solution(source: &Source, problem: &Problem, choices: &BuildChoices) -> Self {
        let BuildChoices { sanitize, debug, defines, language } = choices.clone();
        let mut request =
            Self { sanitize: sanitize || debug, debug, defines, ..Self::plain(source, problem) };
        request.source.language = language.or(request.source.language);
        request
    }

    /// What it adds to the language's flags.
    fn own_flags(&self, language: &Language) -> Vec<OsString> {
        let defines =
            self.defines.iter().flat_map(|it| language.define.expand(&[("name", vec![it.into()])]));
        let flags = self.flags.iter().map(OsString::from);
        language.debug_flags.words().filter(|_| self.debug).chain(defines).chain(flags).collect()
    }
}

/// How the user wants solutions to be built.
#[derive(Clone, Debug, Default)]
pub struct BuildChoices {
    pub sanitize: bool,
    pub debug: bool,
    pub defines: Vec<String>,
    pub language: Option<String>,
}

/// Where a build's commands run.
pub struct BuildContext<'a> {
    pub launcher: &'a mut LazyLauncher,
    pub cancel: Cancel<'a>,
    /// Called when the program turns out not to be cached.
    pub announce: &'a dyn Fn(),
    /// What is to be built after this, and by how many workers.
    pub upcoming: &'a [BuildRequest],
    pub jobs: usize,
}

impl Builder {
    pub fn new(config: &Config, cache: Cache, confined: bool) -> Result<Self> {
        Ok(Self {
            toolchains: Toolchains::new(config.languages.tools()?, cache.clone()),
            table: config.languages.clone(),
            include: config.include.clone(),
            by_profile: Mutex::default(),
            counting: Mutex::default(),
            making_header: Mutex::default(),
            cache,
            confined,
        })
    }

    /// Fails with [`CompileError`] if the source is at fault, and with [`Unavailable`] if it cannot
    /// be built here.
    pub fn build(&self, request: &BuildRequest, context: &mut BuildContext<'_>) -> Result<Program> {
        let source = &request.source;
        if prebuilt::is_scripted(source) {
            return self.build_by_script(source, context);
        }
        let languages = self.languages(request.profile.as_deref())?;
        let Some(language) = self.language_of(source, &languages)? else {
            return self.adopt_executable(source);
        };
        match &source.cargo {
            Some(binary) => self.build_with_cargo(binary, language, request, context),
            None => {
                require_size(source, request.limits.code)?;
                self.compile(language, request, context)
            }
        }
    }

    /// The user's files that the program is made from, as far as they can be told.
    pub fn files(&self, source: &Source) -> Vec<PathBuf> {
        let gathered = || {
            let languages = self.languages(None).ok()?;
            match (&source.cargo, self.language_of(source, &languages).ok()??) {
                (Some(binary), _) => cargo::snapshot(binary, source).ok(),
                (None, language) => gather(source, language, &self.include).ok(),
            }
        };
        let files = gathered().into_iter().flat_map(|snapshot| snapshot.files.into_values());
        files.map(|file| file.origin).chain([source.path.clone()]).collect()
    }

    pub fn languages(&self, profile: Option<&str>) -> Result<Arc<Languages>> {
        let mut known = locked(&self.by_profile);
        let key = profile.map(str::to_owned);
        if !known.contains_key(&key) {
            known.insert(key.clone(), Arc::new(self.table.languages(profile)?));
        }
        Ok(known[&key].clone())
    }

    /// The tools that a language's commands start with: the compiler's first, the runtime's last.
    pub fn toolchains(&self, language: &Language) -> Result<Vec<Arc<Toolchain>>> {
        let tools =
            language.compile.iter().chain(&language.run).filter_map(|command| command.tool());
        tools.map(|tool| self.toolchains.find(tool)).collect()
    }

    /// None for a file of no language, which may yet be an executable.
    pub fn language_of<'a>(
        &self,
        source: &Source,
        languages: &'a Languages,
    ) -> Result<Option<&'a Language>> {
        let language = match &source.language {
            Some(name) => Some(languages.named(name)?),
            None if source.path.is_dir() => Some(gather::language_of_folder(source, languages)?),
            None => gather::language_of_file(&source.path, languages)?,
        };
        let preferred =
            language.and_then(|it| it.prefer.as_deref()).filter(|_| source.language.is_none());
        match preferred.map(|name| languages.named(name)).transpose()? {
            Some(preferred) => match self.toolchains(preferred) {
                Err(error) if error.is::<Unavailable>() => Ok(language),
                found => found.map(|_| Some(preferred)),
            },
            None => Ok(language),
        }
    }
}

fn require_size(source: &Source, limit: Bytes) -> Result<()> {
    let (files, limit) = match source.path.is_dir() {
        true => (snapshot::files_under(&source.path).collect(), limit),
        false => (vec![source.path.clone()], limit.min(DOCUMENT_LIMIT)),
    };
    let size = Bytes(files.iter().flat_map(|it| it.metadata()).map(|it| it.len()).sum());
    let path = source.path.display();
    ensure!(size <= limit, CompileError(format!("{path} holds {size}; the limit is {limit}")));
    Ok(())
}
