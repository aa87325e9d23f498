//! Finding a bug with nothing but the samples.

use judge::model::Verdict::*;
use serde_json::Value;

use crate::world::World;

/// Sums the numbers, and runs `fault` after each, which is `x`.
fn summing(fault: &str) -> String {
    format!(
        r#"long n, x, sum = 0; scanf("%ld", &n); for (int i = 0; i < n; i++) {{ scanf("%ld", &x); sum += x; {fault} }} printf("%ld\n", sum);"#
    )
}

/// The working folder is the problem.
fn with_sample() -> World {
    let world = World::new();
    world.write("1.in", "5\n31 4 15 92 4\n").write("1.out", "146\n").c("slow.c", &summing(""));
    world
}

fn counterexample(world: &World, arguments: &str) -> Value {
    let output = world.judge(&format!("stress {arguments} --seed 1 --runs 3000 --json -"));
    output.exits(1).says("rests on the guessed spec").says("a[N]: ");
    serde_json::from_str::<Value>(&output.stdout).unwrap()["counterexample"]["input"].clone()
}

#[test]
fn one_sample_is_enough_however_the_command_is_spelled() {
    let world = with_sample();
    world.c("a.c", &summing("sum += n == 1;"));
    for arguments in ["a.c slow.c", "a.c", ". a.c slow.c", ". a.c --reference slow.c"] {
        assert_eq!(counterexample(&world, arguments), "1\n3\n");
    }
    assert!(!world.path("problem.toml").exists());
    world.judge("stress a.c slow.c --reference slow.c").exits(2).says("once");
}

#[test]
fn a_guess_widens_late_and_a_bound_sets_it_at_once() {
    let world = with_sample();
    world.c("a.c", &summing("sum += x * x > 3000000000;"));
    world.judge("stress a.c --runs 200").exits(0).says("Guessed input spec").says("--where");
    world.judge("stress a.c --runs 3000 --seed 1").exits(1).says("a goes beyond 50000");
    world
        .judge("stress a.c --runs 300 --where '1 ≤ a_i ≤ 100,000' --where N=1 --save big")
        .exits(1);
    assert_eq!(world.read("big.in"), "1\n54773\n");
    world.judge("stress a.c --where 'Q < 3'").exits(2).says("which has N, a");
}

#[test]
fn of_several_failures_the_one_most_like_the_cases_is_shown() {
    let world = with_sample();
    world.c("a.c", &summing("sum += n == 1 || n == 5 && x == 100;"));
    assert!(counterexample(&world, "a.c").as_str().unwrap().starts_with("5\n"));
}

#[test]
fn a_value_stays_within_a_size_that_a_bound_has_lowered() {
    let world = World::new();
    world.write("1.in", "8 3\n5 1 9 4 4 7 2 8\n").write("1.out", "15\n");
    world.write("slow.sh", "echo 15").write("a.sh", "read n k; ((k <= n)) && echo 15");
    world.judge("stress a.sh --where '1 <= N <= 15' --runs 150 --seed 1").exits(0);
}

#[test]
fn a_failure_far_from_the_cases_is_only_mentioned() {
    let world = with_sample();
    world.c("a.c", &summing("sum += x > 5000000000;"));
    let output = world.judge("stress a.c --runs 1400 --seed 1");
    output.exits(0).says("too far from the cases").says(" 5000000001");
}

#[test]
fn an_overflow_of_a_sum_is_a_counterexample_however_small_the_sample() {
    let world = with_sample();
    world.write("1.in", "5\n1 2 3 4 5\n").write("1.out", "15\n");
    world.c("a.c", &summing("sum = (int)sum;"));
    let input = counterexample(&world, "a.c");
    let values: Vec<i64> =
        input.as_str().unwrap().split_whitespace().flat_map(str::parse).collect();
    assert!(values.iter().all(|&it| it <= 1_000_000_000), "{input}");
    assert!(values[1..].iter().sum::<i64>() >= 1 << 31, "{input}");
}

#[test]
fn a_failure_that_starts_just_past_a_round_size_counts_if_the_reference_is_made_for_more() {
    let world = with_sample();
    // Without the usual opening, whose constants would pass for sizes.
    let reference = |globals: &str| {
        format!("#include <stdio.h>\n{globals} int main(void) {{ {} }}", summing(""))
    };
    world.c("a.c", &summing("sum += n > 20;")).write("slow.c", reference(""));
    world
        .judge("stress a.c --runs 1400 --seed 1")
        .exits(0)
        .says("too far from the cases")
        .never_says("prime");
    world.write("slow.c", reference("int a[505];"));
    assert!(counterexample(&world, "a.c").as_str().unwrap().starts_with("21\n"));
}

#[test]
fn an_input_that_the_reference_crashes_on_is_not_held_against_the_solution() {
    let world = with_sample();
    world.c("a.c", &summing("assert(n > 1);")).c("slow.c", &summing("assert(n > 1);"));
    world.judge("stress a.c --runs 700").exits(0).says("nothing was checked");
}

#[test]
fn with_no_reference_it_hunts_crashes_and_sanitizer_findings() {
    let world = with_sample();
    std::fs::remove_file(world.path("slow.c")).unwrap();
    world
        .c("a.c", &summing(""))
        .judge("stress a.c --runs 20")
        .exits(0)
        .says("answers were not checked");
    world.c("a.c", &format!("int seen[50];\n;;{}", summing("if (i == 0) seen[x] = 1;")));
    assert!(counterexample(&world, "a.c").as_str().unwrap().starts_with("5\n"));
}

#[test]
fn a_spec_is_printed_drawn_from_and_written_only_when_asked() {
    let world = with_sample();
    let settings =
        "\u{FEFF}# Mine.\r\ntime_limit = '1s'\r\n\r\n# How.\r\n[compare]\r\nmode = 'tokens'";
    let guess =
        world.write("problem.toml", settings).judge("spec").exits(0).says("a guess").stdout.clone();
    let drawn = world.judge("gen . --shape highest --where 'N <= 6' --where 'a <= 99'").stdout;
    assert_eq!(
        (drawn.as_str(), world.read("problem.toml").as_str()),
        ("6\n99 99 99 99 99 99\n", settings)
    );

    world.judge("spec --write").exits(0);
    let key = format!("input = '''\n{guess}'''\n\n# How.").replace('\n', "\r\n");
    assert_eq!(world.read("problem.toml"), settings.replace("# How.", &key));
    assert_eq!(world.judge("spec").exits(0).never_says("guess").stdout, guess);
    world.judge("spec --write").exits(2).says("already");
    world.write("empty/problem.toml", "").judge("spec empty").exits(2).says("input = '''");
}

#[test]
fn stray_spaces_in_a_case_stop_neither_writing_a_spec_nor_using_it() {
    let world = with_sample();
    world.write("1.in", "5 \n31 4 15 92 4 \n\n").judge("spec --write").exits(0);
    world.c("a.c", &summing("")).judge("stress a.c --runs 20").exits(0).never_says("Guessed");
    assert_eq!(world.read("1.in"), "5 \n31 4 15 92 4 \n\n");
}

#[test]
fn add_takes_its_answer_from_a_named_reference() {
    let world = with_sample();
    world
        .judge_with_input("add . two --reference slow.c", "2\n3 4\n")
        .exits(0)
        .says("answered by slow.c");
    assert_eq!(world.read("two.out"), "7\n");
}

#[test]
fn run_names_the_test_that_fails_and_shows_it_alone() {
    let world = World::new();
    world.case("p", "1", "4\n2\n1 2\n1\n7\n3\n5 40 5\n2\n4 4\n", "3\n7\n50\n8\n");
    let tests =
        |fault: &str| format!("int t; scanf(\"%d\", &t); while (t--) {{ {} }}", summing(fault));
    for (fault, verdict, has_hint) in [
        ("sum += x == 40;", Wa, false),
        ("assert(x != 40);", Re, false),
        ("static int calls; sum += ++calls == 5;", Wa, true),
    ] {
        let detail = world.c("a.c", &tests(fault)).expect("p a.c", verdict).detail.unwrap();
        let test = detail.test.unwrap();
        let lines: Vec<_> = test.input.lines.iter().map(|it| it.text.as_str()).collect();
        assert_eq!((test.number, test.of, &lines[..]), (3, 4, &["1", "3", "5 40 5"][..]));
        assert_eq!(detail.hints.iter().any(|it| it.contains("not reset")), has_hint);
    }
    world.judge("run p a.c").says("test 3 of 4 fails");

    // These lines are one test.
    world.case("p", "1", "3\n9\n5\n7\n", "5\n7\n9\n").write("a.sh", "read; sort | sed s/9/8/");
    assert_eq!(world.expect("p a.sh", Wa).detail.unwrap().test, None);
}
