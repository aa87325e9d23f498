//! Packages from other tools, judged in place.

mod graders;
mod labels;
mod library_checker;
mod passes;
mod polygon;
mod programs;
mod scores;
mod testcase_ac;

use std::io::Write;

use judge::model::Verdict::*;

use crate::world::{ADD, World, snapshot};

fn icpc(settings: &str) -> World {
    let world = World::new();
    world
        .write("p/problem.yaml", settings)
        .write("p/data/secret/1.in", "1 2\n")
        .write("p/data/secret/1.ans", "3\n");
    world
}

const MODERN: &str = "problem_format_version: 2025-09\nlimits: {time_limit: 5}\n";

#[track_caller]
fn verifies_untouched(world: &World, solutions: usize) {
    let before = snapshot(&world.path("p"));
    let (results, output) = world.results("verify p");
    output.exits(0);
    assert_eq!(
        results.results.iter().filter(|result| result.ok).count(),
        solutions,
        "{}",
        output.stderr
    );
    world.judge_with_input("add p", "2 2\n").exits(2).says("never written to");
    assert_eq!(snapshot(&world.path("p")), before);
}

#[test]
fn a_legacy_icpc_package_gets_a_derived_time_limit() {
    let world = icpc("validation: custom");
    world
        .c("p/submissions/accepted/a.c", &format!("burn(250); {ADD}"))
        .write("p/submissions/wrong_answer/b.sh", "echo 4");
    world
        .script("p/output_validators/v/build", "#!/bin/sh\ncc -o run v.c")
        .c("p/output_validators/v/v.c", "return getchar() == '3' ? 42 : 43;");
    world.write("p/input_validators/v.sh", "exit 42").write("p/input_validators/v.viva", "<a b>;");
    verifies_untouched(&world, 2);
    world.judge("verify p").says("derived as 2 s").says("v.viva");
    assert_eq!(
        world.results("run p submissions/wrong_answer/b.sh").0.results[0].time_limit_ms,
        2000.0
    );
}

#[test]
fn an_icpc_package_is_fed_byte_for_byte_and_brings_its_includes() {
    let world = icpc("problem_format_version: 2025-09\nlimits: {time_limit: 1}");
    world.write("p/data/secret/1.in", "1\r\n").write("p/data/secret/1.ans", "YES 3\n");
    world.c("p/include/c/main.c", r#"int size(void); printf("yes\n%d", size());"#);
    let solution =
        "#include <stdio.h>\nint size(void) { int n = 0; while (getchar() >= 0) n++; return n; }";
    verifies_untouched(world.write("p/submissions/accepted/a.c", solution), 1);
    world.write("mine.c", solution).expect("p mine.c", Ac);
}

#[test]
fn what_would_be_misjudged_is_refused_by_name() {
    icpc("problem_format_version: 2025-09\ntype: submit-answer")
        .write("a.sh", "echo 3")
        .judge("run p a.sh")
        .exits(2)
        .says("submit-answer");
    icpc("validation: custom")
        .write("a.sh", "echo 3")
        .judge("run p a.sh")
        .exits(2)
        .says("output validator");
}

#[test]
fn a_polygon_package_uses_its_checker_and_tags() {
    let world = World::new();
    let source = |path: &str| format!(r#"<source path="{path}" type="c.gcc"/>"#);
    world.write("p/problem.xml", format!(
        r#"<problem><judging input-file="" output-file=""><testset name="tests"><time-limit>1000</time-limit><memory-limit>268435456</memory-limit>
        <test-count>1</test-count><input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
        <tests><test method="manual"/></tests></testset></judging><assets><checker type="testlib">{}</checker>
        <solutions><solution tag="main">{}</solution><solution tag="wrong-answer">{}</solution></solutions></assets></problem>"#,
        source("check.c"), source("solutions/a.c"), source("solutions/b.c")
    ));
    world
        .write("p/tests/01", "1 2\r\n")
        .write("p/tests/01.a", "3\r\n")
        .write("p/files/testlib.h", "#define WRONG 1");
    world.c(
        "p/check.c",
        "#include \"testlib.h\"\nreturn fgetc(fopen(argv[2], \"r\")) == '3' ? 0 : WRONG;",
    );
    verifies_untouched(world.c("p/solutions/a.c", ADD).c("p/solutions/b.c", "puts(\"4\");"), 2);
}

#[test]
fn an_imported_zip_is_ready_to_judge() {
    let world = World::new();
    let mut zip = zip::ZipWriter::new(std::fs::File::create(world.path("sum.zip")).unwrap());
    for (name, text) in [("I.1", "1 2\n"), ("O.1", "3\n")] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
    world.judge("import sum.zip").exits(0);
    world.c("a.c", ADD).expect("sum a.c", Ac);
    world.judge("import sum.zip").exits(2);
}

#[test]
fn a_slip_in_submissions_yaml_is_listed_as_skipped() {
    let world = icpc("problem_format_version: 2025-09\nlimits: {time_limit: 1}");
    world.write("p/submissions/accepted/a.sh", "echo 3");
    world.write(
        "p/submissions/submissions.yaml",
        "accepted/b.sh: {message: x}\naccepted/a.sh: {mesage: x}",
    );
    world
        .judge("verify p")
        .exits(0)
        .says("`accepted/b.sh`, which matches no submission")
        .says("`mesage`");
}

#[test]
fn a_computed_answer_follows_the_cases_own_files() {
    let world = icpc("problem_format_version: 2025-09\nlimits: {time_limit: 1}");
    std::fs::remove_file(world.path("p/data/secret/1.ans")).unwrap();
    world.write("p/submissions/accepted/a.sh", "cat number");
    for number in ["3", "4"] {
        world.write("p/data/secret/1.files/number", number).expect("p", Ac);
    }
}

#[test]
fn try_needs_no_time_limit() {
    let world = icpc("name: x");
    world.write("p/submissions/accepted/a.hs", "main = print 3").write("a.sh", "echo 7");
    world.judge("try p a.sh --case secret/1").exits(0).says("of 10 s");
}

#[test]
fn slips_in_a_package_are_named_and_quoted_numbers_are_read() {
    let world = icpc("limits: {time_limit: 1, memory: '128'}");
    world.c("a.c", ADD);
    assert_eq!(world.results("run p a.c").0.results[0].memory_limit_kib, 128 << 10);
    for file in ["1.ans", "1.in"] {
        let path = format!("p/data/secret/{file}");
        world.write(&path, format!("\u{FEFF}{}", world.read(&path)));
        world.judge("run p a.c").exits(2).says(&format!("{path} starts with a byte order mark"));
    }
    world
        .write("p/problem.yaml", "name: a\n---\nname: b")
        .judge("run p a.c")
        .exits(2)
        .says("remove the `---`");
}
