//! The few lines around a difference, cut so that both sides can be diffed.
//!
//! Long lines are cut by counting tokens, not characters. The rows of a table then show the same
//! columns, and a token of another length does not push its neighbours out of one side's view.

use std::collections::VecDeque;

use bstr::ByteSlice;
use memchr::{memchr, memchr_iter, memrchr_iter};

use super::{
    excerpt::first_characters,
    scan::Texts,
    spacing::is_space,
    stream::{Stream, is_continuation},
};
use crate::{
    model::{Diff, Excerpt, ExcerptLine},
    text,
};

const LINES_BEFORE: u64 = 2;
const LINES_AFTER: u64 = 3;
/// Texts of up to so many lines, and bytes, are shown whole.
const WHOLE: (u64, usize) = (20, 4096);
/// Sides whose differing lines are this close start at the same line.
const DRIFT: u64 = 2;
/// In characters.
const WIDTH: usize = 100;
/// The bytes kept before the difference on a long line.
const LEAD: u64 = 50;
/// The most bytes given up so that a cut falls between tokens.
const SLACK: usize = 30;

/// `trim` drops whitespace at the ends of lines and of the text, where it is not the fault.
pub fn diff(texts: &mut Texts, expected: u64, actual: u64, trim: bool) -> Diff {
    let mut wanted = Focus::find(&mut texts.expected, expected);
    let mut got = Focus::find(&mut texts.actual, actual);
    if wanted.fits && got.fits {
        (wanted.cut, got.cut) = Default::default();
    } else if wanted.place.tokens == got.place.tokens {
        let later = wanted.cut.max(got.cut);
        wanted.cut = later.min(wanted.place);
        got.cut = later.min(got.place);
    }
    let near = wanted.line.abs_diff(got.line) <= DRIFT;
    let is_short = is_short(&mut texts.expected) && is_short(&mut texts.actual);
    let shown = |own: u64, other: u64| {
        let (low, high) = if near { (own.min(other), own.max(other)) } else { (own, own) };
        let around = (low.saturating_sub(LINES_BEFORE).max(1), high + LINES_AFTER);
        if is_short { (1, WHOLE.0 + 1) } else { around }
    };
    let mut expected = Side::read(&mut texts.expected, &wanted, shown(wanted.line, got.line), trim);
    let mut actual = Side::read(&mut texts.actual, &got, shown(got.line, wanted.line), trim);
    for (left, right) in expected.rows.iter_mut().zip(&mut actual.rows) {
        left.end_with(right);
        right.end_with(left);
    }
    Diff { line: got.line, column: got.column, expected: expected.into(), actual: actual.into() }
}

fn is_short(stream: &mut Stream) -> bool {
    stream.seek(0);
    let lines = stream.bytes_while(|_| true).take(WHOLE.1).filter(|&byte| byte == b'\n').count();
    lines as u64 <= WHOLE.0 && stream.peek().is_none()
}

/// A place in a line that means the same in other lines: so many bytes after the start of its
/// n-th token, where 0 is the indentation.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Position {
    tokens: u64,
    bytes: u64,
}

/// Walks from the start of a line until `stop` holds or the line ends. Gives that place, and the
/// number of characters before it.
fn walk(stream: &mut Stream, mut stop: impl FnMut(Position, u64) -> bool) -> (Position, u64) {
    let (mut place, mut characters, mut after_space) = (Position::default(), 0, true);
    loop {
        let offset = stream.offset();
        let chunk = stream.chunk();
        let end = chunk.iter().zip(offset..).position(|(&byte, offset)| {
            if after_space && !is_space(byte) {
                place = Position { tokens: place.tokens + 1, bytes: 0 };
            }
            if byte == b'\n' || stop(place, offset) {
                return true;
            }
            after_space = is_space(byte);
            place.bytes += 1;
            characters += u64::from(!is_continuation(byte));
            false
        });
        let length = chunk.len();
        stream.advance(end.unwrap_or(length));
        if end.is_some() || length == 0 {
            return (place, characters);
        }
    }
}

/// Where one side differs.
struct Focus {
    line: u64,
    column: u64,
    place: Position,
    /// The offsets of its line and of a few before, the latest last.
    line_starts: VecDeque<u64>,
    /// Its line is short enough to be shown whole.
    fits: bool,
    /// Where the window starts in each line.
    cut: Position,
}

impl Focus {
    fn find(stream: &mut Stream, offset: u64) -> Self {
        let (line, line_starts) = count_lines(stream, offset);
        let start = line_starts.back().copied().unwrap_or(0);
        stream.seek(start);
        let fits = !Row::read(stream, false, false).cut_end;
        stream.seek(start);
        let earliest = offset.saturating_sub(LEAD);
        let mut cut = None;
        let (place, characters) = walk(stream, |place, at| {
            if at >= earliest && (place.bytes == 0 || at >= earliest + SLACK as u64) {
                cut.get_or_insert(place);
            }
            at >= offset
        });
        let cut = cut.unwrap_or_default();
        Self { line, column: characters + 1, place, line_starts, fits, cut }
    }
}

/// The number of the line that holds `offset`, and where the last few lines up to it start.
fn count_lines(stream: &mut Stream, offset: u64) -> (u64, VecDeque<u64>) {
    const KEPT: usize = (LINES_BEFORE + DRIFT + 1) as usize;
    let (mut line, mut starts) = (1, VecDeque::from([0]));
    stream.seek(0);
    loop {
        let base = stream.offset();
        let chunk = stream.chunk();
        let chunk = &chunk[..(offset - base).min(chunk.len() as u64) as usize];
        if chunk.is_empty() {
            return (line, starts);
        }
        line += memchr_iter(b'\n', chunk).count() as u64;
        let latest: Vec<_> = memrchr_iter(b'\n', chunk).take(KEPT).collect();
        starts.extend(latest.iter().rev().map(|&feed| base + feed as u64 + 1));
        starts.drain(..starts.len().saturating_sub(KEPT));
        let length = chunk.len();
        stream.advance(length);
    }
}

struct Side {
    first_line: u64,
    rows: Vec<Row>,
    more: bool,
}

impl Side {
    fn read(stream: &mut Stream, focus: &Focus, (first, last): (u64, u64), trim: bool) -> Self {
        let starts = &focus.line_starts;
        stream.seek(if first == 1 {
            0
        } else {
            starts[starts.len() - 1 - (focus.line - first) as usize]
        });
        let mut rows = Vec::new();
        for line in first..=last {
            if stream.peek().is_none() {
                break;
            }
            let start = stream.offset();
            walk(stream, |place, _| place >= focus.cut);
            // A neighbour that ends before the cut is shown from its start.
            if line != focus.line && stream.peek().is_none_or(|byte| byte == b'\n') {
                stream.seek(start);
            }
            let cut_start = stream.offset() > start;
            rows.push(Row::read(stream, cut_start, trim));
            stream.skip_to(|chunk| memchr(b'\n', chunk));
            stream.next_if(|_| true);
        }
        if trim {
            stream.skip_gap();
        }
        let more = stream.peek().is_some();
        while trim && !more && rows.pop_if(|row| row.is_blank()).is_some() {}
        Self { first_line: first, rows, more }
    }
}

impl From<Side> for Excerpt {
    fn from(side: Side) -> Self {
        let line = |Row { bytes, cut_start, cut_end }| ExcerptLine {
            text: text::visible(bytes),
            cut_start,
            cut_end,
        };
        let lines = side.rows.into_iter().map(line).collect();
        Self { first_line: side.first_line, lines, more: side.more }
    }
}

struct Row {
    bytes: Vec<u8>,
    cut_start: bool,
    cut_end: bool,
}

impl Row {
    /// Leaves the stream in the same line.
    fn read(stream: &mut Stream, cut_start: bool, trim: bool) -> Self {
        if cut_start {
            stream.finish_character();
        }
        let start = stream.offset();
        let mut bytes: Vec<_> = stream.bytes_while(|b| b != b'\n').take(4 * WIDTH + 1).collect();
        let mut length = first_characters(&bytes, WIDTH).len();
        stream.seek(start + length as u64);
        if trim {
            stream.skip_to_line_end();
        }
        let cut_end = stream.peek().is_some_and(|byte| byte != b'\n');
        if cut_end {
            length = token_ends(&bytes)
                .take_while(|&end| end <= length)
                .last()
                .filter(|end| end + SLACK >= length)
                .unwrap_or(length);
        } else if trim {
            length = bytes[..length].trim_end_with(|c| u8::try_from(c).is_ok_and(is_space)).len();
        }
        bytes.truncate(length);
        Self { bytes, cut_start, cut_end }
    }

    fn is_blank(&self) -> bool {
        self.bytes.is_empty() && !self.cut_start && !self.cut_end
    }

    /// Shows no more tokens than the other side has room for, if that costs little.
    fn end_with(&mut self, other: &Self) {
        let end = token_ends(&self.bytes).nth(token_ends(&other.bytes).count());
        if let Some(end) = end
            && self.cut_end
            && other.cut_end
            && end + SLACK >= self.bytes.len()
        {
            self.bytes.truncate(end);
        }
    }
}

/// The end of each token that whitespace follows.
fn token_ends(bytes: &[u8]) -> impl Iterator<Item = usize> {
    (1..bytes.len()).filter(|&end| !is_space(bytes[end - 1]) && is_space(bytes[end]))
}
