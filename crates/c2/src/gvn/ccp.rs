//! Conditional constant propagation: assume that nothing is reachable, and widen types only as the graph demands.
//!
//!     x = 1;
//!     while (more()) if (x != 1) x = 2;      // x is always 1
//!
//! IGVN starts from "anything" and narrows, so it cannot see this: `x` could be 2 because the store could run, and the
//! store could run because `x` could be 2. CCP starts from "nothing" (top), and never finds a reason for either. Its
//! types are right only once nothing changes any more, so no rule runs until then.

use tidepool_trace::StepId;

use super::worklist::Worklist;
use crate::ir::{Graph, Label, NONE, Node, Nodes, Op, ROOT, Stage, TOP};
use crate::loops::Counted;
use crate::types::Ty;
use crate::{Change, Res};

pub const ANALYZE: Label = Label::new(
    "ccp-types",
    "PhaseCCP::analyze",
    "Every type starts at top and widens only as far as reachable code requires. This sees through loops.",
);
pub const REPLACE: Label =
    Label::new("ccp-constant", "PhaseCCP::transform_once", "CCP found that the node has one value, or none.");

impl Graph<'_> {
    pub fn ccp(&mut self) -> Res<()> {
        self.remove_useless();
        let mut before = Vec::with_capacity(self.live_count());
        before.extend(self.nodes().map(|node| (node, self.ty(node))));
        self.stage = Stage::Propagating;
        self.propagate(&before);
        self.stage = Stage::Iterative;

        let mut single = Vec::new();
        let mut changed = 0;
        let overlooked = self.overlooked();
        for &(node, old) in before.iter().filter(|(node, _)| !matches!(*node, ROOT | TOP)) {
            // Widening may overshoot what IGVN had proved.
            let ty = if self.ty(node) == old { old } else { self.ty(node).filter(old, self.program) };
            self.assume_ty(node, ty);
            if ty != old {
                changed += 1;
                self.restyle(node);
            }
            if overlooked.get(node.index()) == Some(&true) {
                continue;
            }
            if ty.is_singleton() && !self.is_con(node) {
                single.push(node);
            } else if !self.is_con(node) {
                let (op, own) = (self.op(node), self.own(node));
                self.prove(node, ty);
                let tested = op.is_if() || op.is_region() || matches!(op, Op::Conv2B | Op::Opaque2) || op.hides_limit();
                if tested || ty != own {
                    self.enqueue(node);
                }
            }
        }
        self.because(|_| format!("{changed} nodes get a new type."));
        self.gvn.ccp_step = Some(StepId(self.step_count()));
        self.step(&ANALYZE, NONE, NONE);
        self.replace_singletons(&single);
        self.check()
    }

    /// Marks the nodes whose new types are only noted, and never written into them. C2 applies its results on a walk up
    /// from Root that ends at each constant or dead node, so it misses a loop whose exits are all dead. The fix starts from
    /// the safepoints too.
    fn overlooked(&self) -> Vec<bool> {
        if self.has(Change::Jdk8290711) {
            return Vec::new();
        }
        let reached_from = |mut stack: Vec<Node>| {
            let mut reached = vec![false; self.limit()];
            while let Some(node) = stack.pop() {
                if !std::mem::replace(&mut reached[node.index()], true) && !self.ty(node).is_singleton() {
                    stack.extend(self.inputs(node));
                }
            }
            reached
        };
        let polls = self.nodes().filter(|&node| self.op(node) == Op::SafePoint && !self.is_dead(node)).collect();
        reached_from(polls).into_iter().zip(reached_from(vec![ROOT])).map(|(in_loop, seen)| in_loop && !seen).collect()
    }

    fn propagate(&mut self, nodes: &[(Node, Ty)]) {
        let mut list = Worklist::default();
        list.admit(Node(self.limit() as u32));
        for &(node, _) in nodes {
            self.assume_ty(node, Ty::Top);
        }
        list.push(ROOT);
        let mut distant = Nodes::new();
        // The notifications are not all that Value looks through, so a last sweep makes sure of the fixed point.
        while let Some(node) = list.pop().or_else(|| self.first_unsettled(nodes, &mut list)) {
            // A Phi of a thousand paths is queued a thousand times, but it cannot get wider than its own type.
            if self.is_phi(node) && self.ty(node) == self.own(node) {
                continue;
            }
            let (old, value) = (self.ty(node), self.value(node));
            let Some(ty) = (value != old).then(|| value.meet(old, self.program)).filter(|&ty| ty != old) else {
                continue;
            };
            self.assume_ty(node, ty);
            for &user in self.users(node) {
                distant.push(user);
                self.distant_users(node, user, &mut distant);
                // A path that comes alive changes Phis though their Region's type stays the same.
                if self.op(user).is_region() && user != ROOT {
                    distant.extend_from_slice(self.users(user));
                }
            }
            for user in distant.drain(..) {
                // Like any Phi, such a counter still hears of its own inputs and of the paths into its loop.
                if !self.misses_its_limit(user) || self.is_cfg(node) || self.inputs(user).contains(&node) {
                    list.push(user);
                }
            }
        }
    }

    /// Whether the node is a loop's counter that is not looked at again when the type of the limit widens.
    fn misses_its_limit(&self, node: Node) -> bool {
        !self.has(Change::Jdk8277906)
            && self.is_phi(node)
            && self.op(self.control(node)) == Op::LongCountedLoop
            && Counted::int_or_long(self, self.control(node)).is_some_and(|counted| counted.phi == node)
    }

    fn first_unsettled(&self, nodes: &[(Node, Ty)], list: &mut Worklist) -> Option<Node> {
        for &(node, _) in nodes.iter().filter(|&&(node, _)| !self.misses_its_limit(node)) {
            let value = self.value(node);
            if value != self.ty(node) && !value.within(self.ty(node), self.program) {
                list.push(node);
            }
        }
        list.pop()
    }

    /// Dead nodes go in one step, since the graph makes no sense with only some of them gone.
    fn replace_singletons(&mut self, nodes: &[Node]) {
        let (dead, constant): (Vec<Node>, Vec<Node>) = nodes.iter().partition(|&&node| self.is_dead(node));
        for &node in &dead {
            if self.narrows_its_input(node) && !self.is_dead(self.input(node, 1)) {
                self.halt_paths_that_use(node);
            }
        }
        for &node in &dead {
            self.replace_node(node, TOP);
        }
        self.because(|_| format!("{} nodes can never be reached or have a value.", dead.len()));
        self.step(&REPLACE, NONE, NONE);
        for node in constant {
            if self.is_alive(node) {
                let constant = self.con(self.ty(node));
                self.because(|g| format!("{} is always {}.", g.title(node), g.ty(node).text(g.program)));
                self.replace_node(node, constant);
                self.step(&REPLACE, node, constant);
            }
        }
    }
}
