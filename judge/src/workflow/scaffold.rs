//! Makes the folder of a new problem.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};

use crate::{atomic_file::Staging, locate};

/// Files by their path within a new folder.
pub type Files = Vec<(String, Vec<u8>)>;

/// `new`: a small whole problem to edit. A plain name goes under the nearest `problems/`, if there is one.
pub fn new_problem(name: &Path) -> Result<PathBuf> {
    let home = locate::problems_here()?.filter(|_| name.components().count() == 1);
    let folder = home.unwrap_or_default().join(name);
    let files = [
        ("problem.toml", include_str!("starters/settings.toml")),
        ("README.md", include_str!("starters/statement.md")),
        ("tests/sample-1.in", "1 2\n"),
        ("tests/sample-1.out", "3\n"),
        ("submissions/accepted/reference.cpp", include_str!("starters/reference.cpp")),
    ];
    create(&folder, &files.map(|(path, text)| (path.to_owned(), text.into())).to_vec())?;
    Ok(folder)
}

/// The file that a contestant starts from: a copy of their template, or a plain C++ one.
pub fn starter(template: Option<&Path>) -> Result<(String, Vec<u8>)> {
    let Some(template) = template else {
        return Ok(("main.cpp".to_owned(), include_bytes!("starters/main.cpp").to_vec()));
    };
    let bytes = fs::read(template)
        .with_context(|| format!("cannot read the template {}", template.display()))?;
    let name = Path::new("main").with_extension(template.extension().unwrap_or_default());
    Ok((name.display().to_string(), bytes))
}

/// The folder appears whole or not at all, and never in place of anything.
pub fn create(folder: &Path, files: &Files) -> Result<()> {
    ensure!(
        folder.symlink_metadata().is_err(),
        "{} exists already; pick another name",
        folder.display()
    );
    let write = || {
        let parent = Path::new(".").join(folder.parent().unwrap_or(folder));
        let staging = Staging::new(&parent)?;
        let draft = staging.path().join("problem");
        for (path, bytes) in files {
            let path = draft.join(path);
            fs::create_dir_all(path.parent().unwrap_or(&draft))?;
            fs::write(path, bytes)?;
        }
        fs::rename(draft, folder)
    };
    write().with_context(|| format!("cannot create {}", folder.display()))
}
