//! The hash table that finds a node equal to another. The editor takes a node out before it changes.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::ir::{Graph, NONE, Node, Op, ROOT, TOP};
use crate::types::Ty;

#[derive(Default)]
pub(super) struct Table {
    buckets: FxHashMap<u64, Node>,
    /// For each node in the table, its hash and the next node of its bucket.
    entries: Vec<Option<(u64, Node)>>,
}

impl Table {
    pub fn admit(&mut self, node: Node) {
        self.entries.resize(node.index() + 1, None);
    }

    fn bucket(&self, hash: u64) -> impl Iterator<Item = Node> + '_ {
        let first = self.buckets.get(&hash).copied();
        std::iter::successors(first, |node| self.entries[node.index()].and_then(|(_, next)| next.some()))
    }

    fn insert(&mut self, node: Node, hash: u64) {
        let next = self.buckets.insert(hash, node).unwrap_or(NONE);
        self.entries[node.index()] = Some((hash, next));
    }

    fn remove(&mut self, node: Node) {
        let Some((hash, next)) = self.entries[node.index()] else { return };
        match self.bucket(hash).take_while(|&other| other != node).last() {
            Some(previous) => self.entries[previous.index()] = Some((hash, next)),
            None if next.is_some() => _ = self.buckets.insert(hash, next),
            None => _ = self.buckets.remove(&hash),
        }
        self.entries[node.index()] = None;
    }
}

/// Nodes with effects or an identity of their own are never equal to another.
fn is_numbered(op: Op) -> bool {
    let unique = matches!(op, Op::None | Op::Start | Op::MergeMem | Op::Store(_) | Op::FastLock | Op::BoxLock(_))
        || matches!(op, Op::Opaque2 | Op::SafePointScalarObject(_) | Op::InlineType | Op::Con);
    !(unique || op.is_opaque1() || op.is_region() || op.is_safepoint() || op.is_membar() || op.is_exit())
}

impl Graph<'_> {
    /// The constant, or top, for a singleton type.
    pub fn con(&mut self, ty: Ty) -> Node {
        let ty = ty.without_speculation();
        if ty.is_top() {
            return TOP;
        }
        if let Some(&known) = self.gvn.constants.get(&ty).filter(|&&known| self.is_alive(known)) {
            return known;
        }
        let node = self.create(Op::Con.typed(ty), &[ROOT]);
        self.gvn.constants.insert(ty, node);
        node
    }

    fn hash(&self, node: Node) -> u64 {
        FxBuildHasher.hash_one((self.op(node), self.inputs(node)))
    }

    fn find_in_bucket(&self, node: Node, hash: u64) -> Option<Node> {
        let same = |&other: &Node| self.inputs(other) == self.inputs(node) && self.shape(other) == self.shape(node);
        self.gvn.table.bucket(hash).filter(|&other| other != node).find(same)
    }

    /// Another node in the table with the same shape and inputs (`hash_find`).
    pub fn find_equal(&self, node: Node) -> Option<Node> {
        self.find_in_bucket(node, self.hash(node))
    }

    /// `find_equal`; if there is none, the node goes into the table (`hash_find_insert`).
    pub fn find_equal_or_insert(&mut self, node: Node) -> Option<Node> {
        if self.is_hashed(node) || !is_numbered(self.op(node)) {
            return None;
        }
        let hash = self.hash(node);
        let equal = self.find_in_bucket(node, hash);
        if equal.is_none() {
            self.gvn.table.insert(node, hash);
        }
        equal
    }

    pub(super) fn is_hashed(&self, node: Node) -> bool {
        self.gvn.table.entries[node.index()].is_some()
    }

    pub(crate) fn unhash(&mut self, node: Node) {
        self.gvn.table.remove(node);
    }
}
