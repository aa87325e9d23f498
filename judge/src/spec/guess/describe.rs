//! From a layout and the lines that it reads to a draft, node by node.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::{
    Width,
    draft::{Draft, Field, Line},
    edges,
    input::{Input, Token},
    layout::{Count, Cursor, Node, Rounds, Visitor},
    numbers,
    observed::{Evidence, Observed, Value, runs},
    pairs,
    ranges::{Place, round_up},
    rules, words,
};
use crate::spec::Int;

/// The lines that each node has read, by its address.
#[derive(Default)]
pub struct Lines<'a>(HashMap<*const Node, Vec<Observed<'a>>>);

impl<'a> Visitor<'a> for Lines<'a> {
    fn visit(&mut self, node: &Node, cursor: &Cursor<'a>) {
        let observed = Observed {
            cells: cursor.tokens().unwrap_or_default().to_vec(),
            scope: cursor.values.clone(),
            round: None,
        };
        self.0.entry(node).or_default().push(observed);
    }
}

struct Describer<'a, 'e> {
    lines: &'a Lines<'a>,
    first: &'a Input<'a>,
    evidence: &'e mut Evidence,
    draft: Draft,
    scope: Vec<Value>,
    /// The place in the scope of the round of each block that is open.
    rounds: Vec<usize>,
    taken: HashSet<String>,
}

/// None if some line is past describing.
pub fn describe(layout: &[Node], inputs: &[&Input<'_>], evidence: &mut Evidence) -> Option<Draft> {
    let mut lines = Lines::default();
    for input in inputs {
        let mut cursor = Cursor::new(input);
        cursor.read(layout, &mut lines).filter(|()| cursor.is_at_end())?;
    }
    let (draft, scope, rounds, taken) = Default::default();

    let mut describer =
        Describer { lines: &lines, first: inputs[0], evidence, draft, scope, rounds, taken };
    describer.block(layout)?;
    Some(describer.draft)
}

/// Whether any of the nodes counts by this value.
fn counts(nodes: &[Node], at: usize) -> Option<Count> {
    nodes.iter().find_map(|node| match node {
        Node::Line(_, Some(count)) | Node::Repeat(Rounds::Counted(count), _)
            if count.uses().any(|it| it == at) =>
        {
            Some(*count)
        }
        Node::Repeat(_, body) => counts(body, at),
        _ => None,
    })
}

impl<'a> Describer<'a, '_> {
    fn block(&mut self, nodes: &[Node]) -> Option<()> {
        for (at, node) in nodes.iter().enumerate() {
            let lines = self.lines_of(node)?;
            match node {
                &Node::Line(singles, array) => {
                    let mut fields = self.singles(&lines, 0..singles, &nodes[at..])?;
                    if let Some(count) = array {
                        let arrays =
                            lines.iter().map(|it| it.part(singles..it.cells.len(), singles));
                        fields.push(self.array(&arrays.collect::<Vec<_>>(), &[self.count(count)])?);
                    }
                    self.push(None, fields);
                }
                Node::Kinds => self.kinds(&lines)?,
                Node::Text => {
                    let field = words::text(self.name("s t"), &lines, self.evidence)?;
                    self.push(None, vec![field]);
                }
                Node::Repeat(rounds, body) => self.repeat(rounds, body)?,
            }
        }
        Some(())
    }

    fn lines_of(&self, node: &Node) -> Option<Vec<Observed<'a>>> {
        let mut lines = self.lines.0.get(&(node as *const _))?.clone();
        lines.iter_mut().for_each(|it| {
            it.round = self.rounds.last().and_then(|&at| it.scope.get(at).copied()?)
        });
        Some(lines)
    }

    fn push(&mut self, start: Option<String>, fields: Vec<Field>) {
        self.draft.0.push(Line { depth: self.rounds.len(), start, fields });
    }

    /// The first of the names that is free.
    fn name(&mut self, names: &str) -> String {
        let numbered = (2..).map(|number| format!("{}{number}", &names[..1]));
        let mut names = names.split(' ').map(str::to_owned).chain(numbered);
        names.find(|name| self.taken.insert(name.clone())).unwrap_or_default()
    }

    fn count(&self, count: Count) -> String {
        let name = |at: usize| &self.scope[at].name;
        let plus = |plus: Int| if plus == 0 { String::new() } else { format!("{plus:+}") };
        match count {
            Count::Fixed(count) => count.to_string(),
            Count::Linear(at, 1, more) => format!("{}{}", name(at), plus(more)),
            Count::Linear(at, times, more) => format!("{times}*{}{}", name(at), plus(more)),
            Count::Sum(first, second) => format!("{}+{}", name(first), name(second)),
            Count::Difference(first, second, more) => {
                format!("{}-{}{}", name(first), name(second), plus(more))
            }
            Count::Product(first, second) => format!("{}*{}", name(first), name(second)),
            Count::PowerOfTwo(at, more) => format!("2^{}{}", name(at), plus(more)),
        }
    }

    /// The values in these columns, which enter the scope. `later` starts with their own node.
    fn singles(
        &mut self,
        lines: &[Observed<'a>],
        columns: std::ops::Range<usize>,
        later: &[Node],
    ) -> Option<Vec<Field>> {
        let (mut fields, line_start) = (Vec::<Field>::new(), self.scope.len());
        for column in columns.clone() {
            let cells: Vec<_> =
                lines.iter().map(|it| it.part(column..column + 1, column)).collect();
            let at = self.scope.len();
            let count = counts(later, at);
            let is_number = count.is_some() || words::are_numbers(&cells, &self.scope);
            let is_tests = |node: &Node| matches!(node, Node::Repeat(Rounds::Counted(it), body) if Some(*it) == count && body.len() > 1);
            let is_size = count.is_some()
                || is_number
                    && (self.bounds_later_values(lines, column, later)
                        || later.get(1..).is_some_and(|it| self.is_later_length(at, it)));
            let name = self.name(match () {
                _ if !is_number => "s t",
                _ if at == 0 && columns.len() == 1 && later.iter().any(is_tests) => "T",
                _ if is_size => "N M K Q L",
                _ if self.rounds.is_empty() => "A B C D E F G H",
                _ => "x y z w p q",
            });
            let field = if is_number {
                let has_tree = later.iter().any(|it| matches!(it, Node::Repeat(Rounds::Counted(Count::Linear(of, 1, -1)), _) if *of == at));
                let place = Place {
                    scope: &self.scope,
                    line_start,
                    is_size,
                    count,
                    has_tree,
                    width: columns.len(),
                };
                numbers::single(name.clone(), &cells, place, self.evidence)?
            } else {
                words::single(name.clone(), &cells, &self.scope, self.evidence)?
            };
            let is_integer = is_number && cells.iter().all(|it| it.cells[0].integer().is_some());
            // One word alone shows too little for a wider guess to be bound by its length.
            let has_length = field.name.contains("..")
                && cells.iter().all(|it| !it.cells[0].is_number())
                && (cells.len() > 1 || self.evidence.width == Width::Narrow);
            self.scope.push(match has_length {
                true => Value {
                    name: format!("|{name}|"),
                    is_integer: true,
                    is_size: true,
                    is_round: false,
                },
                false => Value { name, is_integer, is_size, is_round: false },
            });
            fields.push(field);
        }
        Some(pairs::tie(fields, lines, columns.start, self.evidence))
    }

    /// Whether it counts nothing, but is the N of `N M` above M lines of pairs up to N.
    fn bounds_later_values(&self, lines: &[Observed<'a>], column: usize, later: &[Node]) -> bool {
        let at = self.scope.len();
        let first_lines = later
            .iter()
            .filter_map(|node| if let Node::Repeat(_, body) = node { body.first() } else { None });
        let is_bounded = |node: &Node| {
            let is_within = |it: &Observed<'_>| {
                it.cells.len() > 1
                    && it.cells[..2].iter().all(|cell| {
                        cell.integer().is_some_and(|cell| cell >= 0 && Some(cell) <= it.scope[at])
                    })
            };
            matches!(node, Node::Line(2.., None))
                && self.lines.0.get(&(node as *const _)).is_some_and(|it| it.iter().all(is_within))
        };
        column == 0
            && lines.iter().all(|it| it.cells[0].integer().is_some_and(|it| it <= 100_000))
            && first_lines.take(1).any(is_bounded)
    }

    /// Whether the value is the length of a string below it.
    fn is_later_length(&self, at: usize, later: &[Node]) -> bool {
        later.iter().any(|node| match (node, self.lines.0.get(&(node as *const _))) {
            (Node::Repeat(_, body), _) => self.is_later_length(at, body),
            (Node::Line(1, None), Some(lines)) => {
                lines.iter().all(|it| it.scope[at] == Some(it.cells[0].text.len() as Int))
                    && lines.iter().any(|it| it.cells[0].text.len() > 2 || !it.cells[0].is_number())
            }
            _ => false,
        })
    }

    /// A row, or with two sizes a matrix.
    fn array(&mut self, arrays: &[Observed<'a>], sizes: &[String]) -> Option<Field> {
        let shape: String = sizes.iter().map(|size| format!("[{size}]")).collect();
        if words::are_numbers(arrays, &self.scope) {
            numbers::array(self.name("a b c d") + &shape, arrays, sizes, &self.scope, self.evidence)
        } else {
            words::array(self.name("w v") + &shape, arrays, sizes.len(), self.evidence)
        }
    }

    fn kinds(&mut self, lines: &[Observed<'a>]) -> Option<()> {
        let mut kinds = BTreeMap::<_, Vec<_>>::new();
        lines.iter().for_each(|line| {
            kinds
                .entry(line.cells[0].text)
                .or_default()
                .push(Observed { round: None, ..line.clone() })
        });
        self.push(Some("one of:".to_owned()), Vec::new());
        let (scope, taken) = (self.scope.len(), self.taken.clone());
        for (_, lines) in kinds {
            // The word takes a place in the scope, as any first value of a line does.
            self.scope.push(Value::default());
            let fields = self.singles(&lines, 1..lines[0].cells.len(), &[])?;
            self.draft.0.push(Line {
                depth: self.rounds.len() + 1,
                start: Some(words::quoted(lines[0].cells[0])?),
                fields,
            });
            self.scope.truncate(scope);
            self.taken.clone_from(&taken);
        }
        Some(())
    }

    fn repeat(&mut self, rounds: &Rounds, body: &[Node]) -> Option<()> {
        let (scope, header) = (self.scope.len(), self.draft.0.len());
        let count = match rounds {
            Rounds::Counted(count) => self.count(*count),
            Rounds::UntilEnd => format!("{} until end", self.open_count(&body[0])?),
            Rounds::UntilSentinel => {
                let words: Vec<_> = self.first.sentinel()?.iter().map(|it| it.text).collect();
                format!("{} until \"{}\"", self.open_count(&body[0])?, words.join(" "))
            }
        };

        let name = self.name("i j k");
        self.push(Some(format!("repeat {count}:")), Vec::new());
        self.scope.push(Value {
            name: name.clone(),
            is_integer: true,
            is_size: false,
            is_round: true,
        });
        self.rounds.push(scope);
        let kinds = match body {
            [only @ Node::Line(2.., None)] => {
                self.lines_of(only).filter(|it| words::start_with_kinds(it))
            }
            _ => None,
        };
        // Edges from the vertices 1 and 2 alone would be odd, except in a small tree.
        let may_be_edges = count.ends_with("-1")
            || kinds.as_ref().is_none_or(|it| it.iter().any(|it| it.cells[0].text == "3"));
        let whole = match (rounds, body) {
            (Rounds::Counted(counted), [only]) if may_be_edges => {
                self.whole_block(*counted, &count, only)?
            }
            _ => None,
        };
        match whole {
            Some(fields) => {
                self.draft.0[header] = Line { depth: self.rounds.len() - 1, start: None, fields }
            }
            None if let Some(lines) = kinds => self.kinds(&lines)?,
            None => self.block(body)?,
        }
        let text = Draft(self.draft.0[header + 1..].to_vec()).to_string();
        if text.split(|it: char| !it.is_alphanumeric() && it != '"').any(|word| word == name) {
            self.draft.0[header].start = Some(format!("repeat {count} as {name}:"));
        }
        self.rounds.pop();
        self.scope.truncate(scope);
        self.taken.remove(&name);
        Some(())
    }

    /// The range of rounds of a block that nothing counts.
    fn open_count(&self, first: &Node) -> Option<String> {
        let scope = self.scope.len();
        let numbers =
            self.lines.0.get(&(first as *const _))?.iter().filter_map(|it| it.scope[scope]);
        let most = numbers.max()?.max(2);
        Some(format!(
            "1..{}",
            if self.evidence.width == Width::Narrow { most } else { round_up(most.max(10)) }
        ))
    }

    /// A block of one line may be a matrix, a grid or a graph, which are written without `repeat`.
    fn whole_block(
        &mut self,
        counted: Count,
        count: &str,
        only: &Node,
    ) -> Option<Option<Vec<Field>>> {
        let (lines, round) = (self.lines_of(only)?, self.scope.len() - 1);
        let joined = || -> Vec<_> {
            let join = |run: &[Observed<'a>]| Observed {
                cells: run.iter().flat_map(|it| it.cells.clone()).collect(),
                round: None,
                ..run[0].clone()
            };
            runs(&lines).map(join).collect()
        };

        Some(match *only {
            // A matrix has no rule for each of its rows.
            Node::Line(0, Some(_)) if rules::are_permutations(&lines) => None,
            Node::Line(0, Some(columns)) if columns.uses().all(|at| at != round) => {
                let (matrices, sizes) = (joined(), [count.to_owned(), self.count(columns)]);
                Some(vec![self.array(&matrices, &sizes)?])
            }
            Node::Line(1, None) if !words::are_numbers(&lines, &self.scope) => {
                let columns = words::length(&lines, &self.scope[..round], Some(counted));
                let columns = columns
                    .filter(|it| it.parse::<usize>().is_err() || !words::are_choices(&lines));
                match columns {
                    Some(columns) => Some(vec![words::grid(
                        self.name("g h"),
                        &[count.to_owned(), columns],
                        &joined(),
                        self.evidence,
                    )?]),
                    None => None,
                }
            }
            Node::Line(singles @ 2.., None)
                if let Some(graph) =
                    edges::graph(&lines, counted, count, &self.scope[..round], self.evidence) =>
            {
                let names = [self.name("u"), self.name("v")];
                let mut fields = vec![Field { name: names.join(" "), ..graph }];
                self.scope.extend([Value::default(), Value::default()]);
                let lines: Vec<_> =
                    lines.into_iter().map(|it| Observed { round: None, ..it }).collect();
                // An edge's line cannot name its round.
                self.scope[round].is_integer = false;
                fields.extend(self.singles(&lines, 2..singles, &[])?);
                names.iter().for_each(|name| _ = self.taken.remove(name));
                Some(fields)
            }
            _ => None,
        })
    }
}

impl Observed<'_> {
    /// These cells, with the first `singles` of the line in scope.
    fn part(&self, cells: std::ops::Range<usize>, singles: usize) -> Self {
        let scope =
            self.scope.iter().copied().chain(self.cells[..singles].iter().map(Token::measure));
        Self { cells: self.cells[cells].to_vec(), scope: scope.collect(), round: self.round }
    }
}
