//! How far an input goes towards each bound of a spec, and inputs that go just past them.

use std::collections::BTreeMap;

use super::{
    Bound, Int, Outline, Shape, Spec,
    expr::Expr,
    fit::count_of,
    halt::Step,
    rng::Rng,
    style::{Sizes, Style},
    syntax::{Dimensions, Field, Kind, Line},
    tape::Piece,
    validate::record,
    walk::{Request, ValueSource, WalkMode, walk},
};

/// One end of the range of something in an input, such as `N` or `the length of s`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct End {
    /// Keeps them in the order of the input.
    field: usize,
    pub name: String,
    pub is_upper: bool,
}

#[derive(Clone, Debug)]
pub struct Extent {
    /// Negated at a lower end, so that more is always farther.
    farthest: Int,
    pub shown: String,
    /// Some value stood right on the bound.
    pub touches: bool,
    /// The bound depends on other values, as in `r: l..N`, and is reached wherever it is touched.
    pub is_relative: bool,
}

#[derive(Clone, Default)]
pub struct Extents {
    pub ends: BTreeMap<End, Extent>,
    pub outline: Outline,
}

/// A small input that fits but for one value, which is one past a bound.
pub struct NearMiss {
    pub end: End,
    /// Such as `N = 0`.
    pub value: String,
    pub input: Vec<u8>,
}

impl Extent {
    pub fn reaches(&self, goal: &Self) -> bool {
        if goal.is_relative { self.touches } else { self.farthest >= goal.farthest }
    }

    pub fn is_like(&self, other: &Self) -> bool {
        self.farthest == other.farthest
    }
}

impl Extents {
    pub fn reach(&self, end: &End, goal: &Extent) -> bool {
        self.ends.get(end).is_some_and(|it| it.reaches(goal))
    }

    /// As far as any of them goes.
    pub fn of_all<'a>(each: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut all = Self::default();
        for (end, extent) in each.into_iter().flat_map(|it| &it.ends) {
            let known = all.ends.entry(end.clone()).or_insert_with(|| extent.clone());
            let touches = known.touches || extent.touches;
            *known = Extent {
                touches,
                ..if extent.farthest > known.farthest { extent } else { &*known }.clone()
            };
        }
        all
    }
}

impl Spec {
    /// Empty for an input that does not fit.
    pub fn extents(&self, input: &[u8]) -> Extents {
        let Ok(tape) = record(&self.syntax, input) else { return Extents::default() };
        let mut measurer = Measurer {
            rest: tape.iter(),
            seen: BTreeMap::new(),
            totals: BTreeMap::new(),
            outline: Outline::default(),
        };
        let _ = walk(&self.syntax, &mut measurer, WalkMode::Replay);
        let describe = |((id, measure, is_upper), (farthest, touches)): (Key, (Int, bool))| {
            let (field, value): (&Field, Int) =
                (&self.syntax.fields[id], if is_upper { farthest } else { -farthest });
            let (name, shown) = match measure {
                Measure::Value(at) => (field.names[at].clone(), field.show(value)),
                Measure::Length => (format!("the length of {}", field.names[0]), value.to_string()),
                Measure::Total => (format!("the total of {}", field.names[0]), value.to_string()),
                Measure::Count(of) => (
                    format!("the number of {} in {}", field.show(of), field.names[0]),
                    value.to_string(),
                ),
            };
            let is_relative = match measure {
                Measure::Value(_) => !field.is_size && fixed_bound(field, is_upper).is_none(),
                Measure::Count(_) => true,
                Measure::Length | Measure::Total => false,
            };
            (End { field: id, name, is_upper }, Extent { farthest, shown, touches, is_relative })
        };
        Extents {
            ends: measurer.seen.into_iter().map(describe).collect(),
            outline: measurer.outline,
        }
    }

    pub fn near_misses(&self) -> Vec<NearMiss> {
        let fields =
            self.syntax.fields.iter().filter(|it| it.kind == Kind::Integer && it.names.len() == 1);
        let near_miss = |(field, is_upper): (&Field, bool)| {
            let step = (1 + Int::from(field.parity.is_some())) * if is_upper { 1 } else { -1 };
            let value = fixed_bound(field, is_upper)? + step;
            let bound: Bound = format!("{} = {value}", field.names[0]).parse().ok()?;
            let input =
                self.within(std::slice::from_ref(&bound)).ok()?.generate(Shape::Small, 1).ok()?;
            let end = End { field: field.id, name: field.names[0].clone(), is_upper };
            self.validate(&input).is_err().then(|| NearMiss {
                end,
                value: bound.to_string(),
                input,
            })
        };
        fields.flat_map(|field| [(field, false), (field, true)]).filter_map(near_miss).collect()
    }

    /// An input of the greatest sizes, with values and a structure of any sort.
    pub fn large_input(&self, seed: u64, round: u64) -> Option<Vec<u8>> {
        self.draw(Style::varied(Sizes::Greatest, Rng::new(seed, round))).ok()
    }
}

fn fixed_bound(field: &Field, is_upper: bool) -> Option<Int> {
    if let Expr::Number(number) = if is_upper { &field.max } else { &field.min } {
        Some(*number)
    } else {
        None
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Measure {
    /// Of the name at this place among the field's.
    Value(usize),
    Length,
    Total,
    /// Of this value, which a `with` rule counts.
    Count(Int),
}

/// A field, and whether it is the upper end.
type Key = (usize, Measure, bool);

/// Plays back the tape of a valid input, to see each value beside the range that it had.
struct Measurer<'a> {
    rest: std::slice::Iter<'a, Piece>,
    seen: BTreeMap<Key, (Int, bool)>,
    totals: BTreeMap<usize, Int>,
    outline: Outline,
}

impl Measurer<'_> {
    fn note(&mut self, key @ (.., is_upper): Key, value: Int, bound: Int) {
        let farthest = if is_upper { value } else { -value };
        let seen = self.seen.entry(key).or_insert((farthest, false));
        *seen = (seen.0.max(farthest), seen.1 || value == bound);
    }

    fn note_both(
        &mut self,
        field: usize,
        measure: Measure,
        values: &[Int],
        (min, max): (Int, Int),
    ) {
        if let (Some(&least), Some(&most)) = (values.iter().min(), values.iter().max()) {
            self.note((field, measure, false), least, min);
            self.note((field, measure, true), most, max);
        }
    }
}

impl ValueSource for Measurer<'_> {
    fn values(
        &mut self,
        &Request { field, domain, room, .. }: &Request,
        cells: &mut Vec<Int>,
    ) -> Step<usize> {
        let table =
            self.rest.find_map(|it| if let Piece::Table(table) = it { Some(table) } else { None });
        let Some(table) = table else { return Ok(0) };
        cells.extend(&table.cells);
        self.outline.add(field, domain, cells);
        if matches!(field.kind, Kind::Integer | Kind::Real(_)) {
            let each = if field.is_named() { 1 } else { cells.len().max(1) };
            for (at, values) in cells.chunks(each).enumerate() {
                self.note_both(field.id, Measure::Value(at), values, (domain.min, domain.max));
            }
        }
        for &(value, min, max) in &domain.quotas {
            self.note_both(field.id, Measure::Count(value), &[count_of(cells, value)], (min, max));
        }
        if let Dimensions::FreeRow(..) = field.layout {
            let (min, max) = domain.columns;
            self.note_both(
                field.id,
                Measure::Length,
                &[table.columns as Int],
                (min as Int, max as Int),
            );
        }
        if let (Some(None), Some((room, _))) = (field.total.as_ref().map(|it| &it.of), room) {
            let amount = if field.is_text() {
                table.columns as Int
            } else {
                cells.iter().fold(0, |sum: Int, &it| sum.saturating_add(it))
            };
            let before = self.totals.get(&field.id).copied().unwrap_or(0);
            self.totals.insert(field.id, before.saturating_add(amount));
            self.note(
                (field.id, Measure::Total, true),
                before.saturating_add(amount),
                before.saturating_add(room),
            );
        }
        Ok(table.columns)
    }

    fn choose(&mut self, _kinds: &[Line], _only: Option<usize>) -> Step<usize> {
        Ok(self
            .rest
            .find_map(|it| if let Piece::Kind(kind) = it { Some(*kind) } else { None })
            .unwrap_or(0))
    }
}
