//! What a compiler said, as the user should read it.

use std::ffi::OsString;

use super::{BuildRequest, CompileError, added::TESTLIB, path_map::PathMap, snapshot::Snapshot};
use crate::{problem::Source, text};

const MOST_WARNINGS: usize = 3;

/// One line each. Those about the toolchain's own headers are left out.
pub fn warnings(said: &[u8], paths: &PathMap) -> Vec<String> {
    let said = text::visible_lines(paths.restore(said));
    let is_own =
        |line: &str| paths.origins.iter().any(|it| line.starts_with(&*it.to_string_lossy()));
    let warnings = said.lines().filter(|line| line.contains(": warning: ") && is_own(line));
    warnings.take(MOST_WARNINGS).map(str::to_owned).collect()
}

/// A source that compiles elsewhere may only need a newer standard than the problem's.
pub fn note_standard(
    error: anyhow::Error,
    request: &BuildRequest,
    flags: &[OsString],
) -> anyhow::Error {
    let standard = flags.iter().filter_map(|it| it.to_str()).rfind(|it| it.starts_with("-std="));
    let note = match (standard, &request.source.standard, &request.profile) {
        (Some(flag), Some(_), _) => format!("built with {flag}, as the package says"),
        (Some(flag), _, Some(profile)) => {
            format!(
                "built with {flag}, under the {profile} profile; `flags` in the config file can name another"
            )
        }
        _ => return error,
    };
    match error.downcast_ref() {
        Some(CompileError(message)) => CompileError(format!("note: {note}\n{message}")).into(),
        None => error,
    }
}

/// Puts the user's own paths into a compiler's message, and says what was kept from the compiler.
pub fn reword(error: anyhow::Error, paths: &PathMap, snapshot: &Snapshot) -> anyhow::Error {
    let Some(CompileError(message)) = error.downcast_ref() else { return error };
    let mut message = text::visible_lines(paths.restore(message.as_bytes()));
    for path in snapshot.refused.iter().take(3) {
        message += &format!(
            "\nnote: {} was kept from the compiler, which reads only source files in the \
             source's own project and in the config file's `include` folders, and never a problem's \
             programs or another solution",
            text::visible(path.as_os_str().as_encoded_bytes())
        );
    }
    if message.contains(TESTLIB) && !snapshot.files.keys().any(|it| it.ends_with(TESTLIB)) {
        message += &format!(
            "\nnote: put {TESTLIB} beside this source, or at the root of the repository that holds \
             the problem, and write #include \"{TESTLIB}\""
        );
    }
    CompileError(message).into()
}

/// A source that expects its package's dependencies fails in a puzzling way without them.
pub fn note_unused_package(error: anyhow::Error, source: &Source) -> anyhow::Error {
    let is_in_package = source.path.extension().is_some_and(|it| it == "rs")
        && source.project.join("Cargo.toml").is_file();
    match error.downcast_ref() {
        Some(CompileError(message)) if is_in_package && message.contains("crate") => CompileError(format!(
            "note: built by rustc alone, since cargo builds no package that lies in a subfolder of a problem\n{message}"
        ))
        .into(),
        _ => error,
    }
}
