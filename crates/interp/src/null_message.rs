//! The messages of `NullPointerException`s, which say what was null, as for a class without names of locals.

use std::collections::BTreeMap;

use tidepool_bytecode::{Code, Constant, Kind, MethodId, Op, Program, Type};

/// How many steps of an expression are spelled out.
const DETAIL: u32 = 5;

/// For each stack slot the instruction that pushed it, unless paths disagree.
type Stack = Vec<Option<u32>>;

struct Explainer<'a> {
    program: &'a Program,
    method: MethodId,
    code: &'a Code,
    /// Before each instruction.
    stacks: Vec<Stack>,
}

/// `None` if the instruction does not use a reference.
pub fn null_message(program: &Program, method: MethodId, index: u32) -> Option<String> {
    let code = program[method].code.as_ref()?;
    let explainer = Explainer { program, method, code, stacks: stacks(program, code, index) };
    let op = code.instructions[index as usize].op;
    let array = |ty: Type| match ty {
        Type::Byte | Type::Boolean => "byte/boolean",
        _ => ty.primitive_names().map_or("object", |names| names.0),
    };
    let action = match op {
        Op::ArrayLoad(ty) => format!("load from {} array", array(ty)),
        Op::ArrayStore(ty) => format!("store to {} array", array(ty)),
        Op::ArrayLength => "read the array length".into(),
        Op::Throw => "throw exception".into(),
        Op::MonitorEnter => "enter synchronized block".into(),
        Op::MonitorExit => "exit synchronized block".into(),
        Op::GetField(field) => format!("read field \"{}\"", program[field].name),
        Op::PutField(field) => format!("assign field \"{}\"", program[field].name),
        Op::Invoke(_, callee) => format!("invoke \"{}\"", explainer.signature(callee)),
        _ => return None,
    };
    let cause = explainer.source(index, effect(program, op).0).and_then(|source| {
        let is_call = matches!(code.instructions[source as usize].op, Op::Invoke(..));
        let text = explainer.expression(source, DETAIL)?;
        Some(format!(" because {}\"{text}\" is null", if is_call { "the return value of " } else { "" }))
    });
    Some(format!("Cannot {action}{}", cause.unwrap_or_default()))
}

/// The slots that an instruction takes and leaves. A cast leaves its operand alone.
fn effect(program: &Program, op: Op) -> (u16, u16) {
    match op {
        Op::Const(constant) => (0, constant.kind().slots()),
        Op::Load(kind, _) => (0, kind.slots()),
        Op::Store(kind, _) => (kind.slots(), 0),
        Op::ArrayLoad(ty) => (2, ty.slots()),
        Op::ArrayStore(ty) => (2 + ty.slots(), 0),
        Op::ArrayLength | Op::NewArray(_) | Op::InstanceOf(_) => (1, 1),
        Op::Pop | Op::If(..) | Op::IfNull(..) | Op::Switch(_) | Op::Throw | Op::MonitorEnter | Op::MonitorExit => {
            (1, 0)
        }
        Op::Pop2 | Op::IfICmp(..) | Op::IfACmp(..) => (2, 0),
        Op::Swap => (2, 2),
        Op::Arith(kind, op) => (kind.slots() + if op.is_shift() { 1 } else { kind.slots() }, kind.slots()),
        Op::Neg(kind) => (kind.slots(), kind.slots()),
        Op::Convert(from, to) => (from.slots(), to.slots()),
        Op::Compare(how) => (2 * how.kind().slots(), 1),
        Op::GetStatic(field) => (0, program[field].ty.slots()),
        Op::PutStatic(field) => (program[field].ty.slots(), 0),
        Op::GetField(field) => (1, program[field].ty.slots()),
        Op::PutField(field) => (1 + program[field].ty.slots(), 0),
        Op::Invoke(_, callee) => (program[callee].arg_slots(), program[callee].result.slots()),
        Op::New(_) | Op::DefaultValue(_) => (0, 1),
        Op::MultiNewArray(_, count) => (count.into(), 1),
        _ => (0, 0),
    }
}

/// One pass is enough, since operands stay on the stack across forward branches only.
fn stacks(program: &Program, code: &Code, last: u32) -> Vec<Stack> {
    let mut arriving: BTreeMap<u32, Stack> = code.handlers.iter().map(|handler| (handler.target, vec![None])).collect();
    let mut stacks = Vec::new();
    for (index, instruction) in (0..=last).zip(&code.instructions) {
        let mut stack = arriving.remove(&index).unwrap_or_default();
        stacks.push(stack.clone());
        let (taken, left) = effect(program, instruction.op);
        stack.truncate(stack.len().saturating_sub(taken.into()));
        stack.extend(std::iter::repeat_n(Some(index), left.into()));
        if let Some((count, below)) = crate::image::duplication(instruction.op) {
            let at = |depth: u8| stack.len().saturating_sub(depth.into());
            let (copies, place) = (stack[at(count)..].to_vec(), at(count + below));
            stack.splice(place..place, copies);
        }
        for next in code.successors(index) {
            let known = arriving.entry(next).or_insert_with(|| stack.clone());
            known.iter_mut().zip(&stack).filter(|(known, new)| *known != *new).for_each(|(known, _)| *known = None);
        }
    }
    stacks
}

impl Explainer<'_> {
    /// What pushed the slot that lies `depth` from the top before an instruction; the top is 1.
    fn source(&self, index: u32, depth: u16) -> Option<u32> {
        *self.stacks[index as usize].iter().rev().nth(usize::from(depth).checked_sub(1)?)?
    }

    fn expression(&self, index: u32, detail: u32) -> Option<String> {
        let operand = |depth| self.expression(self.source(index, depth)?, detail - 1);
        let or_dots = |depth| operand(depth).unwrap_or("...".into());
        let program = self.program;
        Some(match self.code.instructions[index as usize].op {
            _ if detail == 0 => return None,
            Op::Const(Constant::Null) => "null".into(),
            Op::Const(Constant::Int(value)) if i16::try_from(value).is_ok() => value.to_string(),
            Op::Load(Kind::Ref | Kind::Int, slot) => self.local(slot, index),
            Op::ArrayLoad(Type::Int | Type::OBJECT) => format!("{}[{}]", or_dots(2), or_dots(1)),
            Op::GetStatic(field) => format!("{}.{}", self.name(Type::Class(program[field].class)), program[field].name),
            Op::GetField(field) => operand(1).map_or(String::new(), |holder| holder + ".") + &program[field].name,
            Op::Invoke(_, callee) => self.signature(callee),
            _ => return None,
        })
    }

    fn local(&self, slot: u16, index: u32) -> String {
        let method = &self.program[self.method];
        let is_written =
            self.code.instructions[..index as usize].iter().any(|it| matches!(it.op, Op::Store(_, to) if to == slot));
        let first = u16::from(!method.flags.is_static());
        let mut starts =
            method.params.iter().scan(first, |next, param| Some(std::mem::replace(next, *next + param.slots())));
        match starts.position(|start| start == slot) {
            Some(position) if !is_written => format!("<parameter{}>", position + 1),
            _ if slot < first => "this".into(),
            _ => format!("<local{slot}>"),
        }
    }

    fn signature(&self, method: MethodId) -> String {
        let method = &self.program[method];
        let params: Vec<_> = method.params.iter().map(|&param| self.name(param)).collect();
        format!("{}.{}({})", self.name(Type::Class(method.class)), method.name, params.join(", "))
    }

    fn name(&self, ty: Type) -> String {
        self.program.type_name(ty).replace("java.lang.Object", "Object").replace("java.lang.String", "String")
    }
}
