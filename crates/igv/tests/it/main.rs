mod logs;
mod text;
mod xml;

use tidepool_igv::{CrashLog, MethodDump, Piece};
use tidepool_trace::{State, StepId, Trace};

#[derive(Default)]
struct Found {
    methods: Vec<MethodDump>,
    crashes: Vec<CrashLog>,
    notes: Vec<String>,
    error: Option<String>,
}

fn read(bytes: impl AsRef<[u8]>) -> Found {
    let mut found = Found::default();
    let ending = tidepool_igv::read(bytes.as_ref(), &mut |piece| match piece {
        Piece::Method(method) => found.methods.push(*method),
        Piece::Crash(log) => found.crashes.push(*log),
        Piece::Note(note) => found.notes.push(note),
    });
    Found { error: ending.err(), ..found }
}

#[track_caller]
fn only_method(bytes: impl AsRef<[u8]>) -> MethodDump {
    let mut found = read(bytes);
    assert_eq!((found.error, found.methods.len()), (None, 1));
    found.methods.remove(0)
}

/// Each graph's name and its nodes, as `number kind inputs detail`.
fn graphs(trace: &Trace) -> Vec<(String, Vec<String>)> {
    let graph = |step| {
        let state = State::after(trace, StepId(step));
        let lines = state.alive().map(|node| {
            let (face, inputs) = (state.node(node).face, &state.node(node).inputs);
            let inputs: Vec<_> =
                inputs.iter().map(|it| it.map_or(-1, |it| state.node(it).face.number as i32)).collect();
            format!("{} {inputs:?} {}", trace.name_of(face), trace.text(face.detail)).trim_end().to_owned()
        });
        (trace.phases[step as usize].name.clone(), lines.collect())
    };
    (0..trace.steps.len() as u32).map(graph).collect()
}
