//! The trees as a compilation log prints them.

use std::ops::Range;

use tidepool_trace::Sheet;
use tidepool_trace::query::{Change, TreeLine, forest_changes};
use yew::prelude::*;

use super::super::list::List;
use super::{Reel, Viewer, select};

type Row = (TreeLine, Option<Change>);

/// The line to keep in sight: where the selected node is evaluated, or else what the step did.
fn lead(reel: &Reel, lines: &[Row]) -> Option<usize> {
    let home = |node| lines.iter().position(|(line, _)| line.node == node && !line.repeats);
    let subject = reel.tape.trace.step(reel.step).subject;
    let is_marked = |(line, change): &Row| change.is_some() && Some(line.node) == subject;
    (reel.view.selected.last().and_then(|&node| home(node)))
        .or_else(|| lines.iter().position(is_marked))
        .or_else(|| subject.and_then(home))
        .or_else(|| lines.iter().position(|(_, change)| change.is_some()))
}

impl Viewer {
    pub(super) fn trees(&self, reel: &Reel, sheet: &Sheet, in_other: bool) -> Html {
        let mut lines = forest_changes(&reel.tape.diff());
        lines.retain(|(_, change)| !reel.view.filters.no_removed || *change != Some(Change::Removed));
        let current =
            lead(reel, &lines).map(|row| (row, u64::from(reel.step.0) << 32 | u64::from(lines[row].0.node.0)));
        let (tape, marks, link, count) = (reel.tape.clone(), reel.marks.clone(), self.link.clone(), lines.len());
        let rows = move |range: Range<usize>| {
            let diff = tape.diff();
            let row = |&(line, change): &Row| {
                let state = if change == Some(Change::Removed) { &diff.before } else { &diff.after };
                let [name, opcode, operands, margin] = line.columns(&tape.trace, state);
                let (indent, opcode) = opcode.split_at(opcode.len() - opcode.trim_start().len());
                let sign = change.map_or(" ", |change| ["+", "~", "−"][change as usize]);
                let class = classes!(marks.classes("dump-line", line.node, change), line.loose.then_some("loose"));
                html! {
                    <div {class} data-node={line.node.0.to_string()} onclick={select(&link, line.node, in_other)}>
                        <span class="text">
                            <i>{ format!("{sign} {name:<7}{indent}") }</i>
                            if line.repeats {
                                <button type="button" class="link" title={format!("Go to where {name} is evaluated")}>{ opcode }</button>
                            } else {
                                <b class={if line.under.is_none() && !line.loose { "control" } else { "data" }}>{ opcode }</b>
                            }
                            { format!(" {operands}") }
                            { marks.values.get(&line.node).map(|value| html! { <mark>{ format!(" = {value} ") }</mark> }) }
                            if line.loose && line.under.is_none() { <i>{ "  (in no tree yet)" }</i> }
                        </span>
                        <i>{ margin }</i>
                    </div>
                }
            };
            lines[range].iter().map(row).collect::<Html>()
        };
        html! { <List key={sheet.name.as_str()} class="dump log" label="Trees" {count} {rows} {current} /> }
    }
}
