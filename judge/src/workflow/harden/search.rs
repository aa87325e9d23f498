//! Looks for valid inputs that catch what the stored cases let through.
//!
//! Some tiny inputs and every shape are always tried, so the plain holes never depend on the machine's
//! speed. The time that is left is shared between more small inputs and a search for slow ones.

use std::{
    collections::HashSet,
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::Result;

use super::{
    accepted::Accepted,
    bounds::SHAPES,
    input::{Input, Made},
    sources::{Draw, Sources},
    suspect::{Catch, Suspect, Test, cpu_time},
};
use crate::{
    cache::Key,
    engine::{Answer, Reference, Worker},
    run::{OpenCase, contents, sealed},
    text::count,
};

const SMALL_AT_ONCE: usize = 32;
/// Before the shapes. They end sooner with one that catches nothing, or at half of the duration.
const MOST_FIRST_BATCHES: usize = 3;
/// The share of the time that goes to large inputs.
const LARGE_SHARE: f64 = 0.35;
/// However long the shapes took, one part in so many of the duration is left for other inputs.
const PARTS_OF_DURATION: u32 = 4;
/// The suspects are spared an input that would take them longer than this together, unless it is as
/// quick as any.
const MOST_FOR_ONE_INPUT: Duration = Duration::from_millis(500);
/// A spec has no more inputs once so many batches in a row had no new one.
const EMPTY_BATCHES: usize = 12;

pub struct Search<'a, 'p> {
    sources: &'a Sources<'a>,
    reference: &'a Reference<'p>,
    /// The reference first.
    accepted: &'a [Accepted<'p>],
    seen: HashSet<Key>,
    quickest: Duration,
    pub uncaught: Vec<Suspect<'p>>,
    pub caught: Vec<(Suspect<'p>, Catch)>,
    pub tried: usize,
    /// How many inputs were not valid, and why the first was not.
    pub invalid: (usize, Option<String>),
    /// Inputs on which the accepted programs left some doubt.
    pub doubted: usize,
    /// Those of them that are shapes. They still prove that a bound can be reached.
    doubted_shapes: Vec<Arc<Input>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Effort {
    /// Every program runs on every input.
    Whole,
    /// The accepted programs take turns, and the suspects run on the quick inputs until the deadline.
    Until(Option<Instant>),
}

impl<'a, 'p> Search<'a, 'p> {
    pub fn new(
        sources: &'a Sources<'a>,
        reference: &'a Reference<'p>,
        accepted: &'a [Accepted<'p>],
        stored: &[Arc<Input>],
        uncaught: Vec<Suspect<'p>>,
    ) -> Result<Self> {
        let hash = |it: &Arc<Input>| Ok(Key::of_bytes(&it.bytes(sources.problem.raw_data)?));
        Ok(Self {
            sources,
            reference,
            accepted,
            seen: stored.iter().map(hash).collect::<Result<_>>()?,
            quickest: stored.iter().map(|it| it.time).min().unwrap_or_default(),
            uncaught,
            caught: Vec::new(),
            tried: 0,
            invalid: (0, None),
            doubted: 0,
            doubted_shapes: Vec::new(),
        })
    }

    pub fn run(&mut self, worker: Worker<'_>, duration: Duration) -> Result<()> {
        let (began, sources) = (Instant::now(), self.sources);
        let small = |batch: usize| -> Vec<_> {
            (0..SMALL_AT_ONCE).map(|at| sources.small(batch * SMALL_AT_ONCE + at)).collect()
        };
        // Whatever a small input catches is spared the shapes, which cost as much as thousands of them.
        let mut small_batches = 0..;
        for batch in small_batches.by_ref().take(MOST_FIRST_BATCHES) {
            let caught = self.caught.len();
            self.try_all(worker, &small(batch), Effort::Until(None))?;
            if self.caught.len() == caught || began.elapsed() > duration / 2 {
                break;
            }
        }
        self.try_all(worker, &sources.extremes(), Effort::Whole)?;
        for subtask in &sources.problem.subtasks {
            let is_its = |it: &Suspect<'_>| matches!(&it.test, Test::Reaches(bound) if bound.subtask.is_some_and(|it| it.name == subtask.name));
            if self.uncaught.iter().any(is_its) {
                let shapes =
                    SHAPES.map(|it| Draw::Shape(it, sources.seed, subtask.bounds.as_ref()));
                self.try_all(worker, &shapes, Effort::Until(None))?;
            }
        }

        let duration = duration.max(began.elapsed().saturating_add(duration / PARTS_OF_DURATION));
        let effort = Effort::Until(began.checked_add(duration));
        let (mut large_rounds, mut empty_batches) = (0.., 0);
        let (timed, mut large_time) = (Instant::now(), Duration::ZERO);
        while began.elapsed() < duration && empty_batches < EMPTY_BATCHES {
            let (batch_began, tried) = (Instant::now(), self.tried);
            if large_time < timed.elapsed().mul_f64(LARGE_SHARE) && empty_batches == 0 {
                let large = |(turn, round): (usize, u64)| {
                    let slowest = self.accepted[turn % self.accepted.len()].slowest_input();
                    sources.large(round, slowest.as_ref().and_then(|it| it.made.as_ref()))
                };
                let draws = (tried..tried + worker.jobs()).zip(&mut large_rounds).map(large);
                self.try_all(worker, &draws.collect::<Vec<_>>(), effort)?;
                large_time += batch_began.elapsed();
            } else {
                self.try_all(worker, &small(small_batches.next().unwrap_or_default()), effort)?;
            }
            empty_batches = if self.tried == tried { empty_batches + 1 } else { 0 };
        }
        Ok(())
    }

    fn try_all(&mut self, worker: Worker<'_>, draws: &[Draw<'_>], effort: Effort) -> Result<()> {
        let (tried, left) = (count(self.tried, "input"), self.uncaught.len());
        worker.announce(&format!("{tried} tried, {} caught, {left} not yet", self.caught.len()));
        let inputs = self.believable_inputs(worker, draws, effort)?;

        let is_worth_it = |input: &&Arc<Input>| {
            let Effort::Until(deadline) = effort else { return true };
            (input.time * left as u32 <= MOST_FOR_ONE_INPUT || input.time <= self.quickest * 3)
                && deadline.is_none_or(|it| Instant::now() < it)
        };
        let mut catches = worker.map(&self.uncaught, |worker, suspect| {
            let inputs = inputs.iter().filter(|it| !suspect.runs_a_program() || is_worth_it(it));
            suspect.first_catch(worker, inputs)
        })?;
        // A proof needs every accepted program behind it, and not only the one whose turn it was.
        for input in inputs.iter().filter(|_| effort != Effort::Whole) {
            let is_its = |it: &Catch| Arc::ptr_eq(&it.input, input);
            if catches.iter().flatten().any(is_its) && !self.all_agree_on(worker, input)? {
                self.doubted += 1;
                catches.iter_mut().for_each(|catch| drop(catch.take_if(|it| is_its(it))));
            }
        }
        for (suspect, catch) in std::mem::take(&mut self.uncaught).into_iter().zip(catches) {
            match catch {
                Some(catch) => self.caught.push((suspect, catch)),
                None => self.uncaught.push(suspect),
            }
        }
        Ok(())
    }

    /// Takes out the bounds that only an input with no believable answer has reached.
    pub fn take_reached_in_doubt(
        &mut self,
        worker: Worker<'_>,
    ) -> Result<Vec<(Suspect<'p>, Catch)>> {
        let mut reached = Vec::new();
        for suspect in std::mem::take(&mut self.uncaught) {
            let shapes = self.doubted_shapes.iter().filter(|_| !suspect.runs_a_program());
            match suspect.first_catch(worker, shapes)? {
                Some(catch) => reached.push((suspect, catch)),
                None => self.uncaught.push(suspect),
            }
        }
        Ok(reached)
    }

    pub fn all_agree_on(&self, worker: Worker<'_>, input: &Arc<Input>) -> Result<bool> {
        let agreed = worker.map(self.accepted, |worker, it| it.agrees_on(worker, input))?;
        Ok(input.is_answered() && !agreed.contains(&false))
    }

    /// Those that are new and valid, and whose answer no accepted program has put in doubt.
    fn believable_inputs(
        &mut self,
        worker: Worker<'_>,
        draws: &[Draw<'_>],
        effort: Effort,
    ) -> Result<Vec<Arc<Input>>> {
        let made = worker.map(draws, |worker, draw| self.sources.make(worker, draw))?;
        let is_new = |it: &Made| self.seen.insert(Key::of_bytes(&it.bytes));
        let made: Vec<_> = made.into_iter().flatten().filter(is_new).collect();
        let mut inputs = Vec::new();
        for answered in worker.map(&made, |worker, made| self.answer(worker, made))? {
            match answered {
                Ok(input) => inputs.push((self.tried + inputs.len(), input)),
                Err(cause) => {
                    self.invalid = (self.invalid.0 + 1, self.invalid.1.take().or(Some(cause)))
                }
            }
        }
        self.tried += inputs.len();
        let believed = worker.map(&inputs, |worker, (turn, input)| {
            let agreed = match effort {
                // The reference's own failure is all that there is to see.
                _ if !input.is_answered() => {
                    self.accepted[0].agrees_on(worker, input).map(|_| false)?
                }
                Effort::Whole => self.all_agree_on(worker, input)?,
                _ => self.accepted[turn % self.accepted.len()].agrees_on(worker, input)?,
            };
            Ok(agreed.then(|| input.clone()))
        })?;
        let doubted =
            inputs.iter().zip(&believed).filter(|(_, it)| it.is_none()).map(|it| it.0.1.clone());
        self.doubted += doubted.clone().count();
        self.doubted_shapes.extend(doubted.filter(|_| effort == Effort::Whole));
        Ok(believed.into_iter().flatten().collect())
    }

    /// The input with the reference's answer, or else why it is not valid.
    fn answer(&self, worker: Worker<'_>, made: &Made) -> Result<Result<Arc<Input>, String>> {
        let (problem, judged) = (self.sources.problem, &self.accepted[0].solution);
        let case = problem.unstored_case("this input");
        if let Some(cause) = worker.validate_bytes(problem, &made.bytes)? {
            return Ok(Err(cause));
        }
        let mut open = OpenCase::unanswered(&case, &made.bytes)?;
        let (answer, time) = match self.reference.ask(worker, &open, Some(judged.limits.time))? {
            (Answer::Given(answer), time) => (Some(contents(&answer)?), time),
            (Answer::NotNeeded, _) => {
                open.answer = Some(sealed(&[])?);
                (Some(Vec::new()), cpu_time(&worker.judge(judged, &open)?.result))
            }
            (Answer::TooSlow(_) | Answer::Failed(_), time) => (None, time),
        };
        Ok(Ok(Input::new(case.clone(), Some(Made { answer, ..made.clone() }), time)))
    }
}
