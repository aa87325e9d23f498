//! Simple graphs: checking one edge by edge, and making one up. Vertices are counted from 0 here.

use std::collections::HashSet;

use super::{Int, rng::Rng, syntax::GraphRules};

pub type Edge = (usize, usize);

#[derive(Clone, Copy, Debug)]
pub struct Graph {
    pub vertices: usize,
    pub edges: usize,
    pub rules: GraphRules,
}

/// The tree that a connected graph is built around.
#[derive(Clone, Copy, Debug)]
pub enum Skeleton {
    Random,
    Path,
    Star,
    Binary,
    Deep,
    /// Each of these has further edges of its own, as far as there are edges to spare.
    Grid,
    Cycle,
    Clique,
    /// A path whose vertices are numbered in their order, with only short cuts.
    Chain,
}

impl Skeleton {
    pub fn parent(self, child: usize, vertices: usize, rng: &mut Rng) -> usize {
        match self {
            Self::Random => rng.below(child),
            Self::Star => 0,
            Self::Binary => (child - 1) / 2,
            Self::Deep => child - 1 - rng.below(child.min(3)),
            Self::Grid if child.is_multiple_of(vertices.isqrt()) => child - vertices.isqrt(),
            Self::Path | Self::Grid | Self::Cycle | Self::Clique | Self::Chain => child - 1,
        }
    }

    fn further_edges(self, vertices: usize) -> Box<dyn Iterator<Item = Edge>> {
        let width = vertices.isqrt();
        match self {
            Self::Grid => Box::new(
                (width..vertices).filter(move |to| to % width > 0).map(move |to| (to - width, to)),
            ),
            Self::Cycle => Box::new((vertices > 2).then(|| (0, vertices - 1)).into_iter()),
            Self::Clique => {
                Box::new((2..vertices).flat_map(|to| (0..to - 1).map(move |from| (from, to))))
            }
            Self::Chain => Box::new(
                (2..vertices).flat_map(move |gap| (gap..vertices).map(move |to| (to - gap, to))),
            ),
            _ => Box::new(std::iter::empty()),
        }
    }
}

impl Graph {
    /// Fails when there is no such graph.
    pub fn new(vertices: Int, edges: Int, rules: GraphRules) -> Result<Graph, String> {
        let graph = Graph { vertices: vertices.max(0) as usize, edges: edges as usize, rules };
        let least = if rules.connected { (vertices - 1).max(0) } else { 0 };
        if vertices < 0 || !(least..=graph.capacity()).contains(&edges) {
            let kind = if rules.connected { "connected" } else { "simple" };
            return Err(format!("no {kind} graph has {vertices} vertices and {edges} edges"));
        }
        Ok(graph)
    }

    fn is_two_way(&self) -> bool {
        self.rules.directed && !self.rules.acyclic
    }

    fn capacity(&self) -> Int {
        let pairs = self.vertices as Int * (self.vertices as Int - 1);
        if self.is_two_way() { pairs } else { pairs / 2 }
    }

    /// The same for two edges that may not both be there.
    pub fn key(&self, (from, to): Edge) -> Edge {
        if self.is_two_way() { (from, to) } else { (from.min(to), from.max(to)) }
    }

    pub fn draw(&self, skeleton: Skeleton, rng: &mut Rng) -> Vec<Edge> {
        let count = self.vertices;
        let mut edges = Vec::new();
        if self.rules.connected || !matches!(skeleton, Skeleton::Random) {
            edges.extend(
                (1..count)
                    .take(self.edges)
                    .map(|child| (skeleton.parent(child, count, rng), child)),
            );
            edges.extend(skeleton.further_edges(count).take(self.edges - edges.len()));
        }
        if edges.len() < self.edges {
            self.fill(&mut edges, rng);
        }
        // Half of the graphs keep their root at the first vertex, where searches tend to start.
        let mut labels: Vec<usize> = (0..count).collect();
        let kept = if let Skeleton::Chain = skeleton { count } else { rng.below(2).min(count) };
        rng.shuffle(&mut labels[kept..]);
        rng.shuffle(&mut edges);
        for (from, to) in &mut edges {
            (*from, *to) = (labels[*from], labels[*to]);
            if !self.rules.directed && rng.one_in(2) {
                std::mem::swap(from, to);
            }
        }
        edges
    }

    fn fill(&self, edges: &mut Vec<Edge>, rng: &mut Rng) {
        let count = self.vertices;
        let mut taken: HashSet<Edge> = edges.iter().copied().collect();
        let missing = self.edges - edges.len();
        let is_new = |edge: &Edge| edge.0 != edge.1 && taken.insert(*edge);
        if self.edges as Int * 2 > self.capacity() {
            let all = (0..count).flat_map(|from| (0..count).map(move |to| self.key((from, to))));
            let mut unused: Vec<Edge> = all.filter(is_new).collect();
            rng.shuffle(&mut unused);
            edges.extend(&unused[..missing]);
        } else {
            let any = std::iter::repeat_with(|| self.key((rng.below(count), rng.below(count))));
            edges.extend(any.filter(is_new).take(missing));
        }
    }

    /// Checks what only the whole of a graph shows.
    pub fn check(&self, edges: &[Edge]) -> Result<(), String> {
        if self.rules.connected {
            let mut parts = Components::new(self.vertices);
            edges.iter().for_each(|&edge| _ = parts.join(edge));
            if let Some(vertex) = (0..self.vertices).find(|&vertex| parts.root(vertex) != 0) {
                let vertex = vertex + 1;
                return Err(format!("the edges do not connect vertex {vertex} to vertex 1"));
            }
        }
        if self.rules.acyclic && self.has_cycle(edges) {
            return Err("the edges form a cycle".into());
        }
        Ok(())
    }

    fn has_cycle(&self, edges: &[Edge]) -> bool {
        let mut sorted = edges.to_vec();
        sorted.sort_unstable();
        let mut waiting = vec![0u32; self.vertices];
        edges.iter().for_each(|edge| waiting[edge.1] += 1);
        let mut ready: Vec<usize> = (0..self.vertices).filter(|&at| waiting[at] == 0).collect();
        while let Some(vertex) = ready.pop() {
            let out = &sorted[sorted.partition_point(|edge| edge.0 < vertex)..];
            for &(_, to) in out.iter().take_while(|edge| edge.0 == vertex) {
                waiting[to] -= 1;
                ready.extend((waiting[to] == 0).then_some(to));
            }
        }
        waiting.iter().any(|&count| count > 0)
    }
}

/// Union-find, in which a component's root is its least vertex.
pub struct Components(Vec<usize>);

impl Components {
    pub fn new(vertices: usize) -> Components {
        Components((0..vertices).collect())
    }

    pub fn root(&mut self, mut vertex: usize) -> usize {
        while self.0[vertex] != vertex {
            self.0[vertex] = self.0[self.0[vertex]];
            vertex = self.0[vertex];
        }
        vertex
    }

    /// Whether the ends were apart before.
    pub fn join(&mut self, (from, to): Edge) -> bool {
        let (from, to) = (self.root(from), self.root(to));
        self.0[from.max(to)] = from.min(to);
        from != to
    }
}
