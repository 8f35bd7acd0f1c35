//! A side table over nodes that grows as the graph does.

use smallvec::SmallVec;

use crate::ir::Node;

/// The stack of a depth-first walk: each open node, and how many of its edges are done.
pub type Walk = SmallVec<[(Node, usize); 32]>;

#[derive(Clone, Debug, Default)]
pub struct NodeMap<T>(Vec<T>);

impl<T: Copy + Default> NodeMap<T> {
    pub fn sized(limit: usize) -> NodeMap<T> {
        NodeMap(vec![T::default(); limit])
    }

    pub fn get(&self, node: Node) -> T {
        self.0.get(node.index()).copied().unwrap_or_default()
    }

    /// Gives the old value.
    pub fn set(&mut self, node: Node, value: T) -> T {
        if node.index() >= self.0.len() {
            self.0.resize((node.index() + 1).next_power_of_two(), T::default());
        }
        std::mem::replace(&mut self.0[node.index()], value)
    }
}

impl NodeMap<bool> {
    /// Marks the node, and says whether it was unmarked.
    pub fn insert(&mut self, node: Node) -> bool {
        !self.set(node, true)
    }
}
