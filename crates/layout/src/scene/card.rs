//! A node's box: its words, its ports, and where along the box each port sits.

use tidepool_trace::query::Change;
use tidepool_trace::{Category, NodeId, Role};

use super::sea::Sea;

/// In tenths of a pixel: the advance of a monospace character on a card, and on a chip.
const CHARACTER: i32 = 73;
const SMALL_CHARACTER: i32 = 58;
/// How far from the left control runs through a card.
const AXIS: i32 = 27;
const PORT: i32 = 10;
const PORT_GAP: i32 = 3;

#[derive(Clone, Debug, PartialEq)]
pub struct Card {
    pub node: NodeId,
    pub number: u32,
    pub kind: String,
    pub label: String,
    pub category: Category,
    pub control: bool,
    pub role: Role,
    pub change: Option<Change>,
    pub inputs: Vec<Port>,
    pub outputs: Vec<Port>,
    pub width: i32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Port {
    pub x: i32,
    pub slot: u32,
    pub chip: Option<Chip>,
    /// The kind of value that passes; `None` for an empty slot.
    pub category: Option<Category>,
    /// Whether an edge leads from here to a node that is not in the picture.
    pub loose: bool,
}

/// A node that is drawn as a label on a port.
#[derive(Clone, Debug, PartialEq)]
pub struct Chip {
    pub node: NodeId,
    pub text: String,
    pub change: Option<Change>,
}

impl Chip {
    pub(super) fn new(sea: &Sea, node: NodeId, change: Option<Change>) -> Chip {
        let text = match sea.moment.trace.text(sea.face(node).label).trim() {
            "" => &sea.graph(node).kind(node).name,
            label => label,
        };
        Chip { node, text: shorten(text, 11), change }
    }

    pub fn width(&self) -> i32 {
        Chip::width_of(&self.text)
    }

    pub fn width_of(text: &str) -> i32 {
        (columns(text) * SMALL_CHARACTER / 10 + 10) & !1
    }
}

impl Card {
    /// A card with no ports yet.
    pub(super) fn new(sea: &Sea, node: NodeId) -> Card {
        let (graph, face) = (sea.graph(node), sea.face(node));
        Card {
            node,
            number: face.number,
            kind: shorten(&graph.kind(node).name, 28),
            label: shorten(graph.trace.text(face.label).trim(), 22),
            category: face.category,
            control: graph.is_control(node),
            role: graph.role(node),
            change: sea.moment.diff.change(node),
            inputs: Vec::new(),
            outputs: Vec::new(),
            width: 0,
        }
    }

    /// Sizes the card for its words and ports, and spreads the ports along it.
    pub(super) fn fit(&mut self) {
        let label = if self.label.is_empty() { 0 } else { columns(&self.label) + 1 };
        let words = self.number.checked_ilog10().unwrap_or(0) as i32 + 2 + columns(&self.kind) + label;
        let lead =
            |ports: &[Port]| ports.first().filter(|_| self.control).map_or(6, |it| (AXIS - it.width() / 2).max(2));
        let needed = |ports: &[Port]| lead(ports) + ports.iter().map(|port| port.width() + PORT_GAP).sum::<i32>() + 3;
        let sides = [&self.inputs, &self.outputs].map(|ports| (lead(ports), needed(ports)));
        self.width = (words * CHARACTER / 10 + 20).max(sides[0].1).max(sides[1].1);
        for (ports, (lead, needed)) in [&mut self.inputs, &mut self.outputs].into_iter().zip(sides) {
            let slack = (self.width - needed) / ports.len().max(1) as i32;
            let mut x = lead + if self.control { 0 } else { slack / 2 };
            for port in ports {
                port.x = x + port.width() / 2;
                x += port.width() + PORT_GAP + slack;
            }
        }
    }
}

impl Port {
    fn width(&self) -> i32 {
        self.chip.as_ref().map_or(PORT, Chip::width)
    }
}

/// East Asian characters take two columns of a monospace font.
fn columns(text: &str) -> i32 {
    text.chars().map(|letter| if letter >= '\u{2e80}' { 2 } else { 1 }).sum()
}

pub fn shorten(text: &str, limit: usize) -> String {
    match text.chars().nth(limit) {
        Some(_) => text.chars().take(limit - 1).chain(['…']).collect(),
        None => text.to_owned(),
    }
}
