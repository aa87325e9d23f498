//! The rules that a field's values may keep together, each with how unlikely it is to hold by chance.

use super::{
    observed::{Evidence, Observed, Value, different},
    ranges::round_up,
};
use crate::spec::{Int, sequence::Sequence};

/// The first and the last cell, where each is always the same: a start and a goal must often be free.
pub fn corners<T: Copy + PartialEq>(
    grids: &[Vec<T>],
    sizes: &[String],
    evidence: &mut Evidence,
) -> Vec<(String, T)> {
    let last: String = sizes.iter().map(|size| format!("[{size}]")).collect();
    let cells = [("[1]".repeat(sizes.len()), false), (last, true)];
    let pinned = |(cell, is_last): (String, bool)| {
        let of = |grid: &[T]| if is_last { grid.last() } else { grid.first() }.copied();
        let value = of(grids.first()?)?;
        let all = grids.iter().flatten();
        let share = all.clone().filter(|&&it| it == value).count() as f64 / all.count() as f64;
        let bits = (0.5 - 0.5 * share.log2()) * grids.len() as f64 + 0.3 * (sizes.len() - 1) as f64;
        (grids.iter().all(|it| of(it) == Some(value) && it.len() > 2) && evidence.believes(bits))
            .then_some((cell, value))
    };
    cells.into_iter().take(sizes.len()).filter_map(pinned).collect()
}

/// An earlier value that each array adds up to, or a round number.
pub fn sum(arrays: &[Observed<'_>], scope: &[Value], evidence: &mut Evidence) -> Option<String> {
    let sums: Vec<Int> = arrays.iter().map(|it| it.integers().sum()).collect();
    let is_sum = |&at: &usize| {
        scope[at].is_integer && arrays.iter().zip(&sums).all(|(it, &sum)| it.scope[at] == Some(sum))
    };
    let is_round =
        sums.len() > 1 && sums.iter().all(|&it| it == sums[0] && it >= 100 && it == round_up(it));
    let name = (0..scope.len())
        .find(is_sum)
        .map(|at| scope[at].name.clone())
        .or(is_round.then(|| sums[0].to_string()))?;
    let telling = arrays.iter().filter(|it| different(it.integers()).len() > 1).count();
    evidence.believes(2.5 * telling as f64).then(|| format!("sum = {name}"))
}

pub fn parity(seen: &[Int], bits_each: f64, evidence: &mut Evidence) -> Option<String> {
    let is_same = seen.iter().all(|it| (it ^ seen[0]) & 1 == 0);
    // People like round numbers.
    let telling = seen.iter().filter(|&it| it % 10 != 0).count();
    (is_same && evidence.believes(bits_each * telling as f64 - 0.3))
        .then(|| if seen[0] & 1 == 1 { "odd" } else { "even" }.to_owned())
}

pub fn primes(seen: &[Int], evidence: &mut Evidence) -> Option<String> {
    // One in `ln n` is a prime, and the smallest numbers are what people pick anyway.
    let bits: f64 = seen.iter().filter(|&&it| it > 7).map(|&it| (it as f64).ln().log2()).sum();
    (seen.iter().all(|&it| Sequence::Primes.has(it)) && evidence.believes(bits - 1.5))
        .then(|| "prime".to_owned())
}

/// Whether each of the rows is sorted, and distinct among so many `choices`.
pub fn order(rows: &[Vec<Int>], choices: Int, evidence: &mut Evidence) -> Vec<String> {
    // A sample of 1 2 3 4 5 only shows that its author was in a hurry.
    let is_counting = |row: &Vec<Int>| row.windows(3).all(|it| it[2] - it[1] == it[1] - it[0]);
    let ways = |row: &Vec<Int>| {
        (2..=different(row.iter()).len()).map(|it| (it as f64).log2()).sum::<f64>()
    };
    let bits: f64 = rows
        .iter()
        .map(|row| if is_counting(row) { ways(row).min(1.0) } else { ways(row) - 1.0 })
        .sum();
    let mut rules = Vec::new();
    if rows.iter().all(|row| row.is_sorted()) && evidence.believes(bits) {
        rules.push("sorted".to_owned());
    } else if rows.iter().all(|row| row.iter().rev().is_sorted()) && evidence.believes(bits - 1.0) {
        rules.push("descending".to_owned());
    }
    let pairs: usize = rows.iter().map(|row| row.len() * row.len().saturating_sub(1) / 2).sum();
    let bits = if pairs > 0 {
        (pairs as f64 / 2.0).min(0.2)
            + pairs as f64 / choices as f64
            + if rules.is_empty() { 0.0 } else { 2.0 }
    } else {
        0.0
    };
    if rows.iter().all(|row| different(row.iter()).len() == row.len()) && evidence.believes(bits) {
        rules.push("distinct".to_owned());
    }
    rules
}

pub fn is_permutation(row: &[Int], least: Int) -> bool {
    different(row.iter().copied()).into_iter().eq((least..).take(row.len()))
}

pub fn are_permutations(lines: &[Observed<'_>]) -> bool {
    lines.iter().any(|it| it.cells.len() > 2)
        && lines.iter().all(|it| {
            let row: Vec<_> = it.integers().collect();
            row.len() == it.cells.len() && is_permutation(&row, 1)
        })
}

/// A permutation, or the parents of a tree.
pub fn numbering(
    rows: &[Vec<Int>],
    least: Int,
    size: &str,
    evidence: &mut Evidence,
) -> Option<String> {
    let from = [" from 0", ""].get(usize::try_from(least).ok()?)?;

    let bits: f64 =
        rows.iter().map(|row| row.len() as f64 * if row.is_sorted() { 0.3 } else { 1.0 }).sum();
    if rows.iter().all(|row| is_permutation(row, least)) && evidence.believes(bits - 0.5) {
        return Some(format!("permutation{from}"));
    }
    let is_parents = |row: &Vec<Int>| row.iter().zip(least..).all(|(&parent, most)| parent <= most);
    (size.ends_with("-1") && rows.iter().all(is_parents) && evidence.believes(4.0))
        .then(|| format!("parents{from}"))
}

pub fn is_symmetric<T: Ord>(matrices: &[Vec<T>], evidence: &mut Evidence) -> bool {
    let holds = |cells: &Vec<T>, side: usize| {
        (0..cells.len()).all(|at| cells[at] == cells[at % side * side + at / side])
    };
    let pairs: usize = matrices
        .iter()
        .filter(|it| different(it.iter()).len() > 1)
        .map(|it| (it.len() - it.len().isqrt()) / 2)
        .sum();
    matrices.iter().all(|it| holds(it, it.len().isqrt())) && evidence.believes(0.8 * pairs as f64)
}

/// Whether square matrices have this value all along their diagonals.
pub fn has_diagonal<T: PartialEq>(matrices: &[Vec<T>], value: T, evidence: &mut Evidence) -> bool {
    let mut cells = matrices.iter().flat_map(|it| it.iter().step_by(it.len().isqrt() + 1));
    let (all, count) = (matrices.iter().flatten(), cells.clone().count());
    let others = all.clone().filter(|&it| *it == value).count().saturating_sub(count);
    let chance = (others + 1) as f64 / (all.count() - count + 2) as f64;
    cells.all(|it| *it == value) && evidence.believes(-chance.log2() * count as f64)
}

/// The values that every grid has equally often and seldom, as it does a start or a goal.
pub fn rare<T: Copy + PartialEq>(
    grids: impl Iterator<Item = impl Iterator<Item = T> + Clone> + Clone,
    values: &[T],
    evidence: &mut Evidence,
) -> Vec<(T, usize)> {
    let cells: usize = grids.clone().map(Iterator::count).sum();
    let counted = |&value: &T| {
        let [times] =
            different(grids.clone().map(|grid| grid.filter(|&it| it == value).count()))[..]
        else {
            return None;
        };
        let bits = (cells as f64).log2() + grids.clone().count() as f64
            - if times == 1 { 1.0 } else { 4.5 };
        (times <= 2 && evidence.believes(bits)).then_some((value, times))
    };
    values.iter().filter_map(counted).take(values.len().saturating_sub(1).min(4)).collect()
}
