//! One call of a graph.

mod access;
mod calls;
mod data;
mod deopt;
mod steps;
mod watch;

use std::ops::ControlFlow::{self, Break, Continue};

use tidepool_c2::Symptom;
use tidepool_c2::ir::slot::ARGUMENTS;
use tidepool_c2::ir::{Ir, Node, Op};
use tidepool_interp::{Abort, Ref, Value, Vm};

use crate::cell::{Cell, broken, fault};
use crate::memory::Versions;
use crate::plan::{Block, Edge, Plan, Reg};

/// A loop settles a slice that has this many versions, so that long loops run in bounded space.
const MAX_VERSIONS: usize = 1 << 12;

pub struct Activation<'a, 'p> {
    ir: &'a Ir<'a>,
    plan: &'a Plan,
    vm: &'a mut Vm<'p>,
    args: &'a [Value],
    registers: Vec<Cell>,
    slices: Vec<Versions>,
    /// What the last call threw, until a Catch has dealt with it.
    pending: Option<Ref>,
    /// What the last Catch caught.
    caught: Ref,
    /// The values of Phis on their way.
    moving: Vec<Cell>,
    trap: Option<Node>,
    /// By block, if anyone asks.
    visited: Vec<bool>,
}

impl<'a, 'p> Activation<'a, 'p> {
    pub fn new(ir: &'a Ir<'a>, plan: &'a Plan, vm: &'a mut Vm<'p>, args: &'a [Value], is_watched: bool) -> Self {
        Activation {
            ir,
            plan,
            vm,
            args,
            registers: plan.registers.clone(),
            slices: plan.slices.iter().map(|_| Versions::default()).collect(),
            pending: None,
            caught: Ref::NULL,
            moving: Vec::new(),
            trap: None,
            visited: vec![false; if is_watched { plan.blocks.len() } else { 0 }],
        }
    }

    /// Does what the control node itself does.
    #[inline(never)]
    fn act(&mut self, block: &Block) -> Result<ControlFlow<Option<Value>>, Abort> {
        match self.ir.op(block.node) {
            Op::Start { is_osr: false } => self.take_arguments(block),
            // The buffer's address is its offset alone.
            Op::Start { is_osr: true } => self.deliver(block, ARGUMENTS as u32, Cell::of(0)),
            Op::SafePoint if self.vm.wants_pause() => self.pause(block, None)?,
            Op::Initialize => self.initialize(block)?,
            Op::Lock | Op::Unlock => self.lock(block)?,
            Op::Allocate | Op::AllocateArray => return self.allocate(block),
            Op::CallStaticJava | Op::CallDynamicJava | Op::CallLeaf => return self.call(block),
            Op::Return => {
                self.settle(block)?;
                let ty = self.ir.program[self.ir.method].result;
                return Ok(Break(ty.kind().map(|_| self.typed(block, ARGUMENTS, ty)).transpose()?));
            }
            Op::Rethrow => {
                self.settle(block)?;
                return Err(Abort::Throw(self.object(block, ARGUMENTS)?));
            }
            Op::Halt if self.ir.shape(block.node).range_check => {
                let message = format!("it reached {}: {}", self.ir.title(block.node), Symptom::FailedPredicate.text());
                return Err(fault(message, block.node));
            }
            Op::Halt => return Err(fault(format!("it reached {}", self.ir.title(block.node)), block.node)),
            _ => {}
        }
        Ok(Continue(()))
    }

    fn take_arguments(&mut self, start: &Block) {
        let mut index = ARGUMENTS as u32;
        for arg in self.args {
            self.deliver(start, index, Cell::of(arg.bits()));
            index += u32::from(arg.kind().slots());
        }
    }

    fn deliver(&mut self, block: &Block, index: u32, cell: Cell) {
        for &(_, reg) in block.results.iter().filter(|result| result.0 == index) {
            self.registers[reg as usize] = cell;
        }
    }

    /// The value in one of the control node's slots.
    #[inline]
    fn input(&self, block: &Block, slot: usize) -> Result<u64, Abort> {
        match block.inputs.get(slot) {
            Some(&Some(reg)) => self.registers[reg as usize].used_by(self.ir, block.node),
            _ => Err(broken(format!("input {slot} of {} is top", self.ir.title(block.node)), block.node)),
        }
    }

    #[inline(never)]
    fn choose(&mut self, block: &'a Block) -> Result<&'a Edge, Abort> {
        let (ir, plan) = (self.ir, self.plan);
        let towards = |op: Op| block.edges.iter().find(|edge| ir.op(plan.blocks[edge.to].node) == op);
        let edge = match (ir.op(block.node), &block.edges[..]) {
            (op, _) if op.is_if() => towards(if self.input(block, 1)? == 0 { Op::IfFalse } else { Op::IfTrue }),
            (Op::NeverBranch, _) => towards(Op::CProj(0)),
            (Op::Catch, _) => self.catch(block),
            (_, [only]) => Some(only),
            (_, []) => None,
            _ => return Err(broken(format!("control forks after {}", ir.title(block.node)), block.node)),
        };
        edge.ok_or_else(|| broken(format!("control leads nowhere after {}", ir.title(block.node)), block.node))
    }

    #[inline(never)]
    fn follow(&mut self, edge: &Edge) {
        if edge.moves.is_empty() {
            return;
        }
        self.moving.clear();
        self.moving.extend(edge.moves.iter().map(|&(_, source)| self.registers[source as usize]));
        for (index, &(phi, _)) in edge.moves.iter().enumerate() {
            self.registers[phi as usize] = self.moving[index];
            self.check(phi);
        }
        // Two Phis of one slice are two live versions of it, and neither may be forgotten.
        for &(phi, slice) in &edge.memories {
            let version = self.registers[phi as usize].bits;
            let is_agreed = |&(other, its_slice): &(Reg, usize)| {
                its_slice != slice || self.registers[other as usize].bits == version
            };
            if self.slices[slice].len() > MAX_VERSIONS && edge.memories.iter().all(is_agreed) {
                self.trim(phi, slice);
            }
        }
    }

    /// Forgets all versions of a slice but that in `phi`, if there are many.
    #[inline]
    fn trim(&mut self, phi: Reg, slice: usize) {
        let version = self.registers[phi as usize];
        if self.slices[slice].len() > MAX_VERSIONS && version.flaw.is_none() {
            self.slices[slice].settle(self.vm.heap_mut(), version.bits);
        }
    }

    /// Leaves the control node's memory in the heap, for the interpreter to see.
    fn settle(&mut self, block: &Block) -> Result<(), Abort> {
        for (versions, &reg) in self.slices.iter_mut().zip(&block.memory) {
            versions.settle(self.vm.heap_mut(), self.registers[reg as usize].used_by(self.ir, block.node)?);
        }
        Ok(())
    }
}
