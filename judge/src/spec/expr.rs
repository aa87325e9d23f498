//! Whole-number arithmetic on the values read so far.

use super::Int;

/// Where a named value is kept during a walk.
pub type Slot = usize;

/// No number is larger, which leaves room to add and subtract bounds without overflow.
pub const GREATEST: Int = 10i128.pow(36);

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Number(Int),
    Value(Slot),
    Apply(Operator, Box<(Expr, Expr)>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Min,
    Max,
}

impl Default for Expr {
    fn default() -> Expr {
        Expr::Number(0)
    }
}

impl Expr {
    pub fn apply(self, operator: Operator, right: Expr) -> Expr {
        let known = matches!((&self, &right), (Expr::Number(_), Expr::Number(_)));
        let applied = Expr::Apply(operator, Box::new((self, right)));
        known.then(|| applied.evaluate(&[])).flatten().map_or(applied, Expr::Number)
    }

    pub fn plus(self, number: Int) -> Expr {
        self.apply(Operator::Add, Expr::Number(number))
    }

    /// `None` for a division by zero, a negative power or a result past [`GREATEST`].
    pub fn evaluate(&self, values: &[Int]) -> Option<Int> {
        let (operator, operands) = match self {
            Expr::Number(number) => return Some(*number),
            Expr::Value(slot) => return Some(values[*slot]),
            Expr::Apply(operator, operands) => (operator, operands),
        };
        let (left, right) = (operands.0.evaluate(values)?, operands.1.evaluate(values)?);
        let result = match operator {
            Operator::Add => left + right,
            Operator::Subtract => left - right,
            Operator::Multiply => left.checked_mul(right)?,
            Operator::Divide => left.checked_div(right)?,
            Operator::Power => left.checked_pow(right.try_into().ok()?)?,
            Operator::Min => left.min(right),
            Operator::Max => left.max(right),
        };
        (-GREATEST..=GREATEST).contains(&result).then_some(result)
    }

    pub fn mentions(&self, wanted: &impl Fn(Slot) -> bool) -> bool {
        match self {
            Expr::Number(_) => false,
            Expr::Value(slot) => wanted(*slot),
            Expr::Apply(_, operands) => operands.0.mentions(wanted) || operands.1.mentions(wanted),
        }
    }
}
