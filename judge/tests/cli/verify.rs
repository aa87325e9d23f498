//! Each kind of regression that `verify` catches, and its cache of results.

use judge::model::{Results, Verdict::*};

use crate::world::{ADD, Output, World};

const SETTINGS: &str = "time_limit = '200ms'\ninput = 'a b: 1..100'\n";

fn sound() -> World {
    let world = World::adding();
    world.case("p", "2", "2 2\n", "4\n").write("p/problem.toml", SETTINGS);
    world
        .c("p/submissions/accepted/a.c", ADD)
        .write("p/submissions/wrong_answer/four.sh", "echo 4");
    world.judge("verify").exits(0).says("2 of 2");
    world
}

fn cached(results: &Results) -> Vec<bool> {
    results.results[0].cases.iter().map(|case| case.cached).collect()
}

#[test]
fn an_invalid_input_or_a_missing_answer_is_a_regression() {
    sound()
        .case("p", "3", "0 5\n", "5\n")
        .judge("verify")
        .exits(1)
        .says("case 3 is not valid: line 1, column 1");
    sound().write("p/tests/3.in", "5 5\n").judge("verify").exits(1).says("case 3 has no answer");
}

#[test]
fn a_checker_must_accept_answers_and_reject_nothing_and_junk() {
    let world = sound();
    world.write("p/problem.toml", format!("{SETTINGS}[checker]\nprogram = 'c.sh'"));
    world.write("p/c.sh", "cmp -s $2 $3").judge("verify").exits(0);
    for (script, complaint) in [
        ("exit 1", "an answer that the checker does not accept"),
        ("cmp -s $2 $3 || ! [ -s $2 ]", "empty output accepted"),
        ("cmp -s $2 $3 || grep -qa junk $2", "junk accepted"),
    ] {
        world.write("p/c.sh", script).judge("verify").exits(1).says(complaint);
    }
}

#[test]
fn an_accepted_submission_that_fails_is_shown_with_its_diff_and_command() {
    let world = sound();
    let output = world.write("p/submissions/accepted/b.sh", "echo 3").judge("verify");
    let rerun = "run p p/submissions/accepted/b.sh --case 2";
    output.exits(1).says(r#"expected "4", got "3""#).says(rerun);
    world.judge(rerun).exits(1);
}

#[test]
fn a_wrong_submission_that_passes_or_fails_otherwise_is_a_regression() {
    let world = sound();
    world
        .write("p/submissions/wrong_answer/four.sh", "read a b; [ $a = 1 ] && echo 0")
        .judge("verify")
        .exits(1)
        .says("got RE on 2");
    world
        .c("p/submissions/wrong_answer/b.c", ADD)
        .judge("verify")
        .exits(1)
        .says("passes every case");
}

#[test]
fn a_label_can_say_what_else_may_happen_and_stops_once_settled() {
    let world = sound();
    for number in 3..30 {
        world.case("p", &number.to_string(), "2 2\n", "4\n");
    }
    world.c("p/submissions/time_limit_exceeded/slow.c", r#"if (getchar() == '2') burn(30000);"#);
    world.judge("verify").exits(1).says("got WA on 1");
    world.write(
        "p/problem.toml",
        format!(
            "{SETTINGS}[labels]\n'time_limit_exceeded/slow.c' = {{ must = 'TLE', may = 'WA' }}"
        ),
    );
    let (results, output) = world.results("verify");
    let slow = results.results.iter().find(|result| result.solution.ends_with("slow.c")).unwrap();
    assert_eq!((output.status, slow.ok, slow.cases.len(), slow.cases_not_run), (0, true, 2, 27));
}

#[test]
fn a_lost_group_is_not_run_to_its_end() {
    let world = World::new();
    world
        .case("p", "a/1", "2 2\n", "4\n")
        .case("p", "b/1", "1 2\n", "3\n")
        .case("p", "b/2", "1 2\n", "3\n")
        .case("p", "c/1", "2 2\n", "4\n");
    let subtask = |name| format!("[[subtask]]\nname = '{name}'\npoints = 10\ncases = '{name}'\n");
    world
        .write("p/problem.toml", ["a", "b", "c"].map(subtask).concat())
        .write("p/submissions/partially_accepted/four.sh", "echo 4");
    for (flag, not_run) in [("", 1), ("--all-cases", 0)] {
        let result = &world.results(&format!("verify {flag}")).0.results[0];
        assert_eq!((result.ok, result.score, result.cases_not_run), (true, Some(20.0), not_run));
    }
}

#[test]
fn one_broken_problem_does_not_hide_the_others() {
    let world = sound();
    let (results, output) = world.write("o/problem.toml", "time_limt = '1s'").results("verify");
    output.exits(2).says("line 1").says("did you mean `time_limit`");
    assert!(results.results.len() == 2 && results.results.iter().all(|result| result.ok));
}

#[test]
fn nothing_to_verify_is_exit_2() {
    World::new().judge("verify").exits(2);
    World::new().write("empty/notes.txt", "").judge("verify empty").exits(2);
}

#[test]
fn a_language_that_is_not_installed_is_skipped_and_never_passed() {
    let world = sound();
    let (results, output) =
        world.write("p/submissions/accepted/z.hs", "main = print 3").results("verify");
    let skipped = results.results.iter().find(|result| result.skipped).unwrap();
    assert_eq!((skipped.ok, skipped.verdict), (false, Na));
    output.exits(0).says("skipped");
}

#[test]
fn only_what_changed_is_run_again() {
    let world = sound();
    assert_eq!(cached(&world.results("verify").0), [true, true]);
    assert_eq!(cached(&world.results("verify --no-cache").0), [false, false]);
    assert_eq!(cached(&world.results("run p").0), [false, false]);

    let (results, _) = world.write("p/tests/2.out", "5\n").results("verify");
    assert_eq!((cached(&results), results.results[0].verdict), (vec![true, false], Wa));
    world.write("p/tests/2.out", "4\n");
    assert_eq!(cached(&world.results("verify --time-limit 300ms").0), [false, false]);
    world.write("p/problem.toml", format!("{SETTINGS}[checker]\nprogram = 'c.sh'"));
    for (script, verdict) in [("cmp -s $2 $3", Ac), ("exit 1", Wa)] {
        let (results, _) = world.write("p/c.sh", script).results("verify");
        assert_eq!((cached(&results)[0], results.results[0].verdict), (false, verdict));
    }
}

#[test]
fn a_result_near_its_limit_is_always_run_again() {
    let world = sound();
    world
        .c("p/submissions/accepted/a.c", &format!("{ADD} if (a == 2) burn(130);"))
        .judge("verify")
        .exits(0);
    assert_eq!(cached(&world.results("verify").0), [true, false]);
}

#[test]
fn a_baseline_catches_a_slow_down_and_a_changed_verdict() {
    let world = World::adding();
    world.c("a.c", ADD).judge("run p a.c --json base.json").exits(0);
    world.judge("run p a.c --baseline base.json").exits(0);
    world
        .c("a.c", &format!("burn(400); {ADD}"))
        .judge("run p a.c --baseline base.json")
        .exits(1)
        .says("baseline");
    world.c("a.c", "").judge("run p a.c --baseline base.json").exits(1).says("AC").says("baseline");
}

#[test]
fn github_gets_annotations_and_a_summary_with_no_flag() {
    let world = sound();
    world.write("p/submissions/accepted/b.sh", "echo 3");
    let mut command = world.command("verify");
    Output::of(
        command.env("GITHUB_ACTIONS", "true").env("GITHUB_STEP_SUMMARY", world.path("summary.md")),
    )
    .exits(1)
    .says("::error file=p/submissions/accepted/b.sh");
    assert!(world.read("summary.md").contains("b.sh"));
}

#[test]
fn a_case_that_cannot_be_read_breaks_only_its_own_problem() {
    let world = sound();
    world.case("o", "1", "1 2\n", "3\n").c("o/submissions/accepted/a.c", ADD);
    // Root reads any file, unless it gives up that right.
    let wrapper = "chmod 0 o/tests/1.in; $([ $UID = 0 ] && echo setpriv --bounding-set=-dac_override,-dac_read_search)";
    let output = world.judge_under(wrapper, "verify --json -");
    let results: Results =
        serde_json::from_str(&output.exits(2).says("cannot read").stdout).unwrap();
    assert_eq!(results.results.iter().map(|it| it.verdict).collect::<Vec<_>>(), [Je, Ac, Wa]);
}

#[test]
fn fail_fast_never_changes_whether_a_label_holds() {
    let world = sound();
    world.write("p/problem.toml", "[[subtask]]\nname = 'all'\npoints = 100\ncases = '*'");
    world.write("p/submissions/partially_accepted/none.sh", "echo 0");
    world.judge("verify --fail-fast").exits(1).says("but scores 0");
}

#[test]
fn a_run_in_which_no_solution_of_a_problem_was_judged_is_not_green() {
    let world = sound();
    world.case("q", "1", "1 2\n", "3\n").judge("verify").exits(0).says("no solution was judged");
    world.judge("verify q").exits(2);
    world
        .write("q/submissions/accepted/z.hs", "main = print 3")
        .judge("verify")
        .exits(2)
        .says("no solution was judged");
    world.judge("verify --partition 2/2").exits(2);
    world.judge("run p --json base.json").exits(0);
    world
        .c("other.c", ADD)
        .judge("run p other.c --baseline base.json")
        .exits(2)
        .says("nothing was compared");
}
