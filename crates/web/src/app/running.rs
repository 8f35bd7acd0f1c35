//! Sends the work to the engine and takes in what comes back.

use std::rc::Rc;

use serde::Serialize;
use tidepool_protocol::{Chosen, IrRule, LineProfile, Outcome, Reproducer, Verdict, View, ask};
use tidepool_trace::{Finding, Mode, Scope, StepId, ViewState};
use yew::AttrValue;

use super::App;
use crate::engine::Answer;
use crate::viewer::{self, SourceSpot};
use crate::widgets::{count, grouped};

/// Half-typed code is no news, so errors wait for this long a pause.
const TYPING_PAUSE_MS: u32 = 450;
/// The rest of a run waits this long after its first result, so that it does not hold up the next edit.
const REST_PAUSE_MS: u32 = 300;
pub const RUN: &str = "run";
pub const OTHER_RUN: &str = "other";

#[derive(PartialEq)]
pub enum Status {
    Running,
    /// Running, after an edit of the source.
    Typing,
    Done,
    Cancelled,
    Crashed(String),
}

impl Status {
    pub fn is_busy(&self) -> bool {
        matches!(self, Status::Running | Status::Typing)
    }
}

pub struct Shown {
    pub run: viewer::Run,
    pub outcome: Rc<Outcome>,
}

impl Shown {
    pub fn finding(&self) -> Option<&Finding> {
        self.run.finding.as_deref()
    }
}

/// Moves the trace out of `outcome`.
fn take_run(outcome: &mut Outcome, source: &str, label: AttrValue) -> Option<viewer::Run> {
    let trace = Rc::new(outcome.trace.take().filter(|trace| !trace.steps.is_empty())?);
    let (finding, optional_rules) = (outcome.finding().cloned().map(Rc::new), outcome.optional_rules.as_slice().into());
    Some(viewer::Run { trace, finding, label, source: source.into(), optional_rules })
}

fn label_of(reproducer: &Reproducer) -> AttrValue {
    match reproducer.bugs.as_slice() {
        [] => "Fixed".into(),
        bugs => format!("With {}", bugs.join(", ")).into(),
    }
}

impl App {
    pub(super) fn compile(&mut self) {
        if self.dump().is_some() {
            return;
        }
        self.status = Status::Running;
        (self.held_back, self.rest_of_run, self.awaited_rule) = (None, None, None);
        self.engine.cancel(OTHER_RUN);
        let likely =
            self.shown_compilation().filter(|_| self.outcome.as_ref().is_some_and(|it| it.verdict != Verdict::Refused));
        self.ask(RUN, ask::Glance(self.work().reproducer.clone(), likely), App::arrive);
        self.update_address();
    }

    fn shown_compilation(&self) -> Option<Chosen> {
        Some(self.shown.as_ref()?.outcome.compilation()?.anchor.clone())
    }

    pub(super) fn cancel(&mut self) {
        self.engine.stop();
        (self.held_back, self.rest_of_run) = (None, None);
        self.status = Status::Cancelled;
    }

    /// Leaves the run at its first result.
    pub(super) fn stop_rest_of_run(&mut self) {
        self.engine.stop();
        self.rest_of_run = None;
        self.run_other();
    }

    /// For a change after which the steps and nodes on screen mean nothing.
    pub(super) fn forget_step(&mut self) {
        let ViewState { mode, filters, compare, .. } = (*self.view).clone();
        self.awaited_view = Some(View { mode, filters, compare, is_chosen: true, ..View::default() });
    }

    pub(super) fn forget_runs(&mut self) {
        (self.outcome, self.shown, self.other, self.source_focus) = (None, None, None, None);
        (self.view, self.rest_of_run) = (Rc::default(), None);
        self.show_spots(Vec::new());
    }

    fn arrive(&mut self, answer: Answer<Outcome>) {
        match answer {
            Err(crash) => (self.status, self.rest_of_run) = (Status::Crashed(crash), None),
            Ok(outcome) if outcome.verdict == Verdict::Refused && self.status == Status::Typing => {
                self.held_back = Some(self.after(TYPING_PAUSE_MS, |app| app.accept(outcome)));
            }
            Ok(outcome) => self.accept(outcome),
        }
    }

    pub(super) fn accept(&mut self, mut outcome: Outcome) {
        let stale = outcome.diagnostics.iter().find_map(|it| Some((it.stale?, &it.message)));
        if let Some((stale, reason)) = stale.filter(|_| !self.chrome.keeps_stale_choices) {
            return self.drop_stale(stale, reason);
        }
        self.chrome.keeps_stale_choices &= stale.is_some();
        self.status = Status::Done;
        let is_open = outcome.is_partial && !outcome.verdict.fired();
        let searching = is_open || self.dump().is_none() && self.check_drift(&outcome);
        self.adopt_seed(&outcome);
        let (label, source) = match self.dump() {
            Some(dump) => (dump.label().into(), ""),
            None if self.work().kept.is_some() => {
                (self.compared_labels()[1].clone(), self.work().reproducer.source.as_str())
            }
            None => (label_of(&self.work().reproducer), self.work().reproducer.source.as_str()),
        };
        let run = take_run(&mut outcome, source, label);
        let outcome = Rc::new(outcome);
        let was_partial = self.rest_of_run.take().is_some();
        self.outcome = Some(outcome.clone());
        if let Some(run) = run {
            self.take_in(run, &outcome, was_partial);
            // The link's view is meant for the run that the search, or the rest of this one, may yet bring.
            self.awaited_view.take_if(|_| !searching);
        }
        if outcome.is_partial {
            let finish = |app: &mut App| app.ask(RUN, ask::Run(app.work().reproducer.clone()), App::arrive);
            self.rest_of_run = Some(self.after(REST_PAUSE_MS, finish));
        }
        self.annotate(&outcome);
        self.awaited_rule.take_if(|_| !outcome.is_partial).into_iter().for_each(|position| self.show_rule(position));
        self.mark_exercise();
        self.ask_for_news();
        self.update_address();
    }

    /// A stress flag with no seed stands for any seed. Once one has fired, it is the work's own.
    fn adopt_seed(&mut self, outcome: &Outcome) {
        let own = &self.work().reproducer;
        if let Some(seeded) = outcome.firing_seed.filter(|_| own.seed().is_none()).map(|seed| own.with_seed(seed)) {
            self.work_mut().set_reproducer(seeded);
        }
    }

    fn take_in(&mut self, run: viewer::Run, outcome: &Rc<Outcome>, was_partial: bool) {
        let is_alike =
            |shown: &&mut Shown| was_partial && shown.run.trace == run.trace && shown.run.finding == run.finding;
        if let Some(shown) = self.shown.as_mut().filter(is_alike) {
            shown.outcome = outcome.clone();
            return;
        }
        let before = self.shown.as_ref().map(|shown| (shown.run.source != run.source, shown.finding().is_some()));
        let mut view = self.carry_view(&run);
        // A clean run opens on its report and code, and a finding on its nodes.
        let has_turned = |(has_other_source, fired): (bool, bool)| {
            (has_other_source || was_partial || !fired) && fired != run.finding.is_some()
        };
        let is_fresh =
            !self.anchored_view().is_chosen && view == ViewState::default() || before.is_some_and(has_turned);
        if is_fresh && self.notes().stop.is_none() && self.dump().is_none() && !view.compare {
            view.mode = if run.finding.is_none() && outcome.vm.abilities().explains { Mode::Code } else { Mode::Graph };
        }
        if before.is_none_or(|(has_other_source, _)| has_other_source && self.was_pasted) && self.dump().is_none() {
            self.editor.scroll_to(
                outcome.methods.iter().map(|method| method.line).filter(|&line| line > 0).min().unwrap_or(1),
            );
        }
        self.was_pasted = false;
        self.view = Rc::new(view);
        self.shown = Some(Shown { run, outcome: outcome.clone() });
        self.other = None;
        self.run_other();
        self.evaluate_again();
    }

    /// The present view, or the awaited one, as it applies to a new run.
    fn carry_view(&self, run: &viewer::Run) -> ViewState {
        let view = self.anchored_view();
        let finding = run.finding.as_deref();
        let lands = view.step.as_ref().and_then(|step| step.resolve(&run.trace, finding)).is_some_and(|at| at.exact);
        // After an edit, a step that is gone gives way to the verdict's. A link gets the nearest thing.
        let view = if lands || self.awaited_view.is_some() { view } else { View { step: None, since: None, ..view } };
        view.resolve(&run.trace, finding).state
    }

    /// Shows an anchored view now or, if a run is on its way, when that arrives.
    pub(super) fn show_view(&mut self, view: View) {
        match &self.shown {
            Some(shown) if self.status == Status::Done => {
                self.set_view(view.resolve(&shown.run.trace, shown.finding()).state);
            }
            _ => self.awaited_view = Some(view),
        }
        self.update_address();
    }

    pub(super) fn set_view(&mut self, view: ViewState) {
        let before = std::mem::replace(&mut self.view, Rc::new(view));
        if self.status == Status::Done {
            self.awaited_view = None;
        }
        if before.compare != self.view.compare {
            self.run_other();
        }
        if before.step != self.view.step {
            self.evaluate_again();
        }
        self.update_address();
    }

    /// Whether the run on screen is that of the document as it now stands.
    pub(super) fn is_current(&self) -> bool {
        let is_newest =
            |shown: &Shown| self.outcome.as_ref().is_some_and(|outcome| Rc::ptr_eq(outcome, &shown.outcome));
        self.status == Status::Done && self.shown.as_ref().is_some_and(is_newest)
    }

    pub(super) fn go_to(&mut self, step: StepId) {
        self.chrome.source_pane = false;
        self.set_view(ViewState { step: Some(step), since: None, scope: Scope::Step, ..(*self.view).clone() });
    }

    /// The step on screen.
    pub(super) fn step(&self) -> Option<StepId> {
        let shown = self.shown.as_ref()?;
        self.view.step.or(shown.finding().and_then(|finding| finding.step)).or(shown.run.trace.last_step())
    }

    /// The run beside this one is the one that was kept, or else this one with its bugs switched the other way.
    pub(super) fn run_other(&mut self) {
        if !self.view.compare || self.other.is_some() {
            return;
        } else if self.dump().is_some() {
            return self.run_model_beside_dump();
        }
        let (other, label) = match (self.work().kept.clone(), self.work().toggled()) {
            (Some(kept), _) => (kept, self.compared_labels()[0].clone()),
            (None, Some(toggled)) => (toggled.clone(), label_of(&toggled)),
            (None, None) => return self.keep_run(),
        };
        let own_label = self.work().kept.is_some().then(|| self.compared_labels()[1].clone());
        if let Some((shown, own_label)) = self.shown.as_mut().zip(own_label) {
            shown.run.label = own_label;
        }
        let twin = other.compilation.clone().or(self.shown_compilation());
        self.ask_for_other(Reproducer { compilation: twin, ..other }, label);
    }

    /// What the kept run and this one are called, with their releases if those differ.
    fn compared_labels(&self) -> [AttrValue; 2] {
        let own = self.work().reproducer.jdk;
        match self.work().kept.as_ref().map(|kept| kept.jdk).filter(|&kept| kept != own) {
            Some(kept) => [format!("Run A: JDK {kept}").into(), format!("Run B: JDK {own}").into()],
            None => ["Run A".into(), "Run B".into()],
        }
    }

    /// If it has no such compilation, it shows the one that it would by itself.
    fn ask_for_other(&self, other: Reproducer, label: AttrValue) {
        self.ask_aside(OTHER_RUN, ask::Glance(other.clone(), None), move |app, mut outcome| {
            app.other = take_run(&mut outcome, &other.source, label.clone());
            match (&app.other, outcome.diagnostics.first()) {
                (Some(_), _) => {}
                _ if other.compilation.is_some() => app.ask_for_other(Reproducer { compilation: None, ..other }, label),
                (None, refusal) => {
                    app.set_view(ViewState { compare: false, ..(*app.view).clone() });
                    app.warn(format!(
                        "The other run has nothing to show: {}.",
                        refusal.map_or("it made no graph", |it| &it.message)
                    ));
                }
            }
        });
    }

    pub(super) fn move_caret(&mut self, line: u32) {
        self.source_focus = (line > 0).then_some(SourceSpot { method: None, line, bci: None });
    }

    pub(super) fn show_spots(&mut self, spots: Vec<SourceSpot>) {
        self.editor.highlight(&spots.iter().map(|spot| spot.line).collect::<Vec<_>>());
        self.spots = spots;
    }

    fn annotate(&self, outcome: &Outcome) {
        #[derive(Serialize)]
        struct Problem<'a> {
            from: u32,
            to: u32,
            message: &'a str,
        }
        let located = outcome.diagnostics.iter().filter_map(|diagnostic| {
            diagnostic.span.map(|span| Problem { from: span.from, to: span.to, message: &diagnostic.message })
        });
        let busiest = outcome.profile.iter().map(|line| line.count).max().unwrap_or_default();
        let profile = outcome.profile.iter().map(|line| LineCount::of(line, busiest));
        let rule = |rule: &IrRule| serde_json::json!({ "line": rule.line, "verdict": rule.verdict, "text": rule.text });
        self.editor.annotate(&json(located), &json(profile), &json(outcome.ir_rules.iter().map(rule)));
    }
}

fn json<T: Serialize>(items: impl Iterator<Item = T>) -> String {
    serde_json::to_string(&items.collect::<Vec<_>>()).expect("the items have no map keys that could fail")
}

/// A line's entry in the editor's profile gutter.
#[derive(Serialize)]
struct LineCount {
    line: u32,
    label: String,
    detail: String,
    /// From 0 to 100, by the logarithm of the count.
    heat: u32,
}

impl LineCount {
    fn of(profile: &LineProfile, busiest: u64) -> LineCount {
        let label = match profile.count {
            count @ ..1_000 => count.to_string(),
            count @ ..1_000_000 => format!("{}k", count / 1_000),
            count => format!("{}M", count / 1_000_000),
        };
        let mut detail = format!(
            "The profile as the compiler saw it: this line had run {} when the compilation on screen began. Later runs are not counted.",
            count(profile.count, "time")
        );
        for branch in &profile.branches {
            let (taken, not_taken) = (grouped(branch.taken), grouped(branch.not_taken));
            detail += &format!("\nBranch at bci {}: taken {taken}, not taken {not_taken}.", branch.bci);
        }
        let bits = |count: u64| u64::BITS - count.leading_zeros();
        LineCount { line: profile.line, label, detail, heat: 100 * bits(profile.count) / bits(busiest).max(1) }
    }
}
