//! ICPC packages, as Kattis and DOMjudge use them: the legacy format and 2025-09.
//!
//! Real packages mix the two, so each part reads both spellings, and the declared version only
//! decides where their meanings differ.

mod data;
mod flags;
mod group_settings;
mod groups;
mod labels;
mod programs;
mod settings;
mod submissions;

use anyhow::{Context, Result, ensure};

use self::settings::PackageSettings;
use super::{Problem, folder::Folder, labels::first_accepted};
use crate::model::{Finding, Severity};

/// What each part of the loader reads from.
struct Package<'a> {
    folder: &'a Folder,
    settings: PackageSettings,
}

pub fn load(folder: &Folder) -> Result<Problem> {
    let package = Package { folder, settings: PackageSettings::read(folder)? };
    let mut problem = Problem {
        profile: Some("icpc".to_owned()),
        standard: Some("cpp23".to_owned()),
        raw_data: true,
        constants: package.settings.constants.clone(),
        overlay: folder.find("include")?.filter(|include| include.is_dir()),
        ..folder.blank_problem()
    };
    if let Some(include) = &problem.overlay {
        folder.files_under(include)?;
    }
    let shown = folder.root.display();
    package.add_output_validators(&mut problem)?;
    let data = package.read_data(&mut problem.findings)?;
    package.add_input_validators(&mut problem)?;
    package.add_cases(&data, &mut problem)?;
    package.add_scoring(&data, &mut problem).with_context(|| format!("cannot score {shown}"))?;
    package.add_submissions(&data, &mut problem)?;
    problem.reference = first_accepted(&problem.submissions);
    (package.settings.set_limits(&mut problem))
        .with_context(|| format!("cannot use the limits of {shown}"))?;

    if !problem.cases.iter().any(|case| case.name.starts_with("secret/")) {
        ensure!(
            folder.find("generators/generators.yaml")?.is_none(),
            "the cases of {shown} are not generated yet; run `bt generate` there first"
        );
        problem.findings.push(Finding::new("cases", Severity::Note, "data/secret holds no case"));
    }
    Ok(problem)
}
