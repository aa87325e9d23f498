//! `compare`.

use std::{fs::File, io, path::Path};

use anyhow::{Context, Result};

use super::{args::Compare, say};
use crate::{
    compare::{self, Layout, Rules},
    model::Status,
    report::{self, safe_lines, style},
    run::{open_to_compare, spooled},
};

pub fn compare(args: &Compare) -> Result<Status> {
    let rules = args.comparison.changes().apply(Rules::default());
    // The second file stands for a program's output, which is never cleaned.
    let (expected, actual) =
        (open(&args.expected, rules.layout == Layout::Exact)?, open(&args.actual, true)?);
    let Some(mismatch) = compare::compare(&rules, expected, actual)? else {
        say(format!("{0}AC{0:#}", style::GOOD));
        return Ok(Status::AsExpected);
    };
    say(format!(
        "{0}{1}{0:#}  {2}",
        style::verdict(mismatch.verdict),
        mismatch.verdict,
        safe_lines(&mismatch.message)
    ));
    say(report::render_diff(&mismatch.diff).trim_end());
    mismatch
        .hint
        .inspect(|hint| say(format!("{0}hint:{0:#} {1}", style::ACCENT, safe_lines(hint))));
    Ok(Status::Failed)
}

/// A pipe is copied first, since showing a difference means going back to it.
fn open(path: &Path, raw: bool) -> Result<File> {
    let copied = match path {
        _ if path.is_file() => return open_to_compare(path, raw, Layout::Lines),
        _ if path == Path::new("-") => spooled(io::stdin(), raw),
        _ => File::open(path).and_then(|pipe| spooled(pipe, raw)),
    };
    copied.with_context(|| format!("cannot read {}", path.display()))
}
