//! Scenes that are trees over the control nodes: the dominators, and the chains of a finding.

use rustc_hash::FxHashMap;
use tidepool_trace::query::Flow;
use tidepool_trace::{Category, NodeId};

use super::{Card, Port, Scene, Sea, Wire};
use crate::layered::Link;

pub fn dominators(sea: &Sea) -> Scene {
    let flow = Flow::new(&sea.after);
    let view = sea.moment.view;
    let shown = |&node: &NodeId| {
        let trap = sea.after.is_trap(node) || sea.leads_to_trap(node);
        view.filters.traps || !trap || view.selected.contains(&node) || sea.moment.blamed().contains(&node)
    };
    let mut tree = Tree::default();
    for node in flow.order.iter().copied().filter(shown) {
        let parent = std::iter::successors(flow.idom(node), |&above| flow.idom(above)).find(shown);
        let card =
            tree.add(sea, node, parent, parent.is_some_and(|parent| 2 * flow.weight(node) >= flow.weight(parent)));
        if !flow.is_reachable(node) {
            card.label = "unreachable".to_owned();
        }
    }
    tree.finish()
}

pub fn chains(sea: &Sea) -> Scene {
    let chains = sea.moment.finding.map_or(&[][..], |finding| &finding.chains);
    let on_all = |node: &&NodeId| chains.len() > 1 && chains.iter().all(|chain| chain.nodes.contains(node));
    let fork = chains.first().and_then(|chain| chain.nodes.iter().rfind(on_all));
    let mut tree = Tree::default();
    for chain in chains {
        let mut parent = None;
        for (at, &node) in chain.nodes.iter().enumerate().filter(|&(_, &node)| sea.moment.diff.latest(node).is_some()) {
            let card = tree.add(sea, node, parent, true);
            let idom = (chain.nodes.len() - 1 - at).checked_sub(1);
            card.label = match (Some(&node) == fork, idom) {
                (true, None) => format!("real LCA, {}", chain.name),
                (true, _) if card.label.starts_with("real LCA") => card.label.clone(),
                (true, _) => "real LCA".to_owned(),
                (false, None) => chain.name.clone(),
                (false, Some(_)) if on_all(&&node) => String::new(),
                (false, Some(steps)) => format!("idom[{steps}]"),
            };
            parent = Some(node);
        }
    }
    tree.finish()
}

#[derive(Default)]
struct Tree {
    scene: Scene,
    index: FxHashMap<NodeId, usize>,
}

impl Tree {
    fn add(&mut self, sea: &Sea, node: NodeId, parent: Option<NodeId>, spine: bool) -> &mut Card {
        let cards = &mut self.scene.cards;
        let to = *self.index.entry(node).or_insert(cards.len());
        if to == cards.len() {
            cards.push(Card { control: true, ..Card::new(sea, node) });
        }
        let unlinked = parent.filter(|_| cards[to].inputs.is_empty());
        if let Some((&source, &from)) = unlinked.and_then(|parent| self.index.get_key_value(&parent)) {
            let port = || vec![Port { category: Some(Category::Control), ..Port::default() }];
            (cards[from].outputs, cards[to].inputs) = (port(), port());
            let link = Link { from, to, net: source.0, spine, ..Link::default() };
            self.scene.wires.push(Wire {
                link,
                source,
                user: node,
                slot: None,
                category: Category::Control,
                change: None,
            });
        }
        &mut cards[to]
    }

    fn finish(self) -> Scene {
        let mut scene = self.scene;
        scene.cards.iter_mut().for_each(Card::fit);
        for Wire { link, .. } in &mut scene.wires {
            (link.from_x, link.to_x) = (scene.cards[link.from].outputs[0].x, scene.cards[link.to].inputs[0].x);
        }
        scene
    }
}
