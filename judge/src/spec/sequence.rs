//! The primes and the powers of two, to which a field's values may be confined.

use super::Int;

/// No greater number is taken for a prime, so that a product of two fits an [`Int`].
const GREATEST_PRIME: Int = i64::MAX as Int;
/// With these bases, the test of Miller and Rabin is exact up to there.
const BASES: [Int; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sequence {
    Primes,
    PowersOfTwo,
}

impl Sequence {
    pub fn has(self, number: Int) -> bool {
        match self {
            Self::Primes => is_prime(number),
            Self::PowersOfTwo => number > 0 && number.count_ones() == 1,
        }
    }

    pub fn at_most(self, number: Int) -> Option<Int> {
        match self {
            Self::Primes => (2..=number.min(GREATEST_PRIME)).rfind(|&it| is_prime(it)),
            Self::PowersOfTwo => Some(1 << number.checked_ilog2()?),
        }
    }

    pub fn at_least(self, number: Int) -> Option<Int> {
        match self {
            Self::Primes => (number.max(2)..=GREATEST_PRIME).find(|&it| is_prime(it)),
            Self::PowersOfTwo => Some(self.at_most(number - 1).map_or(1, |it| it * 2)),
        }
    }

    pub fn member(self) -> &'static str {
        match self {
            Self::Primes => "a prime",
            Self::PowersOfTwo => "a power of 2",
        }
    }
}

fn is_prime(number: Int) -> bool {
    if !(2..=GREATEST_PRIME).contains(&number) || BASES.iter().any(|it| number % it == 0) {
        return BASES.contains(&number);
    }
    let twos = (number - 1).trailing_zeros();
    let odd = (number - 1) >> twos;
    BASES.iter().all(|&base| {
        let times = |bit: u32| if odd >> bit & 1 == 1 { base } else { 1 };
        let power = (0..=odd.ilog2()).rfold(1, |it, bit| it * it % number * times(bit) % number);
        let squares = std::iter::successors(Some(power), |it| Some(it * it % number));
        power == 1 || squares.take(twos as usize).any(|it| it == number - 1)
    })
}
