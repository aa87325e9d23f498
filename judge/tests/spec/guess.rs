//! Guessed specs, and bounds that are set from outside.

use judge::spec::{Baseline, Bound, Clues, Guess, Shape, Spec, Width, tidy};

use crate::examples::ALL;

/// Inputs, and the start of what is guessed from them. A slash stands for a line break.
const GUESSES: &str = r##"
5/31 4 15 92 4/ => N: 1..10/a[N]: 1..100/
3/4/7 1 7 20/1/9/2/30 30/ => T: 1..10/repeat T:/  N: 1..10/  a[N]: 1..50/
2 5/S.#../#...E/ & 3 3/.#S/E../#.#/ => N: 1..10, M: 2..10/g[N][M]: "#.ES" with 1 "E" with 1 "S"/
5/2 1/2 3/4 2/4 5/ => N: 2..10/u v: tree(N)/
7/3 7 1 4 6 2 5/ => N: 1..10/a[N]: permutation/
6/2 13 27 28 64 99/ => N: 1..10/a[N]: 1..100 sorted distinct/
7 3/25 9/3 3/0 0/ => repeat 1..10 until "0 0":/
6 4/50 -3 8 8 21 40/1 6/2 2/3 5/1 4/ => N M: 1..10/a[N]: -50..50/repeat M:/  x y: 1..N sorted/
4/push 15/pop/push 7/pop/ => N: 1..10/repeat N:/  one of:/    "pop"/    "push", x: 1..20/
4 4/1 2 7/2 3 5/3 4 9/1 3 2/ => N: 2..10, M: 1..10/u v: graph(N, M) connected, x: 1..10/
4/29 13 97 41/ => N: 1..10/a[N]: 1..100 prime/
13:52:30/ => s: 0..23 padded 2 ":" s_1: 0..59 padded 2 ":" s_2: 0..59 padded 2/
6/I 16/D -1/I 5/D 1/D 1/I 9/ => N: 1..10/repeat N:/  one of:/    "D", x: -10..10 except 0/
3/7/3 8/8 1 0/ => N: 1..10/repeat N as i:/  a[i]: 0..10/
4/7 31 5/12 8/40/ => N: 2..10/repeat N-1 as i:/  a[N-i]: 1..50/
sequence/3/4 7/1 8/2 2/ & onlinejudgeset/2/9 11/3 14/ => s[1..20]: "a-z"/N: 1..10/repeat N:/  x y: 1..|s| sorted
3/NYN/YNY/NYN/ & 4/NYYN/YNNN/YNNY/NNYN/ => N: 1..10/g[N][N]: "NY" symmetric/g[r][r] = "N"/
5/2 1 3 5 4/3 5 1 4 2/1 4 3 2 5/5 4 1 2 3/4 2 5 3 1/ => N: 1..10/repeat N:/  a[N]: permutation/
60/100/ & 64/65/ & 7/30/ => A: 1..100/B: A+1..100/
"##;

fn usual(inputs: &[Vec<u8>]) -> Option<Spec> {
    Guess::new(inputs, &Clues::default()).spec(Width::Usual)
}

#[test]
fn a_sample_or_two_give_what_a_person_would_write() {
    for row in GUESSES.trim().lines() {
        let row = row.replace('/', "\n");
        let (inputs, expected) = row.split_once(" => ").unwrap();
        let inputs: Vec<_> = inputs.split(" & ").map(|it| it.as_bytes().to_vec()).collect();
        let guess = usual(&inputs).unwrap();
        assert!(guess.text().starts_with(expected), "{row}\n{}", guess.text());
    }
}

#[test]
fn a_short_answer_rules_out_many_tests() {
    let input = [b"3 2\n1 2\n2 3\n4 1\n1 4\n0 0\n".to_vec()];
    let has_counted_lines = |answer_lines| {
        let clues = Clues { answer_lines: Some(answer_lines), ..Clues::default() };
        Guess::new(&input, &clues).spec(Width::Usual).unwrap().text().contains("repeat M:")
    };
    assert_eq!([5, 2].map(has_counted_lines), [false, true]);
}

#[test]
fn a_guess_accepts_its_inputs_and_what_it_generates() {
    let mut guessed = 0;
    for (name, text) in ALL {
        let spec = Spec::parse(text).unwrap();
        let inputs: Vec<_> =
            (0..3).map(|seed| spec.generate(Shape::Small, seed).unwrap()).collect();
        let guess = Guess::new(&inputs, &Clues::default());
        for spec in Width::ALL.into_iter().filter_map(|it| guess.spec(it)) {
            let own = (0..20).flat_map(|round| spec.stress_input(1, round, &[]));
            for input in inputs.iter().map(|it| tidy(it).into_bytes()).chain(own) {
                assert_eq!(spec.validate(&input), Ok(()), "{name}\n{}", spec.text());
            }
            guessed += 1;
        }
    }
    assert!(guessed > ALL.len() * 4, "{guessed}");
    assert_eq!(usual(&[b"\n".to_vec()]), None);
}

#[test]
fn what_no_case_shows_is_a_risk() {
    let cases = [b"4 9\n7 3 8 2\n".to_vec(), b"3 20\n12 5 6\n".to_vec()];
    let baseline = Baseline::new(
        &[Spec::parse("N K: 1..99\na[N]: 0..999").unwrap()],
        &cases,
        &Clues::default(),
    );
    assert_eq!(baseline.risk(b"4 9\n8 3 7 2\n").amount, 0.0);
    let mut less = 0.0;
    for (input, reason) in [
        ("4 9\n7 3 7 2\n", "a has a value twice"),
        ("4 9\n7 3 10 2\n", "a is greater than K"),
        ("4 9\n7 3 8 0\n", "a is below 1"),
    ] {
        let risk = baseline.risk(input.as_bytes());
        assert!(risk.amount > less && risk.reasons[0] == reason, "{input}{:?}", risk.reasons);
        less = risk.amount;
    }
}

#[test]
fn a_validator_sets_the_bounds_and_drops_what_held_by_chance() {
    let truth = Spec::parse("N: 2..300\na[N]: 0..10^9").unwrap();
    let guess = Guess::new(&[b"6\n2 13 27 28 64 99\n".to_vec()], &Clues::default());
    let refined = guess.refined(&|input| Ok(truth.validate(input).is_ok())).unwrap().unwrap();
    assert_eq!(refined.text(), "N: 2..300\na[N]: 0..10^9\n");
}

#[test]
fn a_bound_is_read_as_a_statement_writes_it() {
    let spec = Spec::parse("N M: 1..9, K: 1..N\na[2]: 0..5\ns[1..3]: \"x\"").unwrap();
    let ends = |bound: &str| {
        let spec = spec.within(&[bound.parse::<Bound>().map_err(anyhow::Error::msg)?])?;
        let ends = [Shape::Smallest, Shape::Highest].map(|it| spec.generate(it, 0).unwrap());
        anyhow::Ok(String::from_utf8(ends.concat())?.replace('\n', "/"))
    };
    for (bound, expected) in [
        ("N <= 4", "1 1 1/0 0/x/4 9 4/5 5/xxx/"),
        ("2 ≤ N, M ≤ 100,000", "2 2 1/0 0/x/100000 100000 100000/5 5/xxx/"),
        ("K < 3", "1 1 1/0 0/x/9 9 2/5 5/xxx/"),
        ("2 × 10^3 >= a_i > -2", "1 1 1/-1 -1/x/9 9 9/2000 2000/xxx/"),
        ("|s| = 2", "1 1 1/0 0/xx/9 9 9/5 5/xx/"),
        ("1 <= M <= N <= 3", "1 1 1/0 0/x/3 3 3/5 5/xxx/"),
    ] {
        assert_eq!(ends(bound).unwrap(), expected, "{bound}");
    }
    for (bound, cause) in [
        ("Q <= 3", "N, M, K, a, s"),
        ("N", "such as"),
        ("N <= 1 1", "no number"),
        ("N >= 10", "no possible value"),
    ] {
        let error = format!("{:#}", ends(bound).unwrap_err());
        assert!(error.contains(cause), "{bound}: {error}");
    }
}

#[test]
fn a_spec_that_allows_an_enormous_input_caps_what_it_generates() {
    let spec = Spec::parse("T: 1..10^4\nrepeat T:\n  N: 1..2e5\n  a[N]: 0..1").unwrap();
    let largest = String::from_utf8(spec.generate(Shape::Largest, 0).unwrap()).unwrap();
    assert!(largest.len() < 3 << 20 && largest.lines().nth(1) == Some("200000"));
    assert_eq!(spec.validate(format!("9999\n{}", "1\n0\n".repeat(9999)).as_bytes()), Ok(()));
}
