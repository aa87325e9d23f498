//! A case's input and answer, as programs and the comparator are given them.

use std::{
    fs::File,
    io::{self, BufReader, Read, Seek, Write},
    os::unix::fs::FileExt,
    path::Path,
};

use anyhow::{Context, Result};

use crate::{
    compare::Layout,
    problem::Case,
    sandbox::{seal, spool},
    text,
};

/// The user's own files are never handed to a program, only sealed copies.
pub struct OpenCase<'c> {
    pub case: &'c Case,
    pub input: File,
    /// None when the case has no answer.
    pub answer: Option<File>,
}

impl<'c> OpenCase<'c> {
    pub fn unanswered(case: &'c Case, input: &[u8]) -> Result<Self> {
        Ok(Self { case, input: sealed(input)?, answer: None })
    }

    pub fn with_input(&self, input: &File) -> Result<Self> {
        let answer = self.answer.as_ref().map(File::try_clone).transpose()?;
        Ok(Self { case: self.case, input: input.try_clone()?, answer })
    }

    pub fn with_answer(&self, answer: &File) -> Result<Self> {
        Ok(Self {
            case: self.case,
            input: self.input.try_clone()?,
            answer: Some(answer.try_clone()?),
        })
    }
}

/// All that an open file holds.
pub fn contents(mut file: &File) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn sealed(bytes: &[u8]) -> Result<File> {
    fill(|spool| spool.write_all(bytes)).context("cannot make room for a case")
}

/// For the comparator: the file itself if cleaning would change nothing that matters, else a
/// cleaned copy.
pub fn open_to_compare(path: &Path, raw: bool, layout: Layout) -> Result<File> {
    let open_if_clean = || {
        let mut file = File::open(path)?;
        let is_clean = match layout {
            _ if raw => true,
            Layout::Lines | Layout::Tokens => {
                let has_cr_lines =
                    text::read_first_line(&mut BufReader::new(&file), &mut io::sink())?;
                !has_cr_lines && !has_byte_order_mark(&file)? && file.rewind().is_ok()
            }
            Layout::Exact | Layout::Boj => {
                !text::copy_clean(&file, io::sink())? && file.rewind().is_ok()
            }
        };
        io::Result::Ok(is_clean.then_some(file))
    };
    open_if_clean().with_context(|| cannot_read(path))?.map_or_else(|| sealed_copy(path, raw), Ok)
}

pub fn has_byte_order_mark(file: &File) -> io::Result<bool> {
    let mut start = [0; 3];
    let length = file.read_at(&mut start, 0)?;
    Ok(text::has_byte_order_mark(&start[..length]))
}

pub fn sealed_copy(path: &Path, raw: bool) -> Result<File> {
    File::open(path).and_then(|file| spooled(file, raw)).with_context(|| cannot_read(path))
}

/// A sealed copy, cleaned unless it is `raw`.
pub fn spooled(mut reader: impl Read, raw: bool) -> io::Result<File> {
    fill(|spool| match raw {
        true => io::copy(&mut reader, spool).map(drop),
        false => text::copy_clean(reader, spool).map(drop),
    })
}

fn fill(write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<File> {
    let mut file = spool()?;
    write(&mut file)?;
    seal(&file)?;
    file.rewind()?;
    Ok(file)
}

fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", path.display())
}
