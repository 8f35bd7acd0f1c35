//! The Java type of each local and stack slot where a block starts. Phis take their types from these.

use std::collections::BTreeSet;
use std::rc::Rc;

use tidepool_bytecode::{ClassId, Code, Constant, Kind, MethodId, Op, Program, Type};

use super::{Block, reaches_handlers};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slot {
    /// Unassigned, of different kinds on different paths, or the second half of a long or a double.
    Unusable,
    Null,
    /// `Int` stands for the smaller integers too.
    Of(Type),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Slots {
    /// Most blocks change the type of no local, and share their list.
    pub locals: Rc<[Slot]>,
    pub stack: Vec<Slot>,
}

pub fn infer(blocks: &mut [Block], program: &Program, entry: Slots, code: &Code) {
    let mut entries: Vec<Option<Slots>> = vec![None; blocks.len()];
    entries[0] = Some(entry);
    let mut todo = BTreeSet::from([0]);
    while let Some(index) = todo.pop_first() {
        let block = &blocks[index];
        let Some(mut slots) = entries[index].clone() else { continue };
        let mut flow_to = |target: usize, slots: &Slots| {
            let known = entries[target].as_ref();
            if known.is_some_and(|known| Rc::ptr_eq(&known.locals, &slots.locals) && known.stack == slots.stack) {
                return;
            }
            let merged = known.map_or_else(|| slots.clone(), |known| known.meet(slots, program));
            if known != Some(&merged) {
                entries[target] = Some(merged);
                todo.insert(target);
            }
        };
        for instruction in &code.instructions[block.start as usize..block.end as usize] {
            if reaches_handlers(instruction.op) {
                for (&target, handler) in block.handlers.iter().zip(code.handlers_at(block.start)) {
                    let caught = Slot::Of(Type::Class(handler.catches.unwrap_or(ClassId::THROWABLE)));
                    flow_to(target, &Slots { locals: slots.locals.clone(), stack: vec![caught] });
                }
            }
            slots.apply(instruction.op, program);
        }
        block.successors.iter().for_each(|&next| flow_to(next, &slots));
    }
    blocks.iter_mut().zip(entries).for_each(|(block, entry)| block.entry = entry.unwrap_or_default());
}

fn common_type(left: Type, right: Type, program: &Program) -> Type {
    if left == right {
        return left;
    }
    if let (Some(left), Some(right)) = (left.class(), right.class()) {
        return Type::Class(if left == right { left } else { program.common_superclass(left, right) });
    }
    match (left.element(), right.element()) {
        (Some(left), Some(right)) if left.is_reference() && right.is_reference() => {
            common_type(left, right, program).array()
        }
        _ => Type::OBJECT,
    }
}

impl Slot {
    fn meet(self, other: Slot, program: &Program) -> Slot {
        match (self, other) {
            _ if self == other => self,
            (Slot::Null, Slot::Of(ty)) | (Slot::Of(ty), Slot::Null) if ty.is_reference() => {
                Slot::Of(ty.class().map_or(ty, Type::Class))
            }
            (Slot::Of(left), Slot::Of(right)) if left.is_reference() && right.is_reference() => {
                Slot::Of(common_type(left, right, program))
            }
            _ => Slot::Unusable,
        }
    }
}

fn type_of(kind: Kind) -> Type {
    match kind {
        Kind::Int => Type::Int,
        Kind::Long => Type::Long,
        Kind::Float => Type::Float,
        Kind::Double => Type::Double,
        Kind::Ref => Type::OBJECT,
    }
}

impl Slots {
    pub(super) fn at_entry(program: &Program, method: MethodId, code: &Code) -> Slots {
        let method = &program[method];
        let mut arguments = Slots::default();
        let receiver = (!method.flags.is_static()).then_some(Type::Class(method.class));
        receiver.iter().chain(&method.params).for_each(|&ty| arguments.push(ty));
        arguments.stack.resize(usize::from(code.max_locals), Slot::Unusable);
        Slots { locals: arguments.stack.into(), stack: Vec::new() }
    }

    fn meet(&self, other: &Slots, program: &Program) -> Slots {
        let meet = |left: &[Slot], right: &[Slot]| -> Vec<Slot> {
            left.iter().zip(right).map(|(a, &b)| a.meet(b, program)).collect()
        };
        Slots { locals: meet(&self.locals, &other.locals).into(), stack: meet(&self.stack, &other.stack) }
    }

    fn push(&mut self, ty: Type) {
        let Some(kind) = ty.kind() else { return };
        self.stack.push(Slot::Of(if kind == Kind::Ref { ty } else { type_of(kind) }));
        if kind.slots() == 2 {
            self.stack.push(Slot::Unusable);
        }
    }

    fn apply(&mut self, op: Op, program: &Program) {
        if crate::parse::stack::shuffle(&mut self.stack, op) {
            return;
        }
        let popped = self.stack.split_off(self.stack.len() - crate::parse::stack::operands(op, program));
        let pushed = match op {
            Op::Load(kind, slot) => {
                return self.stack.extend(&self.locals[usize::from(slot)..usize::from(slot + kind.slots())]);
            }
            Op::Store(_, slot) => {
                let slots = usize::from(slot)..usize::from(slot) + popped.len();
                if self.locals[slots.clone()] != popped {
                    Rc::make_mut(&mut self.locals)[slots].copy_from_slice(&popped);
                }
                return;
            }
            Op::Const(Constant::Null) => return self.stack.push(Slot::Null),
            Op::Const(Constant::String(_)) => Type::STRING,
            Op::Const(Constant::Class(_)) => Type::Class(ClassId::CLASS),
            Op::Const(constant) => type_of(constant.kind()),
            Op::ArrayLoad(element) if element.is_reference() => match popped[0] {
                Slot::Of(array) => array.element().unwrap_or(element),
                _ => return self.stack.push(Slot::Null),
            },
            Op::ArrayLength | Op::Compare(_) | Op::InstanceOf(_) => Type::Int,
            Op::Arith(kind, _) | Op::Neg(kind) => type_of(kind),
            Op::ArrayLoad(ty) | Op::Convert(_, ty) | Op::CheckCast(ty) | Op::MultiNewArray(ty, _) => ty,
            Op::GetStatic(field) | Op::GetField(field) => program[field].ty,
            Op::Invoke(_, method) => program[method].result,
            Op::New(class) | Op::DefaultValue(class) => Type::Class(class),
            Op::NewArray(element) => element.array(),
            _ => Type::Void,
        };
        self.push(pushed);
    }
}
