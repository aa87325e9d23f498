//! What a spec says without saying it: which values are sizes, and which bounds later lines imply.

use crate::spec::{
    expr::{Expr, Operator::*},
    syntax::{Dimensions, Item, Kind, Part, Syntax},
};

pub fn infer(syntax: &mut Syntax) {
    // Backward, since a value that bounds a size is a size too.
    for id in (0..syntax.fields.len()).rev() {
        (syntax.fields[id].is_size, syntax.fields[id].is_used) = role(syntax, id);
    }
    for (size, min, max) in implied_bounds(syntax) {
        let Expr::Value(slot) = size else { continue };
        let is_known = |bound: &Expr| !bound.mentions(&|other| other >= slot);
        let field = syntax.fields.iter_mut().find(|field| field.slots() == (slot..slot + 1));
        if let Some(field) = field.filter(|_| is_known(&min) && is_known(&max)) {
            let is_idle = matches!(
                (&min, &max, &field.max),
                (Expr::Number(0), Expr::Number(most), Expr::Number(own)) if own <= most
            );
            field.implied.extend((!is_idle).then_some((min, max)));
        }
    }
}

/// Whether a field is a size, and whether it is used at all.
fn role(syntax: &Syntax, id: usize) -> (bool, bool) {
    let slots = syntax.fields[id].slots();
    let uses = |expr: &Expr| expr.mentions(&|slot| slots.contains(&slot));
    let mut is_size = syntax.repeats.iter().any(|repeat| uses(&repeat.count));
    let mut is_used = false;
    for later in &syntax.fields[id + 1..] {
        // N is a size in `K: 1..N*N`, but r is none in the query `r: 1..N, l: 1..r`.
        is_size |= later.dimensions().into_iter().any(uses)
            || uses(&later.max) && (later.is_size || !share_repeated_line(syntax, id, later.id));
        is_used |= [&later.min, &later.max].into_iter().chain(&later.total).any(uses)
            || later.quotas.iter().any(|quota| uses(&quota.min) || uses(&quota.max))
            || later.pins.iter().flat_map(|pin| &pin.indexes).any(uses);
    }
    (is_size && syntax.fields[id].kind != Kind::Edge, is_size || is_used)
}

fn share_repeated_line(syntax: &Syntax, first: usize, second: usize) -> bool {
    let items = syntax.repeats.iter().flat_map(|repeat| &repeat.body);
    let mut lines = items.flat_map(|item| match item {
        Item::Line(line) => std::slice::from_ref(line),
        Item::OneOf(lines) => lines,
        Item::Repeat(_) => &[],
    });
    let has =
        |line: &[Part], id| line.iter().any(|part| matches!(part, Part::Field(f) if *f == id));
    lines.any(|line| has(line, first) && has(line, second))
}

/// Each size with the least and the most that its graph, distinct array or total can take.
fn implied_bounds(syntax: &Syntax) -> Vec<(Expr, Expr, Expr)> {
    let mut bounds = Vec::new();
    for repeat in &syntax.repeats {
        let Some((vertices, rules)) = &repeat.graph else { continue };
        let others = vertices.clone().plus(-1);
        let ways = if rules.directed && !rules.acyclic { 1 } else { 2 };
        let pairs = vertices.clone().apply(Multiply, others.clone());
        let min = if rules.connected { others } else { Expr::Number(0) };
        bounds.push((repeat.count.clone(), min, pairs.apply(Divide, Expr::Number(ways))));
    }
    for repeat in &syntax.repeats {
        let lines = repeat.body.iter().filter_map(|item| match item {
            Item::Line(line) => Some(line),
            _ => None,
        });
        for part in lines.flatten() {
            let Part::Field(id) = part else { continue };
            let field = &syntax.fields[*id];
            let least =
                if let Dimensions::FreeRow(least, _) = &field.layout { least } else { &field.min };
            if let (Some(total), Expr::Number(1..)) = (&field.total, least) {
                let most = total.clone().apply(Divide, least.clone());
                bounds.push((repeat.count.clone(), Expr::Number(0), most));
            }
        }
    }
    for field in syntax.fields.iter().filter(|field| field.distinct) {
        let Dimensions::Row(length) = &field.layout else { continue };
        let mut choices = field.max.clone().apply(Subtract, field.min.clone()).plus(1);
        if field.parity.is_some() {
            choices = choices.plus(1).apply(Divide, Expr::Number(2));
        }
        bounds.push((length.clone(), Expr::Number(0), choices));
    }
    bounds
}
