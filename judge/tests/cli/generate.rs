//! Generated cases and their pinned hashes.

use judge::model::Verdict::*;

use crate::world::{ADD, World};

const SETTINGS: &str = "input = 'a b: 1..100'
[[generate]]
name = 'most'
shape = 'highest'
[[generate]]
name = 'made'
program = 'gen.sh'
args = [7]
";

fn generating() -> World {
    let world = World::adding();
    world
        .write("p/problem.toml", SETTINGS)
        .write("p/gen.sh", "echo $1 $1")
        .c("p/submissions/accepted/a.c", ADD);
    world
}

#[test]
fn run_builds_them_on_demand_and_writes_nothing() {
    let world = generating();
    assert_eq!(
        world.write("three.sh", "echo 3").expect("p three.sh", Wa).message,
        r#"line 1, column 1: expected "200", got "3""#
    );
    assert_eq!(world.judge("try p --case made").stdout, "14\n");
    assert!(!world.path("p/generated.lock").exists());
    world.judge("verify p").exits(1).says("judge gen");
    world.judge("gen p").exits(0);
    world.judge("verify p").exits(0);
}

#[test]
fn a_change_is_caught_until_it_is_accepted() {
    type Change = fn(&World) -> &World;
    let changes: [(Change, &str); 2] = [
        (|world| world.write("p/gen.sh", "echo $1 1"), "the input of made"),
        (
            |world| {
                world.c("p/submissions/accepted/a.c", &ADD.replace("a + b", "a + b + (a == 7)"))
            },
            "the answer of made",
        ),
    ];
    for (change, caught) in changes {
        let world = generating();
        world.c("mine.c", ADD).judge("gen p").exits(0);
        let pinned = world.read("p/generated.lock");
        change(&world);
        world.judge("verify p").exits(1).says(caught);
        world.judge("run p mine.c").exits(2).says(caught).never_says("WA");
        world.judge("gen p").exits(1).says("--accept");
        assert_eq!(world.read("p/generated.lock"), pinned);
        world.judge("gen p --accept").exits(0);
        world.judge("verify p").exits(0);
    }
}

#[test]
fn a_new_accepted_submission_that_comes_first_changes_no_pinned_answer() {
    let world = generating();
    world.judge("gen p").exits(0);
    let (pinned, first) = (world.read("p/generated.lock"), "p/submissions/accepted/0.sh");
    world.write(first, "read a b; echo \"$((a + b)) \"").judge("verify p").exits(0);
    world.judge("gen p").exits(0);
    assert_eq!(world.read("p/generated.lock"), pinned);
    for (script, verdict) in [("echo 0", Wa), ("exit 1", Re)] {
        world.write(first, script).expect(&format!("p {first} --case made"), verdict);
    }
}

#[test]
fn a_bad_generator_pins_nothing() {
    let world = generating();
    world.write("p/gen.sh", "echo 0 0").judge("gen p").exits(2).says("case made is not valid");
    world
        .write("p/gen.sh", "echo oh no >&2; exit 1")
        .judge("gen p")
        .exits(2)
        .says("p/gen.sh failed on made")
        .says("oh no");
    assert!(!world.path("p/generated.lock").exists());
}

#[test]
fn a_broken_reference_still_gets_its_own_verdict() {
    let world = generating();
    world.judge("gen p").exits(0);
    world.c("p/submissions/accepted/a.c", "puts(\"0\");").expect("p", Wa);
    world.c("p/submissions/accepted/a.c", "oops").judge("run p").exits(1).says("CE");
}

#[test]
fn many_cases_need_few_open_files() {
    let world = generating();
    world.write(
        "p/problem.toml",
        "input = 'a b: 1..10^9'\n[[generate]]\nname = 'r'\nshape = 'random'\ncount = 150",
    );
    world
        .judge_under("ulimit -n 100; exec", "gen p -j 2")
        .exits(0)
        .says("150 generated cases, answered by");
}

#[test]
fn a_generator_is_told_where_its_seed_goes() {
    let world = World::adding();
    let table =
        "[[generate]]\nname = 'g'\nprogram = 'g.sh'\nargs = [1000, '{seed}']\nseed = 7\ncount = 2";
    world.write("p/problem.toml", table).write("p/g.sh", "echo $*").write("a.sh", "cat");
    world.judge("try p a.sh --case g-2").exits(0).says("1000 8");
    world.write("right.sh", "read a b; echo $((a + b))").write("three.sh", "echo 3");
    let stress = "stress p three.sh right.sh --seed 4 --generator 'p/g.sh {seed} 50'";
    world.judge(stress).exits(1).says("--generator 'p/g.sh {seed} 50'").says("(seed 4)");
}
