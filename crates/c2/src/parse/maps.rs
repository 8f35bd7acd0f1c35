//! The trace that C2's maps leave on the first worklist.
//!
//! C2 keeps the parser's state in nodes, and queues each copy. They are all useless once parsing ends, and the last
//! entry of the list fills each hole. That brings late nodes to the front, which decides races between rules.

use crate::ir::{Graph, Node};

/// How long the worklist was each time that C2 would have queued a map.
#[derive(Default)]
pub struct Maps(Vec<usize>);

impl Maps {
    pub fn note(&mut self, g: &Graph, count: usize) {
        self.0.extend(std::iter::repeat_n(g.queued().len(), count));
    }

    /// Leaves the useful nodes queued, in the order that C2 would have.
    pub fn reorder_worklist(self, g: &mut Graph) {
        let (useful, queued) = (g.useful_nodes(), g.queued().to_vec());
        let mut maps = self.0.into_iter().peekable();
        let mut entries: Vec<Option<Node>> = Vec::new();
        for (position, &node) in queued.iter().enumerate() {
            entries.extend(std::iter::from_fn(|| maps.next_if(|&at| at <= position).map(|_| None)));
            entries.push(Some(node).filter(|node| useful[node.index()]));
        }
        queued.into_iter().rev().for_each(|node| g.dequeue(node));
        let mut position = 0;
        while let Some(&entry) = entries.get(position) {
            match entry {
                Some(node) => {
                    g.enqueue(node);
                    position += 1;
                }
                None => drop(entries.swap_remove(position)),
            }
        }
    }
}
