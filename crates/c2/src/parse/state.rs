//! What the parser knows at one point of one path: C2's map.

use crate::ir::{Graph, NONE, Node, Op, Slice, TOP};

/// The latest write to each slice.
#[derive(Clone, Debug, Default)]
pub struct Memory {
    /// For every slice without an entry of its own.
    pub default: Node,
    /// Sorted.
    own: Vec<(Slice, Node)>,
}

impl Memory {
    pub fn all_from(default: Node) -> Memory {
        Memory { default, own: Vec::new() }
    }

    pub fn get(&self, slice: Slice) -> Node {
        self.own.binary_search_by_key(&slice, |it| it.0).map_or(self.default, |at| self.own[at].1)
    }

    pub fn set(&mut self, slice: Slice, node: Node) {
        match (self.own.binary_search_by_key(&slice, |it| it.0), node == self.default) {
            (Ok(at), true) => drop(self.own.remove(at)),
            (Ok(at), false) => self.own[at].1 = node,
            (Err(at), false) => self.own.insert(at, (slice, node)),
            (Err(_), true) => {}
        }
    }

    pub fn slices(&self) -> impl Iterator<Item = Slice> + '_ {
        self.own.iter().map(|it| it.0)
    }

    /// All of it as one node.
    pub fn to_node(&self, g: &mut Graph) -> Node {
        let Some(&(last, _)) = self.own.last() else { return self.default };
        let mut inputs = vec![TOP; last.slot() + 1];
        (inputs[0], inputs[Slice::BOTTOM.slot()]) = (NONE, self.default);
        self.own.iter().for_each(|&(slice, node)| inputs[slice.slot()] = node);
        g.make(Op::MergeMem, &inputs)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Monitor {
    pub lock_box: Node,
    pub object: Node,
}

/// The slots of one interpreter frame. Top follows a long or a double.
#[derive(Clone, Debug, Default)]
pub struct Values {
    pub locals: Vec<Node>,
    pub stack: Vec<Node>,
    pub monitors: Vec<Monitor>,
}

impl Values {
    pub fn iter(&self) -> impl Iterator<Item = Node> + '_ {
        self.locals.iter().chain(&self.stack).copied().chain(self.monitors.iter().map(|monitor| monitor.object))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Node> {
        self.locals.iter_mut().chain(&mut self.stack).chain(self.monitors.iter_mut().map(|monitor| &mut monitor.object))
    }

    pub fn replace(&mut self, old: Node, new: Node) {
        self.iter_mut().filter(|slot| **slot == old).for_each(|slot| *slot = new);
    }
}

#[derive(Clone, Debug, Default)]
pub struct State {
    /// Top or `NONE` once the path has ended.
    pub control: Node,
    pub io: Node,
    pub memory: Memory,
    pub values: Values,
    /// In an inlined method, the callers' values that a check on this path has improved, each with its better form.
    pub improved: Vec<(Node, Node)>,
}

impl State {
    pub fn is_live(&self) -> bool {
        self.control != TOP && self.control != NONE
    }

    pub fn if_live(self) -> Option<State> {
        self.is_live().then_some(self)
    }
}
