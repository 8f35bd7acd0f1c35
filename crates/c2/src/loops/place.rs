//! Gives each data node a block, so that a pass can ask whether the node is inside a loop.
//!
//!     while (i < n) {                    k = a * b;
//!         s += i + a * b;       is       while (i < n) {
//!     }                      read as         s += i + k; }
//!
//! A node can run no earlier than its lowest input (*early*), and no later than the last block that dominates all of
//! its uses (the *LCA*). Between the two it goes into the shallowest loop, and as late as it can there. A load must
//! also stay above any store that may overwrite what it reads.
//!
//! If early does not dominate the LCA, some use can be reached without the value. That is C2's "Bad graph".

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::smallvec;

use super::{LoopId, Loops, NodeMap, Walk};
use crate::gvn::DEAD_LOOP;
use crate::ir::slot::{CALL_MEMORY, ENTRY, MEMORY};
use crate::ir::{Access, Cast, Ir, NONE, Node, Nodes, Num, Op, ROOT, Slice, TOP};
use crate::types::Ty;
use crate::{Assert, AssertSite, Res, Stop};

const NOT_OUTSIDE: AssertSite = AssertSite {
    assert: Assert::NotOutsideLoop,
    file: "loopopts.cpp",
    function: "PhaseIdealLoop::place_outside_loop",
    condition: "!loop->is_member(get_loop(useblock))",
};

/// A Phi with more inputs than this is read once for all of them.
const WIDE_PHI: usize = 16;

/// For each state of memory, the users that may write after it or pass it on. They are sorted by the one slice that they
/// concern, which is `None` for those that every load has to look at.
pub type Writers = FxHashMap<Node, Vec<(Option<Slice>, Node)>>;

/// Whether the node is in the block of its control input, whatever its other inputs and its uses are.
fn is_anchored(g: &Ir, node: Node) -> bool {
    (g.is_pinned(node) || matches!(g.op(node), Op::Con | Op::Store(_))) && g.is_cfg(g.control(node))
}

fn is_wide_phi(g: &Ir, node: Node) -> bool {
    g.is_phi(node) && g.arity(node) > WIDE_PHI
}

/// Whether the node may go lower than its inputs force it to.
fn may_sink(g: &Ir, node: Node) -> bool {
    match g.op(node) {
        _ if g.is_pinned(node) => false,
        Op::Div(num) | Op::Mod(num) | Op::UDiv(num) | Op::UMod(num) if num != Num::Long => true,
        Op::Load(_) | Op::CMove | Op::Cast(_) => true,
        _ => g.control(node).is_none(),
    }
}

impl Loops<'_, '_> {
    /// The block of a data node; a control node is its own. A node that was never placed is as early as it can be.
    #[inline]
    pub fn ctrl(&self, node: Node) -> Node {
        self.known_ctrl(node).unwrap_or_else(|| self.place_early(node))
    }

    #[inline(always)]
    fn known_ctrl(&self, node: Node) -> Option<Node> {
        if self.g.is_cfg(node) {
            return Some(node);
        }
        if is_anchored(self.g, node) {
            return Some(self.g.control(node));
        }
        // The entry of a control node that has been replaced names what replaced it.
        let places = self.places.borrow();
        let mut place = places.get(node);
        while place.is_some() && !self.g.is_cfg(place) {
            place = places.get(place);
        }
        place.some().or((!self.g.is_alive(node)).then_some(ROOT))
    }

    #[inline(never)]
    fn place_early(&self, node: Node) -> Node {
        let mut stack: Walk = smallvec![(node, 0)];
        while let Some((at, next)) = stack.last_mut() {
            let at = *at;
            if let Some(&input) = self.g.inputs(at).get(*next) {
                *next += 1;
                if self.known_ctrl(input).is_none() {
                    stack.push((input, 0));
                }
                if stack.len() > self.g.live_count() {
                    self.data_cycle.set(at);
                    for (open, _) in stack.drain(..) {
                        self.places.borrow_mut().set(open, ROOT);
                    }
                }
            } else {
                let early = self.early_ctrl(at);
                self.places.borrow_mut().set(at, early);
                stack.pop();
            }
        }
        self.places.borrow().get(node)
    }

    /// The deepest block of any input.
    pub fn early_ctrl(&self, node: Node) -> Node {
        if is_anchored(self.g, node) {
            return self.g.control(node);
        }
        let blocks = self.g.inputs(node).iter().map(|&input| self.ctrl(input)).filter(|&block| block != ROOT);
        let deepest = blocks.reduce(|a, b| if a != b && self.dom_depth(b) > self.dom_depth(a) { b } else { a });
        deepest.unwrap_or(ROOT)
    }

    pub fn set_ctrl(&mut self, node: Node, control: Node) {
        if !self.g.is_cfg(node) && node.is_some() {
            let control = self.block_of(self.ctrl(control));
            self.places.get_mut().set(node, control);
        }
    }

    /// `set_ctrl`, moving the node from one body to the other. For a node with a control input, call it first.
    pub fn set_ctrl_and_loop(&mut self, node: Node, control: Node) {
        let (old, new) = (self.loop_of(node), self.loop_of(control));
        self.set_ctrl(node, control);
        if old != new {
            self[old].body.retain(|&it| it != node);
            self.add_to_body(new, node);
        }
    }

    pub fn add_to_body(&mut self, id: LoopId, node: Node) {
        if self.is_innermost(id) {
            self[id].body.push(node);
        }
    }

    /// The blocks in which `user` needs `node`: a Phi needs each input at the end of that input's path.
    pub fn use_blocks(&self, user: Node, node: Node) -> impl Iterator<Item = Node> + '_ {
        let (g, is_phi) = (&*self.g, self.g.is_phi(user));
        let paths = (1..if is_phi { g.arity(user) } else { 0 })
            .filter(move |&slot| g.input(user, slot) == node)
            .map(move |slot| g.input(g.control(user), slot));
        let plain = (!is_phi).then(|| if g.is_cfg(user) { g.control(user) } else { self.ctrl(user) });
        paths.chain(plain).filter(|&block| self.is_reachable(block))
    }

    /// The lowest block that dominates every use, or `NONE` if there is no live use.
    pub fn lca_of_uses(&self, node: Node, counts: impl Fn(Node) -> bool) -> Node {
        let users = self.g.users(node).iter().filter(|&&user| counts(user));
        users.flat_map(|&user| self.use_blocks(user, node)).fold(NONE, |lca, block| self.dom_lca(lca, block))
    }

    /// Raises `late` until no write that may change what `load` reads comes before it.
    pub fn above_writes(&self, load: Node, early: Node, mut late: Node, writers: &mut Writers) -> Node {
        let g = &*self.g;
        let (memory, slice) = (g.input(load, MEMORY), g.slice(load));
        if matches!(g.op(load), Op::Load(Access::Range | Access::Klass | Access::NarrowKlass)) {
            return late;
        }
        let (mut states, mut seen) = (Nodes::from_elem(memory, 1), FxHashSet::default());
        while let Some(state) = states.pop().filter(|_| late != early) {
            if !seen.insert(state) {
                continue;
            }
            let users = &*writers.entry(state).or_insert_with(|| possible_writers(g, state));
            let (general, special) = users.split_at(users.partition_point(|it| it.0.is_none()));
            let of_slice = match slice {
                Slice::BOTTOM => special,
                _ => {
                    let from = &special[special.partition_point(|it| it.0 < Some(slice))..];
                    &from[..from.partition_point(|it| it.0 == Some(slice))]
                }
            };
            for &(_, user) in general.iter().chain(of_slice) {
                let written = if g.op(user).is_store() || g.is_phi(user) { g.slice(user) } else { written_by(g, user) };
                if g.op(user) == Op::MergeMem {
                    states.push(user);
                } else if written.may_alias(slice) {
                    for block in self.use_blocks(user, state).filter(|&block| self.is_dominator(early, block)) {
                        late = self.dom_lca(late, block);
                    }
                } else if g.is_cfg(user) && self.is_dominator(early, g.control(user)) {
                    states.extend(g.users(user).iter().copied().filter(|&result| g.own(result) == Ty::Memory));
                }
            }
        }
        late
    }

    /// Places every live data node, users before their inputs, and fills the bodies of the innermost loops.
    pub(super) fn place_late(&mut self, live: &[bool], verifying: bool) -> Res<()> {
        let (mut visited, mut writers) = (NodeMap::<bool>::sized(self.g.limit()), Writers::default());
        let is_live = |node: Node| live.get(node.index()).is_none_or(|&live| live);
        let merged_uses = self.uses_by_wide_phis(&is_live);
        let (mut roots, mut stack) = (Vec::with_capacity(self.g.live_count()), Walk::new());
        roots.push(ROOT);
        visited.insert(TOP);
        while let Some(root) = roots.pop() {
            if visited.insert(root) {
                stack.push((root, 0));
            }
            while let Some((node, next)) = stack.last_mut() {
                let node = *node;
                let Some(&user) = self.g.users(node).get(*next) else {
                    stack.pop();
                    self.place(node, &is_live, &merged_uses, &mut writers, verifying)?;
                    continue;
                };
                *next += 1;
                if visited.get(user) || !is_live(user) {
                    continue;
                }
                // Only these close cycles, and their places do not wait for their users'.
                if self.g.is_cfg(user) || self.g.is_phi(user) {
                    roots.push(user);
                } else {
                    visited.insert(user);
                    stack.push((user, 0));
                }
            }
        }
        self.check_no_data_cycle()
    }

    /// For each input of a wide Phi, the lowest block that dominates those uses. Asking such a Phi about one input at a
    /// time would go through all of its slots for each.
    fn uses_by_wide_phis(&self, is_live: &impl Fn(Node) -> bool) -> FxHashMap<Node, Node> {
        let (g, mut lcas) = (&*self.g, FxHashMap::default());
        for phi in g.nodes().filter(|&node| is_wide_phi(g, node) && is_live(node)) {
            for slot in 1..g.arity(phi) {
                let block = g.input(g.control(phi), slot);
                if self.is_reachable(block) {
                    let lca = lcas.entry(g.input(phi, slot)).or_insert(NONE);
                    *lca = self.dom_lca(*lca, block);
                }
            }
        }
        lcas
    }

    fn place(
        &mut self,
        node: Node,
        is_live: &impl Fn(Node) -> bool,
        merged_uses: &FxHashMap<Node, Node>,
        writers: &mut Writers,
        verifying: bool,
    ) -> Res<()> {
        if self.g.is_cfg(node) && verifying {
            return Ok(());
        }
        let (op, floats) = (self.g.op(node), may_sink(self.g, node));
        // Their types may improve now that the loop's counter has a range.
        if matches!(op, Op::Conv(Num::Int, Num::Long) | Op::Cast(Cast::II)) && !verifying {
            self.g.enqueue(node);
        }
        if !self.g.is_cfg(node) && (floats || verifying && self.ctrl(node) != ROOT) {
            let early = self.ctrl(node);
            let late = self.lca_of_uses(node, |user| is_live(user) && !is_wide_phi(self.g, user));
            let late = self.dom_lca(late, merged_uses.get(&node).copied().unwrap_or(NONE));
            if late.is_none() {
                return Ok(());
            }
            self.check_no_data_cycle()?;
            if self.is_reachable(early) && !self.is_dominator(early, late) {
                return Err(self.bad_graph(node, early, late, verifying));
            }
            if floats && self.is_reachable(early) && early != late {
                let late = if op.is_load() { self.above_writes(node, early, late, writers) } else { late };
                let best = self.best_block(node, early, late);
                self.places.get_mut().set(node, best);
            }
        }
        if self.has_loops() {
            self.add_to_body(self.loop_of(node), node);
        }
        Ok(())
    }

    fn best_block(&self, node: Node, early: Node, late: Node) -> Node {
        let g = &*self.g;
        let is_raw = |node: Node| g.ty(node).ptr().is_some_and(|ptr| ptr.is_raw());
        if g.op(node).is_cast() && is_raw(g.input(node, 1)) && !is_raw(node) {
            return early;
        }
        let mut best = self.shallowest_between(early, late);
        // Above the predicates, where the checks that predication adds can use it.
        while best != early && self.is_predicate(best) && self.is_dominator(early, g.control(g.control(best))) {
            best = g.control(g.control(best));
        }
        // Above a counted loop's zero-trip guard, where a pre-loop can use it.
        let enters = |head: Node| g.op(head) == Op::CountedLoop && g.input(head, ENTRY) == best;
        if best != early && g.control_successor(best).is_some_and(enters) {
            let above = self.idom(best);
            if self.contains(self.loop_of(above), self.loop_of(best)) {
                best = above;
            }
        }
        self.block_of(best)
    }

    /// A branch belongs to the block that it ends.
    pub fn block_of(&self, control: Node) -> Node {
        if self.g.op(control).is_branch() { self.g.control(control) } else { control }
    }

    /// The lowest of the dominators from `late` up to `early` that is in the fewest loops.
    fn shallowest_between(&self, early: Node, late: Node) -> Node {
        let (mut best, mut at, home) = (late, late, self.loop_of(early));
        while at != early && at != ROOT {
            let id = self.loop_of(at);
            if self.contains(id, home) && !self[id].irreducible {
                break;
            }
            at = self.idom(if self[id].irreducible { at } else { self[id].head });
            if self[self.loop_of(at)].nest < self[self.loop_of(best)].nest && self.is_dominator(early, at) {
                best = at;
            }
        }
        best
    }

    /// The highest dominator of `block` that is still after the loop.
    pub fn just_outside(&mut self, block: Node, id: LoopId) -> Node {
        if self.is_member(id, block) {
            self.g.fail_in_this_step(Stop::assert(&NOT_OUTSIDE, "", &[block, self.tree[id].head]));
        }
        let outside = self.dominators_from(block).take_while(|&at| at == block || !self.is_member(id, at));
        // What stands above a strip-mined loop's poll would run in each strip.
        outside
            .filter(|&at| at == block || self.g.control_successor(at).is_none_or(|next| !self.g.is_exit_poll(next)))
            .last()
            .unwrap_or(block)
    }

    pub(super) fn check_no_data_cycle(&self) -> Res<()> {
        match self.data_cycle.get() {
            NONE => Ok(()),
            node => Err(Stop::assert(&DEAD_LOOP, "", &[node])),
        }
    }
}

fn possible_writers(g: &Ir, memory: Node) -> Vec<(Option<Slice>, Node)> {
    let writes = |user: Node| match g.op(user) {
        Op::Store(_) | Op::Phi | Op::MergeMem => true,
        Op::SafePoint => false,
        _ => g.is_cfg(user) && g.trap_reason(user).is_none() && !g.op(user).is_exit(),
    };
    let only_slice = |user: Node| {
        Some(g.slice(user)).filter(|&slice| (g.op(user).is_store() || g.is_phi(user)) && slice != Slice::BOTTOM)
    };
    let users = g.users(memory).iter().copied().filter(|&user| writes(user));
    let mut writers: Vec<_> = users.map(|user| (only_slice(user), user)).collect();
    writers.sort_unstable();
    writers
}

/// What a call or barrier may write: the slice of its memory result.
fn written_by(g: &Ir, node: Node) -> Slice {
    match g.op(node) {
        Op::Allocate | Op::AllocateArray | Op::Initialize | Op::Lock | Op::Unlock => Slice::RAW,
        _ => g.proj(node, CALL_MEMORY).some().map_or(Slice::BOTTOM, |result| g.slice(result)),
    }
}
