//! IGVN's worklist: neither stack nor queue, but an array without duplicates that a cursor sweeps round.

use tidepool_trace::Event;

use super::schedule::Steering;
use crate::ir::{Graph, Label, NONE, Node, TOP, roomy};

pub const PICK: Label = Label::new(
    "pick-by-hand",
    "PhaseIterGVN::optimize",
    "The reproducer says which node is taken from the worklist next.",
);

#[derive(Clone, Default)]
pub(super) struct Worklist {
    pub nodes: Vec<Node>,
    /// Each queued node's position.
    positions: Vec<Option<u32>>,
    pub cursor: usize,
    /// While this is `Some`, it collects the nodes that join the list.
    pub arrivals: Option<Vec<Node>>,
}

impl Worklist {
    pub fn admit(&mut self, node: Node) {
        self.positions.resize(node.index() + 1, None);
    }

    /// A copy that can grow as loop passes make it, without moving.
    pub fn with_room(&self) -> Worklist {
        let mut nodes = Vec::with_capacity(2 * self.positions.len());
        nodes.extend_from_slice(&self.nodes);
        Worklist { nodes, positions: roomy(&self.positions), cursor: self.cursor, arrivals: None }
    }

    pub fn push(&mut self, node: Node) {
        let position = &mut self.positions[node.index()];
        if position.is_none() {
            *position = Some(self.nodes.len() as u32);
            self.nodes.push(node);
            self.arrivals.iter_mut().for_each(|arrivals| arrivals.push(node));
        }
    }

    /// The node that `pop` would take.
    fn advance(&mut self) -> Option<Node> {
        if self.cursor >= self.nodes.len() {
            self.cursor = 0;
        }
        let node = *self.nodes.get(self.cursor)?;
        self.cursor += usize::from(self.nodes.len() > 1);
        Some(node)
    }

    /// Gives the position that the node had; the last entry moves there.
    fn remove(&mut self, node: Node) -> Option<u32> {
        let at = self.positions[node.index()].take()?;
        self.nodes.swap_remove(at as usize);
        if let Some(moved) = self.nodes.get(at as usize) {
            self.positions[moved.index()] = Some(at);
        }
        Some(at)
    }

    pub fn pop(&mut self) -> Option<Node> {
        let node = self.advance()?;
        self.remove(node);
        Some(node)
    }

    fn swap(&mut self, a: usize, b: usize) {
        self.nodes.swap(a, b);
        for at in [a, b] {
            self.positions[self.nodes[at].index()] = Some(at as u32);
        }
    }
}

impl Graph<'_> {
    /// Puts a node on the worklist; while parsing, on the list for the first IGVN.
    pub fn enqueue(&mut self, node: Node) {
        self.enqueue_for(node, NONE);
    }

    /// `enqueue`, naming the node whose change calls for it.
    #[inline(always)]
    pub fn enqueue_for(&mut self, node: Node, cause: Node) {
        if !self.is_queued(node) {
            self.enqueue_anew(node, cause);
        }
    }

    fn enqueue_anew(&mut self, node: Node, cause: Node) {
        if node != TOP && self.is_alive(node) {
            self.gvn.worklist.push(node);
            self.record_aside(Event::Enqueue { node: node.into(), cause: cause.some().map(Into::into) });
        }
    }

    pub fn is_queued(&self, node: Node) -> bool {
        self.gvn.worklist.positions[node.index()].is_some()
    }

    pub fn queued(&self) -> &[Node] {
        &self.gvn.worklist.nodes
    }

    pub fn dequeue(&mut self, node: Node) {
        if let Some(at) = self.gvn.worklist.remove(node) {
            self.record_aside(Event::Dequeue { node: node.into(), at });
        }
    }

    /// Takes the node that the user picked, or that a schedule has next, or else the one under the cursor.
    pub(super) fn next_queued(&mut self, steering: Option<&mut Steering>) -> Option<Node> {
        if let Some(node) = self.due_pick() {
            self.dequeue(node);
            self.because(|g| format!("{} is taken next.", g.title(node)));
            self.remark(&PICK, node, node);
            return Some(node);
        }
        let node = steering.and_then(|steering| steering.next(self)).or_else(|| self.gvn.worklist.advance())?;
        self.dequeue(node);
        Some(node)
    }

    fn due_pick(&mut self) -> Option<Node> {
        let picks = &self.options.picks;
        while let Some(pick) = picks.get(self.gvn.picks_done).filter(|pick| pick.after_step < self.step_count()) {
            self.gvn.picks_done += 1;
            if let Some(node) = self.node_numbered(pick.node).filter(|&node| self.is_queued(node)) {
                return Some(node);
            }
        }
        None
    }

    /// HotSpot's `os::next_random`.
    pub(crate) fn random(&mut self) -> u32 {
        self.gvn.random = (u64::from(self.gvn.random) * 16807 % 0x7fff_ffff) as u32;
        self.gvn.random
    }

    pub(super) fn shuffle_worklist(&mut self) {
        for a in (1..self.queued().len() as u32).rev() {
            let b = self.random() % (a + 1);
            self.gvn.worklist.swap(a as usize, b as usize);
            self.record_aside(Event::Shuffle { a, b });
        }
    }

    /// Takes a dying node out of the table and off the worklist.
    pub(crate) fn forget(&mut self, node: Node) {
        self.unhash(node);
        self.dequeue(node);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cursor_sweeps_and_the_last_entry_fills_the_hole() {
        let mut list = Worklist::default();
        list.admit(Node(9));
        for index in [1, 2, 3, 2, 4, 5] {
            list.push(Node(index));
        }
        let order: Vec<u32> = std::iter::from_fn(|| list.pop()).map(|node| node.0).collect();
        assert_eq!(order, [1, 2, 3, 5, 4]);
    }
}
