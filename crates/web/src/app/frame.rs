//! The frame of the page, and the state that belongs to no piece of work.

use gloo_timers::callback::Timeout;
use tidepool_gallery::FIRST_EXAMPLE;
use tidepool_protocol::Verdict;
use yew::prelude::*;

use super::document::Document;
use super::drawer::Tab;
use super::running::Status;
use super::{App, address};
use crate::examples::find_example;
use crate::icons::{self, Icon};
use crate::splitter::{Side, Splitter};
use crate::viewer::Viewer;
use crate::widgets::{Click, Dialog, button, icon_button};
use crate::{glossary, glue, storage};

const FIRST_LESSON: &str = "nodes";
const FIRST_BUG: &str = "JDK-8351889";

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Mode {
    #[default]
    Edit,
    Present,
    Embed,
}

#[derive(Clone, PartialEq)]
pub enum Sheet {
    Gallery,
    Open,
    Share,
    Help,
    Model,
    Report,
    Which,
    /// With the position of the term that was asked for.
    Glossary(Option<usize>),
    /// For a browser that keeps its clipboard closed.
    CopyByHand(String),
}

pub struct Banner {
    pub message: String,
    pub undo: Option<Undo>,
}

type Undo = std::rc::Rc<dyn Fn(&mut App)>;

impl From<String> for Banner {
    fn from(message: String) -> Banner {
        Banner { message, undo: None }
    }
}

#[derive(Default)]
pub struct Chrome {
    pub mode: Mode,
    pub sheet: Option<Sheet>,
    pub tab: Tab,
    /// On a phone, whether the source shows in place of the result.
    pub source_pane: bool,
    /// Whether the source is left out of an embed or a presentation.
    pub hides_source: bool,
    pub banner: Option<Banner>,
    /// Set when the user has taken back the dropping of a choice that does not fit the source.
    pub keeps_stale_choices: bool,
    /// Whether Share gives the present step of a tour of the user's, and not its first stop.
    pub shares_this_step: bool,
    /// Goes up whenever the picture is to be framed afresh.
    pub framing: u32,
    pub toast: Option<(String, Timeout)>,
    pub dragging: bool,
    /// Whether the open stop of the tour is being edited.
    pub writing: bool,
    pub invitation_declined: bool,
    /// What is typed in the bug picker, once the user has gone into it.
    pub bug_search: Option<String>,
    /// What is typed above the bugs in Examples.
    pub gallery_search: String,
}

impl Chrome {
    pub fn restore() -> Chrome {
        storage::get("theme").as_deref().map(set_theme);
        let mode = match glue::window().location().search().as_deref() {
            Ok("?embed") => Mode::Embed,
            Ok("?present") => Mode::Present,
            _ => Mode::Edit,
        };
        Chrome { mode, ..Chrome::default() }
    }

    /// For when other work is opened.
    pub fn clear(&mut self) {
        *self = Chrome { mode: self.mode, tab: self.tab, ..Chrome::default() };
    }
}

fn set_theme(theme: &str) -> Option<()> {
    glue::document().document_element()?.set_attribute("data-theme", theme).ok()
}

/// Going back to the system's theme forgets the choice, so that the page follows the system again.
fn toggle_theme() {
    let query = glue::window().match_media("(prefers-color-scheme: dark)").ok().flatten();
    let opposite = if query.is_some_and(|query| query.matches()) { "light" } else { "dark" };
    let theme = if storage::get("theme").as_deref() == Some(opposite) { "system" } else { opposite };
    storage::set("theme", theme);
    set_theme(theme);
}

/// On a narrow screen only the icon shows.
fn top_button(icon: Icon, label: &'static str, title: &'static str, onclick: Option<Click>) -> Html {
    html! {
        <button type="button" class="button quiet" {title} disabled={onclick.is_none()} {onclick}>
            { icon.html() }<span>{ label }</span>
        </button>
    }
}

impl App {
    pub(super) fn frame(&self) -> Html {
        let chrome = &self.chrome;
        let mode = ["edit", "present", "embed"][chrome.mode as usize];
        html! {
            <div class={classes!("app", chrome.dragging.then_some("drop-target"))} data-mode={mode}
                data-pane={if chrome.source_pane { "source" } else { "result" }}
                data-step={self.step().map(|step| step.0.to_string())} aria-busy={(self.status.is_busy() || self.rest_of_run.is_some()).to_string()}
                data-waiting={self.status.is_busy().to_string()} data-source={(!chrome.hides_source).to_string()} onclick={self.on_term()}>
                { self.header() }
                <main class="columns">
                    <div class="input">
                        { match &self.document {
                            Document::Dump(dump) => self.dump_panel(dump),
                            Document::Source(_) => html! {
                                <>
                                    <div class="source">{ Html::VRef(self.editor.element().into()) }</div>
                                    { self.profile_key() }
                                    <Splitter side={Side::Below} variable="--drawer-height" label="Height of the settings" />
                                    { self.drawer() }
                                </>
                            },
                        } }
                    </div>
                    <Splitter side={Side::Left} variable="--input-width" label="Width of the source" />
                    <div class="output">
                        { self.welcome() }
                        { self.verdict() }
                        if chrome.sheet != Some(Sheet::Open) { { self.banner() } }
                        { self.search_progress() }
                        <div class="scene">{ self.stage() }{ self.tour() }</div>
                    </div>
                </main>
                if chrome.mode == Mode::Edit { { self.pane_switch() } }
                { self.status_line() }
                if let Some(sheet) = &chrome.sheet { { self.sheet(sheet) } }
                { self.file_picker() }
                <div class="toast" role="status">if let Some((message, _)) = &chrome.toast { { message } }</div>
            </div>
        }
    }

    /// The counts beside the lines would otherwise be taken for those of the whole run.
    fn profile_key(&self) -> Html {
        let has_counts = self.shown.as_ref().is_some_and(|shown| !shown.outcome.profile.is_empty());
        html! {
            if has_counts {
                <p class="hint profile-key">{ "Line counts: the profile as the compiler saw it, not the whole run." }</p>
            }
        }
    }

    /// A link to a term opens the glossary, and leaves the address alone.
    fn on_term(&self) -> Click {
        let open = self.on(|app, term| app.open_sheet(Sheet::Glossary(Some(term))));
        Callback::from(move |event: MouseEvent| {
            let link = event.target_dyn_into::<web_sys::Element>().and_then(|target| target.closest("a").ok()?);
            if let Some(term) =
                link.and_then(|link| link.get_attribute("href")?.strip_prefix(glossary::LINK)?.parse().ok())
            {
                event.prevent_default();
                open.emit(term);
            }
        })
    }

    /// The first screen says what this is, with a way in for a learner and one for an engineer.
    fn welcome(&self) -> Html {
        let example =
            self.work().untouched_example().filter(|_| self.dump().is_none() && self.chrome.mode == Mode::Edit);
        let open = |name: &'static str, stop: Option<u32>| {
            self.click(move |app| {
                find_example(name).into_iter().for_each(|example| app.open(example.link(None)));
                stop.into_iter().for_each(|stop| app.go_to_stop(stop as usize));
            })
        };
        html! {
            if example.is_some_and(|example| example.name == FIRST_EXAMPLE) {
                <section class="welcome" aria-label="Welcome">
                    <p>{ "Tidepool shows what Java's JIT compiler does to your code, step by step: edit the source, or paste your own." }</p>
                    { button("primary", Some(icons::BOOK), "Start the course", open(FIRST_LESSON, Some(0))) }
                    { button("", Some(icons::TARGET), "Trace a real bug", open(FIRST_BUG, None)) }
                </section>
            }
        }
    }

    fn header(&self) -> Html {
        let source = self.click(|app| app.chrome.hides_source ^= true);
        let source = top_button(icons::CODE, "Source", "Show or hide the source", Some(source));
        let of_run = |action: fn(&mut App)| self.shown.is_some().then(|| self.click(action));
        let tour = self.has_tour() && self.notes().stop.is_none() && self.chrome.invitation_declined;
        let start_new = self.click(|app| {
            app.open_new(String::new());
            app.chrome.source_pane = true;
            app.after(0, |app| app.editor.select(0, 0)).forget();
        });
        html! {
            <header class="top">
                <h1>{ icons::LOGO.html() }<span>{ "Tidepool" }</span></h1>
                if self.chrome.mode == Mode::Edit {
                    { top_button(icons::BOOK, "Examples", "A short course, and real bugs", Some(self.opener(Sheet::Gallery))) }
                    { top_button(icons::PLUS, "New", "Start with an empty editor", Some(start_new)) }
                    { top_button(icons::FOLDER, "Open", "A file, or recent work", Some(self.opener(Sheet::Open))) }
                }
                <div class="work-title">{ self.title() }</div>
                { match self.chrome.mode {
                    Mode::Edit => html! {
                        <>
                            if tour { { top_button(icons::PLAY, "Tour", "Take the tour", of_run(|app| app.go_to_stop(0))) } }
                            { top_button(icons::PIN, "Pin step", "Add this view to a tour, with a note", of_run(App::pin).filter(|_| self.is_current())) }
                            { top_button(icons::PRESENT, "Present", "Large type and arrow keys", of_run(App::present)) }
                            { button("primary", Some(icons::LINK), "Share", self.opener(Sheet::Share)) }
                        </>
                    },
                    Mode::Present => html! { <>{ source }{ button("", None, "Stop presenting", self.click(App::leave_stage)) }</> },
                    Mode::Embed => html! {
                        <>{ source }<a class="button" target="_blank" href={self.link().url(&address::base())}>{ "Open in Tidepool" }</a></>
                    },
                } }
                { icon_button(icons::THEME, "Light or dark", Some(Callback::from(|_| toggle_theme()))) }
                { icon_button(icons::HELP, "Help and keys", Some(self.opener(Sheet::Help))) }
            </header>
        }
    }

    pub(super) fn banner(&self) -> Html {
        html! {
            if let Some(Banner { message, undo }) = &self.chrome.banner {
                <div class="banner" role="alert">
                    { icons::ALERT.html() }
                    <span class="grow">{ message }</span>
                    if let Some(undo) = undo.clone() {
                        { button("", None, "Undo", self.single_click(move |app| {
                            app.chrome.banner = None;
                            undo(app);
                        })) }
                    }
                    { icon_button(icons::CLOSE, "Dismiss", Some(self.click(|app| app.chrome.banner = None))) }
                </div>
            }
        }
    }

    fn stage(&self) -> Html {
        let Some(shown) = &self.shown else {
            return html! { <div class="stage">if !self.status.is_busy() { { self.empty_stage() } }</div> };
        };
        let refused = self.outcome.as_ref().is_some_and(|outcome| outcome.verdict == Verdict::Refused);
        let stale = refused || matches!(self.status, Status::Cancelled | Status::Crashed(_));
        let editable = self.dump().is_none() && self.chrome.mode == Mode::Edit && !stale;
        let abilities = self.work().reproducer.vm.abilities();
        let can_compare = self.dump().is_none_or(|dump| dump.is_comparable());
        html! {
            <div class={classes!("stage", stale.then_some("stale"))}>
                <Viewer run={shown.run.clone()} view={self.view.clone()} on_view={self.hooks.on_view.clone()}
                    other={self.other.clone()} {can_compare} aligned={self.dump().is_some()} source_focus={self.source_focus.clone()}
                    on_source={self.hooks.on_source.clone()} values={self.probe.values.clone()}
                    on_rewire={(editable && abilities.graph_edits).then(|| self.hooks.on_rewire.clone())}
                    on_pick={(editable && abilities.stress_seeds).then(|| self.hooks.on_pick.clone())}
                    on_without={editable.then(|| self.hooks.on_without.clone())} is_staged={self.chrome.mode != Mode::Edit}
                    framing={self.chrome.framing} handle={self.hooks.handle.clone()}
                    bare={self.chrome.mode != Mode::Edit && self.notes().stop.is_some()} />
            </div>
        }
    }

    fn empty_stage(&self) -> Html {
        let advice = match self.dump() {
            Some(_) => {
                "A dump comes from a debug JVM run with -XX:PrintIdealGraphLevel=4 -XX:PrintIdealGraphFile=dump.xml."
            }
            None if self.work().reproducer.source.trim().is_empty() => {
                "Type or paste Java in the editor, drop a .java file here, or start from an example."
            }
            None => "The graph appears as soon as the source compiles.",
        };
        html! {
            <div class="empty">
                { icons::LOGO.html() }
                <h2>{ "No graph yet" }</h2>
                <p class="hint">{ advice }</p>
                { button("", Some(icons::BOOK), "Browse the examples", self.opener(Sheet::Gallery)) }
            </div>
        }
    }

    fn pane_switch(&self) -> Html {
        html! {
            <nav class="pane-switch tab-row" aria-label="Panes">
                for (source, icon, label) in [(true, icons::CODE, "Source"), (false, icons::LOGO, "Result")] {
                    <button type="button" aria-pressed={(self.chrome.source_pane == source).to_string()}
                        onclick={self.click(move |app| app.chrome.source_pane = source)}>
                        { icon.html() }{ label }
                    </button>
                }
            </nav>
        }
    }

    fn status_line(&self) -> Html {
        html! {
            <footer class="status-line">
                if self.dump().is_some_and(|dump| dump.is_real()) {
                    <span>{ "These graphs come from a real JVM." }</span>
                } else {
                    <span>{ format!("This is a model of {}", self.work().reproducer.vm.name()) }<span class="wide-only">{ ", not the real VM" }</span>{ "." }</span>
                    <button type="button" class="link" onclick={self.opener(Sheet::Model)}>{ "Its limits and rules" }</button>
                }
                <button type="button" class="link" onclick={self.opener(Sheet::Glossary(None))}>{ "Glossary" }</button>
            </footer>
        }
    }

    pub(super) fn open_sheet(&mut self, sheet: Sheet) {
        match sheet {
            Sheet::Model => self.load_reference(),
            Sheet::Which => self.ask_which(),
            Sheet::Open => self.write_address(),
            _ => {}
        }
        self.chrome.sheet = Some(sheet);
    }

    pub(super) fn opener(&self, sheet: Sheet) -> Click {
        self.click(move |app| app.open_sheet(sheet.clone()))
    }

    #[inline(never)]
    fn sheet(&self, sheet: &Sheet) -> Html {
        let (title, body) = match sheet {
            Sheet::Gallery => ("Examples", self.gallery()),
            Sheet::Open => ("Open", self.open_sheet_body()),
            Sheet::Share => ("Share", self.share()),
            Sheet::Help => ("Help", self.help()),
            Sheet::Model => ("The model", self.model_reference()),
            Sheet::Glossary(term) => ("Glossary", glossary::sheet(*term)),
            Sheet::Which => ("Which bug is this?", self.diagnosis()),
            Sheet::Report => ("Full report", self.report()),
            Sheet::CopyByHand(text) => (
                "This browser keeps its clipboard closed: select the text and copy it",
                html! { <textarea class="field code" aria-label="Text to copy" rows="8" readonly=true value={text.clone()} /> },
            ),
        };
        html! { <Dialog {title} on_close={self.on(|app, ()| app.chrome.sheet = None)}>{ body }</Dialog> }
    }
}
