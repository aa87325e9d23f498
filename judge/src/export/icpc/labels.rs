//! A label in the four verdicts that packages have.

use std::collections::BTreeSet;

use crate::{
    model::{Label, Rule, Scope, Verdict},
    problem::PARTIAL,
};

pub type Codes = BTreeSet<&'static str>;

/// Each code, with its folder, and its name in DOMjudge's notes.
pub const VERDICTS: [(&str, &str, &str); 4] = [
    ("AC", "accepted", "CORRECT"),
    ("WA", "wrong_answer", "WRONG-ANSWER"),
    ("TLE", "time_limit_exceeded", "TIMELIMIT"),
    ("RTE", "run_time_error", "RUN-ERROR"),
];

pub fn codes(verdicts: &[Verdict]) -> Codes {
    let code = |verdict: &Verdict| match verdict {
        Verdict::Ac => Some("AC"),
        Verdict::Wa | Verdict::Pe => Some("WA"),
        Verdict::Tle => Some("TLE"),
        Verdict::Re | Verdict::Mle | Verdict::Ole => Some("RTE"),
        Verdict::Ce | Verdict::Je | Verdict::Na => None,
    };
    verdicts.iter().filter_map(code).collect()
}

pub fn every_code() -> Codes {
    VERDICTS.iter().map(|it| it.0).collect()
}

/// The folder for a solution that gets this verdict, if there is just one.
pub fn folder_of(codes: &Codes) -> Option<&'static str> {
    VERDICTS.iter().find(|it| codes.iter().eq([&it.0])).map(|it| it.1)
}

/// What a label says of all the cases, with its rules joined.
pub struct Promise {
    pub permitted: Codes,
    /// Empty if none is.
    pub required: Codes,
}

impl Promise {
    pub fn of(label: &Label) -> Self {
        let general = || label.rules.iter().filter(|rule| rule.cases.is_none());
        let mut permitted = every_code();
        permitted.retain(|code| general().all(|rule| codes(&rule.permitted).contains(code)));
        let failures = |rule: &Rule| Some(codes(&rule.required)).filter(|it| !it.contains("AC"));
        let required = general().filter_map(failures).filter(|it| !it.is_empty());
        Self { permitted, required: required.min_by_key(Codes::len).unwrap_or_default() }
    }

    /// What the solution's own verdict may be: that of its first failing case, or AC.
    pub fn overall(&self, scope: Scope) -> Codes {
        match scope {
            _ if self.required.is_empty() => self.permitted.clone(),
            Scope::FirstFailure => self.required.clone(),
            _ => &self.permitted - &["AC"].into(),
        }
    }

    /// The folder of 2025-09 whose own `required` this promise keeps.
    pub fn modern_folder(&self, label: &Label) -> &'static str {
        match folder_of(&self.required) {
            Some(folder) => folder,
            None if self.required == ["RTE", "TLE"].into() => "brute_force",
            None if !self.required.is_empty() => "rejected",
            None if label.must_pass() => "accepted",
            None if label.scope == Scope::Score => PARTIAL,
            None => "may_fail",
        }
    }
}
