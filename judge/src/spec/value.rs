//! Makes up one value of a sort.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::{Int, expr::GREATEST, rng::Rng, style::Values};

const MOST_CONSTANTS: usize = 64;

/// The whole numbers that a source spells out, such as `200005`, `1e9 + 7`, `10**9` or `1 << 20`.
pub fn constants_in(source: &str) -> Vec<Int> {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"\b(0x[\da-fA-F]+|\d+)[uUlL]*(?:(e|\s*\*\*\s*|\s*<<\s*)(\d+))?\)?(?:\s*\+\s*(\d\d?)\b)?";
        Regex::new(pattern).expect("the pattern is fixed")
    });
    let source = source.replace(['\'', '_'], "");
    let constant = |parts: regex_lite::Captures<'_>| {
        let first = parts[1]
            .strip_prefix("0x")
            .map_or_else(|| parts[1].parse(), |it| Int::from_str_radix(it, 16))
            .ok()?;
        let second = parts.get(3).map_or(Ok(0), |it| it.as_str().parse()).ok()?;
        let value = match parts.get(2).map(|it| it.as_str().trim()) {
            None => Some(first),
            Some("e") => first.checked_mul(Int::checked_pow(10, second)?),
            Some("**") => first.checked_pow(second),
            Some(_) => first.checked_mul(Int::checked_pow(2, second)?),
        };
        let value = value.filter(|it| (3..GREATEST).contains(it))?;
        Some(value + parts.get(4).and_then(|it| it.as_str().parse().ok()).unwrap_or(0))
    };
    let mut constants: Vec<_> = NUMBER.captures_iter(&source).filter_map(constant).collect();
    constants.sort_unstable();
    constants.dedup();
    constants.split_off(constants.len().saturating_sub(MOST_CONSTANTS))
}

/// What some sorts of value need to know of those before them.
pub struct History {
    constants: Vec<Int>,
    last: Int,
    sum: Int,
}

impl History {
    pub fn new(constants: Vec<Int>) -> Self {
        Self { constants, last: 0, sum: 0 }
    }

    /// `step` is 2 where only every other number is allowed.
    pub fn value(&mut self, sort: Values, range: (Int, Int), step: Int, rng: &mut Rng) -> Int {
        self.last = self.draw(sort, range, step, rng);
        self.sum = (self.sum + self.last) % GREATEST;
        self.last
    }

    fn draw(&self, sort: Values, (min, max): (Int, Int), step: Int, rng: &mut Rng) -> Int {
        let simplest = 0.clamp(min, max);
        let mut around = |centre: Int, reach: Int| {
            let reach = reach * step;
            rng.between(min.max(centre - reach), max.min(centre + reach))
        };
        match sort {
            Values::Low(reach) => around(min, reach),
            Values::High(reach) => around(max, reach),
            Values::Small(reach) => around(simplest, reach),
            Values::Extremes => rng.pick(&[min, max]),
            Values::Boundaries => {
                use Values::*;
                let sort = rng.pick(&[Extremes, Extremes, Low(1), High(1), Small(1), Uniform]);
                self.draw(sort, (min, max), step, rng)
            }
            Values::Sparse(rarity) if !rng.one_in(rarity) => simplest,
            Values::AnyMagnitude if max == simplest || min < simplest && rng.one_in(2) => {
                simplest - rng.any_magnitude(simplest - min)
            }
            Values::AnyMagnitude => simplest + rng.any_magnitude(max - simplest),
            Values::Powers => {
                let sign = if min < 0 && (max <= 0 || rng.one_in(3)) { -1 } else { 1 };
                (sign * power(if sign < 0 { -min } else { max }, rng) + off_by_one(rng))
                    .clamp(min, max)
            }
            Values::Constants if let Some(value) = self.near_constant((min, max), rng) => value,
            Values::Lattice(parts) => {
                let unit = (max.max(-min) / parts).max(1);
                let (least, most) = (min.div_euclid(unit), max.div_euclid(unit));
                (rng.between(least, most) * unit + off_by_one(rng)).clamp(min, max)
            }
            // Rounding down to the right parity would otherwise make the greatest value rare.
            Values::Uniform | Values::Sparse(_) | Values::Equal | Values::Constants => {
                rng.between(min, max + step - 1).min(max)
            }
        }
    }

    fn near_constant(&self, (min, max): (Int, Int), rng: &mut Rng) -> Option<Int> {
        let constant =
            (!self.constants.is_empty() && !rng.one_in(4)).then(|| rng.pick(&self.constants))?;
        let (rest, to_multiple) = (constant - self.last, constant - self.sum.rem_euclid(constant));
        let mut near = vec![
            constant,
            constant - 1,
            constant + 1,
            -constant,
            constant / 2,
            rest,
            rest,
            to_multiple,
            to_multiple,
        ];
        near.retain(|it| (min..=max).contains(it));
        (!near.is_empty()).then(|| rng.pick(&near))
    }
}

fn off_by_one(rng: &mut Rng) -> Int {
    rng.pick(&[0, 0, 0, 0, 0, 0, -1, 1])
}

/// Of a small base, or else a square or a cube.
fn power(max: Int, rng: &mut Rng) -> Int {
    let max = max.max(1);
    match rng.pick(&[2, 2, 3, 3, 5, 6, 7, 10, 0, 0, 1]) {
        0 => (max.isqrt() - rng.any_magnitude(max.isqrt())).pow(2),
        1 => rng.between(0, (max as f64).cbrt() as Int).pow(3),
        base => Int::pow(base, rng.between(0, max.ilog(base).into()) as u32),
    }
}
