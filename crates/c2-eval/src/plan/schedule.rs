//! Gives a register to each value that control needs, and places it as early as its inputs allow. Blocks are numbered
//! in the order of `Placement`, so that is the block with the highest number.

use rustc_hash::FxHashMap;
use tidepool_c2::ir::slot::{ADDRESS, ARGUMENTS, CALL_MEMORY, CAPTURED, MEMORY, OFFSET, VALUE};
use tidepool_c2::ir::{Access, Ir, NONE, Node, Op, ROOT, Slice, TOP, Vector};
use tidepool_c2::types::Ty;

use super::{Instruction, Plan, Reg, ZERO, leaves_graph};
use crate::cell::{Cell, Flaw};

/// A value: a node, for memory one slice of it, and for a vector one lane. Other nodes have `Slice::BOTTOM` and 0.
///
/// A vector store and a reduction go through their lanes in turn. For them the number is that of the lanes still to come.
type Key = (Node, Slice, u8);

#[derive(Clone, Copy)]
struct Place {
    reg: Reg,
    /// `None` if it never runs.
    block: Option<usize>,
}

struct Scheduler<'a> {
    ir: &'a Ir<'a>,
    plan: &'a mut Plan,
    /// By control node.
    blocks: Vec<Option<usize>>,
    places: FxHashMap<Key, Place>,
    /// Phis whose inputs have yet to be placed.
    phis: Vec<Key>,
}

pub fn schedule(ir: &Ir, plan: &mut Plan) {
    let mut blocks = vec![None; ir.limit()];
    plan.blocks.iter().enumerate().for_each(|(number, block)| blocks[block.node.index()] = Some(number));
    let mut scheduler = Scheduler { ir, plan, blocks, places: FxHashMap::default(), phis: Vec::new() };
    (0..scheduler.plan.blocks.len()).for_each(|block| scheduler.feed(block));
    while let Some(phi) = scheduler.phis.pop() {
        scheduler.feed_phi(phi);
    }
}

fn value(node: Node) -> Key {
    (node, Slice::BOTTOM, 0)
}

fn goes_through_lanes(op: Op) -> bool {
    matches!(op, Op::Store(Access::Vector(_)) | Op::Vector(Vector::Reduce(_), _))
}

/// The lane that the instruction for a value works on.
fn lane_of(ir: &Ir, (node, _, number): Key) -> u8 {
    match ir.op(node).lanes() {
        Some(lanes) if goes_through_lanes(ir.op(node)) => lanes.count - 1 - number,
        _ => number,
    }
}

impl Scheduler<'_> {
    /// Places what a control node reads.
    fn feed(&mut self, block: usize) {
        let (ir, node) = (self.ir, self.plan.blocks[block].node);
        let op = ir.op(node);
        let slots = match op {
            _ if op.is_if() => 1..2,
            Op::Lock | Op::Unlock => ARGUMENTS..ARGUMENTS + 1,
            Op::Return | Op::Rethrow => ARGUMENTS..ir.arity(node),
            Op::SafePoint => ir.call(node).map_or(0..0, |poll| poll.state_from as usize..ir.arity(node)),
            _ if op.is_call() => ARGUMENTS..ir.arity(node),
            _ => 0..0,
        };
        let mut inputs = vec![None; slots.end];
        for slot in slots {
            let input = ir.input(node, slot);
            let is_value =
                !matches!(ir.op(input), Op::None | Op::BoxLock(_) | Op::SafePointScalarObject(_)) && input != TOP;
            inputs[slot] = is_value.then(|| self.reg(value(input)));
        }
        self.plan.blocks[block].inputs = inputs;
        if leaves_graph(ir, node) || op.is_allocate() || op == Op::SafePoint {
            let slices = self.plan.slices.clone().into_iter();
            self.plan.blocks[block].memory =
                slices.map(|slice| self.reg((ir.input(node, CALL_MEMORY), slice, 0))).collect();
        } else if op == Op::Initialize {
            let stores = ir.inputs(node).iter().skip(CAPTURED).copied().filter(|&store| ir.op(store).is_store());
            let mut operand = |store, slot| self.reg(value(ir.input(store, slot)));
            let captured = stores.map(|store| (operand(store, ADDRESS), operand(store, VALUE), store)).collect();
            self.plan.blocks[block].captured = captured;
        }
    }

    fn feed_phi(&mut self, (phi, slice, lane): Key) {
        let (ir, region, target) = (self.ir, self.ir.control(phi), self.places[&(phi, slice, lane)]);
        for (slot, &from) in ir.inputs(region).iter().enumerate().skip(1) {
            let Some(from) = self.blocks[from.index()] else { continue };
            let source = self.reg((ir.input(phi, slot), slice, lane));
            let memory = self.plan.slices.binary_search(&slice).ok().map(|slice| (target.reg, slice));
            for edge in self.plan.blocks[from].edges.iter_mut().filter(|edge| Some(edge.to) == target.block) {
                edge.moves.push((target.reg, source));
                edge.memories.extend(memory);
            }
        }
    }

    /// The register of a value, after placing it and all that it needs.
    fn reg(&mut self, wanted: Key) -> Reg {
        let mut pending = vec![(wanted, false)];
        while let Some((key, is_ready)) = pending.pop() {
            if is_ready {
                let place = self.place(key);
                self.places.insert(key, place);
            } else if !self.places.contains_key(&key) {
                // Until it is placed it never runs, which is what a dead cycle finds.
                let reg = self.plan.registers.len() as Reg;
                self.plan.registers.push(Cell::flawed(Flaw::Missing, key.0));
                self.plan.owners.push(key.0);
                self.places.insert(key, Place { reg, block: None });
                pending.push((key, true));
                pending.extend(self.operands(key).into_iter().flatten().map(|operand| (operand, false)));
            }
        }
        self.places[&wanted].reg
    }

    /// The memory that a node hands on unchanged: through a MergeMem, a barrier, a lock or an allocation.
    fn passed_on(&self, (node, slice, _): Key) -> Option<Key> {
        let ir = self.ir;
        let producer = ir.control(node);
        match ir.op(node) {
            _ if slice == Slice::BOTTOM => None,
            Op::MergeMem => Some((ir.merged_slice(node, slice), slice, 0)),
            Op::Proj(_) if !leaves_graph(ir, producer) && self.is_stored(slice) => {
                Some((ir.input(producer, CALL_MEMORY), slice, 0))
            }
            Op::Store(_) if ir.slice(node) != slice || !self.is_stored(slice) => {
                Some((ir.input(node, MEMORY), slice, 0))
            }
            _ => None,
        }
    }

    fn is_stored(&self, slice: Slice) -> bool {
        self.plan.slices.binary_search(&slice).is_ok()
    }

    fn operands(&self, key: Key) -> [Option<Key>; 3] {
        let (ir, node) = (self.ir, key.0);
        let lane = lane_of(ir, key);
        let input = |slot| {
            let input = ir.input(node, slot);
            Some((input, Slice::BOTTOM, if matches!(ir.own(input), Ty::Vector(_)) { lane } else { 0 }))
        };
        let memory = || Some((ir.input(node, MEMORY), ir.slice(node).max(Slice::RAW), 0));
        let lane_before = || Some((node, key.1, key.2 + 1));
        match ir.op(node) {
            _ if self.passed_on(key).is_some() => [self.passed_on(key), None, None],
            op @ Op::Store(_) if goes_through_lanes(op) && lane > 0 => [lane_before(), input(ADDRESS), input(VALUE)],
            op if goes_through_lanes(op) && lane > 0 => [lane_before(), input(2), None],
            Op::Load(_) => [memory(), input(ADDRESS), None],
            Op::Store(_) => [memory(), input(ADDRESS), input(VALUE)],
            Op::AddP => [input(ADDRESS), input(OFFSET), None],
            op if op.is_opaque1() || op == Op::Opaque4 => [input(1), None, None],
            // Its test may hold placeholders; what counts is that it ends up as true.
            op if op.hides_test() => [None; 3],
            Op::Phi | Op::CreateEx | Op::MergeMem => [None; 3],
            op if op.is_proj() || ir.is_cfg(node) => [None; 3],
            _ => [1, 2, 3].map(|slot| input(slot).filter(|_| slot < ir.arity(node))),
        }
    }

    /// The block of a node's control input; the first if it has none.
    fn anchor(&self, node: Node) -> Option<usize> {
        match self.ir.control(node) {
            NONE | ROOT => Some(0),
            control => self.blocks[control.index()],
        }
    }

    /// Places a value whose operands are placed.
    fn place(&mut self, key: Key) -> Place {
        let (ir, (node, slice, _), reg) = (self.ir, key, self.places[&key].reg);
        let (op, anchor) = (ir.op(node), self.anchor(node));
        let operands = self
            .operands(key)
            .map(|operand| operand.map_or(Place { reg: ZERO, block: Some(0) }, |it| self.places[&it]));
        let block = operands.iter().fold(anchor, |latest, operand| Some(latest?.max(operand.block?)));
        let is_memory = slice != Slice::BOTTOM;
        let is_sound = node.is_some() && ir.own(node) != Ty::Top && (ir.own(node) == Ty::Memory) == is_memory;
        let Some(number) = block.filter(|_| is_sound && op != Op::MergeMem || self.passed_on(key).is_some()) else {
            return Place { reg, block: None };
        };
        match op {
            _ if self.passed_on(key).is_some() => return Place { reg: operands[0].reg, block },
            Op::Phi | Op::Proj(_) | Op::Parm(_) if is_memory && (op != Op::Phi || !self.is_stored(slice)) => {
                return Place { reg: ZERO, block };
            }
            Op::Phi => self.phis.push(key),
            Op::Proj(index) | Op::Parm(index) => self.plan.blocks[number].results.push((index, reg)),
            Op::Con if ir.own(node).num().is_some() => self.plan.registers[reg as usize] = number_of(ir, node),
            _ => {
                let slice = self.plan.slices.binary_search(&ir.slice(node)).ok().map(|slice| slice as u16);
                let instruction = Instruction {
                    node,
                    op,
                    result: reg,
                    operands: operands.map(|it| it.reg),
                    slice,
                    shift: ir.shift_of(ir.slice(node)) as u8,
                    lane: lane_of(ir, key),
                };
                self.plan.blocks[number].code.push(instruction);
            }
        }
        Place { reg, block }
    }
}

fn number_of(ir: &Ir, constant: Node) -> Cell {
    let bits = match ir.own(constant) {
        Ty::Float(bits) => bits.map(u64::from),
        Ty::Double(bits) => bits,
        ty => ty.constant().map(|value| value as u64),
    };
    bits.map_or(Cell::flawed(Flaw::Missing, constant), Cell::of)
}
