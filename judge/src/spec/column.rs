//! What a field has held in the earlier rounds of its block, where it may not come again or go back.

use std::collections::{HashMap, HashSet};

use super::{
    Int,
    domain::Domain,
    halt::{Halt, Step},
    rng::Rng,
    syntax::Field,
};

/// How many values in a row are tried for one that is new, besides one for each that is taken.
const SPARE_TRIES: usize = 1000;

#[derive(Default)]
pub struct Column {
    taken: HashSet<Vec<Int>>,
    last: Option<Int>,
    /// From a round that may yet be taken back.
    offered: Option<Vec<Int>>,
    /// For each length, all values before these are taken.
    cursors: HashMap<usize, Vec<Int>>,
}

impl Column {
    pub fn last(&self) -> Option<Int> {
        self.last
    }

    /// Values that are taken already are changed to the least that are not, or else refused.
    pub fn offer(
        &mut self,
        field: &Field,
        domain: &Domain,
        cells: &mut Vec<Int>,
        may_change: bool,
    ) -> Step {
        let mut tries = if may_change { self.taken.len() + SPARE_TRIES } else { 0 };
        let cursor =
            self.cursors.entry(cells.len()).or_insert_with(|| vec![domain.min; cells.len()]);
        while field.across.unique && self.taken.contains(cells) {
            let name = field.names.join(" ");
            let again = || {
                Halt::dead_end(
                    field.spot,
                    format!("{name} is as in an earlier round, but must be unique"),
                )
            };
            tries = tries.checked_sub(1).ok_or_else(again)?;
            cells.clone_from(cursor);
            domain.fit(field, cells, &mut Rng::new(0, 0));
            if self.taken.contains(cells) {
                let digit = cursor.iter().rposition(|&it| it < domain.max).ok_or_else(again)?;
                cursor[digit] += domain.step;
                cursor[digit + 1..].fill(domain.min);
            }
        }
        self.offered = Some(cells.clone());
        Ok(())
    }

    /// Its round is complete.
    pub fn keep(&mut self) {
        if let Some(cells) = self.offered.take() {
            self.last = cells.first().copied();
            self.taken.insert(cells);
        }
    }
}
