//! Compiles Java source to the bytecode that javac 17 would emit.

mod diagnostic;
pub mod jtreg;

pub use diagnostic::{Diagnostic, DiagnosticKind, Span};
use tidepool_bytecode::Program;

/// Compiles one source file, and the part of the class library that it can reach.
pub fn compile(source: &str) -> Result<Program, Vec<Diagnostic>> {
    Err(vec![Diagnostic::new(source, DiagnosticKind::Unsupported, Span::default(), "Java source".into())])
}
