//! Finds the lines, tokens and characters that differ.

use std::hash::Hash;

use similar::{Algorithm, DiffTag, capture_diff_slices};

/// A token longer than any ordinary number is compared character by character.
const LONG_TOKEN: usize = 20;

/// Positions in the expected and the actual sequence that belong together.
pub type Pair = (Option<usize>, Option<usize>);

/// One line of a pair, with a mark for each of its bytes.
pub struct Side<'a> {
    pub tokens: Vec<&'a str>,
    pub is_cut: bool,
    pub marks: &'a mut [bool],
}

impl Side<'_> {
    fn start(&self, token: usize) -> usize {
        self.tokens[..token].iter().map(|token| token.len()).sum()
    }

    fn mark(&mut self, token: Option<usize>) {
        if let Some(token) = token {
            let start = self.start(token);
            self.marks[start..][..self.tokens[token].len()].fill(true);
        }
    }

    /// Whether the window's edge may have cut `token` from a longer one such as `other`.
    fn may_be_cut_from(&self, token: usize, other: &str) -> bool {
        self.is_cut && token + 1 == self.tokens.len() && other.starts_with(self.tokens[token])
    }
}

/// Marks what differs, from the character at `column` of the new line on.
pub fn mark_tokens(mut old: Side, mut new: Side, column: u64) {
    let mut pairs = align(&old.tokens, &new.tokens);
    drop_unseen(&mut pairs, old.is_cut, new.is_cut);
    let mut characters = 0;
    for (left, right) in pairs {
        characters += right.map_or(0, |right| new.tokens[right].chars().count() as u64);
        if let (Some(left), Some(right)) = (left, right) {
            let (a, b) = (old.tokens[left], new.tokens[right]);
            let is_accepted = characters + 1 < column && !b.starts_with(' ');
            let is_cut = old.may_be_cut_from(left, b) || new.may_be_cut_from(right, a);
            if a == b || is_accepted || is_cut {
                continue;
            }
            if a.len().min(b.len()) > LONG_TOKEN {
                let (a_start, b_start) = (old.start(left), new.start(right));
                let pieces = |token| str::split_inclusive(token, |_| true).collect();
                let (a_marks, b_marks) = (&mut old.marks[a_start..], &mut new.marks[b_start..]);
                let a = Side { tokens: pieces(a), is_cut: old.is_cut, marks: a_marks };
                let b = Side { tokens: pieces(b), is_cut: new.is_cut, marks: b_marks };
                mark_tokens(a, b, 0);
                continue;
            }
        }
        old.mark(left);
        new.mark(right);
    }
}

/// Pairs items by position, as a judge compares them, unless insertions explain the text better.
pub fn align<T: Eq + Hash + Ord>(old: &[T], new: &[T]) -> Vec<Pair> {
    let side_by_side = |mut old: std::ops::Range<usize>, mut new: std::ops::Range<usize>| {
        (0..old.len().max(new.len())).map(move |_| (old.next(), new.next()))
    };
    let by_position: Vec<Pair> = side_by_side(0..old.len(), 0..new.len()).collect();
    let operations = capture_diff_slices(Algorithm::Myers, old, new);
    let edits = operations.iter().filter(|operation| operation.tag() != DiffTag::Equal);
    let edits: usize = edits.map(|edit| edit.old_range().len().max(edit.new_range().len())).sum();
    if (0..by_position.len()).filter(|&at| old.get(at) != new.get(at)).count() <= edits {
        return by_position;
    }
    operations.iter().flat_map(|step| side_by_side(step.old_range(), step.new_range())).collect()
}

/// Drops the last items of one side when their partners may lie just past the other's window.
pub fn drop_unseen(pairs: &mut Vec<Pair>, old_goes_on: bool, new_goes_on: bool) {
    while pairs.len() > 1
        && (pairs.last())
            .is_some_and(|(old, new)| old.is_none() && old_goes_on || new.is_none() && new_goes_on)
    {
        pairs.pop();
    }
}

/// Runs of spaces, the runs between them, and a final carriage return.
pub fn tokens(line: &str) -> Vec<&str> {
    let mut text = line.trim_suffix(r"\r");
    let carriage_return = (text.len() < line.len()).then_some(r"\r");
    let mut tokens = Vec::new();
    while !text.is_empty() {
        let is_space = text.starts_with(' ');
        let end = text.find(|next| (next == ' ') != is_space).unwrap_or(text.len());
        tokens.push(&text[..end]);
        text = &text[end..];
    }
    tokens.extend(carriage_return);
    tokens
}
