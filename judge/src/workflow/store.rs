//! Writes a new case into a problem: both of its files, or neither.

use std::{
    fs,
    io::Write,
    path::{Component, Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use tempfile::NamedTempFile;

use crate::{
    atomic_file::draft_beside,
    locate,
    problem::{Case, Problem, places_for_case},
    run::{contents, sealed_copy},
};

/// Where a case will go. Choosing it first spares the work when the name is refused.
pub struct Slot {
    pub name: String,
    /// Pairs of an input and an answer, to be tried in order.
    places: Vec<[PathBuf; 2]>,
    overwrite: bool,
}

impl Slot {
    /// With no name, it takes the number after the highest one in use.
    pub fn choose(problem: &Problem, name: Option<&str>, overwrite: bool) -> Result<Self> {
        let root = problem.root.display();
        ensure!(
            !problem.is_package(),
            "{root} is a package from another tool, and is never written to"
        );
        let highest = || problem.case_names().filter_map(|name| name.parse::<u32>().ok()).max();
        let name =
            name.map_or_else(|| (u64::from(highest().unwrap_or(0)) + 1).to_string(), str::to_owned);
        let name = match &problem.owner {
            Some(owner) if !name.starts_with(&format!("{}_", owner.name)) => {
                format!("{}_{name}", owner.name)
            }
            _ => name,
        };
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

        let places = places_for_case(problem, &name);
        if let Some(taken) =
            places[0].iter().find(|path| !overwrite && path.symlink_metadata().is_ok())
        {
            bail!("{} exists; pick another name, or pass --force to replace it", taken.display());
        }
        Ok(Self { name, places, overwrite })
    }

    /// Returns the files, once the problem has been loaded again and has them as this case.
    pub fn fill(
        &self,
        problem: &Problem,
        texts: [&[u8]; 2],
        written: &mut Undo,
    ) -> Result<[PathBuf; 2]> {
        let (root, mut cause) = (problem.root.canonicalize()?, String::new());
        for files in &self.places {
            let mut undo = Undo::default();
            for (path, text) in files.iter().zip(texts) {
                undo.write(&root, path, text, self.overwrite)?;
            }
            let is_it = |case: &Case| case.name == self.name && case.paths().eq(files);
            match locate::load(&problem.root) {
                Ok(loaded) if loaded.cases.iter().any(is_it) => {
                    written.0.append(&mut undo.0);
                    return Ok(files.clone());
                }
                Ok(_) => {}
                Err(error) => cause = format!(" ({error:#})"),
            }
        }
        bail!("files named {} would not be found as that case{cause}; pick another name", self.name)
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

/// The files and folders that were written, each with what it held before. Dropping it puts them back.
#[derive(Default)]
pub struct Undo(Vec<(PathBuf, Option<NamedTempFile>)>);

impl Undo {
    pub fn keep(mut self) {
        self.0.clear();
    }

    pub fn write(
        &mut self,
        real_root: &Path,
        path: &Path,
        text: &[u8],
        overwrite: bool,
    ) -> Result<()> {
        self.try_write(real_root, path, text, overwrite)
            .with_context(|| format!("cannot write {}", path.display()))
    }

    fn try_write(
        &mut self,
        real_root: &Path,
        path: &Path,
        text: &[u8],
        overwrite: bool,
    ) -> Result<()> {
        let folder = Path::new(".").join(path.parent().unwrap_or(path));
        let nearest = folder.ancestors().find_map(|folder| folder.canonicalize().ok());
        ensure!(
            nearest.is_some_and(|real| real.starts_with(real_root)),
            "a link leads out of the problem"
        );
        let new: Vec<_> = folder.ancestors().take_while(|it| !it.exists()).collect();
        self.0.extend(new.into_iter().rev().map(|it| (it.to_owned(), None)));
        fs::create_dir_all(&folder)?;

        let draft = |text: &[u8]| {
            let mut draft = draft_beside(path)?;
            path.metadata()
                .iter()
                .try_for_each(|old| draft.as_file().set_permissions(old.permissions()))?;
            draft.write_all(text).map(|()| draft)
        };
        let old = (overwrite && path.exists()).then(|| draft(&fs::read(path)?)).transpose()?;
        let new = draft(text)?;
        if overwrite { new.persist(path) } else { new.persist_noclobber(path) }
            .map_err(|it| it.error)?;
        self.0.push((path.to_owned(), old));
        Ok(())
    }
}

impl Drop for Undo {
    fn drop(&mut self) {
        for (path, old) in self.0.drain(..).rev() {
            match old {
                Some(old) => drop(old.persist(path)),
                None => drop(fs::remove_file(&path).or_else(|_| fs::remove_dir(&path))),
            }
        }
    }
}
