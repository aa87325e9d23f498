//! When two gaps of whitespace count as the same.

use std::iter;

use super::Layout;

/// C's `isspace`. Unlike `u8::is_ascii_whitespace`, it includes the vertical tab.
#[inline]
pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

#[inline]
pub fn gap_end(bytes: &[u8]) -> Option<usize> {
    bytes.iter().position(|&byte| !is_space(byte))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spacing {
    Any,
    Exact,
    /// Carriage returns and whatever precedes a line feed are ignored.
    Lines,
    /// One space before a line feed is ignored.
    OneTrailingSpace,
    LineFeedIsSpace,
}

/// Stands for whatever follows a gap.
const END: u8 = 0;

impl Spacing {
    /// An output is laid out well when one of these holds for all of its gaps.
    pub fn accepted_by(layout: Layout) -> &'static [Self] {
        match layout {
            Layout::Lines => &[Self::Lines],
            Layout::Tokens => &[Self::Any],
            Layout::Exact => &[Self::Exact],
            Layout::Boj => &[Self::OneTrailingSpace, Self::LineFeedIsSpace],
        }
    }

    /// How far into each gap they first differ.
    #[inline]
    pub fn difference(
        self,
        expected: impl Iterator<Item = u8>,
        actual: impl Iterator<Item = u8>,
    ) -> Option<(u64, u64)> {
        if self == Self::Any {
            return None;
        }
        let (mut expected, mut actual) = (Gap::new(expected), Gap::new(actual));
        loop {
            let (wanted_at, wanted) = expected.next(self);
            let (got_at, got) = actual.next(self);
            if wanted == END && got == END {
                return None;
            }
            let same = wanted == got
                || (self == Self::Lines && expected.ends_line(wanted) && actual.ends_line(got));
            if !same {
                return Some((wanted_at, got_at));
            }
        }
    }
}

struct Gap<I: Iterator> {
    bytes: iter::Peekable<I>,
    taken: u64,
}

impl<I: Iterator<Item = u8>> Gap<I> {
    fn new(bytes: I) -> Self {
        Self { bytes: bytes.peekable(), taken: 0 }
    }

    /// The next byte that counts, as `spacing` reads it, and its offset.
    #[inline]
    fn next(&mut self, spacing: Spacing) -> (u64, u8) {
        loop {
            let offset = self.taken;
            self.taken += 1;
            match (spacing, self.bytes.next().unwrap_or(END)) {
                (Spacing::Lines, b'\r') => {}
                (Spacing::OneTrailingSpace, b' ') if self.bytes.peek() == Some(&b'\n') => {}
                (Spacing::LineFeedIsSpace, b'\n') => return (offset, b' '),
                (_, byte) => return (offset, byte),
            }
        }
    }

    /// Moves past the line feed at or after the `current` byte, if the gap has one.
    #[inline]
    fn ends_line(&mut self, mut current: u8) -> bool {
        while !matches!(current, b'\n' | END) {
            current = self.next(Spacing::Exact).1;
        }
        current == b'\n'
    }
}
