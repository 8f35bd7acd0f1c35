//! The graph as data: nodes, edges both ways, and the tables that nodes point into.

use tidepool_bytecode::{MethodId, Program};
use tidepool_trace::{GraphView, NodeId};

use super::node::{Extra, NodeData};
use super::{Branch, CallInfo, LoopInfo, NONE, Node, Op, Shape, Site, SiteId, Slice, SliceKey};
use crate::types::Ty;

#[derive(Clone)]
pub struct Ir<'a> {
    pub program: &'a Program,
    /// The method being compiled.
    pub method: MethodId,
    pub(super) nodes: Vec<NodeData>,
    pub(super) slices: Vec<SliceKey>,
    pub(super) sites: Vec<Site>,
    pub(super) live: u32,
}

impl<'a> Ir<'a> {
    pub(super) fn new(program: &'a Program, method: MethodId) -> Ir<'a> {
        let nodes = vec![NodeData::new(Op::None.into(), SiteId::default())];
        Ir { program, method, nodes, slices: Vec::new(), sites: Vec::new(), live: 0 }
    }

    /// The same graph, borrowing its program for as long as the caller does.
    pub(crate) fn rebind<'b>(self, program: &'b Program) -> Ir<'b> {
        let Ir { method, nodes, slices, sites, live, .. } = self;
        Ir { program, method, nodes, slices, sites, live }
    }

    /// The size of a side table indexed by `Node::index`. Nodes made later have this index or a higher one.
    pub fn limit(&self) -> usize {
        self.nodes.len()
    }

    pub fn live_count(&self) -> usize {
        self.live as usize
    }

    /// Every node that has not been removed, oldest first.
    pub fn nodes(&self) -> impl Iterator<Item = Node> + '_ {
        (1..self.nodes.len() as u32).map(Node).filter(|&node| self.is_alive(node))
    }

    pub fn node_numbered(&self, number: u32) -> Option<Node> {
        Some(Node::from(NodeId(number))).filter(|&node| node.index() < self.limit() && self.is_alive(node))
    }

    pub fn is_alive(&self, node: Node) -> bool {
        !matches!(self.op(node), Op::None)
    }

    pub fn op(&self, node: Node) -> Op {
        self.nodes[node.index()].shape.op
    }

    pub fn shape(&self, node: Node) -> Shape {
        self.nodes[node.index()].shape
    }

    /// What has been proved of the node.
    pub fn ty(&self, node: Node) -> Ty {
        self.nodes[node.index()].ty
    }

    /// See `Shape::own`.
    pub fn own(&self, node: Node) -> Ty {
        self.nodes[node.index()].shape.own
    }

    pub fn slice(&self, node: Node) -> Slice {
        self.nodes[node.index()].shape.slice
    }

    pub fn name(&self, node: Node) -> &'static str {
        self.nodes[node.index()].shape.name()
    }

    /// `NONE` for an empty or absent slot.
    pub fn input(&self, node: Node, slot: usize) -> Node {
        self.inputs(node).get(slot).copied().unwrap_or(NONE)
    }

    pub fn inputs(&self, node: Node) -> &[Node] {
        &self.nodes[node.index()].inputs
    }

    pub fn arity(&self, node: Node) -> usize {
        self.inputs(node).len()
    }

    /// One entry for each edge, in C2's order. Top keeps no users.
    pub fn users(&self, node: Node) -> &[Node] {
        &self.nodes[node.index()].users
    }

    pub fn site(&self, node: Node) -> SiteId {
        self.nodes[node.index()].site
    }

    pub fn cloned_from(&self, node: Node) -> Node {
        self.nodes[node.index()].cloned_from
    }

    pub fn branch(&self, node: Node) -> Branch {
        if let Extra::Branch(branch) = self.nodes[node.index()].extra { branch } else { Branch::FAIR }
    }

    pub fn call(&self, node: Node) -> Option<&CallInfo> {
        if let Extra::Call(call) = &self.nodes[node.index()].extra { Some(call) } else { None }
    }

    pub fn loop_info(&self, node: Node) -> Option<&LoopInfo> {
        if let Extra::Loop(info) = &self.nodes[node.index()].extra { Some(info) } else { None }
    }
}

impl GraphView for Ir<'_> {
    fn id_limit(&self) -> u32 {
        self.limit() as u32 - 1
    }

    fn is_alive(&self, node: NodeId) -> bool {
        Ir::is_alive(self, node.into())
    }

    fn kind_name(&self, node: NodeId) -> &str {
        self.name(node.into())
    }

    fn number(&self, node: NodeId) -> u32 {
        node.0
    }

    fn arity(&self, node: NodeId) -> usize {
        Ir::arity(self, node.into())
    }

    fn input(&self, node: NodeId, slot: usize) -> Option<NodeId> {
        Ir::input(self, node.into(), slot).some().map(NodeId::from)
    }
}
