//! Turns the paths of a program's copy back into the user's own, in messages and stack traces.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::snapshot::Snapshot;

#[derive(Clone, Default)]
pub struct PathMap {
    /// Each way that a tool may spell a file, with the user's path. Longest first, so that a path
    /// wins over its own end.
    replacements: Vec<(String, String)>,
    /// See `Header::aliases`. They are replaced first, in their order.
    pub(super) aliases: Vec<(String, String)>,
    pub origins: Vec<PathBuf>,
}

impl PathMap {
    /// The copy is in `copy`, and commands ran in its subfolder `working`.
    pub(super) fn new(snapshot: &Snapshot, copy: &Path, working: &Path) -> Self {
        let mut replacements = Vec::new();
        for (place, file) in &snapshot.files {
            let origin = file.origin.display();
            replacements.push((copy.join(place).display().to_string(), origin.to_string()));
            if let Ok(within) = place.strip_prefix(working) {
                let (folder, within) = (copy.join(working), within.display());
                replacements.push((
                    folder.join(format!("./{within}")).display().to_string(),
                    origin.to_string(),
                ));
                replacements.push((format!("./{within}"), origin.to_string()));
                replacements.push((format!("\n{within}:"), format!("\n{origin}:")));
            }
        }
        replacements.sort_by_key(|(spelling, _)| std::cmp::Reverse(spelling.len()));
        Self {
            replacements,
            aliases: Vec::new(),
            origins: snapshot.files.values().map(|file| file.origin.clone()).collect(),
        }
    }

    pub fn restore(&self, text: &[u8]) -> Vec<u8> {
        // The first line gets a line break before it like any other, for as long as this takes.
        let text = [b"\n", text].concat();
        let text = self.aliases.iter().fold(text, |text, (alias, path)| text.replace(alias, path));
        let (mut rest, mut restored) = (&text[..], Vec::with_capacity(text.len()));
        while let Some(&byte) = rest.first() {
            let may_start =
                byte == b'\n' || matches!(byte, b'.' | b'/') && restored.last() != Some(&b'.');
            let mut candidates = self.replacements.iter().take_while(|_| may_start);
            let (length, new) =
                match candidates.find(|(spelling, _)| rest.starts_with(spelling.as_bytes())) {
                    Some((spelling, origin)) => (spelling.len(), origin.as_bytes()),
                    None => (1, &rest[..1]),
                };
            restored.extend(new);
            rest = &rest[length..];
        }
        restored.split_off(1)
    }
}
