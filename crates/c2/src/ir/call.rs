//! What calls and safepoints hold: the callee, and the shape of the JVM state among their inputs.

use tidepool_bytecode::MethodId;

/// Why compiled code gives up. The numbers are HotSpot's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TrapReason {
    NullCheck = 1,
    NullAssert = 2,
    RangeCheck = 3,
    ClassCheck = 4,
    ArrayCheck = 5,
    Intrinsic = 6,
    Bimorphic = 7,
    ProfilePredicate = 8,
    Unloaded = 9,
    Uninitialized = 10,
    Unreached = 12,
    Unhandled = 13,
    Div0Check = 15,
    Predicate = 17,
    LoopLimitCheck = 18,
    SpeculateClassCheck = 19,
    UnstableIf = 23,
    UnstableFusedIf = 24,
}

impl TrapReason {
    pub fn name(self) -> &'static str {
        match self {
            TrapReason::NullCheck => "null_check",
            TrapReason::NullAssert => "null_assert_or_unreached0",
            TrapReason::RangeCheck => "range_check",
            TrapReason::ClassCheck => "class_check",
            TrapReason::ArrayCheck => "array_check",
            TrapReason::Intrinsic => "intrinsic_or_type_checked_inlining",
            TrapReason::Bimorphic => "bimorphic_or_optimized_type_check",
            TrapReason::ProfilePredicate => "profile_predicate",
            TrapReason::Unloaded => "unloaded",
            TrapReason::Uninitialized => "uninitialized",
            TrapReason::Unreached => "unreached",
            TrapReason::Unhandled => "unhandled",
            TrapReason::Div0Check => "div0_check",
            TrapReason::Predicate => "predicate",
            TrapReason::LoopLimitCheck => "loop_limit_check",
            TrapReason::SpeculateClassCheck => "speculate_class_check",
            TrapReason::UnstableIf => "unstable_if",
            TrapReason::UnstableFusedIf => "unstable_fused_if",
        }
    }

    /// The constant that is the trap call's one argument.
    pub fn request(self, action: TrapAction) -> i32 {
        !((self as i32) << 3 | action as i32)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TrapAction {
    None,
    MaybeRecompile,
    Reinterpret,
    MakeNotEntrant,
}

impl TrapAction {
    pub fn name(self) -> &'static str {
        ["none", "maybe_recompile", "reinterpret", "make_not_entrant"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Callee {
    /// A SafePoint, allocation or lock: the op says it all.
    #[default]
    None,
    Method(MethodId),
    Trap(TrapReason, TrapAction),
    /// A VM routine, by its HotSpot name.
    Runtime(&'static str),
}

/// One interpreter frame of the JVM state. Its inputs are the locals, the stack, then a box and an object for each
/// monitor. Top fills a dead slot and the second half of a long or double.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Frame {
    pub method: MethodId,
    /// The position in the method's instructions.
    pub instruction: u32,
    /// Whether the interpreter runs that instruction again, and does not continue after it.
    pub reexecute: bool,
    pub locals: u32,
    pub stack: u32,
    pub monitors: u32,
}

impl Frame {
    pub fn slots(&self) -> u32 {
        self.locals + self.stack + 2 * self.monitors
    }
}

#[derive(Clone, Debug, Default, PartialEq, Hash)]
pub struct CallInfo {
    pub callee: Callee,
    /// The slot after the last argument, where the JVM state starts.
    pub state_from: u32,
    /// From the outermost frame in. Inputs after the last frame's are the fields of scalar-replaced objects.
    pub frames: Vec<Frame>,
}
