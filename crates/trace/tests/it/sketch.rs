//! Writes small traces by hand. A node's id is its number.

use tidepool_trace::{Category, Event, Face, Kind, NodeId, Recorder, Role, Step, StepId, Trace};

#[derive(Default)]
pub struct Sketch {
    pub recorder: Recorder,
    inputs: std::collections::BTreeMap<u32, Vec<Option<NodeId>>>,
}

/// Stands for an empty slot.
pub const NONE: u32 = u32::MAX;

impl Sketch {
    pub fn node(&mut self, number: u32, name: &str, inputs: &[u32]) -> &mut Sketch {
        let (role, category) = match name {
            "Start" => (Role::Start, Category::Control),
            "Region" => (Role::Merge, Category::Control),
            "If" => (Role::Branch, Category::Control),
            "IfTrue" | "IfFalse" => (Role::Projection, Category::Control),
            "Return" => (Role::Exit, Category::Control),
            "Phi" => (Role::Phi, Category::Data),
            "ConI" => (Role::Constant, Category::Data),
            _ => (Role::Value, Category::Data),
        };
        let kind = self.recorder.kind(name, || Kind { name: name.to_owned(), role, ..Kind::default() });
        let node = NodeId(number);
        self.recorder.create(node, Face { kind, number, category, ..Face::default() });
        self.recorder.event(Event::Resize { node, old: 0, new: inputs.len() as u32 });
        self.inputs.insert(number, vec![None; inputs.len()]);
        inputs.iter().enumerate().fold(self, |sketch, (slot, &input)| sketch.set(number, slot as u32, input))
    }

    pub fn set(&mut self, number: u32, slot: u32, input: u32) -> &mut Sketch {
        let new = (input != NONE).then_some(NodeId(input));
        let old = std::mem::replace(&mut self.inputs.get_mut(&number).unwrap()[slot as usize], new);
        self.event(Event::SetInput { node: NodeId(number), slot, old, new })
    }

    pub fn kill(&mut self, number: u32) -> &mut Sketch {
        (0..self.inputs[&number].len() as u32).for_each(|slot| _ = self.set(number, slot, NONE));
        self.event(Event::Kill { node: NodeId(number) })
    }

    pub fn set_face(&mut self, node: NodeId, old: Face, new: Face) -> &mut Sketch {
        self.recorder.set_face(node, old, new);
        self
    }

    pub fn event(&mut self, event: Event) -> &mut Sketch {
        self.recorder.event(event);
        self
    }

    pub fn step(&mut self, rule: &str, subject: u32) -> StepId {
        let rule = self.recorder.rule(rule, "", "");
        self.recorder.end_step(Step { rule, subject: (subject != NONE).then_some(NodeId(subject)), ..Step::default() })
    }

    pub fn trace(&self) -> Trace {
        self.recorder.trace().clone()
    }
}

pub fn ids(numbers: &[u32]) -> Vec<NodeId> {
    numbers.iter().copied().map(NodeId).collect()
}

/// Two nested loops. Node 21 is invariant in both, and node 23 is used only after them.
pub fn nested_loops() -> Sketch {
    let mut sketch = Sketch::default();
    sketch.node(0, "Start", &[]).node(20, "ConI", &[]).node(21, "MulI", &[NONE, 20, 20]);
    sketch.node(1, "Region", &[1, 0, 7]).node(2, "Region", &[2, 1, 4]);
    sketch.node(10, "Phi", &[2, 20, 22]).node(22, "AddI", &[NONE, 10, 21]);
    sketch.node(3, "If", &[2, 22]).node(4, "IfTrue", &[3]).node(5, "IfFalse", &[3]);
    sketch.node(6, "If", &[5, 22]).node(7, "IfTrue", &[6]).node(8, "IfFalse", &[6]);
    sketch.node(23, "SubI", &[NONE, 22, 20]).node(9, "Return", &[8, 23]);
    sketch.step("parse", NONE);
    sketch
}
