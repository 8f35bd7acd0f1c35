//! How often, by the profile, a trip of a loop passes each of its control nodes.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::ir::{Node, Op};
use crate::loops::{LoopId, Loops};

pub struct Frequencies {
    of: LoopId,
    known: FxHashMap<Node, f32>,
}

impl Frequencies {
    pub fn new(loops: &Loops, of: LoopId) -> Frequencies {
        Frequencies { of, known: FxHashMap::from_iter([(loops[of].head, 1.0)]) }
    }

    /// From 0 to 1.
    pub fn at(&mut self, loops: &Loops, control: Node) -> f32 {
        let mut stack = vec![(control, false)];
        while let Some((node, ready)) = stack.pop() {
            if ready {
                let sum: f32 = self.sources(loops, node).iter().map(|(from, share)| self.known[from] * share).sum();
                self.known.insert(node, sum.min(1.0));
            } else if let Entry::Vacant(unknown) = self.known.entry(node) {
                unknown.insert(0.0);
                stack.push((node, true));
                stack.extend(self.sources(loops, node).into_iter().map(|(from, _)| (from, false)));
            }
        }
        self.known[&control]
    }

    /// The nodes that control comes from, each with the share of its visits that go on to `node`.
    fn sources(&self, loops: &Loops, node: Node) -> Vec<(Node, f32)> {
        let (g, above) = (&*loops.g, loops.g.control(node));
        if !g.is_cfg(node) || loops.loop_of(node) != self.of {
            return Vec::new();
        }
        match g.op(node) {
            op if op.is_region() => g.inputs(node)[1..].iter().map(|&pred| (pred, 1.0)).collect(),
            Op::CatchProj { index: 1.., .. } => Vec::new(),
            op if !op.is_if_proj() => vec![(above, 1.0)],
            _ if loops.loop_of(above) == self.of => vec![(above, loops.probability(node))],
            _ => {
                // An inner loop is passed as a whole, and left by each exit in proportion to its count.
                let (inner, taken) = (loops.loop_of(above), loops.times_taken(node));
                vec![(loops.entry(inner), if taken > 0.0 { taken / loops.exit_count(inner) } else { 0.0 })]
            }
        }
    }
}
