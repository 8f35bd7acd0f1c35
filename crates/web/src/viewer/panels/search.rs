//! Search across all steps, and `dump_bfs` queries on the current one.

use std::ops::Range;
use std::rc::Rc;

use tidepool_trace::query::{Graph, Hit, Walk, search};
use tidepool_trace::{NodeId, StepId, Trace};
use yew::prelude::*;

use super::Links;
use crate::viewer::Viewer;
use crate::viewer::action::Action;
use crate::viewer::list::List;
use crate::widgets::{button, count, value_of};

#[derive(Clone, Copy, PartialEq)]
pub enum QueryField {
    Words,
    Start,
    Distance,
    Target,
    Options,
}

/// What the user has typed, by `QueryField`, and what the words found.
#[derive(Default)]
pub struct Query {
    texts: [String; 5],
    hits: Rc<Vec<Hit>>,
}

const DEFAULT_DISTANCE: u32 = 2;

impl Query {
    pub fn set(&mut self, field: QueryField, text: String, trace: &Trace) {
        self.texts[field as usize] = text;
        if field == QueryField::Words {
            self.ask_again(trace);
        }
    }

    pub fn ask_again(&mut self, trace: &Trace) {
        self.hits = Rc::new(search(trace, self.text(QueryField::Words)));
    }

    fn text(&self, field: QueryField) -> &str {
        self.texts[field as usize].trim()
    }

    fn walk(&self, graph: &Graph, selected: Option<NodeId>) -> Result<Vec<(u32, NodeId)>, String> {
        let node = |field| match self.text(field) {
            "" => Ok(None),
            text => text
                .parse()
                .ok()
                .and_then(|number| graph.numbered(number))
                .map(Some)
                .ok_or(format!("No node has the number {text} at this step.")),
        };
        let start = node(QueryField::Start)?.or(selected).ok_or("Select a node, or type its number, to start from.")?;
        let target = node(QueryField::Target)?;
        let distance = match self.text(QueryField::Distance) {
            "" => {
                if target.is_some() {
                    u32::MAX / 2
                } else {
                    DEFAULT_DISTANCE
                }
            }
            text => text.parse::<u16>().map_err(|_| "The distance is a number of edges, such as 3.")?.into(),
        };
        let walk = self.text(QueryField::Options).parse::<Walk>().map_err(|error| error.to_string())?;
        Some(walk.run(graph, start, distance, target))
            .filter(|found| !found.is_empty())
            .ok_or("No path. Try a longer distance, or - to follow users.".to_owned())
    }
}

impl Viewer {
    fn oninput(&self, field: QueryField) -> Callback<InputEvent> {
        self.link.callback(move |event: InputEvent| Action::Ask(field, value_of(&event)))
    }

    #[inline(never)]
    pub(super) fn search(&self) -> Html {
        let (hits, links) = (self.query.hits.clone(), self.links());
        let alive = |hit: &Hit| match *hit {
            Hit::Node(node, _) => Some(node).filter(|&node| self.reel.tape.diff().after.node(node).alive),
            _ => None,
        };
        let here: Vec<NodeId> = hits.iter().filter_map(alive).collect();
        let first = here
            .first()
            .map(|&node| Action::Visit(node, links.step))
            .or(hits.first().map(|&hit| action_of(hit, links.step)));
        let onkeydown = self.link.batch_callback(move |event: KeyboardEvent| {
            if matches!(event.key().as_str(), "Enter" | "Escape") {
                // Hands the keys back to the viewer.
                _ = event.target_unchecked_into::<web_sys::HtmlElement>().blur();
                event.prevent_default();
            }
            first.clone().filter(|_| event.key() == "Enter")
        });
        let found = hits.len();
        let summary = match (self.query.text(QueryField::Words), found) {
            ("", _) => "Finds nodes, rules and phases in every step. Narrow a word with kind=, type=, rule= or line=."
                .to_owned(),
            (_, 0) => "Nothing matches in any step. Try a node's number, a kind, or part of a rule's name.".to_owned(),
            _ => count(found as u64, "result"),
        };
        let rows = move |range: Range<usize>| hits[range].iter().map(|&hit| hit_row(&links, hit)).collect::<Html>();
        html! {
            <>
                <div class="panel-head">
                    <input ref={&self.field} type="search" class="field code" aria-label="Search all steps" placeholder="Number, kind or rule"
                        spellcheck="false" value={self.query.texts[0].clone()} oninput={self.oninput(QueryField::Words)} {onkeydown} />
                    <div class="row">
                        <p class="hint grow" role="status">{ summary }</p>
                        if here.len() > 1 { { button("quiet", None, &format!("Select the {} here", here.len()), self.act(Action::Select(here))) } }
                    </div>
                </div>
                <List key="search" class="entries" label="Results" count={found} {rows} />
            </>
        }
    }

    #[inline(never)]
    pub(super) fn paths(&self) -> Html {
        let diff = self.reel.tape.diff();
        let graph = Graph::new(&self.reel.run.trace, &diff.after);
        let selected = self.reel.view.selected.last().copied().filter(|&node| graph.is_alive(node));
        let field = |field: QueryField, label: &'static str, placeholder: String| {
            html! {
                <label>{ label }
                    <input ref={if field == QueryField::Start { self.field.clone() } else { NodeRef::default() }} class="field code" spellcheck="false" {placeholder} value={self.query.texts[field as usize].clone()} oninput={self.oninput(field)} />
                </label>
            }
        };
        let usual_distance = if self.query.text(QueryField::Target).is_empty() {
            DEFAULT_DISTANCE.to_string()
        } else {
            "any".to_owned()
        };
        let (found, problem) = self
            .query
            .walk(&graph, selected)
            .map_or_else(|problem| (Vec::new(), problem), |found| (found, String::new()));
        let (links, nodes): (Links, Vec<NodeId>) = (self.links(), found.iter().map(|&(_, node)| node).collect());
        let rows = move |range: Range<usize>| {
            found[range]
                .iter()
                .map(|&(far, node)| html! { <div><small>{ far }</small>{ links.node(node) }</div> })
                .collect::<Html>()
        };
        html! {
            <>
                <div class="panel-head">
                    <div class="walk">
                        { field(QueryField::Start, "From", selected.map(|node| graph.face(node).number.to_string()).unwrap_or_default()) }
                        { field(QueryField::Distance, "Distance", usual_distance) }
                        { field(QueryField::Target, "To", String::new()) }
                        { field(QueryField::Options, "Options", "+".to_owned()) }
                    </div>
                    <p class="hint">
                        { "As for dump_bfs: + inputs, - users; c d m x o walk control, data, memory, mixed, other; capitals stop there; A all paths." }
                    </p>
                    if problem.is_empty() {
                        <div class="row">
                            <span class="grow">{ count(nodes.len() as u64, "node") }</span>
                            { button("", None, "Select", self.act(Action::Select(nodes.clone()))) }
                            { button("", None, "Show only these", self.act(Action::Extract(nodes.clone()))) }
                        </div>
                    } else {
                        <p role="status">{ problem }</p>
                    }
                </div>
                <List key="paths" class="entries" label="Nodes by distance" count={nodes.len()} {rows} />
            </>
        }
    }
}

fn action_of(hit: Hit, now: StepId) -> Action {
    match hit {
        Hit::Node(node, matched) => Action::Visit(node, now.max(matched)),
        Hit::Step(step) => Action::Go(step),
        Hit::Phase(phase) => Action::GoToPhase(phase),
    }
}

fn hit_row(links: &Links, hit: Hit) -> Html {
    let (tape, trace) = (&links.tape, &links.tape.trace);
    let (text, note) = match hit {
        Hit::Node(node, matched) => {
            let note = match tape.history.life(trace, node).map(|life| (life.born.0, life.died)) {
                Some((born, Some(died))) => format!("steps {born} to {}", died.0),
                life => format!("from step {}", life.map_or(0, |life| life.0)),
            };
            (tape.name(node, matched), note)
        }
        Hit::Step(step) => (trace.rule_of(step).name.clone(), format!("step {}, {}", step.0, tape.plot(step))),
        Hit::Phase(phase) => (trace.phases[phase].name.clone(), "phase".to_owned()),
    };
    let class = classes!(if matches!(hit, Hit::Node(..)) { "node-link" } else { "link" });
    html! { <div>{ links.button(class, text, None, action_of(hit, links.step)) }<span class="grow" title={note.clone()}>{ note }</span></div> }
}
