//! The views that are text: `Node::dump` lines, and the loop tree.

use std::ops::Range;

use tidepool_layout::{LoopRow, category_name};
use tidepool_trace::NodeId;
use tidepool_trace::query::{Change, Graph};
use yew::prelude::*;

use super::Viewer;
use super::action::Action;
use super::canvas::Target;
use super::list::List;
use super::reel::Reel;
use super::stage::vacancy;
use crate::widgets::count;

/// The living nodes in scope, as the VM would print them.
pub fn plain(reel: &Reel) -> String {
    let diff = reel.tape.diff();
    if reel.sheet().is_some() {
        return reel.tape.trace.sheets_as_text(&diff.after, reel.step).join("\n") + "\n";
    }
    if reel.view.mode == tidepool_trace::Mode::Code {
        return reel.code().text();
    }
    let graph = Graph::new(&reel.tape.trace, &diff.after);
    reel.with_moment(|moment| moment.dump_lines())
        .into_iter()
        .filter(|line| line.1 != Some(Change::Removed))
        .map(|line| graph.dump(line.0) + "\n")
        .collect()
}

impl Viewer {
    #[inline(never)]
    pub(super) fn dump_view(&self, reel: &Reel, in_other: bool) -> Html {
        let lines = reel.with_moment(|moment| moment.dump_lines());
        let lead = reel.view.selected.last().copied().or(reel.tape.trace.step(reel.step).subject);
        let current = lines.iter().position(|line| Some(line.0) == lead).or(lines.iter().position(|it| it.1.is_some()));
        let current = current.map(|row| (row, u64::from(reel.step.0) << 32 | u64::from(lines[row].0.0)));
        let (tape, marks, link, count) = (reel.tape.clone(), reel.marks.clone(), self.link.clone(), lines.len());
        let rows = move |range: Range<usize>| {
            let diff = tape.diff();
            let graphs = [&diff.after, &diff.before].map(|state| Graph::new(&tape.trace, state));
            let row = |&(node, change): &(NodeId, Option<Change>)| {
                let graph = &graphs[usize::from(change == Some(Change::Removed))];
                let line = graph.dump(node);
                let (name, rest) = line.split_at(line.find("  === ").unwrap_or(0));
                let (edges, detail) = rest.split_at(rest.find("]]").map_or(0, |at| at + 2));
                let retyped =
                    diff.change(node) == Some(Change::Changed) && graphs[0].face(node).ty != graphs[1].face(node).ty;
                let sign = change.map_or(" ", |change| if change == Change::Removed { "−" } else { "+" });
                let onclick = link.callback(move |event: MouseEvent| {
                    Action::Click(Some(Target::Node(node)), event.shift_key() || event.ctrl_key(), in_other)
                });
                html! {
                    <div class={marks.classes("dump-line", node, change)} {onclick}>
                        { sign }<b class={category_name(graph.face(node).category)}>{ name }</b>{ edges }
                        { marks.values.get(&node).map(|value| html! { <mark>{ format!(" = {value} ") }</mark> }) }
                        { retyped.then(|| format!(" Type:{} ", tape.trace.text(graph.face(node).ty))) }
                        <i>{ detail }</i>
                    </div>
                }
            };
            lines[range].iter().map(row).collect::<Html>()
        };
        html! { <List class="dump" label="Nodes as text" {count} {rows} {current} /> }
    }

    #[inline(never)]
    pub(super) fn loop_view(&self, reel: &Reel, in_other: bool) -> Html {
        let diff = reel.tape.diff();
        let graph = Graph::new(&reel.tape.trace, &diff.after);
        let loops = reel.with_moment(|moment| moment.loop_tree());
        if loops.is_empty() {
            return vacancy("No loops at this step", "Step back to see any that were unrolled or removed.", None);
        }
        let row = |LoopRow { head, depth, nodes }| {
            let (trace, face) = (graph.trace, graph.face(head));
            let place = trace.nodes[head.index()].position.map(|it| format!(", line {}", it.line)).unwrap_or_default();
            html! {
                <li class={reel.marks.classes("loop", head, diff.change(head))}
                    style={format!("margin-left:{}em", 2 * (depth - 1))}>
                    <button type="button" class="link" onclick={self.act(Action::Click(Some(Target::Node(head)), false, in_other))}>
                        { trace.name_of(face) }
                    </button>
                    <b>{ trace.text(face.label) }</b>
                    <span class="grow">{ format!("depth {depth}, {}{place}", count(nodes.len() as u64, "node")) }</span>
                    if !in_other {
                        { crate::widgets::button("", None, "Extract", self.act(Action::Extract(nodes.clone()))) }
                    }
                    <code>{ graph.dump_tail(head) }</code>
                </li>
            }
        };
        html! { <ul class="loop-tree" aria-label="Loop tree" tabindex="0">{ for loops.into_iter().map(row) }</ul> }
    }
}
