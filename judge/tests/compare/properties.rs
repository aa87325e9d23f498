//! The streaming comparator against a naive one, with both texts arriving in arbitrary pieces.

use std::io::{self, Cursor, Read, Seek, SeekFrom};

use bstr::ByteSlice;
use judge::{
    compare::{Layout, Mismatch, Rules, Tolerance, compare},
    model::Verdict,
};
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

/// Hands out its text in reads of the given sizes, in turn. A size of 0 is an interrupted read.
struct Pieces<'a> {
    text: Cursor<&'a [u8]>,
    sizes: std::iter::Cycle<std::slice::Iter<'a, usize>>,
}

impl Read for Pieces<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match *self.sizes.next().unwrap() {
            0 => Err(io::ErrorKind::Interrupted.into()),
            size => self.text.read(&mut buffer[..size]),
        }
    }
}

impl Seek for Pieces<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.text.seek(to)
    }
}

const SPACES: &[u8] = b" \t\n\x0B\x0C\r";

fn tokens(text: &[u8]) -> Vec<&[u8]> {
    text.split(|byte| SPACES.contains(byte)).filter(|token| !token.is_empty()).collect()
}

fn same_token(rules: &Rules, expected: &[u8], actual: &[u8]) -> bool {
    let number = |token: &[u8]| token.to_str().ok()?.parse().ok().filter(|n: &f64| n.is_finite());
    match (rules.tolerance, number(expected)) {
        (Some(Tolerance { absolute, relative }), Some(wanted)) => {
            number(actual).is_some_and(|got| {
                (got - wanted).abs() * (1.0 - 1e-9) <= absolute.max(relative * wanted.abs())
            })
        }
        _ => expected == actual || (rules.ignore_case && expected.eq_ignore_ascii_case(actual)),
    }
}

/// The text with each token replaced by `x`.
fn skeleton(text: &[u8]) -> String {
    let mut marks: Vec<_> =
        text.iter().map(|byte| if SPACES.contains(byte) { *byte as char } else { 'x' }).collect();
    marks.dedup_by(|a, b| (*a, *b) == ('x', 'x'));
    marks.into_iter().collect()
}

fn same_layout(layout: Layout, expected: &[u8], actual: &[u8]) -> bool {
    let same = |tidy: fn(&str) -> String| {
        tidy(skeleton(expected).trim_end()) == tidy(skeleton(actual).trim_end())
    };
    match layout {
        Layout::Tokens => true,
        Layout::Exact => skeleton(expected) == skeleton(actual),
        Layout::Lines => same(|text| {
            text.replace('\r', "").split('\n').map(str::trim_end).collect::<Vec<_>>().join("\n")
        }),
        Layout::Boj => {
            same(|text| text.replace('\n', " ")) || same(|text| text.replace(" \n", "\n"))
        }
    }
}

fn check(rules: &Rules, expected: &[u8], actual: &[u8], sizes: &[Vec<usize>; 2]) {
    let [wanted, got] = [(expected, &sizes[0]), (actual, &sizes[1])]
        .map(|(text, sizes)| Pieces { text: Cursor::new(text), sizes: sizes.iter().cycle() });
    let mismatch = compare(rules, wanted, got).unwrap();
    assert_eq!(mismatch, compare(rules, Cursor::new(expected), Cursor::new(actual)).unwrap());

    let (wanted, got) = (tokens(expected), tokens(actual));
    let right = wanted.iter().zip(&got).take_while(|(a, b)| same_token(rules, a, b)).count();
    let verdict = match right == wanted.len() && right == got.len() {
        false => Some(Verdict::Wa),
        true => (!same_layout(rules.layout, expected, actual)).then_some(Verdict::Pe),
    };
    assert_eq!(mismatch.as_ref().map(|mismatch| mismatch.verdict), verdict);
    let Some(Mismatch { message, diff, .. }) = mismatch else { return };
    assert!(!message.contains(char::is_control));
    for excerpt in [&diff.expected, &diff.actual] {
        assert!(excerpt.lines.len() <= 21);
        assert!(excerpt.lines.iter().all(|line| !line.text.contains(char::is_control)));
    }
    if let Some(token) = got.get(right).filter(|token| token.len() <= 24) {
        let before = &actual[..token.as_ptr().addr() - actual.as_ptr().addr()];
        let lines: Vec<_> = before.split_str("\n").collect();
        let column = lines[lines.len() - 1].chars().count() + 1;
        assert_eq!((diff.line as usize, diff.column as usize), (lines.len(), column));
        let shown = &diff.actual.lines[(diff.line - diff.actual.first_line) as usize];
        assert!(shown.text.contains(&judge::text::visible(token)), "{shown:?}");
    }
}

fn rules() -> impl Strategy<Value = Rules> {
    let layouts = select(&[Layout::Lines, Layout::Tokens, Layout::Exact, Layout::Boj]);
    let bounds = prop::option::of(select(&[(0.0, 0.0), (0.01, 0.0), (0.0, 0.01), (1e-6, 1e-6)]));
    (layouts, bounds, any::<bool>()).prop_map(|(layout, bounds, ignore_case)| {
        let tolerance = bounds.map(|(absolute, relative)| Tolerance { absolute, relative });
        Rules { layout, tolerance, ignore_case }
    })
}

fn read_sizes() -> impl Strategy<Value = [Vec<usize>; 2]> {
    let sizes = (vec(0..6_usize, 0..4), 1..400_usize);
    prop::array::uniform2(sizes.prop_map(|(small, last)| [small, vec![last]].concat()))
}

/// Two spellings of one token: usually the same, else near enough for some rules.
fn token_pair() -> impl Strategy<Value = [Vec<u8>; 2]> {
    const KIN: &[&[&[u8]]] = &[
        &[b"1", b"1.0", b"+1.", b"1.001", b"10e-1", b".1E1", b"01", b"1e", b"12"],
        &[
            b"-2.5004",
            b"-2.50049",
            b"-2.500",
            b"-2.5019",
            b"-2.5004e1",
            b"-2.5004x",
            b"-2.5004.1",
            b"-2.9",
            b"-2.",
        ],
        &[b"0", b"-0", b"0e999", b"1e-999", b".", b"0x0"],
        &[b"yes", b"YES", b"Yes", b"ye"],
        &[b"inf", b"INF", b"nan", b"1e999", b"1E999", b"2e999"],
        &[b"\xFF", b"\0", b"\xEA\xB0\x80", b"\xEA\xB0\x81"],
        &[&[b'7'; 300], &[b'7'; 301]],
    ];
    let pair = select(KIN).prop_flat_map(|kin| (select(kin), select(kin), 0..6));
    pair.prop_map(|(one, other, roll)| [one, if roll == 0 { other } else { one }].map(Vec::from))
}

fn gap_pair() -> impl Strategy<Value = [Vec<u8>; 2]> {
    let gap = || vec(select(b"    \n\n\n\r\t\x0B\x0C"), 1..4);
    prop_oneof![
        8 => gap().prop_map(|gap| [gap.clone(), gap]),
        4 => Just([b" ".to_vec(), b" ".to_vec()]),
        2 => (select(&["\n", " \n"]), select(&["\n", " \n", "  \n", "\r\n", " "]))
            .prop_map(|(one, other)| [one.into(), other.into()]),
        1 => (gap(), gap()).prop_map(Into::into),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn similar_texts(
        rules in rules(),
        pieces in vec((gap_pair(), token_pair()), 0..12),
        last in gap_pair(),
        (indented, ended) in any::<(bool, [bool; 2])>(),
        sizes in read_sizes(),
    ) {
        let [expected, actual] = [0, 1].map(|side| {
            let parts = pieces.iter().flat_map(|(gap, token)| [&gap[side], &token[side]]);
            let parts = parts.skip(usize::from(!indented)).chain(ended[side].then(|| &last[side]));
            parts.flatten().copied().collect::<Vec<_>>()
        });
        check(&rules, &expected, &actual, &sizes);
    }

    #[test]
    fn one_edit_to_any_text(
        rules in rules(),
        expected in vec(select(b"0011.eE-+aA   \n\n\r\t"), 0..60),
        (at, removed) in (0..60_usize, 0..3_usize),
        inserted in vec(select(b"01.e-a \n\r"), 0..3),
        sizes in read_sizes(),
    ) {
        let mut actual = expected.clone();
        actual.splice(at.min(actual.len())..(at + removed).min(actual.len()), inserted);
        check(&rules, &expected, &actual, &sizes);
    }

    #[test]
    fn any_spelling_of_a_number(
        token in "[+-]?0{0,3}[0-9]{0,20}\\.?0{0,3}[0-9]{0,20}([eE][+-]?[0-9]{0,3})?",
        sizes in read_sizes(),
    ) {
        let tolerance = Some(Tolerance { absolute: 0.0, relative: 0.0 });
        let expected = format!("{:e}\n", token.parse::<f64>().unwrap_or(0.0));
        let actual = format!("{token}\n");
        check(&Rules { tolerance, ..Rules::default() }, expected.as_bytes(), actual.as_bytes(), &sizes);
    }
}
