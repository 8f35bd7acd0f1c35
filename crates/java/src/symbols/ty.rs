//! Source types, and the relations between their erasures.

use tidepool_bytecode::{Base, ClassId, Type};

use super::Symbols;
use crate::syntax::ast::Name;

/// An erased type and what generics add to it. Type arguments decide where casts go, but are not themselves checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ty {
    pub erased: Type,
    /// For an array, this describes the innermost element.
    pub generic: Generic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Generic {
    None,
    /// The type of `null`.
    Null,
    /// A list of type arguments.
    Args(u32),
    Var(TypeVarId),
    /// `? super T`, with a list that holds `T`.
    Super(u32),
    /// A type argument that inference left open. It converts to any class, with a cast.
    Open,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TypeVarId(pub u32);

pub struct TypeVar {
    pub name: Name,
    pub bounds: Vec<Ty>,
}

impl From<Type> for Ty {
    fn from(erased: Type) -> Ty {
        Ty { erased, generic: Generic::None }
    }
}

const BOXES: [(Type, &str); 8] = [
    (Type::Boolean, "java/lang/Boolean"),
    (Type::Byte, "java/lang/Byte"),
    (Type::Char, "java/lang/Character"),
    (Type::Short, "java/lang/Short"),
    (Type::Int, "java/lang/Integer"),
    (Type::Long, "java/lang/Long"),
    (Type::Float, "java/lang/Float"),
    (Type::Double, "java/lang/Double"),
];

impl Ty {
    pub const NULL: Ty = Ty { erased: Type::OBJECT, generic: Generic::Null };

    pub fn is_null(self) -> bool {
        self.generic == Generic::Null
    }

    pub fn is_reference(self) -> bool {
        self.erased.is_reference()
    }

    pub fn is_primitive(self) -> bool {
        !self.is_reference() && self.erased != Type::Void
    }

    pub fn class(self) -> Option<ClassId> {
        self.erased.class()
    }

    pub fn dimensions(self) -> u8 {
        if let Type::Array(_, dimensions) = self.erased { dimensions } else { 0 }
    }

    pub fn array(self) -> Ty {
        Ty { erased: self.erased.array(), ..self }
    }

    pub fn with_dimensions(self, count: u8) -> Ty {
        (0..count).fold(self, |ty, _| ty.array())
    }

    pub fn element(self) -> Option<Ty> {
        self.erased.element().map(|erased| Ty { erased, ..self })
    }

    /// `T.ref` for a primitive class `T`.
    pub fn nullable(self) -> Ty {
        Ty { erased: self.class().map_or(self.erased, Type::Class), ..self }
    }

    pub fn box_name(self) -> Option<&'static str> {
        BOXES.iter().find(|entry| entry.0 == self.erased).map(|entry| entry.1)
    }

    /// Whether this primitive type converts to `other` without a cast.
    pub fn widens_to(self, other: Ty) -> bool {
        let rank = |ty| BOXES.iter().position(|entry| entry.0 == ty).filter(|&rank| rank > 0);
        let is_wider = rank(self.erased).zip(rank(other.erased)).is_some_and(|(from, to)| from < to);
        let crosses_char = other.erased == Type::Char || (self.erased, other.erased) == (Type::Char, Type::Short);
        self.erased == other.erased || is_wider && !crosses_char
    }
}

impl Symbols {
    /// The type that a class's bare name denotes.
    pub fn class_type(&self, class: ClassId) -> Ty {
        if self[class].is_null_free() { Type::NullFree(class) } else { Type::Class(class) }.into()
    }

    /// The type of `this`.
    pub fn this_type(&mut self, class: ClassId) -> Ty {
        let args: Vec<_> = self[class].type_params.iter().map(|&param| self.var_type(param)).collect();
        self.parameterized(self.class_type(class), args)
    }

    pub fn var_type(&self, var: TypeVarId) -> Ty {
        Ty { erased: self[var].bounds.first().map_or(Type::OBJECT, |bound| bound.erased), generic: Generic::Var(var) }
    }

    /// The primitive type that `ty` is or unboxes to.
    pub fn unboxed(&self, ty: Ty) -> Option<Type> {
        match ty.erased {
            Type::Class(class) => BOXES.iter().find(|entry| entry.1 == self[class].name).map(|entry| entry.0),
            erased => ty.is_primitive().then_some(erased),
        }
    }

    pub fn direct_supertypes(&self, class: ClassId) -> impl Iterator<Item = Ty> + '_ {
        self[class].superclass.iter().chain(&self[class].interfaces).copied()
    }

    pub fn superclass(&self, class: ClassId) -> Option<ClassId> {
        self[class].superclass.and_then(Ty::class)
    }

    /// The class, its superclasses, and then their interfaces, nearest first.
    pub fn supertypes(&self, class: ClassId) -> Vec<ClassId> {
        let mut all: Vec<_> = std::iter::successors(Some(class), |&class| self.superclass(class)).collect();
        let mut next = 0;
        while let Some(&current) = all.get(next) {
            for interface in self[current].interfaces.iter().filter_map(|interface| interface.class()) {
                if !all.contains(&interface) {
                    all.push(interface);
                }
            }
            next += 1;
        }
        self.count_steps(all.len() * (4 + all.len() / 8));
        all
    }

    pub fn is_subclass(&self, class: ClassId, other: ClassId) -> bool {
        class == other || other == ClassId::OBJECT || self.supertypes(class).contains(&other)
    }

    /// Whether a reference of type `ty` is an `other` with no cast or check.
    pub fn is_subtype(&self, ty: Type, other: Type) -> bool {
        match (ty, other) {
            _ if ty == other => true,
            (Type::Class(class) | Type::NullFree(class), Type::Class(other)) => self.is_subclass(class, other),
            (Type::Array(..), Type::Class(other)) => {
                [ClassId::OBJECT, ClassId::CLONEABLE, ClassId::SERIALIZABLE].contains(&other)
            }
            _ => ty.element().zip(other.element()).is_some_and(|(ty, other)| self.is_subtype(ty, other)),
        }
    }

    /// Whether some object could be of both reference types.
    pub fn is_castable(&self, ty: Type, other: Type) -> bool {
        if let Some((element, other)) = ty.element().zip(other.element()) {
            return element == other
                || element.is_reference() && other.is_reference() && self.is_castable(element, other);
        }
        let could_implement =
            |class: ClassId, interface: ClassId| !self[class].flags.is_final() && self[interface].flags.is_interface();
        let classes = ty.class().zip(other.class());
        self.is_subtype(ty, other)
            || self.is_subtype(other, ty)
            || classes.is_some_and(|(one, other)| could_implement(one, other) || could_implement(other, one))
    }

    /// A nearest common supertype of two reference types.
    pub fn common_supertype(&mut self, ty: Ty, other: Ty) -> Ty {
        if ty.is_null() || other.is_null() {
            return if ty.is_null() { other } else { ty }.nullable();
        }
        if self.is_subtype(other.erased, ty.erased) {
            return ty;
        }
        if self.is_subtype(ty.erased, other.erased) {
            return other;
        }
        if let Some((element, other)) =
            ty.element().zip(other.element()).filter(|it| it.0.is_reference() && it.1.is_reference())
        {
            return self.common_supertype(element, other).array();
        }
        let candidates = ty.class().map_or(Vec::new(), |class| self.supertypes(class));
        let is_common =
            |&class: &ClassId| class != ClassId::OBJECT && self.is_subtype(other.erased, Type::Class(class));
        candidates.into_iter().find(is_common).and_then(|class| self.as_super(ty, class)).unwrap_or(Type::OBJECT.into())
    }

    /// A class's name as messages give it.
    pub fn class_name(&self, class: ClassId) -> String {
        match &*self[class].decl.name.name {
            "" => format!("<anonymous {}>", self[class].name),
            name => name.into(),
        }
    }

    pub fn describe(&self, ty: Ty) -> String {
        let base = match ty.erased {
            Type::Array(base, _) => <Type as From<Base>>::from(base),
            erased => erased,
        };
        let name = match (ty.generic, base) {
            (Generic::Null, _) => "<null>".into(),
            (Generic::Var(var), _) => self[var].name.to_string(),
            (_, Type::Class(class)) if self[class].is_null_free() => self.class_name(class) + ".ref",
            (_, Type::Class(class) | Type::NullFree(class)) => self.class_name(class),
            _ => base.primitive_names().map_or("", |names| names.0).into(),
        };
        name + &"[]".repeat(ty.dimensions().into())
    }

    pub fn describe_all(&self, types: impl IntoIterator<Item = Ty>) -> String {
        types.into_iter().map(|ty| self.describe(ty)).collect::<Vec<_>>().join(", ")
    }
}
