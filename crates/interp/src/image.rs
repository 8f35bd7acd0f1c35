//! A program made ready to run: all its code in one list with operands looked up, and its first heap.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use tidepool_bytecode::*;

use crate::heap::{Access, Heap, array_size};
use crate::klass::{Klass, spread};
use crate::natives::{self, Native};
use crate::vm::{ClassState, State};
use crate::{Ref, Value};

/// An instruction of the fast loop. Targets are places in [`Image::code`]; a count is one of stack slots.
#[derive(Clone, Copy, Debug)]
pub enum Insn {
    Const(u64, u8),
    Load(u16, u8),
    Store(u16, u8),
    Inc(u16, i16),
    Pop(u8),
    /// Copies the top slots to below some more.
    Dup(u8, u8),
    AddInt,
    SubInt,
    MulInt,
    Int(Arith),
    Long(Arith),
    Float(Arith),
    Double(Arith),
    Neg(Kind),
    Convert(Kind, Type, u8),
    Compare(Compare),
    /// With a mask of the outcomes that branch: less, equal, greater.
    If(u8, u32),
    IfCmp(u8, u32),
    Goto(u32),
    GetField(Access, u32),
    PutField(Access, u32),
    GetStatic(Access, ClassId, u32),
    PutStatic(Access, ClassId, u32),
    ArrayLoad(Access),
    ArrayStore(Access),
    ArrayLength,
    Slow,
}

pub struct Routine {
    pub entry: u32,
    pub arg_slots: usize,
    pub locals: usize,
    /// Locals and stack.
    pub frame_size: usize,
    pub native: Option<Native>,
}

pub struct Image {
    pub code: Vec<Insn>,
    /// By method.
    pub routines: Vec<Routine>,
    /// The places in `code` of the switches on a literal, in order.
    pub literal_switches: Vec<u32>,
    /// By string constant.
    pub strings: Vec<Ref>,
    /// The offsets of `String.value` and `Throwable.detailMessage`.
    pub chars_offset: usize,
    pub message_offset: usize,
    pub library: BTreeMap<String, ClassId>,
    pub start: State,
}

impl Image {
    pub fn new(program: &Program) -> Arc<Image> {
        let offset =
            |class, name| program.field_named(class, name).map_or(HEADER_SIZE, |it| program[it].offset) as usize;
        let library = program.class_ids().filter(|&class| program[class].is_library);
        let mut image = Image {
            code: Vec::new(),
            routines: Vec::new(),
            literal_switches: Vec::new(),
            strings: Vec::new(),
            chars_offset: offset(ClassId::STRING, "value"),
            message_offset: offset(ClassId::THROWABLE, "detailMessage"),
            library: library.map(|class| (program[class].name.clone(), class)).collect(),
            start: State { heap: Heap::new(program), ..State::default() },
        };
        for text in &program.strings {
            image.add_string(program, text);
        }
        for class in program.class_ids() {
            image.add_class(program, class);
        }
        if let Some(&class) = image.library.get("java/lang/OutOfMemoryError") {
            image.start.out_of_memory = image.allocate(class.0, program[class].instance_size.into());
        }
        image.start.heap.credit = crate::collector::MIN_CREDIT;
        let has_values = program.classes.iter().any(|class| class.value.is_some());
        for method in &program.methods {
            image.add_method(program, method, has_values);
        }
        Arc::new(image)
    }

    fn allocate(&mut self, klass: u32, size: u64) -> Ref {
        self.start.heap.allocate(klass, size, u64::MAX).unwrap_or_default()
    }

    fn add_string(&mut self, program: &Program, text: &[u16]) {
        let klass = self.start.heap.klass_id(program, Type::Char.array());
        let chars = self.allocate(klass, array_size(2, text.len() as i32));
        let string = self.allocate(ClassId::STRING.0, program[ClassId::STRING].instance_size.into());
        let heap = &mut self.start.heap;
        heap.store(chars.address() + ARRAY_LENGTH_OFFSET as usize, Access::U32, text.len() as u64);
        heap.write_chars(chars, text);
        heap.store(string.address() + self.chars_offset, Access::U32, chars.bits());
        self.strings.push(string);
        Arc::make_mut(&mut self.start.interned).insert(text.to_vec(), string);
    }

    /// Makes the mirror, which holds the static fields.
    fn add_class(&mut self, program: &Program, class: ClassId) {
        let mut statics = program[class].fields.clone();
        statics.retain(|&field| program[field].flags.is_static());
        let cells = spread(program, &statics, 0);
        let end = cells.iter().map(|cell| cell.offset + cell.ty.size()).max().unwrap_or(MIRROR_STATICS_OFFSET);
        let size = end.next_multiple_of(8);
        let klass = self.start.heap.add_klass(Klass::with_cells(Type::Class(ClassId::CLASS), size, cells));
        let mirror = self.allocate(klass, size.into());
        self.start.heap.set_mirror(class.0, mirror);
        for field in statics.iter().map(|&field| &program[field]) {
            let bits = match field.ty {
                Type::NullFree(value) => Some(self.allocate(value.0, program[value].instance_size.into()).bits()),
                _ => field.constant.and_then(|constant| self.constant(constant)),
            };
            self.start.heap.store(mirror.address() + field.offset as usize, Access::of(field.ty), bits.unwrap_or(0));
        }
        let is_ready =
            program[class].is_library && program.ancestors(class).all(|it| program[it].initializer.is_none());
        self.start.classes.push(if is_ready { ClassState::Initialized } else { ClassState::Fresh });
    }

    /// `None` for a class literal, whose mirror may not exist yet.
    pub fn constant(&self, constant: Constant) -> Option<u64> {
        let value = match constant {
            Constant::Null => Value::Ref(Ref::NULL),
            Constant::Int(value) => Value::Int(value),
            Constant::Long(value) => Value::Long(value),
            Constant::Float(value) => Value::Float(value),
            Constant::Double(value) => Value::Double(value),
            Constant::String(id) => Value::Ref(self.strings[id.index()]),
            Constant::Class(_) => return None,
        };
        Some(value.bits())
    }

    fn add_method(&mut self, program: &Program, method: &Method, has_values: bool) {
        let entry = self.code.len() as u32;
        let arg_slots = usize::from(method.arg_slots());
        let (locals, stack) = method.code.as_ref().map_or((0, 0), |code| (code.max_locals, code.max_stack));
        let locals = arg_slots.max(locals.into());
        let native = method.flags.is_native().then(|| natives::find(program, method)).flatten();
        self.routines.push(Routine { entry, arg_slots, locals, frame_size: locals + usize::from(stack), native });
        for instruction in method.code.iter().flat_map(|code| &code.instructions) {
            // The counters must learn when the program first names a class of the library.
            let names_library = matches!(instruction.op, Op::GetStatic(field)
                if program[program[field].class].is_library && !program[method.class].is_library);
            let insn = if names_library { Insn::Slow } else { self.decode(program, instruction.op, entry, has_values) };
            self.code.push(insn);
        }
        self.literal_switches.extend(method.code.iter().flat_map(literal_switches).map(|index| entry + index));
    }

    fn decode(&self, program: &Program, op: Op, entry: u32, has_values: bool) -> Insn {
        let slots = |kind: Kind| kind.slots() as u8;
        let place = |field: FieldId| {
            let field = &program[field];
            let mirror = self.start.heap.klasses.all[field.class.index()].mirror;
            (Access::of(field.ty), field.class, mirror.address() as u32 + field.offset)
        };
        match op {
            Op::Nop => Insn::Pop(0),
            Op::Const(it) => self.constant(it).map_or(Insn::Slow, |bits| Insn::Const(bits, slots(it.kind()))),
            Op::Load(kind, slot) => Insn::Load(slot, slots(kind)),
            Op::Store(kind, slot) => Insn::Store(slot, slots(kind)),
            Op::Inc(slot, amount) => Insn::Inc(slot, amount),
            Op::Pop => Insn::Pop(1),
            Op::Pop2 => Insn::Pop(2),
            Op::Arith(Kind::Int, Arith::Add) => Insn::AddInt,
            Op::Arith(Kind::Int, Arith::Sub) => Insn::SubInt,
            Op::Arith(Kind::Int, Arith::Mul) => Insn::MulInt,
            Op::Arith(Kind::Int, op) => Insn::Int(op),
            Op::Arith(Kind::Long, op) => Insn::Long(op),
            Op::Arith(Kind::Float, op) => Insn::Float(op),
            Op::Arith(_, op) => Insn::Double(op),
            Op::Neg(kind) => Insn::Neg(kind),
            Op::Convert(from, to) => Insn::Convert(from, to, to.slots() as u8),
            Op::Compare(how) => Insn::Compare(how),
            Op::IfACmp(..) if has_values => Insn::Slow,
            Op::If(cond, to) | Op::IfNull(cond, to) => Insn::If(outcomes(cond), entry + to),
            Op::IfICmp(cond, to) | Op::IfACmp(cond, to) => Insn::IfCmp(outcomes(cond), entry + to),
            Op::Goto(to) => Insn::Goto(entry + to),
            Op::GetField(field) | Op::PutField(field) if program[field].is_flat() => Insn::Slow,
            Op::GetField(field) => Insn::GetField(Access::of(program[field].ty), program[field].offset),
            Op::PutField(field) => Insn::PutField(Access::of(program[field].ty), program[field].offset),
            Op::GetStatic(field) | Op::PutStatic(field) => {
                let (access, class, address) = place(field);
                (if op == Op::GetStatic(field) { Insn::GetStatic } else { Insn::PutStatic })(access, class, address)
            }
            Op::ArrayLoad(ty) if !(ty.is_reference() && has_values) => Insn::ArrayLoad(Access::of(ty)),
            Op::ArrayStore(ty) if !ty.is_reference() => Insn::ArrayStore(Access::of(ty)),
            Op::ArrayLength => Insn::ArrayLength,
            _ => duplication(op).map_or(Insn::Slow, |(count, below)| Insn::Dup(count, below)),
        }
    }
}

/// The switches whose key is pushed as a constant just before them, and in no other way.
fn literal_switches(code: &Code) -> Vec<u32> {
    let is_literal = |pair: &[Instruction]| matches!((pair[0].op, pair[1].op), (Op::Const(_), Op::Switch(_)));
    let mut found: Vec<u32> =
        (1..).zip(code.instructions.windows(2)).filter(|it| is_literal(it.1)).map(|it| it.0).collect();
    if !found.is_empty() {
        let targets: BTreeSet<u32> = code.instructions.iter().filter_map(|it| it.op.target()).collect();
        found.retain(|index| !targets.contains(index));
    }
    found
}

fn outcomes(cond: Cond) -> u8 {
    (0..3).map(|outcome| u8::from(cond.holds(outcome, 1)) << outcome).sum()
}

/// How many slots a `dup` copies, and below how many more it puts them.
pub fn duplication(op: Op) -> Option<(u8, u8)> {
    let position =
        [Op::Dup, Op::DupX1, Op::DupX2, Op::Dup2, Op::Dup2X1, Op::Dup2X2].iter().position(|&dup| dup == op)?;
    Some((1 + position as u8 / 3, position as u8 % 3))
}
