//! ICPC packages of both generations. Each part is the inverse of one in `problem::icpc`.

mod data;
mod groups;
mod labels;
mod latex;
mod probes;
mod programs;
mod settings;
mod statement;
mod submissions;
mod validators;

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use serde_json::{Map, Value};

use self::validators::validator_script;
use super::{cases::Cases, draft::Draft};
use crate::{
    engine::Worker,
    model::Severity,
    problem::{Folder, Format, ICPC_FILE, Problem, yaml},
    text,
};

/// The keys of one YAML file.
type Keys = Map<String, Value>;

/// What each part writes from, and to.
struct Package<'a> {
    worker: Worker<'a>,
    problem: &'a Problem,
    folder: Folder,
    /// The problem's own `problem.yaml`, if it is an ICPC package already.
    original: Keys,
    cases: &'a Cases,
    draft: &'a Draft<'a>,
    legacy: bool,
}

/// Returns notes for the user.
pub fn write(
    worker: Worker<'_>,
    problem: &Problem,
    cases: &Cases,
    draft: &Draft<'_>,
    legacy: bool,
) -> Result<Vec<String>> {
    let folder = Folder::open(&problem.root)?;
    let original = (problem.format == Format::Icpc).then(|| yaml::read(&folder, ICPC_FILE));
    let original = original.transpose()?.unwrap_or_default();
    let package = Package { worker, problem, folder, original, cases, draft, legacy };

    package.write_input_validators()?;
    let mut notes = package.notes();
    package.write_output_validator()?;
    if let Some(grader) = &problem.custom_grader {
        package.write_program(&package.program(grader)?, "graders")?;
    }
    let titles = package.write_statement(&mut notes)?;
    let data = package.write_data(&package.groups()?)?;
    package.write_settings(&titles, &data)?;
    if let Some(include) = &problem.overlay {
        package.copy(include, Path::new("include"))?;
    }
    package.write_submissions(&data, &mut notes)?;
    if !legacy {
        package.write_probes()?;
    }
    Ok(notes)
}

impl Package<'_> {
    /// What the package will lack, though it is judged the same.
    fn notes(&self) -> Vec<String> {
        let problem = self.problem;
        let skipped = (problem.findings.iter())
            .filter(|it| it.severity == Severity::Skipped && validator_script(it).is_none());
        let mut notes: Vec<_> = skipped.map(|it| format!("left out: {}", it.message)).collect();
        let name = self.draft.out.file_stem().unwrap_or_default().as_encoded_bytes();
        let remarks = [
            (
                !name.iter().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit()),
                "Kattis takes a package only under a name of a-z and 0-9",
            ),
            (
                !self.draft.root.join("input_validators").exists(),
                "it has no input validator, which Kattis asks for; `judge spec --write` starts one",
            ),
            (
                self.legacy && !problem.probes.is_empty(),
                "left out: invalid_input, invalid_output and valid_output, which only --format icpc has",
            ),
            (problem.reference.is_none(), "it has no accepted solution, which Kattis asks for"),
            (
                problem.profile.as_deref() == Some("boj"),
                "a package has the same limits for every language, without BOJ's allowances",
            ),
        ];
        notes.extend(remarks.iter().filter(|it| it.0).map(|it| it.1.to_owned()));
        notes
    }

    fn write_yaml(&self, path: impl AsRef<Path>, keys: &Keys) -> Result<()> {
        match keys.is_empty() {
            true => Ok(()),
            false => self.draft.write(path, serde_saphyr::to_string(keys)?),
        }
    }

    /// Copies a file or a folder of the problem.
    fn copy(&self, from: &Path, to: &Path) -> Result<()> {
        self.folder.files_under(from)?.iter().try_for_each(|file| {
            let place: PathBuf = to.iter().chain(file.strip_prefix(from)?).collect();
            self.draft.write(place, read(file)?)
        })
    }
}

/// Cleaned, if it is text.
fn read(file: &Path) -> Result<Vec<u8>> {
    let bytes = fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
    let is_text =
        str::from_utf8(&bytes).is_ok_and(|it| !it.contains('\0') && !it.starts_with("%PDF"));
    Ok(if is_text { text::clean(&bytes) } else { bytes })
}

fn keys<const N: usize>(pairs: [(&str, Value); N]) -> Keys {
    let stated = pairs.into_iter().filter(|(_, value)| !value.is_null());
    stated.map(|(key, value)| (key.to_owned(), value)).collect()
}

/// Whole where it can be, since some keys take nothing else.
fn number(value: f64) -> Value {
    if value == (value as i64) as f64 { (value as i64).into() } else { value.into() }
}
