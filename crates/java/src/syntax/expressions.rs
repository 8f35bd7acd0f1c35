//! Parses expressions.

use tidepool_bytecode::{Arith, Cond, Constant, Type};

use super::ast::*;
use super::lexer::TokenKind;
use super::literals;
use super::parser::Parser;
use super::types::primitive;
use crate::Span;
use crate::diagnostic::{Result, error};

const RELATIONAL: u8 = 7;

const OPERATORS: [(&str, Binary, u8); 19] = [
    ("||", Binary::Or, 1),
    ("&&", Binary::And, 2),
    ("|", Binary::Arith(Arith::Or), 3),
    ("^", Binary::Arith(Arith::Xor), 4),
    ("&", Binary::Arith(Arith::And), 5),
    ("==", Binary::Compare(Cond::Eq), 6),
    ("!=", Binary::Compare(Cond::Ne), 6),
    ("<", Binary::Compare(Cond::Lt), RELATIONAL),
    (">", Binary::Compare(Cond::Gt), RELATIONAL),
    ("<=", Binary::Compare(Cond::Le), RELATIONAL),
    (">=", Binary::Compare(Cond::Ge), RELATIONAL),
    ("<<", Binary::Arith(Arith::Shl), 8),
    (">>", Binary::Arith(Arith::Shr), 8),
    (">>>", Binary::Arith(Arith::Ushr), 8),
    ("+", Binary::Arith(Arith::Add), 9),
    ("-", Binary::Arith(Arith::Sub), 9),
    ("*", Binary::Arith(Arith::Mul), 10),
    ("/", Binary::Arith(Arith::Div), 10),
    ("%", Binary::Arith(Arith::Rem), 10),
];

impl Binary {
    pub fn symbol(self) -> &'static str {
        OPERATORS.iter().find(|entry| entry.1 == self).map_or("", |entry| entry.0)
    }
}

fn binary_operator(text: &str) -> Option<(Binary, u8)> {
    if matches!(text, ";" | ")" | "," | "]") {
        return None;
    }
    OPERATORS.iter().find(|entry| entry.0 == text).map(|entry| (entry.1, entry.2))
}

impl<'s> Parser<'s> {
    pub fn expression(&mut self) -> Result<Expr> {
        self.nested(|it| {
            if it.is_lambda() { it.lambda() } else { it.conditional().and_then(|target| it.assignment(target)) }
        })
    }

    pub fn boxed(&mut self) -> Result<Box<Expr>> {
        self.expression().map(Box::new)
    }

    pub fn initializer(&mut self) -> Result<Expr> {
        if self.is("{") { self.nested(|it| it.array_init(None, it.span())) } else { self.expression() }
    }

    pub fn arguments(&mut self) -> Result<Vec<Expr>> {
        self.list(Self::expression)
    }

    /// A constant after `case`, where `A ->` does not start a lambda.
    pub fn case_label(&mut self) -> Result<Expr> {
        self.nested(Self::conditional)
    }

    fn finish(&self, kind: ExprKind, start: Span, at: Span) -> Result<Expr> {
        Ok(Expr { kind, span: self.since(start), at: at.start })
    }

    /// The next operator and the number of its tokens: `>>=` has three.
    fn operator(&self) -> (&'s str, usize) {
        let (start, mut count) = (self.span(), 1);
        let touches = |count: usize| self.ahead(count - 1).span.end == self.ahead(count).span.start;
        while self.ahead(count - 1).text == ">"
            && count < 4
            && touches(count)
            && matches!(self.ahead(count).text, ">" | "=")
        {
            count += 1;
        }
        (if count == 1 { self.text() } else { &self.source[start.to(self.ahead(count - 1).span).range()] }, count)
    }

    fn assignment(&mut self, target: Expr) -> Result<Expr> {
        let (text, count) = self.operator();
        let operator = match text.strip_suffix('=').map(|symbol| (symbol, binary_operator(symbol))) {
            Some(("", _)) => None,
            Some((_, Some((Binary::Arith(operator), _)))) => Some(operator),
            _ => return Ok(target),
        };
        let (start, at) = (target.span, self.span());
        self.skip(count);
        let kind = ExprKind::Assign(Box::new(target), operator, self.boxed()?);
        self.finish(kind, start, at)
    }

    fn conditional(&mut self) -> Result<Expr> {
        let condition = self.binary(0)?;
        if self.is("?") { self.branches(condition) } else { Ok(condition) }
    }

    fn branches(&mut self, condition: Expr) -> Result<Expr> {
        let (start, at) = (condition.span, self.advance().span);
        let then = self.expression()?;
        self.expect(":")?;
        let otherwise = self.nested(|it| if it.is_lambda() { it.lambda() } else { it.conditional() })?;
        self.finish(ExprKind::Conditional(Box::new([condition, then, otherwise])), start, at)
    }

    /// Operands and the operators between them that bind tighter than `floor`.
    fn binary(&mut self, floor: u8) -> Result<Expr> {
        let first = self.unary()?;
        self.keeping_depth(|it| it.operations(first, floor))
    }

    fn operations(&mut self, mut left: Expr, floor: u8) -> Result<Expr> {
        loop {
            let (text, count) = self.operator();
            if text == "instanceof" && floor < RELATIONAL {
                left = self.instance_of(left)?;
                continue;
            }
            let Some((operator, precedence)) = binary_operator(text).filter(|it| it.1 > floor) else { return Ok(left) };
            let (start, at) = (left.span, self.span());
            self.skip(count);
            if matches!(operator, Binary::Compare(_)) {
                self.deepen()?;
            }
            let operation =
                Operation { operator, span: self.since(at), operand: self.nested(|it| it.binary(precedence))? };
            match &mut left.kind {
                ExprKind::Binary(_, operations) => push_operation(operations, operation),
                _ => left = Expr::new(ExprKind::Binary(Box::new(left), vec![operation]), start),
            }
            (left.span, left.at) = (self.since(start), at.start);
        }
    }

    fn instance_of(&mut self, operand: Expr) -> Result<Expr> {
        self.deepen()?;
        let (start, at) = (operand.span, self.advance().span);
        self.eat("final");
        let kind = ExprKind::InstanceOf(Box::new(operand), Box::new(self.ty()?), self.is_ident(0).then(|| self.word()));
        self.finish(kind, start, at)
    }

    fn unary(&mut self) -> Result<Expr> {
        match self.text() {
            "-" if self.ahead(1).kind == TokenKind::Number => {
                let start = self.advance().span;
                let literal = literals::value(self.advance(), true)?;
                self.finish(literal, start, start)
            }
            "+" | "-" | "~" | "!" | "++" | "--" => self.nested(Self::prefix),
            "(" if self.is_cast() => self.nested(Self::cast),
            _ => self.keeping_depth(Self::postfix),
        }
    }

    fn prefix(&mut self) -> Result<Expr> {
        let operator = self.advance();
        let operand = Box::new(self.unary()?);
        let kind = match operator.text {
            "+" => ExprKind::Unary(Unary::Plus, operand),
            "-" => ExprKind::Unary(Unary::Minus, operand),
            "~" => ExprKind::Unary(Unary::Complement, operand),
            "!" => ExprKind::Unary(Unary::Not, operand),
            text => step(text, operand, false),
        };
        self.finish(kind, operator.span, operator.span)
    }

    fn is_cast(&self) -> bool {
        let Some(end) = self.scan_type(1).filter(|&end| self.ahead(end).text == ")") else { return false };
        let next = self.ahead(end + 1);
        primitive(self.ahead(1).text).is_some()
            || !matches!(next.kind, TokenKind::Fixed | TokenKind::End)
            || primitive(next.text).is_some()
            || matches!(next.text, "(" | "!" | "~" | "this" | "super" | "new" | "null" | "true" | "false" | "switch")
    }

    fn cast(&mut self) -> Result<Expr> {
        let start = self.advance().span;
        let ty = Box::new(self.ty()?);
        self.expect(")")?;
        let operand = if self.is_lambda() { self.lambda() } else { self.unary() }?;
        self.finish(ExprKind::Cast(ty, Box::new(operand)), start, start)
    }

    fn postfix(&mut self) -> Result<Expr> {
        let mut expr = self.primary()?;
        while matches!(self.text(), "." | "[" | "++" | "--" | "::") {
            self.deepen()?;
            expr = self.suffix(expr)?;
        }
        Ok(expr)
    }

    fn suffix(&mut self, operand: Expr) -> Result<Expr> {
        let (start, token) = (operand.span, self.advance());
        let kind = match token.text {
            "." => return self.selection(operand, token.span),
            "[" => {
                let index = self.boxed()?;
                self.expect("]")?;
                ExprKind::Index(Box::new(operand), index)
            }
            "::" => ExprKind::MethodRef(Box::new(operand), if self.is("new") { self.word() } else { self.ident()? }),
            text => step(text, Box::new(operand), true),
        };
        self.finish(kind, start, token.span)
    }

    /// What follows a dot.
    fn selection(&mut self, qualifier: Expr, dot: Span) -> Result<Expr> {
        let start = qualifier.span;
        let kind = match self.text() {
            "new" => return self.creation(Some(qualifier)),
            "super" if self.ahead(1).text == "(" => return self.call(Some(qualifier)),
            "this" | "super" | "class" | "default" => {
                let Some(path) = qualifier.path() else { return self.missing("<identifier>") };
                let ty = Box::new(TypeExpr { kind: TypeKind::Named(path, None), dimensions: 0, span: start });
                match self.advance().text {
                    "this" => ExprKind::This(Some(ty)),
                    "super" => ExprKind::Super(Some(ty)),
                    "class" => ExprKind::ClassLiteral(ty),
                    _ => ExprKind::DefaultValue(ty),
                }
            }
            text if text == "<" || self.is_ident(0) && self.ahead(1).text == "(" => return self.call(Some(qualifier)),
            _ => ExprKind::Select(Box::new(qualifier), self.ident()?),
        };
        self.finish(kind, start, dot)
    }

    fn call(&mut self, receiver: Option<Expr>) -> Result<Expr> {
        let start = receiver.as_ref().map_or(self.span(), |receiver| receiver.span);
        let type_args = if self.is("<") { self.type_args()? } else { Vec::new() };
        let is_constructor = self.is("this") || self.is("super");
        let (name, at) = (if is_constructor { self.word() } else { self.ident()? }, self.span());
        let call = Box::new(Call { receiver, type_args, name, args: self.arguments()? });
        self.finish(if is_constructor { ExprKind::ConstructorCall(call) } else { ExprKind::Call(call) }, start, at)
    }

    fn primary(&mut self) -> Result<Expr> {
        let (token, next) = (*self.ahead(0), self.ahead(1).text);
        let kind = match (token.kind, token.text) {
            (TokenKind::Ident, _) | (_, "this" | "super") if next == "(" => return self.call(None),
            (TokenKind::Ident, _) if matches!(next, "[" | "<") && self.is_type_operand() => return self.type_operand(),
            (TokenKind::Ident, _) if next == "." && self.is_type_operand() => return self.type_operand(),
            (TokenKind::Ident, name) => ExprKind::Name(name.into()),
            (_, "(") => return self.parenthesized(),
            (_, "new") => return self.creation(None),
            (_, "switch") => {
                return self.switch(true).and_then(|it| self.finish(ExprKind::Switch(it), token.span, token.span));
            }
            (_, "this") => ExprKind::This(None),
            (_, "super") => ExprKind::Super(None),
            (_, "null") => ExprKind::Null,
            (_, "true" | "false") => ExprKind::Literal(Constant::Int((token.text == "true").into()), Type::Boolean),
            (_, text) if primitive(text).is_some() => return self.type_operand(),
            (TokenKind::Fixed | TokenKind::End, _) => return self.illegal_start("expression"),
            _ => literals::value(token, false)?,
        };
        self.advance();
        Ok(Expr::new(kind, token.span))
    }

    pub fn parenthesized(&mut self) -> Result<Expr> {
        let start = self.advance().span;
        let inner = self.boxed()?;
        self.expect(")")?;
        self.finish(ExprKind::Parens(inner), start, start)
    }

    /// Whether an array or generic type comes next, as in `String[].class` and `List<T>::size`.
    fn is_type_operand(&self) -> bool {
        self.scan_type(0).is_some_and(|end| match self.ahead(end - 1).text {
            "]" => true,
            last => last == ">" && self.ahead(end).text == "::",
        })
    }

    fn type_operand(&mut self) -> Result<Expr> {
        let ty = Box::new(self.ty()?);
        let start = ty.span;
        if self.is("::") {
            return self.finish(ExprKind::Type(ty), start, start);
        }
        if !(self.eat(".") && self.eat("class")) {
            return self.missing("'.class'");
        }
        self.finish(ExprKind::ClassLiteral(ty), start, start)
    }

    fn creation(&mut self, outer: Option<Expr>) -> Result<Expr> {
        let at = self.advance().span;
        let start = outer.as_ref().map_or(at, |outer| outer.span);
        let class = self.element_type()?;
        if self.is("[") && outer.is_none() {
            return self.array_creation(class, start);
        }
        let (args, body) = (self.arguments()?, self.anonymous_class()?);
        self.finish(ExprKind::New(Box::new(New { outer, class, args, body, is_enum_constant: false })), start, at)
    }

    fn array_creation(&mut self, mut ty: TypeExpr, start: Span) -> Result<Expr> {
        let mut lengths = Vec::new();
        while self.ahead(1).text != "]" && self.eat("[") {
            lengths.push(self.expression()?);
            self.add_dimension(&mut ty)?;
            self.expect("]")?;
        }
        self.dimensions(&mut ty)?;
        match (lengths.is_empty(), self.is("{")) {
            (true, true) => self.array_init(Some(Box::new(ty)), start),
            (true, false) => error(self.since(start), "array dimension missing"),
            (false, true) => error(self.span(), "array creation with both a length and an initializer is illegal"),
            (false, false) => self.finish(ExprKind::NewArray(Box::new(ty), lengths), start, start),
        }
    }

    fn array_init(&mut self, ty: Option<Box<TypeExpr>>, start: Span) -> Result<Expr> {
        self.advance();
        let mut elements = Vec::new();
        while !self.is("}") {
            elements.push(self.initializer()?);
            if !self.eat(",") {
                break;
            }
        }
        self.expect("}")?;
        self.finish(ExprKind::ArrayInit(ty, elements), start, start)
    }

    fn is_lambda(&self) -> bool {
        if !self.is("(") {
            return self.is_ident(0) && self.ahead(1).text == "->";
        }
        let is_in_list = |distance: usize| {
            let text = self.ahead(distance).text;
            self.is_ident(distance)
                || primitive(text).is_some()
                || matches!(text, "," | "." | "<" | ">" | "?" | "[" | "]" | "final" | "extends" | "super")
        };
        (1..)
            .find(|&distance| !is_in_list(distance))
            .is_some_and(|end| self.ahead(end).text == ")" && self.ahead(end + 1).text == "->")
    }

    fn lambda(&mut self) -> Result<Expr> {
        let start = self.span();
        let params = if self.is("(") { self.list(Self::lambda_parameter)? } else { vec![(None, self.ident()?)] };
        let at = self.span();
        self.expect("->")?;
        let body_start = self.span();
        let kind = if self.is("{") { StmtKind::Block(self.block()?) } else { StmtKind::Expr(self.boxed()?) };
        let body = Stmt { kind, span: self.since(body_start) };
        self.finish(ExprKind::Lambda(Box::new(Lambda { params, body })), start, at)
    }

    fn lambda_parameter(&mut self) -> Result<(Option<TypeExpr>, Ident)> {
        if matches!(self.ahead(1).text, "," | ")") {
            return Ok((None, self.ident()?));
        }
        let (modifiers, ty) = (self.modifiers()?, self.ty()?);
        let Variable { ty, name, .. } = self.variable(modifiers, ty)?;
        Ok((Some(ty).filter(|ty| !ty.is_var()), name))
    }
}

fn step(operator: &str, target: Box<Expr>, is_postfix: bool) -> ExprKind {
    ExprKind::Step { target, operator: if operator == "++" { Arith::Add } else { Arith::Sub }, is_postfix }
}

/// Like javac, joins string literals that are added one after the other.
fn push_operation(operations: &mut Vec<Operation>, next: Operation) {
    const ADD: Binary = Binary::Arith(Arith::Add);
    match (operations.last_mut(), next.operator, &next.operand.kind) {
        (
            Some(Operation { operator: ADD, operand: Expr { kind: ExprKind::String(text), span, .. }, .. }),
            ADD,
            ExprKind::String(more),
        ) => {
            text.extend(more);
            span.end = next.operand.span.end;
        }
        _ => operations.push(next),
    }
}
