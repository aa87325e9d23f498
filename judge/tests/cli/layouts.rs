//! The folders of other tools, as contestants have them.

use judge::model::Verdict::*;
use serde_json::json;

use crate::world::World;

const ADD: &str = "read a b; echo $((a + b))";

fn judged(world: &World, arguments: &str) -> Vec<String> {
    let (results, output) = world.results(&format!("run {arguments}"));
    output.exits(0);
    results.results.iter().flat_map(|it| &it.cases).map(|it| it.name.clone()).collect()
}

#[test]
fn each_source_is_judged_on_its_own_cases() {
    for [input, answer] in [["_input0.txt", "_output0.txt"], ["_0.in", "_0.out"]] {
        for folder in ["", "testcases/"] {
            let world = World::new();
            world.write("A.sh", ADD).write("B.sh", "echo b");
            for (name, text) in [("A", "3\n"), ("B", "b\n")] {
                world.write(&format!("{folder}{name}{input}"), "1 2\n");
                world.write(&format!("{folder}{name}{answer}"), text);
            }
            assert_eq!(judged(&world, "A.sh"), ["A_0"]);
            assert_eq!(judged(&world, "A.sh B.sh"), ["A_0", "B_0"]);
            assert_eq!(judged(&world, &format!("./{folder} B.sh")), ["B_0"]);

            world.write("slow.sh", ADD).write("A.sh", "echo 3");
            world.judge("stress A.sh --seed 1 --save bug").exits(1).says("A_bug");
            assert_eq!(judged(&world, "B.sh"), ["B_0"]);
            assert_eq!(world.expect("A.sh", Wa).name, "A_bug");
        }
    }
}

#[test]
fn groups_of_cases_are_not_taken_for_sources() {
    let world = World::new();
    world.case(".", "small_1", "1 2\n", "3\n").case(".", "large_1", "8 9\n", "17\n");
    assert_eq!(judged(world.write("small.sh", ADD), "small.sh"), ["large_1", "small_1"]);
    let world = World::new();
    world.case(".", "a_1", "1 2\n", "3\n").case(".", "b_1", "8 9\n", "17\n");
    world.write("submissions/accepted/x.sh", ADD);
    assert_eq!(judged(world.write("a.sh", ADD), "a.sh"), ["a_1", "b_1"]);
}

#[test]
fn a_case_may_be_a_folder_and_a_leftover_output_is_no_answer() {
    let world = World::new();
    world.write("a.sh", ADD).write("my.out", "9\n").write("input.txt", "9\n");
    world.write("0.in", "1 2\n").write("0.ans", "3\n").write("0.out", "9\n");
    world.write("testcases/1/input.txt", "2 2\n").write("testcases/1/output.txt", "4\n");
    world.write("testcases/2/input.txt", "2 3\n").write("testcases/2/output.txt", "9\n");
    world.write("testcases/2/expected.txt", "5\n");
    assert_eq!(judged(&world, "a.sh"), ["0", "1", "2"]);
    assert_eq!(judged(&world, "testcases a.sh"), ["1", "2"]);
    world
        .write("7.out", "9\n")
        .judge("run a.sh")
        .exits(2)
        .says("7.out is an answer without an input");
}

#[test]
fn cphs_cases_are_found_under_both_of_its_names() {
    let world = World::new();
    let saved = |output: &str| {
        json!({"timeLimit": 1500, "memoryLimit": 64, "tests": [{"id": 7, "input": "1 2\r\n", "output": output}]}).to_string()
    };
    world.write(".cph/.a_b.sh_0123abcd.prob", saved("3")).write(".cph/b.sh_4567.prob", saved("b"));
    world
        .write("a_b.sh", ADD)
        .write("b.sh", "echo b")
        .write("1.in", "0 0\n")
        .write("1.out", "other\n");
    assert_eq!(judged(&world, "a_b.sh b.sh"), ["test-1", "test-1"]);
    assert_eq!(world.results("run b.sh").0.results[0].time_limit_ms, 1500.0);
    world.judge("try a_b.sh --case test-1").exits(0).says("3");
    world.write(".cph/b.sh_4567.prob", "{").judge("run b.sh").exits(2).says("b.sh_4567.prob");
}

#[test]
fn a_cargo_package_builds_with_its_dependencies_on_cargo_competes_cases() {
    let world = World::new();
    let manifest =
        |name: &str| format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'\n");
    world
        .write("lib/Cargo.toml", manifest("third"))
        .write("lib/src/lib.rs", "pub const IT: f64 = 1.0 / 3.0;");
    world.write("Cargo.toml", manifest("abc") + "[dependencies]\nthird = { path = 'lib' }");
    world.write("src/bin/a.rs", "fn main() { println!(\"{}\", third::IT) }");
    world.judge_with_input("try src/bin/a.rs", "").exits(0).says("0.333");

    let suite = "---\ntype: Batch\ntimelimit: 2s 500ms\nmatch:\n  Float:\n    relative_error: 1e-3\n    absolute_error: ~\n\
                 cases:\n  - name: sample1\n    in: |\n      1\n    out: |\n      0.3333\n\
                 extend:\n  - type: Text\n    path: \"./a\"\n    in: /in/*.txt\n    out: /out/*.txt\n";
    world.write("testcases/a.yml", suite);
    for (name, answer) in [("a", "0.33333\n"), ("b", "other\n")] {
        world
            .write(&format!("testcases/{name}/in/01.txt"), "1\n")
            .write(&format!("testcases/{name}/out/01.txt"), answer);
    }
    assert_eq!(judged(&world, "src/bin/a.rs"), ["sample1", "a/01"]);
    assert_eq!(world.results("run src/bin/a.rs").0.results[0].time_limit_ms, 2500.0);
    world.write("testcases/a.yml", suite.replace("1e-3", "1e-9")).expect("src/bin/a.rs", Wa);
    world
        .write("testcases/a.yml", "type: Interactive")
        .judge("run src/bin/a.rs")
        .exits(2)
        .says("interactor");
}
