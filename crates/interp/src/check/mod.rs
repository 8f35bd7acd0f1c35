//! Holding compiled code against the interpreter.

mod arguments;
mod compare;
mod guard;
mod judge;
mod sample;

pub(crate) use guard::Guard;
pub use guard::Installed;
pub use judge::{Difference, Judge, Trial, Verdict};
pub use sample::Sample;
pub(crate) use sample::Sampler;
