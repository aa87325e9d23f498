//! Stress inputs that catch mistakes which plain random ones miss.

use judge::spec::{Probe, Spec, constants_in};

fn numbers(input: &[u8]) -> Vec<i64> {
    str::from_utf8(input).unwrap().split_whitespace().map(|it| it.parse().unwrap()).collect()
}

#[track_caller]
fn is_caught(spec: &str, source: &str, fails: impl Fn(&[i64]) -> bool) {
    let (spec, constants) = (Spec::parse(spec).unwrap(), constants_in(source));
    for seed in 1..=3 {
        let mut inputs = (0..2000).map(|round| spec.stress_input(seed, round, &constants).unwrap());
        assert!(inputs.any(|input| fails(&numbers(&input))), "seed {seed}");
    }
}

#[test]
fn constants_are_read_as_programs_write_them() {
    let source = "int a[200'005], m = 1e9 + 7, inf = 0x3f3f3f3f; x = 1LL << 40; y = 10**6; z2 = 1";
    assert_eq!(constants_in(source), [200_005, 1_000_000, 1_000_000_007, 0x3f3f3f3f, 1 << 40]);
}

#[test]
fn a_small_infinity_meets_a_long_path() {
    let is_far = |input: &[i64]| {
        let mut best = vec![i64::MAX / 2; input[0] as usize + 1];
        best[1] = 0;
        for _ in 0..input[0] {
            input[2..].chunks(3).for_each(|it| {
                best[it[1] as usize] = best[it[1] as usize].min(best[it[0] as usize] + it[2])
            });
        }
        (90_000..i64::MAX / 2).contains(&best[input[0] as usize])
    };
    is_caught("N: 2..100, M: 1..999\nu v: graph(N, M) directed, w: 1..1000", "", is_far);
    is_caught("N: 2..100, M: 1..999\nrepeat M:\n  u v: 1..N, w: 1..1000", "", is_far);
}

#[test]
fn powers_sums_and_near_tangents_come_up() {
    is_caught("n: 1..10^9", "", |it| ((it[0] as f64).ln() / 3f64.ln()) as u32 != it[0].ilog(3));
    is_caught("a b: 0..10^9", "1000000007", |it| it[0] + it[1] == 1_000_000_007);
    is_caught("x y: -10^4..10^4, r: 1..10^4, p q: -10^4..10^4, s: 1..10^4", "", |it| {
        let squared = (it[0] - it[3]).pow(2) + (it[1] - it[4]).pow(2);
        let is_near = |radius: i64| {
            squared != radius * radius && ((squared as f64).sqrt() - radius as f64).abs() < 1e-3
        };
        is_near(it[2] + it[5]) || is_near((it[2] - it[5]).abs())
    });
}

#[test]
fn a_varied_input_is_valid_and_near_its_origin() {
    let spec = Spec::parse("N: 1..9\na[N]: 1..999 distinct").unwrap();
    let varied: Vec<_> =
        (0..50).filter_map(|round| spec.vary(b"6\n901 802 703 604 505 406\n", 1, round)).collect();
    let kept = |input: &Vec<u8>| numbers(input).iter().filter(|&it| it % 99 == 10).count();
    assert!(
        varied.len() > 25 && varied.iter().all(|it| spec.validate(it).is_ok() && kept(it) >= 3)
    );
}

#[test]
fn an_overflow_shrinks_to_the_fewest_values() {
    let spec = Spec::parse("N: 1..1000\na[N]: 1..10^8").unwrap();
    let input = format!("200\n{}20000000\n", "20000000 ".repeat(199));
    let overflows = |input: &Vec<u8>| numbers(input)[1..].iter().sum::<i64>() > i32::MAX.into();
    let mut oracle = |batch: &[Vec<u8>]| {
        Ok(batch.iter().position(overflows).map_or(Probe::AllPass, Probe::Fails))
    };
    assert_eq!(numbers(&spec.shrink(input.as_bytes(), &mut oracle).unwrap())[0], 22);
}
