//! Lines laid out to fit a width.

use super::{line::Line, style::DIM};
use crate::text::{count, visible_lines};

/// The width where there is no terminal to fit: past it, nobody reads on.
pub const UNBOUNDED: usize = 240;
const NARROWEST: usize = 30;
const GAP: usize = 2;

pub struct Page {
    width: usize,
    indent: usize,
    pub lines: Vec<Line>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Column {
    Left,
    Right,
    /// Loses its start when the table is too wide, since names differ most at their ends.
    Name,
    /// The last column, which gets whatever room is left.
    Rest,
}

impl Page {
    pub fn new(width: usize) -> Self {
        Self { width: width.max(NARROWEST), indent: 0, lines: Vec::new() }
    }

    /// What `write` puts on a page, without styles.
    pub fn plain(write: impl FnOnce(&mut Self)) -> String {
        let mut page = Self::new(UNBOUNDED);
        write(&mut page);
        page.lines.iter().map(|line| line.to_plain() + "\n").collect()
    }

    pub fn room(&self) -> usize {
        self.width - self.indent
    }

    pub fn indented(&mut self, columns: usize, write: impl FnOnce(&mut Self)) {
        self.indent += columns;
        write(self);
        self.indent -= columns;
    }

    pub fn blank(&mut self) {
        self.lines.push(Line::default());
    }

    /// Adds the line whatever its width, so that it can be copied in one piece.
    pub fn unbroken(&mut self, line: Line) {
        self.lines.push(Line::spaces(self.indent).then(line).trim_end());
    }

    pub fn clipped(&mut self, line: Line) {
        self.unbroken(line.clip(self.room()));
    }

    pub fn wrapped(&mut self, line: Line) {
        for part in line.clip(4 * UNBOUNDED).wrap(self.room(), 2) {
            self.unbroken(part);
        }
    }

    /// A message of any length, cut to about `height` lines.
    pub fn message(&mut self, message: &str, height: usize) {
        let message = visible_lines(message);
        let (mut lines, end) = (message.lines(), self.lines.len() + height);
        while self.lines.len() < end
            && let Some(line) = lines.next()
        {
            self.wrapped(Line::plain(line));
        }
        self.omitted(lines.count(), "more line");
    }

    pub fn omitted(&mut self, number: usize, noun: &str) {
        if number > 0 {
            self.clipped(Line::styled(DIM, format!("… {}", count(number, noun))));
        }
    }

    /// A row of one cell is a heading, which takes no part in the columns.
    pub fn table(&mut self, columns: &[Column], rows: Vec<Vec<Line>>) {
        let widths = self.column_widths(columns, &rows);
        for mut row in rows {
            if row.len() == 1 {
                self.clipped(row.remove(0));
                continue;
            }
            let mut line = Line::default();
            for ((cell, column), &width) in row.into_iter().zip(columns).zip(&widths) {
                let excess = cell.width().saturating_sub(width);
                let cell = if *column == Column::Name { cell.skip(excess) } else { cell };
                let padding = Line::spaces(width.saturating_sub(cell.width()));
                line = match column {
                    Column::Rest => line.then(cell),
                    _ if width == 0 => line,
                    Column::Right => line.then(padding).then(cell).then(Line::spaces(GAP)),
                    _ => line.then(cell).then(padding).then(Line::spaces(GAP)),
                };
            }
            self.clipped(line.trim_end());
        }
    }

    fn column_widths(&self, columns: &[Column], rows: &[Vec<Line>]) -> Vec<usize> {
        const SHORTEST_NAME: usize = 12;
        const LEAST_REST: usize = 14;
        let widest = |index: usize| {
            let cells = rows.iter().filter(|row| row.len() > 1).map(|row| row[index].width());
            let most = if columns[index] == Column::Rest { LEAST_REST } else { UNBOUNDED };
            cells.max().unwrap_or(0).min(most)
        };
        let mut widths: Vec<usize> = (0..columns.len()).map(widest).collect();
        let total: usize = widths.iter().filter(|&&width| width > 0).map(|width| width + GAP).sum();
        for _ in self.room() + GAP..total {
            let names = widths.iter_mut().zip(columns).filter(|pair| *pair.1 == Column::Name);
            match names.map(|(width, _)| width).max() {
                Some(width) if *width > SHORTEST_NAME => *width -= 1,
                _ => break,
            }
        }
        widths
    }

    pub fn to_ansi(&self) -> String {
        self.lines.iter().map(|line| line.to_ansi() + "\n").collect()
    }
}
