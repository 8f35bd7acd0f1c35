//! IGV dumps and crash logs. A real VM's are held to the invariants that the model is held to.

use std::io::{self, BufRead, Write};

use tidepool_c2::verify::invariants::{self, Invariant};
use tidepool_igv::{CrashLog, DumpReader, Graphs, MethodDump};
use tidepool_protocol::{
    BUGS, Diagnostic, Instruction, Listing, MethodInfo, Notice, NoticeKind, Outcome, Verdict, join_flags,
};
use tidepool_trace::{Finding, State, StepId, Trace};

/// What the checks made of one compilation in a dump.
#[derive(Clone, Debug)]
pub struct CheckedMethod {
    pub dump: MethodDump,
    /// One for each invariant that some graph breaks. `step` is the first such graph, and `cause` the graph from
    /// which it stays broken to the end, if it does.
    pub findings: Vec<Finding>,
}

/// Checks every graph, one method at a time.
pub fn check_dump<'a>(input: impl BufRead + 'a) -> impl Iterator<Item = Result<CheckedMethod, Diagnostic>> + 'a {
    DumpReader::new(input).map(|method| match method {
        Ok(dump) => Ok(CheckedMethod { findings: first_violations(&dump.trace), dump }),
        Err(error) => Err(Diagnostic::new(error.to_string())),
    })
}

fn first_violations(trace: &Trace) -> Vec<Finding> {
    let mut state = State::new(trace);
    let mut unbroken = Invariant::ALL.to_vec();
    let mut findings = Vec::new();
    for step in (0..trace.steps.len() as u32).map(StepId) {
        state.seek(trace, step);
        for violation in invariants::check(&state.view(trace), &unbroken) {
            unbroken.retain(|&invariant| invariant != violation.invariant);
            let cause = trace.last_step().and_then(|last| violation.invariant.broken_since(trace, last));
            findings.push(Finding { step: Some(step), cause, ..violation.finding() });
        }
    }
    findings
}

/// Why a dump that could be read has nothing to show.
pub fn no_graphs() -> Diagnostic {
    Diagnostic::new("this dump has no complete graph")
        .with_help("a debug JVM writes one with -XX:PrintIdealGraphLevel=2 -XX:PrintIdealGraphFile=dump.xml")
}

/// Opens a dump, plain or gzipped, or a crash log.
pub fn open_dump(bytes: &[u8]) -> Outcome {
    open_dump_at(bytes, None)
}

/// As [`open_dump`], at the compilation with this position in `Outcome::methods`. The default is the first one with
/// a finding, else the last, which is where a VM that crashed stopped.
pub fn open_dump_at(bytes: &[u8], position: Option<u32>) -> Outcome {
    if let Some(log) = crash_log(bytes) {
        return crash_outcome(log);
    }
    let mut outcome = Outcome { real: true, ..Outcome::default() };
    for (method, at) in check_dump(bytes).zip(0..) {
        let CheckedMethod { dump, findings } = match method {
            Ok(method) => method,
            Err(diagnostic) => return Outcome { real: true, diagnostics: vec![diagnostic], ..Outcome::default() },
        };
        outcome.methods.push(MethodInfo { name: dump.name.clone(), ..MethodInfo::default() });
        if position.map_or(outcome.findings.is_empty(), |position| position == at) {
            outcome.verdict = if findings.is_empty() { Verdict::Clean } else { Verdict::Assert };
            (outcome.bytecode, outcome.real) = (vec![listing(&dump)], dump.is_real);
            (outcome.target, outcome.findings, outcome.trace) = (Some(at), findings, Some(dump.trace));
        }
    }
    outcome.diagnostics.extend(outcome.trace.is_none().then(no_graphs));
    outcome
}

fn listing(dump: &MethodDump) -> Listing {
    // Lines of profile data are indented.
    let instruction = |line: &str| {
        let (bci, text) = line.split_once(' ')?;
        let bci = bci.parse().ok().filter(|_| !text.trim_start().starts_with("bci:"))?;
        Some(Instruction { bci, line: 0, text: text.trim().to_owned() })
    };
    Listing { method: dump.short_name.clone(), instructions: dump.bytecodes.lines().filter_map(instruction).collect() }
}

/// The crash log that starts with these bytes, if one does.
pub fn crash_log(head: &[u8]) -> Option<CrashLog> {
    const HEADER_LIMIT: usize = 1 << 16;
    CrashLog::parse(&String::from_utf8_lossy(&head[..head.len().min(HEADER_LIMIT)]))
}

/// A crash log has no graph: only its assert, its flags, and the bugs in the catalogue that fail the same way.
pub fn crash_outcome(log: CrashLog) -> Outcome {
    let alike = BUGS.iter().filter(|bug| log.finding.message.contains(bug.title));
    let message = format!("A crash log has no graph. Its flags were: {}", join_flags(&log.flags));
    Outcome {
        verdict: Verdict::Assert,
        real: true,
        notices: vec![Notice { kind: NoticeKind::Model, message }],
        offered_bugs: alike.map(|bug| bug.id.to_owned()).collect(),
        target: log.method.is_some().then_some(0),
        methods: log.method.into_iter().map(|name| MethodInfo { name, ..MethodInfo::default() }).collect(),
        runs: vec![log.flags],
        findings: vec![log.finding],
        ..Outcome::default()
    }
}

/// Writes a run as a dump for the Ideal Graph Visualizer.
pub fn write_igv(out: &mut impl Write, outcome: &Outcome, graphs: Graphs) -> io::Result<()> {
    let listing = outcome.bytecode.first().cloned().unwrap_or_default();
    let bytecodes: String = listing.instructions.iter().map(|it| format!("{} {}\n", it.bci, it.text)).collect();
    let nothing = Trace::default();
    tidepool_igv::write_dump(out, outcome.trace.as_ref().unwrap_or(&nothing), &listing.method, &bytecodes, graphs)
}

/// The dump with one graph for each phase.
pub fn igv_xml(outcome: &Outcome) -> String {
    let mut xml = Vec::new();
    write_igv(&mut xml, outcome, Graphs::Phases).expect("writing to memory cannot fail");
    String::from_utf8_lossy(&xml).into_owned()
}
