//! Small questions about paths that several layers ask.

use std::{
    env,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

/// The path in an environment variable. An empty one counts as not set.
pub fn from_variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

pub fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

pub fn working_folder() -> Result<PathBuf> {
    env::current_dir().context("cannot find the working folder")
}

/// Folders that hold anything and everything, so that what lies in them says little.
pub fn is_shared(real: &Path) -> bool {
    let mut shared = env::home_dir().into_iter().chain([env::temp_dir()]);
    real.parent().is_none()
        || shared.any(|folder| folder.canonicalize().is_ok_and(|it| it.starts_with(real)))
}

/// A real path as the user would type it: relative, if it is near the working folder.
pub fn from_here(real: &Path) -> PathBuf {
    const MAX_STEPS_UP: usize = 4;
    let here = env::current_dir().unwrap_or_default();
    let near = here.ancestors().take(MAX_STEPS_UP + 1).filter(|base| base.parent().is_some());
    let relative = near.enumerate().find_map(|(steps, base)| {
        let up = std::iter::repeat_n("..".as_ref(), steps);
        Some(up.chain(real.strip_prefix(base).ok()?).collect::<PathBuf>())
    });
    match relative {
        Some(path) if path.is_empty() => PathBuf::from("."),
        Some(path) => path,
        None => real.to_owned(),
    }
}

/// Without a leading `./`.
pub fn plain(path: &Path) -> &Path {
    path.strip_prefix(".").ok().filter(|rest| !rest.is_empty()).unwrap_or(path)
}

/// With its folder resolved, whether or not the file exists.
pub fn resolved(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or(path.to_owned());
    let in_real_folder =
        || Some(absolute.parent()?.canonicalize().ok()?.join(absolute.file_name()?));
    absolute
        .canonicalize()
        .ok()
        .filter(|path| path.is_dir())
        .or_else(in_real_folder)
        .unwrap_or(absolute.clone())
}
