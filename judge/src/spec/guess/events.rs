//! What happens in an input that a problem might forbid, such as a zero, a repeat or a pop before any push.

use std::collections::{BTreeMap, HashSet};

use super::observed::different;
use crate::spec::{
    Int,
    sequence::Sequence,
    syntax::{Dimensions, Field, FieldId, Kind, RepeatId, Syntax, fields_of},
    tape::{Piece, Table},
};

/// A value is compared with so many of the single values before it.
const MOST_EARLIER: usize = 6;
/// Where there are at most so many characters or numbers, each may have a meaning.
const MOST_SYMBOLS: Int = 12;
const MOST_KINDS: usize = 4;

/// One name of a field, a whole array or a string's length.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Column {
    pub field: FieldId,
    pub name: usize,
    pub is_size: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Event {
    Under(Int),
    Over(Int),
    /// The greatest value is only a little more than this round number.
    JustOver(Int),
    Parity(Int),
    NotIn(Sequence),
    /// Than an earlier single value.
    Less(Column),
    Equal(Column),
    Greater(Column),
    SumGreater(Column),
    /// Within an array, or from round to round.
    Rise,
    Fall,
    Repeat,
    /// Together with the next column.
    RepeatedPair,
    /// Of a character or a small number, in a string, an array or a grid.
    NoneOf(Int),
    SeveralOf(Int),
    AtEnd(Int, bool),
    AtBorder(Int),
    /// A line of the first kind, before which the second has come no more often than the third.
    Early([usize; 3]),
}

/// For each event: how many chances it had until it happened, and whether it did.
#[derive(Default)]
pub struct Events(pub BTreeMap<(Column, Event), (usize, bool)>);

/// Goes through the tape of one input.
struct Watcher<'a> {
    syntax: &'a Syntax,
    events: &'a mut Events,
    scope: Vec<(Column, Int)>,
    /// The single values of each column in this run of its block.
    runs: BTreeMap<Column, Vec<Int>>,
    values: BTreeMap<Column, Vec<Int>>,
}

impl Events {
    pub fn add(&mut self, syntax: &Syntax, tape: &[Piece]) {
        let (scope, runs, values) = Default::default();
        let mut watcher = Watcher { syntax, events: self, scope, runs, values };
        // Of each open block: its id, the scope outside it, and how often each kind of line has come.
        let mut blocks = Vec::<(RepeatId, usize, [usize; MOST_KINDS])>::new();
        for piece in tape {
            match (piece, blocks.last_mut()) {
                (Piece::Table(table), _) => watcher.table(&syntax.fields[table.field], table),
                (&Piece::Round(id), Some(&mut (open, scope, _))) if open == id => {
                    watcher.scope.truncate(scope)
                }
                (&Piece::Round(id), _) => blocks.push((id, watcher.scope.len(), [0; MOST_KINDS])),
                (&Piece::Kind(kind), Some((_, _, counts))) if kind < MOST_KINDS => {
                    for (a, b) in (0..MOST_KINDS).flat_map(|a| [(a, kind), (kind, a)]) {
                        let event = Event::Early([kind, a, b]);
                        watcher.events.note(Column::default(), event, [counts[a] <= counts[b]]);
                    }
                    counts[kind] += 1;
                }
                (&Piece::End(id), Some(&mut (open, scope, _))) if open == id => {
                    watcher.scope.truncate(scope);
                    watcher.end_block(id);
                    blocks.pop();
                }
                _ => {}
            }
        }
        for (column, values) in watcher.values {
            self.numbers(column, &different(values));
        }
    }

    fn note(&mut self, column: Column, event: Event, chances: impl IntoIterator<Item = bool>) {
        let (count, has_happened) = self.0.entry((column, event)).or_default();
        let mut chances = chances.into_iter().inspect(|_| *count += 1);
        *has_happened = *has_happened || chances.any(|happens| happens);
    }

    fn numbers(&mut self, column: Column, values: &[Int]) {
        let round = (1..=18).flat_map(|power| [1, 2, 5].map(|it| it * Int::pow(10, power)));
        let values = || values.iter().copied();
        for limit in (0..=5).chain(round) {
            self.note(column, Event::Under(limit), values().map(|it| it < limit));
            self.note(column, Event::Over(limit), values().map(|it| it.abs() > limit));
        }
        let greatest = values().max().unwrap_or(0).max(10);
        // What a solution's array holds is often rounded up by a few.
        let (unit, spare) = (Int::pow(10, greatest.ilog10()), if greatest < 100 { 1 } else { 10 });
        if (1..=spare).contains(&(greatest % unit)) {
            self.note(column, Event::JustOver(greatest / unit * unit), [true]);
        }
        for parity in [0, 1] {
            self.note(column, Event::Parity(parity), values().map(|it| it & 1 == parity));
        }
        for sequence in [Sequence::Primes, Sequence::PowersOfTwo] {
            self.note(column, Event::NotIn(sequence), values().map(|it| !sequence.has(it)));
        }
    }

    fn symbol(&mut self, column: Column, symbol: Int, field: &Field, table: &Table) {
        let (cells, width) = (&table.cells, table.columns);
        let count = cells.iter().filter(|&&it| it == symbol).count();
        self.note(column, Event::NoneOf(symbol), [count == 0]);
        self.note(column, Event::SeveralOf(symbol), [count > 1]);
        for (is_last, cell) in [(false, cells.first()), (true, cells.last())] {
            self.note(column, Event::AtEnd(symbol, is_last), [cell == Some(&symbol)]);
        }
        if let Dimensions::Matrix(..) = field.layout {
            let is_border = |&at: &usize| {
                at < width || at + width >= cells.len() || [0, width - 1].contains(&(at % width))
            };
            let border = (0..cells.len()).filter(is_border);
            self.note(column, Event::AtBorder(symbol), border.map(|at| cells[at] == symbol));
        }
    }
}

impl Watcher<'_> {
    fn table(&mut self, field: &Field, table: &Table) {
        let column = |name| Column { field: field.id, name, is_size: field.is_size };
        if let Dimensions::FreeRow(..) = field.layout {
            self.single(Column { is_size: true, ..column(0) }, table.columns as Int);
        }
        if field.is_named() {
            for (name, value) in table.cells.iter().enumerate().filter(|_| field.is_number()) {
                self.single(column(name), value + field.shift);
            }
            return;
        }
        if field.is_number() {
            self.compare(column(0), &table.cells);
            self.run(column(0), &table.cells);
        }
        let has_symbols = match field.kind {
            Kind::Integer => table.cells.iter().all(|&it| it < 5),
            _ => !field.is_number() && table.max < MOST_SYMBOLS,
        };
        for symbol in (0..=table.max.min(MOST_SYMBOLS)).filter(|_| has_symbols) {
            self.events.symbol(column(0), symbol, field, table);
        }
    }

    fn single(&mut self, column: Column, value: Int) {
        self.compare(column, &[value]);
        self.runs.entry(column).or_default().push(value);
        self.scope.push((column, value));
    }

    fn compare(&mut self, column: Column, values: &[Int]) {
        self.values.entry(column).or_default().extend(values);
        for &(other, bound) in self.scope.iter().rev().take(MOST_EARLIER) {
            self.events.note(column, Event::Less(other), values.iter().map(|&it| it < bound));
            self.events.note(column, Event::Equal(other), values.iter().map(|&it| it == bound));
            self.events.note(column, Event::Greater(other), values.iter().map(|&it| it > bound));
        }
    }

    fn end_block(&mut self, id: RepeatId) {
        let own: Vec<_> = fields_of(&self.syntax.repeats[id].body).collect();
        let ended: Vec<_> = self.runs.extract_if(.., |it, _| own.contains(&it.field)).collect();
        ended.iter().for_each(|(column, run)| self.run(*column, run));
        if let [(column, first), (_, second), ..] = &ended[..] {
            self.events.note(*column, Event::RepeatedPair, repeats(first.iter().zip(second)));
        }
    }

    fn run(&mut self, column: Column, values: &[Int]) {
        self.events.note(column, Event::Rise, values.windows(2).map(|it| it[0] < it[1]));
        self.events.note(column, Event::Fall, values.windows(2).map(|it| it[0] > it[1]));
        self.events.note(column, Event::Repeat, repeats(values.iter()));
        let sum = values.iter().fold(0, |sum: Int, &it| sum.saturating_add(it));
        for &(other, bound) in self.scope.iter().rev().take(MOST_EARLIER) {
            self.events.note(column, Event::SumGreater(other), [sum > bound]);
        }
    }
}

/// Whether each but the first has come before.
fn repeats<T: Eq + std::hash::Hash>(items: impl Iterator<Item = T>) -> impl Iterator<Item = bool> {
    let mut seen = HashSet::new();
    items.map(move |it| !seen.insert(it)).skip(1)
}
