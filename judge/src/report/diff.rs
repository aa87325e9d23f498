//! Shows how two windows of text differ.
//!
//! Lines are paired, then the tokens of each pair that differs, then the characters of long tokens
//! such as the rows of a grid. The comparator has accepted everything before the reported position,
//! so what differs there (within a tolerance, say) is not highlighted.

use std::hash::Hash;

use anstyle::Style;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::{
    escape::safe,
    line::Line,
    listing::{Row, line_number, listing, with_cuts},
    page::Page,
    style::{ACTUAL, ACTUAL_TOKEN, BOLD, DIM, EXPECTED, EXPECTED_TOKEN},
};
use crate::model::{Diff, Excerpt, ExcerptLine};

const MOST_LINES: usize = 32;
const MOST_CHARACTERS: usize = 1000;
const MOST_CHANGES: usize = 3;
const CONTEXT: usize = 2;
/// A token longer than any ordinary number is compared character by character.
const LONG_TOKEN: usize = 20;

/// Positions in the expected and the actual sequence that belong together.
type Pair = (Option<usize>, Option<usize>);

pub fn write(page: &mut Page, diff: &Diff) {
    page.wrapped(
        Line::styled(BOLD, format!("line {}, column {}", diff.line, diff.column))
            .and(EXPECTED, "  - expected")
            .and(ACTUAL, "  + output"),
    );
    listing(page, rows(diff));
}

fn rows(diff: &Diff) -> Vec<Row> {
    let (expected, actual) = (texts(&diff.expected), texts(&diff.actual));
    let is_before = |index| line_number(&diff.actual, index).is_some_and(|line| line < diff.line);
    let words = |text: &str| trimmed(text).split_whitespace().count();
    let accepted = (expected.iter().zip(&actual).enumerate())
        .take_while(|(index, (old, new))| is_before(*index) && words(old) == words(new))
        .count();
    let mut rows: Vec<Row> = (accepted.saturating_sub(CONTEXT)..accepted)
        .map(|index| Row::of(&diff.actual, index))
        .collect();

    let old: Vec<&str> = expected[accepted..].iter().map(|text| trimmed(text)).collect();
    let new: Vec<&str> = actual[accepted..].iter().map(|text| trimmed(text)).collect();
    let mut pairs = align(&old, &new);
    drop_unseen(&mut pairs, diff.expected.more, diff.actual.more);
    let (mut changes, mut unchanged, mut shown) = (0, 0, 0);
    for &(left, right) in &pairs {
        let is_alike = left.zip(right).is_some_and(|(left, right)| old[left] == new[right]);
        let (left, right) = (left.map(|at| at + accepted), right.map(|at| at + accepted));
        let is_reported = right.and_then(|at| line_number(&diff.actual, at)) == Some(diff.line);
        if changes == MOST_CHANGES && !is_alike || unchanged == CONTEXT && changes > 0 {
            break;
        }
        shown += 1;
        match (left, right) {
            (Some(left), Some(right))
                if expected[left] == actual[right] || is_alike && !is_reported =>
            {
                unchanged += 1;
                rows.push(Row::of(&diff.actual, right));
            }
            _ => {
                (changes, unchanged) = (changes + 1, 0);
                let is_last = shown == pairs.len() || changes == MOST_CHANGES;
                rows.extend(changed_rows(diff, (left, right), is_reported && is_alike));
                if is_last && (left.is_none() || right.is_none()) {
                    rows.extend(ending(diff, &pairs[shown - 1..]));
                }
            }
        }
    }
    if shown < pairs.len() || diff.expected.more || diff.actual.more {
        rows.push(Row::unnumbered(Line::styled(DIM, "…")));
    }
    rows
}

/// Says which side has nothing to set against the `rest` of the other.
fn ending(diff: &Diff, rest: &[Pair]) -> Option<Row> {
    let (sign, note) = if !diff.actual.more && rest.iter().all(|pair| pair.1.is_none()) {
        (Line::styled(ACTUAL, "+"), "(the output has ended)")
    } else if !diff.expected.more && rest.iter().all(|pair| pair.0.is_none()) {
        (Line::spaces(1), "(the expected output has ended)")
    } else {
        return None;
    };
    Some(Row { sign, number: None, text: Line::styled(DIM, note) })
}

fn changed_rows(diff: &Diff, (left, right): Pair, mind_line_ends: bool) -> Vec<Row> {
    let old_line = left.map(|index| &diff.expected.lines[index]);
    let new_line = right.map(|index| &diff.actual.lines[index]);
    let [old, new] = [old_line, new_line].map(|line| line.map(text_of).unwrap_or_default());
    let (mut old_marks, mut new_marks) = (vec![false; old.len()], vec![false; new.len()]);
    if let (Some(old_line), Some(new_line), Some(right)) = (old_line, new_line, right) {
        let is_reported = line_number(&diff.actual, right) == Some(diff.line);
        let column = if is_reported && !new_line.cut_start { diff.column } else { 0 };
        let [old, new] = [&old, &new].map(|text| if mind_line_ends { text } else { trimmed(text) });
        let old = Side { tokens: tokens(old), is_cut: old_line.cut_end, marks: &mut old_marks };
        let new = Side { tokens: tokens(new), is_cut: new_line.cut_end, marks: &mut new_marks };
        mark_tokens(old, new, column);
    }
    let row = |excerpt: &Excerpt, index: usize, sign, text: Line| Row {
        sign,
        number: line_number(excerpt, index),
        text: with_cuts(&excerpt.lines[index], text),
    };
    let old_row = left.map(|index| {
        let text = paint(&old, &old_marks, EXPECTED, EXPECTED_TOKEN);
        row(&diff.expected, index, Line::styled(EXPECTED, "-"), text)
    });
    let new_row = right.map(|index| {
        let text = paint(&new, &new_marks, ACTUAL, ACTUAL_TOKEN);
        row(&diff.actual, index, Line::styled(ACTUAL, "+"), text)
    });
    old_row.into_iter().chain(new_row).collect()
}

/// One line of a pair, with a mark for each of its bytes.
struct Side<'a> {
    tokens: Vec<&'a str>,
    is_cut: bool,
    marks: &'a mut [bool],
}

impl Side<'_> {
    fn start(&self, token: usize) -> usize {
        self.tokens[..token].iter().map(|token| token.len()).sum()
    }

    fn mark(&mut self, token: Option<usize>) {
        if let Some(token) = token {
            let start = self.start(token);
            self.marks[start..][..self.tokens[token].len()].fill(true);
        }
    }

    /// Whether the window's edge may have cut `token` from a longer one such as `other`.
    fn may_be_cut_from(&self, token: usize, other: &str) -> bool {
        self.is_cut && token + 1 == self.tokens.len() && other.starts_with(self.tokens[token])
    }
}

fn mark_tokens(mut old: Side, mut new: Side, column: u64) {
    let mut pairs = align(&old.tokens, &new.tokens);
    drop_unseen(&mut pairs, old.is_cut, new.is_cut);
    let mut characters = 0;
    for (left, right) in pairs {
        characters += right.map_or(0, |right| new.tokens[right].chars().count() as u64);
        if let (Some(left), Some(right)) = (left, right) {
            let (a, b) = (old.tokens[left], new.tokens[right]);
            let is_accepted = characters + 1 < column && !b.starts_with(' ');
            let is_cut = old.may_be_cut_from(left, b) || new.may_be_cut_from(right, a);
            if a == b || is_accepted || is_cut {
                continue;
            }
            if a.len().min(b.len()) > LONG_TOKEN {
                let (a_start, b_start) = (old.start(left), new.start(right));
                let pieces = |token| str::split_inclusive(token, |_| true).collect();
                let (a_marks, b_marks) = (&mut old.marks[a_start..], &mut new.marks[b_start..]);
                let a = Side { tokens: pieces(a), is_cut: old.is_cut, marks: a_marks };
                let b = Side { tokens: pieces(b), is_cut: new.is_cut, marks: b_marks };
                mark_tokens(a, b, 0);
                continue;
            }
        }
        old.mark(left);
        new.mark(right);
    }
}

/// Pairs items by position, as a judge compares them, unless insertions explain the text better.
fn align<T: Eq + Hash + Ord>(old: &[T], new: &[T]) -> Vec<Pair> {
    let side_by_side = |mut old: std::ops::Range<usize>, mut new: std::ops::Range<usize>| {
        (0..old.len().max(new.len())).map(move |_| (old.next(), new.next()))
    };
    let by_position: Vec<Pair> = side_by_side(0..old.len(), 0..new.len()).collect();
    let operations = capture_diff_slices(Algorithm::Myers, old, new);
    let edits = operations.iter().filter(|operation| operation.tag() != DiffTag::Equal);
    let edits: usize = edits.map(|edit| edit.old_range().len().max(edit.new_range().len())).sum();
    if (0..by_position.len()).filter(|&at| old.get(at) != new.get(at)).count() <= edits {
        return by_position;
    }
    operations.iter().flat_map(|step| side_by_side(step.old_range(), step.new_range())).collect()
}

/// Drops the last items of one side when their partners may lie just past the other's window.
fn drop_unseen(pairs: &mut Vec<Pair>, old_goes_on: bool, new_goes_on: bool) {
    while pairs.len() > 1
        && (pairs.last())
            .is_some_and(|(old, new)| old.is_none() && old_goes_on || new.is_none() && new_goes_on)
    {
        pairs.pop();
    }
}

/// Runs of spaces, and the runs between them.
fn tokens(mut text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while !text.is_empty() {
        let is_space = text.starts_with(' ');
        let end = text.find(|next| (next == ' ') != is_space).unwrap_or(text.len());
        tokens.push(&text[..end]);
        text = &text[end..];
    }
    tokens
}

fn paint(text: &str, marks: &[bool], base: Style, highlight: Style) -> Line {
    if text.is_empty() {
        return Line::styled(DIM, "(empty line)");
    }
    let content = text.trim_end().len();
    text.char_indices().fold(Line::default(), |line, (at, character)| {
        let shown = if character == ' ' && (marks[at] || at >= content) { '·' } else { character };
        line.and(if marks[at] { highlight } else { base }, shown.encode_utf8(&mut [0; 4]))
    })
}

fn texts(excerpt: &Excerpt) -> Vec<String> {
    excerpt.lines.iter().take(MOST_LINES).map(text_of).collect()
}

fn text_of(line: &ExcerptLine) -> String {
    safe(&line.text).chars().take(MOST_CHARACTERS).collect()
}

/// Without the line end that most comparisons ignore.
fn trimmed(text: &str) -> &str {
    text.trim_end_matches(r"\r").trim_end()
}
