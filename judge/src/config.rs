//! The user's config file. It is never looked for in a project or a problem, since it can loosen
//! the sandbox and name commands to run.

use std::{
    collections::BTreeMap,
    env,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::{
    language::{Language, Mutation, Table, Tool},
    model::Bytes,
    paths::from_variable,
    toml_file::{TomlFile, size},
};

pub struct Config {
    pub sandbox: bool,
    /// Folders that any source may take headers and modules from.
    pub include: Vec<PathBuf>,
    /// The starter file for a new problem.
    pub template: Option<PathBuf>,
    pub cache_size: Bytes,
    pub languages: Table,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ConfigFile {
    sandbox: Option<bool>,
    #[serde(default)]
    include: Vec<PathBuf>,
    template: Option<PathBuf>,
    #[serde(default, deserialize_with = "size")]
    cache_size: Option<Bytes>,
    // These are typed here only so that a mistake is reported with its line.
    #[serde(rename = "languages")]
    _languages: Option<BTreeMap<String, Language>>,
    #[serde(rename = "tools")]
    _tools: Option<BTreeMap<String, Tool>>,
    #[serde(rename = "profiles")]
    _profiles: Option<BTreeMap<String, BTreeMap<String, Language>>>,
    #[serde(rename = "mutations")]
    _mutations: Option<BTreeMap<String, Mutation>>,
}

impl Config {
    /// `$JUDGE_CONFIG`, else `judge/config.toml` in the user's config folder.
    pub fn location() -> Option<PathBuf> {
        let folder =
            || from_variable("XDG_CONFIG_HOME").or_else(|| Some(env::home_dir()?.join(".config")));
        from_variable("JUDGE_CONFIG").or_else(|| Some(folder()?.join("judge/config.toml")))
    }

    pub fn load() -> Result<Self> {
        let path = Self::location().filter(|path| path.exists());
        let document = path.clone().map(TomlFile::read).transpose()?.unwrap_or_default();
        let settings: ConfigFile = document.parse()?;
        let beside = path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
        let resolve = |path: PathBuf| match path.strip_prefix("~") {
            Ok(rest) => Ok(env::home_dir().context("there is no home folder for `~`")?.join(rest)),
            Err(_) => anyhow::Ok(beside.join(path)),
        };
        Ok(Self {
            sandbox: settings.sandbox.unwrap_or(true),
            include: settings.include.into_iter().map(resolve).collect::<Result<_>>()?,
            template: settings.template.map(resolve).transpose()?,
            cache_size: settings.cache_size.unwrap_or(Bytes::mib(2048)),
            languages: Table::new(document.parse()?)?,
        })
    }
}
