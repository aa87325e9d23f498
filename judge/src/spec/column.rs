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
    /// By the value that the field is unique `per`, or else 0.
    groups: HashMap<Int, Group>,
    last: Option<Int>,
    /// From a round that may yet be taken back.
    offered: Option<(Int, Vec<Int>)>,
}

#[derive(Default)]
struct Group {
    taken: HashSet<Vec<Int>>,
    /// For each length, all values before these are taken.
    cursors: HashMap<usize, Vec<Int>>,
    is_full: bool,
}

impl Column {
    pub fn last(&self) -> Option<Int> {
        self.last
    }

    /// The first of these values, for the one that the field is unique `per`, that leaves it any.
    pub fn first_open(&self, mut keys: impl Iterator<Item = Int>) -> Option<Int> {
        keys.find(|key| self.groups.get(key).is_none_or(|group| !group.is_full))
    }

    /// Values that are taken already are changed to the least that are not, or else refused.
    pub fn offer(
        &mut self,
        field: &Field,
        domain: &Domain,
        earlier: &[Int],
        cells: &mut Vec<Int>,
        may_change: bool,
    ) -> Step {
        let key = field.across.per.map_or(0, |slot| earlier[slot]);
        let Group { taken, cursors, is_full } = self.groups.entry(key).or_default();
        let mut tries = if may_change { taken.len() + SPARE_TRIES } else { 0 };
        let cursor = cursors.entry(cells.len()).or_insert_with(|| vec![domain.min; cells.len()]);
        while field.across.unique && taken.contains(cells) {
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
            if taken.contains(cells) {
                let digit = cursor.iter().rposition(|&it| it < domain.max);
                *is_full = digit.is_none();
                let digit = digit.ok_or_else(again)?;
                cursor[digit] += domain.step;
                cursor[digit + 1..].fill(domain.min);
            }
        }
        self.offered = Some((key, cells.clone()));
        Ok(())
    }

    /// Its round is complete.
    pub fn keep(&mut self) {
        if let Some((key, cells)) = self.offered.take() {
            self.last = cells.first().copied();
            self.groups.entry(key).or_default().taken.insert(cells);
        }
    }
}
