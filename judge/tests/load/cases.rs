//! Plain folders of cases, and the edge of a problem folder.

use std::process::Command;

use crate::support::Package;

#[test]
fn pairs_sort_naturally_and_are_named_by_their_path_under_tests() {
    let package =
        Package::of("10.in 10.out 2.IN 2.Ans tests/a/b.in tests/a/b.expected test/s.in notes/x.in")
            .with("tests/예제 1.in", "");
    assert_eq!(
        package.cases(),
        [
            "2: 2.IN 2.Ans",
            "10: 10.in 10.out",
            "a/b: tests/a/b.in tests/a/b.expected",
            "s: test/s.in -",
            "예제 1: tests/예제 1.in -"
        ]
    );
}

#[test]
fn other_judges_layouts_pair_up() {
    for (files, case) in [
        ("in/a.txt out/a.txt in/README.md", "a: in/a.txt out/a.txt"),
        ("tests/in/a.in tests/out/a.out", "a: tests/in/a.in tests/out/a.out"),
        ("in/t.1 out/t.1", "t.1: in/t.1 out/t.1"),
        ("input/input00.txt output/output00.txt", "00: input/input00.txt output/output00.txt"),
        ("input1.txt output01.txt input.txt", "1: input1.txt output01.txt"),
        ("I.1 O.1", "1: I.1 O.1"),
        ("tests/input/1.in tests/input/1.out", "input/1: tests/input/1.in tests/input/1.out"),
    ] {
        assert_eq!(Package::of(files).cases(), [case]);
    }
}

#[test]
fn litter_is_not_a_case() {
    let package = Package::of(
        "1.in 1.out a.out .DS_Store ._1.in 1.in~ #1.in# Thumbs.db Makefile.in tests/__MACOSX/2.out",
    );
    assert_eq!(package.with("sol.out", b"\x7fELF").cases(), ["1: 1.in 1.out"]);
    assert_eq!(Package::of("a.in a.out").cases(), ["a: a.in a.out"]);
    assert_eq!(Package::of("a.in a.ans").with("a.out", b"\x7fELF").cases(), ["a: a.in a.ans"]);
}

#[test]
fn cases_that_do_not_pair_up_are_named() {
    Package::of("1.in tests/2.out").is_refused(&["tests/2.out", "without an input"]);
    Package::of("1.in 1.expected 1.ans").is_refused(&[
        "1.ans and ",
        "1.expected",
        "both the answer",
    ]);
    Package::of("1.in tests/1.in").is_refused(&["tests/1.in", "both the input"]);
    Package::of("1.in I.1").is_refused(&["I.1", "both the input"]);
}

#[test]
fn new_cases_go_where_they_will_be_found() {
    for (files, input, answer) in [
        ("", "tests/new.in", "tests/new.out"),
        ("1.in 1.ans", "new.in", "new.ans"),
        ("test/deep/1.in", "test/new.in", "test/new.out"),
        ("input/input0.txt output/output0.txt", "input/new.txt", "output/new.txt"),
    ] {
        let package = Package::of(files);
        let files = judge::problem::places_for_case(&package.load(), "new").remove(0);
        assert_eq!(files.map(|file| package.name_of(&file)), [input, answer]);
        let cases = package.with(input, "").with(answer, "").cases();
        assert!(cases.contains(&format!("new: {input} {answer}")), "{cases:?}");
    }
}

#[test]
fn links_may_stay_inside_or_be_unrelated() {
    let package = Package::of("store/1.in ../secret")
        .with_link("2.in", "store/1.in")
        .with_link("tests/all", "../store")
        .with_link("notes", "../secret");
    assert_eq!(package.cases(), ["2: 2.in -", "all/1: tests/all/1.in -"]);
}

#[test]
fn links_that_lead_outside_are_refused_by_name() {
    for (link, target) in [
        ("2.in", "../secret"),
        ("1.out", "../secret"),
        ("tests", "../elsewhere"),
        ("problem.toml", "../secret"),
        ("generated.lock", "../secret"),
        ("submissions", "../elsewhere"),
        ("submissions/accepted/a.py", "../../../secret"),
        ("submissions/accepted/multi/.hidden", "../../../../secret"),
    ] {
        let package = Package::of("1.in ../secret ../elsewhere/1.in").with_link(link, target);
        package.is_refused(&[link, "leads outside"]);
    }
    Package::of("").with_link("generated.lock", "../new").is_refused(&["broken link"]);
}

#[test]
fn paths_that_lead_outside_are_refused() {
    let package = Package::of("../check.py");
    let absolute = package.root.with_file_name("check.py");
    package
        .with("problem.toml", format!("[checker]\nprogram = {absolute:?}"))
        .is_refused(&["line 2", "leads outside"]);
    Package::of("../a.py")
        .with("problem.toml", "reference = '../a.py'")
        .is_refused(&["../a.py leads outside"]);
}

#[test]
fn a_fifo_is_refused_without_being_opened() {
    let package = Package::of("1.in");
    assert!(Command::new("mkfifo").arg(package.root.join("1.out")).status().unwrap().success());
    package.is_refused(&["1.out is not a regular file"]);
}

#[test]
fn depth_and_linked_folders_are_bounded() {
    let nested = |depth: usize| Package::of(&format!("tests/{}1.in", "d/".repeat(depth - 1)));
    assert_eq!(nested(32).cases().len(), 1);
    nested(33).is_refused(&["32 folders deep"]);
    Package::of("").with_link("tests/loop", ".").is_refused(&["folders deep"]);

    let doubling = (0..20).fold(Package::of("tests/20/1.in"), |package, level| {
        let next = format!("../{}", level + 1);
        package
            .with_link(&format!("tests/{level}/a"), &next)
            .with_link(&format!("tests/{level}/b"), &next)
    });
    doubling.is_refused(&["links to folders"]);
}
