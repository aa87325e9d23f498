//! testcase.ac folders, judged as the site's own verifier does.

use judge::model::Verdict::*;

use crate::world::{ADD, World};

fn folder(metadata: &str) -> World {
    let world = World::new();
    world.write("boj/2/metadata.yaml", format!("timeLimitMs: 1000\n{metadata}"));
    world.c("boj/2/correct.c", ADD).write("boj/2/testcase_1.in", "1 2\n");
    world
}

#[test]
fn a_folder_can_be_stressed() {
    let world = folder("");
    world.c("boj/2/generator.c", r#"printf("%d 1\n", atoi(argv[1]) % 12);"#);
    world.c("mine.c", &ADD.replace("a + b", "(a + b) % 12")).expect("boj/2 mine.c", Ac);
    world.judge("stress boj/2 mine.c --runs 20 --seed 0").exits(1).says("11 1");
}

#[test]
fn a_rejected_program_may_fail_on_any_of_the_sites_seeds() {
    let world = folder("");
    world.c("boj/2/generator.c", r#"printf("%s 1\n", argv[1]);"#);
    world.c("boj/2/rejected.c", &ADD.replace("a + b", "a + b + (a == 99)"));
    world.judge("verify boj/2").exits(0);
    world.c("boj/2/rejected.c", ADD).judge("verify boj/2").exits(1).says("passes every case");
}

#[test]
fn a_single_generators_stated_answer_counts() {
    let world = folder("");
    world.write("boj/2/singlegen.sh", "echo 5 5").write("boj/2/singlegen.sh.out", "10\n");
    world.judge("verify boj/2").exits(0);
    world.write("boj/2/singlegen.sh.out", "11\n").judge("verify boj/2").exits(1).says("WA");
}

#[test]
fn cpp_is_23_unless_a_tag_says_otherwise() {
    let world = folder("codes: {correct_old.cpp: cpp14}");
    for (name, test) in [("new", "> 202002"), ("old", "== 201402")] {
        let source =
            format!("#include <cstdio>\nint main() {{ puts(__cplusplus {test} ? \"3\" : \"\"); }}");
        world.write(&format!("boj/2/correct_{name}.cpp"), source);
    }
    world.judge("verify boj/2").exits(0);
}

#[test]
fn rust_gets_bojs_allowance() {
    let world = folder("memoryLimitMb: 128");
    let (results, _) = world.write("a.rs", "fn main() {}").results("run boj/2 a.rs");
    assert_eq!(results.results[0].memory_limit_kib, 144 << 10);
}
