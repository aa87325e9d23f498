//! `problem.toml` as it is written.

use std::{collections::BTreeMap, time::Duration};

use anyhow::{Result, anyhow};
use serde::{Deserialize, Deserializer, de};
use toml::Spanned;

use crate::{
    model::{Bytes, Verdict},
    problem::Protocol,
    spec::{Shape, Spec},
    toml_file::{TomlFile, size, time},
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ProblemFile {
    #[serde(default, deserialize_with = "time")]
    pub time_limit: Option<Duration>,
    #[serde(default, deserialize_with = "size")]
    pub memory_limit: Option<Bytes>,
    #[serde(default, deserialize_with = "size")]
    pub output_limit: Option<Bytes>,
    pub profile: Option<Profile>,
    pub reference: Option<Spanned<String>>,
    /// For people only.
    #[serde(rename = "source")]
    _source: Option<String>,
    #[serde(default)]
    pub binary: bool,
    pub input: Option<Spanned<String>>,
    pub input_file: Option<Spanned<String>>,
    pub output_file: Option<Spanned<String>>,
    #[serde(default)]
    pub compare: Compare,
    pub checker: Option<HelperTable>,
    pub interactor: Option<HelperTable>,
    pub validator: Option<HelperTable>,
    pub objective: Option<Spanned<Objective>>,
    pub grader: Option<Spanned<List<String>>>,
    #[serde(default)]
    pub generate: Vec<Generate>,
    #[serde(default)]
    pub subtask: Vec<Subtask>,
    #[serde(default)]
    pub labels: BTreeMap<Spanned<String>, LabelTable>,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Profile {
    Boj,
    Icpc,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Objective {
    Max,
    Min,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Compare {
    pub mode: Option<CompareMode>,
    pub float_tolerance: Option<Spanned<f64>>,
    #[serde(default)]
    pub ignore_case: bool,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CompareMode {
    Lines,
    Tokens,
    Exact,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HelperTable {
    pub program: Spanned<String>,
    #[serde(default)]
    pub protocol: Protocol,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Generate {
    pub name: Spanned<String>,
    pub program: Option<String>,
    pub args: Option<List<toml::Value>>,
    pub shape: Option<Shape>,
    pub seed: Option<u64>,
    pub count: Option<u64>,
    #[serde(rename = "where")]
    pub bounds: Option<Spanned<List<String>>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Subtask {
    pub name: Spanned<String>,
    pub points: f64,
    pub cases: Spanned<List<String>>,
    #[serde(default)]
    pub rule: SubtaskRule,
    pub requires: Option<List<String>>,
    #[serde(rename = "where")]
    pub bounds: Option<Spanned<List<String>>>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SubtaskRule {
    #[default]
    All,
    Sum,
    Min,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LabelTable {
    pub must: Option<List<Verdict>>,
    pub may: Option<List<Verdict>>,
    pub score: Option<List<f64>>,
}

/// A list whose brackets may be left out around one item.
#[derive(Clone)]
pub struct List<T>(pub Vec<T>);

impl<'de, T: de::DeserializeOwned> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let items = match toml::Value::deserialize(deserializer)? {
            toml::Value::Array(items) => items,
            item => vec![item],
        };
        let items: Result<_, _> = items.into_iter().map(toml::Value::try_into).collect();
        items.map(Self).map_err(|error| de::Error::custom(error.message()))
    }
}

/// Parses the spec, and points its error at the place in this file.
pub fn parse_spec(document: &TomlFile, text: &Spanned<String>) -> Result<Spec> {
    Spec::parse(text.get_ref()).map_err(|mut error| {
        let written = &document.text[text.span()];
        // TOML drops a line break right after the opening quotes, and `\n` adds no line here.
        let dropped = usize::from(written.get(3..4) == Some("\n"));
        let below = (error.line - 1 + dropped).min(written.matches('\n').count());
        error.line = document.line_at(text.span().start) + below;
        anyhow!("{}, {error}", document.path.display())
    })
}
