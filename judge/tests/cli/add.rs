//! `add` and `new`.

use judge::model::Verdict::*;

use crate::world::{ADD, World, snapshot};

fn with_reference() -> World {
    let world = World::adding();
    world.write("p/problem.toml", "input = 'a b: 1..100'").c("p/submissions/accepted/a.c", ADD);
    world
}

#[test]
fn the_answer_comes_from_the_reference_and_the_name_is_the_next_free_one() {
    let world = with_reference();
    world.judge_with_input("add p", "20 22 \r\n\r\n").exits(0).says("42");
    assert_eq!([world.read("p/tests/2.in"), world.read("p/tests/2.out")], ["20 22\n", "42\n"]);
    world
        .write("in.txt", "20 22")
        .judge("add p edge/again --input in.txt")
        .exits(0)
        .says("duplicate of case 2");
    world.expect("p --case edge", Ac);
}

#[test]
fn a_refusal_writes_nothing() {
    let world = with_reference();
    world.write("wrong.txt", "5\n");
    let before = snapshot(&world.path("p"));
    for (arguments, input, cause) in [
        ("", "1 101\n", "line 1, column 3: b is 101, at most 100 allowed"),
        ("", "", "empty"),
        ("1", "2 2\n", "--force"),
        ("../out", "2 2\n", "cannot name a case"),
        ("--expected wrong.txt", "2 2\n", "disagrees"),
    ] {
        world.judge_with_input(&format!("add p {arguments}"), input).exits(2).says(cause);
    }
    assert_eq!(snapshot(&world.path("p")), before);
    world.judge_with_input("add p 1 --force --expected wrong.txt", "2 3\n").exits(0);
    assert_eq!(world.read("p/tests/1.out"), "5\n");
}

#[test]
fn with_no_reference_the_answer_must_be_given() {
    let world = World::adding();
    world.judge_with_input("add p", "2 2\n").exits(2).says("--expected");
    world.write("four.txt", "4").judge_with_input("add p --expected four.txt", "2 2\n").exits(0);
    assert_eq!(world.read("p/tests/2.out"), "4\n");
}

#[test]
fn a_validator_program_adds_to_the_spec() {
    let world = with_reference();
    world.write(
        "p/problem.toml",
        "input = 'a b: 1..100'\n[validator]\nprogram = 'v.sh'\nprotocol = 'icpc'",
    );
    world.write("p/v.sh", "read a b; [ $a != $b ] && exit 42; echo they are equal >&2; exit 43");
    world.judge_with_input("add p", "2 2\n").exits(2).says("they are equal");
    world.judge_with_input("add p", "2 3\n").exits(0);
}

#[test]
fn a_new_problem_is_ready_to_run_and_never_replaces_anything() {
    let world = World::new();
    world.write("problems/.keep", "").judge("new 배낭").exits(0);
    world.expect("배낭", Ac);
    world.judge("verify").exits(0);
    world.judge("new 배낭").exits(2).says("exists");
}

#[test]
fn a_new_accepted_file_does_not_take_over_as_the_reference() {
    let world = World::new();
    world.judge("new p").exits(0);
    world.write("p/submissions/accepted/alice.sh", "read a b; echo $(((a + b) % 100))");
    world
        .judge_with_input("add p", "99 5\n")
        .exits(0)
        .says("answered by p/submissions/accepted/reference.cpp")
        .says("104");

    world.write(
        "p/problem.toml",
        "input = 'a b: 90..99'\n[[generate]]\nname = 'g'\nshape = 'random'",
    );
    std::fs::remove_dir_all(world.path("p/tests")).unwrap();
    world.c("mine.c", ADD);
    for command in ["add p", "gen p", "stress p mine.c"] {
        world
            .judge_with_input(command, "99 98\n")
            .exits(2)
            .says("reference.cpp disagrees")
            .says("`reference` in problem.toml");
    }
}

#[test]
fn each_subtask_can_be_given_its_first_case() {
    let world = with_reference();
    let subtask = |name| format!("[[subtask]]\nname = '{name}'\npoints = 50\ncases = '{name}/*'\n");
    world.write("p/problem.toml", subtask("small") + &subtask("large"));
    world.judge_with_input("add p small/1", "2 2\n").exits(0);
    world.judge("run p").exits(2).says("line 8: no case matches `large/*`");
    world.judge_with_input("add p large/1", "9 9\n").exits(0);
    world.expect("p", Ac);
}
