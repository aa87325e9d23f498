//! A package's validators, and what all of its programs have in common.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use bstr::ByteSlice;

use super::Package;
use crate::{
    model::{Finding, Severity},
    problem::{Helper, Problem, Protocol, Source, folder::Entry, labels::is_program},
    text,
};

impl Package<'_> {
    /// Adds what the package says of any of its programs.
    pub(super) fn complete(&self, source: Source) -> Result<Source> {
        let files = self.folder.files_under(&source.path)?;
        let language = files.iter().any(|file| is_python2(file)).then(|| "python2".to_owned());
        let constants = self.settings.constants.clone();
        Ok(Source { language, constants, brings_files: true, ..source })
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
        let needs_one = interactive || self.settings.is("multi-pass");
        let declared = needs_one || self.settings.is("custom");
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
        ensure!(
            !needs_one || paths.len() == 1,
            "{shown} is interactive or multi-pass, so it needs exactly one output validator"
        );
        if interactive {
            problem.interactor = problem.checkers.pop();
        }
        Ok(())
    }

    pub(super) fn custom_grader(&self) -> Result<Source> {
        let [only] = &self.programs_in("graders")?[..] else {
            bail!("`grading: custom` needs exactly one program in graders/")
        };
        Ok(self.helper(&only.path)?.source)
    }

    pub(super) fn add_input_validators(&self, problem: &mut Problem) -> Result<()> {
        let mut entries = self.programs_in("input_validators")?;
        entries.extend(self.programs_in("input_format_validators")?);
        for entry in entries {
            if entry.name.ends_with(".viva") {
                let file = entry.path.display().to_string();
                let message = format!("{file} needs an interpreter of its own");
                let finding = Finding::new("inputs", Severity::Skipped, message);
                problem.findings.push(Finding { file: Some(file), ..finding });
            } else {
                problem.validators.push(self.helper(&entry.path)?);
            }
        }
        Ok(())
    }
}

fn is_python2(file: &Path) -> bool {
    let says_so = |source: Vec<u8>| {
        source.lines().next().is_some_and(|it| it.starts_with(b"#!") && it.contains_str("python2"))
    };
    file.extension()
        .is_some_and(|it| it == "py2" || it == "py" && text::read_document(file).is_ok_and(says_so))
}
