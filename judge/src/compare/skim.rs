//! The fast path: passes over whatever plainly matches in two buffers. It never rejects; what it
//! cannot settle, such as a token that runs off a buffer, is left to `scan`.
//!
//! Identical bytes are skipped without being split into tokens. Only where the buffers part does it
//! step back to the start of that gap or token, and apply the rules to that one piece.

use super::{
    Rules, number,
    spacing::{Spacing, gap_end, is_space},
};

/// How many bytes of each buffer match. They start and end at the edge of a token on both sides.
pub fn matching(rules: &Rules, spacing: Spacing, expected: &[u8], actual: &[u8]) -> (usize, usize) {
    let (mut wanted, mut got) = (expected, actual);
    loop {
        let same = &wanted[..common_prefix(wanted, got)];
        let token_start = same.len() - same.iter().rev().take_while(|&&b| !is_space(b)).count();
        let spaces =
            wanted.get(same.len()).zip(got.get(same.len())).map(|(&a, &b)| [a, b].map(is_space));
        let (start, in_gap) = match spaces {
            Some([true, true]) => (gap_start(same), true),
            Some([true, false] | [false, true]) if token_start == same.len() => {
                (gap_start(same), true)
            }
            Some(_) => (token_start, false),
            None => (gap_start(&same[..token_start]), true),
        };
        (wanted, got) = (&wanted[start..], &got[start..]);
        let piece = match spaces {
            None => None,
            Some(_) if in_gap => matching_gap(spacing, wanted, got),
            Some(_) => matching_token(rules, wanted, got, same.len() - start),
        };
        let Some((wanted_length, got_length)) = piece else {
            return (expected.len() - wanted.len(), actual.len() - got.len());
        };
        (wanted, got) = (&wanted[wanted_length..], &got[got_length..]);
    }
}

/// Where the whitespace that ends `bytes` starts.
#[inline]
fn gap_start(bytes: &[u8]) -> usize {
    bytes.iter().rposition(|&byte| !is_space(byte)).map_or(0, |last| last + 1)
}

#[inline]
fn matching_gap(spacing: Spacing, expected: &[u8], actual: &[u8]) -> Option<(usize, usize)> {
    let (wanted, got) = (&expected[..gap_end(expected)?], &actual[..gap_end(actual)?]);
    let same = spacing.difference(wanted.iter().copied(), got.iter().copied()).is_none();
    same.then_some((wanted.len(), got.len()))
}

#[inline]
fn matching_token(
    rules: &Rules,
    expected: &[u8],
    actual: &[u8],
    common: usize,
) -> Option<(usize, usize)> {
    if let Some(lengths) =
        rules.tolerance.and_then(|tolerance| tolerance.agrees_in_decimals(expected, actual, common))
    {
        return Some(lengths);
    }
    if let Some(tolerance) = rules.tolerance
        && let Some((wanted, wanted_length)) = number::parse(expected)
    {
        let (got, got_length) = number::parse(actual)?;
        return tolerance.allows(wanted, got).then_some((wanted_length, got_length));
    }
    let (wanted, got) = (&expected[..token_end(expected)?], &actual[..token_end(actual)?]);
    (rules.ignore_case && wanted.eq_ignore_ascii_case(got)).then_some((wanted.len(), got.len()))
}

#[inline]
fn token_end(bytes: &[u8]) -> Option<usize> {
    bytes.iter().position(|&byte| is_space(byte))
}

/// Tries a word at a time, as a difference is often near, and whole blocks once it is not.
#[inline]
fn common_prefix(left: &[u8], right: &[u8]) -> usize {
    const BLOCK: usize = 256;
    let mut length = 0;
    while let (Some(a), Some(b)) = (left[length..].first_chunk(), right[length..].first_chunk()) {
        let unequal = u64::from_le_bytes(*a) ^ u64::from_le_bytes(*b);
        if unequal != 0 {
            return length + unequal.trailing_zeros() as usize / 8;
        }
        length += 8;
        if length == 32 {
            let [a, b] = [left, right].map(|bytes| bytes[length..].as_chunks::<BLOCK>().0.iter());
            length += BLOCK * a.zip(b).take_while(|(a, b)| a == b).count();
        }
    }
    length + left[length..].iter().zip(&right[length..]).take_while(|(a, b)| a == b).count()
}
