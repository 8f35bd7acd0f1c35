//! The tabs under the editor.

use yew::prelude::*;

use super::App;
use crate::widgets::button;

const TRACE_LOOP_OPTS: &str = "-XX:+TraceLoopOpts";

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tab {
    #[default]
    Settings,
    Run,
    Hunt,
    Bytecode,
    Evaluate,
    Log,
}

const TABS: [(Tab, &str); 6] = [
    (Tab::Settings, "Settings"),
    (Tab::Run, "Run"),
    (Tab::Hunt, "Hunt"),
    (Tab::Bytecode, "Bytecode"),
    (Tab::Evaluate, "Evaluate"),
    (Tab::Log, "Log"),
];

impl App {
    pub(super) fn drawer(&self) -> Html {
        let open = self.chrome.tab;
        let body = match open {
            Tab::Settings => self.settings(),
            Tab::Run => self.run_tab(),
            Tab::Hunt => self.hunt_tab(),
            Tab::Bytecode => self.bytecode(),
            Tab::Evaluate => self.evaluation(),
            Tab::Log => self.log(),
        };
        let name = TABS[open as usize].1;
        html! {
            <div class="drawer">
                <div class="tab-row">
                    for (tab, name) in TABS {
                        <button type="button" aria-pressed={(tab == open).to_string()} onclick={self.click(move |app| app.chrome.tab = tab)}>
                            { name }
                        </button>
                    }
                </div>
                <section key={name} class="drawer-body" aria-label={name} tabindex="0">{ body }</section>
            </div>
        }
    }

    #[inline(never)]
    fn log(&self) -> Html {
        let (log, output) = self.outcome.as_ref().map_or(("", ""), |outcome| (&outcome.log, &outcome.output));
        let reproducer = &self.work().reproducer;
        let can_trace = reproducer.vm.abilities().flags && !reproducer.flags.iter().any(|flag| flag == TRACE_LOOP_OPTS);
        let trace = self.click(|app| app.change(|reproducer| reproducer.flags.push(TRACE_LOOP_OPTS.to_owned())));
        html! {
            <>
                <h3>{ "The compiler printed" }</h3>
                if !log.is_empty() {
                    <pre>{ log }</pre>
                } else {
                    <div class="row wrap">
                        <p class="hint">{ "Nothing." }</p>
                        if can_trace { { button("", None, &format!("Add {TRACE_LOOP_OPTS}"), trace) } }
                    </div>
                }
                <h3>{ "The program printed" }</h3>
                if output.is_empty() { <p class="hint">{ "Nothing." }</p> } else { <pre>{ output }</pre> }
            </>
        }
    }
}
