//! Instructions for branches, checks and calls.

use tidepool_bytecode::Cond;

use super::operand::{Memory, Operand, Register, VM_THREAD, at};
use super::{Selector, label_of, width};
use crate::trees::{DataType, NodeRef, Opcode, Symbol};

/// In the `J9VMThread`.
const STACK_OVERFLOW_MARK: i64 = 0x50;
const INTEGER_ARGUMENTS: [&str; 4] = ["eax", "esi", "edx", "ecx"];
const FLOATING_ARGUMENTS: [&str; 8] = ["xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7"];

fn jump(cond: Cond) -> &'static str {
    ["je", "jne", "jl", "jge", "jg", "jle"][cond as usize]
}

impl Selector<'_, '_> {
    pub(super) fn control(&mut self, node: NodeRef) {
        match self.editor[node].opcode {
            Opcode::BbStart => self.place(&self.destination(node), &self.editor.label(node)),
            Opcode::Goto => emit!(self, "jmp", 0, self.destination(node)),
            Opcode::If(ty, cond) => {
                match (self.register(self.child(0)), self.any_operand(self.child(1))) {
                    (left, Operand::Immediate(0)) => emit!(self, "test", width(ty), left, left),
                    (left, right) => emit!(self, "cmp", width(ty), left, right),
                }
                emit!(self, jump(cond), 0, self.destination(node));
            }
            Opcode::Lookup | Opcode::Table => self.switch(node),
            Opcode::Return(ty) => {
                let result = (ty != DataType::NoType).then(|| self.register(self.child(0)));
                emit!(self, "ret", 0);
                result.inspect(|it| {
                    self.note(&format!("PRE: [{it} : {}]", if ty.is_floating() { "xmm0" } else { "eax" }))
                });
            }
            Opcode::NullCheck => self.null_check(node),
            Opcode::BoundCheck => {
                let (length, index) = (self.child(0), self.child(1));
                let is_reversed = self.small_constant(index).is_some() && self.small_constant(length).is_none();
                let (left, right, mnemonic) = if is_reversed { (length, index, "jbe") } else { (index, length, "jae") };
                emit!(self, "cmp", 4, self.register(left), self.any_operand(right));
                emit!(self, mnemonic, 0, self.snippet(node));
            }
            Opcode::AsyncCheck => {
                emit!(self, "cmp", 8, at(VM_THREAD, STACK_OVERFLOW_MARK), -1);
                emit!(self, "je", 0, self.snippet(node));
            }
            Opcode::ArrayStoreCheck => {
                let store = self.child(0);
                let operands = [2, 1].map(|position| self.editor.child(store, position));
                operands.iter().for_each(|operand| self.remaining[operand.index()] += 1);
                self.call_with(node, &operands, DataType::NoType);
                self.anchor(store);
            }
            Opcode::CheckCast | Opcode::MonEnter | Opcode::MonExit | Opcode::Throw => _ = self.call(node),
            _ => self.editor[node].children.clone().into_iter().for_each(|child| self.anchor(child)),
        }
    }

    /// Evaluates a child whose value the parent does not use. A constant can wait.
    fn anchor(&mut self, child: NodeRef) {
        if !self.editor[child].opcode.is_constant() {
            self.evaluate(child);
        }
        self.release(child);
    }

    fn destination(&self, node: NodeRef) -> Operand {
        label_of(self.editor.block(node).expect("the CFG verifier has seen every destination"))
    }

    /// The out-of-line code that calls a check's helper.
    fn snippet(&self, check: NodeRef) -> Operand {
        Operand::Named(format!("<{} snippet>", self.editor.label(check)))
    }

    /// An access that goes through the reference traps by itself.
    fn null_check(&mut self, check: NodeRef) {
        let access = self.child(0);
        let opcode = self.editor[access].opcode;
        let traps = matches!(opcode, Opcode::LoadIndirect(_) | Opcode::ArrayLength | Opcode::CallIndirect(_))
            || opcode.stored_child().is_some();
        if traps {
            self.note("implicit null check: the next access through the reference traps");
        } else if let Some(reference) = self.evaluate(self.editor.checked_reference(check)) {
            emit!(self, "test", 8, reference, reference);
            emit!(self, "je", 0, self.snippet(check));
        }
        self.anchor(access);
    }

    fn switch(&mut self, node: NodeRef) {
        let key = |case: &NodeRef| if let Opcode::Case(key) = self.editor[*case].opcode { key } else { None };
        let cases =
            self.editor[node].children.iter().filter_map(|case| Some((key(case)?.into(), self.destination(*case))));
        let (cases, default): (Vec<(i64, Operand)>, _) = (cases.collect(), self.destination(self.child(1)));
        let selector = self.clobber(self.child(0));
        if let (Opcode::Table, Some(&(lowest, _))) = (self.editor[node].opcode, cases.first()) {
            emit!(self, "sub", 4, selector, lowest);
            emit!(self, "cmp", 4, selector, cases.len() as i64);
            emit!(self, "jae", 0, default);
            let table = Memory { name: Some("table".to_owned()), index: Some((selector, 8)), ..Memory::default() };
            emit!(self, "jmp", 8, Operand::Memory(table));
            return cases
                .iter()
                .for_each(|(key, label)| self.note(&format!("table entry for {key}: {}", label.text(0))));
        }
        for (key, label) in cases {
            emit!(self, "cmp", 4, selector, key);
            emit!(self, "je", 0, label);
        }
        emit!(self, "jmp", 0, default);
    }

    /// Calls the node's method or helper with its children.
    pub(super) fn call(&mut self, node: NodeRef) -> Option<Register> {
        self.call_with(node, &self.editor[node].children.clone(), self.type_of(node))
    }

    fn call_with(&mut self, node: NodeRef, children: &[NodeRef], result: DataType) -> Option<Register> {
        let is_method = matches!(self.editor.symbol(node), Some(Symbol::Method(_)));
        let is_indirect = matches!(self.editor[node].opcode, Opcode::CallIndirect(_));
        let mut arguments = Vec::new();
        for &child in children {
            let operand = if is_method { self.register(child).into() } else { self.register_or_immediate(child) };
            arguments.push((self.type_of(child), operand));
        }
        let name = self.editor.label(node);
        let target = match is_indirect.then(|| arguments.remove(0).1) {
            Some(Operand::Register(class)) => Operand::Memory(Memory {
                base: Some(class),
                name: Some(format!("<slot of {name}>")),
                ..Memory::default()
            }),
            _ => Operand::Named(name),
        };
        let (mut integers, mut floats, mut bound) = (INTEGER_ARGUMENTS.iter(), FLOATING_ARGUMENTS.iter(), Vec::new());
        for (ty, mut argument) in arguments {
            let Some(real) = (if ty.is_floating() { floats.next() } else { integers.next() }) else {
                emit!(self, "push", 8, argument);
                continue;
            };
            if !matches!(argument, Operand::Register(_)) {
                let temporary = self.new_register(DataType::Int64);
                emit!(self, "mov", width(ty), temporary, std::mem::replace(&mut argument, temporary.into()));
            }
            bound.push(format!("[{} : {real}]", argument.text(0)));
        }
        emit!(self, "call", if is_indirect { 8 } else { 0 }, target);
        if !bound.is_empty() {
            self.note(&format!("PRE: {}", bound.join(" ")));
        }
        let register = (result != DataType::NoType).then(|| self.new_register(result))?;
        self.note(&format!("POST: [{register} : {}]", if result.is_floating() { "xmm0" } else { "eax" }));
        Some(register)
    }
}
