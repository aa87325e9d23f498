//! Learns which inputs a brute force can answer, and how long to wait for it.
//!
//! An input is summed up by a few numbers, its `Scale`. One on which the brute force was slow or
//! failed is put down to those numbers that no quick input has matched, and stands for all inputs
//! that go as far in them. Such inputs are still tried, but only for a share of the time.

use std::{array, collections::BTreeMap, time::Duration};

use bstr::ByteSlice;

/// How many of the numbers at the start of an input are told apart.
pub const FIRST_NUMBERS: usize = 3;
const MEASURES: usize = FIRST_NUMBERS + 2;

/// Slow answers and failures may take this much, and then this share of the time.
const HEAD_START: Duration = Duration::from_millis(300);
const SHARE: f64 = 0.25;

/// How many values an input has, its first numbers and its greatest one, all without their signs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Scale(pub [u64; MEASURES]);

impl Scale {
    pub fn of(input: &[u8]) -> Self {
        let mut scale = [0; MEASURES];
        for (index, token) in input.fields_with(|it| it.is_ascii_whitespace()).enumerate() {
            let number = token.to_str().ok().and_then(|it| it.parse().ok()).map(i64::unsigned_abs);
            scale[0] += if number.is_some() { 1 } else { token.len() as u64 };
            for at in (index < FIRST_NUMBERS).then_some(index + 1).into_iter().chain([MEASURES - 1])
            {
                scale[at] = scale[at].max(number.unwrap_or(0));
            }
        }
        Self(scale)
    }

    pub fn values(self) -> u64 {
        self.0[0]
    }

    pub fn first_numbers(&self) -> &[u64] {
        &self.0[1..=FIRST_NUMBERS]
    }

    pub fn greatest(self, other: Self) -> Self {
        Self(array::from_fn(|at| self.0[at].max(other.0[at])))
    }

    /// Two steps for each doubling.
    fn steps(self) -> [u32; MEASURES] {
        self.0.map(|it| (u128::from(it).pow(2) + 1).ilog2())
    }
}

#[derive(Default)]
pub struct Reach {
    fastest: Option<Duration>,
    /// For each measure, a bit for each step at which an answer came quickly.
    quick: [u128; MEASURES],
    /// The longest that it took, or was waited for, at each of these steps.
    costly: BTreeMap<[u32; MEASURES], Duration>,
    spent: Duration,
    /// Where its answers stop meaning anything: a measure, and the least input that is past it.
    ends: Vec<(usize, Scale)>,
}

impl Reach {
    /// What any program may take: its start, and reading the input.
    fn quick_time(&self, scale: Scale) -> Duration {
        self.fastest.map_or(HEAD_START, |it| it * 2)
            + Duration::from_micros(10_000 + 4 * scale.values())
    }

    pub fn least_patience(&self, scale: Scale) -> Duration {
        self.quick_time(scale) * 2
    }

    /// None if nothing like this input has been costly.
    pub fn expected_cost(&self, scale: Scale) -> Option<Duration> {
        let steps = scale.steps();
        let is_like = |costly: &[u32; MEASURES]| {
            let is_suspect = |&at: &usize| self.quick[at] >> costly[at] & 1 == 0;
            let goes_as_far = |at: usize| steps[at] >= costly[at];
            let is_cleared = |at: usize| {
                (self.quick[at] >> costly[at]).trailing_zeros() <= steps[at] - costly[at]
            };
            match (0..MEASURES).any(|at| is_suspect(&at)) {
                true => {
                    (0..MEASURES).filter(is_suspect).all(|at| goes_as_far(at) && !is_cleared(at))
                }
                // Only its numbers together are too much.
                false => (0..MEASURES).all(goes_as_far),
            }
        };
        self.costly.iter().filter(|(costly, _)| is_like(costly)).map(|(_, &cost)| cost).max()
    }

    /// How long to wait for an answer, at most `limit`, or None if it is not worth asking now.
    /// `elapsed` is the time that all workers together have had.
    pub fn patience(&self, scale: Scale, elapsed: Duration, limit: Duration) -> Option<Duration> {
        let least = self.least_patience(scale).min(limit);
        // Until it has answered something, there is nothing better to spend the time on.
        let allowed = self.fastest.map_or(Duration::MAX, |_| HEAD_START + elapsed.mul_f64(SHARE));
        match self.expected_cost(scale) {
            _ if self.is_beyond(scale) => None,
            None => Some(least),
            Some(cost) => (self.spent < allowed && cost < limit)
                .then(|| (cost * 2).min(allowed / 2).clamp(least, limit)),
        }
    }

    pub fn record(&mut self, scale: Scale, time: Duration, answered: bool) {
        if answered {
            self.fastest = Some(self.fastest.map_or(time, |fastest| fastest.min(time)));
        }
        if answered && time <= self.quick_time(scale) {
            self.quick.iter_mut().zip(scale.steps()).for_each(|(quick, step)| *quick |= 1 << step);
        } else {
            let cost = self.costly.entry(scale.steps()).or_default();
            (*cost, self.spent) = (time.max(*cost), self.spent + time);
        }
    }

    /// Whether the brute force was too slow on all the inputs just below one that it answered at
    /// once. Then it has not done the work, as when `1 << n` wraps around at 31, which no sanitizer
    /// objects to; and it is not asked again from there on.
    pub fn rules_out(&mut self, scale: Scale, trials: &Trials) -> bool {
        let is_end = |&at: &usize| {
            let below = trials
                .0
                .iter()
                .filter(|(it, _)| it.0[..at] == scale.0[..at] && it.0[at] < scale.0[at]);
            let nearest = below.clone().map(|(it, _)| it.0[at]).max();
            nearest.is_some() && below.filter(|(it, _)| Some(it.0[at]) == nearest).all(|it| it.1)
        };
        let end = (0..=FIRST_NUMBERS).find(is_end);
        self.ends.extend(end.map(|at| (at, scale)));
        end.is_some()
    }

    pub fn is_beyond(&self, scale: Scale) -> bool {
        self.ends.iter().any(|&(at, end)| scale.0[..at] == end.0[..at] && scale.0[at] >= end.0[at])
    }

    /// The same doubt, for an input that was not reached by shrinking.
    pub fn took_longer_on_less(&self, scale: Scale, time: Duration) -> bool {
        let is_less = |steps: &[u32; MEASURES]| steps[0] < scale.steps()[0];
        self.is_beyond(scale)
            || self.costly.iter().any(|(steps, &cost)| {
                is_less(steps) && cost > self.least_patience(scale).max(time * 3)
            })
    }
}

/// The candidates of one shrinking, each with whether the brute force was too slow for it.
#[derive(Default)]
pub struct Trials(Vec<(Scale, bool)>);

impl Trials {
    pub fn record(&mut self, scale: Scale, was_too_slow: bool) {
        self.0.push((scale, was_too_slow));
    }

    /// It has been too slow, and twice, on all others as long as this one that start as it does.
    pub fn is_hopeless(&self, scale: Scale) -> bool {
        let mut alike = self.0.iter().filter(|(it, _)| it.0[..2] == scale.0[..2]);
        alike.clone().count() > 1 && alike.all(|it| it.1)
    }
}
