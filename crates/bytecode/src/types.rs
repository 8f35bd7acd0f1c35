//! The types of fields, parameters and array elements.

use crate::ClassId;

/// What the JVM computes with: `boolean`, `byte`, `char` and `short` are all `Int` on the stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    Int,
    Long,
    Float,
    Double,
    Ref,
}

impl Kind {
    /// How many local or stack slots a value takes.
    pub const fn slots(self) -> u16 {
        if matches!(self, Kind::Long | Kind::Double) { 2 } else { 1 }
    }

    /// The letter that starts a mnemonic: the `i` of `iload`.
    pub const fn letter(self) -> char {
        match self {
            Kind::Int => 'i',
            Kind::Long => 'l',
            Kind::Float => 'f',
            Kind::Double => 'd',
            Kind::Ref => 'a',
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Type {
    Void,
    Boolean,
    Byte,
    Char,
    Short,
    Int,
    Long,
    Float,
    Double,
    /// A reference that may be null. For a primitive class this is `T.ref`.
    Class(ClassId),
    /// A `primitive class` or `inline class` value: never null, its default is `T.default`, and it is stored flat in
    /// instance fields and arrays.
    NullFree(ClassId),
    /// The innermost element and the number of dimensions. See [`Type::element`] and [`Type::array`].
    Array(Base, u8),
}

/// The innermost element of an array type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Base {
    Boolean,
    Byte,
    Char,
    Short,
    Int,
    Long,
    Float,
    Double,
    Class(ClassId),
    NullFree(ClassId),
}

impl From<Base> for Type {
    fn from(base: Base) -> Type {
        match base {
            Base::Boolean => Type::Boolean,
            Base::Byte => Type::Byte,
            Base::Char => Type::Char,
            Base::Short => Type::Short,
            Base::Int => Type::Int,
            Base::Long => Type::Long,
            Base::Float => Type::Float,
            Base::Double => Type::Double,
            Base::Class(class) => Type::Class(class),
            Base::NullFree(class) => Type::NullFree(class),
        }
    }
}

impl Type {
    pub const OBJECT: Type = Type::Class(ClassId::OBJECT);
    pub const STRING: Type = Type::Class(ClassId::STRING);

    /// The type of an array of `self`, which must not be `Void`.
    pub fn array(self) -> Type {
        let base = match self {
            Type::Array(base, dimensions) => return Type::Array(base, dimensions.saturating_add(1)),
            Type::Void => panic!("there are no arrays of void"),
            Type::Boolean => Base::Boolean,
            Type::Byte => Base::Byte,
            Type::Char => Base::Char,
            Type::Short => Base::Short,
            Type::Int => Base::Int,
            Type::Long => Base::Long,
            Type::Float => Base::Float,
            Type::Double => Base::Double,
            Type::Class(class) => Base::Class(class),
            Type::NullFree(class) => Base::NullFree(class),
        };
        Type::Array(base, 1)
    }

    /// The type of an element, if this is an array.
    pub fn element(self) -> Option<Type> {
        match self {
            Type::Array(base, 1) => Some(base.into()),
            Type::Array(base, dimensions) => Some(Type::Array(base, dimensions - 1)),
            _ => None,
        }
    }

    /// The class of a `Class` or `NullFree` type.
    pub fn class(self) -> Option<ClassId> {
        match self {
            Type::Class(class) | Type::NullFree(class) => Some(class),
            _ => None,
        }
    }

    /// `None` for `Void`.
    pub const fn kind(self) -> Option<Kind> {
        Some(match self {
            Type::Void => return None,
            Type::Boolean | Type::Byte | Type::Char | Type::Short | Type::Int => Kind::Int,
            Type::Long => Kind::Long,
            Type::Float => Kind::Float,
            Type::Double => Kind::Double,
            Type::Class(_) | Type::NullFree(_) | Type::Array(..) => Kind::Ref,
        })
    }

    pub const fn slots(self) -> u16 {
        match self.kind() {
            Some(kind) => kind.slots(),
            None => 0,
        }
    }

    pub const fn is_reference(self) -> bool {
        matches!(self.kind(), Some(Kind::Ref))
    }

    pub const fn is_array(self) -> bool {
        matches!(self, Type::Array(..))
    }

    /// Bytes in a field or an array element, with compressed oops. For flat storage see
    /// [`Program::element_size`](crate::Program::element_size).
    pub const fn size(self) -> u32 {
        match self {
            Type::Void => 0,
            Type::Boolean | Type::Byte => 1,
            Type::Char | Type::Short => 2,
            Type::Long | Type::Double => 8,
            _ => 4,
        }
    }

    /// The keyword and the descriptor letter of a primitive type or `void`.
    pub const fn primitive_names(self) -> Option<(&'static str, char)> {
        Some(match self {
            Type::Void => ("void", 'V'),
            Type::Boolean => ("boolean", 'Z'),
            Type::Byte => ("byte", 'B'),
            Type::Char => ("char", 'C'),
            Type::Short => ("short", 'S'),
            Type::Int => ("int", 'I'),
            Type::Long => ("long", 'J'),
            Type::Float => ("float", 'F'),
            Type::Double => ("double", 'D'),
            _ => return None,
        })
    }
}
