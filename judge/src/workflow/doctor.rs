//! `doctor`: what this machine can build, and how well it can confine.

use std::path::Path;

use anyhow::Result;

use crate::{
    engine::Engine,
    language::Language,
    sandbox::{self, Launcher},
};

pub struct LanguageStatus {
    pub language: String,
    /// Its program and version, or what to install.
    pub found: Result<(String, String), String>,
}

pub fn toolchains(engine: &Engine) -> Result<Vec<LanguageStatus>> {
    let describe = |language: &Language| {
        let tools = engine.builder.toolchains(language).map_err(|error| format!("{error:#}"))?;
        let tool = tools.first().ok_or("it names no program to look for")?;
        Ok((tool.program.display().to_string(), tool.version().unwrap_or_default()))
    };
    let languages = engine.builder.languages(None)?;
    engine.worker().map(languages.all(), |_, language| {
        Ok(LanguageStatus { language: language.name.clone(), found: describe(language) })
    })
}

/// Runs a confined program to see, since only that shows what this machine really allows.
pub fn protection(cache: &Path) -> Result<String> {
    Launcher::new(true)?.try_folder(cache)?;
    sandbox::require_executable(cache)?;
    sandbox::protection()
}
