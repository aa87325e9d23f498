//! The words, numbers and expressions of one spec line. Each parser eats the spaces after it.

use winnow::{
    Parser,
    ascii::{dec_int, digit1, space0},
    combinator::{Infix, Prefix, alt, dispatch, expression, fail, opt, preceded, terminated},
    error::ParserError,
    token::{any, one_of, take_till, take_while},
};

use crate::{
    spec::{
        Int,
        expr::{Expr, GREATEST, Operator, Slot},
    },
    text::visible,
};

const MOST_DECIMALS: u32 = 18;

#[derive(Debug)]
pub struct Fault {
    /// How many bytes of the line lie at and after the spot.
    pub left: usize,
    /// `None` while another reading may yet succeed.
    pub message: Option<String>,
}

pub type Parsed<T> = Result<T, Fault>;

impl ParserError<&str> for Fault {
    type Inner = Fault;

    fn from_input(input: &&str) -> Fault {
        Fault { left: input.len(), message: None }
    }

    fn is_backtrack(&self) -> bool {
        self.message.is_none()
    }

    fn into_inner(self) -> Result<Fault, Fault> {
        Ok(self)
    }
}

pub fn refuse<T>(at: &str, message: impl Into<String>) -> Parsed<T> {
    Err(Fault { left: at.len(), message: Some(message.into()) })
}

pub fn require(holds: bool, at: &str, message: &str) -> Parsed<()> {
    if holds { Ok(()) } else { refuse(at, message) }
}

/// The names in scope. Only single integers have a slot.
pub type Names = [(String, Option<Slot>)];

pub fn name<'a>(input: &mut &'a str) -> Parsed<&'a str> {
    let rest = take_while(0.., |c: char| c.is_alphanumeric() || c == '_');
    terminated((one_of(char::is_alphabetic), rest).take(), space0).parse_next(input)
}

/// Takes `word` if it comes next.
pub fn keyword(input: &mut &str, word: &str) -> bool {
    matches!(opt(name.verify(|found: &str| found == word)).parse_next(input), Ok(Some(_)))
}

/// Takes `sign` if it comes next.
pub fn symbol(input: &mut &str, sign: &str) -> bool {
    let found: Parsed<_> = opt((sign, space0)).parse_next(input);
    matches!(found, Ok(Some(_)))
}

pub fn expect(input: &mut &str, sign: &str) -> Parsed<()> {
    if symbol(input, sign) { Ok(()) } else { refuse(input, format!("expected `{sign}`")) }
}

pub fn is_end(input: &str) -> bool {
    input.is_empty() || input.starts_with('#')
}

pub fn quoted<'a>(input: &mut &'a str) -> Parsed<&'a str> {
    let start = *input;
    let text = preceded('"', take_till(0.., '"')).parse_next(input)?;
    expect(input, "\"")?;
    require(visible(text) == text, start, "expected only visible characters between the quotes")?;
    Ok(text)
}

/// Text that the input holds as it is: quoted, or a whole number.
pub fn word<'a>(input: &mut &'a str) -> Parsed<&'a str> {
    alt((quoted, terminated((opt('-'), digit1).take(), space0))).parse_next(input)
}

/// A number's digits, and how many of them are decimals.
fn number(input: &mut &str) -> Parsed<(Int, u32)> {
    let start = *input;
    let fraction = opt(preceded('.', digit1)).map(Option::unwrap_or_default);
    let exponent = opt(preceded(one_of(['e', 'E']), dec_int::<_, i16, _>));
    let (whole, fraction, exponent, _): (&str, &str, _, _) =
        (digit1, fraction, exponent, space0).parse_next(input)?;
    let shift = i32::from(exponent.unwrap_or(0)) - fraction.len() as i32;
    let decimals = shift.min(0).unsigned_abs();
    require(decimals <= MOST_DECIMALS, start, "a number has at most 18 decimals")?;
    let digits = format!("{whole}{fraction}").parse::<Int>().ok();
    match digits.and_then(|digits| digits.checked_mul(Int::checked_pow(10, shift.max(0) as u32)?)) {
        Some(digits) if digits <= GREATEST => Ok((digits, decimals)),
        _ => refuse(start, "a number is at most 10^36"),
    }
}

/// An expression or a decimal number, scaled by ten to the power that comes with it.
pub fn bound(input: &mut &str, names: &Names) -> Parsed<(Expr, u32)> {
    let decimal = (opt('-'), number.verify(|&(_, decimals)| decimals > 0));
    Ok(match opt(decimal).parse_next(input)? {
        Some((None, (digits, decimals))) => (Expr::Number(digits), decimals),
        Some((Some(_), (digits, decimals))) => (Expr::Number(-digits), decimals),
        None => (expr(input, names)?, 0),
    })
}

pub fn expr(input: &mut &str, names: &Names) -> Parsed<Expr> {
    use Operator::*;
    let start = *input;
    let sign = || terminated(any, space0);
    let parsed = expression(|input: &mut &str| operand(input, names))
        .prefix(dispatch! {sign();
            '-' => Prefix(5, |_, a| Ok(Expr::Number(0).apply(Subtract, a))),
            _ => fail,
        })
        .infix(dispatch! {sign();
            '+' => Infix::Left(1, |_, a: Expr, b| Ok(a.apply(Add, b))),
            '-' => Infix::Left(1, |_, a: Expr, b| Ok(a.apply(Subtract, b))),
            '*' | '×' => Infix::Left(3, |_, a: Expr, b| Ok(a.apply(Multiply, b))),
            '/' => Infix::Left(3, |_, a: Expr, b| Ok(a.apply(Divide, b))),
            '^' => Infix::Right(7, |_, a: Expr, b| Ok(a.apply(Power, b))),
            _ => fail,
        })
        .parse_next(input);
    match parsed {
        Err(Fault { left, message: None }) => {
            refuse(&start[start.len() - left..], "expected a number or an earlier name")
        }
        parsed => parsed,
    }
}

/// `MIN..MAX`, or one expression for both.
pub fn span(input: &mut &str, names: &Names) -> Parsed<(Expr, Expr)> {
    let min = expr(input, names)?;
    let max = if symbol(input, "..") { expr(input, names)? } else { min.clone() };
    Ok((min, max))
}

/// `(A, B)`, after the opening bracket.
pub fn two_arguments(input: &mut &str, names: &Names) -> Parsed<(Expr, Expr)> {
    let first = expr(input, names)?;
    expect(input, ",")?;
    let second = expr(input, names)?;
    expect(input, ")")?;
    Ok((first, second))
}

fn operand(input: &mut &str, names: &Names) -> Parsed<Expr> {
    let start = *input;
    if symbol(input, "(") {
        let inner = expr(input, names)?;
        return expect(input, ")").map(|()| inner);
    }
    let length = terminated(('|', name, '|').take(), space0);
    let word = match alt((number.map(Ok), name.map(Err), length.map(Err))).parse_next(input)? {
        Ok((digits, 0)) => return Ok(Expr::Number(digits)),
        Ok(_) => return refuse(start, "expected a whole number"),
        Err(word) => word,
    };
    if matches!(word, "min" | "max") && symbol(input, "(") {
        let (first, second) = two_arguments(input, names)?;
        return Ok(first.apply(if word == "min" { Operator::Min } else { Operator::Max }, second));
    }
    let shown = visible(word);
    match names.iter().find(|(known, _)| known == word) {
        Some((_, Some(slot))) => Ok(Expr::Value(*slot)),
        Some(_) => refuse(start, format!("`{shown}` is not a single integer")),
        None => refuse(start, format!("`{shown}` is not among the values before this one")),
    }
}
