//! Value classes. Within a block a value is just its fields, held together by an InlineType that never reaches the
//! finished graph. It is buffered in an object where a reference is needed.

use tidepool_bytecode::{ClassId, FieldId, MethodId, Op as Bytecode, Program, Type};

use super::allocate::OnFailure;
use super::casts::Subtype;
use super::{Parser, labels, stack};
use crate::ir::{Cell, NONE, Node, Op, ROOT, TOP, TrapAction, TrapReason};
use crate::types::{Ptr, Ty};

/// Whether the method can be inlined with its values unbuffered: it has one path, and hands them to no other method.
pub fn keeps_values_apart(program: &Program, method: MethodId) -> bool {
    let is_plain = |op: Bytecode| match op {
        Bytecode::Invoke(_, callee) => program[callee].is_constructor() && program[callee].class == ClassId::OBJECT,
        Bytecode::Switch(_) => false,
        _ => op.target().is_none(),
    };
    let code = program[method].code.as_ref().filter(|code| code.handlers.is_empty());
    !program[method].flags.is_synchronized()
        && code.is_some_and(|code| code.instructions.iter().all(|it| is_plain(it.op)))
}

impl Parser<'_, '_> {
    pub(super) fn scalarized(&mut self, class: ClassId, fields: &[Node]) -> Node {
        self.has_scalarized = true;
        self.g.create(Op::InlineType.typed(Ptr::exact(Type::Class(class)).into()), &[&[NONE], fields].concat())
    }

    pub(super) fn is_scalarized(&self, value: Node) -> bool {
        self.g.op(value) == Op::InlineType
    }

    fn scalarized_class(&self, value: Node) -> Option<ClassId> {
        self.class_of(value).filter(|_| self.is_scalarized(value))?.0.class()
    }

    pub(super) fn default_value(&mut self, class: ClassId) -> Node {
        let zero = |cell: Cell| self.g.con(Ty::declared(self.program, cell.ty).zero());
        let fields: Vec<_> = Cell::of_class(self.program, class).into_iter().map(zero).collect();
        self.scalarized(class, &fields)
    }

    /// The fields of a value that is about to be stored flat.
    pub(super) fn fields_of(&mut self, value: Node, class: ClassId) -> Option<Vec<Node>> {
        if self.scalarized_class(value) == Some(class) {
            return Some(self.g.inputs(value)[1..].to_vec());
        }
        let value = self.buffer(value);
        let object = self.null_check(value)?;
        let (passed, failed) = self.subtype_fork(object, Type::Class(class));
        self.on_path(failed, |parser| parser.trap(TrapReason::ClassCheck, TrapAction::MaybeRecompile));
        self.state.control = passed;
        self.live()?;
        let object = self.cast_to(object, Ptr::exact(Type::Class(class)));
        Some(self.load_cells(object, object, &Cell::of_class(self.program, class)))
    }

    /// The inputs of an InlineType that hold one field.
    fn slots_of(&self, class: ClassId, field: FieldId) -> std::ops::Range<usize> {
        let width = |&field: &FieldId| Cell::of_field(self.program, field).len();
        let earlier = &self.program[class].instance_fields[..self.program[field].index as usize];
        let first = 1 + earlier.iter().map(width).sum::<usize>();
        first..first + width(&field)
    }

    /// Reads a flat field, or any field of a scalarized value.
    pub(super) fn get_value_field(&mut self, holder: Node, field: FieldId) -> Node {
        let values = match self.scalarized_class(holder) {
            Some(class) => self.g.inputs(holder)[self.slots_of(class, field)].to_vec(),
            None => self.load_cells(holder, holder, &Cell::of_field(self.program, field)),
        };
        if let Type::NullFree(class) = self.program[field].ty { self.scalarized(class, &values) } else { values[0] }
    }

    /// Writes a flat field, or any field of a scalarized value that its constructor is still building.
    pub(super) fn put_value_field(&mut self, holder: Node, field: FieldId, value: Node) -> Option<()> {
        let values = match self.program[field].ty {
            Type::NullFree(class) => self.fields_of(value, class)?,
            ty => vec![self.g.narrow(value, ty)],
        };
        match self.scalarized_class(holder) {
            Some(class) => {
                self.slots_of(class, field).zip(values).for_each(|(at, it)| self.g.set_input(holder, at, it))
            }
            None => self.store_cells(holder, holder, &Cell::of_field(self.program, field), &values),
        }
        Some(())
    }

    /// A reference to the value, which takes its place in this frame.
    pub(super) fn buffer(&mut self, value: Node) -> Node {
        let Some(class) = self.scalarized_class(value).filter(|_| self.state.is_live()) else { return value };
        let (object, fields) = (self.new_instance(class, OnFailure::Trap), self.g.inputs(value)[1..].to_vec());
        self.store_cells(object, object, &Cell::of_class(self.program, class), &fields);
        self.state.values.replace(value, object);
        self.g.because(|g| format!("{} is needed as a reference.", g.title(value)));
        self.g.remark(&labels::BUFFER, object, object);
        self.describe_instruction();
        object
    }

    pub(super) fn buffer_operands(&mut self) {
        for depth in 0..stack::operands(self.active.op(), self.program) {
            self.buffer(self.peek(depth));
        }
    }

    /// Before paths part or meet: a Phi merges references only.
    pub(super) fn buffer_all_values(&mut self) {
        if !self.has_scalarized {
            return;
        }
        for slot in 0..self.state.values.locals.len() {
            let value = self.state.values.locals[slot];
            if self.is_scalarized(value) {
                self.state.values.locals[slot] = self.buffer(self.active.if_live(slot, value));
            }
        }
        for depth in 0..self.state.values.stack.len() {
            self.buffer(self.peek(depth));
        }
    }

    /// In the JVM state among `inputs`, lists the fields of each scalarized value for the interpreter to rebuild it.
    pub(super) fn describe_values(&mut self, inputs: &mut Vec<Node>, state_from: usize) {
        if !self.has_scalarized {
            return;
        }
        for slot in state_from..inputs.len() {
            let value = inputs[slot];
            if self.is_scalarized(value) {
                let shape = Op::SafePointScalarObject(inputs.len() as u32).typed(self.g.own(value));
                let description = self.g.create(shape, &[ROOT]);
                inputs.iter_mut().filter(|input| **input == value).for_each(|input| *input = description);
                inputs.extend(&self.g.inputs(value)[1..]);
            }
        }
    }

    /// The types made by `wrap` from value classes that the object may have.
    fn possible(&self, object: Node, wrap: impl Fn(ClassId) -> Type) -> Vec<Type> {
        let value_classes = self.program.class_ids().filter(|&class| self.program[class].value.is_some());
        value_classes.map(wrap).filter(|&ty| self.static_subtype(object, ty) != Subtype::Never).collect()
    }

    fn trap_if_any(&mut self, object: Node, types: Vec<Type>) -> Option<()> {
        for ty in types {
            let (matched, other) = self.subtype_fork(object, ty);
            self.on_path(matched, |parser| parser.trap(TrapReason::ClassCheck, TrapAction::MaybeRecompile));
            self.state.control = other;
        }
        self.live()
    }

    /// An array of references may really be flat, which is left to the interpreter.
    pub(super) fn exclude_flat_array(&mut self, array: Node) -> Option<()> {
        self.trap_if_any(array, self.possible(array, |class| Type::NullFree(class).array()))
    }

    /// A value has no identity to lock.
    pub(super) fn exclude_values(&mut self, object: Node) -> Option<()> {
        self.trap_if_any(object, self.possible(object, Type::Class))
    }

    /// `==` on two values compares their fields, which is left to the interpreter.
    pub(super) fn exclude_value_comparison(&mut self, left: Node, right: Node) -> Option<()> {
        let mut classes = self.possible(left, Type::Class);
        classes.retain(|&class| self.static_subtype(right, class) != Subtype::Never);
        if classes.is_empty() || self.g.ty(left).is_null() || self.g.ty(right).is_null() {
            return Some(());
        }
        let (not_null, if_null) = self.split_on_null(left, 0.5);
        self.trap_if_any(not_null, classes);
        self.join_outcomes(&[(self.state.control, TOP), (if_null, TOP)]).map(drop)
    }
}
