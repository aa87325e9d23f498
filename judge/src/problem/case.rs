//! A problem's cases: those that are stored, those that are made on demand, and their subtasks.

use std::{
    fmt,
    path::{Path, PathBuf},
};

use super::{Glob, Source};
use crate::{
    compare,
    spec::{Bound, Shape, Spec},
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Case {
    /// Unique in its problem, with `/` between folders.
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    /// Replaces the problem's comparison.
    pub compare: Option<compare::Rules>,
    /// Follow the protocol's own arguments, for checkers and the interactor.
    pub checker_args: Vec<String>,
    pub validator_args: Vec<String>,
    /// Replace `validator_args` for the validators at these paths.
    pub own_validator_args: Vec<(PathBuf, Vec<String>)>,
    pub solution_args: Vec<String>,
    /// Files and folders that are copied into the working folders of solutions and validators.
    pub files: Vec<PathBuf>,
    /// The testlib `points` that make this case fully correct. If not given, up to 1 is a share of
    /// the case, and more is held against `worth`.
    pub full_points: Option<f64>,
    /// The most that it can earn.
    pub worth: Option<f64>,
}

impl Case {
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        [&self.input].into_iter().chain(&self.answer).chain(&self.files).map(PathBuf::as_path)
    }
}

/// By its name alone, since most formats have no other way to say so.
pub fn is_sample(case: &str) -> bool {
    let word = case.split(|it: char| !it.is_ascii_alphabetic()).next().unwrap_or_default();
    ["sample", "samples", "example", "examples"].iter().any(|it| word.eq_ignore_ascii_case(it))
}

#[derive(Clone, Debug)]
pub struct Subtask {
    pub name: String,
    pub cases: Vec<Glob>,
    pub bounds: Option<Bounds>,
    /// The most that one of its cases can earn.
    pub case_worth: f64,
}

impl Subtask {
    pub fn covers(&self, case: &str) -> bool {
        self.cases.iter().any(|glob| glob.covers(case))
    }
}

/// What a `where` says, and the problem's spec within that.
#[derive(Clone, Debug)]
pub struct Bounds {
    pub list: Vec<Bound>,
    pub spec: Spec,
}

impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.list.iter().map(Bound::to_string).collect::<Vec<_>>().join("; "))
    }
}

/// A case from an `invalid_input`, `invalid_output` or `valid_output` folder.
#[derive(Clone, Debug)]
pub struct Probe {
    pub case: Case,
    /// With none, it is the input that must be rejected.
    pub output: Option<PathBuf>,
    pub is_valid: bool,
}

#[derive(Clone, Debug)]
pub struct Recipe {
    pub name: String,
    pub maker: Maker,
    /// The case must keep within these.
    pub bounds: Option<Bounds>,
    /// A stated answer, in place of the reference's.
    pub answer: Option<PathBuf>,
}

impl Recipe {
    pub fn new(name: impl Into<String>, maker: Maker) -> Self {
        Self { name: name.into(), maker, bounds: None, answer: None }
    }

    pub fn generator(&self) -> Option<&Source> {
        if let Maker::Program { source, .. } = &self.maker { Some(source) } else { None }
    }
}

#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "a problem has few recipes")]
pub enum Maker {
    Program {
        source: Source,
        args: Vec<String>,
    },
    Spec {
        spec: Spec,
        shape: Shape,
        seed: u64,
    },
    /// The one case of a problem that has no input.
    Empty,
}

impl Maker {
    /// Marks the seed's place among a generator's arguments.
    pub const SEED: &str = "{seed}";

    /// The seed goes where `args` mark it, or else before them.
    pub fn seeded(source: &Source, args: &[String], seed: u64) -> Self {
        let seed = seed.to_string();
        let first = (!args.iter().any(|it| it.contains(Self::SEED))).then(|| seed.clone());
        let args = first.into_iter().chain(args.iter().map(|it| it.replace(Self::SEED, &seed)));
        Self::Program { source: source.clone(), args: args.collect() }
    }
}
