//! `problem.toml`: settings, generated cases, labels and subtasks.

use std::time::Duration;

use crate::support::{Package, label, score};
use judge::{
    compare::Layout,
    model::{Bytes, Limits, Scope, Severity, Verdict::*},
    problem::{Maker, Protocol},
    spec::Shape,
};

fn package(files: &str, settings: &str) -> Package {
    Package::of(files).with("problem.toml", settings)
}

#[test]
fn a_bare_folder_has_the_defaults() {
    let problem = Package::of("").load();
    assert_eq!((problem.name.as_str(), problem.limits), ("p", Limits::default()));
    assert_eq!(problem.compare.layout, Layout::Lines);
    assert!(problem.cases.is_empty() && problem.reference.is_none());
}

#[test]
fn settings_saved_on_windows_are_read() {
    let settings = "\u{FEFF}time_limit = '500ms' # 시간\r\nmemory_limit = '64 MB'\r\nprofile = 'boj'\r\n\
        input_file = 'in.txt'\r\n[checker]\r\nprogram = 'check.py'\r\nprotocol = 'boj'";
    let utf16: Vec<u8> = settings.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let problem = Package::of("check.py").with("problem.toml", utf16).load();
    assert_eq!(problem.limits.time, Duration::from_millis(500));
    assert_eq!(problem.limits.memory, Bytes::mib(64));
    assert_eq!((problem.profile.as_deref(), problem.compare.layout), (Some("boj"), Layout::Boj));
    assert_eq!(problem.input_file.as_deref(), Some("in.txt"));
    assert_eq!(problem.checkers[0].protocol, Protocol::Boj);
    assert_eq!(problem.checkers[0].source.project, problem.root);
}

#[test]
fn mistakes_are_pointed_at() {
    for (settings, line, words) in [
        ("\ntime_limt = '1s'", 2, "unknown key `time_limt`; did you mean `time_limit`?"),
        ("spec = 'N: 1..9'", 1, "unknown key `spec`; did you mean `input`?"),
        ("[compare]\n\nignorecase = true", 3, "did you mean `ignore_case`?"),
        ("\ntime_limit = 2", 2, "write it like \"2s\""),
        ("memory_limit = 256", 1, "write it like \"256MiB\""),
        ("profile = 'cf'", 1, "boj, icpc"),
        ("[compare]\nfloat_tolerance = nan", 2, "0 or more"),
        ("output_file = '../x'", 1, "plain file name"),
        ("[checker]\nprogram = 'gone.py'", 2, "gone.py does not exist"),
        ("[interactor]\nprogram = 'g.py'\nprotocol = 'cms'", 2, "testlib or icpc"),
        ("reference = 'nobody'", 1, "neither a file"),
        ("[[generate]]\nname = '1'\nprogram = 'g.py'", 2, "already a case named 1"),
        ("[[generate]]\nname = '../x'\nprogram = 'g.py'", 2, "cannot name a case"),
        ("[[generate]]\nname = 'x'\nprogram = 'g.py'\ncount = 10001", 2, "at most 10000"),
        ("[[generate]]\nname = 'x'", 2, "either a `program` or a `shape`"),
        ("[[generate]]\nname = 'x'\nshape = 'random'", 2, "needs the `input` spec"),
        ("[[subtask]]\nname = 'a'\npoints = 1\ncases = '*'\nrequires = 'a'", 2, "not an earlier"),
        ("[labels]\n'accepted/x.py' = { may = 'WA' }", 2, "no submission matches"),
        ("[labels]\n'x' = { must = 'TL' }", 2, "unknown value `TL`"),
    ] {
        package("1.in g.py", settings).is_refused(&[&format!("problem.toml, line {line}:"), words]);
    }
}

#[test]
fn a_count_gives_successive_seeds() {
    let settings = "[[generate]]\nname = 'big'\nprogram = 'g.py'\nargs = [499, 'max']\n\
        [[generate]]\nname = 'r'\nprogram = 'g.py'\nseed = 7\ncount = 9999";
    let problem = package("g.py", settings).load();
    let recipes = problem.recipes.iter().take(3).map(|recipe| match &recipe.maker {
        Maker::Program { args, .. } => format!("{} {}", recipe.name, args.join(" ")),
        other => panic!("{other:?}"),
    });
    assert_eq!(recipes.collect::<Vec<_>>(), ["big 499 max", "r-1 7", "r-2 8"]);
    assert_eq!((problem.recipes.len(), problem.generators.len()), (10_000, 1));
}

#[test]
fn a_spec_makes_cases_and_its_mistakes_point_into_the_file() {
    let settings = "input = 'N: 1..9'\n[[generate]]\nname = 'r'\nshape = 'largest'\ncount = 2";
    let problem = package("", settings).load();
    assert!(problem.spec.unwrap().validate(b"10\n").is_err());
    std::assert_matches!(
        problem.recipes[1].maker,
        Maker::Spec { shape: Shape::Largest, seed: 2, .. }
    );
    for (spec, place) in [
        ("'''\nN: 1..9\nK: 1..M\n'''", "line 4, column 7"),
        ("'''N: 1..9\nK: 1..M'''", "line 3, column 7"),
        (r#""N: 1..9\nK: 1..M""#, "line 2,"),
    ] {
        package("", &format!("\ninput = {spec}")).is_refused(&[&format!("problem.toml, {place}")]);
    }
}

#[test]
fn folders_label_their_programs() {
    let files = "submissions/accepted/b.py submissions/accepted/README.md submissions/loose.py \
        submissions/wrong_answer/multi/main.c submissions/run_time_error/r.c \
        submissions/time_limit_exceeded/slow.py submissions/odd/o.py";
    let settings = "[labels]\n'*/slow.py' = { may = ['WA'] }\nodd = { must = 'MLE' }";
    let problem = package(files, settings).load();
    assert_eq!(problem.submissions.len(), 5);
    assert_eq!(problem.reference.as_ref(), Some(&problem.submissions[0].source));
    assert_eq!(label(&problem, "wrong_answer/multi").rules[0].required, [Wa, Pe]);
    assert_eq!(label(&problem, "r.c").rules[0].required, [Re, Mle, Ole]);
    assert_eq!(label(&problem, "o.py").rules[0].permitted, [Ac, Mle]);
    let slow = &label(&problem, "slow.py").rules[0];
    assert_eq!((&slow.required, &slow.permitted), (&vec![Tle], &vec![Ac, Wa, Pe, Tle]));
    assert_eq!(problem.findings[0].severity, Severity::Skipped);

    Package::of("submissions/wrong_anwser/a.py").is_refused(&["did you mean `wrong_answer`?"]);
}

#[test]
fn subtasks_score_by_their_rules() {
    let settings = "subtask = [
        { name = 'all', points = 20, cases = 'a' },
        { name = 'sum', points = 30, cases = ['b/*'], rule = 'sum' },
        { name = 'min', points = 50, cases = 'c*', rule = 'min', requires = 'all' }]
        labels.'*/half.py'.score = 50";
    let files = "tests/a/1.in tests/a/2.in tests/b/1.in tests/b/2.in tests/b/3.in c1.in c2.in \
        submissions/partially_accepted/half.py";
    let problem = package(files, settings).load();
    for (outcomes, points) in [
        ("AC AC AC AC AC AC AC", [20.0, 30.0, 50.0]),
        ("AC AC AC WA*0.5 TLE WA*0.2 WA*0.8", [20.0, 15.0, 10.0]),
        ("AC WA*0.9 AC AC - AC AC", [0.0, 20.0, 0.0]),
        ("AC - - - - AC AC", [0.0, 0.0, 0.0]),
    ] {
        let score = score(&problem, outcomes);
        assert_eq!(score.groups.iter().map(|group| group.score).collect::<Vec<_>>(), points);
        assert_eq!((score.points, score.max), (points.iter().sum(), Some(100.0)));
        assert_eq!((score.verdict, score.fault), (None, None));
    }
    assert_eq!(score(&problem, "WA AC AC AC AC AC AC").groups[2].message, "requires all");
    assert!(score(&problem, "AC AC AC=11 AC AC AC AC").fault.unwrap().contains("b/1"));
    let half = label(&problem, "half.py");
    assert_eq!((half.scope, half.score), (Scope::Score, Some((50.0, 50.0))));
}
