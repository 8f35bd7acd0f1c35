//! The sheets from which work is opened: the gallery, and recent work.

use std::collections::BTreeSet;
use std::rc::Rc;

use tidepool_gallery::{Example, Shelf};
use tidepool_protocol::Link;
use tidepool_protocol::{bugs, find_bug};
use wasm_bindgen::JsValue;
use yew::prelude::*;

use super::{App, files};
use crate::examples::gallery;
use crate::icons;
use crate::recent::{self, Version};
use crate::widgets::{button, count, icon_button, markdown, value_of};

const SHELVES: [(Shelf, &str, &str); 3] = [
    (Shelf::Lesson, "A short course", "For someone who knows Java and no C2. Each lesson ends in an exercise."),
    (Shelf::Bug, "Real bugs", "Each comes from a public report, with a tour from the symptom to the fix."),
    (Shelf::Other, "More examples", ""),
];

impl App {
    pub(super) fn gallery(&self) -> Html {
        let (examples, search) = (gallery(), &self.chrome.gallery_search);
        let fits = |example: &Example| find_bug(&example.name).is_none_or(|bug| bug.fits(search));
        let shelves = SHELVES.into_iter().filter(|(shelf, ..)| examples.iter().any(|example| example.shelf == *shelf));
        html! {
            for (shelf, title, about) in shelves {
                <h3>{ title }</h3>
                <p class="hint">{ about }</p>
                if shelf == Shelf::Bug {
                    <input class="field" type="search" aria-label="Find a bug" value={search.clone()}
                        placeholder="Find one by symptom, pass or release, such as: bad graph loop 17.0.2"
                        oninput={self.on(|app, event: InputEvent| app.chrome.gallery_search = value_of(&event))} />
                    if !bugs().any(|bug| bug.fits(search)) { <p class="hint">{ "No bug fits all of these words." }</p> }
                }
                <div class="cards">
                    { for examples.iter().filter(|it| it.shelf == shelf && fits(it)).map(|it| self.example_card(it)) }
                </div>
            }
        }
    }

    fn example_card(&self, example: &Example) -> Html {
        let (link, is_lesson) = (example.link(None), example.shelf == Shelf::Lesson);
        let open = self.click(move |app| {
            app.open(link.clone());
            if is_lesson {
                app.go_to_stop(0);
            }
        });
        html! {
            <button type="button" class="card" data-example={example.name.clone()} onclick={open}>
                <b>{ &example.tour.title }</b>
                if example.shelf == Shelf::Bug {
                    <span class="chip">{ format!("{} · {}", example.reproducer.vm.name(), example.name) }</span>
                }
                { markdown(&example.summary) }
                if let Some(bug) = find_bug(&example.name) { <span class="hint">{ bug.confirmed.text() }</span> }
            </button>
        }
    }

    pub(super) fn open_sheet_body(&self) -> Html {
        let entries = recent::pieces();
        html! {
            <>
                <div class="row wrap">
                    { button("primary", Some(icons::FOLDER), "Choose a file…", self.click(|_| files::pick())) }
                    <p class="hint">{ "Java source, or the IGV dumps and hs_err log of a real JVM. You can also drop them on the page." }</p>
                </div>
                { self.paste_box() }
                <h3>{ "Recent work" }</h3>
                { self.banner() }
                if entries.is_empty() {
                    <p class="hint">{ "Nothing yet. Whatever you edit is kept here, in this browser." }</p>
                } else {
                    <table class="table recent"><tbody>{ for entries.into_iter().map(|entry| self.recent_row(entry)) }</tbody></table>
                }
            </>
        }
    }

    /// One piece of work, with its newest version first.
    fn recent_row(&self, versions: Vec<Version>) -> Html {
        let versions = Rc::new(versions);
        let (newest, earlier) = (&versions[0], &versions[1..]);
        let forgotten = versions.clone();
        let forget = self.single_click(move |app| {
            let versions = forgotten.clone();
            versions.iter().for_each(Version::forget);
            let message = format!("“{}” was forgotten.", versions[0].title);
            app.offer_undo(message, move |_| versions.iter().for_each(|version| _ = version.store()));
        });
        html! {
            <tr key={newest.piece()}>
                <td>
                    { self.version_link(newest, &newest.title) }
                    if !earlier.is_empty() {
                        <details class="versions">
                            <summary class="hint">{ count(earlier.len() as u64, "earlier version") }</summary>
                            <ul>for version in earlier { <li>{ self.version_link(version, &time_of(version)) }{ difference(version, newest) }</li> }</ul>
                        </details>
                    }
                </td>
                <td class="hint">{ time_of(newest) }</td>
                <td class="actions">{ icon_button(icons::TRASH, "Forget this work", Some(forget)) }</td>
            </tr>
        }
    }

    fn version_link(&self, version: &Version, label: &str) -> Html {
        let fragment = version.fragment.clone();
        let open = self.click(move |app| match Link::decode(&fragment) {
            Ok(link) => app.open(link),
            Err(error) => app.warn(format!("That work did not open: {error}.")),
        });
        html! { <button type="button" class="link" onclick={open}>{ label }</button> }
    }
}

fn time_of(version: &Version) -> String {
    js_sys::Date::new(&JsValue::from(version.time as f64)).to_locale_string("default", &JsValue::UNDEFINED).into()
}

/// The first line that only `version` has, by which the user can tell it from the newest.
fn difference(version: &Version, newest: &Version) -> Html {
    let [own, newest] = [version, newest].map(|it| Link::decode(&it.fragment).unwrap_or_default().reproducer.source);
    let newest: BTreeSet<&str> = newest.lines().collect();
    match own.lines().find(|line| !newest.contains(line)) {
        Some(line) => html! { <code>{ line.trim().chars().take(70).collect::<String>() }</code> },
        None => {
            html! { <span class="hint">{ format!("{}, all of them in the newest", count(own.lines().count() as u64, "line")) }</span> }
        }
    }
}
