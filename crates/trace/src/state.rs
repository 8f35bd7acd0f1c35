//! The graph as it stood after some step. Seeking costs the events between the two steps.

use crate::{Event, Face, GraphView, NodeId, StepId, Trace};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct NodeState {
    pub alive: bool,
    pub face: Face,
    pub inputs: Vec<Option<NodeId>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    /// By `NodeId`.
    pub nodes: Vec<NodeState>,
    pub worklist: Vec<NodeId>,
    applied: usize,
}

impl State {
    /// The empty graph before the first step.
    pub fn new(trace: &Trace) -> State {
        State { nodes: vec![NodeState::default(); trace.nodes.len()], ..State::default() }
    }

    pub fn after(trace: &Trace, step: StepId) -> State {
        let mut state = State::new(trace);
        state.seek(trace, step);
        state
    }

    pub fn node(&self, node: NodeId) -> &NodeState {
        &self.nodes[node.index()]
    }

    pub fn alive(&self) -> impl Iterator<Item = NodeId> + '_ {
        (0..self.nodes.len() as u32).map(NodeId).filter(|&node| self.node(node).alive)
    }

    pub fn view<'a>(&'a self, trace: &'a Trace) -> impl GraphView + 'a {
        (self, trace)
    }

    /// Moves to just after `step`.
    pub fn seek(&mut self, trace: &Trace, step: StepId) {
        let target = trace.step(step).events_end as usize;
        while self.applied < target {
            self.redo(trace, trace.events[self.applied]);
            self.applied += 1;
        }
        while self.applied > target {
            self.applied -= 1;
            self.undo(trace, trace.events[self.applied]);
        }
    }

    fn redo(&mut self, trace: &Trace, event: Event) {
        match event {
            Event::Create { node, face } => {
                self.nodes[node.index()] = NodeState { alive: true, face: trace.face(face), inputs: Vec::new() };
            }
            Event::Kill { node } => self.nodes[node.index()].alive = false,
            Event::Resize { node, new, .. } => self.nodes[node.index()].inputs.resize(new as usize, None),
            Event::SetInput { node, slot, new, .. } => self.nodes[node.index()].inputs[slot as usize] = new,
            Event::SetFace { node, new, .. } => self.nodes[node.index()].face = trace.face(new),
            Event::Replace { .. } => {}
            Event::Enqueue { node, .. } => self.worklist.push(node),
            Event::Dequeue { at, .. } => _ = self.worklist.swap_remove(at as usize),
            Event::Shuffle { a, b } => self.worklist.swap(a as usize, b as usize),
        }
    }

    fn undo(&mut self, trace: &Trace, event: Event) {
        match event {
            Event::Create { node, .. } => self.nodes[node.index()] = NodeState::default(),
            Event::Kill { node } => self.nodes[node.index()].alive = true,
            Event::Resize { node, old, .. } => self.nodes[node.index()].inputs.resize(old as usize, None),
            Event::SetInput { node, slot, old, .. } => self.nodes[node.index()].inputs[slot as usize] = old,
            Event::SetFace { node, old, .. } => self.nodes[node.index()].face = trace.face(old),
            Event::Replace { .. } => {}
            Event::Enqueue { .. } => _ = self.worklist.pop(),
            Event::Dequeue { node, at } => {
                self.worklist.push(node);
                let last = self.worklist.len() - 1;
                self.worklist.swap(at as usize, last);
            }
            Event::Shuffle { a, b } => self.worklist.swap(a as usize, b as usize),
        }
    }
}

impl GraphView for (&State, &Trace) {
    fn id_limit(&self) -> u32 {
        self.0.nodes.len() as u32
    }

    fn is_alive(&self, node: NodeId) -> bool {
        self.0.node(node).alive
    }

    fn kind_name(&self, node: NodeId) -> &str {
        &self.1.kind(self.0.node(node).face.kind).name
    }

    fn number(&self, node: NodeId) -> u32 {
        self.0.node(node).face.number
    }

    fn arity(&self, node: NodeId) -> usize {
        self.0.node(node).inputs.len()
    }

    fn input(&self, node: NodeId, slot: usize) -> Option<NodeId> {
        self.0.node(node).inputs.get(slot).copied().flatten()
    }
}
