//! The column beside the picture: the steps, and below them the inspector, worklist, search and paths.

mod inspector;
mod search;
mod steps;
mod story;
mod worklist;

use tidepool_layout::category_name;
use tidepool_trace::{NodeId, StepId};
use yew::prelude::*;

pub use self::search::{Query, QueryField};
use super::action::Action;
use super::reel::Tape;
use super::{Props, Viewer};
use crate::widgets::grouped;

#[derive(Clone, Copy, PartialEq)]
pub enum Panel {
    Inspector,
    Worklist,
    Search,
    Paths,
}

const PANELS: [(Panel, &str); 4] =
    [(Panel::Inspector, "Inspect"), (Panel::Worklist, "Worklist"), (Panel::Search, "Search"), (Panel::Paths, "Paths")];

impl Viewer {
    pub(super) fn panels(&self, props: &Props) -> Html {
        let body = match self.panel {
            Panel::Inspector => self.inspector(props),
            Panel::Worklist => self.worklist(props),
            Panel::Search => self.search(),
            Panel::Paths => self.paths(),
        };
        let tab = |(panel, label)| self.toggle(label, self.panel == panel, Action::Open(panel));
        let applies = |&(panel, _): &(Panel, &str)| {
            panel != Panel::Worklist || panel == self.panel || self.reel.tape.has_worklist
        };
        html! {
            <div class="viewer-panels">
                <div class="tab-row" role="group" aria-label="Panel">{ for PANELS.into_iter().filter(applies).map(tab) }</div>
                { body }
            </div>
        }
    }

    fn links(&self) -> Links {
        Links { tape: self.reel.tape.clone(), link: self.link.clone(), step: self.reel.step }
    }
}

/// Makes the links to nodes and steps that all panels use.
#[derive(Clone)]
struct Links {
    tape: std::rc::Rc<Tape>,
    link: html::Scope<Viewer>,
    step: StepId,
}

impl Links {
    fn button(&self, class: Classes, text: String, title: Option<String>, action: Action) -> Html {
        let onclick = self.link.callback(move |_| action.clone());
        html! { <button type="button" {class} {title} {onclick}>{ text }</button> }
    }

    fn node(&self, node: NodeId) -> Html {
        self.node_at(node, self.step)
    }

    /// Leads to the node at the step nearest to `step` where it exists.
    fn node_at(&self, node: NodeId, step: StepId) -> Html {
        let trace = &self.tape.trace;
        let Some(face) = self.tape.history.face(trace, node, step) else { return Html::default() };
        let text = format!("{} {}", trace.name_of(face), trace.text(face.label)).trim_end().to_owned();
        self.button(classes!("node-link", category_name(face.category)), text, None, Action::Visit(node, step))
    }

    fn step(&self, step: StepId) -> Html {
        let title = format!("Go to step {}: {}", step.0, self.tape.trace.rule_of(step).name);
        self.button(classes!("step-link"), grouped(u64::from(step.0)), Some(title), Action::Go(step))
    }
}
