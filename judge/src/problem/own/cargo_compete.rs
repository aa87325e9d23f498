//! cargo-compete keeps the cases of `src/bin/NAME.rs` in `testcases/NAME.yml`. Those that it downloads
//! to `testcases/NAME/` are plain pairs of files.

use std::path::{Path, PathBuf};

use anyhow::{Error, Result, bail};
use serde::Deserialize;
use serde_json::Value;

use super::{Suite, SuiteCase};
use crate::{
    compare::{Layout, Rules, Tolerance},
    model::parse_duration,
    problem::{Folder, yaml},
};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Written {
    r#type: String,
    timelimit: Option<String>,
    r#match: Value,
    cases: Vec<WrittenCase>,
    extend: Vec<Value>,
}

#[derive(Deserialize)]
struct WrittenCase {
    name: Option<String>,
    r#in: String,
    out: Option<String>,
    #[serde(default)]
    r#match: Value,
}

pub fn find(folder: &Folder, source: &Path, name: &str) -> Result<Option<PathBuf>> {
    let is_inside = source.canonicalize().is_ok_and(|it| it.starts_with(&folder.real_root));
    match is_inside && folder.root.join("Cargo.toml").is_file() {
        true => folder.find(format!("testcases/{name}.yml")),
        false => Ok(None),
    }
}

pub fn read(folder: &Folder, file: &Path) -> Result<Suite> {
    let written: Written = yaml::read(folder, folder.relative(file))?;
    let has_checker = |it: &Value| it.get("Checker").is_some();
    let needs_program = written.r#type == "Interactive"
        || has_checker(&written.r#match)
        || written.cases.iter().any(|it| has_checker(&it.r#match));
    let case = |case: WrittenCase| {
        let (name, compare) = (case.name.unwrap_or_default(), rules(&case.r#match)?);
        Ok(SuiteCase { name, input: case.r#in, answer: case.out, compare })
    };
    // Such as `2s 500ms`.
    let time = written.timelimit.map(|it| it.split_whitespace().map(parse_duration).sum());
    let own = file.file_stem().unwrap_or_default();
    let is_found =
        |it: &&Value| it["path"].as_str().is_some_and(|it| own == it.trim_start_matches("./"));
    let note = format!(
        "only the `extend` of testcases/{}/ is judged, and {} has another",
        own.display(),
        file.display()
    );
    Ok(Suite {
        time: time.transpose().map_err(|it: String| Error::msg(it))?,
        memory: None,
        compare: rules(&written.r#match)?,
        needs_program,
        notes: Vec::from_iter((!written.extend.iter().all(|it| is_found(&it))).then_some(note)),
        cases: written.cases.into_iter().map(case).collect::<Result<_>>()?,
    })
}

fn rules(written: &Value) -> Result<Option<Rules>> {
    let error = |key| yaml::plain(&written["Float"][key]).parse().unwrap_or(0.0);
    let (layout, tolerance) = match written.as_str() {
        Some("Exact") => (Layout::Exact, None),
        Some("Lines") => (Layout::Lines, None),
        Some("SplitWhitespace") => (Layout::Tokens, None),
        _ if written.get("Float").is_some() => {
            let (absolute, relative) = (error("absolute_error"), error("relative_error"));
            (Layout::Tokens, Some(Tolerance { absolute, relative }))
        }
        _ if written.is_null() || written.get("Checker").is_some() => return Ok(None),
        _ => bail!("`match` is Exact, Lines, SplitWhitespace, Float or Checker, and not {written}"),
    };
    Ok(Some(Rules { layout, tolerance, ignore_case: false }))
}
