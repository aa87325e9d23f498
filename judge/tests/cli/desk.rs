//! A contestant's flags: debugging, comparing, and judging again what failed.

use judge::model::Verdict::*;

use crate::world::{ADD, World, hints, installed};

const MACROS: &str = r#"
#ifdef LOCAL
fputs("it is local\n", stderr);
#endif
#ifndef MORE
#define MORE 0
#endif
#ifndef ONLINE_JUDGE
return 1;
#endif
long a, b; scanf("%ld %ld", &a, &b); printf("%ld\n", a + b + MORE);"#;

#[test]
fn debug_defines_local_checks_the_program_and_shows_every_stderr() {
    let world = World::adding();
    world.c("a.c", MACROS).judge("run p a.c").exits(0).never_says("it is local");
    world.judge("run p a.c --debug").exits(0).says("stderr of 1").says("it is local");
    world.judge("try p a.c --debug --case 1").exits(0).says("it is local");
    world.judge("run p a.c -D MORE=1").exits(1).says("-DMORE=1");
    world.c("b.c", &format!("int big = 2147483647; big += argc; {ADD}"));
    assert!(world.expect("p b.c --debug", Re).message.contains("overflow"));
    world.config("languages.c.debug_flags = '-DMORE=1'").expect("p a.c --debug", Wa);
}

#[test]
fn the_users_flags_add_to_a_profiles() {
    let world = World::adding();
    world.write("p/problem.toml", "profile = 'boj'").c("a.c", MACROS);
    world.write(
        "b.cpp",
        "#include <bit>\n#include <cstdio>\nint main() { printf(\"%d\", std::popcount(7u)); }",
    );
    world.judge("run p b.cpp").exits(1).says("built with -std=gnu++17, under the boj profile");
    world.config("languages.cpp.flags = '-std=gnu++20'\nlanguages.c.flags = '-DLOCAL'");
    world.expect("p b.cpp", Ac);
    world.judge("try p a.c --case 1").exits(0).says("it is local");
}

#[test]
fn a_warning_comes_with_a_failure_even_from_the_cache() {
    let world = World::adding();
    world.write(
        "a.c",
        "#include <stdio.h>\nint main(void) {\n  int unused; printf(\"%d\", 1 << 40);\n}",
    );
    for _ in 0..2 {
        let hints = hints(&world.expect("p a.c", Wa));
        assert!(
            hints.starts_with("a.c:3:") && hints.contains("shift") && !hints.contains("unused"),
            "{hints}"
        );
    }
    world.judge("try p a.c --case 1").says("warning: left shift");
    world.case("p", "1", "\n", "0\n").judge("run p a.c").exits(0).never_says("warning");
}

#[test]
fn both_editions_of_rust_compile() {
    let world = World::adding();
    world.write("new.rs", "fn main() { if let Some(a) = Some(3) && a > 0 { println!(\"{a}\") } }");
    world
        .write("old.rs", "fn main() { let gen = 3; println!(\"{}\", gen) }")
        .expect("p old.rs", Ac);
    world.expect("p new.rs", Ac);
    world
        .config("languages.rust.flags = '--edition 2021'")
        .judge("run p new.rs")
        .says("compile error");
}

#[test]
fn a_near_miss_names_the_flag_that_accepts_it() {
    let world = World::new();
    for (answer, output, flag, key) in [
        ("YES", "Yes", "--ignore-case", "ignore_case = true"),
        ("0.3333333333", "0.3333334512", "--float-tolerance 1e-6", "float_tolerance = 1e-6"),
    ] {
        world.case("p", "1", "1\n", answer).write("a.sh", format!("echo {output}"));
        world
            .write("b.sh", format!("echo {answer}"))
            .judge("run p a.sh")
            .exits(1)
            .says(flag)
            .says(key);
        world.expect(&format!("p a.sh {flag}"), Ac);
        world.judge(&format!("stress p a.sh b.sh --runs 5 {flag}")).exits(0);
    }
    world
        .case("p", "1", "1\n", "1\n2\n")
        .write("a.sh", "echo 1 2")
        .expect("p a.sh --mode tokens", Ac);
    world.judge("run p a.sh --mode exact").exits(1).says("--mode=exact");
}

#[test]
fn a_small_sample_is_shown_whole() {
    let lines = |last| (100..115).chain([last]).map(|it| format!("{it}\n")).collect::<String>();
    let world = World::new();
    world.case("p", "1", "1\n", lines(1)).write("a.sh", format!("printf '{}'", lines(2)));
    world.judge("run p a.sh").exits(1).says("1 │ 100").never_says("…");
}

#[test]
fn failed_judges_only_what_failed_last_time() {
    let world = World::adding();
    world.case("p", "2", "2 2\n", "4\n").case("p", "3", "2 3\n", "5\n");
    let judged = |flags: &str| {
        let results = world.results(&format!("run p a.sh {flags}")).0;
        results.results[0].cases.iter().map(|it| it.name.clone()).collect::<Vec<_>>()
    };
    world.write("a.sh", "echo 3");
    assert_eq!(
        [judged("--failed"), judged("--case 1"), judged("--failed")],
        [&["1", "2", "3"][..], &["1"], &["2", "3"]]
    );
    world.write("a.sh", "read a b; echo $((a + b))");
    assert_eq!([judged("--failed").len(), judged("--failed").len()], [2, 3]);
}

#[test]
fn gdb_stops_at_the_line_that_fails() {
    if installed("gdb") {
        let world = World::adding();
        world.write("a.c", "#include <stdio.h>\nint main(void) {\nint a, b; scanf(\"%d %d\", &a, &b);\nint *none = 0;\nreturn b == 2 ? *none : 0;\n}");
        let output = world.judge_under("exec setsid -w", "try p a.c --gdb --case 1");
        output.says("a.c:5").says("SIGABRT").says("no sandbox");
        world
            .write("a.sh", "true")
            .judge("try p a.sh --gdb --case 1")
            .exits(2)
            .says("C, C++ and Rust");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn try_is_live_in_a_terminal_and_waiting_takes_no_time() {
    use std::{
        fs::{self, File},
        io::Write,
        process::{Command, Stdio},
    };

    use crate::world::eventually;

    let world = World::adding();
    world
        .write("p/problem.toml", "time_limit = '100ms'\n[interactor]\nprogram = 'i.sh'")
        .write("p/i.sh", "true");
    world.c("a.c", r#"printf("guess?\033[2J"); fflush(stdout); int a; scanf("%d", &a); sleep(3); printf("got %d\n", a + 1);"#);
    let mut terminal = Command::new("script");
    terminal.args(["-qec", &format!("'{}' try p a.c", env!("CARGO_BIN_EXE_judge")), "/dev/null"]);
    let log = world.outside("log");
    let mut child = world
        .settle(terminal)
        .stdin(Stdio::piped())
        .stdout(File::create(&log).unwrap())
        .spawn()
        .unwrap();
    let shows =
        |words| eventually(|| String::from_utf8_lossy(&fs::read(&log).unwrap()).contains(words));
    let was_asked = shows(r"guess?\x1B[2J");
    child.stdin.as_mut().unwrap().write_all(b"41\n").unwrap();
    assert!(was_asked && shows("got 42"));
    assert!(child.wait().unwrap().success());
}
