//! Languages are data: a built-in table, with the user's own laid over it.

mod definition;
mod java;
pub mod mutation;
mod template;
mod toolchain;

use std::{collections::BTreeMap, path::Path};

use anyhow::{Context, Result};
use serde::Deserialize;

pub use definition::{Allowance, Language, Tool};
pub use java::JavaClasses;
pub use mutation::Mutation;
pub use template::{Pattern, Template, Values, fill};
pub use toolchain::{Toolchain, Toolchains, Unavailable};

/// The `languages`, `tools`, `profiles` and `mutations` tables. They stay untyped until used, so that one can
/// be laid over another key by key.
#[derive(Clone)]
pub struct Table {
    built_in: toml::Table,
    user: toml::Table,
}

impl Table {
    pub fn new(user: toml::Table) -> Result<Self> {
        Ok(Self { built_in: include_str!("builtin.toml").parse()?, user })
    }

    /// Every language, as the profile has it. The user has the last word.
    pub fn languages(&self, profile: Option<&str>) -> Result<Languages> {
        let mut rows = toml::Table::new();
        for table in [&self.built_in, &self.user] {
            overlay(&mut rows, section(table, "languages"));
            overlay(&mut rows, section(&section(table, "profiles"), profile.unwrap_or_default()));
        }
        let rows = BTreeMap::<String, Language>::deserialize(rows)
            .context("the language table is wrong")?;
        Ok(Languages(
            rows.into_iter().map(|(key, language)| Language { key, ..language }).collect(),
        ))
    }

    pub fn tools(&self) -> Result<BTreeMap<String, Tool>> {
        let mut tools = section(&self.built_in, "tools");
        overlay(&mut tools, section(&self.user, "tools"));
        BTreeMap::deserialize(tools).context("the tool table is wrong")
    }

    /// The rules for a language. The built-in ones are read only now, since few commands need them.
    pub fn mutations(&self, language: &str) -> Result<Vec<Mutation>> {
        let mut built_in = section(&include_str!("mutations.toml").parse()?, "mutations");
        overlay(&mut built_in, section(&self.user, "mutations"));
        let rules = BTreeMap::<String, Mutation>::deserialize(built_in)
            .context("the table of mutations is wrong")?;
        let names_it = |rule: &Mutation| rule.languages.iter().flatten().any(|it| it == language);
        let has_skip = rules.values().any(|rule| names_it(rule) && !rule.skip.is_empty());
        let applies = |rule: &Mutation| names_it(rule) || has_skip && rule.languages.is_none();
        Ok(rules.into_values().filter(applies).collect())
    }
}

fn section(table: &toml::Table, name: &str) -> toml::Table {
    table.get(name).and_then(toml::Value::as_table).cloned().unwrap_or_default()
}

/// A language that claims an extension takes it from whichever had it before. Flags add up, and a
/// compiler goes by the last of two that clash.
fn overlay(base: &mut toml::Table, top: toml::Table) {
    for (key, value) in top {
        if let Some(claimed) = value.get("extensions").and_then(toml::Value::as_array) {
            let earlier =
                base.iter_mut().filter_map(|(_, row)| row.get_mut("extensions")?.as_array_mut());
            earlier
                .for_each(|extensions| extensions.retain(|extension| !claimed.contains(extension)));
        }
        match (base.get_mut(&key), value) {
            (Some(toml::Value::Table(below)), toml::Value::Table(above)) => overlay(below, above),
            (Some(toml::Value::String(below)), toml::Value::String(above)) if key == "flags" => {
                *below += &format!(" {above}")
            }
            (_, value) => drop(base.insert(key, value)),
        }
    }
}

pub struct Languages(Vec<Language>);

impl Languages {
    pub fn all(&self) -> &[Language] {
        &self.0
    }

    pub fn named(&self, name: &str) -> Result<&Language, Unavailable> {
        let is_it = |language: &&Language| {
            language.key == name || language.aliases.iter().any(|alias| alias == name)
        };
        self.0.iter().find(is_it).ok_or_else(|| {
            let known: Vec<_> = self.0.iter().map(|language| language.key.as_str()).collect();
            Unavailable(format!(
                "`{name}` is not a known language ({}); the config file can add it",
                known.join(", ")
            ))
        })
    }

    pub fn of_file(&self, path: &Path) -> Option<&Language> {
        self.0.iter().find(|language| language.is_source(path))
    }
}
