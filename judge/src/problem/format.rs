//! Tells the formats apart, by the files that mark them.

use std::path::Path;

use super::{
    Format,
    folder::{Entry, Folder},
};

/// The folder in which a repository keeps its problems.
pub const PROBLEMS: &str = "problems";
pub const NATIVE_FILE: &str = "problem.toml";
pub const POLYGON_FILE: &str = "problem.xml";
pub const ICPC_FILE: &str = "problem.yaml";
pub const DOMJUDGE_FILE: &str = "domjudge-problem.ini";
pub const TESTCASE_AC_FILE: &str = "metadata.yaml";
pub const LIBRARY_CHECKER_FILE: &str = "info.toml";

impl Format {
    /// None for a folder with no mark, which may still hold plain pairs of files.
    pub fn declared(root: &Path) -> Option<Self> {
        let has = |name: &str| root.join(name).symlink_metadata().is_ok();
        if has(NATIVE_FILE) {
            Some(Self::Native)
        } else if has(POLYGON_FILE) {
            Some(Self::Polygon)
        } else if [ICPC_FILE, DOMJUDGE_FILE, "data/secret", "data/sample"].into_iter().any(has) {
            Some(Self::Icpc)
        } else if has(LIBRARY_CHECKER_FILE) && has("gen") && has("sol") {
            Some(Self::LibraryChecker)
        } else {
            let is_marked = has(TESTCASE_AC_FILE) || has("validator.cpp");
            (is_marked && is_from_testcase_ac(root)).then_some(Self::TestcaseAc)
        }
    }
}

/// Other folders have its marks too.
fn is_from_testcase_ac(root: &Path) -> bool {
    let Ok(folder) = Folder::open(root) else { return false };
    let metadata = folder.read(TESTCASE_AC_FILE).ok().flatten().unwrap_or_default().1;
    let has_reference =
        |entries: Vec<Entry>| entries.iter().any(|it| it.name.starts_with("correct"));
    ["timeLimitMs:", "memoryLimitMb:", "externalLink:"].iter().any(|key| metadata.contains(key))
        || folder.list(&folder.root).is_ok_and(has_reference)
}
