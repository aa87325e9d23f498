//! A spec while it is being guessed, and its text as a person would write it.

use std::fmt;

use crate::spec::Int;

#[derive(Clone, Default)]
pub struct Draft(pub Vec<Line>);

#[derive(Clone, Default)]
pub struct Line {
    pub depth: usize,
    /// A block's header, or the word that the fields follow.
    pub start: Option<String>,
    pub fields: Vec<Field>,
}

#[derive(Clone, PartialEq)]
pub struct Field {
    /// With any sizes, as in `a[N]`.
    pub name: String,
    pub values: Values,
    pub rules: Vec<String>,
    /// Each as it follows the name, such as `[1] = 0`.
    pub pins: Vec<String>,
    pub is_size: bool,
}

#[derive(Clone, PartialEq)]
pub enum Values {
    Range(Limit, Limit),
    Written(String),
}

#[derive(Clone, PartialEq)]
pub enum Limit {
    Number(Int),
    Written(String),
}

impl Field {
    pub fn new(name: String, values: Values) -> Self {
        Self { name, values, rules: Vec::new(), pins: Vec::new(), is_size: false }
    }

    fn is_plain_single(&self) -> bool {
        !self.name.contains('[')
            && self.rules.is_empty()
            && matches!(self.values, Values::Range(..))
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let number = match self {
            Self::Written(text) => return f.write_str(text),
            Self::Number(number) => number.to_string(),
        };
        let digits = number.trim_end_matches('0');
        match (digits, number.len() - digits.len()) {
            (_, ..=4) => f.write_str(&number),
            ("1" | "-1", zeros) => write!(f, "{digits}0^{zeros}"),
            (_, zeros) => write!(f, "{digits}e{zeros}"),
        }
    }
}

impl fmt::Display for Draft {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Line { depth, start, fields } in &self.0 {
            let are_alike = |a: &Field, b: &Field| {
                a.is_plain_single() && b.is_plain_single() && a.values == b.values
            };
            let parts = fields.chunk_by(are_alike).map(|alike| {
                let names: Vec<_> = alike.iter().map(|it| it.name.as_str()).collect();
                let values = match &alike[0].values {
                    Values::Range(min, max) => format!("{min}..{max}"),
                    Values::Written(text) => text.clone(),
                };
                [&[format!("{}: {values}", names.join(" "))], &alike[0].rules[..]]
                    .concat()
                    .join(" ")
            });
            let parts: Vec<_> = start.iter().cloned().chain(parts).collect();
            let text = if parts.is_empty() { "\"\"".to_owned() } else { parts.join(", ") };
            let indent = "  ".repeat(*depth);
            writeln!(f, "{indent}{text}")?;
            for Field { name, pins, .. } in fields {
                let name = name.split('[').next().unwrap_or(name);
                pins.iter().try_for_each(|pin| writeln!(f, "{indent}{name}{pin}"))?;
            }
        }
        Ok(())
    }
}
