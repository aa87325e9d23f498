//! Which of a solution's cases still matter.
//!
//! A case can only make later ones unneeded. So whatever order they finish in, the same cases are
//! needed in the end, and a result that came too late to be spared is dropped.

use std::{
    collections::HashMap,
    sync::{
        Mutex,
        atomic::{AtomicUsize, Ordering},
    },
};

use super::{Entrant, Rules, locked};
use crate::{
    check,
    model::{CaseResult, Credit, Scope, Verdict},
};

pub struct Needs<'a> {
    entrant: &'a Entrant<'a>,
    rules: Rules,
    /// Cases from this one on are not needed.
    cutoff: AtomicUsize,
    /// See `Scoring::all_or_nothing_groups`.
    groups: HashMap<&'a str, usize>,
    /// The first case that lost each such group.
    lost: Mutex<HashMap<usize, usize>>,
}

impl<'a> Needs<'a> {
    pub fn new(entrant: &'a Entrant<'a>, rules: Rules) -> Self {
        let scoring = entrant
            .problem
            .problem
            .scoring
            .as_ref()
            .filter(|_| entrant.expectation.is_some() && !rules.all_cases);
        Self {
            entrant,
            rules,
            cutoff: AtomicUsize::new(entrant.problem.cases.len()),
            groups: scoring.map(|scoring| scoring.all_or_nothing_groups()).unwrap_or_default(),
            lost: Mutex::default(),
        }
    }

    pub fn includes(&self, index: usize) -> bool {
        let is_lost = |group| locked(&self.lost).get(&group).is_some_and(|&first| first < index);
        index < self.cutoff.load(Ordering::Relaxed) && !self.group_of(index).is_some_and(is_lost)
    }

    /// Cases were left out that could have changed a score.
    pub fn is_cut_short(&self) -> bool {
        self.cutoff.load(Ordering::Relaxed) < self.entrant.problem.cases.len()
    }

    /// Takes in one result. Returns whether it ends the solution's run.
    pub fn note(&self, index: usize, result: &CaseResult) -> bool {
        if !result.failed() {
            return false;
        }
        let (problem, label) = (self.entrant.problem, self.entrant.expectation.as_ref());
        let may_settle = !self.rules.all_cases && problem.problem.scoring.is_none();
        let is_last = self.rules.fail_fast
            || may_settle && label.is_some_and(|label| check::settles(label, result));
        if is_last || index < problem.promoted {
            self.cutoff
                .fetch_min(if is_last { index + 1 } else { problem.promoted }, Ordering::Relaxed);
        }

        // A label that speaks of every case still wants the rest, unless they cost a TLE each.
        let is_worthless = result
            .credit
            .is_none_or(|(Credit::Fraction(score) | Credit::Points(score))| score == 0.0);
        let may_skip = result.verdict == Verdict::Tle
            || label.is_some_and(|label| label.scope != Scope::EveryCase);
        if let Some(group) = self.group_of(index).filter(|_| is_worthless && may_skip) {
            locked(&self.lost)
                .entry(group)
                .and_modify(|first| *first = index.min(*first))
                .or_insert(index);
        }
        is_last
    }

    fn group_of(&self, index: usize) -> Option<usize> {
        self.groups.get(self.entrant.problem.cases[index].name.as_str()).copied()
    }
}
