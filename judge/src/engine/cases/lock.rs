//! `generated.lock`: the committed hashes of a problem's generated cases.

use std::{collections::BTreeMap, io::Write, path::Path};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::{
    atomic_file::draft_beside,
    cache::Key,
    model::{Finding, Severity},
    problem::Problem,
    text::some_of,
    toml_file::TomlFile,
};

const VERSION: u32 = 1;
const HEADING: &str =
    "# BLAKE3 hashes of the generated cases. `judge gen` writes this file; commit it.\n";

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CaseHashes {
    pub input: Key,
    pub answer: Option<Key>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lock(pub BTreeMap<String, CaseHashes>);

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    #[serde(default)]
    cases: BTreeMap<String, CaseHashes>,
}

impl Lock {
    /// Empty if the problem has none yet.
    pub fn of(problem: &Problem) -> Result<Self> {
        let Some(path) =
            problem.lock_file.as_ref().filter(|it| !problem.recipes.is_empty() && it.exists())
        else {
            return Ok(Self::default());
        };
        let Stored { version, cases } = TomlFile::read(path.to_owned())?.parse()?;
        ensure!(
            version <= VERSION,
            "{} was written by a newer judge; upgrade this one",
            path.display()
        );
        Ok(Self(cases))
    }

    /// Which part of a case just generated is not what is locked. Hashes from before the problem
    /// had a reference say nothing of the answer.
    pub fn change(&self, generated: &Self, case: &str) -> Option<&'static str> {
        let (then, now) = (self.0.get(case)?, generated.0.get(case)?);
        let answer_changed = then.answer.is_some() && then.answer != now.answer;
        (then.input != now.input).then_some("input").or(answer_changed.then_some("answer"))
    }

    /// Says which of the cases just generated have changed, if any have.
    pub fn drift(&self, generated: &Self, problem: &Problem) -> Option<Finding> {
        let change =
            |name: &String| Some(format!("the {} of {name}", self.change(generated, name)?));
        let changed: Vec<_> = generated.0.keys().filter_map(change).collect();

        let message = format!(
            "generated cases no longer match their hashes: {}\n\
             A generator, the spec or the reference has changed. If that is meant, run: judge gen {} --accept",
            some_of(&changed),
            shlex::try_quote(&problem.root.display().to_string()).unwrap_or_default()
        );
        let file = problem.lock_file.as_ref().map(|file| file.display().to_string());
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
