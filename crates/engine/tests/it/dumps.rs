use std::fs;

use tidepool_engine::{Outcome, Verdict, open_dump, open_dump_at};
use tidepool_trace::StepId;

use crate::{name_of, test_files};

/// A diamond whose left arm casts the parameter, with a Phi and an address below it.
const SOUND: &str = "0 Root 0 12; 1 Start 1 0; 2 Parm 1; 3 Parm 1; 4 Bool _ 3; 5 If 2 4; 6 IfTrue 5; 7 IfFalse 5; \
    8 CastPP 6 3; 9 Region 9 6 7; 10 Phi 9 8 3; 11 AddP _ 10 13 3; 12 Return 9 3 3 11; 13 AddP _ 10 10 3";

/// One group, with a graph for each of `changes`: `SOUND` with those nodes replaced.
fn group(changes: &[&str]) -> String {
    let graph = |changes: &&str| {
        let nodes =
            SOUND.split("; ").chain(changes.split_terminator("; ")).map(|node| node.split(' ').collect::<Vec<_>>());
        let nodes: std::collections::BTreeMap<&str, Vec<&str>> = nodes.map(|words| (words[0], words)).collect();
        let mut xml = String::from("<graph name='g'>");
        for (id, words) in nodes {
            xml += &format!("<node id='{id}'><properties><p name='name'>{}</p></properties></node>", words[1]);
            for (slot, input) in words[2..].iter().enumerate().filter(|(_, input)| **input != "_") {
                xml += &format!("<edge from='{input}' to='{id}' index='{slot}'/>");
            }
        }
        xml + "</graph>"
    };
    format!("<group>{}</group>", changes.iter().map(graph).collect::<String>())
}

fn check(changes: &[&str]) -> Outcome {
    open_dump(format!("<graphDocument>{}", group(changes)).as_bytes())
}

#[test]
fn each_invariant_catches_its_own_fault() {
    assert_eq!(check(&[""]).verdict, Verdict::Clean);
    for (change, message) in [
        ("4 Bool", "missing input (slot 1 of 4 Bool)"),
        ("10 Phi 9 8", "Phi does not match its Region (10 Phi has no value for path 2 of 9 Region)"),
        ("10 Phi 9 8 3 3", "Phi does not match its Region (10 Phi has a value in slot 3, past the paths of 9 Region)"),
        ("4 Bool _ 4", "dead loop detected (4 Bool depends on itself)"),
        ("10 Phi 9 3 8", "bad dominance (use 10 Phi isn't dominated by def 8 CastPP)"),
        ("12 Return 9 3 3 8", "bad dominance (use 12 Return isn't dominated by def 8 CastPP)"),
        ("13 AddP _ 10 10 8", "bad dominance (use 13 AddP isn't dominated by def 8 CastPP)"),
        ("13 AddP _ 3 3 3", "Base pointers must match (addp 13)"),
    ] {
        let messages: Vec<String> = check(&[change]).findings.into_iter().map(|finding| finding.message).collect();
        assert_eq!(messages, [message]);
    }
}

#[test]
fn the_cause_is_the_step_after_which_the_invariant_never_held_again() {
    for (broken, otherwise) in [("13 AddP _ 3 3 3", "11 AddP _ 3 13 3"), ("10 Phi 9 3 8", "8 CastPP 7 3")] {
        let finding = &check(&["", broken, "", "", broken, otherwise, otherwise]).findings[0];
        assert_eq!((finding.step, finding.cause), (Some(StepId(1)), Some(StepId(4))));
        assert_eq!(check(&["", broken, ""]).findings[0].cause, None);
    }
}

#[test]
fn a_dump_opens_at_the_compilation_that_is_broken() {
    let xml = format!("<graphDocument>{}{}{}", group(&[""]), group(&["4 Bool"]), group(&[""]));
    let outcome = open_dump(xml.as_bytes());
    assert_eq!((outcome.real, outcome.methods.len(), outcome.target), (true, 3, Some(1)));
    assert_eq!(open_dump_at(xml.as_bytes(), Some(2)).verdict, Verdict::Clean);
    assert_eq!(open_dump(b"<graphDocument>").verdict, Verdict::Refused);
}

#[test]
fn of_the_real_dumps_only_the_crash_is_broken() {
    for path in [test_files("reference/programs", ".gz"), test_files("reference/base-mismatch", ".gz")].concat() {
        let outcome = open_dump(&fs::read(&path).unwrap());
        let phases = outcome.trace.unwrap().phases;
        let describe =
            |it: &tidepool_trace::Finding| format!("{}: {}", phases[it.step.unwrap().index()].name, it.message);
        let found: Vec<String> = outcome.findings.iter().map(describe).collect();
        let expected = (name_of(&path) == "crash").then_some("PhaseIdealLoop 1: Base pointers must match (addp 286)");
        assert_eq!(found, expected.as_slice(), "{}", path.display());
    }
}
