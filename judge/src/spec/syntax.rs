//! A parsed spec, with its names resolved.

use super::{
    Int,
    expr::{Expr, Slot},
};

/// A byte offset in the spec's text.
pub type Spot = usize;

/// An index into [`Syntax::fields`].
pub type FieldId = usize;

/// An index into [`Syntax::repeats`].
pub type RepeatId = usize;

#[derive(Debug, Default)]
pub struct Syntax {
    pub items: Vec<Item>,
    pub fields: Vec<Field>,
    pub repeats: Vec<Repeat>,
    pub slots: usize,
}

#[derive(Debug)]
pub enum Item {
    Line(Line),
    /// Each kind of line starts with a word of its own.
    OneOf(Vec<Line>),
    Repeat(RepeatId),
}

pub type Line = Vec<Part>;

#[derive(Debug)]
pub enum Part {
    Word(String),
    Field(FieldId),
}

/// A repeated block, or the edges of a graph.
#[derive(Debug)]
pub struct Repeat {
    pub spot: Spot,
    pub count: Expr,
    pub counter: Option<Slot>,
    pub graph: Option<(Expr, GraphRules)>,
    pub body: Vec<Item>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct GraphRules {
    pub connected: bool,
    pub directed: bool,
    pub acyclic: bool,
}

/// Values that share a range and are chosen together.
#[derive(Clone, Debug, Default)]
pub struct Field {
    pub id: FieldId,
    pub spot: Spot,
    pub names: Vec<String>,
    pub layout: Dimensions,
    pub kind: Kind,
    pub min: Expr,
    pub max: Expr,
    /// The remainder on division by two.
    pub parity: Option<Int>,
    pub distinct: bool,
    pub sorted: bool,
    /// A bound on the sum of the value, or of the string's length, over the whole input.
    pub total: Option<Expr>,
    pub pins: Vec<Pin>,
    pub quotas: Vec<Quota>,
    /// Bounds that follow from later lines, as a graph's do for its number of edges.
    pub implied: Vec<(Expr, Expr)>,
    /// Whether it decides how large the input is.
    pub is_size: bool,
    /// Whether a later line depends on it.
    pub is_used: bool,
}

#[derive(Clone, Debug)]
pub enum Dimensions {
    /// One value for each name, in the slots from this one on.
    Named(Slot),
    Row(Expr),
    /// A string whose length is in a range.
    FreeRow(Expr, Expr),
    Matrix(Expr, Expr),
}

impl Default for Dimensions {
    fn default() -> Dimensions {
        Dimensions::Named(0)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Kind {
    #[default]
    Integer,
    /// With this many decimals at most. Bounds and values are scaled to whole numbers.
    Real(u32),
    /// From this alphabet, simplest first.
    Character(Vec<u8>),
    /// An array whose i-th value is at most i.
    Parent,
    /// The two ends of an edge.
    Edge,
}

#[derive(Clone, Debug)]
pub struct Pin {
    pub indexes: Vec<Expr>,
    pub value: Expr,
}

/// How often a character occurs.
#[derive(Clone, Debug)]
pub struct Quota {
    pub value: Int,
    pub min: Expr,
    pub max: Expr,
}

impl Field {
    pub fn slots(&self) -> std::ops::Range<Slot> {
        match self.layout {
            Dimensions::Named(first) => first..first + self.names.len(),
            _ => 0..0,
        }
    }

    pub fn is_named(&self) -> bool {
        matches!(self.layout, Dimensions::Named(_))
    }

    /// Whether its values stand side by side with no spaces.
    pub fn is_text(&self) -> bool {
        matches!(self.kind, Kind::Character(_)) && !self.is_named()
    }

    pub fn dimensions(&self) -> Vec<&Expr> {
        match &self.layout {
            Dimensions::Named(_) => vec![],
            Dimensions::Row(length) => vec![length],
            Dimensions::FreeRow(first, second) | Dimensions::Matrix(first, second) => {
                vec![first, second]
            }
        }
    }

    /// Appends a value as an input spells it.
    pub fn print(&self, value: Int, text: &mut Vec<u8>) {
        use std::io::Write;
        let _ = match &self.kind {
            Kind::Character(alphabet) => text.write_all(&[alphabet[value as usize]]),
            &Kind::Real(decimals) => {
                let (size, one) = (value.unsigned_abs(), 10u128.pow(decimals));
                let sign = if value < 0 { "-" } else { "" };
                write!(text, "{sign}{}.{:02$}", size / one, size % one, decimals as usize)
            }
            _ => write!(text, "{value}"),
        };
    }

    /// A value as a message spells it.
    pub fn show(&self, value: Int) -> String {
        let mut text = Vec::new();
        self.print(value, &mut text);
        let text = String::from_utf8_lossy(&text);
        if matches!(self.kind, Kind::Character(_)) { format!("\"{text}\"") } else { text.into() }
    }
}
