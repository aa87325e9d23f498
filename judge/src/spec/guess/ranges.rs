//! How far numbers may go: up to a number, or up to an earlier value.

use super::{
    Width,
    draft::{Limit, Values},
    layout::Count,
    observed::{Evidence, Observed, Value, different, tokens},
};
use crate::spec::Int;

/// The narrowest guess need not go below a size as small as this.
const SMALL_SIZE: Int = 12;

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
    if number * 10 >= round_up(number) * 9 && number > 5 { round_up(number) } else { number }
}

/// Enough for a product to overflow, then for a sum, and then for the value itself.
fn wide_values(evidence: &Evidence) -> Int {
    match evidence.width {
        Width::Widest => Int::pow(10, 18),
        Width::Wider => Int::pow(10, 9),
        _ => 100_000,
    }
}

pub fn size_range(least: Int, most: Int, place: Place<'_>, evidence: &Evidence) -> (Int, Int) {
    let narrow = if evidence.least_range == 0 { SMALL_SIZE } else { 5 };
    let floor = if place.has_tree || place.count.is_none() { 2 } else { 1 };
    let min = least.min(evidence.by_width([narrow, floor, floor]));
    let usual = round_up(most.max(10));
    let unknown = if evidence.width == Width::Widest { 1000 } else { 100 };
    let wide = evidence.largest_size.unwrap_or(unknown).max(usual);
    match place.count {
        Some(Count::PowerOfTwo(..)) => (min, most.max(evidence.by_width([3, 4, 8]))),
        _ => {
            (min, evidence.by_width([near_round(most).max(evidence.least_range / 2), usual, wide]))
        }
    }
}

/// From the different values among `count`.
pub fn range(seen: &[Int], count: usize, evidence: &Evidence) -> (Int, Int) {
    let (least, most) = (seen.first().copied().unwrap_or(1), seen.last().copied().unwrap_or(1));
    let is_whole = most - least < 10
        && count as Int > (most - least + 1) * evidence.by_width([1, 2, 3])
        && (most <= 4 || most == 9);
    if is_whole && (least < most || count > 4) && evidence.least_range < 10 {
        return (least, if evidence.width == Width::Widest { 9 } else { most });
    }
    let usual = round_up(most.max(-least).max(if evidence.least_range > 10 { 20 } else { 10 }));
    let max = evidence.by_width([
        if most > 1000 { near_round(most) } else { most.max(least.min(3) + evidence.least_range) },
        usual,
        usual.max(wide_values(evidence)),
    ]);
    let min = match least {
        -1 if most > 4 && count > 4 => -1,
        ..0 => evidence.by_width([
            if least < -1000 { -near_round(-least) } else { least },
            -usual,
            -max,
        ]),
        _ if evidence.width == Width::Widest => 0,
        // Such as years, or numbers of so many digits.
        100.. if count > 2 && least * 2 > most && evidence.width < Width::Wide => least,
        _ => least.min(evidence.by_width([
            if least * 20 < most {
                1
            } else if least > 10 {
                (most - 2 * evidence.least_range).max(3)
            } else {
                3
            },
            1,
            1,
        ])),
    };
    (min, max)
}

pub fn reals(observed: &[Observed<'_>], evidence: &Evidence) -> Option<Values> {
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

/// Whether it keeps within an earlier value that is at times below its greatest, as a code would not.
pub fn follows_a_bound(observed: &[Observed<'_>], scope: &[Value], most: Int) -> bool {
    (0..scope.len()).filter(|&at| scope[at].is_integer && !scope[at].is_round).any(|at| {
        observed.iter().all(|it| it.integers().max() <= it.scope[at])
            && observed.iter().any(|it| it.scope[at] < Some(most))
    })
}

/// The earlier value that bounds it most closely. `own` is how far it would go without one.
pub fn upper_bound(
    observed: &[Observed<'_>],
    own: Int,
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
        let may_count = value.is_size || evidence.width == Width::Narrow && !value.is_round;
        let short = Int::from(gap > 0 && *seen.first()? == 0 && may_count && !is_on_line);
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
        let is_end = place.width > 1 && place.scope.len() < place.line_start + 2;
        // What a line starts with mostly points into the first size, and not into the number of lines.
        let later = if is_end && value.is_size { 0.1 * at as f64 } else { 0.0 };
        let has_own = evidence.width == Width::Narrow && !is_single && !is_end && gap > short;
        let is_far_below = evidence.width == Width::Narrow
            && !is_end
            && observed.iter().any(|it| it.scope[at] > Some(own + own / 4 + 1));
        let name = match (has_own, is_far_below) {
            (true, _) => format!("min({name}, {})", seen.last()?),
            (_, true) if own < 3 => own.to_string(),
            (_, true) => format!("min({name}, {own})"),
            _ => name,
        };
        let is_near = has_own
            || gaps.iter().zip(observed).any(|(gap, it)| Some(gap * 2) <= it.scope[at])
            || seen.len() < 4;
        (*seen.first()? >= 0 && value.name != "T" && is_near).then(|| {
            (
                bits.min(2.5)
                    - later
                    - 0.1 * (gaps.iter().sum::<Int>() as f64 / occurrences).ln_1p(),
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

/// An earlier value of its line, or of the lone one above, that it is never below. `own` is how far it
/// would go without one.
pub fn lower_bound(
    cells: &[Observed<'_>],
    own: Int,
    place: Place<'_>,
    evidence: &mut Evidence,
) -> Option<Limit> {
    // In `x1 y1 x2 y2`, a value goes with the one two before it.
    let backs = if place.width >= 4 { [2, 1] } else { [1, 2] };
    let earlier = backs.into_iter().filter_map(|back| place.scope.len().checked_sub(back));
    let is_lone = place.width == 1 && !place.is_size && cells.len() > 1 && cells[0].round.is_none();
    let is_near = |at: usize| {
        at >= place.line_start || is_lone && at + 1 == place.line_start && !place.scope[at].is_size
    };
    // Then the two are not of one kind.
    let is_far_above = |at: usize| {
        evidence.width == Width::Narrow && cells.iter().all(|it| it.scope[at] < Some(own / 2))
    };
    let earlier: Vec<_> = earlier
        .filter(|&at| is_near(at) && place.scope[at].is_integer && !is_far_above(at))
        .collect();
    earlier.into_iter().find_map(|at| {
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
