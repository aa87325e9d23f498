//! One field of a line, such as `a[N]: 1..10^9 distinct`, and the pins that may follow it.

use winnow::{
    Parser,
    ascii::space0,
    combinator::{delimited, opt, repeat},
};

use super::{rule::rule, tokens::*};
use crate::{
    spec::{
        Int,
        expr::{Expr, Operator},
        syntax::{Dimensions, Field, GraphRules, Kind, Pattern, Pin, Syntax},
    },
    text::visible,
};

/// What `tree(N)` or `graph(N, M)` says.
pub struct Edges {
    pub vertices: Expr,
    pub count: Expr,
    pub rules: GraphRules,
}

/// What stands between two commas of a line.
pub struct Described {
    pub field: Field,
    pub edges: Option<Edges>,
    /// How many such strings stand on the line, for `w[N][1..9]`.
    pub times: Option<Expr>,
}

pub fn field(input: &mut &str, names: &Names, earlier: &Syntax) -> Parsed<Described> {
    let start = *input;
    let own: Vec<&str> = repeat(0.., name).parse_next(input)?;
    require(!own.is_empty(), input, "expected a name and its range, such as `N: 1..100`")?;
    let mut field = Field { names: own.into_iter().map(visible).collect(), ..Field::default() };
    let times;
    (field.layout, times) = layout(input, names)?;
    require(field.is_named() || field.names.len() == 1, start, "an array has one name")?;
    require(symbol(input, ":"), input, "expected `:` and a range, as in `N: 1..100`")?;

    if let Some(edges) = edges(input, names, &mut field)? {
        let is_pair = field.is_named() && field.names.len() == 2;
        require(is_pair, start, "an edge has two names, as in `u v: tree(N)`")?;
        (field.kind, field.min, field.max) = (Kind::Edge, Expr::Number(1), edges.vertices.clone());
        return Ok(Described { field, edges: Some(edges), times });
    }
    values(input, names, &mut field)?;
    let is_free = matches!(field.layout, Dimensions::FreeRow(..));
    require(!is_free || field.is_text(), start, "only a string's length can be a range")?;
    while !is_end(input) && !input.starts_with([',', '"']) {
        rule(input, names, earlier, &mut field)?;
    }
    let takes_line =
        field.space().is_some() && (!field.is_text() || times.is_some() || !is_end(input));
    require(!takes_line, start, "only a string at the end of its line may hold spaces")?;
    Ok(Described { field, edges: None, times })
}

fn layout(input: &mut &str, names: &Names) -> Parsed<(Dimensions, Option<Expr>)> {
    let start = *input;
    let mut spans = Vec::new();
    while symbol(input, "[") {
        spans.push(span(input, names)?);
        expect(input, "]")?;
    }
    let free = |(min, max): &(Expr, Expr)| Dimensions::FreeRow(min.clone(), max.clone());
    Ok(match &spans[..] {
        [] => (Dimensions::default(), None),
        [(min, max)] if min == max => (Dimensions::Row(min.clone()), None),
        [length] => (free(length), None),
        [rows, columns] if rows.0 == rows.1 && columns.0 == columns.1 => {
            (Dimensions::Matrix(rows.0.clone(), columns.0.clone()), None)
        }
        [times, length] if times.0 == times.1 => (free(length), Some(times.0.clone())),
        _ => return refuse(start, "expected `[N]` or `[N][M]`; use `repeat` for anything more"),
    })
}

/// `from 0` or `from 1`, after the word.
pub fn first_number(input: &mut &str, field: &mut Field) -> Parsed<()> {
    field.shift = if symbol(input, "0") { -1 } else { 0 };
    require(field.shift < 0 || symbol(input, "1"), input, "expected 0 or 1")
}

fn edges(input: &mut &str, names: &Names, field: &mut Field) -> Parsed<Option<Edges>> {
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
            Some("sorted") => field.sorted = true,
            Some("from") => first_number(input, field)?,
            Some(_) => {
                return refuse(
                    start,
                    "expected `connected`, `directed`, `acyclic`, `sorted` or `from 0`",
                );
            }
            // With the lesser vertex first, an edge has only one direction that it can take.
            None if field.sorted => {
                let rules = GraphRules { connected: rules.connected, ..GraphRules::default() };
                return Ok(Some(Edges { vertices, count, rules }));
            }
            None => return Ok(Some(Edges { vertices, count, rules })),
        }
    }
}

fn values(input: &mut &str, names: &Names, field: &mut Field) -> Parsed<()> {
    let start = *input;
    if let Some(words) = words(input)? {
        field.max = Expr::Number(words.len() as Int - 1);
        field.kind = Kind::Word(words);
        return Ok(());
    }
    if names.iter().all(|it| it.0 != "digits") && keyword(input, "digits") {
        let is_string = matches!(field.layout, Dimensions::Row(_) | Dimensions::FreeRow(..));
        require(is_string, start, "this needs a length, as in `n[1..1000]: digits`")?;
        (field.kind, field.max) = (Kind::Character(alphabet("0-9", start)?), Expr::Number(9));
        field.pattern = Some(Pattern::NoLeadingZero);
        return Ok(());
    }
    for (word, first) in [("visible", b'!'), ("printable", b' ')] {
        if names.iter().all(|it| it.0 != word) && keyword(input, word) {
            field.max = Expr::Number(Int::from(b'~' - first));
            field.kind = Kind::Character(simplest_first(Vec::from_iter(first..=b'~')));
            return Ok(());
        }
    }
    if let Some(characters) = opt(quoted).parse_next(input)? {
        let is_plain = characters.is_ascii() && !characters.trim().is_empty();
        require(is_plain, start, "expected ASCII characters between the quotes")?;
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

/// `"yes" | "no"`, or `1 | 2 | 5`.
fn words(input: &mut &str) -> Parsed<Option<Vec<String>>> {
    let start = *input;
    let mut words: Vec<String> = Vec::new();
    while let Some(word) = opt(word).parse_next(input)? {
        words.push(word.to_owned());
        if !symbol(input, "|") {
            break;
        }
    }
    if words.len() < 2 {
        *input = start;
        return Ok(None);
    }
    let is_own = |(at, word): (usize, &String)| {
        !word.is_empty() && !word.contains(' ') && !words[..at].contains(word)
    };
    require(
        words.iter().enumerate().all(is_own),
        start,
        "expected different words, with no spaces in them",
    )?;
    Ok(Some(words))
}

pub fn scale((bound, decimals): (Expr, u32), wanted: u32) -> Expr {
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
    Ok(simplest_first(alphabet))
}

fn simplest_first(mut alphabet: Vec<u8>) -> Vec<u8> {
    // A dot is an empty cell in nearly every grid, so it is what shrinking should leave.
    alphabet.sort_by_key(|&byte| (byte == b' ', byte != b'.', byte));
    alphabet.dedup();
    alphabet
}

/// One of a field's values, written out.
pub fn constant(input: &mut &str, field: &Field) -> Parsed<Int> {
    let start = *input;
    if field.kind == Kind::Integer {
        return match expr(input, &[])? {
            Expr::Number(number) => Ok(number),
            _ => refuse(start, "expected a number"),
        };
    }
    if let Kind::Word(words) = &field.kind {
        let word = opt(word).parse_next(input)?;
        let place = words.iter().position(|it| Some(it.as_str()) == word).map(|it| it as Int);
        return place.map_or_else(|| refuse(start, "expected one of its words"), Ok);
    }
    if let (Kind::Character(alphabet), Some(text)) = (&field.kind, opt(quoted).parse_next(input)?)
        && let Some(place) = alphabet.iter().position(|&byte| [byte] == text.as_bytes())
    {
        return Ok(place as Int);
    }
    refuse(start, format!("expected one of the characters of `{}`, in quotes", field.names[0]))
}

/// `[I][J] = VALUE`, after the name of `field`.
/// `[i][i]`, with a name that is not in use, is the diagonal.
pub fn pin(input: &mut &str, names: &Names, field: &mut Field) -> Parsed<()> {
    let start = *input;
    let can_pin =
        !(field.distinct || field.sorted || field.kind == Kind::Parent || field.across.unique)
            && field.sum.is_none()
            && field.some.is_none()
            && field.compared.is_none()
            && matches!(field.layout, Dimensions::Row(_) | Dimensions::Matrix(..));
    require(can_pin, start, "only a plain array, string or grid of set size has cells to pin")?;
    let index = || delimited(('[', space0), name, (']', space0));
    let is_new =
        |(row, column): &(&str, &str)| row == column && names.iter().all(|it| it.0 != *row);
    let is_diagonal = opt((index(), index()).verify(is_new)).parse_next(input)?.is_some();
    require(
        !is_diagonal || is_square(field) && field.quotas.is_empty(),
        start,
        "this needs a square matrix with no `with`",
    )?;
    require(
        is_diagonal || field.pattern.is_none(),
        start,
        "its rule leaves no single cell to pin",
    )?;
    let mut indexes = Vec::new();
    for _ in field.dimensions().iter().filter(|_| !is_diagonal) {
        expect(input, "[")?;
        indexes.push(expr(input, names)?);
        expect(input, "]")?;
    }
    expect(input, "=")?;
    let value = match field.kind {
        Kind::Character(_) | Kind::Word(_) => Expr::Number(constant(input, field)?),
        Kind::Real(decimals) => {
            let value = bound(input, names)?;
            require(value.1 <= decimals, start, "the value has more decimals than the range")?;
            scale(value, decimals)
        }
        _ => expr(input, names)?,
    };
    match is_diagonal {
        true => field.diagonal = Some(value),
        false => field.pins.push(Pin { indexes, value }),
    }
    Ok(())
}

pub fn is_square(field: &Field) -> bool {
    matches!(&field.layout, Dimensions::Matrix(rows, columns) if rows == columns)
}
