//! `--save`: keeps the fewest inputs that close the holes, all of them or none.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, bail, ensure};

use super::{
    input::{Input, Made},
    suspect::{Catch, Suspect, keep_fewest},
};
use crate::{
    engine::Worker,
    locate,
    model::{Finding, Severity},
    problem::{Problem, Recipe},
    run::OpenCase,
    text::count,
    workflow::{
        generate::generate,
        settings_file::SettingsFile,
        store::{Slot, Undo},
    },
};

#[derive(Clone)]
pub enum Save {
    InProblem,
    /// As pairs of files.
    InFolder(PathBuf),
}

pub struct Saved {
    /// For each hole, the case that closes it.
    pub names: Vec<String>,
    pub note: Option<Finding>,
}

impl Save {
    pub fn for_one_of_several(&self, problem: &str) -> Self {
        match self {
            Self::InProblem => Self::InProblem,
            Self::InFolder(folder) => Self::InFolder(folder.join(problem.replace('/', "-"))),
        }
    }

    pub fn require_possible(&self, problem: &Problem) -> Result<()> {
        match self {
            Self::InProblem => ensure!(
                !problem.is_package(),
                "{} is a package from another tool, and is never written to; name a folder: --save FOLDER",
                problem.root.display()
            ),
            Self::InFolder(it) => {
                ensure!(!it.is_file(), "{} is a file; --save takes a folder", it.display())
            }
        }
        Ok(())
    }

    pub(super) fn save(
        &self,
        worker: Worker<'_>,
        problem: &Problem,
        caught: &[(Suspect<'_>, Catch)],
    ) -> Result<Saved> {
        worker.announce("choosing the fewest cases");
        let mut caught: Vec<_> = caught.iter().map(|(it, catch)| (it, catch.clone())).collect();
        let mut inputs = keep_fewest(worker, &mut caught, &[])?;
        inputs.sort_by_key(|it| it.size());
        let is_free = |name: &String| match self {
            Self::InProblem => problem.case_names().all(|it| it != name),
            Self::InFolder(folder) => {
                pair(folder, name).iter().all(|it| it.symlink_metadata().is_err())
            }
        };
        let names = (1..).map(|number| format!("harden-{number}")).filter(is_free);
        let named: Vec<(String, &Arc<Input>)> = names.zip(&inputs).collect();
        let cases: Vec<_> = named
            .iter()
            .filter_map(|(name, it)| Some((name.as_str(), &***it, it.made.as_ref()?)))
            .collect();

        let mut undo = Undo::default();
        let place = match self {
            _ if cases.is_empty() => return Ok(Saved { names: Vec::new(), note: None }),
            Self::InProblem => {
                add_to_problem(worker, problem, &cases, &mut undo).map(|()| &problem.root)?
            }
            Self::InFolder(folder) => add_to_folder(folder, &cases, &mut undo).map(|()| folder)?,
        };
        undo.keep();

        let name_of = |catch: &Catch| {
            named.iter().find(|it| Arc::ptr_eq(it.1, &catch.input)).map(|it| it.0.clone())
        };
        let all: Vec<_> = cases.iter().map(|it| it.0).collect();
        let message =
            format!("{} in {}: {}", count(all.len(), "case"), place.display(), all.join(", "));
        Ok(Saved {
            names: caught.iter().filter_map(|(_, catch)| name_of(catch)).collect(),
            note: Some(Finding::new("saved", Severity::Note, message)),
        })
    }
}

type NewCase<'a> = (&'a str, &'a Input, &'a Made);

fn texts(made: &Made) -> [&[u8]; 2] {
    [&made.bytes, made.answer.as_deref().unwrap_or_default()]
}

fn pair(folder: &Path, name: &str) -> [PathBuf; 2] {
    ["in", "ans"].map(|extension| folder.join(format!("{name}.{extension}")))
}

fn add_to_folder(folder: &Path, cases: &[NewCase<'_>], undo: &mut Undo) -> Result<()> {
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    let real = folder.canonicalize()?;
    for (name, _, made) in cases {
        for (path, text) in pair(folder, name).iter().zip(texts(made)) {
            undo.write(&real, path, text, false)?;
        }
    }
    Ok(())
}

fn add_to_problem(
    worker: Worker<'_>,
    problem: &Problem,
    cases: &[NewCase<'_>],
    undo: &mut Undo,
) -> Result<()> {
    let (mut settings, mut has_recipes) = (SettingsFile::read(problem)?, false);
    for &(name, input, made) in cases {
        let named = |recipe: &Recipe| Recipe { name: name.to_owned(), ..recipe.clone() };
        let recipe = made.recipe.as_ref().filter(|_| input.is_large_to_store()).map(named);
        if recipe.is_some_and(|recipe| settings.add_recipe(problem, &recipe)) {
            has_recipes = true;
        } else {
            Slot::choose(problem, Some(name), false)?.fill(problem, texts(made), undo)?;
        }
        // Only a `where` says what a subtask allows, but the last one is taken to allow everything.
        for (at, subtask) in problem.subtasks.iter().enumerate().filter(|(_, it)| !it.covers(name))
        {
            let fits = subtask.bounds.as_ref().map(|it| it.spec.validate(&made.bytes).is_ok());
            if fits.unwrap_or(at + 1 == problem.subtasks.len()) {
                settings.add_to_subtask(at, name)?;
            }
        }
    }
    settings.write(undo)?;

    let problem = Problem { limits: problem.limits, ..locate::load(&problem.root)? };
    for (name, _, made) in cases {
        let case = problem.unstored_case(name);
        if let Some(cause) =
            worker.validate(&problem, &OpenCase::unanswered(&case, &made.bytes)?)?
        {
            bail!("{name} would not be valid: {cause}");
        }
    }
    if has_recipes && let Some(finding) = generate(worker, &problem, false)?.findings.first() {
        bail!("{}", finding.message);
    }
    Ok(())
}
