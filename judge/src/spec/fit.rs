//! The rules that hold for a field's values together: bending any values to fit them, and checking them.

use std::collections::HashMap;

use super::{
    Int,
    domain::Domain,
    graph::Components,
    rng::Rng,
    syntax::{Field, Pattern},
};

impl Domain {
    /// Changes `cells` as little as it takes to make them valid.
    pub fn fit(&self, field: &Field, cells: &mut [Int], rng: &mut Rng) {
        if field.sorted {
            cells.sort_unstable();
        }
        if field.distinct {
            self.spread(cells);
        } else {
            for (index, cell) in cells.iter_mut().enumerate() {
                let (min, max) = self.range(field, index);
                *cell = self.nearest(max.min(*cell).max(min));
                if self.except == Some(*cell) {
                    *cell += if *cell == self.max { -self.step } else { self.step };
                }
            }
        }
        if let Some(sum) = self.sum {
            self.meet_sum(cells, sum);
            cells.iter_mut().for_each(|cell| *cell = self.nearest(*cell));
            if field.sorted {
                cells.sort_unstable();
            }
        }
        if field.descending {
            cells.reverse();
        }
        self.meet_pattern(field, cells);
        if let Some(value) = self.diagonal {
            cells.iter_mut().step_by(self.columns.0 + 1).for_each(|cell| *cell = value);
        }
        for &(cell, value) in &self.pins {
            cells[cell] = value;
        }
        if !self.quotas.is_empty() {
            self.meet_quotas(cells, rng);
        }
        if let Some((min, max, step)) = self.lacking(cells) {
            let cell = &mut cells[rng.below(cells.len())];
            *cell = min + ((*cell).clamp(min, max) - min) / step * step;
        }
    }

    /// The values of which there must be one, if there is none.
    fn lacking(&self, cells: &[Int]) -> Option<(Int, Int, Int)> {
        self.some.filter(|&(min, max, step)| {
            !cells.iter().any(|cell| (min..=max).contains(cell) && (cell - min) % step == 0)
        })
    }

    /// What is wrong with cells that are each valid alone, as the rest of a sentence about the field.
    pub fn objection(&self, field: &Field, cells: &[Int]) -> Option<String> {
        let outside = |found: Int, min: Int, max: Int| match found {
            _ if found < min => Some(format!("at least {min} needed")),
            _ if found > max => Some(format!("at most {max} allowed")),
            _ => None,
        };
        for &(value, min, max) in &self.quotas {
            let found = count_of(cells, value);
            if let Some(allowed) = outside(found, min, max) {
                return Some(format!("has {found} of {}, {allowed}", field.show(value)));
            }
        }
        if let Some(allowed) = self.sum.and_then(|(min, max)| outside(sum_of(cells), min, max)) {
            return Some(format!("has a sum of {}, {allowed}", sum_of(cells)));
        }
        if let Some((min, max, step)) = self.lacking(cells) {
            let parity = if step == 1 { "" } else { ["even ", "odd "][(min & 1) as usize] };
            return Some(format!("has no {parity}value in {min}..{max}"));
        }
        let pattern = field.pattern?;
        let mut fitted = cells.to_vec();
        self.meet_pattern(field, &mut fitted);
        let cell = cells.iter().zip(fitted).position(|(cell, fitted)| *cell != fitted);
        let cell = cell
            .or((pattern == Pattern::Balanced && cells.len() % 2 == 1).then(|| cells.len() - 1))?;
        Some(match pattern {
            Pattern::Symmetric => format!(
                "is not symmetric in row {}, column {}",
                cell / self.rows + 1,
                cell % self.rows + 1
            ),
            Pattern::Balanced => format!("cannot be balanced, by character {}", cell + 1),
            Pattern::NoLeadingZero => "starts with a zero".to_owned(),
            Pattern::Tree(_) => format!("has a cycle or a second root, by value {}", cell + 1),
        })
    }

    /// Makes the values distinct and keeps their order.
    fn spread(&self, cells: &mut [Int]) {
        let mut order: Vec<usize> = (0..cells.len()).collect();
        order.sort_by_key(|&cell| cells[cell]);
        let mut floor = self.min;
        for (rank, &cell) in order.iter().enumerate() {
            let ceiling = self.max - (order.len() - 1 - rank) as Int * self.step;
            cells[cell] = self.nearest(cells[cell]).clamp(floor, ceiling);
            floor = cells[cell] + self.step;
        }
    }

    /// Moves each value toward its bound, by its share of what is to be made up.
    fn meet_sum(&self, cells: &mut [Int], (least, most): (Int, Int)) {
        let sum = sum_of(cells);
        let (bound, mut missing) =
            if sum > most { (self.min, most - sum) } else { (self.max, least.max(sum) - sum) };
        let slack: f64 = cells.iter().map(|cell| (bound - cell).abs() as f64).sum();
        let share = missing.abs() as f64 / slack.max(1.0);
        for share in [share, 1.0] {
            for cell in cells.iter_mut() {
                let room = (bound - *cell).abs();
                let step = if share < 1.0 { (room as f64 * share) as Int } else { room };
                let step = step.min(room).min(missing.abs()) * missing.signum();
                (*cell, missing) = (*cell + step, missing - step);
            }
        }
    }

    fn meet_pattern(&self, field: &Field, cells: &mut [Int]) {
        let length = cells.len();
        match field.pattern {
            Some(Pattern::Symmetric) => {
                for cell in (0..length).filter(|cell| cell % self.rows < cell / self.rows) {
                    cells[cell] = cells[cell % self.rows * self.rows + cell / self.rows];
                }
            }
            Some(Pattern::Balanced) => {
                let mut depth = 0;
                for (cell, left) in cells.iter_mut().zip((1..=length).rev()) {
                    *cell = Int::from(depth > 0 && (*cell == 1 || depth >= left));
                    depth = if *cell == 1 { depth - 1 } else { depth + 1 };
                }
            }
            Some(Pattern::NoLeadingZero) if length > 1 => cells[0] = cells[0].max(1),
            Some(Pattern::Tree(root)) => make_tree(cells, root.is_some()),
            _ => {}
        }
        // No line starts or ends with a space.
        if let Some(space) = field.space() {
            for row in cells.chunks_mut((length / self.rows.max(1)).max(1)) {
                for end in [0, row.len() - 1] {
                    row[end] = row[end].min(space - 1);
                }
            }
        }
    }

    fn meet_quotas(&self, cells: &mut [Int], rng: &mut Rng) {
        let quota = |value: Int| self.quotas.iter().find(|quota| quota.0 == value);
        let filler = (self.min..).find(|&value| quota(value).is_none()).unwrap_or_default();
        let mut counts: HashMap<_, _> =
            self.quotas.iter().map(|it| (it.0, count_of(cells, it.0))).collect();
        let mut free: Vec<usize> = (0..cells.len()).filter(|&at| self.pin(at).is_none()).collect();
        rng.shuffle(&mut free);
        for &(value, min, max) in &self.quotas {
            for &cell in &free {
                let (old, count) = (cells[cell], counts[&value]);
                let can_spare = || quota(old).is_none_or(|quota| counts[&old] > quota.1);
                cells[cell] = match () {
                    _ if (min..=max).contains(&count) => break,
                    _ if count > max && old == value => filler,
                    _ if count < min && can_spare() => value,
                    _ => continue,
                };
                counts.entry(old).and_modify(|count| *count -= 1);
                counts.entry(cells[cell]).and_modify(|count| *count += 1);
            }
        }
    }
}

/// A vertex that closes a cycle, or is a second root, becomes a child of the root. With no root yet, it is the root.
fn make_tree(parents: &mut [Int], lists_root: bool) {
    let first = usize::from(!lists_root);
    let mut root = if lists_root { parents.iter().position(|&it| it == 0) } else { Some(0) };
    let mut parts = Components::new(first + parents.len());
    for (vertex, parent) in (first..).zip(parents) {
        if *parent == 0 || !parts.join((vertex, *parent as usize - 1)) {
            let root = *root.get_or_insert(vertex);
            *parent = if parts.join((vertex, root)) { root as Int + 1 } else { 0 };
        }
    }
}

pub fn count_of(cells: &[Int], value: Int) -> Int {
    cells.iter().filter(|&&cell| cell == value).count() as Int
}

fn sum_of(cells: &[Int]) -> Int {
    cells.iter().fold(0, |sum, &cell| (sum + cell).clamp(Int::MIN / 4, Int::MAX / 4))
}
