//! Problems. Each format has one loader that yields a [`Problem`]; nothing later knows the format.
//!
//! Loaders run no programs and write nothing. They read through [`folder::Folder`], which refuses
//! whatever leads outside the problem.

mod case;
mod definition;
mod folder;
mod format;
mod glob;
mod icpc;
mod labels;
mod library_checker;
mod native;
mod own;
mod pairs;
mod polygon;
mod probes;
mod scoring;
mod source;
mod testcase_ac;
pub mod yaml;

use std::path::{Path, PathBuf};

use anyhow::Result;

pub use self::{
    case::*,
    definition::*,
    folder::{Folder, is_litter, natural_order, plain_file_name, tree},
    format::{DOMJUDGE_FILE, ICPC_FILE, NATIVE_FILE, POLYGON_FILE, PROBLEMS},
    glob::Glob,
    labels::{PARTIAL, SUBMISSIONS},
    own::{Owner, home_of_suite, keep_own_cases},
    pairs::{Evidence, TEST_FOLDERS, evidence_of_cases, places_for_case},
    polygon::select,
    scoring::{
        Combine, CustomGrader, Grader, Group, Member, ROUNDING, Score, Scoring, VerdictRule,
    },
    source::{CargoBinary, FunctionGrader, Source},
};

/// `binaries` are the names and main files of the programs outside it that it may take for its reference.
pub fn load(folder: &Folder, binaries: &[(String, PathBuf)]) -> Result<Problem> {
    let format = Format::declared(&folder.root).unwrap_or(Format::Native);
    let problem = match format {
        Format::Native => native::load(folder, binaries),
        Format::Polygon => polygon::load(folder),
        Format::Icpc => icpc::load(folder),
        Format::TestcaseAc => testcase_ac::load(folder),
        Format::LibraryChecker => library_checker::load(folder),
    };
    Ok(Problem { format, ..problem? })
}

/// Whether the folder is meant as a problem, even a broken one.
pub fn is_problem(folder: &Path) -> bool {
    evidence(folder) > Evidence::None
}

pub fn evidence(folder: &Path) -> Evidence {
    if Format::declared(folder).is_some() {
        Evidence::Strong
    } else if folder.join(PROBLEMS).is_dir() {
        // Stray cases at the top of a repository must not hide its problems.
        Evidence::None
    } else {
        evidence_of_cases(folder)
    }
}
