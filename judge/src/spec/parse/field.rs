//! One field of a line, such as `a[N]: 1..10^9 distinct`, and the pins that may follow it.

use winnow::{
    Parser,
    combinator::{opt, repeat},
};

use super::tokens::*;
use crate::{
    spec::{
        Int,
        expr::{Expr, Operator},
        syntax::{Dimensions, Field, GraphRules, Kind, Pin, Quota},
    },
    text::{nearest, visible},
};

const RULES: [&str; 6] = ["odd", "even", "distinct", "sorted", "total", "with"];

/// What `tree(N)` or `graph(N, M)` says.
pub struct Edges {
    pub vertices: Expr,
    pub count: Expr,
    pub rules: GraphRules,
}

pub fn field(input: &mut &str, names: &PathMap) -> Parsed<(Field, Option<Edges>)> {
    let start = *input;
    let own: Vec<&str> = repeat(0.., name).parse_next(input)?;
    require(!own.is_empty(), input, "expected a name and its range, such as `N: 1..100`")?;
    let mut field = Field { names: own.into_iter().map(visible).collect(), ..Field::default() };
    field.layout = layout(input, names)?;
    require(field.is_named() || field.names.len() == 1, start, "an array has one name")?;
    require(symbol(input, ":"), input, "expected `:` and a range, as in `N: 1..100`")?;

    if let Some(edges) = edges(input, names)? {
        let is_pair = field.is_named() && field.names.len() == 2;
        require(is_pair, start, "an edge has two names, as in `u v: tree(N)`")?;
        (field.kind, field.min, field.max) = (Kind::Edge, Expr::Number(1), edges.vertices.clone());
        return Ok((field, Some(edges)));
    }
    values(input, names, &mut field)?;
    let is_free = matches!(field.layout, Dimensions::FreeRow(..));
    require(!is_free || field.is_text(), start, "only a string's length can be a range")?;
    while !is_end(input) && !input.starts_with(',') {
        rule(input, names, &mut field)?;
    }
    Ok((field, None))
}

fn layout(input: &mut &str, names: &PathMap) -> Parsed<Dimensions> {
    let start = *input;
    let mut spans = Vec::new();
    while symbol(input, "[") {
        spans.push(span(input, names)?);
        expect(input, "]")?;
    }
    Ok(match &spans[..] {
        [] => Dimensions::default(),
        [(min, max)] if min == max => Dimensions::Row(min.clone()),
        [(min, max)] => Dimensions::FreeRow(min.clone(), max.clone()),
        [rows, columns] if rows.0 == rows.1 && columns.0 == columns.1 => {
            Dimensions::Matrix(rows.0.clone(), columns.0.clone())
        }
        _ => return refuse(start, "expected `[N]` or `[N][M]`; use `repeat` for anything more"),
    })
}

fn edges(input: &mut &str, names: &PathMap) -> Parsed<Option<Edges>> {
    let mut rules = GraphRules::default();
    let (vertices, count) = if keyword(input, "tree") {
        expect(input, "(")?;
        let vertices = expr(input, names)?;
        expect(input, ")")?;
        rules.connected = true;
        (vertices.clone(), vertices.plus(-1))
    } else if keyword(input, "graph") {
        expect(input, "(")?;
        two_arguments(input, names)?
    } else {
        return Ok(None);
    };
    loop {
        let start = *input;
        match opt(name).parse_next(input)? {
            Some("connected") => rules.connected = true,
            Some("directed") => rules.directed = true,
            Some("acyclic") => (rules.directed, rules.acyclic) = (true, true),
            Some(_) => return refuse(start, "expected `connected`, `directed` or `acyclic`"),
            None => return Ok(Some(Edges { vertices, count, rules })),
        }
    }
}

fn values(input: &mut &str, names: &PathMap, field: &mut Field) -> Parsed<()> {
    let start = *input;
    if let Some(characters) = opt(quoted).parse_next(input)? {
        let alphabet = alphabet(characters, start)?;
        field.max = Expr::Number(alphabet.len() as Int - 1);
        field.kind = Kind::Character(alphabet);
        return Ok(());
    }
    let is_permutation = keyword(input, "permutation");
    if is_permutation || keyword(input, "parents") {
        let Dimensions::Row(length) = &field.layout else {
            return refuse(start, "this needs an array, as in `p[N]: permutation`");
        };
        (field.min, field.max) = (Expr::Number(1), length.clone());
        field.distinct = is_permutation;
        field.kind = if is_permutation { Kind::Integer } else { Kind::Parent };
        return Ok(());
    }
    let min = bound(input, names)?;
    require(symbol(input, ".."), input, "expected `..` and the greatest value")?;
    let max = bound(input, names)?;
    let decimals = min.1.max(max.1);
    (field.min, field.max) = (scale(min, decimals), scale(max, decimals));
    if decimals > 0 {
        field.kind = Kind::Real(decimals);
    }
    let is_empty = matches!((&field.min, &field.max), (Expr::Number(a), Expr::Number(b)) if a > b);
    require(!is_empty, start, "this range is empty: the least value comes first")
}

fn scale((bound, decimals): (Expr, u32), wanted: u32) -> Expr {
    match wanted - decimals {
        0 => bound,
        more => bound.apply(Operator::Multiply, Expr::Number(Int::pow(10, more))),
    }
}

fn alphabet(characters: &str, at: &str) -> Parsed<Vec<u8>> {
    let mut alphabet = Vec::new();
    let mut rest = characters.as_bytes();
    while !rest.is_empty() {
        rest = match *rest {
            [from, b'-', to, ..] if from.is_ascii_alphanumeric() && to.is_ascii_alphanumeric() => {
                let is_range = from <= to && (from..=to).all(|byte| byte.is_ascii_alphanumeric());
                require(is_range, at, "expected ranges such as a-z, A-Z or 0-9")?;
                alphabet.extend(from..=to);
                &rest[3..]
            }
            _ => {
                alphabet.push(rest[0]);
                &rest[1..]
            }
        };
    }
    // A dot is an empty cell in nearly every grid, so it is what shrinking should leave.
    alphabet.sort_by_key(|&byte| (byte != b'.', byte));
    alphabet.dedup();
    Ok(alphabet)
}

fn rule(input: &mut &str, names: &PathMap, field: &mut Field) -> Parsed<()> {
    let start = *input;
    let is_integer = field.kind == Kind::Integer;
    let is_free = matches!(field.layout, Dimensions::FreeRow(..));
    match opt(name).parse_next(input)? {
        Some(word @ ("odd" | "even")) => {
            require(is_integer, start, "only integers are odd or even")?;
            require(field.parity.is_none(), start, "say `odd` or `even` once")?;
            field.parity = Some(Int::from(word == "odd"));
        }
        Some(word @ ("distinct" | "sorted")) => {
            let is_several = !field.is_named() || field.names.len() > 1;
            require(is_several, start, "this needs an array or several names, as in `l r: 1..N`")?;
            require(field.kind != Kind::Parent, start, "`parents` takes no further rules")?;
            field.distinct |= word == "distinct";
            field.sorted |= word == "sorted";
        }
        Some("total") => {
            let has_total = is_free || is_integer && field.is_named();
            require(has_total, start, "only single integers and `s[1..N]` strings have a total")?;
            expect(input, "<=")?;
            field.total = Some(expr(input, names)?);
        }
        Some("with") => {
            require(field.is_text() && !is_free, start, "this needs a string or grid of set size")?;
            let (min, max) = span(input, names)?;
            let value = character(input, field)?;
            let is_new = field.quotas.iter().all(|quota| quota.value != value);
            require(is_new, start, "this character is counted already")?;
            field.quotas.push(Quota { value, min, max });
            let is_one_left = field.max != Expr::Number(field.quotas.len() as Int - 1);
            require(is_one_left, start, "leave one character uncounted, to fill the rest")?;
        }
        Some(word) => {
            let guess = nearest(word, RULES).unwrap_or_default();
            let word = visible(word);
            return refuse(start, format!("`{word}` is no rule; did you mean `{guess}` or `,`?"));
        }
        None => return refuse(start, "expected `,`, a rule such as `odd`, or the end of the line"),
    }
    let clashes = !field.quotas.is_empty() || field.total.is_some();
    let is_ordered = field.distinct || field.sorted;
    require(!(clashes && is_ordered), start, "`total` and `with` exclude `distinct` and `sorted`")
}

fn character(input: &mut &str, field: &Field) -> Parsed<Int> {
    let start = *input;
    if let (Kind::Character(alphabet), Some(text)) = (&field.kind, opt(quoted).parse_next(input)?)
        && let Some(place) = alphabet.iter().position(|&byte| [byte] == text.as_bytes())
    {
        return Ok(place as Int);
    }
    refuse(start, format!("expected one of the characters of `{}`, in quotes", field.names[0]))
}

/// `[I][J] = VALUE`, after the name of `field`.
pub fn pin(input: &mut &str, names: &PathMap, field: &Field) -> Parsed<Pin> {
    let start = *input;
    let can_pin = !(field.distinct || field.sorted || field.kind == Kind::Parent)
        && matches!(field.layout, Dimensions::Row(_) | Dimensions::Matrix(..));
    require(can_pin, start, "only a plain array, string or grid of set size has cells to pin")?;
    let mut indexes = Vec::new();
    for _ in field.dimensions() {
        expect(input, "[")?;
        indexes.push(expr(input, names)?);
        expect(input, "]")?;
    }
    expect(input, "=")?;
    let value = match field.kind {
        Kind::Character(_) => Expr::Number(character(input, field)?),
        Kind::Real(decimals) => {
            let value = bound(input, names)?;
            require(value.1 <= decimals, start, "the value has more decimals than the range")?;
            scale(value, decimals)
        }
        _ => expr(input, names)?,
    };
    Ok(Pin { indexes, value })
}
