//! The IL's data types and opcodes.

use tidepool_bytecode::{Arith, Compare, Cond, Kind, Type};
use tidepool_interp::arith;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DataType {
    NoType,
    Int8,
    Int16,
    Int32,
    Int64,
    Float,
    Double,
    Address,
}

use DataType::*;

impl From<Kind> for DataType {
    fn from(kind: Kind) -> DataType {
        match kind {
            Kind::Int => Int32,
            Kind::Long => Int64,
            Kind::Float => Float,
            Kind::Double => Double,
            Kind::Ref => Address,
        }
    }
}

impl DataType {
    /// Of a local, a field or a result, where the small integers are ints.
    pub fn of(ty: Type) -> DataType {
        ty.kind().map_or(NoType, DataType::from)
    }

    pub fn of_element(ty: Type) -> DataType {
        match ty {
            Type::Boolean | Type::Byte => Int8,
            Type::Char | Type::Short => Int16,
            _ => DataType::of(ty),
        }
    }

    pub fn kind(self) -> Kind {
        match self {
            Int64 => Kind::Long,
            Float => Kind::Float,
            Double => Kind::Double,
            Address => Kind::Ref,
            _ => Kind::Int,
        }
    }

    /// Bytes in the heap, with compressed references.
    pub fn size(self) -> u32 {
        match self {
            NoType => 0,
            Int8 => 1,
            Int16 => 2,
            Int32 | Float | Address => 4,
            Int64 | Double => 8,
        }
    }

    pub fn is_floating(self) -> bool {
        matches!(self, Float | Double)
    }

    fn letter(self) -> &'static str {
        ["", "b", "s", "i", "l", "f", "d", "a"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Opcode {
    BbStart,
    BbEnd,
    TreeTop,
    PassThrough,
    CompressedRefs,
    NullCheck,
    ResolveCheck,
    BoundCheck,
    DivCheck,
    ArrayStoreCheck,
    AsyncCheck,
    CheckCast,
    InstanceOf,
    MonEnter,
    MonExit,
    Throw,
    Return(DataType),
    Goto,
    If(DataType, Cond),
    Lookup,
    Table,
    /// With its key, unless it is the default.
    Case(Option<i32>),
    /// With its bits, as the interpreter holds them.
    Const(DataType, u64),
    Load(DataType),
    Store(DataType),
    LoadIndirect(DataType),
    StoreIndirect(DataType),
    WriteBarrier,
    WriteBarrierIndirect,
    LoadAddress,
    Arith(Kind, Arith),
    Neg(Kind),
    Convert(DataType, DataType),
    /// `su2i`.
    WidenChar,
    Compare(Compare),
    ArrayLength,
    AddressAdd,
    New,
    NewArray,
    NewReferenceArray,
    MultiNewArray,
    Call(DataType),
    CallIndirect(DataType),
}

use Opcode::*;

impl Opcode {
    pub fn name(self) -> String {
        let lower = |name: &dyn std::fmt::Debug| format!("{name:?}").to_lowercase();
        let (ty, stem) = match self {
            If(ty, cond) => return format!("if{}cmp{}", ty.letter(), lower(&cond)),
            Arith(kind, operation) => return format!("{}{}", kind.letter(), lower(&operation)),
            Convert(from, to) => return format!("{}2{}", from.letter(), to.letter()),
            Compare(how) => (NoType, ["lcmp", "fcmpl", "fcmpg", "dcmpl", "dcmpg"][how as usize]),
            Return(ty) => (ty, "return"),
            Const(ty, _) => (ty, "const"),
            Load(ty) => (ty, "load"),
            Store(ty) => (ty, "store"),
            LoadIndirect(ty) => (ty, "loadi"),
            StoreIndirect(ty) => (ty, "storei"),
            Neg(kind) => (kind.into(), "neg"),
            Call(ty) => (ty, "call"),
            CallIndirect(ty) => (ty, "calli"),
            _ => (NoType, self.description().0),
        };
        format!("{}{stem}", ty.letter())
    }

    /// The name of an untyped opcode, the names of the children, and what it does.
    pub fn description(self) -> (&'static str, &'static [&'static str], &'static str) {
        match self {
            BbStart => ("BBStart", &[], "Begins a block."),
            BbEnd => ("BBEnd", &[], "Ends a block."),
            TreeTop => ("treetop", &["value"], "Anchors its child: fixes the point at which it is evaluated."),
            PassThrough => ("PassThrough", &["reference"], "Stands for the call that a NULLCHK was made for."),
            CompressedRefs => {
                ("compressedRefs", &["access", "heap base"], "Marks an access of a compressed reference.")
            }
            NullCheck => ("NULLCHK", &["access"], "Throws if the reference that its child uses is null."),
            ResolveCheck => ("ResolveCHK", &["access"], "Resolves its child's symbol, which may run an initializer."),
            BoundCheck => ("BNDCHK", &["length", "index"], "Throws unless the index is within the length."),
            DivCheck => ("DIVCHK", &["division"], "Throws if its child divides by zero."),
            ArrayStoreCheck => ("ArrayStoreCHK", &["store"], "Throws unless the array can hold the stored object."),
            AsyncCheck => ("asynccheck", &[], "Lets the VM stop the thread, once in each round of a loop."),
            CheckCast => ("checkcast", &["object", "class"], "Throws unless the object is null or of the class."),
            InstanceOf => ("instanceof", &["object", "class"], "1 if the object is of the class, else 0."),
            MonEnter => ("monent", &["object"], "Locks an object."),
            MonExit => ("monexit", &["object"], "Unlocks an object."),
            Throw => ("athrow", &["exception"], "Throws an exception."),
            Return(NoType) => ("", &[], "Leaves the method."),
            Return(_) => ("", &["result"], "Leaves the method with a result."),
            Goto => ("goto", &[], "Jumps to a block."),
            If(..) => ("", &["left", "right"], "Jumps if the comparison holds, and else falls through."),
            Lookup => ("lookup", &["selector", "default", "case"], "A switch on scattered keys."),
            Table => ("table", &["selector", "default", "case"], "A switch on consecutive keys."),
            Case(_) => ("case", &[], "One destination of a switch."),
            Const(..) => ("", &[], "A constant."),
            Load(_) => ("", &[], "Loads a local, a parameter or a static field."),
            Store(_) => ("", &["value"], "Stores to a local or a static field."),
            LoadIndirect(_) => ("", &["address"], "Loads a field or an element through an address."),
            StoreIndirect(_) => ("", &["address", "value"], "Stores to a field or an element."),
            WriteBarrier => ("awrtbar", &["value", "owner"], "Stores a static reference, and tells the collector."),
            WriteBarrierIndirect => {
                ("awrtbari", &["address", "value", "owner"], "Stores a reference in the heap, and tells the collector.")
            }
            LoadAddress => ("loadaddr", &[], "The address of a class."),
            Arith(..) => ("", &["left", "right"], "Arithmetic, as the bytecode of this name does it."),
            Neg(_) => ("", &["value"], "Negation."),
            Convert(..) => ("", &["value"], "A conversion between numeric types."),
            WidenChar => ("su2i", &["value"], "Widens 16 bits without a sign."),
            Compare(_) => ("", &["left", "right"], "-1, 0 or 1, as the left is below, equal to or above the right."),
            ArrayLength => ("arraylength", &["array"], "The length of an array."),
            AddressAdd => ("aladd", &["array", "offset"], "An address inside an array."),
            New => ("new", &["class"], "Allocates an object."),
            NewArray => ("newarray", &["length", "type code"], "Allocates an array of primitives."),
            NewReferenceArray => ("anewarray", &["length", "class"], "Allocates an array of references."),
            MultiNewArray => ("multianewarray", &["dimensions", "length or class"], "Allocates an array of arrays."),
            Call(_) => ("", &["argument"], "Calls a known method or a helper of the VM."),
            CallIndirect(_) => ("", &["class", "receiver", "argument"], "Calls through the receiver's class."),
        }
    }

    /// Of the value that it yields.
    pub fn data_type(self) -> DataType {
        match self {
            Const(ty, _) | Load(ty) | LoadIndirect(ty) | Convert(_, ty) | Call(ty) | CallIndirect(ty) => ty,
            Arith(kind, _) | Neg(kind) => kind.into(),
            InstanceOf | WidenChar | Compare(_) | ArrayLength => Int32,
            PassThrough | LoadAddress | AddressAdd | New | NewArray | NewReferenceArray | MultiNewArray => Address,
            _ => NoType,
        }
    }

    /// Whether it may be the root of a tree.
    pub fn is_tree_top(self) -> bool {
        self.data_type() == NoType && !matches!(self, Case(_))
    }

    pub fn is_constant(self) -> bool {
        matches!(self, Const(..) | LoadAddress)
    }

    pub fn is_call(self) -> bool {
        matches!(self, Call(_) | CallIndirect(_))
    }

    pub fn is_allocation(self) -> bool {
        matches!(self, New | NewArray | NewReferenceArray | MultiNewArray)
    }

    /// The position of the child that a store stores.
    pub fn stored_child(self) -> Option<usize> {
        match self {
            Store(_) | WriteBarrier => Some(0),
            StoreIndirect(_) | WriteBarrierIndirect => Some(1),
            _ => None,
        }
    }

    /// Whether it only yields a value.
    pub fn is_pure(self) -> bool {
        self.data_type() != NoType && !self.is_call() && !self.is_allocation()
    }

    pub fn has_symbol_reference(self) -> bool {
        let is_check = matches!(self, NullCheck | ResolveCheck | BoundCheck | DivCheck | ArrayStoreCheck | AsyncCheck);
        let uses_helper = matches!(self, CheckCast | InstanceOf | MonEnter | MonExit | Throw) || self.is_allocation();
        let is_access = matches!(self, Load(_) | LoadIndirect(_) | LoadAddress) || self.stored_child().is_some();
        is_check || uses_helper || is_access || self.is_call()
    }

    /// The result of an operation on numbers. `None` for any other opcode, and for a division by zero.
    #[inline]
    pub fn compute(self, left: u64, right: u64) -> Option<u64> {
        Some(match self {
            Arith(kind, operation) => return arith::binary(kind, operation, left, right),
            Neg(kind) => arith::negate(kind, left),
            Compare(how) => arith::compare(how, left, right) as u64,
            WidenChar => u64::from(left as u16),
            Convert(Int8 | Int16, _) => left,
            Convert(from, to) => {
                let types = [Type::Void, Type::Byte, Type::Short, Type::Int, Type::Long, Type::Float, Type::Double];
                arith::convert(from.kind(), *types.get(to as usize)?, left)
            }
            _ => return None,
        })
    }
}
