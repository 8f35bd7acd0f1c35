//! The loop that goes through a plan's steps.

use std::ops::ControlFlow::Break;

use tidepool_c2::ir::{Num, Op};
use tidepool_interp::Completion;

use super::Activation;
use super::data::compute;
use crate::cell::Cell;
use crate::plan::{Regs, Step};

impl Activation<'_, '_> {
    pub fn run(&mut self) -> Completion {
        let (plan, mut place) = (self.plan, 0);
        loop {
            let step = &plan.steps[place as usize];
            place += 1;
            match *step {
                Step::AddInt(regs) => self.apply(regs, Op::Add(Num::Int)),
                Step::AddLong(regs) => self.apply(regs, Op::Add(Num::Long)),
                Step::SubInt(regs) => self.apply(regs, Op::Sub(Num::Int)),
                Step::MulInt(regs) => self.apply(regs, Op::Mul(Num::Int)),
                Step::AndInt(regs) => self.apply(regs, Op::And(Num::Int)),
                Step::XorInt(regs) => self.apply(regs, Op::Xor(Num::Int)),
                Step::ShiftInt(regs) => self.apply(regs, Op::LShift(Num::Int)),
                Step::ShiftLong(regs) => self.apply(regs, Op::LShift(Num::Long)),
                Step::AddP(regs) => self.apply(regs, Op::AddP),
                Step::Copy([to, from, _]) => self.registers[to as usize] = self.registers[from as usize],
                Step::TestSigned(regs, outcomes) => self.test(regs, outcomes, |bits| bits as i64),
                Step::TestUnsigned(regs, outcomes) => self.test(regs, outcomes, |bits| bits as u32),
                Step::Load(at) => self.load_plainly(&plan.instructions[at as usize])?,
                Step::Store(at) => self.store_plainly(&plan.instructions[at as usize])?,
                Step::Other(at) => self.execute(&plan.instructions[at as usize])?,
                Step::Trim(phi, slice) => self.trim(phi, slice as usize),
                Step::Visit(block) => self.visited[block as usize] = true,
                Step::Act { block, work } => {
                    self.vm.charge(work.into())?;
                    if let Break(result) = self.act(&plan.blocks[block as usize])? {
                        return Ok(result);
                    }
                }
                Step::Branch { node, test, targets, work } => {
                    self.vm.charge(work.into())?;
                    let holds = self.registers[test as usize].used_by(self.ir, node)? != 0;
                    // As a branch of the host, this is predicted; a look-up by the outcome would have to wait for it.
                    if holds {
                        place = std::hint::black_box(targets[1]);
                    } else {
                        place = targets[0];
                    }
                }
                Step::Jump { target, work } => {
                    self.vm.charge(work.into())?;
                    place = target;
                }
                Step::Leave { block, work } => {
                    self.vm.charge(work.into())?;
                    let edge = self.choose(&plan.blocks[block as usize])?;
                    self.follow(edge);
                    place = plan.starts[edge.to];
                }
            }
        }
    }

    /// For an operation that cannot fail.
    #[inline(always)]
    fn apply(&mut self, [result, a, b]: Regs, op: Op) {
        let (a, b) = (self.registers[a as usize], self.registers[b as usize]);
        let bits = compute(op, a.bits, b.bits, 0).unwrap_or(0);
        self.registers[result as usize] = Cell { bits, flaw: a.flaw.or(b.flaw) };
    }

    /// `outcomes` has a bit for each of less, equal and greater.
    #[inline(always)]
    fn test<T: Ord>(&mut self, [result, a, b]: Regs, outcomes: u8, number: fn(u64) -> T) {
        let (a, b) = (self.registers[a as usize], self.registers[b as usize]);
        let outcome = number(a.bits).cmp(&number(b.bits)) as i8 + 1;
        self.registers[result as usize] = Cell { bits: (outcomes >> outcome & 1).into(), flaw: a.flaw.or(b.flaw) };
    }
}
