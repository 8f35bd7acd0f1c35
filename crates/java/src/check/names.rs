//! Names of variables, dotted names, `this`, and what classes and lambdas capture.

use std::rc::Rc;

use tidepool_bytecode::{ClassId, FieldId, Flags, Type};

use super::assignment::NOT_EFFECTIVELY_FINAL;
use super::{Checker, Context, field_constant};
use crate::Span;
use crate::diagnostic::{Result, error};
use crate::symbols::{Entry, Ty, VarId, is_platform_package, outside_class};
use crate::syntax::ast::{self, Ident, TypeExpr};
use crate::tree::{Expr, ExprKind};

/// What stands before a dot.
pub enum Qualifier {
    Value(Expr),
    /// `this`, seen as a supertype.
    Super(Expr),
    Type(Ty),
}

impl Checker<'_> {
    /// A name or a field access, with constants replaced by their values.
    pub(super) fn read(&mut self, expr: &ast::Expr) -> Result<Expr> {
        let variable = self.variable(expr, true)?;
        self.inline_constant(variable)
    }

    fn inline_constant(&mut self, variable: Expr) -> Result<Expr> {
        let constant = match variable.kind {
            ExprKind::Local(local) => self.symbols[local].constant,
            ExprKind::Field(_, field) => field_constant(self.symbols, field)?,
            _ => None,
        };
        let Some(constant) = constant else { return Ok(variable) };
        let value = Expr::new(ExprKind::Const(constant), variable.ty, variable.span);
        Ok(match variable.kind {
            ExprKind::Field(Some(object), field) if !matches!(object.kind, ExprKind::This(_)) => {
                let object = if self.symbols[field].flags.is_static() { *object } else { self.non_null(*object)? };
                value.wrap(|value| ExprKind::Let(Rc::new([object.into_stmt()]), value), variable.ty)
            }
            _ => value,
        })
    }

    pub(super) fn variable(&mut self, expr: &ast::Expr, is_read: bool) -> Result<Expr> {
        match &expr.kind {
            ast::ExprKind::Select(qualifier, name) => {
                let qualifier = self.qualifier(qualifier)?;
                self.select(qualifier, name, expr.span)
            }
            _ => {
                let name = &expr.path().unwrap_or_default()[0];
                self.find_variable(name, is_read)?
                    .map_or_else(|| self.symbols.missing_name("variable", name, self.scope), Ok)
            }
        }
    }

    fn find_variable(&mut self, Ident { name, span }: &Ident, is_read: bool) -> Result<Option<Expr>> {
        let (mut scope, mut is_outer) = (self.scope, false);
        while let Some(entry) = self.symbols.pop(&mut scope) {
            is_outer |= matches!(entry, Entry::Class(_) | Entry::Lambda(_));
            match entry {
                Entry::Var(variable) if self.symbols[variable].name == *name => {
                    if is_outer && self.symbols[variable].constant.is_none() {
                        self.capture(variable, *span)?;
                    }
                    return Ok(Some(self.local(variable, *span)));
                }
                Entry::Class(class) => {
                    let is_inherited = |&field: &FieldId| {
                        self.symbols[field].class == class || !self.symbols[field].flags.is_private()
                    };
                    if let Some(field) = self.symbols.find_field(class, name).filter(is_inherited) {
                        return self.implicit_field(class, field, is_read, *span).map(Some);
                    }
                }
                _ => {}
            }
        }
        let holders = self.symbols.static_imports(self.class, name)?;
        let imported = holders.into_iter().filter_map(|class| self.symbols.find_field(class, name));
        imported
            .into_iter()
            .find(|&field| self.symbols[field].flags.is_static())
            .map(|field| self.field(None, field, *span))
            .transpose()
    }

    fn implicit_field(&mut self, class: ClassId, field: FieldId, is_read: bool, span: Span) -> Result<Expr> {
        let symbol = &self.symbols[field];
        let is_static = symbol.flags.is_static();
        if let Context::Initializer { is_static: in_static, start } = self.context
            && is_read
            && symbol.class == self.class
            && in_static == is_static
            && symbol.decl.as_ref().is_some_and(|decl| decl.name.span.start >= start && decl.name.span != span)
        {
            return error(span, format!("illegal forward reference to {}", symbol.name));
        }
        let object =
            if is_static { None } else { Some(self.instance(class, &format!("variable {}", symbol.name), span)?) };
        self.field(object, field, span)
    }

    fn field(&mut self, object: Option<Expr>, field: FieldId, span: Span) -> Result<Expr> {
        let (holder, flags) = (self.symbols[field].class, self.symbols[field].flags);
        if !self.symbols.is_accessible(flags, holder, self.class) {
            return error(
                span,
                format!("{} has private access in {}", self.symbols[field].name, self.symbols.class_name(holder)),
            );
        }
        let declared = self.symbols.field_type(field)?;
        let bindings = object.as_ref().map_or(Vec::new(), |object| self.symbols.bindings(object.ty, holder));
        let ty = self.symbols.substitute(declared, &bindings);
        Ok(self.retyped(Expr::new(ExprKind::Field(object.map(Box::new), field), declared, span), ty))
    }

    fn select(&mut self, qualifier: Qualifier, Ident { name, span }: &Ident, whole: Span) -> Result<Expr> {
        let (site, object) = match qualifier {
            Qualifier::Value(array) if array.ty.erased.is_array() && &**name == "length" => {
                return Ok(Expr::new(ExprKind::Length(Box::new(array)), Type::Int, whole));
            }
            Qualifier::Value(object) | Qualifier::Super(object) => (object.ty, Some(object)),
            Qualifier::Type(ty) => (ty, None),
        };
        let Some(field) = site.class().and_then(|class| self.symbols.find_field(class, name)) else {
            return self.symbols.missing_member(site, &format!("variable {name}"), *span);
        };
        if object.is_none() && !self.symbols[field].flags.is_static() {
            return error(*span, format!("non-static variable {name} cannot be referenced from a static context"));
        }
        self.field(object, field, whole)
    }

    pub(super) fn qualifier(&mut self, expr: &ast::Expr) -> Result<Qualifier> {
        let qualifier = match (&expr.kind, expr.path()) {
            (_, Some(path)) => self.dotted_name(&path)?,
            (ast::ExprKind::Super(class), _) => {
                self.super_instance(class.as_deref(), expr.span).map(Qualifier::Super)?
            }
            (ast::ExprKind::Type(ty), _) => Qualifier::Type(self.symbols.resolve_value_type(ty, self.scope)?),
            _ => Qualifier::Value(self.expr(expr, None)?),
        };
        match &qualifier {
            Qualifier::Value(value) if !value.ty.is_reference() || value.ty.is_null() => {
                error(expr.span, format!("{} cannot be dereferenced", self.symbols.describe(value.ty)))
            }
            _ => Ok(qualifier),
        }
    }

    /// Each part is a variable if it can be, else a type, else a package.
    fn dotted_name(&mut self, path: &[Ident]) -> Result<Qualifier> {
        let (mut current, used) = self.first_of_dotted_name(path)?;
        for name in &path[used..] {
            if let Qualifier::Type(ty) = current
                && ty.class().is_none_or(|class| self.symbols.find_field(class, &name.name).is_none())
                && let Some(member) = self.symbols.select_type(ty, &name.name)?
            {
                current = Qualifier::Type(member);
                continue;
            }
            let field = self.select(current, name, path[0].span.to(name.span))?;
            current = Qualifier::Value(self.inline_constant(field)?);
        }
        Ok(current)
    }

    fn first_of_dotted_name(&mut self, path: &[Ident]) -> Result<(Qualifier, usize)> {
        if let Some(variable) = self.find_variable(&path[0], true)? {
            return Ok((Qualifier::Value(self.inline_constant(variable)?), 1));
        }
        if let Some(ty) = self.symbols.find_type(&path[0].name, self.scope)? {
            return Ok((Qualifier::Type(ty), 1));
        }
        for len in 2..=path.len() {
            if let Some(ty) = self.symbols.qualified_type(&path[..len])? {
                return Ok((Qualifier::Type(ty), len));
            }
        }
        if path.len() > 1 && is_platform_package(&path[0].name) {
            return outside_class(path);
        }
        self.symbols.missing_name("variable", &path[0], self.scope)
    }

    /// `this` or `Outer.this`.
    pub(super) fn this(&mut self, class: Option<&TypeExpr>, span: Span) -> Result<Expr> {
        let named = class.map(|class| self.symbols.resolve_type(class, self.scope)).transpose()?;
        self.instance(named.and_then(Ty::class).unwrap_or(self.class), "variable this", span)
    }

    fn super_instance(&mut self, class: Option<&TypeExpr>, span: Span) -> Result<Expr> {
        let named = class.map(|class| self.symbols.resolve_type(class, self.scope)).transpose()?.and_then(Ty::class);
        let interface =
            self.symbols[self.class].interfaces.iter().copied().find(|interface| interface.class() == named);
        let class = named.filter(|_| interface.is_none()).unwrap_or(self.class);
        let this = self.instance(class, "variable super", span)?;
        Ok(Expr { ty: interface.or(self.symbols[class].superclass).unwrap_or(this.ty), ..this })
    }

    /// The instance of the current class or of one around it. `user` names what needs it.
    pub(super) fn instance(&mut self, class: ClassId, user: &str, span: Span) -> Result<Expr> {
        let (mut scope, mut in_prologue) = (self.scope, false);
        while let Some(entry) = self.symbols.pop(&mut scope) {
            match entry {
                Entry::Lambda(lambda) => self.symbols.lambdas[lambda as usize].this = true,
                Entry::Prologue => in_prologue = true,
                Entry::Class(found) if found == class && in_prologue => {
                    return error(
                        span,
                        format!("cannot reference {user} before the supertype constructor has been called"),
                    );
                }
                Entry::Class(found) if found == class => {
                    return Ok(Expr::new(ExprKind::This(class), self.symbols.this_type(class), span));
                }
                Entry::Class(inner) if self.symbols[inner].outer_field.is_some() => in_prologue = false,
                Entry::Class(_) | Entry::Static => break,
                _ => {}
            }
        }
        if !self.symbols.entries(self.scope).any(|entry| entry == Entry::Class(class)) {
            return error(span, format!("not an enclosing class: {}", self.symbols.class_name(class)));
        }
        error(span, format!("non-static {user} cannot be referenced from a static context"))
    }

    /// Notes that a variable is used here. The outermost class between here and its declaration keeps a copy of it, and
    /// so does each lambda outside that class.
    pub(super) fn capture(&mut self, variable: VarId, span: Span) -> Result<()> {
        let (mut holder, mut lambdas) = (None, Vec::new());
        for entry in self.symbols.entries(self.scope).take_while(|&entry| entry != Entry::Var(variable)) {
            match entry {
                Entry::Class(class) => (holder, lambdas) = (Some(class), Vec::new()),
                Entry::Lambda(lambda) => lambdas.push(lambda),
                _ => {}
            }
        }
        if holder.is_none() && lambdas.is_empty() {
            return Ok(());
        }
        if self.symbols[variable].is_reassigned {
            return error(span, NOT_EFFECTIVELY_FINAL);
        }
        self.symbols[variable].captured_at = Some(span);
        for lambda in lambdas {
            let captured = &mut self.symbols.lambdas[lambda as usize].variables;
            if !captured.contains(&variable) {
                captured.push(variable);
            }
        }
        holder.map_or(Ok(()), |class| self.capture_in_class(class, variable, span))
    }

    fn capture_in_class(&mut self, class: ClassId, variable: VarId, span: Span) -> Result<()> {
        let name = self.symbols[variable].name.clone();
        // A constructor has the copy as a parameter, even before `super(...)`.
        if !(class == self.class && matches!(self.context, Context::Constructor)) {
            self.instance(class, &format!("variable {name}"), span)?;
        }
        if self.symbols[class].captures.iter().all(|capture| capture.0 != variable) {
            let field = self.symbols.add_field(class, &format!("val${name}"), Flags::FINAL, self.symbols[variable].ty);
            self.symbols[class].captures.push((variable, field));
        }
        Ok(())
    }
}
