//! What a field may hold at one place in an input, and how to bend any values to fit it.

use super::{
    Int,
    halt::{Halt, MOST_VALUES, Step, evaluate},
    rng::Rng,
    syntax::{Dimensions, Field, Kind},
};

#[derive(Debug, Default)]
pub struct Domain {
    pub rows: usize,
    /// The least and the greatest, which differ only for a string of free length.
    pub columns: (usize, usize),
    /// Both bounds have the field's parity.
    pub min: Int,
    pub max: Int,
    pub step: Int,
    /// Cells, counted in reading order, with their values.
    pub pins: Vec<(usize, Int)>,
    /// Values, with the least and the most times that they occur.
    pub quotas: Vec<(Int, Int, Int)>,
}

impl Domain {
    /// Fails when the values before the field leave it nothing to hold.
    pub fn of(field: &Field, values: &[Int]) -> Step<Domain> {
        let name = &field.names[0];
        let evaluate = |expr| evaluate(expr, values, field.spot);
        let dead_end = |message| Halt::dead_end(field.spot, message);
        let length = |length: Int| match length {
            ..0 => Err(dead_end(format!("{name} would have a length of {length}"))),
            _ => Ok(length.min(MOST_VALUES + 1) as usize),
        };
        let exactly = |expr| length(evaluate(expr)?).map(|length| (length, length));
        let (rows, mut columns) = match &field.layout {
            Dimensions::Named(_) => (1, (field.names.len(), field.names.len())),
            Dimensions::Row(columns) => (1, exactly(columns)?),
            Dimensions::FreeRow(min, max) => {
                (1, (length(evaluate(min)?)?, length(evaluate(max)?)?))
            }
            Dimensions::Matrix(rows, columns) => (exactly(rows)?.0, exactly(columns)?),
        };
        if columns.0 > columns.1 {
            return Err(dead_end(format!("{name} has no length in {}..{}", columns.0, columns.1)));
        }

        let (least, most) = (evaluate(&field.min)?, evaluate(&field.max)?);
        let (min, max, step) = match field.parity {
            Some(parity) => (least + ((least ^ parity) & 1), most - ((most ^ parity) & 1), 2),
            None => (least, most, 1),
        };
        let choices = if min > max { 0 } else { ((max - min) >> (step - 1)) + 1 };
        let cells = rows as Int * columns.0 as Int;
        let needed = if field.distinct { cells } else { cells.min(1) };
        if choices < needed {
            let range = format!("{}..{}", field.show(least), field.show(most));
            return Err(dead_end(match choices {
                0 => format!("{name} has no possible value in {range}"),
                _ => format!("{name} cannot have {needed} distinct values in {range}"),
            }));
        }
        if field.distinct {
            columns.1 = choices.clamp(columns.0 as Int, columns.1 as Int) as usize;
        }

        let mut domain = Domain { rows, columns, min, max, step, ..Domain::default() };
        for pin in &field.pins {
            let mut cell = 0;
            for (index, length) in pin.indexes.iter().zip(field.dimensions()) {
                let (index, length) = (evaluate(index)?, evaluate(length)?.min(MOST_VALUES + 1));
                if !(1..=length).contains(&index) {
                    return Err(dead_end(format!("{name} has no index {index} to pin")));
                }
                cell = cell * length as usize + index as usize - 1;
            }
            match (domain.pin(cell), evaluate(&pin.value)?) {
                (None, value) => domain.pins.push((cell, value)),
                (Some(pinned), value) if pinned == value => {}
                _ => return Err(dead_end(format!("a cell of {name} is pinned to two values"))),
            }
        }
        let mut free = cells - domain.pins.len() as Int;
        for quota in &field.quotas {
            let (min, max) = (evaluate(&quota.min)?, evaluate(&quota.max)?);
            let pinned = domain.pins.iter().filter(|pin| pin.1 == quota.value).count() as Int;
            free -= (min - pinned).max(0);
            if free < 0 || min.max(pinned) > max {
                let value = field.show(quota.value);
                return Err(dead_end(format!("{name} cannot hold {min}..{max} of {value}")));
            }
            domain.quotas.push((quota.value, min, max));
        }
        Ok(domain)
    }

    pub fn pin(&self, cell: usize) -> Option<Int> {
        self.pins.iter().find(|pin| pin.0 == cell).map(|pin| pin.1)
    }

    /// The allowed value at or just below `value`, or else the least.
    pub fn nearest(&self, value: Int) -> Int {
        let value = value.min(self.max).max(self.min);
        value - ((value - self.min) & (self.step - 1))
    }

    /// Changes `cells` as little as it takes to make them valid.
    pub fn fit(&self, field: &Field, cells: &mut [Int], rng: &mut Rng) {
        if field.sorted {
            cells.sort_unstable();
        }
        if field.distinct {
            return self.spread(cells);
        }
        for (index, cell) in cells.iter_mut().enumerate() {
            let ceiling = if field.kind == Kind::Parent { index as Int + 1 } else { self.max };
            *cell = self.nearest(ceiling.min(*cell));
        }
        for &(cell, value) in &self.pins {
            cells[cell] = value;
        }
        if !self.quotas.is_empty() {
            self.meet_quotas(cells, rng);
        }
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

    fn meet_quotas(&self, cells: &mut [Int], rng: &mut Rng) {
        let quota = |value: Int| self.quotas.iter().find(|quota| quota.0 == value);
        let filler = (0..).find(|&value| quota(value).is_none()).unwrap_or_default();
        let mut counts = vec![0; self.max as usize + 1];
        cells.iter().for_each(|&value| counts[value as usize] += 1);
        let mut free: Vec<usize> = (0..cells.len()).filter(|&at| self.pin(at).is_none()).collect();
        rng.shuffle(&mut free);
        for &(value, min, max) in &self.quotas {
            for &cell in &free {
                let (old, count) = (cells[cell], counts[value as usize]);
                let can_spare = || quota(old).is_none_or(|quota| counts[old as usize] > quota.1);
                cells[cell] = match () {
                    _ if (min..=max).contains(&count) => break,
                    _ if count > max && old == value => filler,
                    _ if count < min && can_spare() => value,
                    _ => continue,
                };
                counts[old as usize] -= 1;
                counts[cells[cell] as usize] += 1;
            }
        }
    }
}
