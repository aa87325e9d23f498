//! Scores that come from a problem's own programs.

use judge::model::Verdict::*;

use super::{MODERN, icpc, verifies_untouched};
use crate::world::{World, hints};

/// A problem whose checker gives as many points as the solution prints.
fn scored(settings: &str) -> World {
    let world = World::adding();
    world.write("p/problem.toml", format!("checker.program = 'c.sh'\n{settings}"));
    world
        .write("p/c.sh", r#"grep -qx '[0-9.]*' $2 || exit 1; echo "points $(cat $2)" >&2; exit 7"#);
    world
}

fn outcome(world: &World, printed: &str) -> (judge::model::Verdict, Option<f64>) {
    let (results, _) = world.write("a.sh", format!("echo {printed}")).results("run p a.sh");
    (results.results[0].verdict, results.results[0].score)
}

#[test]
fn testlib_points_above_one_are_points() {
    assert_eq!(outcome(&scored(""), "20"), (Ac, Some(20.0)));
    let world = scored("subtask = [{ name = 'all', points = 30, cases = '*', rule = 'sum' }]");
    assert_eq!(outcome(&world, "30"), (Ac, Some(30.0)));
    assert_eq!(outcome(&world, "20"), (Wa, Some(20.0)));
    assert_eq!(outcome(&world, "0.5"), (Wa, Some(15.0)));
    assert_eq!(outcome(&world, "31").0, Je);
}

#[test]
fn a_problem_that_is_only_scored_needs_no_answers_and_is_held_to_its_baseline() {
    for (objective, better, worse) in [("max", "6", "0.5"), ("min", "0.5", "6")] {
        let world = scored(&format!("objective = '{objective}'"));
        world.write("p/tests/2.in", "\n");
        assert_eq!(outcome(&world, "0.25"), (Ac, Some(0.5)));
        assert_eq!(outcome(&world, "junk"), (Wa, Some(0.0)));
        world.write("a.sh", "echo 5").judge("run p a.sh --json old.json").exits(0);
        for (printed, status) in [(better, 0), (worse, 1)] {
            world.write("a.sh", format!("echo {printed}"));
            world.judge("run p a.sh --baseline old.json").exits(status).says("scored 10, and now");
        }
        world.write("p/submissions/accepted/a.sh", "echo 5").judge("verify p").exits(0);
    }
}

#[test]
fn a_custom_grader_gives_a_groups_verdict_and_score() {
    let world = icpc("type: scoring\nlimits: {time_limit: 5}");
    world.write("p/data/secret/2.in", "2 2\n").write("p/data/secret/2.ans", "4\n");
    let settings = "grading: custom\ngrader_flags: '7'\non_reject: continue\naccept_score: 2";
    world.write("p/data/secret/testdata.yaml", settings);
    world.write(
        "p/graders/g.sh",
        r#"n=$(grep -cx "AC 2"); ((n)) && echo AC $((n * $1)) || echo WA 0"#,
    );
    assert_eq!(outcome(&world, "3"), (Ac, Some(7.0)));
    assert_eq!(outcome(&world, "0"), (Wa, Some(0.0)));
    verifies_untouched(world.write("p/submissions/accepted/a.sh", "read a b; echo $((a + b))"), 1);
    world.judge("export p --format icpc-legacy --out q").exits(0);
    world.write("a.sh", "echo 3").judge("run q a.sh").says("score 7");
    world.judge("export p --format icpc --out r").exits(2).says("a custom grader");
    world.write("p/graders/g.sh", "echo WA 0").judge("verify p").exits(1).says("got WA");
    world.write("p/graders/g.sh", "echo fine").judge("verify p").exits(2).says("printed \"fine\"");
}

#[test]
fn a_score_with_a_rejection_is_a_judge_error() {
    let world = icpc(&format!("{MODERN}type: scoring"));
    world.write("p/output_validator/v.sh", "echo 5 > $3/score.txt; exit 43");
    assert_eq!(outcome(&world, "3").0, Je);
}

#[test]
fn a_failure_names_a_checker_or_a_grader_that_was_not_used() {
    let world = World::adding();
    world.write("p/checker.cpp", "").write("a.sh", "echo 4");
    assert!(hints(&world.expect("p a.sh", Wa)).contains("checker.cpp was not used"));
    world.write("p/grader.c", "").write("a.c", "int add(int a, int b) { return a + b; }");
    world.judge("run p a.c").exits(1).says("grader.c was not used");
}
