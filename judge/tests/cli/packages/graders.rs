//! Function-style problems, whose grader is built together with the solution.

use judge::model::Verdict::*;

use crate::world::{World, installed};

fn with_grader(files: &[(&str, &str)]) -> World {
    let world = World::adding();
    world.write("p/problem.toml", "grader = 'grader'");
    for (name, text) in files {
        world.write(&format!("p/grader/{name}"), text);
    }
    world
}

#[test]
fn a_cpp_grader_brings_its_header_and_cannot_be_replaced() {
    let world = World::adding();
    world.write("p/problem.toml", "grader = 'grader.cpp'").write("p/sum.h", "int sum(int, int);");
    let grader = "#include <cstdio>\n#include \"sum.h\"\nint main() { printf(\"%d\", sum(1, 2)); }";
    world.write("p/grader.cpp", grader);
    let right = "#include \"sum.h\"\nint sum(int a, int b) { return a + b; }";
    world.write("p/submissions/accepted/a.cpp", right).judge("verify p").exits(0);
    world.write("grader.cpp", right).write("sum.h", "#error").expect("p grader.cpp", Ac);
    world.write("own.cpp", format!("{right}\nint main() {{}}"));
    world.judge("run p own.cpp").exits(1).says("CE");
    world.write("p/grader.cpp", grader.replace("1, 2", "2, 2")).judge("verify p").exits(1);
}

#[test]
fn a_grader_imports_the_solution_under_any_name() {
    let world = with_grader(&[
        ("grader.py", "import sys, p\nprint(p.add(1, 2))"),
        ("grader.rs", "mod solution;\nfn main() { println!(\"{}\", solution::add(1, 2)) }"),
    ]);
    world.write("main.py", "def add(a, b): return a + b").expect("p main.py", Ac);
    world.write("main.py", "def add(").judge("run p main.py").exits(1).says("CE").says("main.py");
    world.write("a.rs", "pub fn add(a: i32, b: i32) -> i32 { a + b }").expect("p a.rs", Ac);
}

#[test]
fn a_java_grader_finds_the_solutions_class() {
    if !installed("javac") {
        return;
    }
    let main = "public static void main(String[] a) { System.out.println(new sum().of(1, 2)); }";
    let world = with_grader(&[("grader.java", &format!("public class grader {{ {main} }}"))]);
    world.write("mine.java", "public class sum { int of(int a, int b) { return a + b; } }");
    world.expect("p mine.java", Ac);
}
