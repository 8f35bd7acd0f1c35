//! Nodes and symbols in the words of a compilation log.

use std::fmt;

use tidepool_bytecode::Type;
use tidepool_interp::arith;

use super::{BlockRef, DataType, Il, NodeRef, Opcode, Property, SymRef, Symbol};

/// Lower numbers belong to the symbols that every compilation has.
const FIRST_SYMBOL: u32 = 378;
const LONGEST_STRING: usize = 24;

impl NodeRef {
    pub fn number(self) -> u32 {
        self.0 + 1
    }

    /// Stands in where the real message has a pointer.
    pub fn address(self) -> u64 {
        0x7f00_0000_0000 + 80 * u64::from(self.number())
    }
}

impl fmt::Display for NodeRef {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "n{}n", self.number())
    }
}

impl BlockRef {
    /// 0 and 1 are the CFG's entry and exit.
    pub fn number(self) -> u32 {
        self.0 + 2
    }
}

impl fmt::Display for BlockRef {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "block_{}", self.number())
    }
}

impl Il<'_> {
    /// `aloadi n4n`.
    pub(crate) fn name(&self, node: NodeRef) -> String {
        format!("{} {node}", self[node].opcode.name())
    }

    /// The constant, symbol or block of a node.
    pub(crate) fn label(&self, node: NodeRef) -> String {
        match (self[node].opcode, self[node].property) {
            (Opcode::Const(DataType::Address, _), _) => "NULL".to_owned(),
            (Opcode::Const(DataType::Float, bits), _) => arith::float_text(arith::float(bits)),
            (Opcode::Const(DataType::Double, bits), _) => arith::double_text(arith::double(bits)),
            (Opcode::Const(_, bits), _) => (bits as i64).to_string(),
            (_, Property::Symbol(reference)) => self.symbol_name(self[reference]),
            (_, Property::Block(block) | Property::Destination(block)) => block.to_string(),
            _ => String::new(),
        }
    }

    /// What the log prints after the opcode.
    pub(crate) fn operands(&self, node: NodeRef) -> String {
        match (self[node].opcode, self[node].property) {
            (Opcode::BbStart, Property::Block(block)) => {
                let extension = if self[block].is_extension { " (extension of previous block)" } else { "" };
                format!("<{block}>{extension}{}", if self[block].is_catch { " (catch block)" } else { "" })
            }
            (_, Property::Block(block)) => format!("</{block}>"),
            (opcode, Property::Destination(block)) => {
                let key = match opcode {
                    Opcode::Case(key) => key.map_or("default: ".to_owned(), |key| format!("{key}: ")),
                    _ => String::new(),
                };
                format!("{key}--> {block} BBStart at {}", self[block].start)
            }
            (Opcode::NullCheck, Property::Symbol(_)) => format!("on {} [#32]", self.checked_reference(node)),
            (Opcode::BoundCheck, Property::Symbol(_)) => "[#1]".to_owned(),
            (Opcode::DivCheck | Opcode::ResolveCheck | Opcode::ArrayStoreCheck, Property::Symbol(reference)) => {
                format!("[#{}]", FIRST_SYMBOL + reference.0)
            }
            (_, Property::Symbol(reference)) => format!(" {}", self.symbol_text(reference)),
            (_, Property::ArrayStride(stride)) => format!("(stride {stride})"),
            _ => self.label(node),
        }
    }

    /// `T.a [I[#380  Shadow +8]`.
    pub(crate) fn symbol_text(&self, reference: SymRef) -> String {
        let (program, symbol) = (self.program, self[reference]);
        let kind = match symbol {
            Symbol::Local { site: 0, slot, .. } if slot < program[self.method()].arg_slots() => "Parm",
            Symbol::Local { .. } | Symbol::PendingPush { .. } | Symbol::Temp(_) => "Auto",
            Symbol::Exception => "MethodMeta",
            Symbol::Static(field) if !self.is_initialized(program[field].class) => "unresolved Static",
            Symbol::Static(_) | Symbol::String(_) | Symbol::Class(_) => "Static",
            Symbol::Method(method) if program[method].flags.is_static() => "static Method",
            Symbol::Method(method) if program[program[method].class].flags.is_interface() => "interface Method",
            Symbol::Method(method) if program[method].is_virtual() => "virtual Method",
            Symbol::Method(_) => "special Method",
            Symbol::Helper(_) => "helper Method",
            _ => "Shadow",
        };
        let volatile = if symbol.is_volatile(program) { "volatile " } else { "" };
        let offset = Some(symbol.offset(program)).filter(|&it| it > 0).map_or(String::new(), |it| format!(" +{it}"));
        format!("{}[#{}  {volatile}{kind}{offset}]", self.symbol_name(symbol), FIRST_SYMBOL + reference.0)
    }

    pub(crate) fn symbol_name(&self, symbol: Symbol) -> String {
        let program = self.program;
        match symbol {
            Symbol::Local { site, slot, .. } => self.local_name(site, slot),
            Symbol::PendingPush { depth, .. } => format!("<pending push temp {depth}>"),
            Symbol::Temp(number) => format!("<temp slot {number}>"),
            Symbol::Exception => "ExceptionMeta".to_owned(),
            Symbol::Static(field) | Symbol::Field(field) => program.field_signature(field).replacen(':', " ", 1),
            Symbol::String(string) => {
                let text = &program[string];
                let more = if text.len() > LONGEST_STRING { "…" } else { "" };
                format!("<string {:?}{more}>", String::from_utf16_lossy(&text[..text.len().min(LONGEST_STRING)]))
            }
            Symbol::Element(_) => "<array-shadow>".to_owned(),
            Symbol::Vft => "<vft-symbol>".to_owned(),
            Symbol::ClassFlags => "<isClassDepthAndFlags>".to_owned(),
            Symbol::ClassObject => "<javaLangClassFromClass>".to_owned(),
            Symbol::Class(Type::Class(class)) => program[class].name.clone(),
            Symbol::Class(ty) => program.descriptor(ty),
            Symbol::Method(method) => program.method_signature(method),
            Symbol::Helper(helper) => helper.name().to_owned(),
        }
    }

    fn local_name(&self, site: u32, slot: u16) -> String {
        let method = &self.program[self.sites[site as usize].method];
        let mut parameters = self.parameters(site).into_iter();
        match parameters.find(|(symbol, _)| matches!(symbol, Symbol::Local { slot: own, .. } if *own == slot)) {
            _ if site > 0 => format!("<slot {slot} of {}>", method.name),
            Some((_, ty)) if slot == 0 && !method.flags.is_static() => {
                format!("<'this' parm {}>", self.program.descriptor(ty))
            }
            Some((_, ty)) => format!("<parm {slot} {}>", self.program.descriptor(ty)),
            None => format!("<auto slot {slot}>"),
        }
    }

    /// Of the method at an inlined site, with the receiver.
    pub(crate) fn parameters(&self, site: u32) -> Vec<(Symbol, Type)> {
        let method = &self.program[self.sites[site as usize].method];
        let receiver = (!method.flags.is_static()).then_some(Type::Class(method.class));
        let mut next = 0;
        let place = |ty: Type| {
            let slot = next;
            next += ty.slots();
            (Symbol::Local { site, slot, ty: DataType::of(ty) }, ty)
        };
        receiver.into_iter().chain(method.params.iter().copied()).map(place).collect()
    }
}
