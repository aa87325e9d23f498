//! The judge's own format: pairs of files, and an optional `problem.toml`.

mod recipes;
mod settings;
mod submissions;
mod subtasks;

use anyhow::{Result, bail, ensure};

use self::settings::{Mode, Profile, Program, Settings, parse_spec};
use super::{
    Helper, Problem, Protocol, Source, cargo,
    folder::{Folder, plain_file_name},
    labels, pairs,
    solution::users_source,
};
use crate::text::did_you_mean;
use crate::{
    compare::{Layout, Rules, Tolerance},
    document::Document,
    model::Limits,
};

pub const SETTINGS: &str = "problem.toml";
const LOCK_FILE: &str = "generated.lock";

/// What each part of the loader reads from.
struct Native<'a> {
    folder: &'a Folder,
    document: Document,
    settings: Settings,
}

pub fn load(folder: &Folder) -> Result<Problem> {
    let document =
        folder.read(SETTINGS)?.map(|(path, text)| Document { path, text }).unwrap_or_default();
    let native = Native { folder, settings: document.parse()?, document };
    let Native { document, settings, .. } = &native;
    let file_name = |name: &Option<toml::Spanned<String>>| {
        name.as_ref().map(|name| document.at(name, |name| plain_file_name(name))).transpose()
    };
    let cases = pairs::load(folder)?;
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
        new_cases: Some(pairs::place_for_new(folder, &cases)),
        cases,
        lock_file: Some(folder.find(LOCK_FILE)?.unwrap_or_else(|| folder.root.join(LOCK_FILE))),
        compare: native.compare()?,
        checkers: Vec::from_iter(native.helper(&settings.checker, true)?),
        interactor: native.helper(&settings.interactor, false)?,
        validators: Vec::from_iter(native.helper(&settings.validator, false)?),
        spec: settings.input.as_ref().map(|text| parse_spec(document, text)).transpose()?,
        input_file: file_name(&settings.input_file)?,
        output_file: file_name(&settings.output_file)?,
        ..folder.blank_problem()
    };
    native.add_recipes(&mut problem)?;
    problem.scoring = native.scoring(&problem)?;
    native.add_submissions(&mut problem)?;
    problem.reference = native.reference(&problem)?;
    Ok(problem)
}

impl Native<'_> {
    fn compare(&self) -> Result<Rules> {
        let compare = &self.settings.compare;
        let layout = match compare.mode {
            None if self.settings.profile == Some(Profile::Boj) => Layout::Boj,
            None if self.settings.binary => Layout::Exact,
            None | Some(Mode::Lines) => Layout::Lines,
            Some(Mode::Tokens) => Layout::Tokens,
            Some(Mode::Exact) => Layout::Exact,
        };
        let tolerance = compare.float_tolerance.as_ref().map(|tolerance| {
            self.document.at(tolerance, |&bound| {
                ensure!(bound.is_finite() && bound >= 0.0, "a tolerance is 0 or more, like 1e-6");
                Ok(Tolerance { absolute: bound, relative: bound })
            })
        });
        Ok(Rules { layout, tolerance: tolerance.transpose()?, ignore_case: compare.ignore_case })
    }

    fn helper(&self, table: &Option<Program>, is_checker: bool) -> Result<Option<Helper>> {
        let Some(Program { program, protocol }) = table else { return Ok(None) };
        self.document.at(program, |path| {
            ensure!(
                is_checker || matches!(protocol, Protocol::Testlib | Protocol::Icpc),
                "the protocol of {path} must be testlib or icpc; the others are for checkers"
            );
            Ok(Some(Helper { source: self.folder.program(path)?, protocol: *protocol }))
        })
    }

    fn reference(&self, problem: &Problem) -> Result<Option<Source>> {
        // A `solutions/` inside the problem came with it, and is not the user's own.
        let outside = self.folder.real_root.parent().unwrap_or(&self.folder.real_root);
        let binaries = cargo::nearest_solutions(outside)?;
        let binary = |name: &str| {
            let binary = binaries.iter().find(|(known, _)| known == name);
            binary.map(|(_, path)| users_source(path, self.folder)).transpose()
        };
        let Some(reference) = &self.settings.reference else {
            return Ok(binary(&problem.name)?.or(labels::first_accepted(&problem.submissions)));
        };
        self.document.at(reference, |name| {
            if self.folder.find(name)?.is_some() {
                return self.folder.program(name).map(Some);
            }
            if let Some(source) = binary(name)? {
                return Ok(Some(source));
            }
            let submitted = problem.submissions.iter().map(|it| it.name.as_str());
            let hint = did_you_mean(name, binaries.iter().map(|it| it.0.as_str()).chain(submitted));
            bail!("{name} is neither a file in the problem nor a binary in solutions/{hint}")
        })
    }
}
