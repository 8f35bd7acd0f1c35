//! The instructions that have been selected so far.

use std::ops::Range;

use tidepool_trace::query::Change;
use tidepool_trace::{Line, LineKind, Sheet};
use yew::prelude::*;

use super::super::list::List;
use super::{Reel, Viewer, select};

impl Viewer {
    pub(super) fn listing(&self, reel: &Reel, sheet: &Sheet, lines: &[Line], in_other: bool) -> Html {
        let old = match reel.view.since {
            _ if reel.with_moment(|moment| moment.is_at_rest()) => lines.len(),
            Some(since) => lines.partition_point(|line| line.step <= since),
            None => lines.partition_point(|line| line.step < reel.step),
        };
        let selected = reel.view.selected.last().and_then(|&node| lines.iter().position(|line| line.node == node));
        let row = selected.unwrap_or(lines.len() - 1);
        let current = Some((row, u64::from(reel.step.0) << 32 | row as u64));
        let (tape, marks, link, lines) = (reel.tape.clone(), reel.marks.clone(), self.link.clone(), lines.to_vec());
        let count = lines.len();
        let rows = move |range: Range<usize>| {
            let row = |at: usize| {
                let (line, trace) = (lines[at], &tape.trace);
                let (text, comment) = (trace.text(line.text), trace.text(line.comment));
                let class = marks.classes("dump-line", line.node, (at >= old).then_some(Change::Added));
                let body = match line.kind {
                    LineKind::Heading => html! { <b class="control">{ format!("; {text}") }</b> },
                    LineKind::Label => html! { <b class="data">{ text }</b> },
                    LineKind::Code if text.is_empty() => html! { <i>{ format!("    {comment}") }</i> },
                    LineKind::Code => html! { format!("    {text}") },
                };
                html! {
                    <div {class} onclick={select(&link, line.node, in_other)}>
                        <span class="text"><i>{ if at >= old { "+ " } else { "  " } }</i>{ body }</span>
                        if !text.is_empty() && !comment.is_empty() { <i>{ format!("# {comment}") }</i> }
                    </div>
                }
            };
            range.map(row).collect::<Html>()
        };
        html! { <List key={sheet.name.as_str()} class="dump log" label="Instructions" {count} {rows} {current} /> }
    }
}
