//! How a package's programs are built, and which files they find.

use judge::model::Verdict::*;

use super::{MODERN, icpc, verifies_untouched};
use crate::world::{ADD, World, installed};

#[test]
fn include_follows_the_language_also_on_pypy() {
    let world = icpc(MODERN);
    world.write("p/include/python3/main.py", "from sol import add\nprint(add(1, 2))");
    world.write("p/include/default/main.py", "print(0)");
    verifies_untouched(
        world.write("p/submissions/accepted/sol.py", "def add(a, b): return a + b"),
        1,
    );
}

#[test]
fn a_stated_language_is_not_swapped_for_pypy() {
    if !installed("pypy3") {
        return;
    }
    let world = icpc(MODERN);
    let source = "import sys\nprint(3 if sys.implementation.name == 'cpython' else 0)";
    world.write("a.py", source).expect("p a.py", Wa);
    world.expect("p a.py --language python", Ac);
    world.write("p/submissions/submissions.yaml", "accepted/a.py: {language: python3numpy}");
    verifies_untouched(world.write("p/submissions/accepted/a.py", source), 1);
}

#[test]
fn files_of_any_kind_reach_the_working_folder() {
    let world = icpc(MODERN);
    world.write("p/include/default/deep/one.txt", "1").write("p/data/secret/1.files/a/b/two", "2");
    world.write("p/submissions/accepted/lone.sh", "echo $(($(cat deep/one.txt) + $(cat a/b/two)))");
    world.write("p/submissions/accepted/folder/three.dat", "3");
    world.c("p/submissions/accepted/folder/a.c", r#"putchar(fgetc(fopen("three.dat", "r")));"#);
    world.write("p/input_validators/v/own", "");
    world.write("p/input_validators/v/v.sh", "cat own a/b/two && exit 42");
    world.write("p/output_validator/right.txt", "3");
    let check = r#"[ "$(cat)" = "$(cat "$(dirname "$0")/right.txt")" ] && exit 42; exit 43"#;
    verifies_untouched(world.write("p/output_validator/v.sh", check), 2);

    // The cached results rest on both files.
    world.write("p/data/secret/1.files/a/b/two", "5").judge("verify p").exits(1);
    world.write("p/data/secret/1.files/a/b/two", "2").write("p/include/default/deep/one.txt", "5");
    world.judge("verify p").exits(1);
}

#[test]
fn constants_reach_scripts_and_includes_but_not_the_users_code() {
    let world = icpc(&format!("{MODERN}constants: {{n: 2}}"));
    world.script("p/input_validators/v/run", "#!/bin/sh\nread a b; [ $b = {{n}} ] && exit 42");
    world.write("p/include/c/n.h", "#define N {{n}}");
    world.write("p/submissions/accepted/a.sh", "echo $((1 + {{n}}))");
    verifies_untouched(&world, 1);
    world.c("a.c", "#include \"n.h\"\nint n = 1, a[1][1] = {{n}}; printf(\"%d\", a[0][0] + N);");
    world.expect("p a.c", Ac);
}

#[test]
fn each_input_validator_gets_its_own_arguments() {
    let world = icpc(MODERN);
    world.write("p/data/secret/test_group.yaml", "input_validator_args: {a: [x], b: [y]}");
    for (name, wanted) in [("a", "x"), ("b", "y"), ("c", "")] {
        let source = format!(r#"[ "$*" = "{wanted}" ] && exit 42"#);
        world.write(&format!("p/input_validators/{name}.sh"), source);
    }
    verifies_untouched(world.write("p/submissions/accepted/a.sh", "echo 3"), 1);
    world.write("p/input_validators/b.sh", "exit 43").judge("verify p").exits(1).says("b.sh");
}

#[test]
fn a_ctd_validator_runs_through_checktestdata() {
    if !installed("pyctd") {
        return;
    }
    let world = icpc(MODERN);
    world.write("p/data/secret/test_group.yaml", "input_validator_args: [not_for_it]");
    world.write("p/input_validators/v.ctd", "INT(1, 5) SPACE INT(1, 5) NEWLINE");
    verifies_untouched(world.write("p/submissions/accepted/a.sh", "echo 3"), 1);
    world.write("p/data/secret/1.in", "1 6\n").judge("verify p").exits(1).says("v.ctd says");
}

#[test]
fn an_icpc_package_is_built_as_cpp23_within_its_own_limits() {
    let world = icpc("limits: {time_limit: 1}");
    world.write(
        "a.cpp",
        "#include <cstdio>\nint main() { puts(__cplusplus > 202002 ? \"3\" : \"0\"); }",
    );
    world.expect("p a.cpp", Ac);
    world.write("b.c", format!("// {}\nint main() {{}}", "x".repeat(2000)));
    for (limit, source, words) in [
        ("compilation_memory: 2", "a.cpp", "more than 2 MiB"),
        ("code: 1", "b.c", "limit is 1 KiB"),
    ] {
        world.write("p/problem.yaml", format!("limits: {{time_limit: 1, {limit}}}"));
        world.judge(&format!("run p {source}")).exits(1).says("CE").says(words);
    }
}

#[test]
fn testlib_is_found_above_the_problem_and_nothing_beside_it_is() {
    let world = World::new();
    world.case("problems/p", "1", "1 2\n", "3\n").c("a.c", ADD);
    world.write("problems/p/problem.toml", "checker.program = 'tools/check.c'");
    world.c("problems/p/tools/check.c", "#include \"testlib.h\"\nreturn OK;");
    world.judge("run p a.c").exits(2).says("at the root of the repository");
    world.write("third_party/testlib/testlib.h", "#define OK 1").expect("p a.c", Wa);
    world.write("testlib.h", "#define OK 0").expect("p a.c", Ac);
    world.write("testlib.h", "#include \"private.h\"").write("private.h", "#define OK 0");
    world.judge("run p a.c").exits(2).says("private.h");
}

#[test]
fn a_file_that_is_no_program_fails_and_scores_nothing() {
    let world = World::adding();
    world.write("p/problem.toml", "subtask = [{ name = 'all', points = 10, cases = '*' }]");
    world.write("essay.pdf", "%PDF-1.7").write("folder/notes.txt", "soon").write("empty", "");
    world.write("a.o", b"\x7FELF\x02\x01\x01\0\0\0\0\0\0\0\0\0\x01\0\x3E\0");
    let (results, output) = world.c("a.c", ADD).results("run p a.c essay.pdf folder empty a.o");
    output.exits(1);
    let outcomes: Vec<_> = results.results.iter().map(|it| (it.verdict, it.score)).collect();
    assert_eq!(outcomes[0], (Ac, Some(10.0)));
    assert_eq!(outcomes[1..], [(Ce, Some(0.0)); 4]);
    world.write("a.hs", "main = print 3").judge("run p a.hs").exits(2).says("add a language");
}
