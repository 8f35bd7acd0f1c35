//! Data nodes.

use tidepool_bytecode::{self as bytecode, Arith, Constant, Kind, Type};
use tidepool_c2::ir::{Access, Compare, Element, Lanes, Node, Num, Op, Vector};
use tidepool_c2::types::{Nullness, ObjectConstant, Ptr, Target, Ty};
use tidepool_interp::arith::{self, double, double_bits};
use tidepool_interp::{Abort, Ref};

use super::Activation;
use crate::Rigor;
use crate::cell::{Cell, Flaw, broken, displaced, fault, split};
use crate::plan::{Instruction, Reg};

pub fn kind(num: Num) -> Kind {
    [Kind::Int, Kind::Long, Kind::Float, Kind::Double][num as usize]
}

fn convert(from: Num, to: Num, bits: u64) -> u64 {
    arith::convert(kind(from), [Type::Int, Type::Long, Type::Float, Type::Double][to as usize], bits)
}

/// A function of doubles that is exact for floats too.
fn through_doubles(num: Num, a: u64, b: u64, function: fn(f64, f64) -> f64) -> u64 {
    let [a, b] = [a, b].map(|bits| double(convert(num, Num::Double, bits)));
    convert(Num::Double, num, double_bits(function(a, b)))
}

fn compare(of: Compare, a: u64, b: u64) -> u64 {
    (match of {
        Compare::Int | Compare::Long => (a as i64).cmp(&(b as i64)) as i32,
        Compare::Unsigned => (a as u32).cmp(&(b as u32)) as i32,
        Compare::UnsignedLong => a.cmp(&b) as i32,
        Compare::Float => arith::compare(bytecode::Compare::FloatL, a, b),
        Compare::Double => arith::compare(bytecode::Compare::DoubleL, a, b),
        Compare::Pointer | Compare::Narrow => i32::from(a != b),
    }) as u64
}

/// The first value past `limit` that a counter reaches.
fn loop_limit(init: i64, limit: i64, stride: i64) -> Option<u64> {
    let [init, limit, stride] = [init, limit, stride].map(|it| i64::from(it as i32));
    let trips = (limit - init + stride - stride.signum()).checked_div(stride)?;
    Some((init + trips * stride) as i32 as u64)
}

/// `None` for a division by zero, or for a node that is not a function of its operands.
#[inline(always)]
pub(super) fn compute(op: Op, a: u64, b: u64, c: u64) -> Option<u64> {
    let binary = |num, op| arith::binary(kind(num), op, a, b);
    Some(match op {
        Op::Add(num) => binary(num, Arith::Add)?,
        Op::Sub(num) => binary(num, Arith::Sub)?,
        Op::Mul(num) => binary(num, Arith::Mul)?,
        Op::Div(num) => binary(num, Arith::Div)?,
        Op::Mod(num) => binary(num, Arith::Rem)?,
        Op::UDiv(Num::Int) => (a as u32).checked_div(b as u32)? as i32 as u64,
        Op::UMod(Num::Int) => (a as u32).checked_rem(b as u32)? as i32 as u64,
        Op::UDiv(_) => a.checked_div(b)?,
        Op::UMod(_) => a.checked_rem(b)?,
        Op::And(num) => binary(num, Arith::And)?,
        Op::Or(num) => binary(num, Arith::Or)?,
        Op::Xor(num) => binary(num, Arith::Xor)?,
        Op::LShift(num) => binary(num, Arith::Shl)?,
        Op::RShift(num) => binary(num, Arith::Shr)?,
        Op::URShift(num) => binary(num, Arith::Ushr)?,
        Op::RotateLeft(num) => binary(num, Arith::Shl)? | arith::binary(kind(num), Arith::Ushr, a, b.wrapping_neg())?,
        Op::RotateRight(num) => binary(num, Arith::Ushr)? | arith::binary(kind(num), Arith::Shl, a, b.wrapping_neg())?,
        Op::Min(Num::Int | Num::Long) => (a as i64).min(b as i64) as u64,
        Op::Max(Num::Int | Num::Long) => (a as i64).max(b as i64) as u64,
        Op::Min(num) => through_doubles(num, a, b, arith::min),
        Op::Max(num) => through_doubles(num, a, b, arith::max),
        Op::Neg(num) => arith::negate(kind(num), a),
        Op::Abs(Num::Int) => (a as i32).wrapping_abs() as u64,
        Op::Abs(Num::Long) => (a as i64).wrapping_abs() as u64,
        Op::Abs(num) => through_doubles(num, a, a, |value, _| value.abs()),
        Op::Sqrt(num) => through_doubles(num, a, a, |value, _| value.sqrt()),
        Op::MulHiL => ((i128::from(a as i64) * i128::from(b as i64)) >> 64) as u64,
        Op::Conv(from, to) => convert(from, to, a),
        Op::Conv2B => u64::from(a != 0),
        Op::Cmp(of) => compare(of, a, b),
        Op::Cmp3(num) => compare([Compare::Int, Compare::Long, Compare::Float, Compare::Double][num as usize], a, b),
        Op::CmpU3(num) => compare(if num == Num::Int { Compare::Unsigned } else { Compare::UnsignedLong }, a, b),
        Op::CmpLTMask => u64::from((a as i64) < b as i64).wrapping_neg(),
        Op::Bool(test) => test.holds(a as i64).into(),
        Op::AddP => displaced(a, b),
        Op::CastP2X => (split(a).0.address() as i64 + split(a).1) as u64,
        Op::LoopLimit => loop_limit(a as i64, b as i64, c as i64)?,
        Op::Cast(_) | Op::EncodeP | Op::DecodeN | Op::DecodeNKlass => a,
        op if op.is_opaque1() || matches!(op, Op::Opaque2 | Op::Opaque4) => a,
        op if op.hides_test() => 1,
        Op::ThreadLocal | Op::BoxLock(_) | Op::FastLock => 0,
        _ => return None,
    })
}

/// The access and the pointer for one lane, if it is a vector that is accessed.
#[inline(always)]
fn in_lane(access: Access, pointer: u64, lane: u8) -> (Access, u64) {
    match access {
        Access::Vector(Lanes { element, .. }) => {
            (element.access(), displaced(pointer, u64::from(element.bytes() * u32::from(lane))))
        }
        scalar => (scalar, pointer),
    }
}

/// One lane of a vector node. `a` and `b` are that lane of its operands, or the operands themselves if they are numbers.
fn compute_lane(vector: Vector, element: Element, lane: u8, a: u64, b: u64) -> Option<u64> {
    let num = element.num();
    Some(match vector {
        Vector::ShiftCount { .. } => a,
        Vector::Replicate => element.cut(a),
        Vector::PopulateIndex => element.cut(compute(Op::Add(num), a, b.wrapping_mul(lane.into()), 0)?),
        Vector::Cast(from) if from.num() == num => element.cut(a),
        Vector::Cast(from) => element.cut(convert(from.num(), num, a)),
        Vector::Map(op) | Vector::Reduce(op) => element.cut(compute(op.scalar(num), a, b, 0)?),
    })
}

impl Activation<'_, '_> {
    #[inline(never)]
    pub(super) fn execute(&mut self, instruction: &Instruction) -> Result<(), Abort> {
        let Instruction { node, op, result, operands: [a, b, c], lane, .. } = *instruction;
        let (a, b, c) = (self.registers[a as usize], self.registers[b as usize], self.registers[c as usize]);
        let cell = match op {
            Op::CMove if a.flaw.is_none() => [b, c][usize::from(a.bits != 0)],
            _ if a.flaw.is_some() => a,
            _ if b.flaw.is_some() => b,
            _ if c.flaw.is_some() => c,
            Op::Load(access) => {
                let (access, pointer) = in_lane(access, b.bits, lane);
                self.load(instruction, access, a.bits, pointer)?
            }
            Op::Store(access) => {
                let (access, pointer) = in_lane(access, b.bits, lane);
                Cell::of(self.store(instruction, access, a.bits, pointer, c.bits)?)
            }
            Op::Vector(vector, lanes) => Cell::of(
                compute_lane(vector, lanes.element, lane, a.bits, b.bits).ok_or_else(|| self.cannot_compute(node))?,
            ),
            Op::Con => Cell::of(self.pointer_constant(node)?),
            Op::CreateEx => Cell::of(self.caught.bits()),
            Op::SubTypeCheck => self.subtype_check(node, a.bits, b.bits).unwrap_or(Cell::flawed(Flaw::NoClass, node)),
            _ => Cell::of(compute(op, a.bits, b.bits, c.bits).ok_or_else(|| self.cannot_compute(node))?),
        };
        self.registers[result as usize] = cell;
        self.check(result);
        Ok(())
    }

    #[cold]
    fn cannot_compute(&self, node: Node) -> Abort {
        let title = self.ir.title(node);
        match self.ir.op(node) {
            op if op.is_division() => fault(format!("{title} can run where its divisor is zero"), node),
            _ => broken(format!("{title} is used as a value"), node),
        }
    }

    fn pointer_constant(&mut self, node: Node) -> Result<u64, Abort> {
        let Ty::Ptr(Ptr { target, offset, .. }) = self.ir.own(node) else { return Err(self.cannot_compute(node)) };
        let vm = &mut *self.vm;
        let object = match target {
            Target::Nothing | Target::Raw(_) => 0,
            Target::Klass { class, .. } => vm.mirror(class)?.bits(),
            Target::Object(object) => match object.constant {
                Some(ObjectConstant::Mirror(of)) => vm.mirror(of)?.bits(),
                Some(ObjectConstant::String(text)) => vm.constant(Constant::String(text))?.bits(),
                Some(ObjectConstant::Preallocated(class)) => vm.ready_made_exception(class)?.bits(),
                Some(ObjectConstant::Default(class)) => vm.new_object(class)?.bits(),
                Some(ObjectConstant::StaticFinal(field)) => vm.get_static(field).bits(),
                None => return Err(self.cannot_compute(node)),
            },
        };
        Ok(displaced(object, offset.unwrap_or(0) as u64))
    }

    /// The class that a class pointer names.
    pub(super) fn class_at(&self, pointer: u64) -> Option<Type> {
        let mirror = Ref::from_bits(pointer);
        self.vm.heap().contains(mirror).then(|| self.vm.heap().mirrored(mirror))
    }

    fn class_of(&self, pointer: u64) -> Option<Type> {
        let object = Ref::from_bits(pointer);
        self.vm.heap().contains(object).then(|| self.vm.heap().type_of(object))
    }

    fn subtype_check(&self, node: Node, left: u64, right: u64) -> Option<Cell> {
        let is_class = matches!(self.ir.ty(self.ir.input(node, 1)), Ty::Ptr(Ptr { target: Target::Klass { .. }, .. }));
        let class = if is_class { self.class_at(left) } else { self.class_of(left) }?;
        Some(Cell::of((!self.ir.program.is_subtype(class, self.class_at(right)?)).into()))
    }

    /// Holds the value that a register has just been given against the type of its node, if that is asked for.
    #[inline(always)]
    pub(super) fn check(&mut self, reg: Reg) {
        if self.plan.rigor == Rigor::Types {
            self.check_type(reg);
        }
    }

    #[inline(never)]
    fn check_type(&mut self, reg: Reg) {
        let (cell, node) = (self.registers[reg as usize], self.plan.owners[reg as usize]);
        if cell.flaw.is_none() && !self.fits(cell.bits, self.ir.ty(node)) {
            self.registers[reg as usize].flaw = Some((Flaw::OutsideType, node));
        }
    }

    fn fits(&self, bits: u64, ty: Ty) -> bool {
        let Ty::Ptr(ptr) = ty else {
            return !ty.is_top() && ty.range().is_none_or(|range| range.contains(bits as i64));
        };
        let (object, _) = split(bits);
        match ptr.target {
            Target::Raw(_) => true,
            _ if object.is_null() => ptr.nullness != Nullness::NotNull,
            Target::Nothing => false,
            Target::Klass { .. } => true,
            Target::Object(wanted) => self.class_of(object.bits()).is_some_and(|class| {
                let fits_length =
                    !class.is_array() || wanted.length_range().contains(self.vm.heap().length(object).into());
                fits_length && if wanted.exact { class == wanted.class } else { self.vm.is_a(object, wanted.class) }
            }),
        }
    }
}
