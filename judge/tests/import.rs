//! Unpacking zips.

use std::{
    fs,
    io::{Cursor, Write},
    os::unix::fs::PermissionsExt,
    path::PathBuf,
};

use bstr::ByteSlice;
use judge::{import, locate};
use tempfile::TempDir;
use zip::{ZipWriter, write::SimpleFileOptions};

/// Entries are separated by spaces: `file`, `executable*` or `link->target`.
fn zip_of(entries: &str) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for entry in entries.split(' ') {
        let options = SimpleFileOptions::default();
        if let Some((link, target)) = entry.split_once("->") {
            writer.add_symlink(link, target, options).unwrap();
        } else {
            let mode = if entry.ends_with('*') { 0o777 } else { 0o444 };
            writer.start_file(entry.trim_end_matches('*'), options.unix_permissions(mode)).unwrap();
            writer.write_all(b"1\n").unwrap();
        }
    }
    writer.finish().unwrap().into_inner()
}

struct Scratch(TempDir);

impl Scratch {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn import(&self, zip: &[u8]) -> Result<Vec<PathBuf>, String> {
        fs::write(self.path("sum-3$linux.zip"), zip).unwrap();
        import::unpack(&self.path("sum-3$linux.zip"), &self.path("into"), judge::cancel::NEVER)
            .map_err(|error| format!("{error:#}"))
    }
}

#[test]
fn problems_land_in_one_new_folder() {
    for (entries, expected) in [
        ("1.in 1.out", &["into/sum-3"][..]),
        ("tests/1.in", &["into/sum-3"]),
        ("data/secret/1.in", &["into/sum-3"]),
        ("a/1.in __MACOSX/a/._1.in .DS_Store", &["into/a"]),
        ("round/a/1.in round/b/1.in", &["into/round/a", "into/round/b"]),
        (r"a\tests\1.in a\tests\1.out", &["into/a"]),
    ] {
        let scratch = Scratch::new();
        let found = scratch.import(&zip_of(entries)).unwrap();
        assert_eq!(found, expected.iter().map(|it| scratch.path(it)).collect::<Vec<_>>());
        assert!(found.iter().all(|path| locate::load(path).unwrap().cases.len() == 1));
        assert_eq!(scratch.path("into").read_dir().unwrap().count(), 1);
    }
}

#[test]
fn korean_windows_names_are_decoded() {
    let scratch = Scratch::new();
    let zip = zip_of("NAME/1.in").replace("NAME", b"\xB9\xAE\xC1\xA6");
    assert_eq!(scratch.import(&zip).unwrap(), [scratch.path("into/문제")]);
}

#[test]
fn links_and_executable_bits_are_kept() {
    let scratch = Scratch::new();
    scratch.import(&zip_of("a/tests/2.in->../1.in a/1.in a/build* a/.git/config")).unwrap();
    assert_eq!(scratch.path("into/a/tests/2.in").read_link().unwrap(), PathBuf::from("../1.in"));
    let mode = |name| scratch.path(name).metadata().unwrap().permissions().mode() & 0o702;
    assert_eq!((mode("into/a/build"), mode("into/a/1.in")), (0o700, 0o600));
    assert!(!scratch.path("into/a/.git").exists());
}

#[test]
fn a_refused_zip_leaves_nothing_behind() {
    let scratch = Scratch::new();
    let outside = scratch.path("outside");
    fs::create_dir(&outside).unwrap();
    let absolute = outside.display();
    for (entries, words) in [
        ("1.in ../../../outside/x", "leads outside"),
        (r"1.in ..\..\..\outside\x", "leads outside"),
        (&format!("1.in {absolute}/x"), "leads outside"),
        (r"1.in C:\x", "leads outside"),
        (&format!("1.in up->{absolute} up/x"), "cannot link"),
        (&format!("1.in up->{absolute}"), "not in the package"),
        ("1.in here->. up->here/..", "not in the package"),
        ("a/1.in a/2.in->../a/1.in", "not in the package"),
        ("1.in ./1.in", "cannot unpack ./1.in"),
        (&format!("{}1.in", "d/".repeat(40)), "folders deep"),
        ("notes.txt", "no problem"),
        ("problems/a/1.in solutions/Cargo.toml", "cargo package"),
        ("problems/a/1.in problems/a/x/Cargo.toml solutions->problems/a/x", "cargo package"),
        (
            "problems/a/1.in problems/a/Cargo.toml solutions/Cargo.toml->../problems/a/Cargo.toml",
            "cargo",
        ),
    ] {
        let message = scratch.import(&zip_of(entries)).unwrap_err();
        assert!(message.contains(words), "{entries}: {message}");
        assert_eq!(scratch.path("into").read_dir().unwrap().count(), 0);
        assert_eq!(outside.read_dir().unwrap().count(), 0);
    }
    assert!(scratch.import(b"not a zip").unwrap_err().contains("not a zip file"));
}

#[test]
fn nothing_is_overwritten() {
    let scratch = Scratch::new();
    scratch.import(&zip_of("a/1.in")).unwrap();
    assert!(scratch.import(&zip_of("a/2.in")).unwrap_err().contains("already exists"));
    assert!(scratch.path("into/a/1.in").exists() && !scratch.path("into/a/2.in").exists());
}

#[test]
fn an_interrupted_import_leaves_nothing_and_a_killed_ones_folder_is_removed_by_the_next() {
    let scratch = tempfile::tempdir().unwrap();
    let (zip, into) = (scratch.path().join("p.zip"), scratch.path().join("into"));
    let mut writer = ZipWriter::new(fs::File::create(&zip).unwrap());
    writer.start_file("tests/1.in", SimpleFileOptions::default()).unwrap();
    writer.finish().unwrap();
    fs::create_dir_all(into.join(".judge-unfinished-x/content")).unwrap();
    assert!(import::unpack(&zip, &into, &|| Err(judge::cancel::Cancelled::Interrupted)).is_err());
    assert_eq!(into.read_dir().unwrap().count(), 0);
}
