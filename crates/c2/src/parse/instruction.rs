//! From each instruction to the code that parses it.

use tidepool_bytecode::{Constant, Op as Bytecode, Type};

use super::{Parser, labels, stack};
use crate::ir::{NONE, Node, Num, Op, TOP};
use crate::types::{ObjectConstant, Ptr, Ty};

pub fn type_of_constant(constant: Constant) -> Ty {
    match constant {
        Constant::Null => Ty::NULL,
        Constant::Int(value) => Ty::int(value),
        Constant::Long(value) => Ty::long(value),
        Constant::Float(value) => Ty::Float(Some(value.to_bits())),
        Constant::Double(value) => Ty::Double(Some(value.to_bits())),
        Constant::String(text) => Ptr::constant(Type::STRING, ObjectConstant::String(text)).into(),
        Constant::Class(class) => Ptr::mirror(class).into(),
    }
}

/// What the graph gets for an instruction, in words.
fn effect_of(op: Bytecode) -> &'static str {
    use Bytecode::*;
    match op {
        Const(_) => "pushes a constant",
        Inc(..) => "adds a constant to a local",
        ArrayLoad(_) => "loads an array element",
        ArrayStore(_) => "stores an array element",
        ArrayLength => "loads an array's length, which never changes",
        Arith(..) | Neg(_) => "computes a new value from its operands",
        Convert(..) => "converts a number",
        Compare(_) | If(..) | IfICmp(..) | IfACmp(..) | IfNull(..) | Switch(_) => "compares its operands",
        GetStatic(_) | GetField(_) => "loads a field",
        PutStatic(_) | PutField(_) => "stores a field",
        Invoke(..) => "calls a method",
        New(_) | NewArray(_) | MultiNewArray(..) | DefaultValue(_) => "makes an object",
        CheckCast(_) | InstanceOf(_) => "tests an object's class",
        Throw => "throws",
        MonitorEnter | MonitorExit => "takes or releases a lock",
        Return(_) => "leaves the method",
        _ => "is parsed",
    }
}

impl Parser<'_, '_> {
    /// The reason for whatever step comes next, unless a better one is given.
    pub(super) fn describe_instruction(&mut self) {
        let (code, index, op) = (self.active.code, self.active.instruction, self.active.op());
        self.g.because(|g| {
            format!("`{}` at bci {} {}.", g.program.instruction_text(code, index), code.bci_of(index), effect_of(op))
        });
    }

    pub(super) fn parse_instruction(&mut self) {
        let first_new = self.g.limit();
        self.describe_instruction();
        self.run(self.active.op());
        let is_new = |node: &Node| node.index() >= first_new && self.g.is_alive(*node);
        let result = self.state.values.stack.iter().rev().take(2).copied().find(is_new);
        let newest = (first_new..self.g.limit()).rev().map(|index| Node(index as u32)).find(is_new);
        let subject = result.or(newest).unwrap_or(NONE);
        self.g.step(&labels::BYTECODE, subject, subject);
    }

    /// Tells the trace which variable holds a value. A variable's scope begins after the store that defines it.
    pub(super) fn name_local(&mut self, slot: u16, value: Node) {
        let (code, at) = (self.active.code, self.active.instruction);
        if self.g.lacks_name(value) && !self.program[self.program[self.active.method].class].is_library {
            let variable = code.variable_at(slot, at).or_else(|| code.variable_at(slot, at + 1));
            variable.into_iter().for_each(|variable| self.g.name_node(value, &variable.name));
        }
    }

    pub(super) fn name_locals(&mut self, locals: &[Node]) {
        (0..).zip(locals).for_each(|(slot, &value)| self.name_local(slot, value));
    }

    fn run(&mut self, op: Bytecode) -> Option<()> {
        let values = &mut self.state.values;
        match op {
            Bytecode::Const(constant) => {
                let node = self.g.con(type_of_constant(constant));
                self.push(node, constant.kind().slots());
            }
            Bytecode::Load(kind, slot) => {
                let value = values.locals[usize::from(slot)];
                self.push(value, kind.slots());
            }
            Bytecode::Store(kind, slot) => {
                let value = self.pop_operands()[0];
                let slots = usize::from(kind.slots());
                self.state.values.locals[usize::from(slot)..][..slots].copy_from_slice(&[value, TOP][..slots]);
                self.name_local(slot, value);
            }
            Bytecode::Inc(slot, amount) => {
                let (local, amount) = (&mut values.locals[usize::from(slot)], self.g.int(amount.into()));
                *local = self.g.binary(Op::Add(Num::Int), amount, *local);
                self.name_local(slot, self.state.values.locals[usize::from(slot)]);
            }
            Bytecode::Arith(kind, operation) => self.parse_arithmetic(kind, operation)?,
            Bytecode::Neg(kind) => self.parse_negation(kind),
            Bytecode::Convert(from, to) => self.parse_conversion(from, to),
            Bytecode::Compare(compare) => self.parse_comparison(compare),
            Bytecode::ArrayLoad(element) => self.parse_array_load(element)?,
            Bytecode::ArrayStore(element) => self.parse_array_store(element)?,
            Bytecode::ArrayLength => self.parse_array_length()?,
            Bytecode::If(cond, target)
            | Bytecode::IfICmp(cond, target)
            | Bytecode::IfACmp(cond, target)
            | Bytecode::IfNull(cond, target) => self.parse_if(cond, target)?,
            Bytecode::Goto(target) => self.parse_goto(target)?,
            Bytecode::Switch(table) => self.parse_switch(&self.active.code.switches[table as usize])?,
            Bytecode::Return(_) => self.parse_return()?,
            Bytecode::GetStatic(field) | Bytecode::GetField(field) => self.parse_get_field(field)?,
            Bytecode::PutStatic(field) | Bytecode::PutField(field) => self.parse_put_field(field)?,
            Bytecode::Invoke(kind, method) => self.parse_invoke(kind, method)?,
            Bytecode::New(class) | Bytecode::DefaultValue(class) => self.parse_new(class)?,
            Bytecode::NewArray(element) => self.parse_new_array(element.array())?,
            Bytecode::MultiNewArray(array, _) => self.parse_new_array(array)?,
            Bytecode::CheckCast(ty) => self.parse_checkcast(ty)?,
            Bytecode::InstanceOf(ty) => self.parse_instanceof(ty)?,
            Bytecode::Throw => self.parse_throw()?,
            Bytecode::MonitorEnter => self.parse_monitor_enter()?,
            Bytecode::MonitorExit => self.parse_monitor_exit(),
            shuffle => drop(stack::shuffle(&mut values.stack, shuffle)),
        }
        Some(())
    }
}
