//! Addressing modes, loads and stores. References are compressed with no shift, so they load as 32 bits.

use tidepool_bytecode::{Arith, Kind};

use super::Selector;
use super::arithmetic::scalar;
use super::operand::{FRAME, Memory, Operand, Register, RegisterKind, VM_THREAD, at};
use crate::trees::{DataType, NodeRef, Opcode, Symbol};

/// Offsets in an array and in the `J9VMThread`.
pub const ARRAY_LENGTH: i64 = 4;
const THREAD_EXCEPTION: i64 = 0xf8;

impl Selector<'_, '_> {
    /// The place that a load or store names. It uses up the address child.
    pub(super) fn memory(&mut self, node: NodeRef) -> Operand {
        let Some(reference) = self.editor.symbol_reference(node) else {
            return at(self.register(self.editor.child(node, 0)), ARRAY_LENGTH);
        };
        match self.editor[reference] {
            Symbol::Exception => at(VM_THREAD, THREAD_EXCEPTION),
            symbol if symbol.is_auto() => {
                let next = -8 * (self.slots.len() as i64 + 1);
                at(FRAME, *self.slots.entry(reference).or_insert(next))
            }
            symbol @ (Symbol::Static(_) | Symbol::String(_)) => {
                Operand::Memory(Memory { name: Some(self.editor.symbol_name(symbol)), ..Memory::default() })
            }
            symbol => {
                let base = self.editor.child(node, 0);
                if self.editor[base].opcode == Opcode::AddressAdd && self.is_foldable(base) {
                    self.release(base);
                    return self.indexed(base);
                }
                at(self.register(base), symbol.offset(self.editor.program).into())
            }
        }
    }

    /// The sum that an `aladd` stands for.
    fn indexed(&mut self, sum: NodeRef) -> Operand {
        let (base, offset) = (Some(self.register(self.editor.child(sum, 0))), self.editor.child(sum, 1));
        if let Some(displacement) = self.small_constant(offset) {
            self.release(offset);
            return Operand::Memory(Memory { base, displacement, ..Memory::default() });
        }
        let (offset, displacement) = self.absorb(offset, Arith::Add, |_| true).unwrap_or((offset, 0));
        let (index, scale) = self.absorb(offset, Arith::Mul, |it| matches!(it, 2 | 4 | 8)).unwrap_or((offset, 1));
        Operand::Memory(Memory { base, index: Some((self.register(index), scale)), displacement, name: None })
    }

    /// Takes a long operation with a constant apart, if an addressing mode can do it.
    fn absorb(&mut self, node: NodeRef, operation: Arith, fits: fn(i64) -> bool) -> Option<(NodeRef, i64)> {
        if self.editor[node].opcode != Opcode::Arith(Kind::Long, operation) || !self.is_foldable(node) {
            return None;
        }
        let value = self.small_constant(self.editor.child(node, 1)).filter(|&value| fits(value))?;
        self.release(node);
        self.release(self.editor.child(node, 1));
        Some((self.editor.child(node, 0), value))
    }

    fn access_size(&self, node: NodeRef, ty: DataType) -> u32 {
        let is_compressed =
            matches!(self.editor.symbol(node), Some(Symbol::Field(_) | Symbol::Element(_) | Symbol::Vft));
        if ty == DataType::Address && !is_compressed { 8 } else { ty.size() }
    }

    pub(super) fn load(&mut self, node: NodeRef) -> Register {
        let (ty, source) = (self.type_of(node), self.memory(node));
        let is_class = self.editor.symbol(node) == Some(Symbol::Vft);
        let target = self.new_register(if is_class { DataType::Int64 } else { ty });
        let mnemonic = match ty {
            DataType::Float | DataType::Double => &scalar("mov", ty),
            DataType::Int8 | DataType::Int16 => "movsx",
            _ => "mov",
        };
        emit!(self, mnemonic, self.access_size(node, ty), target, source);
        if is_class {
            // The low byte holds flags.
            emit!(self, "and", 4, target, -0x100);
        }
        target
    }

    pub(super) fn load_address(&mut self, node: NodeRef) -> Register {
        let (mnemonic, source) = match self.editor[node].opcode {
            Opcode::AddressAdd => ("lea", self.indexed(node)),
            _ => ("mov", Operand::Named(self.editor.label(node))),
        };
        let target = self.register_of_kind(RegisterKind::General);
        emit!(self, mnemonic, 8, target, source);
        target
    }

    pub(super) fn store(&mut self, node: NodeRef, position: usize) {
        let value = self.editor.child(node, position);
        let (ty, source) = (self.type_of(value), self.register_or_immediate(value));
        let place = self.memory(node);
        let mnemonic = if ty.is_floating() { &scalar("mov", ty) } else { "mov" };
        emit!(self, mnemonic, self.access_size(node, ty), place, source.clone());
        if let Some(&owner) = self.editor[node].children.get(position + 1) {
            let owner = self.register(owner);
            if let Operand::Register(value) = source {
                emit!(self, "call", 0, Operand::Named("jitWriteBarrierStoreGenerational".to_owned()));
                self.note(&format!("PRE: [{owner} : eax] [{value} : esi]"));
            }
        }
        if self.editor.is_volatile(node) {
            emit!(self, "lock or", 4, at(FRAME, 0), 0);
        }
    }
}
