//! The range and the rules of a field of numbers.

use super::{
    Width,
    draft::{Field, Limit, Values},
    layout::Count,
    observed::{Evidence, Observed, Value, different, runs, tokens},
};
use crate::spec::Int;

/// Where a single value stands, and what it is for.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub scope: &'a [Value],
    /// Where in the scope its own line starts, and how many single values that line has.
    pub line_start: usize,
    pub width: usize,
    pub is_size: bool,
    pub count: Option<Count>,
    pub has_tree: bool,
}

/// To the next of 1, 2 and 5 times a power of ten.
pub fn round_up(number: Int) -> Int {
    let power = Int::pow(10, number.max(1).ilog10());
    [1, 2, 5, 10].map(|it| it * power).into_iter().find(|&it| it >= number).unwrap_or(number)
}

/// A round number if one is just above.
fn near_round(number: Int) -> Int {
    if number * 5 >= round_up(number) * 4 && number > 5 { round_up(number) } else { number }
}

pub fn single(
    name: String,
    cells: &[Observed<'_>],
    place: Place<'_>,
    evidence: &mut Evidence,
) -> Option<Field> {
    if let Some(values) = reals(cells, evidence) {
        return Some(Field::new(name, values));
    }
    let seen = different(cells.iter().flat_map(Observed::integers));
    let (least, most) = (*seen.first()?, *seen.last()?);
    let is_equal = |at: usize| {
        place.scope[at].is_round && cells.iter().all(|it| it.scope[at] == it.cells[0].integer())
    };
    if let Some(at) = (0..place.scope.len())
        .find(|&at| place.scope[at].is_integer && is_equal(at) && seen.len() > 2 && place.width > 1)
    {
        let own = Limit::Written(place.scope[at].name.clone());
        return Some(Field::new(name, Values::Range(own.clone(), own)));
    }
    let (min, max) = if place.is_size {
        size_range(least, most, place, evidence)
    } else {
        range(&seen, cells.len(), evidence)
    };
    let is_code = most <= 3
        && cells.len() > 2
        && cells[0].round.is_some()
        && most < cells.len() as Int
        && evidence.width == Width::Narrow;
    let above = (!is_code).then(|| upper_bound(cells, place, evidence)).flatten();
    let below = lower_bound(cells, place, evidence);
    // A value that is counted from an earlier one needs room above it.
    let max = if below.is_some() && evidence.width != Width::Narrow { max.max(10) } else { max };
    let values =
        Values::Range(below.unwrap_or(Limit::Number(min)), above.unwrap_or(Limit::Number(max)));
    let mut field = Field { is_size: place.is_size, ..Field::new(name, values) };
    field.rules.extend(parity(&seen, if place.is_size { 0.75 } else { 0.6 }, evidence));
    if !place.is_size && place.scope.len() == place.line_start {
        let columns: Vec<Vec<_>> =
            runs(cells).map(|run| run.iter().flat_map(Observed::integers).collect()).collect();
        let mut rules = order(&columns, most - least.min(1) + 1, evidence);
        // Pairs are often listed in order, and then it matters more that none comes twice.
        rules.retain(|_| place.width != 2 || cells.len() == seen.len());
        field.rules.extend(rules);
    }
    Some(field)
}

/// `sizes` are its one or two lengths.
pub fn array(
    name: String,
    arrays: &[Observed<'_>],
    sizes: &[String],
    scope: &[Value],
    evidence: &mut Evidence,
) -> Option<Field> {
    if let Some(values) = reals(arrays, evidence) {
        return Some(Field::new(name, values));
    }
    let rows: Vec<Vec<_>> = arrays.iter().map(|it| it.integers().collect()).collect();
    let (seen, count) = (different(rows.iter().flatten().copied()), tokens(arrays).count());
    let (least, most) = (seen.first().copied().unwrap_or(1), seen.last().copied().unwrap_or(1));
    if let [size] = sizes
        && let Some(numbering) = numbering(&rows, least, size, evidence)
    {
        return Some(Field::new(name, Values::Written(numbering)));
    }
    let place = Place {
        scope,
        line_start: scope.len(),
        width: 0,
        is_size: false,
        count: None,
        has_tree: false,
    };
    let is_square = matches!(sizes, [rows, columns] if rows == columns);
    let diagonal = is_square.then(|| diagonal(arrays, evidence)).flatten();
    let has_other = |value| {
        rows.iter().flatten().filter(|&&it| it == value).count()
            > rows.iter().map(|it| it.len().isqrt()).sum()
    };
    let seen: Vec<_> =
        seen.into_iter().filter(|&it| Some(it) != diagonal || has_other(it)).collect();
    let (min, max) = range(&seen, count, evidence);
    let is_small_set = max <= most && most <= 4;
    let above =
        (!is_small_set && sizes.len() == 1).then(|| upper_bound(arrays, place, evidence)).flatten();
    let mut field =
        Field::new(name, Values::Range(Limit::Number(min), above.unwrap_or(Limit::Number(max))));
    if is_square && is_symmetric(&rows, evidence) {
        field.rules.push("symmetric".to_owned());
    } else if is_small_set && sizes.len() == 2 && diagonal.is_none() {
        let cells = rows.iter().map(|it| it.iter().copied());
        let counted = rare(cells, &seen, evidence).into_iter();
        field.rules.extend(counted.map(|(value, times)| format!("with {times} of {value}")));
    } else if diagonal.is_none() {
        if let Some(sum) = sum(arrays, scope, evidence).filter(|_| sizes.len() == 1) {
            field.rules.push(sum);
            return Some(field);
        }
        field.rules.extend(parity(&seen, 0.6, evidence));
        let mut rules = order(&rows, most - least.min(1) + 1, evidence);
        rules.retain(|it| sizes.len() == 1 || it == "distinct");
        field.rules.extend(rules);
    }
    Some(field)
}

/// Writes `l: 1..N, r: l..N` as `l r: 1..N sorted`, and finds pairs that differ or never come twice.
pub fn tie(
    mut fields: Vec<Field>,
    lines: &[Observed<'_>],
    first_column: usize,
    evidence: &mut Evidence,
) -> Vec<Field> {
    let mut columns: Vec<_> = (first_column..).take(fields.len()).collect();
    for at in (1..fields.len()).rev() {
        let (left, right) = (&fields[at - 1], &fields[at]);
        let (Values::Range(min, max), Values::Range(own_min, own_max)) =
            (&left.values, &right.values)
        else {
            continue;
        };
        if max != own_max
            || left.is_size
            || right.is_size
            || right.name.contains(' ')
            || !right.rules.is_empty()
            || !left.rules.is_empty()
        {
            continue;
        }
        let pair = |it: &Observed<'_>| {
            (it.cells[columns[at - 1]].integer(), it.cells[columns[at]].integer())
        };
        let is_new = |run: &[Observed<'_>]| different(run.iter().map(pair)).len() == run.len();
        let is_index = matches!(max, Limit::Written(_));
        let rule = match own_min {
            Limit::Written(it) if *it == left.name => "sorted",
            Limit::Written(it) if *it == format!("{}+1", left.name) => "sorted distinct",
            _ if own_min != min => continue,
            _ if is_index
                && lines.iter().map(pair).all(|(a, b)| a != b)
                && evidence.believes(1.8 + 0.3 * lines.len() as f64) =>
            {
                "distinct"
            }
            _ if fields.len() == 2
                && runs(lines).any(|it| it.len() > 2)
                && runs(lines).all(is_new)
                && evidence.believes(2.0) =>
            {
                "unique"
            }
            _ => continue,
        };
        let is_unique = rule != "unique"
            && fields.len() == 2
            && runs(lines).any(|it| it.len() > 2)
            && runs(lines).all(is_new)
            && evidence.believes(1.5);
        let right = fields.remove(at);
        columns.remove(at);
        fields[at - 1].name += &format!(" {}", right.name);
        fields[at - 1]
            .rules
            .extend([rule].into_iter().chain(is_unique.then_some("unique")).map(str::to_owned));
    }
    fields
}

fn size_range(least: Int, most: Int, place: Place<'_>, evidence: &Evidence) -> (Int, Int) {
    let floor = if place.has_tree || place.count.is_none() { 2 } else { 1 };
    let min = least.min(evidence.by_width([5, floor, floor]));
    let usual = round_up(most.max(10));
    let wide = evidence.largest_size.unwrap_or(100).max(usual);
    match place.count {
        Some(Count::PowerOfTwo(..)) => (min, most.max(evidence.by_width([3, 4, 8]))),
        _ => (
            min,
            evidence.by_width([
                near_round(most).max(min + 1).max(evidence.least_range / 2),
                usual,
                wide,
            ]),
        ),
    }
}

/// From the different values among `count`.
fn range(seen: &[Int], count: usize, evidence: &Evidence) -> (Int, Int) {
    let (least, most) = (seen.first().copied().unwrap_or(1), seen.last().copied().unwrap_or(1));
    let is_whole = most - least < 10
        && count as Int > (most - least + 1) * evidence.by_width([1, 2, 3])
        && (most <= 4 || most == 9);
    if is_whole && (least < most || count > 4) && evidence.least_range == 0 {
        return (least, most);
    }
    let usual = round_up(most.max(-least).max(if evidence.least_range > 10 { 20 } else { 10 }));
    let max = evidence.by_width([
        most.max(least.min(3) + evidence.least_range),
        usual,
        usual.max(WIDE_VALUES),
    ]);
    let min = match least {
        -1 if most > 4 && count > 4 => -1,
        ..0 => evidence.by_width([least, -usual, -max]),
        // Such as years, or numbers of so many digits.
        100.. if count > 2 && least * 2 > most && evidence.width != Width::Wide => least,
        _ => least.min(evidence.by_width([
            if least > 10 && evidence.least_range == 0 { least } else { 3 },
            1,
            1,
        ])),
    };
    (min, max)
}

const WIDE_VALUES: Int = 1_000_000;

fn reals(observed: &[Observed<'_>], evidence: &Evidence) -> Option<Values> {
    let decimals = tokens(observed).filter_map(|it| it.decimals()).max().filter(|&it| it > 0)?;
    let values = tokens(observed).filter_map(|it| it.text.parse::<f64>().ok());
    let (least, most) = (values.clone().fold(f64::MAX, f64::min), values.fold(f64::MIN, f64::max));
    let reach = most.max(-least).ceil() as Int;
    let max =
        if evidence.width == Width::Narrow || reach <= 1 { reach } else { round_up(reach.max(10)) };
    let min = if least < 0.0 { -max as f64 } else { least.min(1.0) };
    Some(Values::Range(
        Limit::Written(format!("{min:.decimals$}")),
        Limit::Written(max.max(1).to_string()),
    ))
}

/// The earlier value that bounds it most closely.
fn upper_bound(
    observed: &[Observed<'_>],
    place: Place<'_>,
    evidence: &mut Evidence,
) -> Option<Limit> {
    let seen = different(observed.iter().flat_map(Observed::integers));
    let is_single = observed.iter().all(|it| it.round.is_none()) && place.width > 0;
    let candidate = |(at, value): (usize, &Value)| {
        let gaps = observed.iter().filter_map(|it| Some((it.scope[at], it.integers().max()?)));
        let gaps: Vec<_> = gaps
            .map(|(bound, most)| Some(bound? - most).filter(|&it| it >= 0))
            .collect::<Option<_>>()?;
        let (gap, is_on_line) = (*gaps.iter().min()?, at >= place.line_start);
        // Counted from 0, it stops one short.
        let short = Int::from(gap > 0 && *seen.first()? == 0 && value.is_size && !is_on_line);
        let touches = f64::from(u8::from(gap == short));
        let (occurrences, values) = (gaps.len() as f64, seen.len() as f64);
        let bits = match (place.is_size, value.is_size) {
            _ if value.is_round => 0.3 * values + touches - 1.5,
            (true, true) if is_on_line => 0.7 * occurrences + 0.3,
            (true, _) => 0.5 * occurrences + 0.5,
            (false, true) if is_single || is_on_line => 3.0 + occurrences,
            (false, true)
                if place.width > 1 || place.width > 0 && place.line_start < place.scope.len() =>
            {
                3.0 + 0.3 * values + touches
            }
            (false, true) => 0.8 + 0.3 * values + touches,
            (false, false) if is_on_line && is_single => 0.9 + occurrences,
            (false, false) if is_on_line => 0.55 * occurrences - 0.5,
            (false, false) => 1.2 + 0.2 * values + touches,
        };
        let name = if short > 0 { format!("{}-1", value.name) } else { value.name.clone() };
        let name = if gap > 0 && is_on_line && evidence.width == Width::Narrow {
            format!("{}-1", value.name)
        } else {
            name
        };
        // Values that never come near it may have a lower bound of their own.
        let has_own = evidence.width == Width::Narrow && !is_single && gap > 1;
        let name = if has_own { format!("min({name}, {})", seen.last()?) } else { name };
        let is_near = has_own
            || gaps.iter().zip(observed).any(|(gap, it)| Some(gap * 2) <= it.scope[at])
            || seen.len() < 4;
        (*seen.first()? >= 0 && value.name != "T" && is_near).then(|| {
            (
                bits.min(2.5) - 0.1 * (gaps.iter().sum::<Int>() as f64 / occurrences).ln_1p(),
                bits,
                name,
            )
        })
    };
    let candidates =
        place.scope.iter().enumerate().filter(|it| it.1.is_integer).filter_map(candidate);
    // Of those that are well shown, the closest is the likeliest to keep the others too.
    let (_, bits, name) =
        candidates.reduce(|best, next| if next.0 > best.0 { next } else { best })?;
    evidence.believes(bits).then_some(Limit::Written(name))
}

/// An earlier value of its line that it is never below.
fn lower_bound(cells: &[Observed<'_>], place: Place<'_>, evidence: &mut Evidence) -> Option<Limit> {
    // In `x1 y1 x2 y2`, a value goes with the one two before it.
    let backs = if place.width >= 4 { [2, 1] } else { [1, 2] };
    let earlier = backs.into_iter().filter_map(|back| place.scope.len().checked_sub(back));
    earlier.filter(|&at| at >= place.line_start && place.scope[at].is_integer).find_map(|at| {
        let gaps = cells.iter().map(|it| Some(it.cells[0].integer()? - it.scope[at]?));
        let gap = gaps.min()?.filter(|&it| it >= 0)?;
        let is_alike = !place.is_size && !place.scope[at].is_size;
        let prior = if is_alike && place.width == 2 {
            1.2
        } else if is_alike {
            0.3
        } else {
            0.0
        };
        let name = &place.scope[at].name;
        let written = if gap > 0 && is_alike { format!("{name}+1") } else { name.clone() };
        evidence
            .believes(prior + 0.8 * cells.len() as f64 - if is_alike { 0.0 } else { 0.6 })
            .then_some(Limit::Written(written))
    })
}

/// An earlier value that each array adds up to, or a round number.
fn sum(arrays: &[Observed<'_>], scope: &[Value], evidence: &mut Evidence) -> Option<String> {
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

fn parity(seen: &[Int], bits_each: f64, evidence: &mut Evidence) -> Option<String> {
    let is_same = seen.iter().all(|it| (it ^ seen[0]) & 1 == 0);
    // People like round numbers.
    let telling = seen.iter().filter(|&it| it % 10 != 0).count();
    (is_same && evidence.believes(bits_each * telling as f64 - 0.3))
        .then(|| if seen[0] & 1 == 1 { "odd" } else { "even" }.to_owned())
}

/// Whether each of the rows is sorted, and distinct among so many `choices`.
fn order(rows: &[Vec<Int>], choices: Int, evidence: &mut Evidence) -> Vec<String> {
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
        (pairs as f64 / 2.0).min(1.0)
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

/// A permutation, or the parents of a tree.
fn numbering(rows: &[Vec<Int>], least: Int, size: &str, evidence: &mut Evidence) -> Option<String> {
    let from = [" from 0", ""].get(usize::try_from(least).ok()?)?;
    let is_permutation =
        |row: &Vec<Int>| different(row.iter().copied()).into_iter().eq((least..).take(row.len()));
    let bits: f64 =
        rows.iter().map(|row| row.len() as f64 * if row.is_sorted() { 0.3 } else { 1.0 }).sum();
    if rows.iter().all(is_permutation) && evidence.believes(bits - 0.5) {
        return Some(format!("permutation{from}"));
    }
    let is_parents = |row: &Vec<Int>| row.iter().zip(least..).all(|(&parent, most)| parent <= most);
    (size.ends_with("-1") && rows.iter().all(is_parents) && evidence.believes(4.0))
        .then(|| format!("parents{from}"))
}

fn is_symmetric(matrices: &[Vec<Int>], evidence: &mut Evidence) -> bool {
    let holds = |cells: &Vec<Int>, side: usize| {
        (0..cells.len()).all(|at| cells[at] == cells[at % side * side + at / side])
    };
    let pairs: usize = matrices
        .iter()
        .filter(|it| different(it.iter()).len() > 1)
        .map(|it| (it.len() - it.len().isqrt()) / 2)
        .sum();
    matrices.iter().all(|it| holds(it, it.len().isqrt())) && evidence.believes(0.8 * pairs as f64)
}

pub fn diagonal(matrices: &[Observed<'_>], evidence: &mut Evidence) -> Option<Int> {
    let cells = matrices.iter().flat_map(|it| it.cells.iter().step_by(it.cells.len().isqrt() + 1));
    let count = cells.clone().count();
    let zeros = tokens(matrices).filter(|it| it.text == "0").count()
        - count.min(tokens(matrices).filter(|it| it.text == "0").count());
    let chance = (zeros as f64 + 1.0) / (tokens(matrices).count() - count + 2) as f64;
    (cells.into_iter().all(|it| it.text == "0") && evidence.believes(-chance.log2() * count as f64))
        .then_some(0)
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
