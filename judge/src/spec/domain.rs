//! What a field may hold at one place in an input.

use super::{
    Int,
    halt::{Halt, MOST_VALUES, Step, evaluate},
    sequence::Sequence,
    syntax::{Compared, Dimensions, Field, Pattern},
};

#[derive(Debug, Default)]
pub struct Domain {
    pub rows: usize,
    /// The least and the greatest, which differ only for a string of free length.
    pub columns: (usize, usize),
    /// Both bounds have the field's parity, or are in its sequence.
    pub min: Int,
    pub max: Int,
    pub step: Int,
    pub sequence: Option<Sequence>,
    /// Cells, counted in reading order, with their values.
    pub pins: Vec<(usize, Int)>,
    /// Values, with the least and the most times that they occur.
    pub quotas: Vec<(Int, Int, Int)>,
    pub except: Option<Int>,
    pub diagonal: Option<Int>,
    /// The least and the greatest.
    pub sum: Option<(Int, Int)>,
    /// The least, the greatest and the step of the values of which there must be one.
    pub some: Option<(Int, Int, Int)>,
    /// Each cell's own least and greatest value, where the field is compared with another.
    pub ranges: Vec<(Int, Int)>,
}

impl Domain {
    /// Fails when the values before the field leave it nothing to hold.
    /// `last` is what it held in the round before.
    pub fn of(field: &Field, values: &[Int], last: Option<Int>) -> Step<Domain> {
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
        if let Dimensions::FreeRow(..) = field.layout {
            let counted = field.quotas.iter().map(|quota| length(evaluate(&quota.min)?.max(0)));
            columns.0 = columns.0.max(counted.sum::<Step<usize>>()?);
        }
        if field.pattern == Some(Pattern::Balanced) {
            columns = (columns.0.next_multiple_of(2), columns.1 / 2 * 2);
        }
        if columns.0 > columns.1 {
            return Err(dead_end(format!("{name} has no length in {}..{}", columns.0, columns.1)));
        }

        let (mut least, mut most) = (evaluate(&field.min)?, evaluate(&field.max)?);
        match (last, field.across.order, Int::from(field.across.unique)) {
            (Some(last), 1, gap) => least = least.max(last + gap),
            (Some(last), -1, gap) => most = most.min(last - gap),
            _ => {}
        }
        let (sequence, (mut min, mut max, step)) =
            (field.sequence, with_parity(least, most, field.parity));
        if let Some(sequence) = sequence {
            (min, max) = sequence.at_least(min).zip(sequence.at_most(max)).unwrap_or((1, 0));
        }
        let choices = if min > max { 0 } else { ((max - min) >> (step - 1)) + 1 };
        let cells = rows as Int * columns.0 as Int;
        let needed = if field.distinct { cells } else { cells.min(1) };
        let except = field.except.as_ref().map(evaluate).transpose()?;
        let choices = if (min, except) == (max, Some(max)) { 0 } else { choices };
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

        let diagonal = field.diagonal.as_ref().map(evaluate).transpose()?;
        let mut domain = Domain {
            rows,
            columns,
            min,
            max,
            step,
            sequence,
            except,
            diagonal,
            ..Domain::default()
        };
        if let Some((least, most)) = &field.sum {
            let (least, most) = (least.as_ref().map_or(Ok(Int::MIN), evaluate)?, evaluate(most)?);
            if cells.saturating_mul(min) > most || cells.saturating_mul(max) < least {
                return Err(dead_end(format!("{name} cannot have a sum of {most}")));
            }
            domain.sum = Some((least, most));
        }
        if let Some(class) = &field.some {
            let (least, most) = (evaluate(&class.min)?.max(min), evaluate(&class.max)?.min(max));
            let some = with_parity(least, most, class.parity);
            if cells == 0 || some.0 > some.1 {
                return Err(dead_end(format!("{name} cannot hold what `some` asks for")));
            }
            domain.some = Some(some);
        }
        if field.root().is_some() && cells == 0 {
            return Err(dead_end(format!("{name} has no room for a root")));
        }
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

    /// Narrows each cell's range by the cell at its place in `other`.
    pub fn compare(&mut self, field: &Field, compared: Compared, other: &[Int]) -> Step {
        let range = |value: &Int| match compared.sign {
            1 => (self.min.max(value + compared.gap), self.max),
            _ => (self.min, self.max.min(value - compared.gap)),
        };
        self.ranges = other.iter().map(range).collect();
        let Some(cell) = self.ranges.iter().position(|(min, max)| min > max) else { return Ok(()) };
        let message = format!("{}[{}] has no possible value", field.names[0], cell + 1);
        Err(Halt::dead_end(field.spot, message))
    }

    /// The least and the greatest value of one cell.
    pub fn range(&self, field: &Field, cell: usize) -> (Int, Int) {
        self.ranges.get(cell).copied().unwrap_or((self.min, field.ceiling(cell, self.max)))
    }

    pub fn pin(&self, cell: usize) -> Option<Int> {
        let on_diagonal = self.diagonal.filter(|_| cell.is_multiple_of(self.columns.0 + 1));
        on_diagonal.or_else(|| self.pins.iter().find(|pin| pin.0 == cell).map(|pin| pin.1))
    }

    /// The allowed number of columns nearest to `wanted`.
    pub fn length(&self, field: &Field, wanted: usize) -> usize {
        let wanted = if field.pattern == Some(Pattern::Balanced) { wanted / 2 * 2 } else { wanted };
        wanted.clamp(self.columns.0, self.columns.1)
    }

    /// The allowed value at or just below `value`, or else the least.
    pub fn nearest(&self, value: Int) -> Int {
        let value = value.min(self.max).max(self.min);
        let value = self.sequence.and_then(|it| it.at_most(value)).unwrap_or(value);
        value - ((value - self.min) & (self.step - 1))
    }
}

/// The least and the greatest value with that parity, and the step between values.
fn with_parity(least: Int, most: Int, parity: Option<Int>) -> (Int, Int, Int) {
    match parity {
        Some(parity) => (least + ((least ^ parity) & 1), most - ((most ^ parity) & 1), 2),
        None => (least, most, 1),
    }
}
