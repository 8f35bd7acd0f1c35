//! The control-flow graph.

use tidepool_c2::ir::{Ir, Node, ROOT};
use tidepool_sort::Order;

use super::{Block, Edge};

/// The nodes that a way out of the method depends on. Between two steps, others may be waiting to be removed.
pub fn useful_nodes(ir: &Ir) -> Vec<bool> {
    let mut useful = vec![false; ir.limit()];
    let mut pending = vec![ROOT];
    while let Some(node) = pending.pop() {
        if !std::mem::replace(&mut useful[node.index()], true) {
            pending.extend(ir.inputs(node));
        }
    }
    useful
}

fn successors(ir: &Ir, useful: &[bool], node: Node) -> Vec<Node> {
    let follows = |&user: &Node| {
        let takes_control =
            if ir.op(user).is_region() { ir.inputs(user)[1..].contains(&node) } else { ir.control(user) == node };
        user != ROOT && user != node && ir.is_cfg(user) && takes_control
    };
    let mut next: Vec<_> = ir.users(node).iter().copied().filter(follows).collect();
    next.order();
    next.dedup();
    // An endless loop leads to no way out, yet it runs.
    if !ir.op(node).is_branch() && next.iter().any(|user| useful[user.index()]) {
        next.retain(|user| useful[user.index()]);
    }
    next
}

/// A block for each control node that Start leads to, in reverse postorder.
pub fn blocks(ir: &Ir, useful: &[bool]) -> Vec<Block> {
    let mut seen = vec![false; ir.limit()];
    let mut order = Vec::new();
    let mut pending = vec![(ir.start(), None)];
    while let Some((node, next)) = pending.pop() {
        if let Some(next) = next {
            order.push((node, next));
        } else if !std::mem::replace(&mut seen[node.index()], true) {
            let next = successors(ir, useful, node);
            pending.push((node, Some(next.clone())));
            pending.extend(next.into_iter().map(|user| (user, None)));
        }
    }
    order.reverse();
    let mut numbers = vec![0; ir.limit()];
    order.iter().enumerate().for_each(|(number, (node, _))| numbers[node.index()] = number);
    let edge = |user: Node| Edge { to: numbers[user.index()], moves: Vec::new(), memories: Vec::new() };
    order
        .into_iter()
        .map(|(node, next)| Block { node, edges: next.into_iter().map(edge).collect(), ..Block::default() })
        .collect()
}
