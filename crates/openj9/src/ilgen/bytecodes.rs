//! The bytecodes for numbers, locals, the stack and control.

use tidepool_bytecode::{Arith, Cond, Constant, Kind, Op, Type};

use super::Generator;
use crate::trees::DataType::{self, Address, Int16, Int32};
use crate::trees::{Helper, NodeRef, Opcode, Property, Symbol};

impl Generator<'_, '_> {
    pub(super) fn translate(&mut self, op: Op, index: u32) {
        match op {
            Op::Nop => {}
            Op::Const(constant) => {
                let node = self.constant(constant);
                self.stack.push(node);
            }
            Op::Load(kind, slot) => {
                let node = self.load(self.local(slot, kind.into()), kind.into());
                self.stack.push(node);
            }
            Op::Store(kind, slot) => {
                let [value] = self.pop();
                self.store(self.local(slot, kind.into()), value);
            }
            Op::Inc(slot, amount) => {
                let local = self.local(slot, Int32);
                let children = [self.load(local, Int32), self.editor.new_constant(Int32, amount.into())];
                let sum = self.editor.create(Opcode::Arith(Kind::Int, Arith::Add), &children);
                self.store(local, sum);
            }
            Op::Pop => _ = self.pop_slots(1),
            Op::Pop2 => _ = self.pop_slots(2),
            Op::Dup => self.duplicate(1, 0),
            Op::DupX1 => self.duplicate(1, 1),
            Op::DupX2 => self.duplicate(1, 2),
            Op::Dup2 => self.duplicate(2, 0),
            Op::Dup2X1 => self.duplicate(2, 1),
            Op::Dup2X2 => self.duplicate(2, 2),
            Op::Swap => {
                let [below, top] = self.pop();
                self.stack.extend([top, below]);
            }
            Op::Arith(kind, operation) => {
                let node = self.operate(Opcode::Arith(kind, operation), 2);
                if op.can_throw() {
                    self.emit_new(Opcode::DivCheck, &[node]);
                }
            }
            Op::Neg(kind) => _ = self.operate(Opcode::Neg(kind), 1),
            Op::Compare(how) => _ = self.operate(Opcode::Compare(how), 2),
            Op::Convert(from, to) => {
                self.operate(Opcode::Convert(from.into(), DataType::of_element(to)), 1);
                self.widen(to);
            }
            Op::If(cond, target) => self.branch_on_zero(Int32, cond, target, index),
            Op::IfNull(cond, target) => self.branch_on_zero(Address, cond, target, index),
            Op::IfICmp(cond, target) => self.branch(Opcode::If(Int32, cond), 2, target, index),
            Op::IfACmp(cond, target) if self.has_values => {
                let operands = self.pop_many(2);
                self.call_helper(Helper::Substitutable, Int32, &operands);
                self.branch_on_zero(Int32, cond.negate(), target, index);
            }
            Op::IfACmp(cond, target) => self.branch(Opcode::If(Address, cond), 2, target, index),
            Op::Goto(target) => self.branch(Opcode::Goto, 0, target, index),
            Op::Switch(table) => self.switch(table),
            Op::Return(kind) => self.leave(kind),
            Op::ArrayLoad(element) => self.load_element(element),
            Op::ArrayStore(element) => self.store_element(element),
            Op::ArrayLength => {
                let [array] = self.pop();
                let length = self.push_new(Opcode::ArrayLength, &[array]);
                self.check_null(length, array);
            }
            Op::GetStatic(field) => self.get_static(field),
            Op::PutStatic(field) => self.put_static(field),
            Op::GetField(field) => self.get_field(field),
            Op::PutField(field) => self.put_field(field),
            Op::Invoke(kind, method) => self.invoke(kind, method),
            Op::New(class) | Op::DefaultValue(class) => self.new_object(class),
            Op::NewArray(element) => self.new_array(element),
            Op::MultiNewArray(ty, dimensions) => self.new_arrays(ty, dimensions),
            Op::CheckCast(ty) => {
                let ([object], class) = (self.pop(), self.editor.load_class(ty));
                self.emit_new(Opcode::CheckCast, &[object, class]);
                self.stack.push(object);
            }
            Op::InstanceOf(ty) => {
                let ([object], class) = (self.pop(), self.editor.load_class(ty));
                self.push_new(Opcode::InstanceOf, &[object, class]);
            }
            Op::Throw => self.use_object(Opcode::Throw),
            Op::MonitorEnter => self.use_object(Opcode::MonEnter),
            Op::MonitorExit => self.use_object(Opcode::MonExit),
        }
    }

    fn constant(&mut self, constant: Constant) -> NodeRef {
        let bits = match constant {
            Constant::Null => 0,
            Constant::Int(value) => value.into(),
            Constant::Long(value) => value,
            Constant::Float(value) => value.to_bits().into(),
            Constant::Double(value) => value.to_bits() as i64,
            Constant::String(string) => return self.load(Symbol::String(string), Address),
            Constant::Class(ty) => return self.class_object(ty),
        };
        self.editor.new_constant(constant.kind().into(), bits)
    }

    fn operate(&mut self, opcode: Opcode, operands: usize) -> NodeRef {
        let children = self.pop_many(operands);
        self.push_new(opcode, &children)
    }

    /// Makes an int of a narrow value on top of the stack.
    pub(super) fn widen(&mut self, ty: Type) {
        match DataType::of_element(ty) {
            Int16 if ty == Type::Char => _ = self.operate(Opcode::WidenChar, 1),
            narrow if narrow != DataType::of(ty) => _ = self.operate(Opcode::Convert(narrow, Int32), 1),
            _ => {}
        }
    }

    fn pop_slots(&mut self, slots: u16) -> Vec<NodeRef> {
        let (mut count, mut taken) = (0, 0);
        while taken < slots {
            count += 1;
            taken += self.type_of(self.stack[self.stack.len() - count]).kind().slots();
        }
        self.pop_many(count)
    }

    fn duplicate(&mut self, slots: u16, below: u16) {
        let (top, skipped) = (self.pop_slots(slots), self.pop_slots(below));
        self.stack.extend([&top[..], &skipped, &top].concat());
    }

    fn branch_on_zero(&mut self, ty: DataType, cond: Cond, target: u32, index: u32) {
        self.push_new(Opcode::Const(ty, 0), &[]);
        self.branch(Opcode::If(ty, cond), 2, target, index);
    }

    fn branch(&mut self, opcode: Opcode, operands: usize, target: u32, index: u32) {
        if target <= index {
            self.emit_new(Opcode::AsyncCheck, &[]);
        }
        self.save_stack(operands);
        let children = self.pop_many(operands);
        let destination = self.edge_to(target);
        let branch = self.editor.create_with(opcode, Property::Destination(destination), &children);
        self.emit(branch);
    }

    fn switch(&mut self, table: u32) {
        let switch = &self.code.switches[table as usize];
        self.save_stack(1);
        let mut children = self.pop_many(1);
        let cases = switch.cases.iter().map(|&(key, target)| (Some(key), target));
        for (key, target) in [(None, switch.default)].into_iter().chain(cases) {
            let destination = Property::Destination(self.edge_to(target));
            children.push(self.editor.create_with(Opcode::Case(key), destination, &[]));
        }
        self.emit_new(if switch.is_table { Opcode::Table } else { Opcode::Lookup }, &children);
    }

    fn leave(&mut self, kind: Option<Kind>) {
        if let Some(monitor) = self.monitor {
            let object = self.load(monitor, Address);
            self.anchor_loads(Symbol::is_in_heap);
            self.emit_new(Opcode::MonExit, &[object]);
        }
        let result = self.pop_many(kind.is_some().into());
        self.stack.clear();
        match self.splice {
            Some(splice) => {
                result.into_iter().for_each(|value| self.store(splice.result, value));
                self.editor.append_goto(self.block, splice.continuation);
            }
            None => _ = self.emit_new(Opcode::Return(kind.map_or(DataType::NoType, DataType::from)), &result),
        }
    }
}
