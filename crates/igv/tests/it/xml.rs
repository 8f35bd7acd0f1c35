use std::collections::BTreeSet;
use std::io::Read;

use tidepool_igv::{Excerpt, Graphs, Origin, write_dump};
use tidepool_trace::query::{Graph, Schedule};
use tidepool_trace::{Category, NodeId, State, StepId};

use crate::{graphs, only_method, read};

const CRASH: &[u8] = include_bytes!("../../../../tests/reference/base-mismatch/crash.xml.gz");
const TO_FINAL_CODE: &[u8] = include_bytes!("../../../../tests/reference/dumps/every-bytecode.xml.gz");

/// `properties` is like `name=Root;idx=0`.
fn node(id: impl std::fmt::Display, properties: &str) -> String {
    let property = |(name, value)| format!("<p name='{name}'>\n{value}</p>\n");
    let properties: String = properties.split(';').filter_map(|it| it.split_once('=')).map(property).collect();
    format!("<node id='{id}'>\n<properties>\n{properties}</properties>\n</node>\n")
}

#[test]
fn the_dump_of_a_crashed_vm_is_read_with_its_tags_open() {
    let method = only_method(CRASH);
    let graphs = graphs(&method.trace);
    assert_eq!(method.short_name, "BaseMismatch::test");
    let sizes: Vec<usize> = graphs.iter().map(|graph| graph.1.len()).collect();
    assert_eq!(sizes, [194, 167, 167, 167, 220, 209, 209, 232, 232]);
    assert!(graphs[4].1.iter().any(|node| node.starts_with("509 AddP [-1, 519, 286, ")));
    assert!(graphs[0].1.iter().any(|node| node.contains("uncommon_trap(reason='null_check'")));
}

#[test]
fn a_dump_that_is_cut_off_anywhere_keeps_its_complete_graphs() {
    let whole = graphs(&only_method(CRASH).trace);
    let mut plain = Vec::new();
    flate2::read::GzDecoder::new(CRASH).read_to_end(&mut plain).unwrap();
    let cuts = (0..40).map(|extra| &plain[..plain.len() / 8 + extra]);
    for part in cuts.chain([&CRASH[..CRASH.len() / 3]]) {
        let found = read(part);
        let kept = graphs(&found.methods[0].trace);
        assert!(!kept.is_empty() && kept.len() < whole.len() && whole.starts_with(&kept));
        assert_eq!(
            found.notes,
            [format!("The dump ends inside the graph “{}”, which is left out.", whole[kept.len()].0)]
        );
    }
}

#[test]
fn machine_graphs_keep_the_blocks_of_the_vm() {
    let trace = only_method(TO_FINAL_CODE).trace;
    let last = trace.last_step().unwrap();
    let state = State::after(&trace, last);
    let schedule = Schedule::real(&Graph::new(&trace, &state), trace.real_blocks_at(last));
    let kinds = |block: usize| -> Vec<&str> {
        schedule.blocks[block].nodes.iter().map(|&node| trace.kind(state.node(node).face.kind).name.as_str()).collect()
    };
    // Root's block is empty.
    assert_eq!((schedule.blocks.len(), schedule.name_of(0)), (1, "B1".into()));
    assert_eq!((kinds(0)[0], kinds(0).last()), ("Prolog", Some(&"Ret")));
    assert!(kinds(0).contains(&"Epilog"));
    assert_eq!(trace.real_blocks_at(StepId(0)), []);
}

#[test]
fn a_written_dump_reads_back_the_same() {
    for dump in [CRASH, TO_FINAL_CODE] {
        let trace = only_method(dump).trace;
        let mut xml = Vec::new();
        write_dump(&mut xml, &trace, ("A::<init> ']]>&\0", "0 ldc \"<\"\n"), Origin::Dump, Graphs::Phases).unwrap();
        let method = only_method(&xml);
        assert_eq!((method.name.as_str(), method.bytecodes.as_str()), ("A::<init> ']]>&\u{fffd}", "0 ldc \"<\""));
        assert_eq!(graphs(&method.trace), graphs(&trace));
        assert_eq!(method.trace.real_blocks, trace.real_blocks);
    }
}

#[test]
fn an_excerpt_has_the_chosen_nodes_and_their_inputs_under_the_ids_that_it_promises() {
    let trace = only_method(CRASH).trace;
    let state = State::after(&trace, StepId(4));
    let outer = Graph::new(&trace, &state).numbered(509).unwrap();
    let excerpt = Excerpt::new(&trace, "A::b", &BTreeSet::from([outer]), &[3, 4, 5].map(StepId));
    let part = only_method(&excerpt.xml);
    let graphs = graphs(&part.trace);
    assert_eq!((part.origin, part.gaps.len(), graphs[1].0.as_str()), (Origin::Excerpt, 0, "PhaseIdealLoop 1"));
    assert_eq!(graphs[1].1.len(), 4);
    assert!(graphs[1].1.iter().any(|node| node.starts_with("509 AddP [-1, 519, 286, ")));
    assert_eq!(State::after(&part.trace, StepId(1)).node(excerpt.ids[&outer]).face.number, 509);
}

#[test]
fn older_vms_have_no_lasting_ids_and_no_categories() {
    // JDK 8 names a node by its address, and JDK 9 to 16 by its number, which changes.
    for [root, phi, later_phi] in [[140_226_521_300_016i64, 140_226_521_300_128, 140_226_521_300_128], [0, 40, 7]] {
        let graph = |id: i64, idx: u32, other: &str| {
            let nodes = node(root, "name=Root;type=bottom;idx=0;debug_idx=500000")
                + &node(id, &format!("name=Phi;type=memory;idx={idx};debug_idx=500040"));
            format!(
                "<graph name='g'><nodes>{nodes}{other}</nodes><edges><edge from='{id}' to='{root}' index='1'/></edges></graph>"
            )
        };
        let newcomer = node(40, "name=If;type=tuple:;idx=40;debug_idx=600040");
        let trace =
            only_method(format!("<graphDocument><group>{}{}", graph(phi, 40, ""), graph(later_phi, 7, &newcomer)))
                .trace;
        assert_eq!(graphs(&trace)[1].1, ["0 Root [-1, 7]", "7 Phi []", "40 If []"]);
        let state = State::after(&trace, StepId(1));
        let categories: Vec<Category> = state.nodes.iter().map(|node| node.face.category).collect();
        assert_eq!(categories, [Category::Other, Category::Memory, Category::Control]);
    }
}

#[test]
fn newer_vms_add_types_inline_chains_live_ranges_and_views() {
    let add = node(9, "name=AddI;idx=5;type=int:;bottom_type=int;phase_type=int:0..9;category=data;bci=3 12;line=_ 70");
    let xml = format!(
        "<graphDocument><group><properties><p name='name'>int A.b()</p><p name='osr'>bci: 2, line: 7</p></properties>\
         <graph name='Initial Liveness'><properties><p name='frame 0:'>Compile::Code_Gen</p></properties><nodes>{add}</nodes>\
         <controlFlow><block name='4'><nodes><node id='9'/></nodes><liveOut><lrg id='1'/></liveOut></block></controlFlow>\
         <graphStates><state><difference value='0'/><visibleNodes all='false'><node id='9'/></visibleNodes></state></graphStates>\
         <liveRanges><lrg id='1'><properties><p name='name'>L1</p></properties></lrg></liveRanges></graph></group></graphDocument>"
    );
    let method = only_method(xml);
    let trace = &method.trace;
    assert_eq!(method.name, "int A.b() (OSR at bci: 2, line: 7)");
    assert_eq!(graphs(trace), [("Initial Liveness".to_owned(), vec!["5 AddI []".to_owned()])]);
    assert_eq!(trace.text(State::after(trace, StepId(0)).node(NodeId(0)).face.ty), "int:0..9");
    assert_eq!(trace.nodes[0].position.map(|it| (it.bci, it.line)), Some((12, 70)));
    assert_eq!(trace.real_blocks_at(StepId(0))[0].nodes, [NodeId(0)]);
}

#[test]
fn igv_saves_differences_in_folders() {
    let xml = format!(
        "\u{feff}<?xml version='1.0'?>\r\n<graphDocument><group difference=\"true\">\
         <method bci='-1' name='outer' shortName='A::outer'><inline><method bci='1' name='inner' shortName='A::inner'>\
         <bytecodes>0 nop</bytecodes></method></inline><bytecodes>&lt;![CDATA[\n0 return\n]]&gt;</bytecodes></method>\
         <graph name='a'><nodes>{}{}</nodes><edges><edge from='halt' to='0' toIndex='1'/><edge from='0' to='0'/></edges></graph>\
         <group><graph name='nested'><nodes>{}</nodes></graph></group>\
         <graph><properties><p name='name'>b</p></properties><nodes><removeNode id='halt'/>{}</nodes>\
         <edges><edge from='2' to='0' toIndex='1'/><removeEdge from='halt' to='0' toIndex='1'/></edges>\
         <controlFlow></controlFlow></graph></group></graphDocument>",
        node(0, "name=Root"),
        node("halt", "name=Halt;idx=1"),
        node(0, "name=Con"),
        node(2, "name=Return"),
    );
    let found = read(xml);
    let [nested, outer] = &found.methods[..] else { panic!("there are two groups") };
    assert_eq!(graphs(&nested.trace)[0].1, ["0 Con []"]);
    assert_eq!((outer.name.as_str(), outer.bytecodes.as_str()), ("A::outer", "<![CDATA[\n0 return\n]]>"));
    let graphs = graphs(&outer.trace);
    assert_eq!(graphs[0].1, ["1 Halt []", "0 Root [0, 1]"]);
    assert_eq!(graphs[1], ("b".to_owned(), vec!["0 Root [0, 2]".to_owned(), "2 Return []".to_owned()]));
    assert!(found.notes.is_empty());
}

#[test]
fn markup_is_read_in_any_spelling() {
    let xml = "<!DOCTYPE graphDocument><graphDocument><!-- <graph name='no'> --><group><method shortName='A::b'>\
        <bytecodes><![CDATA[0 ldc ]]> isn't <b's end]]></bytecodes></method>\
        <graph\n name = \"a>'b&amp;\" ><node id='1' ><p name=\"name\">A<!-- -->&#66;<![CDATA[<&amp;]]></p ></node></graph>";
    assert_eq!(graphs(&only_method(xml).trace), [("a>'b&".to_owned(), vec!["1 AB<&amp; []".to_owned()])]);
}

#[test]
fn other_files_are_refused_with_the_reason() {
    let graph = "<graphDocument><group><graph>";
    for (text, reason) in [
        (String::new(), "it is empty"),
        ("class A {}".to_owned(), "no IGV dump or hs_err log"),
        ("<?xml version='1.0'?><html></html>".to_owned(), "no <graphDocument>"),
        ("<!DOCTYPE a [<!ENTITY b 'c'><!ENTITY d '&b;&b;'>]><graphDocument>&d;".to_owned(), "entities"),
        (format!("{graph}<node/>"), "a <node> names no node"),
        (format!("{graph}<edge from='0' to='0' index='-1'/>"), "no slot number"),
        (format!("{graph}<node id='0'/><edge from='0' to='0' index='4000000000'/></graph>"), "input slots"),
        (format!("{graph}<graph>"), "has no end"),
        (format!("<graphDocument>{}", "<group>".repeat(100)), "nest deeper"),
        (format!("<graphDocument>{}", " ".repeat(5 << 20)), "longer than the limit"),
    ] {
        let error = read(text).error.unwrap();
        assert!(error.contains(reason), "{error}");
    }
}
