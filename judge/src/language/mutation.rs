//! The rules that put a contestant's mistakes into a source. They are data: see `mutations.toml`.

use std::ops::Range;

use bstr::ByteSlice;
use regex_lite::{Captures, Regex, RegexBuilder};
use serde::Deserialize;

/// Stands for each byte that no rule may touch.
const SKIPPED: char = '\x01';

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mutation {
    /// With none, it is for every language that has a `skip`.
    pub(super) languages: Option<Vec<String>>,
    #[serde(default)]
    pub(super) skip: Vec<Search>,
    find: Option<Search>,
    #[serde(default)]
    with: Vec<String>,
    /// One mutant has every match replaced, since types must agree.
    #[serde(default)]
    everywhere: bool,
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Search(Regex);

impl TryFrom<String> for Search {
    type Error = regex_lite::Error;

    fn try_from(pattern: String) -> Result<Self, Self::Error> {
        RegexBuilder::new(&pattern).multi_line(true).build().map(Self)
    }
}

#[derive(Clone)]
pub struct Edit {
    pub range: Range<usize>,
    pub with: Vec<u8>,
}

/// The edits that make it, in order.
pub type Mutant = Vec<Edit>;

/// For each rule, its mutants.
pub fn mutants(rules: &[Mutation], source: &[u8]) -> Vec<Vec<Mutant>> {
    let code = code(rules, source);
    rules.iter().map(|rule| rule.mutants(source, &code)).collect()
}

/// What the rules see: ASCII of the same length, so that places hold in any encoding, without
/// comments and strings.
pub fn code(rules: &[Mutation], source: &[u8]) -> String {
    let ascii = |&byte: &u8| if byte.is_ascii() { byte as char } else { SKIPPED };
    let mut code: String = source.iter().map(ascii).collect();
    rules.iter().flat_map(|rule| &rule.skip).for_each(|skip| skip.blank_out(&mut code));
    code
}

pub fn apply(source: &[u8], edits: &[Edit]) -> Vec<u8> {
    let mut text = source.to_vec();
    for Edit { range, with } in edits.iter().rev() {
        text.splice(range.clone(), with.iter().copied());
    }
    text
}

impl Mutation {
    fn mutants(&self, source: &[u8], code: &str) -> Vec<Mutant> {
        let Some(Search(find)) = &self.find else { return Vec::new() };
        let (mut matches, mut at) = (Vec::new(), 0);
        while let Some(found) = (at < code.len()).then(|| find.captures_at(code, at)).flatten() {
            // What follows the part that is replaced may be the context of the next one.
            at = replaced(&found).end.max(at + 1);
            matches.push(found);
        }
        let edit = |found: &Captures<'_>, with: &String| {
            let named = find.capture_names().flatten().filter_map(|it| Some((it, found.name(it)?)));
            let with = named.fold(with.as_bytes().to_vec(), |text, (name, group)| {
                text.replace(format!("{{{name}}}"), &source[group.range()])
            });
            Edit { range: replaced(found), with: worked_out(&with).unwrap_or(with) }
        };
        let groups = matches.chunks(if self.everywhere { matches.len().max(1) } else { 1 });
        let edits = |group: &[Captures<'_>], with| group.iter().map(|it| edit(it, with)).collect();
        groups.flat_map(|group| self.with.iter().map(move |with| edits(group, with))).collect()
    }
}

impl Search {
    fn blank_out(&self, code: &mut String) {
        let mut at = 0;
        while let Some(found) = (at < code.len()).then(|| self.0.captures_at(code, at)).flatten() {
            let (start, range) = (found.get(0).map_or(at, |it| it.start()), replaced(&found));
            let blank = code[range.clone()].replace(|it| it != '\n', SKIPPED.encode_utf8(&mut [0]));
            // A bracket that is blanked out may let the next one match.
            at = if code[range.clone()] == blank { range.end.max(at + 1) } else { start };
            code.replace_range(range, &blank);
        }
    }
}

/// `3` for `(2 + 1)`, as a person would have written it.
fn worked_out(text: &[u8]) -> Option<Vec<u8>> {
    let words: Vec<_> = text.to_str().ok()?.trim_matches(['(', ')']).split(' ').collect();
    let [left, sign, right] = words[..] else { return None };
    let (left, right) = (left.parse::<u64>().ok()?, right.parse().ok()?);
    let value = match sign {
        "+" => left.checked_add(right),
        "-" => left.checked_sub(right),
        "/" | "//" => left.checked_div(right),
        _ => None,
    };
    Some(value?.to_string().into_bytes())
}

/// The group named `it`, or else the whole match.
fn replaced(found: &Captures<'_>) -> Range<usize> {
    found.name("it").or(found.get(0)).map_or(0..0, |it| it.range())
}
