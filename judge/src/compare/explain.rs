//! Puts a difference into words. A hint that says "only" has been checked against the whole output.

use std::io;

use bstr::ByteSlice;

use super::{
    Layout, Mismatch, Rules, Tolerance,
    excerpt::first_characters,
    scan::{Difference, Kind, Texts},
    spacing::{Spacing, is_space},
    stream::{Stream, is_continuation},
    window,
};
use crate::{model::Verdict, text};

/// The characters of a token that a message quotes.
const QUOTED: usize = 40;
/// A token that is right for longer than this is blamed at its first wrong character.
const LONG_AGREEMENT: u64 = 24;
/// The bytes quoted before that character.
const QUOTED_LEAD: u64 = 12;
const USUAL_TOLERANCES: [f64; 5] = [1e-9, 1e-6, 1e-4, 1e-3, 1e-2];
/// An error past this is more than the last decimals, unless rounding explains it.
const LATE_DECIMALS: f64 = 1e-4;
const END: &str = "the end of the output";

pub fn mismatch(texts: &mut Texts, rules: &Rules, difference: Difference) -> io::Result<Mismatch> {
    let Difference { kind, expected, actual } = difference;
    let depth = match kind {
        Kind::Token { common } if common > LONG_AGREEMENT => common,
        _ => 0,
    };
    let wanted = Found::at(&mut texts.expected, expected, depth);
    let got = Found::at(&mut texts.actual, actual, depth);
    let trim = kind != Kind::Gap || rules.layout == Layout::Lines;
    let diff = window::diff(texts, wanted.offset, got.offset, trim);
    let hint = match kind {
        Kind::Gap => Some(whitespace_hint(&wanted, &got, diff.column == 1)),
        Kind::Missing => Some(shortfall_hint(&mut texts.actual).to_owned()),
        Kind::Extra => unseen_character_hint(&wanted, &got).or_else(|| {
            let extra = if diff.column == 1 { "extra lines" } else { "extra text" };
            Some(format!("the output has {extra} after the whole answer"))
        }),
        Kind::Token { .. } => token_hint(texts, rules, &wanted, &got)?,
    };
    texts.check()?;
    let message = format!(
        "line {}, column {}: expected {}, got {}",
        diff.line,
        diff.column,
        if kind == Kind::Extra { END.to_owned() } else { wanted.describe() },
        if kind == Kind::Missing { END.to_owned() } else { got.describe() },
    );
    let verdict = if kind == Kind::Gap { Verdict::Pe } else { Verdict::Wa };
    Ok(Mismatch { verdict, message, hint, diff })
}

/// What one side holds at the difference.
struct Found {
    offset: u64,
    /// Empty at whitespace and at the end.
    token: Vec<u8>,
    cut_start: bool,
    cut_end: bool,
    /// The byte after `token`.
    next: Option<u8>,
    /// No other token follows on its line.
    ends_line: bool,
}

impl Found {
    /// `depth` is how far into the token at `start` the difference lies.
    fn at(stream: &mut Stream, start: u64, depth: u64) -> Self {
        let mut offset = start + depth;
        while depth > 0 && offset + 3 > start + depth {
            stream.seek(offset);
            if !stream.peek().is_some_and(is_continuation) {
                break;
            }
            offset -= 1;
        }
        stream.seek(start + depth.saturating_sub(QUOTED_LEAD));
        if depth > 0 {
            stream.finish_character();
        }
        let bytes: Vec<_> = stream.bytes_while(|b| !is_space(b)).take(4 * QUOTED + 1).collect();
        let token = first_characters(&bytes, QUOTED).to_vec();
        let cut_end = token.len() < bytes.len();
        let next = stream.peek();
        let ends_line = stream.skip_to_line_end();
        Self { offset, token, cut_start: depth > 0, cut_end, next, ends_line }
    }

    fn space(&self) -> Option<u8> {
        self.next.filter(|_| self.token.is_empty())
    }

    fn describe(&self) -> String {
        let ellipsis = |cut| if cut { "…" } else { "" };
        match self.space() {
            Some(b' ') => "a space".to_owned(),
            Some(b'\t') => "a tab".to_owned(),
            Some(b'\n') => "a line break".to_owned(),
            Some(b'\r') => "a carriage return".to_owned(),
            Some(other) => format!("\"{}\"", text::visible([other])),
            None if self.token.is_empty() => END.to_owned(),
            None => {
                let token = text::visible(&self.token);
                format!("\"{}{token}{}\"", ellipsis(self.cut_start), ellipsis(self.cut_end))
            }
        }
    }

    /// The first character that would not show on a terminal, as an escape.
    fn unseen_character(&self) -> Option<String> {
        let characters = self.token.char_indices().map(|(start, end, _)| &self.token[start..end]);
        characters
            .map(|bytes| (bytes, text::visible(bytes)))
            .find_map(|(bytes, shown)| (shown.as_bytes() != bytes).then_some(shown))
    }

    /// The digits after the point, if it has any.
    fn decimals(&self) -> Option<usize> {
        let (_, fraction) = self.token.split_once_str(".")?;
        Some(fraction.iter().take_while(|byte| byte.is_ascii_digit()).count()).filter(|&n| n > 0)
    }
}

fn whitespace_hint(wanted: &Found, got: &Found, at_line_start: bool) -> String {
    let what = match (wanted.space(), got.space()) {
        (_, Some(b'\r')) => "the output has a carriage return, as Windows ends lines".to_owned(),
        (_, Some(b'\n')) if at_line_start => "the output has an extra blank line".to_owned(),
        (Some(b'\n'), _) if at_line_start => "a blank line is missing".to_owned(),
        (Some(b'\n'), None) if got.token.is_empty() => "the last line break is missing".to_owned(),
        (Some(b'\n'), Some(b' ')) if got.ends_line => {
            "there is a space at the end of the line".to_owned()
        }
        _ if at_line_start => "the line is indented differently".to_owned(),
        (None, _) => format!("the output has {} too many", got.describe()),
        (_, None) => format!("{} is missing", wanted.describe()),
        _ => format!("{} stands in place of {}", got.describe(), wanted.describe()),
    };
    format!("only whitespace differs: {what}")
}

fn shortfall_hint(actual: &mut Stream) -> &'static str {
    actual.seek(0);
    actual.skip_gap();
    match (actual.peek(), actual.offset()) {
        (None, 0) => "the output is empty",
        (None, _) => "the output holds only whitespace",
        (Some(_), _) => "the output is right so far, but stops early",
    }
}

fn unseen_character_hint(wanted: &Found, got: &Found) -> Option<String> {
    let (side, found) = match (wanted.unseen_character(), got.unseen_character()) {
        (None, Some(found)) => ("output", found),
        (Some(found), None) => ("answer", found),
        _ => return None,
    };
    Some(match found.as_str() {
        r"\u{FEFF}" => format!("the {side} has a byte order mark (BOM)"),
        _ => format!("the {side} has an invisible or invalid character, {found}"),
    })
}

fn token_hint(
    texts: &mut Texts,
    rules: &Rules,
    wanted: &Found,
    got: &Found,
) -> io::Result<Option<String>> {
    let mut passes =
        |rules: Rules| texts.first_difference(&rules, Spacing::Any).map(|found| found.is_none());
    if wanted.token.eq_ignore_ascii_case(&got.token)
        && passes(Rules { ignore_case: true, ..*rules })?
    {
        let way_out = if_allowed("--ignore-case", "ignore_case = true");
        return Ok(Some(format!("only the case of letters differs{way_out}")));
    }
    let mut passes_within = |tolerance| passes(Rules { tolerance: Some(tolerance), ..*rules });
    let Some(rounding) = rounding(wanted, got) else {
        return Ok(unseen_character_hint(wanted, got));
    };
    let is_rounding = passes_within(rounding)?;
    let what = if is_rounding { "in rounding or in the digits shown" } else { "in late decimals" };
    for bound in USUAL_TOLERANCES.into_iter().filter(|&it| is_rounding || it <= LATE_DECIMALS) {
        if passes_within(Tolerance { absolute: bound, relative: bound })? {
            let way_out = if_allowed(
                &format!("--float-tolerance {bound:e}"),
                &format!("float_tolerance = {bound:e}"),
            );
            return Ok(Some(format!("the numbers differ only {what}{way_out}")));
        }
    }
    Ok(is_rounding.then(|| format!("the numbers differ only {what}")))
}

fn if_allowed(flag: &str, key: &str) -> String {
    format!(
        "; if the statement allows that, pass {flag}, or put `{key}` under [compare] in problem.toml"
    )
}

/// The error that printing numbers as these two are printed would explain.
fn rounding(wanted: &Found, got: &Found) -> Option<Tolerance> {
    /// C++ streams print six significant digits unless told otherwise.
    const SIX_DIGITS: f64 = 5e-6;
    let decimals = wanted.decimals().into_iter().chain(got.decimals()).min()?;
    // 0.1 for 0.2 is a wrong number, but 0.333 for 0.334 is a rounding.
    let units = if decimals < 3 { 0.501 } else { 1.001 };
    let reals = wanted.decimals().is_some() || got.token.find_byteset("eE").is_some();
    let relative = if reals { SIX_DIGITS } else { 0.0 };
    Some(Tolerance { absolute: units * 0.1_f64.powi(decimals as i32), relative })
}
