//! What the interpreter saw during warm-up, as the compilers read it. The default is what `-Xcomp` has: nothing.

use std::collections::BTreeMap;

use crate::{ClassId, Constant, FieldId, MethodId, Type};

/// When HotSpot acts on a method's counts, under `-XX:-TieredCompilation -XX:-UseOnStackReplacement`.
#[derive(Clone, Copy, Debug)]
pub struct Threshold {
    percent: u64,
}

impl Threshold {
    /// The counts are looked at on every 128th invocation.
    pub const PERIOD: u64 = 128;
    pub const MATURE: Threshold = Threshold { percent: 20 };
    pub const START_PROFILING: Threshold = Threshold { percent: 33 };
    pub const COMPILE: Threshold = Threshold { percent: 100 };

    pub fn is_reached_by_calls(self, invocations: u64, backedges: u64) -> bool {
        invocations >= 50 * self.percent
            || invocations >= 6 * self.percent && invocations + backedges >= 100 * self.percent
    }

    pub fn is_reached(self, invocations: u64, backedges: u64) -> bool {
        self.is_reached_by_calls(invocations, backedges) || backedges >= 150 * self.percent
    }
}

/// An exception that the VM itself throws.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Implicit {
    Null,
    Range,
    DivideByZero,
    ClassCast,
    ArrayStore,
    NegativeSize,
}

/// The counts of one instruction.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Site {
    /// Of a branch or a `goto`.
    pub taken: u64,
    pub not_taken: u64,
    /// Of a switch: one count for each of [`Switch::cases`](crate::Switch::cases), then the default's. Empty if it never ran.
    pub cases: Vec<u64>,
    /// How often a call, `checkcast`, `instanceof` or `aastore` ran.
    pub count: u64,
    /// The first two types seen as receiver, cast object or stored value, the more frequent first.
    pub types: Vec<(Type, u64)>,
    /// How often it saw a type for which `types` had no room.
    pub other_types: u64,
    pub null_seen: bool,
    /// Over the whole run, by [`Implicit`].
    pub thrown: [u32; 6],
}

impl Site {
    /// How many types a site records: `TypeProfileWidth`.
    pub const WIDTH: usize = 2;

    pub fn threw(&self, exception: Implicit) -> u32 {
        self.thrown[exception as usize]
    }

    /// The only type that the site saw.
    pub fn monomorphic(&self) -> Option<Type> {
        (self.types.len() == 1).then(|| self.types[0].0)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct MethodProfile {
    /// Over the whole run.
    pub invocations: u64,
    pub backedges: u64,
    /// Over the time that `sites` covers. HotSpot starts to profile a method a third of the way to compiling it.
    pub profiled_invocations: u64,
    pub profiled_backedges: u64,
    /// Whether the method got that far. If not, `sites` covers the whole run.
    pub is_warm: bool,
    /// By instruction index.
    pub sites: Vec<Site>,
}

impl MethodProfile {
    /// Whether the counts are large enough to trust, so that a branch that was never taken may become a trap.
    pub fn is_mature(&self) -> bool {
        let invocations = if self.is_warm { self.profiled_invocations } else { 0 };
        Threshold::MATURE.is_reached(invocations, self.profiled_backedges)
    }

    /// Stretches a site's count over the method's whole life, as `ciMethod::scale_count` does. The result is the `C=`
    /// of an `If`. Methods that loop more often than they are called keep their counts.
    pub fn scale(&self, count: u64, factor: f32) -> u64 {
        let life = self.profiled_invocations.max(self.profiled_backedges).min(self.invocations);
        if count == 0 || life == 0 {
            return count;
        }
        ((count as f64 * f64::from(factor) * self.invocations as f64 / life as f64 + 0.5) as u64).max(1)
    }
}

/// The value of a static final field after `<clinit>`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StaticValue {
    /// A primitive, null, a string literal or a class literal.
    Constant(Constant),
    Object {
        /// The first static final field that holds this object: equal for equal objects, and a way to find it again.
        identity: FieldId,
        /// Its exact type.
        ty: Type,
        /// Of an array.
        length: Option<i32>,
    },
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Profile {
    /// The methods that ran.
    pub methods: BTreeMap<MethodId, MethodProfile>,
    /// By class: whether its `<clinit>` has finished.
    pub initialized: Vec<bool>,
    /// By class: whether it or a subclass is initialized, or an instruction that names it has run.
    pub loaded: Vec<bool>,
    /// The static final fields of initialized classes.
    pub static_finals: BTreeMap<FieldId, StaticValue>,
}

impl Profile {
    pub fn method(&self, method: MethodId) -> Option<&MethodProfile> {
        self.methods.get(&method)
    }

    /// The counts of an instruction, by its index.
    pub fn site(&self, method: MethodId, index: u32) -> Option<&Site> {
        self.method(method)?.sites.get(index as usize)
    }

    pub fn is_initialized(&self, class: ClassId) -> bool {
        self.initialized.get(class.index()) == Some(&true)
    }

    pub fn is_loaded(&self, class: ClassId) -> bool {
        self.loaded.get(class.index()) == Some(&true)
    }

    pub fn static_final(&self, field: FieldId) -> Option<StaticValue> {
        self.static_finals.get(&field).copied()
    }
}
