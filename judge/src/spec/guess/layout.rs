//! Which numbers count which lines and values, and how an input is read by that.

use super::input::{Input, Token};
use crate::spec::Int;

/// In terms of the single values in scope, which are numbered in their order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Count {
    Fixed(usize),
    /// The value, times the second, plus the third.
    Linear(usize, Int, Int),
    Sum(usize, usize),
    /// The first less the second, plus the third.
    Difference(usize, usize, Int),
    Product(usize, usize),
    PowerOfTwo(usize, Int),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    /// So many single values, and then perhaps an array.
    Line(usize, Option<Count>),
    /// Its first value says which kind it is.
    Kinds,
    /// Any words.
    Text,
    /// In its body, the number of the round is one more value in scope.
    Repeat(Rounds, Vec<Node>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Rounds {
    Counted(Count),
    /// Up to the input's last line.
    UntilSentinel,
    UntilEnd,
}

/// A place in an input, with the single values in scope there.
#[derive(Clone)]
pub struct Cursor<'a> {
    pub input: &'a Input<'a>,
    pub line: usize,
    pub values: Vec<Option<Int>>,
    /// Of the block that it has read last.
    pub rounds: usize,
}

/// Is shown each line with its node, before it is read, and each run of a block.
pub trait Visitor<'a> {
    fn visit(&mut self, node: &Node, cursor: &Cursor<'a>);
}

impl Count {
    pub fn of(self, values: &[Option<Int>]) -> Option<usize> {
        let value = |at: usize| values[at].filter(|it| (0..1 << 30).contains(it));
        let count = match self {
            Self::Fixed(count) => return Some(count),
            Self::Linear(at, times, plus) => value(at)? * times + plus,
            Self::Sum(first, second) => value(first)? + value(second)?,
            Self::Difference(first, second, plus) => value(first)? - value(second)? + plus,
            Self::Product(first, second) => value(first)? * value(second)?,
            Self::PowerOfTwo(at, plus) => (1 << value(at).filter(|&it| it < 30)?) + plus,
        };
        count.try_into().ok()
    }

    pub fn uses(self) -> impl Iterator<Item = usize> {
        match self {
            Self::Fixed(_) => vec![],
            Self::Linear(at, ..) | Self::PowerOfTwo(at, _) => vec![at],
            Self::Sum(first, second)
            | Self::Difference(first, second, _)
            | Self::Product(first, second) => vec![first, second],
        }
        .into_iter()
    }
}

impl<'a> Cursor<'a> {
    pub fn new(input: &'a Input<'a>) -> Self {
        Self { input, line: 0, values: Vec::new(), rounds: 0 }
    }

    pub fn tokens(&self) -> Option<&'a [Token<'a>]> {
        self.input.lines.get(self.line).map(Vec::as_slice)
    }

    pub fn is_at_end(&self) -> bool {
        self.line == self.input.lines.len()
    }

    /// None if the input does not fit.
    pub fn read(&mut self, nodes: &[Node], visitor: &mut impl Visitor<'a>) -> Option<()> {
        for node in nodes {
            visitor.visit(node, self);
            match node {
                &Node::Line(singles, array) => {
                    let tokens = self.tokens()?;
                    self.values.extend(tokens.get(..singles)?.iter().map(Token::measure));
                    let length = array.map_or(Some(0), |it| it.of(&self.values))?;
                    (tokens.len() == singles + length).then_some(())?;
                }
                Node::Kinds | Node::Text => _ = self.tokens()?.first()?,
                Node::Repeat(rounds, body) => {
                    self.read_rounds(rounds, body, visitor)?;
                    continue;
                }
            }
            self.line += 1;
        }
        Some(())
    }

    fn read_rounds(
        &mut self,
        rounds: &Rounds,
        body: &[Node],
        visitor: &mut impl Visitor<'a>,
    ) -> Option<()> {
        let (scope, lines) = (self.values.len(), self.input.lines.len());
        let (count, end) = match rounds {
            Rounds::Counted(count) => {
                (count.of(&self.values).filter(|&it| it <= lines - self.line)?, usize::MAX)
            }
            Rounds::UntilSentinel => (usize::MAX, lines.checked_sub(1)?),
            Rounds::UntilEnd => (usize::MAX, lines),
        };
        for round in 1..=count {
            if self.line >= end {
                break;
            }
            self.values.push(Some(round as Int));
            let start = self.line;
            self.read(body, visitor).filter(|()| self.line > start)?;
            self.values.truncate(scope);
            self.rounds = round;
        }
        if end < usize::MAX {
            (self.line == end).then_some(())?;
            self.line = lines;
        }
        Some(())
    }
}
