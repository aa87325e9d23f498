//! What kind of input to make up: how large, and with what sort of values.

use serde::{Deserialize, Serialize};

use super::{Int, graph::Skeleton, rng::Rng};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Shape {
    /// The least sizes and the least values.
    Smallest,
    /// The greatest sizes, with random values.
    Largest,
    /// The greatest sizes and the least values.
    Lowest,
    /// The greatest sizes and the greatest values.
    Highest,
    /// The greatest sizes, with each value at one of its bounds.
    Extremes,
    /// Random sizes and values.
    Random,
    /// Small random sizes, with random values.
    Small,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sizes {
    /// At most this much above the least.
    Within(Int),
    /// Up to about the square root of the greatest.
    Medium,
    /// Up to an eighth of the greatest.
    Large,
    /// At or next to a power or one of the constants, and at most a few thousand.
    Notable,
    Any,
    Greatest,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Values {
    Uniform,
    /// At most this far from the least value, from the greatest, or from zero.
    Low(Int),
    High(Int),
    Small(Int),
    Extremes,
    /// At or next to a bound or zero, mixed with others.
    Boundaries,
    /// The simplest value, but for one in so many.
    Sparse(usize),
    AnyMagnitude,
    /// One random value throughout an array.
    Equal,
    /// Powers and their neighbours.
    Powers,
    /// The constants of the programs, their neighbours, and values that add up to them.
    Constants,
    /// Multiples of the greatest value over this, and now and then one off: points that are exactly
    /// or nearly in line, or circles that nearly touch.
    Lattice(Int),
}

#[derive(Clone, Debug)]
pub struct Style {
    pub rng: Rng,
    pub sizes: Sizes,
    /// `None` gives each field a sort of its own.
    pub values: Option<Values>,
    pub skeleton: Skeleton,
    /// Whether the cases share a total evenly, or the first takes all that it can.
    pub shares_evenly: bool,
    /// Whether to favour some characters and kinds of line, and to sort some arrays.
    pub is_skewed: bool,
    /// The numbers in the sources of the programs under test.
    pub constants: Vec<Int>,
}

impl Style {
    pub fn of_shape(shape: Shape, seed: u64) -> Style {
        let (sizes, values, skeleton) = match shape {
            Shape::Smallest => (Sizes::Within(0), Values::Low(0), Skeleton::Star),
            Shape::Largest => (Sizes::Greatest, Values::Uniform, Skeleton::Random),
            Shape::Lowest => (Sizes::Greatest, Values::Low(0), Skeleton::Star),
            Shape::Highest => (Sizes::Greatest, Values::High(0), Skeleton::Path),
            Shape::Extremes => (Sizes::Greatest, Values::Extremes, Skeleton::Binary),
            Shape::Random => (Sizes::Any, Values::Uniform, Skeleton::Random),
            Shape::Small => (Sizes::Within(8), Values::Uniform, Skeleton::Random),
        };
        let shares_evenly = matches!(shape, Shape::Extremes | Shape::Random);
        let rng = Rng::new(seed, 0);
        Style {
            rng,
            sizes,
            values: Some(values),
            skeleton,
            shares_evenly,
            is_skewed: false,
            constants: Vec::new(),
        }
    }

    /// Three of the largest inputs come early enough for a slow language to meet them within
    /// seconds. After that they are rare, since one costs as much as hundreds of tiny rounds.
    pub fn of_round(seed: u64, round: u64) -> Style {
        let rng = Rng::new(seed, round);
        let shaped = |shape| Style { rng: rng.clone(), ..Style::of_shape(shape, seed) };
        let sizes = match round {
            0 => return shaped(Shape::Smallest),
            70 => return shaped(Shape::Largest),
            130 => return shaped(Shape::Highest),
            190 => return shaped(Shape::Lowest),
            // Distances are longest where the graph is one path of the heaviest edges.
            _ if round % 1000 == 250 => {
                return Style { skeleton: Skeleton::Chain, ..shaped(Shape::Highest) };
            }
            _ if round.is_multiple_of(500) => Sizes::Greatest,
            _ if round % 100 == 60 => Sizes::Large,
            _ if round % 64 == 47 => Sizes::Notable,
            _ if round % 16 == 15 && round > 16 => Sizes::Medium,
            _ => Sizes::Within(Int::from(2 + round % 5 * round.min(40) / 20)),
        };
        Style::varied(sizes, rng)
    }

    pub fn varied(sizes: Sizes, mut rng: Rng) -> Style {
        use Skeleton::*;
        Style {
            sizes,
            values: rng.one_in(2).then(|| Values::any(&mut rng)),
            skeleton: rng.pick(&[
                Random, Random, Random, Random, Random, Path, Star, Binary, Deep, Grid, Cycle,
                Clique, Chain,
            ]),
            shares_evenly: rng.one_in(2),
            is_skewed: true,
            constants: Vec::new(),
            rng,
        }
    }
}

impl Values {
    pub fn any(rng: &mut Rng) -> Values {
        use Values::*;
        let (near, rarity) = (rng.pick(&[0, 1, 2, 3, 5, 10, 30, 100]), rng.pick(&[2, 4, 10]));
        let common = [Uniform, Uniform, Uniform, Boundaries, Boundaries, Small(near), Small(10)];
        let rare = [Low(near), High(near), Extremes, Sparse(rarity), AnyMagnitude, Equal];
        let notable = [Powers, Constants, Lattice(rng.pick(&[1, 2, 2, 3, 4]))];
        match rng.below(8) {
            0..3 => rng.pick(&common),
            3..6 => rng.pick(&rare),
            _ => rng.pick(&notable),
        }
    }
}
