//! Parses statements.

use super::ast::*;
use super::parser::Parser;
use crate::diagnostic::{Result, error, unsupported};

impl Parser<'_> {
    pub fn block(&mut self) -> Result<Block> {
        let start = self.span();
        self.expect("{")?;
        let statements = self.statements(&["}"])?;
        self.advance();
        Ok(Block { statements, span: self.since(start) })
    }

    fn statements(&mut self, ends: &[&str]) -> Result<Vec<Stmt>> {
        let mut statements = Vec::new();
        while !ends.contains(&self.text()) {
            if self.is_at_end() {
                return self.missing("'}'");
            }
            statements.push(self.statement()?);
        }
        Ok(statements)
    }

    fn spanned(&mut self, parse: impl FnOnce(&mut Self) -> Result<StmtKind>) -> Result<Stmt> {
        let start = self.span();
        parse(self).map(|kind| Stmt { kind, span: self.since(start) })
    }

    fn statement(&mut self) -> Result<Stmt> {
        let parse = match self.text() {
            "{" => |it: &mut Self| it.block().map(StmtKind::Block),
            "if" => Self::if_chain,
            "while" => Self::while_loop,
            "do" => Self::do_loop,
            "for" => Self::for_loop,
            "switch" => |it: &mut Self| it.switch(false).map(StmtKind::Switch),
            "try" => Self::try_statement,
            "synchronized" => Self::synchronized,
            _ if self.is_ident(0) && self.ahead(1).text == ":" => Self::labeled,
            _ if self.is_declaration() => Self::declaration,
            _ => Self::simple_statement,
        };
        self.nested(|it| it.spanned(parse))
    }

    /// The body of an `if` or a loop.
    fn body(&mut self) -> Result<Stmt> {
        if self.is_declaration() {
            return error(self.span(), "a declaration is not allowed here");
        }
        // Braces add no level of nesting to the statement that they belong to.
        if self.is("{") { self.spanned(|it| it.block().map(StmtKind::Block)) } else { self.statement() }
    }

    fn is_declaration(&self) -> bool {
        matches!(self.text(), "final" | "abstract" | "strictfp" | "@")
            || self.class_kind().is_some()
            || self.is_class_modifier()
            || !self.is("yield") && self.scan_type(0).is_some_and(|end| self.is_ident(end))
    }

    fn declaration(&mut self) -> Result<StmtKind> {
        let start = self.span();
        let modifiers = self.modifiers()?;
        if let Some(kind) = self.class_kind() {
            return self.class(kind, modifiers, start).map(StmtKind::Class);
        }
        let variables = self.variables(modifiers)?;
        self.expect(";")?;
        Ok(StmtKind::Variables(variables))
    }

    fn labeled(&mut self) -> Result<StmtKind> {
        let label = self.word();
        self.advance();
        Ok(StmtKind::Labeled(label, Box::new(self.body()?)))
    }

    fn simple_statement(&mut self) -> Result<StmtKind> {
        let is_yield = self.is("yield")
            && match self.ahead(1).text {
                "++" | "--" => self.ahead(2).text != ";",
                next => !matches!(next, "=" | "." | "[" | "+=" | "-="),
            };
        let kind = match self.text() {
            ";" => StmtKind::Empty,
            "else" | "catch" | "finally" | "case" => return error(self.span(), format!("misplaced '{}'", self.text())),
            "break" | "continue" | "return" | "throw" | "assert" => self.keyword_statement()?,
            _ if is_yield => self.keyword_statement()?,
            _ => self.expression_statement()?,
        };
        self.expect(";")?;
        Ok(kind)
    }

    fn keyword_statement(&mut self) -> Result<StmtKind> {
        Ok(match self.advance().text {
            "break" => StmtKind::Break(self.is_ident(0).then(|| self.word())),
            "continue" => StmtKind::Continue(self.is_ident(0).then(|| self.word())),
            "return" if self.is(";") => StmtKind::Return(None),
            "return" => StmtKind::Return(Some(self.boxed()?)),
            "throw" => StmtKind::Throw(self.boxed()?),
            "yield" => StmtKind::Yield(self.boxed()?),
            _ => StmtKind::Assert(self.boxed()?, if self.eat(":") { Some(self.boxed()?) } else { None }),
        })
    }

    fn expression_statement(&mut self) -> Result<StmtKind> {
        let expr = self.boxed()?;
        if expr.is_statement() { Ok(StmtKind::Expr(expr)) } else { error(expr.span, "not a statement") }
    }

    fn condition(&mut self) -> Result<Expr> {
        if self.is("(") { self.parenthesized() } else { self.missing("'('") }
    }

    fn synchronized(&mut self) -> Result<StmtKind> {
        self.advance();
        Ok(StmtKind::Synchronized(Box::new(self.condition()?), self.block()?))
    }

    fn if_chain(&mut self) -> Result<StmtKind> {
        let mut arms = Vec::new();
        while self.eat("if") {
            arms.push((self.condition()?, self.body()?));
            if !self.eat("else") {
                return Ok(StmtKind::If(arms, None));
            }
        }
        Ok(StmtKind::If(arms, Some(Box::new(self.body()?))))
    }

    fn while_loop(&mut self) -> Result<StmtKind> {
        self.advance();
        let (condition, body) = (Some(self.condition()?), self.body()?);
        Ok(StmtKind::Loop(Box::new(Loop { init: Vec::new(), condition, step: Vec::new(), body, tests_first: true })))
    }

    fn do_loop(&mut self) -> Result<StmtKind> {
        self.advance();
        let body = self.body()?;
        self.expect("while")?;
        let condition = Some(self.condition()?);
        self.expect(";")?;
        Ok(StmtKind::Loop(Box::new(Loop { init: Vec::new(), condition, step: Vec::new(), body, tests_first: false })))
    }

    fn for_loop(&mut self) -> Result<StmtKind> {
        self.advance();
        self.expect("(")?;
        let init = if self.is_declaration() {
            let (start, modifiers) = (self.span(), self.modifiers()?);
            let mut variables = self.variables(modifiers)?;
            if self.is(":") && variables.len() == 1 && variables[0].init.is_none() {
                return self.for_each(variables.remove(0));
            }
            let declaration = Stmt { kind: StmtKind::Variables(variables), span: self.since(start) };
            self.expect(";")?;
            vec![declaration]
        } else {
            self.expression_statements(";")?
        };
        let condition = if self.is(";") { None } else { Some(self.expression()?) };
        self.expect(";")?;
        let (step, body) = (self.expression_statements(")")?, self.body()?);
        Ok(StmtKind::Loop(Box::new(Loop { init, condition, step, body, tests_first: true })))
    }

    fn expression_statements(&mut self, end: &str) -> Result<Vec<Stmt>> {
        let list =
            if self.is(end) { Vec::new() } else { self.separated(",", |it| it.spanned(Self::expression_statement))? };
        self.expect(end)?;
        Ok(list)
    }

    fn for_each(&mut self, variable: Variable) -> Result<StmtKind> {
        self.advance();
        let source = self.expression()?;
        self.expect(")")?;
        Ok(StmtKind::ForEach(Box::new(ForEach { variable, source, body: self.body()? })))
    }

    pub fn switch(&mut self, is_expression: bool) -> Result<Box<Switch>> {
        self.advance();
        let mut switch = Box::new(Switch { selector: self.condition()?, cases: Vec::new() });
        self.expect("{")?;
        while !self.eat("}") {
            let case = self.nested(|it| it.case(is_expression))?;
            if switch.cases.first().is_some_and(|first| first.is_arrow != case.is_arrow) {
                return error(case.span, "different case kinds used in the switch");
            }
            switch.cases.push(case);
        }
        Ok(switch)
    }

    fn case(&mut self, is_expression: bool) -> Result<Case> {
        let start = self.span();
        let labels = match self.text() {
            _ if self.eat("default") => Vec::new(),
            _ if !self.eat("case") => return self.missing("case, default or '}'"),
            _ if self.is_declaration() => return unsupported(self.span(), "a pattern in a switch"),
            _ => self.separated(",", Self::case_label)?,
        };
        let is_arrow = self.eat("->");
        let body = match self.text() {
            _ if !is_arrow => self.expect(":").and_then(|()| self.statements(&["case", "default", "}"]))?,
            "{" | "throw" => vec![self.statement()?],
            _ => {
                let value = |it: &mut Self| it.boxed().map(StmtKind::Yield);
                let body = if is_expression { self.spanned(value) } else { self.spanned(Self::expression_statement) }?;
                self.expect(";")?;
                vec![body]
            }
        };
        Ok(Case { labels, is_arrow, body, span: self.since(start) })
    }

    fn try_statement(&mut self) -> Result<StmtKind> {
        let start = self.advance().span;
        let resources = if self.eat("(") { self.resources()? } else { Vec::new() };
        let mut statement = Box::new(Try { resources, body: self.block()?, catches: Vec::new(), finally: None });
        while self.is("catch") {
            statement.catches.push(self.catch()?);
        }
        if self.eat("finally") {
            statement.finally = Some(self.block()?);
        } else if statement.catches.is_empty() && statement.resources.is_empty() {
            return error(start, "'try' without 'catch', 'finally' or resource declarations");
        }
        Ok(StmtKind::Try(statement))
    }

    fn resources(&mut self) -> Result<Vec<Variable>> {
        let mut resources = Vec::new();
        while !self.eat(")") {
            self.deepen()?;
            resources.push(if self.is_declaration() {
                let (modifiers, ty) = (self.modifiers()?, self.ty()?);
                self.variable(modifiers, ty)?
            } else {
                // An existing variable is copied to a hidden one.
                let name = format!("var $resource{}", self.span().start);
                let mut hidden =
                    super::sugar::generated(&name, self.span())?.variables(Modifiers::default())?.remove(0);
                hidden.init = Some(self.expression()?);
                hidden
            });
            if !self.is(")") {
                self.expect(";")?;
            }
        }
        Ok(resources)
    }

    fn catch(&mut self) -> Result<Catch> {
        let start = self.advance().span;
        self.expect("(")?;
        self.modifiers()?;
        let (types, name) = (self.separated("|", Self::ty)?, self.ident()?);
        self.expect(")")?;
        Ok(Catch { types, name, body: self.block()?, span: self.since(start) })
    }
}
