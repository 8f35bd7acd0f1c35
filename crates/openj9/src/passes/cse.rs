//! `localCSE`: commoning and copy propagation within an extended block.

use rustc_hash::FxHashMap;

use super::walk::Walk;
use crate::rules;
use crate::trees::{Editor, Il, NodeRef, Opcode, Property, SymRef};

#[derive(PartialEq, Eq, Hash)]
struct Expression {
    opcode: Opcode,
    symbol: Option<SymRef>,
    children: Vec<NodeRef>,
    /// For a load, how often its symbol has been stored to, and how often all of the heap.
    version: (u32, u32),
}

#[derive(Default)]
struct Available {
    /// The node with the value, and the store if it came from one.
    values: FxHashMap<Expression, (NodeRef, Option<NodeRef>)>,
    stores: FxHashMap<SymRef, u32>,
    calls: u32,
}

impl Available {
    fn expression(&self, il: &Il, node: NodeRef, opcode: Opcode, children: &[NodeRef]) -> Expression {
        let symbol = il.symbol_reference(node);
        let stores = symbol.and_then(|symbol| self.stores.get(&symbol)).copied().unwrap_or(0);
        let calls = if symbol.is_some_and(|symbol| il[symbol].is_in_heap()) { self.calls } else { 0 };
        Expression { opcode, symbol, children: children.to_vec(), version: (stores, calls) }
    }

    fn note_store(&mut self, il: &Il, store: NodeRef, position: usize) {
        let Property::Symbol(symbol) = il[store].property else { return };
        *self.stores.entry(symbol).or_default() += 1;
        let value = il.child(store, position);
        let ty = il[value].opcode.data_type();
        let load = if position == 0 { Opcode::Load(ty) } else { Opcode::LoadIndirect(ty) };
        self.values.insert(self.expression(il, store, load, &il[store].children[..position]), (value, Some(store)));
    }
}

pub fn run(editor: &mut Editor) {
    let (mut walk, mut available) = (Walk::new(editor), Available::default());
    while let Some(nodes) = walk.advance() {
        if walk.starts_afresh() {
            available = Available::default();
        }
        for node in nodes {
            if walk.editor[node].is_alive {
                visit(&mut walk, &mut available, node);
            }
        }
    }
}

fn visit(walk: &mut Walk, available: &mut Available, node: NodeRef) {
    let il: &Il = walk.editor;
    let opcode = il[node].opcode;
    let is_unresolved = il[walk.tree].opcode == Opcode::ResolveCheck && walk.is_guarded(node);
    if opcode.is_call() || is_unresolved || il.is_volatile(node) || matches!(opcode, Opcode::MonEnter | Opcode::MonExit)
    {
        available.calls += 1;
    } else if let Some(position) = opcode.stored_child() {
        available.note_store(il, node, position);
    } else if opcode.is_pure() && opcode != Opcode::PassThrough {
        let expression = available.expression(il, node, opcode, &il[node].children);
        match available.values.get(&expression).filter(|(value, _)| il[*value].is_alive) {
            Some(&(value, Some(store))) => {
                walk.replace(rules::PROPAGATE_COPY, node, value, format_args!("{store} stored {value} there."));
            }
            Some(&(value, None)) => {
                walk.replace(rules::COMMON, node, value, format_args!("{value} already has this value."));
            }
            None => _ = available.values.insert(expression, (node, None)),
        }
    }
}
