//! A source with spaces in place of its comments and literals, so that nothing in them passes for
//! code. It is ASCII, and every offset in it is the same as in the source.

use std::sync::LazyLock;

use regex_lite::Regex;

/// Each matches a whole comment or literal, or else the start of a block comment or a raw string.
static C: LazyLock<Regex> = LazyLock::new(|| {
    // A number may hold a `'`, which starts no character.
    regex(
        r#"//(?:\\\n|.)*|/\*|R"([^\s()"]*)\(|"(?:\\[\s\S]|[^"\\\n])*"|\b\d[\w']*|'(?:\\.|[^'\\\n])*'"#,
    )
});
static RUST: LazyLock<Regex> = LazyLock::new(|| {
    regex(r#"//.*|/\*|\b[bc]?r(#*)"|"(?:\\[\s\S]|[^"\\])*"|'(?:\\.[^'\n]*|_+|.)'"#)
});

pub fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is fixed")
}

pub fn of_c(source: &[u8]) -> String {
    blanked(source, &C, |mark| format!("){mark}\""), false)
}

pub fn of_rust(source: &[u8]) -> String {
    blanked(source, &RUST, |mark| format!("\"{mark}"), true)
}

fn blanked(source: &[u8], start: &Regex, raw_end: fn(&str) -> String, nests: bool) -> String {
    let text: String =
        source.iter().map(|&it| if it.is_ascii() { it.into() } else { '_' }).collect();
    let mut code = String::new();
    while let Some(groups) = start.captures_at(&text, code.len())
        && let Some(found) = groups.get(0)
    {
        let rest = &text[found.end()..];
        let more = match groups.get(1).map(|mark| raw_end(mark.as_str())) {
            Some(end) => rest.find(&end).map(|at| at + end.len()),
            None if found.as_str() == "/*" => comment_length(rest, nests),
            None => Some(0),
        };
        code += &text[code.len()..found.start()];
        code += &" ".repeat(found.len() + more.unwrap_or(rest.len()));
    }
    let rest = &text[code.len()..];
    code + rest
}

/// From after its `/*`. None if it never ends.
fn comment_length(text: &str, nests: bool) -> Option<usize> {
    let (mut at, mut depth) = (0, 1);
    while depth > 0 {
        (at, depth) = match text.get(at..at + 2)? {
            "*/" => (at + 2, depth - 1),
            "/*" if nests => (at + 2, depth + 1),
            _ => (at + 1, depth),
        };
    }
    Some(at)
}
