//! A byte of rules, an answer, a NUL and an output. Nothing panics, and an answer matches itself.
#![no_main]

use std::io::Cursor;

use judge::compare::{Layout, Rules, Tolerance, compare};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&choice, texts)) = data.split_first() else { return };
    let layouts = [Layout::Lines, Layout::Tokens, Layout::Exact, Layout::Boj];
    let rules = Rules {
        layout: layouts[usize::from(choice % 4)],
        tolerance: Tolerance::either(1e-6).ok().filter(|_| choice & 4 != 0),
        ignore_case: choice & 8 != 0,
    };
    let mut texts = texts.splitn(2, |&byte| byte == 0);
    let [answer, output] = [(); 2].map(|()| texts.next().unwrap_or_default());
    let mismatch = |output| compare(&rules, Cursor::new(answer), Cursor::new(output)).unwrap();
    assert_eq!(mismatch(answer), None);
    if mismatch(output).is_none() && rules == (Rules { layout: Layout::Exact, ..Rules::default() }) {
        assert_eq!(answer, output);
    }
});
