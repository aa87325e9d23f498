//! Finds the first difference. `skim` covers most of each buffer; the steps here take one gap and
//! one token at a time, however many buffers these span.

use std::io;

use super::{
    Rules, number, skim,
    spacing::{Spacing, is_space},
    stream::{Seekable, Stream},
};

pub struct Texts<'a> {
    pub expected: Stream<'a>,
    pub actual: Stream<'a>,
}

#[derive(Clone, Copy, Debug)]
pub struct Difference {
    pub kind: Kind,
    /// The offset in each text: of a token's start, or of the byte where two gaps part.
    pub expected: u64,
    pub actual: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Gap,
    /// The tokens differ after this many bytes.
    Token {
        common: u64,
    },
    /// The output has no more tokens.
    Missing,
    /// The answer has no more tokens.
    Extra,
}

impl<'a> Texts<'a> {
    pub fn new(expected: &'a mut dyn Seekable, actual: &'a mut dyn Seekable) -> io::Result<Self> {
        Ok(Self { expected: Stream::new(expected)?, actual: Stream::new(actual)? })
    }

    /// Reports any failure to read so far.
    pub fn check(&mut self) -> io::Result<()> {
        self.expected.check().and(self.actual.check())
    }

    /// Gaps are held to `spacing`, whatever the layout in `rules`.
    pub fn first_difference(
        &mut self,
        rules: &Rules,
        spacing: Spacing,
    ) -> io::Result<Option<Difference>> {
        self.seek((0, 0));
        let difference = self.scan(rules, spacing);
        self.check().map(|()| difference)
    }

    fn scan(&mut self, rules: &Rules, spacing: Spacing) -> Option<Difference> {
        loop {
            self.advance_by(|expected, actual| skim::matching(rules, spacing, expected, actual));
            let gaps = self.offsets();
            let parting = self.pass_gaps(spacing);
            let tokens = self.offsets();
            let (kind, (expected, actual)) = match (self.expected.peek(), self.actual.peek()) {
                (None, None) => (Kind::Gap, parting.filter(|_| spacing == Spacing::Exact)?),
                (Some(_), None) => (Kind::Missing, (tokens.0, self.last_shared_place(gaps).1)),
                (None, Some(_)) => (Kind::Extra, (self.last_shared_place(gaps).0, tokens.1)),
                (Some(_), Some(_)) => match parting {
                    Some(parting) => (Kind::Gap, parting),
                    None => match self.pass_tokens(rules) {
                        Some(common) => (Kind::Token { common }, tokens),
                        None => continue,
                    },
                },
            };
            return Some(Difference { kind, expected, actual });
        }
    }

    /// Moves past both gaps, and says where they part if they do.
    fn pass_gaps(&mut self, spacing: Spacing) -> Option<(u64, u64)> {
        let start = self.offsets();
        let parting = spacing
            .difference(self.expected.bytes_while(is_space), self.actual.bytes_while(is_space));
        self.expected.skip_gap();
        self.actual.skip_gap();
        parting.map(|(expected, actual)| (start.0 + expected, start.1 + actual))
    }

    /// Where a text that has run out should have gone on: a short last line is blamed on that
    /// line, and not on the nothing after its line feed.
    fn last_shared_place(&mut self, gaps: (u64, u64)) -> (u64, u64) {
        self.seek(gaps);
        self.pass_gaps(Spacing::Lines).unwrap_or(self.offsets())
    }

    /// Moves past both tokens if they match. If not, says how many bytes they have in common.
    fn pass_tokens(&mut self, rules: &Rules) -> Option<u64> {
        let start = self.offsets();
        while self.advance_by(|expected, actual| {
            let common = common_token_bytes(rules, expected, actual);
            (common, common)
        }) {}
        if !self.expected.in_token() && !self.actual.in_token() {
            return None;
        }
        let common = self.expected.offset() - start.0;
        let close = rules.tolerance.is_some_and(|tolerance| {
            self.seek(start);
            let numbers = number::read(&mut self.expected).zip(number::read(&mut self.actual));
            numbers.is_some_and(|(expected, actual)| tolerance.allows(expected, actual))
        });
        (!close).then_some(common)
    }

    /// Moves by what `measure` makes of the current chunks, and says whether that was anything.
    fn advance_by(&mut self, measure: impl Fn(&[u8], &[u8]) -> (usize, usize)) -> bool {
        let (expected, actual) = measure(self.expected.chunk(), self.actual.chunk());
        self.expected.advance(expected);
        self.actual.advance(actual);
        expected + actual > 0
    }

    fn offsets(&self) -> (u64, u64) {
        (self.expected.offset(), self.actual.offset())
    }

    fn seek(&mut self, (expected, actual): (u64, u64)) {
        self.expected.seek(expected);
        self.actual.seek(actual);
    }
}

fn common_token_bytes(rules: &Rules, expected: &[u8], actual: &[u8]) -> usize {
    // A piece at a time, and with no early exit inside a piece, so that it is vectorised.
    const PIECE: usize = 128;
    let pieces = expected.as_chunks::<PIECE>().0.iter().zip(actual.as_chunks::<PIECE>().0);
    let unbroken = |piece: &[u8]| piece.iter().fold(true, |all, &byte| all & (byte > b' '));
    let bulk = PIECE * pieces.take_while(|(a, b)| a == b && unbroken(*a)).count();
    let same = |(&a, b): (&u8, &u8)| {
        !is_space(a) && (a == *b || (rules.ignore_case && a.eq_ignore_ascii_case(b)))
    };
    bulk + expected[bulk..].iter().zip(&actual[bulk..]).take_while(|&pair| same(pair)).count()
}
