//! A depth-first walk of the control flow from Start.

use super::NodeMap;
use crate::ir::{Ir, Node, ROOT};

/// The control nodes that flow into this one.
pub fn predecessors<'g>(g: &'g Ir, node: Node) -> &'g [Node] {
    let inputs = g.inputs(node);
    let slots = if g.op(node).is_region() { 1..inputs.len() } else { 0..1 };
    inputs.get(slots).unwrap_or_default()
}

/// The control nodes that this one flows into, Root among them.
pub fn successors<'g>(g: &'g Ir, node: Node) -> impl Iterator<Item = Node> + 'g {
    g.users(node).iter().copied().filter(move |&user| flows_into(g, node, user))
}

fn flows_into(g: &Ir, node: Node, user: Node) -> bool {
    user != node && g.is_cfg(user) && (g.op(user).is_region() || g.control(user) == node)
}

pub struct Flow {
    pub preorder: Vec<Node>,
    pub postorder: Vec<Node>,
    /// The preorder numbers, from 1, of each node and of its last descendant.
    spans: NodeMap<(u32, u32)>,
}

impl Flow {
    pub fn of(g: &Ir) -> Flow {
        let list = || Vec::with_capacity(g.live_count());
        let mut flow = Flow { preorder: list(), postorder: list(), spans: NodeMap::sized(g.limit()) };
        let mut stack = Vec::with_capacity(g.live_count());
        if let Some(start) = g.start().some() {
            flow.enter(start, &mut stack);
        }
        while let Some((node, next)) = stack.last_mut() {
            let node = *node;
            if let Some(&user) = g.users(node).get(*next) {
                *next += 1;
                if flows_into(g, node, user) && user != ROOT && !flow.reaches(user) {
                    flow.enter(user, &mut stack);
                }
            } else {
                stack.pop();
                flow.spans.set(node, (flow.spans.get(node).0, flow.preorder.len() as u32));
                flow.postorder.push(node);
            }
        }
        flow
    }

    fn enter(&mut self, node: Node, stack: &mut Vec<(Node, usize)>) {
        self.preorder.push(node);
        self.spans.set(node, (self.preorder.len() as u32, 0));
        stack.push((node, 0));
    }

    pub fn reaches(&self, node: Node) -> bool {
        self.spans.get(node).0 != 0
    }

    /// Whether the walk came to `node` by way of `ancestor`.
    pub fn descends(&self, node: Node, ancestor: Node) -> bool {
        let (first, last) = self.spans.get(ancestor);
        self.reaches(node) && (first..=last).contains(&self.spans.get(node).0)
    }
}
