//! A cached result equals a fresh one.

use std::{env, fs, process::Command};

use judge::model::{Results, Verdict};
use proptest::{
    collection::vec,
    prelude::*,
    sample::select,
    test_runner::{Config, RngSeed},
};

use crate::world::{Output, World, installed};

/// Each file of a problem, or line of its settings, with what it may hold. The first is where it starts.
#[rustfmt::skip]
const PARTS: &[(&str, &[&str])] = &[
    ("p/tests/1.in", &["1 2\n", "2 1\n", "2 2\r\n", "0 3\n"]),
    ("p/tests/1.out", &["3\n", "3.0\n", "4\n", "3 \n"]),
    ("p/tests/2.in", &["4 4\n", "1 2\n"]),
    ("p/submissions/accepted/a/main.sh", &[". ${0%/*}/lib.sh; add", "echo 3", "echo 3 > out.txt"]),
    ("p/submissions/accepted/a/lib.sh", &["add() { read a b; echo $((a + b)); }", "add() { echo 8; }"]),
    ("p/submissions/wrong_answer/b.sh", &["echo 8", "read a b; echo $((a + b))", "exit 1"]),
    ("p/r.sh", &["read a b; echo $((a + b))", "read a b; echo $((a + b)).0", "exit 1"]),
    ("p/c.sh", &[". ${0%/*}/same.sh; same $2 $3", "exit 0"]),
    ("p/same.sh", &["same() { cmp $1 $2; }", "same() { diff -w $1 $2; }", "same() { false; }"]),
    ("p/v.sh", &["true", "read a b; [ $a != $b ]"]),
    ("p/g.sh", &["echo $1 3", "echo $1 $1"]),
    ("../config.toml", &["", "[languages.shell]\nrun = 'bash -e -o noexec {source}'"]),
    ("limit", &["", "output_limit = '1B'", "binary = true", "profile = 'boj'", "output_file = 'out.txt'"]),
    ("spec", &["input = 'a b: 1..9'", "input = 'a b: 1..3'", ""]),
    ("judging", &["", "[compare]\nmode = 'exact'", "[compare]\nfloat_tolerance = 0.1", "[checker]\nprogram = 'c.sh'", "[checker]\nprogram = 'c.sh'\nprotocol = 'icpc'"]),
    ("recipe", &["[[generate]]\nname = 'g'\nprogram = 'g.sh'\nargs = [2]", "[[generate]]\nname = 'g'\nprogram = 'g.sh'\nargs = [3]", ""]),
];

fn write(world: &World, choices: &[usize]) {
    let mut settings = "reference = 'r.sh'\nvalidator = { program = 'v.sh' }\n".to_owned();
    for ((name, texts), &choice) in PARTS.iter().zip(choices) {
        match name.contains('/') {
            true => _ = world.write(name, texts[choice % texts.len()]),
            false => settings += &format!("{}\n", texts[choice % texts.len()]),
        }
    }
    world.write("p/problem.toml", settings);
}

/// All of the results but what was measured.
fn outcome(world: &World, flags: &str) -> (i32, Results) {
    let (mut results, output) = world.results(&format!("verify {flags}"));
    for case in results.results.iter_mut().flat_map(|result| &mut result.cases) {
        (case.cpu_ms, case.wall_ms, case.memory_kib, case.cached) = (0.0, 0.0, 0, false);
        // Whether it ended before it could be stopped.
        case.killed = false;
    }
    (output.status, results)
}

proptest! {
    #![proptest_config(Config { cases: 3, rng_seed: RngSeed::Fixed(12), failure_persistence: None, max_shrink_iters: 20, ..Config::default() })]

    #[test]
    fn whatever_is_edited(edits in vec((0..PARTS.len(), select(vec![0, 0, 1, 1, 2, 3, 4])), 14)) {
        let (world, mut choices) = (World::new(), vec![0; PARTS.len()]);
        for (part, choice) in edits {
            choices[part] = choice;
            write(&world, &choices);
            prop_assert_eq!(outcome(&world, ""), outcome(&world, "--no-cache"));
        }
    }
}

#[test]
fn a_python_package_that_is_installed_edited_or_removed() {
    if !installed("python3") {
        return;
    }
    let world = World::adding();
    Output::of(world.settle(Command::new("python3")).args([
        "-m",
        "venv",
        "--without-pip",
        "../venv",
    ]))
    .exits(0);
    let version = fs::read_dir(world.outside("venv/lib")).unwrap().next().unwrap().unwrap();
    let packages = version.path().join("site-packages").display().to_string();
    world.write("p/submissions/accepted/a.py", "import outer\nprint(outer.X)");
    let verdict = || {
        let path = format!("{}:{}", world.outside("venv/bin").display(), env::var("PATH").unwrap());
        let output = Output::of(world.command("verify --json -").env("PATH", path));
        serde_json::from_str::<Results>(&output.stdout).unwrap().results[0].verdict
    };
    assert_eq!(verdict(), Verdict::Re);
    world
        .write(&format!("{packages}/outer.py"), "from inner.deep import X")
        .write(&format!("{packages}/inner/deep.py"), "X = 3");
    assert_eq!(verdict(), Verdict::Ac);
    world.write(&format!("{packages}/inner/deep.py"), "X = 4");
    assert_eq!(verdict(), Verdict::Wa);
    fs::remove_file(format!("{packages}/outer.py")).unwrap();
    assert_eq!(verdict(), Verdict::Re);
}

#[test]
fn a_generated_answer_keeps_to_the_limits() {
    let world = World::new();
    let settings = |limit| {
        format!(
            "output_limit = '{limit}'\ninput = 'a: 1..9'\n[[generate]]\nname = 'r'\nshape = 'random'"
        )
    };
    world
        .write("p/submissions/accepted/a.sh", "echo 1000")
        .write("p/problem.toml", settings("5B"))
        .judge("gen p")
        .exits(0);
    world.write("p/problem.toml", settings("4B")).judge("gen p").exits(2).says("OLE");
}
