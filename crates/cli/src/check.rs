//! `check`: the invariants, on a real VM's files.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tidepool_engine::{CheckedMethod, Verdict, check_dump, crash_log, crash_outcome, headline, join_flags, no_graphs};
use tidepool_igv::CrashLog;
use tidepool_trace::{State, StepId};

use crate::console::{Console, Refusal, Status};

#[derive(Default)]
struct Tally {
    methods: usize,
    graphs: usize,
    findings: Vec<Value>,
    has_model: bool,
}

pub fn command(paths: &[PathBuf], console: &mut Console) -> Status {
    let mut tally = Tally::default();
    for path in paths {
        check_file(path, &mut tally, console)?;
    }
    let Tally { methods, graphs, findings, has_model } = tally;
    let verdict = if findings.is_empty() { Verdict::Clean } else { Verdict::Assert };
    console.value(
        || json!({ "verdict": verdict, "real": !has_model, "methods": methods, "graphs": graphs, "findings": findings }),
    );
    Ok(verdict.fired())
}

fn check_file(path: &Path, tally: &mut Tally, console: &mut Console) -> Result<(), Refusal> {
    let unreadable = |error| format!("cannot read {}: {error}", path.display());
    let mut file = BufReader::with_capacity(1 << 16, File::open(path).map_err(unreadable)?);
    if let Some(log) = crash_log(file.fill_buf().map_err(unreadable)?) {
        tally.findings.push(report_crash(log, console));
        return Ok(());
    }
    let (mut methods, mut graphs, mut broken, mut is_real) = (0, 0, 0, true);
    for method in check_dump(file) {
        let method = method.map_err(|error| format!("{}: {}", path.display(), error.message))?;
        is_real &= method.dump.is_real;
        methods += 1;
        graphs += method.dump.trace.steps.len();
        broken += method.findings.len();
        tally.findings.extend(report_findings(&method, console));
    }
    if graphs == 0 {
        return Err(no_graphs().into());
    }
    let result = if broken == 0 { "every invariant holds".to_owned() } else { count(broken, "broken invariant") };
    let size = format!("{} of {}", count(graphs, "graph"), count(methods, "method"));
    let origin = if is_real { "a real dump" } else { "an export of the model" };
    console.line(format_args!("{}: {origin}, {size}: {result}", path.display()));
    tally.has_model |= !is_real;
    tally.methods += methods;
    tally.graphs += graphs;
    Ok(())
}

fn report_findings(CheckedMethod { dump, findings }: &CheckedMethod, console: &mut Console) -> Vec<Value> {
    let trace = &dump.trace;
    let graph = |step: StepId| format!("graph {}, \"{}\"", step.0, trace.phases[step.index()].name);
    let mut values = Vec::new();
    for (finding, first) in findings.iter().filter_map(|finding| Some((finding, finding.step?))) {
        let state = State::after(trace, first);
        let faces = finding.nodes.iter().map(|&node| state.node(node).face);
        let nodes: Vec<String> = faces.map(|face| format!("{} {}", face.number, trace.kind(face.kind).name)).collect();
        console.line(format_args!("{}: {}", dump.name, finding.message));
        console.line(format_args!("  first broken in {}", graph(first)));
        match finding.cause {
            Some(cause) if cause == first => console.line("  and in every graph after it"),
            Some(cause) => console.line(format_args!("  broken for good from {}", graph(cause))),
            None => console.line("  it holds again in the last graph"),
        }
        console.line(format_args!("  nodes: {}\n  {}", nodes.join(", "), finding.report));
        values.push(json!({
            "method": dump.name,
            "title": finding.title,
            "message": finding.message,
            "condition": finding.condition,
            "graph": first,
            "graph_name": trace.phases[first.index()].name,
            "broken_for_good_from": finding.cause,
            "nodes": nodes,
        }));
    }
    values
}

fn report_crash(log: CrashLog, console: &mut Console) -> Value {
    let (finding, method, flags) = (log.finding.clone(), log.method.clone(), log.flags.clone());
    let outcome = crash_outcome(log);
    console.line(finding.report.trim_end());
    console.line(format_args!("a real crash log: {}\nflags: {}", headline(&outcome), join_flags(&flags)));
    for id in &outcome.offered_bugs {
        console.line(format_args!("{id} fails with the same message: tidepool run --example {id}"));
    }
    json!({
        "method": method,
        "title": finding.title,
        "message": finding.message,
        "condition": finding.condition,
        "function": finding.function,
        "flags": flags,
        "similar_bugs": outcome.offered_bugs,
    })
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
