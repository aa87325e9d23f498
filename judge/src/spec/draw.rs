//! Makes up the values of an input. Any change to what a [`Shape`] draws changes people's cases.

use std::convert::Infallible;

use super::{
    Int,
    bisect::last_that_holds,
    expr::Expr,
    graph::{Edge, Graph, Skeleton},
    halt::Step,
    rng::Rng,
    style::{Shape, Sizes, Style, Values},
    syntax::{Across, Field, Kind, Line, RepeatId, Syntax},
    value::History,
    walk::{ATTEMPTS, Request, ValueSource, WalkMode, walk},
};

/// How likely each character, or each kind of line, may be in a skewed input.
const WEIGHTS: [usize; 6] = [0, 1, 2, 4, 8, 24];

const NOTABLE_SIZES: Int = 4100;

pub fn draw(syntax: &Syntax, style: Style) -> Step<Vec<u8>> {
    Drawer::run(syntax, style, WalkMode::Draw)
}

/// Goes through an input without building it. It may hold `most` values.
pub fn rehearse(syntax: &Syntax, shape: Shape, seed: u64, most: Int) -> Step {
    Drawer::run(syntax, Style::of_shape(shape, seed), WalkMode::Rehearse(most)).map(drop)
}

struct Drawer {
    style: Style,
    is_rehearsal: bool,
    /// The sort of values of each field.
    sorts: Vec<Values>,
    /// Kinds of line to pick from, the likelier ones several times.
    kinds: Vec<usize>,
    edges: Vec<Edge>,
    /// In a chain, how many ends of edges have been given, of those that no `graph` draws.
    ends: Option<Int>,
    history: History,
}

impl Drawer {
    fn run(syntax: &Syntax, mut style: Style, mode: WalkMode) -> Step<Vec<u8>> {
        let sort = |_| style.values.unwrap_or_else(|| Values::any(&mut style.rng));
        let sorts = syntax.fields.iter().map(sort).collect();
        let is_rehearsal = matches!(mode, WalkMode::Rehearse(_));
        let history = History::new(std::mem::take(&mut style.constants));
        let mut drawer = Drawer {
            style,
            is_rehearsal,
            sorts,
            kinds: vec![],
            edges: vec![],
            ends: None,
            history,
        };
        walk(syntax, &mut drawer, mode)
    }

    fn size(&mut self, request: &Request, (min, max): (Int, Int)) -> Int {
        let (min, max) = self.narrow(request, (min, max));
        let max = request.field.cap.map_or(max, |cap| cap.clamp(min, max));
        let (rng, width) = (&mut self.style.rng, max - min);
        if let (Skeleton::Chain, Some(vertices), 0) =
            (self.style.skeleton, &request.field.vertices, request.nudge)
        {
            return vertices.evaluate(request.earlier).map_or(min, |it| (it - 1).clamp(min, max));
        }
        // A few vertices and a few edges would never make a dense graph.
        let may_be_dense = !request.field.implied.is_empty() && width <= 45;
        let size = match self.style.sizes {
            Sizes::Within(1..) if may_be_dense && rng.one_in(2) => rng.between(0, width),
            Sizes::Within(spread) => rng.between(0, spread.min(width)),
            Sizes::Medium if rng.one_in(2) => rng.any_magnitude((width.isqrt() + 20).min(width)),
            Sizes::Medium => rng.between(0, (width.isqrt() + 20).min(width)),
            Sizes::Large if width > 100 => rng.between(width / 16, width / 8),
            Sizes::Large | Sizes::Greatest => width,
            Sizes::Any => rng.between(0, width),
            Sizes::Notable => {
                let sort = rng.pick(&[Values::Powers, Values::Constants]);
                self.history.value(sort, (min, max.min(min + NOTABLE_SIZES)), 1, rng) - min
            }
        };
        nudge(min + size, (min, max), request.nudge, rng)
    }

    /// Leaves room for the rest of the input: in the total, and in the bounds that it implies.
    fn narrow(&self, request: &Request, (mut min, mut max): (Int, Int)) -> (Int, Int) {
        for (least, most) in &request.field.implied {
            min = least.evaluate(request.earlier).unwrap_or(min).clamp(min, max);
            max = most.evaluate(request.earlier).unwrap_or(max).clamp(min, max);
        }
        if let Some((room, owner)) = request.room {
            let amount = |value| amount(request, owner, value);
            let share = match self.style.shares_evenly {
                true => room / (request.later + 1),
                false => room.saturating_sub(
                    request.later.saturating_mul(least_amount(request, owner, min)),
                ),
            };
            let is_within_share = |value| Ok::<_, Infallible>(amount(value) <= share);
            let Ok(greatest) = last_that_holds((min, max), is_within_share);
            max = greatest;
        }
        // A column that is in order takes steps that leave room for its later rounds.
        let Across { unique, order, .. } = request.field.across;
        let spare = (max - min - Int::from(unique) * request.rounds_left).max(0);
        let step = (spare * 2 / (request.rounds_left + 1)).min(spare);
        match order {
            1 => (min, min + step),
            -1 => (max - step, max),
            _ => (min, max),
        }
    }

    fn fill(&mut self, request: &Request, count: usize, cells: &mut Vec<Int>) {
        let Request { field, domain, .. } = *request;
        let range = self.narrow(request, (domain.min, domain.max));
        let (sort, is_skewed) = (self.sorts[field.id], self.style.is_skewed);
        let rng = &mut self.style.rng;
        match &field.kind {
            Kind::Character(alphabet) if is_skewed && field.is_text() && !rng.one_in(4) => {
                let bag = skewed_bag(alphabet.len(), rng);
                cells.extend((0..count).map(|_| rng.pick(&bag) as Int));
            }
            Kind::Parent => {
                // Vertices are counted from 0, and the first `unlisted` have no cell.
                let unlisted = usize::from(field.root().is_none());
                let mut labels: Vec<_> = (0..unlisted + count).collect();
                if field.pattern.is_some() {
                    rng.shuffle(&mut labels[unlisted..]);
                }
                cells.resize(count, 0);
                for child in 1..labels.len() {
                    let parent = self.style.skeleton.parent(child, labels.len(), rng);
                    cells[labels[child] - unlisted] = labels[parent] as Int + 1;
                }
            }
            Kind::Integer
                if let Some(ends) = self
                    .ends
                    .as_mut()
                    .filter(|_| field.is_named() && matches!(field.max, Expr::Value(_))) =>
            {
                cells.extend((*ends..).take(count).map(|end| range.0 + (end + 1) / 2));
                *ends += count as Int;
            }
            _ if sort == Values::Equal => cells.resize(count, rng.between(range.0, range.1)),
            _ => {
                cells.extend((0..count).map(|_| self.history.value(sort, range, domain.step, rng)))
            }
        }
        if field.is_used {
            cells.iter_mut().for_each(|cell| *cell = nudge(*cell, range, request.nudge, rng));
        }
    }

    fn arrange(&mut self, request: &Request, cells: &mut [Int]) {
        let Request { field, domain, .. } = *request;
        let rng = &mut self.style.rng;
        domain.fit(field, cells, rng);
        let is_placed = !domain.pins.is_empty()
            || domain.diagonal.is_some()
            || field.pattern.is_some()
            || field.compared.is_some();
        if field.sorted || field.kind == Kind::Parent || is_placed || field.space().is_some() {
            return;
        }
        let luck = if self.style.is_skewed && cells.len() > 2 { rng.below(12) } else { 2 };
        match (luck, self.sorts[field.id]) {
            (0, _) => cells.sort_unstable(),
            (1, _) => cells.sort_unstable_by(|a, b| b.cmp(a)),
            (_, Values::Low(0)) => {}
            (_, Values::High(0)) if field.distinct => cells.reverse(),
            _ if field.distinct => rng.shuffle(cells),
            _ => {}
        }
    }
}

impl ValueSource for Drawer {
    fn values(&mut self, request: &Request, cells: &mut Vec<Int>) -> Step<usize> {
        let Request { field, domain, .. } = *request;
        if field.kind == Kind::Edge {
            let (from, to) = self.edges.pop().unwrap_or((0, 1));
            cells.extend([from as Int + 1, to as Int + 1]);
            if field.sorted {
                cells.sort_unstable();
            }
            return Ok(2);
        }
        let columns = match domain.columns {
            (least, most) if least == most => least,
            (least, most) => {
                domain.length(field, self.size(request, (least as Int, most as Int)) as usize)
            }
        };
        let count = domain.rows * columns;
        if count == 0 || self.is_rehearsal && !field.is_named() {
            return Ok(columns);
        }
        if field.is_size {
            cells.extend((0..count).map(|_| self.size(request, (domain.min, domain.max))));
        } else {
            self.fill(request, count, cells);
        }
        self.arrange(request, cells);
        Ok(columns)
    }

    fn choose(&mut self, kinds: &[Line], only: Option<usize>) -> Step<usize> {
        if let Some(kind) = only {
            return Ok(kind);
        }
        let rng = &mut self.style.rng;
        if self.style.is_skewed && self.kinds.is_empty() {
            self.kinds = skewed_bag(kinds.len(), rng);
        }
        // Kinds stay mixed whatever the skew: updates show nothing without a query.
        let is_skewed = self.style.is_skewed && rng.one_in(2);
        Ok(if is_skewed { rng.pick(&self.kinds) % kinds.len() } else { rng.below(kinds.len()) })
    }

    fn begin_round(&mut self, _repeat: RepeatId) {
        if let Skeleton::Chain = self.style.skeleton {
            self.ends.get_or_insert(0);
        }
    }

    fn end_repeat(&mut self, _repeat: RepeatId) -> Step {
        self.ends = None;
        Ok(())
    }

    fn begin_graph(&mut self, graph: Graph) {
        if !self.is_rehearsal {
            self.edges = graph.draw(self.style.skeleton, &mut self.style.rng);
        }
    }
}

/// What the field adds to the `owner`'s total if it has this value, and the owner its least.
fn amount(Request { field, earlier, .. }: &Request, owner: &Field, value: Int) -> Int {
    let Some(of) = owner.total.as_ref().and_then(|it| it.of.as_ref()) else { return value };
    let mut values = earlier.to_vec();
    values[field.slots().start..].fill(1);
    values[owner.slots().start] = owner.min.evaluate(&values).unwrap_or(1);
    values[field.slots().start] = value;
    of.evaluate(&values).unwrap_or(Int::MAX)
}

/// What a later round needs at least.
fn least_amount(request: &Request, owner: &Field, min: Int) -> Int {
    let least = vec![min.max(1); request.earlier.len()];
    amount(&Request { earlier: &least, ..*request }, owner, min).max(0)
}

/// Moves a value that led to a dead end: by little at first, to keep the shape, and at last anywhere.
fn nudge(value: Int, (min, max): (Int, Int), attempt: u32, rng: &mut Rng) -> Int {
    let (half, width) = (ATTEMPTS / 2, max - min);
    let reach = match attempt {
        0 => return value,
        1..8 => 1,
        _ if attempt < half => 1 << (attempt / 3 - 1),
        _ if attempt % 4 == 3 => return min + rng.any_magnitude(width),
        _ => (width / Int::from(half) + 1) * Int::from(attempt - half + 1),
    };
    (value + rng.between(-reach, reach)).clamp(min, max)
}

/// The numbers below `count`, some of them many times and some not at all.
fn skewed_bag(count: usize, rng: &mut Rng) -> Vec<usize> {
    // Repeats and palindromes need an alphabet of two or three letters.
    let count = if count > 4 && rng.one_in(2) { 1 + rng.below(3) } else { count };
    let mut bag = vec![rng.below(count)];
    (0..count).for_each(|item| bag.extend(std::iter::repeat_n(item, rng.pick(&WEIGHTS))));
    bag
}
