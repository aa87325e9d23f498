//! Polygon's solutions, labelled by their tags.

use anyhow::Result;
use roxmltree::Node;

use super::{child, programs, select};
use crate::{
    model::{Label, Rule, Verdict},
    problem::{
        Case, Glob, Problem,
        folder::Folder,
        labels::{self, CRASHED, WRONG},
    },
};

pub fn add(folder: &Folder, root: Node, testset: Node, problem: &mut Problem) -> Result<()> {
    for solution in select(root, "assets/solutions/solution") {
        let tag = solution.attribute("tag").unwrap_or_default();
        let name = programs::path_of(child(solution, "source")?)?;
        let mut skip =
            |reason: &str| problem.findings.push(labels::skipped(&folder.root.join(&name), reason));
        match rule(tag) {
            None => skip(&format!("is tagged {tag}")),
            Some(_) if folder.find(&name)?.is_none() => skip("is missing"),
            Some(own) => {
                let source = programs::source(folder, solution)?;
                if tag == "main" {
                    problem.reference = Some(source.clone());
                }
                let rules = with_extra_tags(own, solution, testset, &problem.cases)?;
                let label = Label { rules, ..Label::new(tag, &[], &[]) };
                problem.submissions.push(labels::submission(name, source, label));
            }
        }
    }
    problem.reference = problem.reference.take().or(labels::first_accepted(&problem.submissions));
    Ok(())
}

fn rule(tag: &str) -> Option<Rule> {
    use Verdict::{Mle, Tle};
    let (required, tolerated): (&[Verdict], &[Verdict]) = match tag {
        "main" | "accepted" => (&[], &[]),
        // A testlib checker's PE and WA are not told apart reliably, even by their authors.
        "wrong-answer" | "presentation-error" => (WRONG, &[]),
        "time-limit-exceeded" => (&[Tle], &[]),
        "memory-limit-exceeded" => (&[Mle], &[]),
        "runtime-error" => (CRASHED, &[]),
        "time-limit-exceeded-or-accepted" => (&[], &[Tle]),
        "time-limit-exceeded-or-memory-limit-exceeded" => (&[Tle, Mle], &[]),
        "rejected" => (&Verdict::FAILURES, &[]),
        _ => return None,
    };
    Some(Rule::new(required, tolerated))
}

/// An extra tag replaces the solution's own on one group. The first rule is of all the tests.
fn with_extra_tags(own: Rule, solution: Node, testset: Node, cases: &[Case]) -> Result<Vec<Rule>> {
    let groups = select(testset, "tests/test").into_iter().map(|it| it.attribute("group"));
    let mut rest: Vec<_> = groups.zip(cases).map(|(group, case)| (group, &*case.name)).collect();
    let mut rules = Vec::new();
    let mut extras = select(solution, "extra-tags/extra-tag");
    extras.retain(|it| {
        it.attribute("testset").is_none_or(|it| Some(it) == testset.attribute("name"))
    });
    // One that names no group is of the tests that the others leave.
    extras.sort_by_key(|it| it.attribute("group").is_none());
    for extra in extras {
        let group = extra.attribute("group");
        let tests: Vec<_> = rest.extract_if(.., |it| group.is_none() || it.0 == group).collect();
        let rule = extra.attribute("tag").and_then(rule);
        let rule = rule.unwrap_or(Rule::new(&[], &Verdict::FAILURES));
        let cases_name = Some(group.map_or("the tests".to_owned(), |it| format!("group {it}")));
        rules.extend(pattern(&tests)?.map(|it| Rule { cases: Some(it), cases_name, ..rule }));
    }
    if rules.is_empty() {
        return Ok(vec![own]);
    }
    let mut whole = own.clone();
    whole.permitted.extend(rules.iter().flat_map(|it| &it.permitted));
    match pattern(&rest)? {
        Some(it) => rules.push(Rule { cases: Some(it), required: Vec::new(), ..own }),
        None => whole.required.clear(),
    }
    Ok([vec![whole], rules].concat())
}

/// One that matches just these tests, if there are any.
fn pattern(tests: &[(Option<&str>, &str)]) -> Result<Option<String>> {
    let names: Vec<_> = tests.iter().map(|(_, name)| *name).collect();
    let pattern = (!names.is_empty()).then(|| format!("{{{}}}", names.join(",")));
    pattern.as_deref().map(Glob::new).transpose()?;
    Ok(pattern)
}
