//! A field of numbers: a single one, an array or a matrix.

use super::{
    Width,
    draft::{Field, Limit, Values},
    observed::{Evidence, Observed, Value, different, runs, tokens},
    ranges::{Place, follows_a_bound, lower_bound, range, reals, size_range, upper_bound},
    rules::{
        corners, has_diagonal, is_permutation, is_symmetric, numbering, order, parity, primes,
        rare, sum,
    },
};
use crate::spec::Int;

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
    // Of two equal values, either may be the one that counts, so they stay equal.
    let is_twin = |&at: &usize| {
        place.scope[at].is_size != place.is_size
            && place.scope[at].is_integer
            && most > 1
            && cells.iter().all(|it| it.round.is_none() && it.scope[at] == it.cells[0].integer())
    };
    if let Some(at) = (place.line_start..place.scope.len()).find(is_twin) {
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
        && (cells[0].round.is_some() || cells.len() > 5)
        && most < cells.len() as Int
        && evidence.width == Width::Narrow
        && !follows_a_bound(cells, place.scope, most);
    let above = (!is_code).then(|| upper_bound(cells, max, place, evidence)).flatten();
    let below = lower_bound(cells, min, place, evidence);
    // A value that is counted from an earlier one needs room above it.
    let max = if below.is_some() && evidence.width != Width::Narrow { max.max(10) } else { max };
    // An index may be the first, whatever the inputs happen to show.
    let min = if above.is_some() && !place.is_size && cells[0].round.is_some() {
        min.min(1)
    } else {
        min
    };
    let values =
        Values::Range(below.unwrap_or(Limit::Number(min)), above.unwrap_or(Limit::Number(max)));
    let mut field = Field { is_size: place.is_size, ..Field::new(name, values) };
    let bits_each = if place.is_size { 0.75 } else { 0.6 };
    field.rules.extend(primes(&seen, evidence).or_else(|| parity(&seen, bits_each, evidence)));
    if seen == [-1, 1] && evidence.believes(cells.len() as f64) {
        field.rules = vec!["except 0".to_owned()];
    }
    if !place.is_size && place.scope.len() == place.line_start {
        let columns: Vec<Vec<_>> =
            runs(cells).map(|run| run.iter().flat_map(Observed::integers).collect()).collect();
        let mut rules = order(&columns, most - least.min(1) + 1, evidence);
        let are_distinct = columns.iter().all(|it| different(it).len() == it.len());
        // Pairs are often listed in order, and then it matters more that none comes twice.
        rules.retain(|_| place.width != 2 || are_distinct);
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
    let diagonal = (is_square && has_diagonal(&rows, 0, evidence)).then_some(0);
    let has_other = |value| {
        rows.iter().flatten().filter(|&&it| it == value).count()
            > rows.iter().map(|it| it.len().isqrt()).sum()
    };
    let seen: Vec<_> =
        seen.into_iter().filter(|&it| Some(it) != diagonal || has_other(it)).collect();
    let (min, max) = range(&seen, count, evidence);
    let is_small_set = max <= most && most <= 4;
    let above = (sizes.len() == 1 && (!is_small_set || follows_a_bound(arrays, scope, most)))
        .then(|| upper_bound(arrays, max, place, evidence))
        .flatten();
    let numbers_cells =
        sizes.len() == 2 && rows.iter().all(|it| it.len() > 3 && is_permutation(it, 1));
    let above = above
        .or_else(|| numbers_cells.then(|| Limit::Written(format!("{}*{}", sizes[0], sizes[1]))));
    let mut field =
        Field::new(name, Values::Range(Limit::Number(min), above.unwrap_or(Limit::Number(max))));
    field.pins.extend(diagonal.map(|value| format!("[r][r] = {value}")));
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
        field.rules.extend(primes(&seen, evidence).or_else(|| parity(&seen, 0.6, evidence)));
        let mut rules = order(&rows, most - least.min(1) + 1, evidence);
        rules.retain(|it| sizes.len() == 1 || it == "distinct");
        field.rules.extend(rules);
    }
    let may_pin = field.pins.is_empty() && field.rules.iter().all(|it| it.starts_with("with"));
    let corners = if may_pin && (is_small_set || least <= 0) {
        corners(&rows, sizes, evidence)
    } else {
        Vec::new()
    };
    field.pins.extend(
        corners.into_iter().filter(|it| it.1 <= 1).map(|(cell, value)| format!("{cell} = {value}")),
    );
    Some(field)
}
