//! Unpacking a zip of problems that nobody has vouched for.
//!
//! Everything goes into a hidden folder first, and takes its name only once it is all there and
//! checked. Links are made last, so no file is ever written through one.

use std::{
    collections::HashSet,
    fs::{self, File, OpenOptions},
    io::{self, BufReader, Read},
    os::unix::fs::{OpenOptionsExt, symlink},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::EUC_KR;
use walkdir::WalkDir;
use zip::ZipArchive;

use crate::{
    atomic_file::Staging,
    cancel::Cancel,
    locate,
    model::Bytes,
    problem::{self, Format},
    text::visible,
};

const MAX_DEPTH: usize = 40;
const MAX_LINK_LENGTH: u64 = 4096;

#[derive(Clone, Copy)]
struct ZipLimits {
    /// Files, links and folders, including the folders that are only implied.
    entries: usize,
    size: Bytes,
}

/// Unpacks into one new folder under `into`, and returns the problems in it.
pub fn unpack(zip: &Path, into: &Path, cancel: Cancel<'_>) -> Result<Vec<PathBuf>> {
    unpack_within(zip, into, ZipLimits { entries: 200_000, size: Bytes::mib(4096) }, cancel)
        .with_context(|| format!("cannot import {}", zip.display()))
}

fn unpack_within(
    zip: &Path,
    into: &Path,
    limits: ZipLimits,
    cancel: Cancel<'_>,
) -> Result<Vec<PathBuf>> {
    ensure!(zip.metadata()?.is_file(), "it is not a regular file");
    let mut archive =
        ZipArchive::new(BufReader::new(File::open(zip)?)).context("it is not a zip file")?;
    let staging =
        Staging::new(into).with_context(|| format!("cannot write to {}", into.display()))?;
    let content = staging.path().canonicalize()?.join("content");
    let links = extract(&mut archive, &content, limits, cancel)?;

    let (top, name) = match wrapper(&content)? {
        Some(name) => (content.join(&name), name),
        None => (content.clone(), folder_name(zip)),
    };
    // Under a name that the zip cannot know, a link that steps out cannot step back in.
    let root = content.with_file_name(staging.path().file_name().unwrap_or_default());
    fs::rename(&top, &root)?;
    for link in links {
        let inner = link.trim_prefix(&top);
        ensure!(
            root.join(inner).canonicalize().is_ok_and(|real| real.starts_with(&root)),
            "{} is a link to something that is not in the package",
            visible(inner.as_os_str().as_encoded_bytes())
        );
    }
    let problems = locate::discover(&root)?;
    ensure!(!problems.is_empty(), "it holds no problem in a known format");
    refuse_cargo_packages(&root, &problems)?;

    let home = into.join(name);
    // Creating it claims the name; renaming alone would replace an empty folder.
    match fs::create_dir(&home) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
            bail!("{} already exists; move it away first", home.display())
        }
        created => created?,
    }
    fs::rename(&root, &home).inspect_err(|_| drop(fs::remove_dir(&home)))?;
    let moved = problems.iter().filter_map(|path| path.strip_prefix(&root).ok());
    Ok(moved.map(|inner| home.iter().chain(inner).collect()).collect())
}

/// Returns the links that it made, which are yet to be checked.
fn extract(
    archive: &mut ZipArchive<BufReader<File>>,
    content: &Path,
    limits: ZipLimits,
    cancel: Cancel<'_>,
) -> Result<Vec<PathBuf>> {
    let too_many = || format!("it holds more than {} files and folders", limits.entries);
    let too_large = || format!("it unpacks to more than {}", limits.size);
    ensure!(archive.len() <= limits.entries, too_many());
    // The stated size only refuses an honest zip sooner; the real bytes are counted below.
    ensure!(archive.decompressed_size().unwrap_or(0) <= limits.size.0.into(), too_large());
    ensure!(!archive.has_duplicate_names(), "it holds two files with one name");

    fs::create_dir(content)?;
    let (mut made, mut room) = (0, limits.size.0);
    let mut links = Vec::new();
    for index in 0..archive.len() {
        cancel()?;
        let mut entry = archive.by_index(index)?;
        let name = decode(entry.name_raw());
        let Some(relative) = inner_path(&name)? else { continue };
        let path = content.join(relative);
        made += path.ancestors().take_while(|it| !it.exists()).count();
        ensure!(made <= limits.entries, too_many());
        let mut write = || -> Result<()> {
            if name.ends_with('/') {
                return Ok(fs::create_dir_all(&path)?);
            }
            fs::create_dir_all(path.parent().unwrap_or(content))?;
            if entry.is_symlink() {
                let mut target = Vec::new();
                entry.by_ref().take(MAX_LINK_LENGTH).read_to_end(&mut target)?;
                links.push((path.clone(), decode(&target)));
                return Ok(());
            }
            let executable = entry.unix_mode().is_some_and(|mode| mode & 0o100 != 0);
            let mode = if executable { 0o755 } else { 0o644 };
            let mut file =
                OpenOptions::new().write(true).create_new(true).mode(mode).open(&path)?;
            let written = io::copy(&mut entry.by_ref().take(room + 1), &mut file)?;
            room = room.checked_sub(written).with_context(too_large)?;
            Ok(())
        };
        write().with_context(|| format!("cannot unpack {}", visible(&name)))?;
    }
    for (path, target) in &links {
        symlink(target, path).with_context(|| format!("cannot link to {}", visible(target)))?;
    }
    Ok(links.into_iter().map(|(path, _)| path).collect())
}

/// Korean Windows writes names in CP949, and some of its tools write backslashes.
fn decode(name: &[u8]) -> String {
    str::from_utf8(name).map_or_else(|_| EUC_KR.decode(name).0, Into::into).replace('\\', "/")
}

/// None for what is left out: macOS's litter, and `.git`, whose settings can run programs.
fn inner_path(name: &str) -> Result<Option<PathBuf>> {
    let parts: Vec<&str> = name.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
    let absolute = name.starts_with('/') || parts.first().is_some_and(|it| it.ends_with(':'));
    let shown = visible(name);
    ensure!(
        parts.is_empty() || !absolute && !parts.contains(&".."),
        "{shown} leads outside the package"
    );
    ensure!(parts.len() <= MAX_DEPTH, "{shown} is more than {MAX_DEPTH} folders deep");
    let unwanted = |part: &&str| {
        ["__MACOSX", ".DS_Store", ".git"].iter().any(|it| it.eq_ignore_ascii_case(part))
    };
    Ok((!parts.is_empty() && !parts.iter().any(unwanted)).then(|| parts.iter().collect()))
}

/// The one folder that holds everything, if the zip was made from outside it.
fn wrapper(content: &Path) -> Result<Option<PathBuf>> {
    let entries: Vec<_> = fs::read_dir(content)?.collect::<io::Result<_>>()?;
    let [only] = &entries[..] else { return Ok(None) };
    let hidden = only.file_name().as_encoded_bytes().starts_with(b".");
    let is_part = only.file_name() == "problems" || problem::is_problem(content);
    Ok((only.file_type()?.is_dir() && !hidden && !is_part).then(|| only.file_name().into()))
}

/// Polygon names its zips like `a-plus-b-7$linux.zip`.
fn folder_name(zip: &Path) -> PathBuf {
    let stem = zip.file_stem().unwrap_or_default().to_string_lossy();
    let name = stem.trim_end_matches("$linux").trim_end_matches("$windows").trim_start_matches('.');
    PathBuf::from(if name.is_empty() { "imported" } else { name })
}

/// Outside a problem, or beside loose cases, a cargo package counts as the user's own, and cargo would download for it.
fn refuse_cargo_packages(root: &Path, problems: &[PathBuf]) -> Result<()> {
    let is_plain = |it: &&Path| Format::declared(it).is_some() || !it.join("Cargo.toml").exists();
    let problems: HashSet<&Path> = problems.iter().map(PathBuf::as_path).filter(is_plain).collect();
    for entry in WalkDir::new(root).into_iter().filter_entry(|it| !problems.contains(it.path())) {
        let path = entry?.into_path();
        ensure!(
            !path.join("Cargo.toml").exists() || problems.contains(path.canonicalize()?.as_path()),
            "it holds a cargo package beside its problems, whose dependencies would be \
             downloaded; if you trust it, unpack it yourself"
        );
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::io::{Cursor, Write};

    use zip::{ZipWriter, write::SimpleFileOptions};

    use super::*;

    /// Imports one case of 1,000 bytes in two folders, from a zip that says it has `stated` bytes.
    fn import(stated: u32, entries: usize, size: u64) -> Result<Vec<PathBuf>> {
        let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
        writer.start_file("tests/a/1.in", SimpleFileOptions::default())?;
        writer.write_all(&[b'7'; 1000])?;
        let mut bytes = writer.finish()?.into_inner();
        for (signature, size_offset) in [(b"PK\x03\x04", 22), (b"PK\x01\x02", 24)] {
            let at = memchr::memmem::find(&bytes, signature).unwrap() + size_offset;
            bytes[at..at + 4].copy_from_slice(&stated.to_le_bytes());
        }
        let scratch = tempfile::tempdir()?;
        let zip = scratch.path().join("p.zip");
        fs::write(&zip, bytes)?;
        unpack_within(
            &zip,
            scratch.path(),
            ZipLimits { entries, size: Bytes(size) },
            crate::cancel::NEVER,
        )
    }

    #[test]
    fn limits_count_what_is_really_made() {
        assert_eq!(import(1000, 3, 1000).unwrap().len(), 1);
        assert!(import(1000, 2, 1000).unwrap_err().to_string().contains("more than 2 files"));
        assert!(import(1000, 3, 999).unwrap_err().to_string().contains("more than 999 B"));
        assert!(import(10, 3, 999).unwrap_err().to_string().contains("cannot unpack tests/a/1.in"));
    }
}
