//! What a spec says without saying it: which values are sizes, and which bounds later lines imply.

use crate::spec::{
    Int,
    expr::{Expr, Operator::*},
    syntax::{Dimensions, Field, Item, Kind, Part, Syntax, fields_of, lines_of},
};

pub fn infer(syntax: &mut Syntax) {
    // Backward, since a value that bounds a size is a size too.
    for id in (0..syntax.fields.len()).rev() {
        (syntax.fields[id].is_size, syntax.fields[id].is_used) = role(syntax, id);
    }
    for repeat in &syntax.repeats {
        let first = fields_of(&repeat.body).next().map(|id| syntax.fields[id].max.clone());
        let Expr::Value(slot) = repeat.count else { continue };
        if let Some(count) = syntax.fields.iter_mut().find(|it| it.slots() == (slot..slot + 1)) {
            count.vertices = first.filter(|it| matches!(it, &Expr::Value(other) if other < slot));
        }
    }
    for id in 0..syntax.fields.len() {
        let Some(of) = syntax.fields[id].total.clone().and_then(|it| it.of) else { continue };
        for factor in syntax.fields[..id].iter_mut().filter(|it| it.total.is_none()) {
            if factor.slots().len() == 1 && of.mentions(&|slot| slot == factor.slots().start) {
                factor.adds_to = Some(id);
            }
        }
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
        is_used |= [&later.min, &later.max].into_iter().chain(&later.except).any(uses)
            || later.total.iter().any(|total| uses(&total.most) || total.of.iter().any(uses))
            || later.across.per.is_some_and(|slot| slots.contains(&slot))
            || later.sum.iter().any(|sum| uses(&sum.1))
            || later.some.iter().any(|class| uses(&class.min) || uses(&class.max))
            || later.quotas.iter().any(|quota| uses(&quota.min) || uses(&quota.max))
            || later.pins.iter().flat_map(|pin| &pin.indexes).any(uses);
    }
    (is_size && syntax.fields[id].kind != Kind::Edge, is_size || is_used)
}

fn share_repeated_line(syntax: &Syntax, first: usize, second: usize) -> bool {
    let mut lines = syntax.repeats.iter().flat_map(|repeat| lines_of(&repeat.body));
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
                let most = total.most.clone().apply(Divide, least.clone());
                bounds.push((repeat.count.clone(), Expr::Number(0), most));
            }
            if field.across.unique {
                let is_key =
                    |it: &&Field| field.across.per.is_some_and(|per| it.slots().contains(&per));
                let keys = syntax.fields.iter().find(is_key).map_or(Expr::Number(1), choices);
                let most = different_rounds(field).apply(Multiply, keys);
                bounds.push((repeat.count.clone(), Expr::Number(0), most));
            }
        }
    }
    for field in &syntax.fields {
        let Dimensions::Row(length) = &field.layout else { continue };
        if field.distinct {
            bounds.push((length.clone(), Expr::Number(0), choices(field)));
        }
        if let (Some((_, most)), Expr::Number(1..)) = (&field.sum, &field.min) {
            bounds.push((
                length.clone(),
                Expr::Number(0),
                most.clone().apply(Divide, field.min.clone()),
            ));
        }
    }
    bounds
}

fn choices(field: &Field) -> Expr {
    let choices = field.max.clone().apply(Subtract, field.min.clone()).plus(1);
    if field.parity.is_some() { choices.plus(1).apply(Divide, Expr::Number(2)) } else { choices }
}

/// About how many different rounds a field allows. A little too few does no harm.
fn different_rounds(field: &Field) -> Expr {
    let length = match &field.layout {
        Dimensions::Row(length) | Dimensions::FreeRow(_, length) => length.clone(),
        _ => Expr::Number(field.names.len() as Int),
    };
    let choices = choices(field);
    if !field.distinct && !field.sorted {
        return choices.apply(Power, length);
    }
    let pairs =
        choices.clone().apply(Multiply, choices.clone().plus(-1)).apply(Divide, Expr::Number(2));
    if length == Expr::Number(2) { pairs } else { choices }
}
