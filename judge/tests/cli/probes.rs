//! What `verify` notices about a problem's own programs, subtasks and cases.

use crate::world::{ADD, World};

const SPEC: &str = "input = 'a b: 1..100'\n";

fn with(settings: &str) -> World {
    let world = World::adding();
    world.c("p/submissions/accepted/a.c", ADD).write("p/problem.toml", settings);
    world
}

#[test]
fn a_case_must_keep_within_its_subtask_and_belong_to_one() {
    let subtask = |bound| {
        format!("{SPEC}[[subtask]]\nname = 'low'\npoints = 1\ncases = '1'\nwhere = '{bound}'")
    };
    with(&subtask("b <= 2")).judge("verify").exits(0).never_says("note");
    with(&subtask("b < 2")).judge("verify").exits(1).says("the subtask low has `b < 2`");
    with(&subtask("c < 2")).judge("verify").exits(2).says("names nothing in the spec");
    with(&subtask("b <= 2"))
        .case("p", "hack", "2 2\n", "4\n")
        .judge("verify")
        .says("no subtask has hack");
}

#[test]
fn a_generated_case_keeps_within_its_where() {
    let table = format!("{SPEC}[[generate]]\nname = 'top'\nwhere = 'a <= 7'\n");
    let world = with(&format!("{table}shape = 'highest'"));
    world.write("echo.sh", "cat").judge("try p echo.sh --case top").exits(0).says("7 100");
    let world = with(&format!("{table}program = 'g.sh'"));
    world.write("p/g.sh", "echo 8 1").judge("gen p").exits(2).says("top is not within `a <= 7`");
}

#[test]
fn a_validator_is_told_the_subtask() {
    let settings =
        "[validator]\nprogram = 'v.sh'\n[[subtask]]\nname = 'low'\npoints = 1\ncases = '1'";
    let world = with(settings);
    world.write("p/v.sh", "[ \"$*\" != '--group low' ]");
    world.judge("verify").exits(1).says("(for the subtask low)");
}

#[test]
fn a_checker_must_reject_near_misses() {
    let world = World::new();
    world.case("p", "1", "\n", "1 0.5\n").write("p/submissions/accepted/a.sh", "echo 1 0.5");
    world.write("p/problem.toml", "[checker]\nprogram = 'c.py'");
    let checker = |test: &str| {
        format!(
            "import sys\ngot = open(sys.argv[2], errors='replace').read().split()\nsys.exit(0 if got[:1] == ['1'] and {test} else 1)"
        )
    };
    world.write("p/c.py", checker("got[1:] == ['0.5']")).judge("verify").exits(0);
    for (test, complaint) in [
        ("got[1:2] == ['0.5']", "followed by junk"),
        ("all(it == '0.5' for it in got[1:])", "less its last token"),
        ("len(got) == 2 and not abs(float(got[1]) - 0.5) > 1e-6", "`nan`"),
    ] {
        world.write("p/c.py", checker(test)).judge("verify").exits(1).says(complaint);
    }
}

#[test]
fn a_validator_must_reject_junk_and_what_lies_just_outside_the_spec() {
    let validator = "[validator]\nprogram = 'v.sh'";
    with(validator).write("p/v.sh", "true").judge("verify").exits(1).says("it accepts junk");
    let world = with(&format!("input = 'a: 1..100, b: 1..100'\n{validator}"));
    world.write("p/v.sh", "read a b; (( a >= 1 && a <= 100 && b >= 1 && b <= 101 ))");
    world.judge("verify").exits(1).says("it accepts b = 101");
    // This one only adds to the spec.
    world.write("p/v.sh", "read a b; (( a != 50 ))").judge("verify").exits(0);
}

#[test]
fn an_interactor_must_reject_junk() {
    let world = World::adding();
    world
        .write("p/problem.toml", "[interactor]\nprogram = 'i.sh'")
        .write("p/submissions/accepted/a.sh", "echo 3");
    world.write("p/i.sh", "read x; [ \"$x\" = 3 ]").judge("verify").exits(0);
    world
        .write("p/i.sh", "read x; true")
        .judge("verify")
        .exits(1)
        .says("accepts a solution that prints junk");
}

#[test]
fn a_problems_own_probes_must_come_out_as_their_folders_say() {
    let world = with(SPEC);
    world.write("p/tests/invalid_input/zero.in", "0 1\n");
    for (folder, output) in [("invalid_output", "4\n"), ("valid_output", "3 \n")] {
        world
            .write(&format!("p/{folder}/a.in"), "1 2\n")
            .write(&format!("p/{folder}/a.out"), output);
    }
    world.judge("verify").exits(0).says("1 case passed inputs, answers, probes");
    world.write("p/tests/invalid_input/zero.in", "1 1\n").write("p/invalid_output/a.out", "3\n");
    let output = world.write("p/valid_output/a.out", "5\n").judge("verify");
    output
        .exits(1)
        .says("accepted as a valid input")
        .says("output that is accepted")
        .says("is not accepted");
}

#[test]
fn a_generator_that_does_not_repeat_itself_is_not_pinned() {
    let world = with("[[generate]]\nname = 'r'\nprogram = 'g.py'");
    world.write("p/g.py", "import os\nprint(int.from_bytes(os.urandom(7), 'big'), 1)");
    world.judge("gen p").exits(2).says("printed two different inputs");
    assert!(!world.path("p/generated.lock").exists());
}

#[test]
fn equal_cases_and_unclean_files_get_a_note() {
    let world = with(SPEC);
    world.case("p", "2", "1 2\n", "3\n").case("p", "3", "2 2\r\n", "4\r\n");
    world
        .judge("verify")
        .exits(0)
        .says("2 is the same as 1")
        .says("`judge export` writes it clean");
}
