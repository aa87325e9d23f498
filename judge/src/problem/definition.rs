//! What a problem is, whatever format it came in.

use std::{
    collections::BTreeSet,
    fmt,
    path::{Path, PathBuf},
    time::Duration,
};

use serde::{Deserialize, Serialize};

use super::{FunctionGrader, Glob, Scoring, Source};
use crate::{
    compare,
    model::{CompileLimits, Finding, Label, Limits},
    spec::{Bound, Shape, Spec},
};

/// Every path in it starts with `root` as the user spelled it, and really lies inside that folder.
#[derive(Clone, Debug)]
pub struct Problem {
    /// The folder's name.
    pub name: String,
    pub root: PathBuf,
    pub format: Format,
    pub limits: Limits,
    /// Set when the time limit is not stated, and comes from timing the submissions.
    pub derived_time_limit: Option<DerivedTimeLimit>,
    /// For the checker, interactor, validators and generators.
    pub helper_limits: Limits,
    /// For solutions.
    pub compile_limits: CompileLimits,
    /// The [`Source::standard`] of every program that has none of its own.
    pub standard: Option<String>,
    /// A key of the language table's profiles, such as `boj`.
    pub profile: Option<String>,
    /// Cases are fed byte for byte, not cleaned as text.
    pub raw_data: bool,
    /// The stored cases, in judging order.
    pub cases: Vec<Case>,
    /// Cases that are built on demand. They are judged after the stored ones, in this order.
    pub recipes: Vec<Recipe>,
    /// The file that holds the hashes of the generated cases, in formats that have one.
    pub lock_file: Option<PathBuf>,
    /// Applies when there is no checker and no interactor.
    pub compare: compare::Rules,
    /// All must accept. After a testlib interactor, they check what it wrote.
    pub checkers: Vec<Helper>,
    pub interactor: Option<Helper>,
    /// File names that solutions use in place of the standard streams.
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    /// The [`Source::overlay`] of every solution, the user's too.
    pub overlay: Option<PathBuf>,
    /// Values for `{{name}}` in the overlay.
    pub constants: Vec<(String, String)>,
    pub grader: Option<FunctionGrader>,
    pub reference: Option<Source>,
    /// The other accepted programs, where the reference is only the first of them by name. They must
    /// agree with an answer before it is stored, or held against a solution.
    pub other_accepted: Vec<Source>,
    pub submissions: Vec<Submission>,
    /// Describes the input. The validators add to it.
    pub spec: Option<Spec>,
    pub validators: Vec<Helper>,
    /// Programs that take a seed as their first argument, for `stress`.
    pub generators: Vec<Source>,
    pub scoring: Option<Scoring>,
    /// Those of problem.toml. What they earn is in `scoring`.
    pub subtasks: Vec<Subtask>,
    /// What its validators and its checker must reject or accept.
    pub probes: Vec<Probe>,
    /// Remarks from loading, such as a validator that cannot run here.
    pub findings: Vec<Finding>,
    /// Why it can be added to but not yet judged: a subtask that has no case.
    pub unfinished: Option<String>,
}

impl Problem {
    /// Whether a right solution's output is an answer. In an interactive problem it is not.
    pub fn has_answers(&self) -> bool {
        self.interactor.is_none()
    }

    /// The checkers and the interactor.
    pub fn judges(&self) -> impl Iterator<Item = &Source> {
        self.checkers.iter().chain(&self.interactor).map(|helper| &helper.source)
    }

    /// The same, and the validators.
    pub fn helpers(&self) -> impl Iterator<Item = &Source> {
        self.judges().chain(self.validators.iter().map(|helper| &helper.source))
    }

    /// A source with what is added to every solution.
    pub fn as_solution(&self, mut source: Source) -> Source {
        source.grader = source.grader.or(self.grader.clone());
        if self.overlay.is_some() {
            source.overlay = self.overlay.clone();
            (source.constants, source.brings_files) = (self.constants.clone(), true);
        }
        // Cargo builds the package where it is, so it cannot add the problem's files.
        let is_added_to = source.is_added_to();
        source.cargo.take_if(|_| is_added_to);
        source
    }

    /// The real paths of all of its own programs.
    pub fn program_paths(&self) -> BTreeSet<PathBuf> {
        let solutions = self.submissions.iter().map(|it| &it.source).chain(&self.reference);
        let generators = self.recipes.iter().filter_map(Recipe::generator).chain(&self.generators);
        let paths: BTreeSet<_> =
            self.helpers().chain(solutions).chain(generators).map(|it| &it.path).collect();
        paths.into_iter().filter_map(|path| path.canonicalize().ok()).collect()
    }

    /// Stored and generated, in judging order.
    pub fn case_names(&self) -> impl Iterator<Item = &str> {
        let generated = self.recipes.iter().map(|recipe| recipe.name.as_str());
        self.cases.iter().map(|case| case.name.as_str()).chain(generated)
    }

    pub fn subtasks_of<'a>(&'a self, case: &'a str) -> impl Iterator<Item = &'a Subtask> {
        self.subtasks.iter().filter(move |it| it.covers(case))
    }

    /// Made elsewhere, by other rules, and never written to.
    pub fn is_package(&self) -> bool {
        self.format != Format::Native
    }

    /// A case that is not stored, to be checked and validated as the stored ones are.
    pub fn unstored_case(&self, name: &str) -> Case {
        Case {
            name: name.to_owned(),
            input: PathBuf::new(),
            answer: None,
            solution_args: Vec::new(),
            files: Vec::new(),
            ..self.cases.last().cloned().unwrap_or_default()
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Native,
    Polygon,
    Icpc,
    TestcaseAc,
}

/// The limit is the slowest accepted run times `multiplier`, rounded up to `resolution`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DerivedTimeLimit {
    pub multiplier: f64,
    pub resolution: Duration,
    /// Time every submission that may not be TLE, not only the accepted ones.
    pub counts_wrong_submissions: bool,
}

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
    /// The testlib `points` that make this case fully correct. 1 if not given.
    pub full_points: Option<f64>,
}

impl Case {
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        [&self.input].into_iter().chain(&self.answer).chain(&self.files).map(PathBuf::as_path)
    }
}

/// By its name alone, since most formats have no other way to say so.
pub fn is_sample(case: &str) -> bool {
    ["sample", "example"].iter().any(|it| case.to_ascii_lowercase().starts_with(it))
}

#[derive(Clone, Debug)]
pub struct Subtask {
    pub name: String,
    pub cases: Vec<Glob>,
    pub bounds: Option<Bounds>,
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
}

impl Recipe {
    pub fn new(name: impl Into<String>, maker: Maker) -> Self {
        Self { name: name.into(), maker, bounds: None }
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

/// A checker, an interactor or a validator.
#[derive(Clone, Debug, PartialEq)]
pub struct Helper {
    pub source: Source,
    pub protocol: Protocol,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    #[default]
    Testlib,
    Icpc,
    Boj,
    Cms,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Submission {
    /// Its path relative to the problem.
    pub name: String,
    pub source: Source,
    pub label: Label,
    /// A derived time limit leaves this one out, whatever its label.
    pub ignored_for_time_limit: bool,
}
