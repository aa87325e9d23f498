//! Keeps text as text in terminals, CI logs and shells.

use std::fmt::Write;

use crate::text::{visible, visible_lines};

/// A CI runner obeys these anywhere in a line of its log, when `[` follows.
const COMMAND_PREFIXES: [&str; 2] = ["##", "##vso"];

/// Any message, made safe for a terminal and a CI log. Its line breaks stay.
pub fn safe_lines(text: &str) -> String {
    let mut safe = String::new();
    push_inert(&mut safe, &visible_lines(text));
    safe
}

/// One line, made safe wherever it is put, except at the start of a line.
pub(super) fn safe(text: &str) -> String {
    replace_command_brackets(visible(text), r"\x5B")
}

/// Writes `escape` for each `[` that would open a command in a CI log.
pub(super) fn replace_command_brackets(mut text: String, escape: &str) -> String {
    if text.contains("##") {
        for prefix in COMMAND_PREFIXES {
            text = text.replace(&format!("{prefix}["), &format!("{prefix}{escape}"));
        }
    }
    text
}

/// Appends `text`, escaping each character that would complete a command with what precedes it.
pub(super) fn push_inert(log: &mut String, text: &str) {
    for character in text.chars() {
        match character {
            '[' if COMMAND_PREFIXES.iter().any(|prefix| log.ends_with(prefix)) => {
                log.push_str(r"\x5B");
            }
            ':' if log.strip_suffix(':').is_some_and(ends_in_blank_line) => log.push_str(r"\x3A"),
            _ => log.push(character),
        }
    }
}

fn ends_in_blank_line(log: &str) -> bool {
    log.trim_end_matches(' ').chars().next_back().is_none_or(|last| last == '\n')
}

/// The words as one line that is safe to print, and that a shell splits into the same words.
pub fn shell_command(words: &[String]) -> String {
    words.iter().map(|word| shell_word(word)).collect::<Vec<_>>().join(" ")
}

fn shell_word(word: &str) -> String {
    if safe_lines(word) == word
        && !word.contains('\n')
        && let Ok(quoted) = shlex::try_quote(word)
    {
        return quoted.into_owned();
    }
    let mut quoted = String::from("$'");
    for byte in word.bytes() {
        let _ = match byte {
            _ if byte.is_ascii_alphanumeric() || b" ./_-".contains(&byte) => {
                quoted.write_char(byte.into())
            }
            _ => write!(quoted, "\\{byte:03o}"),
        };
    }
    quoted + "'"
}
