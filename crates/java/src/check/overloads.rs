//! Chooses among overloads, infers type arguments and converts the arguments.

use std::rc::Rc;

use tidepool_bytecode::{MethodId, Type};

use super::Checker;
use crate::Span;
use crate::diagnostic::{Result, error};
use crate::symbols::{Bindings, Signature, Ty};
use crate::syntax::ast::{self, ExprKind as Syntax, StmtKind};
use crate::tree::{Expr, ExprKind};

pub enum Argument<'a> {
    Typed(Expr),
    /// A lambda or method reference, which is checked once its parameter is known.
    Function(&'a ast::Expr),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Strict,
    Boxing,
    Varargs,
}

/// A method as a member of the receiver's type.
pub struct Candidate {
    pub method: MethodId,
    pub signature: Rc<Signature>,
    /// The class's type arguments, then the variables to infer.
    pub bindings: Bindings,
    params: Vec<Ty>,
    /// Whether the last arguments go into an array.
    spreads: bool,
}

impl Candidate {
    fn param_of(&self, params: &[Ty], index: usize) -> Ty {
        match params.last().and_then(|last| last.element()) {
            Some(element) if self.spreads && index + 1 >= params.len() => element,
            _ => params[index],
        }
    }

    fn param(&self, index: usize) -> Ty {
        self.param_of(&self.params, index)
    }

    fn declared_param(&self, index: usize) -> Ty {
        self.param_of(&self.signature.params, index)
    }
}

impl Checker<'_> {
    pub(super) fn arguments<'a>(&mut self, args: &'a [ast::Expr]) -> Result<Vec<Argument<'a>>> {
        let check = |arg: &'a ast::Expr| match arg.without_parens().kind {
            Syntax::Lambda(_) | Syntax::MethodRef(..) => Ok(Argument::Function(arg.without_parens())),
            _ => self.value(arg, None).map(Argument::Typed),
        };
        args.iter().map(check).collect()
    }

    pub(super) fn describe_arguments(&self, args: &[Argument]) -> String {
        let describe = |arg: &Argument| match arg {
            Argument::Typed(value) => self.symbols.describe(value.ty),
            Argument::Function(_) => "a lambda".into(),
        };
        const SHOWN: usize = 20;
        args.iter()
            .take(SHOWN)
            .map(describe)
            .chain((args.len() > SHOWN).then(|| "...".into()))
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// The most specific of the methods that apply. An overriding method must come before those that it overrides.
    pub(super) fn choose(
        &mut self,
        methods: &[MethodId],
        site: Ty,
        args: &[Argument],
        span: Span,
    ) -> Result<Option<Candidate>> {
        let mut candidates = Vec::new();
        for &method in methods {
            let symbol = &self.symbols[method];
            let has_arity = self.symbols.arity(method) == args.len() || symbol.flags.is_varargs();
            if has_arity && self.symbols.is_accessible(symbol.flags, symbol.class, self.class) {
                candidates.push(self.candidate(method, site)?);
            }
        }
        for phase in [Phase::Strict, Phase::Boxing, Phase::Varargs] {
            let mut applicable = Vec::new();
            for (index, candidate) in candidates.iter_mut().enumerate() {
                candidate.spreads = phase == Phase::Varargs && self.symbols[candidate.method].flags.is_varargs();
                if self.applies(candidate, args, phase, span)? {
                    applicable.push(index);
                }
            }
            if !applicable.is_empty() {
                let best = self.most_specific(&candidates, &applicable, args, span)?;
                return Ok(Some(candidates.swap_remove(best)));
            }
        }
        Ok(None)
    }

    fn candidate(&mut self, method: MethodId, site: Ty) -> Result<Candidate> {
        let signature = self.symbols.signature(method)?;
        let mut bindings = self.symbols.bindings(site, self.symbols[method].class);
        bindings.extend(signature.type_params.iter().map(|&param| (param, None)));
        let params = signature.params.iter().map(|&param| self.symbols.substitute(param, &bindings)).collect();
        Ok(Candidate { method, signature, bindings, params, spreads: false })
    }

    fn applies(&mut self, candidate: &Candidate, args: &[Argument], phase: Phase, span: Span) -> Result<bool> {
        let arity = candidate.params.len();
        if !(arity == args.len() || candidate.spreads && args.len() + 1 >= arity) {
            return Ok(false);
        }
        for (index, arg) in args.iter().enumerate() {
            let param = candidate.param(index);
            let fits = match arg {
                Argument::Typed(value) if phase == Phase::Strict => self.is_widening(value.ty, param),
                Argument::Typed(value) => self.is_convertible(value.ty, param, span)?,
                Argument::Function(function) => self.has_shape_of(function, param)?,
            };
            if !fits {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether a lambda's parameters and body could suit a functional interface.
    fn has_shape_of(&mut self, function: &ast::Expr, interface: Ty) -> Result<bool> {
        let Some(method) = self.symbols.function_of(self.symbols.lower_bound(interface))? else { return Ok(false) };
        let Syntax::Lambda(lambda) = &function.kind else { return Ok(true) };
        let signature = self.symbols.signature(method)?;
        let is_void = signature.result.erased == Type::Void;
        let suits_result = match &lambda.body.kind {
            StmtKind::Expr(body) => !is_void || body.is_statement(),
            _ => lambda.body.returns_value().is_none_or(|returns_value| returns_value != is_void),
        };
        Ok(suits_result && signature.params.len() == lambda.params.len())
    }

    fn most_specific(
        &mut self,
        candidates: &[Candidate],
        applicable: &[usize],
        args: &[Argument],
        span: Span,
    ) -> Result<usize> {
        let is_as_specific = |one: &Candidate, other: &Candidate| {
            let count = args.len().max(if one.spreads { one.params.len() } else { 0 });
            (0..count).filter(|&index| other.spreads || index < other.params.len()).all(|index| {
                let (param, other) = (one.param(index).erased.into(), other.param(index).erased.into());
                matches!(args.get(index), Some(Argument::Function(_))) || self.is_widening(param, other)
            })
        };
        let is_best = |&one: &usize| {
            applicable.iter().all(|&other| one == other || is_as_specific(&candidates[one], &candidates[other]))
        };
        applicable.iter().copied().find(is_best).map_or_else(
            || {
                let [one, other] = [0, 1].map(|nth| self.symbols.describe_method(candidates[applicable[nth]].method));
                error(span, format!("the call is ambiguous: both {one} and {other} match"))
            },
            Ok,
        )
    }

    /// Infers the open variables from the arguments and from the type that is `expected` of `result`, and converts the
    /// arguments. Returns them with the instantiated result.
    pub(super) fn apply(
        &mut self,
        mut chosen: Candidate,
        args: Vec<Argument>,
        result: Ty,
        expected: Option<Ty>,
        span: Span,
    ) -> Result<(Vec<Expr>, Ty)> {
        let (mut open, known): (Bindings, Bindings) =
            std::mem::take(&mut chosen.bindings).into_iter().partition(|it| it.1.is_none());
        if !open.is_empty() {
            for (index, arg) in args.iter().enumerate() {
                if let Argument::Typed(value) = arg {
                    let actual = self.boxed(value.ty, span)?;
                    self.symbols.infer(chosen.declared_param(index), actual, true, &mut open);
                }
            }
            if let Some(expected) = expected {
                let expected = self.boxed(expected, span)?;
                self.symbols.infer(result, expected, false, &mut open);
            }
        }
        chosen.bindings = [known, open].concat();
        let mut values = args
            .into_iter()
            .enumerate()
            .map(|(index, arg)| self.pass(&mut chosen, index, arg))
            .collect::<Result<Vec<_>>>()?;
        if let Some(&array) = chosen.signature.params.last().filter(|_| chosen.spreads) {
            let rest = values.split_off(chosen.params.len() - 1);
            values.push(Expr::new(ExprKind::ArrayInit(rest), self.symbols.substitute(array, &chosen.bindings), span));
        }
        for &thrown in &chosen.signature.throws {
            let thrown = self.symbols.substitute(thrown, &chosen.bindings);
            self.may_throw(thrown, span);
        }
        Ok((values, self.symbols.substitute(result, &chosen.bindings)))
    }

    fn pass(&mut self, chosen: &mut Candidate, index: usize, arg: Argument) -> Result<Expr> {
        let declared = chosen.declared_param(index);
        let param = self.symbols.substitute(declared, &chosen.bindings);
        match arg {
            // Inference is approximate: where it is too narrow, the erasure is what the JVM needs.
            Argument::Typed(value) if self.is_convertible(value.ty, param, value.span)? => self.coerce(value, param),
            Argument::Typed(value) => self.coerce(value, declared.erased.into()),
            Argument::Function(function) => {
                let (value, returned) = self.function(function, Some(param))?;
                if let Some((returned, method)) = returned.zip(self.symbols.function_of(declared)?) {
                    let (result, bindings) = (
                        self.symbols.signature(method)?.result,
                        self.symbols.bindings(declared, self.symbols[method].class),
                    );
                    let (pattern, returned) =
                        (self.symbols.substitute(result, &bindings), self.boxed(returned, function.span)?);
                    self.symbols.infer(pattern, returned, false, &mut chosen.bindings);
                }
                Ok(value)
            }
        }
    }
}

impl ast::Stmt {
    /// Whether a lambda's block ends by returning a value, if its last statement tells.
    fn returns_value(&self) -> Option<bool> {
        match &self.kind {
            StmtKind::Block(block) => block.statements.last().map_or(Some(false), ast::Stmt::returns_value),
            StmtKind::Return(value) => Some(value.is_some()),
            StmtKind::Expr(_) | StmtKind::Variables(_) => Some(false),
            _ => None,
        }
    }
}
