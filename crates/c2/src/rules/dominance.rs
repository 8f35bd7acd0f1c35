//! What rules can tell of dominance and reachability without a dominator tree.

use rustc_hash::FxHashSet;

use crate::ir::slot::ENTRY;
use crate::ir::{Ir, NONE, Node, Nodes, Op, TOP};

/// `std::iter::successors` would not be inlined, and rules climb far.
struct Upward<'g> {
    ir: &'g Ir<'g>,
    next: Option<Node>,
}

impl Iterator for Upward<'_> {
    type Item = Node;

    #[inline(always)]
    fn next(&mut self) -> Option<Node> {
        let at = self.next?;
        self.next = self.ir.one_dominator_up(at);
        Some(at)
    }
}

impl Ir<'_> {
    /// A control node that dominates this one (`IfNode::up_one_dom`). Of Regions it passes only loop heads and
    /// diamonds, with at most a call in each arm.
    #[inline(always)]
    pub fn one_dominator_up(&self, control: Node) -> Option<Node> {
        match self.op(control) {
            Op::Root | Op::Start { .. } => None,
            op if op.is_loop() => self.input(control, ENTRY).some(),
            Op::Region => {
                let [_, left, right] = *self.inputs(control) else { return None };
                let opener = |arm: Node| {
                    let above = self.control(arm);
                    if self.op(above).is_call() { self.control(self.control(above)) } else { above }
                };
                Some(opener(left)).filter(|&branch| branch == opener(right) && self.op(branch).is_if())
            }
            _ => self.control(control).some(),
        }
    }

    /// `control`, then what `one_dominator_up` finds above it.
    pub fn plain_dominators(&self, control: Node) -> impl Iterator<Item = Node> + '_ {
        Upward { ir: self, next: Some(control) }
    }

    /// IGVN's weak dominance test (`is_dominator_helper`). While `parsing` it passes no Region at all.
    pub fn plainly_dominates(&self, above: Node, below: Node, parsing: bool) -> bool {
        let stops = |&at: &Node| at == above || parsing && self.op(at).is_region();
        !self.is_dead(above) && self.plain_dominators(below).take(100).find(stops) == Some(above)
    }

    /// Whether some path leads from Start to `control`. The first way up nearly always does, and needs no bookkeeping.
    pub fn is_reached(&self, control: Node) -> bool {
        let mut at = control;
        for _ in 0..self.limit() {
            at = match self.op(at) {
                _ if self.is_dead(at) => break,
                Op::Start { .. } => return true,
                Op::Region => self.inputs(at)[1..].iter().copied().find(|&path| !self.is_dead(path)).unwrap_or(TOP),
                op if op.is_region() => self.input(at, ENTRY),
                _ => self.control(at),
            };
        }
        self.is_reached_avoiding(control, NONE, 2 * self.limit()) == Some(true)
    }

    /// Whether some path leads from Start to `control` without passing `avoided`. `None` if more than `limit`
    /// control nodes would have to be looked at.
    pub fn is_reached_avoiding(&self, control: Node, avoided: Node, limit: usize) -> Option<bool> {
        let (mut seen, mut stack) = (FxHashSet::default(), Nodes::from_elem(control, 1));
        for _ in 0..limit {
            let Some(at) = stack.pop() else { return Some(false) };
            match self.op(at) {
                _ if at == avoided || self.is_dead(at) => {}
                Op::Start { .. } => return Some(true),
                // Both sides of a branch lead up to it, and what is above must not be walked for each.
                op if (op.is_region() || op.is_branch()) && !seen.insert(at) => {}
                op if !op.is_region() => stack.push(self.control(at)),
                Op::Region => stack.extend(self.inputs(at).iter().skip(1).rev().copied()),
                _ => stack.push(self.input(at, ENTRY)),
            }
        }
        None
    }

    /// Whether `value` is sure to exist before control reaches `point`, as far as a look at `limit` of the nodes
    /// that it depends on can tell (`all_controls_dominate`).
    pub fn exists_before(&self, value: Node, point: Node, limit: usize) -> bool {
        let mut nodes = vec![value];
        for next in 0..limit {
            let Some(&node) = nodes.get(next) else { return true };
            if self.is_cfg(node) {
                let at_entry = matches!(self.op(node), Op::Start { .. } | Op::Root | Op::Parm(_));
                if !at_entry && (node == point || self.is_reached_avoiding(point, node, 1000) != Some(false)) {
                    return false;
                }
                continue;
            }
            let needed = if self.is_pinned(node) { 1 } else { self.arity(node) };
            for &input in self.inputs(node).iter().take(needed) {
                if input.is_some() && !self.is_con(input) && !nodes.contains(&input) {
                    nodes.push(input);
                }
            }
        }
        false
    }
}
