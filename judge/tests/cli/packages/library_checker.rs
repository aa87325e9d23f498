//! Library Checker's problems, in a clone inside a library's repository.

use judge::model::Verdict::*;

use crate::world::{World, snapshot};

const INFO: &str = "timelimit = 5.0
tests = [{ name = 'example.in', number = 1 }, { name = 'random.cpp', number = 2 }]
solutions = [{ name = 'wa.cpp', expect = 'WA' }, { name = 'function.cpp', function = true }]
params = { MOST = 1_000 }";

fn repository() -> World {
    let world = World::new();
    let main =
        |body: &str| format!("#include \"testlib.h\"\nint main(int, char **argv) {{ {body} }}");
    let adding = |sum: &str| main(&format!(r#"int a = next(stdin); printf("%d\n", {sum});"#));
    let header = "#include <cstdio>\n#include <cstdlib>\ninline int next(FILE *f) { int n; if (fscanf(f, \"%d\", &n) < 1) exit(1); return n; }";
    world.write(".git/HEAD", "").write("lc/common/testlib.h", header);
    for (name, text) in [
        ("info.toml", INFO.to_owned()),
        ("gen/example_00.in", "1 2\n".to_owned()),
        (
            "gen/random.cpp",
            format!("#include \"../params.h\"\n{}", main(r#"printf("%s %lld\n", argv[1], MOST);"#)),
        ),
        (
            "verifier.cpp",
            format!("#include \"params.h\"\n{}", main("next(stdin); return next(stdin) > MOST;")),
        ),
        ("checker.cpp", main(r#"return next(fopen(argv[2], "r")) != next(fopen(argv[3], "r"));"#)),
        ("sol/correct.cpp", adding("a + next(stdin)")),
        ("sol/wa.cpp", adding("a + 2")),
        ("sol/function.cpp", "int solve(int a, int b) { return a + b; }".to_owned()),
        ("grader/grader.cpp", format!("int solve(int, int);\n{}", adding("solve(a, next(stdin))"))),
    ] {
        world.write(&format!("lc/sample/sum/{name}"), text);
    }
    world
}

#[test]
fn its_cases_are_generated_and_its_solutions_held_to_their_labels() {
    let world = repository();
    let before = snapshot(&world.path("lc"));
    let (results, output) = world.results("verify lc");
    output.exits(0);
    assert_eq!(results.results.len(), 3);
    let names: Vec<_> = results.results[0].cases.iter().map(|it| &it.name).collect();
    assert_eq!(names, ["example_00", "random_00", "random_01"]);
    assert_eq!(snapshot(&world.path("lc")), before);
    world.write("lc/sample/sum/info.toml", INFO.replace("1_000", "1"));
    world.judge("verify lc").exits(1).says("example_00 is not valid");
}

#[test]
fn a_librarys_test_includes_its_headers_from_the_top_of_the_repository() {
    let world = repository();
    world.write(
        "math/add.hpp",
        "#include <math/plus.hpp>\nint add(int a, int b) { return a PLUS b; }",
    );
    let main = "int main() { int a, b; std::cin >> a >> b; std::cout << add(a, b); }";
    world.write("test/sum.cpp", format!("#include <iostream>\n#include \"math/add.hpp\"\n{main}"));
    for (operator, verdict) in [('+', Ac), ('*', Wa)] {
        world.write("math/plus.hpp", format!("#define PLUS {operator}"));
        world.expect("lc/sample/sum test/sum.cpp", verdict);
    }
    world.write("test/sum.cpp", "#include \"lc/sample/sum/sol/correct.cpp\"");
    world.judge("run lc/sample/sum test/sum.cpp").exits(1).says("CE");
}
