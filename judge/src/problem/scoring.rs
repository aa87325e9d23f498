//! Groups of cases, and the points that they earn.
//!
//! Every format's scoring is one tree. A case earns its worth, or what its checker gave it; a group
//! combines its members' points and verdicts, and earns nothing unless the groups it requires passed.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use crate::model::{CaseResult, Credit, GroupResult, Verdict};

/// Slack for scores that are sums of fractions.
pub const ROUNDING: f64 = 1e-6;

#[derive(Clone, Debug, PartialEq)]
pub struct Scoring {
    pub root: Group,
    /// The overall verdict is the root's, which may forgive failed cases.
    pub decides_verdict: bool,
    /// False where the groups are there only to decide the verdict.
    pub has_points: bool,
}

/// From a group's arguments and its members' verdicts and points to its own, or to why it gave none.
pub type CustomGrader<'a> =
    &'a dyn Fn(&[String], &[(Verdict, f64)]) -> Result<Result<(Verdict, f64), String>>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Group {
    pub name: String,
    pub members: Vec<Member>,
    pub combine: Combine,
    /// None when the points have no bound.
    pub max: Option<f64>,
    /// Groups that come earlier, and whose cases must all be AC.
    pub requires: Vec<String>,
    pub credits: Credits,
    pub grader: Grader,
    /// With these, the problem's custom grader gives its verdict and its points.
    pub custom_grader_args: Option<Vec<String>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Member {
    /// Without a worth, the checker must give the points.
    Case {
        name: String,
        worth: Option<f64>,
    },
    Group(Group),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Combine {
    /// The group's maximum if every case is AC, else nothing.
    All,
    #[default]
    Sum,
    Min,
    Max,
    Average,
}

/// What becomes of the scores that a checker gives the group's own cases.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Credits {
    /// From nothing to the case's worth.
    #[default]
    Bounded,
    Free,
    Ignored,
    Forbidden,
}

/// The options of the legacy ICPC grader. The default is what every other format does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Grader {
    /// Members after the first one that failed do not count.
    pub stop_at_failure: bool,
    /// Only the last member counts, which leaves out the samples.
    pub last_only: bool,
    pub verdict: VerdictRule,
    pub one_accepted_is_enough: bool,
    pub failed_case_points: f64,
    pub least_points: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum VerdictRule {
    #[default]
    FirstFailure,
    WorstFailure,
    AlwaysAccept,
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
    /// The sum of the groups' points, with the first failure as the verdict.
    pub fn of_groups(members: Vec<Member>, max: Option<f64>) -> Self {
        let root = Group { name: "total".to_owned(), members, max, ..Group::default() };
        Self { root, decides_verdict: false, has_points: true }
    }

    /// Numbers the groups in which one case that earns nothing makes the later ones pointless, and
    /// gives each case's number. A case that also counts elsewhere is left out.
    pub fn all_or_nothing_groups(&self) -> HashMap<&str, usize> {
        let (mut numbers, mut groups) = (HashMap::new(), vec![&self.root]);
        let mut next = 0;
        while let Some(&group) = groups.get(next) {
            let is_fragile = group.grader.stop_at_failure
                || matches!(group.combine, Combine::All | Combine::Min) && !self.decides_verdict;
            for member in &group.members {
                match member {
                    Member::Group(inner) => groups.push(inner),
                    Member::Case { name, .. } => {
                        let number = numbers.entry(name.as_str()).and_modify(|it| *it = None);
                        number.or_insert(is_fragile.then_some(next));
                    }
                }
            }
            next += 1;
        }
        numbers.into_iter().filter_map(|(name, number)| Some((name, number?))).collect()
    }

    /// A case that is missing from `results` earns nothing.
    pub fn score(&self, results: &[CaseResult], custom: CustomGrader<'_>) -> Result<Score> {
        let mut tally = Tally {
            results: results.iter().map(|result| (result.name.as_str(), result)).collect(),
            ..Tally::default()
        };
        let total = tally.group(&self.root, custom)?;
        let verdict = Some(total.verdict).filter(|&it| self.decides_verdict && it != Verdict::Na);
        // A format that grades its own way scores only the solutions that it accepts.
        let points = if verdict.is_some_and(|it| it != Verdict::Ac) { 0.0 } else { total.points };
        Ok(Score { points, max: self.root.max, groups: tally.shown, verdict, fault: tally.fault })
    }
}

#[derive(Default)]
struct Tally<'a> {
    results: HashMap<&'a str, &'a CaseResult>,
    /// Groups with a case that is not AC, or with such a group among their requirements.
    unpassed: HashSet<&'a str>,
    shown: Vec<GroupResult>,
    fault: Option<String>,
}

#[derive(Clone, Copy)]
struct Earned {
    /// NA when it depends on a case that was not judged.
    verdict: Verdict,
    points: f64,
    passed: usize,
    cases: usize,
}

impl<'a> Tally<'a> {
    fn group(&mut self, group: &'a Group, custom: CustomGrader<'_>) -> Result<Earned> {
        let outcomes: Vec<Earned> = (group.members.iter())
            .map(|member| match member {
                Member::Case { name, worth } => Ok(self.case(name, *worth, group)),
                Member::Group(inner) => self.group(inner, custom),
            })
            .collect::<Result<_>>()?;
        let passed = outcomes.iter().map(|outcome| outcome.passed).sum();
        let cases = outcomes.iter().map(|outcome| outcome.cases).sum();
        let counted = group.grader.counted(&outcomes);
        let (verdict, points) = match (&group.custom_grader_args, group.grader.verdict(counted)) {
            (None, verdict) => (verdict, group.points(counted)),
            (_, Verdict::Je) => (Verdict::Je, 0.0),
            _ if counted.iter().any(|it| it.verdict == Verdict::Na) => (Verdict::Na, 0.0),
            (Some(args), _) => {
                let members: Vec<_> = counted.iter().map(|it| (it.verdict, it.points)).collect();
                custom(args, &members)?.unwrap_or_else(|fault| {
                    self.fault.get_or_insert(format!("on {}, {fault}", group.name));
                    (Verdict::Je, 0.0)
                })
            }
        };

        let unmet = group.requires.iter().find(|name| self.unpassed.contains(name.as_str()));
        let points = if unmet.is_some() { 0.0 } else { points };
        if unmet.is_some() || passed < cases {
            self.unpassed.insert(&group.name);
        }
        let (least, most) = (group.grader.least_points, group.max);
        let outside = least.is_some_and(|least| points < least - ROUNDING)
            || most.is_some_and(|most| points > most);
        if outside && verdict == Verdict::Ac {
            let fault = format!("{} scored {points}, which is outside its range", group.name);
            self.fault.get_or_insert(fault);
        }

        // A group of groups would only repeat their lines.
        if unmet.is_some() || group.members.iter().any(|it| matches!(it, Member::Case { .. })) {
            self.shown.push(GroupResult {
                name: group.name.clone(),
                verdict,
                score: points,
                max_score: group.max,
                passed,
                cases,
                message: unmet.map_or_default(|name| format!("requires {name}")),
            });
        }
        Ok(Earned { verdict, points, passed, cases })
    }

    fn case(&mut self, name: &str, worth: Option<f64>, group: &Group) -> Earned {
        let result = self.results.get(name);
        let (verdict, credit) = result.map_or((Verdict::Na, None), |it| (it.verdict, it.credit));
        let points = group.case_points(verdict, credit, worth).unwrap_or_else(|fault| {
            self.fault.get_or_insert(format!("on case {name}, the checker gave {fault}"));
            0.0
        });
        Earned { verdict, points, passed: usize::from(verdict == Verdict::Ac), cases: 1 }
    }
}

impl Group {
    fn points(&self, outcomes: &[Earned]) -> f64 {
        let each = outcomes.iter().map(|outcome| outcome.points);
        let points = match self.combine {
            Combine::All => self.max.filter(|_| outcomes.iter().all(|it| it.passed == it.cases)),
            Combine::Sum => each.reduce(|sum, points| sum + points),
            Combine::Min => each.reduce(f64::min),
            Combine::Max => each.reduce(f64::max),
            Combine::Average => each.map(|it| it / outcomes.len() as f64).reduce(|a, b| a + b),
        };
        let points = points.unwrap_or(0.0);
        self.max.filter(|max| (max - points).abs() < ROUNDING).unwrap_or(points)
    }

    fn case_points(
        &self,
        verdict: Verdict,
        credit: Option<Credit>,
        worth: Option<f64>,
    ) -> Result<f64, String> {
        match (credit.filter(|_| self.credits != Credits::Ignored), worth) {
            (None, _) if verdict == Verdict::Na => Ok(0.0),
            (None, _) if verdict != Verdict::Ac => Ok(self.grader.failed_case_points),
            (None, Some(worth)) => Ok(worth),
            (None | Some(Credit::Fraction(_)), None) => Err("no score".to_owned()),
            _ if self.credits == Credits::Forbidden => Err("a score in a pass-fail group".into()),
            (Some(Credit::Points(it)), _) if self.credits == Credits::Free && it.is_finite() => {
                Ok(it)
            }
            (Some(Credit::Points(points)), _) => within(points, worth.unwrap_or(f64::INFINITY)),
            (Some(Credit::Fraction(share)), Some(worth)) => within(share, 1.0).map(|it| it * worth),
        }
    }
}

fn within(score: f64, max: f64) -> Result<f64, String> {
    if score.is_finite() && (0.0..=max + ROUNDING).contains(&score) {
        Ok(score.min(max))
    } else {
        Err(format!("a score of {score}, which is not from 0 to {max}"))
    }
}

impl Grader {
    fn counted<'o>(&self, mut outcomes: &'o [Earned]) -> &'o [Earned] {
        let failure =
            outcomes.iter().position(|it| !matches!(it.verdict, Verdict::Ac | Verdict::Na));
        if let Some(last) = failure.filter(|_| self.stop_at_failure) {
            outcomes = &outcomes[..=last];
        }
        if self.last_only { &outcomes[outcomes.len().saturating_sub(1)..] } else { outcomes }
    }

    fn verdict(&self, outcomes: &[Earned]) -> Verdict {
        use Verdict::*;
        let mut verdicts = outcomes.iter().map(|outcome| outcome.verdict);
        let has = |verdict: &Verdict| outcomes.iter().any(|it| it.verdict == *verdict);
        let failure = match self.verdict {
            _ if has(&Je) => Some(Je),
            _ if self.one_accepted_is_enough && (has(&Ac) || has(&Na)) => None,
            VerdictRule::FirstFailure => verdicts.find(|verdict| !matches!(verdict, Ac | Na)),
            VerdictRule::WorstFailure => [Ce, Re, Mle, Tle, Ole, Wa, Pe].into_iter().find(has),
            VerdictRule::AlwaysAccept => None,
        };
        failure.unwrap_or(if has(&Na) { Na } else { Ac })
    }
}
