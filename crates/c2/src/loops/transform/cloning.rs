//! Copies a loop, or the upper part of one, and merges the two versions wherever control leaves them.
//!
//! Each exit gets a Region, and each value used beyond it a Phi there: input 1 from the copy, input 2 from the
//! original. All questions about dominance are asked first, while the graph is still whole.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::expression::{Substitution, substituted};
use crate::ir::slot::{CONTROL, ENTRY};
use crate::ir::{NONE, Node, Nodes, Op, Slice, TOP};
use crate::loops::{LoopId, Loops};
use crate::types::Ty;

/// The nodes to copy: control nodes that are entered only at the first of them, and the data nodes placed at those.
#[derive(Default)]
pub struct Part {
    pub nodes: Vec<Node>,
    members: FxHashSet<Node>,
}

impl Part {
    pub fn contains(&self, node: Node) -> bool {
        self.members.contains(&node)
    }

    pub fn insert(&mut self, node: Node) {
        if self.members.insert(node) {
            self.nodes.push(node);
        }
    }
}

impl FromIterator<Node> for Part {
    fn from_iter<I: IntoIterator<Item = Node>>(nodes: I) -> Part {
        let mut part = Part::default();
        nodes.into_iter().for_each(|node| part.insert(node));
        part
    }
}

/// From each original to its copy.
pub struct Copies {
    pub originals: Vec<Node>,
    map: Substitution,
}

impl Copies {
    /// A node that was not copied stands for itself.
    pub fn of(&self, node: Node) -> Node {
        substituted(&self.map, node)
    }

    pub fn has(&self, node: Node) -> bool {
        self.map.contains_key(&node)
    }

    /// Copies are numbered one after the other.
    pub fn is_copy(&self, node: Node) -> bool {
        let ends = self.originals.first().zip(self.originals.last());
        ends.is_some_and(|(&first, &last)| (self.of(first)..=self.of(last)).contains(&node))
    }
}

/// For a control node beyond the part, its highest dominator that is still beyond it: an exit, or a Region where
/// several exits meet. Top stands for dead control.
#[derive(Default)]
struct Gates(FxHashMap<Node, Node>);

/// An edge from beyond the part to one of its nodes.
struct Crossing {
    user: Node,
    slot: usize,
    gate: Node,
}

/// What is known of the way out of the part before anything changes.
struct Plan {
    exits: Vec<Node>,
    crossings: Vec<Crossing>,
    /// For each Region that is a gate, the gate of each of its predecessors.
    merges: FxHashMap<Node, Vec<Node>>,
}

impl Loops<'_, '_> {
    /// The copy has the same entry as the original, so the caller must rewire one of them.
    pub(super) fn clone_loop(&mut self, l: LoopId) -> Copies {
        let part = self.whole_body(l);
        self.clone_part(part, self[l].parent)
    }

    pub(in crate::loops) fn body_nodes(&self, l: LoopId) -> Vec<Node> {
        self.whole_body(l).nodes
    }

    pub(super) fn whole_body(&self, l: LoopId) -> Part {
        let belongs = |node: Node| self.g.is_alive(node) && self.is_member(l, node);
        let mut part: Part = self[l].body.iter().copied().filter(|&node| belongs(node)).collect();
        // Nodes that moved into the loop during this pass may be missing from its list.
        let mut at = 0;
        while let Some(&node) = part.nodes.get(at) {
            for &neighbour in self.g.inputs(node).iter().chain(self.g.users(node)) {
                if !part.contains(neighbour) && !self.g.users(neighbour).is_empty() && belongs(neighbour) {
                    part.insert(neighbour);
                }
            }
            at += 1;
        }
        part
    }

    /// The copied control nodes become members of `home`.
    pub(super) fn clone_part(&mut self, part: Part, home: LoopId) -> Copies {
        self.copy_tests_to_outside_users(&part);
        let plan = self.plan(&part);
        let copies = self.copy_nodes(part, home);
        let regions: Substitution = plan.exits.iter().map(|&exit| (exit, self.merge_exit(exit, &copies))).collect();
        self.merge_values(&plan, &regions, &copies);
        for exit in &plan.exits {
            self.split_exception_objects(regions[exit]);
        }
        copies
    }

    /// Where `user` needs its input `slot`.
    pub(super) fn place_of_use(&self, user: Node, slot: usize) -> Node {
        if self.g.is_phi(user) && slot > 0 { self.g.input(self.g.control(user), slot) } else { self.ctrl(user) }
    }

    pub(super) fn uses_of(&self, node: Node) -> SmallVec<[(Node, usize); 16]> {
        let (mut uses, mut repeated) = (SmallVec::new(), FxHashSet::default());
        for &user in self.g.users(node).iter().rev() {
            let before = uses.len();
            let slots = self.g.inputs(user).iter().enumerate().filter(|&(_, &input)| input == node);
            slots.for_each(|(slot, _)| uses.push((user, slot)));
            // A user is listed once for each of its edges.
            if uses.len() > before + 1 && !repeated.insert(user) {
                uses.truncate(before);
            }
        }
        uses
    }

    /// Gives one use of `node` its own copy, placed at the use.
    pub(super) fn copy_to_use(&mut self, node: Node, user: Node, slot: usize) -> Node {
        let place = if self.g.is_cfg(user) { self.g.control(user) } else { self.place_of_use(user, slot) };
        let copy = self.copy_to(node, &Substitution::default(), place);
        self.g.replace_input(user, slot, copy);
        copy
    }

    /// Condition codes cannot go through a Phi, so a test that is used beyond the part is made again there.
    fn copy_tests_to_outside_users(&mut self, part: &Part) {
        let stages: [fn(Op) -> bool; 3] = [Op::hides_test, Op::is_bool, |op| op.is_cmp() && !op.is_cmp3()];
        for stage in stages {
            for &node in &part.nodes {
                if stage(self.g.op(node)) {
                    for (user, slot) in self.uses_of(node).into_iter().filter(|&(user, _)| !part.contains(user)) {
                        self.copy_to_use(node, user, slot);
                    }
                }
            }
        }
    }

    fn plan(&self, part: &Part) -> Plan {
        let mut plan = Plan { exits: Vec::new(), crossings: Vec::new(), merges: FxHashMap::default() };
        let mut gates = Gates::default();
        for &node in &part.nodes {
            for (user, slot) in self.uses_of(node) {
                if self.g.is_cfg(node) && self.g.is_cfg(user) {
                    if !part.contains(user) && !plan.exits.contains(&user) {
                        plan.exits.push(user);
                    }
                    continue;
                }
                let place = self.place_of_use(user, slot);
                if !part.contains(place) {
                    plan.crossings.push(Crossing { user, slot, gate: self.gate(place, part, &mut gates) });
                }
            }
        }
        let exits: FxHashSet<Node> = plan.exits.iter().copied().collect();
        let mut pending: Vec<Node> = plan.crossings.iter().map(|crossing| crossing.gate).collect();
        while let Some(gate) = pending.pop() {
            if gate != TOP && !exits.contains(&gate) && !plan.merges.contains_key(&gate) {
                let above: Vec<Node> =
                    self.g.inputs(gate)[1..].iter().map(|&pred| self.gate(pred, part, &mut gates)).collect();
                pending.extend(&above);
                plan.merges.insert(gate, above);
            }
        }
        plan
    }

    fn gate(&self, place: Node, part: &Part, gates: &mut Gates) -> Node {
        let (mut at, mut path) = (place, Nodes::new());
        let gate = loop {
            if let Some(&known) = gates.0.get(&at) {
                break known;
            }
            let above = if self.g.is_cfg(at) { self.idom(at) } else { at };
            path.push(at);
            if above == at || above.is_none() {
                break TOP;
            }
            if part.contains(above) {
                break at;
            }
            at = above;
        };
        for node in path {
            gates.0.insert(node, gate);
        }
        gate
    }

    fn copy_nodes(&mut self, part: Part, home: LoopId) -> Copies {
        let places: Vec<Node> = part.nodes.iter().map(|&node| self.ctrl(node)).collect();
        let map: Substitution = part.nodes.iter().map(|&node| (node, self.g.clone_node(node))).collect();
        for (node, place) in part.nodes.iter().zip(places) {
            let copy = map[node];
            self.g.enqueue(copy);
            self.substitute_inputs(copy, &map);
            if self.g.is_cfg(copy) {
                self.set_loop(copy, home)
            } else {
                self.set_ctrl(copy, substituted(&map, place))
            }
            self.g.find_equal_or_insert(copy);
        }
        Copies { originals: part.nodes, map }
    }

    /// The Region where an exit meets its copy. A loop head that waits below the part serves as it is.
    fn merge_exit(&mut self, exit: Node, copies: &Copies) -> Node {
        if self.g.op(exit).is_loop() {
            self.g.replace_input(exit, ENTRY, copies.of(self.g.input(exit, ENTRY)));
            return exit;
        }
        let from_copy = self.g.clone_node(exit);
        self.g.set_input(from_copy, CONTROL, copies.of(self.g.control(exit)));
        self.register_control(from_copy, self.loop_of(exit));
        self.join_exit(from_copy, exit)
    }

    /// Makes all that follows the projection `exit` follow a Region of `other` and it.
    pub(super) fn join_exit(&mut self, other: Node, exit: Node) -> Node {
        let outer = self.loop_of(exit);
        let region = self.new_control(Op::Region, &[NONE, other, NONE], outer);
        let fresh = self.g.clone_node(exit);
        self.g.set_input(region, 2, fresh);
        self.register_control(fresh, outer);
        self.lazy_replace(exit, region);
        region
    }

    fn merge_values(&mut self, plan: &Plan, regions: &Substitution, copies: &Copies) {
        let mut phis: FxHashMap<(Node, Node), Node> = FxHashMap::default();
        for crossing in &plan.crossings {
            let value = self.g.input(crossing.user, crossing.slot);
            let mut edges = vec![(crossing.user, crossing.slot, crossing.gate)];
            while let Some((user, slot, gate)) = edges.pop() {
                let merged = if gate == TOP || self.g.is_cfg(value) {
                    substituted(regions, gate)
                } else if let Some(&phi) = phis.get(&(value, gate)) {
                    phi
                } else {
                    let phi = match regions.get(&gate) {
                        Some(&region) => self.emit_phi(region, value, &[copies.of(value), value]),
                        None => {
                            let above = &plan.merges[&gate];
                            let phi = self.emit_phi(gate, value, &vec![value; above.len()]);
                            edges.extend((1..).zip(above).map(|(slot, &gate)| (phi, slot, gate)));
                            phi
                        }
                    };
                    phis.insert((value, gate), phi);
                    phi
                };
                self.g.replace_input(user, slot, merged);
                if slot == CONTROL {
                    self.pin_away_from_own_test(user);
                }
            }
        }
    }

    /// A Phi of values that are all like `sample`.
    fn emit_phi(&mut self, region: Node, sample: Node, values: &[Node]) -> Node {
        let own = Some(self.g.own(sample)).filter(|&own| own != Ty::Bottom).unwrap_or(self.g.ty(sample));
        let slice = if own == Ty::Memory { self.g.slices_held(sample) } else { Slice::BOTTOM };
        let phi = self.new_node(Op::Phi.typed(own).on(slice), &[&[region], values].concat(), region);
        self.g.find_equal_or_insert(phi);
        phi
    }

    /// A CreateEx must stay right below its Catch, so one at an exit Region goes up into both paths.
    fn split_exception_objects(&mut self, region: Node) {
        while let Some(create) = self.g.user_with(region, Op::CreateEx) {
            let io = self.g.input(create, 1);
            let halves = [1, 2].map(|path| {
                let control = self.g.input(region, path);
                let mut on_path = Substitution::from_iter([(region, control)]);
                if self.g.is_phi(io) && self.g.control(io) == region {
                    on_path.insert(io, self.g.input(io, path));
                }
                self.copy_to(create, &on_path, control)
            });
            let phi = self.emit_phi(region, create, &halves);
            self.g.replace_node(create, phi);
        }
    }
}
