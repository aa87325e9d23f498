//! The words that may follow a field's range, such as `odd` or `total <= 2e5`.

use winnow::{Parser, combinator::opt};

use super::{
    field::{constant, first_number, is_square},
    tokens::*,
};
use crate::{
    spec::{
        Int,
        expr::Expr,
        sequence::Sequence,
        syntax::{Class, Compared, Dimensions, Field, Kind, Pattern, Quota, Syntax, Total},
    },
    text::{nearest, visible},
};

const RULES: [&str; 18] = [
    "padded",
    "odd",
    "even",
    "prime",
    "power",
    "distinct",
    "sorted",
    "descending",
    "unique",
    "except",
    "sum",
    "total",
    "with",
    "symmetric",
    "balanced",
    "from",
    "unordered",
    "root",
];

pub fn rule(input: &mut &str, names: &Names, earlier: &Syntax, field: &mut Field) -> Parsed<()> {
    let start = *input;
    let needs = |holds, message| require(holds, start, message);
    let is_integer = field.kind == Kind::Integer;
    let is_free = matches!(field.layout, Dimensions::FreeRow(..));
    let is_single = field.is_named() && field.names.len() == 1;
    let word = opt(name).parse_next(input)?;
    let is_parent = field.kind == Kind::Parent;
    let suits_parents = matches!(word, Some("from" | "unordered" | "root"));
    needs(!is_parent || suits_parents, "`parents` takes only `from`, `unordered` and `root`")?;
    match word {
        Some(word @ ("odd" | "even")) => {
            needs(is_integer, "only integers are odd or even")?;
            needs(field.parity.is_none(), "say `odd` or `even` once")?;
            field.parity = Some(Int::from(word == "odd"));
        }
        Some(word @ ("prime" | "power")) => {
            needs(is_integer && field.shift == 0, "this needs integers")?;
            let is_prime = word == "prime";
            needs(is_prime || keyword(input, "of") && symbol(input, "2"), "expected `power of 2`")?;
            let sequence = if is_prime { Sequence::Primes } else { Sequence::PowersOfTwo };
            needs(field.sequence.replace(sequence).is_none(), "say `prime` or `power of 2` once")?;
        }
        Some("unique") => {
            field.across.unique = true;
            if keyword(input, "per") {
                let at = *input;
                let Expr::Value(slot) = expr(input, names)? else {
                    return refuse(at, "expected the name of an earlier integer");
                };
                field.across.per = Some(slot);
            }
        }
        Some("distinct") if is_single => field.across.unique = true,
        Some("distinct") => field.distinct = true,
        Some("sorted") if is_single => field.across.order = 1,
        Some("descending") if is_single => field.across.order = -1,
        Some("sorted") => field.sorted = true,
        Some("descending") => (field.sorted, field.descending) = (true, true),
        Some("except") => {
            needs(is_integer, "only integers have an exception")?;
            field.except = Some(expr(input, names)?);
        }
        Some("sum") => {
            needs(
                is_integer && !is_single,
                "this needs an array of integers; in a block, use `total`",
            )?;
            let is_exact = symbol(input, "=");
            require(is_exact || symbol(input, "<="), input, "expected `<=` or `=`")?;
            let most = expr(input, names)?;
            field.sum = Some((is_exact.then(|| most.clone()), most));
        }
        Some("total") => {
            needs(
                is_free || is_integer && field.is_named(),
                "only single integers and `s[1..N]` strings have a total; an array has a `sum`",
            )?;
            let own = [(field.names[0].clone(), Some(earlier.slots))];
            let is_plain = input.starts_with('<') || !is_single;
            let of = (!is_plain).then(|| expr(input, &[names, &own].concat())).transpose()?;
            expect(input, "<=")?;
            field.total = Some(Total { of, most: expr(input, names)? });
        }
        Some("with") if names.iter().all(|it| it.0 != "some") && keyword(input, "some") => {
            needs(is_integer && !field.is_named(), "this needs an array of integers")?;
            needs(field.some.is_none(), "say `with some` once")?;
            let parity = ["even", "odd"].iter().position(|word| keyword(input, word));
            let (min, max) = match parity {
                Some(_) => (field.min.clone(), field.max.clone()),
                None => span(input, names)?,
            };
            field.some = Some(Class { min, max, parity: parity.map(|it| it as Int) });
        }
        Some("with") => quota(input, names, field, start)?,
        Some("symmetric") => {
            needs(is_square(field), "this needs a square matrix, as in `a[N][N]`")?;
            field.pattern = Some(Pattern::Symmetric);
        }
        Some("balanced") => {
            let is_pair =
                field.is_text() && field.max == Expr::Number(1) && field.space().is_none();
            needs(
                is_pair && !matches!(field.layout, Dimensions::Matrix(..)),
                "this needs a string of two characters, such as \"()\"",
            )?;
            field.pattern = Some(Pattern::Balanced);
        }
        Some("padded") => {
            let is_plain = is_integer && field.shift == 0 && matches!(field.min, Expr::Number(0..));
            needs(is_plain, "this needs integers that are never negative")?;
            let Expr::Number(width @ 1..=36) = expr(input, &[])? else {
                return refuse(start, "expected a number of digits, as in `padded 2`");
            };
            field.width = width as usize;
        }
        Some("from") => {
            let is_plain = is_integer && field.parity.is_none() && field.width == 0;
            needs(
                is_parent || is_plain && field.distinct && field.min == Expr::Number(1),
                "this is for `permutation`, `parents`, trees and graphs",
            )?;
            first_number(input, field)?;
        }
        Some(word @ ("unordered" | "root")) => {
            needs(is_parent && field.pattern.is_none(), "this goes once after `parents`")?;
            let root = match (word == "root").then(|| expr(input, &[])).transpose()? {
                Some(Expr::Number(root)) => Some(root),
                _ => None,
            };
            match root {
                Some(_) => field.min = Expr::Number(0),
                None => field.max = field.max.clone().plus(1),
            }
            field.pattern = Some(Pattern::Tree(root));
        }
        None if input.starts_with(['<', '>']) => compared(input, names, earlier, field)?,
        Some(word) => {
            let (guess, word) = (nearest(word, RULES).unwrap_or_default(), visible(word));
            return refuse(start, format!("`{word}` is no rule; did you mean `{guess}` or `,`?"));
        }
        None => return refuse(start, "expected `,`, a rule such as `odd`, or the end of the line"),
    }
    let is_vertex = field.root().is_some_and(|root| root > field.shift);
    needs(!is_vertex, "the root's parent must be less than every vertex, as -1 is")?;
    require_compatible(field, start)
}

/// `>= a`, with any of the four signs.
fn compared(input: &mut &str, names: &Names, earlier: &Syntax, field: &mut Field) -> Parsed<()> {
    let start = *input;
    let sign = if symbol(input, ">") { 1 } else { -Int::from(symbol(input, "<")) };
    let gap = Int::from(!symbol(input, "="));
    let name = opt(name).parse_next(input)?.filter(|name| names.iter().any(|it| it.0 == *name));
    let other = name.and_then(|name| earlier.fields.iter().rfind(|it| it.names == [name]));
    let is_plain = |it: &Field| it.kind == Kind::Integer && it.shift == 0 && !it.is_named();
    let is_alike = |it: &&Field| is_plain(it) && it.dimensions() == field.dimensions();
    let Some(other) =
        other.filter(is_alike).filter(|_| is_plain(field) && field.compared.is_none())
    else {
        return refuse(
            start,
            "an array of integers is compared with one earlier array of its size",
        );
    };
    field.compared = Some(Compared { other: other.id, sign, gap });
    Ok(())
}

fn quota(input: &mut &str, names: &Names, field: &mut Field, at: &str) -> Parsed<()> {
    require(
        !field.is_named() && !matches!(field.kind, Kind::Real(_)),
        at,
        "this needs an array, a string or a grid",
    )?;
    let (min, max) = span(input, names)?;
    keyword(input, "of");
    let value = constant(input, field)?;
    require(
        field.quotas.iter().all(|quota| quota.value != value),
        at,
        "this value is counted already",
    )?;
    field.quotas.push(Quota { value, min, max });
    let (Expr::Number(least), Expr::Number(most)) = (&field.min, &field.max) else {
        return refuse(at, "this needs a range whose bounds are numbers");
    };
    require((least..=most).contains(&&value), at, "this value is not in the range")?;
    require(
        most - least >= field.quotas.len() as Int,
        at,
        "leave one value uncounted, to fill the rest",
    )
}

/// Each of these bends the values in its own way, and would undo what another had done.
fn require_compatible(field: &Field, at: &str) -> Parsed<()> {
    let (has_quota, has_sum, has_pattern) =
        (!field.quotas.is_empty(), field.sum.is_some(), field.pattern.is_some());
    let (is_ordered, has_exception) = (field.distinct || field.sorted, field.except.is_some());
    let is_bent = has_quota || has_sum || has_pattern || is_ordered || has_exception;
    let (has_class, is_compared) = (field.some.is_some(), field.compared.is_some());
    let has_exact_sum = matches!(field.sum, Some((Some(_), _)));
    let takes_steps = field.distinct || field.across.unique || field.parity.is_some();
    let clashes = [
        field.sequence.is_some()
            && (takes_steps
                || has_exact_sum
                || has_quota
                || has_exception
                || has_class
                || is_compared),
        field.across.per.is_some() && field.across.order != 0,
        (has_class || is_compared) && (is_bent || field.parity.is_some()),
        has_class && is_compared,
        (has_quota || field.total.is_some()) && is_ordered,
        has_quota && (has_sum || has_exception || field.parity.is_some()),
        has_sum && (field.distinct || has_exception || field.parity.is_some()),
        has_pattern && (is_ordered || has_quota || has_sum),
        has_exception && (field.distinct || field.across.order != 0),
        field.space().is_some() && (is_ordered || has_quota || has_pattern),
    ];
    require(!clashes.contains(&true), at, "this rule cannot go with the ones before it")
}
