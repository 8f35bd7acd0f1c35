//! One state of the graph with its def-use edges, and the text of `Node::dump`.

use std::fmt::Write;

use crate::{Category, Face, Kind, NodeId, Role, State, Trace};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Use {
    pub user: NodeId,
    pub slot: u32,
}

pub struct Graph<'a> {
    pub trace: &'a Trace,
    pub state: &'a State,
    /// The uses of node `n` are `uses[starts[n]..starts[n + 1]]`.
    starts: Vec<u32>,
    uses: Vec<Use>,
}

impl<'a> Graph<'a> {
    pub fn new(trace: &'a Trace, state: &'a State) -> Graph<'a> {
        let mut graph = Graph { trace, state, starts: Vec::new(), uses: Vec::new() };
        let mut edges = Vec::new();
        for user in state.alive() {
            edges.extend(graph.inputs(user).map(|(slot, input)| (input.index(), Use { user, slot })));
        }
        (graph.starts, graph.uses) = group_by_index(state.nodes.len(), &edges);
        graph
    }

    pub fn is_alive(&self, node: NodeId) -> bool {
        self.state.nodes.get(node.index()).is_some_and(|node| node.alive)
    }

    pub fn face(&self, node: NodeId) -> Face {
        self.state.node(node).face
    }

    pub fn kind(&self, node: NodeId) -> &'a Kind {
        self.trace.kind(self.face(node).kind)
    }

    pub fn role(&self, node: NodeId) -> Role {
        self.kind(node).role
    }

    /// The living node in this slot.
    pub fn input(&self, node: NodeId, slot: usize) -> Option<NodeId> {
        self.state.node(node).inputs.get(slot).copied().flatten().filter(|&input| self.is_alive(input))
    }

    /// The living inputs with their slots.
    pub fn inputs(&self, node: NodeId) -> impl Iterator<Item = (u32, NodeId)> + '_ {
        (0..self.state.node(node).inputs.len()).filter_map(move |slot| Some((slot as u32, self.input(node, slot)?)))
    }

    pub fn uses(&self, node: NodeId) -> &[Use] {
        &self.uses[self.starts[node.index()] as usize..self.starts[node.index() + 1] as usize]
    }

    /// The living node that goes by this number.
    pub fn numbered(&self, number: u32) -> Option<NodeId> {
        self.state.alive().find(|&node| self.face(node).number == number)
    }

    /// Whether the node lies on a control path.
    pub fn is_control(&self, node: NodeId) -> bool {
        match self.role(node) {
            Role::Start | Role::Merge | Role::LoopHead | Role::Branch | Role::Effect | Role::Exit => true,
            Role::Projection | Role::Parameter | Role::Value => self.face(node).category == Category::Control,
            Role::Root | Role::Phi | Role::Constant | Role::Condition => false,
        }
    }

    /// Whether the node is an uncommon trap's call, or the dead end that follows one.
    pub fn is_trap(&self, node: NodeId) -> bool {
        let before = |node| self.input(node, 0);
        let follows_trap =
            |node| self.role(node) == Role::Projection && before(node).is_some_and(|call| self.face(call).trap);
        self.face(node).trap
            || follows_trap(node)
            || self.role(node) == Role::Exit && before(node).is_some_and(follows_trap)
    }

    /// The node's line, as `Node::dump` prints it.
    pub fn dump(&self, node: NodeId) -> String {
        let face = self.face(node);
        let mut line = format!(" {}  {}  === ", face.number, self.kind(node).name);
        for input in &self.state.node(node).inputs {
            match input {
                Some(input) => _ = write!(line, " {} ", self.face(*input).number),
                None => line.push_str("_ "),
            }
        }
        line.push_str(" [[");
        for edge in self.uses(node) {
            _ = write!(line, " {} ", self.face(edge.user).number);
        }
        line + "]] " + &self.dump_tail(node)
    }

    /// What `Node::dump` prints after the edges.
    pub fn dump_tail(&self, node: NodeId) -> String {
        let mut tail = self.trace.text(self.face(node).detail).to_owned();
        let info = &self.trace.nodes[node.index()];
        if let Some(origin) = info.cloned_from.filter(|_| !tail.contains("!orig=")) {
            let number = self.face(origin).number;
            _ = if self.is_alive(origin) { write!(tail, " !orig={number}") } else { write!(tail, " !orig=[{number}]") };
        }
        let chain = info.position.map_or("", |position| self.trace.text(position.chain));
        if !chain.is_empty() && !tail.contains("!jvms:") {
            _ = write!(tail, " !jvms: {chain}");
        }
        tail
    }
}

impl Kind {
    /// What a slot is for; empty if the kind doesn't say.
    pub fn slot_name(&self, slot: u32) -> &str {
        self.slots.get(slot as usize).or(self.slots.last()).map_or("", String::as_str)
    }
}

impl Trace {
    /// A node's name for people, such as `344 AddP`.
    pub fn name_of(&self, face: Face) -> String {
        let (number, kind) = (face.number, &self.kind(face.kind).name);
        // A trace of trees names its nodes as its log does.
        if self.sheets.is_empty() { format!("{number} {kind}") } else { format!("n{number}n {kind}") }
    }
}

/// A stable counting sort: the items of group `g` are `items[starts[g]..starts[g + 1]]`.
pub(super) fn group_by_index<T: Copy + Default>(groups: usize, pairs: &[(usize, T)]) -> (Vec<u32>, Vec<T>) {
    let mut starts = vec![0u32; groups + 1];
    for &(group, _) in pairs {
        starts[group + 1] += 1;
    }
    for group in 0..groups {
        starts[group + 1] += starts[group];
    }
    let mut next = starts.clone();
    let mut items = vec![T::default(); pairs.len()];
    for &(group, item) in pairs {
        items[next[group] as usize] = item;
        next[group] += 1;
    }
    (starts, items)
}
