//! Comparing, and what a failure looks like.

use judge::model::Verdict::*;

use crate::world::{ADD, Output, World, hints};

fn printing(world: &World, output: &str) {
    world.write("a.sh", format!("printf '{output}'"));
}

#[test]
fn layout_is_pe_but_trailing_space_is_not() {
    let world = World::new();
    world.case("p", "1", "", " *\n**\n");
    for (output, verdict) in
        [(r"\n *\n**\n", Pe), (r"*\n**\n", Pe), (r" * \n** \n\n", Ac), (r" *\n*\n", Wa)]
    {
        printing(&world, output);
        world.expect("p a.sh", verdict);
    }
}

#[test]
fn a_tolerance_does_not_reach_numbers_that_are_not_finite() {
    let world = World::new();
    world.write("p/problem.toml", "[compare]\nfloat_tolerance = 1e-6");
    for (answer, output, verdict) in [
        ("inf", "0", Wa),
        ("inf", " -inf", Wa),
        ("1.0", "nan", Wa),
        ("nan", "nan", Ac),
        ("0.5", "0.500001", Ac),
        ("0.5", "0.5000011", Wa),
    ] {
        printing(world.case("p", "1", "", answer), output);
        world.expect("p a.sh", verdict);
    }
}

#[test]
fn hostile_output_stays_text_in_every_report() {
    let world = World::adding();
    let hostile = r"\xFF\0\033[2J</script><b>\n::error::pwned\n";
    world.write("a.sh", format!("printf '{hostile}'; printf '{hostile}' >&2"));
    let mut command = world.command("run p a.sh --json r.json --junit r.xml --html r.html");
    let output = Output::of(
        command.env("GITHUB_ACTIONS", "true").env("GITHUB_STEP_SUMMARY", world.path("summary.md")),
    );
    output.exits(1).says(r"\xFF\x00\x1B[2J").never_says("\x1b").never_says("\0");
    let commands: Vec<_> =
        output.stdout.lines().filter(|line| line.trim_start().starts_with("::")).collect();
    std::assert_matches!(commands[..], [only] if only.starts_with("::error file=a.sh"),
        "{commands:?}"
    );
    assert!(serde_json::from_str::<serde_json::Value>(&world.read("r.json")).is_ok());
    assert!(roxmltree::Document::parse(&world.read("r.xml")).is_ok());
    assert!(!world.read("r.html").contains("</script><b>"));
    assert!(world.read("summary.md").contains("WA"));
}

#[test]
fn a_wrong_token_deep_in_a_large_output_fits_a_screen() {
    let world = World::new();
    let row = |row: usize| {
        (0..999).map(|column| (row * 999 + column).to_string()).collect::<Vec<_>>().join(" ") + "\n"
    };
    world.case("p", "big", "", (0..999).map(row).collect::<String>());
    let table = |wrong: i32| {
        format!(
            r#"for (int i = 0; i < 999 * 999; i++) printf("%d%s", i == {wrong} ? 7 : i, i % 999 == 998 ? " \n" : " ");"#
        )
    };
    world.c("a.c", &table(-1)).expect("p a.c", Ac);
    let output = world.c("a.c", &table(700_500)).judge("run p a.c");
    output.exits(1).says("line 702, column 1408").says("700500");
    assert!(output.stdout.lines().count() < 30, "{}", output.stdout);
    assert!(output.stdout.trim_end().ends_with("judge run p a.c --case big"));
}

#[test]
fn many_passing_cases_take_a_few_lines() {
    let world = World::new();
    for number in 0..300 {
        world.case("p", &number.to_string(), format!("{number} 1\n"), format!("{}\n", number + 1));
    }
    let output = world.c("a.c", ADD).judge("run p a.c");
    assert!(
        output
            .exits(0)
            .says("300 cases passed")
            .says("slowest")
            .says("peak memory")
            .stdout
            .lines()
            .count()
            < 6
    );
}

#[test]
fn the_first_failure_in_case_order_decides() {
    let world = World::new();
    world
        .case("p", "2", "1 2\n", "0\n")
        .case("p", "10", "0 0\n", "0\n")
        .case("p", "11", "1 2\n", "3\n");
    world.c("a.c", &format!("{ADD} if (!a) return 1; usleep(200000);"));
    assert_eq!(world.expect("p a.c -j 3", Wa).name, "2");
    assert_eq!(world.results("run p a.c").0.results[0].cases.len(), 3);
    let result = &world.results("run p a.c -j 3 --fail-fast").0.results[0];
    assert_eq!((result.cases.len(), result.cases_not_run, result.verdict), (1, 2, Wa));
}

#[test]
fn a_case_with_no_answer_is_shown_and_never_passes() {
    let world = World::new();
    world.write("p/tests/1.in", "40 2\n").c("a.c", ADD).expect("p a.c", Na);
    world.judge("run p a.c").says("42");
    world.c("p/submissions/accepted/r.c", ADD).expect("p a.c", Ac);
}

#[test]
fn plain_mistakes_get_a_hint() {
    let world = World::new();
    world.case("p", "1", "", "Yes\n0.33333\n");
    for (output, hint) in [
        (r"YES\n0.33333\n", "case"),
        (r"Yes\n", "early"),
        (r"Yes\n0.33333\n1\n", "extra"),
        (r"Yes\n0.333\n", "rounding"),
    ] {
        printing(&world, output);
        let hints = hints(&world.expect("p a.sh", Wa));
        assert!(hints.contains(hint), "{hint}: {hints}");
    }
}

#[test]
fn compare_exposes_the_comparison() {
    let world = World::new();
    world.write("e", "Yes 1.0\n").write("a", "yes\n1.0000001\n");
    world.judge("compare e e").exits(0);
    world.judge("compare e a").exits(1).says("line 1, column 1");
    world.judge("compare e a --ignore-case --float-tolerance 1e-6").exits(1).says("PE");
    world.judge("compare e a --ignore-case --float-tolerance 1e-6 --mode tokens").exits(0);
    world.judge_with_input("compare e -", "Yes 1.0 \r\n").exits(0);
    world.judge_with_input("compare e - --mode exact", "Yes 1.0").exits(1);
    world.judge("compare e missing").exits(2).says("missing");
}

#[test]
fn named_files_replace_the_streams() {
    let world = World::adding();
    world.write("p/problem.toml", "input_file = 'sum.in'\noutput_file = 'sum.out'");
    world
        .c(
            "a.c",
            &format!(r#"freopen("sum.in", "r", stdin); freopen("sum.out", "w", stdout); {ADD}"#),
        )
        .expect("p a.c", Ac);
    assert!(world.c("a.c", r#"puts("3");"#).expect("p a.c", Wa).message.contains("sum.out"));
}

#[test]
fn a_leftover_freopen_gets_a_hint() {
    let world = World::adding();
    world.c("a.c", &format!(r#"freopen("output.txt", "w", stdout); {ADD}"#));
    assert!(hints(&world.expect("p a.c", Wa)).contains("freopen"));
}

#[test]
fn subtasks_are_scored_and_shown() {
    let world = World::new();
    world
        .case("p", "small/1", "1 2\n", "3\n")
        .case("p", "large/1", "5 5\n", "10\n")
        .case("p", "large/2", "9 9\n", "0\n");
    world.write("p/problem.toml", "[[subtask]]\nname = 'small'\npoints = 30\ncases = 'small'\n[[subtask]]\nname = 'large'\npoints = 70\ncases = 'large'\nrule = 'sum'");
    let (results, output) = world.c("a.c", ADD).results("run p a.c");
    assert_eq!((results.results[0].score, results.results[0].max_score), (Some(65.0), Some(100.0)));
    output.exits(1).says("small").says("35");
}
