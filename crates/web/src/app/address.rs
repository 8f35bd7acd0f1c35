//! Keeps the address bar, the browser's history and recent work in step with the page.

use std::collections::BTreeMap;

use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use tidepool_gallery::FIRST_EXAMPLE;
use tidepool_protocol::{Link, View};
use wasm_bindgen::JsValue;
use yew::html::Scope;

use super::document::Document;
use super::frame::Mode;
use super::{App, send};
use crate::examples::find_example;
use crate::glue::{self, window};

/// Safari allows a hundred changes of the address in thirty seconds.
const PAUSE_MS: u32 = 320;
const DRAWING_MS: u32 = 100;
/// Holds a page's last link, which its address may not yet have had when it was reloaded or left.
const PARTING_KEY: &str = "tidepool.parting";

#[derive(Default)]
pub struct Address {
    /// Runs after each write, and holds back the next.
    pause: Option<Timeout>,
    behind: bool,
    /// Names the history's entry that the open document belongs to. The entry holds it as its state.
    entry: String,
    /// The documents of other entries, as they were left. An entry's address may be older, and says nothing of a dump.
    left: BTreeMap<String, (Document, View)>,
    /// The address holds a link that did not open. It stays until the user changes something, and then in the history.
    broken: bool,
    warned_of_storage: bool,
    asked_to_persist: bool,
}

pub fn listen(scope: &Scope<App>) -> Vec<EventListener> {
    let (arriving, leaving) = (scope.clone(), scope.clone());
    vec![
        EventListener::new(&window(), "popstate", move |_| send(&arriving, App::follow_address)),
        EventListener::new(&window(), "pagehide", move |_| send(&leaving, |app| app.part())),
    ]
}

fn fragment() -> String {
    window().location().hash().unwrap_or_default().trim_start_matches('#').to_owned()
}

fn current_entry() -> Option<String> {
    window().history().ok()?.state().ok()?.as_string()
}

fn new_entry() -> String {
    js_sys::Math::random().to_string()
}

/// A browser may refuse, as in a sandboxed frame. Share still gives the link.
fn write_entry(entry: &str, url: Option<&str>, is_new: bool) {
    let state = JsValue::from_str(entry);
    _ = window().history().and_then(|history| match is_new {
        true => history.push_state_with_url(&state, "", url),
        false => history.replace_state_with_url(&state, "", url),
    });
}

/// The page's URL without its query and fragment.
pub fn base() -> String {
    let url = window().location().href().unwrap_or_default();
    url.split(['?', '#']).next().unwrap_or_default().to_owned()
}

/// Reads a link's fragment, or `example=NAME`.
fn read(fragment: &str) -> Result<Link, String> {
    let example = if fragment.is_empty() { Some(FIRST_EXAMPLE) } else { fragment.strip_prefix("example=") };
    match example {
        Some(name) => Ok(find_example(name).ok_or_else(|| format!("there is no example “{name}”"))?.link(None)),
        None => Link::decode(fragment).map_err(|error| error.to_string()),
    }
}

fn parting_fragment(address: &str) -> Option<String> {
    let storage = window().session_storage().ok()??;
    let parting = storage.get_item(PARTING_KEY).ok()??;
    storage.remove_item(PARTING_KEY).ok()?;
    let (newest, left_at) = parting.split_once(' ')?;
    // A reload takes the address as it was when the reload began, and the page may have written another since.
    (left_at == address || glue::was_reloaded()).then(|| newest.to_owned())
}

impl App {
    pub(super) fn open_first_address(&mut self) {
        let address = fragment();
        let address = parting_fragment(&address).unwrap_or(address);
        self.address.entry = new_entry();
        write_entry(&self.address.entry, None, false);
        let frozen = glue::frozen_link();
        let (link, refusal) = match read(if address.is_empty() { &frozen } else { &address }) {
            Ok(link) => (link, None),
            Err(reason) => (read(&frozen).unwrap_or_default(), Some(reason)),
        };
        let view = link.view.clone();
        self.show(Document::of(link), Some(view));
        refusal.iter().for_each(|reason| self.refuse_address(reason));
    }

    /// After Back, Forward, or a link pasted into the address bar.
    fn follow_address(&mut self) {
        self.take_typing();
        self.keep();
        let entry = current_entry().filter(|entry| *entry != self.address.entry).unwrap_or_else(new_entry);
        write_entry(&entry, None, false);
        let of_link = |link: Link| (Document::of(link.clone()), link.view);
        let arrival = self.address.left.remove(&entry).map_or_else(|| read(&fragment()).map(of_link), Ok);
        match arrival {
            Ok((document, view)) => self.move_to(entry, document, Some(view)),
            Err(reason) => {
                self.address.entry = entry;
                self.refuse_address(&reason);
            }
        }
    }

    fn move_to(&mut self, entry: String, document: Document, view: Option<View>) {
        self.address.broken = false;
        let left = self.show(document, view);
        let left_entry = std::mem::replace(&mut self.address.entry, entry);
        self.address.left.insert(left_entry, left);
    }

    fn refuse_address(&mut self, reason: &str) {
        self.address.broken = true;
        self.warn(format!("The link did not open: {reason}."));
    }

    pub(super) fn open(&mut self, link: Link) {
        let view = link.view.clone();
        self.open_document(Document::of(link), Some(view));
    }

    /// Opens another document, with the present one a step back in the history.
    pub(super) fn open_document(&mut self, document: Document, view: Option<View>) {
        self.write_address();
        let entry = new_entry();
        write_entry(&entry, None, true);
        self.move_to(entry, document, view);
        self.write_address();
    }

    /// To be called after any change to what a link holds.
    pub(super) fn update_address(&mut self) {
        self.address.behind = true;
        if self.address.pause.is_none() {
            // Not at once, so that the change is drawn first.
            self.address.pause = Some(self.after(DRAWING_MS, App::catch_up));
        }
    }

    fn catch_up(&mut self) {
        self.address.pause = self.address.behind.then(|| self.after(PAUSE_MS, App::catch_up));
        if self.address.behind {
            self.write_address();
        }
    }

    pub(super) fn write_address(&mut self) {
        self.address.behind = false;
        glue::document().set_title(&format!("{} · Tidepool", self.title()));
        self.keep();
        // Back and Forward change the entry a moment before they say so. It then belongs to another document.
        if !self.owns_address() || current_entry().as_ref() != Some(&self.address.entry) {
            return;
        }
        let is_new = std::mem::take(&mut self.address.broken);
        if is_new {
            self.address.entry = new_entry();
        }
        write_entry(&self.address.entry, Some(&format!("#{}", self.link().encode())), is_new);
    }

    fn owns_address(&self) -> bool {
        matches!(&self.document, Document::Source(work) if work.notes.is_edited || !self.address.broken)
    }

    /// Saves a document that the user has changed, now or earlier.
    pub(super) fn keep(&mut self) {
        if self.notes().is_edited || self.notes().place.is_taken() {
            self.save_recent();
        }
    }

    /// Keeps the document as a version that later changes leave alone. With `even_unchanged`, it need not be the user's.
    pub(super) fn keep_as_version(&mut self, even_unchanged: bool) {
        if even_unchanged {
            self.save_recent()
        } else {
            self.keep()
        }
        self.notes_mut().place.seal();
    }

    fn save_recent(&mut self) {
        let has_content = match &self.document {
            Document::Source(work) => !work.reproducer.source.trim().is_empty(),
            // A dump is too large to keep, but its tour is kept with the nodes that it shows.
            Document::Dump(dump) => self.shown.is_some() && !dump.notes.tour.stops.is_empty(),
        };
        if !has_content {
            return;
        }
        let (title, link) = (self.title(), self.link());
        let lasts = self.notes_mut().place.save(&title, &link);
        if !lasts && !std::mem::replace(&mut self.address.warned_of_storage, true) {
            self.warn("This browser's storage is blocked or full, so recent work lasts only as long as this tab. The address bar still holds yours.");
        }
        if lasts && !std::mem::replace(&mut self.address.asked_to_persist, true) {
            glue::keep_storage();
        }
    }

    fn part(&mut self) {
        self.take_typing();
        if self.address.behind {
            self.keep();
        }
        // Frames in one tab share its storage.
        if self.owns_address()
            && self.chrome.mode != Mode::Embed
            && let Ok(Some(storage)) = window().session_storage()
        {
            _ = storage.set_item(PARTING_KEY, &format!("{} {}", self.link().encode(), fragment()));
        }
    }
}
