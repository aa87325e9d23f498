use judge::{
    engine::{BatchOptions, SkipPolicy},
    model::{CaseResult, Label, Verdict, Verdict::*},
    problem::Case,
};

const PLAIN: BatchOptions =
    BatchOptions { fail_fast: false, all_cases: false, reuse: false, is_reported: false };
const FAIL_FAST: BatchOptions = BatchOptions { fail_fast: true, ..PLAIN };

/// How many cases are needed, which must be the same in whatever order they end.
fn needed(
    verdicts: &[Verdict],
    label: Option<Label>,
    first: usize,
    options: BatchOptions,
) -> usize {
    let (count, cases) = (verdicts.len(), vec![Case::default(); verdicts.len()]);
    let in_order = |start: usize, step: usize| {
        let mut policy = SkipPolicy::new(&cases, first, label.as_ref(), None, options);
        for index in (0..count).map(|turn| (start + turn * step) % count) {
            let result = CaseResult::unmeasured("", verdicts[index], String::new());
            policy.record(index, &CaseResult { killed: result.verdict == Tle, ..result });
        }
        (0..count).filter(|&index| policy.is_needed(index)).count()
    };
    let needed = in_order(0, 1);
    assert!(
        (0..count)
            .all(|start| in_order(start, 1) == needed && in_order(start, count - 1) == needed)
    );
    needed
}

#[test]
fn a_solution_with_no_label_runs_to_the_end_unless_told() {
    let verdicts = [Ac, Na, Wa, Ac, Tle];
    assert_eq!(needed(&verdicts, None, 0, PLAIN), 5);
    assert_eq!(needed(&verdicts, None, 0, FAIL_FAST), 3);
    assert_eq!([2, 4].map(|first| needed(&verdicts, None, first, PLAIN)), [5, 4]);
}

#[test]
fn a_labelled_one_stops_only_once_its_label_is_settled() {
    let verdicts = [Ac, Wa, Tle, Re, Ac];
    for options in [PLAIN, FAIL_FAST] {
        assert_eq!(needed(&verdicts, Some(Label::accepted()), 0, options), 2);
        assert_eq!(needed(&verdicts, Some(Label::new("slow", &[Tle], &[Wa])), 0, options), 3);
        assert_eq!(needed(&verdicts, Some(Label::new("wrong", &[Wa], &[Tle])), 0, options), 4);
    }
    assert_eq!(
        needed(&verdicts, Some(Label::accepted()), 0, BatchOptions { all_cases: true, ..PLAIN }),
        5
    );
}
