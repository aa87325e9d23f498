//! Goes through a spec in input order, taking values from a [`ValueSource`].
//!
//! Values that were made up can lead to a dead end, as `l = N` does in `l: 1..N, r: l+1..N`. The
//! walk then takes back the innermost round of a block and asks again, with a growing `nudge`.

use std::collections::BTreeMap;

use super::{
    Int,
    column::Column,
    domain::Domain,
    graph::Graph,
    halt::{Halt, MOST_VALUES, Step, evaluate},
    rng::Rng,
    syntax::{
        Dimensions, Field, FieldId, Item, Line, Part, Repeat, RepeatId, Spot, Syntax, Total, Until,
        fields_of,
    },
};

/// How often one round is tried.
pub const ATTEMPTS: u32 = 64;

/// How many dead ends a walk may meet, on top of what it earns by getting ahead.
const PATIENCE: u64 = 1000;

/// A field at one place in an input.
pub struct Request<'a> {
    pub field: &'a Field,
    pub domain: &'a Domain,
    pub earlier: &'a [Int],
    /// What is left of the total that the field adds to, and the field that has it.
    pub room: Option<(Int, &'a Field)>,
    /// About how many more times the field will come.
    pub later: Int,
    /// How many of those are in this run of its block.
    pub rounds_left: Int,
    /// How many attempts have failed.
    pub nudge: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum WalkMode {
    Read,
    /// Prints the values, and gives up at a dead end.
    Replay,
    /// Prints the values, and tries again at a dead end.
    Draw,
    /// Like `Draw`, but prints nothing and lets the last round of a block stand for all.
    /// It may hold at most so many values.
    Rehearse(Int),
}

pub trait ValueSource {
    /// Fills the empty `cells`, and returns the number of columns.
    fn values(&mut self, request: &Request, cells: &mut Vec<Int>) -> Step<usize>;

    fn choose(&mut self, kinds: &[Line], only: Option<usize>) -> Step<usize>;

    fn word(&mut self, _word: &str) -> Step {
        Ok(())
    }

    fn end_line(&mut self) -> Step {
        Ok(())
    }

    /// Reading only: the count of a block that ends at this line, or with the input, comes last.
    fn begin_count(&mut self, _count: &Field) {}

    fn is_at(&mut self, _sentinel: Option<&str>) -> bool {
        true
    }

    fn end_count(&mut self, _count: Int) {}

    fn begin_graph(&mut self, _graph: Graph) {}

    fn begin_round(&mut self, _repeat: RepeatId) {}

    fn end_repeat(&mut self, _repeat: RepeatId) -> Step {
        Ok(())
    }
}

/// Returns the text of the input, in the modes that print.
pub fn walk(syntax: &Syntax, source: &mut impl ValueSource, mode: WalkMode) -> Step<Vec<u8>> {
    let has_totals = syntax.fields.iter().any(|field| field.total.is_some());
    let compared = syntax.fields.iter().filter_map(|field| field.compared);
    let mut walk = Walk {
        syntax,
        source,
        mode,
        values: vec![0; syntax.slots],
        totals: vec![0; if has_totals { syntax.fields.len() } else { 0 }],
        columns: syntax.fields.iter().map(|_| Column::default()).collect(),
        arrays: compared.map(|it| (it.other, Vec::new())).collect(),
        kind: 0,
        cells: Vec::new(),
        text: Vec::new(),
        size: 0,
        wasted: 0,
        patience: PATIENCE,
    };
    walk.round(&syntax.items, Nesting { weight: 1, ..Nesting::default() }, None)?;
    Ok(walk.text)
}

struct Walk<'a, S> {
    syntax: &'a Syntax,
    source: &'a mut S,
    mode: WalkMode,
    values: Vec<Int>,
    totals: Vec<Int>,
    columns: Vec<Column>,
    /// The latest values of the arrays that others are compared with.
    arrays: BTreeMap<FieldId, Vec<Int>>,
    /// The kind that the latest `one of` had.
    kind: usize,
    cells: Vec<Int>,
    text: Vec<u8>,
    size: Int,
    /// The size of what was taken back.
    wasted: Int,
    patience: u64,
}

#[derive(Clone, Copy, Default)]
struct Nesting {
    later: Int,
    rounds_left: Int,
    /// How many rounds this one stands for.
    weight: Int,
    nudge: u32,
    /// The kind that this round must have, being the last chance of it.
    kind: Option<usize>,
}

impl<S: ValueSource> Walk<'_, S> {
    fn round(&mut self, items: &[Item], place: Nesting, of: Option<&Repeat>) -> Step {
        if matches!(self.mode, WalkMode::Read | WalkMode::Replay) {
            return self.items(items, place, of);
        }
        let (length, size, totals) = (self.text.len(), self.size, self.totals.clone());
        let mut attempt = 0;
        loop {
            let nudge = place.nudge.max(attempt);
            let Err(halt) = self.items(items, Nesting { nudge, ..place }, of) else {
                self.patience += if self.mode == WalkMode::Draw { attempt.into() } else { 0 };
                return Ok(());
            };
            attempt += 1;
            self.wasted += if self.mode == WalkMode::Draw { self.size - size } else { 0 };
            let is_spent = attempt == ATTEMPTS || self.patience == 0 || self.wasted > MOST_VALUES;
            if is_spent || !halt.is_dead_end {
                // The rounds around this one deserve their attempts too.
                self.patience += if attempt == ATTEMPTS { u64::from(ATTEMPTS) * 7 / 8 } else { 0 };
                return Err(halt);
            }
            self.patience -= 1;
            self.text.truncate(length);
            self.size = size;
            self.totals.clone_from(&totals);
        }
    }

    /// One attempt at a round.
    fn items(&mut self, items: &[Item], place: Nesting, of: Option<&Repeat>) -> Step {
        let start = self.text.len();
        items.iter().try_for_each(|item| match item {
            Item::Line(line) if of.is_some_and(|it| it.is_inline) => {
                self.parts(line, place).map(drop)
            }
            Item::Line(line) => self.line(line, place),
            Item::OneOf(kinds) => {
                self.kind = self.source.choose(kinds, place.kind)?;
                self.line(&kinds[self.kind], place)
            }
            Item::Repeat(id) => self.repeat(*id, place),
        })?;
        if let Some(Repeat { spot, until: Some(Until { sentinel: Some(sentinel), .. }), .. }) = of
            && self.text[start..]
                .strip_prefix(sentinel.as_bytes())
                .is_some_and(|it| it.starts_with(b"\n"))
        {
            return Err(Halt::dead_end(*spot, format!("a round would start with \"{sentinel}\"")));
        }
        fields_of(items).for_each(|id| self.columns[id].keep());
        Ok(())
    }

    fn repeat(&mut self, id: RepeatId, place: Nesting) -> Step {
        let repeat = &self.syntax.repeats[id];
        fields_of(&repeat.body).for_each(|id| self.columns[id] = Column::default());
        match &repeat.until {
            Some(until) if self.mode == WalkMode::Read => self.read_rounds(id, until, place)?,
            Some(until) => {
                self.field(&self.syntax.fields[until.count], place)?;
                self.rounds(id, place)?
            }
            None => self.rounds(id, place)?,
        }
        self.source.end_repeat(id)?;
        let Some(sentinel) = repeat.until.as_ref().and_then(|it| it.sentinel.as_deref()) else {
            return Ok(());
        };
        self.line(
            &sentinel.split_whitespace().map(|word| Part::Word(word.to_owned())).collect(),
            place,
        )
    }

    fn rounds(&mut self, id: RepeatId, place: Nesting) -> Step {
        let repeat = &self.syntax.repeats[id];
        let dead_end = |message| Halt::dead_end(repeat.spot, message);
        let count = evaluate(&repeat.count, &self.values, repeat.spot)?;
        if let Some((vertices, rules)) = &repeat.graph {
            let vertices = evaluate(vertices, &self.values, repeat.spot)?;
            self.check_size(vertices.max(count), repeat.spot)?;
            self.source.begin_graph(Graph::new(vertices, count, *rules).map_err(dead_end)?);
        } else if count < Int::from(repeat.needed_kind.is_some()) {
            return Err(dead_end(format!("a block would be repeated {count} times")));
        }
        self.check_size(count.saturating_mul(place.weight), repeat.spot)?;

        let (first, weight) = match self.mode {
            WalkMode::Rehearse(_) => (count.max(1), place.weight * count),
            _ => (1, 1),
        };
        let mut missing = repeat.needed_kind;
        for round in first..=count {
            let later = (place.later * count + count - round).min(MOST_VALUES);
            let (rounds_left, kind) = (count - round, missing.filter(|_| round == count));
            self.numbered_round(id, round, Nesting { later, rounds_left, weight, kind, ..place })?;
            missing.take_if(|kind| *kind == self.kind);
        }
        Ok(())
    }

    fn read_rounds(&mut self, id: RepeatId, until: &Until, place: Nesting) -> Step {
        let (field, mut count) = (&self.syntax.fields[until.count], 0);
        let Domain { min, max, .. } = Domain::of(field, &self.values, None)?;
        self.source.begin_count(field);
        while !self.source.is_at(until.sentinel.as_deref()) {
            count += 1;
            if count > max {
                return Err(Halt::dead_end(
                    field.spot,
                    format!("the block may have at most {max} rounds"),
                ));
            }
            self.numbered_round(id, count, place)?;
        }
        self.source.end_count(count);
        let too_few = || {
            Halt::dead_end(
                field.spot,
                format!("the block needs at least {min} rounds, and has {count}"),
            )
        };
        (count >= min).then_some(()).ok_or_else(too_few)
    }

    fn numbered_round(&mut self, id: RepeatId, round: Int, place: Nesting) -> Step {
        let (repeat, size) = (&self.syntax.repeats[id], self.size);
        if let Some(slot) = repeat.counter {
            self.values[slot] = round;
        }
        self.source.begin_round(id);
        match repeat.graph {
            // One edge cannot be taken back: the graph was drawn as a whole.
            Some(_) => self.items(&repeat.body, place, Some(repeat))?,
            None => self.round(&repeat.body, place, Some(repeat))?,
        }
        // A round that holds nothing still takes time.
        self.size = self.size.max(size + place.weight);
        Ok(())
    }

    fn check_size(&self, more: Int, spot: Spot) -> Step {
        let most = if let WalkMode::Rehearse(most) = self.mode { most } else { MOST_VALUES };
        if more <= most - self.size {
            return Ok(());
        }
        let message = format!("an input holds at most {MOST_VALUES} values");
        Err(Halt { spot, message, is_dead_end: false })
    }

    fn line(&mut self, line: &Line, place: Nesting) -> Step {
        if self.parts(line, place)? {
            return Ok(());
        }
        if self.prints() {
            self.text.push(b'\n');
        }
        self.source.end_line()
    }

    /// Returns whether they ended the line, as a matrix does.
    fn parts(&mut self, line: &Line, place: Nesting) -> Step<bool> {
        for part in line {
            match part {
                Part::Word(word) => {
                    self.source.word(word)?;
                    self.size += place.weight;
                    if self.prints() {
                        separate(&mut self.text);
                        self.text.extend(word.bytes());
                    }
                }
                Part::Field(id) => {
                    let field = &self.syntax.fields[*id];
                    self.field(field, place)?;
                    if let Dimensions::Matrix(..) = field.layout {
                        return Ok(true);
                    }
                }
                Part::Repeat(id) => self.repeat(*id, place)?,
            }
        }
        Ok(false)
    }

    fn field(
        &mut self,
        field: &Field,
        Nesting { later, rounds_left, weight, nudge, .. }: Nesting,
    ) -> Step {
        let mut domain = Domain::of(field, &self.values, self.columns[field.id].last())?;
        if let Some(compared) = field.compared {
            domain.compare(field, compared, &self.arrays[&compared.other])?;
        }
        let domain = &domain;
        let size = |columns: usize| domain.rows as Int * columns.max(1) as Int * weight;
        self.check_size(size(domain.columns.0), field.spot)?;
        let owner = &self.syntax.fields[field.adds_to.unwrap_or(field.id)];
        let total =
            owner.total.as_ref().map(|total| evaluate(&total.most, &self.values, field.spot));
        let total = total.transpose()?;
        let room = total.map(|total| ((total - self.totals[owner.id]) / weight, owner));

        self.cells.clear();
        let request =
            Request { field, domain, earlier: &self.values, room, later, rounds_left, nudge };
        let columns = self.source.values(&request, &mut self.cells)?;
        // Trying at random would seldom find the last free cells of a grid.
        if let Some(next) = self.syntax.fields.get(field.id + 1)
            && next.across.per.is_some_and(|slot| field.slots() == (slot..slot + 1))
            && let ([key], WalkMode::Draw) = (&mut self.cells[..], self.mode)
        {
            let keys = [*key].into_iter().chain(domain.min..=domain.max);
            *key = self.columns[next.id].first_open(keys).unwrap_or(*key);
            domain.fit(field, &mut self.cells, &mut Rng::new(0, 0));
        }
        if field.across.unique || field.across.order != 0 {
            let may_change = self.mode != WalkMode::Read;
            self.columns[field.id].offer(
                field,
                domain,
                &self.values,
                &mut self.cells,
                may_change,
            )?;
        }
        self.check_size(size(columns), field.spot)?;
        self.size += size(columns);
        for (slot, value) in field.slots().zip(&self.cells) {
            self.values[slot] = *value + field.shift;
        }
        if let Some(slot) = field.length_slot {
            self.values[slot] = columns as Int;
        }
        if let Some(array) = self.arrays.get_mut(&field.id) {
            array.clone_from(&self.cells);
        }
        if let (Some(total), Some(Total { of, .. })) = (total, &field.total) {
            let amount = match of {
                Some(of) => evaluate(of, &self.values, field.spot)?,
                None if field.is_text() => columns as Int,
                None => self.cells.iter().fold(0, |sum: Int, &cell| sum.saturating_add(cell)),
            };
            let sum = self.totals[field.id].saturating_add(amount.saturating_mul(weight));
            self.totals[field.id] = sum.max(Int::MIN / 2);
            if sum > total {
                let what = match of {
                    Some(_) => "total up to",
                    None if field.is_text() => "total length of",
                    None => "total of",
                };
                let name = &field.names[0];
                let message = format!("the {what} {name} is {sum}, at most {total} allowed");
                return Err(Halt::dead_end(field.spot, message));
            }
        }
        if self.prints() && !field.is_hidden {
            self.print(field, domain.rows, columns);
        }
        Ok(())
    }

    fn prints(&self) -> bool {
        matches!(self.mode, WalkMode::Replay | WalkMode::Draw)
    }

    fn print(&mut self, field: &Field, rows: usize, columns: usize) {
        for row in 0..rows {
            for (column, &value) in self.cells[row * columns..][..columns].iter().enumerate() {
                if column == 0 || !field.is_text() {
                    if !field.joints.is_joined {
                        separate(&mut self.text);
                    }
                    self.text.extend(field.joints.before.bytes());
                }
                field.print(value, &mut self.text);
            }
            self.text.extend(field.joints.after.iter().flat_map(|it| it.bytes()));
            if let Dimensions::Matrix(..) = field.layout {
                self.text.push(b'\n');
            }
        }
    }
}

fn separate(text: &mut Vec<u8>) {
    if text.last().is_some_and(|&last| last != b'\n') {
        text.push(b' ');
    }
}
