//! Makes up the values of an input. Any change to what a [`Shape`] draws changes people's cases.

use super::{
    Int,
    domain::Domain,
    graph::{Edge, Graph, Skeleton},
    halt::Step,
    rng::Rng,
    style::{Shape, Sizes, Style, Values},
    syntax::{Kind, Line, Syntax},
    walk::{ATTEMPTS, Request, ValueSource, WalkMode, walk},
};

/// How likely each character, or each kind of line, may be in a skewed input.
const WEIGHTS: [usize; 6] = [0, 1, 2, 4, 8, 24];

pub fn draw(syntax: &Syntax, style: Style) -> Step<Vec<u8>> {
    Drawer::run(syntax, style, WalkMode::Draw)
}

/// Finds out, without building one, that some input fits the spec and the largest is not enormous.
pub fn rehearse(syntax: &Syntax) -> Step {
    let rehearse =
        |shape, seed| Drawer::run(syntax, Style::of_shape(shape, seed), WalkMode::Rehearse);
    match rehearse(Shape::Largest, 0) {
        Err(mut halt) if halt.is_dead_end => {
            let others = [Shape::Smallest, Shape::Small, Shape::Random, Shape::Extremes];
            halt.message.insert_str(0, "no input fits the spec: ");
            others.into_iter().find_map(|shape| rehearse(shape, 1).ok()).ok_or(halt).map(drop)
        }
        outcome => outcome.map(drop),
    }
}

struct Drawer {
    style: Style,
    is_rehearsal: bool,
    /// The sort of values of each field.
    sorts: Vec<Values>,
    /// Kinds of line to pick from, the likelier ones several times.
    kinds: Vec<usize>,
    edges: Vec<Edge>,
}

impl Drawer {
    fn run(syntax: &Syntax, mut style: Style, mode: WalkMode) -> Step<Vec<u8>> {
        let sort = |_| style.values.unwrap_or_else(|| Values::any(&mut style.rng));
        let sorts = syntax.fields.iter().map(sort).collect();
        let is_rehearsal = mode == WalkMode::Rehearse;
        let mut drawer = Drawer { style, is_rehearsal, sorts, kinds: vec![], edges: vec![] };
        walk(syntax, &mut drawer, mode)
    }

    fn size(&mut self, request: &Request, (min, max): (Int, Int)) -> Int {
        let (min, max) = self.narrow(request, (min, max));
        let (rng, width) = (&mut self.style.rng, max - min);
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
        };
        nudge(min + size, (min, max), request.nudge, rng)
    }

    /// Leaves room for the rest of the input: in the total, and in the bounds that it implies.
    fn narrow(&self, request: &Request, (mut min, mut max): (Int, Int)) -> (Int, Int) {
        for (least, most) in &request.field.implied {
            min = least.evaluate(request.earlier).unwrap_or(min).clamp(min, max);
            max = most.evaluate(request.earlier).unwrap_or(max).clamp(min, max);
        }
        if let Some(room) = request.room {
            let share = match self.style.shares_evenly {
                true => room / (request.later + 1),
                false => room.saturating_sub(request.later.saturating_mul(min.max(0))),
            };
            max = share.clamp(min, max);
        }
        (min, max)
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
                cells.extend((1..=count as Int).map(|most| match self.style.skeleton {
                    Skeleton::Random => rng.between(1, most),
                    Skeleton::Path => most,
                    Skeleton::Star => 1,
                    Skeleton::Binary => (most + 1) / 2,
                    Skeleton::Deep => most - rng.between(0, 2),
                }))
            }
            _ if sort == Values::Equal => cells.resize(count, rng.between(range.0, range.1)),
            _ => cells.extend((0..count).map(|_| value(sort, range, domain, rng))),
        }
        if field.is_used {
            cells.iter_mut().for_each(|cell| *cell = nudge(*cell, range, request.nudge, rng));
        }
    }

    fn arrange(&mut self, request: &Request, cells: &mut [Int]) {
        let Request { field, domain, .. } = *request;
        let rng = &mut self.style.rng;
        domain.fit(field, cells, rng);
        if field.sorted || field.kind == Kind::Parent || !domain.pins.is_empty() {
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
            return Ok(2);
        }
        let columns = match domain.columns {
            (least, most) if least == most => least,
            (least, most) => self.size(request, (least as Int, most as Int)) as usize,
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

    fn choose(&mut self, kinds: &[Line]) -> Step<usize> {
        let rng = &mut self.style.rng;
        if self.style.is_skewed && self.kinds.is_empty() {
            self.kinds = skewed_bag(kinds.len(), rng);
        }
        // Kinds stay mixed whatever the skew: updates show nothing without a query.
        let is_skewed = self.style.is_skewed && rng.one_in(2);
        Ok(if is_skewed { rng.pick(&self.kinds) % kinds.len() } else { rng.below(kinds.len()) })
    }

    fn begin_graph(&mut self, graph: Graph) {
        if !self.is_rehearsal {
            self.edges = graph.draw(self.style.skeleton, &mut self.style.rng);
        }
    }
}

fn value(sort: Values, (min, max): (Int, Int), domain: &Domain, rng: &mut Rng) -> Int {
    let simplest = 0.clamp(min, max);
    let mut around = |centre: Int, reach: Int| {
        let reach = reach * domain.step;
        rng.between(min.max(centre - reach), max.min(centre + reach))
    };
    match sort {
        Values::Low(reach) => around(min, reach),
        Values::High(reach) => around(max, reach),
        Values::Small(reach) => around(simplest, reach),
        Values::Extremes => rng.pick(&[min, max]),
        Values::Boundaries => {
            use Values::*;
            let sort = rng.pick(&[Extremes, Extremes, Low(1), High(1), Small(1), Uniform]);
            value(sort, (min, max), domain, rng)
        }
        Values::Sparse(rarity) if !rng.one_in(rarity) => simplest,
        Values::AnyMagnitude if max == simplest || min < simplest && rng.one_in(2) => {
            simplest - rng.any_magnitude(simplest - min)
        }
        Values::AnyMagnitude => simplest + rng.any_magnitude(max - simplest),
        // Rounding down to the right parity would otherwise make the greatest value rare.
        Values::Uniform | Values::Sparse(_) | Values::Equal => {
            rng.between(min, max + domain.step - 1).min(max)
        }
    }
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
