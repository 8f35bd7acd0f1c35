//! Regions and Phis, where paths meet.

use std::collections::BTreeSet;

use super::flow::{Block, Slot};
use super::state::{Memory, State};
use super::{Parser, labels};
use crate::ir::{NONE, Node, Op, Shape, Slice, TOP};
use crate::report::Fact;
use crate::types::{Ptr, Ty};

#[derive(Clone, Copy, PartialEq)]
pub enum Phis {
    /// For what differs. Every path is known, so GVN looks at each Phi at once.
    Finished,
    /// For what differs, but some predecessor never came: the Phis are left to IGVN.
    Unfinished,
    /// Also for what is the same on every path so far.
    Everywhere,
}

/// A Region being built, with the path in each of its slots.
struct Junction<'p> {
    region: Node,
    paths: &'p [Option<State>],
    phis: Phis,
}

impl Junction<'_> {
    fn inputs(&self, pick: impl Fn(&State) -> Node) -> Vec<Node> {
        [self.region].into_iter().chain(self.paths.iter().map(|path| path.as_ref().map_or(NONE, &pick))).collect()
    }
}

impl Parser<'_, '_> {
    /// Merges paths within an instruction or out of a method.
    pub(super) fn join(&mut self, paths: Vec<State>) -> Option<State> {
        self.merge(paths.into_iter().map(State::if_live).filter(Option::is_some).collect(), None, Phis::Finished)
    }

    /// At the start of a `block`, its type flow gives the Phis their types and liveness drops locals.
    pub(super) fn merge(&mut self, paths: Vec<Option<State>>, block: Option<&Block>, phis: Phis) -> Option<State> {
        let count = paths.iter().flatten().count();
        if count <= 1 && phis != Phis::Everywhere {
            return paths.into_iter().flatten().next();
        }
        let mut merged = paths.iter().flatten().next()?.clone();
        let mut junction = Junction { region: NONE, paths: &paths, phis };
        junction.region = self.g.create(Op::Region, &junction.inputs(|path| path.control));
        self.g.enqueue(junction.region);
        merged.control = junction.region;
        merged.io = self.phi(&junction, Op::Phi.typed(Ty::Io), false, |path| path.io);
        merged.memory = self.merge_memory(&junction);
        self.merge_values(&junction, block, &mut merged);
        self.name_locals(&merged.values.locals);
        if block.is_some_and(Block::is_loop_head) && paths[0].is_none() {
            self.g.note_loop(merged.control, |_| Fact::Seen);
        }
        merged.improved.retain(|pair| paths.iter().flatten().all(|path| path.improved.contains(pair)));
        let (label, reason) = match block {
            Some(block) if block.is_loop_head() => (&labels::LOOP_HEAD, "A loop starts here.".to_owned()),
            Some(block) if block.is_handler => (&labels::MERGE, "An exception handler starts here.".to_owned()),
            _ => (&labels::MERGE, format!("{count} paths meet here.")),
        };
        self.explain(label, merged.control, |_| reason);
        Some(merged)
    }

    /// The node for one part of the state. `settled` says that later paths will not change it.
    fn phi(&mut self, at: &Junction, shape: Shape, settled: bool, pick: impl Fn(&State) -> Node) -> Node {
        let mut values = at.paths.iter().flatten().map(&pick).filter(|value| value.is_some());
        let first = values.next().unwrap_or(TOP);
        if values.all(|value| value == first) && (at.phis != Phis::Everywhere || settled || first == TOP) {
            return first;
        }
        let inputs = at.inputs(&pick);
        let meet = || inputs[1..].iter().fold(Ty::Top, |ty, &input| ty.meet(self.g.ty(input), self.program));
        let shape = if shape.own == Ty::Bottom { shape.typed(meet()) } else { shape };
        let phi = self.g.create(shape, &inputs);
        self.g.enqueue(phi);
        if at.phis == Phis::Finished { self.g.transform(phi) } else { phi }
    }

    fn merge_memory(&mut self, at: &Junction) -> Memory {
        let shape = Op::Phi.typed(Ty::Memory);
        let mut memory = Memory::all_from(self.phi(at, shape, false, |path| path.memory.default));
        let slices: BTreeSet<Slice> = at.paths.iter().flatten().flat_map(|path| path.memory.slices()).collect();
        for slice in slices {
            memory.set(slice, self.phi(at, shape.on(slice), false, |path| path.memory.get(slice)));
        }
        memory
    }

    fn merge_values(&mut self, at: &Junction, block: Option<&Block>, merged: &mut State) {
        let program = self.program;
        // Bottom asks for the meet of the inputs, and top for no Phi at all.
        let type_of = |slot: Option<Slot>| match slot {
            None => Ty::Bottom,
            Some(Slot::Unusable) => Ty::Top,
            Some(Slot::Null) => Ty::NULL,
            Some(Slot::Of(ty)) => Ty::on_stack(program, ty),
        };
        let assigned = block.and_then(|block| block.assigned_in_loop.as_ref());
        for (slot, local) in merged.values.locals.iter_mut().enumerate() {
            let entry = block.map(|block| block.entry.locals[slot]);
            if matches!(entry, Some(Slot::Unusable)) || self.active.if_live(slot, at.region) == TOP {
                *local = TOP;
                continue;
            }
            let invariant = assigned.is_some_and(|assigned| !assigned[slot]);
            let is_same = || at.paths.iter().flatten().all(|path| path.values.locals[slot] == *local);
            if at.phis == Phis::Everywhere || local.is_none() || !is_same() {
                *local = self.phi(at, Op::Phi.typed(type_of(entry)), invariant, |path| path.values.locals[slot]);
            }
        }
        for (slot, value) in merged.values.stack.iter_mut().enumerate() {
            let ty = type_of(block.map(|block| block.entry.stack[slot]));
            *value = self.phi(at, Op::Phi.typed(ty), false, |path| path.values.stack[slot]);
        }
        let any_object = Op::Phi.typed(Ptr::declared(program, tidepool_bytecode::Type::OBJECT).into());
        for (depth, monitor) in merged.values.monitors.iter_mut().enumerate() {
            monitor.object = self.phi(at, any_object, false, |path| path.values.monitors[depth].object);
        }
        at.paths.iter().flatten().for_each(|path| self.note_shared_locks(merged, path));
    }

    /// Two paths hold a lock in different boxes if one of them took it before on-stack replacement. Unlocks below the
    /// merge serve both, so neither may be removed by itself.
    fn note_shared_locks(&mut self, one: &State, other: &State) {
        for (one, other) in one.values.monitors.iter().zip(&other.values.monitors) {
            if one.lock_box != other.lock_box {
                for lock_box in [one.lock_box, other.lock_box] {
                    self.g.set_shape(lock_box, Shape { is_unbalanced: true, ..self.g.shape(lock_box) });
                }
            }
        }
    }

    /// Gives a back edge the last empty slot of the loop's Region and Phis.
    pub(super) fn close_loop(&mut self, head: &State, mut back: State) {
        let region = head.control;
        let empty = (1..self.g.arity(region)).rfind(|&slot| self.g.input(region, slot).is_none());
        let slot = empty.unwrap_or(self.g.arity(region));
        self.g.set_input(region, slot, back.control);
        self.g.set_input(head.io, slot, back.io);
        for slice in head.memory.slices() {
            self.g.set_input(head.memory.get(slice), slot, back.memory.get(slice));
            back.memory.set(slice, back.memory.default);
        }
        // Slices that were first written inside the loop have no Phi of their own.
        let other_slices = back.memory.to_node(self.g);
        self.g.set_input(head.memory.default, slot, other_slices);
        for (phi, value) in head.values.iter().zip(back.values.iter()) {
            if self.g.is_phi(phi) && self.g.control(phi) == region {
                self.g.set_input(phi, slot, value);
            }
        }
        self.note_shared_locks(head, &back);
        self.explain(&labels::BACK_EDGE, region, |g| format!("The path goes back to {}.", g.title(region)));
    }
}
