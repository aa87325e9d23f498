//! Lines of input or output behind a margin of line numbers.

use anstyle::Style;

use super::{
    line::Line,
    page::Page,
    style::{ACTUAL_TOKEN, BAD, DIM, EXPECTED_TOKEN},
};
use crate::model::{Excerpt, ExcerptLine};

/// A line of a listing, with what stands in its margin.
pub struct Row {
    pub sign: Line,
    pub number: Option<u64>,
    pub text: Line,
}

impl Row {
    pub fn unnumbered(text: Line) -> Self {
        Self { sign: Line::spaces(1), number: None, text }
    }

    pub fn of(excerpt: &Excerpt, index: usize) -> Self {
        Self::changed(excerpt, index, Line::spaces(1), Line::plain(&excerpt.lines[index].text))
    }

    /// A line of the excerpt, with `text` as its highlighted form.
    pub fn changed(excerpt: &Excerpt, index: usize, sign: Line, text: Line) -> Self {
        let text = with_cuts(&excerpt.lines[index], text);
        Self { sign, number: line_number(excerpt, index), text }
    }
}

/// Writes the rows behind a margin, scrolled sideways so that the first highlight is in view.
pub fn listing(page: &mut Page, rows: Vec<Row>) {
    let number = |row: &Row| row.number.map_or_default(|number| number.to_string());
    let digits = rows.iter().map(|row| number(row).len()).max().unwrap_or(0).max(2);
    let room = page.room().saturating_sub(digits + 5);
    let first_highlight = rows.iter().find_map(|row| {
        let before = row.text.cells().take_while(|cell| !is_highlight(cell.0));
        Some(before.map(|cell| cell.2).sum::<usize>()).filter(|&column| column < row.text.width())
    });
    let is_too_wide = rows.iter().any(|row| row.text.width() > room);
    let scroll = first_highlight
        .filter(|&column| is_too_wide && column > room * 3 / 4)
        .map_or(0, |column| column - room / 2);
    let is_marked = |row: &Row| row.text.cells().any(|cell| is_highlight(cell.0));
    let mut rows = rows.into_iter().peekable();
    while let Some(row) = rows.next() {
        // One row of carets serves a pair of lines, and points into the output where it can.
        let is_expected = row.text.cells().any(|cell| cell.0 == EXPECTED_TOKEN);
        let has_carets = is_marked(&row) && !(is_expected && rows.peek().is_some_and(is_marked));
        let margin = row.sign.clone().and(DIM, format!(" {:>digits$} │ ", number(&row)));
        let text = row.text.skip(scroll).clip(room);
        let carets = Line::styled(DIM, format!("  {:digits$} │ ", "")).then(carets_under(&text));
        page.unbroken(margin.then(text));
        if has_carets {
            page.unbroken(carets);
        }
    }
}

fn is_highlight(style: Style) -> bool {
    style == EXPECTED_TOKEN || style == ACTUAL_TOKEN
}

fn carets_under(text: &Line) -> Line {
    let marks = text
        .cells()
        .map(|(style, _, width)| if is_highlight(style) { "^" } else { " " }.repeat(width));
    Line::styled(BAD, marks.collect::<String>())
}

fn with_cuts(line: &ExcerptLine, text: Line) -> Line {
    let ellipsis = |is_cut| if is_cut { "…" } else { "" };
    Line::styled(DIM, ellipsis(line.cut_start)).then(text).and(DIM, ellipsis(line.cut_end))
}

pub fn line_number(excerpt: &Excerpt, index: usize) -> Option<u64> {
    (excerpt.first_line > 0).then(|| excerpt.first_line.saturating_add(index as u64))
}
