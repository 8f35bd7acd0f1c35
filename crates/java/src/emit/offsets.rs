//! Gives instructions their bcis.
//!
//! `ldc` reaches only the first 256 entries of the constant pool and `ldc_w` is a byte longer, so this counts the
//! entries as javac would add them.

use std::collections::{BTreeMap, BTreeSet};

use tidepool_bytecode::{Code, Constant, MethodId, Op, StringId, Type};

use crate::diagnostic::{Result, error};
use crate::symbols::Symbols;
use crate::syntax::ast::Name;

pub const MAX_CODE_BYTES: u32 = 65_535;

pub fn too_large<T>(symbols: &Symbols, method: MethodId) -> Result<T> {
    let method = &symbols[method];
    let span = method.decl.as_ref().map_or(method.span, |decl| decl.name.span);
    error(span, format!("code too large: {} is over the JVM's limit of {MAX_CODE_BYTES} bytes", method.name))
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Entry {
    Text(Name),
    /// The name of a class, or the descriptor of an array type.
    TypeName(Type),
    /// Parameters, unless it is a field's, and the type or result.
    Descriptor(Option<Vec<Type>>, Type),
    Class(Type),
    NameAndType(Name, Box<Entry>),
    Member(Type, Box<Entry>),
    /// With its text, if that is short enough to be a name too.
    String(StringId, Option<Name>),
    /// The kind of number, and its bits.
    Number(Type, u64),
}

/// One class's constant pool.
#[derive(Default)]
pub struct Pool {
    indices: BTreeMap<Entry, u32>,
    len: u32,
}

impl Pool {
    fn add(&mut self, entry: Entry) -> u32 {
        if let Some(&index) = self.indices.get(&entry) {
            return index;
        }
        let index = self.len + 1;
        self.len += if let Entry::Number(ty, _) = entry { ty.slots().into() } else { 1 };
        self.indices.insert(entry.clone(), index);
        let parts = match entry {
            Entry::Class(ty) => vec![Entry::TypeName(ty)],
            Entry::String(id, text) => vec![Entry::Text(text.unwrap_or_else(|| format!("\0{}", id.0).into()))],
            Entry::NameAndType(name, descriptor) => vec![Entry::Text(name), *descriptor],
            Entry::Member(holder, name_and_type) => vec![Entry::Class(holder), *name_and_type],
            _ => Vec::new(),
        };
        for part in parts {
            self.add(part);
        }
        index
    }

    /// The methods of a class must come in the order in which javac generates them.
    pub fn lay_out(&mut self, symbols: &mut Symbols, method: MethodId, code: &mut Code) -> Result<()> {
        let caught = code.handlers.iter().filter_map(|handler| Some((handler.target, handler.catches?)));
        let (mut caught, mut bci) = (caught.collect::<BTreeSet<_>>().into_iter().peekable(), 0);
        for (index, instruction) in (0..).zip(&mut code.instructions) {
            while let Some((_, class)) = caught.next_if(|it| it.0 <= index) {
                self.add(Entry::Class(Type::Class(class)));
            }
            if let Op::Switch(table) = instruction.op {
                let switch = &code.switches[table as usize];
                let words = if switch.is_table { 3 + switch.cases.len() } else { 2 + 2 * switch.cases.len() };
                instruction.len = 4 - bci % 4 + 4 * words as u32;
            } else if instruction.len > 1
                && let Some(entry) = entry(symbols, instruction.op)?
                && self.add(entry) > 255
            {
                instruction.len = instruction.len.max(3);
            }
            instruction.bci = bci;
            bci += instruction.len;
        }
        if bci > MAX_CODE_BYTES { too_large(symbols, method) } else { Ok(()) }
    }
}

fn entry(symbols: &mut Symbols, op: Op) -> Result<Option<Entry>> {
    let member = |class, name: &Name, descriptor| {
        Entry::Member(Type::Class(class), Box::new(Entry::NameAndType(name.clone(), Box::new(descriptor))))
    };
    Ok(Some(match op {
        Op::Const(Constant::Int(value)) if i16::try_from(value).is_err() => Entry::Number(Type::Int, value as u64),
        Op::Const(Constant::Long(value)) => Entry::Number(Type::Long, value as u64),
        Op::Const(Constant::Float(value)) => Entry::Number(Type::Float, value.to_bits().into()),
        Op::Const(Constant::Double(value)) => Entry::Number(Type::Double, value.to_bits()),
        Op::Const(Constant::String(id)) => {
            let text = &symbols.strings[id.index()];
            Entry::String(id, (text.len() < 64).then(|| String::from_utf16_lossy(text).into()))
        }
        Op::Const(Constant::Class(ty)) | Op::CheckCast(ty) | Op::InstanceOf(ty) | Op::MultiNewArray(ty, _) => {
            Entry::Class(ty)
        }
        Op::NewArray(element) if element.is_reference() => Entry::Class(element),
        Op::New(class) | Op::DefaultValue(class) => Entry::Class(Type::Class(class)),
        Op::GetStatic(field) | Op::PutStatic(field) | Op::GetField(field) | Op::PutField(field) => {
            let descriptor = Entry::Descriptor(None, symbols.field_type(field)?.erased);
            member(symbols[field].class, &symbols[field].name, descriptor)
        }
        Op::Invoke(_, method) => {
            let (params, result) = symbols.descriptor(method)?;
            member(symbols[method].class, &symbols[method].name, Entry::Descriptor(Some(params), result))
        }
        _ => return Ok(None),
    }))
}
