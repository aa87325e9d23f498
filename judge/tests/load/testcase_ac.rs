//! testcase.ac folders.

use crate::support::{Package, label};
use judge::{
    compare::Layout,
    model::{Bytes, Limits},
    problem::Maker,
};

#[test]
fn a_files_name_says_what_it_is() {
    let files = "correct_b.py correct_a.cpp rejected_slow.cpp generator_r.cpp singlegen_max.py \
        singlegen_max.py.out validator.cpp checker.cpp additional_1.in sample_1.in sample_1.out \
        testcase_1.txt testcase_2.in.txt testcase_2.out.txt";
    let metadata = "externalLink: https://www.acmicpc.net/problem/1000\ntimeLimitMs: 0\n\
        memoryLimitMb: 128\ncodes: {correct_b.py: pypy3}";
    let package = Package::of(files).with("metadata.yaml", metadata);
    assert_eq!(
        package.cases(),
        [
            "sample_1: sample_1.in sample_1.out",
            "additional_1: additional_1.in -",
            "testcase_1: testcase_1.txt -",
            "testcase_2: testcase_2.in.txt testcase_2.out.txt",
        ]
    );
    let problem = package.load();
    assert_eq!(
        problem.limits,
        Limits { memory: Bytes::mib(128), output: Bytes::mib(80), ..Limits::default() }
    );
    assert_eq!((problem.profile.as_deref(), problem.compare.layout), (Some("boj"), Layout::Boj));
    assert!(problem.reference.as_ref().unwrap().path.ends_with("correct_a.cpp"));
    assert_eq!(problem.submissions[1].source.language.as_deref(), Some("pypy"));
    assert!(!label(&problem, "rejected_slow.cpp").must_pass());
    assert_eq!(
        (problem.generators.len(), problem.recipes.len(), problem.lock_file),
        (1, 101, None)
    );
    assert_eq!(problem.recipes[0].answer, Some(package.root.join("singlegen_max.py.out")));
}

#[test]
fn a_problem_without_input_has_one_empty_case() {
    let problem = Package::of("correct.py").with("metadata.yaml", "outputOnly: true").load();
    std::assert_matches!(problem.recipes[0].maker, Maker::Empty);
}

#[test]
fn a_special_judge_needs_its_checker() {
    Package::of("correct.py")
        .with("metadata.yaml", "isSpecialJudge: true")
        .is_refused(&["checker.cpp"]);
}

#[test]
fn a_plain_folder_with_a_validator_is_not_one() {
    assert_eq!(Package::of("validator.cpp 1.in 1.ans").cases(), ["1: 1.in 1.ans"]);
}
