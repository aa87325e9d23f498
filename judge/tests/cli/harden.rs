//! `harden`. With the least duration, it tries only the inputs that it always tries.

use judge::model::{Hole, HoleKind, Verdict};

use crate::world::{World, installed, snapshot};

const SPEC: &str = "input = '''\nN: 1..3000\na[N]: 0..1000000000\n'''\n";
const SUM_IN_C: &str = r#"#include <stdio.h>
int main(void) {
    int n, a; /* a < b */
    long long sum = 0;
    scanf("%d", &n);
    while (n--) { scanf("%d", &a); sum += a; }
    printf("%lld\n", (unsigned long long)sum);
}
"#;
const SUM_IN_PYTHON: &str = "input()\nprint(sum(map(int, input().split())))\n";

fn summing(reference: &str, source: impl AsRef<[u8]>) -> World {
    let world = World::new();
    world.case("p", "sample-1", "2\n1 2\n", "3\n").write("p/problem.toml", SPEC);
    world.write(&format!("p/submissions/accepted/{reference}"), source);
    world
}

fn holes(world: &World, arguments: &str) -> Vec<Hole> {
    let (results, output) = world.results(&format!("harden {arguments} --seed 1 --duration 1ms"));
    let holes = results.problems[0].holes.clone();
    output.exits(i32::from(!holes.is_empty()));
    holes
}

#[track_caller]
fn saying<'a>(holes: &'a [Hole], words: &str) -> &'a Hole {
    let messages: Vec<_> = holes.iter().map(|it| &it.message).collect();
    holes.iter().find(|it| it.message.contains(words)).unwrap_or_else(|| panic!("{messages:#?}"))
}

#[test]
fn each_mutant_passes_the_cases_and_fails_on_its_valid_input() {
    let world = summing("sum.c", SUM_IN_C);
    let holes = holes(&world, "p");
    saying(&holes, "line 4, `long long` → `int` passes the only case");
    saying(&holes, "no case has N = 3000; the greatest is 2");
    for (at, hole) in holes.iter().enumerate().filter(|(_, it)| it.kind == HoleKind::Mutant) {
        let change = &hole.changes[0];
        assert_ne!(change.line, 3, "a comment was changed");
        world.write("mutant.c", SUM_IN_C.replace(&change.before, &change.after));
        world.expect("p mutant.c --case sample-1", Verdict::Ac);
        let input = hole.input.as_ref().unwrap();
        let file = input.file.clone().unwrap_or_else(|| {
            world.write("input", &input.text);
            "input".to_owned()
        });
        world.judge(&format!("add p proof-{at} --input {file}")).exits(0);
        world.judge(&format!("run p mutant.c --case proof-{at}")).exits(1);
    }
}

#[test]
fn saving_closes_every_hole_and_no_saved_case_can_be_spared() {
    let world = summing("sum.py", SUM_IN_PYTHON);
    let settings = format!("\u{FEFF}# 합\r\n{}", SPEC.replace('\n', "\r\n"));
    world.write("p/problem.toml", &settings);
    assert!(holes(&world, "p --save").iter().all(|it| it.saved_as.is_some()));
    let saved = world.read("p/problem.toml");
    assert!(saved.starts_with(&settings) && saved.contains("[[generate]]\r\nname = \"harden-"));
    assert!(snapshot(&world.path("p/tests")).iter().all(|it| it.1.as_ref().unwrap().len() <= 8192));
    world.judge("verify p --no-cache").exits(0);
    world.judge("harden p --seed 1 --duration 1ms").exits(0).never_says("caught nothing");

    world.write("narrow.c", SUM_IN_C.replace("long long sum", "int sum"));
    world.expect("p narrow.c", Verdict::Wa);
    world.case("p", "extra", "2\n2 1\n", "3\n");
    world
        .judge("harden p --duration 1ms")
        .says("1 case caught nothing that the others do not: extra");
}

#[test]
fn a_tree_needs_a_path_and_a_star_and_one_that_is_nearly_so_will_do() {
    let world = World::new();
    world.write("p/problem.toml", "input = '''\nN: 2..200\nu v: tree(N)\n'''");
    world.case("p", "sample", "2\n1 2\n", "1\n").write("p/submissions/accepted/a.sh", "echo 1");
    let lacking = |world: &World| {
        let holes = holes(world, "p");
        ["`highest`", "`lowest`"].map(|shape| holes.iter().any(|it| it.message.contains(shape)))
    };
    assert_eq!(lacking(&world), [true, true]);
    let path: String = (1..190).map(|it| format!("{it} {}\n", it + 1)).collect();
    assert_eq!(lacking(world.case("p", "path", format!("190\n{path}"), "1\n")), [false, true]);
}

#[test]
fn the_count_of_a_character_is_a_bound_too() {
    let world = World::new();
    world.write("p/problem.toml", "input = 's[6]: \"ab\" with 0..2 \"a\"'");
    world.case("p", "sample", "bbbbbb\n", "1\n").write("p/submissions/accepted/a.sh", "echo 1");
    saying(&holes(&world, "p"), "no case has the number of \"a\" in s at its upper bound");
    assert!(holes(world.case("p", "two", "babbab\n", "1\n"), "p").is_empty());
}

#[test]
fn every_language_with_rules_has_mutants_and_a_config_file_adds_rules() {
    let rust = "fn main() { let text = std::io::read_to_string(std::io::stdin()).unwrap();\n\
                println!(\"{}\", text.split_whitespace().skip(1).map(|it| it.parse::<i64>().unwrap()).sum::<i64>()); }";
    let java = "class Main { public static void main(String[] args) {\n\
                var in = new java.util.Scanner(System.in); in.next();\nlong sum = 0;\n\
                while (in.hasNext()) sum = sum + Integer.parseInt(in.next()); System.out.println(sum); } }";
    for (tool, file, source, mistake) in [
        ("rustc", "sum.rs", rust, "line 2, `i64` → `i32`"),
        ("javac", "Main.java", java, "line 3, `long` → `int`"),
    ] {
        if installed(tool) {
            saying(&holes(&summing(file, source), "p"), mistake);
        }
    }
    let world = summing("sum.sh", "read n; read a; echo $((${a// /+}))");
    world.judge("harden p --duration 1ms").says("none were made of");
    world.config("[mutations.or]\nlanguages = ['shell']\nfind = '\\+'\nwith = ['|']");
    saying(&holes(&world, "p"), "line 1, `+` → `|`");
    world.config("[mutations.or]\nfind = '('").judge("harden p").exits(2).says("config.toml");
}

#[test]
fn mutants_that_are_built_together_give_what_builds_of_their_own_give() {
    let source = |sum: &str| {
        format!(
            "#include <stdio.h>\n#define EACH(i, n) for (int i = 0; i < n; i++)\n\
         const int MOST = 3000;\nint a[MOST];\nlong long sum = 0;\n\
         int main(int count, char **words) {{\n\
         int n;\nif (count > 1) return 1;\nscanf(\"%d\", &n);\n\
         EACH(i, n) scanf(\"%d\", &a[i]);\nEACH(i, n) {{ sum += a[i]; }}\n\
         static_assert(sizeof a / sizeof *a == MOST);\n\
         printf(\"%lld\\n\", (unsigned long long){sum});\n}}\n"
        )
    };
    // In a namespace, the second names nothing.
    let [together, alone] = ["sum", "::sum"].map(|sum| {
        let world = summing("sum.cpp", source(sum));
        let holes: Vec<_> = holes(&world, "p").into_iter().map(|it| it.message).collect();
        (holes, snapshot(&world.outside("cache")).len())
    });
    assert!(
        together.0.iter().any(|it| it.contains("line 5, `long long` → `int`")),
        "{together:#?}"
    );
    assert_eq!(together.0, alone.0);
    assert!(together.1 < alone.1, "no build was spared");
}

#[test]
fn python_mutants_keep_their_quotes_and_run_as_the_main_module() {
    let source = "'''합 \"\"\" \\\\'''\nimport sys\n\ndef main():\n    input()\n    total = 0\n    \
                  for x in input().split(' '):\n        total += int(x) * len(sys.argv)\n    \
                  print(total, end='\\n')\n\nif __name__ == '__main__':\n    main()\n";
    let world = summing("sum.py", source);
    let holes = holes(&world, "p");
    saying(&holes, "line 8");
    assert!(
        holes.iter().all(|it| !it.message.contains("line 6")),
        "the sample catches a sum from 1"
    );
}

#[test]
fn the_sanitizers_reach_the_end_of_a_large_heap() {
    let source = "#include <queue>\n#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n);\n\
                  std::priority_queue<int> heap; int sum = 0;\n\
                  while (n--) heap.push(n);\n\
                  for (; heap.size(); heap.pop()) sum += heap.top();\nprintf(\"%d\\n\", sum); }";
    let world = World::new();
    world.case("p", "sample-1", "3\n", "3\n").write("p/problem.toml", "input = 'N: 1..100000'");
    world.write("p/submissions/accepted/heap.cpp", source);
    saying(&holes(&world, "p"), "the sanitizers stop the reference");
}

#[test]
fn a_reference_that_overflows_is_a_hole_and_its_answer_is_never_saved() {
    let world = summing("sum.c", SUM_IN_C.replace("long long sum", "int sum"));
    let holes = holes(&world, "p --save");
    let hole = saying(&holes, "the sanitizers stop the reference");
    assert!(hole.saved_as.is_none() && hole.result.as_ref().unwrap().message.contains("overflow"));
    assert!(saying(&holes, "like the shape `highest`").saved_as.is_none());
    world.write("sum.py", SUM_IN_PYTHON).expect("p sum.py", Verdict::Ac);
}

#[test]
fn submissions_that_disagree_get_through_or_are_slow_are_holes() {
    let world = summing("sum.py", SUM_IN_PYTHON);
    let settings = format!("reference = 'submissions/accepted/sum.py'\ntime_limit = '10s'\n{SPEC}");
    let unless = |condition: &str, then: &str| {
        format!(
            "import time\nn = int(input())\ns = sum(map(int, input().split()))\nif {condition}:\n    {then}\nprint(s)"
        )
    };
    world.write("p/problem.toml", settings);
    world.write("p/submissions/accepted/zero.py", unless("s == 0 and n == 1", "s = 1"));
    let burn = "while time.process_time() < 1.5: pass";
    world.write("p/submissions/accepted/slow.py", unless("s == 3000 * 10**9", burn));
    world.write("p/submissions/wrong_answer/large.py", unless("n > 100", "s = -1"));
    world.write("p/submissions/wrong_answer/right.py", SUM_IN_PYTHON);
    let holes = holes(&world, "p");
    let disagreement = saying(&holes, "zero.py and the reference disagree on a valid input");
    assert_eq!(disagreement.input.as_ref().unwrap().text, "1\n0\n");
    assert_eq!(saying(&holes, "slow.py takes at most").kind, HoleKind::Slow);
    assert!(saying(&holes, "large.py is labelled wrong_answer").input.is_some());
    assert!(saying(&holes, "right.py is labelled wrong_answer").input.is_none());
}

#[test]
fn a_saved_case_joins_the_subtasks_that_it_fits() {
    let world = summing("sum.py", SUM_IN_PYTHON);
    let subtasks = "[[subtask]]\nname = 'few'\npoints = 30\nwhere = 'N <= 10'\ncases = 'sample-*' # easy\n\
                    [[subtask]]\nname = 'all'\npoints = 70\ncases = [\n  'sample-*', # the same\n]\n";
    world.write("p/problem.toml", [SPEC.as_bytes(), b"# \xC7\xD5\n", subtasks.as_bytes()].concat());
    saying(&holes(&world, "p --save"), "no case of few has N = 10; the greatest is 2");
    assert!(holes(&world, "p").is_empty());
    world.judge("verify p").exits(0).never_says("no subtask has");
    world.write("few.py", "assert int(input()) <= 10\nprint(sum(map(int, input().split())))");
    assert_eq!(world.results("run p few.py").0.results[0].score, Some(30.0));
}

#[test]
fn a_package_is_read_in_place_and_its_validator_bounds_the_guess() {
    let world = World::new();
    let validator = "import sys\nn = int(input())\nsys.exit(42 if 1 <= n <= 500 and not sys.stdin.read() else 43)";
    world.write("p/problem.yaml", "name: Half\n").write("p/.timelimit", "2");
    world.write("p/data/secret/1.in", "8\n").write("p/data/secret/1.ans", "4\n");
    world.write("p/input_validators/v.py", validator);
    world.write(
        "p/submissions/accepted/a.c",
        "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", (n + 1) / 2); }",
    );
    let before = snapshot(&world.path("p"));
    world.judge("harden p --save").exits(2).says("--save FOLDER");
    let holes = holes(&world, "p --save new --html report.html");
    saying(&holes, "without `+ 1`");
    let case = saying(&holes, "= 500; the greatest is 8").saved_as.as_ref().unwrap();
    assert_eq!(world.read(&format!("new/{case}.ans")), "250\n");
    assert!(world.read("report.html").contains("the greatest is 8"));
    assert_eq!(snapshot(&world.path("p")), before);
}

#[test]
fn a_generator_serves_where_there_is_no_spec() {
    let world = summing("sum.py", SUM_IN_PYTHON);
    world.write(
        "p/gen.py",
        "import sys\nprint(3000)\nprint(*[10**9 if int(sys.argv[1]) < 50 else 1] * 3000)",
    );
    world.write("p/problem.toml", "[[generate]]\nname = 'ones'\nprogram = 'gen.py'\nseed = 50\n");
    saying(&holes(&world, "p --save"), "line 2");
    assert!(world.read("p/problem.toml").ends_with("program = \"gen.py\"\nargs = [\"1\"]\n"));
    world.judge("verify p").exits(0).says("3 cases");
}

#[test]
fn a_problem_that_is_not_sound_is_refused() {
    let world = summing("sum.py", "print(4)");
    world.judge("harden p").exits(2).says("does not pass the cases");
    World::adding().judge("harden p").exits(2).says("has no reference");
}
