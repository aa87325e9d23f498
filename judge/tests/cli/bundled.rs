//! The three problems that ship with the judge.

use std::path::{Path, PathBuf};

use judge::model::Verdict::*;

use crate::world::{World, installed};

/// A world whose `problems` and `solutions` are the repository's.
fn repository() -> Option<World> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent()?;
    let world = (installed("python3") && installed("g++")).then(World::new)?;
    for folder in ["problems", "solutions"] {
        std::os::unix::fs::symlink(root.join(folder), world.path(folder)).unwrap();
    }
    Some(world)
}

fn wrong_submissions(world: &World, problem: &str) -> Vec<PathBuf> {
    let files = walkdir::WalkDir::new(world.path(&format!("problems/{problem}/submissions")))
        .sort_by_file_name()
        .min_depth(2);
    files
        .into_iter()
        .map(|file| file.unwrap().into_path())
        .filter(|file| !file.parent().unwrap().ends_with("accepted"))
        .collect()
}

#[test]
fn the_solutions_pass_and_every_label_holds() {
    let Some(world) = repository() else { return };
    world.judge("run").exits(0).says("3 of 3");
    let (results, output) = world.results("verify problems");
    output.exits(0);
    assert!(results.results.len() > 15 && results.results.iter().all(|result| result.ok));
}

#[test]
fn stress_catches_every_wrong_submission_from_the_spec_alone() {
    let Some(world) = repository() else { return };
    for problem in ["tornado", "snail", "daramg"] {
        for submission in wrong_submissions(&world, problem) {
            let output = world
                .judge(&format!("stress {problem} {submission:?} --seed 1 --runs 300 --json -"));
            let json: serde_json::Value = serde_json::from_str(&output.exits(1).stdout).unwrap();
            let input = json["counterexample"]["input"].as_str().unwrap();
            match submission.file_stem().unwrap().to_str().unwrap() {
                "never_finds_one" => assert_eq!(input, "3\n1\n"),
                "short_cells" => assert_eq!(input, "183\n1\n"),
                "fifty_five_percent" | "wrong_rotation" => {
                    assert!(input.starts_with("3\n"), "{input}")
                }
                _ => {}
            }
        }
    }
}

#[test]
fn only_a_sanitizer_sees_the_walk_past_the_corner() {
    let Some(world) = repository() else { return };
    let arguments = "tornado submissions/accepted/past_the_corner.cpp --case sample-1";
    world.expect(arguments, Ac);
    assert!(
        world
            .expect(&format!("{arguments} --sanitize"), Re)
            .message
            .contains("past_the_corner.cpp:")
    );
}

#[test]
fn daramgs_checker_rejects_junk_after_a_right_answer() {
    let Some(world) = repository() else { return };
    let answer = world.read("problems/daramg/tests/sample-1.out");
    for (more, verdict) in [("", Ac), ("junk", Wa), ("D", Wa)] {
        world
            .write("a.sh", format!("echo '{answer}{more}'"))
            .expect("daramg a.sh --case sample-1", verdict);
    }
}
