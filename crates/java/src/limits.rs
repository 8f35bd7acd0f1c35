//! Limits on the input. They bound the compiler's time, memory and stack.

pub const MAX_SOURCE_BYTES: usize = 1_000_000;
/// Of statements, expressions and classes in one another. Chains of operators and of `else if` do not nest.
pub const MAX_NESTING: u32 = 200;
pub const MAX_CLASSES: usize = 2_000;
/// The classes and interfaces above one class.
pub const MAX_SUPERTYPES: usize = 100;
/// The variables, classes and type parameters that are in scope at one place.
pub const MAX_NAMES_IN_SCOPE: u32 = 4_000;
pub const MAX_OVERLOADS: usize = 200;
/// In all methods together. Nested `finally` blocks and field initializers multiply the code that is written.
pub const MAX_INSTRUCTIONS: usize = 2_000_000;
/// Steps through scopes and class hierarchies, and over the text of string constants, in the whole file.
pub const MAX_LOOKUP_STEPS: u64 = 100_000_000;
pub const MAX_DIAGNOSTICS: usize = 20;
