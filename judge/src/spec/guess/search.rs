//! Finds the simplest layouts that every input fits.
//!
//! The inputs are read side by side. A layout grows by one line or block at a time, and only the
//! cheapest few are kept for each place that they reach. A block's body is sought in its first
//! round, and then tried on all the others. Costs are roughly in bits: how seldom problems do a thing.

use std::collections::BTreeMap;

use super::{
    input::{Input, Token},
    layout::{Count, Cursor, Node, Rounds},
    likeness::{Likeness, MOST_SINGLES},
};

/// By depth: how many lines and blocks there may be in a row, and what they may cost.
const MOST_NODES: [usize; 3] = [14, 6, 2];
const MOST_COST: [f64; 3] = [80.0, 40.0, 14.0];
/// The search starts again with a ceiling that is so much higher, until it finds a layout.
const CEILING_STEP: f64 = 7.0;
/// The least that a line adds.
const CHEAPEST_LINE: f64 = 2.0;
/// A layout that costs this much more than the cheapest is not sought.
const WORSE_THAN_BEST: f64 = 4.0;
const STEPS_FOR_EACH_LINE: usize = 30;
/// A count is one of the latest so many values.
const MOST_CANDIDATES: usize = 7;

/// The second finds a long layout of plain parts, where the first has run out of steps. Together
/// they take some 40 ms at most.
const BREADTHS: [Breadth; 2] = [
    Breadth { kept: 5, bodies: [110, 8], costliest_count: f64::MAX, steps: 70_000 },
    Breadth { kept: 3, bodies: [40, 4], costliest_count: 3.3, steps: 50_000 },
];

#[derive(Clone, Copy)]
struct Breadth {
    /// How many layouts are kept at each place.
    kept: usize,
    /// By depth: a block's body is one of this many of the cheapest.
    bodies: [usize; 2],
    costliest_count: f64,
    /// The search ends once it has read this many lines.
    steps: usize,
}

/// What a value in scope has been taken for so far.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    Word,
    Unused,
    /// Unused, and alone on its line, where few things but a count stand.
    Alone,
    Counts,
    /// It was alone, and most likely counts the block that is being sought.
    Outer,
    Round,
}

#[derive(Clone)]
struct Partial<'a> {
    nodes: Vec<Node>,
    cost: f64,
    scope: Vec<Use>,
    cursors: Vec<Cursor<'a>>,
}

/// The cheapest first, each with its cost.
pub fn layouts(inputs: &[&Input<'_>], answer_lines: Option<usize>) -> Vec<(Vec<Node>, f64)> {
    let cursors = inputs.iter().map(|input| Cursor::new(input)).collect();
    let start = Partial { nodes: Vec::new(), cost: 0.0, scope: Vec::new(), cursors };
    let lines: usize = inputs.iter().map(|it| it.lines.len()).sum();
    let search = |breadth: Breadth| {
        let steps_left = breadth.steps + STEPS_FOR_EACH_LINE * lines;
        Search { breadth, steps_left, answer_lines }.layouts(&start)
    };
    BREADTHS.into_iter().map(search).find(|it| !it.is_empty()).unwrap_or_default()
}

struct Search {
    breadth: Breadth,
    steps_left: usize,
    answer_lines: Option<usize>,
}

impl Search {
    fn layouts(mut self, start: &Partial<'_>) -> Vec<(Vec<Node>, f64)> {
        let (mut ceiling, mut goal) = (CEILING_STEP, MOST_COST[0]);
        let mut layouts = Vec::<(Vec<Node>, f64)>::new();
        while ceiling < goal && self.steps_left > 0 {
            ceiling = goal.min(ceiling + CEILING_STEP);
            let found = self.grow(start.clone(), 0, ceiling);
            for whole in found.into_iter().filter(|it| it.cursors.iter().all(Cursor::is_at_end)) {
                let cost = whole.cost + whole.unused_cost(0);
                goal = goal.min(cost + WORSE_THAN_BEST);
                let is_new = layouts.iter().all(|it| it.0 != whole.nodes);
                layouts.extend(is_new.then_some((whole.nodes, cost)));
            }
        }
        layouts.sort_by(|a, b| a.1.total_cmp(&b.1));
        layouts
    }

    /// For a node that fits the inputs, but reads in them what would be odd.
    fn cost_of_what_is_read(
        &self,
        partial: &Partial<'_>,
        node: &Node,
        cursors: &[Cursor<'_>],
        likeness: &Likeness<'_>,
    ) -> f64 {
        let has_too_many_tests =
            self.answer_lines.is_some_and(|most| cursors.iter().any(|it| it.rounds > most));
        let follows_first_line = partial.nodes.len() == 1 && !partial.scope.contains(&Use::Round);
        match node {
            Node::Repeat(Rounds::UntilEnd | Rounds::UntilSentinel, _) if has_too_many_tests => 10.0,
            // Some case would show that an array can be longer.
            Node::Line(_, Some(_)) if follows_first_line && likeness.longest_array < 2 => 4.0,
            _ => 0.0,
        }
    }

    /// Those of the [`counts`] that this breadth allows.
    fn counts(&self, scope: &[Use]) -> impl Iterator<Item = (Count, f64)> + use<> {
        let most = self.breadth.costliest_count;
        counts(scope).into_iter().filter(move |it| it.1 <= most)
    }

    /// Layouts for a start of what is left, the cheapest first.
    fn grow<'a>(&mut self, start: Partial<'a>, depth: usize, ceiling: f64) -> Vec<Partial<'a>> {
        // A cost is not negative, so its bits are in its order. The counter keeps keys apart.
        let (mut waiting, mut counter) = (BTreeMap::from([((0, 0), start)]), 1..);
        let (mut found, mut reached, mut ceiling) =
            (Vec::new(), BTreeMap::<_, usize>::new(), ceiling.min(MOST_COST[depth]));
        while let Some((_, partial)) = waiting.pop_first().filter(|it| it.1.cost < ceiling) {
            let is_whole = depth == 0 && partial.cursors.iter().all(Cursor::is_at_end);
            let here = reached
                .entry(partial.cursors.iter().map(|it| it.line).collect::<Vec<_>>())
                .or_default();
            *here += 1;
            if is_whole {
                ceiling = ceiling.min(partial.cost + partial.unused_cost(0) + WORSE_THAN_BEST);
            } else if *here > self.breadth.kept {
                continue;
            } else if depth > 0 && found.len() == self.breadth.bodies[depth - 1] {
                break;
            } else if partial.nodes.len() < MOST_NODES[depth] && self.steps_left > 0 {
                for longer in self.extend(&partial, depth, ceiling - partial.cost) {
                    waiting.insert((longer.cost.to_bits(), counter.next().unwrap_or(0)), longer);
                }
            }
            found.extend((!partial.nodes.is_empty()).then_some(partial));
        }
        found
    }

    /// By one line or block, which may cost `room`.
    fn extend<'a>(&mut self, partial: &Partial<'a>, depth: usize, room: f64) -> Vec<Partial<'a>> {
        let leader = partial.cursors.iter().find_map(|it| Some((it, it.tokens()?)));
        let Some((leader, first)) = leader.filter(|_| room > CHEAPEST_LINE) else {
            return Vec::new();
        };

        let mut longer = Vec::new();
        if first.len() <= MOST_SINGLES {
            longer.extend(self.add(
                partial,
                Node::Line(first.len(), None),
                2.0 + 1.5 * first.len() as f64,
                &[],
            ));
        }
        if first.len() > 4 {
            longer.extend(self.add(
                partial,
                Node::Line(0, Some(Count::Fixed(first.len()))),
                10.0,
                &[],
            ));
        }
        let is_row = first.len() > 3 && first.iter().all(|it| it.text.len() == first[0].text.len());
        if !is_row && first.iter().filter(|it| it.is_number()).count() * 2 < first.len() {
            longer.extend(self.add(partial, Node::Text, 7.5, &[]));
        }
        if depth > 0 && partial.nodes.is_empty() {
            let cost = if first.first().is_some_and(Token::is_number) { 8.5 } else { 7.0 };
            longer.extend(self.add(partial, Node::Kinds, cost, &[]));
        }
        for singles in 0..=first.len().min(3) {
            let scope = [&partial.scope[..], &uses_of(&first[..singles])].concat();
            let values: Vec<_> = leader
                .values
                .iter()
                .copied()
                .chain(first[..singles].iter().map(Token::integer))
                .collect();
            let fits = |(count, _): &(Count, f64)| count.of(&values) == Some(first.len() - singles);
            for (count, cost) in self.counts(&scope).filter(fits) {
                let is_own = count.uses().any(|at| at >= partial.scope.len());
                let more = match (is_own, depth, singles) {
                    (true, 0, _) => 2.2 + 2.0 * (singles - 1) as f64,
                    (false, _, 1..) => 4.0,
                    // Short lines are as long as some earlier value by chance.
                    (false, 1.., _) if first.len() <= 4 && partial.nodes.is_empty() => {
                        if first.len() < 4 { 2.3 } else { 1.6 }
                    }
                    _ => 0.0,
                };
                longer.extend(self.add(
                    partial,
                    Node::Line(singles, Some(count)),
                    3.4 + 1.5 * singles as f64 + cost + more,
                    &[],
                ));
            }
        }
        if depth + 1 < MOST_NODES.len() {
            longer.extend(self.blocks(partial, depth, room));
        }
        longer
    }

    fn blocks<'a>(&mut self, partial: &Partial<'a>, depth: usize, room: f64) -> Vec<Partial<'a>> {
        let mut ways: Vec<_> = self
            .counts(&partial.scope)
            .map(|(count, cost)| (Rounds::Counted(count), cost + 0.5))
            .collect();
        if depth == 0 {
            let Cursor { input, line, .. } = partial.cursors[0];
            let left = input.lines.len() - line;
            ways.extend((left > 2).then_some((
                Rounds::Counted(Count::Fixed(left)),
                if line == 0 && left > 6 && (left <= 10 || left % 2 == 0) { 8.5 } else { 13.0 },
            )));
            ways.push((Rounds::UntilEnd, if line == 0 { 9.0 } else { 14.0 }));
            let is_sentinel = |it: &Cursor<'_>| {
                it.input.sentinel().is_some_and(|own| Some(own) == input.sentinel())
            };
            ways.extend(
                partial.cursors.iter().all(is_sentinel).then_some((Rounds::UntilSentinel, 0.5)),
            );
        }
        let fits = |count: Count, it: &Cursor<'_>| {
            count.of(&it.values).is_some_and(|count| count <= it.input.lines.len() - it.line)
        };
        ways.retain(|(rounds, _)| !matches!(*rounds, Rounds::Counted(count) if !partial.cursors.iter().all(|it| fits(count, it))));

        // A sum or a multiple that comes to very little is a count only by chance.
        let is_telling = |count: Count| {
            let least = if matches!(count, Count::Linear(_, 1, 0)) {
                1
            } else if matches!(count, Count::Linear(_, 1, -1)) {
                2
            } else {
                3
            };
            depth > 0 && least < 3
                || partial.cursors.iter().any(|it| count.of(&it.values) >= Some(least))
        };
        ways.retain(|(rounds, cost)| {
            *cost < room && !matches!(*rounds, Rounds::Counted(count) if !is_telling(count))
        });
        let cheapest = ways.iter().map(|it| it.1).fold(room, f64::min);

        // An input in which the block has no round would only mislead, so the longest stands for all.
        let longest = partial.cursors.iter().max_by_key(|it| it.input.lines.len() - it.line);
        let Some(mut first) = longest.filter(|_| !ways.is_empty()).cloned() else {
            return Vec::new();
        };
        let (start, sentinel) = (first.line, first.input.sentinel());
        first.values.push(Some(1));
        let outer: Vec<_> = partial
            .scope
            .iter()
            .map(|&it| if it == Use::Alone { Use::Outer } else { it })
            .collect();
        let scope = [&outer[..], &[Use::Round]].concat();
        let bodies = self.grow(
            Partial { nodes: Vec::new(), cost: 0.0, scope, cursors: vec![first] },
            depth + 1,
            room - cheapest,
        );

        let mut longer = Vec::new();
        for body in &bodies {
            let restored = body.scope[..outer.len()]
                .iter()
                .map(|&it| if it == Use::Outer { Use::Alone } else { it });
            let (used, lines) = (&restored.collect::<Vec<_>>(), body.cursors[0].line - start);
            let left = body.cursors[0].input.lines.len() - start;
            for (rounds, cost) in &ways {
                let is_reused = |at: usize| used[at] != partial.scope[at];
                let more = match (rounds, &body.nodes[..]) {
                    // With one round, nothing shows that there could be more.
                    (Rounds::UntilEnd, _) if lines == left => continue,
                    (Rounds::UntilEnd | Rounds::Counted(Count::Fixed(_)), [_, _, ..]) => 3.0,
                    (_, [Node::Repeat(..), ..]) => 6.0,
                    // Two arrays are likelier than a count that is two by chance.
                    (Rounds::Counted(Count::Linear(_, 1, -1)), [Node::Line(3.., None)])
                        if left == 2 =>
                    {
                        4.0
                    }
                    (Rounds::Counted(count), [_, _, ..]) if count.uses().any(is_reused) => 6.0,
                    // Rows are given before columns.
                    (
                        Rounds::Counted(Count::Linear(rows, 1, 0)),
                        [Node::Line(0, Some(columns))],
                    ) => 0.3 * columns.uses().filter(|it| it < rows).count() as f64,
                    (Rounds::UntilSentinel, [Node::Kinds]) => 8.0,
                    // Kinds would take in the lines after a block, and their number is mostly given as it is.
                    (Rounds::Counted(count), [Node::Kinds])
                        if !matches!(count, Count::Linear(_, 1, ..=0)) =>
                    {
                        5.0
                    }
                    // A sentinel of several values stands in for the line that starts a round.
                    (Rounds::UntilSentinel, [Node::Line(singles, None), ..])
                        if sentinel.is_some_and(|it| it.len() > 1 && it.len() != *singles) =>
                    {
                        8.0
                    }
                    (_, [Node::Line(0, _)]) => 2.0,
                    // Tests are seldom counted by one of several values.
                    (_, [_, _, ..]) if partial.scope.len() > 1 => 2.0,
                    _ => 0.0,
                };
                let cost = cost + more + body.cost + body.unused_cost(partial.scope.len() + 1);
                if cost < room {
                    longer.extend(self.add(
                        partial,
                        Node::Repeat(rounds.clone(), body.nodes.clone()),
                        cost,
                        used,
                    ));
                }
            }
        }
        longer
    }

    /// `used` is the scope as a block's body has left it.
    fn add<'a>(
        &mut self,
        partial: &Partial<'a>,
        node: Node,
        cost: f64,
        used: &[Use],
    ) -> Option<Partial<'a>> {
        (self.steps_left > 0).then_some(())?;
        let nodes = [node];
        let mut likeness = Likeness::default();
        let read = |cursor: &Cursor<'a>| {
            let mut cursor = cursor.clone();
            cursor.read(&nodes, &mut likeness).map(|()| cursor)
        };
        let cursors = partial.cursors.iter().map(read).collect::<Option<Vec<_>>>();
        self.steps_left = self.steps_left.saturating_sub(likeness.lines + 4);
        let cursors = cursors?;
        // One line alone shows nothing of its kinds.
        let cost = cost + if nodes == [Node::Kinds] { 0.0 } else { likeness.cost()? };
        let cost = cost + self.cost_of_what_is_read(partial, &nodes[0], &cursors, &likeness);
        cursors.iter().zip(&partial.cursors).find(|(now, before)| now.line > before.line)?;

        let (mut scope, [node]) = (partial.scope.clone(), nodes);
        scope[..used.len()].copy_from_slice(used);
        let count = match node {
            Node::Line(singles, array) => {
                scope.extend(uses_of(&partial.cursors[0].tokens()?[..singles]));
                if singles == 1
                    && array.is_none()
                    && let Some(last @ Use::Unused) = scope.last_mut()
                {
                    *last = Use::Alone;
                }
                array
            }
            Node::Repeat(Rounds::Counted(count), _) => Some(count),
            _ => None,
        };
        for at in count.into_iter().flat_map(Count::uses) {
            scope[at] = if scope[at] == Use::Round { Use::Round } else { Use::Counts };
        }
        let nodes = [&partial.nodes[..], &[node]].concat();
        Some(Partial { nodes, cost: partial.cost + cost, scope, cursors })
    }
}

impl Partial<'_> {
    /// A number that stands alone above further lines most likely counts something.
    fn unused_cost(&self, from: usize) -> f64 {
        let is_first_alone = self.nodes.len() > 1 && self.scope.get(from) == Some(&Use::Alone);
        let unused = self.scope[from..].iter().take(3).filter(|it| **it == Use::Unused).count();
        if is_first_alone {
            4.0
        } else if self.nodes.len() > 1 {
            0.7 * unused as f64
        } else {
            0.0
        }
    }
}

fn uses_of(tokens: &[Token<'_>]) -> Vec<Use> {
    tokens.iter().map(|it| if it.integer().is_some() { Use::Unused } else { Use::Word }).collect()
}

/// Each that these values could give, with its cost.
fn counts(scope: &[Use]) -> Vec<(Count, f64)> {
    let cost = |at: usize| match scope[at] {
        Use::Counts => 2.0,
        Use::Round => 3.5,
        Use::Outer => 2.4,
        _ => 1.0,
    };
    let usable = (0..scope.len()).filter(|&at| scope[at] != Use::Word);
    let latest: Vec<_> = usable.rev().take(MOST_CANDIDATES).collect();
    let mut all = Vec::new();
    for &at in latest.iter().rev() {
        let forms = [
            (1, 0, 0.0),
            (1, -1, 1.2),
            (1, 1, 4.5),
            (1, -2, 5.0),
            (2, 0, 4.5),
            (2, -1, 5.5),
            (2, 1, 5.5),
            (3, 0, 5.5),
        ];
        all.extend(
            forms.map(|(times, plus, more)| (Count::Linear(at, times, plus), cost(at) + more)),
        );
        all.extend([0, -1].map(|plus| (Count::PowerOfTwo(at, plus), cost(at) + 5.0)));
        for &other in latest.iter().filter(|&&other| other >= at) {
            all.push((Count::Product(at, other), cost(at) + cost(other) + 4.0));
            all.extend((other > at).then(|| (Count::Sum(at, other), cost(at) + cost(other) + 3.0)));
            // The rows of a triangle that narrows.
            let narrowing =
                [0, 1].map(|plus| (Count::Difference(at, other, plus), cost(other) + 1.0));
            all.extend(narrowing.into_iter().filter(|_| other > at && scope[other] == Use::Round));
        }
    }
    all
}
