//! The cph extension of VS Code keeps a source's cases in `.cph/NAME_HASH.prob` beside it.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;

use super::{Suite, SuiteCase};
use crate::{
    problem::{
        Folder,
        yaml::{duration, size},
    },
    text::read_text,
};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Saved {
    interactive: Option<bool>,
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    custom_checker_path: Option<String>,
    tests: Vec<Test>,
}

#[derive(Deserialize)]
struct Test {
    input: String,
    output: String,
}

/// The hash is of where the source once was, so any will do, and the latest is taken.
pub fn find(folder: &Folder, source: &Path) -> Result<Option<PathBuf>> {
    let is_beside = source.canonicalize().is_ok_and(|it| it.parent() == Some(&folder.real_root));
    let (Some(name), Some(home)) = (source.file_name(), folder.find(".cph")?.filter(|_| is_beside))
    else {
        return Ok(None);
    };
    let is_its = |file: &str| {
        let stated = file.strip_suffix(".prob").and_then(|it| it.rsplit_once('_'));
        // Older versions start the name with a dot.
        stated.is_some_and(|(stated, _)| name == stated.trim_prefix('.'))
    };
    let files = home.read_dir()?.flatten().filter(|it| is_its(&it.file_name().to_string_lossy()));
    let latest = files.max_by_key(|it| it.metadata().and_then(|it| it.modified()).ok());
    latest.map(|it| folder.require(Path::new(".cph").join(it.file_name()))).transpose()
}

pub fn read(_: &Folder, file: &Path) -> Result<Suite> {
    let saved: Saved = serde_json::from_str(&read_text(file)?)?;
    let case = |Test { input, output }| SuiteCase {
        name: String::new(),
        input,
        answer: Some(output).filter(|it| !it.trim().is_empty()),
        compare: None,
    };
    Ok(Suite {
        time: saved.time_limit.and_then(|it| duration(it, "ms").ok()),
        memory: saved.memory_limit.and_then(|it| size(it, "MiB").ok()),
        needs_program: saved.interactive == Some(true)
            || saved.custom_checker_path.is_some_and(|it| !it.trim().is_empty()),
        cases: saved.tests.into_iter().map(case).collect(),
        ..Suite::default()
    })
}
