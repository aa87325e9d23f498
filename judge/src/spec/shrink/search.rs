//! The conversation with the oracle, and the two ways of searching that every shrinker uses.

use std::{collections::HashSet, ops::Range, rc::Rc};

use anyhow::{Result, anyhow};

use crate::spec::Int;

/// The oracle's answer to a batch of candidates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Probe {
    /// The first candidate that still fails.
    Fails(usize),
    AllPass,
    /// Return the best so far.
    Stop,
}

pub type Oracle<'a> = dyn FnMut(&[Vec<u8>]) -> Result<Probe> + 'a;

/// Shrinking ends after so many candidates, or after building so many bytes of them.
const MOST_PROBES: usize = 5000;
const MOST_BYTES: usize = 256 << 20;

/// Past this many bytes, a run is likely to be slow.
const BIG: usize = 32 << 10;

/// Lighter is better. The text breaks ties.
pub type Weight = [Int; 3];

pub struct Candidate<T> {
    pub text: Vec<u8>,
    pub parsed: T,
    pub weight: Weight,
}

/// Reads a text, unless it is invalid.
type Weigh<'a, T> = &'a dyn Fn(&[u8]) -> Option<(T, Weight)>;

pub struct Search<'a, 'o, T> {
    pub best: Rc<Candidate<T>>,
    weigh: Weigh<'a, T>,
    oracle: &'a mut Oracle<'o>,
    asked: HashSet<blake3::Hash>,
    bytes: usize,
    /// Set when the oracle stops the search or breaks down.
    ending: Option<Result<()>>,
}

impl<'a, 'o, T> Search<'a, 'o, T> {
    pub fn new(best: Candidate<T>, weigh: Weigh<'a, T>, oracle: &'a mut Oracle<'o>) -> Self {
        Search { best: Rc::new(best), weigh, oracle, asked: HashSet::new(), bytes: 0, ending: None }
    }

    /// Runs `passes` until they gain nothing, and `last_resort` only then.
    pub fn run(
        mut self,
        passes: impl Fn(&mut Self),
        last_resort: impl Fn(&mut Self),
    ) -> Result<Vec<u8>> {
        while self.gains(&passes) || self.gains(&last_resort) {}
        self.ending.unwrap_or(Ok(())).map(|()| self.best.text.clone())
    }

    pub fn gains(&mut self, pass: impl FnOnce(&mut Self)) -> bool {
        let before = self.best.clone();
        pass(self);
        !Rc::ptr_eq(&before, &self.best)
    }

    pub fn is_over(&self) -> bool {
        self.ending.is_some() || self.asked.len() >= MOST_PROBES || self.bytes >= MOST_BYTES
    }

    pub fn is_big(&self) -> bool {
        self.best.text.len() > BIG
    }

    /// Builds a text for each edit in turn, and adopts the first that is valid, lighter and still
    /// failing. Returns its edit.
    pub fn attempt<E: Copy>(
        &mut self,
        edits: impl IntoIterator<Item = E>,
        build: impl Fn(&T, E) -> Option<Vec<u8>>,
    ) -> Option<E> {
        let mut edits = edits.into_iter().fuse();
        loop {
            let (mut texts, mut details, mut bytes) = (Vec::new(), Vec::new(), 0);
            while texts.len() < if bytes > BIG { 2 } else { 4 } && !self.is_over() {
                let Some(edit) = edits.next() else { break };
                let text = build(&self.best.parsed, edit);
                self.bytes += text.as_ref().map_or(0, Vec::len).max(64);
                if let Some(Candidate { text, parsed, weight }) = text.and_then(|t| self.admit(t)) {
                    bytes += text.len();
                    texts.push(text);
                    details.push((edit, parsed, weight));
                }
            }
            if texts.is_empty() {
                return None;
            }
            self.ending = Some(match (self.oracle)(&texts) {
                Ok(Probe::Fails(index)) if index < texts.len() => {
                    let (edit, parsed, weight) = details.swap_remove(index);
                    self.best =
                        Rc::new(Candidate { text: texts.swap_remove(index), parsed, weight });
                    return Some(edit);
                }
                Ok(Probe::AllPass) => continue,
                Ok(Probe::Stop) => Ok(()),
                Ok(Probe::Fails(index)) => Err(anyhow!("there is no candidate {index}")),
                Err(error) => Err(error),
            });
        }
    }

    fn admit(&mut self, text: Vec<u8>) -> Option<Candidate<T>> {
        let hash = blake3::hash(&text);
        if self.asked.contains(&hash) || text == self.best.text {
            return None;
        }
        let (parsed, weight) = (self.weigh)(&text)?;
        let is_lighter = (weight, &text) < (self.best.weight, &self.best.text);
        (is_lighter && self.asked.insert(hash)).then_some(Candidate { text, parsed, weight })
    }

    /// Edits ever shorter runs of `count` things, each in several `ways`. An edit that succeeds is
    /// expected to take its things out of the count.
    pub fn sweep<W: Copy>(
        &mut self,
        count: impl Fn(&T) -> usize,
        ways: &[W],
        edit: impl Fn(&T, Range<usize>, W) -> Option<Vec<u8>>,
    ) {
        let mut length = count(&self.best.parsed).next_power_of_two();
        let (mut from, mut last_total) = (0, usize::MAX);
        while length > 0 && !self.is_over() {
            let total = count(&self.best.parsed);
            if total / length > if self.is_big() { 4 } else { 64 } {
                return;
            }
            if total >= last_total {
                from += length;
            }
            let starts = (from..total).step_by(length);
            let edits = starts.flat_map(|start| ways.iter().map(move |&way| (start, way)));
            let run = |start: usize| start..total.min(start + length);
            match self.attempt(edits, |best, (start, way)| edit(best, run(start), way)) {
                Some((start, _)) => (from, last_total) = (start, total),
                None => (from, last_total, length) = (0, usize::MAX, length / 2),
            }
        }
    }

    /// Looks for the least amount below `now` that still fails: the very small ones first, since
    /// failures are seldom monotonic, and then by bisection.
    pub fn lower(&mut self, now: Int, with: impl Fn(&T, Int) -> Option<Vec<u8>>) {
        let start = self.best.clone();
        let is_settled = |text: Vec<u8>| self.asked.contains(&blake3::hash(&text));
        if now <= 0 || self.is_over() || with(&start.parsed, now - 1).is_some_and(is_settled) {
            return;
        }
        let (mut passes, mut fails) = (-1, now);
        let mut amounts = vec![0, 1, 2, 3, 4, 16, 256, 1 << 16, 1 << 32];
        while fails - passes > 1 && !self.is_over() {
            amounts.retain(|amount| (passes + 1..fails).contains(amount));
            let failed = self.attempt(amounts.clone(), |_, amount| with(&start.parsed, amount));
            fails = failed.unwrap_or(fails);
            passes = amounts.iter().copied().rfind(|&amount| amount < fails).unwrap_or(passes);
            let third = ((fails - passes) / 3).max(1);
            amounts = vec![passes + third, fails - third];
        }
    }
}

/// A run of positions to remove from a sequence. It may wrap around, to take from both ends.
#[derive(Clone, Copy)]
pub struct Cut {
    pub start: usize,
    pub length: usize,
    pub of: usize,
}

impl Cut {
    pub fn new(run: Range<usize>, of: usize) -> Cut {
        Cut { start: run.start, length: run.len(), of }
    }

    pub fn keeps(&self, position: usize) -> bool {
        position >= self.of || (position + self.of - self.start) % self.of >= self.length
    }

    /// Where a position ends up. A removed one goes to the next that stays.
    pub fn renumber(&self, position: usize) -> usize {
        let end = self.start + self.length;
        let wrapped = end.saturating_sub(self.of).min(position);
        position - wrapped - (position.clamp(self.start, end.min(self.of)) - self.start)
    }

    /// Cuts of rows and of columns that leave a corner, a side or the middle of a square.
    pub fn windows(of: usize) -> impl Iterator<Item = (Cut, Cut)> {
        let halves = [of / 4 * 2, of / 8 * 2, 2, 1].into_iter();
        halves.filter(move |length| (1..of).contains(length)).flat_map(move |length| {
            let cuts =
                [of - length / 2, of - length, 0].map(|at| Cut { start: at % of, length, of });
            cuts.into_iter().flat_map(move |rows| cuts.map(|columns| (rows, columns)))
        })
    }
}
