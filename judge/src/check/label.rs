//! Holds a submission to its label.

use crate::{
    model::{CaseResult, Label, Rule, Scope, SolutionResult, Verdict},
    problem::{Glob, ROUNDING},
};

pub struct Surprise {
    pub message: String,
    pub case: Option<String>,
}

/// Whether the cases after this one need not run, whatever the ones before it gave.
///
/// That is so once a rule is broken, or once no later case could break one. A required TLE also
/// settles its label, since each further one would cost more than the whole time limit; but after a
/// near miss, the other cases tell how much margin that limit has.
pub fn settles(label: &Label, case: &CaseResult) -> bool {
    if case.verdict == Verdict::Ac || label.score.is_some() {
        return false;
    }
    let rules = &label.rules;
    let is_met = |rule: &Rule| {
        let tolerates_all =
            Verdict::FAILURES.iter().all(|verdict| rule.permitted.contains(verdict));
        let is_required = rule.required.is_empty() || rule.required.contains(&case.verdict);
        rule.cases.is_none()
            && rule.message.is_none()
            && is_required
            && (tolerates_all
                || case.verdict == Verdict::Tle && case.killed && !rule.required.is_empty())
    };
    match label.scope {
        Scope::Score => false,
        Scope::FirstFailure => true,
        Scope::EveryCase => rules.iter().any(|rule| breaks(rule, case)) || rules.iter().all(is_met),
    }
}

/// How the result goes against the label, if it does.
pub fn surprise(label: &Label, result: &SolutionResult) -> Option<Surprise> {
    let name = &label.name;
    let about = |message: String, case: Option<&CaseResult>| {
        Some(Surprise { message, case: case.map(|case| case.name.clone()) })
    };
    let broken = result.cases.iter().find(|case| matches!(case.verdict, Verdict::Je | Verdict::Na));
    if broken.is_some() || matches!(result.verdict, Verdict::Je | Verdict::Na) {
        return about("could not be judged".to_owned(), broken);
    }
    if result.verdict == Verdict::Ce {
        return about(format!("is labelled {name} but does not compile"), None)
            .filter(|_| !label.permits(Verdict::Ce));
    }

    // A package's grader may give a verdict that no case has.
    let graded = CaseResult::unmeasured("the whole", result.verdict, String::new());
    let overall = result.cases.iter().find(|case| case.verdict == result.verdict);
    let counted: Vec<&CaseResult> = match label.scope {
        Scope::EveryCase => result.cases.iter().collect(),
        Scope::FirstFailure => vec![overall.unwrap_or(&graded)],
        Scope::Score => Vec::new(),
    };
    for rule in label.rules.iter().filter(|_| label.scope != Scope::Score) {
        if let Some(&case) = counted.iter().find(|case| breaks(rule, case)) {
            return about(
                format!("is labelled {name} but got {} on {}", case.verdict, case.name),
                Some(case).filter(|it| **it != graded),
            );
        }
        let mut covered = counted.iter().filter(|case| covers(rule, &case.name));
        if !rule.required.is_empty()
            && !covered.clone().any(|case| rule.required.contains(&case.verdict))
        {
            let wanted =
                rule.required.iter().map(|verdict| verdict.code()).collect::<Vec<_>>().join(" or ");
            let within = rule
                .cases_name
                .as_ref()
                .or(rule.cases.as_ref())
                .map_or_default(|it| format!(" in {it}"));
            return match result.first_failure() {
                None => about(
                    format!(
                        "is labelled {name} but passes every case: the tests no longer catch it"
                    ),
                    None,
                ),
                failure => {
                    about(format!("is labelled {name} but no case{within} gave {wanted}"), failure)
                }
            };
        }
        if let Some(words) =
            rule.message.as_ref().filter(|words| !covered.any(|case| case.told.contains(words)))
        {
            return about(
                format!("should be told \"{words}\" by the checker, but never was"),
                result.first_failure(),
            );
        }
    }

    wrong_score(label, result).and_then(|message| about(message, result.first_failure()))
}

fn wrong_score(label: &Label, result: &SolutionResult) -> Option<String> {
    let total = outside(label.score, result.score, result.max_score);
    let mut of_groups = label.rules.iter().flat_map(|rule| {
        let groups = result.groups.iter().filter(|group| covers(rule, &group.name));
        groups.filter_map(|it| {
            Some(format!("{} on {}", outside(rule.score, Some(it.score), it.max_score)?, it.name))
        })
    });
    Some(format!("is labelled {} and {}", label.name, total.or_else(|| of_groups.next())?))
}

/// Says how a score misses its range, if it does.
fn outside(range: Option<(f64, f64)>, score: Option<f64>, max: Option<f64>) -> Option<String> {
    let (least, most) = range?;
    let score = score.filter(|score| !(least - ROUNDING..=most + ROUNDING).contains(score))?;
    let wanted = match max {
        _ if least == most => least.to_string(),
        Some(max) if score >= max && most < max => format!("less than {max}"),
        _ => format!("{least} to {most}"),
    };
    Some(format!("should score {wanted}, but scores {score}"))
}

fn breaks(rule: &Rule, case: &CaseResult) -> bool {
    !rule.permitted.contains(&case.verdict) && covers(rule, &case.name)
}

/// Loaders have checked that each pattern is well formed.
pub fn covers(rule: &Rule, case: &str) -> bool {
    rule.cases.as_ref().is_none_or(|pattern| Glob::new(pattern).is_ok_and(|glob| glob.covers(case)))
}
