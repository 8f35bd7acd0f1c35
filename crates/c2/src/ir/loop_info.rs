//! What the loop passes remember on a loop's head.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LoopKind {
    #[default]
    Normal,
    Pre,
    Main,
    Post,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct LoopInfo {
    pub kind: LoopKind,
    pub inner: bool,
}

impl LoopInfo {
    /// What `Node::dump` prints of the head.
    pub fn text(&self) -> String {
        let kind = ["", "pre", "main", "post"][self.kind as usize];
        format!("{}{kind}", if self.inner { "inner " } else { "" })
    }
}
