//! The Run tab: the compilations and traps of a run in their order, and its `@IR` rules.

use tidepool_protocol::{CompilationInfo, IrRule, Outcome, RuleVerdict, TrapInfo, Verdict};
use tidepool_trace::{Mode, Scope, ViewState};
use yew::prelude::*;

use super::App;
use super::drawer::Tab;
use crate::widgets::{button, count, with_code};

/// No more are listed around the one that is shown.
const MAX_LISTED: usize = 400;

impl App {
    #[inline(never)]
    pub(super) fn run_tab(&self) -> Html {
        let Some(outcome) = self.shown.as_ref().map(|shown| &shown.outcome) else {
            return html! { <p class="hint">{ "What the run compiles shows here, once the source compiles." }</p> };
        };
        let first = (outcome.shown as usize).saturating_sub(MAX_LISTED / 2);
        let row = |compilation: &CompilationInfo| {
            let traps = outcome.traps.iter().filter(|trap| trap.after == compilation.number);
            html! { <>{ self.compilation_row(outcome, compilation) }{ for traps.map(trap_row) }</> }
        };
        let unpin = self.click(|app| app.go_to_compilation(None));
        html! {
            <>
                <p class="hint">{ outcome.coverage() }</p>
                <div class="compilations">{ for outcome.compilations.iter().skip(first).take(MAX_LISTED).map(row) }</div>
                if self.work().reproducer.compilation.is_some() {
                    <div class="row">{ button("", None, "Show the first that fails, or else the hottest", unpin) }</div>
                }
                if !outcome.ir_rules.is_empty() {
                    <h3>{ "@IR rules" }</h3>
                    <div class="compilations">{ for outcome.ir_rules.iter().enumerate().map(|(position, rule)| self.rule_row(position, rule)) }</div>
                }
            </>
        }
    }

    fn compilation_row(&self, outcome: &Outcome, compilation: &CompilationInfo) -> Html {
        let CompilationInfo { number, method, osr_bci, line, size, verdict, problem, .. } = compilation;
        let entry = osr_bci.map_or(String::new(), |bci| format!(" @ {bci}"));
        let title = match (osr_bci, compilation.is_forced) {
            (Some(_), _) => format!("On-stack replacement of the running loop on line {line}"),
            (None, true) => "It never got hot, and was compiled after the run".to_owned(),
            (None, false) => format!("The method on line {line}"),
        };
        let state = match verdict {
            Verdict::Clean => None,
            Verdict::Unchecked => Some("not compared".to_owned()),
            _ => problem.clone(),
        };
        let anchor = compilation.anchor.clone();
        html! {
            <button type="button" {title} aria-current={(*number == outcome.shown + 1).then_some("true")}
                onclick={self.click(move |app| app.go_to_compilation(Some(anchor.clone())))}>
                <small>{ number }</small><b>{ if osr_bci.is_some() { "%" } else { "" } }</b>
                <span class="grow"><code>{ method.rsplit('.').next() }{ entry }</code>{ " " }<span class="hint">{ format!("({size} bytes)") }</span></span>
                if let Some(state) = state { <span class={classes!("chip", verdict.fired().then_some("fires"))}>{ state }</span> }
            </button>
        }
    }

    fn rule_row(&self, position: usize, rule: &IrRule) -> Html {
        html! {
            <button type="button" title="Show the nodes that it counts" onclick={self.click(move |app| app.show_rule(position))}>
                <small>{ rule.line }</small><b />
                <span class="grow">{ with_code(&rule.text) }</span>
                <span class={classes!("chip", (rule.verdict == RuleVerdict::Fails).then_some("fires"))}>{ rule.verdict.name() }</span>
            </button>
        }
    }

    fn go_to_compilation(&mut self, compilation: Option<tidepool_protocol::Chosen>) {
        let reproducer = self.work().reproducer.clone();
        if reproducer.compilation != compilation {
            // Edits and picks name the steps of one compilation.
            let (edits, picks) = Default::default();
            self.forget_step();
            let before = reproducer.clone();
            self.switch_to(tidepool_protocol::Reproducer { compilation, edits, picks, ..reproducer });
            if !before.edits.is_empty() || !before.picks.is_empty() {
                let message = "Your edits and picks were dropped, since they belong to the other compilation.";
                self.offer_undo(message.to_owned(), move |app| app.switch_to(before.clone()));
            }
        }
    }

    /// Goes to the nodes that an `@IR` rule counts, which may be in another compilation.
    pub(super) fn show_rule(&mut self, position: usize) {
        let Some(outcome) = self.shown.as_ref().map(|shown| shown.outcome.clone()) else { return };
        let Some(rule) = outcome.ir_rules.get(position) else { return };
        let Some(compilation) = rule.compilation.and_then(|number| outcome.compilations.get(number as usize - 1))
        else {
            return self.toast(format!("This rule is {}: {}", rule.verdict.name(), rule.text));
        };
        if compilation.number != outcome.shown + 1 {
            self.go_to_compilation(Some(compilation.anchor.clone()));
            self.awaited_rule = Some(position);
            return;
        }
        self.chrome.source_pane = false;
        self.chrome.framing += 1;
        let (step, selected) = (rule.step, rule.nodes.clone());
        let scope = if selected.is_empty() { Scope::Whole } else { Scope::Marked };
        self.set_view(ViewState { step, since: step, selected, scope, mode: Mode::Graph, ..ViewState::default() });
        self.toast(rule.text.clone());
    }

    /// For the verdict: which compilation is on screen, if there is a choice.
    pub(super) fn compilation_link(&self, outcome: &Outcome) -> Option<Html> {
        let open = self.click(|app| (app.chrome.tab, app.chrome.source_pane) = (Tab::Run, true));
        let traps = if outcome.traps.is_empty() {
            String::new()
        } else {
            format!(", {}", count(outcome.traps.len() as u64, "trap"))
        };
        let label = format!("Compilation {} of {}{traps}", outcome.shown + 1, outcome.compilations.len());
        (outcome.compilations.len() > 1 || !outcome.traps.is_empty()).then(|| button("", None, &label, open))
    }
}

fn trap_row(trap: &TrapInfo) -> Html {
    let sequel = if trap.discards_code { "; made not entrant" } else { "" };
    html! {
        <details class="trap">
            <summary>{ format!("Trap in {}: ", trap.compilation) }<code>{ &trap.reason }</code>{ format!(" on line {}{sequel}", trap.line()) }</summary>
            <p>{ format!("It was hit {}, since {}. The interpreter went on with:", count(trap.hits, "time"), trap.meaning) }</p>
            for frame in trap.frames.iter().rev() { <pre>{ frame.to_string() }</pre> }
        </details>
    }
}
