//! How likely an input is to break a rule that was not guessed, by what happens in it and in no case.

use std::{mem::discriminant, sync::OnceLock};

use super::{
    Clues,
    events::{Column, Event, Events},
    tidy,
};
use crate::spec::{Int, Spec, sequence::Sequence, syntax::Syntax, validate::record};

/// The risk of an input that the narrowest guess rejects, for whatever reason.
const OUTSIDE_NARROWEST: f64 = 0.12;
/// An event's risk grows with the chances that the cases had to show it: by this power, up to so many.
const GROWTH: (f64, usize) = (0.4, 64);
/// Cases that keep below a limit say something of the next few, and nothing of those beyond.
const NEAR_LIMITS: usize = 3;
/// A problem's values mostly share a bound. So how far one goes counts in full, and the others by this share.
const OTHER_VALUES: f64 = 0.15;
const MOST_REASONS: usize = 3;
/// Fewer values are often all odd, or all primes, by chance, so that is not worth a mention.
const LEAST_TO_SHOW_A_KIND: usize = 3;

/// What the cases show, as each of the guesses reads them.
pub struct Baseline {
    cases: Vec<String>,
    /// The narrowest first.
    guesses: Vec<(Spec, OnceLock<Events>)>,
    largest_size: Option<Int>,
}

pub struct Risk {
    /// About one input in `exp(amount)` is valid, of those with this risk.
    pub amount: f64,
    /// The greatest first, each such as `N is below 2`.
    pub reasons: Vec<String>,
    /// The part of it that is not for how far sizes and values go.
    pub apart_from_bounds: f64,
    /// A value goes past the cases and ends just past a round number. If no smaller one fails, the
    /// solution is most likely made for that number, as the statement says.
    pub is_just_past_a_bound: bool,
}

/// What happens in an input and in no case.
struct New {
    column: Column,
    event: Event,
    chances: usize,
}

impl Baseline {
    pub fn new(guesses: &[Spec], cases: &[Vec<u8>], clues: &Clues) -> Self {
        Self {
            largest_size: clues.largest_size(),
            cases: cases.iter().map(|it| tidy(it)).collect(),
            guesses: guesses.iter().map(|it| (it.clone(), OnceLock::new())).collect(),
        }
    }

    pub fn risk(&self, input: &[u8]) -> Risk {
        // The widest has the fewest rules, and so reads most inputs alike.
        let read = self.guesses.iter().rev().find_map(|(spec, shown)| {
            Some((&*spec.syntax, shown, record(&spec.syntax, input).ok()?))
        });
        let Some((syntax, shown, tape)) = read else {
            return Risk {
                amount: f64::INFINITY,
                apart_from_bounds: 0.0,
                reasons: Vec::new(),
                is_just_past_a_bound: false,
            };
        };
        let (shown, mut own) = (shown.get_or_init(|| self.events(syntax)), Events::default());
        own.add(syntax, &tape);

        let happened = own.0.iter().filter(|(_, (_, has_happened))| *has_happened);
        let if_new = |(&(column, event), _)| match shown.0.get(&(column, event)) {
            Some(&(chances @ 1.., false)) => Some(New { column, event, chances }),
            _ => None,
        };
        let new: Vec<_> = happened.filter_map(if_new).collect();
        let sort = |it: &New| (it.column, discriminant(&it.event));
        let sorts = new.chunk_by(|a, b| sort(a) == sort(b));
        let mut sorts: Vec<_> = sorts.map(|alike| (alike, risk_of(alike))).collect();
        sorts.sort_by(|a, b| b.1.total_cmp(&a.1));
        let is_large_value = |it: &New| matches!(it.event, Event::Over(_)) && !it.column.is_size;
        for (_, risk) in sorts.iter_mut().filter(|it| is_large_value(&it.0[0])).skip(1) {
            *risk *= OTHER_VALUES;
        }
        sorts.sort_by(|a, b| b.1.total_cmp(&a.1));
        let is_chance = |it: &New| {
            matches!(it.event, Event::Parity(_) | Event::NotIn(_))
                && it.chances < LEAST_TO_SHOW_A_KIND
        };
        let telling = sorts.iter().filter(|it| !it.0.iter().all(is_chance));
        // Of the limits that a value passes, the farthest says the most.
        let reasons = telling.take(MOST_REASONS).filter_map(|(alike, _)| match alike {
            [it @ New { event: Event::Under(_), .. }, ..] | [.., it] => Some(reason(syntax, it)),
            [] => None,
        });
        let is_outside = self.guesses[0].0.validate(input).is_err();
        let amount = sorts.iter().map(|it| it.1).sum::<f64>()
            + if is_outside { OUTSIDE_NARROWEST } else { 0.0 };
        let is_just_past_a_bound = own.0.keys().any(|&(column, event)| {
            matches!(event, Event::JustOver(bound) if self.largest_size.is_none_or(|it| it < 2 * bound))
                && new.iter().any(|it| it.column == column && matches!(it.event, Event::Over(_)))
        });
        let others = sorts.iter().filter(|it| !matches!(it.0[0].event, Event::Over(_)));
        let apart_from_bounds = others.map(|it| it.1).sum();
        Risk { amount, apart_from_bounds, reasons: reasons.collect(), is_just_past_a_bound }
    }

    fn events(&self, syntax: &Syntax) -> Events {
        let mut events = Events::default();
        for tape in self.cases.iter().flat_map(|case| record(syntax, case.as_bytes())) {
            events.add(syntax, &tape);
        }
        events
    }
}

/// Of events of one sort in one column, in their order.
fn risk_of(alike: &[New]) -> f64 {
    let each = |(at, &New { column, event, chances }): (usize, &New)| {
        let is_far = matches!(event, Event::Over(_)) && at >= NEAR_LIMITS;
        weight(column, event)
            * (chances.min(if is_far { 1 } else { GROWTH.1 }) as f64).powf(GROWTH.0)
    };
    alike.iter().enumerate().map(each).sum()
}

/// Rounded from a fit to what real problems' validators reject. Each limit that is passed adds its own.
fn weight(column: Column, event: Event) -> f64 {
    match (event, column.is_size) {
        // Few problems go past an `int`, and right programs differ wherever one does not.
        (Event::Over(2_000_000_000), _) => 0.8,
        (Event::Under(..=1), _) => 0.5,
        (Event::Greater(other), false) if !other.is_size => 0.2,
        (Event::Greater(_), false) | (Event::AtBorder(_) | Event::SeveralOf(_), _) => 0.08,
        (Event::Early(_) | Event::NotIn(Sequence::PowersOfTwo), _) => 0.05,
        (Event::RepeatedPair, _) => 0.04,
        (Event::Under(_) | Event::Over(10..), false) | (Event::Under(_), true) => 0.025,
        (Event::SumGreater(_) | Event::AtEnd(..), _) => 0.02,
        (Event::Over(_) | Event::Fall | Event::Repeat, _) => 0.008,
        _ => 0.013,
    }
}

fn reason(syntax: &Syntax, &New { column, event, .. }: &New) -> String {
    let name = |column: Column| {
        let field = &syntax.fields[column.field];
        let name = &field.names[column.name];
        if field.is_text() && column.is_size { format!("|{name}|") } else { name.clone() }
    };
    let show = |value| syntax.fields[column.field].show(value);
    // A length, or a vertex as the input numbers it, is not one of its field's own values.
    let limit = |value| match &syntax.fields[column.field] {
        field if field.is_number() => field.show(value - field.shift),
        _ => format!("{value}"),
    };
    let what = match event {
        Event::Under(value) => format!("is below {}", limit(value)),
        Event::Over(value) | Event::JustOver(value) => format!("goes beyond {}", limit(value)),
        Event::Parity(parity) => format!("is {}", if parity == 0 { "even" } else { "odd" }),
        Event::NotIn(sequence) => format!("is not {}", sequence.member()),
        Event::Less(other) => format!("is less than {}", name(other)),
        Event::Equal(other) => format!("equals {}", name(other)),
        Event::Greater(other) => format!("is greater than {}", name(other)),
        Event::SumGreater(other) => format!("adds up to more than {}", name(other)),
        Event::Rise => "rises".to_owned(),
        Event::Fall => "falls".to_owned(),
        Event::Repeat => "has a value twice".to_owned(),
        Event::RepeatedPair => "starts the same pair twice".to_owned(),
        Event::NoneOf(symbol) => format!("has no {}", show(symbol)),
        Event::SeveralOf(symbol) => format!("has more than one {}", show(symbol)),
        Event::AtEnd(symbol, _) => format!("has {} at an end", show(symbol)),
        Event::AtBorder(symbol) => format!("has {} on its border", show(symbol)),
        Event::Early(_) => return "the kinds of line come in another order".to_owned(),
    };
    format!("{} {what}", name(column))
}
