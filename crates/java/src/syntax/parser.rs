//! The parser's cursor and entry points.

use super::ast::{Block, Ident, Unit};
use super::lexer::{Lexer, Token, TokenKind};
use crate::Span;
use crate::diagnostic::{Result, error, limit};
use crate::limits::MAX_NESTING;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    User,
    /// Method bodies are skipped.
    Library,
    /// Text that the compiler wrote for a declaration: every token stands at that declaration.
    Generated(Span),
}

pub fn parse_unit(source: &str, mode: Mode) -> Result<Unit> {
    Parser::new(source, Span::all(source), mode)?.unit()
}

/// Parses a body that [`Mode::Library`] skipped.
pub fn parse_body(source: &str, body: Span) -> Result<Block> {
    Parser::new(source, body, Mode::User)?.block()
}

pub(super) struct Parser<'s> {
    pub source: &'s str,
    /// Ends with a [`TokenKind::End`].
    tokens: Vec<Token<'s>>,
    at: usize,
    depth: u32,
    pub mode: Mode,
}

impl<'s> Parser<'s> {
    pub fn new(source: &'s str, range: Span, mode: Mode) -> Result<Parser<'s>> {
        let mut lexer = Lexer::new(source, range);
        let mut tokens = Vec::with_capacity(range.range().len() / 4);
        loop {
            let mut token = lexer.next()?;
            if let Mode::Generated(span) = mode {
                token.span = span;
            }
            tokens.push(token);
            if token.kind == TokenKind::End {
                return Ok(Parser { source, tokens, at: 0, depth: 0, mode });
            }
        }
    }

    pub fn ahead(&self, distance: usize) -> &Token<'s> {
        &self.tokens[(self.at + distance).min(self.tokens.len() - 1)]
    }

    pub fn text(&self) -> &'s str {
        self.tokens[self.at].text
    }

    pub fn span(&self) -> Span {
        self.tokens[self.at].span
    }

    pub fn is(&self, text: &str) -> bool {
        self.text() == text
    }

    pub fn is_ident(&self, distance: usize) -> bool {
        self.ahead(distance).kind == TokenKind::Ident
    }

    pub fn is_at_end(&self) -> bool {
        self.at + 1 == self.tokens.len()
    }

    pub fn advance(&mut self) -> Token<'s> {
        let token = self.tokens[self.at];
        self.skip(1);
        token
    }

    pub fn skip(&mut self, count: usize) {
        self.at = (self.at + count).min(self.tokens.len() - 1);
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.is(text);
        self.skip(found.into());
        found
    }

    /// From `start` to the last token read.
    pub fn since(&self, start: Span) -> Span {
        start.to(self.tokens[self.at.saturating_sub(1)].span)
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { self.missing(&format!("'{text}'")) }
    }

    /// Points, like javac, at the token after which something is missing.
    pub fn missing<T>(&self, what: &str) -> Result<T> {
        let previous = self.tokens[self.at.saturating_sub(1)].span;
        match self.is_at_end() {
            true => error(previous, format!("reached end of file while parsing: {what} expected")),
            false => error(previous, format!("{what} expected")),
        }
    }

    pub fn illegal_start<T>(&self, what: &str) -> Result<T> {
        if self.is_at_end() { self.missing(what) } else { error(self.span(), format!("illegal start of {what}")) }
    }

    pub fn ident(&mut self) -> Result<Ident> {
        if self.is_ident(0) { Ok(self.word()) } else { self.missing("<identifier>") }
    }

    /// The next token as a name, keyword or not.
    pub fn word(&mut self) -> Ident {
        let token = self.advance();
        Ident { name: token.text.into(), span: token.span }
    }

    /// One or more items with `separator` between them.
    pub fn separated<T>(&mut self, separator: &str, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(separator) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Items between parentheses.
    pub fn list<T>(&mut self, item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.expect("(")?;
        let items = if self.is(")") { Vec::new() } else { self.separated(",", item)? };
        self.expect(")")?;
        Ok(items)
    }

    /// Skips from an opening bracket to just past its partner.
    pub fn skip_balanced(&mut self, open: &str, close: &str) -> Result<Span> {
        let (start, mut depth) = (self.span(), 0);
        while !self.is_at_end() {
            let text = self.advance().text;
            depth += i32::from(text == open) - i32::from(text == close);
            if depth == 0 {
                return Ok(self.since(start));
            }
        }
        self.missing(&format!("'{close}'"))
    }

    /// Counts one more level of the tree, until the enclosing [`Parser::nested`] ends.
    pub fn deepen(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return limit(self.span(), format!("the code is nested more than {MAX_NESTING} levels deep"));
        }
        Ok(())
    }

    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.deepen()?;
        self.keeping_depth(parse).inspect(|_| self.depth -= 1)
    }

    pub fn keeping_depth<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let depth = self.depth;
        let parsed = parse(self);
        self.depth = depth;
        parsed
    }
}
