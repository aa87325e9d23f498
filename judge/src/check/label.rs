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

    let overall = result.cases.iter().find(|case| case.verdict == result.verdict);
    let counted: Vec<&CaseResult> = match label.scope {
        Scope::EveryCase => result.cases.iter().collect(),
        Scope::FirstFailure => overall.into_iter().collect(),
        Scope::Score => Vec::new(),
    };
    for rule in label.rules.iter().filter(|_| label.scope != Scope::Score) {
        if let Some(case) = counted.iter().find(|case| breaks(rule, case)) {
            return about(
                format!("is labelled {name} but got {} on {}", case.verdict, case.name),
                Some(case),
            );
        }
        let mut covered = counted.iter().filter(|case| covers(rule, case));
        if !rule.required.is_empty()
            && !covered.clone().any(|case| rule.required.contains(&case.verdict))
        {
            let wanted =
                rule.required.iter().map(|verdict| verdict.code()).collect::<Vec<_>>().join(" or ");
            let within = rule.cases.as_ref().map(|glob| format!(" in {glob}")).unwrap_or_default();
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
            rule.message.as_ref().filter(|words| !covered.any(|case| case.message.contains(*words)))
        {
            return about(
                format!("should be told \"{words}\" by the checker, but never was"),
                result.first_failure(),
            );
        }
    }

    let (least, most) = label.score?;
    let score =
        result.score.filter(|score| !(least - ROUNDING..=most + ROUNDING).contains(score))?;
    let wanted = match (least, result.max_score) {
        _ if least == most => least.to_string(),
        (_, Some(max)) if score >= max && most < max => format!("less than {max}"),
        _ => format!("{least} to {most}"),
    };
    about(
        format!("is labelled {name} and should score {wanted}, but scores {score}"),
        result.first_failure(),
    )
}

fn breaks(rule: &Rule, case: &CaseResult) -> bool {
    !rule.permitted.contains(&case.verdict) && covers(rule, case)
}

/// Loaders have checked that each pattern is well formed.
fn covers(rule: &Rule, case: &CaseResult) -> bool {
    rule.cases
        .as_ref()
        .is_none_or(|pattern| Glob::new(pattern).is_ok_and(|glob| glob.covers(&case.name)))
}
