//! The read-only graph that structural checks see, so that one check serves the model and real dumps.

use crate::NodeId;

pub trait GraphView {
    /// One past the highest `NodeId`.
    fn id_limit(&self) -> u32;
    fn is_alive(&self, node: NodeId) -> bool;
    fn kind_name(&self, node: NodeId) -> &str;
    /// The number that dumps and asserts print.
    fn number(&self, node: NodeId) -> u32;
    fn arity(&self, node: NodeId) -> usize;
    /// `None` for an empty or absent slot.
    fn input(&self, node: NodeId, slot: usize) -> Option<NodeId>;
}
