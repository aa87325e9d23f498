//! The rough look of an input, by which one can be said to be like another.

use std::collections::{BTreeMap, HashMap};

use super::{
    Int,
    domain::Domain,
    syntax::{Field, FieldId, Kind},
};

/// So many values are enough to have a look, in one field and in a whole input.
const MANY: (usize, usize) = (8, 50);
const NEARLY_AS_LARGE: f64 = 0.9;
/// Two shares are alike if they differ by no more.
const ALIKE: f64 = 0.25;

#[derive(Clone, Default)]
pub struct Outline {
    values: usize,
    fields: BTreeMap<FieldId, Tally>,
}

#[derive(Clone, Default)]
struct Tally {
    values: usize,
    /// The sum of how far up its range each value lies, from 0 to 1.
    height: f64,
    /// How many lie on neither bound.
    inside: usize,
    /// How often each vertex is named. That tells a path from a star.
    degrees: HashMap<Int, usize>,
}

impl Outline {
    pub(super) fn add(&mut self, field: &Field, domain: &Domain, cells: &[Int]) {
        self.values += cells.len();
        let tally = self.fields.entry(field.id).or_default();
        for &cell in cells.iter().filter(|_| !field.is_size) {
            tally.values += 1;
            if matches!(field.kind, Kind::Edge | Kind::Parent) {
                *tally.degrees.entry(cell).or_default() += 1;
            } else {
                tally.height +=
                    (cell - domain.min) as f64 / (domain.max - domain.min).max(1) as f64;
                tally.inside += usize::from(domain.min < cell && cell < domain.max);
            }
        }
    }

    pub fn has_many_values(&self) -> bool {
        self.values >= MANY.1
    }

    /// About as large as the other, with values that lie about where its do.
    pub fn is_like(&self, other: &Self) -> bool {
        let is_alike = |(id, theirs): (&FieldId, &Tally)| {
            let own = self.fields.get(id).map_or_default(Tally::shares);
            own.iter().zip(theirs.shares()).all(|(a, b)| (a - b).abs() <= ALIKE)
        };
        self.values as f64 >= other.values as f64 * NEARLY_AS_LARGE
            && other.fields.iter().filter(|(_, it)| it.values >= MANY.0).all(is_alike)
    }
}

impl Tally {
    fn shares(&self) -> [f64; 3] {
        let named_once = self.degrees.values().filter(|&&it| it == 1).count();
        let values = self.values.max(1) as f64;
        let leaves = named_once as f64 / self.degrees.len().max(1) as f64;
        [self.height / values, self.inside as f64 / values, leaves]
    }
}
