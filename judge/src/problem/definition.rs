//! What a problem is, whatever format it came in.

use std::{collections::BTreeSet, fmt, path::PathBuf, time::Duration};

use serde::{Deserialize, Serialize};

use super::{Case, FunctionGrader, Owner, Probe, Recipe, Scoring, Source, Subtask};
use crate::{
    compare,
    model::{CompileLimits, Finding, Label, Limits},
    spec::Spec,
};

/// Every path in it starts with `root` as the user spelled it, and really lies inside that folder. The
/// exceptions are cases that were unpacked for an `owner`.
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
    /// Set where those are one source's own, out of several sources' in the folder.
    pub owner: Option<Owner>,
    /// Cases that are built on demand. They are judged after the stored ones, in this order.
    pub recipes: Vec<Recipe>,
    /// The file that holds the hashes of the generated cases, in formats that have one.
    pub lock_file: Option<PathBuf>,
    /// Applies when there is no checker and no interactor.
    pub compare: compare::Rules,
    /// All must accept. After a testlib interactor, they check what it wrote.
    pub checkers: Vec<Helper>,
    pub interactor: Option<Helper>,
    pub passes: Passes,
    /// The checker gives points and needs no answer.
    pub is_only_scored: bool,
    /// Files that look like its checker or its grader, but that it does not name.
    pub unused: Vec<UnusedProgram>,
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
    /// Programs that take a seed, for `stress`.
    pub generators: Vec<Source>,
    /// Their arguments, as [`super::Maker::seeded`] takes them.
    pub generator_args: Vec<String>,
    pub scoring: Option<Scoring>,
    /// Of its scores.
    pub lower_is_better: bool,
    /// Gives the verdict and the score of each group that has `custom_grader_args`.
    pub custom_grader: Option<Source>,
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
    /// Whether a right solution's output is an answer. In a problem that is interactive, has several
    /// passes or is only scored, it is not.
    pub fn has_answers(&self) -> bool {
        self.interactor.is_none() && self.passes == Passes::One && !self.is_only_scored
    }

    /// The checkers and the interactor.
    pub fn judges(&self) -> impl Iterator<Item = &Source> {
        self.checkers.iter().chain(&self.interactor).map(|helper| &helper.source)
    }

    /// The same, the validators and the custom grader.
    pub fn helpers(&self) -> impl Iterator<Item = &Source> {
        let validators = self.validators.iter().map(|helper| &helper.source);
        self.judges().chain(validators).chain(&self.custom_grader)
    }

    /// What its labels want the checker to say.
    pub fn wanted_messages(&self) -> BTreeSet<&str> {
        let rules = self.submissions.iter().flat_map(|it| &it.label.rules);
        rules.filter_map(|rule| rule.message.as_deref()).collect()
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
        self.with_points(Case {
            name: name.to_owned(),
            input: PathBuf::new(),
            answer: None,
            solution_args: Vec::new(),
            files: Vec::new(),
            ..self.cases.last().cloned().unwrap_or_default()
        })
    }

    /// A case with what problem.toml says of its points.
    pub fn with_points(&self, mut case: Case) -> Case {
        if self.is_only_scored {
            case.full_points = Some(0.0);
        } else if !self.subtasks.is_empty() {
            case.worth = self.subtasks_of(&case.name).map(|it| it.case_worth).reduce(f64::max);
        }
        case
    }
}

/// How many times a solution is run on each case.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum Passes {
    One,
    /// Again whenever the `icpc` checker or interactor leaves an input for that.
    AsAsked {
        most: usize,
    },
    /// Each pass's output is the next one's input, and the checker gets the last. Where a pass is
    /// interactive, its output is what the interactor wrote.
    Chained {
        is_interactive: Vec<bool>,
    },
}

#[derive(Clone, Debug, Serialize)]
pub struct UnusedProgram {
    pub name: String,
    pub is_grader: bool,
}

impl fmt::Display for UnusedProgram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, key) = (&self.name, if self.is_grader { "grader" } else { "checker.program" });
        write!(
            f,
            "{name} was not used; to use it, put {key} = \"{name}\" at the top of problem.toml"
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Native,
    Polygon,
    Icpc,
    TestcaseAc,
    LibraryChecker,
}

/// The limit is the slowest accepted run times `multiplier`, rounded up to `resolution`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DerivedTimeLimit {
    pub multiplier: f64,
    pub resolution: Duration,
    /// Time every submission that may not be TLE, not only the accepted ones.
    pub counts_wrong_submissions: bool,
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
