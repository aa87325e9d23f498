//! TOML files that people write, with errors that point into them.

use std::{fmt::Display, path::PathBuf, time::Duration};

use anyhow::{Error, Result, anyhow, ensure};
use serde::{Deserialize, Deserializer, de};
use toml::Spanned;

use crate::{
    model::{Bytes, parse_duration},
    text::{did_you_mean, read_text},
};

const SIZE_LIMIT: Bytes = Bytes::mib(4);
const MESSAGE_CHARACTERS: usize = 500;

/// A string without its quotes, or any other value as it is written.
pub fn plain(value: &toml::Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

pub fn time<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Duration>, D::Error> {
    parse_duration(&plain(&Deserialize::deserialize(deserializer)?))
        .map(Some)
        .map_err(de::Error::custom)
}

pub fn size<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Bytes>, D::Error> {
    plain(&Deserialize::deserialize(deserializer)?).parse().map(Some).map_err(de::Error::custom)
}

/// The text of a TOML file; empty for one that does not exist.
#[derive(Default)]
pub struct TomlFile {
    pub path: PathBuf,
    pub text: String,
}

impl TomlFile {
    pub fn read(path: PathBuf) -> Result<Self> {
        let text = read_text(&path)?;
        ensure!(
            text.len() as u64 <= SIZE_LIMIT.0,
            "{} is larger than {SIZE_LIMIT}, the most that is read",
            path.display()
        );
        Ok(Self { text, path })
    }

    pub fn parse<T: de::DeserializeOwned>(&self) -> Result<T> {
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

    pub fn line_at(&self, offset: usize) -> usize {
        1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
    }

    fn error_on_line(&self, line: usize, message: impl Display) -> Error {
        anyhow!(
            "{}, line {line}: {:.MESSAGE_CHARACTERS$}",
            self.path.display(),
            message.to_string()
        )
    }
}

/// Serde lists every known name in backquotes, after the unknown one. The nearest helps more.
fn reword(message: &str) -> String {
    let names: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
    match &names[..] {
        [unknown, known @ ..] if message.starts_with("unknown field") => {
            // The docs call the value of `input` a spec.
            let meant = if *unknown == "spec" { "input" } else { unknown };
            format!("unknown key `{unknown}`{}", did_you_mean(meant, known.iter().copied()))
        }
        [unknown, known @ ..] if message.starts_with("unknown variant") => {
            format!("unknown value `{unknown}`; use one of: {}", known.join(", "))
        }
        _ => message.replace("missing field", "missing key"),
    }
}
