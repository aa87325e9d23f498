//! The input validators and the output validator, which must all answer with 42 or 43.
//!
//! Programs of another protocol go unchanged into a folder with the scripts of `../adapter`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::{Package, programs::Program};
use crate::{
    compare::{Layout, Rules},
    export::subtask_specs,
    model::Finding,
    problem::{Case, Combine, Group, Helper, Member, Protocol},
};

const BUILD: &str = include_str!("../adapter/build.sh");
const RUN_INPUT_VALIDATOR: &str = include_str!("../adapter/input_validator.sh");
const RUN_OUTPUT_VALIDATOR: &str = include_str!("../adapter/output_validator.sh");
const COMPARISON: &str = include_str!("../adapter/compare.cpp");

impl Package<'_> {
    pub(super) fn write_input_validators(&self) -> Result<()> {
        if let Some(spec) = &self.problem.spec {
            let validator = spec.cpp_validator(&subtask_specs(self.problem), [42, 43]);
            self.draft.write("input_validators/spec.cpp", validator)?;
        }
        for script in self.problem.findings.iter().filter_map(validator_script) {
            let name = script.file_name().unwrap_or_default();
            self.copy(script, &Path::new("input_validators").join(name))?;
        }
        for (index, helper) in (1..).zip(&self.problem.validators) {
            if helper.protocol == Protocol::Icpc && !self.names_subtasks() {
                self.write_program(&self.program(&helper.source)?, "input_validators")?;
            } else {
                let folder = PathBuf::from(format!("input_validators/adapter{index}"));
                self.write_adapter(&folder, RUN_INPUT_VALIDATOR, [("validator", helper)])?;
            }
        }
        Ok(())
    }

    /// Whether a validator needs to know a case's subtask.
    fn names_subtasks(&self) -> bool {
        self.problem.subtasks.iter().any(|it| it.bounds.is_some())
            || self.problem.validators.iter().any(|it| it.protocol == Protocol::Testlib)
    }

    /// A case has a copy in each of its subtasks, so each copy is checked for one.
    pub(super) fn input_validator_args(&self, case: &Case, group: Option<&Group>) -> Vec<String> {
        // The judge adds the solution's arguments to the validators' by itself.
        let own = case.validator_args.strip_suffix(&case.solution_args[..]);
        let mut arguments = own.unwrap_or(&case.validator_args).to_vec();
        let mut subtasks = self.problem.subtasks_of(&case.name).filter(|_| self.names_subtasks());
        if let Some(subtask) = subtasks.find(|it| group.is_none_or(|group| group.name == it.name)) {
            arguments.extend(["--group".to_owned(), subtask.name.clone()]);
        }
        arguments
    }

    pub(super) fn write_output_validator(&self) -> Result<()> {
        let problem = self.problem;
        let home = if self.legacy { "output_validators" } else { "output_validator" };
        if self.is_adapted() {
            let checkers = problem.checkers.iter().map(|it| ("checker", it));
            let helpers = checkers.chain(problem.interactor.iter().map(|it| ("interactor", it)));
            self.write_adapter(&Path::new(home).join("adapter"), RUN_OUTPUT_VALIDATOR, helpers)?;
            // By 2025-09 the outer folder is the program, but problemtools looks for one inside it.
            if !self.legacy {
                self.draft.write("output_validator/run", starting("", "adapter/run"))?;
                self.draft.write("output_validator/build", "#!/bin/sh\ncd adapter && ./build\n")?;
            }
            return Ok(());
        }
        let mut programs = Vec::from_iter(self.comparison());
        for source in problem.judges() {
            let program = self.program(source)?;
            ensure!(
                !self.is_rescored_for_legacy()
                    || !["score.txt", "score_multiplier.txt"].iter().any(|it| program.mentions(it)),
                "{} gives scores, which mean something else in the legacy format; use --format icpc",
                source.path.display()
            );
            programs.push(program);
        }
        programs.iter().try_for_each(|program| match self.legacy {
            true => self.write_program(program, home).map(drop),
            false => self.write_files(program, Path::new(home)),
        })
    }

    fn write_adapter<'h>(
        &self,
        folder: &Path,
        run: &str,
        helpers: impl IntoIterator<Item = (&'h str, &'h Helper)>,
    ) -> Result<()> {
        for (role, Helper { source, protocol }) in helpers {
            let mut program = self.program(source)?;
            ensure!(
                matches!(program.language.as_deref(), Some("c" | "cpp" | "python" | "rust")),
                "the {role} {} needs an adapter, which takes C, C++, Python and Rust; rewrite it in one of them, or to the icpc protocol",
                source.path.display()
            );
            if matches!(program.language.as_deref(), Some("python" | "rust")) {
                program.rename_main("main");
            }
            if program.language.as_deref() == Some("python") {
                program.files.push(("run".into(), starting("python3 -B ", "main.py").into()));
            }
            self.write_files(&program, &folder.join(role))?;
            let protocol = format!("{protocol:?}\n").to_lowercase();
            self.draft.write(folder.join(format!("{role}.protocol")), protocol)?;
        }
        self.draft.write(folder.join("build"), BUILD)?;
        self.draft.write(folder.join("run"), run)
    }

    /// The default validator asks either nothing or everything of whitespace, so the other layouts need a program.
    fn comparison(&self) -> Option<Program> {
        let Rules { layout, tolerance, ignore_case } = self.problem.compare;
        let is_needed =
            self.problem.judges().next().is_none() && matches!(layout, Layout::Lines | Layout::Boj);
        let (absolute, relative) = tolerance.map_or((-1.0, -1.0), |it| (it.absolute, it.relative));
        let rules = format!(
            "const bool AS_BOJ = {}, IGNORE_CASE = {ignore_case};\n\
             const double ABSOLUTE_ERROR = {absolute:e}, RELATIVE_ERROR = {relative:e};\n",
            layout == Layout::Boj
        );
        is_needed
            .then(|| Program::of_one_file("compare.cpp", COMPARISON.replace("// RULES\n", &rules)))
    }

    pub(super) fn has_output_validator(&self) -> bool {
        self.problem.judges().next().is_some() || self.comparison().is_some()
    }

    fn is_adapted(&self) -> bool {
        let mut judges = self.problem.checkers.iter().chain(&self.problem.interactor);
        judges.any(|it| it.protocol != Protocol::Icpc)
    }

    pub(super) fn is_rescored_for_legacy(&self) -> bool {
        self.legacy && self.problem.scoring.as_ref().is_some_and(|it| !it.decides_verdict)
    }

    /// In the legacy format, partial credit on any case means a score for every case.
    pub(super) fn adapter_gives_scores(&self) -> bool {
        let subtasks = self.problem.scoring.iter().flat_map(|it| &it.root.members);
        self.is_rescored_for_legacy()
            && self.is_adapted()
            && subtasks.into_iter().any(|it| matches!(it, Member::Group(it) if takes_shares(it)))
    }

    pub(super) fn output_validator_args(
        &self,
        case: &Case,
        place: Option<(&Group, Option<f64>)>,
    ) -> Vec<String> {
        if self.is_adapted() {
            let worth = place.and_then(|(_, worth)| worth).filter(|_| self.adapter_gives_scores());
            let arguments = [
                place.is_some_and(|(group, _)| takes_shares(group)).then(|| "partial".to_owned()),
                worth.map(|it| format!("worth={it}")),
                case.full_points.map(|it| format!("full={it}")),
                case.worth
                    .filter(|_| {
                        case.full_points.is_none() && place.is_some_and(|it| takes_shares(it.0))
                    })
                    .map(|it| format!("most={it}")),
                (!case.checker_args.is_empty()).then(|| "--".to_owned()),
            ];
            return arguments.into_iter().flatten().chain(case.checker_args.clone()).collect();
        }
        if self.problem.judges().next().is_some() {
            return case.checker_args.clone();
        }
        default_validator_flags(case.compare.unwrap_or(self.problem.compare))
    }
}

/// A validator that was skipped here, in a language that the formats' own tools know.
pub fn validator_script(finding: &Finding) -> Option<&Path> {
    let file = Path::new(finding.file.as_ref().filter(|_| finding.check == "inputs")?);
    file.extension().is_some_and(|it| it == "ctd" || it == "viva").then_some(file)
}

/// A script that starts a file near itself.
fn starting(interpreter: &str, file: &str) -> String {
    format!("#!/bin/sh\nexec {interpreter}\"$(dirname \"$0\")/{file}\" \"$@\"\n")
}

fn takes_shares(group: &Group) -> bool {
    group.combine != Combine::All && group.max != Some(0.0)
}

fn default_validator_flags(Rules { layout, tolerance, ignore_case }: Rules) -> Vec<String> {
    let mut flags = match layout {
        Layout::Lines | Layout::Boj => return Vec::new(),
        Layout::Tokens => Vec::new(),
        Layout::Exact => vec!["space_change_sensitive".to_owned()],
    };
    flags.extend((!ignore_case).then(|| "case_sensitive".to_owned()));
    if let Some(it) = tolerance {
        for (kind, bound) in [("absolute", it.absolute), ("relative", it.relative)] {
            flags.extend([format!("float_{kind}_tolerance"), format!("{bound:e}")]);
        }
    }
    flags
}
