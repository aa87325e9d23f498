//! Shows how two windows of text differ.
//!
//! Lines are paired, then the tokens of each pair that differs, then the characters of long tokens
//! such as the rows of a grid. The comparator has accepted everything before the reported position,
//! so what differs there (within a tolerance, say) is not highlighted.

use anstyle::Style;

use super::{
    escape::safe,
    highlight::{Pair, Side, align, drop_unseen, mark_tokens, tokens},
    line::Line,
    listing::{Row, line_number, listing},
    page::Page,
    style::{ACTUAL, ACTUAL_TOKEN, BOLD, DIM, EXPECTED, EXPECTED_TOKEN},
};
use crate::model::{Diff, Excerpt, ExcerptLine};

const MOST_LINES: usize = 32;
const MOST_CHARACTERS: usize = 1000;
const MOST_CHANGES: usize = 3;
const CONTEXT: usize = 2;

pub fn write(page: &mut Page, diff: &Diff) {
    page.wrapped(
        Line::styled(BOLD, "diff").and(EXPECTED, "  - expected").and(ACTUAL, "  + output"),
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
    if let Some(rows) = laid_out_otherwise(diff, &expected, &actual, accepted) {
        return rows;
    }
    let is_whole = [&diff.expected, &diff.actual].iter().all(|it| it.first_line == 1 && !it.more);
    let (context, most_changes) =
        if is_whole { (usize::MAX, usize::MAX) } else { (CONTEXT, MOST_CHANGES) };
    let mut rows: Vec<Row> = (accepted.saturating_sub(context)..accepted)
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
        if changes == most_changes && !is_alike || unchanged == context && changes > 0 {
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
                let is_last = shown == pairs.len() || changes == most_changes;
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

/// When accepted tokens are spread over other lines, pairing lines would highlight the layout. Then
/// each side is shown whole, and only the reported token is highlighted.
fn laid_out_otherwise(
    diff: &Diff,
    expected: &[String],
    actual: &[String],
    accepted: usize,
) -> Option<Vec<Row>> {
    let reported = usize::try_from(diff.line.checked_sub(diff.actual.first_line)?).ok()?;
    let both_sides = |twin, token| {
        let mut rows = side_rows(&diff.expected, expected, twin, "-", [EXPECTED, EXPECTED_TOKEN]);
        rows.extend(side_rows(&diff.actual, actual, token, "+", [ACTUAL, ACTUAL_TOKEN]));
        rows
    };
    let line = actual.get(reported)?;
    if diff.actual.lines[reported].cut_start {
        // The column cannot be found in a line without its start.
        let are_apart = accepted == 0 && diff.expected.first_line != diff.actual.first_line;
        return are_apart.then(|| both_sides(None, None));
    }
    let before: String = line.chars().take(diff.column as usize).collect();
    let on_its_line = before.split_whitespace().count().checked_sub(1)?;
    let words = |text: &String| text.split_whitespace().count();
    let on_expected_line = words(expected.get(accepted)?);
    if accepted >= reported && on_its_line <= on_expected_line {
        return None;
    }
    let token = actual[..reported].iter().map(words).sum::<usize>() + on_its_line;
    // Tokens can be counted off against each other only from the start of both texts.
    let is_whole = |excerpt: &Excerpt| {
        excerpt.first_line == 1 && excerpt.lines.iter().all(|it| !it.cut_start && !it.cut_end)
    };
    let twin = (is_whole(&diff.expected) && is_whole(&diff.actual)).then_some(token);
    Some(both_sides(twin, Some(token)))
}

fn side_rows(
    excerpt: &Excerpt,
    texts: &[String],
    wrong_token: Option<usize>,
    sign: &str,
    [base, highlight]: [Style; 2],
) -> Vec<Row> {
    let mut numbers = 0..;
    let rows = texts.iter().enumerate().map(|(index, text)| {
        let marks = tokens(text).into_iter().flat_map(|token| {
            let is_wrong = !token.starts_with(' ') && numbers.next() == wrong_token;
            std::iter::repeat_n(is_wrong, token.len())
        });
        let text = paint(text, &marks.collect::<Vec<_>>(), base, highlight);
        Row::changed(excerpt, index, Line::styled(base, sign), text)
    });
    rows.collect()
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
    let [old, new] = [old_line, new_line].map(|line| line.map_or_default(text_of));
    let (mut old_marks, mut new_marks) = (vec![false; old.len()], vec![false; new.len()]);
    if let (Some(old_line), Some(new_line), Some(right)) = (old_line, new_line, right) {
        let is_reported = line_number(&diff.actual, right) == Some(diff.line);
        let column = if is_reported && !new_line.cut_start { diff.column } else { 0 };
        let [old, new] = [&old, &new].map(|text| if mind_line_ends { text } else { trimmed(text) });
        let old = Side { tokens: tokens(old), is_cut: old_line.cut_end, marks: &mut old_marks };
        let new = Side { tokens: tokens(new), is_cut: new_line.cut_end, marks: &mut new_marks };
        mark_tokens(old, new, column);
    }
    let old_row = left.map(|index| {
        let text = paint(&old, &old_marks, EXPECTED, EXPECTED_TOKEN);
        Row::changed(&diff.expected, index, Line::styled(EXPECTED, "-"), text)
    });
    let new_row = right.map(|index| {
        let text = paint(&new, &new_marks, ACTUAL, ACTUAL_TOKEN);
        Row::changed(&diff.actual, index, Line::styled(ACTUAL, "+"), text)
    });
    old_row.into_iter().chain(new_row).collect()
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
