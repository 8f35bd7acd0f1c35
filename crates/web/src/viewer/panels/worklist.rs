//! The worklist, next node first, with why each node is on it.

use std::ops::Range;

use tidepool_trace::NodeId;
use yew::prelude::*;

use super::Links;
use crate::viewer::Viewer;
use crate::viewer::list::List;
use crate::widgets::count;

impl Viewer {
    pub(super) fn worklist(&self) -> Html {
        let queue: Vec<NodeId> = self.reel.tape.diff().after.worklist.iter().rev().copied().collect();
        let (links, waiting) = (self.links(), queue.len());
        if waiting == 0 {
            let advice = "The worklist is empty after this step. It holds the nodes that may improve because a neighbour \
                          changed, so look during an iterative GVN phase.";
            return html! { <p class="hint panel-head">{ advice }</p> };
        }
        let rows = move |range: Range<usize>| queue[range].iter().map(|&node| row(&links, node)).collect::<Html>();
        html! {
            <>
                <p class="hint panel-head">{ format!("{} waiting, next first, and the step that queued each", count(waiting as u64, "node")) }</p>
                <List key="worklist" class="entries" label="Worklist" count={waiting} {rows} />
            </>
        }
    }
}

fn row(links: &Links, node: NodeId) -> Html {
    let (tape, trace) = (&links.tape, &links.tape.trace);
    let queued = tape.history.queued(trace, node, links.step);
    let why = queued.map(|(step, cause)| match cause {
        Some(cause) if cause != node => format!("{} changed", tape.name(cause, step)),
        _ if tape.history.life(trace, node).is_some_and(|life| life.born == step) => "it is new".to_owned(),
        _ => format!("by {}", trace.rule_of(step).name),
    });
    html! {
        <div>{ links.node(node) }<span class="grow" title={why.clone()}>{ why }</span>{ queued.map(|(step, _)| links.step(step)) }</div>
    }
}
