//! What `harden` found: the holes, gathered under the inputs that prove them.

use std::collections::BTreeMap;

use super::{
    evidence,
    line::Line,
    listing::{Row, listing},
    page::Page,
    style::{self, ACTUAL, BAD, BOLD, DIM, GOOD, PLAIN},
};
use crate::{
    compare,
    model::{Bytes, Hole, HoleKind, Proof},
};

/// Of a small input, and of a large one.
const INPUT_LINES: (usize, usize) = (12, 2);

pub fn write(page: &mut Page, holes: &[Hole]) {
    let mut by_input: BTreeMap<usize, Vec<&Hole>> = BTreeMap::new();
    for hole in holes {
        by_input.entry(hole.input.as_ref().map_or(0, |it| it.number)).or_default().push(hole);
    }
    for holes in by_input.values() {
        holes.iter().for_each(|each| hole(page, each));
        page.indented(2, |page| match (&holes[0].input, &holes[0].result) {
            (Some(input), Some(result)) if holes[0].kind <= HoleKind::Disagreement => {
                evidence::case(page, result);
                whereabouts(page, input);
            }
            (Some(input), _) => proof(page, input),
            (None, _) => {}
        });
        page.blank();
    }
}

fn hole(page: &mut Page, hole: &Hole) {
    let mut line = Line::styled(BAD, "hole ").and(PLAIN, &hole.message);
    line = match (hole.kind, &hole.result) {
        (HoleKind::Mutant | HoleKind::WrongSubmission, Some(result)) => line
            .and(PLAIN, "; this input catches it: ")
            .and(style::verdict(result.verdict), result.verdict.code()),
        (HoleKind::WrongSubmission, None) => {
            line.and(PLAIN, "; no input that was tried catches it")
        }
        _ => line,
    };
    if let Some(case) = &hole.saved_as {
        line = line.and(GOOD, format!("  closed by {case}"));
    }
    page.wrapped(line);
    if let Some(change) = hole.changes.first() {
        let text = Line::styled(ACTUAL, change.after.trim());
        let row = Row { number: Some(change.line as u64), ..Row::unnumbered(text) };
        page.indented(2, |page| listing(page, vec![row]));
    }
}

fn proof(page: &mut Page, input: &Proof) {
    let lines = if input.file.is_some() { INPUT_LINES.1 } else { INPUT_LINES.0 };
    let mut start = compare::head(input.text.as_bytes(), lines).unwrap_or_default();
    start.more |= input.file.is_some();
    evidence::excerpt(page, "input", &start, 0..lines);
    whereabouts(page, input);
}

fn whereabouts(page: &mut Page, input: &Proof) {
    if let Some(file) = &input.file {
        page.unbroken(
            Line::styled(DIM, format!("all {} are in ", Bytes(input.bytes))).and(BOLD, file),
        );
    }
}
