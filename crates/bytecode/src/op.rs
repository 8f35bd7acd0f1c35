//! The instruction set. Encodings of one operation (`iload_1`, `iload`, `wide iload`) share an [`Op`] and differ only
//! in their length.

use crate::{ClassId, FieldId, Kind, MethodId, StringId, Type};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Constant {
    Null,
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    String(StringId),
    /// A class literal.
    Class(Type),
}

impl Constant {
    pub const fn kind(self) -> Kind {
        match self {
            Constant::Int(_) => Kind::Int,
            Constant::Long(_) => Kind::Long,
            Constant::Float(_) => Kind::Float,
            Constant::Double(_) => Kind::Double,
            Constant::Null | Constant::String(_) | Constant::Class(_) => Kind::Ref,
        }
    }
}

/// A binary operation. The right operand of a shift is always an int.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arith {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Shl,
    Shr,
    Ushr,
    And,
    Or,
    Xor,
}

impl Arith {
    pub const fn is_shift(self) -> bool {
        matches!(self, Arith::Shl | Arith::Shr | Arith::Ushr)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cond {
    Eq,
    Ne,
    Lt,
    Ge,
    Gt,
    Le,
}

impl Cond {
    pub const fn negate(self) -> Cond {
        match self {
            Cond::Eq => Cond::Ne,
            Cond::Ne => Cond::Eq,
            Cond::Lt => Cond::Ge,
            Cond::Ge => Cond::Lt,
            Cond::Gt => Cond::Le,
            Cond::Le => Cond::Gt,
        }
    }

    pub fn holds<T: PartialOrd>(self, left: T, right: T) -> bool {
        match self {
            Cond::Eq => left == right,
            Cond::Ne => left != right,
            Cond::Lt => left < right,
            Cond::Ge => left >= right,
            Cond::Gt => left > right,
            Cond::Le => left <= right,
        }
    }
}

/// A three-way comparison. `L` gives -1 for a NaN and `G` gives 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Compare {
    Long,
    FloatL,
    FloatG,
    DoubleL,
    DoubleG,
}

impl Compare {
    pub const fn kind(self) -> Kind {
        match self {
            Compare::Long => Kind::Long,
            Compare::FloatL | Compare::FloatG => Kind::Float,
            Compare::DoubleL | Compare::DoubleG => Kind::Double,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum InvokeKind {
    Static,
    Special,
    Virtual,
    Interface,
}

/// One operation. Branch targets are indices into [`Code::instructions`](crate::Code::instructions), not bcis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    Nop,
    Const(Constant),
    Load(Kind, u16),
    Store(Kind, u16),
    /// `iinc slot, amount`.
    Inc(u16, i16),
    /// The element type: the exact primitive (`Boolean` and `Byte` are told apart), or [`Type::OBJECT`] for `aaload`.
    ArrayLoad(Type),
    ArrayStore(Type),
    ArrayLength,
    Pop,
    Pop2,
    Dup,
    DupX1,
    DupX2,
    Dup2,
    Dup2X1,
    Dup2X2,
    Swap,
    Arith(Kind, Arith),
    Neg(Kind),
    /// From a kind to a primitive type: `i2l` is `Convert(Kind::Int, Type::Long)`, `i2b` ends in `Type::Byte`.
    Convert(Kind, Type),
    Compare(Compare),
    /// Compares an int with zero.
    If(Cond, u32),
    IfICmp(Cond, u32),
    /// `Eq` or `Ne`.
    IfACmp(Cond, u32),
    /// `Eq` is `ifnull`, `Ne` is `ifnonnull`.
    IfNull(Cond, u32),
    Goto(u32),
    /// An index into [`Code::switches`](crate::Code::switches).
    Switch(u32),
    Return(Option<Kind>),
    GetStatic(FieldId),
    PutStatic(FieldId),
    GetField(FieldId),
    PutField(FieldId),
    Invoke(InvokeKind, MethodId),
    New(ClassId),
    /// `newarray` or `anewarray`, with the **element** type.
    NewArray(Type),
    /// The **array** type and how many lengths are on the stack.
    MultiNewArray(Type, u8),
    /// To a `NullFree` type, it throws a `NullPointerException` for null.
    CheckCast(Type),
    InstanceOf(Type),
    Throw,
    MonitorEnter,
    MonitorExit,
    /// `T.default`: the value of a value class with every field zero.
    DefaultValue(ClassId),
}

impl Op {
    /// The target of a `goto` or of a two-way branch.
    pub fn target(mut self) -> Option<u32> {
        self.target_mut().copied()
    }

    pub fn target_mut(&mut self) -> Option<&mut u32> {
        match self {
            Op::If(_, to) | Op::IfICmp(_, to) | Op::IfACmp(_, to) | Op::IfNull(_, to) | Op::Goto(to) => Some(to),
            _ => None,
        }
    }

    /// Whether control can go on to the next instruction.
    pub const fn falls_through(self) -> bool {
        !matches!(self, Op::Goto(_) | Op::Switch(_) | Op::Return(_) | Op::Throw)
    }

    /// Whether the instruction can throw, a return's failed unlock aside.
    pub const fn can_throw(self) -> bool {
        use Op::*;
        match self {
            Arith(kind, operation) => {
                matches!(kind, Kind::Int | Kind::Long) && matches!(operation, self::Arith::Div | self::Arith::Rem)
            }
            ArrayLoad(_) | ArrayStore(_) | ArrayLength | Throw | MonitorEnter | MonitorExit => true,
            GetStatic(_) | PutStatic(_) | GetField(_) | PutField(_) | Invoke(..) => true,
            New(_) | NewArray(_) | MultiNewArray(..) | CheckCast(_) | InstanceOf(_) | DefaultValue(_) => true,
            _ => false,
        }
    }
}
