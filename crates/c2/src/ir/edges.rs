//! All lists of edges in one array, so that a graph is cheap to grow, to copy and to drop.

use super::{NONE, Node};

/// Where one list is in the array.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct List {
    start: u32,
    len: u32,
    room: u32,
}

#[derive(Clone, Default)]
pub(super) struct Edges(Vec<Node>);

pub(crate) fn roomy<T: Clone>(items: &[T]) -> Vec<T> {
    let mut copy = Vec::with_capacity(3 * items.len());
    copy.extend_from_slice(items);
    copy
}

/// A constant or the frame pointer may have thousands of users. Their list is searched a chunk at a time, with no branch
/// within a chunk, which the host does in vector registers.
#[inline]
fn last_position(nodes: &[Node], node: Node) -> Option<usize> {
    const CHUNK: usize = 32;
    let lacks_it = |chunk: &&[Node; CHUNK]| !chunk.iter().fold(false, |found, &it| found | (it == node));
    let skipped = nodes.as_rchunks().1.iter().rev().take_while(lacks_it).count();
    nodes[..nodes.len() - skipped * CHUNK].iter().rposition(|&it| it == node)
}

impl Edges {
    pub fn with_room(&self) -> Edges {
        Edges(roomy(&self.0))
    }

    #[inline]
    pub fn get(&self, list: List) -> &[Node] {
        &self.0[list.start as usize..][..list.len as usize]
    }

    #[inline]
    pub fn at(&self, list: List, index: usize) -> Node {
        if index < list.len as usize { self.0[list.start as usize + index] } else { NONE }
    }

    #[inline]
    pub fn get_mut(&mut self, list: List) -> &mut [Node] {
        &mut self.0[list.start as usize..][..list.len as usize]
    }

    pub fn add(&mut self, nodes: &[Node]) -> List {
        let start = self.0.len() as u32;
        self.0.extend_from_slice(nodes);
        List { start, len: nodes.len() as u32, room: nodes.len() as u32 }
    }

    pub fn copy(&mut self, list: List) -> List {
        let start = self.0.len() as u32;
        self.0.extend_from_within(list.start as usize..(list.start + list.len) as usize);
        List { start, len: list.len, room: list.len }
    }

    /// A list that outgrows its room moves to the end. Room doubles, so what is left behind is less than what is used.
    #[inline(always)]
    pub fn push(&mut self, list: &mut List, node: Node) {
        if list.len == list.room {
            self.grow(list);
        }
        self.0[(list.start + list.len) as usize] = node;
        list.len += 1;
    }

    #[inline(never)]
    fn grow(&mut self, list: &mut List) {
        *list = List { room: (2 * list.len).max(4), ..self.copy(*list) };
        self.0.resize((list.start + list.room) as usize, NONE);
    }

    pub fn resize(&mut self, list: &mut List, len: usize) {
        list.len = list.len.min(len as u32);
        while (list.len as usize) < len {
            self.push(list, NONE);
        }
    }

    /// Removes the last entry that is `node`, and fills the hole from the end. Tells whether there was one.
    #[inline]
    pub fn remove(&mut self, list: &mut List, node: Node) -> bool {
        let nodes = self.get_mut(*list);
        let Some(at) = last_position(nodes, node) else { return false };
        nodes[at] = nodes[nodes.len() - 1];
        list.len -= 1;
        true
    }
}
