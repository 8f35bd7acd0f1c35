//! Why a source file was refused.

use std::fmt;
use std::ops::Range;

/// Byte offsets into the source as it was given, a byte order mark included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub(crate) fn all(text: &str) -> Span {
        Span { start: 0, end: text.len() as u32 }
    }

    /// The last byte: a block's closing brace.
    pub(crate) fn last(self) -> Span {
        Span { start: self.end.saturating_sub(1), end: self.end }
    }

    pub(crate) fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DiagnosticKind {
    /// Not Java: javac refuses it too.
    Error,
    /// Java, but outside what the model covers.
    Unsupported,
    /// Past a limit on size or nesting.
    Limit,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub kind: DiagnosticKind,
    pub message: String,
    pub span: Span,
    /// 1-based.
    pub line: u32,
    /// 1-based, in characters; a tab is one, and a byte order mark none.
    pub column: u32,
}

impl Diagnostic {
    pub(crate) fn new(source: &str, Problem { kind, span, message }: Problem) -> Diagnostic {
        let lines = Lines::of(source);
        let line = lines.line(span.start);
        let before = source.get(lines.starts[line as usize - 1] as usize..span.start as usize).unwrap_or_default();
        let column = before.trim_start_matches('\u{feff}').chars().count() as u32 + 1;
        Diagnostic { kind, message, span, line, column }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}: {}", self.line, self.column, self.message)
    }
}

impl std::error::Error for Diagnostic {}

/// A [`Diagnostic`] before its line and column are known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Problem {
    pub kind: DiagnosticKind,
    pub span: Span,
    pub message: String,
}

impl Problem {
    /// Rewords a problem that lies in the library's source, not in the user's.
    pub fn in_library(mut self: Box<Self>, class: &str, source: &str) -> Box<Problem> {
        if self.span != Span::default() {
            let line = Lines::of(source).line(self.span.start);
            self.message = format!("in the model's library, {class}:{line}: {}", self.message);
            (self.kind, self.span) = (DiagnosticKind::Unsupported, Span::default());
        }
        self
    }
}

pub(crate) type Result<T> = std::result::Result<T, Box<Problem>>;

pub(crate) fn error<T>(span: Span, message: impl Into<String>) -> Result<T> {
    Err(Box::new(Problem { kind: DiagnosticKind::Error, span, message: message.into() }))
}

/// `construct` is a noun phrase.
pub(crate) fn unsupported<T>(span: Span, construct: &str) -> Result<T> {
    Err(Box::new(Problem { kind: DiagnosticKind::Unsupported, span, message: format!("not supported: {construct}") }))
}

pub(crate) fn limit<T>(span: Span, message: String) -> Result<T> {
    Err(Box::new(Problem { kind: DiagnosticKind::Limit, span, message }))
}

/// Maps byte offsets to lines, which end in LF, CRLF or CR.
pub(crate) struct Lines {
    starts: Vec<u32>,
}

impl Lines {
    pub fn of(source: &str) -> Lines {
        let bytes = source.as_bytes();
        let ends = source.match_indices(['\n', '\r']).filter(|&(at, _)| !bytes[at..].starts_with(b"\r\n"));
        Lines { starts: [0].into_iter().chain(ends.map(|(at, _)| at as u32 + 1)).collect() }
    }

    pub fn line(&self, offset: u32) -> u32 {
        self.starts.partition_point(|&start| start <= offset) as u32
    }
}
