//! Time, memory and output, on both sides of each limit.

use judge::model::Verdict::*;

use crate::world::{ADD, World, hints, installed};

#[test]
fn a_sleeper_meets_the_wall_limit() {
    let world = World::adding();
    world.c("a.c", "sleep(50);");
    let case = world.expect("p a.c -t 100ms", Tle);
    assert!(
        case.killed && case.message.contains("wall time") && case.message.contains("CPU time"),
        "{case:?}"
    );
    world.c("a.c", &format!("usleep(300000); {ADD}"));
    world.expect("p a.c -t 100ms", Ac);
}

#[test]
fn a_near_miss_shows_its_true_time_and_a_killed_run_says_more_than() {
    let world = World::adding();
    let case = world.c("a.c", &format!("burn(520); {ADD}")).expect("p a.c -t 400ms", Tle);
    assert!(
        !case.killed && case.cpu_ms >= 520.0 && !case.message.contains("more than"),
        "{case:?}"
    );
    let case = world.c("a.c", "burn(30000);").expect("p a.c -t 100ms", Tle);
    assert!(case.killed && case.message.contains("more than"), "{case:?}");
}

#[test]
fn more_jobs_than_cores_change_no_verdict() {
    let world = World::new();
    for number in 0..20 {
        world.case("p", &number.to_string(), "1 2\n", "3\n");
    }
    world.c("a.c", &format!("burn(140); {ADD}")).expect("p a.c -t 200ms -j 20", Ac);
}

#[test]
fn an_accepted_run_near_its_limit_is_flagged() {
    let world = World::adding();
    world.c("a.c", &format!("burn(420); {ADD}"));
    assert!(world.expect("p a.c -t 500ms", Ac).near_limit);
    assert!(!world.expect("p a.c -t 5s", Ac).near_limit);
}

#[test]
fn threads_and_children_count_towards_time() {
    let world = World::adding();
    world.c("threads.c", &format!("void *work(void *_) {{ burn(300); return 0; }}\n;; pthread_t t; pthread_create(&t, 0, work, 0); pthread_join(t, 0); {ADD}"));
    world.c("children.c", &format!("for (int i = 0; i < 3; i++) {{ if (!fork()) {{ burn(100); _exit(0); }} wait(0); }} {ADD}"));
    // The kernel forgets the time of children that nobody waits for.
    world.c("unreaped.c", &format!("signal(SIGCHLD, SIG_IGN); for (int i = 0; i < 3; i++) {{ if (!fork()) {{ burn(200); _exit(0); }} wait(0); }} {ADD}"));
    for program in ["threads.c", "children.c", "unreaped.c"] {
        world.expect(&format!("p {program} -t 200ms"), Tle);
        world.expect(&format!("p {program} -t 2s"), Ac);
    }
}

#[test]
fn memory_is_the_programs_own() {
    let world = World::new();
    world.case("p", "1", "300 0\n", "300\n").case("p", "2", "0 0\n", "0\n");
    world.c("a.c", &format!("{ADD} touch(malloc(a << 20), a);"));
    let (results, _) = world.results("run p a.c -m 512MiB -j 1");
    let [large, small] = &results.results[0].cases[..] else { panic!() };
    assert!(large.memory_kib > 300 << 10 && small.memory_kib < 30 << 10, "{large:?} {small:?}");
    world.expect("p a.c -m 32MiB --case 2", Ac);
}

#[test]
fn too_much_memory_is_mle_however_it_is_taken() {
    let world = World::adding();
    world.c("static.c", &format!("static char block[256 << 20]; touch(block, 256); {ADD}"));
    world.c(
        "spike.c",
        &format!("char *block = malloc(100 << 20); touch(block, 100); free(block); {ADD}"),
    );
    world.c("shared.c", &format!("for (int i = 0; i < 4; i++) if (!fork()) {{ touch(malloc(30 << 20), 30); sleep(2); _exit(0); }} while (wait(0) > 0); {ADD}"));
    world.write("vector.cpp", "#include <vector>\n#include <cstdio>\nint main() { std::vector<char> v(256 << 20, 1); printf(\"%d\\n\", v[getchar()] + 2); }");
    for program in ["static.c", "spike.c", "shared.c", "vector.cpp"] {
        world.expect(&format!("p {program} -m 64MiB"), Mle);
        world.expect(&format!("p {program} -m 300MiB"), Ac);
    }
    assert!(world.c("a.c", "assert(0);").expect("p a.c -m 64MiB", Re).message.contains("SIGABRT"));
}

#[test]
fn pages_that_forks_share_count_once() {
    let world = World::adding();
    world.c("a.c", &format!("touch(malloc(40 << 20), 40); for (int i = 0; i < 4; i++) if (!fork()) {{ usleep(200000); _exit(0); }} while (wait(0) > 0); {ADD}"));
    world.expect("p a.c -m 64MiB", Ac);
}

#[test]
fn an_overflow_of_a_threads_stack_has_the_hint_too() {
    let world = World::adding();
    let thread = "void *down(void *n) { volatile char frame[64] = {1}; return (char *) down(n) + frame[0]; }\n;; pthread_t t; pthread_create(&t, 0, down, 0); pthread_join(t, 0);";
    assert!(
        hints(&world.c("a.c", thread).expect("p a.c -m 128MiB", Mle)).contains("stack overflowed")
    );
    if installed("javac") {
        world.write("A.java", "class A { static int f(int n) { return f(n + 1) + 1; } public static void main(String[] a) { f(0); } }");
        assert!(
            hints(&world.expect("p A.java -m 128MiB -t 20s", Mle)).contains("stack overflowed")
        );
    }
}

#[test]
fn the_stack_is_as_large_as_the_memory_limit() {
    let world = World::adding();
    let recursion = "long down(long n) { volatile char frame[64] = {1}; return n ? down(n - 1) + frame[0] : 0; }\n;;";
    world.c("a.c", &format!("char local[20 << 20]; touch(local, 20); {ADD}")).expect("p a.c", Ac);
    world.c("a.c", &format!("{recursion} assert(down(1000000)); {ADD}")).expect("p a.c", Ac);
    assert!(hints(&world.expect("p a.c -m 16MiB", Mle)).contains("stack overflowed"));
}

#[test]
fn output_may_fill_its_limit_but_not_pass_it() {
    let world = World::new();
    let line = "x".repeat(1023) + "\n";
    world.case("p", "1", "", line.repeat(1024)).write("p/problem.toml", "output_limit = '1MiB'");
    let printer = |lines: u32, more: &str| {
        format!(
            r#"char line[1024]; memset(line, 'x', 1023); line[1023] = '\n'; for (int i = 0; i < {lines}; i++) write(1, line, 1024); {more}"#
        )
    };
    world.c("a.c", &printer(1024, "")).expect("p a.c", Ac);
    world.c("a.c", &printer(1024, r#"write(1, "\n", 1);"#)).expect("p a.c", Ole);
    world.c("a.c", &printer(500_000, "")).expect("p a.c", Ole);
    world
        .c("a.c", &format!("signal(SIGXFSZ, SIG_IGN); {}", printer(500_000, "burn(30000);")))
        .expect("p a.c", Ole);
}

#[test]
fn stderr_is_free_and_is_cut_for_display() {
    let world = World::adding();
    let flood = r#"static char block[1 << 20]; memset(block, 'e', sizeof block); for (int i = 0; i < 200; i++) write(2, block, sizeof block);"#;
    world.c("a.c", &format!(r#"fputs("debug\n", stderr); {ADD}"#)).expect("p a.c", Ac);
    world.c("a.c", &format!("{flood} {ADD}")).expect("p a.c", Ac);
    let output = world
        .c("a.c", &format!(r#"{flood} fputs("\nlast words\n", stderr); return 7;"#))
        .judge("run p a.c");
    assert!(output.exits(1).says("exit status 7").says("last words").stdout.len() < 3000);
}

#[test]
fn a_crash_outranks_wrong_output_and_a_limit_outranks_a_crash() {
    let world = World::adding();
    world.c("a.c", r#"puts("4"); return 1;"#).expect("p a.c", Re);
    world.c("a.c", "burn(130); abort();").expect("p a.c -t 100ms", Tle);
}

#[test]
fn the_boj_profile_brings_flags_allowances_and_its_comparison() {
    let world = World::new();
    world
        .case("p", "1", "", "1\n2\n")
        .write("p/problem.toml", "profile = 'boj'\ntime_limit = '1s'");
    world.c("a.c", "#ifdef BOJ\nputs(\"1 2\");\n#endif").expect("p a.c", Ac);
    if installed("python3") {
        let (results, _) = world.write("a.py", "print(1, 2)").results("run p a.py");
        assert_eq!(
            (results.results[0].time_limit_ms, results.results[0].memory_limit_kib),
            (5000.0, (2 * 256 + 32) << 10)
        );
    }
}
