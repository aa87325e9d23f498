//! Whether the lines of a block are the edges of a tree or a graph.

use super::{
    draft::{Field, Values},
    layout::Count,
    observed::{Evidence, Observed, Value, different, runs},
};
use crate::spec::{
    Int,
    graph::{Edge, Graph},
    syntax::GraphRules,
};

/// The field has no name yet. `written` is the block's `count` as the spec spells it.
pub fn graph(
    lines: &[Observed<'_>],
    count: Count,
    written: &str,
    scope: &[Value],
    evidence: &mut Evidence,
) -> Option<Field> {
    let first = lines
        .iter()
        .flat_map(|it| it.integers().take(2))
        .min()
        .filter(|it| (0..=1).contains(it))?;
    let may_be_vertices = |&at: &usize| {
        let is_plain =
            count.uses().all(|it| it != at) || matches!(count, Count::Linear(_, 1, ..=0));
        scope[at].is_size && scope[at].name != "T" && is_plain
    };
    let (at, graphs) = (0..scope.len()).filter(may_be_vertices).find_map(|at| {
        Some((at, runs(lines).map(|run| edges(run, at, first)).collect::<Option<Vec<_>>>()?))
    })?;
    let all = |rules: GraphRules| {
        graphs.iter().all(|(vertices, edges)| {
            Graph::new(*vertices, edges.len() as Int, rules).is_ok_and(|graph| {
                different(edges.iter().map(|&it| graph.key(it))).len() == edges.len()
                    && graph.check(edges).is_ok()
            })
        })
    };
    let (simple, two_way) =
        (GraphRules::default(), GraphRules { directed: true, ..GraphRules::default() });
    let is_directed = !all(simple);
    let base = if is_directed { all(two_way).then_some(two_way)? } else { simple };
    let is_connected = all(GraphRules { connected: true, ..base });
    let (vertices, edges) = (&scope[at].name, lines.len() as f64);
    let is_tree = is_connected && count == Count::Linear(at, 1, -1);
    evidence
        .believes(if is_tree {
            8.0
        } else if count.uses().any(|it| it == at) {
            0.2 * edges
        } else {
            3.0 + 0.5 * edges
        })
        .then_some(())?;
    // It explains two columns at once.
    evidence.bits += if is_tree || count.uses().all(|it| it != at) { 16.0 } else { 0.0 };

    let cycles: Int =
        graphs.iter().map(|(vertices, edges)| (edges.len() as Int - vertices + 1).max(0)).sum();
    let is_sorted = graphs.iter().flat_map(|it| &it.1).all(|(from, to)| from < to);
    let is_acyclic = !is_tree && !is_directed && all(GraphRules { acyclic: true, ..two_way });
    let rules = [
        (
            "connected",
            !is_tree && is_connected && evidence.believes(2.5 + 0.5 * graphs.len() as f64),
        ),
        ("directed", is_directed),
        // People tend to write an edge with its lesser end first, whatever the problem asks.
        ("sorted", is_sorted && evidence.believes(1.2 + 0.17 * edges)),
        ("acyclic", !is_sorted && is_acyclic && evidence.believes(1.0 + 0.6 * cycles as f64)),
        ("from 0", first == 0),
    ];
    let rules = rules.into_iter().filter(|it| it.1).map(|it| it.0.to_owned()).collect();
    let kind =
        if is_tree { format!("tree({vertices})") } else { format!("graph({vertices}, {written})") };
    Some(Field { rules, ..Field::new(String::new(), Values::Written(kind)) })
}

/// The number of vertices, which is the value `at` in scope, and the edges. None if there is a loop.
fn edges(run: &[Observed<'_>], at: usize, first: Int) -> Option<(Int, Vec<Edge>)> {
    let vertices = run[0].scope[at].filter(|&it| it <= 1_000_000)?;
    let end = |line: &Observed<'_>, column: usize| {
        Some(line.cells[column].integer()? - first)
            .filter(|it| (0..vertices).contains(it))
            .map(|it| it as usize)
    };
    let edge = |line| Some((end(line, 0)?, end(line, 1)?)).filter(|(from, to)| from != to);
    Some((vertices, run.iter().map(edge).collect::<Option<_>>()?))
}
