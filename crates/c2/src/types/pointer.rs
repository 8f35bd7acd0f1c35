//! The types of references, class pointers and raw addresses.
//!
//! As in C2, a declared interface type proves nothing: it is taken as `Object`. So classes form a tree.

use tidepool_bytecode::{ClassId, FieldId, Program, StringId, Type};

use super::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Nullness {
    Null,
    NotNull,
    Maybe,
}

/// An object that exists when the method is compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ObjectConstant {
    /// A `java.lang.Class`, which holds the static fields.
    Mirror(Type),
    String(StringId),
    /// The exception that compiled code throws where an implicit exception is hot.
    Preallocated(ClassId),
    /// `T.default`.
    Default(ClassId),
    /// What a static final field holds. It may be the same object as another constant.
    StaticFinal(FieldId),
}

impl ObjectConstant {
    pub fn differs_from(self, other: ObjectConstant) -> bool {
        self != other && ![self, other].iter().any(|it| matches!(it, ObjectConstant::StaticFinal(_)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Object {
    /// A class or an array type.
    pub class: Type,
    pub exact: bool,
    /// The least and greatest length of an array.
    pub length: (i32, i32),
    pub constant: Option<ObjectConstant>,
}

const ANY_LENGTH: (i32, i32) = (0, i32::MAX);

impl Object {
    pub fn length_range(self) -> Range {
        Range::new(self.length.0.into(), self.length.1.into(), 0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// Only null points here.
    Nothing,
    /// Outside the heap, or an object not yet initialized; perhaps at a known address.
    Raw(Option<u64>),
    Object(Object),
    Klass {
        class: Type,
        exact: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ptr {
    pub nullness: Nullness,
    pub target: Target,
    /// Bytes into the target; `None` is any.
    pub offset: Option<i32>,
    /// Compressed to 32 bits.
    pub narrow: bool,
    /// The one class that the profile saw. It proves nothing, and is dropped after inlining.
    pub speculative: Option<Type>,
}

impl Ptr {
    pub const NULL: Ptr = Ptr::to(Target::Nothing, Nullness::Null);
    pub const RAW: Ptr = Ptr::to(Target::Raw(None), Nullness::Maybe);
    pub const RAW_NOT_NULL: Ptr = Ptr::to(Target::Raw(None), Nullness::NotNull);

    pub const fn to(target: Target, nullness: Nullness) -> Ptr {
        Ptr { nullness, target, offset: Some(0), narrow: false, speculative: None }
    }

    /// Any value of a declared reference type.
    pub fn declared(program: &Program, ty: Type) -> Ptr {
        if let Type::NullFree(class) = ty {
            return Ptr::exact(Type::Class(class));
        }
        let class = erased(program, ty);
        let object = Object { class, exact: is_leaf(program, class), length: ANY_LENGTH, constant: None };
        Ptr::to(Target::Object(object), Nullness::Maybe)
    }

    /// An object of just this class, not null.
    pub const fn exact(class: Type) -> Ptr {
        Ptr::to(Target::Object(Object { class, exact: true, length: ANY_LENGTH, constant: None }), Nullness::NotNull)
    }

    pub fn constant(class: Type, constant: ObjectConstant) -> Ptr {
        Ptr::exact(class).map_object(|object| Object { constant: Some(constant), ..object })
    }

    pub fn mirror(of: Type) -> Ptr {
        Ptr::constant(Type::Class(ClassId::CLASS), ObjectConstant::Mirror(of))
    }

    /// The VM's record of just this class.
    pub const fn klass(class: Type) -> Ptr {
        Ptr::to(Target::Klass { class, exact: true }, Nullness::NotNull)
    }

    /// The VM's record of this class or of any below it.
    pub fn klass_below(program: &Program, class: Type) -> Ptr {
        let class = erased(program, class);
        Ptr::to(Target::Klass { class, exact: is_leaf(program, class) }, Nullness::NotNull)
    }

    pub fn object(self) -> Option<Object> {
        if let Target::Object(object) = self.target { Some(object) } else { None }
    }

    /// The class of an object or that a class pointer names, and whether it is exact.
    pub fn class(self) -> Option<(Type, bool)> {
        match self.target {
            Target::Object(Object { class, exact, .. }) | Target::Klass { class, exact } => Some((class, exact)),
            _ => None,
        }
    }

    pub fn is_raw(self) -> bool {
        matches!(self.target, Target::Raw(_))
    }

    pub fn map_object(self, change: impl FnOnce(Object) -> Object) -> Ptr {
        self.object().map_or(self, |object| Ptr { target: Target::Object(change(object)), ..self })
    }

    /// The same target, not null. Null itself has no such form: `Ty::join` tells.
    pub fn not_null(self) -> Ptr {
        Ptr { nullness: Nullness::NotNull, ..self }
    }

    pub fn or_null(self) -> Ptr {
        match self.target {
            Target::Nothing => self,
            Target::Raw(_) => Ptr { nullness: Nullness::Maybe, target: Target::Raw(None), ..self },
            _ => Ptr { nullness: Nullness::Maybe, ..self }.map_object(|object| Object { constant: None, ..object }),
        }
    }

    /// An array whose length lies in `range`, as far as that is possible.
    pub fn with_length(self, range: Range) -> Ptr {
        let range = range.intersection(Range::LENGTH).unwrap_or(Range::exactly(0));
        self.map_object(|object| Object { length: (range.lo as i32, range.hi as i32), ..object })
    }

    pub fn compressed(self, narrow: bool) -> Ptr {
        Ptr { narrow, ..self }
    }

    /// `None` is an unknown distance.
    pub fn plus(self, bytes: Option<i64>) -> Ptr {
        if self.is_raw() {
            return if bytes == Some(0) { self } else { Ptr { target: Target::Raw(None), ..self } };
        }
        let sum = || i32::try_from(i64::from(self.offset?).checked_add(bytes?)?).ok();
        Ptr { offset: sum(), speculative: None, ..self }
    }

    pub fn is_constant(self) -> bool {
        let known = match self.target {
            Target::Nothing => true,
            Target::Raw(address) => address.is_some(),
            Target::Object(object) => object.constant.is_some(),
            Target::Klass { exact, .. } => exact,
        };
        known && self.nullness != Nullness::Maybe && self.offset == Some(0)
    }

    /// `None` if the two are not pointers to the same sort of thing.
    pub(super) fn meet(self, other: Ptr, program: &Program) -> Option<Ptr> {
        if self.narrow != other.narrow {
            return None;
        }
        let offset = self.offset.filter(|_| self.offset == other.offset);
        let target = match (self.target, other.target) {
            (Target::Nothing, _) => return Some(Ptr { offset, ..other.or_null() }),
            (_, Target::Nothing) => return Some(Ptr { offset, ..self.or_null() }),
            (Target::Raw(a), Target::Raw(b)) => Target::Raw(a.filter(|_| a == b)),
            (Target::Object(a), Target::Object(b)) => {
                let (class, exact) = meet_classes(program, (a.class, a.exact), (b.class, b.exact));
                let both = (a.length.0.min(b.length.0), a.length.1.max(b.length.1));
                let length = if class.is_array() { both } else { ANY_LENGTH };
                Target::Object(Object {
                    class,
                    exact,
                    length,
                    constant: a.constant.filter(|_| a.constant == b.constant),
                })
            }
            (Target::Klass { .. }, Target::Klass { .. }) => {
                let (class, exact) = meet_classes(program, self.class()?, other.class()?);
                Target::Klass { class, exact }
            }
            _ => return None,
        };
        let nullness = if self.nullness == other.nullness { self.nullness } else { Nullness::Maybe };
        let speculative = self.speculative.filter(|_| self.speculative == other.speculative);
        Some(Ptr { nullness, target, offset, narrow: self.narrow, speculative })
    }

    /// `None` if no pointer has both types.
    pub(super) fn join(self, other: Ptr, program: &Program) -> Option<Ptr> {
        let offset = match (self.offset, other.offset) {
            (Some(a), Some(b)) if a != b => return None,
            (a, b) => a.or(b),
        };
        if self.narrow != other.narrow {
            return None;
        }
        let may_be_null = self.nullness != Nullness::NotNull && other.nullness != Nullness::NotNull;
        let Some(target) = self.common_target(other, program) else {
            return may_be_null.then_some(Ptr { offset, narrow: self.narrow, ..Ptr::NULL });
        };
        let nullness = if may_be_null { Nullness::Maybe } else { Nullness::NotNull };
        let joined = Ptr { nullness, target, offset, narrow: self.narrow, speculative: None };
        let speculative = other.speculative.or(self.speculative).filter(|_| !joined.is_constant());
        Some(Ptr { speculative, ..joined })
    }

    fn common_target(self, other: Ptr, program: &Program) -> Option<Target> {
        match (self.target, other.target) {
            (Target::Raw(a), Target::Raw(b)) => (a == b || a.is_none() || b.is_none()).then_some(Target::Raw(a.or(b))),
            (Target::Object(a), Target::Object(b)) => {
                let (class, exact) = join_classes(program, (a.class, a.exact), (b.class, b.exact))?;
                let length = (a.length.0.max(b.length.0), a.length.1.min(b.length.1));
                let clash = a.constant.zip(b.constant).is_some_and(|(a, b)| a.differs_from(b));
                let object = Object { class, exact, length, constant: a.constant.or(b.constant) };
                (length.0 <= length.1 && !clash).then_some(Target::Object(object))
            }
            (Target::Klass { .. }, Target::Klass { .. }) => {
                let (class, exact) = join_classes(program, self.class()?, other.class()?)?;
                Some(Target::Klass { class, exact })
            }
            _ => None,
        }
    }
}

fn erased(program: &Program, ty: Type) -> Type {
    match (ty, ty.element()) {
        (Type::Class(class), _) if program[class].flags.is_interface() => Type::OBJECT,
        (_, Some(element)) => erased(program, element).array(),
        _ => ty,
    }
}

fn is_leaf(program: &Program, ty: Type) -> bool {
    match (ty, ty.element()) {
        (Type::Class(class), _) => program[class].flags.is_final(),
        // A flat array is a subtype of the array of references.
        (_, Some(Type::Class(class))) if program[class].value.is_some() => false,
        (_, Some(element)) => is_leaf(program, element),
        _ => true,
    }
}

fn meet_classes(program: &Program, a: (Type, bool), b: (Type, bool)) -> (Type, bool) {
    if a == b { a } else { (common_supertype(program, erased(program, a.0), erased(program, b.0)), false) }
}

fn common_supertype(program: &Program, a: Type, b: Type) -> Type {
    match (a.element().zip(b.element()), a.class().zip(b.class())) {
        _ if a == b => a,
        (Some((a, b)), _) if a.is_reference() && b.is_reference() => common_supertype(program, a, b).array(),
        (_, Some((a, b))) => Type::Class(program.common_superclass(a, b)),
        _ => Type::OBJECT,
    }
}

fn join_classes(program: &Program, a: (Type, bool), b: (Type, bool)) -> Option<(Type, bool)> {
    if a.0 == b.0 {
        return Some((a.0, a.1 || b.1));
    }
    let below = |low: (Type, bool), high: (Type, bool)| (!high.1 && program.is_subtype(low.0, high.0)).then_some(low);
    below(a, b).or(below(b, a))
}
