//! Instructions for numbers.

use tidepool_bytecode::{Arith, Compare, Kind};

use super::operand::{Memory, Operand, Register};
use super::{Selector, width};
use crate::trees::DataType::{self, Float, Int32, Int64};
use crate::trees::NodeRef;

/// `addss` or `addsd`.
pub fn scalar(stem: &str, ty: DataType) -> String {
    format!("{stem}{}", if ty == Float { "ss" } else { "sd" })
}

/// A number in the method's constant area.
fn literal(name: String) -> Operand {
    Operand::Memory(Memory { name: Some(name), ..Memory::default() })
}

impl Selector<'_, '_> {
    pub(super) fn constant(&mut self, ty: DataType, bits: u64) -> Register {
        let target = self.new_register(ty);
        match (ty.is_floating(), bits) {
            (true, 0) => emit!(self, "xorps", 16, target, target),
            (true, _) => emit!(self, &scalar("mov", ty), width(ty), target, literal(self.editor.label(self.node))),
            (false, 0) => emit!(self, "xor", 4, target, target),
            (false, _) => emit!(self, "mov", width(ty), target, bits as i64),
        }
        target
    }

    pub(super) fn arithmetic(&mut self, node: NodeRef, kind: Kind, operation: Arith) -> Register {
        let (ty, left, right) = (DataType::from(kind), self.editor.child(node, 0), self.editor.child(node, 1));
        let stem = ["add", "sub", "mul", "div", "rem", "shl", "sar", "shr", "and", "or", "xor"][operation as usize];
        let (target, size) = (self.clobber(left), width(ty));
        let power = self.editor.constant(right).filter(|&bits| bits as i64 > 0 && bits.is_power_of_two());
        match (operation, power) {
            (Arith::Rem, _) if ty.is_floating() => {
                let divisor = self.register(right);
                let helper = if ty == Float { "SSEfloatRemainder" } else { "SSEdoubleRemainder" };
                emit!(self, "call", 0, Operand::Named(helper.to_owned()));
                self.note(&format!("PRE: [{target} : xmm0] [{divisor} : xmm1]"));
            }
            _ if ty.is_floating() => emit!(self, &scalar(stem, ty), size, target, self.any_operand(right)),
            (Arith::Div | Arith::Rem, _) => return self.divide(target, right, ty, operation == Arith::Rem),
            (Arith::Mul, Some(power)) => {
                self.release(right);
                emit!(self, "shl", size, target, i64::from(power.ilog2()));
            }
            (Arith::Mul, None) => emit!(self, "imul", size, target, self.any_operand(right)),
            _ if operation.is_shift() => match self.register_or_immediate(right) {
                Operand::Immediate(count) => emit!(self, stem, size, target, count & i64::from(8 * size - 1)),
                count => {
                    emit!(self, stem, size, target, count.clone());
                    self.note(&format!("PRE: [{} : ecx]", count.text(size)));
                }
            },
            _ => emit!(self, stem, size, target, self.any_operand(right)),
        }
        target
    }

    /// The VM's signal handler deals with a zero divisor, and with the one quotient that overflows.
    fn divide(&mut self, low: Register, right: NodeRef, ty: DataType, wants_remainder: bool) -> Register {
        let (divisor, high) = (self.register(right), self.new_register(ty));
        emit!(self, if ty == Int64 { "cqo" } else { "cdq" }, 0);
        emit!(self, "idiv", width(ty), divisor);
        self.note(&format!("POST: [{low} : eax] [{high} : edx]"));
        if wants_remainder { high } else { low }
    }

    pub(super) fn negate(&mut self, node: NodeRef, ty: DataType) -> Register {
        let target = self.clobber(self.editor.child(node, 0));
        match ty.is_floating() {
            true => emit!(self, "xorps", 16, target, literal("sign bit".to_owned())),
            false => emit!(self, "neg", width(ty), target),
        }
        target
    }

    pub(super) fn extend(&mut self, node: NodeRef, mnemonic: &str, to: DataType) -> Register {
        let child = self.editor.child(node, 0);
        let source =
            if self.editor.constant(child).is_some() { self.register(child).into() } else { self.any_operand(child) };
        let target = self.new_register(to);
        emit!(self, mnemonic, self.type_of(child).size(), target, source);
        target
    }

    pub(super) fn convert(&mut self, node: NodeRef, from: DataType, to: DataType) -> Register {
        match (from.is_floating(), to.is_floating()) {
            (true, true) => self.extend(node, &scalar(&(scalar("cvt", from) + "2"), to), to),
            (false, true) => self.extend(node, &scalar("cvtsi2", to), to),
            (true, false) => {
                let target = self.extend(node, &(scalar("cvtt", from) + "2si"), to);
                // Only the least value, which also stands for NaN and overflow, overflows here.
                emit!(self, "cmp", width(to), target, 1);
                emit!(self, "jo", 0, Operand::Named("<conversion snippet>".to_owned()));
                target
            }
            _ if to.size() < from.size() => self.clobber(self.editor.child(node, 0)),
            _ => self.extend(node, if from == Int32 { "movsxd" } else { "movsx" }, to),
        }
    }

    pub(super) fn compare(&mut self, node: NodeRef, how: Compare) -> Register {
        let ty = DataType::from(how.kind());
        let (left, right) = (self.register(self.editor.child(node, 0)), self.any_operand(self.editor.child(node, 1)));
        let (target, below, done) = (self.new_register(Int32), self.new_register(Int32), self.new_label());
        let is_floating = ty.is_floating();
        emit!(self, &if is_floating { scalar("ucomi", ty) } else { "cmp".to_owned() }, width(ty), left, right);
        if is_floating {
            emit!(self, "mov", 4, target, if matches!(how, Compare::FloatG | Compare::DoubleG) { 1 } else { -1 });
            emit!(self, "jp", 0, done.clone());
        }
        emit!(self, if is_floating { "seta" } else { "setg" }, 1, target);
        emit!(self, if is_floating { "setb" } else { "setl" }, 1, below);
        emit!(self, "sub", 1, target, below);
        emit!(self, "movsx", 1, target, target);
        if is_floating {
            self.place(&done, "");
        }
        target
    }
}
