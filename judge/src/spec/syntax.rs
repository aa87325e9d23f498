//! A parsed spec, with its names resolved.

use super::{
    Int,
    expr::{Expr, Slot},
    sequence::Sequence,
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
    /// A block whose rounds all stand on this line.
    Repeat(RepeatId),
}

/// A repeated block, or the edges of a graph.
#[derive(Debug, Default)]
pub struct Repeat {
    pub spot: Spot,
    pub count: Expr,
    pub counter: Option<Slot>,
    pub graph: Option<(Expr, GraphRules)>,
    pub body: Vec<Item>,
    pub until: Option<Until>,
    pub is_inline: bool,
    /// The kind that some round must have, where the body is a `one of`.
    pub needed_kind: Option<usize>,
}

/// The end of a block whose count the input does not give.
#[derive(Debug)]
pub struct Until {
    /// Holds the count, and is not printed.
    pub count: FieldId,
    /// The line that follows the last round. With none, the input ends there.
    pub sentinel: Option<String>,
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
    pub sequence: Option<Sequence>,
    pub distinct: bool,
    pub sorted: bool,
    /// It is sorted the other way.
    pub descending: bool,
    pub except: Option<Expr>,
    /// The least and the greatest sum of an array. The least is None where any will do.
    pub sum: Option<(Option<Expr>, Expr)>,
    pub total: Option<Total>,
    /// The field whose total this one adds to, as a factor.
    pub adds_to: Option<FieldId>,
    /// How it compares with itself in the earlier rounds of its block.
    pub across: Across,
    pub pattern: Option<Pattern>,
    pub some: Option<Class>,
    pub compared: Option<Compared>,
    pub joints: Joints,
    /// Zeros pad an integer to so many digits.
    pub width: usize,
    /// Holds the length of a string whose length is in a range.
    pub length_slot: Option<Slot>,
    /// The value on a matrix's diagonal.
    pub diagonal: Option<Expr>,
    /// Vertices are kept as numbered from 1. This is added to them in the input.
    pub shift: Int,
    /// It is the count of an [`Until`].
    pub is_hidden: bool,
    /// The most that is generated, where the spec would allow an enormous input.
    pub cap: Option<Int>,
    pub pins: Vec<Pin>,
    pub quotas: Vec<Quota>,
    /// Bounds that follow from later lines, as a graph's do for its number of edges.
    pub implied: Vec<(Expr, Expr)>,
    /// If it counts edges, or lines that may be edges: how many vertices those have.
    pub vertices: Option<Expr>,
    /// Whether it decides how large the input is.
    pub is_size: bool,
    /// Whether a later line depends on it.
    pub is_used: bool,
}

/// A bound on a sum over the whole input.
#[derive(Clone, Debug)]
pub struct Total {
    /// What is added up, if not the value or the string's length.
    pub of: Option<Expr>,
    pub most: Expr,
}

/// What at least one value of an array is.
#[derive(Clone, Debug)]
pub struct Class {
    pub min: Expr,
    pub max: Expr,
    pub parity: Option<Int>,
}

/// Each value less the one at its place in an earlier array, times `sign`, is at least `gap`.
#[derive(Clone, Copy, Debug)]
pub struct Compared {
    pub other: FieldId,
    pub sign: Int,
    pub gap: Int,
}

/// The text that touches a value, as in `(1,2)`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Joints {
    /// No space parts it from the field before.
    pub is_joined: bool,
    pub before: String,
    pub after: Option<String>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Across {
    pub unique: bool,
    /// It is unique only among the rounds that agree in this value.
    pub per: Option<Slot>,
    /// 1 for ascending, -1 for descending, and 0 for any order.
    pub order: Int,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pattern {
    Symmetric,
    /// Brackets.
    Balanced,
    /// A whole number's digits.
    NoLeadingZero,
    /// Parents in any order. Either the root's is spelt as this number and kept as 0, or the root
    /// is the first vertex and has no cell.
    Tree(Option<Int>),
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
    /// One of these.
    Word(Vec<String>),
    /// An array whose i-th value is at most i, unless it has [`Pattern::Tree`].
    Parent,
    /// The two ends of an edge.
    Edge,
}

#[derive(Clone, Debug)]
pub struct Pin {
    pub indexes: Vec<Expr>,
    pub value: Expr,
}

/// How often a value occurs.
#[derive(Clone, Debug)]
pub struct Quota {
    pub value: Int,
    pub min: Expr,
    pub max: Expr,
}

/// The lines of a block, less those of the blocks within it.
pub fn lines_of(items: &[Item]) -> impl Iterator<Item = &Line> {
    items.iter().flat_map(|item| match item {
        Item::Line(line) => std::slice::from_ref(line),
        Item::OneOf(lines) => lines,
        Item::Repeat(_) => &[],
    })
}

pub fn fields_of(items: &[Item]) -> impl Iterator<Item = FieldId> {
    lines_of(items)
        .flatten()
        .filter_map(|part| if let Part::Field(id) = part { Some(*id) } else { None })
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

    pub fn is_number(&self) -> bool {
        !matches!(self.kind, Kind::Character(_) | Kind::Word(_))
    }

    /// The value of the space, in a string that may hold some. It takes the rest of its line.
    pub fn space(&self) -> Option<Int> {
        let Kind::Character(alphabet) = &self.kind else { return None };
        alphabet.ends_with(b" ").then(|| alphabet.len() as Int - 1)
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

    /// The greatest value of one cell, where `max` is that of any.
    pub fn ceiling(&self, cell: usize, max: Int) -> Int {
        if self.kind == Kind::Parent && self.pattern.is_none() { cell as Int + 1 } else { max }
    }

    /// What stands for the parent of a tree's root.
    pub fn root(&self) -> Option<Int> {
        if let Some(Pattern::Tree(root)) = self.pattern { root } else { None }
    }

    /// Whether a value that has this many bytes so far may go on with `byte`.
    pub fn may_continue(&self, length: usize, byte: u8) -> bool {
        match &self.kind {
            Kind::Character(_) if self.is_named() => length == 0,
            Kind::Character(alphabet) => alphabet.contains(&byte),
            Kind::Word(words) => words.iter().any(|word| word.as_bytes().contains(&byte)),
            Kind::Real(_) if byte == b'.' => true,
            _ => byte.is_ascii_digit() || byte == b'-' && length == 0,
        }
    }

    /// Appends a value as an input spells it.
    pub fn print(&self, value: Int, text: &mut Vec<u8>) {
        use std::io::Write;
        let _ = match &self.kind {
            Kind::Character(alphabet) => text.write_all(&[alphabet[value as usize]]),
            Kind::Word(words) => text.write_all(words[value as usize].as_bytes()),
            &Kind::Real(decimals) => {
                let (size, one) = (value.unsigned_abs(), 10u128.pow(decimals));
                let sign = if value < 0 { "-" } else { "" };
                write!(text, "{sign}{}.{:02$}", size / one, size % one, decimals as usize)
            }
            _ if let (0, Some(root)) = (value, self.root()) => write!(text, "{root}"),
            _ if self.width > 0 => write!(text, "{value:00$}", self.width),
            _ => write!(text, "{}", value + self.shift),
        };
    }

    /// A value as a message spells it.
    pub fn show(&self, value: Int) -> String {
        let mut text = Vec::new();
        self.print(value, &mut text);
        let text = String::from_utf8_lossy(&text);
        if !self.is_number() { format!("\"{text}\"") } else { text.into() }
    }
}
