//! Commands with `{placeholders}`, and the patterns that find a source's other files.

use std::{ffi::OsString, sync::OnceLock};

use regex_lite::Regex;
use serde::{Deserialize, Serialize};

/// Split into words as a shell would, once and before any value is filled in. No shell ever runs,
/// so a file's name stays one word whatever it holds.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(try_from = "String")]
pub struct Template(Vec<String>);

/// A placeholder's name and its words. One that is not a single word must stand alone.
pub type Values<'a> = &'a [(&'a str, Vec<OsString>)];

impl TryFrom<String> for Template {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        shlex::split(&text).map(Self).ok_or("a quote in this command is never closed")
    }
}

impl Template {
    pub fn words(&self) -> impl Iterator<Item = OsString> {
        self.0.iter().map(OsString::from)
    }

    /// The program that the command starts with, unless that is something built.
    pub fn tool(&self) -> Option<&str> {
        self.0.first().map(String::as_str).filter(|word| !word.starts_with('{'))
    }

    pub fn mentions(&self, placeholder: &str) -> bool {
        self.0.iter().any(|word| word.contains(placeholder))
    }

    pub fn expand(&self, values: Values<'_>) -> Vec<OsString> {
        let expand = |word: &String| match placeholder(word, values) {
            Some((words, "")) => words.to_vec(),
            _ => vec![fill(word, values)],
        };
        self.0.iter().flat_map(expand).collect()
    }
}

/// Fills in one word. Braces that name no placeholder stay as they are.
pub fn fill(mut word: &str, values: Values<'_>) -> OsString {
    let mut filled = OsString::new();
    while let Some(brace) = word.find('{') {
        filled.push(&word[..brace]);
        word = match placeholder(&word[brace..], values) {
            Some(([value], rest)) => {
                filled.push(value);
                rest
            }
            _ => {
                filled.push("{");
                &word[brace + 1..]
            }
        };
    }
    filled.push(word);
    filled
}

/// The value of the placeholder that `text` starts with, and the text after it.
fn placeholder<'t, 'v>(text: &'t str, values: Values<'v>) -> Option<(&'v [OsString], &'t str)> {
    let (name, rest) = text.strip_prefix('{')?.split_once('}')?;
    values.iter().find(|(known, _)| *known == name).map(|(_, words)| (words.as_slice(), rest))
}

/// A regular expression, compiled when first used: most runs need only one language's.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(from = "String", into = "String")]
pub struct Pattern(String, OnceLock<Result<Regex, regex_lite::Error>>);

impl From<String> for Pattern {
    fn from(text: String) -> Self {
        Self(text, OnceLock::new())
    }
}

impl From<Pattern> for String {
    fn from(pattern: Pattern) -> Self {
        pattern.0
    }
}

impl Pattern {
    pub fn regex(&self) -> anyhow::Result<&Regex> {
        (self.1.get_or_init(|| Regex::new(&self.0)).as_ref()).map_err(|error| {
            anyhow::anyhow!("the pattern `{}` in the config file is wrong: {error}", self.0)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_never_split_or_expanded_again() {
        let template =
            Template::try_from("cc {flags} -o {out}/main '{ x }' {source}".to_owned()).unwrap();
        let values = [
            ("flags", vec!["-O2".into(), "-g".into()]),
            ("out", vec!["{source}".into()]),
            ("source", vec!["a $b \"c\".cpp".into()]),
        ];
        assert_eq!(
            template.expand(&values),
            ["cc", "-O2", "-g", "-o", "{source}/main", "{ x }", "a $b \"c\".cpp"]
        );
    }
}
