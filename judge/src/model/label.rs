//! What a label such as `wrong_answer` promises about a submission.

use super::Verdict;

#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    /// The label as the problem spells it.
    pub name: String,
    /// All of these hold at once.
    pub rules: Vec<Rule>,
    pub scope: Scope,
    /// The inclusive range that the total score must fall in.
    pub score: Option<(f64, f64)>,
}

/// Which cases a label speaks of. Formats differ, and their packages rely on the difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    EveryCase,
    /// Only the solution's own verdict: its first failing case, or AC.
    FirstFailure,
    /// Only the score: any case may fail, and every case must run.
    Score,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rule {
    /// A glob over case names, which also covers what is under a matched folder. None is every case.
    pub cases: Option<String>,
    /// Every case gets one of these. CE here lets the submission fail to compile.
    pub permitted: Vec<Verdict>,
    /// At least one case gets one of these, unless the list is empty.
    pub required: Vec<Verdict>,
    /// Text that the checker must say of some case.
    pub message: Option<String>,
    /// The inclusive range for the score of each group that `cases` names.
    pub score: Option<(f64, f64)>,
    /// What to call `cases`, where the problem has a name for them.
    pub cases_name: Option<String>,
    /// A derived time limit leaves out its cases.
    pub ignored_for_time_limit: bool,
}

impl Rule {
    /// Every case is AC, one of `required` or one of `tolerated`, and some case is one of `required`.
    pub fn new(required: &[Verdict], tolerated: &[Verdict]) -> Self {
        let permitted = [&[Verdict::Ac], required, tolerated].concat();
        Self { permitted, required: required.to_vec(), ..Self::default() }
    }
}

impl Label {
    /// Of one [`Rule::new`].
    pub fn new(name: &str, required: &[Verdict], tolerated: &[Verdict]) -> Self {
        let rules = vec![Rule::new(required, tolerated)];
        Self { name: name.to_owned(), rules, scope: Scope::EveryCase, score: None }
    }

    pub fn accepted() -> Self {
        Self::new("accepted", &[], &[])
    }

    pub fn permits(&self, verdict: Verdict) -> bool {
        self.rules.iter().all(|rule| rule.cases.is_some() || rule.permitted.contains(&verdict))
    }

    pub fn must_pass(&self) -> bool {
        !Verdict::FAILURES.into_iter().any(|verdict| self.permits(verdict))
    }
}
