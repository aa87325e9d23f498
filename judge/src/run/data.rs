//! A case's input and answer, as programs and the comparator are given them.

use std::{
    fs::File,
    io::{self, Read, Seek, Write},
    path::Path,
};

use anyhow::{Context, Result};

use crate::{
    sandbox::{seal, spool},
    text,
};

/// The user's own files are never handed to a program, only sealed copies.
pub struct Data {
    pub input: File,
    /// None when the case has no answer.
    pub answer: Option<File>,
}

impl Data {
    /// An answer that no program will be given is read in place where it can be.
    pub fn read(
        input: &Path,
        answer: Option<&Path>,
        raw: bool,
        answer_is_passed: bool,
    ) -> Result<Self> {
        let open_answer = if answer_is_passed { sealed_copy } else { open_text };
        Ok(Self {
            input: sealed_copy(input, raw)?,
            answer: answer.map(|path| open_answer(path, raw)).transpose()?,
        })
    }
}

pub fn sealed(bytes: &[u8]) -> Result<File> {
    fill(|spool| spool.write_all(bytes)).context("cannot make room for a case")
}

/// The file itself if it is `raw` or clean already, else a cleaned copy.
pub fn open_text(path: &Path, raw: bool) -> Result<File> {
    let open_if_clean = || {
        let mut file = File::open(path)?;
        let is_clean = raw || !text::copy_clean(&file, io::sink())?;
        file.rewind().map(|()| is_clean.then_some(file))
    };
    open_if_clean().with_context(|| cannot_read(path))?.map_or_else(|| sealed_copy(path, raw), Ok)
}

fn sealed_copy(path: &Path, raw: bool) -> Result<File> {
    File::open(path).and_then(|file| spooled(file, raw)).with_context(|| cannot_read(path))
}

/// A sealed copy, cleaned unless it is `raw`.
pub fn spooled(reader: impl Read, raw: bool) -> io::Result<File> {
    fill(|spool| copy_data(reader, spool, raw))
}

pub fn copy_data(mut reader: impl Read, mut writer: impl Write, raw: bool) -> io::Result<()> {
    if raw {
        io::copy(&mut reader, &mut writer).map(drop)
    } else {
        text::copy_clean(reader, writer).map(drop)
    }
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
