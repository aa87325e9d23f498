//! Two values side by side on a line: in order, never equal, or never the same pair twice.

use super::{
    draft::{Field, Limit, Values},
    observed::{Evidence, Observed, different, runs},
};

/// Writes `l: 1..N, r: l..N` as `l r: 1..N sorted`. The fields are those from `first_column` on.
pub fn tie(
    mut fields: Vec<Field>,
    lines: &[Observed<'_>],
    first_column: usize,
    evidence: &mut Evidence,
) -> Vec<Field> {
    let is_lone_pair = fields.len() == 2;
    for at in (1..fields.len()).rev() {
        let pair = |it: &Observed<'_>| [at - 1, at].map(|at| it.cells[first_column + at].integer());
        let is_new = |run: &[Observed<'_>]| different(run.iter().map(pair)).len() == run.len();
        let (left, right) = (fields[at - 1].clone(), &mut fields[at]);
        let (Values::Range(min, max), Values::Range(own_min, own_max)) =
            (&left.values, &right.values)
        else {
            continue;
        };
        if right.is_size
            || right.name.contains(' ')
            || !right.rules.is_empty()
            || pair(&lines[0]).contains(&None)
        {
            continue;
        }
        let are_indexes = matches!((max, own_max), (Limit::Written(_), Limit::Written(_)));
        let differ = are_indexes
            && lines.iter().map(pair).all(|[a, b]| a != b)
            && evidence.believes(1.8 + 0.3 * lines.len() as f64);
        let is_unique = is_lone_pair
            && runs(lines).any(|it| it.len() > 2)
            && runs(lines).all(is_new)
            && evidence.believes(2.0);
        let is_from = |suffix: &str| *own_min == Limit::Written(format!("{}{suffix}", left.name));
        let order = match () {
            _ if left.is_size || !left.rules.is_empty() => None,
            _ if max == own_max && is_from("") => Some(("sorted", left.values.clone())),
            _ if max == own_max && is_from("+1") => Some(("sorted distinct", left.values.clone())),
            _ if (min, max) == (own_min, own_max) => {
                Some((if differ { "distinct" } else { "" }, left.values.clone()))
            }
            // Coordinates share a range.
            _ => match (min, max, own_min, own_max) {
                (&Limit::Number(a), &Limit::Number(b), &Limit::Number(c), &Limit::Number(d))
                    if is_unique && b.max(d) <= 3 * b.min(d) =>
                {
                    Some(("", Values::Range(Limit::Number(a.min(c)), Limit::Number(b.max(d)))))
                }
                _ => None,
            },
        };
        match order.filter(|(rule, _)| !rule.is_empty() || is_unique) {
            Some((rule, values)) => {
                let rules = rule
                    .split_whitespace()
                    .chain(is_unique.then_some("unique"))
                    .map(str::to_owned)
                    .collect();
                let name = format!("{} {}", left.name, fields.remove(at).name);
                fields[at - 1] = Field { rules, ..Field::new(name, values) };
            }
            None if differ && matches!(own_min, Limit::Number(_)) => {
                right.rules.push(format!("except {}", left.name))
            }
            None if is_unique => right.rules.push(format!("unique per {}", left.name)),
            None => {}
        }
    }
    fields
}
