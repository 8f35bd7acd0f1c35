//! Tours: pinned steps with notes, to follow, to write and to present.

use tidepool_protocol::{Link, Reproducer, Stop, Tour};
use yew::prelude::*;

use super::App;
use super::frame::Mode;
use crate::splitter::{Side, Splitter};
use crate::widgets::{button, count, icon_button, markdown, value_of};
use crate::{glossary, glue, icons};

const NOTE_FIELD: &str = "note";

impl App {
    pub(super) fn go_to_stop(&mut self, position: usize) {
        let Some(stop) = self.notes().tour.stops.get(position).cloned() else { return };
        self.notes_mut().stop = Some(position);
        self.chrome.source_pane = false;
        self.chrome.framing += 1;
        if let Some(run) = stop.run.filter(|run| *run != self.work().reproducer) {
            self.show_pinned_run(run);
        }
        self.show_view(stop.view);
        self.mark_exercise();
    }

    /// If the run on screen is no stop's, the user has made it, and can have it back.
    fn show_pinned_run(&mut self, run: Reproducer) {
        let (own, view) = (self.work().reproducer.clone(), self.anchored_view());
        let is_pinned = |stop: &Stop| stop.run.as_ref().is_some_and(|run| run.fixed() == own.fixed());
        if !self.notes().tour.stops.iter().any(is_pinned) {
            self.keep_as_version(false);
            self.offer_undo(
                "This stop shows the run that was pinned, without your later changes.".to_owned(),
                move |app| {
                    app.bring_back(own.clone());
                    app.show_view(view.clone());
                },
            );
        }
        self.bring_back(run);
    }

    /// The link for others. A tour that the user wrote opens at its first stop.
    pub(super) fn link_to_share(&self) -> Link {
        let mut link = self.link();
        if let Some(first) = link.tour.stops.first().filter(|_| !self.chrome.shares_this_step).cloned() {
            if let Some(run) = first.run.filter(|run| *run != link.reproducer) {
                (link.reproducer, link.seen) = (run, None);
            }
            (link.view, link.stop) = (first.view, Some(0));
        }
        link
    }

    fn close_tour(&mut self) {
        self.notes_mut().stop = None;
        self.chrome.writing = false;
        self.chrome.invitation_declined = true;
        self.update_address();
    }

    fn edit_tour(&mut self, edit: impl FnOnce(&mut Tour)) {
        edit(&mut self.notes_mut().tour);
        // From here on the link must carry the tour itself.
        self.notes_mut().example = None;
        self.notes_mut().is_edited = true;
        self.update_address();
    }

    /// Adds a stop for what is on screen, after the open one.
    pub(super) fn pin(&mut self) {
        let Some((shown, step)) = self.shown.as_ref().zip(self.step()) else { return };
        let stop = Stop { title: shown.run.trace.rule_of(step).name.clone(), ..Stop::default() };
        // The tour of an example says nothing about other source.
        if self.notes().stop.is_none() && self.notes().example.is_some() {
            self.notes_mut().tour = Tour::default();
        }
        let position = self.notes().stop.map_or(self.notes().tour.stops.len(), |open| open + 1);
        self.edit_tour(|tour| tour.stops.insert(position, stop));
        self.notes_mut().stop = Some(position);
        self.chrome.writing = true;
        self.repin(position);
        self.after(0, |_| _ = glue::element(NOTE_FIELD).map(|field| field.focus())).forget();
    }

    fn repin(&mut self, position: usize) {
        let (view, bugs) = (self.anchored_view(), self.work().reproducer.bugs.clone());
        let run = self.dump().is_none().then(|| self.work().reproducer.clone());
        self.edit_tour(|tour| {
            tour.stops[position].run = run;
            (tour.stops[position].view, tour.stops[position].fixed) = (view, bugs.is_empty());
            if !bugs.is_empty() {
                tour.bugs = bugs;
            }
        });
    }

    fn move_stop(&mut self, from: usize, to: usize) {
        self.edit_tour(|tour| tour.stops.swap(from, to));
        self.notes_mut().stop = Some(to);
    }

    fn remove_stop(&mut self, position: usize) {
        let removed = self.notes().tour.stops[position].clone();
        self.keep_as_version(false);
        self.edit_tour(|tour| _ = tour.stops.remove(position));
        match self.notes().tour.stops.len().checked_sub(1) {
            Some(last) => self.go_to_stop(position.min(last)),
            None => self.close_tour(),
        }
        self.offer_undo(format!("The stop “{}” was removed.", removed.title), move |app| {
            let position = position.min(app.notes().tour.stops.len());
            app.edit_tour(|tour| tour.stops.insert(position, removed.clone()));
            app.go_to_stop(position);
        });
    }

    pub(super) fn present(&mut self) {
        self.chrome.mode = Mode::Present;
        (self.chrome.writing, self.chrome.source_pane) = (false, false);
        if self.notes().stop.is_none() && self.has_tour() {
            self.go_to_stop(0);
        }
    }

    /// Whether there is a tour that speaks of this source.
    pub(super) fn has_tour(&self) -> bool {
        let notes = self.notes();
        !notes.tour.stops.is_empty() && (notes.example.is_none() || self.work().untouched_example().is_some())
    }

    pub(super) fn tour(&self) -> Html {
        match self.notes().stop {
            Some(position) => html! {
                <>
                    <Splitter side={Side::Below} variable="--tour-height" label="Height of the tour" />
                    <section class="tour" aria-label="Tour">
                        { if self.chrome.writing { self.stop_form(position) } else { self.stop_note(position) } }
                        { if self.notes().tour.stops[position].check.trim().is_empty() { self.departure(position) } else { self.exercise(position) } }
                    </section>
                </>
            },
            None if self.has_tour() && !self.chrome.invitation_declined => self.invitation(),
            None => Html::default(),
        }
    }

    /// Says so if the picture is of another run than the open stop's.
    fn departure(&self, position: usize) -> Html {
        let has_departed =
            self.notes().tour.stops[position].run.as_ref().is_some_and(|run| *run != self.work().reproducer);
        html! {
            if has_departed {
                <div class="row departure">
                    <span class="hint grow">{ "The picture shows your changed run. This stop keeps the run that was pinned." }</span>
                    { button("", None, "Show the pinned run", self.click(move |app| app.go_to_stop(position))) }
                </div>
            }
        }
    }

    fn invitation(&self) -> Html {
        let label = format!("Take the tour ({})", count(self.notes().tour.stops.len() as u64, "stop"));
        html! {
            <section class="invitation" aria-label="Tour">
                <div class="grow">
                    { self.notes().example.as_ref().map_or_else(|| self.title().into(), |example| markdown(&example.summary)) }
                </div>
                { button("primary", Some(icons::PLAY), &label, self.click(|app| app.go_to_stop(0))) }
                { icon_button(icons::CLOSE, "Not now", Some(self.click(App::close_tour))) }
            </section>
        }
    }

    #[inline(never)]
    fn stop_note(&self, position: usize) -> Html {
        let stops = &self.notes().tour.stops;
        let to = |position: usize| self.click(move |app| app.go_to_stop(position));
        let last = position + 1 == stops.len();
        html! {
            <>
                <div class="row wrap">
                    <span class="chip">{ format!("{} of {}", position + 1, stops.len()) }</span>
                    <h2>{ &stops[position].title }</h2>
                    <div class="stops">
                        for (index, stop) in stops.iter().enumerate() {
                            <button type="button" title={stop.title.clone()} aria-label={format!("Stop {}: {}", index + 1, stop.title)}
                                aria-current={(index == position).then_some("step")} onclick={to(index)} />
                        }
                    </div>
                    <div class="row">
                        { icon_button(icons::LEFT, "Previous stop", position.checked_sub(1).map(to)) }
                        <button type="button" class="button primary" disabled={last} onclick={to(position + 1)}>
                            { "Next" }{ icons::RIGHT.html() }
                        </button>
                        if self.chrome.mode == Mode::Edit {
                            { icon_button(icons::EDIT, "Edit this stop", Some(self.click(|app| app.chrome.writing = true))) }
                            { icon_button(icons::CLOSE, "Close the tour", Some(self.click(App::close_tour))) }
                        }
                    </div>
                </div>
                <div class="tour-note" key={position} tabindex="0" role="note" aria-live="polite">{ markdown(&glossary::linked(&stops[position].note)) }</div>
            </>
        }
    }

    #[inline(never)]
    fn stop_form(&self, position: usize) -> Html {
        let Tour { title, stops, .. } = &self.notes().tour;
        let edit = |set: fn(&mut Tour, usize, String)| {
            self.on(move |app, event: InputEvent| app.edit_tour(|tour| set(tour, position, value_of(&event))))
        };
        let move_to = |to: usize| (to < stops.len()).then(|| self.click(move |app| app.move_stop(position, to)));
        let repin = self.click(move |app| {
            app.repin(position);
            app.toast("The stop now shows this view");
        });
        html! {
            <>
                <div class="row wrap">
                    <span class="chip">{ format!("{} of {}", position + 1, stops.len()) }</span>
                    <input class="field grow" aria-label="Title of the stop" placeholder="Title of the stop"
                        value={stops[position].title.clone()} oninput={edit(|tour, stop, text| tour.stops[stop].title = text)} />
                    <input class="field grow" aria-label="Title of the tour" placeholder="Title of the tour"
                        value={title.clone()} oninput={edit(|tour, _, text| tour.title = text)} />
                    <div class="row wrap">
                        { button("", Some(icons::PIN), "Use this view", repin) }
                        { icon_button(icons::LEFT, "Move this stop earlier", position.checked_sub(1).and_then(move_to)) }
                        { icon_button(icons::RIGHT, "Move this stop later", move_to(position + 1)) }
                        { icon_button(icons::TRASH, "Remove this stop", Some(self.single_click(move |app| app.remove_stop(position)))) }
                        { button("primary", None, "Done", self.click(|app| app.chrome.writing = false)) }
                    </div>
                </div>
                <textarea id={NOTE_FIELD} class="field" aria-label="Note" value={stops[position].note.clone()}
                    placeholder="What should the reader see here? Markdown works. Then go to another step and pin that."
                    oninput={edit(|tour, stop, text| tour.stops[stop].note = text)} />
                if self.dump().is_none() {
                    <input class="field code" aria-label="Check of the exercise" value={stops[position].check.clone()} spellcheck="false"
                        placeholder="To make it an exercise, what must the run show? Such as: no Optimize finished/Allocate; rule=unroll; @IR"
                        oninput={edit(|tour, stop, text| tour.stops[stop].check = text)} onchange={self.on(|app, _| app.mark_exercise())} />
                }
            </>
        }
    }
}
