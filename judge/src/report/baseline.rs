//! Compares a run with saved results.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::figures;
use crate::{
    model::{CaseResult, Finding, ProblemResult, Results, Severity, SolutionResult, Verdict},
    text::{count, some_of},
};

const CHECK: &str = "baseline";

/// CPU times on shared machines wander by a third, and short ones by a few scheduler ticks.
const NOISE_FACTOR: f64 = 1.5;
const NOISE_MS: f64 = 50.0;
const NOISE_MS_PER_CASE: f64 = 2.0;

pub struct Baseline {
    saved: Results,
}

type Change = (Severity, String);

impl Baseline {
    pub fn new(saved: Results) -> Self {
        Self { saved }
    }

    /// Adds a finding for each change, in place of those from any earlier baseline.
    pub fn annotate(&self, current: &mut Results) {
        current.problems.retain(|problem| !is_placeholder(problem));
        let mut changes = self.changes(current);
        for problem in &current.problems {
            let gone = self.gone_cases(problem, current);
            changes.entry(problem.problem.clone()).or_default().extend(gone);
        }
        for problem in &mut current.problems {
            problem.findings.retain(|finding| !is_change(finding));
            problem.findings.extend(changes.remove(&problem.problem).unwrap_or_default());
        }
        current.problems.extend(changes.into_iter().map(|(problem, findings)| ProblemResult {
            problem,
            findings,
            ..ProblemResult::default()
        }));
        current.problems.iter_mut().for_each(|problem| put_in_order(&mut problem.findings));
    }

    /// Only a run that names every case of the problem shows which are gone.
    fn gone_cases(&self, problem: &ProblemResult, current: &Results) -> Option<Finding> {
        let mut known: HashSet<_> = case_names(current, problem).collect();
        let is_whole = current.shard.is_none() && !problem.narrowed && known.len() == problem.cases;
        if !is_whole || known.is_empty() {
            return None;
        }
        let gone: Vec<_> = case_names(&self.saved, problem).filter(|it| known.insert(it)).collect();
        let (cases, names) = (count(gone.len(), "case"), some_of(&gone));
        let message = format!("the problem has lost {cases} since the baseline: {names}");
        (!gone.is_empty()).then(|| Finding::new(CHECK, Severity::Note, message))
    }

    fn changes(&self, current: &Results) -> BTreeMap<String, Vec<Finding>> {
        let mut changes = BTreeMap::<String, Vec<Finding>>::new();
        let mut add = |solution: &SolutionResult, (severity, what): Change| {
            let finding = Finding {
                file: Some(solution.file.clone()).filter(|file| !file.is_empty()),
                ..Finding::new(CHECK, severity, format!("{} {what}", solution.solution))
            };
            changes.entry(solution.problem.clone()).or_default().push(finding);
        };
        let saved: HashMap<_, _> = self.saved.results.iter().map(|old| (key(old), old)).collect();
        let problems = current.problems.iter().chain(&self.saved.problems);
        let minimised: HashSet<_> =
            problems.filter(|it| it.lower_is_better).map(|it| &it.problem).collect();
        // What a shard lacks may be in another shard, so it is neither new nor gone.
        for new in &current.results {
            match saved.get(&key(new)) {
                Some(old) => {
                    let change = compare(old, new, minimised.contains(&new.problem));
                    change.into_iter().for_each(|change| add(new, change))
                }
                None if self.saved.shard.is_some() => {}
                None => add(new, (Severity::Note, "is new".to_owned())),
            }
        }
        let is_whole = self.saved.shard.is_none() && current.shard.is_none();
        if let Some(first) = current.results.first().filter(|_| is_whole)
            && !current.results.iter().any(|new| saved.contains_key(&key(new)))
        {
            add(
                first,
                (
                    Severity::Broken,
                    "is not in the baseline, nor is any other, so nothing was compared".to_owned(),
                ),
            );
        }
        if current.shard.is_none() {
            let present: HashSet<_> = current.results.iter().map(key).collect();
            for old in self.saved.results.iter().filter(|old| !present.contains(&key(old))) {
                add(old, (Severity::Note, "is in the baseline, but not in this run".to_owned()));
            }
        }
        changes
    }
}

fn case_names<'r>(results: &'r Results, problem: &ProblemResult) -> impl Iterator<Item = &'r str> {
    let solutions = results.results.iter().filter(|it| it.problem == problem.problem);
    solutions.flat_map(|it| &it.cases).map(|case| case.name.as_str())
}

fn key(solution: &SolutionResult) -> (&str, &str) {
    (&solution.problem, &solution.solution)
}

fn compare(old: &SolutionResult, new: &SolutionResult, lower_is_better: bool) -> Option<Change> {
    if old.skipped || new.skipped {
        let note = || (Severity::Note, format!("was {}, and is now skipped", old.verdict));
        return (!old.skipped).then(note);
    }
    // Whatever its label allows is no regression.
    let severity = |is_worse| if is_worse && !new.ok { Severity::Failed } else { Severity::Note };
    let passed_before: HashMap<&str, &CaseResult> = (old.cases.iter())
        .filter(|case| case.verdict == Verdict::Ac)
        .map(|case| (case.name.as_str(), case))
        .collect();
    let (still_passing, lost): (Vec<_>, Vec<_>) = (new.cases.iter())
        .filter_map(|case| Some((*passed_before.get(case.name.as_str())?, case)))
        .partition(|(_, case)| case.verdict == Verdict::Ac);
    let scores = old.score.zip(new.score).filter(|(old, new)| (old - new).abs() > 1e-6);
    let scores_worse = scores.is_some_and(|(old, new)| (new < old) != lower_is_better);
    let is_worse = !lost.is_empty() || scores_worse;
    // With no full marks to reach, only the baseline says what score is good enough.
    let is_open_ended = new.max_score.is_none() || lower_is_better;

    if old.verdict != new.verdict {
        let what = format!("was {}, and is now {}", old.verdict, new.verdict);
        Some((severity(is_worse || old.ok || new.verdict == Verdict::Ce), what))
    } else if let Some((old, new)) = scores {
        let (old, new) = (figures::number(old), figures::number(new));
        Some((
            if scores_worse && is_open_ended { Severity::Failed } else { severity(is_worse) },
            format!("scored {old}, and now scores {new}"),
        ))
    } else if let Some((_, first)) = lost.first() {
        let cases = count(lost.len(), "case");
        Some((severity(true), format!("now fails {cases} that it passed, first {}", first.name)))
    } else if new.verdict == Verdict::Ac {
        compare_times(&still_passing)
    } else {
        None
    }
}

fn compare_times(cases: &[(&CaseResult, &CaseResult)]) -> Option<Change> {
    let mut spans: Vec<_> = (cases.iter())
        .map(|(old, new)| (Some(&new.name), old.cpu_ms, new.cpu_ms, NOISE_MS))
        .collect();
    let (old, new) = spans.iter().fold((0.0, 0.0), |sum, span| (sum.0 + span.1, sum.1 + span.2));
    spans.push((None, old, new, NOISE_MS + NOISE_MS_PER_CASE * cases.len() as f64));
    let beyond_noise = |word: &str, excess: fn(f64, f64) -> f64| {
        let (case, old, new, _) = (spans.iter())
            .filter(|&&(_, old, new, slack)| excess(old, new) > slack)
            .max_by(|a, b| (excess(a.1, a.2) - a.3).total_cmp(&(excess(b.1, b.2) - b.3)))?;
        let place = case.map_or_else(|| count(cases.len(), "case"), String::clone);
        let (old, new) = (figures::time(*old), figures::time(*new));
        Some(format!("is {word} on {place}: it took {old}, and now takes {new}"))
    };
    match beyond_noise("slower", |old, new| new - old * NOISE_FACTOR) {
        Some(slower) => Some((Severity::Failed, slower)),
        None => {
            Some((Severity::Note, beyond_noise("faster", |old, new| old - new * NOISE_FACTOR)?))
        }
    }
}

pub(super) fn is_change(finding: &Finding) -> bool {
    finding.check == CHECK
}

/// Whether the entry is there only to carry changes.
pub(super) fn is_placeholder(problem: &ProblemResult) -> bool {
    problem.path.is_empty()
        && !problem.findings.is_empty()
        && problem.findings.iter().all(is_change)
}

/// Changes go last, in an order that does not depend on which shard found them.
pub(super) fn put_in_order(findings: &mut [Finding]) {
    findings.sort_by_cached_key(|finding| is_change(finding).then(|| finding.message.clone()));
}
