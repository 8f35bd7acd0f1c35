//! A trace as text.

use std::collections::BTreeSet;
use std::fmt::Write;

use serde::{Serialize, Serializer};
use tidepool_trace::{Event, NodeId, State, StepId, Trace};

use crate::console::Console;

pub fn print_steps(trace: &Trace, console: &mut Console) {
    let mut state = State::new(trace);
    for (position, phase) in trace.phases.iter().enumerate() {
        console.line(format_args!("== {}", phase.name));
        for step in trace.steps_of(position).map(StepId) {
            let changes = advance(trace, &mut state, step);
            let (rule, details) = (trace.rule_of(step), trace.step(step));
            let subject = details.subject.map(|node| format!(" on {}", name(trace, &state, node)));
            let result = details.result.filter(|_| details.result != details.subject);
            let result = result.map(|node| format!(" -> {}", name(trace, &state, node)));
            let line = details.position.map(|position| format!(", line {}", position.line));
            let reason = Some(format!(": {}", trace.reason_of(step)));
            let rest: String = [subject, result, line, reason].into_iter().flatten().collect();
            console.line(format_args!("step {} {} [{}]{rest}", step.0, rule.name, rule.imitates));
            changes.iter().for_each(|change| console.line(format_args!("    {change}")));
        }
    }
}

/// A long trace would take gigabytes as one value, so each step is written as soon as it is made.
pub struct StepsAsJson<'t>(pub &'t Trace);

impl Serialize for StepsAsJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(steps_as_json(self.0))
    }
}

#[derive(Serialize)]
struct StepAsJson<'t> {
    step: StepId,
    phase: Option<&'t str>,
    rule: &'t str,
    imitates: &'t str,
    reason: &'t str,
    line: Option<u32>,
    subject: Option<String>,
    result: Option<String>,
    changes: Vec<String>,
}

fn steps_as_json(trace: &Trace) -> impl Iterator<Item = StepAsJson<'_>> {
    let mut state = State::new(trace);
    (0..trace.steps.len() as u32).map(StepId).map(move |step| {
        let changes = advance(trace, &mut state, step);
        let (rule, details) = (trace.rule_of(step), trace.step(step));
        StepAsJson {
            step,
            phase: trace.phases.get(trace.phase_of(step)).map(|phase| phase.name.as_str()),
            rule: &rule.name,
            imitates: &rule.imitates,
            reason: trace.reason_of(step),
            line: details.position.map(|position| position.line),
            subject: details.subject.map(|node| name(trace, &state, node)),
            result: details.result.map(|node| name(trace, &state, node)),
            changes,
        }
    })
}

/// The graph after `step`, one node to a line, or the trees and the instructions so far.
pub fn graph(trace: &Trace, step: StepId) -> Vec<String> {
    let state = State::after(trace, step);
    if !trace.sheets.is_empty() {
        return trace.sheets_as_text(&state, step);
    }
    state.alive().map(|node| dump(trace, &state, node)).collect()
}

/// Applies `step`, and lists the nodes that it made (`+`), changed (`~`) and removed (`-`).
fn advance(trace: &Trace, state: &mut State, step: StepId) -> Vec<String> {
    let changed = trace.events_of(step).iter().filter_map(Event::changed_node);
    let before: BTreeSet<(NodeId, bool)> = changed.map(|node| (node, state.node(node).alive)).collect();
    state.seek(trace, step);
    let describe = |(node, was_alive)| match (was_alive, state.node(node).alive) {
        (false, true) => Some(format!("+ {}", dump(trace, state, node))),
        (true, true) => Some(format!("~ {}", dump(trace, state, node))),
        (true, false) => Some(format!("- {}", name(trace, state, node))),
        (false, false) => None,
    };
    before.into_iter().filter_map(describe).collect()
}

fn name(trace: &Trace, state: &State, node: NodeId) -> String {
    trace.name_of(state.node(node).face)
}

fn dump(trace: &Trace, state: &State, node: NodeId) -> String {
    let mut text = name(trace, state, node) + " ===";
    let mut digits = itoa::Buffer::new();
    for input in &state.node(node).inputs {
        text += " ";
        text += input.map_or("_", |input| digits.format(state.node(input).face.number));
    }
    _ = write!(text, "  {}", trace.text(state.node(node).face.detail).trim());
    text.truncate(text.trim_end().len());
    if let Some(position) = trace.nodes[node.index()].position {
        _ = write!(text, "  (line {})", position.line);
    }
    text
}
