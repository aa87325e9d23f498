//! Many solutions at once, and what their times say of the limit.

use judge::{
    model::{CaseResult, Mode, Results, SolutionResult, Verdict},
    report::Format,
};

use crate::samples::*;

fn class(names: &[&str]) -> Results {
    let student = |name: &&str| {
        solution("합", name, vec![case("1", Verdict::Ac, 1.5), case("2", Verdict::Wa, 2.0)])
    };
    results(Mode::Run, names.iter().map(student).collect())
}

#[test]
fn csv_keeps_korean_names_and_holds_no_formula() {
    let csv = written(Format::Csv, &class(&["김, \"철수\".c", "=1+1", " @a\n=b"]));
    let rows: Vec<_> = csv.split("\r\n").collect();
    assert!(rows[0].starts_with("\u{FEFF}problem,solution,verdict,score,"));
    assert!(rows[1].starts_with("합,\"김, \"\"철수\"\".c\",WA,,1,2,2,"), "{csv}");
    assert!(rows[2].starts_with("합,'=1+1,") && rows[3].starts_with("합,' @a\\n=b,"), "{csv}");
}

#[test]
fn many_solutions_get_one_line_each() {
    assert!(shown(&class(&["a.c"; 8]), 100).contains("wrong answer on 2"));
    let text = shown(&class(&["a.c"; 60]), 100);
    assert_eq!(text.lines().filter(|it| it.ends_with("fails 2")).count(), 60);
    assert_eq!(text.lines().count(), 63, "{text}");
}

#[test]
fn verify_gives_the_range_of_time_limits_and_notes_a_small_margin() {
    let labelled = |name, label: &str, case: CaseResult| SolutionResult {
        label: Some(label.to_owned()),
        ok: true,
        ..solution("p", name, vec![case])
    };
    let verified = |fast, slow| {
        let accepted = labelled("a.c", "accepted", case("1", Verdict::Ac, fast));
        let slow = CaseResult { killed: false, ..case("1", Verdict::Tle, slow) };
        shown(
            &results(Mode::Verify, vec![accepted, labelled("b.c", "time_limit_exceeded", slow)]),
            200,
        )
    };
    let sound = verified(500.0, 1500.0);
    assert!(
        sound.contains("any from 500 ms (a.c) to 1.5 s (b.c)") && !sound.contains("note"),
        "{sound}"
    );
    assert!(verified(510.0, 1500.0).contains("little margin: an accepted submission takes 510 ms"));
    assert!(verified(500.0, 1400.0).contains("little margin: a slow one takes only 1.4 s"));
}
