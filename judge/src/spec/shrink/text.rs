//! Shrinks an input that has no spec, by guessing which numbers count which lines and tokens.
//! Many guesses are invalid, so the oracle must run a validator.

use anyhow::Result;
use bstr::ByteSlice;

use super::search::{Candidate, Cut, Oracle, Search, Weight};
use crate::spec::Int;

type Token = Vec<u8>;
type Lines = Vec<Vec<Token>>;
type TextSearch<'a, 'o> = Search<'a, 'o, Lines>;

/// A line, and a token in it.
type TokenAt = (usize, usize);

/// How many numbers are tried as counts, and how many tokens are shrunk one by one.
const MOST_COUNTS: usize = 8;
const MOST_SINGLES: usize = 64;

/// What a number is taken to count.
#[derive(Clone, Copy)]
enum Counted {
    /// The tokens or characters of each later line that has that many, or the rest of its own line.
    Columns,
    /// The lines from this far below it, and the columns too if they match.
    Rows(usize),
    /// Those lines, whatever their length.
    LinesOnly(usize),
    LastLines,
    /// Test cases of this many lines.
    Blocks(usize),
}

/// The smallest input found that the oracle accepts as valid and still failing.
pub fn shrink_text(input: &[u8], oracle: &mut Oracle) -> Result<Vec<u8>> {
    let (parsed, weight) = read(input);
    let weigh = |text: &[u8]| Some(read(text));
    let search = Search::new(Candidate { text: input.to_vec(), parsed, weight }, &weigh, oracle);
    let passes = |search: &mut TextSearch| {
        cut_counted(search);
        lower_numbers(search);
        simplify_words(search);
    };
    search.run(passes, delete_uncounted)
}

fn read(text: &[u8]) -> (Lines, Weight) {
    let tokens = |line: &[u8]| line.fields_with(|c| c == ' ').map(<[u8]>::to_vec).collect();
    let lines: Lines = text.lines().map(tokens).collect();
    let count = lines.len() + lines.iter().flatten().count();
    let rank = |token: &Token| token.iter().map(|&byte| Int::from(rank(byte))).sum::<Int>();
    let size =
        lines.iter().flatten().map(|token| number(token).map_or_else(|| rank(token), Int::abs));
    let weight = [count as Int, text.len() as Int, size.sum()];
    (lines, weight)
}

fn write(lines: &Lines) -> Option<Vec<u8>> {
    Some(lines.iter().flat_map(|line| bstr::join(" ", line).into_iter().chain(*b"\n")).collect())
}

/// Lower for a simpler character.
fn rank(byte: u8) -> u8 {
    if byte == b'.' { 0 } else { byte }
}

/// `None` for a word, and for digits such as 0110 that are more likely a string.
fn number(token: &[u8]) -> Option<Int> {
    let is_padded = matches!(token, [b'0', _, ..]);
    token.to_str().ok()?.parse::<i64>().ok().filter(|_| !is_padded).map(Int::from)
}

fn places(lines: &Lines) -> impl Iterator<Item = (TokenAt, &Token)> {
    let rows = lines.iter().enumerate();
    rows.flat_map(|(row, line)| line.iter().enumerate().map(move |(at, token)| ((row, at), token)))
}

fn numbers(lines: &Lines) -> impl Iterator<Item = (TokenAt, Int)> {
    places(lines).filter_map(|(place, token)| Some((place, number(token)?)))
}

fn with(lines: &Lines, changed: impl IntoIterator<Item = (TokenAt, Int)>) -> Option<Vec<u8>> {
    let mut lines = lines.clone();
    for ((row, at), value) in changed {
        lines[row][at] = value.to_string().into_bytes();
    }
    write(&lines)
}

fn cut_counted(search: &mut TextSearch) {
    use Counted::*;
    let ways = [Rows(1), Columns, LinesOnly(1), LastLines, Rows(2), Blocks(2), Blocks(3)];
    for nth in 0..MOST_COUNTS {
        let (best, most) = (search.best.clone(), search.best.text.len() as Int);
        let may_count = |&((row, at), value): &(TokenAt, Int)| {
            let line = &best.parsed[row];
            (1..most).contains(&value)
                && (line.len() <= 4 || at == 0 && value + 1 == line.len() as Int)
        };
        let Some((place, _)) = numbers(&best.parsed).filter(may_count).nth(nth) else { return };
        let count = |lines: &Lines| number(&lines[place.0][place.1]).unwrap_or(0) as usize;
        search.sweep(count, &ways, |lines, run, counted| {
            let run = Cut::new(run, count(lines));
            cut(lines, place, (run, run), counted)
        });
        let window = |lines: &Lines, cuts| cut(lines, place, cuts, Rows(1));
        while search.attempt(Cut::windows(count(&search.best.parsed)), window).is_some() {}
    }
}

fn cut(
    lines: &Lines,
    (row, at): TokenAt,
    (rows, columns): (Cut, Cut),
    counted: Counted,
) -> Option<Vec<u8>> {
    let count = rows.of;
    let (first, height) = match counted {
        Counted::Columns => (lines.len(), 0),
        Counted::Rows(below) | Counted::LinesOnly(below) => (row + below, 1),
        Counted::LastLines => (lines.len().checked_sub(count).filter(|&first| first > row)?, 1),
        Counted::Blocks(height) => (row + 1, height),
    };
    if first + count * height > lines.len() {
        return None;
    }
    let keeps = |line: usize| line < first || rows.keeps((line - first) / height);
    let kept = lines.iter().enumerate().filter(|line| keeps(line.0));
    let mut edited: Lines = kept.map(|line| line.1.clone()).collect();
    if matches!(counted, Counted::Columns | Counted::Rows(_)) {
        if edited[row].len() == at + 1 + count {
            let rest = edited[row].split_off(at + 1);
            edited[row].extend(columns.apply(rest));
        }
        for line in &mut edited[row + 1..] {
            match &mut line[..] {
                [word] if word.len() == count => *word = columns.apply(word.drain(..)).collect(),
                tokens if tokens.len() == count => *line = columns.apply(line.drain(..)).collect(),
                _ => {}
            }
        }
    }
    if edited == *lines {
        return None;
    }
    with(&edited, [((row, at), (count - rows.length) as Int)])
}

fn lower_numbers(search: &mut TextSearch) {
    for floor in [0, 1] {
        // The first number is nearly always a count, which would spoil every run that it is in.
        let above = |lines: &Lines| -> Vec<TokenAt> {
            numbers(lines)
                .skip(1)
                .filter(|found| found.1.abs() > floor)
                .map(|found| found.0)
                .collect()
        };
        search.sweep(
            |lines| above(lines).len(),
            &[()],
            |lines, run, ()| with(lines, above(lines)[run].iter().map(|&place| (place, floor))),
        );
    }
    let singles = numbers(&search.best.parsed).filter(|found| found.1 != 0).take(MOST_SINGLES);
    for (place, value) in singles.collect::<Vec<_>>() {
        // Bisection takes an invalid number for one that passes, so it keeps to the same parity.
        let sized = |lines: &Lines, size: Int| with(lines, [(place, size * value.signum())]);
        search.lower(value.abs() / 2, |lines, half| sized(lines, half * 2 + (value & 1)));
        let size = number(&search.best.parsed[place.0][place.1]).map_or(0, Int::abs);
        search.attempt([0, 1, size - 1].into_iter().filter(|&less| less >= 0), sized);
    }
}

/// Turns the characters of words into the simplest one that the input has.
fn simplify_words(search: &mut TextSearch) {
    let characters = |lines: &Lines| -> Vec<(TokenAt, usize, u8)> {
        let words = places(lines).filter(|(_, token)| number(token).is_none());
        let spell = |(place, word): (TokenAt, &Token)| {
            word.iter().enumerate().map(|(at, &byte)| (place, at, byte)).collect::<Vec<_>>()
        };
        words.flat_map(spell).collect()
    };
    let bytes = characters(&search.best.parsed).into_iter().map(|found| found.2);
    let Some(simplest) = bytes.min_by_key(|&byte| rank(byte)) else { return };
    let others = |lines: &Lines| -> Vec<_> {
        characters(lines).into_iter().filter(|found| found.2 != simplest).collect()
    };
    search.sweep(
        |lines| others(lines).len(),
        &[()],
        |lines, run, ()| {
            let mut edited = lines.clone();
            others(lines)[run]
                .iter()
                .for_each(|&((row, token), at, _)| edited[row][token][at] = simplest);
            write(&edited)
        },
    );
}

/// Deletes lines, tokens and characters that no number counts.
fn delete_uncounted(search: &mut TextSearch) {
    search.sweep(Vec::len, &[()], |lines, run, ()| {
        write(&Cut::new(run, lines.len()).apply(lines).cloned().collect())
    });
    for row in 0..search.best.parsed.len().min(MOST_COUNTS) {
        search.sweep(
            |lines| lines[row].len(),
            &[()],
            |lines, run, ()| {
                let mut edited = lines.clone();
                edited[row].drain(run);
                write(&edited)
            },
        );
    }
    let is_word = |token: &Token| number(token).is_none();
    let words = places(&search.best.parsed).filter(|found| is_word(found.1)).map(|found| found.0);
    for (row, at) in words.take(MOST_COUNTS).collect::<Vec<_>>() {
        let length =
            |lines: &Lines| lines.get(row).and_then(|line| line.get(at)).map_or(0, Vec::len);
        search.sweep(length, &[()], |lines, run, ()| {
            let mut edited = lines.clone();
            edited[row][at].drain(run);
            write(&edited)
        });
    }
}
