//! Diffs as the comparator really cuts them.

use std::io::Cursor;

use judge::{
    compare::{Layout, Rules, Tolerance, compare},
    model::{Detail, Mode},
};
use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};

use crate::samples::*;

/// The diff's lines on a terminal of 80 columns.
fn shown_diff(rules: &Rules, expected: &str, actual: &str) -> Option<String> {
    let mismatch = compare(rules, Cursor::new(expected), Cursor::new(actual)).unwrap()?;
    let mut case = wrong_case("1");
    case.detail = Some(Detail { diff: Some(mismatch.diff), ..Default::default() }.into());
    let shown = shown(&results(Mode::Run, vec![solution("p", "s", vec![case])]), 80);
    Some(shown.lines().filter(|line| line.contains('│')).map(|line| format!("{line}\n")).collect())
}

fn laid_out(layout: Layout) -> Rules {
    Rules { layout, ..Rules::default() }
}

#[test]
fn windows() {
    let row = |row: u32| (0..99).map(|n| (row * 99 + n).to_string()).collect::<Vec<_>>().join(" ");
    let grid: String = (0..99).map(|number| row(number) + "\n").collect();
    let (lines, tokens, exact) =
        (Rules::default(), laid_out(Layout::Tokens), laid_out(Layout::Exact));
    let tolerance = Some(Tolerance { absolute: 0.01, relative: 0.01 });
    let roughly = Rules { tolerance, ..Rules::default() };
    let column: String = (1..40).map(|number| format!("{number}\n")).collect();
    let all = [
        ("deep in a grid", &lines, &*grid, grid.replace(" 5000 ", " 77 ")),
        ("a token missing in a grid", &lines, &grid, grid.replace(" 5000 ", " ")),
        ("a row missing in a grid", &lines, &grid, grid.replace(&(row(50) + "\n"), "")),
        ("every token wrong", &lines, &grid, grid.replace('1', "7")),
        ("a column for a row", &lines, "1 2 3\n", "1\n2\n3\n".into()),
        ("a row for a column", &tokens, &column, column.replace('\n', " ").replace("30", "0")),
        ("one long token", &lines, &"ab".repeat(500), "ab".repeat(300) + &"b".repeat(400)),
        ("no final newline", &exact, "1\n", "1".into()),
        ("CRLF", &exact, "1\n2\n", "1\r\n2\r\n".into()),
        ("close, then far", &roughly, "1.000 2.000\n", "1.001 2.5\n".into()),
        ("control bytes", &lines, "1 2\n", "1 \u{1b}[2J\0\n".into()),
    ];
    let shown = all.map(|(title, rules, expected, actual)| {
        format!("== {title}\n{}", shown_diff(rules, expected, &actual).unwrap())
    });
    insta::assert_snapshot!(shown.concat());
}

proptest! {
    #![proptest_config(Config { cases: 2000, failure_persistence: None, rng_seed: RngSeed::Fixed(1), ..Config::default() })]

    #[test]
    fn every_mismatch_shows_a_changed_line(
        start in "[12 \n]{0,20}",
        expected in "[12 \n]{0,8}",
        actual in "[12 \n]{0,8}",
        layout in prop::sample::select(&[Layout::Lines, Layout::Tokens, Layout::Exact][..]),
    ) {
        let [expected, actual] = [expected, actual].map(|end| format!("{start}{end}\n"));
        if let Some(shown) = shown_diff(&laid_out(layout), &expected, &actual) {
            let is_changed = |line: &str| line.trim_start().starts_with(['-', '+']);
            prop_assert!(shown.lines().any(is_changed), "{}", shown);
        }
    }
}
