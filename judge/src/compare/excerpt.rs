//! The start or the end of a text, cut to what fits on a screen.

use std::io::{self, BufRead, BufReader, Read};

use bstr::ByteSlice;

use crate::{
    model::{Excerpt, ExcerptLine},
    text,
};

const LINE_CHARACTERS: usize = 200;
/// Enough to fill a line and to see that it goes on.
const LINE_BYTES: u64 = 4 * LINE_CHARACTERS as u64 + 1;
/// How far [`head`] looks for the end of a long line.
const SKIP_LIMIT: u64 = 1 << 20;

/// The first `lines` lines, or fewer if one of them runs on for over a mebibyte.
pub fn head(reader: impl Read, lines: usize) -> io::Result<Excerpt> {
    let mut reader = BufReader::new(reader);
    let mut excerpt = Excerpt { first_line: 1, ..Excerpt::default() };
    while excerpt.lines.len() < lines {
        let mut line = Vec::new();
        if reader.by_ref().take(LINE_BYTES).read_until(b'\n', &mut line)? == 0 {
            break;
        }
        let ended = line.pop_if(|last| *last == b'\n').is_some();
        excerpt.lines.push(start_of(&line));
        if !ended && reader.by_ref().take(SKIP_LIMIT).skip_until(b'\n')? as u64 == SKIP_LIMIT {
            break;
        }
    }
    excerpt.more = !reader.fill_buf()?.is_empty();
    Ok(excerpt)
}

/// The last `lines` lines, less any blank ones at the end. `starts_mid_stream` says that `bytes`
/// is itself only the end of the text.
pub fn tail(bytes: &[u8], lines: usize, starts_mid_stream: bool) -> Excerpt {
    let bytes = bytes.trim_ascii_end();
    let total = if bytes.is_empty() { 0 } else { memchr::memchr_iter(b'\n', bytes).count() + 1 };
    let skipped = total.saturating_sub(lines);
    let kept = (skipped..total).rev().zip(bytes.rsplit(|&byte| byte == b'\n'));
    let show = |(index, line)| match index {
        0 if starts_mid_stream => end_of(line),
        _ => start_of(line),
    };
    let mut lines: Vec<_> = kept.map(show).collect();
    lines.reverse();
    let first_line = if starts_mid_stream { 0 } else { skipped as u64 + 1 };
    Excerpt { first_line, lines, more: false }
}

/// The first `count` characters.
pub(super) fn first_characters(bytes: &[u8], count: usize) -> &[u8] {
    bytes.char_indices().nth(count).map_or(bytes, |(end, ..)| &bytes[..end])
}

fn start_of(line: &[u8]) -> ExcerptLine {
    let shown = first_characters(line, LINE_CHARACTERS);
    ExcerptLine { text: text::visible(shown), cut_start: false, cut_end: shown.len() < line.len() }
}

fn end_of(line: &[u8]) -> ExcerptLine {
    let start = line.char_indices().nth_back(LINE_CHARACTERS - 1).map_or(0, |(start, ..)| start);
    ExcerptLine { text: text::visible(&line[start..]), cut_start: true, cut_end: false }
}
