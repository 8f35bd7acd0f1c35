//! One pass of loop optimization (`PhaseIdealLoop`).
//!
//! GVN sees one node and its inputs at a time, so it cannot tell what is inside a loop, or which test comes before
//! which. This pass works that out afresh each time: it finds the loops (`tree`), the dominators (`dominators`) and a
//! block for every data node (`place`). With that knowledge it makes local improvements (`split`) and reshapes whole
//! loops (`transform`).
//!
//! Reshaping a loop makes the knowledge stale. So most transformations set *major progress*, which ends the pass. IGVN
//! then tidies up, and another pass follows.

mod bad_graph;
mod counted;
mod dominators;
mod edit;
mod endless;
mod flow;
mod place;
mod predicates;
mod print;
mod real_lca;
mod recognize;
mod safepoints;
mod shape;
mod split;
mod strip_mining;
mod table;
#[cfg(test)]
mod tests;
mod transform;
mod tree;
mod vectorize;

use std::cell::{Cell, RefCell};

pub use counted::Counted;
use dominators::Dominators;
use flow::Flow;
use predicates::Predicates;
use shape::Beautified;
pub use strip_mining::add_outer_loops;
use table::{NodeMap, Walk};
use tree::{LoopId, Tree};

use crate::ir::{Graph, Label, NONE, Node, Op, ROOT};
use crate::{Change, Res, Stop};
use rustc_hash::FxHashMap;

const DEAD_NODES: Label = Label::new(
    "remove-dead-nodes",
    "PhaseIdealLoop::build_loop_late",
    "Nodes that only use each other, such as a counter that nothing reads, are dropped.",
);
const NOTES: Label = Label::new(
    "survey-loops",
    "PhaseIdealLoop::build_and_optimize",
    "The pass notes what it has learned about the loops on their heads.",
);

const LABELS: &[Label] = &[
    DEAD_NODES,
    NOTES,
    endless::NEVER_BRANCH,
    shape::UNREACHABLE,
    shape::BEAUTIFY,
    safepoints::REMOVE,
    recognize::COUNTED,
    strip_mining::STRIP_MINE,
    strip_mining::OUTER_LOOP,
    counted::PARALLEL_COUNTER,
    counted::REORGANIZE_OFFSETS,
    predicates::USELESS,
    predicates::OFF,
];

pub const OPTIONAL: &[Label] = &[
    recognize::COUNTED,
    strip_mining::STRIP_MINE,
    split::THROUGH_PHI,
    split::SPLIT_IF,
    split::CMOVE,
    split::DOMINATED_TEST,
    split::REMIX,
    split::SINK,
    split::BEFORE_LOOP,
    split::AFTER_LOOP,
    transform::NEST,
    transform::REASSOCIATE,
    transform::INVARIANT_CHECK,
    transform::RANGE_CHECK,
    transform::ONE_TRIP,
    transform::EMPTY,
    transform::PEEL,
    transform::PARTIAL_PEEL,
    transform::UNSWITCH,
    transform::UNROLL,
    transform::UNROLL_MAXIMALLY,
    transform::PRE_MAIN_POST,
    transform::ELIMINATE,
    vectorize::VECTORIZE,
    vectorize::AFTER_LOOP,
];

pub fn labels() -> impl Iterator<Item = Label> {
    [LABELS, split::LABELS, transform::LABELS, vectorize::LABELS].into_iter().flatten().copied()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Default,
    SkipSplitIf,
    /// Only removes or fully unrolls short loops, for escape analysis.
    MaxUnroll,
    /// Changes nothing; checks that every definition dominates its uses.
    Verify,
}

/// What one pass knows about the graph.
pub struct Loops<'g, 'a> {
    pub g: &'g mut Graph<'a>,
    tree: Tree,
    dominators: RefCell<Dominators>,
    /// The block of each data node, and the successor of each control node that was replaced.
    places: RefCell<NodeMap<Node>>,
    /// A node that was found to depend on itself with no Phi between.
    data_cycle: Cell<Node>,
    /// Each parse predicate, and each opaque node of a template, that the pass began with.
    placeholders: Vec<Node>,
    made_loop_node: bool,
}

/// For the report: each test that is in a loop, with the head of the innermost one.
pub fn innermost_heads(g: &mut Graph) -> FxHashMap<Node, Node> {
    if !g.nodes().any(|node| g.op(node).is_loop()) {
        return FxHashMap::default();
    }
    let (loops, _) = Loops::new(g);
    let tests = loops.g.nodes().filter(|&node| loops.g.op(node).is_if());
    let within =
        tests.filter_map(|test| Some((test, loops.tree.membership.get(test).filter(|&id| id != LoopId::ROOT)?)));
    within.map(|(test, id)| (test, loops[id].head)).collect()
}

/// One pass. An IGVN must clean up after any but `Mode::Verify`.
pub fn optimize(g: &mut Graph, mode: Mode) -> Res<()> {
    if mode == Mode::Verify {
        return Loops::new(g).0.verify();
    }
    let had_progress = std::mem::take(&mut g.major_progress);
    (g.delay_transform, g.cfg_edits) = (true, Some(Vec::new()));
    let (mut loops, flow) = Loops::new(g);
    let outcome = loops.run(mode, flow);
    (g.delay_transform, g.cfg_edits) = (false, None);
    outcome?;
    g.step(&NOTES, NONE, NONE);
    g.major_progress |= had_progress && mode == Mode::MaxUnroll;
    g.check()
}

impl<'g, 'a> Loops<'g, 'a> {
    fn new(g: &'g mut Graph<'a>) -> (Loops<'g, 'a>, Flow) {
        let flow = Flow::of(g);
        let (tree, mut dominators) = (Tree::of(g, &flow), Dominators::new(g.limit()));
        dominators.irreducible = tree.has_irreducible();
        let (dominators, places) = (RefCell::new(dominators), RefCell::new(NodeMap::sized(g.limit())));
        (
            Loops {
                g,
                tree,
                dominators,
                places,
                data_cycle: Cell::new(NONE),
                placeholders: Vec::new(),
                made_loop_node: false,
            },
            flow,
        )
    }

    fn verify(&mut self) -> Res<()> {
        let live = self.g.useful_nodes();
        self.place_late(&live, true)
    }

    fn run(&mut self, mode: Mode, flow: Flow) -> Res<()> {
        self.g.has_loops = self.has_loops();
        self.g.has_irreducible_loops = self.tree.has_irreducible();
        if !self.g.has_loops && mode == Mode::SkipSplitIf {
            return Ok(());
        }
        self.prepare_control_flow(flow)?;
        self.analyze()?;
        self.remove_useless_predicates();
        if self.g.has_loops {
            self.trace_tree();
        }
        if mode == Mode::MaxUnroll { self.unroll_short_loops() } else { self.transform(mode) }
    }

    fn prepare_control_flow(&mut self, mut flow: Flow) -> Res<()> {
        let endless = self.give_endless_loops_exits(&flow);
        if !endless.is_empty() {
            flow = self.rebuild_tree();
        }
        if self.cut_unreachable_paths(&flow) {
            self.rebuild_tree();
        }
        if self.g.arity(ROOT) == 1 {
            return Err(Stop::Bailout("empty program detected during loop optimization".into()));
        }
        let overlooked = if self.g.has(Change::Jdk8336830) { &[] } else { &endless[..] };
        let beautified = self.beautify(overlooked);
        if beautified > Beautified::Nothing {
            self.rebuild_tree();
        }
        self.g.has_loop_heads = self.loops_preorder().into_iter().all(|id| self.g.op(self[id].head).is_loop());
        if beautified < Beautified::Backedges {
            overlooked.iter().for_each(|&head| self.leave_out_of_tree(head));
        }
        Ok(())
    }

    fn analyze(&mut self) -> Res<()> {
        let loops = self.loops_preorder();
        self.survey_safepoints();
        for id in [LoopId::ROOT].into_iter().chain(loops.iter().copied()) {
            if self[id].has_sfpt {
                self.remove_safepoints(id);
            }
        }
        self.remove_dead_nodes();
        for &id in &loops {
            if self.g.op(self[id].head).counter().is_none() {
                self.recognize_counted(id);
                self.g.check()?;
            }
            if self.g.op(self[id].head) == Op::CountedLoop {
                self[id].has_sfpt |= !self.g.flags().polls_in_counted_loops() || self.exit_poll(id).is_some();
            }
            self.remove_safepoints(id);
            self.replace_parallel_counters(id);
            self.check_no_data_cycle()?;
        }
        for &id in &loops {
            let head = self[id].head;
            if self.is_innermost(id) && self.g.loop_info(head).is_some_and(|info| !info.inner) {
                self.g.update_loop_info(head, |info| info.inner = true);
            }
            self[id].body.clear();
        }
        self.g.step(&NOTES, NONE, NONE);
        self.place_late(&[], false)
    }

    /// Finds the loops and places the nodes anew, after a change that made a loop.
    fn survey_again(&mut self) -> Res<()> {
        self.rebuild_tree();
        self.places = RefCell::new(NodeMap::sized(self.g.limit()));
        self.remove_dead_nodes();
        self.place_late(&[], false)
    }

    fn remove_dead_nodes(&mut self) {
        let (mut useful, before) = (vec![false; self.g.limit()], self.g.live_count());
        self.g.mark_inputs(&[ROOT], &mut useful);
        let mut dead = Vec::new();
        self.placeholders.clear();
        for node in self.g.nodes() {
            match self.g.op(node) {
                Op::Con => {}
                _ if !useful[node.index()] => dead.push(node),
                op if op.hides_test() || op.is_if() && self.g.is_parse_predicate(node) => self.placeholders.push(node),
                _ => {}
            }
        }
        for node in dead.into_iter().rev() {
            self.g.remove_with_users(node);
        }
        self.g.because(|g| format!("No way out of the method depends on {} nodes.", before - g.live_count()));
        self.g.step(&DEAD_NODES, NONE, NONE);
    }

    fn unroll_short_loops(&mut self) -> Res<()> {
        for id in self.loops_preorder() {
            if self.is_innermost(id) && !self[id].has_call && self.counted(id).is_some() {
                self.max_unroll_only(id)?;
            }
        }
        Ok(())
    }

    fn transform(&mut self, mode: Mode) -> Res<()> {
        let flags = self.g.flags();
        let splits_ifs = mode == Mode::Default && flags.split_if_blocks;
        for id in self.loops_preorder() {
            if flags.reassociate_invariants && self.is_innermost(id) && self.counted(id).is_some() {
                self.reassociate_invariants(id)?;
                self[id].rce_candidate = splits_ifs && self.policy_range_check(id);
            }
        }
        if splits_ifs && !self.g.major_progress {
            self.split_if_with_blocks()?;
        }
        if self.g.has_loops && !self.g.major_progress && !self.parse_predicates().is_empty() {
            self.loop_predication()?;
        }
        if self.g.has_loops && !self.g.major_progress {
            self.iteration_split()?;
        }
        if self.g.has_loops && !self.g.major_progress {
            self.nest_long_loops()?;
        }
        self.g.major_progress |= mode == Mode::SkipSplitIf || self.made_loop_node;
        if flags.use_super_word && !self.g.major_progress {
            self.auto_vectorize()?;
        } else if !self.g.major_progress {
            self.report_no_vectors();
        }
        if flags.use_super_word && !self.g.major_progress {
            self.move_reductions_out();
        }
        if !self.g.major_progress && self.predicates_off() {
            self.trace_line("PredicatesOff");
            self.g.major_progress = true;
        }
        self.check_no_data_cycle()
    }
}
