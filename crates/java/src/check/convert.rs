//! Which conversions are allowed where, and the code that they take.

use tidepool_bytecode::{Constant, Type};

use super::{Checker, fold};
use crate::Span;
use crate::diagnostic::{Result, error};
use crate::symbols::{Generic, Ty};
use crate::tree::{Expr, ExprKind};

/// The type in which two numbers are combined.
pub fn promoted(left: Type, right: Type) -> Type {
    [Type::Double, Type::Float, Type::Long].into_iter().find(|wide| [left, right].contains(wide)).unwrap_or(Type::Int)
}

pub fn is_int_like(ty: Type) -> bool {
    matches!(ty, Type::Byte | Type::Char | Type::Short | Type::Int)
}

/// Whether `expr` is an int constant that the narrower type `to` can hold.
pub fn fits(expr: &Expr, to: Type) -> bool {
    is_int_like(expr.ty.erased)
        && is_int_like(to)
        && expr.constant().is_some_and(|value| fold::convert(value, to) == value)
}

pub fn convert_primitive(expr: Expr, to: Type) -> Expr {
    match expr.constant() {
        _ if expr.ty.erased == to => expr,
        Some(value) => Expr { kind: ExprKind::Const(fold::convert(value, to)), ty: to.into(), ..expr },
        None => expr.wrap(ExprKind::Convert, to),
    }
}

impl Checker<'_> {
    pub(super) fn boxed(&mut self, ty: Ty, span: Span) -> Result<Ty> {
        ty.box_name().map_or(Ok(ty), |name| Ok(Type::Class(self.symbols.known_class(name, span)?).into()))
    }

    /// Whether an argument converts with no boxing.
    pub(super) fn is_widening(&self, from: Ty, to: Ty) -> bool {
        match (from.is_reference(), to.is_reference()) {
            (true, true) if from.is_null() => !matches!(to.erased, Type::NullFree(_)),
            (true, true) if from.generic == Generic::Open => self.symbols.is_castable(from.erased, to.erased),
            (true, true) => self.symbols.member_holders(from).iter().any(|&class| {
                self.symbols.is_subtype(
                    if from.erased.is_array() { from.erased } else { Type::Class(class) },
                    to.nullable().erased,
                )
            }),
            (false, false) => from.is_primitive() && from.widens_to(to),
            _ => false,
        }
    }

    /// Whether an argument converts, with boxing if need be.
    pub(super) fn is_convertible(&mut self, from: Ty, to: Ty, span: Span) -> Result<bool> {
        Ok(match (from.is_primitive(), to.is_primitive()) {
            (true, false) => to.is_reference() && self.boxed(from, span).map(|boxed| self.is_widening(boxed, to))?,
            (false, true) => {
                from.generic == Generic::Open || self.symbols.unboxed(from).is_some_and(|it| Ty::from(it).widens_to(to))
            }
            _ => self.is_widening(from, to),
        })
    }

    /// Converts a value as an assignment does.
    pub(super) fn assign(&mut self, expr: Expr, to: Ty) -> Result<Expr> {
        if expr.ty.erased == to.erased && to.is_primitive() {
            return Ok(expr);
        }
        if let Some(narrow) = self.symbols.unboxed(to).filter(|&narrow| narrow != Type::Int && fits(&expr, narrow)) {
            return self.coerce(convert_primitive(expr, narrow), to);
        }
        if self.is_convertible(expr.ty, to, expr.span)? { self.coerce(expr, to) } else { self.incompatible(&expr, to) }
    }

    fn incompatible<T>(&self, expr: &Expr, to: Ty) -> Result<T> {
        let (from, to_name) = (self.symbols.describe(expr.ty), self.symbols.describe(to));
        if expr.ty.is_primitive()
            && to.is_primitive()
            && to.widens_to(Type::Double.into())
            && expr.ty.erased != Type::Boolean
        {
            return error(expr.span, format!("incompatible types: possible lossy conversion from {from} to {to_name}"));
        }
        error(expr.span, format!("incompatible types: {from} cannot be converted to {to_name}"))
    }

    pub(super) fn cast(&mut self, expr: Expr, to: Ty) -> Result<Expr> {
        let from = expr.ty;
        let is_allowed = match (from.is_reference(), to.is_reference()) {
            (false, false) => from.is_primitive() && (from.erased == Type::Boolean) == (to.erased == Type::Boolean),
            (true, true) if !from.is_null() => self.symbols.is_castable(from.erased, to.erased),
            (true, false) if self.symbols.unboxed(from).is_none() && !from.is_null() => {
                self.boxed(to, expr.span).map(|boxed| self.symbols.is_subtype(boxed.erased, from.erased))?
            }
            _ => self.is_convertible(from, to, expr.span)?,
        };
        match (is_allowed, &expr.kind) {
            (false, _) => self.incompatible(&expr, to),
            (_, ExprKind::Const(Constant::Null)) if to.erased != Type::OBJECT => Ok(expr.wrap(ExprKind::Cast, to)),

            _ => self.coerce(expr, to),
        }
    }

    /// Converts a value that is known to be convertible.
    pub(super) fn coerce(&mut self, expr: Expr, to: Ty) -> Result<Expr> {
        match (expr.ty.is_reference(), to.is_reference()) {
            (false, false) => Ok(convert_primitive(expr, to.erased)),
            (true, true) => Ok(self.convert_reference(expr, to)),
            (true, false) => self.unbox(expr, to).map(|value| convert_primitive(value, to.erased)),
            (false, true) => {
                let primitive = self.symbols.unboxed(to).unwrap_or(expr.ty.erased);
                let boxed = self.box_value(convert_primitive(expr, primitive))?;
                Ok(Expr { ty: to, ..boxed })
            }
        }
    }

    fn box_value(&mut self, value: Expr) -> Result<Expr> {
        let span = value.span;
        let Some(class) = self.boxed(value.ty, span)?.class() else {
            return error(span, "'void' type not allowed here");
        };
        let method = self.symbols.known_method(class, "valueOf", &[value.ty.erased], span)?;
        self.invoke(method, None, vec![value], span)
    }

    /// Unboxes to the box's own primitive type or, from a supertype of the boxes, to `wanted`.
    fn unbox(&mut self, expr: Expr, wanted: Ty) -> Result<Expr> {
        let primitive = self.symbols.unboxed(expr.ty).map_or(wanted, Ty::from);
        let boxed = self.boxed(primitive, expr.span)?;
        let name = format!("{}Value", self.symbols.describe(primitive));
        self.invoke_known(self.convert_reference(expr, boxed), &name, &[], Vec::new())
    }

    fn convert_reference(&self, expr: Expr, to: Ty) -> Expr {
        let expr = if let ExprKind::Erased(inner) = expr.kind { *inner } else { expr };
        if expr.ty.is_null() || expr.ty.erased == to.erased {
            Expr { ty: to, ..expr }
        } else {
            expr.wrap(ExprKind::Cast, to)
        }
    }

    /// Gives a generic member's value the type that it has where it is used.
    pub(super) fn retyped(&self, expr: Expr, ty: Ty) -> Expr {
        if expr.ty.erased == ty.erased { Expr { ty, ..expr } } else { expr.wrap(ExprKind::Erased, ty) }
    }

    /// Throws if a value is null, as javac does before it uses an explicit enclosing instance.
    pub(super) fn non_null(&mut self, value: Expr) -> Result<Expr> {
        if matches!(value.kind, ExprKind::This(_) | ExprKind::New(_)) {
            return Ok(value);
        }
        let (span, ty) = (value.span, value.ty);
        let objects = self.symbols.known_class("java/util/Objects", span)?;
        let method = self.symbols.known_method(objects, "requireNonNull", &[Type::OBJECT], span)?;
        Ok(value.wrap(|value| ExprKind::NonNull(value, method), ty))
    }
}
