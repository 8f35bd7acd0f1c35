//! Assignments, compound assignments, `++` and `--`.

use tidepool_bytecode::{Arith, Constant, FieldId, Type};

use super::convert::{convert_primitive, is_int_like};
use super::{Checker, Context};
use crate::Span;
use crate::diagnostic::{Result, error};
use crate::symbols::VarId;
use crate::syntax::ast;
use crate::tree::{Expr, ExprKind};

pub const NOT_EFFECTIVELY_FINAL: &str =
    "local variables referenced from an inner class or a lambda must be final or effectively final";

impl Checker<'_> {
    pub(super) fn assignment(
        &mut self,
        target: &ast::Expr,
        operator: Option<Arith>,
        value: &ast::Expr,
        at: Span,
    ) -> Result<Expr> {
        let target = self.target(target, operator.is_some())?;
        let Some(operator) = operator else {
            let value = self.assigned(value, target.ty)?;
            return Ok(target.assign(value));
        };
        let value = self.value(value, None)?;
        if operator == Arith::Add
            && self.is_concat(&target, &value)
            && self.symbols.is_subtype(Type::STRING, target.ty.erased)
        {
            let ty = target.ty;
            return Ok(target.wrap(|target| ExprKind::Append(target, value.into_parts()), ty));
        }
        self.update(target, operator, value, false, at)
    }

    pub(super) fn step(&mut self, target: &ast::Expr, operator: Arith, is_postfix: bool, at: Span) -> Result<Expr> {
        let target = self.target(target, true)?;
        if self.symbols.unboxed(target.ty).is_none_or(|ty| ty == Type::Boolean) {
            return error(at, format!("bad operand type {} for a unary operator", self.symbols.describe(target.ty)));
        }
        self.update(target, operator, Expr::int(1, at), is_postfix, at)
    }

    fn update(&mut self, target: Expr, operator: Arith, operand: Expr, is_postfix: bool, at: Span) -> Result<Expr> {
        let ty = target.ty;
        if let (&ExprKind::Local(variable), Arith::Add | Arith::Sub, Some(Constant::Int(amount))) =
            (&target.kind, operator, operand.constant())
            && is_int_like(ty.erased)
            && is_int_like(operand.ty.erased)
        {
            let amount = if operator == Arith::Add { amount } else { amount.wrapping_neg() };
            return Ok(Expr::new(ExprKind::Increment { variable, amount, is_postfix }, ty, at));
        }
        let current = match &target.kind {
            ExprKind::Erased(inner) => Expr::new(ExprKind::Current, inner.ty, at).wrap(ExprKind::Erased, ty),
            _ => Expr::new(ExprKind::Current, ty, at),
        };
        let result = self.arith(current, operator, operand, at)?;
        let result = convert_primitive(result, self.symbols.unboxed(ty).unwrap_or(Type::Int));
        let value = Box::new(self.coerce(result, ty)?);
        let stored = if let ExprKind::Erased(inner) = &target.kind { inner.ty } else { ty };
        Ok(self.retyped(target.wrap(|target| ExprKind::Update { target, value, is_postfix }, stored), ty))
    }

    /// The variable on the left of an assignment. `is_read` is set if its old value is used.
    fn target(&mut self, written: &ast::Expr, is_read: bool) -> Result<Expr> {
        let written = written.without_parens();
        let target = match written.kind {
            ast::ExprKind::Name(_) | ast::ExprKind::Select(..) => self.variable(written, is_read)?,
            ast::ExprKind::Index(..) => self.expr(written, None)?,
            _ => return error(written.span, "unexpected type: a variable is required, but this is a value"),
        };
        match if let ExprKind::Erased(inner) = &target.kind { &inner.kind } else { &target.kind } {
            &ExprKind::Local(variable) => self.write_local(variable, is_read, written.span)?,
            ExprKind::Field(object, field) => self.write_field(object.as_deref(), *field, is_read, written.span)?,
            ExprKind::Length(_) => return error(written.span, "cannot assign a value to final variable length"),
            _ => {}
        }
        Ok(Expr { span: written.span, at: written.at, ..target })
    }

    fn write_local(&mut self, variable: VarId, is_read: bool, span: Span) -> Result<()> {
        let is_captured_here = self.symbols[variable].captured_at.is_some_and(|at| at.start >= span.start);
        let variable = &mut self.symbols[variable];
        variable.is_reassigned |= variable.is_initialized || is_read || is_captured_here;
        match variable.captured_at {
            _ if variable.is_reassigned && variable.is_final => {
                error(span, format!("cannot assign a value to final variable {}", variable.name))
            }
            Some(at) if variable.is_reassigned => error(at, NOT_EFFECTIVELY_FINAL),
            _ => Ok(()),
        }
    }

    fn write_field(&self, object: Option<&Expr>, field: FieldId, is_read: bool, span: Span) -> Result<()> {
        let field = &self.symbols[field];
        let is_initializing = match self.context {
            Context::Constructor => !field.flags.is_static(),
            Context::Initializer { is_static, .. } => is_static == field.flags.is_static(),
            _ => false,
        };
        let is_own = field.class == self.class && object.is_none_or(|object| matches!(object.kind, ExprKind::This(_)));
        let is_blank = field.decl.as_ref().is_some_and(|decl| decl.init.is_none());
        if field.flags.is_final() && (is_read || !(is_initializing && is_own && is_blank)) {
            return error(span, format!("cannot assign a value to final variable {}", field.name));
        }
        Ok(())
    }
}
