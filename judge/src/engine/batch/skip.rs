//! Which of a solution's cases still matter.
//!
//! A case can only make later ones unneeded. So whatever order they finish in, the same cases are
//! needed in the end, and a result that came too late to be spared is dropped.

use std::collections::HashMap;

use super::BatchOptions;
use crate::{
    check,
    model::{CaseResult, Credit, Label, Scope, Verdict},
    problem::{Case, Scoring},
};

pub struct SkipPolicy<'a> {
    label: Option<&'a Label>,
    /// With a label, only a failure that settles it ends the run.
    may_end_early: bool,
    /// A failure among this many first cases spares the others.
    first: usize,
    /// Cases from this one on are not needed.
    end: usize,
    /// Each case's number in `Scoring::all_or_nothing_groups`.
    groups: Vec<Option<usize>>,
    /// The first case that lost each such group.
    lost: HashMap<usize, usize>,
}

impl<'a> SkipPolicy<'a> {
    pub fn new(
        cases: &[Case],
        first: usize,
        label: Option<&'a Label>,
        scoring: Option<&Scoring>,
        options: BatchOptions,
    ) -> Self {
        let may_skip = label.is_some() && !options.all_cases;
        let groups = scoring.filter(|_| may_skip).map_or_default(Scoring::all_or_nothing_groups);
        Self {
            label,
            // A score needs every case, and so does a verdict that comes from one.
            may_end_early: match label {
                Some(label) if scoring.is_some() => {
                    options.fail_fast && label.scope == Scope::EveryCase
                }
                Some(_) => may_skip || options.fail_fast,
                None => options.fail_fast,
            },
            first,
            end: cases.len(),
            groups: cases.iter().map(|case| groups.get(case.name.as_str()).copied()).collect(),
            lost: HashMap::new(),
        }
    }

    pub fn is_needed(&self, index: usize) -> bool {
        let lost_at = self.groups[index].and_then(|group| self.lost.get(&group));
        index < self.end && lost_at.is_none_or(|&lost_at| index <= lost_at)
    }

    /// Cases were left out that could have changed a score.
    pub fn is_cut_short(&self) -> bool {
        self.end < self.groups.len()
    }

    /// Takes in one result. Returns whether it ends the solution's run.
    pub fn record(&mut self, index: usize, result: &CaseResult) -> bool {
        if !result.failed() {
            return false;
        }
        let is_last = self.may_end_early && self.label.is_none_or(|it| check::settles(it, result));
        if is_last || index < self.first {
            self.end = self.end.min(if is_last { index + 1 } else { self.first });
        }

        // A label that speaks of every case still wants the rest, unless they cost a TLE each.
        let is_worthless = result
            .credit
            .is_none_or(|(Credit::Fraction(score) | Credit::Points(score))| score == 0.0);
        let may_skip = result.verdict == Verdict::Tle
            || self.label.is_some_and(|label| label.scope != Scope::EveryCase);
        if let Some(group) = self.groups[index].filter(|_| is_worthless && may_skip) {
            let lost_at = self.lost.entry(group).or_insert(index);
            *lost_at = index.min(*lost_at);
        }
        is_last
    }
}
