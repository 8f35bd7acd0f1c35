//! The one editor of the graph. It keeps def-use edges, value numbers and the record in step with every change.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use tidepool_bytecode::{MethodId, Profile, Program};
use tidepool_trace::Event;

use super::edges::List;
use super::graph::Store;
use super::journal::Journal;
use super::node::{Extra, NodeData};
use super::{
    Branch, CallInfo, Ir, LoopInfo, NONE, Node, Observer, Op, ROOT, Shape, Site, SiteId, Slice, SliceKey, TOP,
};
use crate::gvn::Gvn;
use crate::types::Ty;
use crate::{Change, Flags, Options, Res, Stop};

/// Which rules may run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Users are not all known yet, so a rule may look only at a node's inputs.
    Parsing,
    Iterative,
    /// Types start at top and only widen.
    Propagating,
}

pub struct Graph<'a> {
    ir: Ir<'a>,
    pub profile: Option<&'a Profile>,
    pub options: &'a Options,
    pub stage: Stage,
    /// While set, `transform` only queues a node, as loop passes need.
    pub delay_transform: bool,
    /// No Ideal or Identity rule runs after this step.
    pub last_rewrite: u32,
    /// Set by a loop pass that changed the shape of loops, so that another pass follows.
    pub major_progress: bool,
    /// Set by the parser if it saw a backward branch.
    pub has_loops: bool,
    pub has_irreducible_loops: bool,
    /// Set by a loop pass that leaves a loop node at the head of every cycle.
    pub has_loop_heads: bool,
    /// Set by the parser where a test might be decided on some paths into a merge.
    pub has_split_ifs: bool,
    /// Whether IGVN still leaves stores to flat arrays uncaptured. See `Change::FlatStoresWait`.
    pub flat_stores_wait: bool,
    /// Set once no loop pass will run again: opaque nodes and range-check casts may then go.
    pub loop_opts_over: bool,
    /// What `-XX:+TraceLoopOpts` and its like have printed.
    pub log: String,
    /// While this is `Some`, it collects each control node whose inputs change.
    pub cfg_edits: Option<Vec<Node>>,
    /// The site that new nodes get.
    pub current_site: SiteId,
    pub(crate) gvn: Gvn,
    pub(super) journal: Journal<'a>,
    site_ids: FxHashMap<Site, SiteId>,
    slice_ids: FxHashMap<SliceKey, Slice>,
    stop: Option<Stop>,
}

/// An unrecorded graph between two passes.
pub(crate) struct Snapshot {
    store: Store,
    gvn: Gvn,
    site_ids: FxHashMap<Site, SiteId>,
    slice_ids: FxHashMap<SliceKey, Slice>,
    switches: [bool; 5],
    steps: u32,
}

impl<'a> std::ops::Deref for Graph<'a> {
    type Target = Ir<'a>;

    fn deref(&self) -> &Ir<'a> {
        &self.ir
    }
}

impl<'a> Graph<'a> {
    /// A graph of Root and top alone.
    pub fn new(
        program: &'a Program,
        method: MethodId,
        profile: Option<&'a Profile>,
        options: &'a Options,
        observer: Option<Observer<'a>>,
    ) -> Graph<'a> {
        let mut g = Graph {
            ir: Ir::new(program, method, if options.target.changes.has(Change::VmLayout) { 8 } else { 0 }),
            profile,
            options,
            stage: Stage::Parsing,
            delay_transform: false,
            last_rewrite: u32::MAX,
            major_progress: true,
            has_loops: false,
            has_irreducible_loops: false,
            has_loop_heads: false,
            has_split_ifs: false,
            flat_stores_wait: options.target.changes.has(Change::FlatStoresWait),
            loop_opts_over: false,
            log: String::new(),
            cfg_edits: None,
            current_site: SiteId::default(),
            gvn: Gvn::new(options.target.flags.stress_seed),
            journal: Journal::new(options.record, observer),
            site_ids: FxHashMap::default(),
            slice_ids: FxHashMap::default(),
            stop: None,
        };
        g.create(Op::Root, &[ROOT]);
        g.create(Op::Con.typed(Ty::Top), &[ROOT]);
        g
    }

    pub(crate) fn snapshot(&self) -> Snapshot {
        Snapshot {
            store: self.store.clone(),
            gvn: self.gvn.clone(),
            site_ids: self.site_ids.clone(),
            slice_ids: self.slice_ids.clone(),
            switches: self.switches(),
            steps: self.step_count(),
        }
    }

    fn switches(&self) -> [bool; 5] {
        [self.major_progress, self.has_loops, self.has_irreducible_loops, self.has_loop_heads, self.has_split_ifs]
    }

    /// Whether nothing that a pass can see differs from the snapshot, node numbers and the order of users included.
    pub(crate) fn is_as_in(&self, snapshot: &Snapshot) -> bool {
        self.switches() == snapshot.switches && self.store.is_same(&snapshot.store) && self.gvn.is_same(&snapshot.gvn)
    }

    /// Skips a pass. The graph must equal `before`, and becomes `after`, which the pass once made of `before`.
    pub(crate) fn advance(&mut self, before: &Snapshot, after: &Snapshot) {
        let steps = self.step_count() + after.steps - before.steps;
        self.restore(after);
        self.journal.skip(steps);
    }

    /// Turns this graph into a copy of the one that `snapshot` was taken of.
    pub(crate) fn restore(&mut self, snapshot: &Snapshot) {
        let Snapshot { store, gvn, site_ids, slice_ids, switches, steps } = snapshot;
        self.ir.store = store.with_room();
        self.gvn.restore(gvn);
        (self.site_ids, self.slice_ids) = (site_ids.clone(), slice_ids.clone());
        [self.major_progress, self.has_loops, self.has_irreducible_loops, self.has_loop_heads, self.has_split_ifs] =
            *switches;
        self.journal.skip(*steps);
    }

    pub(crate) fn into_ir(self) -> Ir<'a> {
        self.ir
    }

    pub(super) fn ir_and_journal(&mut self) -> (&Ir<'a>, &mut Journal<'a>) {
        (&self.ir, &mut self.journal)
    }

    pub fn flags(&self) -> &'a Flags {
        &self.options.target.flags
    }

    /// Whether this compiler has a fix or a later optimization. A bug is on where its fix is missing.
    pub fn has(&self, change: Change) -> bool {
        self.options.target.changes.has(change)
    }

    /// Whether rules may look at users and rewire other nodes.
    pub fn can_reshape(&self) -> bool {
        self.stage == Stage::Iterative
    }

    /// Ends the compilation at the next `check`, for code that cannot return an error. The first stop wins.
    pub fn fail(&mut self, stop: Stop) {
        self.stop.get_or_insert(stop);
    }

    /// For an assert on what a pass is doing, and not on the graph. The step that is being made is its cause.
    pub fn fail_in_this_step(&mut self, stop: Stop) {
        let step = tidepool_trace::StepId(self.step_count());
        self.fail(stop.amend(|finding| finding.cause = Some(step)));
    }

    /// An error once an assert has failed or the graph has outgrown `MaxNodeLimit`.
    pub fn check(&mut self) -> Res<()> {
        if self.live_count() > self.flags().max_node_limit as usize {
            let limit = self.flags().max_node_limit;
            self.fail(Stop::Bailout(format!("out of nodes: the graph has more than MaxNodeLimit={limit}")));
        }
        self.stop.take().map_or(Ok(()), Err)
    }

    pub(crate) fn has_failed(&self) -> bool {
        self.stop.is_some()
    }

    pub fn site_id(&mut self, site: Site) -> SiteId {
        *self.site_ids.entry(site).or_insert_with(|| {
            self.ir.store.sites.push(site);
            SiteId(self.ir.store.sites.len() as u32)
        })
    }

    pub fn slice_for(&mut self, key: SliceKey) -> Slice {
        *self.slice_ids.entry(key).or_insert_with(|| {
            self.ir.store.slices.push(key);
            Slice(Slice::FIRST_KEYED + self.ir.store.slices.len() as u32 - 1)
        })
    }

    /// A new node that no rule has seen yet. Slot 0 of a Region, loop head or Start is set to the node itself.
    pub fn create(&mut self, shape: impl Into<Shape>, inputs: &[Node]) -> Node {
        let (shape, node) = (shape.into(), Node(self.limit() as u32));
        let mut data = NodeData::new(shape, if shape.op == Op::Con { SiteId::default() } else { self.current_site });
        let edges = &mut self.ir.store.edges;
        let inputs = edges.add(inputs);
        if let Some(first) = edges.get_mut(inputs).first_mut().filter(|_| shape.op.is_region() || shape.op.is_start()) {
            *first = node;
        }
        if shape.op.is_loop() {
            data.extra = Extra::Loop(Box::default());
        }
        self.add(data, inputs)
    }

    /// A copy with the same inputs, type and site. A Region's copy has itself in slot 0.
    pub fn clone_node(&mut self, original: Node) -> Node {
        let (node, store) = (Node(self.limit() as u32), &mut self.ir.store);
        let data = NodeData { cloned_from: original, ..store.nodes[original.index()].clone() };
        let inputs = store.edges.copy(store.cores[original.index()].inputs);
        if let Some(first) = store.edges.get_mut(inputs).first_mut().filter(|first| **first == original) {
            *first = node;
        }
        self.add(data, inputs)
    }

    fn add(&mut self, data: NodeData, inputs: List) -> Node {
        let node = Node(self.limit() as u32);
        self.ir.store.push(data, inputs);
        self.ir.store.live += 1;
        self.gvn.admit(node);
        self.journal.created(node, self.ir.inputs(node));
        for slot in 0..self.arity(node) {
            self.link(node, self.input(node, slot));
        }
        self.note_cfg_edit(node);
        node
    }

    /// Sets one edge and nothing else: nothing is queued or removed. The node grows if it lacks the slot.
    pub fn set_input(&mut self, node: Node, slot: usize, input: Node) {
        if !self.is_alive(node) {
            return;
        }
        if slot >= self.arity(node) {
            self.resize(node, slot + 1);
        }
        let old = self.input(node, slot);
        if old == input {
            return;
        }
        self.unhash(node);
        let Store { cores, edges, .. } = &mut self.ir.store;
        edges.get_mut(cores[node.index()].inputs)[slot] = input;
        self.unlink(node, old);
        self.link(node, input);
        let id = |node: Node| node.some().map(Into::into);
        self.journal.changed(Event::SetInput { node: node.into(), slot: slot as u32, old: id(old), new: id(input) });
        if self.op(node) == Op::MergeMem || self.op(node).is_counted_end() {
            self.journal.restyle(node);
        }
        self.note_cfg_edit(node);
    }

    pub fn add_input(&mut self, node: Node, input: Node) {
        self.set_input(node, self.arity(node), input);
    }

    /// Drops a slot; the last input moves into it.
    pub fn remove_input(&mut self, node: Node, slot: usize) {
        let Some(last) = self.arity(node).checked_sub(1) else { return };
        self.set_input(node, slot, self.input(node, last));
        self.resize(node, last);
    }

    /// Replaces all inputs, in order.
    pub fn set_inputs(&mut self, node: Node, inputs: &[Node]) {
        self.resize(node, inputs.len());
        for (slot, &input) in inputs.iter().enumerate() {
            self.set_input(node, slot, input);
        }
    }

    /// Drops slots from the end, or adds empty ones.
    pub fn resize(&mut self, node: Node, arity: usize) {
        let old = self.arity(node);
        if old == arity || !self.is_alive(node) {
            return;
        }
        for slot in arity..old {
            self.set_input(node, slot, NONE);
        }
        self.unhash(node);
        let Store { cores, edges, .. } = &mut self.ir.store;
        edges.resize(&mut cores[node.index()].inputs, arity);
        self.journal.changed(Event::Resize { node: node.into(), old: old as u32, new: arity as u32 });
        self.note_cfg_edit(node);
    }

    fn link(&mut self, user: Node, input: Node) {
        if input != TOP && input != NONE {
            let Store { cores, edges, .. } = &mut self.ir.store;
            edges.push(&mut cores[input.index()].users, user);
        }
    }

    #[inline(always)]
    fn unlink(&mut self, user: Node, input: Node) {
        let Store { cores, edges, .. } = &mut self.ir.store;
        if edges.remove(&mut cores[input.index()].users, user) {
            self.gvn.lost_user(input, self.ir.op(user));
        }
    }

    fn note_cfg_edit(&mut self, node: Node) {
        if let Some(edits) = self.cfg_edits.as_mut().filter(|_| self.ir.is_cfg(node)) {
            edits.push(node);
        }
    }

    /// Removes one node, which nothing else may use. Its inputs stay, used or not.
    pub(crate) fn destroy(&mut self, node: Node) {
        if !self.is_alive(node) || node == TOP || node == ROOT {
            return;
        }
        self.journal.settle_face(&self.ir, node);
        self.forget(node);
        for slot in 0..self.arity(node) {
            let old = self.input(node, slot);
            if old.is_some() {
                self.unlink(node, old);
                let (node, slot, old) = (node.into(), slot as u32, Some(old.into()));
                self.journal.changed(Event::SetInput { node, slot, old, new: None });
            }
        }
        self.note_cfg_edit(node);
        self.journal.changed(Event::Kill { node: node.into() });
        self.ir.store.live -= 1;
        self.ir.store.cores[node.index()].inputs = List::default();
        self.ir.store.update(node, |data| (data.shape, data.ty, data.extra) = (Op::None.into(), Ty::Top, Extra::None));
    }

    fn restyled(&mut self, node: Node, change: impl FnOnce(&mut NodeData)) {
        if self.is_alive(node) {
            self.ir.store.update(node, change);
            self.journal.restyle(node);
        }
    }

    pub fn set_ty(&mut self, node: Node, ty: Ty) {
        if self.ty(node) != ty {
            self.restyled(node, |data| data.ty = ty);
        }
    }

    /// Sets a type without a trace, for an analysis that will publish its result with `set_ty`.
    pub(crate) fn assume_ty(&mut self, node: Node, ty: Ty) {
        self.ir.store.nodes[node.index()].ty = ty;
        self.ir.store.cores[node.index()].is_dead = ty.is_top();
    }

    pub fn set_shape(&mut self, node: Node, shape: Shape) {
        if self.shape(node) != shape {
            self.unhash(node);
            self.restyled(node, |data| data.shape = shape);
        }
    }

    /// Sets the node's own type, and its proved type with it.
    pub fn set_own(&mut self, node: Node, own: Ty) {
        if self.own(node) != own {
            self.set_shape(node, self.shape(node).typed(own));
        }
        self.set_ty(node, own);
    }

    /// Records a proved type; a node that carries its type keeps it for good (`raise_bottom_type`).
    pub fn prove(&mut self, node: Node, ty: Ty) {
        if self.op(node).carries_type() && !ty.is_top() { self.set_own(node, ty) } else { self.set_ty(node, ty) }
    }

    pub fn set_branch(&mut self, node: Node, branch: Branch) {
        self.restyled(node, |data| data.extra = Extra::Branch(branch));
    }

    pub fn set_call(&mut self, node: Node, call: CallInfo) {
        self.restyled(node, |data| data.extra = Extra::Call(Arc::new(call)));
    }

    pub fn update_loop_info(&mut self, head: Node, change: impl FnOnce(&mut LoopInfo)) {
        self.restyled(head, |data| {
            if let Extra::Loop(info) = &mut data.extra {
                change(info);
            }
        });
    }
}
