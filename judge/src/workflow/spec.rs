//! `spec --write`: puts a spec in problem.toml.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::{settings_file::SettingsFile, store::Undo};
use crate::{
    problem::{NATIVE_FILE, Problem},
    run::{contents, sealed_copy},
    spec::{Spec, tidy},
};

pub fn write(problem: &Problem, spec: &Spec) -> Result<PathBuf> {
    let root = problem.root.display();
    ensure!(
        !problem.is_package(),
        "{root} is a package from another tool, and is never written to"
    );
    ensure!(problem.spec.is_none(), "{root} has an input spec already; edit it in {NATIVE_FILE}");
    for case in &problem.cases {
        // Samples often come with stray spaces, which are for `verify` to report.
        let input = tidy(&contents(&sealed_copy(&case.input, problem.raw_data)?)?);
        spec.validate(input.as_bytes()).with_context(|| {
            format!("nothing was written, since the spec would reject {}", case.input.display())
        })?;
    }
    let (mut settings, mut undo) = (SettingsFile::read(problem)?, Undo::default());
    settings.add_spec(spec)?;
    settings.write(&mut undo)?;
    undo.keep();
    Ok(problem.root.join(NATIVE_FILE))
}
