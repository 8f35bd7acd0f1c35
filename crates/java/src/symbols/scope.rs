//! Scopes are linked lists of entries that share their tails, so a scope is just the id of its newest entry.

use tidepool_bytecode::ClassId;

use super::{Symbols, TypeVarId, VarId};

/// The default is the empty scope.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ScopeId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    Var(VarId),
    TypeVar(TypeVarId),
    LocalClass(ClassId),
    /// The start of a class's header, where only its file and its surroundings are known.
    Header(ClassId),
    /// The start of a class's body, where its members are in scope.
    Class(ClassId),
    /// The start of a static method or initializer.
    Static,
    /// The arguments of `this(...)` or `super(...)`.
    Prologue,
    /// The start of a lambda, with its index in [`Symbols::lambdas`].
    Lambda(u32),
}

pub(super) struct Scope {
    entry: Entry,
    parent: ScopeId,
    len: u32,
}

impl Symbols {
    pub fn extend(&mut self, parent: ScopeId, entry: Entry) -> ScopeId {
        self.scopes.push(Scope { entry, parent, len: self.scope_len(parent) + 1 });
        ScopeId(self.scopes.len() as u32)
    }

    fn link(&self, scope: ScopeId) -> Option<&Scope> {
        self.scopes.get(scope.0.checked_sub(1)? as usize)
    }

    pub fn scope_len(&self, scope: ScopeId) -> u32 {
        self.link(scope).map_or(0, |link| link.len)
    }

    /// Takes the newest entry off a scope.
    pub fn pop(&self, scope: &mut ScopeId) -> Option<Entry> {
        let link = self.link(*scope)?;
        *scope = link.parent;
        self.count_steps(1);
        Some(link.entry)
    }

    /// From the innermost entry outward.
    pub fn entries(&self, mut scope: ScopeId) -> impl Iterator<Item = Entry> + '_ {
        std::iter::from_fn(move || self.pop(&mut scope))
    }
}
