//! ICPC packages of both generations.

use std::time::Duration;

use crate::support::{Package, label, score};
use judge::{
    compare::{Layout, Rules, Tolerance},
    locate,
    model::{Bytes, Scope, Severity, Verdict::*},
    problem::Protocol,
};

const MODERN: &str = "problem_format_version: 2025-09\n";

fn package(files: &str, yaml: &str) -> Package {
    Package::of(files).with("problem.yaml", yaml)
}

#[test]
fn cases_are_raw_and_in_lexicographic_order() {
    let files = "data/secret/2.in data/secret/2.ans data/secret/2.out data/secret/10.in \
        data/secret/10-b.in data/secret/1/x.in data/secret/-off.in data/sample/z.in \
        data/invalid_input/1.in";
    let problem = package(files, "# nothing\n").load();
    let names: Vec<_> = problem.cases.iter().map(|case| case.name.as_str()).collect();
    assert_eq!(names, ["sample/z", "secret/1/x", "secret/10", "secret/10-b", "secret/2"]);
    assert_eq!(problem.cases[4].answer, Some(problem.root.join("data/secret/2.ans")));
    assert!(problem.raw_data && problem.is_package());
    assert_eq!(problem.profile.as_deref(), Some("icpc"));
    assert_eq!((problem.limits.memory, problem.limits.output), (Bytes::mib(1024), Bytes::mib(8)));
    for package in [package(files, MODERN), package(files, "").with("domjudge-problem.ini", "")] {
        assert_eq!(package.load().limits.memory, Bytes::mib(2048));
    }
}

#[test]
fn the_time_limit_is_stated_or_derived() {
    let time = |package: &Package| package.load().limits.time.as_millis();
    let stated = Package::of("data/secret/1.in").with(".timelimit", "1.5\r\n");
    assert_eq!(time(&stated), 1500);
    let stated = stated.with("domjudge-problem.ini", "name = x\ntimelimit = '3'\n");
    assert_eq!(time(&stated), 3000);
    let stated = stated.with("problem.yaml", "limits: {time_limit: 0.25}");
    assert_eq!((time(&stated), stated.load().derived_time_limit), (250, None));

    let derived = |yaml: &str| {
        let problem = package("data/secret/1.in submissions/accepted/a.c", yaml).load();
        let limit = problem.derived_time_limit.unwrap();
        (limit.multiplier, limit.resolution, limit.counts_wrong_submissions)
    };
    let second = Duration::from_secs(1);
    assert_eq!(derived(""), (5.0, second, false));
    assert_eq!(derived("limits:\n  time_multiplier: 3"), (3.0, second, false));
    assert_eq!(
        derived(&format!("{MODERN}limits: {{time_resolution: 0.5}}")),
        (2.0, second / 2, true)
    );
}

#[test]
fn default_validator_flags_apply_by_group() {
    let problem = package(
        "data/sample/1.in data/secret/1.in",
        "validator_flags: float_relative_tolerance 1e-6",
    )
    .with(
        "data/sample/testdata.yaml",
        "output_validator_flags: case_sensitive space_change_sensitive",
    )
    .load();
    let tolerance = Some(Tolerance { absolute: 0.0, relative: 1e-6 });
    assert_eq!(problem.compare, Rules { layout: Layout::Tokens, tolerance, ignore_case: true });
    let strict = Rules { layout: Layout::Exact, tolerance, ignore_case: false };
    assert_eq!((problem.cases[0].compare, problem.cases[1].compare), (Some(strict), None));
}

#[test]
fn a_case_has_its_own_arguments_and_files() {
    let files = "data/secret/1.in data/secret/1.files/words data/secret/2.in \
        output_validator/check.cpp input_validators/v.py input_validators/w.py input_validators/x.viva";
    let problem = package(files, &format!("{MODERN}constants: {{eps: {{value: 0.5, tex: half}}}}"))
        .with(
            "data/secret/test_group.yaml",
            "output_validator_args: [eps, {{eps}}]\ninput_validator_args: {v: [small]}",
        )
        .with("data/secret/1.yaml", "args: [yes, two words]\noutput_validator_args: []")
        .load();
    let (first, second) = (&problem.cases[0], &problem.cases[1]);
    assert_eq!(first.solution_args, ["yes", "two words"]);
    assert_eq!(first.files, [problem.root.join("data/secret/1.files/words")]);
    assert!(first.checker_args.is_empty());
    assert_eq!(second.checker_args, ["eps", "0.5"]);
    assert_eq!(second.validator_args, ["small"]);
    assert!(problem.checkers[0].source.constants.contains(&("eps.tex".into(), "half".into())));
    assert_eq!(second.own_validator_args[0], (problem.root.join("input_validators/w.py"), vec![]));
    let skipped = problem.findings.iter().filter(|it| it.severity == Severity::Skipped);
    assert_eq!((problem.validators.len(), skipped.count()), (2, 1));
}

#[test]
fn output_validators_are_used_as_each_version_says() {
    let legacy = "data/secret/1.in output_validators/a/build output_validators/b.py";
    assert!(package(legacy, "").load().checkers.is_empty());
    let checkers = package(legacy, "validation: custom").load().checkers;
    assert_eq!((checkers.len(), checkers[0].protocol), (2, Protocol::Icpc));
    assert!(checkers[0].source.scripted);

    let files = "data/secret/1.in output_validator/inner/v.cc";
    let problem = package(files, &format!("{MODERN}type: pass-fail interactive")).load();
    assert!(problem.checkers.is_empty());
    assert!(problem.interactor.unwrap().source.path.ends_with("output_validator/inner"));
}

#[test]
fn what_would_be_judged_wrongly_is_refused_by_name() {
    for (yaml, group, words) in [
        ("validation: custom", "", "declares an output validator"),
        ("validation: custom multi-pass", "", "declares an output validator"),
        ("type: [submit-answer]", "", "submit-answer"),
        ("problem_format_version: 2099-01", "", "2099-01"),
        ("validator_flags: fuzzy", "", "no flag `fuzzy`"),
        ("validator_flags: float_tolerance", "", "needs a number"),
        ("limits: {memory: -1}", "", "not a size"),
        ("limits: [", "", "problem.yaml"),
        ("type: scoring", "grading: custom", "one program in graders/"),
        ("type: scoring", "range: 5", "two numbers"),
        (MODERN, "static_validation_score: 5", "static validator"),
    ] {
        package("data/secret/1.in", yaml)
            .with("data/secret/testdata.yaml", group)
            .is_refused(&[words]);
    }
    package("data/sample/1.in generators/generators.yaml", "").is_refused(&["not generated"]);
    for link in ["data/secret/1.ans", "data/secret/1.files/x", "include/cpp/x.h"] {
        let package = package("data/secret/1.in ../secret", "");
        let secret = package.root.with_file_name("secret");
        package.with_link(link, secret.to_str().unwrap()).is_refused(&[link, "leads outside"]);
    }
}

#[test]
fn legacy_labels_speak_of_the_first_failure() {
    let files = "data/secret/1.in submissions/runtime_error/r.c submissions/other/o.c \
        submissions/accepted/a.exe submissions/accepted/old.c.disabled include/cpp/main.cpp ../mine.cpp";
    let package = package(files, "")
        .with("submissions/accepted/a.py", "#!/usr/bin/python2\n# @EXPECTED_RESULTS@: WRONG-ANSWER")
        .with("submissions/mixed/m.c", "/* @Expected_Results@: correct, TIMELIMIT */")
        .with("submissions/loose.c", "// @EXPECTED_RESULTS@: WRONG_ANSWER, compiler-error");
    let problem = package.load();
    assert_eq!((problem.submissions.len(), problem.findings.len()), (4, 2));
    assert!(problem.submissions.iter().all(|it| it.label.scope == Scope::FirstFailure));
    assert!(label(&problem, "a.py").must_pass());
    assert_eq!(problem.reference.as_ref().unwrap().language.as_deref(), Some("python2"));
    assert_eq!(label(&problem, "r.c").rules[0].required, [Re, Mle, Ole]);
    assert_eq!(label(&problem, "loose.c").rules[0].required, [Wa, Pe, Ce]);
    let mixed = &label(&problem, "m.c").rules[0];
    assert_eq!((&mixed.permitted, mixed.required.len()), (&vec![Ac, Tle], 0));

    let mine = locate::find_solution(&package.root.with_file_name("mine.cpp"), &problem).unwrap();
    assert_eq!(mine.overlay, Some(package.root.join("include")));
}

#[test]
fn a_noted_score_labels_a_program_outside_the_classic_folders() {
    let problem = package("data/secret/1.in", "type: scoring")
        .with("submissions/accepted/a.py", "# @EXPECTED_SCORE@: 100")
        .with("submissions/partial/p.py", "# @EXPECTED_SCORE@: 60")
        .load();
    assert!(label(&problem, "a.py").must_pass());
    assert_eq!(label(&problem, "p.py").score, Some((60.0, 60.0)));
}

#[test]
fn submissions_yaml_replaces_and_adds_rules() {
    let rules = "
time_limit_exceeded:
  permitted: [AC, WA, TLE]
time_limit_exceeded/{t, s}.py:
  authors: {name: x}
  use_for_time_limit: false
  secret/*-easy: {permitted: [AC], message: fine}
custom/*:
  entrypoint: Start
  score: [10, 20.5]
";
    let files = "data/secret/1.in submissions/time_limit_exceeded/s.py submissions/custom/j/Start.java output_validator/v.py";
    let problem = package(files, MODERN).with("submissions/submissions.yaml", rules).load();
    let [java, slow] = &problem.submissions[..] else { panic!() };
    assert_eq!(java.source.entry, Some("Start.java".into()));
    assert_eq!(java.label.score, Some((10.0, 20.5)));
    assert!(slow.ignored_for_time_limit && !java.ignored_for_time_limit);
    let [all, easy] = &slow.label.rules[..] else { panic!() };
    assert_eq!((&all.permitted, &all.required), (&vec![Ac, Wa, Pe, Tle], &vec![Tle]));
    assert_eq!((easy.cases.as_deref(), &easy.permitted), (Some("secret/*-easy"), &vec![Ac]));
    assert_eq!((easy.message.as_deref(), slow.label.scope), (Some("fine"), Scope::EveryCase));
}

#[test]
fn the_legacy_grader_folds_scores_and_verdicts() {
    let files = "data/sample/1.in data/secret/a/1.in data/secret/a/2.in data/secret/b/1.in \
        submissions/partially_accepted/p.c";
    let group = |points| format!("on_reject: break\naccept_score: {points}\ngrader_flags: min");
    let problem = package(files, "type: scoring")
        .with(
            "data/testdata.yaml",
            "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample",
        )
        .with("data/secret/testdata.yaml", "grader_flags: accept_if_any_accepted")
        .with("data/secret/a/testdata.yaml", group(30))
        .with("data/secret/b/testdata.yaml", group(70))
        .load();
    for (outcomes, points, verdict) in [
        ("WA AC AC AC", 100.0, Some(Ac)),
        ("AC AC TLE AC", 70.0, Some(Ac)),
        ("AC WA RE TLE", 0.0, Some(Tle)),
        ("AC AC=12 AC WA", 12.0, Some(Ac)),
        ("AC JE AC AC", 0.0, Some(Je)),
        ("AC AC AC -", 30.0, None),
    ] {
        let score = score(&problem, outcomes);
        assert_eq!(
            (score.points, score.verdict, score.fault),
            (points, verdict, None),
            "{outcomes}"
        );
    }
    assert!(score(&problem, "AC AC AC AC=71").fault.unwrap().contains("outside its range"));
    assert_eq!(label(&problem, "p.c").score, Some((0.0, 99.999)));
}

#[test]
fn a_custom_score_must_be_given() {
    let problem = package(
        "data/secret/1.in data/secret/2.in output_validators/v.c",
        "type: scoring\nvalidation: custom score",
    )
    .with("data/secret/testdata.yaml", "grader_flags: avg")
    .load();
    assert_eq!(score(&problem, "AC=-2 AC=8").points, 3.0);
    assert!(score(&problem, "AC=1 AC").fault.unwrap().contains("secret/2"));
}

#[test]
fn modern_groups_aggregate_and_depend() {
    let files = "data/sample/1.in data/secret/a/1.in data/secret/b/1.in data/secret/b/deep/2.in";
    let package = package(files, &format!("{MODERN}type: scoring"))
        .with("data/secret/a/test_group.yaml", "max_score: 40\nrequire_pass: sample")
        .with(
            "data/secret/b/test_group.yaml",
            "max_score: 60\nscore_aggregation: sum\nrequire_pass: [secret/a]",
        );
    let problem = package.load();
    for (outcomes, points) in [
        ("AC=5 AC AC AC", 100.0),
        ("AC AC AC*0.5 AC=10", 65.0),
        ("AC AC WA AC", 70.0),
        ("WA AC AC AC", 0.0),
    ] {
        let score = score(&problem, outcomes);
        assert_eq!((score.points, score.max, score.fault), (points, Some(100.0), None));
    }
    for outcomes in ["AC AC=1 AC AC", "AC AC AC=30.1 AC", "AC AC AC*1.1 AC"] {
        assert!(score(&problem, outcomes).fault.is_some(), "{outcomes}");
    }
    package.with("data/secret/a/test_group.yaml", "").is_refused(&["secret/a needs a max_score"]);
}
