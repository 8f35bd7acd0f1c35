//! The files of a real JVM, shown in place of the user's work.

mod compare;
mod focus;
mod panel;
mod share;

use std::collections::BTreeMap;
use std::rc::Rc;

use tidepool_igv::DUMP_LIMIT;
use tidepool_protocol::{Compilation, DumpContents, DumpLink, PhaseComparison, Provenance, Request, Tour};
use tidepool_trace::{Finding, ViewState};
use web_sys::File;

use super::App;
use super::running::{OTHER_RUN, RUN, Status};
use super::work::Work;
use crate::engine::{self, Answer};
use crate::glue;

#[derive(Default)]
pub struct Dump {
    pub name: String,
    files: Vec<File>,
    /// `None` until the files are read.
    contents: Option<DumpContents>,
    /// How much of the files has been read, from 0 to 1.
    pub progress: f64,
    /// Of the open compilation.
    position: Option<usize>,
    /// The user's work, whose source the model compiles for a comparison. Meanwhile `App::work` has the dump's tour.
    parked: Work,
    /// What the link that opened it asks for.
    link: DumpLink,
    /// By step, or why the model has nothing to compare.
    comparison: Option<Result<Vec<Option<PhaseComparison>>, String>>,
    /// Whether to compare as soon as the files are read.
    came_with_source: bool,
    /// The first and last graph that a link is to hold, once the user has chosen.
    shared: Option<(usize, usize)>,
    /// Those of the compilations that are not open.
    tours: BTreeMap<Option<usize>, Tour>,
}

impl Dump {
    fn compilation(&self) -> Option<&Compilation> {
        self.contents.as_ref()?.compilations.get(self.position?)
    }

    fn provenance(&self) -> Provenance {
        self.compilation().map(|it| it.provenance).unwrap_or_default()
    }

    pub fn is_real(&self) -> bool {
        self.provenance() != Provenance::Model
    }

    pub fn label(&self) -> &'static str {
        if self.is_real() { "Real dump" } else { "Export of the model" }
    }

    /// Whether the model could stand beside it.
    pub fn is_comparable(&self) -> bool {
        self.compilation().is_some_and(|it| it.checked > 0)
    }

    /// The files that stay when `new` ones come: a log joins a dump, and a dump a log.
    fn companions(&self, new: &[File]) -> Vec<File> {
        let has_graphs = self.contents.as_ref().is_none_or(|contents| !contents.compilations.is_empty());
        let has_log = self.contents.as_ref().is_some_and(|contents| !contents.crashes.is_empty());
        let stays = |file: &&File| match (is_xml(file), new.iter().any(is_xml)) {
            (true, brings_xml) => has_graphs && !brings_xml && self.link.excerpt.is_empty(),
            (false, _) => has_log && !has_graphs && new.iter().all(is_xml),
        };
        self.files.iter().filter(stays).cloned().collect()
    }
}

pub fn is_xml(file: &File) -> bool {
    [".xml", ".gz"].iter().any(|ending| file.name().to_ascii_lowercase().ends_with(ending))
}

pub fn text_file(name: &str, text: &str) -> File {
    File::new_with_str_sequence(&js_sys::Array::of1(&text.into()), name).expect("any text makes a file")
}

impl App {
    /// With `source`, that becomes the user's work, and the model's graphs of it show beside the real ones.
    pub(super) fn open_dump(&mut self, new: Vec<File>, source: Option<String>) {
        if let Some(file) = new.iter().find(|file| file.size() > DUMP_LIMIT as f64) {
            let limit = DUMP_LIMIT >> 30;
            return self.warn(format!("{} did not open: it is larger than the limit of {limit} GB.", file.name()));
        }
        let (files, compilation) = match &self.dump {
            Some(dump) if new.is_empty() => (dump.files.clone(), dump.position.map(|at| at as u32)),
            Some(dump) => ([dump.companions(&new), new].concat(), None),
            None => (new, None),
        };
        let came_with_source = source.is_some();
        source.into_iter().for_each(|source| self.open_new(source));
        self.write_address();
        self.hunt.reset();
        self.chrome.clear();
        (self.awaited_view, self.probe) = Default::default();
        let work = std::mem::take(&mut self.work);
        let parked = self.dump.take().map_or(work, |dump| dump.parked);
        let name = files.iter().map(File::name).collect::<Vec<_>>().join(", ");
        self.start_dump(files, DumpLink { name, compilation, ..DumpLink::default() }, parked, came_with_source);
    }

    /// The link's tour and view are already in `self.work`, and are of the dump.
    pub(super) fn open_linked_dump(&mut self, link: DumpLink) {
        let files = match link.excerpt.as_str() {
            "" => glue::frozen_files(),
            excerpt => vec![text_file(&link.name, excerpt)],
        };
        let parked = Work::without_tour(std::mem::take(&mut self.work.reproducer));
        self.start_dump(files, link, parked, false);
    }

    fn start_dump(&mut self, files: Vec<File>, link: DumpLink, parked: Work, came_with_source: bool) {
        self.dump = Some(Dump { name: link.name.clone(), files, parked, link, came_with_source, ..Dump::default() });
        self.read_dump();
    }

    pub(super) fn read_dump(&mut self) {
        let on_progress = self.on(|app, share| app.dump.iter_mut().for_each(|dump| dump.progress = share));
        let Some(dump) = &mut self.dump else { return };
        dump.progress = 0.0;
        let request = Request::OpenDump(dump.files.iter().map(File::name).collect());
        let answer = engine::ask_of_files(&self.engine, RUN, &request, &dump.files, on_progress);
        (self.status, self.held_back) = (Status::Running, None);
        self.forget_runs();
        self.when(answer, |app, answer| answer.into_iter().for_each(|answer| app.dump_arrives(answer)));
    }

    fn dump_arrives(&mut self, answer: Answer<DumpContents>) {
        let Some(dump) = &mut self.dump else { return };
        let mut contents = match answer {
            Ok(contents) => contents,
            Err(crash) => return self.status = Status::Crashed(crash),
        };
        contents.adopt(&dump.link.findings);
        let asked_for = dump.link.compilation.map(|at| at as usize).filter(|&at| at < contents.compilations.len());
        let (position, compares) = (asked_for.or(contents.most_telling()), dump.came_with_source);
        dump.contents = Some(contents);
        self.show_compilation(position);
        if compares {
            self.compare_with_model(true);
        }
    }

    fn show_compilation(&mut self, position: Option<usize>) {
        let Some(dump) = &mut self.dump else { return };
        let Some(outcome) = dump.contents.as_ref().map(|contents| contents.outcome(position)) else { return };
        (dump.position, dump.comparison, dump.shared) = (position, None, None);
        let has_view = self.awaited_view.is_some();
        self.engine.cancel(OTHER_RUN);
        self.forget_runs();
        self.accept(outcome);
        if !has_view {
            self.focus();
        }
    }

    fn choose_compilation(&mut self, position: usize) {
        self.keep_tour_of_dump();
        self.work.key.clear();
        let Some(dump) = self.dump.as_mut().filter(|dump| dump.position != Some(position)) else { return };
        // A tour speaks of one compilation, and waits for its return.
        dump.tours.insert(dump.position, std::mem::take(&mut self.work.tour));
        (self.work.tour, self.work.stop) = (dump.tours.remove(&Some(position)).unwrap_or_default(), None);
        self.awaited_view = None;
        self.show_compilation(Some(position));
    }

    fn close_dump(&mut self) {
        self.keep_tour_of_dump();
        let Some(dump) = self.dump.take() else { return };
        self.work = dump.parked;
        self.awaited_view = None;
        self.forget_runs();
        self.compile();
    }

    fn choose_finding(&mut self, finding: Finding) {
        if let Some(shown) = &mut self.shown {
            shown.run.finding = Some(Rc::new(finding));
        }
        self.chrome.source_pane = false;
        self.focus();
    }

    /// Goes to the finding, or else to a readable part of the last graph.
    fn focus(&mut self) {
        let Some((shown, dump)) = self.shown.as_ref().zip(self.dump.as_ref()) else { return };
        let view = focus::first_view(&shown.run.trace, shown.finding(), dump.provenance());
        self.set_view(ViewState { colours: self.view.colours.clone(), ..view });
    }

    fn show_breaking_change(&mut self, finding: Finding) {
        let view = self.shown.as_ref().map(|shown| focus::breaking_change(&shown.run.trace, &finding));
        self.choose_finding(finding);
        view.into_iter().for_each(|view| self.set_view(ViewState { colours: self.view.colours.clone(), ..view }));
    }
}
