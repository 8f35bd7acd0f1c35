//! Rewrites of the CFG, and `basicBlockExtension`.

use std::fmt::Arguments;

use super::walk::Walk;
use crate::trees::{BlockRef, ENTRY, Editor, Opcode, Property};
use crate::{Rule, rules};

impl Walk<'_, '_> {
    /// Ends the block with a jump to `destination` in place of its branch, or with nothing if that is `None`.
    pub fn decide_branch(&mut self, rule: &Rule, destination: Option<BlockRef>, reason: Arguments) {
        let next = self.editor.block_after(self.block);
        match destination.filter(|_| destination != next) {
            Some(block) => self.editor.recreate(self.tree, Opcode::Goto, Property::Destination(block), &[]),
            None => self.editor.remove_tree(self.tree),
        }
        self.editor.block_mut(self.block).successors = destination.or(next).into_iter().collect();
        let lost = match self.editor.remove_unreachable_blocks() {
            0 => String::new(),
            1 => " One block is now unreachable.".to_owned(),
            count => format!(" {count} blocks are now unreachable."),
        };
        self.commit(rule, self.tree, None, format_args!("{reason}{lost}"));
    }
}

/// Removes jumps to the next block, and joins blocks that always run together.
pub fn straighten(editor: &mut Editor) {
    let (mut block, counts) = (ENTRY, editor.predecessor_counts());
    while let Some(next) = editor.block_after(block).filter(|_| !editor.is_stopped()) {
        let last = editor.last_tree(block);
        editor.origin = editor[last].origin;
        if editor[last].opcode == Opcode::Goto && editor.block(last) == Some(next) {
            editor.remove_tree(last);
            editor.step(rules::REMOVE_GOTO, last, None, format_args!("{next} comes next anyway."));
        } else if is_only_fallen_into(editor, &counts, block, next)
            && !matches!(editor[last].opcode, Opcode::If(..))
            && editor[block].catches == editor[next].catches
        {
            let [first, second] = [block, next].map(|block| editor[block].start);
            editor.merge_blocks(block, next);
            editor.step(rules::MERGE_BLOCKS, second, Some(first), format_args!("{next} joins {block}."));
        } else {
            block = next;
        }
    }
}

fn is_only_fallen_into(editor: &Editor, predecessors: &[u32], block: BlockRef, next: BlockRef) -> bool {
    editor.falls_through(block) && predecessors[next.index()] == 1
}

pub fn extend_blocks(editor: &mut Editor) {
    let (blocks, counts) = (editor.live_blocks().collect::<Vec<_>>(), editor.predecessor_counts());
    for (&block, &next) in blocks.iter().zip(&blocks[1..]) {
        if is_only_fallen_into(editor, &counts, block, next) {
            let start = editor[next].start;
            editor.origin = editor[start].origin;
            editor.block_mut(next).is_extension = true;
            editor.step(rules::EXTEND_BLOCK, start, None, format_args!("Only {block} leads to {next}."));
        }
    }
}
