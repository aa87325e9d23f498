//! Improves a guess by asking the problem's validator: drops the rules that it does not need, and
//! moves each bound as far as it allows.

use anyhow::Result;

use super::draft::{Draft, Field, Limit, Values};
use crate::spec::{Int, Shape, Spec, bisect::last_that_holds};

pub type Validator<'a> = &'a dyn Fn(&[u8]) -> Result<bool>;

const PROBES: [(Shape, u64); 9] = [
    (Shape::Largest, 0),
    (Shape::Highest, 0),
    (Shape::Lowest, 0),
    (Shape::Smallest, 0),
    (Shape::Small, 1),
    (Shape::Small, 2),
    (Shape::Small, 3),
    (Shape::Small, 4),
    (Shape::Small, 5),
];
/// Sizes are asked about only up to here, since each question is an input of that size.
const LARGEST_SIZE: Int = 200_000;

/// Which of the probes are valid.
pub fn valid_probes(spec: &Spec, validator: Validator<'_>) -> Result<Vec<(Shape, u64)>> {
    let is_valid = |&(shape, seed): &(Shape, u64)| {
        spec.generate(shape, seed).map_or(Ok(false), |it| validator(&it))
    };
    let verdicts = PROBES.iter().map(is_valid).collect::<Result<Vec<_>>>()?;
    Ok(PROBES.into_iter().zip(verdicts).filter(|it| it.1).map(|it| it.0).collect())
}

pub fn is_whole(valid: &[(Shape, u64)]) -> bool {
    valid.len() == PROBES.len()
}

/// A change is kept if the probes that were `valid` still are, and `read` still takes the draft.
pub fn refine(
    mut draft: Draft,
    valid: &[(Shape, u64)],
    read: &dyn Fn(&Draft) -> Option<Spec>,
    validator: Validator<'_>,
) -> Result<Draft> {
    let holds = |draft: &Draft, probes: &[(Shape, u64)]| {
        let Some(spec) = read(draft).filter(|_| !probes.is_empty()) else { return Ok(false) };
        let fails = |&(shape, seed): &(Shape, u64)| {
            spec.generate(shape, seed).map_or(Ok(false), |it| validator(&it)).map(|it| !it)
        };
        probes
            .iter()
            .map(fails)
            .find(|it| !matches!(it, Ok(false)))
            .map_or(Ok(true), |it| it.map(|_| false))
    };
    let mut places: Vec<_> = (0..draft.0.len())
        .flat_map(|line| (0..draft.0[line].fields.len()).map(move |at| (line, at)))
        .collect();
    // The other fields' rules may hold a size down.
    places.sort_by_key(|&(line, at)| draft.0[line].fields[at].is_size);
    let changed = |draft: &Draft, (line, at): (usize, usize), change: &dyn Fn(&mut Field)| {
        let mut draft = draft.clone();
        change(&mut draft.0[line].fields[at]);
        draft
    };
    let bounds: Vec<Int> = (1..=9)
        .flat_map(|power| [1, 2, 3, 5].map(|it| it * Int::pow(10, power)))
        .chain([10, 12, 15, 18].map(|it| Int::pow(10, it)))
        .collect();
    let mut sizes = Vec::new();
    for &place in &places {
        let field = draft.0[place.0].fields[place.1].clone();
        for rule in field.rules.iter().chain(&field.pins).filter(|it| !it.starts_with("from")) {
            let without = changed(&draft, place, &|it| {
                [&mut it.rules, &mut it.pins]
                    .into_iter()
                    .for_each(|all| all.retain(|other| other != rule))
            });
            draft = if holds(&without, valid)? { without } else { draft };
        }
        let Values::Range(min, max) = &field.values else { continue };
        let set = |draft: &Draft, side: usize, limit: Int| {
            changed(draft, place, &|it| {
                if let Values::Range(min, max) = &mut it.values {
                    *[min, max][side] = Limit::Number(limit);
                }
            })
        };
        if matches!(min, Limit::Written(it) if it.contains('.')) {
            continue;
        }
        let above = |it: &Int| {
            !matches!(max, Limit::Number(max) if max >= it)
                && (!field.is_size || *it <= LARGEST_SIZE)
        };
        let ladder: Vec<_> = bounds.iter().copied().filter(above).collect();
        // Sizes are tried one at a time, while the others are still small.
        let probes = if field.is_size { &valid[..1] } else { valid };
        let top = farthest(&ladder, |limit| holds(&set(&draft, 1, limit), probes))?;
        match top {
            Some(top) if field.is_size => sizes.push((place, top)),
            Some(top) => draft = set(&draft, 1, top),
            None => {}
        }
        // A bound that later lines keep the input from reaching would pass untested.
        let smallest = |limit| {
            read(&set(&draft, 0, limit)).and_then(|it| it.generate(Shape::Smallest, 0).ok())
        };
        let lower =
            [Some(3), Some(2), Some(1), Some(0), top.filter(|_| !field.is_size).map(|it| -it)]
                .into_iter()
                .flatten();
        let ladder: Vec<_> =
            lower.filter(|it| !matches!(min, Limit::Number(min) if min <= it)).collect();
        if valid.iter().any(|it| it.0 == Shape::Smallest)
            && let Some(bottom) = farthest(&ladder, |limit| {
                Ok(smallest(limit) != smallest(limit + 1) && holds(&set(&draft, 0, limit), valid)?)
            })?
        {
            draft = set(&draft, 0, bottom);
        }
    }
    for (place, top) in sizes {
        draft = changed(&draft, place, &|it| {
            if let Values::Range(_, max) = &mut it.values {
                *max = Limit::Number(top);
            }
        });
    }
    Ok(draft)
}

fn farthest(ladder: &[Int], holds: impl Fn(Int) -> Result<bool>) -> Result<Option<Int>> {
    let at = last_that_holds((-1, ladder.len() as Int - 1), |at| holds(ladder[at as usize]))?;
    Ok(usize::try_from(at).ok().map(|at| ladder[at]))
}
