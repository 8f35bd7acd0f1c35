//! Reads IGV's XML. A VM that dies leaves its tags open, so any end of input will do.

mod node;

use std::borrow::Cow;
use std::io::{self, BufReader, Read};

use quick_xml::escape::{resolve_xml_entity, unescape};
use quick_xml::events::{BytesRef, BytesStart, Event};
use rustc_hash::FxHashMap;

use self::node::{Field, NodeFields};
use crate::differ::{Differ, GRAPH_LIMIT, Id, RawBlock, RawGraph};
use crate::write::{EXCERPT_MARK, MODEL_MARK};
use crate::{DUMP_LIMIT, Origin, Piece};

/// The longest tag or text, in bytes.
const TOKEN_LIMIT: u64 = 4 << 20;
const NESTING_LIMIT: usize = 64;

#[derive(Default)]
struct Group {
    /// Whether each graph lists only how it differs from the one before.
    is_difference: bool,
    graph: RawGraph,
    differ: Differ,
}

/// `<node>` and `<p>` mean something else in each of these.
#[derive(Clone, Copy, Default, PartialEq)]
enum Section {
    #[default]
    Group,
    Graph,
    Node(Id),
    Blocks,
    /// The views that IGV saved, and live ranges.
    Skipped,
}

/// What the text that is being read is for.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Field(Field),
    Name,
    OsrEntry,
    Bytecodes,
}

struct Reader<'a> {
    found: &'a mut dyn FnMut(Piece),
    /// A graph outside of any group goes into one without a name.
    group: Group,
    outer_groups: Vec<Group>,
    section: Section,
    /// Inlined methods nest in the compiled one.
    method_depth: usize,
    purpose: Option<Purpose>,
    text: Vec<u8>,
    fields: NodeFields,
    /// Ids need not be numbers.
    named_ids: FxHashMap<Vec<u8>, Id>,
    is_closed: bool,
    work: u64,
}

pub(crate) fn read(input: Box<dyn Read + '_>, found: &mut dyn FnMut(Piece)) -> Result<(), String> {
    let mut xml = quick_xml::Reader::from_reader(BufReader::with_capacity(1 << 16, input.take(TOKEN_LIMIT)));
    let config = xml.config_mut();
    // The VM does not escape the strings in a bytecode listing, so one can end its CDATA and pass for markup.
    (config.allow_dangling_amp, config.allow_unmatched_ends, config.check_end_names) = (true, true, false);
    let (group, outer_groups, section, method_depth, purpose, text, fields, named_ids, is_closed, work) =
        Default::default();
    let mut reader =
        Reader { found, group, outer_groups, section, method_depth, purpose, text, fields, named_ids, is_closed, work };
    let ending = reader.read_all(&mut xml);
    let cut = reader.cut_note();
    for _ in 0..=reader.outer_groups.len() {
        reader.close_group();
    }
    ending.map_err(|reason| format!("{reason} (at byte {})", xml.buffer_position()))?;
    cut.into_iter().for_each(|note| (reader.found)(Piece::Note(note)));
    Ok(())
}

impl Reader<'_> {
    fn read_all(&mut self, xml: &mut quick_xml::Reader<BufReader<io::Take<Box<dyn Read + '_>>>>) -> Result<(), String> {
        let mut buffer = Vec::new();
        loop {
            buffer.clear();
            xml.get_mut().get_mut().set_limit(TOKEN_LIMIT);
            let event = xml.read_event_into(&mut buffer);
            if xml.get_ref().get_ref().limit() == 0 || self.text.len() as u64 > TOKEN_LIMIT {
                return Err(format!("a tag or text is longer than the limit of {} MB", TOKEN_LIMIT >> 20));
            } else if xml.buffer_position() > DUMP_LIMIT {
                return Err(format!("it unpacks to more than the limit of {} GB", DUMP_LIMIT >> 30));
            }
            match event {
                Ok(Event::Start(tag)) => self.open(&tag)?,
                Ok(Event::End(tag)) => self.close(tag.name().0)?,
                Ok(Event::Empty(tag)) => self.open(&tag).and_then(|()| self.close(tag.name().0))?,
                Ok(Event::Text(text)) if self.purpose.is_some() => self.text.extend_from_slice(&text),
                Ok(Event::CData(text)) if self.purpose.is_some() => self.text.extend_from_slice(&text),
                Ok(Event::GeneralRef(entity)) if self.purpose.is_some() => self.text.extend(resolve(&entity).bytes()),
                Ok(Event::DocType(text)) if String::from_utf8_lossy(&text).contains("<!ENTITY") => {
                    return Err("it declares XML entities, which no JVM does, and they are never expanded".to_owned());
                }
                Ok(Event::Eof) => return Ok(()),
                Ok(_) => {}
                Err(error) if is_cut_short(&error) => return Ok(()),
                Err(error) => return Err(format!("it is damaged: {error}")),
            }
        }
    }

    fn cut_note(&self) -> Option<String> {
        match self.section {
            Section::Group if self.is_closed => None,
            Section::Group => Some("The dump has no end, as when the VM dies. No graph is cut.".to_owned()),
            _ => Some(format!("The dump ends inside the graph “{}”, which is left out.", self.group.graph.name)),
        }
    }

    fn open(&mut self, tag: &BytesStart) -> Result<(), String> {
        match (self.section, tag.name().0) {
            (Section::Node(_), b"p") => {
                self.purpose = attribute(tag, b"name").and_then(|name| Field::named(&name)).map(Purpose::Field);
            }
            (Section::Graph, name @ (b"edge" | b"removeEdge")) => self.edge(tag, name == b"edge")?,
            (Section::Graph, b"node") => {
                self.section = Section::Node(self.id(tag, attribute(tag, b"id"))?);
                self.fields.clear();
            }
            (Section::Graph, b"removeNode") => {
                let id = self.id(tag, attribute(tag, b"id"))?;
                self.group.graph.nodes.remove(&id);
            }
            (Section::Graph, b"controlFlow") => self.section = Section::Blocks,
            (Section::Graph, b"graphStates" | b"liveRanges") => self.section = Section::Skipped,
            (Section::Blocks, _) => self.block_part(tag)?,
            (Section::Group | Section::Graph, b"p") if self.method_depth == 0 => self.property(tag),
            (Section::Group, b"group") => {
                if self.outer_groups.len() == NESTING_LIMIT {
                    return Err(format!("its groups nest deeper than the limit of {NESTING_LIMIT}"));
                }
                let is_difference = matches!(text_of(tag, b"difference").as_str(), "true" | "1");
                let group = Group { is_difference, ..Group::default() };
                self.outer_groups.push(std::mem::replace(&mut self.group, group));
                (self.is_closed, self.method_depth) = (false, 0);
            }
            (Section::Group, b"method") => {
                self.method_depth += 1;
                if self.method_depth == 1 {
                    self.group.differ.method.short_name = text_of(tag, b"shortName");
                }
            }
            (Section::Group, b"bytecodes") if self.method_depth == 1 => self.purpose = Some(Purpose::Bytecodes),
            (Section::Group, b"graph") => {
                let graph = &mut self.group.graph;
                if !self.group.is_difference {
                    *graph = RawGraph::default();
                }
                (graph.name, graph.blocks) = (text_of(tag, b"name"), Vec::new());
                (self.section, self.method_depth) = (Section::Graph, 0);
            }
            (_, b"graph" | b"group") => {
                return Err(format!("the graph “{}” has no end", self.group.graph.name));
            }
            _ => {}
        }
        Ok(())
    }

    fn close(&mut self, name: &[u8]) -> Result<(), String> {
        match (self.section, name) {
            (_, b"p" | b"bytecodes") => self.take_text(),
            (Section::Node(id), b"node") => {
                let Group { graph, differ, .. } = &mut self.group;
                graph.nodes.insert(id, self.fields.node(id, &mut differ.recorder, differ.method.origin));
                self.section = Section::Graph;
                within_limit(graph.nodes.len())?;
            }
            (Section::Blocks, b"controlFlow") | (Section::Skipped, b"graphStates" | b"liveRanges") => {
                self.section = Section::Graph;
            }
            (Section::Graph, b"graph") => {
                self.group.differ.add(&self.group.graph, &mut self.work)?;
                self.section = Section::Group;
            }
            (Section::Group, b"method") => self.method_depth = self.method_depth.saturating_sub(1),
            (Section::Group, b"group") => self.close_group(),
            (Section::Group, b"graphDocument") => self.is_closed = true,
            _ => {}
        }
        Ok(())
    }

    fn close_group(&mut self) {
        let group = std::mem::replace(&mut self.group, self.outer_groups.pop().unwrap_or_default());
        self.named_ids.clear();
        if let Some(mut method) = group.differ.finish() {
            if method.name.is_empty() {
                method.name = if method.short_name.is_empty() { "Unnamed method" } else { &method.short_name }.into();
            }
            (self.found)(Piece::Method(Box::new(method)));
        }
    }

    /// Of a group or a graph.
    fn property(&mut self, tag: &BytesStart) {
        match text_of(tag, b"name").as_str() {
            "name" => self.purpose = Some(Purpose::Name),
            "osr" => self.purpose = Some(Purpose::OsrEntry),
            MODEL_MARK => self.group.differ.method.origin = Origin::Model,
            EXCERPT_MARK => self.group.differ.method.origin = Origin::Excerpt,
            _ => {}
        }
    }

    fn take_text(&mut self) {
        let Some(purpose) = self.purpose.take() else { return };
        let (text, method) = (String::from_utf8_lossy(self.text.trim_ascii()), &mut self.group.differ.method);
        match purpose {
            Purpose::Field(field) => self.fields.set(field, &text),
            Purpose::Name if self.section == Section::Graph => self.group.graph.name = text.into_owned(),
            Purpose::Name => method.name = text.into_owned(),
            Purpose::OsrEntry => method.name += &format!(" (OSR at {text})"),
            Purpose::Bytecodes => method.bytecodes = text.into_owned(),
        }
        self.text.clear();
    }

    fn edge(&mut self, tag: &BytesStart, is_added: bool) -> Result<(), String> {
        let (mut from, mut to, mut slot) = (None, None, 0);
        for attribute in tag.attributes().with_checks(false).flatten() {
            match attribute.key.0 {
                b"from" => from = Some(attribute.value),
                b"to" => to = Some(attribute.value),
                b"index" | b"toIndex" => slot = number(&attribute.value).ok_or("an edge's index is no slot number")?,
                _ => {}
            }
        }
        let (input, place) = (self.id(tag, from)?, (self.id(tag, to)?, slot));
        let edges = &mut self.group.graph.edges;
        if is_added {
            edges.insert(place, input);
        } else if edges.get(&place) == Some(&input) {
            edges.remove(&place);
        }
        within_limit(edges.len())
    }

    fn block_part(&mut self, tag: &BytesStart) -> Result<(), String> {
        let id = (tag.name().0 == b"node").then(|| self.id(tag, attribute(tag, b"id"))).transpose()?;
        let blocks = &mut self.group.graph.blocks;
        match (tag.name().0, blocks.last_mut()) {
            (b"block", _) => blocks.push(RawBlock { name: text_of(tag, b"name"), ..RawBlock::default() }),
            (b"successor", Some(block)) => block.successors.push(text_of(tag, b"name")),
            (_, Some(block)) => block.nodes.extend(id),
            _ => {}
        }
        within_limit(blocks.len() + blocks.last().map_or(0, |block| block.nodes.len() + block.successors.len()))
    }

    fn id(&mut self, tag: &BytesStart, value: Option<Cow<[u8]>>) -> Result<Id, String> {
        let value = value.ok_or_else(|| format!("a <{}> names no node", String::from_utf8_lossy(tag.name().0)))?;
        let fresh = Id::MIN + self.named_ids.len() as Id;
        Ok(number(&value).unwrap_or_else(|| *self.named_ids.entry(value.into_owned()).or_insert(fresh)))
    }
}

fn within_limit(parts: usize) -> Result<(), String> {
    match parts > GRAPH_LIMIT {
        true => Err(format!("a graph has more than the limit of {GRAPH_LIMIT} nodes, edges or blocks")),
        false => Ok(()),
    }
}

fn is_cut_short(error: &quick_xml::Error) -> bool {
    match error {
        quick_xml::Error::Io(error) => error.kind() == io::ErrorKind::UnexpectedEof,
        quick_xml::Error::Syntax(error) => *error != quick_xml::errors::SyntaxError::InvalidBangMarkup,
        _ => false,
    }
}

/// An entity that XML does not define stays as it is written.
fn resolve(entity: &BytesRef) -> Cow<'static, str> {
    let name = String::from_utf8_lossy(entity);
    match (resolve_xml_entity(&name), entity.resolve_char_ref()) {
        (Some(text), _) => text.into(),
        (_, Ok(Some(character))) => character.to_string().into(),
        _ => format!("&{name};").into(),
    }
}

fn attribute<'a>(tag: &'a BytesStart, name: &[u8]) -> Option<Cow<'a, [u8]>> {
    Some(tag.attributes().with_checks(false).flatten().find(|attribute| attribute.key.0 == name)?.value)
}

fn text_of(tag: &BytesStart, name: &[u8]) -> String {
    let value = attribute(tag, name).unwrap_or_default();
    let raw = String::from_utf8_lossy(value.trim_ascii());
    unescape(&raw).unwrap_or(Cow::Borrowed(&raw)).into_owned()
}

fn number<T: std::str::FromStr>(digits: &[u8]) -> Option<T> {
    std::str::from_utf8(digits).ok()?.parse().ok()
}
