//! A bound from outside the spec, in the words of a statement: `N <= 15`, or `1 ≤ N, M ≤ 100,000`.

use std::{fmt, str::FromStr};

use regex_lite::Regex;

use super::{field::scale, tokens::*};
use crate::spec::{
    expr::{Expr, Operator},
    syntax::{Dimensions, Field, Kind},
};

#[derive(Clone, Debug, PartialEq)]
pub struct Bound {
    text: String,
    /// From least to greatest, each with whether it is strictly less than the next.
    terms: Vec<(String, bool)>,
}

impl FromStr for Bound {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let pattern = |it| Regex::new(it).map_err(|error| error.to_string());
        let mut plain = text.replace(['≤', '≦'], "<=").replace(['≥', '≧'], ">=").replace('−', "-");
        plain = plain.replace(['·', '⋅'], "*").replace(['$', '{', '}', '|'], "").replace("==", "=");
        let group = pattern(r"(\d),(\d{3})\b")?;
        while group.is_match(&plain) {
            plain = group.replace(&plain, "$1$2").into_owned();
        }
        let sign = pattern("[<>]=?|=")?;
        let signs: Vec<_> = sign.find_iter(&plain).map(|it| it.as_str()).collect();
        let mut terms: Vec<_> = sign.split(&plain).map(|it| it.trim().to_owned()).collect();
        let mut are_strict: Vec<_> = signs.iter().map(|it| !it.ends_with('=')).collect();
        let goes = |way| signs.iter().all(|it| it.starts_with(way));
        if signs == ["="] {
            terms.insert(0, terms[1].clone());
            are_strict.push(false);
        } else if signs.is_empty()
            || terms.contains(&String::new())
            || !(goes('<') || goes('>'))
            || text.len() > 200
        {
            return Err("write a bound such as `N <= 15` or `1 ≤ N ≤ 100,000`".to_owned());
        } else if goes('>') {
            terms.reverse();
            are_strict.reverse();
        }
        are_strict.push(false);
        Ok(Self { text: text.to_owned(), terms: terms.into_iter().zip(are_strict).collect() })
    }
}

impl fmt::Display for Bound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// `a_i` and `a[i]` name the array `a`.
fn names_in(term: &str) -> impl Iterator<Item = &str> {
    let names =
        term.split(',').flat_map(|name| [name, name.split(['_', '[']).next().unwrap_or(name)]);
    names.map(str::trim)
}

impl Bound {
    pub(in crate::spec) fn is_about(&self, field: &Field) -> bool {
        self.place_of(field).is_some()
    }

    fn place_of(&self, field: &Field) -> Option<usize> {
        self.terms.iter().position(|(term, _)| {
            names_in(term).any(|name| field.names.iter().any(|it| it == name))
        })
    }

    /// A number replaces a number, and any other bound is kept besides. A string's length is bounded.
    pub(super) fn apply(&self, field: &mut Field, names: &Names, at: &str) -> Parsed<()> {
        let Some(own) = self.place_of(field) else { return Ok(()) };
        let decimals = if let Kind::Real(decimals) = field.kind { decimals } else { 0 };
        let (min, max) = match (&mut field.layout, &field.kind) {
            (Dimensions::FreeRow(min, max), _) => (min, max),
            (_, Kind::Integer | Kind::Real(_)) if field.shift == 0 => {
                (&mut field.min, &mut field.max)
            }
            _ => return refuse(at, format!("`{self}` names something that has no range to set")),
        };
        let mut is_set = false;
        for (other, (term, _)) in self.terms.iter().enumerate().filter(|&(other, _)| other != own) {
            // A later name is bounded in its own turn.
            let mut rest = term.as_str();
            let Some(value) =
                bound(&mut rest, names).ok().filter(|it| rest.is_empty() && it.1 <= decimals)
            else {
                is_set |= term.starts_with(char::is_alphabetic);
                continue;
            };
            let gap =
                self.terms[other.min(own)..other.max(own)].iter().filter(|it| it.1).count() as i128;
            let (side, gap, both) = if other < own {
                (&mut *min, gap, Operator::Max)
            } else {
                (&mut *max, -gap, Operator::Min)
            };
            let value = scale(value, decimals).plus(gap);
            *side = match (&*side, value) {
                (Expr::Number(_), value @ Expr::Number(_)) => value,
                (old, value) => old.clone().apply(both, value),
            };
            is_set = true;
        }
        require(is_set, at, &format!("`{self}` has no number that suits {}", field.names[0]))
    }
}
