use std::io::Read;

use tidepool_igv::{CrashLog, DumpReader, Graphs, MethodDump, write_dump};
use tidepool_trace::{State, StepId, Trace};

const CRASH: &[u8] = include_bytes!("../../../../tests/reference/base-mismatch/crash.xml.gz");
const CRASH_LOG: &str = include_str!("../../../../tests/reference/base-mismatch/hs_err.log");

fn read(bytes: &[u8]) -> Vec<MethodDump> {
    DumpReader::new(bytes).collect::<Result<_, _>>().unwrap()
}

/// Each graph's name and its nodes, as `number kind inputs detail`.
fn graphs(trace: &Trace) -> Vec<(String, Vec<String>)> {
    let graph = |step| {
        let state = State::after(trace, StepId(step));
        let lines = state.alive().map(|node| {
            let (face, inputs) = (state.node(node).face, &state.node(node).inputs);
            let inputs: Vec<_> =
                inputs.iter().map(|it| it.map_or(-1, |it| state.node(it).face.number as i32)).collect();
            format!("{} {} {inputs:?} {}", face.number, trace.kind(face.kind).name, trace.text(face.detail))
        });
        (trace.phases[step as usize].name.clone(), lines.collect())
    };
    (0..trace.steps.len() as u32).map(graph).collect()
}

#[test]
fn the_dump_of_a_crashed_vm_is_read_with_its_tags_open() {
    let [method] = &read(CRASH)[..] else { panic!("there is one method") };
    let graphs = graphs(&method.trace);
    assert_eq!(method.short_name, "BaseMismatch::test");
    assert_eq!(
        graphs.iter().map(|graph| graph.1.len()).collect::<Vec<_>>(),
        [194, 167, 167, 167, 220, 209, 209, 232, 232]
    );
    assert!(graphs[4].1.iter().any(|node| node.starts_with("509 AddP [-1, 519, 286, ")));
    assert!(graphs[0].1.iter().any(|node| node.contains("uncommon_trap(reason='null_check'")));
}

#[test]
fn a_dump_that_is_cut_off_keeps_its_complete_graphs() {
    let whole = graphs(&read(CRASH)[0].trace);
    let mut plain = Vec::new();
    flate2::read::GzDecoder::new(CRASH).read_to_end(&mut plain).unwrap();
    let third = plain.len() / 3;
    for part in [&CRASH[..CRASH.len() / 3], &plain[..third], &plain[..third + 7], &plain[..third + 19]] {
        let kept = graphs(&read(part)[0].trace);
        assert!(!kept.is_empty() && kept.len() < whole.len() && whole.starts_with(&kept));
    }
}

#[test]
fn a_written_dump_reads_back_the_same() {
    let trace = &read(CRASH)[0].trace;
    let mut xml = Vec::new();
    write_dump(&mut xml, trace, "A::<init> ']]>&\0", "0 ldc \"<\"\n", Graphs::Phases).unwrap();
    let method = &read(&xml)[0];
    assert_eq!((method.name.as_str(), method.bytecodes.as_str()), ("A::<init> ']]>&\u{fffd}", "0 ldc \"<\""));
    assert_eq!(graphs(&method.trace), graphs(trace));
}

#[test]
fn a_group_may_list_only_differences() {
    let node = |id, name| format!("<node id='{id}'><properties><p name='name'>{name}</p></properties></node>");
    let xml = format!(
        "\u{feff}<?xml version='1.0'?>\r\n<graphDocument><group difference='true'>\
         <graph name='a'><nodes>{}{}</nodes><edges><edge from='1' to='0' toIndex='1'/></edges></graph>\
         <graph><properties><p name='name'>b</p></properties><nodes><removeNode id='1'/>{}</nodes>\
         <edges><edge from='2' to='0' toIndex='1'/><removeEdge from='1' to='0' toIndex='1'/></edges></graph></group>",
        node(0, "Root"),
        node(1, "Halt"),
        node(2, "Return"),
    );
    let graphs = graphs(&read(xml.as_bytes())[0].trace);
    assert_eq!(graphs[0].1, ["0 Root [-1, 1] ", "1 Halt [] "]);
    assert_eq!(graphs[1], ("b".to_owned(), vec!["0 Root [-1, 2] ".to_owned(), "2 Return [] ".to_owned()]));
}

#[test]
fn other_files_are_refused_with_the_reason() {
    let wide = "<graphDocument><group><graph><edge from='0' to='0' index='4000000000'/></graph>".to_owned();
    let long = format!("<graphDocument>{}", " ".repeat(5 << 20));
    for (text, reason) in [
        ("class A {}".to_owned(), "no <graphDocument>"),
        ("<html></html>".to_owned(), "does not start with"),
        ("<graphDocument><group><graph><node id='x'/>".to_owned(), "no number as its `id`"),
        (wide, "input slots"),
        (long, "longer than the limit"),
    ] {
        let error = DumpReader::new(text.as_bytes()).next().unwrap().unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
}

#[test]
fn a_crash_log_gives_its_assert_method_and_flags() {
    let log = CrashLog::parse(CRASH_LOG).unwrap();
    assert_eq!(log.finding.message, "Base pointers must match (addp 286)");
    assert_eq!(log.finding.title, "Base pointers must match");
    assert_eq!(log.finding.function, "Compile::final_graph_reshaping_main_switch");
    assert!(
        log.finding.condition.starts_with("!addp->is_AddP()") && log.finding.condition.ends_with("(AddPNode::Base)")
    );
    assert_eq!(log.method.as_deref(), Some("BaseMismatch::test"));
    assert_eq!(log.flags.last().unwrap(), "-XX:StressSeed=1112180349");
    assert_eq!(CrashLog::parse(&CRASH_LOG.replace('\n', "\r\n")), Some(log));
    assert_eq!(CrashLog::parse("# a comment"), None);
}
