//! Where a report is written.

use std::{
    fmt::Write as _,
    fs::File,
    io::{self, BufWriter, Read, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use serde::Serialize;
use serde_json::{Serializer, ser::Formatter};

use super::{escape::replace_command_brackets, spreadsheet};
use crate::{atomic_file::draft_beside, text};

/// A place that was found writable before the work began.
pub struct Destination {
    name: PathBuf,
    place: Sink,
}

enum Sink {
    Stdout,
    /// A device, a FIFO or an inherited descriptor, which must not be replaced.
    Stream(File),
    /// Replaced in one step, so that it never holds part of a report.
    File(PathBuf),
}

impl Destination {
    /// `-` is stdout. An existing file stays as it is until `write` succeeds.
    pub fn create(path: &Path) -> Result<Self> {
        let place = Sink::open(path).with_context(|| cannot_write(path))?;
        Ok(Self { name: path.to_owned(), place })
    }

    /// Whether a report written to `path` needs stdout to itself.
    pub fn is_stdout(path: &Path) -> bool {
        ["-", "/dev/stdout", "/dev/fd/1"].iter().any(|name| path == Path::new(name))
    }

    pub fn write(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let buffered = |output: &mut dyn Write| {
            let mut output = BufWriter::with_capacity(1 << 16, output);
            write(&mut output).and_then(|()| output.flush())
        };
        match &mut self.place {
            Sink::Stdout => ignore_closed_pipe(buffered(&mut io::stdout().lock())),
            Sink::Stream(stream) => ignore_closed_pipe(buffered(stream)),
            Sink::File(path) => draft_beside(path).and_then(|mut draft| {
                buffered(draft.as_file_mut())?;
                if let Ok(old) = path.metadata() {
                    require_replaceable(path)?;
                    draft.as_file().set_permissions(old.permissions())?;
                }
                draft.persist(path).map(drop).map_err(|failure| failure.error)
            }),
        }
        .with_context(|| cannot_write(&self.name))
    }

    /// Writes one line of JSON that is also safe in a terminal and a CI log.
    pub fn write_json(&mut self, value: &impl Serialize) -> Result<()> {
        self.write(|output| {
            value.serialize(&mut Serializer::with_formatter(&mut *output, InertJson))?;
            output.write_all(b"\n")
        })
    }
}

impl Sink {
    fn open(path: &Path) -> io::Result<Self> {
        if Destination::is_stdout(path) {
            return Ok(Self::Stdout);
        }
        let path = match File::options().append(true).open(path) {
            Ok(file) => {
                let is_descriptor =
                    ["/dev/stderr", "/dev/fd", "/proc"].iter().any(|it| path.starts_with(it));
                if is_descriptor || !file.metadata()?.is_file() {
                    return Ok(Self::Stream(file));
                }
                require_replaceable(path)?;
                path.canonicalize()?
            }
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            Err(error) if path.as_os_str().as_encoded_bytes().ends_with(b"/") => return Err(error),
            Err(_) => std::path::absolute(path)?,
        };
        draft_beside(&path)?;
        Ok(Self::File(path))
    }
}

/// Only a report of the judge's own is replaced, or an empty file that is not named like a case's.
fn require_replaceable(path: &Path) -> io::Result<()> {
    let mut start = Vec::new();
    File::open(path)?.take(1024).read_to_end(&mut start)?;
    let start: String = String::from_utf8_lossy(&text::clean(&start)).split_whitespace().collect();
    let is_case =
        path.extension().is_some_and(|it| ["in", "out", "ans"].iter().any(|known| it == *known));
    let signs = [
        (r#"{"version":"#, r#","command":"run""#),
        (r#"{"version":"#, r#","command":"verify""#),
        (r#"{"version":"#, r#","command":"harden""#),
        (r#"{"compared":"#, r#","counterexample":null"#),
        (r#"{"counterexample":"#, ""),
        (r#"{"version":"#, r#","runs":"#),
        (spreadsheet::HEADER, ""),
        ("<?xml", r#"<testsuitesname="judge""#),
        ("<!DOCTYPEhtml>", "'unsafe-inline'\"><title>judge:"),
    ];
    match start.is_empty() && !is_case
        || signs.iter().any(|(first, later)| start.starts_with(first) && start.contains(later))
    {
        true => Ok(()),
        false => Err(io::Error::other(
            "that file exists and is not a report of this judge's; name another",
        )),
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write the report {}", path.display())
}

/// A reader such as `head` may leave early; that says nothing about the solutions.
pub(super) fn ignore_closed_pipe(result: io::Result<()>) -> io::Result<()> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

/// Escapes more than JSON demands, which leaves the values as they were.
struct InertJson;

impl Formatter for InertJson {
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        writer: &mut W,
        fragment: &str,
    ) -> io::Result<()> {
        if !fragment.contains(|character: char| character == '#' || character.is_control()) {
            return writer.write_all(fragment.as_bytes());
        }
        let mut escaped = String::new();
        for character in fragment.chars() {
            let _ = match character.is_control() {
                true => write!(escaped, "\\u{:04X}", character as u32),
                false => escaped.write_char(character),
            };
        }
        writer.write_all(replace_command_brackets(escaped, r"\u005B").as_bytes())
    }
}
