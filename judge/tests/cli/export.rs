//! `export`, and `spec --validator`.

use std::{fs, path::Path, process::Command};

use judge::model::{Results, Verdict::*};
use rustix::process::Signal;

use crate::world::{ADD, Output, World, eventually, installed, snapshot};

/// Each file under a folder, by its path within it.
fn files(world: &World, folder: &str) -> Vec<(String, String)> {
    let root = world.path(folder);
    let within = |path: &Path| path.strip_prefix(&root).unwrap().display().to_string();
    let all = snapshot(&root).into_iter();
    all.filter_map(|(path, bytes)| Some((within(&path), String::from_utf8(bytes?).unwrap())))
        .collect()
}

/// Every label must hold.
fn verified(world: &World, problem: &str) -> Results {
    let (results, output) = world.results(&format!("verify {problem} --all-cases"));
    output.exits(0).never_says("skipped");
    results
}

fn scores(results: &Results) -> Vec<f64> {
    let mut scores: Vec<_> = results.results.iter().filter_map(|it| it.score).collect();
    scores.sort_by(f64::total_cmp);
    scores
}

/// Exports to a folder named as the format, and imports the same as a zip under `back/`.
fn round_trip(world: &World, problem: &str, format: &str) -> Results {
    for out in [format!("{format}/p"), format!("{format}.zip")] {
        world.judge(&format!("export {problem} --format {format} --out {out}")).exits(0);
    }
    world.judge(&format!("import {format}.zip --dir back")).exits(0);
    assert_eq!(files(world, &format!("back/{format}")), files(world, &format!("{format}/p")));
    verified(world, &format!("back/{format}"))
}

/// `seconds` is the time limit, which problemtools would otherwise take from this machine's speed.
fn verifyproblem(world: &World, format: &str, seconds: &str, parts: &str) -> Output {
    // problemtools knows 2025-09 only by the name of its draft.
    let settings = format!("{format}/p/problem.yaml");
    world.write(&settings, world.read(&settings).replace("2025-09", "2023-07-draft"));
    let mut command = Command::new("verifyproblem");
    command.args([&format!("{format}/p"), "-t", seconds, "-p"]).args(parts.split(' '));
    let output = Output::of(&mut world.settle(command));
    output.exits(0).says("tested: 0 errors");
    output
}

const ALL_PARTS: &str = "config data validators submissions";

fn bundled(name: &str, seconds: &str) {
    if !["g++", "pypy3", "verifyproblem"].into_iter().all(installed) {
        return;
    }
    let world = World::new();
    let problem = Path::new(env!("CARGO_MANIFEST_DIR")).join("../problems").join(name);
    let submissions = files(&world, &format!("{}/submissions", problem.display())).len();
    for format in ["icpc", "icpc-legacy"] {
        // The reference joins the accepted ones.
        let count = submissions + 1;
        assert_eq!(round_trip(&world, &format!("{problem:?}"), format).results.len(), count);
        let output = verifyproblem(&world, format, seconds, ALL_PARTS);
        assert_eq!(output.all().matches(" OK").count(), count, "{}", output.all());
    }
}

#[test]
fn snail_passes_verifyproblem_and_keeps_its_labels() {
    bundled("snail", "2");
}

#[test]
fn tornado_passes_verifyproblem_and_keeps_its_labels() {
    bundled("tornado", "1");
}

#[test]
fn daramg_passes_verifyproblem_and_keeps_its_labels() {
    bundled("daramg", "1");
}

const GUESSING: &str = r#"
input = "N: 1..1000, X: 1..N"
interactor.program = "interactor.c"
labels."partially_accepted/counts_up.c" = { score = 30 }
subtask = [
    { name = "small", points = 30, cases = ["sample-*", "small-*"], where = "N <= 10" },
    { name = "large", points = 70, cases = "large-*", requires = ["small"] },
]"#;

/// Find X among 1 to N, in ten guesses.
fn guessing() -> World {
    let world = World::new();
    world.write("p/problem.toml", GUESSING).c(
        "p/interactor.c",
        r#"int n, x, guess; fscanf(fopen(argv[1], "r"), "%d %d", &n, &x); dprintf(1, "%d\n", n);
        for (int i = 0; i < 10 && scanf("%d", &guess) == 1; i++) {
            dprintf(1, "%d\n", (x > guess) - (x < guess));
            if (guess == x) return 0;
        }
        return 1;"#,
    );
    for (name, guess) in [
        ("accepted/halves", "(low + high) / 2"),
        ("partially_accepted/counts_up", "low"),
        ("wrong_answer/stays", "0"),
    ] {
        let body = format!(
            r#"int low = 1, high, sign = 1; scanf("%d", &high);
            for (int i = 0; i < 10 && sign; i++) {{
                int guess = {guess}; dprintf(1, "%d\n", guess); scanf("%d", &sign);
                if (sign > 0) low = guess + 1; else high = guess - 1;
            }}"#
        );
        world.c(&format!("p/submissions/{name}.c"), &body);
    }
    for (name, input) in [("sample-1", "5 2"), ("small-1", "10 10"), ("large-1", "1000 777")] {
        world.write(&format!("p/tests/{name}.in"), input);
    }
    world
}

#[test]
fn an_interactive_problem_with_subtasks_passes_verifyproblem_and_keeps_its_scores() {
    if !["g++", "verifyproblem"].into_iter().all(installed) {
        return;
    }
    let world = guessing();
    for format in ["icpc", "icpc-legacy"] {
        assert_eq!(scores(&round_trip(&world, "p", format)), [0.0, 30.0, 100.0]);
        // The subtask's bounds went along.
        world.write(&format!("back/{format}/data/secret/1-small/2-small-1.in"), "11 10\n");
        world.judge(&format!("verify back/{format}")).exits(1).says("N has 11");
    }
    verifyproblem(&world, "icpc-legacy", "2", ALL_PARTS).says("AC (30)").says("AC (100)");
    // problemtools does not read the groups of 2025-09, and so cannot score it.
    verifyproblem(&world, "icpc", "2", "config data validators");
}

#[test]
fn a_checkers_partial_points_and_each_rule_keep_their_scores() {
    let world = World::new();
    let settings = r#"checker.program = "checker.c"
        subtask = [
            { name = "a", points = 20, cases = "a*", rule = "sum" },
            { name = "b", points = 30, cases = "b*", rule = "min" },
            { name = "c", points = 50, cases = "c*", requires = ["a"] },
        ]"#;
    world.write("p/problem.toml", settings).c(
        "p/checker.c",
        r#"int got, wanted; char junk; fscanf(fopen(argv[3], "r"), "%d", &wanted);
        if (fscanf(fopen(argv[2], "r"), "%d %c", &got, &junk) != 1) return 1;
        if (got == -wanted) return fputs("points 0.5", stderr), 7;
        return got != wanted;"#,
    );
    for (number, name) in (1..).zip(["a1", "a2", "b1", "b2", "c1"]) {
        world.case("p", name, format!("{number}\n"), format!("{number}\n"));
    }
    for (name, answer) in [
        ("accepted/all", "n"),
        ("partially_accepted/half_of_a1", "n == 1 ? -n : n"),
        ("partially_accepted/half_of_b1", "n == 3 ? -n : n"),
        ("partially_accepted/not_a2", "n == 2 ? 0 : n"),
    ] {
        let body = format!(r#"int n; scanf("%d", &n); printf("%d\n", {answer});"#);
        world.c(&format!("p/submissions/{name}.c"), &body);
    }
    for results in [
        verified(&world, "p"),
        round_trip(&world, "p", "icpc"),
        round_trip(&world, "p", "icpc-legacy"),
    ] {
        assert_eq!(scores(&results), [40.0, 45.0, 85.0, 100.0]);
    }
}

#[test]
fn probes_go_along_and_show_that_the_package_compares_as_we_do() {
    if !installed("g++") {
        return;
    }
    for (settings, valid, invalid) in [
        ("", &["a 1 \r\n2\n\n", "a 1\n2"][..], &["a  1\n2\n", "a 1 2\n", "A 1\n2\n", "a 1\n"][..]),
        ("profile = 'boj'", &["a 1 \n2\n", "a 1 2"], &["a 1  \n2\n", "a 1\n\n2\n"]),
        (
            "compare = { float_tolerance = 0.1, ignore_case = true }",
            &["A 1.05\n2.2\n"],
            &["a 1.2\n2\n"],
        ),
        ("compare.mode = 'tokens'", &["a\n1 2"], &["A 1\n2\n"]),
        ("compare.mode = 'exact'", &["a 1\n2\n"], &["a 1 \n2\n"]),
    ] {
        let world = World::new();
        world.write("p/problem.toml", format!("input = 'N: 1..9'\n{settings}"));
        world
            .case("p", "1", "1\n", "a 1\n2\n")
            .c("p/submissions/accepted/a.c", r#"puts("a 1\n2");"#);
        world.write("p/invalid_input/crlf.in", "1\r\n");
        for (folder, outputs) in [("valid_output", valid), ("invalid_output", invalid)] {
            for (index, output) in outputs.iter().enumerate() {
                let stem = format!("p/{folder}/{index}");
                world.write(&format!("{stem}.in"), "1\n").write(&format!("{stem}.out"), output);
            }
        }
        world.judge("export p --format icpc --out q").exits(0);
        let passed = format!("as their folders say for {} cases", 1 + valid.len() + invalid.len());
        for problem in ["p", "q"] {
            world.results(&format!("verify {problem}")).1.exits(0).says(&passed);
        }
        world
            .judge("export p --format icpc-legacy --out r")
            .exits(0)
            .says("left out: invalid_input");
    }
}

#[test]
fn pairs_are_clean_text_with_samples_first_and_generated_cases_last() {
    let world = World::adding();
    world.case("p", "sample-1", "\u{FEFF}5 6\r\n", "11").c("p/submissions/accepted/a.c", ADD);
    world.write(
        "p/problem.toml",
        "input = 'A B: 1..9'\ngenerate = [{ name = 'top', shape = 'highest' }]",
    );
    world.judge("export p --format pairs --out q").exits(0).says("exported 3 cases to q");
    let texts: Vec<_> =
        files(&world, "q").iter().map(|(name, text)| format!("{name} {text}")).collect();
    assert_eq!(texts.concat(), "1.in 5 6\n1.out 11\n2.in 1 2\n2.out 3\n3.in 9 9\n3.out 18\n");
}

#[test]
fn a_zip_has_the_same_bytes_from_a_fresh_copy_of_the_problem() {
    for format in ["pairs", "icpc", "icpc-legacy"] {
        let zips = [guessing(), guessing()].map(|world| {
            world.judge(&format!("export p --format {format} --out p.zip")).exits(0);
            fs::read(world.path("p.zip")).unwrap()
        });
        assert!(zips[0] == zips[1], "{format}");
    }
}

#[test]
fn nothing_is_replaced_and_an_interruption_leaves_nothing() {
    let world = World::adding();
    world.write("taken.zip", "mine").write("p/slow.sh", "sleep 50");
    world.write("p/problem.toml", "generate = [{ name = 'slow', program = 'slow.sh' }]");
    fs::create_dir(world.path("empty")).unwrap();
    let before = snapshot(&world.path(""));
    for out in ["taken.zip", "empty", "p", "."] {
        world.judge(&format!("export p --format icpc --out {out}")).exits(2).says("already exists");
    }
    let mut export = world.start("export p --format icpc --out new/p");
    assert!(eventually(|| snapshot(&world.path("")) != before));
    assert_eq!(export.signal(Signal::INT), Some(130));
    assert_eq!(snapshot(&world.path("")), before);
}

#[test]
fn what_a_package_cannot_hold_is_refused_by_name() {
    for (settings, file, cause) in [
        ("input_file = 'in.txt'", "README.md", "solutions use the file in.txt"),
        ("", "submissions/compile_error/a.c", "a.c must not compile"),
        ("", "tests/2.in", "2.in has no answer"),
        ("checker.program = 'check.sh'", "check.sh", "check.sh needs an adapter"),
        ("subtask = [{ name = 'a', points = 0.5, cases = '*' }]", "README.md", "a is worth 0.5"),
    ] {
        let world = World::adding();
        world.write("p/problem.toml", settings).write(&format!("p/{file}"), "true\n");
        let before = snapshot(&world.path(""));
        world.judge("export p --format icpc --out new/q").exits(2).says(cause);
        assert_eq!(snapshot(&world.path("")), before);
    }
}

#[test]
fn a_title_stays_text_and_a_program_brings_its_headers() {
    let world = World::adding();
    world.write("p/README.md", "# yes: 100% \\input{x}\n\nAdd $a_1$ & `b_2`. $\\input{y}$\n");
    world.write("p/lib/plus.h", "#define PLUS +\n").c(
        "p/submissions/accepted/합 구하기.c",
        &format!("#include \"../../lib/plus.h\"\n;;{}", ADD.replace('+', "PLUS")),
    );
    assert_eq!(round_trip(&world, "p", "icpc-legacy").results[0].verdict, Ac);
    assert!(world.read("icpc-legacy/p/problem.yaml").contains(r#"name: "yes: 100% \\input{x}""#));
    let statement = world.read("icpc-legacy/p/problem_statement/problem.en.tex");
    assert!(statement.contains(r"\problemname{yes: 100\% \textbackslash{}input\{x\}}"));
    assert!(statement.contains(r"Add $a_1$ \& \texttt{b\_2}. \${}\textbackslash{}input\{y\}"));
}

#[test]
fn a_package_keeps_its_credits_flags_and_checktestdata_script() {
    let world = World::new();
    world.write("p/problem.yaml", "name: Sum\nauthor: Kim\nvalidator_flags: float_tolerance 0.5");
    world.write("p/data/secret/1.in", "1 2\n").write("p/data/secret/1.ans", "3.25\n");
    world.write("p/input_validators/a.ctd", "EOF\n").c("p/submissions/accepted/a.c", ADD);
    world.judge("export p --format icpc --out q").exits(0).never_says("left out");
    assert!(world.read("q/problem.yaml").contains("credits: Kim"));
    assert_eq!(world.read("q/input_validators/a.ctd"), "EOF\n");
    world.expect("q submissions/accepted/a.c", Ac);
}

#[test]
fn the_printed_validator_can_take_the_place_of_the_spec() {
    if !installed("g++") {
        return;
    }
    let world = guessing();
    world.write("p/validator.cpp", &world.judge("spec p --validator").exits(0).stdout);
    let settings = GUESSING.replace(r#", where = "N <= 10""#, "");
    let validator = "validator.program = 'validator.cpp'";
    world.write("p/problem.toml", settings.replace(r#"input = "N: 1..1000, X: 1..N""#, validator));
    world.judge("verify p").exits(0);
    world.write("p/tests/small-2.in", "11 1").judge("verify p").exits(1).says("line 1: N has 11");
}
