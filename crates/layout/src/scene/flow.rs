//! The scene of a trace that brings its own blocks and edges.

use rustc_hash::FxHashMap;
use tidepool_trace::query::{Change, forest};
use tidepool_trace::{Category, FlowEdge, NodeId, Role};

use super::{Card, Port, Scene, Sea, Wire};
use crate::layered::Link;

pub fn flow(sea: &Sea, edges: &[FlowEdge]) -> Scene {
    let moment = &sea.moment;
    let mut scene = Scene { cards: cards(sea), ..Scene::default() };
    scene.total = scene.cards.iter().filter(|card| card.change != Some(Change::Removed)).count();
    let index: FxHashMap<NodeId, usize> = scene.cards.iter().enumerate().map(|(at, card)| (card.node, at)).collect();
    let since = moment.view.since.or(moment.step.0.checked_sub(1).map(tidepool_trace::StepId));
    let mut ports = Vec::new();
    for edge in edges {
        let change = match (since.is_some_and(|since| edge.exists_after(since)), edge.exists_after(moment.step)) {
            (false, false) => continue,
            (false, true) => Some(Change::Added),
            (true, false) => Some(Change::Removed),
            (true, true) => None,
        };
        let (Some(&from), Some(&to)) = (index.get(&edge.from), index.get(&edge.to)) else { continue };
        let category = if edge.exceptional { Category::Other } else { Category::Control };
        let outputs = &mut scene.cards[from].outputs;
        let port = outputs.iter().position(|port| port.category == Some(category)).unwrap_or(outputs.len());
        outputs.extend((port == outputs.len()).then(|| Port { category: Some(category), ..Port::default() }));
        ports.push((port, scene.cards[to].inputs.len()));
        scene.cards[to].inputs.push(Port { category: Some(category), ..Port::default() });
        let (net, spine) = (2 * edge.from.0 + u32::from(edge.exceptional), to == from + 1 && !edge.exceptional);
        let link = Link { from, to, net, spine, back: to <= from, ..Link::default() };
        scene.wires.push(Wire { link, source: edge.from, user: edge.to, slot: None, category, change });
    }
    scene.cards.iter_mut().for_each(Card::fit);
    for (Wire { link, .. }, (output, input)) in scene.wires.iter_mut().zip(ports) {
        (link.from_x, link.to_x) = (scene.cards[link.from].outputs[output].x, scene.cards[link.to].inputs[input].x);
    }
    scene
}

/// Each block with its source line and the tree that ends it, in the order of the trees. Removed ones come last.
fn cards(sea: &Sea) -> Vec<Card> {
    let moment = &sea.moment;
    let roots = forest(&moment.diff.after).into_iter().filter(|line| line.under.is_none() && !line.loose);
    let removed = moment.diff.changes.iter().filter(|(_, change)| **change == Change::Removed).map(|(&node, _)| node);
    let is_block = |node: &NodeId| sea.graph(*node).role(*node) == Role::Merge;
    let mut cards: Vec<Card> = Vec::new();
    for node in roots.map(|line| line.node).chain(removed.filter(is_block)) {
        if is_block(&node) {
            let card = Card::new(sea, node);
            let line = moment.trace.nodes[node.index()].position.map(|position| format!("line {}", position.line));
            cards.push(Card { kind: card.label.clone(), label: line.unwrap_or_default(), control: true, ..card });
        } else if let Some(card) = cards.last_mut() {
            if matches!(sea.after.role(node), Role::Branch | Role::Exit) {
                card.label += &format!(", {}", sea.after.kind(node).name);
            }
            card.change = card.change.or(moment.diff.change(node).map(|_| Change::Changed));
        }
    }
    cards
}
