//! Which of a C or C++ program's own files an `#include` names.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::{Snapshot, normalised};

/// For a line of the file at `place`: the included file's place, and the rest of the line.
pub fn included<'s, 'l>(
    snapshot: &'s Snapshot,
    place: &Path,
    line: &'l [u8],
) -> Option<(&'s PathBuf, &'l [u8])> {
    let directive = line.trim_ascii_start().strip_prefix(b"#")?.trim_ascii_start();
    let (&opening, rest) = directive.strip_prefix(b"include")?.trim_ascii_start().split_first()?;
    let (mention, after) = rest.split_at(rest.find_byteset("\">")?);
    let (mention, own) = (mention.to_path().ok()?, place.parent().filter(|_| opening == b'"'));
    let mut folders = own.into_iter().chain(snapshot.includes.iter().map(PathBuf::as_path));
    let found = folders.find_map(|it| snapshot.files.get_key_value(&normalised(&it.join(mention))));
    Some((found?.0, &after[1..]))
}
