//! Writes a new case into a problem: both of its files, or neither.

use std::{
    fs,
    io::Write,
    path::{Component, Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use tempfile::NamedTempFile;

use super::inputs::contents;
use crate::{draft::draft_beside, problem::Problem, run::sealed_copy};

/// Where a case will go. Choosing it first spares the work when the name is refused.
pub struct Slot {
    pub name: String,
    pub input: PathBuf,
    pub answer: PathBuf,
    overwrite: bool,
}

impl Slot {
    /// With no name, it takes the number after the highest one in use.
    pub fn choose(problem: &Problem, name: Option<&str>, overwrite: bool) -> Result<Self> {
        let root = problem.root.display();
        let folder = problem.new_cases.as_ref().with_context(|| {
            format!("{root} is a package from another tool, and is never written to")
        })?;
        let highest = || problem.case_names().filter_map(|name| name.parse::<u32>().ok()).max();
        let name =
            name.map_or_else(|| (u64::from(highest().unwrap_or(0)) + 1).to_string(), str::to_owned);
        let is_plain = |part: Component<'_>| matches!(part, Component::Normal(part) if !part.as_encoded_bytes().starts_with(b"."));
        ensure!(
            !name.is_empty()
                && !name.ends_with('/')
                && Path::new(&name).components().all(is_plain)
                && !name.contains(char::is_control),
            "{name:?} cannot name a case; use a name like `edge-1` or `large/1`"
        );
        ensure!(
            problem.recipes.iter().all(|recipe| recipe.name != name),
            "{name} is a generated case of {root}; pick another name"
        );

        let existing = problem.cases.iter().find(|case| case.name == name);
        let beside =
            |case: &crate::problem::Case| case.input.with_extension(&folder.answer_extension);
        let slot = Self {
            input: existing.map_or_else(
                || folder.inputs.join(format!("{name}.{}", folder.input_extension)),
                |case| case.input.clone(),
            ),
            answer: (existing.and_then(|case| {
                case.answer.clone().or((folder.inputs == folder.answers).then(|| beside(case)))
            }))
            .unwrap_or_else(|| folder.answers.join(format!("{name}.{}", folder.answer_extension))),
            name,
            overwrite,
        };
        if let Some(taken) = [&slot.input, &slot.answer]
            .into_iter()
            .find(|path| !overwrite && path.symlink_metadata().is_ok())
        {
            bail!("{} exists; pick another name, or pass --force to replace it", taken.display());
        }
        Ok(slot)
    }

    pub fn fill(&self, problem: &Problem, input: &[u8], answer: &[u8]) -> Result<()> {
        let root = problem.root.canonicalize()?;
        let drafts = (draft(&root, &self.input, input)?, draft(&root, &self.answer, answer)?);
        let old_input = fs::read(&self.input)
            .ok()
            .filter(|_| self.overwrite)
            .map(|old| draft(&root, &self.input, &old))
            .transpose()?;
        self.place(drafts.0, &self.input)?;
        self.place(drafts.1, &self.answer).inspect_err(|_| match old_input {
            Some(old) => drop(old.persist(&self.input)),
            None => drop(fs::remove_file(&self.input)),
        })
    }

    fn place(&self, draft: NamedTempFile, path: &Path) -> Result<()> {
        let placed =
            if self.overwrite { draft.persist(path) } else { draft.persist_noclobber(path) };
        placed
            .map(drop)
            .map_err(|failure| failure.error)
            .with_context(|| format!("cannot write {}", path.display()))
    }

    /// Another stored case with the very same input.
    pub fn duplicate<'p>(&self, problem: &'p Problem, input: &[u8]) -> Option<&'p str> {
        // Cleaning shrinks a file to a quarter at most, and adds little.
        let could_match = |path: &Path| {
            path.metadata().is_ok_and(|file| {
                (input.len() as u64 / 2..=input.len() as u64 * 4 + 4).contains(&file.len())
            })
        };
        let matches = |path: &Path| {
            sealed_copy(path, problem.raw_data)
                .and_then(|file| contents(&file))
                .is_ok_and(|stored| stored == input)
        };
        let mut others = problem.cases.iter().filter(|case| case.name != self.name);
        others
            .find(|case| could_match(&case.input) && matches(&case.input))
            .map(|case| case.name.as_str())
    }
}

fn draft(real_root: &Path, path: &Path, bytes: &[u8]) -> Result<NamedTempFile> {
    let write = || {
        let folder = Path::new(".").join(path.parent().unwrap_or(path));
        let nearest = folder.ancestors().find_map(|folder| folder.canonicalize().ok());
        ensure!(
            nearest.is_some_and(|real| real.starts_with(real_root)),
            "a link leads out of the problem"
        );
        fs::create_dir_all(&folder)?;
        let mut draft = draft_beside(path)?;
        draft.write_all(bytes)?;
        Ok(draft)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
