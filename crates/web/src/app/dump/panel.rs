//! Stands in for the editor: the dump's compilations, what is wrong with them, and the crash log.

use tidepool_protocol::{Compilation, Crash, DumpContents, Provenance};
use tidepool_trace::{Finding, Scope, StepId};
use yew::prelude::*;

use super::Dump;
use super::focus::READABLE;
use crate::app::App;
use crate::examples::find_example;
use crate::widgets::{Select, button, count};

impl Dump {
    /// Of a finding that is on screen.
    pub fn heading(&self, finding: &Finding) -> String {
        let is_own = self.compilation().is_some_and(|it| it.findings.contains(finding));
        match self.compilation() {
            Some(compilation) if compilation.doubts.contains(finding) => {
                format!("Perhaps in mid-change: {}", finding.title)
            }
            _ if is_own && !finding.condition.is_empty() => format!("A check fails: {}", finding.title),
            _ => format!("An assert fired: {}", finding.title),
        }
    }

    /// The heading and the detail when the open compilation has no finding, and whether that is good news.
    pub fn without_finding(&self) -> (&'static str, String, bool) {
        let Some((contents, it)) = self.contents.as_ref().zip(self.compilation()) else { return Default::default() };
        let broken = contents.compilations.iter().filter(|other| !other.findings.is_empty()).count() as u64;
        let mut detail = format!("{} of {} checked.", it.checked, count(it.graphs.into(), "graph"));
        if broken > 0 {
            detail += &format!(" A check fails in {}.", count(broken, "other compilation"));
        }
        match it.checked {
            _ if !contents.refusals.is_empty() => ("Read only in part", contents.refusals[0].message.clone(), false),
            0 => ("Drawn, but not checked", "The checks need a whole graph from the end of a phase.".into(), false),
            _ => ("No check fails", detail, true),
        }
    }
}

fn entry(compilation: &Compilation) -> String {
    let Compilation { name, graphs, largest, findings, .. } = compilation;
    let mark = if findings.is_empty() { "" } else { "Broken: " };
    format!("{mark}{name} ({}, up to {})", count((*graphs).into(), "graph"), count((*largest).into(), "node"))
}

impl App {
    pub(in crate::app) fn dump_panel(&self, dump: &Dump) -> Html {
        let about = match dump.provenance() {
            Provenance::Dump => "A real JVM wrote this, not the model. The files stay on your computer.",
            Provenance::Text => "These nodes are from a real JVM's text, not from the model.",
            Provenance::Excerpt => {
                "Someone shared these nodes of a dump. Its findings come from their checks of the whole graphs."
            }
            Provenance::Model => "Tidepool exported this from its model. No real JVM wrote it.",
        };
        html! {
            <section class="drawer-body dump-panel" aria-label="Real dump" tabindex="0">
                <div class="row">
                    <h3 class="grow">{ &dump.name }</h3>
                    { button("", None, "Close the dump", self.click(App::close_dump)) }
                </div>
                <p class="hint">{ about }</p>
                { dump.contents.as_ref().map(|contents| self.dump_contents(dump, contents)) }
                if dump.is_comparable() { { self.comparison(dump) } }
                if dump.compilation().is_some_and(|it| !it.listing.instructions.is_empty()) {
                    <details><summary>{ "Bytecode" }</summary>{ self.bytecode() }</details>
                }
            </section>
        }
    }

    fn dump_contents(&self, dump: &Dump, contents: &DumpContents) -> Html {
        let compilation = dump.compilation();
        let refusals = contents
            .refusals
            .iter()
            .map(|it| &it.message)
            .filter(|_| self.outcome.as_ref().is_some_and(|it| it.verdict.fired()));
        let notes = refusals.chain(compilation.iter().flat_map(|it| &it.notes)).chain(&contents.notes);
        html! {
            <>
                if let Some(chosen) = dump.position {
                    <div class="form">
                        <label for="compilation">{ count(contents.compilations.len() as u64, "compilation") }</label>
                        <Select id="compilation" {chosen} options={contents.compilations.iter().map(entry).collect::<Vec<_>>()}
                            on_choose={self.on(App::choose_compilation)} />
                    </div>
                }
                if let Some(compilation) = compilation {
                    { for compilation.findings.iter().map(|finding| self.finding_card(finding, false)) }
                    { for compilation.doubts.iter().map(|finding| self.finding_card(finding, true)) }
                    if compilation.largest as usize > READABLE && self.view.scope == Scope::Extracted {
                        <p class="hint">{ "Only some nodes show. Search for others, or double-click one for its neighbours." }</p>
                    }
                }
                { for contents.crashes.iter().map(|crash| self.crash_card(crash, !contents.compilations.is_empty())) }
                for note in notes { <p class="notice">{ note }</p> }
            </>
        }
    }

    pub(super) fn graph_name(&self, step: Option<StepId>) -> &str {
        let trace = self.shown.as_ref().map(|shown| &shown.run.trace);
        trace.zip(step).and_then(|(trace, step)| trace.phases.get(trace.phase_of(step))).map_or("", |phase| &phase.name)
    }

    fn finding_card(&self, finding: &Finding, is_doubt: bool) -> Html {
        let graph = self.graph_name(finding.cause.or(finding.step));
        let when = match finding.cause {
            _ if is_doubt => format!("So in “{graph}”, but C2 may be in mid-change there."),
            Some(_) => format!("Broken from “{graph}” on."),
            None if finding.condition.is_empty() => "The VM printed this itself.".to_owned(),
            None => format!("Broken in “{graph}”, and sound again later."),
        };
        let action = |label, act: fn(&mut App, Finding)| {
            let finding = finding.clone();
            button("", None, label, self.click(move |app| act(app, finding.clone())))
        };
        html! {
            <div class="card" role="group" aria-label={finding.title.clone()}>
                <b>{ &finding.message }</b>
                <span>{ when }</span>
                <div class="row wrap">
                    { action("Show the nodes", App::choose_finding) }
                    if finding.cause.or(finding.step) > Some(StepId(0)) { { action("Show the change", App::show_breaking_change) } }
                </div>
            </div>
        }
    }

    fn crash_card(&self, crash: &Crash, has_graphs: bool) -> Html {
        let (seed, flags) = (crash.seed.map(|seed| seed.to_string()), crash.flags.join("\n"));
        let facts = [
            ("Method", crash.method.as_ref()),
            ("Seed", seed.as_ref()),
            ("Flags", Some(&flags)),
            ("VM", Some(&crash.vm)),
        ];
        let facts = facts.into_iter().filter_map(|(name, value)| Some((name, value.filter(|it| !it.is_empty())?)));
        let alike = crash.similar_bugs.iter().filter_map(|id| find_example(id)).map(|example| {
            let label = format!("See how {} fails this way", example.name);
            button("", None, &label, self.click(move |app| app.open(example.link(None))))
        });
        let point = crash.compilation.map(|position| {
            let finding = crash.finding.clone();
            let label = if finding.nodes.is_empty() { "Show its last graph" } else { "Show the node that it names" };
            let show = move |app: &mut App| {
                app.choose_compilation(position as usize);
                app.choose_finding(finding.clone());
            };
            button("", None, label, self.click(show))
        });
        html! {
            <div class="card" role="group" aria-label="Crash log">
                <b>{ format!("Crash log: {}", crash.finding.message) }</b>
                <dl class="form">for (name, value) in facts { <dt>{ name }</dt><dd>{ value }</dd> }</dl>
                for sentence in &crash.reading { <p>{ sentence }</p> }
                for flag in crash.workarounds.iter().map(|flag| tidepool_protocol::for_shell(flag)) {
                    <div class="row"><code class="grow">{ flag.clone() }</code>{ button("", None, "Copy the workaround", self.copier("the flag", flag.clone())) }</div>
                }
                if point.is_none() {
                    <span>{ if has_graphs { "The dump has no graph of this method." } else { "Drop the dump of this run here to see its graphs." } }</span>
                }
                <div class="row wrap">{ point }{ for alike }</div>
            </div>
        }
    }
}
