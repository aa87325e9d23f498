//! Library Checker's problems, which `info.toml` describes. All but their examples are generated.

use std::{
    collections::{BTreeMap, HashSet},
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::{
    Case, FunctionGrader, Helper, Maker, Problem, Protocol, Recipe, Source, Submission,
    folder::Folder,
    format::LIBRARY_CHECKER_FILE,
    labels::{self, CRASHED, WRONG},
    yaml::duration,
};
use crate::{
    model::{Bytes, Label, Limits, Verdict},
    paths::from_here,
    toml_file::TomlFile,
};

const REFERENCE: &str = "sol/correct.cpp";
const MOST_CASES: usize = 10_000;

#[derive(Deserialize)]
struct Info {
    timelimit: f64,
    checker: Option<String>,
    verifier: Option<String>,
    tests: Vec<Tests>,
    #[serde(default)]
    solutions: Vec<Solution>,
    #[serde(default)]
    params: BTreeMap<String, toml::Value>,
}

#[derive(Deserialize)]
struct Tests {
    name: String,
    number: u16,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Solution {
    name: String,
    expect: Option<String>,
    allow_wa: bool,
    allow_re: bool,
    allow_tle: bool,
    function: bool,
}

/// What each part of the loader reads from.
struct Package<'a> {
    folder: &'a Folder,
    /// The repository's own headers.
    common: PathBuf,
    params: String,
}

pub fn load(folder: &Folder) -> Result<Problem> {
    let file = TomlFile::read(folder.require(LIBRARY_CHECKER_FILE)?)?;
    let info = file.parse()?;
    read(folder, &info).with_context(|| format!("cannot use {}", file.path.display()))
}

fn read(folder: &Folder, info: &Info) -> Result<Problem> {
    let package = Package { folder, common: common_folder(folder)?, params: params(info)? };
    let helper = |stated: &Option<String>, usual| {
        let source = package.source(stated.as_deref().unwrap_or(usual))?;
        anyhow::Ok(vec![Helper { source, protocol: Protocol::Testlib }])
    };
    let reference = package.source(REFERENCE)?;
    let (memory, output) = (Bytes::mib(1024), Bytes::mib(1024));
    let mut problem = Problem {
        limits: Limits { time: duration(info.timelimit, "s")?, memory, output },
        // Its own tools give generators all the time that they take.
        helper_limits: Limits { time: Duration::from_secs(60), ..Limits::HELPER },
        checkers: helper(&info.checker, "checker.cpp")?,
        validators: helper(&info.verifier, "verifier.cpp")?,
        reference: Some(reference.clone()),
        submissions: vec![labels::submission(REFERENCE.to_owned(), reference, Label::accepted())],
        ..folder.blank_problem()
    };
    package.add_cases(&info.tests, &mut problem)?;
    for solution in &info.solutions {
        problem.submissions.push(package.submission(solution)?);
    }
    Ok(problem)
}

impl Package<'_> {
    fn source(&self, path: &str) -> Result<Source> {
        Ok(Source {
            standard: Some("cpp17".to_owned()),
            include: vec![self.common.clone()],
            made_headers: vec![("params.h".into(), self.params.clone())],
            ..self.folder.program(path)?
        })
    }

    fn add_cases(&self, tests: &[Tests], problem: &mut Problem) -> Result<()> {
        let mut names = HashSet::new();
        for Tests { name: file, number } in tests {
            let stem = Path::new(file).file_stem().unwrap_or_default().display();
            let is_stored = file.ends_with(".in");
            let generator =
                (!is_stored).then(|| self.source(&format!("gen/{file}"))).transpose()?;
            for seed in 0..*number {
                let name = format!("{stem}_{seed:02}");
                ensure!(names.insert(name.clone()), "there are two cases named {name}");
                ensure!(names.len() <= MOST_CASES, "a problem has at most {MOST_CASES} cases");
                match &generator {
                    Some(source) => {
                        let maker = Maker::seeded(source, &[], seed.into());
                        problem.recipes.push(Recipe::new(name, maker))
                    }
                    None => {
                        let input = self.folder.require(format!("gen/{name}.in"))?;
                        problem.cases.push(Case { name, input, ..Case::default() })
                    }
                }
            }
        }
        Ok(())
    }

    fn submission(&self, solution: &Solution) -> Result<Submission> {
        let (label_name, required) = match solution.expect.as_deref() {
            None => ("accepted", &[][..]),
            Some("WA") => ("wrong_answer", WRONG),
            Some("RE") => ("run_time_error", CRASHED),
            Some("TLE") => ("time_limit_exceeded", &[Verdict::Tle][..]),
            Some(other) => bail!("{} expects `{other}`; use WA, RE or TLE", solution.name),
        };
        let allowed = [
            (solution.allow_wa, WRONG),
            (solution.allow_re, CRASHED),
            (solution.allow_tle, &[Verdict::Tle]),
        ];
        let tolerated: Vec<_> =
            allowed.iter().filter(|it| it.0).flat_map(|it| it.1).copied().collect();
        let name = format!("sol/{}", solution.name);
        let mut source = self.source(&name)?;
        if solution.function {
            let files = self.folder.files_under(&self.folder.require("grader")?)?;
            source.grader = Some(FunctionGrader { files, task: self.folder.name() });
        }
        Ok(labels::submission(name, source, Label::new(label_name, required, &tolerated)))
    }
}

fn common_folder(folder: &Folder) -> Result<PathBuf> {
    // Compilers may read the folder, so a link must not make it any other.
    let is_it = |common: &PathBuf| {
        let header = common.join("testlib.h");
        header.canonicalize().is_ok_and(|real| real == header)
    };
    let found = folder.real_root.ancestors().map(|it| it.join("common")).find(is_it);
    found.map(|it| from_here(&it)).context(
        "no common/testlib.h is above it; keep the problem in a clone of library-checker-problems",
    )
}

/// The text of `params.h`.
fn params(info: &Info) -> Result<String> {
    let define = |(name, value): (&String, &toml::Value)| match value {
        toml::Value::Integer(it) => Ok(format!("#define {name} (long long){it}\n")),
        toml::Value::Float(it) => Ok(format!("#define {name} {it:?}\n")),
        toml::Value::String(it) => Ok(format!("#define {name} \"{it}\"\n")),
        _ => bail!("the parameter {name} is neither a number nor a string"),
    };
    info.params.iter().map(define).collect()
}
