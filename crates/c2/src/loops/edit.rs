//! Edits that keep the placement and the loop tree in step with the graph.

use super::{LoopId, Loops};
use crate::ir::{Node, Op, Shape, TrapReason};

impl Loops<'_, '_> {
    /// Queues a new data node for IGVN and places it.
    pub fn register_new_node(&mut self, node: Node, control: Node) -> Node {
        self.g.enqueue(node);
        self.set_ctrl(node, control);
        self.add_to_body(self.loop_of(control), node);
        node
    }

    /// Queues a new control node for IGVN and puts it in a loop.
    pub fn register_control(&mut self, node: Node, id: LoopId) -> Node {
        self.g.enqueue(node);
        self.set_loop(node, id);
        self.add_to_body(id, node);
        node
    }

    pub fn new_node(&mut self, shape: impl Into<Shape>, inputs: &[Node], control: Node) -> Node {
        let node = self.g.create(shape, inputs);
        self.register_new_node(node, control)
    }

    pub fn new_control(&mut self, shape: impl Into<Shape>, inputs: &[Node], id: LoopId) -> Node {
        let node = self.g.create(shape, inputs);
        self.register_control(node, id)
    }

    /// Replaces a control node. What was placed at it is now placed at `new`.
    pub fn lazy_replace(&mut self, old: Node, new: Node) {
        let id = self.loop_of(old);
        self.g.replace_node(old, new);
        self.forward(old, new, id);
    }

    /// Records that `new` stands for the removed control node `old`, which was in loop `id`.
    pub(super) fn forward(&mut self, old: Node, new: Node, id: LoopId) {
        if self.g.is_alive(old) || !self.g.is_cfg(new) {
            return;
        }
        self.places.get_mut().set(old, new);
        let data = &mut self[id];
        for end in [&mut data.head, &mut data.tail].into_iter().filter(|end| **end == old) {
            *end = new;
        }
        data.safepoints.retain(|&it| it != old);
    }

    /// Decides `iff` as the test above `proj` was decided (the other way if `flip`), and moves what depended only on
    /// `iff` up to `proj`. With `exclude_predicates`, what depends on a range check or a predicate stays.
    pub fn dominated_by(&mut self, proj: Node, iff: Node, flip: bool, exclude_predicates: bool) {
        let outcome = (self.g.op(proj) == Op::IfTrue) != flip;
        let (condition, taken) = (self.g.input(iff, 1), self.g.proj(iff, outcome.into()));
        let followers: Vec<Node> =
            self.g.users(taken).iter().copied().filter(|&node| self.g.follows_test(node, condition)).collect();
        let constant = self.g.int(outcome.into());
        self.g.enqueue(condition);
        self.g.replace_input(iff, 1, constant);
        let reason = self.g.trap_beside(taken).and_then(|trap| self.g.trap_reason(trap));
        let guards_range =
            matches!(reason, Some(TrapReason::Predicate | TrapReason::ProfilePredicate | TrapReason::RangeCheck));
        let stays = self.g.users(iff).len() != 2 || exclude_predicates && guards_range;
        for node in followers {
            if stays {
                // It will hang on whatever test stands above this one, and must not follow that up past its own.
                self.g.hold_load(node);
                continue;
            }
            self.ctrl(node);
            self.g.replace_input(node, 0, proj);
            self.set_ctrl_and_loop(node, self.early_ctrl(node));
        }
    }
}
