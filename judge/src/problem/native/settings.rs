//! `problem.toml` as it is written, and errors that point into it.

use std::{collections::BTreeMap, fmt::Display, path::PathBuf, time::Duration};

use anyhow::{Error, Result, anyhow};
use serde::{Deserialize, Deserializer, de};
use toml::Spanned;

use crate::{
    model::{Bytes, Verdict, parse_duration},
    problem::{Protocol, folder::did_you_mean},
    spec::{Shape, Spec},
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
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
    pub checker: Option<Program>,
    pub interactor: Option<Program>,
    pub validator: Option<Program>,
    #[serde(default)]
    pub generate: Vec<Generate>,
    #[serde(default)]
    pub subtask: Vec<Subtask>,
    #[serde(default)]
    pub labels: BTreeMap<Spanned<String>, Label>,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Profile {
    Boj,
    Icpc,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Compare {
    pub mode: Option<Mode>,
    pub float_tolerance: Option<Spanned<f64>>,
    #[serde(default)]
    pub ignore_case: bool,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Lines,
    Tokens,
    Exact,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Program {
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
pub struct Label {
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

/// A string without its quotes, or any other value as it is written.
pub fn plain(value: &toml::Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn time<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Duration>, D::Error> {
    parse_duration(&plain(&Deserialize::deserialize(deserializer)?))
        .map(Some)
        .map_err(de::Error::custom)
}

fn size<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Bytes>, D::Error> {
    plain(&Deserialize::deserialize(deserializer)?).parse().map(Some).map_err(de::Error::custom)
}

/// The text of a `problem.toml`; empty for a problem that has none.
#[derive(Default)]
pub struct Document {
    pub path: PathBuf,
    pub text: String,
}

impl Document {
    pub fn settings(&self) -> Result<Settings> {
        toml::from_str(&self.text).map_err(|error| {
            let line = self.line_at(error.span().map_or(0, |span| span.start));
            self.error_on_line(line, reword(error.message()))
        })
    }

    /// Runs `read` on a value, and points its error at the value's line.
    pub fn at<'v, T, U>(
        &self,
        value: &'v Spanned<T>,
        read: impl FnOnce(&'v T) -> Result<U>,
    ) -> Result<U> {
        read(value.get_ref()).map_err(|error| {
            self.error_on_line(self.line_at(value.span().start), format!("{error:#}"))
        })
    }

    /// Parses the spec, and points its error at the place in this file.
    pub fn spec(&self, text: &Spanned<String>) -> Result<Spec> {
        Spec::parse(text.get_ref()).map_err(|mut error| {
            let written = &self.text[text.span()];
            // TOML drops a line break right after the opening quotes, and `\n` adds no line here.
            let dropped = usize::from(written.get(3..4) == Some("\n"));
            let below = (error.line - 1 + dropped).min(written.matches('\n').count());
            error.line = self.line_at(text.span().start) + below;
            anyhow!("{}, {error}", self.path.display())
        })
    }

    fn line_at(&self, offset: usize) -> usize {
        1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
    }

    fn error_on_line(&self, line: usize, message: impl Display) -> Error {
        anyhow!("{}, line {line}: {message}", self.path.display())
    }
}

/// Serde lists every known name in backquotes, after the unknown one. The nearest helps more.
fn reword(message: &str) -> String {
    let names: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
    match &names[..] {
        [unknown, known @ ..] if message.starts_with("unknown field") => {
            format!("unknown key `{unknown}`{}", did_you_mean(unknown, known.iter().copied()))
        }
        [unknown, known @ ..] if message.starts_with("unknown variant") => {
            format!("unknown value `{unknown}`; use one of: {}", known.join(", "))
        }
        _ => message.replace("missing field", "missing key"),
    }
}
