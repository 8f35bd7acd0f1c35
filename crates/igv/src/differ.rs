//! Turns a series of whole graphs into a trace of their differences.

use std::collections::BTreeMap;

use tidepool_trace::{Event, Face, NodeId, Recorder, Step, Trace};

use crate::faces;
use crate::read::RawGraph;

struct Known {
    node: NodeId,
    face: Face,
    inputs: Vec<Option<NodeId>>,
}

#[derive(Default)]
pub(crate) struct Differ {
    recorder: Recorder,
    /// The nodes of the last graph, by the dump's ids.
    known: BTreeMap<u32, Known>,
}

impl Differ {
    pub fn is_empty(&self) -> bool {
        self.recorder.trace().phases.is_empty()
    }

    pub fn finish(self) -> Trace {
        self.recorder.finish()
    }

    pub fn add(&mut self, graph: &RawGraph, method: &str) {
        self.update_faces(graph, method);
        self.update_edges(graph);
        for (_, gone) in self.known.extract_if(.., |id, _| !graph.nodes.contains_key(id)) {
            self.recorder.event(Event::Kill { node: gone.node });
        }
        let about = "Everything that the real VM changed between two of its dumps.";
        let rule = self.recorder.rule("real-phase", "", about);
        let reason = self.recorder.text(&graph.name);
        self.recorder.end_step(Step { rule, reason, ..Step::default() });
        self.recorder.end_phase(&graph.name, true);
    }

    fn update_faces(&mut self, graph: &RawGraph, method: &str) {
        for (&id, raw) in &graph.nodes {
            let face = faces::face(&mut self.recorder, id, raw);
            match self.known.get_mut(&id) {
                Some(known) if known.face == face => {}
                Some(known) => {
                    let old = std::mem::replace(&mut known.face, face);
                    self.recorder.event(Event::SetFace { node: known.node, old, new: face });
                }
                None => {
                    let node = NodeId(self.recorder.trace().nodes.len() as u32);
                    self.recorder.event(Event::Create { node, face });
                    self.recorder.node_info(node).position = faces::position(&mut self.recorder, raw, method);
                    self.known.insert(id, Known { node, face, inputs: Vec::new() });
                }
            }
        }
    }

    /// Also clears the inputs of the nodes that `graph` has lost.
    fn update_edges(&mut self, graph: &RawGraph) {
        let mut wanted: BTreeMap<u32, Vec<Option<NodeId>>> = BTreeMap::new();
        for (&(user, slot), input) in &graph.edges {
            if graph.nodes.contains_key(&user) && graph.nodes.contains_key(input) {
                let inputs = wanted.entry(user).or_default();
                inputs.resize(slot as usize, None);
                inputs.push(Some(self.known[input].node));
            }
        }
        for (id, known) in &mut self.known {
            let inputs = wanted.remove(id).unwrap_or_default();
            let (node, old, new) = (known.node, known.inputs.len() as u32, inputs.len() as u32);
            if new > old {
                self.recorder.event(Event::Resize { node, old, new });
            }
            for slot in 0..old.max(new) {
                let [old, new] = [&known.inputs, &inputs].map(|inputs| inputs.get(slot as usize).copied().flatten());
                if old != new {
                    self.recorder.event(Event::SetInput { node, slot, old, new });
                }
            }
            if new < old {
                self.recorder.event(Event::Resize { node, old, new });
            }
            known.inputs = inputs;
        }
    }
}
