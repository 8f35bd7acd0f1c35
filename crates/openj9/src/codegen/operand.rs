//! Virtual registers and the operands of x86 instructions.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RegisterKind {
    General,
    /// A general register that holds a reference, which the collector must see.
    Collected,
    Floating,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Register {
    pub number: u32,
    pub kind: RegisterKind,
}

/// These two are always in `rbp` and `rsp`.
pub const VM_THREAD: Register = Register { number: 0, kind: RegisterKind::General };
pub const FRAME: Register = Register { number: 1, kind: RegisterKind::General };

impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.kind {
            _ if *self == VM_THREAD => f.write_str("rbp"),
            _ if *self == FRAME => f.write_str("vfp"),
            RegisterKind::General => write!(f, "GPR_{:04}", self.number),
            RegisterKind::Collected => write!(f, "&GPR_{:04}", self.number),
            RegisterKind::Floating => write!(f, "FPR_{:04}", self.number),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Memory {
    pub base: Option<Register>,
    /// With its scale.
    pub index: Option<(Register, i64)>,
    pub displacement: i64,
    /// Stands for an address that only the linker knows.
    pub name: Option<String>,
}

#[derive(Clone, Debug)]
pub enum Operand {
    Register(Register),
    Immediate(i64),
    /// The address of a class or a helper.
    Named(String),
    Memory(Memory),
    Label(u32),
}

impl From<Register> for Operand {
    fn from(register: Register) -> Operand {
        Operand::Register(register)
    }
}

impl From<i64> for Operand {
    fn from(value: i64) -> Operand {
        Operand::Immediate(value)
    }
}

/// `[base + displacement]`.
pub fn at(base: Register, displacement: i64) -> Operand {
    Operand::Memory(Memory { base: Some(base), displacement, ..Memory::default() })
}

fn signed_hex(value: i64) -> String {
    format!("{}{:#x}", if value < 0 { "-" } else { "" }, value.unsigned_abs())
}

impl Operand {
    /// `size` is that of a memory access, in bytes.
    pub fn text(&self, size: u32) -> String {
        match self {
            Operand::Register(register) => register.to_string(),
            Operand::Immediate(value) => signed_hex(*value),
            Operand::Named(name) => name.clone(),
            Operand::Label(number) => format!("Label L{number:04}"),
            Operand::Memory(memory) => {
                let terms = [
                    memory.name.clone(),
                    memory.base.map(|base| base.to_string()),
                    memory.index.map(|(index, scale)| format!("{scale}*{index}")),
                    (memory.displacement != 0).then(|| signed_hex(memory.displacement)),
                ];
                let address = terms.into_iter().flatten().collect::<Vec<_>>().join("+").replace("+-", "-");
                let width = ["byte", "word", "dword", "qword", "xmmword"][size.max(1).ilog2() as usize];
                format!("{width} ptr [{address}]")
            }
        }
    }

    fn form(&self) -> &'static str {
        match self {
            Operand::Register(_) => "Reg",
            Operand::Immediate(-128..128) => "Imms",
            Operand::Immediate(value) if i32::try_from(*value).is_err() => "Imm64",
            Operand::Immediate(_) | Operand::Named(_) => "Imm4",
            Operand::Memory(_) => "Mem",
            Operand::Label(_) => "",
        }
    }
}

/// The instruction's form in the style of the log, such as `ADD4RegImms` or `L8RegMem`.
pub fn form(mnemonic: &str, size: u32, operands: &[Operand]) -> String {
    let stem = match (mnemonic, operands) {
        ("mov", [Operand::Memory(_), _]) => "S".to_owned(),
        ("mov", [_, Operand::Memory(_)]) => "L".to_owned(),
        _ => mnemonic.replace(' ', "").to_uppercase(),
    };
    let is_floating =
        operands.iter().any(|it| matches!(it, Operand::Register(it) if it.kind == RegisterKind::Floating));
    let size = if is_floating || size == 0 { String::new() } else { size.to_string() };
    stem + &size + &operands.iter().map(Operand::form).collect::<String>()
}
