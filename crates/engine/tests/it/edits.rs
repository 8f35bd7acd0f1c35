//! Random graph edits: whatever a user rewires, the run ends in a verdict. `EDITS=500` tries more, on more programs.

use std::panic::{AssertUnwindSafe, catch_unwind};

use tidepool_engine::{Reproducer, Session, Verdict};
use tidepool_trace::{NodeId, State, StepId, Trace};

use crate::{is_picked, name_of, test_files};

const FEW: usize = 6;

struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % limit
    }

    fn pick(&mut self, nodes: &[NodeId]) -> NodeId {
        nodes[self.below(nodes.len())]
    }
}

/// Mostly to a node like the old input, since any other is caught before a rule sees it.
fn random_edit(trace: &Trace, random: &mut Random) -> String {
    let parsed = trace.steps.iter().rposition(|step| trace.rules[step.rule.index()].name == "parse-exit").unwrap_or(0);
    let step = parsed + random.below(trace.steps.len() - parsed);
    let state = State::after(trace, StepId(step as u32));
    let nodes: Vec<NodeId> = state.alive().collect();
    let node = random.pick(&nodes);
    let inputs = &state.node(node).inputs;
    let first = random.below(inputs.len());
    let slot = (first..inputs.len()).find(|&slot| inputs[slot].is_some() || random.below(8) == 0).unwrap_or(first);
    let old = state.node(inputs[slot].unwrap_or(node)).face;
    let strictness = random.below(8);
    let is_alike = |other: &&NodeId| match (strictness, state.node(**other).face) {
        (0, _) => true,
        (1..4, face) => face.kind == old.kind,
        (_, face) => face.category == old.category,
    };
    let alike: Vec<NodeId> = nodes.iter().filter(is_alike).copied().collect();
    format!("{step}:{}[{slot}]={}", node.0, random.pick(&alike).0)
}

#[test]
fn no_edit_panics_or_hangs() {
    let count = std::env::var("EDITS").map_or(FEW, |count| count.parse().unwrap());
    let (mut verdicts, mut panicked) = (Vec::new(), Vec::new());
    let mut paths = test_files("reference/programs", ".java");
    if count > FEW {
        paths.extend(test_files("files", ".java"));
    }
    for path in paths.iter().filter(|it| is_picked(it) && name_of(it) != "Wide") {
        let (mut session, plain) = (Session::default(), Reproducer::new(std::fs::read_to_string(path).unwrap()));
        let Some(trace) = session.run(&plain).trace else { continue };
        let mut random = Random(count as u64);
        for _ in 0..count {
            let edit = random_edit(&trace, &mut random);
            println!("{} --edit '{edit}'", name_of(path));
            let edited = Reproducer { edits: vec![edit.parse().unwrap()], ..plain.clone() };
            match catch_unwind(AssertUnwindSafe(|| session.run(&edited))) {
                Ok(outcome) => {
                    println!("  {:?} {}", outcome.verdict, outcome.findings.first().map_or("", |it| &it.title));
                    verdicts.push(outcome.verdict);
                }
                Err(_) => panicked.push((name_of(path), edit)),
            }
        }
    }
    assert_eq!(panicked, []);
    assert!([Verdict::Clean, Verdict::Assert, Verdict::WrongResult].iter().all(|it| verdicts.contains(it)));
}

/// The report of the gallery's bad graph, with node numbers and all after a node's name left out.
fn bad_graph_report(is_lopsided: bool, bugs: &[&str]) -> Vec<String> {
    let source = include_str!("../../../../www/gallery/JDK-8286800.java");
    let source = if is_lopsided { source.into() } else { source.replace("if (load >", "// if (load >") };
    let edits = vec!["After Parsing/:XorI@11[1]=DivI@9".parse().unwrap()];
    let bugs = bugs.iter().map(|&bug| bug.into()).collect();
    let outcome = Session::default().run(&Reproducer { edits, bugs, ..Reproducer::new(source) });
    let is_number = |word: &&str| word.trim_matches(['"', ':']).parse::<u32>().is_ok();
    let words = |line: &str| {
        let words = line.split_whitespace().take_while(|&word| word != "===").filter(|word| !is_number(word));
        words.collect::<Vec<_>>().join(" ")
    };
    outcome.findings[0].report.lines().map(words).collect()
}

fn has_lines(report: &[String], lines: &[&str]) -> bool {
    report.windows(lines.len()).any(|window| window == lines)
}

#[test]
fn the_old_search_fails_only_on_a_lopsided_tree() {
    let failure = ["# assert(real_LCA != NULL) failed: must always find an LCA"];
    assert!(has_lines(&bad_graph_report(true, &["JDK-8286800"]), &failure));
    let balanced = bad_graph_report(false, &["JDK-8286800"]);
    assert!(has_lines(&balanced, &["Real LCA of early (idom[3]) and (wrong) LCA (idom[1]):", "If"]), "{balanced:#?}");
    assert!(has_lines(&balanced, &["# assert(false) failed: Bad graph detected in build_loop_late"]));
}

#[test]
fn the_new_dump_prints_both_chains_from_the_top() {
    let report = bad_graph_report(true, &[]);
    assert_eq!(report[..3], ["Bad graph detected in build_loop_late", "n: XorI", "early(n): IfTrue"]);
    let ending = [
        "idom[1]: Region",
        "idom[0]: If",
        "n: IfTrue",
        "",
        "idoms of (wrong) LCA IfFalse\":",
        "idom[0]: If",
        "n: IfFalse",
        "",
        "Real LCA of early IfTrue\" (idom[6]) and wrong LCA IfFalse\" (idom[0]):",
        "If",
    ];
    assert!(has_lines(&report, &ending), "{report:#?}");
    assert!(has_lines(&report, &["# assert(false) failed: Bad graph detected in build_loop_late"]));
}
