//! What is open: Java source, or the files of a real VM.
//!
//! Each document has its own tour, its own place among recent work and its own entry in the browser's history. When
//! another is opened, it is put aside whole, together with its view, so Back brings it back as it was left.

use tidepool_gallery::Example;
use tidepool_protocol::{Link, Tour, View};

use super::App;
use super::dump::Dump;
use super::work::Work;
use crate::examples::find_example;
use crate::recent::Place;

pub enum Document {
    Source(Box<Work>),
    Dump(Box<Dump>),
}

/// What the user writes about a document of either kind.
#[derive(Clone, Default)]
pub struct Notes {
    pub tour: Tour,
    /// The position of the open stop.
    pub stop: Option<usize>,
    /// The gallery entry that the tour is from, for as long as the tour is unchanged.
    pub example: Option<Example>,
    /// Whether the user has changed the document or its tour since it was opened.
    pub is_edited: bool,
    pub place: Place,
}

impl Notes {
    pub fn of(link: &Link) -> Notes {
        let example = link.example.as_deref().filter(|_| link.tour.stops.is_empty()).and_then(find_example);
        let tour = match (&example, &link.dump) {
            (Some(example), _) => example.tour.clone().pinned_to(&example.reproducer),
            (None, None) => link.tour.clone().pinned_to(&link.reproducer),
            (None, Some(_)) => link.tour.clone(),
        };
        let stop = link.stop.map(|stop| stop as usize).filter(|&stop| stop < tour.stops.len());
        Notes { tour, stop, example, is_edited: false, place: Place::find(link) }
    }
}

impl Document {
    pub fn of(link: Link) -> Document {
        match link.dump {
            Some(_) => Document::Dump(Box::new(Dump::of_link(link))),
            None => Document::Source(Box::new(Work::of(link))),
        }
    }
}

impl App {
    /// The source on screen or, behind a dump, the one that closing the dump goes back to.
    pub(super) fn work(&self) -> &Work {
        match &self.document {
            Document::Source(work) => work,
            Document::Dump(dump) => &dump.behind.0,
        }
    }

    pub(super) fn work_mut(&mut self) -> &mut Work {
        match &mut self.document {
            Document::Source(work) => work,
            Document::Dump(dump) => &mut dump.behind.0,
        }
    }

    pub(super) fn dump(&self) -> Option<&Dump> {
        if let Document::Dump(dump) = &self.document { Some(dump) } else { None }
    }

    pub(super) fn dump_mut(&mut self) -> Option<&mut Dump> {
        if let Document::Dump(dump) = &mut self.document { Some(dump) } else { None }
    }

    pub(super) fn notes(&self) -> &Notes {
        match &self.document {
            Document::Source(work) => &work.notes,
            Document::Dump(dump) => &dump.notes,
        }
    }

    pub(super) fn notes_mut(&mut self) -> &mut Notes {
        match &mut self.document {
            Document::Source(work) => &mut work.notes,
            Document::Dump(dump) => &mut dump.notes,
        }
    }

    /// Puts a document on screen, and gives back the one that was there. The caller sees to the history.
    pub(super) fn show(&mut self, document: Document, view: Option<View>) -> (Document, View) {
        let left_view = self.anchored_view();
        let mut left = std::mem::replace(&mut self.document, document);
        if let Document::Dump(dump) = &mut left {
            dump.put_aside();
        }
        self.awaited_view = view;
        self.forget_runs();
        self.hunt.reset();
        self.probe = Default::default();
        self.chrome.clear();
        match &self.document {
            Document::Source(work) => {
                self.editor.open(&work.reproducer.source);
                self.compile();
            }
            Document::Dump(_) => self.read_dump(),
        }
        (left, left_view)
    }

    /// The link to what is on screen.
    pub(super) fn link(&self) -> Link {
        match &self.document {
            Document::Source(work) => self.source_link(work),
            Document::Dump(dump) => self.dump_link(dump),
        }
    }

    pub(super) fn anchored_view(&self) -> View {
        let current = || self.shown.as_ref().map(|shown| View::of(&shown.run.trace, shown.finding(), &self.view));
        self.awaited_view.clone().or_else(current).unwrap_or_default()
    }

    pub(super) fn title(&self) -> String {
        let work = match &self.document {
            Document::Source(work) => work,
            Document::Dump(dump) => return dump.name.clone(),
        };
        let Notes { tour, example, .. } = &work.notes;
        if example.is_none() && !tour.title.is_empty() || work.untouched_example().is_some() {
            return tour.title.clone();
        }
        let target = self.shown.as_ref().and_then(|shown| shown.outcome.target());
        target.map_or("Untitled".to_owned(), |method| method.name.clone())
    }
}
