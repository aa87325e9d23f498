//! A byte that picks one of a problem's settings files, and its content. No loader panics.
#![no_main]

use std::{fs, sync::LazyLock};

use tempfile::TempDir;

/// Each with the file that marks its format.
const SETTINGS: [(&str, &str); 6] = [
    ("problem.toml", "problem.toml"),
    ("problem.xml", "problem.xml"),
    ("problem.yaml", "problem.yaml"),
    ("data/secret/testdata.yaml", "problem.yaml"),
    ("data/secret/a/test_group.yaml", "problem.yaml"),
    ("submissions/submissions.yaml", "problem.yaml"),
];
const FILES: &str = "tests/1.in tests/1.out tests/01 tests/01.a data/secret/a/1.in \
    data/secret/a/1.ans submissions/accepted/a.py check.cpp";

static PROBLEM: LazyLock<TempDir> = LazyLock::new(|| {
    let problem = TempDir::new().unwrap();
    for file in FILES.split(' ').map(|name| problem.path().join(name)) {
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, "1\n").unwrap();
    }
    problem
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&choice, content)) = data.split_first() else { return };
    let (name, marker) = SETTINGS[usize::from(choice) % SETTINGS.len()];
    let [file, marker] = [name, marker].map(|it| PROBLEM.path().join(it));
    let version = if name.ends_with("testdata.yaml") { "legacy" } else { "2025-09" };
    fs::write(&marker, format!("problem_format_version: {version}\ntype: scoring")).unwrap();
    fs::write(&file, content).unwrap();
    let _ = judge::locate::load(PROBLEM.path());
    let _ = [file, marker].map(fs::remove_file);
});
