//! The judge's own format: pairs of files, and an optional `problem.toml`.

mod recipes;
mod settings;
mod submissions;
mod subtasks;

use std::{mem, path::PathBuf};

use anyhow::{Context, Error, Result, ensure};

use self::settings::{CompareMode, HelperTable, List, ProblemFile, Profile, parse_spec};
use super::{
    Bounds, FunctionGrader, Helper, Problem, Protocol, Source, UnusedProgram,
    folder::{Folder, plain_file_name},
    format::NATIVE_FILE,
    labels::is_program,
    pairs, probes,
};
use crate::text::{did_you_mean, visible};
use crate::{
    compare::{Layout, Rules, Tolerance},
    model::Limits,
    toml_file::TomlFile,
};

const LOCK_FILE: &str = "generated.lock";

/// What each part of the loader reads from.
struct Native<'a> {
    folder: &'a Folder,
    document: TomlFile,
    settings: ProblemFile,
}

pub fn load(folder: &Folder, binaries: &[(String, PathBuf)]) -> Result<Problem> {
    let document = folder.find(NATIVE_FILE)?.map(TomlFile::read).transpose()?.unwrap_or_default();
    let native = Native { folder, settings: document.parse()?, document };
    let Native { document, settings, .. } = &native;
    let file_name = |name: &Option<toml::Spanned<String>>| {
        name.as_ref().map(|name| document.at(name, |name| plain_file_name(name))).transpose()
    };
    let usual = Limits::default();
    let mut problem = Problem {
        limits: Limits {
            time: settings.time_limit.unwrap_or(usual.time),
            memory: settings.memory_limit.unwrap_or(usual.memory),
            output: settings.output_limit.unwrap_or(usual.output),
        },
        profile: settings.profile.map(|profile| match profile {
            Profile::Boj => "boj".to_owned(),
            Profile::Icpc => "icpc".to_owned(),
        }),
        raw_data: settings.binary,
        lock_file: Some(folder.find(LOCK_FILE)?.unwrap_or_else(|| folder.root.join(LOCK_FILE))),
        compare: native.compare()?,
        checkers: Vec::from_iter(native.helper(&settings.checker, true)?),
        interactor: native.helper(&settings.interactor, false)?,
        validators: Vec::from_iter(native.helper(&settings.validator, false)?),
        grader: native.grader()?,
        spec: settings.input.as_ref().map(|text| parse_spec(document, text)).transpose()?,
        input_file: file_name(&settings.input_file)?,
        output_file: file_name(&settings.output_file)?,
        ..folder.blank_problem()
    };
    pairs::load(folder, &mut problem)?;
    native.add_recipes(&mut problem)?;
    native.add_subtasks(&mut problem)?;
    native.add_objective(&mut problem)?;
    problem.cases =
        mem::take(&mut problem.cases).into_iter().map(|it| problem.with_points(it)).collect();
    problem.probes = probes::native(folder)?;
    native.add_submissions(&mut problem)?;
    native.add_reference(&mut problem, binaries)?;
    problem.unused = unused(folder, &problem)?;
    Ok(problem)
}

fn unused(folder: &Folder, problem: &Problem) -> Result<Vec<UnusedProgram>> {
    let mut unused = Vec::new();
    for entry in folder.list_sorted("")?.into_iter().filter(is_program) {
        let stem = entry.name.split('.').next().unwrap_or_default().to_ascii_lowercase();
        let is_grader = match stem.as_str() {
            "checker" | "check" | "spj" if problem.judges().next().is_none() => false,
            "grader" | "graders" if problem.grader.is_none() => true,
            _ => continue,
        };
        let is_named = problem.helpers().any(|it| it.path.starts_with(&entry.path));
        if !is_named && (entry.is_dir() || entry.name.contains('.')) {
            unused.push(UnusedProgram { name: visible(&entry.name), is_grader });
        }
    }
    Ok(unused)
}

impl Native<'_> {
    fn compare(&self) -> Result<Rules> {
        let compare = &self.settings.compare;
        let layout = match compare.mode {
            None if self.settings.profile == Some(Profile::Boj) => Layout::Boj,
            None if self.settings.binary => Layout::Exact,
            None | Some(CompareMode::Lines) => Layout::Lines,
            Some(CompareMode::Tokens) => Layout::Tokens,
            Some(CompareMode::Exact) => Layout::Exact,
        };
        let tolerance = compare.float_tolerance.as_ref().map(|tolerance| {
            self.document.at(tolerance, |&bound| Tolerance::either(bound).map_err(Error::msg))
        });
        Ok(Rules { layout, tolerance: tolerance.transpose()?, ignore_case: compare.ignore_case })
    }

    fn helper(&self, table: &Option<HelperTable>, is_checker: bool) -> Result<Option<Helper>> {
        let Some(HelperTable { program, protocol }) = table else { return Ok(None) };
        self.document.at(program, |path| {
            ensure!(
                is_checker || matches!(protocol, Protocol::Testlib | Protocol::Icpc),
                "the protocol of {path} must be testlib or icpc; the others are for checkers"
            );
            Ok(Some(Helper { source: self.folder.program(path)?, protocol: *protocol }))
        })
    }

    fn grader(&self) -> Result<Option<FunctionGrader>> {
        let read = |List(paths): &List<String>| {
            let mut files = Vec::new();
            for path in paths {
                files.extend(self.folder.files_under(&self.folder.require(path)?)?);
            }
            ensure!(!files.is_empty(), "the grader has no file; name one, like \"grader.cpp\"");
            Ok(FunctionGrader { files, task: self.folder.name() })
        };
        self.settings.grader.as_ref().map(|it| self.document.at(it, read)).transpose()
    }

    fn bounds(
        &self,
        written: &Option<toml::Spanned<List<String>>>,
        problem: &Problem,
    ) -> Result<Option<Bounds>> {
        let read = |List(texts): &List<String>| {
            let spec = problem
                .spec
                .as_ref()
                .context("`where` needs the `input` spec, whose names it uses")?;
            let list: Vec<_> = texts
                .iter()
                .map(|it| it.parse())
                .collect::<Result<_, String>>()
                .map_err(Error::msg)?;
            Ok(Bounds { spec: spec.within(&list)?, list })
        };
        written.as_ref().map(|it| self.document.at(it, read)).transpose()
    }

    fn add_reference(&self, problem: &mut Problem, binaries: &[(String, PathBuf)]) -> Result<()> {
        let binary = |name: &str| {
            let (_, path) = binaries.iter().find(|(known, _)| known == name)?;
            Some(Source { path: path.clone(), ..Source::default() })
        };
        let Some(reference) = &self.settings.reference else {
            let accepted = problem.submissions.iter().filter(|it| it.label.must_pass());
            let mut accepted = accepted.map(|it| it.source.clone());
            (problem.reference, problem.other_accepted) = match binary(&problem.name) {
                Some(namesake) => (Some(namesake), Vec::new()),
                None => (accepted.next(), accepted.collect()),
            };
            return Ok(());
        };
        problem.reference = Some(self.document.at(reference, |name| {
            if self.folder.find(name)?.is_some() {
                return self.folder.program(name);
            }
            binary(name).with_context(|| {
                let submitted = problem.submissions.iter().map(|it| it.name.as_str());
                let hint =
                    did_you_mean(name, binaries.iter().map(|it| it.0.as_str()).chain(submitted));
                format!("{name} is neither a file in the problem nor a binary in solutions/{hint}")
            })
        })?);
        Ok(())
    }
}
