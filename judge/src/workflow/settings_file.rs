//! Adds to a problem.toml, and leaves every other byte of it as it was.

use std::{fs, path::PathBuf};

use anyhow::{Context, Result};
use bstr::ByteSlice;
use toml::{Value, de::DeTable};

use super::store::Undo;
use crate::{
    problem::{Bounds, Folder, Maker, NATIVE_FILE, Problem, Recipe},
    spec::Spec,
    text,
};

pub struct SettingsFile {
    real_root: PathBuf,
    path: PathBuf,
    old: Vec<u8>,
    bytes: Vec<u8>,
}

impl SettingsFile {
    pub fn read(problem: &Problem) -> Result<Self> {
        let found = Folder::open(&problem.root)?.find(NATIVE_FILE)?;
        let old = found.as_ref().map(fs::read).transpose()?.unwrap_or_default();
        let path = found.map_or(Ok(problem.root.join(NATIVE_FILE)), |it| it.canonicalize())?;
        Ok(Self { real_root: problem.root.canonicalize()?, path, bytes: old.clone(), old })
    }

    pub fn add_spec(&mut self, spec: &Spec) -> Result<()> {
        let key = self.with_own_line_ends(&format!("input = '''\n{}'''\n", spec.text()));
        let new = with_key(&self.bytes, &key, &self.with_own_line_ends("\n"));
        self.bytes = new.with_context(|| self.cannot_edit())?;
        Ok(())
    }

    /// False if the file cannot take another `[[generate]]` table.
    pub fn add_recipe(
        &mut self,
        problem: &Problem,
        Recipe { name, maker, bounds, .. }: &Recipe,
    ) -> bool {
        let mut table = format!("[[generate]]\nname = {}\n", Value::from(name.as_str()));
        table += &match maker {
            Maker::Spec { shape, seed, .. } => {
                format!("shape = {}\nseed = {seed}\n", serde_json::json!(shape))
            }
            Maker::Program { source, args } => {
                let program = source.path.trim_prefix(&problem.root);
                format!(
                    "program = {}\nargs = {}\n",
                    Value::from(&*program.to_string_lossy()),
                    Value::from(args.clone())
                )
            }
            Maker::Empty => return false,
        };
        let list =
            |it: &Bounds| Value::from(it.list.iter().map(ToString::to_string).collect::<Vec<_>>());
        table.extend(bounds.iter().map(|it| format!("where = {}\n", list(it))));
        let gap = match self.bytes.last() {
            None => "",
            Some(b'\n') => "\n",
            Some(_) => "\n\n",
        };
        let new =
            [&self.bytes[..], self.with_own_line_ends(&[gap, &table].concat()).as_bytes()].concat();
        DeTable::parse(&parsable(&new)).is_ok().then(|| self.bytes = new).is_some()
    }

    pub fn add_to_subtask(&mut self, subtask: usize, case: &str) -> Result<()> {
        let (text, case) = (parsable(&self.bytes), Value::from(case));
        let places = || {
            let settings = DeTable::parse(&text).ok()?.into_inner();
            let cases = settings.get("subtask")?.get_ref().get(subtask)?.get_ref().get("cases")?;
            Some((
                cases.span(),
                cases.get_ref().as_array().and_then(|it| it.last()).map(|it| it.span().end),
            ))
        };
        let (range, with) = match places().with_context(|| self.cannot_edit())? {
            (_, Some(end)) => (end..end, format!(", {case}").into_bytes()),
            (only, None) => {
                (only.clone(), [b"[", &self.bytes[only], format!(", {case}]").as_bytes()].concat())
            }
        };
        self.bytes.splice(range, with);
        Ok(())
    }

    pub fn write(&self, undo: &mut Undo) -> Result<()> {
        if self.bytes == self.old {
            Ok(())
        } else {
            undo.write(&self.real_root, &self.path, &self.bytes, true)
        }
    }

    fn with_own_line_ends(&self, text: &str) -> String {
        text.replace('\n', if self.old.contains_str("\r\n") { "\r\n" } else { "\n" })
    }

    fn cannot_edit(&self) -> String {
        format!("{} cannot be edited; save it as UTF-8", self.path.display())
    }
}

/// Of the same length, whatever encoding its comments are in.
fn parsable(bytes: &[u8]) -> String {
    bytes.utf8_chunks().map(|it| it.valid().to_owned() + &"?".repeat(it.invalid().len())).collect()
}

/// A key that belongs to no table must come before the first one, and so before its comments.
fn with_key(old: &[u8], key: &str, line_end: &str) -> Option<Vec<u8>> {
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
