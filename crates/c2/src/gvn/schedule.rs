//! The order in which IGVN visited its nodes, kept so that another compilation can follow it.
//!
//! A seed means nothing once the worklist has one more entry. A schedule names nodes by their kind, line and
//! neighbours, so it survives a change of order and a change elsewhere in the method.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Graph, Ir, Node};

/// Later inputs are paths into a merge or JVM state, which unrelated code changes.
const NAMING_INPUTS: usize = 3;

#[derive(Clone, Debug, Default)]
pub struct Schedule {
    pub rounds: Vec<Round>,
}

/// One run of IGVN.
#[derive(Clone, Debug, Default)]
pub struct Round {
    /// The names on the worklist at the start, by which another compilation knows this round.
    waiting: Vec<u64>,
    pub visits: Vec<Visit>,
}

#[derive(Clone, Copy, Debug)]
pub struct Visit {
    pub name: u64,
    /// The node's number in the compilation that made the schedule.
    pub node: u32,
    /// The first step that the visit made.
    pub step: Option<u32>,
}

impl Schedule {
    /// The round most like the one that is starting, which is at `position` in its own compilation.
    fn round_like(&self, waiting: &[u64], position: usize) -> Option<&Round> {
        let waiting: FxHashSet<u64> = waiting.iter().copied().collect();
        let likeness = |&(at, round): &(usize, &Round)| {
            let shared = round.waiting.iter().filter(|name| waiting.contains(name)).count() as u64;
            let all = (round.waiting.len() + waiting.len()).max(1) as u64;
            (2000 * shared / all, std::cmp::Reverse(at.abs_diff(position)))
        };
        self.rounds.iter().enumerate().max_by_key(likeness).map(|(_, round)| round)
    }
}

/// Notes one round, and makes it follow a script if there is one.
#[derive(Default)]
pub(super) struct Steering<'a> {
    /// By node; 0 for one that was dead when first seen.
    names: Vec<u64>,
    nodes: FxHashMap<u64, Node>,
    /// How many nodes of each look have been named.
    namesakes: FxHashMap<u64, u64>,
    script: &'a [Visit],
    played: usize,
    last_entry: FxHashMap<u64, usize>,
    /// Queued nodes for which the script has no entry left. They go first, but only once between two entries, since
    /// one that waits for another node queues itself again.
    strays: VecDeque<Node>,
    visited_strays: FxHashSet<Node>,
    parked: Vec<Node>,
}

impl<'a> Steering<'a> {
    pub fn start(g: &mut Graph<'a>) -> Option<Steering<'a>> {
        let followed = g.options.schedule.as_deref()?;
        let mut steering = Steering::default();
        steering.name_new_nodes(g, 0);
        let waiting: Vec<u64> = g.queued().iter().map(|node| steering.names[node.index()]).collect();
        steering.script = followed.round_like(&waiting, g.gvn.schedule.rounds.len()).map_or(&[], |it| &it.visits);
        steering.last_entry = steering.script.iter().enumerate().map(|(at, visit)| (visit.name, at)).collect();
        g.gvn.schedule.rounds.push(Round { waiting, visits: Vec::new() });
        g.gvn.worklist.arrivals = Some(g.queued().to_vec());
        Some(steering)
    }

    /// The queued node whose turn it is, until the script is over.
    pub fn next(&mut self, g: &mut Graph) -> Option<Node> {
        for node in g.gvn.worklist.arrivals.replace(Vec::new()).unwrap_or_default() {
            if self.last_entry.get(&self.names[node.index()]).is_none_or(|&last| last < self.played) {
                self.strays.push_back(node);
            }
        }
        while let Some(entry) = self.script.get(self.played) {
            while let Some(stray) = self.strays.pop_front() {
                match g.is_queued(stray) {
                    true if self.visited_strays.insert(stray) => return Some(stray),
                    true => self.parked.push(stray),
                    false => {}
                }
            }
            self.played += 1;
            if let Some(&node) = self.nodes.get(&entry.name).filter(|&&node| g.is_queued(node)) {
                self.visited_strays.clear();
                self.strays.extend(self.parked.drain(..));
                return Some(node);
            }
        }
        None
    }

    /// Notes a visit that began when there were `steps` steps.
    pub fn visited(&mut self, g: &mut Graph, node: Node, steps: u32) {
        let visit = Visit {
            name: self.names[node.index()],
            node: node.number(),
            step: (g.step_count() > steps).then_some(steps),
        };
        g.gvn.schedule.rounds.last_mut().expect("a round has started").visits.push(visit);
        self.name_new_nodes(g, visit.name);
    }

    fn name_new_nodes(&mut self, ir: &Ir, parent: u64) {
        for node in (self.names.len()..ir.limit()).map(|index| Node(index as u32)) {
            if !ir.is_alive(node) {
                self.names.push(0);
                continue;
            }
            let inputs = ir.inputs(node).iter().take(NAMING_INPUTS);
            let look = inputs.fold(mix(parent, look_of(ir, node)), |look, &input| mix(look, look_of(ir, input)));
            let name = mix(look, *self.namesakes.entry(look).and_modify(|count| *count += 1).or_default());
            self.names.push(name);
            self.nodes.insert(name, node);
        }
    }
}

fn look_of(ir: &Ir, node: Node) -> u64 {
    let lines = ir.inline_chain(ir.site(node)).map(|site| u64::from(site.line));
    ir.name(node).bytes().map(u64::from).chain(lines).fold(1, mix)
}

/// The same natively and in wasm, which the usual hashers are not.
fn mix(hash: u64, value: u64) -> u64 {
    (hash.rotate_left(23) ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
