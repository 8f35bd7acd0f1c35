//! Ideal, Value and Identity for every kind of node, one file for each family.

use crate::ir::{Graph, Label, Node, Op};
use crate::types::Ty;

/// An Ideal rule edits its node and returns it, or returns a better node. An Identity rule returns an existing node
/// that computes the same. Either returns `None` where it does not apply.
pub struct Rule {
    pub label: Label,
    pub apply: fn(&mut Graph, Node) -> Option<Node>,
}

pub const fn rule(
    name: &'static str,
    imitates: &'static str,
    about: &'static str,
    apply: fn(&mut Graph, Node) -> Option<Node>,
) -> Rule {
    Rule { label: Label::new(name, imitates, about), apply }
}

pub fn ideal(_: Op) -> &'static [&'static [Rule]] {
    &[]
}

pub fn identity(_: Op) -> &'static [&'static [Rule]] {
    &[]
}

pub fn value(g: &Graph, node: Node) -> Ty {
    g.own(node)
}

pub fn labels() -> Vec<Label> {
    Vec::new()
}
