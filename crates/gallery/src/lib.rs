//! The gallery: each entry is a Java file and a Markdown tour in `www/gallery`. `docs/gallery.md` has the format.
//!
//! The command line has the files compiled in. Only the two front ends depend on this crate, so editing a tour rebuilds no compiler.

use serde::de::value::BorrowedStrDeserializer;
use serde::{Deserialize, Serialize};
use tidepool_protocol::{Link, Outcome, Reproducer, Stop, Tour, View, find_bug};
use tidepool_trace::{Colour, Filters, Mode, Scope};

/// The name, tour and source of an entry.
pub type Entry<'a> = (&'a str, &'a str, &'a str);

const FILES: &[Entry] = include!(concat!(env!("OUT_DIR"), "/gallery.rs"));

/// The entry that a first visit shows.
pub const FIRST_EXAMPLE: &str = "welcome";
pub const FIRST_ENTRY: Entry =
    (FIRST_EXAMPLE, include_str!("../../../www/gallery/welcome.md"), include_str!("../../../www/gallery/welcome.java"));

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shelf {
    Lesson,
    Bug,
    #[default]
    Other,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Example {
    pub name: String,
    pub shelf: Shelf,
    /// The place on its shelf.
    pub order: u32,
    /// Markdown, a sentence or two.
    pub summary: String,
    pub reproducer: Reproducer,
    /// Part of the title of the finding that the run ends in; `None` if it compiles clean.
    pub fires: Option<String>,
    /// Its title is the entry's.
    pub tour: Tour,
}

/// Every entry: lessons, then bugs, then the rest.
pub fn gallery() -> Vec<Example> {
    gallery_of(FILES)
}

/// As `gallery`, for the page, which fetches the entries when it needs them.
pub fn gallery_of(entries: &[Entry]) -> Vec<Example> {
    let mut examples: Vec<Example> = entries.iter().map(load).collect();
    examples.sort_by_key(|example| (example.shelf, example.order));
    examples
}

/// The entry with this name, in any letter case, or for this bug.
pub fn find_example(name: &str) -> Option<Example> {
    find_among(FILES, name)
}

pub fn find_among(entries: &[Entry], name: &str) -> Option<Example> {
    let name = find_bug(name).map_or(name, |bug| bug.id);
    entries.iter().find(|entry| entry.0.eq_ignore_ascii_case(name)).map(load)
}

fn load(&(name, tour, source): &Entry) -> Example {
    Example::parse(name, tour, source).unwrap_or_else(|error| panic!("www/gallery/{name}.md: {error}"))
}

impl Example {
    pub fn parse(name: &str, tour: &str, source: &str) -> Result<Example, String> {
        let text = tour.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let mut sections = text.split("\n## ").map(Section::parse);
        let head = sections.next().unwrap_or_default();
        let mut example = Example {
            name: name.to_owned(),
            summary: head.body,
            reproducer: Reproducer::new(source.replace("\r\n", "\n")),
            ..Example::default()
        };
        example.tour.title = head.title.trim_start_matches(['#', ' ']).to_owned();
        for (key, value) in head.fields {
            example.set(key, value)?;
        }
        example.tour.bugs = example.reproducer.bugs.clone();
        for section in sections {
            let title = section.title;
            let stop = section.into_stop(example.tour.stops.last()).map_err(|error| format!("{title}: {error}"))?;
            example.tour.stops.push(stop);
        }
        Ok(example)
    }

    /// A link that names the entry in place of carrying its tour.
    pub fn link(&self, outcome: Option<&Outcome>) -> Link {
        Link { example: Some(self.name.clone()), ..Link::new(self.reproducer.clone(), outcome, View::default()) }
    }

    fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        match (key, value) {
            ("shelf", "bug") => self.shelf = Shelf::Bug,
            ("shelf", "lesson") => self.shelf = Shelf::Lesson,
            ("order", _) => self.order = value.parse().map_err(|_| format!("`{value}` is not a number"))?,
            ("fires", _) => self.fires = Some(value.to_owned()),
            _ => return self.reproducer.set(key, value),
        }
        Ok(())
    }
}

/// A heading, the `- key: value` lines right under it, and the text after them.
#[derive(Default)]
struct Section<'a> {
    title: &'a str,
    fields: Vec<(&'a str, &'a str)>,
    body: String,
}

impl<'a> Section<'a> {
    fn parse(text: &'a str) -> Section<'a> {
        let (title, rest) = text.trim_start().split_once('\n').unwrap_or((text, ""));
        let field = |line: &'a str| line.strip_prefix("- ")?.split_once(": ").map(|(key, value)| (key, value.trim()));
        let lines = rest.trim_start().lines();
        let fields: Vec<_> = lines.clone().map_while(field).collect();
        let body = lines.skip(fields.len()).collect::<Vec<_>>().join("\n").trim().to_owned();
        Section { title: title.trim(), fields, body }
    }

    /// A stop without a step stays where the previous one was.
    fn into_stop(self, previous: Option<&Stop>) -> Result<Stop, String> {
        let mut stop = Stop { title: self.title.to_owned(), note: self.body, ..Stop::default() };
        for (key, value) in self.fields {
            match (key, value) {
                ("run", "fixed") => stop.fixed = true,
                ("check", _) => stop.check = value.to_owned(),
                _ => set_view(&mut stop.view, key, value)?,
            }
        }
        let marks_nodes = !stop.view.selected.is_empty() || !stop.view.colours.is_empty();
        if stop.view.scope == Scope::Step && marks_nodes {
            stop.view.scope = Scope::Marked;
        }
        if stop.view.step.is_none() {
            let previous = previous.ok_or("the first stop needs a `- step:` line")?;
            stop.view.step = previous.view.step.clone();
            stop.fixed = previous.fixed;
        }
        Ok(stop)
    }
}

fn set_view(view: &mut View, key: &str, value: &str) -> Result<(), String> {
    let nodes = || value.split(',').map(str::parse).collect::<Result<Vec<_>, String>>();
    match (key, value) {
        ("step", _) => view.step = Some(value.parse()?),
        ("since", _) => view.since = Some(value.parse()?),
        ("select", _) => view.selected.extend(nodes()?),
        ("extract", _) => view.extracted.extend(nodes()?),
        ("hide", _) => view.hidden.extend(nodes()?),
        ("view", _) => view.mode = named(value).unwrap_or_else(|_| Mode::Special(value.to_owned())),
        ("scope", _) => view.scope = named::<Scope>(value)?,
        ("show", "all") => view.filters = Filters::show_all(),
        ("show", "constants") => view.filters.constants = true,
        ("show", "projections") => view.filters.projections = true,
        ("show", "traps") => view.filters.traps = true,
        ("show", "state") => view.filters.state = true,
        ("show", "comparison") => view.compare = true,
        _ => {
            let colour: Colour = named(key).map_err(|_| format!("`{key}: {value}` is not a setting of a stop"))?;
            view.colours.extend(nodes()?.into_iter().map(|node| (node, colour)));
        }
    }
    Ok(())
}

/// The variant of an enum that links spell as `name`.
fn named<'a, T: Deserialize<'a>>(name: &'a str) -> Result<T, String> {
    T::deserialize(BorrowedStrDeserializer::<serde::de::value::Error>::new(name)).map_err(|error| error.to_string())
}
