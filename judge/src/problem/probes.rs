//! The folders of inputs and outputs that test a problem's validators and checker.

use anyhow::Result;

use super::{Case, Probe, TEST_FOLDERS, folder::Folder};

pub const FOLDERS: [&str; 3] = ["invalid_input", "invalid_output", "valid_output"];

/// A case of one of the [`FOLDERS`]. The output to be checked lies beside its input.
pub fn of(folder: &Folder, kind: &str, case: Case) -> Result<Probe> {
    let output = case.input.with_extension("out");
    let output = kind.ends_with("output").then(|| folder.require(folder.relative(&output)));
    Ok(Probe { output: output.transpose()?, is_valid: kind.starts_with("valid"), case })
}

/// They may lie in the problem's own folder, or among its tests.
pub fn native(folder: &Folder) -> Result<Vec<Probe>> {
    let mut probes = Vec::new();
    for (parent, kind) in
        ["."].iter().chain(&TEST_FOLDERS).flat_map(|it| FOLDERS.map(|kind| (it, kind)))
    {
        let Some(path) = folder.find(format!("{parent}/{kind}"))? else { continue };
        for input in folder.files_under(&path)? {
            if input.extension().is_some_and(|it| it == "in") {
                let name =
                    format!("{kind}/{}", input.strip_prefix(&path)?.with_extension("").display());
                let answer = folder.find(folder.relative(&input.with_extension("ans")))?;
                probes.push(of(folder, kind, Case { name, input, answer, ..Case::default() })?);
            }
        }
    }
    Ok(probes)
}
