//! What sets nodes apart in a picture without moving them.

use std::collections::{BTreeMap, BTreeSet};

use tidepool_trace::query::Change;
use tidepool_trace::{Colour, NodeId};

use crate::{Moment, change_name};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Marks {
    pub selected: BTreeSet<NodeId>,
    pub blamed: BTreeSet<NodeId>,
    pub colours: BTreeMap<NodeId, Colour>,
    /// Nodes that come from the source that the user points at.
    pub from_source: BTreeSet<NodeId>,
    /// What each node evaluated to.
    pub values: BTreeMap<NodeId, String>,
}

impl Marks {
    pub fn new(moment: &Moment) -> Marks {
        Marks {
            selected: moment.view.selected.iter().copied().collect(),
            blamed: moment.blamed().iter().copied().collect(),
            colours: moment.history.follow(moment.view.colours.iter().copied(), moment.step),
            ..Marks::default()
        }
    }

    /// The CSS classes of whatever stands for the node, after `base`.
    pub fn classes(&self, base: &str, node: NodeId, change: Option<Change>) -> String {
        let flags = [(&self.selected, "selected"), (&self.blamed, "blamed"), (&self.from_source, "from-source")];
        let colour = self.colours.get(&node).into_iter().flat_map(|colour| ["painted", colour.name()]);
        let marks = flags.into_iter().filter(|(nodes, _)| nodes.contains(&node)).map(|(_, name)| name);
        marks.chain(colour).chain(change.map(change_name)).fold(base.to_owned(), |classes, name| classes + " " + name)
    }
}
