use std::collections::HashSet;

use judge::{
    model::{Mode, Results},
    report::Format,
};
use roxmltree::{Document, Node};

use crate::samples::*;

/// Each test's outcome, class and name, once the rules of GitLab and Jenkins are checked.
fn outcomes(results: &Results) -> Vec<String> {
    let xml = written(Format::Junit, results);
    assert_inert(&xml);
    let document = Document::parse(&xml).unwrap();
    for suite in document.descendants().filter(|node| node.has_attribute("tests")) {
        for (total, tag) in [("tests", "testcase"), ("failures", "failure"), ("errors", "error")] {
            let found = suite.descendants().filter(|node| node.has_tag_name(tag)).count();
            assert_eq!(suite.attribute(total), Some(&*found.to_string()));
        }
    }
    let mut seen = HashSet::new();
    let outcome = |test: Node| {
        let [class, name] =
            ["classname", "name"].map(|key| test.attribute(key).unwrap().to_owned());
        assert_eq!(class.matches('.').count(), 1);
        assert!(seen.insert((class.clone(), name.clone())));
        let fault = test.children().find(|node| node.has_attribute("message"));
        assert!(fault.is_none_or(|fault| fault.text().is_some()));
        format!("{} {class} {name}", fault.map_or("pass", |fault| fault.tag_name().name()))
    };
    document.descendants().filter(|node| node.has_tag_name("testcase")).map(outcome).collect()
}

#[test]
fn verify_has_a_test_for_each_check_and_solution() {
    insta::assert_snapshot!(outcomes(&verify()).join("\n"));
}

#[test]
fn run_has_a_test_for_each_case_and_for_what_no_case_shows() {
    let outcomes = outcomes(&run());
    for expected in [
        "pass snail.snail_rs random-1000",
        "failure snail.달팽이 (1)_cpp -sample 2",
        "failure snail.a_cpp compile error",
        "skipped sum.sum_py mine",
        "error sum.sum_py no answer",
    ] {
        assert!(outcomes.iter().any(|outcome| outcome == expected), "{expected}");
    }
    let xml = written(Format::Junit, &run());
    assert!(xml.contains(r#"time="0.950""#) && xml.contains("8 10 4") && xml.contains("30/30"));
}

#[test]
fn names_that_would_collide_are_told_apart() {
    let twins = ["a.cpp", "a_cpp"].map(|name| solution("p", name, passing(1)));
    let outcomes = outcomes(&results(Mode::Run, twins.into()));
    assert_eq!(outcomes, ["pass p.a_cpp random-1", "pass p.a_cpp random-1 (2)"]);
}

#[test]
fn a_huge_run_has_a_test_for_each_solution() {
    let huge = results(Mode::Run, vec![solution("p", "s", passing(50_001))]);
    assert_eq!(outcomes(&huge), ["pass p.solutions s"]);
}

#[test]
fn hostile_results_are_well_formed() {
    for (mode, number) in [(Mode::Run, 1e308), (Mode::Verify, -1.0)] {
        assert!(outcomes(&hostile(mode, HOSTILE, number)).len() > 10);
    }
}
