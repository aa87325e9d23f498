//! Sanitizers, and the line of a crash.

use judge::model::Verdict::*;

use crate::world::{World, hints};

#[test]
fn a_finding_is_re_at_the_users_line() {
    let world = World::adding();
    let cpp = |body: &str| {
        format!(
            "#include <cstdio>\n#include <vector>\nint main(int one, char **) {{\n{body}\nputs(\"3\"); }}"
        )
    };
    for (file, source, finding) in [
        ("heap.cpp", cpp("volatile int *p = new int[2]; p[one + 1] = 1;"), "heap-buffer-overflow"),
        ("overflow.cpp", cpp("volatile int most = 2147483647; most = most + one;"), "signed integer overflow"),
        ("vector.cpp", cpp("std::vector<int> v(1); v.reserve(9); v[one] = 1;"), "out-of-bounds index 1"),
        ("wrap.rs", "fn main() {\nlet one = std::env::args().count() as i32;\n\nstd::hint::black_box(i32::MAX + one); println!(\"3\"); }".into(), "overflow"),
    ] {
        world.write(&format!("src/{file}"), source).expect(&format!("p src/{file}"), Ac);
        let message = world.expect(&format!("p src/{file} --sanitize"), Re).message;
        assert!(message.starts_with(&format!("src/{file}:4: ")) && message.contains(finding), "{message}");
    }
}

#[test]
fn a_clean_program_passes_under_sanitizers_within_its_usual_limits() {
    let world = World::adding();
    world
        .c("a.c", r#"touch(malloc(12 << 20), 12); puts("3");"#)
        .expect("p a.c -m 16MiB --sanitize", Ac);
}

#[test]
fn a_crash_is_run_again_to_name_its_line() {
    let world = World::adding();
    world.write("a.c", "int main(int one, char **words) {\n\n  return *words[one];\n}");
    let case = world.expect("p a.c", Re);
    assert!(case.message.contains("SIGSEGV") && hints(&case).contains("a.c:3"), "{case:?}");
    world.write("a.rs", "fn main() {\n  vec![0][std::env::args().count()];\n}");
    assert!(hints(&world.expect("p a.rs", Re)).contains("a.rs:2: index out of bounds"));
}

#[test]
fn try_shows_all_of_the_output_and_stderr() {
    let world = World::adding();
    world.write("a.sh", "cat; seq 100000; seq 100000 >&2; exit ${FAIL:-0}");
    let numbers: String = (1..=100_000).map(|number| format!("{number}\n")).collect();
    let output = world.judge_with_input("try a.sh", "mine");
    assert!(
        output.exits(0).stdout == format!("mine\n{numbers}") && output.stderr.starts_with(&numbers)
    );
    assert_eq!(world.judge("try p a.sh --case 1").stdout, format!("1 2\n{numbers}"));
    world.judge("try p a.sh --case 2").exits(2).says("no case `2`");
    world
        .write("a.sh", "echo so far; exit 3")
        .judge("try a.sh")
        .exits(1)
        .says("so far")
        .says("exit status 3");
}
