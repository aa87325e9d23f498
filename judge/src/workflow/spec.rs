//! `spec --write`: puts a spec in problem.toml, and leaves every other byte of it as it was.

use std::{fs, io::Write, path::PathBuf};

use anyhow::{Context, Result, ensure};
use bstr::ByteSlice;

use crate::{
    atomic_file::draft_beside,
    problem::{Folder, NATIVE_FILE, Problem},
    run::{contents, sealed_copy},
    spec::{Spec, tidy},
    text,
};

pub fn write(problem: &Problem, spec: &Spec) -> Result<PathBuf> {
    let root = problem.root.display();
    ensure!(
        !problem.is_package(),
        "{root} is a package from another tool, and is never written to"
    );
    ensure!(problem.spec.is_none(), "{root} has an input spec already; edit it in {NATIVE_FILE}");
    for case in &problem.cases {
        // Samples often come with stray spaces, which are for `verify` to report.
        let input = tidy(&contents(&sealed_copy(&case.input, problem.raw_data)?)?);
        spec.validate(input.as_bytes()).with_context(|| {
            format!("nothing was written, since the spec would reject {}", case.input.display())
        })?;
    }
    let found = Folder::open(&problem.root)?.find(NATIVE_FILE)?;
    let old = found.as_ref().map(fs::read).transpose()?.unwrap_or_default();
    let path = found.map_or(Ok(problem.root.join(NATIVE_FILE)), |it| it.canonicalize())?;
    let new = with_spec(&old, spec)
        .with_context(|| format!("{} is not UTF-8; paste the spec into it", path.display()))?;
    let replace = || {
        let mut draft = draft_beside(&path)?;
        draft.write_all(&new)?;
        path.metadata()
            .iter()
            .try_for_each(|old| draft.as_file().set_permissions(old.permissions()))?;
        anyhow::Ok(draft.persist(&path)?)
    };
    replace().with_context(|| format!("cannot write {}", path.display()))?;
    Ok(problem.root.join(NATIVE_FILE))
}

/// A key that belongs to no table must come before the first one, and so before its comments.
fn with_spec(old: &[u8], spec: &Spec) -> Option<Vec<u8>> {
    let line_end = if old.contains_str("\r\n") { "\r\n" } else { "\n" };
    let key = format!("input = '''\n{}'''\n", spec.text()).replace('\n', line_end);
    let lines: Vec<_> = old.lines_with_terminator().collect();
    let starts = |at: usize, sign: &str| {
        text::clean(lines[at]).trim_ascii_start().starts_with(sign.as_bytes())
    };
    let tables = (0..lines.len()).filter(|&at| starts(at, "["));
    let places =
        tables.map(|table| (0..table).rfind(|&at| !starts(at, "#")).map_or(0, |at| at + 1));
    places.chain([lines.len()]).find_map(|at| {
        let (mut before, after) = (lines[..at].concat(), lines[at..].concat());
        let (mark, after) =
            after.split_at(if after.starts_with("\u{FEFF}".as_bytes()) { 3 } else { 0 });
        before.extend(if before.is_empty() || before.ends_with(b"\n") {
            mark
        } else {
            line_end.as_bytes()
        });
        let gap = if after.is_empty() { "" } else { line_end };
        let new = [&before[..], key.as_bytes(), gap.as_bytes(), after].concat();
        let settings: toml::Table = toml::from_str(&text::clean(&new).to_str_lossy()).ok()?;
        settings.contains_key("input").then_some(new)
    })
}
