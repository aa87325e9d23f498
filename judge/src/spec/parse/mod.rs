//! From a spec's text to its syntax: lines, and the blocks that indentation makes of them.

mod bound;
mod field;
mod infer;
mod joints;
mod rule;
mod tokens;

use std::{iter::Peekable, vec};

use unicode_width::UnicodeWidthStr;
use winnow::{Parser as _, combinator::opt};

pub use self::bound::Bound;
use self::{
    field::{Described, Edges},
    joints::{is_part_end, joints},
    tokens::*,
};
use super::{
    expr::{Expr, Slot},
    halt::MOST_VALUES,
    syntax::{Dimensions, Field, Item, Joints, Kind, Line, Part, Repeat, Spot, Syntax, Until},
};
use crate::text::visible;

const MOST_LINES: usize = 200;
const LONGEST_LINE: usize = 300;
const MOST_BRACKETS: usize = 20;
const MOST_FIELDS: usize = 200;
const DEEPEST_BLOCK: usize = 6;
/// The most rounds that are generated for a block that states no number of them.
const OPEN_ROUNDS: i128 = 100;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("line {line}, column {column}: {message}\n{excerpt}")]
pub struct SpecError {
    pub line: usize,
    pub column: usize,
    pub message: String,
    excerpt: String,
}

impl SpecError {
    pub(super) fn new(text: &str, spot: Spot, message: String) -> SpecError {
        let (before, after) = text.split_at(spot);
        let line = before.matches('\n').count() + 1;
        let before = before.rsplit('\n').next().unwrap_or_default();
        let after = after.lines().next().unwrap_or_default();
        let show = |part: &str| visible(part.chars().take(LONGEST_LINE).collect::<String>());
        let (shown, rest) = (show(before), show(after));
        let excerpt = format!("  {shown}{rest}\n  {}^", " ".repeat(shown.width()));
        SpecError { line, column: before.chars().count() + 1, message, excerpt }
    }
}

/// The `bounds` replace those that the text gives.
pub fn parse(text: &str, bounds: &[Bound]) -> Result<Syntax, SpecError> {
    let lines = lines(text)?.into_iter().peekable();
    let mut parser = Parser { lines, end: 0, syntax: Syntax::default(), names: Vec::new(), bounds };
    let items = parser.block(None, 0).map_err(|Fault { left, message }| {
        let message = message.unwrap_or_else(|| "expected a name".into());
        SpecError::new(text, parser.end - left, message)
    })?;
    let mut syntax = Syntax { items, ..parser.syntax };
    infer::infer(&mut syntax);
    Ok(syntax)
}

struct SpecLine<'a> {
    indent: usize,
    text: &'a str,
    end: Spot,
}

/// The lines that say something. The limits keep the parser's recursion shallow.
fn lines(text: &str) -> Result<Vec<SpecLine<'_>>, SpecError> {
    let refuse = |spot, message| Err(SpecError::new(text, spot, message));
    let (mut lines, mut start) = (Vec::new(), 0);
    for whole in text.split_inclusive('\n') {
        let (line, said) = (whole.trim_end(), whole.trim());
        if !is_end(said) {
            if said.chars().count() > LONGEST_LINE || said.matches('(').count() > MOST_BRACKETS {
                let most =
                    format!("{LONGEST_LINE} characters and {MOST_BRACKETS} pairs of brackets");
                return refuse(start, format!("a line has at most {most}"));
            }
            if lines.len() == MOST_LINES {
                return refuse(start, format!("a spec has at most {MOST_LINES} lines"));
            }
            let margin = line[..line.len() - said.len()].chars();
            let indent = margin.map(|blank| if blank == '\t' { 4 } else { 1 }).sum();
            lines.push(SpecLine { indent, text: said, end: start + line.len() });
        }
        start += whole.len();
    }
    if lines.is_empty() {
        return refuse(0, "the spec is empty; start with a line such as `N: 1..100`".into());
    }
    Ok(lines)
}

struct Parser<'a> {
    lines: Peekable<vec::IntoIter<SpecLine<'a>>>,
    /// Where the current line ends.
    end: Spot,
    syntax: Syntax,
    names: Vec<(String, Option<Slot>)>,
    bounds: &'a [Bound],
}

impl<'a> Parser<'a> {
    /// Calls `each` on the lines that are indented more than `outer`.
    fn indented(
        &mut self,
        outer: Option<usize>,
        mut each: impl FnMut(&mut Self, &mut &'a str, usize) -> Parsed<()>,
    ) -> Parsed<()> {
        let mut first = None;
        while let Some(line) = self.lines.next_if(|line| Some(line.indent) > outer) {
            self.end = line.end;
            let mut input = line.text;
            let is_aligned = *first.get_or_insert(line.indent) == line.indent;
            require(is_aligned, input, "this line is not indented like the others of its block")?;
            each(self, &mut input, line.indent)?;
        }
        require(first.is_some(), "", "expected indented lines below this one")
    }

    fn block(&mut self, outer: Option<usize>, depth: usize) -> Parsed<Vec<Item>> {
        let (mut items, scope) = (Vec::new(), self.names.len());
        self.indented(outer, |parser, input, indent| {
            let start = *input;
            if keyword(input, "repeat") {
                let message = format!("blocks nest at most {DEEPEST_BLOCK} deep");
                require(depth < DEEPEST_BLOCK, start, &message)?;
                items.push(parser.repeat(input, indent, depth)?);
            } else if keyword(input, "one") && keyword(input, "of") {
                finish_header(input)?;
                items.push(parser.one_of(indent)?);
            } else if is_pin(start) {
                *input = start;
                parser.pin(input, items.last())?;
            } else {
                *input = start;
                items.push(parser.line(input)?);
            }
            Ok(())
        })?;
        self.names.truncate(scope);
        Ok(items)
    }

    fn repeat(&mut self, input: &mut &str, indent: usize, depth: usize) -> Parsed<Item> {
        let (spot, scope) = (self.end - input.len(), self.names.len());
        let (count, until) = self.count(input)?;
        let mut counter = None;
        if keyword(input, "as") {
            let start = *input;
            counter = Some(self.syntax.slots);
            self.syntax.slots += 1;
            self.declare(name(input)?, counter, start)?;
        }
        let (start, end) = (*input, self.end);
        let needed = match keyword(input, "with") && keyword(input, "some") {
            true => opt(word).parse_next(input)?,
            false => None,
        };
        require(
            needed.is_some() || *input == start,
            start,
            "expected a kind, as in `with some 2`",
        )?;
        finish_header(input)?;
        let body = self.block(Some(indent), depth + 1)?;
        self.names.truncate(scope);
        let is_needed = |line: &Line| matches!(&line[0], Part::Word(it) if Some(&**it) == needed);
        let needed_kind = match (&body[..], &until) {
            ([Item::OneOf(kinds)], None) => kinds.iter().position(is_needed),
            _ => None,
        };
        if needed.is_some() && needed_kind.is_none() {
            self.end = end;
            return refuse(start, "this needs a counted block of just a `one of` with that kind");
        }
        let repeat = Repeat { spot, count, counter, body, until, needed_kind, ..Repeat::default() };
        Ok(self.add_repeat(repeat))
    }

    /// `N`, or `1..100 until "0 0"`, or `until end`.
    fn count(&mut self, input: &mut &str) -> Parsed<(Expr, Option<Until>)> {
        let start = *input;
        let is_open = self.names.iter().all(|it| it.0 != "until") && keyword(input, "until");
        let (min, max) = if is_open {
            (Expr::Number(1), Expr::Number(MOST_VALUES))
        } else {
            span(input, &self.names)?
        };
        if !is_open && !keyword(input, "until") {
            return require(min == max, input, "expected `until \"0 0\"` or `until end`")
                .map(|()| (min, None));
        }
        let sentinel = opt(quoted)
            .parse_next(input)?
            .map(|it| it.split_whitespace().collect::<Vec<_>>().join(" "));
        let is_end = sentinel.is_some() || keyword(input, "end");
        require(is_end, input, "expected the last line in quotes, or `end`")?;
        let (id, slot) = (self.syntax.fields.len(), self.syntax.slots);
        let names = vec!["rounds".to_owned()];
        let mut field = Field {
            id,
            spot: self.end - start.len(),
            names,
            min,
            max,
            is_hidden: true,
            ..Field::default()
        };
        field.layout = Dimensions::Named(slot);
        field.cap = is_open.then_some(OPEN_ROUNDS);
        self.bounds.iter().try_for_each(|it| it.apply(&mut field, &self.names, start))?;
        self.syntax.fields.push(field);
        self.syntax.slots += 1;
        Ok((Expr::Value(slot), Some(Until { count: id, sentinel })))
    }

    fn add_repeat(&mut self, repeat: Repeat) -> Item {
        self.syntax.repeats.push(repeat);
        Item::Repeat(self.syntax.repeats.len() - 1)
    }

    fn one_of(&mut self, indent: usize) -> Parsed<Item> {
        let (mut kinds, mut words) = (Vec::new(), Vec::new());
        self.indented(Some(indent), |parser, input, _| {
            let (start, scope) = (*input, parser.names.len());
            if let Item::Line(line) = parser.line(input)?
                && let Some(Part::Word(word)) = line.first()
                && !words.contains(word)
            {
                words.push(word.clone());
                kinds.push(line);
                parser.names.truncate(scope);
                return Ok(());
            }
            refuse(start, "each kind starts with its own number or word, as in `1, x: 1..9`")
        })?;
        Ok(Item::OneOf(kinds))
    }

    fn pin(&mut self, input: &mut &str, above: Option<&Item>) -> Parsed<()> {
        let start = *input;
        let array = name(input)?;
        if let Some(Item::Line(line)) = above
            && let Some(&Part::Field(id)) = line.last()
            && self.syntax.fields[id].names == [array]
        {
            field::pin(input, &self.names, &mut self.syntax.fields[id])?;
            return require(is_end(input), input, "expected the end of the line");
        }
        refuse(start, "a pinned cell goes right below the line that ends with its array")
    }

    fn line(&mut self, input: &mut &str) -> Parsed<Item> {
        let (spot, scope) = (self.end - input.len(), self.names.len());
        let (mut line, mut graph, mut is_joined) = (Line::new(), None, false);
        loop {
            let start = *input;
            let words = if is_joined { None } else { opt(word).parse_next(input)? };
            if let Some(words) = words.filter(|_| is_part_end(input) || !start.starts_with('"')) {
                line.extend(words.split_whitespace().map(|it| Part::Word(it.into())));
            } else {
                let Described { mut field, edges, times } =
                    field::field(input, &self.names, &self.syntax)?;
                let before = words.unwrap_or_default().to_owned();
                joints(input, &mut field, Joints { is_joined, before, after: None }, start)?;
                is_joined = field.joints.after.is_some() && !is_part_end(input);
                let is_single = times.is_none() || field.joints == Joints::default();
                require(is_single, start, "several strings cannot join with text")?;
                let is_alone = line.is_empty() && is_end(input);
                let is_matrix = matches!(field.layout, Dimensions::Matrix(..));
                require(is_alone || !is_matrix, start, "a matrix needs a line of its own")?;
                require(edges.is_none() || line.is_empty(), start, "an edge starts its line")?;
                graph = graph.or(edges);
                let mut parts = self.add_fields(field, start)?;
                if let Some(count) = times {
                    let body = vec![Item::Line(parts)];
                    self.add_repeat(Repeat {
                        spot,
                        count,
                        body,
                        is_inline: true,
                        ..Repeat::default()
                    });
                    parts = vec![Part::Repeat(self.syntax.repeats.len() - 1)];
                }
                line.extend(parts);
            }
            if is_end(input) {
                break;
            }
            let is_grouped = input.starts_with(",000");
            require(!is_grouped, input, "write numbers without commas, as in 100000 or 10^5")?;
            if !is_joined {
                expect(input, ",")?;
            }
        }
        let Some(Edges { vertices, count, rules }) = graph else { return Ok(Item::Line(line)) };
        self.names.truncate(scope);
        let (graph, body) = (Some((vertices, rules)), vec![Item::Line(line)]);
        Ok(self.add_repeat(Repeat { spot, count, graph, body, ..Repeat::default() }))
    }

    /// Names that no rule ties together, as in `N M: 1..9`, become a field each.
    fn add_fields(&mut self, field: Field, at: &str) -> Parsed<Line> {
        let is_tied = field.distinct
            || field.sorted
            || field.across.unique
            || field.sum.is_some()
            || field.kind == Kind::Edge;
        let mut line = Line::new();
        for names in field.names.chunks(if is_tied { field.names.len() } else { 1 }) {
            let (id, spot) = (self.syntax.fields.len(), self.end - at.len());
            require(id < MOST_FIELDS, at, &format!("a spec has at most {MOST_FIELDS} names"))?;
            let mut field = Field { id, spot, names: names.to_vec(), ..field.clone() };
            self.bounds.iter().try_for_each(|it| it.apply(&mut field, &self.names, at))?;
            if field.is_named() {
                field.layout = Dimensions::Named(self.syntax.slots);
                self.syntax.slots += names.len();
            }
            let is_integer = matches!(field.kind, Kind::Integer | Kind::Edge);
            let mut slots = field.slots().filter(|_| is_integer);
            for name in names {
                self.declare(name, slots.next(), at)?;
            }
            if let Dimensions::FreeRow(..) = field.layout {
                field.length_slot = Some(self.syntax.slots);
                self.syntax.slots += 1;
                self.declare(&format!("|{}|", names[0]), field.length_slot, at)?;
            }
            self.syntax.fields.push(field);
            line.push(Part::Field(id));
        }
        Ok(line)
    }

    fn declare(&mut self, name: &str, slot: Option<Slot>, at: &str) -> Parsed<()> {
        let is_new = self.names.iter().all(|(known, _)| known != name);
        require(is_new, at, &format!("the name `{}` is taken", visible(name)))?;
        self.names.push((name.into(), slot));
        Ok(())
    }
}

fn is_pin(line: &str) -> bool {
    line.find([':', '=', '"', '#', '<']).is_some_and(|at| line[at..].starts_with('='))
}

fn finish_header(input: &mut &str) -> Parsed<()> {
    symbol(input, ":");
    require(is_end(input), input, "expected the end of the line; the block goes below, indented")
}
