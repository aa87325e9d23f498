//! A program before it is built, and what a problem adds to it.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::Arc,
};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Source {
    /// A source file, a folder of sources or an executable.
    pub path: PathBuf,
    /// Built in place of what the file at `path` holds.
    pub text: Option<Arc<[u8]>>,
    /// Local headers and modules may come from this folder and no other: for a source that a
    /// problem names, the problem's root.
    pub project: PathBuf,
    /// The real paths of programs that never come along: the problem's own, and other solutions.
    pub other_programs: Arc<BTreeSet<PathBuf>>,
    /// A key of the language table, where the extension does not say.
    pub language: Option<String>,
    /// One of its language's `standards`, such as `cpp17`.
    pub standard: Option<String>,
    /// The main file of a folder of sources, relative to it.
    pub entry: Option<PathBuf>,
    /// More folders to look for headers in.
    pub include: Vec<PathBuf>,
    /// A folder whose subfolder for the language (else `default`) is copied over the sources.
    pub overlay: Option<PathBuf>,
    pub grader: Option<FunctionGrader>,
    /// Headers that are on no disk, each with its path in the project.
    pub made_headers: Vec<(PathBuf, String)>,
    /// Files of any kind come along from its folder and its overlay, and into its working folder.
    pub brings_files: bool,
    /// A folder's `build` and `run` scripts, if any, say how to build it.
    pub scripted: bool,
    /// Values for `{{name}}` in the files that come from the package.
    pub constants: Vec<(String, String)>,
    /// Set when `path` is this binary of the user's own cargo package, and cargo builds it.
    pub cargo: Option<CargoBinary>,
}

impl Source {
    /// Whether the problem adds files to it.
    pub fn is_added_to(&self) -> bool {
        self.overlay.is_some() || self.grader.is_some()
    }

    /// Whether a real path is part of another program.
    pub fn keeps_out(&self, real: &Path) -> bool {
        let is_own = |other: &Path| {
            self.path
                .canonicalize()
                .is_ok_and(|own| own.starts_with(other) || other.starts_with(own))
        };
        real.ancestors().any(|it| self.other_programs.contains(it) && !is_own(it))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CargoBinary {
    /// The folder that holds the package's `Cargo.toml`.
    pub package: PathBuf,
    pub name: String,
    pub may_download: bool,
}

/// The problem's side of a function-style problem, which is built together with each solution.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FunctionGrader {
    /// Those in the solution's language are put beside it.
    pub files: Vec<PathBuf>,
    /// The problem's name, by which a grader may import the solution.
    pub task: String,
}
