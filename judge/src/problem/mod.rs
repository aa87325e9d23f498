//! Problems. Each format has one loader that yields a [`Problem`]; nothing later knows the format.
//!
//! Loaders run no programs and write nothing. They read through [`folder::Folder`], which refuses
//! whatever leads outside the problem.

mod cargo;
mod definition;
mod find;
mod folder;
mod glob;
mod icpc;
mod labels;
mod native;
mod pairs;
mod polygon;
mod scoring;
mod solution;
mod testcase_ac;
mod yaml;

use std::path::Path;

use anyhow::Result;

pub use definition::*;
pub use find::{discover, find, find_for_solution, find_here, problems_here};
use folder::Folder;
pub use folder::{is_litter, plain_file_name};
pub use glob::Glob;
use pairs::Evidence;
pub use scoring::{ROUNDING, Score, Scoring};
pub use solution::find_solution;

type Loader = fn(&Folder) -> Result<Problem>;

pub fn load(root: &Path) -> Result<Problem> {
    let loader = declared_format(root).unwrap_or(native::load);
    loader(&Folder::open(root)?)
}

/// The default limits and nothing else, for running a program that belongs to no problem.
pub fn blank(root: &Path) -> Result<Problem> {
    Ok(Folder::open(root)?.blank_problem())
}

/// Whether the folder is meant as a problem, even a broken one.
pub fn is_problem(folder: &Path) -> bool {
    evidence(folder) > Evidence::None
}

fn evidence(folder: &Path) -> Evidence {
    if declared_format(folder).is_some() {
        Evidence::Strong
    } else if folder.join(find::PROBLEMS).is_dir() {
        // Stray cases at the top of a repository must not hide its problems.
        Evidence::None
    } else {
        pairs::evidence(folder)
    }
}

/// The loader for a folder that has one of the files that mark a format.
fn declared_format(root: &Path) -> Option<Loader> {
    let has = |name: &str| root.join(name).symlink_metadata().is_ok();
    if has(native::SETTINGS) {
        Some(native::load)
    } else if has(polygon::SETTINGS) {
        Some(polygon::load)
    } else if icpc::MARKS.into_iter().any(has) {
        Some(icpc::load)
    } else if testcase_ac::MARKS.into_iter().any(has) && testcase_ac::is_one(root) {
        Some(testcase_ac::load)
    } else {
        None
    }
}
