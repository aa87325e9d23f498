//! Small questions about paths that several layers ask.

use std::{
    env,
    path::{Path, PathBuf},
};

/// The path in an environment variable. An empty one counts as not set.
pub fn from_variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

pub fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}
