//! Generated inputs: valid, of the promised shape, and never changing.

use std::collections::HashSet;

use crate::examples::*;
use judge::spec::{Clues, Guess, Probe, Shape, Shape::*, Spec, Width, tidy};

const SHAPES: [Shape; 7] = [Smallest, Largest, Lowest, Highest, Extremes, Random, Small];

fn generate(spec: &str, shape: Shape) -> String {
    String::from_utf8(Spec::parse(spec).unwrap().generate(shape, 1).unwrap()).unwrap()
}

fn stress(spec: &str, rounds: u64) -> Vec<String> {
    let spec = Spec::parse(spec).unwrap();
    (0..rounds)
        .map(|round| String::from_utf8(spec.stress_input(7, round, &[]).unwrap()).unwrap())
        .collect()
}

#[test]
fn what_is_generated_validates() {
    for (name, text) in ALL {
        let spec = Spec::parse(text).unwrap_or_else(|error| panic!("{name}: {error}"));
        let shaped = (0..3).flat_map(|seed| SHAPES.map(|shape| spec.generate(shape, seed)));
        for input in shaped.chain((0..501).map(|round| spec.stress_input(3, round, &[7, 1000]))) {
            let input = input.unwrap_or_else(|error| panic!("{name}: {error}"));
            assert_eq!(spec.validate(&input), Ok(()), "{name}");
        }
    }
}

/// People commit the hashes of their generated cases, so a change here breaks their problems.
#[test]
fn generated_bytes_never_change() {
    let hashes = ALL.map(|(name, text)| {
        let all = SHAPES.map(|shape| generate(text, shape)).concat();
        format!("{name}: {}\n", &blake3::hash(all.as_bytes()).to_hex()[..16])
    });
    assert_eq!(hashes.concat(), include_str!("examples/hashes.txt"));
}

#[test]
fn shapes_reach_their_bounds() {
    let spec = "N: 1..3\na[N]: -5..7";
    assert_eq!(generate(spec, Smallest), "1\n-5\n");
    assert_eq!(generate(spec, Lowest), "3\n-5 -5 -5\n");
    assert_eq!(generate(spec, Highest), "3\n7 7 7\n");
    let extremes = generate("a[50]: -5..7", Extremes);
    assert_eq!(extremes.split_whitespace().collect::<HashSet<_>>(), ["-5", "7"].into());
    assert_eq!(generate(SNAIL, Lowest), "999\n1\n");
    assert_eq!(generate(SNAIL, Highest), "999\n998001\n");
    assert_eq!(generate(TORNADO, Smallest), "3\n0 0 0\n0 0 0\n0 0 0\n");
    assert_eq!(generate("x: -0.05..1", Lowest), "-0.05\n");
    assert_eq!(generate("p[4]: permutation", Highest), "4 3 2 1\n");
}

#[test]
fn sizes_leave_room_for_what_follows() {
    assert!(generate(ROADS, Smallest).starts_with("2 1\n"));
    assert!(generate("N: 1..5, M: 1..99\nu v: graph(N, M)", Largest).starts_with("5 10\n"));
    assert!(generate("N: 1..10^5\na[N]: 1..50 distinct", Largest).starts_with("50\n"));
    assert!(generate("T: 1..999\nrepeat T:\n  N: 3..99 total <= 99", Largest).starts_with("33\n"));
    let cases = "T: 1..3\nrepeat T:\n  N: 1..9 total <= 9\n  s[N]: \"x\"";
    assert_eq!(generate(cases, Largest), "3\n7\nxxxxxxx\n1\nx\n1\nx\n");
    assert_eq!(generate(cases, Extremes), "3\n3\nxxx\n3\nxxx\n3\nxxx\n");
}

#[test]
fn stress_inputs_are_mostly_tiny_yet_reach_every_size() {
    let inputs = stress(SNAIL, 150);
    let sizes: Vec<u32> =
        inputs.iter().map(|it| it.lines().next().unwrap().parse().unwrap()).collect();
    assert!(sizes.iter().filter(|&&size| size <= 13).count() > 130);
    assert!(sizes.iter().any(|size| (20..200).contains(size)));
    assert!(sizes.contains(&999));
    assert!(inputs[1..30].iter().any(|input| input.ends_with("\n1\n")));
    assert_eq!(inputs, stress(SNAIL, 150));
}

#[test]
fn stress_grids_vary_in_density() {
    let grids = stress(DARAMG, 60);
    let count = |grid: &String, wanted| grid.matches(wanted).count();
    assert!(grids.iter().any(|grid| count(grid, 'C') == 0 && count(grid, 'D') > 0));
    assert!(grids.iter().any(|grid| count(grid, 'C') > 0 && count(grid, 'D') == 0));
    assert!(grids.iter().any(|grid| (1..=count(grid, 'D') / 2).contains(&count(grid, 'C'))));
}

#[test]
fn the_specs_in_the_manual_work() {
    let examples: Vec<&str> =
        include_str!("../../../docs/spec.md").split("```spec\n").skip(1).collect();
    assert!(examples.len() >= 8);
    for example in examples {
        let spec = Spec::parse(example.split("```").next().unwrap()).unwrap();
        assert_eq!(spec.validate(&spec.generate(Small, 0).unwrap()), Ok(()));
    }
}

/// `SPEC_FUZZ_RUNS` makes this run longer.
#[test]
fn mangled_specs_and_inputs_never_panic() {
    use proptest::{
        prelude::RngExt,
        test_runner::{RngAlgorithm, TestRng},
    };
    let scraps = "N|M|0|1|2|-1|-|..|,|:|[N]|[|]|(|)|^|*|/0|10^36|1e-18|0.5|\"|\n|\n  | |=|#|가|\u{A0}|\
        \x1b| odd| even| sorted| distinct| total <= 9| with 2 \"C\"|repeat N:\n |one of:\n |tree(N)|min(|\
         unique| descending| except 1| sum <= 9| sum = N| symmetric| balanced| from 0| until end| until \"0\"|digits|\
         00|\":\"|\"\"| root 0| unordered| with some 1| >= a";
    let scraps: Vec<&str> = scraps.split('|').collect();
    let mut rng = TestRng::from_seed(RngAlgorithm::ChaCha, &[7; 32]);
    let mut mangle = |text: &str| {
        let mut characters: Vec<char> = text.chars().collect();
        for _ in 0..rng.random_range(1..3) {
            let start = rng.random_range(0..=characters.len());
            let end = characters.len().min(start + rng.random_range(0..3));
            let scrap = scraps.get(rng.random_range(0..scraps.len() + 9)).unwrap_or(&"");
            characters.splice(start..end, scrap.chars());
        }
        characters.into_iter().collect::<String>()
    };
    let runs = std::env::var("SPEC_FUZZ_RUNS").map_or(10_000, |runs| runs.parse().unwrap());
    let mut accepted = 0;
    for run in 0..runs {
        let text = mangle(ALL[run % ALL.len()].1);
        let spec = match Spec::parse(&text) {
            Ok(spec) => spec,
            Err(error) => {
                assert!(!error.to_string().contains('\x1b'));
                continue;
            }
        };
        let Ok(input) = spec.stress_input(run as u64, run as u64 % 30, &[]) else { continue };
        assert_eq!(spec.validate(&input), Ok(()), "{text}");
        accepted += 1;
        if input.len() > 2000 {
            continue;
        }
        for _ in 0..5 {
            let outcome = spec.validate(mangle(str::from_utf8(&input).unwrap()).as_bytes());
            assert!(!outcome.is_err_and(|error| error.to_string().contains('\x1b')));
        }
        if accepted % 20 == 0 {
            assert_eq!(spec.validate(&spec.shrink(&input, &mut whim()).unwrap()), Ok(()), "{text}");
            let guess =
                Guess::new(std::slice::from_ref(&input), &Clues::default()).spec(Width::Usual);
            assert!(guess.is_none_or(|it| it.validate(tidy(&input).as_bytes()).is_ok()));
        }
    }
    assert!(accepted > runs / 50);
}

/// An oracle for which one candidate in twelve fails, and which soon tires.
fn whim() -> impl FnMut(&[Vec<u8>]) -> anyhow::Result<Probe> {
    let mut calls = 0;
    move |batch| {
        calls += 1;
        let failing = batch.iter().position(|it| blake3::hash(it).as_bytes()[0] < 21);
        Ok(if calls < 60 { failing.map_or(Probe::AllPass, Probe::Fails) } else { Probe::Stop })
    }
}
