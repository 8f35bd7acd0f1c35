//! The bytecode of the compiled method and of those inlined into it, linked to the source and the nodes.

use std::fmt::Write;
use std::rc::Rc;

use tidepool_protocol::{Instruction, Listing, Outcome};
use web_sys::{Element, ScrollIntoViewOptions, ScrollLogicalPosition};
use yew::prelude::*;

use super::App;
use crate::viewer::SourceSpot;
use crate::widgets::grouped;

impl App {
    #[inline(never)]
    pub(super) fn bytecode(&self) -> Html {
        let Some(shown) = &self.shown else {
            return html! { <p class="hint">{ "The bytecode shows here once the source compiles." }</p> };
        };
        let caret = self.source_focus.as_ref().filter(|spot| spot.bci.is_none()).map(|spot| spot.line);
        let on_point = self.on(|app, spot| app.source_focus = spot);
        html! { <Bytecode outcome={shown.outcome.clone()} spots={self.spots.clone()} {caret} {on_point} /> }
    }
}

#[derive(Properties)]
struct Props {
    outcome: Rc<Outcome>,
    /// Where the step or the selection comes from.
    spots: Vec<SourceSpot>,
    /// The editor's line.
    caret: Option<u32>,
    on_point: Callback<Option<SourceSpot>>,
}

/// The callback always does the same, and a long listing should not be redrawn for it.
impl PartialEq for Props {
    fn eq(&self, other: &Props) -> bool {
        Rc::ptr_eq(&self.outcome, &other.outcome) && self.spots == other.spots && self.caret == other.caret
    }
}

#[component]
fn Bytecode(props: &Props) -> Html {
    let node = use_node_ref();
    use_effect_with((node.clone(), props.spots.clone(), props.caret), |(node, _, caret)| {
        let marked = if caret.is_some() { ".at-caret" } else { ".at-step" };
        if let Some(row) = node.cast::<Element>().and_then(|listings| listings.query_selector(marked).ok()?) {
            let options = ScrollIntoViewOptions::new();
            options.set_block(ScrollLogicalPosition::Nearest);
            row.scroll_into_view_with_scroll_into_view_options(&options);
        }
    });
    html! {
        <div ref={node} class="stack" onpointerleave={props.on_point.reform(|_| None)}>
            for listing in &props.outcome.bytecode {
                <h3>{ &listing.method }</h3>
                <div class="instructions">
                    { for (0..listing.instructions.len()).map(|index| row(props, listing, index)) }
                </div>
            }
        </div>
    }
}

fn row(props: &Props, listing: &Listing, index: usize) -> Html {
    let instruction @ Instruction { bci, line, .. } = &listing.instructions[index];
    let spot = SourceSpot { method: Some(listing.method.clone()), line: *line, bci: Some(*bci as i32) };
    let at_step = props.spots.iter().any(|other| other.method == spot.method && other.bci == spot.bci);
    let starts_line = *line > 0 && index.checked_sub(1).is_none_or(|above| listing.instructions[above].line != *line);
    html! {
        <div class={classes!(at_step.then_some("at-step"), (props.caret == Some(*line)).then_some("at-caret"))}
            onpointerenter={props.on_point.reform(move |_| Some(spot.clone()))}>
            <span>{ starts_line.then(|| format!("line {line}")) }</span>
            <span>{ format!("{bci:>3}:") }</span>
            <span>{ with_profile(&props.outcome, instruction) }</span>
        </div>
    }
}

fn with_profile(outcome: &Outcome, instruction: &Instruction) -> String {
    let mut text = instruction.text.clone();
    let line = outcome.profile.binary_search_by_key(&instruction.line, |profile| profile.line).ok();
    let mut branches = line.into_iter().flat_map(|line| &outcome.profile[line].branches);
    if let Some(branch) = branches.find(|branch| branch.bci == instruction.bci) {
        _ = write!(text, "  // taken {} of {}", grouped(branch.taken), grouped(branch.taken + branch.not_taken));
    }
    text
}
