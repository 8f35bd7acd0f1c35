//! The middle of the viewer: the caption and the picture, or two of each side by side.

use tidepool_layout::change_name;
use tidepool_trace::query::Change;
use tidepool_trace::{Colour, Mode, Scope};
use yew::prelude::*;

use super::action::Action;
use super::canvas::{Canvas, Gesture};
use super::reel::Reel;
use super::{Props, Viewer};
use crate::widgets::{button, count, grouped, with_code};

/// Stands where a view has nothing to show, and says what to do about it.
pub fn vacancy(title: &'static str, advice: &'static str, way_out: Option<Html>) -> Html {
    html! { <div class="empty"><h2>{ title }</h2><p class="hint">{ advice }</p>{ way_out }</div> }
}

impl Viewer {
    pub(super) fn stage(&self, props: &Props) -> Html {
        let other = props.view.compare.then(|| match &self.other {
            Some(other) => self.side(props, other, true),
            None if props.aligned => vacancy("Compiling the source…", "The model's graph will stand here.", None),
            None => vacancy("Compiling the other run…", "It will stand here.", None),
        });
        html! {
            <div class="viewer-stage">
                { (self.other.is_some() && !self.aligned).then(|| self.parting_note()) }
                <div class="sides">{ self.side(props, &self.reel, false) }{ other }</div>
                <div class="overlay">
                    { (!props.bare).then(|| self.selection_bar(props)) }
                    <div class="remark" role="status">{ &self.remark }</div>
                </div>
            </div>
        }
    }

    fn parting_note(&self) -> Html {
        let note = match self.parting {
            None => html! { "The two runs do the same thing at every step." },
            Some(parting) if parting == self.reel.step => {
                html! { <b>{ "This is the first step at which the runs part." }</b> }
            }
            Some(parting) => html! {
                <>
                    { if self.reel.step < parting { "The runs are alike so far. " } else { "The runs have parted; steps are paired by phase. " } }
                    <button type="button" class="link" onclick={self.act(Action::Go(parting))}>
                        { format!("They part at step {}", grouped(u64::from(parting.0))) }
                    </button>
                </>
            },
        };
        html! { <p class="parting">{ note }</p> }
    }

    fn side(&self, props: &Props, reel: &Reel, in_other: bool) -> Html {
        let body = match &reel.view.mode {
            _ if let Some(sheet) = reel.sheet() => self.sheet_view(reel, sheet, in_other),
            Mode::Special(_) => vacancy("This run has no such view", "Choose another view above.", None),
            Mode::Code => self.code_view(props, reel, in_other),
            Mode::Loops => self.loop_view(reel, in_other),
            _ if reel.picture.pieces.is_empty() && reel.view.scope != Scope::Whole => self.no_nodes(reel),
            Mode::Text => self.dump_view(reel, in_other),
            _ if reel.picture.pieces.is_empty() => self.no_nodes(reel),
            _ => self.canvas(reel, in_other),
        };
        html! { <div class="side">{ self.caption(reel, props.view.compare) }{ body }</div> }
    }

    #[inline(never)]
    fn no_nodes(&self, reel: &Reel) -> Html {
        let offer = |label, action| Some(button("", None, label, self.act(action)));
        match (&reel.view.mode, reel.view.scope) {
            (Mode::Chains, _) => vacancy(
                "The chains are not there yet",
                "They belong to the step where the assert fired.",
                offer("Go to the assert", Action::GoToFinding),
            ),
            (Mode::Blocks | Mode::Dominators, _) => vacancy(
                "No control flow at this step",
                "Step forward, or look at the graph.",
                offer("Show the graph", Action::SetMode(Mode::Graph)),
            ),
            (_, Scope::Extracted) => vacancy(
                "No extracted node is here",
                "Select nodes and press X to extract them, or go to a step where they exist.",
                offer("Show what the step touched", Action::SetScope(Scope::Step)),
            ),
            _ if !reel.view.hidden.is_empty() => vacancy(
                "Every node here is hidden",
                "Bring the hidden nodes back to see this step.",
                offer("Unhide all", Action::Reset),
            ),
            _ => vacancy(
                "No node passes the filters",
                "Step forward, or show every node.",
                offer("Show everything", Action::SetFilters(tidepool_trace::Filters::show_all())),
            ),
        }
    }

    #[inline(never)]
    pub(super) fn canvas(&self, reel: &Reel, in_other: bool) -> Html {
        let on_gesture = self.link.batch_callback(move |gesture| match gesture {
            Gesture::Click(target, adds) => vec![Action::Click(target, adds, in_other)],
            Gesture::DoubleClick => vec![Action::Expand(true, true)],
            Gesture::Point(target) => vec![Action::Point(target, in_other)],
            Gesture::Drag(node, by) => vec![Action::Drag(node, by, in_other)],
            Gesture::Tidy => vec![Action::Tidy],
        });
        let (shown, total) = reel.picture.census;
        let census = format!(
            "{} of {}",
            grouped(shown as u64),
            count(total as u64, if reel.sheet().is_some() { "block" } else { "node" })
        );
        let label = format!("{}. {census}. The text view lists them.", reel.with_moment(|moment| moment.title()));
        let scene = (std::rc::Rc::as_ptr(&reel.tape.trace).addr(), reel.scene);
        html! { <Canvas picture={reel.picture.clone()} {scene} step={reel.step} {label} {census} {on_gesture} /> }
    }

    fn caption(&self, reel: &Reel, labelled: bool) -> Html {
        let (trace, diff) = (&reel.tape.trace, reel.tape.diff());
        let (step, rule) = (trace.step(reel.step), trace.rule_of(reel.step));
        let phase = trace.phases.get(reel.phase()).map_or("", |phase| &phase.name);
        let reason = trace.text(step.reason);
        let finding = reel.run.finding.as_ref().filter(|_| reel.with_moment(|moment| moment.shows_finding()));
        let at_rest = reel.with_moment(|moment| moment.is_at_rest());
        let (title, aside, story) = match (reel.view.since, finding) {
            (_, Some(finding)) if reel.sheet().is_some() && !reason.is_empty() => {
                (finding.title.clone(), finding.function.clone(), reason.to_owned())
            }
            (_, Some(finding)) => {
                let names: Vec<String> =
                    finding.nodes.iter().take(6).map(|&node| reel.tape.name(node, reel.step)).collect();
                (finding.title.clone(), finding.function.clone(), format!("Marked in red: {}.", names.join(", ")))
            }
            _ if at_rest => (
                if reel.sheet().is_some() {
                    "The finished method"
                } else if reel.view.mode == Mode::Code {
                    "The final code"
                } else {
                    "The final graph"
                }
                .to_owned(),
                String::new(),
                "Step back with ←, or pick a phase, to see how it came about.".to_owned(),
            ),
            (Some(_), _) if self.shows_phase() => (
                phase.to_owned(),
                String::new(),
                format!("The graph after this phase of {}.", count(trace.steps_of(reel.phase()).len() as u64, "step")),
            ),
            (Some(since), _) => {
                let title = format!("Step {} against step {}", reel.step.0, since.0);
                let story = if since == reel.step {
                    "Now go to another step, and all that differs will be marked."
                } else {
                    "All that differs is marked."
                };
                (title, String::new(), story.to_owned())
            }
            (None, _) if reason == phase => (phase.to_owned(), String::new(), rule.about.clone()),
            (None, _) => (
                rule.name.clone(),
                rule.imitates.clone(),
                if reason.is_empty() { &rule.about } else { reason }.to_owned(),
            ),
        };
        let is_of_step = reel.view.since.is_none() && finding.is_none() && !at_rest;
        let plot =
            Some(reel.tape.plot(reel.step)).filter(|plot| is_of_step && !story.starts_with(plot)).unwrap_or_default();
        let is_cause =
            reel.view.since.is_none() && reel.run.finding.as_ref().is_some_and(|it| it.cause == Some(reel.step));
        let tally = |(change, sign): (Change, &str)| {
            let (number, name) = (diff.count(change), change_name(change));
            (number > 0).then(|| html! { <span class={classes!("tally", name)} title={format!("{number} {name}")}>{ format!("{sign}{number}") }</span> })
        };
        html! {
            <header class={classes!("caption", finding.map(|_| "of-finding"), at_rest.then_some("at-rest"), labelled.then_some("labelled"))} aria-live="polite">
                <div class="row">
                    if labelled { <span class={classes!("chip", reel.run.finding.as_ref().map(|_| "fires"))}>{ &reel.run.label }</span> }
                    <h2 title={title.clone()}>{ title }</h2>
                    if is_cause { <span class="chip fires">{ "cause" }</span> }
                    <code class="grow" title={aside.clone()}>{ aside }</code>
                    { for [(Change::Added, "+"), (Change::Changed, "~"), (Change::Removed, "×")].into_iter().filter_map(tally) }
                </div>
                <p title={story.clone()}>if !plot.is_empty() { <code class="plot">{ plot }</code>{ " " } }{ with_code(&story) }</p>
            </header>
        }
    }

    fn selection_bar(&self, props: &Props) -> Html {
        let (view, marks) = (&self.reel.view, &self.reel.marks);
        let tool = |label: &'static str, title: &'static str, action| {
            html! {
                <button type="button" class="button quiet" {title} onclick={self.act(action)}>{ label }</button>
            }
        };
        if self.rewiring.is_some() {
            return html! { <div class="floating"><span>{ "Click the new input" }</span>{ tool("Cancel", "Esc", Action::Escape) }</div> };
        }
        if view.selected.is_empty() {
            let Some(spot) = props.source_focus.as_ref().filter(|_| !marks.from_source.is_empty()) else {
                return Html::default();
            };
            let label = format!("Select the {} from line {}", count(marks.from_source.len() as u64, "node"), spot.line);
            let select = Action::Select(marks.from_source.iter().copied().collect());
            return html! { <div class="floating">{ button("quiet", None, &label, self.act(select)) }</div> };
        }
        let swatch = |(at, colour): (usize, Colour)| {
            let has = view.selected.iter().all(|&node| view.colours.contains(&(node, colour)));
            html! {
                <button type="button" class={classes!("swatch", colour.name())} aria-pressed={has.to_string()}
                    aria-label={format!("Colour {}", colour.name())} title={format!("Colour {} ({})", colour.name(), at + 1)}
                    onclick={self.act(Action::Paint((!has).then_some(colour)))} />
            }
        };
        html! {
            <div class="floating" role="group" aria-label="Selection">
                { for Colour::ALL.into_iter().enumerate().map(swatch) }
                if self.reel.sheet().is_none() {
                    { tool("Extract", "Show only the selection (X)", Action::ExtractSelection) }
                    { tool("Expand", "Bring in its inputs and users (E)", Action::Expand(true, true)) }
                    { tool("Hide", "Hide the selection (H)", Action::Hide) }
                }
            </div>
        }
    }
}
