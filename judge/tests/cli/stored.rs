//! Whatever `add`, `gen` or `stress --save` stores, `run` finds and the reference passes.

use judge::model::Verdict::*;
use proptest::{
    prelude::*,
    sample::select,
    test_runner::{Config, RngSeed},
};

use crate::world::{World, snapshot};

const JUDGING: &[&str] = &[
    "",
    "binary = true",
    "profile = 'boj'",
    "[compare]\nmode = 'exact'",
    "[compare]\nmode = 'tokens'\nfloat_tolerance = 1e-6",
    "[checker]\nprogram = 'c.sh'",
];
/// The files of the one case that the problem starts with.
const LAYOUTS: &[&[&str]] = &[
    &[],
    &["1.in", "1.ans"],
    &["test/x/1.in", "test/x/1.out"],
    &["in/1.txt", "out/1.txt"],
    &["tests/a/input/input01.txt", "tests/a/output/output01.txt"],
    &["input1.txt"],
    &["I.1"],
    &["inputs/1.txt", "outputs/readme"],
];
const NAMES: &[&str] =
    &["1", "01", "big/2", "in/3", "a", "input4", "readme", "x.in", "경계 값", "Makefile", "old~/5"];
/// What the reference prints around the sum.
const OUTPUTS: &[&str] = &["%d\\n", "%d\\n", "%d", "%d \\r\\n\\n", "\\357\\273\\277%d\\n"];

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(11), failure_persistence: None, ..Config::default() })]

    #[test]
    fn what_is_stored_is_judged_and_passed(
        judging in select(JUDGING), layout in select(LAYOUTS), name in select(NAMES), output in select(OUTPUTS), command in 0..3,
    ) {
        let world = World::new();
        let recipe = if command == 2 { "[[generate]]\nname = 'made'\nshape = 'highest'" } else { "" };
        world.write("p/problem.toml", format!("input = 'a b: 1..9'\nreference = 'r.sh'\n{judging}\n{recipe}"));
        world.write("p/r.sh", format!("read a b; printf '{output}' $((a + b))")).write("p/c.sh", "diff -wB $2 $3");
        world.write("wrong.sh", "read a b; echo $((a + b + a / 9))");
        for (file, text) in layout.iter().zip(["1 2\n", "3\n"]) {
            world.write(&format!("p/{file}"), text);
        }
        let before = snapshot(&world.path("p"));
        let (stored, name) = match command {
            0 => (world.judge_with_input(&format!("add p '{name}' --force"), "9 4\n").status == 0, name),
            1 => (world.judge(&format!("stress p wrong.sh --seed 1 --runs 200 --save '{name}' --force")).all().contains("saved p/"), name),
            _ => (world.judge("gen p").status == 0, "made"),
        };
        if stored {
            prop_assert_eq!(world.expect(&format!("p r.sh --case '{name}'"), Ac).name, name);
            world.judge(&format!("run p wrong.sh --case '{name}'")).exits(1);
        } else {
            prop_assert_eq!(snapshot(&world.path("p")), before);
            prop_assert!(output != OUTPUTS[0] || ["in/3", "old~/5"].contains(&name), "a plain case was refused");
        }
    }
}
