//! Every language, inside the sandbox, with the files that its programs bring along.

use std::{env, path::Path, process::Command};

use judge::model::Verdict::*;

use crate::world::{ADD, Output, World, installed};

/// CP949, as Korean Windows saves it.
const LEGACY_COMMENT: &[u8] = b" \xB4\xDE\xC6\xD8\xC0\xCC\r\n";

/// The program passes under an awkward name with a legacy comment, and a broken one is CE under
/// that same name.
fn works(tool: &str, extension: &str, comment: &str, source: &str, more: &[(&str, &str)]) {
    if !installed(tool) {
        return;
    }
    let world = World::adding();
    let name = format!("내 문제/-달팽이 (1).{extension}");
    for (path, text) in more {
        world.write(&format!("내 문제/{path}"), text);
    }
    world.write(
        &name,
        [comment.as_bytes(), LEGACY_COMMENT, source.replace('\n', "\r\n").as_bytes()].concat(),
    );
    world.expect(&format!("p '{name}'"), Ac);
    let (results, output) =
        world.write(&name, format!("{source}\n) oops (")).results(&format!("run p '{name}'"));
    assert_eq!((results.results[0].verdict, output.status), (Ce, 1), "{}", output.stderr);
    assert!(
        results.results[0].message.contains(&name)
            && !results.results[0].message.contains("store-"),
        "{}",
        results.results[0].message
    );
}

#[test]
fn c() {
    let source = "#include <math.h>\n#include <stdio.h>\n#include \"lib/add.h\"\nint main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", add(cbrt(a), b)); }";
    works(
        "gcc",
        "c",
        "//",
        source,
        &[
            ("lib/add.h", "#include \"../plus.h\"\nint add(int a, int b) { return a PLUS b; }"),
            ("plus.h", "#define PLUS +"),
        ],
    );
}

#[test]
fn cpp() {
    let source = "#include <iostream>\n#include <thread>\nint main() { int a, b; std::thread([&] { std::cin >> a >> b; }).join(); std::cout << a + b; }";
    works("g++", "CPP", "//", source, &[]);
}

#[test]
fn csharp() {
    let source = "using System; using System.Linq; using System.Numerics;\nclass A { static void Main() { Console.WriteLine(new BigInteger(Console.ReadLine().Split().Sum(int.Parse))); } }";
    works("mcs", "cs", "//", source, &[]);
}

#[test]
fn csharp_recurses_deeply_collects_garbage_and_fails_by_name() {
    if !installed("mcs") {
        return;
    }
    let world = World::adding();
    let deep = "static int Deep(int n) => n == 0 ? 0 : 1 + Deep(n - 1);";
    for (body, verdict) in [
        ("Deep(1000000); for (int i = 0; i < 60; i++) all[i % 8] = Block();", Ac),
        ("for (int i = 0; i < 60; i++) all[i] = Block();", Mle),
        ("all[0][0] = 1;", Re),
    ] {
        let source = format!(
            "class A {{ {deep} static byte[][] all = new byte[60][];
            static byte[] Block() {{ var it = new byte[8 << 20]; for (int i = 0; i < it.Length; i += 1024) it[i] = 1; return it; }}
            static void Main() {{ {body} System.Console.WriteLine(3); }} }}"
        );
        world.write("a.cs", source).expect("p a.cs --time-limit 10s", verdict);
    }
}

#[test]
fn rust() {
    let source = "mod add;\nfn main() { let line = std::io::read_to_string(std::io::stdin()).unwrap(); std::thread::spawn(move || println!(\"{}\", add::all(&line))).join().unwrap(); }";
    works(
        "rustc",
        "rs",
        "//",
        source,
        &[(
            "add.rs",
            "pub fn all(line: &str) -> i32 { line.split_whitespace().map(|n| n.parse::<i32>().unwrap()).sum() }",
        )],
    );
}

const PYTHON: &str = "import decimal, threading\nfrom lib.sums import add\nthreading.Thread(target=lambda: print(add(*map(int, open(0).read().split())))).start()";
const PYTHON_MODULES: &[(&str, &str)] = &[("lib/sums.py", "from operator import add")];

#[test]
fn python() {
    works("python3", "py", "#", PYTHON, PYTHON_MODULES);
}

#[test]
fn pypy() {
    works("pypy3", "pypy", "#", PYTHON, PYTHON_MODULES);
    if installed("pypy3") {
        let world = World::adding();
        world.write("a.py", "import __pypy__\nprint(3)").expect("p a.py --language pypy", Ac);
    }
}

#[test]
fn java() {
    let source = "import java.util.*;\npublic class Solution { public static void main(String[] x) { Scanner in = new Scanner(System.in); System.out.println(Sums.add(in.nextInt(), in.nextInt())); } }";
    works(
        "javac",
        "java",
        "//",
        source,
        &[("Sums.java", "class Sums { static int add(int a, int b) { return a + b; } }")],
    );
}

#[test]
fn kotlin() {
    works(
        "kotlinc",
        "kt",
        "//",
        "fun main(args: Array<String>) { println(readLine()!!.split(\" \").map { it.toInt() }.sum()) }",
        &[],
    );
}

#[test]
fn go() {
    works(
        "go",
        "go",
        "//",
        "package main\nimport \"fmt\"\nfunc main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b) }",
        &[],
    );
}

#[test]
fn javascript() {
    let source = "const [a, b] = require('fs').readFileSync('/dev/stdin', 'utf8').split(' ').map(Number);\nconst down = n => n && down(n - 1) + 1;\nconsole.log(require('./add')(a, b) + down(100000) - 100000);";
    works("node", "js", "//", source, &[("add.js", "module.exports = (a, b) => a + b;")]);
}

#[test]
fn shell() {
    works("bash", "sh", "#", "tr ' ' '\\n' | awk '{ sum += $1 } END { print sum }'", &[]);
}

#[test]
fn an_executable_and_a_folder_of_sources() {
    let world = World::adding();
    world.c("a.c", ADD).write("many/add.c", "int add(int a, int b) { return a + b; }");
    world
        .c("many/main.c", "int add(int, int);\n;; printf(\"%d\\n\", add(1, 2));")
        .expect("p many", Ac);
    Output::of(world.settle(Command::new("cc")).args(["a.c", "-o", "ready"])).exits(0);
    world.expect("p ready", Ac);
    world.write("script", "#!/bin/sh\r\necho 3\r\n").expect("p script", Ac);
    world
        .write("notes.txt", "hello")
        .judge("run p notes.txt")
        .exits(1)
        .says("neither a source in a known language");
}

#[test]
fn a_cargo_package_gets_its_dependencies_and_build_script() {
    let world = World::new();
    world.case("problems/sum", "1", "1 2\n", "3\n");
    let package =
        |name: &str| format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'\n");
    // The judge's own dependency, so that it is already downloaded.
    world.write(
        "solutions/Cargo.toml",
        package("solutions") + "[dependencies]\nsums = { path = '../sums' }\nnatord = '1'",
    );
    world.write("solutions/build.rs", r#"fn main() { println!("cargo:rustc-env=ONE=1"); }"#);
    world.write("solutions/src/bin/sum.rs", r#"fn main() { assert!(natord::compare(env!("ONE"), "2").is_lt()); println!("{}", sums::add(1, 2)); }"#);
    world.write("sums/Cargo.toml", package("sums"));
    let library = world.path("sums/src/lib.rs");
    for (operator, verdict) in [('+', Ac), ('*', Wa), ('+', Ac)] {
        world.write(
            "sums/src/lib.rs",
            format!("pub fn add(a: i32, b: i32) -> i32 {{ a {operator} b }}"),
        );
        std::fs::File::open(&library).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
        world.expect("sum", verdict);
    }
    assert!(
        !world.path("solutions/target").exists() && !world.path("solutions/Cargo.lock").exists()
    );
}

#[test]
fn the_config_file_adds_and_changes_languages() {
    let world = World::adding();
    world.config("[languages.awk]\nname = 'AWK'\nextensions = ['awk']\nrun = 'awk -f {source}'\n[languages.c]\nflags = '-DANSWER=3'");
    world.write("a.awk", "{ print $1 + $2 }").expect("p a.awk", Ac);
    world.c("a.c", r#"printf("%d", ANSWER);"#).expect("p a.c", Ac);
    world
        .config("[languages.c]\n\nflag = '-O3'")
        .judge("run p a.c")
        .exits(2)
        .says("line 3")
        .says("did you mean `flags`");
}

#[test]
fn a_missing_toolchain_says_what_to_install() {
    let world = World::adding();
    world.write("a.kt", "fun main() {}");
    Output::of(world.command("run p a.kt").env("PATH", "/nowhere")).exits(2).says("install Kotlin");
}

#[test]
fn a_toolchain_that_builds_nothing_is_not_a_compile_error() {
    let world = World::adding();
    world.config("[languages.c]\nflags = '-fno-such-flag'").c("a.c", ADD);
    world
        .judge("run p a.c")
        .exits(2)
        .says("cannot build even a trivial program")
        .says("-fno-such-flag");
}

#[test]
fn an_include_folder_serves_every_source() {
    let world = World::adding();
    world
        .write("../library/lib/all", "#define THREE 3")
        .c("a.c", "#include <lib/all>\nprintf(\"%d\", THREE);");
    world.judge("run p a.c").exits(1).says("CE");
    world.config("include = ['library']").expect("p a.c", Ac);
}

fn with_first_on_path(world: &World, folder: &Path, line: &str) -> Output {
    let path = env::join_paths(
        [folder.to_owned()].into_iter().chain(env::split_paths(&env::var_os("PATH").unwrap())),
    )
    .unwrap();
    Output::of(world.command(line).env("PATH", path))
}

#[test]
fn a_virtual_environment_is_seen_but_the_project_around_it_is_not() {
    if !installed("python3") {
        return;
    }
    let world = World::adding();
    Output::of(world.settle(Command::new("python3")).args(["-m", "venv", "--without-pip", "."]))
        .exits(0);
    let version = world.path("lib").read_dir().unwrap().next().unwrap().unwrap().path();
    std::fs::write(version.join("site-packages/only_here.py"), "THREE = 3").unwrap();
    world.write("a.py", "import only_here\nprint(only_here.THREE)");
    with_first_on_path(&world, &world.path("bin"), "run p a.py").exits(0);
    world.write("a.py", format!("print(open({:?}).read())", world.path("p/tests/1.out")));
    with_first_on_path(&world, &world.path("bin"), "run p a.py").exits(1).says("PermissionError");
}

#[test]
fn a_changed_compiler_rebuilds() {
    let world = World::adding();
    world.c("a.c", r#"printf("%d", ANSWER);"#);
    for (answer, status) in [(3, 0), (4, 1)] {
        world.script(
            "../tools/gcc",
            &format!("#!/bin/sh\nexec /usr/bin/cc -DANSWER={answer} \"$@\""),
        );
        with_first_on_path(&world, &world.outside("tools"), "run p a.c").exits(status);
    }
}

#[test]
fn the_language_flag_wins_over_the_extension() {
    let world = World::adding();
    for name in ["sol", "sol.txt", "sol.cpp"] {
        world.c(name, &format!("int class; {ADD}")).expect(&format!("p {name} --language c"), Ac);
    }
}

#[test]
fn a_package_builds_beside_cases_but_not_from_inside_a_problem() {
    let world = World::new();
    world.write(
        "Cargo.toml",
        "[package]\nname = 'a'\nversion = '0.1.0'\nedition = '2021'\n[dependencies]\nnatord = '1'",
    );
    world
        .write("src/main.rs", "fn main() { natord::compare(\"\", \"\"); println!(\"3\"); }")
        .case(".", "a/1", "", "3\n");
    world.expect("src/main.rs", Ac);
    let manifest = world.read("Cargo.toml");
    world
        .write("inner/Cargo.toml", &manifest)
        .write("inner/src/main.rs", world.read("src/main.rs"));
    world.judge("run . inner/src/main.rs").exits(1).says("built by rustc alone");

    world
        .write("Cargo.toml", manifest.replace("natord", "no-such-crate"))
        .write("problem.toml", "");
    world.judge("run src/main.rs").exits(2).says("if you trust it, run `cargo fetch` there");
}
