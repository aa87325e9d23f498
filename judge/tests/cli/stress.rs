//! Finding and shrinking counterexamples.

use judge::model::Verdict::*;
use serde_json::Value;

use crate::world::World;

/// Reads the numbers, and runs `fault` after each, which is `x`.
fn summing(fault: &str) -> String {
    format!(
        r#"long n, x, sum = 0; scanf("%ld", &n); while (n-- > 0 && scanf("%ld", &x) == 1) {{ sum += x; {fault} }} printf("%ld\n", sum);"#
    )
}

fn with_spec() -> World {
    let world = World::new();
    world.write(
        "p/problem.toml",
        "time_limit = '200ms'\nmemory_limit = '32MiB'\ninput = '''\nN: 1..50\na[N]: 0..1000\n'''",
    );
    world.c("p/submissions/accepted/a.c", &summing(""));
    world
}

fn stress(world: &World, arguments: &str, status: i32) -> Value {
    serde_json::from_str(
        &world.judge(&format!("stress p a.c {arguments} --json -")).exits(status).stdout,
    )
    .unwrap()
}

#[test]
fn each_kind_of_failure_shrinks_to_the_least_input_with_its_verdict() {
    let world = with_spec();
    for (fault, verdict) in [
        ("sum++;", "WA"),
        ("return 1;", "RE"),
        ("burn(30000);", "TLE"),
        ("touch(malloc(40 << 20), 40);", "MLE"),
    ] {
        world.c("a.c", &summing(&format!("if (x > 700 && n > 0) {{ {fault} }}")));
        let found = &stress(&world, "--seed 1 --runs 500", 1)["counterexample"];
        assert_eq!((&found["verdict"], &found["input"]), (&verdict.into(), &"2\n701 0\n".into()));
    }
}

#[test]
fn a_right_solution_survives_its_runs() {
    let world = with_spec();
    assert_eq!(
        stress(world.c("a.c", &summing("")), "--runs 200", 0),
        serde_json::json!({"version": 1, "runs": 200, "compared": 200, "counterexample": null})
    );
    assert!(stress(&world, "--duration 200ms", 0)["runs"].as_u64() > Some(0));
}

#[test]
fn one_seed_gives_one_counterexample_at_any_number_of_jobs() {
    let world = with_spec();
    world.c("a.c", &summing("if (sum % 97 == 13 && x % 5 == 2) sum++;"));
    let found = [1, 2, 7].map(|jobs| stress(&world, &format!("--seed 5 --runs 5000 -j {jobs}"), 1));
    assert!(found[0] == found[1] && found[0] == found[2], "{found:?}");
}

#[test]
fn a_saved_counterexample_is_a_regression_case() {
    let world = with_spec();
    world
        .c("a.c", &summing("if (x == 1000) sum--;"))
        .judge("stress p a.c --seed 1 --runs 500 --save most")
        .exits(1)
        .says("999");
    assert_eq!(
        [world.read("p/tests/most.in"), world.read("p/tests/most.out")],
        ["1\n1000\n", "1000\n"]
    );
    world.expect("p a.c", Wa);
    world.judge("stress p a.c --save most").exits(2).says("--force");
}

#[test]
fn a_generators_input_shrinks_by_a_guess_and_further_under_a_validator() {
    let world = with_spec();
    world
        .write("p/problem.toml", "")
        .write("gen.sh", "echo 3; echo 5 $1 5")
        .c("a.c", &summing("if (x > 11) sum++;"));
    let found = &stress(&world, "--generator gen.sh --seed 10", 1)["counterexample"];
    assert_eq!((&found["seed"], &found["input"]), (&12.into(), &"3\n12 0 0\n".into()));

    world
        .write("p/problem.toml", "[validator]\nprogram = 'v.sh'")
        .write("p/v.sh", "read n && read -a a && ! read && [ ${#a[@]} = \"$n\" ]");
    assert_eq!(
        stress(&world, "--generator gen.sh --seed 500", 1)["counterexample"]["input"],
        "1\n12\n"
    );
    world
        .write("gen.sh", "echo 3; echo 99")
        .judge("stress p a.c --generator gen.sh --runs 5")
        .exits(2)
        .says("not valid");
}

#[test]
fn a_failing_reference_is_not_blamed_on_the_solution() {
    let world = with_spec();
    world.c("a.c", &summing(""));
    for slip in ["if (x > 700) return 1;", "if (x > 700) sum += (int) x * (int) x * 9000;"] {
        world.c("p/submissions/accepted/a.c", &summing(slip));
        world
            .judge("stress p a.c --seed 1 --runs 500")
            .exits(2)
            .says("accepted/a.c fails")
            .never_says("Counterexample");
    }

    world
        .write(
            "p/problem.toml",
            "input = 'N: 1..1\\n'\n[checker]\nprogram = 'c.sh'".replace("\\n", ""),
        )
        .write("p/c.sh", "exit 1");
    world.judge("stress p a.c --runs 5").exits(2).says("the reference");
}

#[test]
fn a_slow_reference_is_left_out_on_large_inputs() {
    let world = with_spec();
    world.c("a.c", &summing("")).c("slow.c", &summing("if (n > 45) burn(30000);"));
    world
        .judge("stress p a.c --reference slow.c --seed 1 --runs 150 -j 1")
        .exits(0)
        .says("too slow");
}

#[test]
fn a_checker_alone_is_enough() {
    let world = World::new();
    world
        .write("p/problem.toml", "input = 'N: 1..1000'")
        .c("a.c", r#"int n; scanf("%d", &n); printf("%d\n", n < 40 ? n : 0);"#);
    world.judge("stress p a.c --runs 50").exits(0).says("answers were not checked");
    world
        .write("p/problem.toml", "input = 'N: 1..1000'\n[checker]\nprogram = 'c.sh'")
        .write("p/c.sh", "cmp $1 $2");
    assert_eq!(stress(&world, "--seed 1 --runs 500", 1)["counterexample"]["input"], "40\n");
}

#[test]
fn a_search_that_could_find_nothing_says_so() {
    let world = with_spec();
    world
        .c("a.c", &summing(""))
        .judge("stress p a.c --runs 5")
        .exits(0)
        .says("the very same program");
    world
        .write("gen.sh", "echo 1; echo 5")
        .judge("stress p a.c --generator gen.sh --runs 20")
        .exits(0)
        .says("the same input every time");
}

#[test]
fn a_counterexample_that_no_seed_repeats_is_set_aside() {
    let world = with_spec();
    world
        .write("gen.sh", "echo 9; echo $(od -An -N9 -tu1 /dev/urandom)")
        .c("a.c", &summing("sum++;"));
    let output = world.judge("stress p a.c --generator gen.sh");
    let (_, keep) =
        output.exits(1).says("ignores the seed").stdout.rsplit_once("To keep it: judge ").unwrap();
    world.judge(keep).exits(0);
    world.expect("p a.c", Wa);
}

#[test]
fn the_stored_cases_come_first() {
    let world = with_spec();
    world.case("p", "rare", "4\n7 613 8 9\n", "637\n").c("a.c", &summing("sum += x == 613;"));
    let found = &stress(&world, "--runs 1", 1)["counterexample"];
    assert_eq!((&found["case"], &found["input"]), (&"rare".into(), &"1\n613\n".into()));
    world
        .case("p", "rare", "1\n613\n", "614\n")
        .judge("stress p a.c")
        .exits(2)
        .says("fails the case rare");
    world
        .case("p", "rare", "1\n1613\n", "1613\n")
        .judge("stress p a.c")
        .exits(2)
        .says("the spec rejects the case rare");
}

#[test]
fn the_generated_cases_come_last() {
    let world = with_spec();
    let settings = world.read("p/problem.toml") + "\n[[generate]]\nname = 'made'\nprogram = 'g.sh'";
    world
        .write("p/problem.toml", settings)
        .write("p/g.sh", "echo 2; echo 5 613")
        .c("a.c", &summing("sum += x == 613;"));
    assert_eq!(stress(&world, "--runs 1", 1)["counterexample"]["case"], "made");
}

#[test]
fn inputs_that_are_not_valid_are_not_counted_as_compared() {
    let world = with_spec();
    let settings = world.read("p/problem.toml") + "\n[validator]\nprogram = 'v.sh'";
    world.write("p/problem.toml", settings).write("p/v.sh", "echo never >&2; exit 1");
    for solution in [summing(""), summing("sum++;")] {
        world
            .c("a.c", &solution)
            .judge("stress p a.c --runs 20")
            .exits(2)
            .says("no round was compared")
            .says("never");
    }
    world.write("p/v.sh", "read n; [ $n = 1 ]").c("a.c", &summing("sum += n;"));
    assert!(
        (1..50).contains(&stress(&world, "--seed 1 --runs 50", 0)["compared"].as_u64().unwrap())
    );
}

#[test]
fn a_small_counterexample_is_shown_whole_and_a_large_one_is_written_out() {
    let world = with_spec();
    world.write("p/problem.toml", "input = '''\nN: 1..50\nrepeat N:\n  x: 0..9\n'''");
    world
        .c("a.c", &summing("sum += n == 11;"))
        .judge("stress p a.c --seed 1 --runs 500")
        .exits(1)
        .says("13 │ 0")
        .never_says("…");
    let output =
        world.c("a.c", &summing("sum += n == 44;")).judge("stress p a.c --seed 1 --runs 500");
    let (_, rest) = output.exits(1).stdout.split_once("The input is in ").unwrap();
    assert_eq!(world.read(rest.lines().next().unwrap()), format!("45\n{}", "0\n".repeat(45)));
}

#[test]
fn every_command_refuses_a_reference_that_fails_its_own_exact_answer() {
    let world = World::new();
    world.write("p/problem.toml", "input = 'N: 1..9'\nreference = 'r.sh'\n[compare]\nmode = 'exact'\n[[generate]]\nname = 'g'\nshape = 'random'");
    world.write("p/r.sh", "printf 1").write("a.sh", "echo 1");
    for command in ["stress p a.sh", "run p a.sh", "gen p", "add p"] {
        world.judge_with_input(command, "1\n").exits(2).says("the last line break is missing");
    }
}
