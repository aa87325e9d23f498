//! Checker programs under each protocol, and checkers that break.

use judge::model::{Credit, Verdict::*};

use crate::world::{ADD, World, installed};

fn with_checker(file: &str, protocol: &str) -> World {
    let world = World::adding();
    world
        .write("p/problem.toml", format!("[checker]\nprogram = '{file}'\nprotocol = '{protocol}'"));
    world.write("three.sh", "echo 3").write("odd.sh", "echo 5").write("even.sh", "echo 4");
    world
}

#[test]
fn each_protocol_gets_its_files_in_its_order() {
    let sound = r#"[ "$(cat $in)" = "1 2" ] && [ "$(cat $ans)" = 3 ] || exit 99; odd=$(( $(cat $out) % 2 ))"#;
    for (protocol, files, verdict) in [
        ("testlib", "in=$1 out=$2 ans=$3", "echo 'wrong answer it is even' >&2; exit $((1 - odd))"),
        (
            "icpc",
            "in=$1 ans=$2 out=/dev/stdin",
            "echo 'it is even' > $3judgemessage.txt; exit $((43 - odd))",
        ),
        ("boj", "in=$1 ans=$2 out=$3", "echo 'it is even' >&2; [ $odd = 1 ] || kill -ABRT $$"),
        ("cms", "in=$1 ans=$2 out=$3", "echo 'it is even' >&2; echo $odd.0"),
    ] {
        let world = with_checker("check.sh", protocol);
        world.write("p/check.sh", format!("{files}\n{sound}\n{verdict}"));
        world.expect("p odd.sh", Ac);
        assert_eq!(world.expect("p even.sh", Wa).message, "it is even", "{protocol}");
    }
}

#[test]
fn a_partial_score_is_never_ac() {
    for (protocol, script) in [("cms", "echo 0.5"), ("testlib", "echo points 0.5 >&2; exit 7")] {
        let world = with_checker("check.sh", protocol);
        assert_eq!(
            world.write("p/check.sh", script).expect("p three.sh", Wa).credit,
            Some(Credit::Fraction(0.5))
        );
    }
}

#[test]
fn an_answer_outside_the_protocol_is_je() {
    for (protocol, script) in [
        ("testlib", "exit 3"),
        ("icpc", "exit 0"),
        ("cms", "exit 1"),
        ("cms", "echo yes"),
        ("boj", "kill -SEGV $$"),
    ] {
        let world = with_checker("check.sh", protocol);
        assert!(
            world
                .write("p/check.sh", script)
                .expect("p three.sh", Je)
                .message
                .contains("p/check.sh")
        );
    }
}

#[test]
fn a_checker_that_crashes_or_does_not_compile_is_je() {
    let world = with_checker("check.c", "testlib");
    world.c("a.c", ADD).c("p/check.c", "raise(SIGSEGV);");
    assert!(world.expect("p a.c", Je).message.contains("p/check.c"));
    let (results, output) = world.c("p/check.c", "nonsense").results("run p a.c");
    assert_eq!(results.results[0].verdict, Je);
    output.exits(2).says("the checker p/check.c does not compile");
}

#[test]
fn a_checker_that_loops_is_je() {
    let world = World::new();
    world
        .write(
            "p/problem.yaml",
            "validation: custom\nlimits: {time_limit: 1, validation_time: 0.2}",
        )
        .write("p/data/secret/1.in", "")
        .write("p/data/secret/1.ans", "")
        .c("p/output_validators/check.c", "burn(50000);")
        .write("a.sh", "true");
    assert!(world.expect("p a.sh", Je).message.contains("check.c"));
}

#[test]
fn an_uncaught_exception_is_not_taken_for_a_rejection() {
    if !installed("python3") {
        return;
    }
    let world = with_checker("check.py", "testlib");
    world.write("p/check.py", "raise KeyError").expect("p three.sh", Je);
    world.write("p/check.py", "raise SystemExit(1)").expect("p three.sh", Wa);
}
