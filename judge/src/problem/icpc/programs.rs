//! A package's validators, and what all of its programs have in common.

use std::path::Path;

use anyhow::{Result, ensure};
use bstr::ByteSlice;

use super::{Package, data::DataFolder};
use crate::{
    model::{Finding, Severity},
    problem::{Helper, Problem, Protocol, Source, folder::Entry, labels::is_program},
    text,
};

impl Package<'_> {
    /// Adds what the package says of any of its programs.
    pub(super) fn complete(&self, source: Source) -> Result<Source> {
        let files = self.folder.files_under(&source.path)?;
        let language = files.iter().find_map(|file| python_version(file));
        Ok(Source { language, constants: self.settings.constants.clone(), ..source })
    }

    fn helper(&self, path: &Path) -> Result<Helper> {
        let source = self.complete(self.folder.program(self.folder.relative(path))?)?;
        Ok(Helper { source: Source { scripted: true, ..source }, protocol: Protocol::Icpc })
    }

    fn programs_in(&self, folder: &str) -> Result<Vec<Entry>> {
        Ok(self.folder.list_sorted(folder)?.into_iter().filter(is_program).collect())
    }

    pub(super) fn add_output_validators(&self, problem: &mut Problem) -> Result<()> {
        let paths: Vec<_> = match &self.programs_in("output_validator")?[..] {
            [] => self.programs_in("output_validators")?.into_iter().map(|it| it.path).collect(),
            [only] if only.is_dir() => vec![only.path.clone()],
            _ => vec![self.folder.root.join("output_validator")],
        };
        let (shown, interactive) = (self.folder.root.display(), self.settings.is("interactive"));
        let declared = interactive || self.settings.is("custom");
        ensure!(
            !declared || !paths.is_empty(),
            "{shown} declares an output validator but has none"
        );
        if self.settings.legacy && !declared && !paths.is_empty() {
            let note = "the output validator is not used, since `validation` is not `custom`";
            problem.findings.push(Finding::new("checker", Severity::Note, note));
            return Ok(());
        }
        problem.checkers = paths.iter().map(|path| self.helper(path)).collect::<Result<_>>()?;
        if interactive {
            ensure!(paths.len() == 1, "{shown} is interactive, so it needs exactly one validator");
            problem.interactor = problem.checkers.pop();
        }
        Ok(())
    }

    pub(super) fn add_input_validators(
        &self,
        data: &DataFolder,
        problem: &mut Problem,
    ) -> Result<()> {
        let mut entries = self.programs_in("input_validators")?;
        entries.extend(self.programs_in("input_format_validators")?);
        let cases = data.cases();
        for entry in entries {
            // A case has one list of arguments, which all of its validators get.
            let first = problem.validators.first().map(|first| &first.source.path);
            let differs = |first: &Path| {
                let mut settings = cases.iter().map(|(_, settings)| settings);
                settings.any(|it| it.validator_args(first) != it.validator_args(&entry.path))
            };
            let reason = if entry.name.ends_with(".viva") || entry.name.ends_with(".ctd") {
                "needs an interpreter of its own"
            } else if first.is_some_and(|first| differs(first)) {
                "takes other arguments than the first validator"
            } else {
                problem.validators.push(self.helper(&entry.path)?);
                continue;
            };
            let file = entry.path.display().to_string();
            let finding = Finding::new("inputs", Severity::Skipped, format!("{file} {reason}"));
            problem.findings.push(Finding { file: Some(file), ..finding });
        }
        Ok(())
    }
}

/// Set where `.py` alone would not say which Python it is.
fn python_version(file: &Path) -> Option<String> {
    let code = match file.extension()?.to_str()? {
        "py2" => "python2",
        "py3" => "python3",
        "py" => {
            let source = text::read_document(file).ok()?;
            let shebang = source.lines().next()?.strip_prefix(b"#!")?;
            shebang.contains_str("python2").then_some("python2")?
        }
        _ => return None,
    };
    Some(language_key(code))
}

/// The language table's key for one of the format's language codes.
pub fn language_key(code: &str) -> String {
    match code {
        "python3" | "python3numpy" => "python",
        "cgmp" => "c",
        "cppgmp" => "cpp",
        "bash" => "shell",
        same => same,
    }
    .to_owned()
}
