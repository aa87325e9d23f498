//! Shrinking, against solutions with planted bugs.

use std::collections::HashSet;

use crate::examples::*;
use judge::spec::{Clues, Guess, Oracle, Probe, Shape, Spec};

type Bug<'a> = &'a dyn Fn(&str) -> bool;

fn numbers(input: &str) -> Vec<i64> {
    input.split_whitespace().map(|token| token.parse().unwrap()).collect()
}

/// Lends an oracle to `shrink`. Returns the result, and the number of candidates asked about.
fn run(fails: Bug, shrink: impl FnOnce(&mut Oracle) -> anyhow::Result<Vec<u8>>) -> (String, usize) {
    let mut asked = HashSet::new();
    let shrunk = shrink(&mut |batch| {
        assert!(batch.iter().all(|candidate| asked.insert(candidate.clone())), "asked twice");
        let verdicts: Vec<bool> =
            batch.iter().map(|it| fails(str::from_utf8(it).unwrap())).collect();
        Ok(verdicts.iter().position(|&fails| fails).map_or(Probe::AllPass, Probe::Fails))
    });
    let shrunk = String::from_utf8(shrunk.unwrap()).unwrap();
    assert!(fails(&shrunk));
    (shrunk, asked.len())
}

fn first_failure(spec: &Spec, seed: u64, from: u64, fails: Bug) -> Vec<u8> {
    let mut inputs = (from..from + 250).map(|round| spec.stress_input(seed, round, &[]).unwrap());
    inputs.find(|input| fails(str::from_utf8(input).unwrap())).expect("the bug is caught")
}

/// Shrinks a small failure and, from round 70, a large one.
fn shrunk(text: &str, fails: Bug) -> Vec<String> {
    let spec = Spec::parse(text).unwrap();
    let checked = |input: &str| {
        assert_eq!(spec.validate(input.as_bytes()), Ok(()));
        fails(input)
    };
    let shrink = |(seed, from)| {
        let input = first_failure(&spec, seed, from, fails);
        let (shrunk, probes) = run(&checked, |oracle| spec.shrink(&input, oracle));
        println!("{probes} probes from {} bytes to {shrunk:?}", input.len());
        assert!(probes < 1000);
        shrunk
    };
    [(1, 0), (2, 0), (3, 70)].map(shrink).into()
}

fn assert_shrinks_to(text: &str, expected: &str, fails: Bug) {
    assert_eq!(shrunk(text, fails), [expected; 3]);
}

#[derive(Clone, Copy, PartialEq)]
enum Slip {
    None,
    FixedShareAhead,
    UnrotatedGoingUp,
}

fn tornado(input: &str, slip: Slip) -> i64 {
    let mut sand = numbers(input);
    let size = sand.remove(0);
    let (mut row, mut column, mut lost) = (size / 2, size / 2, 0);
    let legs = (0..).map(|leg: usize| ([(0, -1), (1, 0), (0, 1), (-1, 0)][leg % 4], leg / 2 + 1));
    let steps = legs.flat_map(|(direction, length)| std::iter::repeat_n(direction, length));
    for (down, right) in steps.take(sand.len() - 1) {
        (row, column) = (row + down, column + right);
        let pile = std::mem::take(&mut sand[(row * size + column) as usize]);
        let sides = [(1, 1, 10), (0, 1, 7), (0, 2, 2), (-1, 1, 1)].into_iter();
        let both =
            sides.flat_map(|(ahead, side, share)| [(ahead, side, share), (ahead, -side, share)]);
        let mut moves: Vec<_> =
            both.chain([(2, 0, 5)]).map(|(a, s, share)| (a, s, pile * share / 100)).collect();
        let rest = pile - moves.iter().map(|it| it.2).sum::<i64>();
        moves.push((1, 0, if slip == Slip::FixedShareAhead { pile * 55 / 100 } else { rest }));
        let down = if slip == Slip::UnrotatedGoingUp { down.abs() } else { down };
        for (ahead, side, amount) in moves {
            let to = (row + ahead * down + side * right, column + ahead * right + side * down);
            match (0..size).contains(&to.0) && (0..size).contains(&to.1) {
                true => sand[(to.0 * size + to.1) as usize] += amount,
                false => lost += amount,
            }
        }
    }
    lost
}

#[test]
fn tornado_shrinks_to_one_grain() {
    for slip in [Slip::FixedShareAhead, Slip::UnrotatedGoingUp] {
        for input in shrunk(TORNADO, &|input| tornado(input, slip) != tornado(input, Slip::None)) {
            let numbers = numbers(&input);
            assert_eq!((numbers[0], numbers[1..].iter().sum()), (3, 1), "{input}");
        }
    }
}

#[test]
fn a_matrix_is_cropped_from_every_side() {
    let spec = Spec::parse(TORNADO).unwrap();
    for (row, column) in [(0, 0), (0, 20), (20, 0), (20, 20), (3, 14)] {
        let cell = |r, c| if (r, c) == (row, column) { "777" } else { "0" };
        let line = |r| (0..21).map(|c| cell(r, c)).collect::<Vec<_>>().join(" ") + "\n";
        let input = format!("21\n{}", (0..21).map(line).collect::<String>());
        let (shrunk, _) =
            run(&|it| it.contains("777"), |oracle| spec.shrink(input.as_bytes(), oracle));
        assert!(shrunk.starts_with("3\n"), "{shrunk}");
    }
}

#[test]
fn snail_shrinks_with_k_following_n() {
    let bug = |fails: fn(i64, i64) -> bool| move |it: &str| fails(numbers(it)[0], numbers(it)[1]);
    assert_shrinks_to(SNAIL, "3\n1\n", &bug(|_, k| k == 1));
    assert_shrinks_to(SNAIL, "3\n9\n", &bug(|n, k| k == n * n));
    assert_shrinks_to(SNAIL, "101\n10201\n", &bug(|n, k| n > 100 && k == n * n));
    assert_shrinks_to(SNAIL, "183\n32768\n", &bug(|_, k| k > 32767));
    assert_shrinks_to(SNAIL, "501\n1\n", &bug(|n, _| n > 500));
}

#[test]
fn daramg_shrinks_to_the_characters_that_matter() {
    let counts = |grid: &str| (grid.matches('C').count(), grid.matches('D').count());
    for grid in shrunk(DARAMG, &|grid| (1..=counts(grid).1 / 2).contains(&counts(grid).0)) {
        assert_eq!((&grid[..2], counts(&grid)), ("5\n", (1, 2)), "{grid}");
    }
}

#[test]
fn numbers_blocks_and_strings_shrink() {
    assert_shrinks_to(SUM, "0 2147483648\n", &|it| numbers(it)[1] > i32::MAX.into());
    assert_shrinks_to(SUM, "-77 -77\n", &|it| {
        numbers(it)[0] < -76 && numbers(it)[0] == numbers(it)[1]
    });
    let has_descent = |line: &str| numbers(line).windows(2).any(|pair| pair[0] > pair[1] + 500);
    assert_shrinks_to(CASES, "1\n2\n502 1\n", &|it| it.lines().any(has_descent));
    let has_z_then_q = |it: &str| it.split_once('z').is_some_and(|(_, rest)| rest.contains('q'));
    assert_shrinks_to("s[1..999]: \"a-z\"", "zq\n", &has_z_then_q);
}

#[test]
fn queries_shrink_with_their_indexes() {
    let reads_an_update = |input: &str| {
        let queries: Vec<Vec<i64>> = input.lines().skip(2).map(numbers).collect();
        queries.iter().enumerate().any(|(at, sum)| {
            let is_read =
                |set: &Vec<i64>| set[0] == 1 && set[2] > 4 && sum[1] < set[1] && set[1] < sum[2];
            sum[0] == 2 && queries[..at].iter().any(is_read)
        })
    };
    assert_shrinks_to(RANGE_SUMS, "3 2\n0 0 0\n1 2 5\n2 1 3\n", &reads_an_update);
}

#[test]
fn trees_and_graphs_shrink() {
    let edges = |input: &str| input.lines().skip(1).map(numbers).collect::<Vec<_>>();
    let has_hub = |input: &str| {
        let mut ends: Vec<i64> = edges(input).iter().flat_map(|edge| [edge[0], edge[1]]).collect();
        ends.sort_unstable();
        ends.windows(4).any(|run| run[0] == run[3]) && edges(input).iter().any(|it| it[2] == 97)
    };
    for tree in shrunk(TREE, &has_hub) {
        assert_eq!(edges(&tree).iter().map(|edge| edge[2]).sum::<i64>(), 100, "{tree}");
    }
    let has_cycle = |input: &str| numbers(input)[1] >= numbers(input)[0];
    for graph in shrunk(ROADS, &|it| has_cycle(it) && edges(it).iter().any(|edge| edge[2] < -998)) {
        assert!(graph.starts_with("3 3\n") && graph.contains(" -999\n"), "{graph}");
    }
}

#[test]
fn what_is_shrunk_validates_and_still_fails() {
    for (name, text) in ALL {
        let spec = Spec::parse(text).unwrap();
        let input = spec.generate(Shape::Small, 5).unwrap();
        let fails = |candidate: &str| {
            assert_eq!(spec.validate(candidate.as_bytes()), Ok(()), "{name}");
            let is_unlucky = blake3::hash(candidate.as_bytes()).as_bytes()[0] < 80;
            candidate.as_bytes() == input || is_unlucky && candidate.len() > input.len() / 2
        };
        let (shrunk, _) = run(&fails, |oracle| spec.shrink(&input, oracle));
        let has_fewer_values =
            numbers_and_words(&shrunk) <= numbers_and_words(str::from_utf8(&input).unwrap());
        assert!(has_fewer_values || shrunk.len() < input.len(), "{name}");
    }
}

fn numbers_and_words(input: &str) -> usize {
    input.split_whitespace().count()
}

#[test]
fn the_oracle_can_end_the_search() {
    let spec = Spec::parse(SNAIL).unwrap();
    let mut calls = 0;
    let stopped = spec.shrink(b"9\n50\n", &mut |_| {
        calls += 1;
        Ok(Probe::Stop)
    });
    assert_eq!((stopped.unwrap(), calls), (b"9\n50\n".to_vec(), 1));
    let broken = spec.shrink(b"9\n50\n", &mut |_| anyhow::bail!("the reference crashed"));
    assert_eq!(broken.unwrap_err().to_string(), "the reference crashed");
    assert!(spec.shrink(b"8\n50\n", &mut |_| Ok(Probe::AllPass)).is_err());
}

#[test]
fn a_guess_shrinks_as_far_as_a_validator_allows() {
    let shrink = |text: &str, fails: Bug| {
        let validator = Spec::parse(text).unwrap();
        let input = first_failure(&validator, 1, 70, fails);
        let guarded = |it: &str| validator.validate(it.as_bytes()).is_ok() && fails(it);
        let others = (0..20).map(|seed| validator.generate(Shape::Small, seed).unwrap());
        let guess =
            Guess::new(&others.chain([input.clone()]).collect::<Vec<_>>(), &Clues::default());
        let guess = guess.refined(&|it| Ok(validator.validate(it).is_ok())).unwrap().unwrap();
        let (shrunk, probes) = run(&guarded, |oracle| guess.shrink(&input, oracle));
        println!("{probes} probes from {} bytes to {shrunk:?}", input.len());
        shrunk
    };
    let is_big = |input: &str| numbers(input)[1..].iter().any(|&value| value >= 990);
    assert_eq!(shrink("N: 1..999\na[N]: 1..999", &is_big), "1\n990\n");
    assert_eq!(shrink("N: 1..200\nrepeat N:\n x: 1..999, y: 1..9", &is_big), "1\n990 1\n");
    assert_eq!(shrink("T: 1..9\nrepeat T:\n N: 1..99\n a[N]: 1..999", &is_big), "1\n1\n990\n");
    assert_eq!(shrink(SNAIL, &is_big), "33\n990\n");
    assert_eq!(numbers(&shrink(TORNADO, &is_big)).iter().sum::<i64>(), 3 + 990);
    assert_eq!(shrink(DARAMG, &|it| it.contains("CD")).replace(['.', '\n'], ""), "5CD");
    assert_eq!(shrink("s[1..999]: \"a-z\"", &|it| it.contains('q')), "q\n");
}
