//! Method calls.

use std::rc::Rc;

use tidepool_bytecode::{ClassId, InvokeKind, MethodId, Type};

use super::Checker;
use super::names::Qualifier;
use super::overloads::{Argument, Candidate};
use crate::Span;
use crate::diagnostic::{Result, error, unsupported};
use crate::symbols::{Entry, Ty};
use crate::syntax::ast::{self, Ident, TypeExpr};
use crate::tree::{Call, Expr, ExprKind};

/// A call, apart from its receiver.
pub struct Invocation<'a> {
    pub name: &'a Ident,
    pub type_args: &'a [TypeExpr],
    pub args: Vec<Argument<'a>>,
    pub expected: Option<Ty>,
    pub at: Span,
}

impl Checker<'_> {
    pub(super) fn call(&mut self, call: &ast::Call, expected: Option<Ty>, at: Span) -> Result<Expr> {
        let qualifier = call.receiver.as_ref().map(|receiver| self.qualifier(receiver)).transpose()?;
        let invocation = Invocation {
            name: &call.name,
            type_args: &call.type_args,
            args: self.arguments(&call.args)?,
            expected,
            at,
        };
        match qualifier {
            Some(qualifier) => self.qualified_call(qualifier, invocation),
            None => self.simple_call(invocation),
        }
    }

    fn simple_call(&mut self, invocation: Invocation) -> Result<Expr> {
        let Ident { name, span } = invocation.name;
        let in_class = |entry: Entry| {
            let Entry::Class(class) = entry else { return None };
            let mut methods = self.symbols.find_methods(class, name);
            methods.retain(|&method| self.symbols[method].class == class || !self.symbols[method].flags.is_private());
            (!methods.is_empty()).then_some((class, methods))
        };
        let found = self.symbols.entries(self.scope).find_map(in_class);
        let Some((class, methods)) = found else { return self.imported_call(invocation) };
        let site = self.symbols.this_type(class);
        let chosen = self.resolve(&methods, site, &invocation.args, name, *span)?;
        let receiver = match self.symbols[chosen.method].flags.is_static() {
            true => None,
            false => {
                Some(self.instance(class, &format!("method {}", self.symbols.describe_method(chosen.method)), *span)?)
            }
        };
        self.finish_call(chosen, receiver, false, invocation)
    }

    fn imported_call(&mut self, invocation: Invocation) -> Result<Expr> {
        let Ident { name, span } = invocation.name;
        let holders = self.symbols.static_imports(self.class, name)?;
        let mut methods: Vec<_> = holders.iter().flat_map(|&class| self.symbols.find_methods(class, name)).collect();
        methods.retain(|&method| self.symbols[method].flags.is_static());
        let inherited = self
            .symbols
            .supertypes(self.class)
            .into_iter()
            .find(|&it| self.symbols[it].is_library() && it != ClassId::OBJECT);
        let site = Type::Class(holders.first().copied().or(inherited).unwrap_or(self.class)).into();
        let chosen = self.resolve(&methods, site, &invocation.args, name, *span)?;
        self.finish_call(chosen, None, false, invocation)
    }

    pub(super) fn methods_of(&self, site: Ty, name: &str) -> Vec<MethodId> {
        self.symbols.member_holders(site).into_iter().flat_map(|class| self.symbols.find_methods(class, name)).collect()
    }

    pub(super) fn qualified_call(&mut self, qualifier: Qualifier, invocation: Invocation) -> Result<Expr> {
        let Ident { name, span } = invocation.name;
        let (site, is_super, receiver) = match qualifier {
            Qualifier::Value(receiver) => (receiver.ty, false, Some(receiver)),
            Qualifier::Super(this) => (this.ty, true, Some(this)),
            Qualifier::Type(ty) => (ty, false, None),
        };
        let chosen = self.resolve(&self.methods_of(site, name), site, &invocation.args, name, *span)?;
        let (flags, method) = (self.symbols[chosen.method].flags, chosen.method);
        let problem = match &receiver {
            None if !flags.is_static() => "non-static method {} cannot be referenced from a static context",
            Some(_) if is_super && flags.is_abstract() => "abstract method {} cannot be accessed directly",
            _ => return self.finish_call(chosen, receiver, is_super, invocation),
        };
        error(*span, problem.replace("{}", &self.symbols.describe_method(method)))
    }

    /// Chooses among `methods`, or says why none will do.
    pub(super) fn resolve(
        &mut self,
        methods: &[MethodId],
        site: Ty,
        args: &[Argument],
        name: &str,
        span: Span,
    ) -> Result<Candidate> {
        if let Some(chosen) = self.choose(methods, site, args, span)? {
            return Ok(chosen);
        }
        let given = self.describe_arguments(args);
        let Some(&first) = methods.first() else {
            return self.symbols.missing_member(site, &format!("method {name}({given})"), span);
        };
        let (holder, what) =
            (self.symbols[first].class, if self.symbols[first].is_constructor() { "constructor" } else { "method" });
        self.symbols.signature(first)?;
        match methods {
            _ if self.symbols[holder].is_library() => {
                self.symbols.missing_member(Type::Class(holder).into(), &format!("{what} {name}({given})"), span)
            }
            [_] if !self.symbols.is_accessible(self.symbols[first].flags, holder, self.class) => error(
                span,
                format!(
                    "{} has private access in {}",
                    self.symbols.describe_method(first),
                    self.symbols.class_name(holder)
                ),
            ),
            [_] => {
                error(span, format!("{what} {} cannot be applied to ({given})", self.symbols.describe_method(first)))
            }
            _ => error(span, format!("no suitable {what} found for {name}({given})")),
        }
    }

    fn finish_call(
        &mut self,
        mut chosen: Candidate,
        receiver: Option<Expr>,
        is_super: bool,
        invocation: Invocation,
    ) -> Result<Expr> {
        let Invocation { name, type_args, args, expected, at } = invocation;
        let (method, declared, site) = (chosen.method, chosen.signature.result, receiver.as_ref().map(|it| it.ty));
        if is_super
            && !receiver.as_ref().is_some_and(|this| matches!(this.kind, ExprKind::This(class) if class == self.class))
        {
            return unsupported(name.span, "a call through an enclosing class's super");
        }
        for (binding, written) in chosen.bindings.iter_mut().filter(|binding| binding.1.is_none()).zip(type_args) {
            binding.1 = Some(self.symbols.resolve_value_type(written, self.scope)?);
        }
        let array = site.filter(|site| site.erased.is_array() && &*name.name == "clone");
        let thrown = self.thrown.len();
        let (args, result) = self.apply(chosen, args, declared, expected, at)?;
        let kind = if is_super { InvokeKind::Special } else { self.invoke_kind(method, site) };
        let holder = Type::Class(self.symbols[method].class);
        let (receiver, discarded) = match receiver {
            Some(value) if kind == InvokeKind::Static => (None, Some(value)),
            // A type variable's second bound.
            Some(value) if !self.symbols.is_subtype(value.ty.erased, holder) => {
                (Some(value.wrap(ExprKind::Cast, holder)), None)
            }
            Some(value) if holder == Type::OBJECT && array.is_none() => {
                (Some(self.coerce(value, holder.into())?), None)
            }
            receiver => (receiver, None),
        };
        let mut call = Expr::new(ExprKind::Call(Box::new(Call { kind, method, receiver, args })), declared, at);
        if let Some(value) = discarded {
            call = call.wrap(|call| ExprKind::Let(Rc::new([value.into_stmt()]), call), declared);
        }
        if let Some(array) = array {
            self.thrown.truncate(thrown);
            return Ok(self.retyped(call, array));
        }
        Ok(self.retyped(call, result))
    }
}
