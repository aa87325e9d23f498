//! What an ICPC package's labels ask for.

use super::{MODERN, icpc, verifies_untouched};

#[test]
fn with_on_reject_continue_the_worst_failure_is_the_verdict() {
    let world = icpc("limits: {time_limit: 5}");
    world.write("p/data/secret/2.in", "5 5\n").write("p/data/secret/2.ans", "10\n");
    world.write("p/submissions/run_time_error/a.sh", "read a b; echo 0; [ $a = 1 ]");
    world.judge("verify p").exits(1).says("got WA");
    verifies_untouched(world.write("p/data/testdata.yaml", "on_reject: continue"), 1);
    assert_eq!(world.results("verify p").0.results[0].score, None);
}

#[test]
fn a_message_is_looked_for_in_the_whole_of_judgemessage_alone() {
    let world = icpc(MODERN);
    let validator = "echo for teams > $3/teammessage.txt; { seq 5000; echo not optimal; } > $3/judgemessage.txt; exit 43";
    world.write("p/output_validator/v.sh", validator).write("p/submissions/wrong_answer/a.sh", "");
    for (message, status) in [("not optimal", 0), ("for teams", 1), ("4999", 0), ("4999", 0)] {
        world
            .write("p/submissions/submissions.yaml", format!("'*/a.sh': {{message: '{message}'}}"));
        world.judge("verify p").exits(status);
    }
}

#[test]
fn a_rule_for_some_cases_bounds_the_derived_time_limit() {
    let world = icpc("problem_format_version: 2025-09\nlimits: {time_resolution: 0.1}");
    world.write("p/data/secret/2.in", "0 3\n").write("p/data/secret/2.ans", "3\n");
    world.c("p/submissions/accepted/a.c", r#"puts("3");"#);
    let slow = r#"burn(getchar() == '1' ? 200 : 20000); puts("3");"#;
    world.c("p/submissions/time_limit_exceeded/s.c", slow);
    for rule in ["permitted: [AC]", "use_for_time_limit: lower"] {
        world.write("p/submissions/submissions.yaml", format!("'*/s.c': {{secret/1: {{{rule}}}}}"));
        world.judge("verify p").exits(0).says("s.c took on secret/1");
    }
}

#[test]
fn a_groups_score_is_held_to_its_label() {
    let world = icpc(&format!("{MODERN}type: scoring"));
    std::fs::remove_dir_all(world.path("p/data/secret")).unwrap();
    for (group, answer, points) in [("a", "3", 30), ("b", "4", 70)] {
        let path = |name| format!("p/data/secret/{group}/{name}");
        world.write(&path("1.in"), "\n").write(&path("1.ans"), answer);
        world.write(&path("test_group.yaml"), format!("max_score: {points}"));
    }
    world.write("p/submissions/rejected/a.sh", "echo 3");
    let rules = |b| format!("rejected/a.sh: {{secret/a: {{score: 30}}, secret/b: {{score: {b}}}}}");
    verifies_untouched(world.write("p/submissions/submissions.yaml", rules(0)), 1);
    world.write("p/submissions/submissions.yaml", rules(70));
    world.judge("verify p").exits(1).says("should score 70, but scores 0 on secret/b");
}
