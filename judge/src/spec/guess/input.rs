//! An input as lines of tokens.

use crate::spec::Int;

const LONGEST_INTEGER: usize = 19;
/// What the line that ends an input is made of.
const SENTINELS: [&str; 12] =
    ["0", "-1", "#", "*", ".", "$", "END", "end", "EOF", "0.0", "ENDOFINPUT", "***"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Token<'a> {
    pub text: &'a str,
    integer: Option<Int>,
}

pub struct Input<'a> {
    pub lines: Vec<Vec<Token<'a>>>,
}

impl<'a> Token<'a> {
    pub fn new(text: &'a str) -> Self {
        let digits = text.trim_prefix('-');
        let is_plain = digits.len() <= LONGEST_INTEGER
            && (text == "0" || digits.starts_with(|it| ('1'..='9').contains(&it)));
        Self { text, integer: text.parse().ok().filter(|_| is_plain) }
    }

    pub fn integer(&self) -> Option<Int> {
        self.integer
    }

    /// What it stands for in a later bound: an integer's value, or a word's length.
    pub fn measure(&self) -> Option<Int> {
        self.integer.or_else(|| (!self.is_number()).then_some(self.text.len() as Int))
    }

    /// How many decimals it has, if it is a number at all.
    pub fn decimals(&self) -> Option<usize> {
        let Some((whole, fraction)) = self.text.split_once('.') else {
            return self.integer.map(|_| 0);
        };
        let is_fraction =
            (1..=15).contains(&fraction.len()) && fraction.bytes().all(|it| it.is_ascii_digit());
        (is_fraction && (whole == "-0" || Token::new(whole).integer.is_some()))
            .then_some(fraction.len())
    }

    pub fn is_number(&self) -> bool {
        self.decimals().is_some()
    }
}

impl<'a> Input<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            lines: text
                .lines()
                .map(|line| line.split_ascii_whitespace().map(Token::new).collect())
                .collect(),
        }
    }

    /// Its last line, if that looks like one that only marks the end.
    pub fn sentinel(&self) -> Option<&[Token<'a>]> {
        let (last, before) = self.lines.split_last()?;
        let is_marker =
            SENTINELS.contains(&last.first()?.text) && last.iter().all(|it| it == &last[0]);
        let first = before.first().filter(|&first| first != last)?;
        (is_marker && (last.len() == 1 || last.len() == first.len())).then_some(last)
    }
}

/// One space between values, and no blank lines at the end, as a spec demands.
pub fn tidy(input: &[u8]) -> String {
    let text = String::from_utf8_lossy(input);
    let lines = text.trim_ascii_end().lines();
    lines.map(|line| line.split_ascii_whitespace().collect::<Vec<_>>().join(" ") + "\n").collect()
}
