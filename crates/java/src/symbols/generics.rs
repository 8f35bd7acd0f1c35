//! Substitutes and infers type arguments.

use std::rc::Rc;

use tidepool_bytecode::{ClassId, Type};

use super::{Generic, Symbols, Ty, TypeVarId};

/// Type variables and their values, where known.
pub type Bindings = Vec<(TypeVarId, Option<Ty>)>;

/// Arguments that are nested deeper than this are dropped: a type can double in size with each substitution.
const DEEPEST_ARGUMENT: u32 = 6;

impl Symbols {
    pub fn parameterized(&mut self, ty: Ty, args: Vec<Ty>) -> Ty {
        if args.is_empty() { ty } else { Ty { generic: Generic::Args(self.type_list(args)), ..ty } }
    }

    pub fn super_wildcard(&mut self, bound: Ty) -> Ty {
        Ty { erased: Type::OBJECT, generic: Generic::Super(self.type_list(vec![self.lower_bound(bound)])) }
    }

    fn type_list(&mut self, types: Vec<Ty>) -> u32 {
        self.type_lists.push(types.into());
        self.type_lists.len() as u32 - 1
    }

    pub fn type_args(&self, ty: Ty) -> Option<Rc<[Ty]>> {
        if let Generic::Args(list) = ty.generic { Some(self.type_lists[list as usize].clone()) } else { None }
    }

    /// `T` for `? super T`, and any other type itself.
    pub fn lower_bound(&self, ty: Ty) -> Ty {
        match ty.generic {
            Generic::Super(list) if ty.dimensions() == 0 => self.type_lists[list as usize][0],
            _ => ty,
        }
    }

    /// Replaces the variables of `bindings`. One with no value becomes [`Generic::Open`].
    pub fn substitute(&mut self, ty: Ty, bindings: &Bindings) -> Ty {
        if bindings.is_empty() { ty } else { self.substitute_within(ty, bindings, DEEPEST_ARGUMENT) }
    }

    fn substitute_within(&mut self, ty: Ty, bindings: &Bindings, depth: u32) -> Ty {
        match ty.generic {
            Generic::Var(var) => match bindings.iter().find(|binding| binding.0 == var) {
                // A wildcard argument still has its parameter's bound.
                Some((_, Some(value))) if value.erased == Type::OBJECT && !self[var].bounds.is_empty() => {
                    ty.erased.into()
                }
                Some((_, Some(value))) => value.with_dimensions(ty.dimensions()),
                Some((_, None)) => Ty { generic: Generic::Open, ..ty },
                None => ty,
            },
            Generic::Args(_) | Generic::Super(_) if depth == 0 => ty.erased.into(),
            Generic::Args(list) => {
                let args = self.type_lists[list as usize].clone();
                let args = args.iter().map(|&arg| self.substitute_within(arg, bindings, depth - 1)).collect();
                self.parameterized(ty, args)
            }
            Generic::Super(list) => {
                let bound = self.substitute_within(self.type_lists[list as usize][0], bindings, depth - 1);
                self.super_wildcard(bound)
            }
            _ => ty,
        }
    }

    /// The arguments that `ty` gives its class. A raw type gives the erasures.
    fn own_bindings(&self, ty: Ty) -> Bindings {
        let (params, args) = (ty.class().map_or(&[][..], |class| &self[class].type_params), self.type_args(ty));
        let value = |index: usize, param| args.as_ref().map_or(self.var_type(param).erased.into(), |args| args[index]);
        params.iter().enumerate().map(|(index, &param)| (param, Some(value(index, param)))).collect()
    }

    /// `ty` seen as its supertype `class`: `Iterable<String>` for `List<String>`.
    pub fn as_super(&mut self, mut ty: Ty, class: ClassId) -> Option<Ty> {
        let leads_there = |it: &Symbols, ty: &Ty| ty.class().is_some_and(|own| it.is_subclass(own, class));
        while let Generic::Var(var) = ty.generic {
            ty = self[var].bounds.iter().copied().find(|bound| leads_there(self, bound))?;
        }
        while ty.class()? != class {
            let parent = self.direct_supertypes(ty.class()?).find(|parent| leads_there(self, parent))?;
            ty = self.substitute(parent, &self.own_bindings(ty));
        }
        Some(ty)
    }

    /// The values of `class`'s type parameters in a member that is reached through `site`.
    pub fn bindings(&mut self, site: Ty, class: ClassId) -> Bindings {
        if self[class].type_params.is_empty() {
            return Vec::new();
        }
        self.as_super(site, class).map_or(Vec::new(), |ty| self.own_bindings(ty))
    }

    /// The classes whose members a value of this type has.
    pub fn member_holders(&self, ty: Ty) -> Vec<ClassId> {
        match ty.generic {
            Generic::Var(var) if ty.dimensions() == 0 && self[var].bounds.len() > 1 => {
                self[var].bounds.iter().filter_map(|bound| bound.class()).collect()
            }
            _ => vec![ty.class().unwrap_or(ClassId::OBJECT)],
        }
    }

    /// Learns what it can of the variables in `pattern` from a reference type that meets it. With `widens`, a variable
    /// that has a value is widened to hold the new one too.
    pub fn infer(&mut self, pattern: Ty, actual: Ty, widens: bool, bindings: &mut Bindings) {
        let (mut pattern, mut actual) = (self.lower_bound(pattern), self.lower_bound(actual));
        while let Some(elements) = pattern.element().zip(actual.element()) {
            (pattern, actual) = elements;
        }
        if pattern.dimensions() > 0 || !actual.is_reference() || matches!(actual.generic, Generic::Null | Generic::Open)
        {
            return;
        }
        if let Generic::Var(var) = pattern.generic {
            let Some(binding) = bindings.iter_mut().find(|binding| binding.0 == var) else { return };
            match binding.1 {
                Some(known) if widens => binding.1 = Some(self.common_supertype(known, actual.nullable())),
                None if self.is_subtype(actual.erased, pattern.erased) => binding.1 = Some(actual.nullable()),
                _ => {}
            }
        } else if let (Generic::Args(_), Some(class), Some(other)) = (pattern.generic, pattern.class(), actual.class())
        {
            let common = if self.is_subclass(class, other) { other } else { class };
            let [pattern, actual] =
                [pattern, actual].map(|ty| self.as_super(ty, common).and_then(|ty| self.type_args(ty)));
            for (&pattern, &actual) in
                pattern.iter().flat_map(|it| it.iter()).zip(actual.iter().flat_map(|it| it.iter()))
            {
                self.infer(pattern, actual, false, bindings);
            }
        }
    }
}
