//! What a picture holds, before anything has a place: cards with ports, and the wires between them.

mod card;
mod flow;
mod scope;
mod sea;
mod trees;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::FxHashMap;
use tidepool_trace::query::Change;
use tidepool_trace::{Category, Content, Mode, NodeId, Role};

pub(crate) use self::card::shorten;
pub use self::card::{Card, Chip, Port};
pub use self::scope::neighbours;
pub(crate) use self::scope::{marked, subjects, wanted};
use self::sea::Edge;
pub(crate) use self::sea::{Form, Sea};
use crate::Moment;
use crate::layered::{Diagram, Link, Shape};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    pub cards: Vec<Card>,
    pub wires: Vec<Wire>,
    /// How many nodes the graph has, in the picture or not.
    pub total: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wire {
    /// Its `from` and `to` are positions in `Scene::cards`.
    pub link: Link,
    pub source: NodeId,
    pub user: NodeId,
    /// `None` where the wire is no edge of the graph, as in a tree.
    pub slot: Option<u32>,
    pub category: Category,
    pub change: Option<Change>,
}

pub fn category_name(category: Category) -> &'static str {
    match category {
        Category::Control => "control",
        Category::Data => "data",
        Category::Memory => "memory",
        Category::Mixed => "mixed",
        Category::Other => "other",
    }
}

pub fn change_name(change: Change) -> &'static str {
    match change {
        Change::Added => "added",
        Change::Changed => "changed",
        Change::Removed => "removed",
    }
}

impl Scene {
    pub fn new(moment: Moment) -> Scene {
        let sea = Sea::new(moment, &wanted(&moment));
        if let Some(Content::Flow(edges)) = moment.trace.sheet(&moment.view.mode, moment.step).map(|it| &it.content) {
            return flow::flow(&sea, edges);
        }
        let scene = match moment.view.mode {
            Mode::Dominators => trees::dominators(&sea),
            Mode::Chains => trees::chains(&sea),
            _ => Scene::of_graph(&sea),
        };
        Scene { total: moment.diff.after.alive().count(), ..scene }
    }

    pub fn diagram(&self) -> Diagram {
        let shape = |card: &Card| Shape {
            key: card.node.0,
            width: card.width,
            touched: card.change.is_some(),
            floats_up: card.control || card.role == Role::Phi,
        };
        Diagram { shapes: self.cards.iter().map(shape).collect(), links: self.wires.iter().map(|it| it.link).collect() }
    }

    /// Every node that shows, on a card or on a port, with its card's position.
    pub fn nodes(&self) -> impl Iterator<Item = (NodeId, usize)> + '_ {
        self.cards.iter().enumerate().flat_map(|(at, card)| {
            let chips = card.inputs.iter().chain(&card.outputs).filter_map(|port| Some(port.chip.as_ref()?.node));
            chips.chain([card.node]).map(move |node| (node, at))
        })
    }

    fn of_graph(sea: &Sea) -> Scene {
        let mut scene = Scene::default();
        scene.cards.extend(scope::cards(sea).into_iter().map(|node| Card::new(sea, node)));
        let index: FxHashMap<NodeId, usize> = scene.cards.iter().enumerate().map(|(at, it)| (it.node, at)).collect();
        let position = |node| index.get(&sea.card_of(node)?).copied();
        for card in &mut scene.cards {
            card.inputs = input_ports(sea, card.node, |source| position(source).is_some());
        }
        scene.add_output_ports(sea, &position);
        scene.add_lone_constants(sea);
        scene.cards.iter_mut().for_each(Card::fit);
        for edge in sea.edges.iter().filter(|edge| sea.form(edge.user) == Form::Card) {
            if let (Some(from), Some(to)) = (position(edge.source), position(edge.user)) {
                scene.wires.extend(scene.wire(sea, edge, from, to));
            }
        }
        scene.let_removed_wires_climb();
        scene
    }

    /// Old and new edges together may form a cycle that neither graph has. It is the old ones that give way.
    fn let_removed_wires_climb(&mut self) {
        if self.wires.iter().all(|wire| wire.change != Some(Change::Removed)) {
            return;
        }
        let forward = self.wires.iter().filter(|wire| !wire.link.back);
        let graph = DiGraph::<(), ()>::from_edges(forward.map(|wire| (wire.link.from as u32, wire.link.to as u32)));
        let mut cycle_of = vec![None; self.cards.len()];
        for (at, members) in kosaraju_scc(&graph).into_iter().enumerate() {
            members.into_iter().for_each(|card| cycle_of[card.index()] = Some(at));
        }
        for Wire { link, .. } in self.wires.iter_mut().filter(|wire| wire.change == Some(Change::Removed)) {
            link.back |= cycle_of[link.from] == cycle_of[link.to];
        }
    }

    fn add_output_ports(&mut self, sea: &Sea, position: &dyn Fn(NodeId) -> Option<usize>) {
        let (mut used, mut loose) =
            (vec![false; sea.moment.trace.nodes.len()], vec![false; sea.moment.trace.nodes.len()]);
        for edge in sea.edges.iter().filter(|edge| sea.form(edge.user) == Form::Card) {
            used[edge.source.index()] = true;
            loose[edge.source.index()] |= position(edge.user).is_none() && edge.change != Some(Change::Removed);
        }
        for &node in &sea.nodes {
            let Some(at) = position(node) else { continue };
            let chip = (self.cards[at].node != node).then(|| {
                let mut chip = Chip::new(sea, node, sea.moment.diff.change(node));
                if !sea.moment.view.filters.traps && sea.leads_to_trap(node) {
                    chip.text.push_str(" trap");
                }
                chip
            });
            if chip.is_some() || used[node.index()] {
                let category = Some(sea.face(node).category);
                self.cards[at].outputs.push(Port { chip, category, loose: loose[node.index()], ..Port::default() });
            }
        }
        for card in &mut self.cards {
            card.outputs.sort_by_key(|port| {
                let trap = port.chip.as_ref().is_some_and(|chip| sea.leads_to_trap(chip.node));
                (trap, port.category.map(|category| category as u8))
            });
        }
    }

    /// A constant that is asked for, but has no user in the picture, gets a card after all.
    fn add_lone_constants(&mut self, sea: &Sea) {
        let mut lone = wanted(&sea.moment);
        if self.cards.is_empty() && sea.moment.view.scope != tidepool_trace::Scope::Extracted {
            lone.extend(subjects(&sea.moment));
        }
        let view = sea.moment.view;
        let asked_for = |node: &NodeId| {
            view.scope != tidepool_trace::Scope::Extracted
                || view.extracted.contains(node)
                || view.selected.contains(node)
        };
        for node in lone.into_iter().filter(|&node| sea.form(node) == Form::Inlined).filter(asked_for) {
            if !view.hidden.contains(&node) && self.nodes().all(|(shown, _)| shown != node) {
                self.cards.push(Card::new(sea, node));
            }
        }
    }

    fn wire(&self, sea: &Sea, edge: &Edge, from: usize, to: usize) -> Option<Wire> {
        let (source, user) = (&self.cards[from], &self.cards[to]);
        let leaves = |port: &&Port| port.chip.as_ref().map_or(source.node, |chip| chip.node) == edge.source;

        let link = Link {
            from,
            to,
            from_x: source.outputs.iter().find(leaves)?.x,
            to_x: user.inputs[user.inputs.binary_search_by_key(&edge.slot, |port| port.slot).ok()?].x,
            net: edge.source.0,
            back: sea.closes_loop(edge) || from == to || sea.role(edge.source) == Role::Root,
            spine: user.control
                && sea.graph(edge.source).is_control(edge.source)
                && edge.change != Some(Change::Removed),
            tight: user.role == Role::Phi && edge.slot == 0 && edge.change != Some(Change::Removed),
        };
        let category = sea.face(edge.source).category;
        // That a new node's edges are new too is not worth a mark.
        let change = edge.change.filter(|_| user.change != Some(Change::Added));
        Some(Wire { link, source: edge.source, user: edge.user, slot: Some(edge.slot), category, change })
    }
}

/// A port for each slot in use. Merges and Phis show their empty slots too, since they pair up by position.
fn input_ports(sea: &Sea, node: NodeId, in_picture: impl Fn(NodeId) -> bool) -> Vec<Port> {
    let port = |edges: &[Edge]| {
        let Edge { slot, source, change, .. } = edges[0];
        let inlined = sea.form(source) == Form::Inlined;
        // On a node that is itself new or gone, every label would be marked, which says nothing.
        let change = change.filter(|_| sea.moment.diff.change(node) == Some(Change::Changed));
        Port {
            x: 0,
            slot,
            chip: inlined.then(|| Chip::new(sea, source, change)),
            category: Some(sea.face(source).category),
            loose: !inlined && !in_picture(source),
        }
    };
    let mut ports: Vec<Port> = sea.inputs(node).chunk_by(|a, b| a.slot == b.slot).map(port).collect();
    if matches!(sea.role(node), Role::Merge | Role::LoopHead | Role::Phi) {
        let inputs = &sea.graph(node).state.node(node).inputs;
        let empty = (1..inputs.len() as u32).filter(|&slot| inputs[slot as usize].is_none());
        ports.extend(empty.map(|slot| Port { slot, ..Port::default() }));
        ports.sort_by_key(|port| port.slot);
        ports.dedup_by_key(|port| port.slot);
    }
    ports
}
