//! The value that one field of a non-escaping object has in any state of memory.
//!
//! Only the object's own stores can change it, so the search goes through calls, barriers and all other stores.

use rustc_hash::FxHashMap;

use super::uses::Uses;
use crate::ir::slot::{ADDRESS, CALL_MEMORY, CAPTURED, MEMORY, VALUE};
use crate::ir::{Cell, Graph, Ir, NONE, Node, Op, Slice, TOP};
use crate::types::Ty;

/// Where a state of memory has the field's value from.
#[derive(Clone, Copy)]
enum Source {
    Store(Node),
    Zero,
    Phi(Node),
    Dead,
}

pub struct Field {
    cell: Cell,
    slice: Slice,
    initialize: Node,
    /// By state of memory.
    sources: FxHashMap<Node, Source>,
    /// For each memory Phi, the Phi of the field's values.
    phis: FxHashMap<Node, Node>,
}

impl Field {
    /// Searches from each of `states`. `None` if some path never meets the object's Initialize.
    pub fn search(g: &mut Graph, uses: &Uses, cell: usize, mut states: Vec<Node>) -> Option<Field> {
        let stores = uses.stores.iter().filter(|store| store.1 == cell);
        let mut field = Field {
            cell: uses.cells[cell],
            slice: g.slice_for(uses.cells[cell].slice),
            initialize: g.initialize_of(uses.allocation)?,
            sources: stores.map(|&(store, _)| (store, Source::Store(store))).collect(),
            phis: FxHashMap::default(),
        };
        while let Some(mut state) = states.pop() {
            let mut passed = Vec::new();
            let source = loop {
                if let Some(&known) = field.sources.get(&state) {
                    break known;
                }
                passed.push(state);
                if let Some(source) = field.source_at(g, state) {
                    states.extend(g.inputs(state).iter().skip(1).filter(|_| g.is_phi(state)));
                    break source;
                }
                state = field.before(g, state).filter(|_| passed.len() <= g.live_count())?;
            };
            field.sources.extend(passed.into_iter().map(|state| (state, source)));
        }
        Some(field)
    }

    fn source_at(&self, g: &Ir, state: Node) -> Option<Source> {
        match g.op(state) {
            _ if state == TOP || state == NONE => Some(Source::Dead),
            Op::Phi => Some(Source::Phi(state)),
            Op::Proj(_) if g.control(state) == self.initialize => {
                let offset = |store| g.base_and_offset(g.input(store, ADDRESS)).and_then(|address| address.1);
                let is_here = |&store: &Node| g.op(store).is_store() && offset(store) == Some(self.cell.offset.into());
                let captured = g.inputs(self.initialize).iter().skip(CAPTURED).copied().find(is_here);
                Some(captured.map_or(Source::Zero, Source::Store))
            }
            _ => None,
        }
    }

    fn before(&self, g: &Ir, state: Node) -> Option<Node> {
        match g.op(state) {
            Op::MergeMem => Some(g.merged_slice(state, self.slice)),
            Op::Store(_) => Some(g.input(state, MEMORY)),
            Op::Proj(_) => Some(g.input(g.control(state), CALL_MEMORY)),
            _ => None,
        }
    }

    /// The value in one of the states searched. A reference is not compressed, and a small integer not cut to size.
    pub fn value_in(&mut self, g: &mut Graph, state: Node) -> Node {
        let mut unfilled = Vec::new();
        let value = self.value_or_empty_phi(g, state, &mut unfilled);
        while let Some((memory, phi)) = unfilled.pop() {
            for path in 1..g.arity(memory) {
                let input = self.value_or_empty_phi(g, g.input(memory, path), &mut unfilled);
                g.set_input(phi, path, input);
            }
        }
        value
    }

    fn value_or_empty_phi(&mut self, g: &mut Graph, state: Node, unfilled: &mut Vec<(Node, Node)>) -> Node {
        let ty = Ty::on_stack(g.program, self.cell.ty);
        match self.sources[&state] {
            Source::Dead => TOP,
            Source::Zero => g.con(ty.zero()),
            Source::Store(store) if self.cell.ty.is_reference() => expanded(g, g.input(store, VALUE)),
            Source::Store(store) => g.input(store, VALUE),
            Source::Phi(memory) => *self.phis.entry(memory).or_insert_with(|| {
                let phi = g.create(Op::Phi.typed(ty), &[g.control(memory)]);
                g.enqueue(phi);
                unfilled.push((memory, phi));
                phi
            }),
        }
    }
}

fn expanded(g: &mut Graph, compressed: Node) -> Node {
    if g.op(compressed) == Op::EncodeP {
        return g.input(compressed, 1);
    }
    let ty = g.ty(compressed).map_ptr(|ptr| ptr.compressed(false));
    let reference = g.create(Op::DecodeN.typed(ty), &[NONE, compressed]);
    g.enqueue(reference);
    reference
}
