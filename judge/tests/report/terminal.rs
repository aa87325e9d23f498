use std::process::Command;

use judge::{
    event::{Event, Reporter},
    model::{Detail, Diff, Mode},
    report::{Terminal, render_diff, safe_lines, shell_command},
};
use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};
use unicode_width::UnicodeWidthStr;

use crate::samples::*;

fn plain(diff: &Diff) -> String {
    anstream::adapter::strip_str(&render_diff(diff)).to_string()
}

#[test]
fn run_report() {
    insta::assert_snapshot!(shown(&run(), 80));
}

#[test]
fn verify_report() {
    insta::assert_snapshot!(shown(&verify(), 80));
}

#[test]
fn diffs() {
    let grid = "#.#.#.#.#.#.#.#.#.#.#.#.#";
    let mut shifted = diff(2, 1, "a\nb\nc\nd", "a\nc\nd\ne");
    (shifted.expected.more, shifted.actual.more) = (true, true);
    let all = [
        ("a trailing space", diff(1, 4, "1 2", "1 2 ")),
        ("spaces that were ignored", diff(2, 3, "1 2\n3 4\n5 6", "1 2 \n3 5 \n5 6 ")),
        ("two spaces for one", diff(1, 3, "1 2", "1  2")),
        ("an extra blank line", diff(1, 1, "1\n2", "\n1\n2")),
        ("a missing line", shifted),
        ("a missing token", diff(1, 3, "1 2 3 4", "1 3 4")),
        ("no output", diff(1, 1, "1\n2", "")),
        ("too much output", diff(2, 1, "1", "1\n2")),
        ("repeated lines", diff(1, 1, "YES\nNO\nYES", "NO\nNO\nYES")),
        ("within the tolerance", diff(2, 7, "0.5\n0.333 2.0", "0.50\n0.334 2.5")),
        ("another layout", diff(3, 1, "1 2 3", "1\n2\n4")),
        ("one line for many", diff(1, 5, "1\n2\n3", "1 2 4")),
        ("a grid", diff(1, 1, grid, &grid.replacen(".#.", ".X.", 1))),
        ("Korean", diff(1, 5, "달팽이 맞음 1", "달팽이 틀림 1")),
    ];
    let shown = all.map(|(title, diff)| format!("== {title}\n{}", plain(&diff)));
    insta::assert_snapshot!(shown.concat());
}

#[test]
fn a_wrong_token_far_to_the_right_is_scrolled_into_view() {
    let row: String = (100..200).map(|number| format!("{number} ")).collect();
    let mut case = wrong_case("1");
    let diff = Some(diff(1, 321, row.trim(), row.replace("180", "999").trim()));
    case.detail = Some(Detail { diff, ..Default::default() }.into());
    let shown = shown(&results(Mode::Run, vec![solution("p", "s", vec![case])]), 60);
    let column = |text| shown.lines().find_map(|line| Some(line[..line.find(text)?].width()));
    assert!(column("^^^").is_some(), "{shown}");
    assert_eq!([column("180"), column("999")], [column("^^^"); 2], "{shown}");
}

#[test]
fn only_commands_are_wider_than_the_terminal() {
    for width in [30, 47, 80] {
        for results in [run(), verify(), hostile(Mode::Verify, &"가".repeat(90), 1.0)] {
            for line in shown(&results, width).lines() {
                assert!(line.width() <= width || line.contains("rerun: "), "{width}: {line}");
            }
        }
    }
}

#[test]
fn hostile_text_and_numbers_stay_inert() {
    for mode in [Mode::Run, Mode::Verify] {
        for (width, number) in [(30, -1e308), (80, 1e308), (240, 0.0)] {
            let shown = shown(&hostile(mode, HOSTILE, number), width);
            assert_inert(&shown);
            assert!(shown.contains(r"\x1B[2J"));
        }
    }
    assert_eq!(safe_lines("std::x\n  ::a\n##[b]"), "std::x\n  :\\x3Aa\n##\\x5Bb]");
}

#[test]
fn a_shell_reads_a_command_back_as_its_words() {
    let words = ["내 문제/달팽이 (1).cpp", "it's $HOME", "*", "", "a\nb\u{1b}1", "##[x]", "a\tb "];
    let command = shell_command(&words.map(String::from));
    assert_inert(&command);
    let script = format!("printf '%s\\0' {command}");
    let output = Command::new("bash").args(["-c", &script]).output().unwrap();
    assert_eq!(String::from_utf8(output.stdout).unwrap(), words.join("\0") + "\0");
}

#[test]
fn a_closed_pipe_is_not_an_error() {
    let (_, writer) = std::io::pipe().unwrap();
    assert!(Terminal::writing_to(Mode::Run, writer, 80).report(Event::Finished(&run())).is_ok());
}

proptest! {
    #![proptest_config(Config { failure_persistence: None, rng_seed: RngSeed::Fixed(1), ..Config::default() })]

    #[test]
    fn any_diff_is_inert_and_short(
        expected in "([ab가:#\\[ \n\r]|x{21}){0,40}",
        actual in "([ab가:#\\[ \n\r]|x{21}){0,40}",
        line in 0..5u64,
        column in 0..9u64,
        flags: [bool; 4],
    ) {
        let mut diff = diff(line, column, &expected, &actual);
        (diff.expected.more, diff.actual.more) = (flags[0], flags[1]);
        diff.expected.lines.iter_mut().for_each(|line| line.cut_end = flags[2]);
        diff.actual.lines.iter_mut().for_each(|line| line.cut_end = flags[3]);
        let shown = plain(&diff);
        assert_inert(&shown);
        prop_assert!(shown.lines().count() <= 24);
    }
}
