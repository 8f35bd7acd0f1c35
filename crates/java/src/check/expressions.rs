//! Dispatches on the kind of expression; arrays, casts and type tests.

use std::rc::Rc;

use tidepool_bytecode::{ClassId, Constant, Type};

use super::Checker;
use crate::Span;
use crate::diagnostic::{Result, error};
use crate::symbols::{Generic, Ty};
use crate::syntax::ast::{self, ExprKind as Syntax, Ident, TypeExpr};
use crate::tree::{Expr, ExprKind, Stmt};

impl Checker<'_> {
    /// `expected` guides inference and types lambdas; the caller still converts the result.
    pub(super) fn expr(&mut self, expr: &ast::Expr, expected: Option<Ty>) -> Result<Expr> {
        self.symbols.check_steps()?;
        self.symbols.depth += 1;
        let checked = self.dispatch(expr, expected);
        self.symbols.depth -= 1;
        let at = |checked: &Expr| if let ExprKind::Call(_) = checked.kind { checked.at } else { expr.at };
        checked.map(|checked| Expr { span: expr.span, at: at(&checked), ..checked })
    }

    fn dispatch(&mut self, expr: &ast::Expr, expected: Option<Ty>) -> Result<Expr> {
        let (span, at) = (expr.span, Span { start: expr.at, end: expr.at + 1 });
        match &expr.kind {
            Syntax::Literal(value, ty) => Ok(Expr::new(ExprKind::Const(*value), *ty, span)),
            Syntax::String(text) => self.string(text, span),
            Syntax::Null => Ok(Expr::null(span)),
            Syntax::Name(_) | Syntax::Select(..) => self.read(expr),
            Syntax::Parens(inner) => self.parenthesized(inner, expected),
            Syntax::This(class) => self.this(class.as_deref(), span),
            Syntax::Super(_) | Syntax::Type(_) => error(span, "'.' expected"),
            Syntax::ClassLiteral(ty) => self.class_literal(ty, span),
            Syntax::DefaultValue(ty) => self.default_value(ty, span),
            Syntax::Index(array, index) => self.index(array, index),
            Syntax::Call(call) => self.call(call, expected, at),
            Syntax::ConstructorCall(_) => {
                error(span, "a call of this or super must be the first statement in a constructor")
            }
            Syntax::New(new) => self.creation(new, expected, span),
            Syntax::NewArray(ty, lengths) => self.new_array(ty, lengths, span),
            Syntax::ArrayInit(ty, elements) => self.array_init(ty.as_deref(), elements, expected, span),
            Syntax::Unary(operator, operand) => self.unary(*operator, operand, span),
            Syntax::Step { target, operator, is_postfix } => self.step(target, *operator, *is_postfix, at),
            Syntax::Binary(first, operations) => self.binary(first, operations),
            Syntax::Assign(target, operator, value) => self.assignment(target, *operator, value, at),
            Syntax::Conditional(parts) => self.conditional(parts, expected),
            Syntax::Cast(ty, operand) => self.cast_expression(ty, operand),
            Syntax::InstanceOf(operand, ty, binding) => self.instance_of(operand, ty, binding.as_ref()),
            Syntax::Switch(switch) => self.switch_expression(switch, expected, span),
            Syntax::Lambda(_) | Syntax::MethodRef(..) => self.function(expr, expected).map(|made| made.0),
        }
    }

    /// An expression that is not `void`.
    pub(super) fn value(&mut self, expr: &ast::Expr, expected: Option<Ty>) -> Result<Expr> {
        let value = self.expr(expr, expected)?;
        if value.ty.erased == Type::Void { error(expr.span, "'void' type not allowed here") } else { Ok(value) }
    }

    /// An expression, converted as by assignment.
    pub(super) fn assigned(&mut self, expr: &ast::Expr, ty: Ty) -> Result<Expr> {
        let value = self.expr(expr, Some(ty))?;
        self.assign(value, ty)
    }

    pub(super) fn condition(&mut self, expr: &ast::Expr) -> Result<Expr> {
        self.assigned(expr, Type::Boolean.into())
    }

    /// Parentheses keep the context's conversion out of a conditional's branches.
    fn parenthesized(&mut self, inner: &ast::Expr, expected: Option<Ty>) -> Result<Expr> {
        let value = self.value(inner, expected)?;
        let ty = value.ty;
        let is_numeric_conditional =
            matches!(value.kind, ExprKind::Conditional(_)) && ty.widens_to(Type::Double.into());
        Ok(if is_numeric_conditional { value.wrap(ExprKind::Convert, ty) } else { value })
    }

    fn class_literal(&mut self, ty: &TypeExpr, span: Span) -> Result<Expr> {
        let ty = self.symbols.resolve_type(ty, self.scope)?;
        let boxed = self.boxed(ty, span)?;
        let class = self
            .symbols
            .parameterized(Type::Class(ClassId::CLASS).into(), Vec::from_iter(boxed.is_reference().then_some(boxed)));
        Ok(Expr::new(ExprKind::Const(Constant::Class(ty.erased)), class, span))
    }

    fn default_value(&mut self, ty: &TypeExpr, span: Span) -> Result<Expr> {
        let ty = self.symbols.resolve_type(ty, self.scope)?;
        let kind = if let Type::NullFree(class) = ty.erased {
            ExprKind::DefaultValue(class)
        } else {
            ExprKind::Const(Constant::Null)
        };
        Ok(Expr::new(kind, ty, span))
    }

    fn index(&mut self, array: &ast::Expr, index: &ast::Expr) -> Result<Expr> {
        let array = self.value(array, None)?;
        let Some(element) = array.ty.element() else {
            return error(array.span, format!("array required, but {} found", self.symbols.describe(array.ty)));
        };
        let index = Box::new(self.assigned(index, Type::Int.into())?);
        Ok(array.wrap(|array| ExprKind::Index(array, index), element))
    }

    fn array_type(&mut self, written: &TypeExpr) -> Result<Ty> {
        let ty = self.symbols.resolve_type(written, self.scope)?;
        if matches!(ty.generic, Generic::Var(_)) { error(written.span, "generic array creation") } else { Ok(ty) }
    }

    fn new_array(&mut self, ty: &TypeExpr, lengths: &[ast::Expr], span: Span) -> Result<Expr> {
        let ty = self.array_type(ty)?;
        let lengths = lengths.iter().map(|length| self.assigned(length, Type::Int.into())).collect::<Result<_>>()?;
        Ok(Expr::new(ExprKind::NewArray(lengths), ty, span))
    }

    fn array_init(
        &mut self,
        ty: Option<&TypeExpr>,
        elements: &[ast::Expr],
        expected: Option<Ty>,
        span: Span,
    ) -> Result<Expr> {
        let ty = ty.map(|ty| self.array_type(ty)).transpose()?.or(expected);
        let Some((ty, element)) = ty.zip(ty.and_then(Ty::element)) else {
            return error(span, "an array initializer needs an array type");
        };
        let elements = elements.iter().map(|value| self.assigned(value, element)).collect::<Result<_>>()?;
        Ok(Expr::new(ExprKind::ArrayInit(elements), ty, span))
    }

    fn cast_expression(&mut self, ty: &TypeExpr, operand: &ast::Expr) -> Result<Expr> {
        let ty = self.symbols.resolve_value_type(ty, self.scope)?;
        let is_function = matches!(operand.without_parens().kind, Syntax::Lambda(_) | Syntax::MethodRef(..));
        let operand = self.value(operand, is_function.then_some(ty))?;
        self.cast(operand, ty)
    }

    fn instance_of(&mut self, operand: &ast::Expr, written: &TypeExpr, binding: Option<&Ident>) -> Result<Expr> {
        let (operand, ty) = (self.value(operand, None)?, self.symbols.resolve_type(written, self.scope)?);
        let span = operand.span;
        if !operand.ty.is_reference() || !ty.is_reference() {
            return error(
                span.to(written.span),
                "unexpected type: instanceof takes a reference and a class or array type",
            );
        }
        self.cast(Expr::new(ExprKind::Current, operand.ty, span), ty.nullable())?;
        let source = operand.ty;
        let operand = self.coerce(operand, Type::OBJECT.into())?;
        let test = |operand: Expr| operand.wrap(|operand| ExprKind::InstanceOf(operand, ty.erased), Type::Boolean);
        let Some(name) = binding else { return Ok(test(operand)) };

        let (variable, copy) = (self.declare_unchecked(&name.name, ty, name.span)?, self.symbols.temporary(source));
        self.bindings.push(variable);
        let bind = self.local(variable, span).assign(self.local(copy, span).wrap(ExprKind::Cast, ty)).into_stmt();
        let bound = Expr::boolean(true, span).wrap(|value| ExprKind::Let(Rc::new([bind]), value), Type::Boolean);
        let both = Expr::new(ExprKind::Logical(true, vec![test(self.local(copy, span)), bound]), Type::Boolean, span);
        Ok(both.wrap(|both| ExprKind::Let(Rc::new([Stmt::declare(copy, operand)]), both), Type::Boolean))
    }
}
