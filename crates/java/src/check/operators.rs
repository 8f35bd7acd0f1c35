//! Unary, binary and conditional operators.

use tidepool_bytecode::{Arith, Cond, Constant, Type, ValueFlavor};

use super::convert::{convert_primitive, fits, is_int_like, promoted};
use super::{Checker, fold};
use crate::Span;
use crate::diagnostic::{Result, error};
use crate::symbols::Ty;
use crate::syntax::ast::{self, Binary, Unary};
use crate::tree::{Expr, ExprKind, Operation};

/// The most that a class file's string can hold.
const LONGEST_STRING: usize = 65_535;

fn is_integral(ty: Type) -> bool {
    is_int_like(ty) || ty == Type::Long
}

impl Checker<'_> {
    pub(super) fn unary(&mut self, operator: Unary, operand: &ast::Expr, span: Span) -> Result<Expr> {
        let operand = self.value(operand, None)?;
        let ty = self.symbols.unboxed(operand.ty).filter(|&ty| match operator {
            Unary::Not => ty == Type::Boolean,
            Unary::Complement => is_integral(ty),
            Unary::Plus | Unary::Minus => ty != Type::Boolean,
        });
        let Some(ty) = ty.map(|ty| if ty == Type::Boolean { ty } else { promoted(ty, ty) }) else {
            return error(span, format!("bad operand type {} for a unary operator", self.symbols.describe(operand.ty)));
        };
        let operand = self.coerce(operand, ty.into())?;
        Ok(match (operator, operand.constant()) {
            (Unary::Plus, _) => operand,
            (Unary::Minus, Some(value)) => Expr::new(ExprKind::Const(fold::negate(value)), ty, span),
            (Unary::Minus, None) => operand.wrap(ExprKind::Neg, ty),
            (Unary::Not, Some(_)) => Expr::boolean(operand.is_false(), span),
            (Unary::Not, None) => operand.wrap(ExprKind::Not, ty),
            (Unary::Complement, _) => return self.arith(operand, Arith::Xor, Expr::int(-1, span), span),
        })
    }

    pub(super) fn binary(&mut self, first: &ast::Expr, operations: &[ast::Operation]) -> Result<Expr> {
        let mut left = self.value(first, None)?;
        // The text of a run of constants is interned once, at its end.
        let mut text: Option<Vec<u16>> = None;
        for ast::Operation { operator, span, operand } in operations {
            let right = self.value(operand, None)?;
            let whole = first.span.to(operand.span);
            let is_concat = *operator == Binary::Arith(Arith::Add) && self.is_concat(&left, &right);
            if is_concat && left.constant().is_some() && right.constant().is_some() {
                let text = text.get_or_insert_with(|| self.constant_text(&left));
                text.extend(self.constant_text(&right));
                left = self.string(if text.len() > LONGEST_STRING { text } else { &[] }, whole)?;
                continue;
            }
            if let Some(text) = text.take() {
                left = self.string(&text, left.span)?;
            }
            left = self.combine(left, *operator, right, *span)?;
            (left.span, left.at) = (whole, span.start);
        }
        if let Some(text) = text { self.string(&text, left.span) } else { Ok(left) }
    }

    pub(super) fn string(&mut self, text: &[u16], span: Span) -> Result<Expr> {
        if text.len() > LONGEST_STRING {
            return error(span, "constant string too long");
        }
        Ok(Expr::new(ExprKind::Const(self.symbols.string(text)), Type::STRING, span))
    }

    pub(super) fn constant_text(&self, expr: &Expr) -> Vec<u16> {
        match expr.constant() {
            Some(Constant::String(text)) => self.symbols.strings[text.index()].to_vec(),
            value => fold::text(value.unwrap_or(Constant::Null), expr.ty.erased),
        }
    }

    pub(super) fn is_concat(&self, left: &Expr, right: &Expr) -> bool {
        left.ty.erased == Type::STRING || right.ty.erased == Type::STRING
    }

    fn combine(&mut self, left: Expr, operator: Binary, right: Expr, at: Span) -> Result<Expr> {
        match operator {
            Binary::Arith(Arith::Add) if self.is_concat(&left, &right) => {
                let mut parts = left.into_parts();
                parts.extend(right.into_parts());
                Ok(Expr::new(ExprKind::Concat(parts), Type::STRING, at))
            }
            Binary::Arith(operator) => self.arith(left, operator, right, at),
            Binary::Compare(cond) => self.compare(left, cond, right, at),
            Binary::And | Binary::Or => self.logical(left, operator, right, at),
        }
    }

    fn bad_operands<T>(&self, left: &Expr, operator: Binary, right: &Expr, at: Span) -> Result<T> {
        let types = [left, right].map(|operand| self.symbols.describe(operand.ty)).join(" and ");
        error(at, format!("bad operand types for binary operator '{}': {types}", operator.symbol()))
    }

    fn primitives(&self, left: &Expr, right: &Expr) -> Option<(Type, Type)> {
        self.symbols.unboxed(left.ty).zip(self.symbols.unboxed(right.ty))
    }

    pub(super) fn arith(&mut self, left: Expr, operator: Arith, right: Expr, at: Span) -> Result<Expr> {
        let is_bitwise = matches!(operator, Arith::And | Arith::Or | Arith::Xor);
        let (ty, right_ty) = match self.primitives(&left, &right) {
            Some(both @ (Type::Boolean, Type::Boolean)) if is_bitwise => both,
            Some((Type::Boolean, _) | (_, Type::Boolean)) | None => {
                return self.bad_operands(&left, Binary::Arith(operator), &right, at);
            }
            Some((one, other)) if (is_bitwise || operator.is_shift()) && !(is_integral(one) && is_integral(other)) => {
                return self.bad_operands(&left, Binary::Arith(operator), &right, at);
            }
            Some((one, _)) if operator.is_shift() => (promoted(one, one), Type::Int),
            Some((one, other)) => (promoted(one, other), promoted(one, other)),
        };
        let operand = self.coerce(right, right_ty.into())?;
        let mut left = if matches!(left.kind, ExprKind::Arith(..)) { left } else { self.coerce(left, ty.into())? };
        if let Some(value) =
            left.constant().zip(operand.constant()).and_then(|(left, right)| fold::arith(operator, left, right))
        {
            return Ok(Expr::new(ExprKind::Const(value), ty, left.span));
        }
        let operation = Operation { operator, ty, operand };
        if let ExprKind::Arith(_, operations) = &mut left.kind {
            operations.push(operation);
            return Ok(Expr { ty: ty.into(), ..left });
        }
        Ok(left.wrap(|first| ExprKind::Arith(first, vec![operation]), ty))
    }

    fn compare(&mut self, left: Expr, cond: Cond, right: Expr, at: Span) -> Result<Expr> {
        let is_equality = matches!(cond, Cond::Eq | Cond::Ne);
        let ty = match self.primitives(&left, &right) {
            _ if is_equality && left.ty.is_reference() && right.ty.is_reference() => {
                let is_restricted = |ty: Type| matches!(ty, Type::NullFree(class) if self.symbols[class].value == Some(ValueFlavor::RestrictedValue));
                let wants_null = [(&left, &right), (&right, &left)]
                    .iter()
                    .any(|(a, b)| a.ty.is_null() && is_restricted(b.ty.erased));
                if wants_null || !self.symbols.is_castable(left.ty.erased, right.ty.erased) {
                    let types = [left.ty, right.ty].map(|ty| self.symbols.describe(ty)).join(" and ");
                    return error(at, format!("incomparable types: {types}"));
                }
                Type::OBJECT
            }
            Some((Type::Boolean, Type::Boolean)) if is_equality => Type::Boolean,
            Some((Type::Boolean, _) | (_, Type::Boolean)) | None => {
                return self.bad_operands(&left, Binary::Compare(cond), &right, at);
            }
            Some((one, other)) => promoted(one, other),
        };
        let strings = left.constant().zip(right.constant()).filter(|_| ty == Type::OBJECT);
        let (left, right) = (self.coerce(left, ty.into())?, self.coerce(right, ty.into())?);
        Ok(match strings.or(left.constant().zip(right.constant())) {
            Some((left, right)) => Expr::boolean(fold::compare(cond, left, right), at),
            None => left.compare(cond, right),
        })
    }

    fn logical(&mut self, left: Expr, operator: Binary, right: Expr, at: Span) -> Result<Expr> {
        if self.primitives(&left, &right) != Some((Type::Boolean, Type::Boolean)) {
            return self.bad_operands(&left, operator, &right, at);
        }
        let (left, right) = (self.coerce(left, Type::Boolean.into())?, self.coerce(right, Type::Boolean.into())?);
        let is_and = operator == Binary::And;
        let mut operands = match left.kind {
            ExprKind::Const(_) if right.constant().is_some() => {
                return Ok(if left.is_true() == is_and { right } else { left });
            }
            ExprKind::Logical(same, operands) if same == is_and => operands,
            _ => vec![left],
        };
        operands.push(right);
        Ok(Expr::new(ExprKind::Logical(is_and, operands), Type::Boolean, at))
    }

    pub(super) fn conditional(
        &mut self,
        [condition, then, otherwise]: &[ast::Expr; 3],
        expected: Option<Ty>,
    ) -> Result<Expr> {
        let condition = self.condition(condition)?;
        let mut branches = [self.value(then, expected)?, self.value(otherwise, expected)?];
        let ty = self.common_type(&branches.each_mut(), expected, condition.span)?;
        let mut converted: Vec<_> =
            branches.iter_mut().filter(|it| !(it.ty.is_primitive() && self.is_widening(it.ty, ty))).collect();
        self.assign_each(&mut converted, ty)?;
        let [then, otherwise] = branches;
        if condition.constant().is_some() && then.constant().is_some() && otherwise.constant().is_some() {
            return self.coerce(if condition.is_true() { then } else { otherwise }, ty);
        }
        let span = condition.span;
        Ok(Expr::new(ExprKind::Conditional(Box::new([condition, then, otherwise])), ty, span))
    }

    /// The type of a conditional or a switch expression with these results.
    pub(super) fn common_type(&mut self, results: &[&mut Expr], expected: Option<Ty>, span: Span) -> Result<Ty> {
        Ok(match (self.common_primitive(results), expected) {
            _ if results.iter().all(|it| it.ty.erased == results[0].ty.erased && !it.ty.is_null()) => results[0].ty,
            (Some(primitive), _) => primitive.into(),
            (None, Some(expected)) => expected,
            (None, None) => results.iter().try_fold(Ty::NULL, |common, result| {
                self.boxed(result.ty, span).map(|ty| self.symbols.common_supertype(common, ty))
            })?,
        })
    }

    pub(super) fn assign_each(&mut self, results: &mut [&mut Expr], ty: Ty) -> Result<()> {
        for result in results {
            let value = std::mem::replace(*result, Expr::null(Span::default()));
            **result =
                if fits(&value, ty.erased) { convert_primitive(value, ty.erased) } else { self.assign(value, ty)? };
        }
        Ok(())
    }

    fn common_primitive(&self, results: &[&mut Expr]) -> Option<Type> {
        let types = results.iter().map(|result| self.symbols.unboxed(result.ty)).collect::<Option<Vec<_>>>()?;
        let holds_all = |&candidate: &Type| {
            let mut pairs = results.iter().zip(&types);
            pairs.all(|(result, &ty)| {
                Ty::from(ty).widens_to(candidate.into()) || ty == Type::Int && fits(result, candidate)
            })
        };
        let narrow = [Type::Boolean, Type::Byte, Type::Char, Type::Short].into_iter().filter(|it| types.contains(it));
        narrow.chain([Type::Int, Type::Long, Type::Float, Type::Double]).find(holds_all)
    }
}

impl Expr {
    /// The operands of a concatenation, or else the expression itself.
    pub(super) fn into_parts(self) -> Vec<Expr> {
        match self.kind {
            ExprKind::Concat(parts) => parts,
            _ => vec![self],
        }
    }
}
