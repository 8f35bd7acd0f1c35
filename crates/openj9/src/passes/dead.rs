//! `deadTreesElimination` and `localDeadStoreElimination`.

use rustc_hash::FxHashSet;

use super::walk::Walk;
use crate::rules;
use crate::trees::{DataType, Editor, Il, NodeRef, NodeSet, Opcode, SymRef};

/// A larger expression keeps its anchor, so that trees stay of a size that reads well and rewrites quickly.
const LARGEST_MOVED: usize = 24;

pub fn remove_trees(editor: &mut Editor) {
    let (mut walk, mut compressed) = (Walk::new(editor), NodeSet::default());
    while let Some(nodes) = walk.advance() {
        let (il, tree): (&Il, _) = (walk.editor, walk.tree);
        if !matches!(il[tree].opcode, Opcode::TreeTop | Opcode::CompressedRefs) {
            continue;
        }
        let child = il.child(tree, 0);
        let is_free = nodes.iter().all(|&node| node == tree || il[node].opcode.is_pure() && !il.is_volatile(node));
        let is_access =
            matches!(il[child].opcode, Opcode::LoadIndirect(DataType::Address) | Opcode::WriteBarrierIndirect);
        let marks_access = il[tree].opcode == Opcode::CompressedRefs && is_access && compressed.insert(child);
        let reason = if is_free && il[child].reference_count == 1 {
            "has no other use"
        } else if marks_access || !is_free {
            continue;
        } else if !nodes.contains(&child) {
            "was evaluated before"
        } else if il[child].opcode.is_constant() {
            "is a constant"
        } else if nodes.len() <= LARGEST_MOVED && next_tree_refers_to(il, tree, child) {
            walk.postpone(&nodes);
            "is evaluated by the next tree anyway"
        } else {
            continue;
        };
        walk.editor.remove_tree(tree);
        walk.commit(rules::DEAD_TREE, tree, None, format_args!("Its child {child} {reason}."));
    }
}

/// Looks only near the root. Whatever it finds there is evaluated before that tree has any effect.
fn next_tree_refers_to(il: &Il, tree: NodeRef, wanted: NodeRef) -> bool {
    let Some(next) = il[tree].next else { return false };
    let mut budget = LARGEST_MOVED;
    let enter = |node: NodeRef| {
        budget = budget.saturating_sub(1);
        budget > 0 && (node == wanted || il[node].reference_count <= 1)
    };
    il.postorder(next, enter).contains(&wanted)
}

pub fn remove_stores(editor: &mut Editor) {
    let loads = (0..editor.nodes.len() as u32).map(NodeRef);
    let loads = loads.filter(|&node| editor[node].is_alive && matches!(editor[node].opcode, Opcode::Load(_)));
    let loaded: FxHashSet<SymRef> = loads.filter_map(|node| editor.symbol_reference(node)).collect();
    let mut walk = Walk::new(editor);
    while walk.advance().is_some() {
        let (il, tree): (&Il, _) = (walk.editor, walk.tree);
        if let Some(symbol) = il.symbol_reference(tree).filter(|it| il[*it].is_auto() && !loaded.contains(it)) {
            let name = il.symbol_name(il[symbol]);
            walk.editor.remove_tree(tree);
            walk.commit(rules::DEAD_STORE, tree, None, format_args!("Nothing loads {name}."));
        }
    }
}
