//! The binaries of the user's own cargo packages, found without running cargo.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::{
    paths::{from_here, is_shared, working_folder},
    problem::{CargoBinary, Format, is_problem},
    text,
};

pub const MANIFEST: &str = "Cargo.toml";

#[derive(Deserialize)]
struct Manifest {
    package: Option<Package>,
    #[serde(default)]
    bin: Vec<Target>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    autobins: Option<bool>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    path: Option<PathBuf>,
}

/// The names and main files of the binaries in the `solutions/` nearest to a real folder.
pub fn nearest_solutions(start: &Path) -> Result<Vec<(String, PathBuf)>> {
    let mut packages = start.ancestors().map(|folder| folder.join("solutions"));
    match packages.find(|package| package.join(MANIFEST).is_file()) {
        Some(package) => binaries(&from_here(&package)),
        None => Ok(Vec::new()),
    }
}

/// The binary whose main file is at the real path `source`, if cargo may build it. Cargo downloads
/// whatever a manifest names, so it stays offline for one that may have come with a problem.
pub fn binary_at(source: &Path, real_problem: &Path) -> Result<Option<CargoBinary>> {
    let folders = source.ancestors().skip(1);
    let package = folders.into_iter().find(|folder| folder.join(MANIFEST).is_file());
    let Some(package) = package.filter(|_| source.extension() == Some("rs".as_ref())) else {
        return Ok(None);
    };
    let is_a_problem = |it: &Path| !is_shared(it) && (it == real_problem || is_problem(it));
    if package.ancestors().skip(1).any(is_a_problem) {
        return Ok(None);
    }
    // To stand in a package that has only loose cases is as good as to run cargo there.
    let is_own = real_problem != package && real_problem.starts_with(package)
        || working_folder()?.starts_with(package);
    let may_download = !is_a_problem(package) || is_own && Format::declared(package).is_none();
    let is_source = |path: &Path| path.canonicalize().is_ok_and(|real| real == source);
    let binary = binaries(package)?.into_iter().find(|(_, path)| is_source(path));
    Ok(binary.map(|(name, _)| CargoBinary { package: from_here(package), name, may_download }))
}

/// Declared binaries come first, since they replace those that cargo would find by itself.
fn binaries(folder: &Path) -> Result<Vec<(String, PathBuf)>> {
    let file = folder.join(MANIFEST);
    let manifest: Manifest = toml::from_str(&text::read_text(&file)?)
        .with_context(|| format!("cannot read {}", file.display()))?;
    let Some(package) = manifest.package else { return Ok(Vec::new()) };

    let mut automatic = vec![(package.name, folder.join("src/main.rs"))];
    for entry in folder.join("src/bin").read_dir().into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        automatic.push(match name.strip_suffix(".rs") {
            Some(stem) => (stem.to_owned(), entry.path()),
            None => (name, entry.path().join("main.rs")),
        });
    }
    automatic.retain(|(name, path)| !name.starts_with('.') && path.is_file());

    let mut found = Vec::new();
    for Target { name, path } in manifest.bin {
        let usual = automatic.iter().find(|(known, _)| *known == name).map(|(_, path)| path);
        found.extend(path.map(|path| folder.join(path)).or(usual.cloned()).map(|it| (name, it)));
    }
    if package.autobins != Some(false) {
        automatic.retain(|(name, _)| found.iter().all(|(declared, _)| declared != name));
        found.extend(automatic);
    }
    Ok(found)
}
