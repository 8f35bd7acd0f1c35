//! The IGV dump or crash log of a real JVM, shown in place of the user's work.

use std::rc::Rc;

use tidepool_protocol::{Outcome, Request, find_example};
use tidepool_trace::Finding;
use yew::prelude::*;

use super::App;
use crate::widgets::{Select, button};

pub struct Dump {
    pub name: String,
    /// Kept to read another of its compilations.
    bytes: Vec<u8>,
}

impl App {
    pub(super) fn open_dump(&mut self, name: String, bytes: Vec<u8>) {
        self.write_address();
        self.sweep.reset();
        self.chrome.clear();
        (self.awaited_view, self.probe) = Default::default();
        self.dump = Some(Dump { name, bytes });
        self.read_dump(None);
    }

    fn read_dump(&mut self, position: Option<u32>) {
        let Some(dump) = &self.dump else { return };
        self.request(Request::OpenDump(dump.bytes.clone(), position));
        self.forget_runs();
    }

    fn close_dump(&mut self) {
        self.dump = None;
        self.forget_runs();
        self.compile();
    }

    fn choose_finding(&mut self, finding: Finding) {
        let step = finding.step;
        if let Some(shown) = &mut self.shown {
            shown.run.finding = Some(Rc::new(finding));
        }
        step.into_iter().for_each(|step| self.go_to(step));
    }

    /// Stands in for the editor.
    pub(super) fn dump_panel(&self, dump: &Dump) -> Html {
        html! {
            <section class="drawer-body" aria-label="Real dump" tabindex="0">
                <div class="row">
                    <h3 class="grow">{ &dump.name }</h3>
                    { button("", None, "Close the dump", self.click(App::close_dump)) }
                </div>
                <p class="hint">
                    { "A real JVM wrote this, not the model. Each of its graphs is held to the model's structural checks. \
                       The file stays on your computer, and a link cannot hold it." }
                </p>
                { self.outcome.as_ref().map(|outcome| self.dump_contents(outcome)) }
                if self.shown.is_some() { { self.bytecode() } }
            </section>
        }
    }

    fn first_graph(&self, finding: &Finding) -> Option<&str> {
        let trace = &self.shown.as_ref()?.run.trace;
        Some(&trace.phases.get(trace.phase_of(finding.step?))?.name)
    }

    fn dump_contents(&self, outcome: &Outcome) -> Html {
        let card = |finding: &Finding| {
            let chosen = finding.clone();
            html! {
                <button type="button" class="card" onclick={self.click(move |app| app.choose_finding(chosen.clone()))}>
                    <b>{ &finding.title }</b>
                    <span>{ self.first_graph(finding).map_or(finding.message.clone(), |name| format!("First broken in “{name}”.")) }</span>
                </button>
            }
        };
        let alike = outcome.offered_bugs.iter().filter_map(|id| find_example(id)).map(|example| {
            let label = format!("See how {} fails this way", example.name);
            html! { <div>{ button("", None, &label, self.click(move |app| app.open(example.link(None)))) }</div> }
        });
        html! {
            <>
                if let Some(target) = outcome.target {
                    <div class="form">
                        <label for="compilation">{ "Compilation" }</label>
                        <Select id="compilation" chosen={target as usize}
                            options={outcome.methods.iter().map(|method| method.name.clone()).collect::<Vec<_>>()}
                            on_choose={self.on(|app, position: usize| app.read_dump(Some(position as u32)))} />
                    </div>
                }
                { for outcome.findings.iter().map(card) }
                for notice in &outcome.notices {
                    <p class="notice">{ &notice.message }</p>
                }
                { for alike }
            </>
        }
    }
}
