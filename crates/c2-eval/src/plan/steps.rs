//! Lays the blocks out as one list of steps, since a whole run spends most of its time going through them.
//!
//! Every control node is a block, so most blocks hold one or two nodes. In the list they follow each other at no cost,
//! and the commonest nodes have steps of their own.

use rustc_hash::FxHashSet;
use tidepool_c2::ir::{Access, Compare, Ir, NONE, Node, Num, Op, Slice, SliceKey};

use super::{Block, Edge, Instruction, Plan, Reg};
use crate::Rigor;

/// The result and the two operands.
pub type Regs = [Reg; 3];

/// A place in the list. While the list is being made, it is the number of a block.
pub type Place = u32;

/// A step with `work` charges that to the run, for the blocks that have not been charged for yet.
#[derive(Clone, Copy, Debug)]
pub enum Step {
    AddInt(Regs),
    AddLong(Regs),
    SubInt(Regs),
    MulInt(Regs),
    AndInt(Regs),
    XorInt(Regs),
    ShiftInt(Regs),
    ShiftLong(Regs),
    AddP(Regs),
    Copy(Regs),
    /// A Bool with its comparison. There is a bit for each of less, equal and greater, set if the test holds then.
    TestSigned(Regs, u8),
    TestUnsigned(Regs, u8),
    /// These three have a place in [`Plan::instructions`]. The load and the store are of a field or an element.
    Load(u32),
    Store(u32),
    Other(u32),
    /// Does what the block's control node itself does.
    Act {
        block: u32,
        work: u32,
    },
    /// Notes for a watcher that the block is reached.
    Visit(u32),
    Branch {
        node: Node,
        test: Reg,
        targets: [Place; 2],
        work: u32,
    },
    Jump {
        target: Place,
        work: u32,
    },
    /// Asks the block's control node for the way on, and gives the Phis there their values.
    Leave {
        block: u32,
        work: u32,
    },
    /// Keeps the versions of a slice few, if the register has the only one that is still needed.
    Trim(Reg, u32),
}

struct Layout<'a> {
    ir: &'a Ir<'a>,
    plan: &'a mut Plan,
    /// Whether every node must get its value in the general way, to be checked or shown.
    is_general: bool,
    work: u32,
}

pub fn lay_out(ir: &Ir, plan: &mut Plan, is_watched: bool) {
    let blocks = std::mem::take(&mut plan.blocks);
    let mut layout = Layout { ir, is_general: is_watched || plan.rigor == Rigor::Types, plan, work: 0 };
    for (number, block) in (0..).zip(&blocks) {
        layout.plan.starts.push(layout.plan.steps.len() as Place);
        layout.plan.steps.extend(is_watched.then_some(Step::Visit(number)));
        layout.work += 1 + block.code.len() as u32 / 2;
        let op = ir.op(block.node);
        if !(op.is_if() || op.is_region() || op.is_proj() || op.is_membar() && op != Op::Initialize) {
            layout.plan.steps.push(Step::Act { block: number, work: std::mem::take(&mut layout.work) });
        }
        for (at, instruction) in block.code.iter().enumerate() {
            layout.add(instruction, &block.code[..at]);
        }
        layout.add_exit(number, &blocks);
    }
    plan.blocks = blocks;
    for step in &mut plan.steps {
        match step {
            Step::Branch { targets, .. } => *targets = targets.map(|block| plan.starts[block as usize]),
            Step::Jump { target, .. } => *target = plan.starts[*target as usize],
            _ => {}
        }
    }
}

impl Layout<'_> {
    fn add(&mut self, instruction: &Instruction, earlier: &[Instruction]) {
        let Instruction { node, op, result, operands: [a, b, _], .. } = *instruction;
        let (ir, regs, number) = (self.ir, [result, a, b], self.plan.instructions.len() as u32);
        let step = match op {
            _ if self.is_general => Step::Other(number),
            Op::Add(Num::Int) => Step::AddInt(regs),
            Op::Add(Num::Long) => Step::AddLong(regs),
            Op::Sub(Num::Int) => Step::SubInt(regs),
            Op::Mul(Num::Int) => Step::MulInt(regs),
            Op::And(Num::Int) => Step::AndInt(regs),
            Op::Xor(Num::Int) => Step::XorInt(regs),
            Op::LShift(Num::Int) => Step::ShiftInt(regs),
            Op::LShift(Num::Long) => Step::ShiftLong(regs),
            Op::AddP => Step::AddP(regs),
            Op::Cast(_) | Op::Conv(Num::Int, Num::Long) | Op::EncodeP | Op::DecodeN => Step::Copy(regs),
            Op::Cmp(_) if is_only_tested(ir, node) => return,
            Op::Bool(test) if is_only_tested(ir, ir.input(node, 1)) => {
                let cmp = earlier.iter().rfind(|it| it.result == a).expect("a Bool is placed with its only input");
                let outcomes = (0..3).map(|bit| u8::from(test.holds(bit - 1)) << bit).sum();
                let regs = [result, cmp.operands[0], cmp.operands[1]];
                match cmp.op {
                    Op::Cmp(Compare::Unsigned) => Step::TestUnsigned(regs, outcomes),
                    _ => Step::TestSigned(regs, outcomes),
                }
            }
            Op::Load(access) if is_of_plain_memory(ir, node, access) => Step::Load(number),
            Op::Store(access) if is_of_plain_memory(ir, node, access) => Step::Store(number),
            _ => Step::Other(number),
        };
        if matches!(step, Step::Load(_) | Step::Store(_) | Step::Other(_)) {
            self.plan.instructions.push(*instruction);
        }
        self.plan.steps.push(step);
    }

    fn add_exit(&mut self, number: u32, blocks: &[Block]) {
        let (ir, block) = (self.ir, &blocks[number as usize]);
        let op = ir.op(block.node);
        let towards = |op: Op| block.edges.iter().find(|edge| ir.op(blocks[edge.to].node) == op);
        let has_choice = op.is_if() || matches!(op, Op::NeverBranch | Op::Catch);
        let step = match (block.inputs.get(1), towards(Op::IfFalse).zip(towards(Op::IfTrue)), &block.edges[..]) {
            (Some(&Some(test)), Some((no, yes)), _) if op.is_if() => {
                Step::Branch { node: block.node, test, targets: [no.to as Place, yes.to as Place], work: self.work }
            }
            (.., [edge])
                if !has_choice && edge.to == number as usize + 1 && !ir.op(blocks[edge.to].node).is_region() =>
            {
                return;
            }
            (.., [edge]) if !has_choice && self.add_moves(edge, edge.to <= number as usize) => {
                Step::Jump { target: edge.to as Place, work: self.work }
            }
            _ => Step::Leave { block: number, work: self.work },
        };
        self.plan.steps.push(step);
        self.work = 0;
    }

    /// Gives the Phis their values one after the other. Refuses if one would overwrite what a later one needs, or if a
    /// slice has two of them.
    fn add_moves(&mut self, edge: &Edge, is_backward: bool) -> bool {
        let moves = edge.moves.iter().filter(|(phi, source)| phi != source);
        let mut written = FxHashSet::default();
        let mut slices = FxHashSet::default();
        let is_simple = moves.clone().all(|&(phi, source)| !written.contains(&source) && written.insert(phi))
            && edge.memories.iter().all(|&(_, slice)| slices.insert(slice));
        if self.is_general || !is_simple {
            return false;
        }
        self.plan.steps.extend(moves.map(|&(phi, source)| Step::Copy([phi, source, source])));
        if is_backward {
            self.plan.steps.extend(edge.memories.iter().map(|&(phi, slice)| Step::Trim(phi, slice as u32)));
        }
        true
    }
}

/// Whether the node compares whole numbers for nothing but Bools that have no other input, and so are in its block.
fn is_only_tested(ir: &Ir, cmp: Node) -> bool {
    matches!(ir.op(cmp), Op::Cmp(Compare::Int | Compare::Long | Compare::Unsigned))
        && ir.users(cmp).iter().all(|&user| ir.op(user).is_bool() && ir.inputs(user) == [NONE, cmp])
}

fn is_of_plain_memory(ir: &Ir, node: Node, access: Access) -> bool {
    ir.slice(node) != Slice::RAW
        && !matches!(ir.slice_key(ir.slice(node)), Some(SliceKey::Metadata(_) | SliceKey::FlatElement))
        && !matches!(access, Access::Vector(_) | Access::Klass | Access::NarrowKlass | Access::Range)
}
