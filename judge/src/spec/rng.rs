//! SplitMix64. It is spelled out here because generated cases must never change, and no crate
//! promises that of its ranges and shuffles.

use super::Int;

#[derive(Clone, Debug)]
pub struct Rng(u64);

impl Rng {
    pub fn new(seed: u64, stream: u64) -> Rng {
        Rng(Rng(Rng(seed).next() ^ stream).next())
    }

    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ (mixed >> 31)
    }

    /// Both ends included.
    pub fn between(&mut self, min: Int, max: Int) -> Int {
        let (choices, bits) = ((max - min + 1) as u128, u128::from(self.next()));
        min + match choices >> 48 {
            0 => (bits * choices) >> 64,
            _ => (bits << 64 | u128::from(self.next())) % choices,
        } as Int
    }

    /// From 0 to `max`, with every number of digits equally likely.
    pub fn any_magnitude(&mut self, max: Int) -> Int {
        let bits = self.between(0, Int::from(Int::BITS - max.leading_zeros()));
        self.between((1 << bits) / 2, max.min((1 << bits) - 1))
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.between(0, count as Int - 1) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
