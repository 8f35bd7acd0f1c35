//! Compares the model's graphs and loop transformations with those of a real C2, in `tests/reference`.
//!
//! `cargo test -p tidepool-engine --test it likeness -- --nocapture` prints the figures, and with `ONLY=Name` the edges
//! that differ.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use tidepool_engine::{Reproducer, Session, headline, igv_xml, open_dump};
use tidepool_trace::{GraphView, NodeId, State, StepId, Trace};

use crate::{is_picked, name_of, test_files};

const PARSED: &[&str] = &["Iter GVN 1"];
const OPTIMIZED: &[&str] = &["Iter GVN 2", "PhaseIdealLoop iterations"];

/// How often each user kind has each input kind in each of its first four slots.
type Edges = BTreeMap<(String, usize, String), usize>;

/// Of the nodes that Root reaches in the last graph with one of these names.
fn edges(trace: &Trace, names: &[&str]) -> Edges {
    let mut edges = Edges::new();
    let Some(graph) = trace.phases.iter().rposition(|phase| names.contains(&phase.name.as_str())) else { return edges };
    let state = State::after(trace, StepId(graph as u32));
    let view = state.view(trace);
    let mut todo: Vec<NodeId> = state.alive().filter(|&node| view.kind_name(node) == "Root").collect();
    let mut seen: BTreeSet<NodeId> = todo.iter().copied().collect();
    while let Some(user) = todo.pop() {
        for (slot, input) in (0..view.arity(user)).filter_map(|slot| Some((slot, view.input(user, slot)?))) {
            todo.extend(seen.insert(input).then_some(input));
            if slot < 4 {
                *edges.entry((view.kind_name(user).into(), slot, view.kind_name(input).into())).or_default() += 1;
            }
        }
    }
    edges
}

/// Shared over total.
fn likeness(real: &Edges, model: &Edges) -> f64 {
    let (mut shared, mut total) = (0, 0);
    for edge in real.keys().chain(model.keys()).collect::<BTreeSet<_>>() {
        let [theirs, ours] = [real, model].map(|edges| edges.get(edge).copied().unwrap_or(0));
        (shared, total) = (shared + theirs.min(ours), total + theirs.max(ours));
        if theirs != ours && std::env::var_os("ONLY").is_some() {
            println!("  {}[{}] <- {}: real {theirs}, model {ours}", edge.0, edge.1, edge.2);
        }
    }
    shared as f64 / total as f64
}

/// The lines of TraceLoopOpts other than the loop tree, each without its loop and without counts in brackets.
fn transformations(log: &str) -> Vec<&str> {
    let names = log.lines().filter_map(|line| line.split("Loop:").next()?.split(['(', ':']).next());
    names.map(str::trim).filter(|name| !name.is_empty()).collect()
}

struct Figures {
    parsed: f64,
    optimized: f64,
    /// For a program with loops, whether they were transformed in the same order.
    same_order: Option<bool>,
}

fn compare(source: &Path) -> Figures {
    let flags = vec!["-XX:+TraceLoopOpts".to_owned()];
    let outcome = Session::default().run(&Reproducer { flags, ..Reproducer::new(fs::read_to_string(source).unwrap()) });
    // Through the export, as an outside tool would see it.
    let model = open_dump(igv_xml(&outcome).as_bytes()).trace.unwrap_or_default();
    let real = open_dump(&fs::read(source.with_extension("xml.gz")).unwrap()).trace.unwrap();
    let [parsed, optimized] = [PARSED, OPTIMIZED].map(|names| {
        if std::env::var_os("ONLY").is_some() {
            println!("{}:", names[0]);
        }
        likeness(&edges(&real, names), &edges(&model, names))
    });
    let real_log = fs::read_to_string(source.with_extension("loopopts")).unwrap_or_default();
    let (theirs, ours) = (transformations(&real_log), transformations(&outcome.log));
    let same_order = real_log.contains("Loop: N").then_some(theirs == ours);
    let order = same_order.map_or("", |same| if same { "same order" } else { "OTHER ORDER" });
    let remark = if outcome.verdict == tidepool_engine::Verdict::Clean { String::new() } else { headline(&outcome) };
    println!("{:18} parsed {parsed:.3}  optimized {optimized:.3}  {order} {remark}", name_of(source));
    if theirs != ours {
        println!("  real:  {}\n  model: {}", theirs.join(", "), ours.join(", "));
    }
    Figures { parsed, optimized, same_order }
}

#[test]
fn the_model_makes_the_graphs_that_c2_makes() {
    hold_likeness("reference/programs");
}

#[test]
fn it_does_so_on_programs_that_it_was_not_built_from() {
    hold_likeness("reference/more");
}

fn hold_likeness(folder: &str) {
    let sources = test_files(folder, ".java");
    let figures: Vec<Figures> = sources.iter().filter(|path| is_picked(path)).map(|path| compare(path)).collect();
    let mean = |figure: fn(&Figures) -> f64| figures.iter().map(figure).sum::<f64>() / figures.len() as f64;
    let (parsed, optimized) = (mean(|it| it.parsed), mean(|it| it.optimized));
    let orders: Vec<bool> = figures.iter().filter_map(|it| it.same_order).collect();
    let same = orders.iter().filter(|&&same| same).count();
    println!("{folder}: parsed {parsed:.3}, optimized {optimized:.3}; same order in {same} of {}", orders.len());
    assert!(parsed >= 0.99 && optimized >= 0.98 && same * 10 >= orders.len() * 9);
}
