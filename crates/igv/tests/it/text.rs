use tidepool_igv::{MethodDump, is_vm_output};
use tidepool_trace::{NodeId, State, StepId};

use crate::{graphs, only_method, read};

const EMAIL: &str = include_str!("../../../../tests/reference/dumps/bad-graph.txt");
const PRINT_IDEAL: &str = "\
 3  Start  ===  3  0  [[ 3  5  10 ]]  #{0:control, 5:int}
 10  Parm  ===  3  [[ 24 ]] Parm0: int !jvms: A::b @ bci:-1 (line 3)
 5  Parm  ===  3  [[ 24 ]] Control !jvms: A::b @ bci:-1 (line 3)
 24  Return  ===  5  _ returns 10  [[ 0 ]]
 0  Root  ===  0  24  [[ 0  1  3 ]] inner
";

/// The culprits, then each chain.
fn complaint(method: &MethodDump) -> Vec<Vec<u32>> {
    let (finding, state) = (method.complaint.as_ref().unwrap(), State::after(&method.trace, StepId(0)));
    let numbers = |nodes: &Vec<NodeId>| nodes.iter().map(|&node| state.node(node).face.number).collect();
    [&finding.nodes].into_iter().chain(finding.chains.iter().map(|chain| &chain.nodes)).map(numbers).collect()
}

#[test]
fn a_quoted_bad_graph_gives_its_chains_however_it_was_saved() {
    let wide: Vec<u8> = format!("\u{feff}{EMAIL}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        EMAIL.to_owned(),
        EMAIL.replace('\n', "\r\n>> "),
        EMAIL.replace("  ", "\u{a0}\t"),
        EMAIL.replace("150 12  [[ 95", "150\n> 12  [[\n> 95"),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([wide]) {
        let method = only_method(bytes);
        assert_eq!(complaint(&method), [vec![91, 140, 150], vec![30, 31, 139, 140], vec![30, 32, 60, 149, 150]]);
        assert_eq!((method.name.as_str(), &method.gaps[0].1[..]), ("Grid::walk", &[5, 12, 29][..]));
    }
}

#[test]
fn the_older_bad_graph_lists_its_chains_upwards() {
    let text = "Bad graph detected in compute_lca_of_uses
        idoms of early 31:
        idom[0]  31\tIfTrue\t===  30  [[]] #1
        idom[1]  30\tIf\t===  5  29  [[ 31  32 ]]
        idom[2]  5\tParm\t===  3  [[ 30 ]] Control
        idoms of (wrong) LCA 32:
        idom[0]  32\tIfFalse\t===  30  [[]] #0
        idom[1]  30\tIf\t===  5  29  [[ 31  32 ]]
        idom[2]  5\tParm\t===  3  [[ 30 ]] Control";
    assert_eq!(complaint(&only_method(text)), [[31, 32], [30, 31], [30, 32]]);
}

#[test]
fn the_columns_and_colours_of_dump_bfs_are_passed_over() {
    let text = "(rr) p n->dump_bfs(2,0,\"#@B\")
        dist [block  head  idom depth]   old dump
        ---------------------------------------------
           1    B2    17    _     3   o88  \u{1b}[34m40\u{1b}[0m  \u{1b}[34mloadI\u{1b}[0m  === _ o7 1 |33  [[ 41 ]] #int
           0    B2    17    _     3     _  41 >addI_rReg  === _ 40 40  [[ ]]
        if (a === b) x[[0]] = 1;";
    let lines = &graphs(&only_method(text).trace)[0].1;
    assert_eq!(lines[0], "1 Con [] #top");
    assert_eq!(lines[2..4], ["40 loadI [-1, 7, 1, 33] #int", "41 addI_rReg [-1, 40, 40]"]);
    assert!(lines.len() == 5 && lines[1].starts_with("33 Missing") && lines[4].starts_with("7 Missing"));
}

#[test]
fn print_ideal_gives_a_compilation_for_each_method_and_a_step_for_each_phase() {
    let found = read([PRINT_IDEAL, &PRINT_IDEAL.replace("A::b", "A::c"), PRINT_IDEAL].concat());
    assert_eq!(found.methods.iter().map(|it| it.name.as_str()).collect::<Vec<_>>(), ["A::b", "A::c", "A::b"]);
    assert!(found.methods.iter().all(|it| it.gaps.is_empty() && it.trace.phases[0].name == "PrintIdeal"));

    let later = PRINT_IDEAL.replace("Return  ===  5  _ returns 10", "CallLeaf  ===  5 ( 10 )");
    let graphs = graphs(&only_method(format!("AFTER: AFTER_PARSING\n{PRINT_IDEAL}AFTER: ITER_GVN1\n{later}")).trace);
    let returns: Vec<_> = graphs.iter().map(|(name, nodes)| (name.as_str(), nodes[4].as_str())).collect();
    assert_eq!(returns, [("AFTER_PARSING", "24 Return [5, -1, 10]"), ("ITER_GVN1", "24 CallLeaf [5, 10]")]);
}

#[test]
fn java_that_quotes_a_vm_is_still_java() {
    assert!(is_vm_output(EMAIL) && is_vm_output(PRINT_IDEAL) && is_vm_output("<graphDocument>"));
    assert!(!is_vm_output(&format!("/*\n{PRINT_IDEAL}*/\nclass A {{}}")));
    assert!(!is_vm_output(&format!("final class A {{\n/*\n{EMAIL}*/ }}")));
    assert!(!is_vm_output("assert(a == b);"));
}
