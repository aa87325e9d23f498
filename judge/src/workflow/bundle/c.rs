//! Inlines C and C++ headers.
//!
//! Conditions are kept and never evaluated, since another judge defines other macros. So a header that
//! is meant to come once is left out only where it is sure to have come, and otherwise comes again in its guard.

use std::{collections::HashMap, path::Path, sync::LazyLock};

use anyhow::Result;
use regex_lite::Regex;

use super::{Output, code};
use crate::build::{Snapshot, included};

static GUARD: LazyLock<Regex> = LazyLock::new(|| {
    code::regex(r"^\s*#\s*(?:ifndef|if\s*!\s*defined)[\s(]+(\w+)[\s)]*#\s*define\s+(\w+)")
});

pub fn inline(snapshot: &Snapshot) -> Result<Vec<u8>> {
    let mut inliner = Inliner {
        output: Output::new(snapshot),
        branches: vec![Vec::new()],
        guards: HashMap::new(),
    };
    inliner.file(&snapshot.sources[0])?;
    Ok(inliner.output.text)
}

struct Inliner<'s> {
    output: Output<'s>,
    /// For the whole file, and then for each open branch of an `#if`: the guarded headers that have come in it.
    branches: Vec<Vec<&'s Path>>,
    /// A number for each header whose `#pragma once` has become a guard.
    guards: HashMap<&'s Path, usize>,
}

impl<'s> Inliner<'s> {
    fn file(&mut self, place: &'s Path) -> Result<()> {
        if self.branches.iter().any(|headers| headers.contains(&place)) {
            return Ok(());
        }
        let mut rest = self.output.open(place)?;
        let code = code::of_c(rest);
        let lines: Vec<_> =
            code.split_inclusive('\n').map(|it| (it.len(), Directive::of(it))).collect();
        let is_once = lines.iter().any(|it| it.1 == Directive::Once);
        let has_guard = has_guard(&code);
        if let Some(headers) = self.branches.last_mut().filter(|_| is_once || has_guard) {
            headers.push(place);
        }
        if is_once {
            let count = self.guards.len();
            let guard = format!("BUNDLED_HEADER_{}", self.guards.entry(place).or_insert(count + 1));
            self.output.text.extend(format!("#ifndef {guard}\n#define {guard}\n").bytes());
        }
        // A file's own guard is no branch: whatever it holds has come, one way or the other.
        let (outer, mut depth) = (usize::from(has_guard), 0usize);
        for (length, directive) in lines {
            let line;
            (line, rest) = rest.split_at(length);
            if matches!(directive, Directive::Else | Directive::End) {
                self.branches.truncate(self.branches.len() - usize::from(depth > outer));
                depth = depth.saturating_sub(1);
            }
            if matches!(directive, Directive::Else | Directive::If) {
                depth += 1;
                self.branches.extend((depth > outer).then(Vec::new));
            }
            match included(self.output.snapshot, place, line) {
                Some((header, _)) if directive == Directive::Include => self.file(header)?,
                _ if directive == Directive::Once => {}
                _ => self.output.text.extend(line),
            }
        }
        if is_once {
            self.output.text.extend(b"#endif\n");
        }
        self.output.close();
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Directive {
    If,
    Else,
    End,
    Include,
    Once,
    Other,
}

impl Directive {
    fn of(line: &str) -> Self {
        let directive = line.trim_start().strip_prefix('#').unwrap_or_default().trim_start();
        match directive.split(|it: char| !it.is_ascii_alphabetic()).next() {
            Some("if" | "ifdef" | "ifndef") => Self::If,
            Some("else" | "elif" | "elifdef" | "elifndef") => Self::Else,
            Some("endif") => Self::End,
            Some("include") => Self::Include,
            _ if directive.split_whitespace().eq(["pragma", "once"]) => Self::Once,
            _ => Self::Other,
        }
    }
}

/// Whether all of it lies between `#ifndef X`, `#define X` and the matching `#endif`.
fn has_guard(code: &str) -> bool {
    let mut lines = code.trim().lines().map(Directive::of);
    let mut depth = 0;
    let end = lines.find(|&directive| {
        depth += i32::from(directive == Directive::If) - i32::from(directive == Directive::End);
        depth == 0 || depth == 1 && directive == Directive::Else
    });
    let is_whole = end == Some(Directive::End) && lines.next().is_none();
    is_whole && GUARD.captures(code).is_some_and(|names| names[1] == names[2])
}
