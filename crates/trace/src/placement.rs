//! Where a node of a sea of nodes can go.
//!
//! A data node has no block of its own. It can run anywhere below all of its inputs, so its *earliest* place is the
//! lowest of theirs. In a sound graph those places lie on one chain of dominators, and the earliest place dominates
//! every use. The checks of real dumps, the viewer's blocks and the evaluator all place nodes by this module. Only the
//! model's loop passes do it apart, as C2 does, so that they can be wrong as C2 can.

use crate::NodeId;

#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    idom: Option<NodeId>,
    /// The position in `Placement::order`.
    rank: u32,
    /// In a preorder of the dominator tree, the nodes that this one dominates are the `weight` nodes from `first` on.
    first: u32,
    weight: u32,
}

/// The order and the dominators of the control nodes that some entries lead to.
#[derive(Clone, Debug, Default)]
pub struct Placement {
    /// In reverse postorder, so each node comes after its dominators.
    pub order: Vec<NodeId>,
    entries: Vec<Option<Entry>>,
}

/// Of two successors, the earlier in its list is walked first and so comes later.
fn reverse_postorder(successors: &[Vec<NodeId>], start: NodeId) -> Vec<NodeId> {
    let (mut order, mut is_seen) = (Vec::new(), vec![false; successors.len()]);
    let mut stack = vec![(start, successors[start.index()].iter())];
    while let Some((node, rest)) = stack.last_mut() {
        match rest.find(|next| !std::mem::replace(&mut is_seen[next.index()], true)) {
            Some(&next) => stack.push((next, successors[next.index()].iter())),
            None => {
                order.push(*node);
                stack.pop();
            }
        }
    }
    order.reverse();
    order
}

/// By node, with the method of Cooper, Harvey and Kennedy. The paths into a merge are taken from the lowest up, so that
/// one with a path from each of a thousand calls costs one climb through the method, and not a thousand.
fn immediate_dominators(successors: &[Vec<NodeId>], order: &[NodeId]) -> Vec<NodeId> {
    let mut ranks = vec![0; successors.len()];
    order.iter().enumerate().for_each(|(rank, node)| ranks[node.index()] = rank);
    let mut predecessors = vec![Vec::new(); order.len()];
    for (rank, node) in order.iter().enumerate().rev() {
        successors[node.index()].iter().for_each(|next| predecessors[ranks[next.index()]].push(rank));
    }
    const UNKNOWN: usize = usize::MAX;
    let mut idoms = vec![UNKNOWN; order.len()];
    idoms[0] = 0;
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for rank in 1..order.len() {
            let known = predecessors[rank].iter().copied().filter(|&it| idoms[it] != UNKNOWN);
            let idom = known.reduce(|mut a, mut b| {
                while a != b {
                    (a, b) = (idoms[a.max(b)], a.min(b));
                }
                a
            });
            let idom = idom.unwrap_or(0);
            has_changed |= std::mem::replace(&mut idoms[rank], idom) != idom;
        }
    }
    ranks.into_iter().map(|rank| order[idoms[rank]]).collect()
}

impl Placement {
    /// `edges` are pairs of predecessor and successor, whose ids are below `limit`.
    pub fn new(limit: u32, starts: &[NodeId], edges: impl IntoIterator<Item = (NodeId, NodeId)>) -> Placement {
        let above_starts = NodeId(limit);
        let entrances = starts.iter().map(|&start| (above_starts, start));
        let mut successors = vec![Vec::new(); limit as usize + 1];
        entrances.chain(edges).for_each(|(from, to)| successors[from.index()].push(to));
        let mut order = reverse_postorder(&successors, above_starts);
        let parents = immediate_dominators(&successors, &order);
        order.remove(0);

        let mut all = vec![Entry { weight: 1, ..Entry::default() }; limit as usize + 1];
        let parent = |node: NodeId| parents[node.index()].index();
        for &node in order.iter().rev() {
            all[parent(node)].weight += all[node.index()].weight;
        }
        // By node, where the run of its next child starts.
        let mut free = vec![0; limit as usize + 1];
        let mut entries = vec![None; limit as usize];
        for (rank, &node) in (0..).zip(&order) {
            let (parent, weight) = (parent(node), all[node.index()].weight);
            let first = free[parent];
            free[parent] += weight;
            free[node.index()] = first + 1;
            let idom = Some(NodeId(parent as u32)).filter(|&idom| idom != above_starts);
            entries[node.index()] = Some(Entry { idom, rank, first, weight });
        }
        Placement { order, entries }
    }

    fn entry(&self, node: NodeId) -> Option<Entry> {
        *self.entries.get(node.index())?
    }

    /// The node's position in `order`, if an entry leads to it.
    pub fn rank(&self, node: NodeId) -> Option<usize> {
        self.entry(node).map(|entry| entry.rank as usize)
    }

    pub fn idom(&self, node: NodeId) -> Option<NodeId> {
        self.entry(node)?.idom
    }

    /// The node, and then each of its dominators upward.
    pub fn dominators(&self, node: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        std::iter::successors(self.entry(node).map(|_| node), |&below| self.idom(below))
    }

    /// How many nodes the node dominates, itself included.
    pub fn weight(&self, node: NodeId) -> u32 {
        self.entry(node).map_or(0, |entry| entry.weight)
    }

    pub fn dominates(&self, above: NodeId, below: NodeId) -> bool {
        let entries = self.entry(above).zip(self.entry(below));
        entries.is_some_and(|(above, below)| (above.first..above.first + above.weight).contains(&below.first))
    }

    /// The lowest node that dominates both; `None` if they hang from different entries.
    pub fn common_dominator(&self, a: NodeId, b: NodeId) -> Option<NodeId> {
        self.dominators(a).find(|&above| self.dominates(above, b))
    }

    /// The earliest place of a node whose inputs are available at `places`.
    pub fn earliest(&self, places: impl IntoIterator<Item = NodeId>) -> Option<NodeId> {
        places.into_iter().max_by_key(|&place| self.rank(place))
    }
}
