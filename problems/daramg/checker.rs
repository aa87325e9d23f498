//! Holds an output to the four rules of the statement, under the testlib protocol:
//! `checker INPUT OUTPUT ANSWER`. The rules need no answer, so that file is not read.

use std::{env, fs, process::ExitCode};

/// The number is the exit status.
enum Fault {
    WrongAnswer = 1,
    /// A right answer, but not laid out in lines as rule 1 asks.
    Presentation = 2,
    CannotCheck = 3,
}

type Checked<T = ()> = Result<T, (Fault, String)>;

fn main() -> ExitCode {
    let (status, message) = match check() {
        Ok(()) => (0, "ok".to_owned()),
        Err((fault, message)) => (fault as u8, message),
    };
    eprintln!("{message}");
    ExitCode::from(status)
}

fn check() -> Checked {
    let (input, output) = (read_argument(1)?, read_argument(2)?);
    let size = words(&input).count().saturating_sub(1);
    let before = read_grid(&input, size)
        .map_err(|(_, message)| (Fault::CannotCheck, format!("the input breaks {message}")))?;
    let after = read_grid(&output, size)?;
    check_changes(&before, &after, size)?;
    check_layout(&output)
}

fn read_argument(position: usize) -> Checked<Vec<u8>> {
    let Some(path) = env::args_os().nth(position) else {
        return Err((Fault::CannotCheck, "usage: checker INPUT OUTPUT ANSWER".to_owned()));
    };
    fs::read(&path).map_err(|error| (Fault::CannotCheck, format!("cannot read {path:?}: {error}")))
}

/// Rule 1. Gives the cells, row after row.
fn read_grid(text: &[u8], size: usize) -> Checked<Vec<u8>> {
    let mut words = words(text);
    match words.next() {
        Some(word) if word == size.to_string().as_bytes() => {}
        Some(word) => return broken(1, format!("N = {size} must come first, not {}", quote(word))),
        None => return broken(1, "it is empty".to_owned()),
    }
    let mut cells = Vec::new();
    for row in 1..=size {
        let Some(word) = words.next() else {
            return broken(1, format!("row {row} of {size} is missing"));
        };
        if let Some(index) = word.iter().position(|cell| !b"DC.".contains(cell)) {
            let (column, cell) = (index + 1, quote(&word[index..=index]));
            return broken(1, format!("row {row}, column {column} is {cell}, not one of \"DC.\""));
        }
        if word.len() != size {
            return broken(1, format!("row {row} has length {}, not {size}", word.len()));
        }
        cells.extend(word);
    }
    match words.next() {
        Some(word) => broken(1, format!("{} follows the last row", quote(word))),
        None => Ok(cells),
    }
}

/// Rules 2, 3 and 4.
fn check_changes(before: &[u8], after: &[u8], size: usize) -> Checked {
    let count = |cells: &[u8], kind| cells.iter().filter(|&&cell| cell == kind).count();
    let place = |cell: usize| format!("row {}, column {}", cell / size + 1, cell % size + 1);
    let mut changes = (0..before.len()).filter(|&cell| before[cell] != after[cell]);
    if let Some(cell) = changes.clone().find(|&cell| (before[cell], after[cell]) != (b'.', b'D')) {
        let (old, new) = (before[cell] as char, after[cell] as char);
        let change = format!("{} changed from '{old}' to '{new}'", place(cell));
        return broken(2, format!("{change}; only '.' may change, and only to 'D'"));
    }
    let (needed, squirrels) = (2 * count(before, b'C'), count(after, b'D'));
    match changes.next() {
        Some(cell) if count(before, b'D') >= needed => {
            broken(3, format!("{} has a new squirrel, but there were enough", place(cell)))
        }
        _ if squirrels < needed => {
            broken(4, format!("too few squirrels: {squirrels}, where the players need {needed}"))
        }
        _ => Ok(()),
    }
}

/// The rest of rule 1: each line is one word, with no indentation.
fn check_layout(output: &[u8]) -> Checked {
    let lines = output.split(|&byte| byte == b'\n').take(words(output).count());
    for (index, line) in lines.enumerate() {
        if words(line).count() != 1 || is_space(&line[0]) {
            let message = format!("rule 1: line {} must hold just N or one row", index + 1);
            return Err((Fault::Presentation, message));
        }
    }
    Ok(())
}

fn broken<T>(rule: u8, how: String) -> Checked<T> {
    Err((Fault::WrongAnswer, format!("rule {rule}: {how}")))
}

fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(is_space).filter(|word| !word.is_empty())
}

fn quote(word: &[u8]) -> String {
    let shown = &word[..word.len().min(24)];
    format!("\"{}{}\"", shown.escape_ascii(), if shown.len() < word.len() { "..." } else { "" })
}
