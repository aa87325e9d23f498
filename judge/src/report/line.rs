//! One line of styled text. Text is made safe as it enters, so no report has to remember to.

use std::fmt::Write;

use anstyle::Style;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::{
    escape::{push_inert, safe},
    style::{DIM, PLAIN},
};

#[derive(Clone, Debug, Default)]
pub struct Line {
    spans: Vec<(Style, String)>,
}

impl Line {
    pub fn styled(style: Style, text: impl AsRef<str>) -> Self {
        Self::default().and(style, text)
    }

    pub fn plain(text: impl AsRef<str>) -> Self {
        Self::styled(PLAIN, text)
    }

    pub fn spaces(count: usize) -> Self {
        Self::plain(" ".repeat(count))
    }

    pub fn and(mut self, style: Style, text: impl AsRef<str>) -> Self {
        self.append(style, &safe(text.as_ref()));
        self
    }

    pub fn then(mut self, other: Self) -> Self {
        for (style, text) in &other.spans {
            self.append(*style, text);
        }
        self
    }

    fn append(&mut self, style: Style, text: &str) {
        match self.spans.last_mut() {
            _ if text.is_empty() => {}
            Some((last_style, last)) if *last_style == style => last.push_str(text),
            _ => self.spans.push((style, text.to_owned())),
        }
    }

    pub fn trim_end(mut self) -> Self {
        while let Some((style, text)) = self.spans.pop() {
            if !text.trim_end().is_empty() {
                self.append(style, text.trim_end());
                break;
            }
        }
        self
    }

    /// In terminal columns, of which a Hangul syllable takes two.
    pub fn width(&self) -> usize {
        self.spans.iter().map(|(_, text)| text.width()).sum()
    }

    /// Each character with its style and its width.
    pub fn cells(&self) -> impl Iterator<Item = (Style, char, usize)> {
        self.spans.iter().flat_map(|(style, text)| {
            text.chars().map(|character| (*style, character, character.width().unwrap_or(0)))
        })
    }

    fn from_cells(cells: impl IntoIterator<Item = (Style, char, usize)>) -> Self {
        let mut line = Self::default();
        for (style, character, _) in cells {
            line.append(style, character.encode_utf8(&mut [0; 4]));
        }
        line
    }

    fn columns(&self, start: usize, end: usize) -> Self {
        let mut column = 0;
        Self::from_cells(self.cells().filter(|(_, _, width)| {
            column += width;
            column - width >= start && column <= end
        }))
    }

    /// At most `width` columns, with an ellipsis in place of the end.
    pub fn clip(self, width: usize) -> Self {
        if self.width() <= width {
            return self;
        }
        self.columns(0, width.saturating_sub(1)).and(DIM, "…")
    }

    /// An ellipsis in place of the first `count` columns.
    pub fn skip(self, count: usize) -> Self {
        if count == 0 || self.spans.is_empty() {
            return self;
        }
        Self::styled(DIM, "…").then(self.columns(count + 1, usize::MAX))
    }

    /// Breaks at spaces where it can. Lines after the first are `hang` columns further in.
    pub fn wrap(self, width: usize, hang: usize) -> Vec<Self> {
        if self.width() <= width {
            return vec![self];
        }
        let cells: Vec<_> = self.cells().collect();
        let (mut rest, mut lines, mut indent) = (&cells[..], Vec::new(), 0);
        while !rest.is_empty() {
            let mut used = indent;
            let overflow = rest.iter().position(|(_, _, columns)| {
                used += columns;
                used > width
            });
            let end = overflow.map_or(rest.len(), |overflow| {
                let space = rest[..=overflow].iter().rposition(|cell| cell.1 == ' ');
                space.filter(|&space| space > overflow / 3).unwrap_or(overflow).max(1)
            });
            lines.push(Self::spaces(indent).then(Self::from_cells(rest[..end].iter().copied())));
            rest = &rest[end..];
            rest = &rest[rest.iter().take_while(|cell| cell.1 == ' ').count()..];
            indent = hang;
        }
        lines
    }

    /// The spans as they are printed, unable to command a CI runner even when joined.
    pub fn finished_spans(&self) -> impl Iterator<Item = (Style, String)> {
        let mut printed = String::new();
        self.spans.iter().map(move |(style, text)| {
            let start = printed.len();
            push_inert(&mut printed, text);
            (*style, printed[start..].to_owned())
        })
    }

    pub fn to_plain(&self) -> String {
        self.finished_spans().map(|(_, text)| text).collect()
    }

    pub fn to_ansi(&self) -> String {
        let mut ansi = String::new();
        for (style, text) in self.finished_spans() {
            let _ = write!(ansi, "{style}{text}{style:#}");
        }
        ansi
    }
}
