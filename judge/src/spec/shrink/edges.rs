//! Shrinks graphs in ways that keep them simple and connected.

use std::{collections::HashSet, ops::Range};

use super::TapeSearch;
use crate::spec::{
    Int,
    expr::Expr,
    graph::{Components, Edge, Graph},
    syntax::Syntax,
    tape::{Keep, Piece, Tape, play},
};

#[derive(Clone, Copy, PartialEq)]
enum Way {
    /// Merges the ends of each edge.
    Contract,
    /// Removes the edges, except those that hold a connected graph together.
    Remove,
    /// Removes the edges, and the vertices that are left without any.
    Prune,
}

/// Shrinks the first graph after a place on the tape.
pub fn shrink_graph(search: &mut TapeSearch, syntax: &Syntax, after: usize) {
    let find = |tape: &Tape| {
        tape.iter().enumerate().skip(after).find_map(|(at, piece)| match piece {
            Piece::Graph(graph) => Some((at, *graph)),
            _ => None,
        })
    };
    let count = |tape: &Tape| find(tape).map_or(0, |(_, graph)| graph.edges);
    search.sweep(count, &[Way::Prune, Way::Contract, Way::Remove], |tape, run, way| {
        play(syntax, &edit(syntax, tape, find(tape)?, run, way)?, Keep::Value)
    });
}

fn edit(
    syntax: &Syntax,
    tape: &Tape,
    (at, graph): (usize, Graph),
    run: Range<usize>,
    way: Way,
) -> Option<Tape> {
    let Piece::Round(id) = tape[at + 1] else { return None };
    let end = at + tape[at..].iter().position(|piece| matches!(piece, Piece::End(_)))?;
    let rounds = tape[at + 1..end].chunks((end - at - 1) / graph.edges);
    let ends = |round: &[Piece]| match &round[1] {
        Piece::Table(table) => Some((table.cells[0] as usize - 1, table.cells[1] as usize - 1)),
        _ => None,
    };
    let edges: Vec<Edge> = rounds.clone().map(ends).collect::<Option<_>>()?;
    let (labels, kept) = reshape(graph, &edges, run, way);

    let mut edited = tape[..=at].to_vec();
    let repeat = &syntax.repeats[id];
    let vertices = &repeat.graph.as_ref()?.0;
    let own = set(syntax, &mut edited, vertices, labels.iter().max()? + 1);
    set(syntax, &mut edited, &repeat.count, kept.iter().filter(|&&kept| kept).count());
    edited.extend(rounds.zip(kept).filter(|round| round.1).flat_map(|round| round.0).cloned());
    edited.extend_from_slice(&tape[end..]);

    // The edges, and anything else that names a vertex, get the new numbers.
    for piece in &mut edited[own.map_or(at, |own| own.0 + 1)..] {
        let Piece::Table(table) = piece else { continue };
        if own.is_some_and(|own| own.1 == table.field) {
            break;
        }
        if syntax.fields[table.field].max == *vertices && !syntax.fields[table.field].is_size {
            for cell in &mut table.cells {
                let label = usize::try_from(*cell - 1).ok().and_then(|vertex| labels.get(vertex));
                *cell = label.map_or(*cell, |&label| label as Int + 1);
            }
        }
    }
    Some(edited)
}

/// The new number of each vertex, and whether each edge stays.
fn reshape(graph: Graph, edges: &[Edge], run: Range<usize>, way: Way) -> (Vec<usize>, Vec<bool>) {
    let mut kept: Vec<bool> = (0..edges.len()).map(|edge| !run.contains(&edge)).collect();
    let others = || edges[..run.start].iter().chain(&edges[run.end..]);
    let mut merged = Components::new(graph.vertices);
    match way {
        Way::Contract => edges[run.clone()].iter().for_each(|&edge| _ = merged.join(edge)),
        Way::Remove if graph.rules.connected => {
            let mut parts = Components::new(graph.vertices);
            others().for_each(|&edge| _ = parts.join(edge));
            run.clone().for_each(|edge| kept[edge] = parts.join(edges[edge]));
        }
        Way::Remove => {}
        Way::Prune => {
            let used: HashSet<usize> = others().flat_map(|&(from, to)| [from, to]).collect();
            let anchor = used.iter().copied().min().unwrap_or(0);
            let unused = (0..graph.vertices).filter(|vertex| !used.contains(vertex));
            unused.for_each(|vertex| _ = merged.join((anchor, vertex)));
        }
    }
    let (mut labels, mut fresh) = (Vec::new(), 0..);
    for vertex in 0..graph.vertices {
        let label = labels.get(merged.root(vertex)).copied();
        labels.extend(label.or_else(|| fresh.next()));
    }
    let mut taken = HashSet::new();
    for (kept, &(from, to)) in kept.iter_mut().zip(edges).filter(|edge| *edge.0) {
        *kept = labels[from] != labels[to] && taken.insert(graph.key((labels[from], labels[to])));
    }
    (labels, kept)
}

/// Sets the latest value of `size`, if that is a plain name. Returns its place and its field.
fn set(syntax: &Syntax, tape: &mut Tape, size: &Expr, value: usize) -> Option<(usize, usize)> {
    let Expr::Value(slot) = size else { return None };
    tape.iter_mut().enumerate().rev().find_map(|(at, piece)| {
        let Piece::Table(table) = piece else { return None };
        let cell = syntax.fields[table.field].slots().position(|other| other == *slot)?;
        table.cells[cell] = value as Int;
        Some((at, table.field))
    })
}
