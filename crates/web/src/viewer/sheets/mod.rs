//! The views that a trace brings along: its trees, its blocks, a listing and tallies.

mod listing;
mod tallies;
mod trees;

use tidepool_trace::{Content, Mode, NodeId, Sheet, StepId, Trace};
use yew::prelude::*;

use super::Viewer;
use super::action::Action;
use super::canvas::Target;
use super::reel::Reel;
use crate::widgets::button;

/// The tabs. The default one shows whichever sheet the step wrote to.
pub fn modes(trace: &Trace) -> Vec<(Mode, &str)> {
    let sheets = trace.sheets.iter().map(|sheet| (Mode::Special(sheet.name.clone()), sheet.name.as_str()));
    [(Mode::Graph, "Follow step")].into_iter().chain(sheets).collect()
}

fn select(link: &html::Scope<Viewer>, node: NodeId, in_other: bool) -> Callback<MouseEvent> {
    link.callback(move |event: MouseEvent| {
        Action::Click(Some(Target::Node(node)), event.shift_key() || event.ctrl_key(), in_other)
    })
}

impl Viewer {
    #[inline(never)]
    pub(super) fn sheet_view(&self, reel: &Reel, sheet: &Sheet, in_other: bool) -> Html {
        match &sheet.content {
            Content::Trees => self.trees(reel, sheet, in_other),
            Content::Flow(_) => self.canvas(reel, in_other),
            Content::Listing(lines) => match lines.partition_point(|line| line.step <= reel.step) {
                0 => self.blank(sheet, lines.first().map(|line| line.step), in_other),
                count => self.listing(reel, sheet, &lines[..count], in_other),
            },
            Content::Tallies(tallies) => match tallies.partition_point(|tally| tally.step <= reel.step) {
                0 => self.blank(sheet, tallies.first().map(|tally| tally.step), in_other),
                count => self.tallies(reel, sheet, tallies, count - 1, in_other),
            },
        }
    }

    fn blank(&self, sheet: &Sheet, first: Option<StepId>, in_other: bool) -> Html {
        let way_out =
            first.filter(|_| !in_other).map(|step| button("", None, "Go to the first", self.act(Action::Go(step))));
        html! {
            <div class="empty">
                <h2>{ if first.is_some() { "Nothing here yet" } else { "Nothing here in this run" } }</h2>
                <p class="hint">{ &sheet.about }</p>
                { way_out }
            </div>
        }
    }
}
