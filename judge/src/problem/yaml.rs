//! The YAML files of packages, read as leniently as their own tools read them.

use std::{fmt::Display, path::Path, time::Duration};

use anyhow::{Error, Result, anyhow, ensure};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;
use serde_saphyr::DuplicateKeyPolicy;

use super::folder::Folder;
use crate::{
    model::{Bytes, parse_duration},
    text::DOCUMENT_LIMIT,
};

/// A file that is absent or empty has the defaults.
pub fn read<T: DeserializeOwned + Default>(
    folder: &Folder,
    relative: impl AsRef<Path>,
) -> Result<T> {
    read_with(folder, relative, &[])
}

/// [`read`], with each `{{name}}` replaced first.
pub fn read_with<T: DeserializeOwned + Default>(
    folder: &Folder,
    relative: impl AsRef<Path>,
    constants: &[(String, String)],
) -> Result<T> {
    let Some((path, mut text)) = folder.read(relative)? else { return Ok(T::default()) };
    for (name, value) in constants {
        let pattern = format!("{{{{{name}}}}}");
        let grown = text.len() + text.matches(&pattern).count() * value.len();
        ensure!(
            grown as u64 <= DOCUMENT_LIMIT.0,
            "constants make {} larger than {DOCUMENT_LIMIT}",
            path.display()
        );
        text = text.replace(&pattern, value);
    }
    let options = serde_saphyr::options! {
        duplicate_keys: DuplicateKeyPolicy::LastWins,
        strict_booleans: true,
        with_snippet: false,
    };
    let shown = path.display();
    let parsed: Option<T> =
        serde_saphyr::from_str_with_options(&text, options).map_err(|error| match error {
            serde_saphyr::Error::MultipleDocuments { .. } => {
                anyhow!("{shown} holds more than one YAML document; remove the `---` between them")
            }
            _ => anyhow!(
                "cannot read {shown}: {}",
                error.render_with_formatter(&serde_saphyr::UserMessageFormatter)
            ),
        })?;
    Ok(parsed.unwrap_or_default())
}

/// A number, with or without quotes.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub struct Number(pub f64);

impl TryFrom<String> for Number {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.trim()
            .replace('_', "")
            .parse()
            .map(Self)
            .map_err(|_| format!("{text:?} is not a number; write it with no unit"))
    }
}

/// A scalar as a program would be given it.
pub fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// The items of a list, or the words of a scalar.
pub fn words(value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::Array(items) => items.iter().map(plain).collect(),
        scalar => plain(scalar).split_whitespace().map(str::to_owned).collect(),
    }
}

/// A time that a package gives as a bare number of `unit`.
pub fn duration(number: impl Display, unit: &str) -> Result<Duration> {
    parse_duration(&format!("{number}{unit}")).map_err(Error::msg)
}

/// A size that a package gives as a bare number of `unit`.
pub fn size(number: impl Display, unit: &str) -> Result<Bytes> {
    format!("{number}{unit}").parse().map_err(Error::msg)
}
