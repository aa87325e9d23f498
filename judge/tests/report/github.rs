use std::fs::{self, File};

use judge::{
    model::{Mode, Results},
    report::{Github, replay},
};

use crate::samples::*;

/// The log and the summary.
fn report(results: &Results, earlier_summary: &str) -> (String, String) {
    let folder = tempfile::tempdir().unwrap();
    let (log, summary) = (folder.path().join("log"), folder.path().join("summary"));
    fs::write(&summary, earlier_summary).unwrap();
    let output = Box::new(File::create(&log).unwrap());
    let workspace = concat!(env!("CARGO_MANIFEST_DIR"), "/..").into();
    replay(results, &mut Github::new(output, Some(summary.clone()), workspace)).unwrap();
    (fs::read_to_string(log).unwrap(), fs::read_to_string(summary).unwrap())
}

#[test]
fn annotations_and_summary() {
    let (log, summary) = report(&verify(), "");
    insta::assert_snapshot!(log + &summary);
}

#[test]
fn files_are_named_from_the_root_of_the_repository() {
    let mut failed = solution("p", "s", vec![wrong_case("1")]);
    failed.file = "./src/lib.rs".to_owned();
    let (log, _) = report(&results(Mode::Run, vec![failed]), "");
    assert!(log.starts_with("::error file=judge/src/lib.rs,"), "{log}");
}

#[test]
fn both_stay_within_their_caps() {
    let failing =
        |count| results(Mode::Run, vec![solution("p", "s", vec![wrong_case("1")]); count]);
    assert!(!report(&failing(10), "").0.contains(" more::"));
    let (log, summary) = report(&failing(300), &"x".repeat(1_000_000));
    assert_eq!(log.lines().count(), 10);
    assert!(log.contains("title=291 more::"));
    assert!((1_040_000..1 << 20).contains(&summary.len()));
    assert!(summary.ends_with("log._\n") && summary.matches("```").count() % 2 == 0);
}

#[test]
fn hostile_text_is_neither_a_command_nor_markup() {
    let (log, summary) = report(&hostile(Mode::Verify, &format!("```{HOSTILE}"), 1e308), "");
    for line in log.lines() {
        let (command, message) = line[2..].split_once("::").unwrap();
        assert!(command.starts_with("error ") || command.starts_with("warning "), "{line}");
        assert!(command.matches(',').count() <= 1, "{line}");
        assert_inert(&message.replace("%0A", "\n"));
    }
    let outside_code: String = summary.split("\n````").step_by(2).collect();
    assert!(outside_code.contains(r"\<img") && !outside_code.replace(r"\<", "").contains('<'));
}
