//! The committed hashes of a problem's generated cases.

use std::{collections::BTreeMap, io::Write, path::Path};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::{
    cache::Key,
    document::Document,
    draft::draft_beside,
    model::{Finding, Severity},
};

const VERSION: u32 = 1;
const HEADING: &str =
    "# BLAKE3 hashes of the generated cases. `judge gen` writes this file; commit it.\n";

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pin {
    pub input: Key,
    pub answer: Option<Key>,
}

impl Pin {
    /// Which part is not what was pinned. A pin made before the problem had a reference says
    /// nothing of the answer.
    pub fn change(&self, now: &Self) -> Option<&'static str> {
        let answer_changed = self.answer.is_some() && self.answer != now.answer;
        (self.input != now.input).then_some("input").or(answer_changed.then_some("answer"))
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pins(pub BTreeMap<String, Pin>);

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    #[serde(default)]
    cases: BTreeMap<String, Pin>,
}

impl Pins {
    /// Empty if the file does not exist.
    pub fn read(path: &Path) -> Result<Self> {
        if !path.exists() {
            return Ok(Self::default());
        }
        let Stored { version, cases } = Document::read(path.to_owned())?.parse()?;
        ensure!(
            version <= VERSION,
            "{} was written by a newer judge; upgrade this one",
            path.display()
        );
        Ok(Self(cases))
    }

    /// Says which of the cases just generated have changed, if any have.
    pub fn drift(&self, generated: &Self, problem: &Path, file: Option<&Path>) -> Option<Finding> {
        let change =
            |(name, now)| Some(format!("the {} of {name}", self.0.get(name)?.change(now)?));
        let changed: Vec<_> = generated.0.iter().filter_map(change).collect();
        let (named, rest) = changed.split_at(changed.len().min(3));
        let message = format!(
            "generated cases no longer match their hashes: {}{}\n\
             A generator, the spec or the reference has changed. If that is meant, run: judge gen {} --accept",
            named.join(", "),
            if rest.is_empty() { String::new() } else { format!(", and {} more", rest.len()) },
            shlex::try_quote(&problem.display().to_string()).unwrap_or_default()
        );
        let file = file.map(|file| file.display().to_string());
        (!changed.is_empty())
            .then(|| Finding { file, ..Finding::new("hashes", Severity::Failed, message) })
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        let body = toml::to_string(&Stored { version: VERSION, cases: self.0.clone() })?;
        let write = || {
            let mut draft = draft_beside(path)?;
            draft.write_all([HEADING, &body].concat().as_bytes())?;
            anyhow::Ok(draft.persist(path)?)
        };
        write().map(drop).with_context(|| format!("cannot write {}", path.display()))
    }
}
