//! Just enough lexing to cut Java text apart without splitting a literal or a comment.

use std::ops::Range;

/// The byte ranges of the words, literals, operators, brackets and comments of `source`.
pub(crate) fn tokens(source: &str) -> Vec<Range<usize>> {
    let mut tokens = Vec::new();
    let mut at = 0;
    while let Some(start) = source[at..].find(|c: char| !c.is_whitespace()).map(|skipped| at + skipped) {
        at = start + token_length(&source[start..]);
        tokens.push(start..at);
    }
    tokens
}

pub(crate) fn is_comment(token: &str) -> bool {
    token.starts_with("//") || token.starts_with("/*")
}

pub(crate) fn is_header(token: &str) -> bool {
    token.starts_with("/*") && token.contains("@test")
}

/// The byte ranges of the comments that make a jtreg header.
pub(crate) fn headers(source: &str) -> impl Iterator<Item = Range<usize>> {
    tokens(source).into_iter().filter(|span| is_header(&source[span.clone()]))
}

/// Without a byte order mark, and with each line ending in LF.
pub(crate) fn with_plain_line_ends(source: &str) -> String {
    source.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

pub(crate) fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

fn token_length(rest: &str) -> usize {
    let run = |wanted: fn(char) -> bool| rest.find(|c| !wanted(c)).unwrap_or(rest.len());
    let first = rest.chars().next().unwrap_or_default();
    match first {
        '/' if rest.starts_with("//") => run(|c| c != '\n' && c != '\r'),
        '/' if rest.starts_with("/*") => rest[2..].find("*/").map_or(rest.len(), |end| end + 4),
        '"' if rest.starts_with("\"\"\"") => quoted_length(rest, "\"\"\""),
        '"' | '\'' => quoted_length(rest, &rest[..1]),
        _ if is_word(first) => run(is_word),
        '+' | '-' | '<' | '>' | '&' | '|' | '=' | '!' | '^' => run(|c| "+-<>&|=!^".contains(c)),
        _ => first.len_utf8(),
    }
}

fn quoted_length(rest: &str, quote: &str) -> usize {
    let mut chars = rest.char_indices().skip(quote.len());
    while let Some((at, c)) = chars.next() {
        if c == '\\' {
            chars.next();
        } else if rest[at..].starts_with(quote) {
            return at + quote.len();
        }
    }
    rest.len()
}

/// `source` without `cuts`, which must be in order. Line breaks stay, so that the rest keeps its line numbers.
pub(crate) fn cut(source: &str, cuts: impl IntoIterator<Item = Range<usize>>) -> String {
    let mut kept = String::with_capacity(source.len());
    let mut at = 0;
    for cut in cuts {
        let start = cut.start.max(at);
        kept.push_str(&source[at..start]);
        at = cut.end.max(start);
        kept.extend(source[start..at].matches('\n'));
    }
    kept + &source[at..]
}
