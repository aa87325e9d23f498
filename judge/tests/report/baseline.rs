use judge::{
    model::{Mode, ProblemResult, Severity, SolutionResult, Status, Verdict},
    report::Baseline,
};

use crate::samples::*;

fn with(cases: &[(Verdict, f64)]) -> SolutionResult {
    let cases = cases.iter().zip(1..).map(|(&(verdict, ms), n)| case(&n.to_string(), verdict, ms));
    solution("p", "s", cases.collect())
}

fn change(old: SolutionResult, new: SolutionResult) -> Option<Severity> {
    let mut current = results(Mode::Run, vec![new]);
    Baseline::new(results(Mode::Run, vec![old])).annotate(&mut current);
    Some(current.problems.first()?.findings[0].severity)
}

#[test]
fn only_a_verdict_that_got_worse_fails() {
    use Verdict::{Ac, Re, Wa};
    let of = |verdicts: [Verdict; 2]| with(&verdicts.map(|verdict| (verdict, 1.0)));
    assert_eq!(change(of([Ac, Ac]), of([Ac, Wa])), Some(Severity::Failed));
    assert_eq!(change(of([Wa, Ac]), of([Wa, Wa])), Some(Severity::Failed));
    assert_eq!(change(of([Ac, Wa]), of([Ac, Ac])), Some(Severity::Note));
    assert_eq!(change(of([Ac, Wa]), of([Ac, Re])), Some(Severity::Note));
    assert_eq!(change(of([Ac, Wa]), of([Ac, Wa])), None);
    let labelled = |ok, solution| SolutionResult { ok, ..solution };
    let weakened = change(labelled(true, of([Ac, Wa])), labelled(false, of([Ac, Ac])));
    assert_eq!(weakened, Some(Severity::Failed));
    let scoring = |score| SolutionResult { score: Some(score), ..of([Ac, Wa]) };
    assert_eq!(change(scoring(50.0), scoring(30.0)), Some(Severity::Failed));
    assert_eq!(change(scoring(30.0), scoring(50.0)), Some(Severity::Note));
}

#[test]
fn times_count_only_beyond_noise() {
    let taking = |ms, cases| with(&vec![(Verdict::Ac, ms); cases]);
    assert_eq!(change(taking(100.0, 1), taking(200.0, 1)), None);
    assert_eq!(change(taking(100.0, 1), taking(201.0, 1)), Some(Severity::Failed));
    assert_eq!(change(taking(201.0, 1), taking(100.0, 1)), Some(Severity::Note));
    assert_eq!(change(taking(1.0, 100), taking(4.0, 100)), None);
    assert_eq!(change(taking(1.0, 100), taking(4.1, 100)), Some(Severity::Failed));
}

#[test]
fn changes_are_shown_once_and_decide_the_status() {
    let named = |name, ms| solution("p", name, vec![case("big", Verdict::Ac, ms)]);
    let baseline = Baseline::new(results(Mode::Run, vec![named("a", 10.0), named("gone", 1.0)]));
    let mut current = results(Mode::Run, vec![named("a", 400.0), named("fresh", 1.0)]);
    baseline.annotate(&mut current);
    baseline.annotate(&mut current);
    assert_eq!(current.status(), Status::Failed);
    let shown = shown(&current, 120);
    for change in ["a is slower on big: it took 10 ms", "gone is in the baseline", "fresh is new"] {
        assert_eq!(shown.matches(change).count(), 1, "{shown}");
    }
}

#[test]
fn cases_that_are_gone_are_named_unless_the_run_left_some_out() {
    let passing = |cases| results(Mode::Run, vec![with(&vec![(Verdict::Ac, 1.0); cases])]);
    let notes = |cases, narrowed| {
        let mut current = passing(2);
        let (problem, path) = ("p".to_owned(), "p".to_owned());
        current.problems =
            vec![ProblemResult { problem, path, cases, narrowed, ..Default::default() }];
        Baseline::new(passing(4)).annotate(&mut current);
        assert_eq!(current.status(), Status::AsExpected);
        current.problems.remove(0).findings.into_iter().map(|it| it.message).collect::<Vec<_>>()
    };
    assert_eq!(notes(2, false), ["the problem has lost 2 cases since the baseline: 3, 4"]);
    assert!(notes(2, true).is_empty() && notes(3, false).is_empty());
}
