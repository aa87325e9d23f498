//! Reads an input strictly: one space between values, none at the ends of a line, and numbers
//! with no plus sign and no leading zeros.

use std::collections::HashSet;

use bstr::ByteSlice;

use super::{
    Int,
    graph::{Edge, Graph},
    halt::{Halt, Step},
    syntax::{Dimensions, Field, Joints, Kind, Line, Part, RepeatId, Syntax},
    tape::{Piece, Table, Tape},
    walk::{Request, ValueSource, WalkMode, walk},
};
use crate::text::{count, visible};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("line {line}, column {column}: {message}")]
pub struct Invalid {
    pub line: usize,
    pub column: usize,
    pub message: String,
}

pub fn validate(syntax: &Syntax, input: &[u8]) -> Result<(), Invalid> {
    read(syntax, input, None).map(drop)
}

pub fn record(syntax: &Syntax, input: &[u8]) -> Result<Tape, Invalid> {
    read(syntax, input, Some(Tape::new()))
}

fn read(syntax: &Syntax, input: &[u8], tape: Option<Tape>) -> Result<Tape, Invalid> {
    let mut reader = Reader { input, tape, ..Reader::default() };
    let message = match walk(syntax, &mut reader, WalkMode::Read) {
        Ok(_) if reader.at == input.len() => return Ok(reader.tape.unwrap_or_default()),
        Ok(_) => reader.unexpected("the end of the input").message,
        Err(halt) => halt.message,
    };
    let before = &input[..reader.blamed];
    let line = before.find_iter("\n").count() + 1;
    let column = before.len() - before.rfind_byte(b'\n').map_or(0, |end| end + 1) + 1;
    Err(Invalid { line, column, message })
}

#[derive(Default)]
struct Reader<'a> {
    input: &'a [u8],
    at: usize,
    /// Where an error points: at the last value read, unless something says otherwise.
    blamed: usize,
    tape: Option<Tape>,
    /// Where each value of a distinct field starts.
    starts: Vec<usize>,
    /// Where on the tape the counts go, of the blocks that are being read up to their end.
    counts: Vec<usize>,
    graph: Option<Graph>,
    edges: Vec<Edge>,
    edge_keys: HashSet<Edge>,
}

const NO_JOINTS: &Joints = &Joints { is_joined: false, before: String::new(), after: None };

fn invalid(message: String) -> Halt {
    Halt { spot: 0, message, is_dead_end: false }
}

/// The name of a cell, such as `a[1][2]`.
fn label(Request { field, domain, .. }: &Request, cell: usize) -> String {
    let (name, columns) = (&field.names[0], domain.columns.0.max(1));
    match field.layout {
        Dimensions::Named(_) => field.names[cell].clone(),
        Dimensions::Matrix(..) => format!("{name}[{}][{}]", cell / columns + 1, cell % columns + 1),
        _ => format!("{name}[{}]", cell + 1),
    }
}

fn quote(token: &[u8]) -> String {
    let end = token.char_indices().nth(40).map_or(token.len(), |(start, ..)| start);
    format!("\"{}{}\"", visible(&token[..end]), if end < token.len() { "..." } else { "" })
}

/// The number scaled by ten to the power of `decimals`. One too large for any range saturates.
fn number(token: &[u8], decimals: usize) -> Option<Int> {
    let digits = token.trim_prefix(b"-");
    let (whole, fraction) = match (decimals > 0).then(|| digits.split_once_str(".")).flatten() {
        Some((_, [])) => return None,
        Some(parts) => parts,
        None => (digits, &[][..]),
    };
    if matches!(whole, [] | [b'0', _, ..]) || fraction.len() > decimals {
        return None;
    }
    let mut size: Int = 0;
    for digit in whole.iter().chain(fraction).chain(&[b'0'; 18][..decimals - fraction.len()]) {
        let digit = digit.is_ascii_digit().then(|| Int::from(digit - b'0'))?;
        size = size.min(Int::MAX / 20) * 10 + digit;
    }
    if digits.len() == token.len() { Some(size) } else { (size > 0).then_some(-size) }
}

/// An integer that zeros pad to `width` digits.
fn padded(token: &[u8], width: usize) -> Option<Int> {
    let zeros = token.iter().take_while(|&&byte| byte == b'0').count().min(token.len() - 1);
    let is_padded = token.len() == width || token.len() > width && zeros == 0;
    number(&token[zeros..], 0).filter(|&value| is_padded && value >= 0)
}

impl<'a> Reader<'a> {
    fn peek(&self) -> &'a [u8] {
        let rest = &self.input[self.at..];
        &rest[..rest.iter().position(|byte| matches!(byte, b' ' | b'\n')).unwrap_or(rest.len())]
    }

    fn is_line_start(&self) -> bool {
        self.at == 0 || self.input[self.at - 1] == b'\n'
    }

    fn unexpected(&mut self, wanted: &str) -> Halt {
        self.blamed = self.at;
        let found = match self.input[self.at..] {
            [] => "the end of the input".into(),
            [b'\n', ..] if self.is_line_start() => "an empty line".into(),
            [b'\n', ..] => "the end of the line".into(),
            [b' ', ..] => "an extra space".into(),
            _ => quote(self.peek()),
        };
        invalid(format!("expected {wanted}, found {found}"))
    }

    fn token(&mut self, field: Option<&Field>, wanted: impl Fn() -> String) -> Step<&'a [u8]> {
        let Joints { is_joined, before, after } = field.map_or(NO_JOINTS, |it| &it.joints);
        if !is_joined && !self.is_line_start() {
            self.text(" ").map_err(|_| self.unexpected(&wanted()))?;
        }
        self.text(before)?;
        let mut token = self.peek();
        if let (Some(field), Some(_)) = (field, after) {
            let own = (0..token.len()).take_while(|&at| field.may_continue(at, token[at]));
            token = &token[..own.count()];
        }
        if token.is_empty() {
            return Err(self.unexpected(&wanted()));
        }
        self.blamed = self.at;
        self.at += token.len();
        self.text(after.as_deref().unwrap_or_default())?;
        Ok(token)
    }

    fn text(&mut self, text: &str) -> Step {
        if !text.is_empty() && !self.input[self.at..].starts_with(text.as_bytes()) {
            return Err(self.unexpected(&quote(text.as_bytes())));
        }
        self.at += text.len();
        Ok(())
    }

    fn note(&mut self, piece: impl FnOnce() -> Piece) {
        if let Some(tape) = &mut self.tape {
            tape.push(piece());
        }
    }

    /// Reads one row of a grid, or a string, and returns its length.
    fn string(&mut self, request: &Request, row: usize, cells: &mut Vec<Int>) -> Step<usize> {
        let (least, most) = request.domain.columns;
        let name = || match request.field.layout {
            Dimensions::Matrix(..) => format!("row {} of {}", row + 1, request.field.names[0]),
            _ => request.field.names[0].clone(),
        };
        if most == 0 || least == 0 && self.input.get(self.at) == Some(&b'\n') {
            return Ok(0);
        }
        let mut token = self.token(Some(request.field), name)?;
        if request.field.space().is_some() {
            token = self.input[self.blamed..].lines().next().unwrap_or(token);
            self.at = self.blamed + token.len();
        }
        let start = self.blamed;
        for offset in 0..token.len().min(most) {
            self.blamed = start + offset;
            // Enough bytes to show a stray character whole.
            let width = if token[offset].is_ascii() { 1 } else { token.len() - offset };
            self.cell(request, &token[offset..][..width], cells)?;
        }
        self.blamed = start + token.len().min(most);
        let allowed = match token.len() {
            length if (least..=most).contains(&length) => return Ok(length),
            _ if least == most => format!("expected {least}"),
            length if length < least => format!("at least {least} needed"),
            _ => format!("at most {most} allowed"),
        };
        Err(invalid(format!("{} has {}, {allowed}", name(), count(token.len(), "character"))))
    }

    fn cell(&mut self, request: &Request, token: &[u8], cells: &mut Vec<Int>) -> Step {
        let Request { field, domain, .. } = *request;
        let cell = cells.len();
        let wrong = |why: String| Err(invalid(format!("{} is {why}", label(request, cell))));
        let value = match &field.kind {
            Kind::Character(alphabet) => {
                alphabet.iter().position(|&byte| token == [byte]).map(|place| place as Int)
            }
            Kind::Word(words) => {
                words.iter().position(|word| token == word.as_bytes()).map(|place| place as Int)
            }
            Kind::Real(decimals) => number(token, *decimals as usize),
            _ if field.width > 0 => padded(token, field.width),
            _ => number(token, 0).map(|value| match field.root() {
                Some(root) if value == root => 0,
                // Only the root's own number may be read as 0.
                Some(_) if value == field.shift => -1,
                _ => value - field.shift,
            }),
        };
        let Some(value) = value else {
            let wanted = match &field.kind {
                Kind::Character(alphabet) => format!("one of \"{}\"", alphabet.as_bstr()),
                Kind::Word(words) => {
                    words.iter().map(|it| quote(it.as_bytes())).collect::<Vec<_>>().join(" or ")
                }
                &Kind::Real(most) => {
                    format!("a number with at most {}", count(most as _, "decimal"))
                }
                _ if field.width > 0 => format!("an integer padded to {} digits", field.width),
                _ => "an integer with no plus sign or leading zeros".into(),
            };
            return wrong(format!("{}, expected {wanted}", quote(token)));
        };
        let (min, max) = domain.range(field, cell);
        let why = match (domain.pin(cell), cells.last()) {
            (Some(pinned), _) if value != pinned => format!("but must be {}", field.show(pinned)),
            (None, _) if value < min && field.root().is_some() => "which is no vertex".to_owned(),
            (None, _) if value < min => format!("at least {} needed", field.show(min)),
            (None, _) if value > max => format!("at most {} allowed", field.show(max)),
            (None, _) if field.parity.is_some_and(|parity| value & 1 != parity) => {
                format!("but must be {}", if value & 1 == 0 { "odd" } else { "even" })
            }
            (None, _) if let Some(sequence) = field.sequence.filter(|it| !it.has(value)) => {
                format!("but must be {}", sequence.member())
            }
            (None, _) if domain.except == Some(value) => "which is not allowed".to_owned(),
            (_, Some(&last))
                if field.sorted && value != last && (value < last) != field.descending =>
            {
                let how = if field.descending { "more" } else { "less" };
                format!("{how} than {}, which is {}", label(request, cell - 1), field.show(last))
            }
            _ => {
                cells.push(value);
                self.starts.extend(field.distinct.then_some(self.blamed));
                return Ok(());
            }
        };
        let is_short_number = token.len() <= 40 && field.is_number();
        wrong(format!("{}, {why}", if is_short_number { visible(token) } else { quote(token) }))
    }

    fn check_distinct(&mut self, request: &Request, cells: &[Int]) -> Step {
        let mut sorted: Vec<(Int, usize)> = cells.iter().copied().zip(0..).collect();
        sorted.sort_unstable();
        let repeats = sorted.windows(2).filter(|pair| pair[0].0 == pair[1].0);
        let Some(&[(value, first), (_, second)]) = repeats.min_by_key(|pair| pair[1].1) else {
            return Ok(());
        };
        self.blamed = self.starts[second];
        let (first, second) = (label(request, first), label(request, second));
        let value = request.field.show(value);
        Err(invalid(format!("{second} is {value}, as is {first}, but they must be distinct")))
    }

    fn check_edge(&mut self, graph: Graph, field: &Field, from: Int, to: Int) -> Step {
        let edge = (from as usize - 1, to as usize - 1);
        self.edges.push(edge);
        let why = match () {
            _ if from == to => "is a loop",
            _ if !self.edge_keys.insert(graph.key(edge)) => {
                "joins the same vertices as an earlier one"
            }
            _ => return Ok(()),
        };
        Err(invalid(format!("the edge {} {} {why}", field.show(from), field.show(to))))
    }
}

impl ValueSource for Reader<'_> {
    fn values(&mut self, request: &Request, cells: &mut Vec<Int>) -> Step<usize> {
        let Request { field, domain, .. } = *request;
        let (start, mut columns) = (self.at, domain.columns.0);
        self.starts.clear();
        for row in 0..domain.rows {
            if field.is_text() {
                columns = self.string(request, row, cells)?;
            } else {
                for _ in 0..columns {
                    let token = self.token(Some(field), || label(request, cells.len()))?;
                    self.cell(request, token, cells)?;
                }
            }
            if let Dimensions::Matrix(..) = field.layout {
                self.end_line()?;
            }
        }
        if field.distinct {
            self.check_distinct(request, cells)?;
        }
        if let (Kind::Edge, Some(graph)) = (&field.kind, self.graph) {
            self.blamed = start;
            self.check_edge(graph, field, cells[0], cells[1])?;
        }
        if let Some(why) = domain.objection(field, cells) {
            self.blamed = start;
            return Err(invalid(format!("{} {why}", field.names[0])));
        }
        self.note(|| {
            let (simplest, max) = (domain.nearest(0), domain.max);
            Piece::Table(Table { field: field.id, columns, cells: cells.clone(), simplest, max })
        });
        Ok(columns)
    }

    fn choose(&mut self, kinds: &[Line], only: Option<usize>) -> Step<usize> {
        let words = kinds.iter().filter_map(|line| match &line[0] {
            Part::Word(word) => Some(word.as_bytes()),
            _ => None,
        });
        let token = self.peek();
        let Some(kind) = words.clone().position(|word| word == token) else {
            return Err(self.unexpected(&words.map(quote).collect::<Vec<_>>().join(" or ")));
        };
        if let Some(needed) = only.filter(|&only| only != kind).and_then(|it| words.clone().nth(it))
        {
            self.blamed = self.at;
            return Err(invalid(format!("no round of the block starts with {}", quote(needed))));
        }
        self.note(|| Piece::Kind(kind));
        Ok(kind)
    }

    fn word(&mut self, word: &str) -> Step {
        let wanted = || quote(word.as_bytes());
        match self.token(None, wanted)? {
            token if token == word.as_bytes() => Ok(()),
            token => Err(invalid(format!("expected {}, found {}", wanted(), quote(token)))),
        }
    }

    fn end_line(&mut self) -> Step {
        match self.input[self.at..] {
            [b'\n', ..] => {
                self.at += 1;
                return Ok(());
            }
            [b' ', next, ..] if next != b'\n' => self.at += 1,
            _ => {}
        }
        let wanted = if self.is_line_start() { "an empty line" } else { "the end of the line" };
        Err(self.unexpected(wanted))
    }

    fn begin_count(&mut self, count: &Field) {
        self.counts.push(self.tape.as_ref().map_or(0, Vec::len));
        self.note(|| {
            Piece::Table(Table { field: count.id, columns: 1, cells: vec![0], simplest: 0, max: 0 })
        });
    }

    fn is_at(&mut self, sentinel: Option<&str>) -> bool {
        self.blamed = self.at;
        self.input[self.at..]
            .lines()
            .next()
            .is_none_or(|line| Some(line) == sentinel.map(str::as_bytes))
    }

    fn end_count(&mut self, count: Int) {
        if let (Some(at), Some(tape)) = (self.counts.pop(), &mut self.tape)
            && let Piece::Table(table) = &mut tape[at]
        {
            table.cells[0] = count;
        }
    }

    fn begin_graph(&mut self, graph: Graph) {
        (self.graph, self.edges, self.edge_keys) = (Some(graph), Vec::new(), HashSet::new());
        self.note(|| Piece::Graph(graph));
    }

    fn begin_round(&mut self, repeat: RepeatId) {
        self.note(|| Piece::Round(repeat));
    }

    fn end_repeat(&mut self, repeat: RepeatId) -> Step {
        self.note(|| Piece::End(repeat));
        self.graph.take().map_or(Ok(()), |graph| graph.check(&self.edges).map_err(invalid))
    }
}
