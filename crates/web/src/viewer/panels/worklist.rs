//! The worklist, next node first, with why each node is on it. The user may pick another node to go next.

use std::collections::BTreeSet;
use std::ops::Range;

use tidepool_trace::{Event, NodeId, StepId, Trace};
use yew::prelude::*;

use super::Links;
use crate::icons;
use crate::viewer::list::List;
use crate::viewer::{Props, Viewer};
use crate::widgets::count;

impl Viewer {
    #[inline(never)]
    pub(super) fn worklist(&self, props: &Props) -> Html {
        let links = self.links();
        let queue = in_order_taken(&links.tape.trace, links.step, &links.tape.diff().after.worklist);
        let waiting = queue.len();
        if waiting == 0 {
            let advice = "The worklist is empty after this step. It holds the nodes that may improve because a neighbour \
                          changed, so look during an iterative GVN phase.";
            return html! { <p class="hint panel-head">{ advice }</p> };
        }
        let (view, on_pick) = (self.reel.view.clone(), props.on_pick.clone());
        let selected = queue.iter().position(|node| view.selected.contains(node));
        let current = selected.map(|row| (row, u64::from(links.step.0) << 32 | u64::from(queue[row].0)));
        let rows = move |range: Range<usize>| {
            let row = |&node| row(&links, node, view.selected.contains(&node), on_pick.as_ref());
            queue[range].iter().map(row).collect::<Html>()
        };
        html! {
            <>
                <p class="hint panel-head">{ format!("{} waiting, next first, and the step that queued each", count(waiting as u64, "node")) }</p>
                <List key="worklist" class="entries worklist" label="Worklist" count={waiting} {rows} {current} />
            </>
        }
    }
}

/// A cursor sweeps the list while entries move about in it, so only the rest of the run tells which comes next.
fn in_order_taken(trace: &Trace, step: StepId, worklist: &[NodeId]) -> Vec<NodeId> {
    let mut left: BTreeSet<NodeId> = worklist.iter().copied().collect();
    let taken = trace.events[trace.step(step).events_end as usize..].iter().filter_map(|event| match *event {
        Event::Dequeue { node, .. } => left.take(&node),
        _ => None,
    });
    let taken: Vec<NodeId> = taken.take(worklist.len()).collect();
    taken.into_iter().chain(left).collect()
}

fn row(links: &Links, node: NodeId, is_selected: bool, on_pick: Option<&Callback<(StepId, NodeId)>>) -> Html {
    let (tape, trace, now) = (&links.tape, &links.tape.trace, links.step);
    let queued = tape.history.queued(trace, node, now);
    let why = queued.map(|(step, cause)| match cause {
        Some(cause) if cause != node => format!("{} changed", tape.name(cause, step)),
        _ if tape.history.life(trace, node).is_some_and(|life| life.born == step) => "it is new".to_owned(),
        _ => format!("by {}", trace.rule_of(step).name),
    });
    let pick = on_pick.map(|on_pick| {
        let label = format!("Run {} next", tape.name(node, now));
        html! {
            <button type="button" class="pick" title={label.clone()} aria-label={label} onclick={on_pick.reform(move |_| (now, node))}>
                { icons::PLAY.html() }
            </button>
        }
    });
    html! {
        <div class={classes!(is_selected.then_some("selected"))}>
            { pick }{ links.node(node) }<span class="grow" title={why.clone()}>{ why }</span>{ queued.map(|(step, _)| links.step(step)) }
        </div>
    }
}
