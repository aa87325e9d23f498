//! What the comparator decides, says and shows.

use std::io::{self, Cursor, Read, Seek, SeekFrom};

use judge::{
    compare::{Layout, Mismatch, Rules, Tolerance, compare, head, tail},
    model::{
        Excerpt,
        Verdict::{self, Ac, Pe, Wa},
    },
};

const LINES: Rules = Rules { layout: Layout::Lines, tolerance: None, ignore_case: false };
const EXACT: Rules = Rules { layout: Layout::Exact, ..LINES };

fn within(absolute: f64, relative: f64) -> Rules {
    Rules { tolerance: Some(Tolerance { absolute, relative }), ..LINES }
}

fn mismatch(rules: Rules, expected: &str, actual: &str) -> Option<Mismatch> {
    compare(&rules, Cursor::new(expected), Cursor::new(actual)).unwrap()
}

fn verdict(rules: Rules, expected: &str, actual: &str) -> Verdict {
    mismatch(rules, expected, actual).map_or(Ac, |mismatch| mismatch.verdict)
}

fn shown(excerpt: &Excerpt) -> Vec<String> {
    let mark = |cut| if cut { "…" } else { "" };
    let lines = excerpt.lines.iter();
    lines.map(|line| [mark(line.cut_start), &line.text, mark(line.cut_end)].concat()).collect()
}

#[test]
fn layouts() {
    let layouts = [Layout::Lines, Layout::Tokens, Layout::Exact, Layout::Boj];
    for (expected, actual, verdicts) in [
        ("", "", [Ac, Ac, Ac, Ac]),
        ("", " \n", [Ac, Ac, Pe, Ac]),
        ("1\n", "1", [Ac, Ac, Pe, Ac]),
        ("1\n", "\n1\n", [Pe, Ac, Pe, Pe]),
        (" *\n***\n", "*\n***\n", [Pe, Ac, Pe, Pe]),
        ("1 2\n3\n", "1 2 \n3 \n", [Ac, Ac, Pe, Ac]),
        ("1 2\n3\n", "1 2  \n3\n", [Ac, Ac, Pe, Pe]),
        ("1 2\n3\n", "1 2\r\n3\r\n", [Ac, Ac, Pe, Pe]),
        ("1\n2\n3\n", "1 2 3", [Pe, Ac, Pe, Ac]),
        ("1\n2\n3\n", "1 2 \n3", [Pe, Ac, Pe, Pe]),
        ("1 2\n", "1\x0B2\n", [Pe, Ac, Pe, Pe]),
        ("12\n", "1\r2\n", [Wa, Wa, Wa, Wa]),
        ("1 2 3\n", "1  2 4\n", [Wa, Wa, Wa, Wa]),
        ("1\n", "1.0\n", [Wa, Wa, Wa, Wa]),
        ("1\n", "1\n\0", [Wa, Wa, Wa, Wa]),
    ] {
        let got = layouts.map(|layout| verdict(Rules { layout, ..LINES }, expected, actual));
        assert_eq!(got, verdicts, "{expected:?} against {actual:?}");
    }
}

#[test]
fn numbers_and_letters() {
    let close = within(1e-6, 1e-6);
    let folded = Rules { ignore_case: true, ..close };
    for (rules, expected, actual, wanted) in [
        (close, "inf", "0", Wa),
        (close, "inf", "-inf", Wa),
        (close, "inf", "INF", Wa),
        (close, "1.0", "nan", Wa),
        (close, "nan", "nan", Ac),
        (close, "1e999", "2e999", Wa),
        (close, "16", "0x10", Wa),
        (close, "1", "1e", Wa),
        (close, "0", ".", Wa),
        (close, "0", "1e-99999999999999999999", Ac),
        (close, "5. .5 200", "+5 5E-1 2.0e+2", Ac),
        (close, "10000000", "10000001", Ac),
        (within(0.5, 0.0), "1", "1.5", Ac),
        (within(0.5, 0.0), "1", "1.5000001", Wa),
        (within(0.0, 0.5), "-2", "-1", Ac),
        (within(0.0, 0.5), "-1", "-2", Wa),
        (folded, "Yes NaN", "yES nan", Ac),
        (folded, "É", "é", Wa),
    ] {
        // A token that ends its buffer takes the slow path, and any other the fast one.
        for end in ["", "\n"] {
            let got = verdict(rules, &format!("{expected}{end}"), &format!("{actual}{end}"));
            assert_eq!(got, wanted, "{expected} against {actual}");
        }
    }
}

#[test]
fn tokens_and_gaps_longer_than_a_buffer() {
    let [zeros, spaces] = ["0", " "].map(|byte| byte.repeat(150_000));
    let equal = within(0.0, 0.0);
    for (rules, expected, actual, wanted) in [
        (LINES, format!("{zeros}1"), format!("{zeros}1"), Ac),
        (LINES, format!("{zeros}1"), format!("{zeros}2"), Wa),
        (LINES, "1\n2".into(), format!("1{spaces}\n2"), Ac),
        (LINES, format!("1{spaces}2"), format!("1{spaces} 2"), Pe),
        (equal, "1.5".into(), format!("{zeros}1.5{zeros}"), Ac),
        (equal, "1".into(), format!("1{zeros}e-150000"), Ac),
        (equal, "1".into(), format!("1.{zeros}x"), Wa),
        // Halfway between two doubles, where the very last digit decides.
        (equal, "9007199254740992".into(), format!("9007199254740993.{zeros}"), Ac),
        (equal, "9007199254740994".into(), format!("9007199254740993.{zeros}1"), Ac),
    ] {
        assert_eq!(verdict(rules, &expected, &actual), wanted, "{expected:.20} {actual:.20}");
    }
}

#[test]
fn messages() {
    for (expected, actual, message) in [
        ("1 2\n3 45\n", "1  2\n3 46\n", r#"line 2, column 3: expected "45", got "46""#),
        ("가 나\n", "가 다\n", r#"line 1, column 3: expected "나", got "다""#),
        ("1 2\n", "1\n", r#"line 1, column 2: expected "2", got the end of the output"#),
        ("1\n2\n", "1\n", r#"line 2, column 1: expected "2", got the end of the output"#),
        ("1\n", "1\nx\n", r#"line 2, column 1: expected the end of the output, got "x""#),
        ("1\n2\n", "1 2\n", "line 1, column 2: expected a line break, got a space"),
        ("1\n", "\x1B[2J\0\n", r#"line 1, column 1: expected "1", got "\x1B[2J\x00""#),
        (
            &format!("{}나", "가".repeat(500)),
            &format!("{}낙", "가".repeat(500)),
            r#"line 1, column 501: expected "…가가가나", got "…가가가낙""#,
        ),
    ] {
        assert_eq!(mismatch(LINES, expected, actual).unwrap().message, message);
    }
}

#[test]
fn hints() {
    for (rules, expected, actual, hint) in [
        (LINES, "YES\nNO\n", "Yes\nNo\n", Some("only the case")),
        (LINES, "YES\nNO\n", "Yes\nYes\n", None),
        (LINES, "1\n", "\n1\n", Some("an extra blank line")),
        (LINES, "1\n\n2\n", "1\n2\n", Some("a blank line is missing")),
        (LINES, " *\n", "*\n", Some("indented differently")),
        (LINES, "1 2\n", "1  2\n", Some("a space too many")),
        (LINES, "1 2\n", "1\t2\n", Some("a tab stands in place of a space")),
        (EXACT, "1\n", "1\r\n", Some("carriage return")),
        (EXACT, "1\n", "1", Some("the last line break is missing")),
        (EXACT, "1\n", "1 \n", Some("a space at the end of the line")),
        (LINES, "1\n", "", Some("is empty")),
        (LINES, "1\n", "\n", Some("only whitespace")),
        (LINES, "1\n2\n", "1\n", Some("stops early")),
        (LINES, "1\n", "1\n2\n", Some("extra lines")),
        (LINES, "0.33 2\n", "0.333333 2.0\n", Some("rounding")),
        (LINES, "1234567\n", "1.23457e+06\n", Some("rounding")),
        (LINES, "0.33 2\n", "0.333333 3\n", None),
        (LINES, "0.1\n", "0.2\n", None),
        (LINES, "1000000\n", "1000001\n", None),
        (LINES, "1\n", "\u{FEFF}1\n", Some("byte order mark")),
        (LINES, "1 2\n", "1\u{A0}2\n", Some(r"\u{00A0}")),
    ] {
        let got = mismatch(rules, expected, actual).unwrap().hint;
        assert_eq!(got.is_some(), hint.is_some(), "{actual:?}: {got:?}");
        assert!(got.iter().zip(hint).all(|(got, hint)| got.contains(hint)), "{actual:?}: {got:?}");
    }
}

#[test]
fn a_window_on_a_table_differs_only_in_the_wrong_token() {
    let row = |row| (0..300).map(|column| format!("{} ", row * 300 + column)).collect::<String>();
    let actual: String = (0..100).map(|number| row(number) + "\n").collect();
    let expected = actual.replace(" \n", "\n");
    for wrong in ["x", "xxxxxxxxxxxxxxxx"] {
        let diff = mismatch(LINES, &expected, &actual.replace("15200", wrong)).unwrap().diff;
        assert_eq!((diff.line, diff.column), (51, 1201));
        assert_eq!((diff.actual.first_line, diff.actual.more), (49, true));
        let (wanted, got) = (shown(&diff.expected), shown(&diff.actual));
        assert_eq!(got.len(), 6);
        assert!(got[0].starts_with("…14592 ") && got[0].ends_with(" 14607…"), "{got:?}");
        assert!(got[2].starts_with("…15192 ") && got[2].contains(wrong));
        assert_eq!(wanted.join("\n").replace("15200", wrong), got.join("\n"));
    }
}

#[test]
fn a_window_keeps_trailing_whitespace_only_where_it_is_the_fault() {
    let actual = |rules, text| shown(&mismatch(rules, "1\n2\n", text).unwrap().diff.actual);
    assert_eq!(actual(LINES, "1 \r\n3 \n\n"), ["1", "3"]);
    assert_eq!(actual(EXACT, "1 \r\n2\n\n"), [r"1 \r", "2", ""]);
}

#[test]
fn a_window_cuts_into_a_long_token() {
    let around = |middle| format!("{0}{middle}{0}\n", ".".repeat(5000));
    let diff = mismatch(LINES, &around('C'), &around('D')).unwrap().diff;
    assert_eq!(diff.column, 5001);
    assert_eq!(shown(&diff.actual), [format!("…{}D{}…", ".".repeat(20), ".".repeat(79))]);
}

#[test]
fn a_failure_to_read_is_not_a_verdict() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("the disk is gone"))
        }
    }
    impl Seek for Broken {
        fn seek(&mut self, _: SeekFrom) -> io::Result<u64> {
            Ok(0)
        }
    }
    assert!(compare(&LINES, Broken, Cursor::new("")).is_err());
    assert!(compare(&LINES, Cursor::new("1"), Broken).is_err());
}

#[test]
fn heads() {
    let full = "가".repeat(200);
    for (text, lines, more) in [
        (String::new(), vec![], false),
        ("a\n\x1B\n".into(), vec!["a".into(), r"\x1B".into()], false),
        ("a\n\nc".into(), vec!["a".into(), String::new()], true),
        (format!("{full}\n"), vec![full.clone()], false),
        (format!("{full}{full}\nb"), vec![format!("{full}…"), "b".into()], false),
    ] {
        let excerpt = head(text.as_bytes(), 2).unwrap();
        assert_eq!((shown(&excerpt), excerpt.more), (lines, more));
    }
    let endless = head(io::repeat(b'x'), 2).unwrap();
    assert_eq!((endless.lines.len(), endless.more), (1, true));
}

#[test]
fn tails() {
    let end = "x".repeat(200);
    for (text, mid_stream, first_line, lines) in [
        ("\n", false, 1, vec![]),
        ("a\nb\nc\n\n", false, 2, vec!["b", "c"]),
        ("a\nb\nc", true, 0, vec!["b", "c"]),
        (&format!("start{end}\nb"), true, 0, vec![&format!("…{end}"), "b"]),
    ] {
        let excerpt = tail(text.as_bytes(), 2, mid_stream);
        assert_eq!(excerpt.first_line, first_line);
        assert_eq!(shown(&excerpt), lines);
    }
}
