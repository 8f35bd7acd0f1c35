//! A trace as an IGV dump.

use std::io::{self, Write};

use quick_xml::escape::escape;
use tidepool_trace::{NodeId, State, StepId, Trace};

/// The property by which a group says that no real VM wrote it.
pub(crate) const MODEL_MARK: &str = "tidepool_model";

/// Which moments of a trace become graphs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Graphs {
    /// Those that the real VM dumps at print level 2.
    Phases,
    /// Those, and the graph after every step.
    Steps,
}

/// `bytecodes` has one instruction to a line, after its bci.
pub fn write_dump(
    out: &mut impl Write,
    trace: &Trace,
    method: &str,
    bytecodes: &str,
    graphs: Graphs,
) -> io::Result<()> {
    let name = text(method);
    writeln!(out, "<graphDocument>\n<group>\n<properties>\n<p name='name'>{name}</p>")?;
    writeln!(out, "<p name='{MODEL_MARK}'>true</p>\n</properties>")?;
    writeln!(out, "<method name='{name}' shortName='{name}' bci='-1'>")?;
    writeln!(out, "<bytecodes>\n{}</bytecodes>\n</method>", text(bytecodes))?;
    let mut state = State::new(trace);
    for (position, phase) in trace.phases.iter().enumerate() {
        for step in trace.steps_of(position).map(StepId) {
            state.seek(trace, step);
            if graphs == Graphs::Steps {
                write_graph(out, trace, &state, &format!("Step {}: {}", step.0, trace.rule_of(step).name))?;
            }
        }
        // When an assert ends a phase early, its graph is the one that matters.
        if phase.dumped || position + 1 == trace.phases.len() {
            write_graph(out, trace, &state, &phase.name)?;
        }
    }
    writeln!(out, "</group>\n</graphDocument>")
}

fn write_graph(out: &mut impl Write, trace: &Trace, state: &State, name: &str) -> io::Result<()> {
    writeln!(out, "<graph name='{}'>\n<nodes>", text(name))?;
    for node in state.alive() {
        writeln!(out, "<node id='{}'><properties>", node.0)?;
        for (name, value) in properties(trace, state, node) {
            writeln!(out, "<p name='{name}'>{}</p>", text(&value))?;
        }
        writeln!(out, "</properties></node>")?;
    }
    writeln!(out, "</nodes>\n<edges>")?;
    for node in state.alive() {
        for (slot, input) in state.node(node).inputs.iter().enumerate() {
            if let Some(input) = input.filter(|&input| state.node(input).alive) {
                writeln!(out, "<edge from='{}' to='{}' index='{slot}'/>", input.0, node.0)?;
            }
        }
    }
    writeln!(out, "</edges>\n</graph>")
}

fn properties(trace: &Trace, state: &State, node: NodeId) -> Vec<(&'static str, String)> {
    let face = state.node(node).face;
    let mut properties = vec![
        ("name", trace.kind(face.kind).name.clone()),
        ("idx", face.number.to_string()),
        ("type", trace.text(face.ty).to_owned()),
        ("category", format!("{:?}", face.category).to_lowercase()),
        ("dump_spec", trace.text(face.detail).to_owned()),
    ];
    if !trace.text(face.label).is_empty() {
        properties.push(("short_name", trace.text(face.label).to_owned()));
    }
    if let Some(position) = trace.nodes[node.index()].position {
        properties.push(("bci", position.bci.to_string()));
        properties.push(("line", position.line.to_string()));
        properties.push(("jvms", trace.text(position.chain).to_owned()));
    }
    properties
}

/// XML cannot hold most control characters even when escaped, and a Java string literal can.
fn text(raw: &str) -> String {
    let forbidden = |c: char| (c < ' ' && !matches!(c, '\t' | '\n' | '\r')) || matches!(c, '\u{fffe}' | '\u{ffff}');
    escape(raw).replace(forbidden, "\u{fffd}")
}
