//! Groups of cases, and the points that they earn.
//!
//! Every format's scoring is one tree. A case earns its worth, or what its checker gave it; a group
//! combines its members' points and verdicts, and earns nothing unless the groups it requires passed.

use std::collections::HashMap;

use crate::model::{CaseResult, Credit, GroupResult, Verdict};

/// Slack for sums of fractions that should reach a whole number.
const ROUNDING: f64 = 1e-6;

#[derive(Clone, Debug, PartialEq)]
pub struct Scoring {
    pub(super) root: Group,
    /// The overall verdict is the root's, which may forgive failed cases.
    pub(super) decides_verdict: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Group {
    pub name: String,
    pub members: Vec<Member>,
    pub combine: Combine,
    /// None when the points have no bound.
    pub max: Option<f64>,
    /// Groups that come earlier, and whose cases must all be AC.
    pub requires: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Member {
    /// Without a worth, the checker must give the points.
    Case {
        name: String,
        worth: Option<f64>,
    },
    Group(Group),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Combine {
    /// The group's maximum if every case is AC, else nothing.
    All,
    #[default]
    Sum,
    Min,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Score {
    pub points: f64,
    pub max: Option<f64>,
    pub groups: Vec<GroupResult>,
    /// Replaces the first failure as the solution's verdict, in formats that grade their own way.
    pub verdict: Option<Verdict>,
    /// A checker's score was missing or out of range, so the solution's verdict is JE.
    pub fault: Option<String>,
}

impl Scoring {
    /// A case that is missing from `results` earns nothing.
    pub fn score(&self, results: &[CaseResult]) -> Score {
        let mut tally = Tally {
            results: results.iter().map(|result| (result.name.as_str(), result)).collect(),
            groups: Vec::new(),
            fault: None,
        };
        let total = tally.group(&self.root);
        tally.groups.pop();
        let verdict = Some(total.verdict).filter(|&it| self.decides_verdict && it != Verdict::Na);
        let Tally { groups, fault, .. } = tally;
        Score { points: total.points, max: self.root.max, groups, verdict, fault }
    }
}

struct Tally<'a> {
    results: HashMap<&'a str, &'a CaseResult>,
    groups: Vec<GroupResult>,
    fault: Option<String>,
}

#[derive(Clone, Copy)]
struct Outcome {
    verdict: Verdict,
    points: f64,
    passed: usize,
    cases: usize,
}

impl Tally<'_> {
    fn group(&mut self, group: &Group) -> Outcome {
        let outcomes: Vec<Outcome> = (group.members.iter())
            .map(|member| match member {
                Member::Case { name, worth } => self.case(name, *worth),
                Member::Group(inner) => self.group(inner),
            })
            .collect();
        let passed = outcomes.iter().map(|outcome| outcome.passed).sum();
        let cases = outcomes.iter().map(|outcome| outcome.cases).sum();
        let verdict = first_failure(&outcomes);
        let each = outcomes.iter().map(|outcome| outcome.points);
        let mut points = match group.combine {
            Combine::All => group.max.filter(|_| passed == cases).unwrap_or(0.0),
            Combine::Sum => each.sum(),
            Combine::Min => each.reduce(f64::min).unwrap_or(0.0),
        };
        let unmet = self.unmet_requirement(group);
        let message = unmet.map_or_else(String::new, |name| format!("requires {name}"));
        if unmet.is_some() {
            points = 0.0;
        }
        // Adding zero turns the -0 of an empty sum into 0.
        let points =
            group.max.filter(|max| (max - points).abs() < ROUNDING).unwrap_or(points) + 0.0;
        let (name, max_score) = (group.name.clone(), group.max);
        let result =
            GroupResult { name, verdict, score: points, max_score, passed, cases, message };
        self.groups.push(result);
        Outcome { verdict, points, passed, cases }
    }

    fn unmet_requirement<'g>(&self, group: &'g Group) -> Option<&'g String> {
        let failed = |it: &GroupResult| it.passed < it.cases || !it.message.is_empty();
        (group.requires.iter())
            .find(|&name| self.groups.iter().any(|done| done.name == *name && failed(done)))
    }

    fn case(&mut self, name: &str, worth: Option<f64>) -> Outcome {
        let result = self.results.get(name);
        let (verdict, credit) = result.map_or((Verdict::Na, None), |it| (it.verdict, it.credit));
        let points = case_points(verdict, credit, worth).unwrap_or_else(|fault| {
            self.fault.get_or_insert(format!("on case {name}, the checker gave {fault}"));
            0.0
        });
        Outcome { verdict, points, passed: usize::from(verdict == Verdict::Ac), cases: 1 }
    }
}

fn case_points(
    verdict: Verdict,
    credit: Option<Credit>,
    worth: Option<f64>,
) -> Result<f64, String> {
    match (credit, worth) {
        (None, _) if verdict != Verdict::Ac => Ok(0.0),
        (None, Some(worth)) => Ok(worth),
        (None | Some(Credit::Fraction(_)), None) => Err("no score".to_owned()),
        (Some(Credit::Fraction(share)), Some(worth)) => within(share, 1.0).map(|it| it * worth),
        (Some(Credit::Points(points)), worth) => within(points, worth.unwrap_or(f64::INFINITY)),
    }
}

fn within(score: f64, max: f64) -> Result<f64, String> {
    if score.is_finite() && (0.0..=max + ROUNDING).contains(&score) {
        Ok(score)
    } else {
        Err(format!("a score of {score}, which is not from 0 to {max}"))
    }
}

/// NA, for a case that was not judged, only when nothing failed.
fn first_failure(outcomes: &[Outcome]) -> Verdict {
    let verdicts = outcomes.iter().map(|outcome| outcome.verdict);
    let unpassed = verdicts.filter(|&verdict| verdict != Verdict::Ac);
    unpassed.min_by_key(|&verdict| verdict == Verdict::Na).unwrap_or(Verdict::Ac)
}
