//! Reads an IGV dump one method at a time, so that memory does not grow with the file.

use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, BufRead, BufReader, Read};

use flate2::bufread::MultiGzDecoder;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesStart, Event};
use tidepool_trace::Trace;

use crate::differ::Differ;
use crate::write::MODEL_MARK;

/// The most that a dump may unpack to, in bytes.
pub const DUMP_LIMIT: u64 = 1 << 30;
/// The longest tag or text, in bytes.
const TOKEN_LIMIT: u64 = 4 << 20;
/// The most input slots, empty ones included, that the nodes of one graph may have between them.
const SLOT_LIMIT: u64 = 4 << 20;

/// One compilation.
#[derive(Clone, Debug)]
pub struct MethodDump {
    /// As the VM spells it: `static jint Fold.test(jint, jint)`.
    pub name: String,
    /// `Class::method`.
    pub short_name: String,
    /// One instruction to a line, after its bci, with lines of profile data between them.
    pub bytecodes: String,
    /// One phase of one step for each graph.
    pub trace: Trace,
    /// False if Tidepool exported it.
    pub is_real: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DumpError(String);

impl fmt::Display for DumpError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for DumpError {}

/// The properties of a node that Tidepool shows.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct RawNode {
    pub name: String,
    pub idx: Option<u32>,
    pub ty: String,
    pub category: String,
    pub dump_spec: String,
    pub short_name: String,
    /// Innermost frame first.
    pub bci: String,
    pub line: String,
    pub jvms: String,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct RawGraph {
    pub name: String,
    pub nodes: BTreeMap<u32, RawNode>,
    /// From user and slot to input.
    pub edges: BTreeMap<(u32, u32), u32>,
}

#[derive(Default)]
struct Group {
    name: String,
    short_name: String,
    bytecodes: String,
    /// Whether each graph lists only how it differs from the one before.
    is_difference: bool,
    is_model: bool,
    graph: RawGraph,
    differ: Differ,
}

/// Yields each method that has a complete graph. A VM that dies leaves its tags open, so any end of input will do.
pub struct DumpReader<'a> {
    xml: quick_xml::Reader<io::Take<Box<dyn BufRead + 'a>>>,
    is_dump: bool,
    is_over: bool,
    group: Group,
    in_graph: bool,
    in_schedule: bool,
    node: Option<u32>,
    property: String,
    text: String,
}

impl<'a> DumpReader<'a> {
    /// `input` is plain or gzipped.
    pub fn new(mut input: impl BufRead + 'a) -> DumpReader<'a> {
        let is_gzip = input.fill_buf().is_ok_and(|head| head.starts_with(&[0x1f, 0x8b]));
        let input: Box<dyn BufRead> =
            if is_gzip { Box::new(BufReader::new(MultiGzDecoder::new(input))) } else { Box::new(input) };
        let mut xml = quick_xml::Reader::from_reader(input.take(TOKEN_LIMIT));
        xml.config_mut().expand_empty_elements = true;
        xml.config_mut().allow_dangling_amp = true;
        let (group, property, text) = Default::default();
        DumpReader {
            xml,
            is_dump: false,
            is_over: false,
            group,
            in_graph: false,
            in_schedule: false,
            node: None,
            property,
            text,
        }
    }

    fn next_method(&mut self) -> Result<Option<MethodDump>, String> {
        let mut buffer = Vec::new();
        while !self.is_over {
            buffer.clear();
            self.xml.get_mut().set_limit(TOKEN_LIMIT);
            let event = self.xml.read_event_into(&mut buffer);
            if self.xml.get_ref().limit() == 0 || self.text.len() as u64 > TOKEN_LIMIT {
                return Err(format!("a tag or text is longer than the limit of {} MB", TOKEN_LIMIT >> 20));
            } else if self.xml.buffer_position() > DUMP_LIMIT {
                return Err(format!("it unpacks to more than the limit of {} GB", DUMP_LIMIT >> 30));
            }
            let mut ends_group = false;
            match event {
                Ok(Event::Start(tag)) => self.open(&tag)?,
                Ok(Event::End(tag)) if tag.name().as_ref() == b"group" => ends_group = true,
                Ok(Event::End(tag)) => self.close(tag.name().as_ref())?,
                Ok(Event::Text(text)) => self.text.push_str(&String::from_utf8_lossy(&text)),
                Ok(Event::CData(text)) => self.text.push_str(&String::from_utf8_lossy(&text)),
                Ok(Event::GeneralRef(entity)) => match entity.resolve_char_ref() {
                    Ok(Some(character)) => self.text.push(character),
                    _ => self.text.extend(resolve_xml_entity(&String::from_utf8_lossy(&entity))),
                },
                Ok(Event::Eof) => self.is_over = true,
                Ok(_) => {}
                Err(error) if is_cut_short(&error) => self.is_over = true,
                Err(error) => return Err(error.to_string()),
            }
            if self.is_over && !self.is_dump {
                return Err("it has no <graphDocument>".to_owned());
            } else if (ends_group || self.is_over) && !self.group.differ.is_empty() {
                let Group { name, short_name, bytecodes, differ, is_model, .. } = std::mem::take(&mut self.group);
                return Ok(Some(MethodDump {
                    name,
                    short_name,
                    bytecodes,
                    trace: differ.finish(),
                    is_real: !is_model,
                }));
            }
        }
        Ok(None)
    }

    fn open(&mut self, tag: &BytesStart) -> Result<(), String> {
        self.text.clear();
        let group = &mut self.group;
        match tag.name().as_ref() {
            b"graphDocument" => self.is_dump = true,
            _ if !self.is_dump => return Err("it does not start with <graphDocument>".to_owned()),
            b"p" => self.property = attribute(tag, "name").unwrap_or_default(),
            b"group" => {
                let is_difference = attribute(tag, "difference").is_some_and(|value| value == "true" || value == "1");
                *group = Group { is_difference, ..Group::default() };
            }
            b"method" if group.short_name.is_empty() => {
                group.short_name = attribute(tag, "shortName").unwrap_or_default().trim().to_owned();
            }
            b"graph" => {
                if !group.is_difference {
                    group.graph = RawGraph::default();
                }
                group.graph.name = attribute(tag, "name").unwrap_or_default();
                self.in_graph = true;
            }
            b"controlFlow" => self.in_schedule = true,
            _ if self.in_schedule => {}
            b"node" => {
                let id = number(tag, &["id"])?;
                group.graph.nodes.insert(id, RawNode::default());
                self.node = Some(id);
            }
            b"removeNode" => _ = group.graph.nodes.remove(&number(tag, &["id"])?),
            name @ (b"edge" | b"removeEdge") => {
                let place = (number(tag, &["to"])?, number(tag, &["index", "toIndex"]).unwrap_or(0));
                let input = number(tag, &["from"])?;
                if name == b"edge" {
                    group.graph.edges.insert(place, input);
                } else if group.graph.edges.get(&place) == Some(&input) {
                    group.graph.edges.remove(&place);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn close(&mut self, name: &[u8]) -> Result<(), String> {
        let group = &mut self.group;
        match name {
            b"p" => self.set_property(),
            b"node" => self.node = None,
            b"controlFlow" => self.in_schedule = false,
            b"bytecodes" if group.bytecodes.is_empty() => group.bytecodes = self.text.trim().to_owned(),
            b"graph" => {
                self.in_graph = false;
                let arities: BTreeMap<u32, u32> = group.graph.edges.keys().copied().collect();
                if arities.values().map(|&last| u64::from(last) + 1).sum::<u64>() > SLOT_LIMIT {
                    return Err(format!("a graph has more than the limit of {SLOT_LIMIT} input slots"));
                }
                group.differ.add(&group.graph, &group.short_name);
            }
            _ => {}
        }
        self.text.clear();
        Ok(())
    }

    fn set_property(&mut self) {
        let value = || self.text.trim().to_owned();
        match (self.node.and_then(|id| self.group.graph.nodes.get_mut(&id)), self.property.as_str()) {
            (Some(node), "name") => node.name = value(),
            (Some(node), "idx") => node.idx = self.text.trim().parse().ok(),
            (Some(node), "type") => node.ty = value(),
            (Some(node), "category") => node.category = value(),
            (Some(node), "dump_spec") => node.dump_spec = value(),
            (Some(node), "short_name") => node.short_name = value(),
            (Some(node), "bci") => node.bci = value(),
            (Some(node), "line") => node.line = value(),
            (Some(node), "jvms") => node.jvms = value(),
            (None, MODEL_MARK) => self.group.is_model = true,
            (None, "name") if self.in_graph => self.group.graph.name = value(),
            (None, "name") => self.group.name = value(),
            _ => {}
        }
    }
}

impl Iterator for DumpReader<'_> {
    type Item = Result<MethodDump, DumpError>;

    fn next(&mut self) -> Option<Self::Item> {
        let method = self.next_method().map_err(|reason| {
            self.is_over = true;
            DumpError(format!("cannot read this as an IGV dump: {reason} (at byte {})", self.xml.buffer_position()))
        });
        method.transpose()
    }
}

fn is_cut_short(error: &quick_xml::Error) -> bool {
    match error {
        quick_xml::Error::Io(error) => error.kind() == io::ErrorKind::UnexpectedEof,
        quick_xml::Error::Syntax(error) => *error != quick_xml::errors::SyntaxError::InvalidBangMarkup,
        _ => false,
    }
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    Some(tag.try_get_attribute(name).ok()??.unescape_value().ok()?.into_owned())
}

/// The first of the attributes `names` that the tag has.
fn number(tag: &BytesStart, names: &[&str]) -> Result<u32, String> {
    let value = names.iter().find_map(|name| tag.try_get_attribute(name).ok()?);
    let number = value.and_then(|attribute| std::str::from_utf8(&attribute.value).ok()?.parse().ok());
    number.ok_or_else(|| format!("a <{}> has no number as its `{}`", String::from_utf8_lossy(tag.name().0), names[0]))
}
