//! Each check, tripped by a real dump whose XML is damaged from one graph on.

use std::io::Read;

use tidepool_engine::open_dump;
use tidepool_trace::{Finding, State};

const CLEAN: &[u8] = include_bytes!("../../../../tests/reference/base-mismatch/clean.xml.gz");
const FROM: &str = "PhaseIdealLoop 1";
const UNTIL: &str = "Macro expand";

/// The XML of one graph.
struct Graph(String);

impl Graph {
    fn all(&self, kind: &str) -> Vec<u32> {
        let mark = format!("'>\n<properties>\n<p name='name'>\n{kind}</p>");
        let mut ids: Vec<u32> =
            self.0.split("<node id='").filter_map(|it| it.split_once(&mark)?.0.parse().ok()).collect();
        ids.sort_unstable();
        ids
    }

    fn input(&self, user: u32, slot: u32) -> Option<u32> {
        self.0.split_once(&format!("' to='{user}' index='{slot}'/>"))?.0.rsplit('\'').next()?.parse().ok()
    }

    fn set(&mut self, user: u32, slot: u32, input: Option<u32>) {
        let edge = |from: Option<u32>| from.map(|from| format!("<edge from='{from}' to='{user}' index='{slot}'/>"));
        self.0 = self.0.replace(&edge(self.input(user, slot)).unwrap(), &edge(input).unwrap_or_default());
    }
}

/// The one finding, once it is known to name the first damaged graph.
fn finding_after(damage: fn(&mut Graph)) -> (Finding, Vec<String>) {
    let mut xml = String::new();
    flate2::read::GzDecoder::new(CLEAN).read_to_string(&mut xml).unwrap();
    let [start, end] = [FROM, UNTIL].map(|name| xml.find(&format!("<graph name='{name}'")).unwrap());
    let mut damaged = xml[..start].to_owned();
    for text in xml[start..end].split_inclusive("</graph>\n") {
        let mut graph = Graph(text.to_owned());
        damage(&mut graph);
        damaged += &graph.0;
    }
    let mut outcome = open_dump(damaged.as_bytes());
    assert_eq!(outcome.findings.len(), 1, "{:?}", outcome.findings);
    let (finding, trace) = (outcome.findings.remove(0), outcome.trace.unwrap());
    let cause = finding.cause.unwrap();
    assert_eq!(trace.phases[cause.index()].name, FROM);
    let state = State::after(&trace, cause);
    let kinds = finding.nodes.iter().map(|&node| trace.kind(state.node(node).face.kind).name.clone()).collect();
    (finding, kinds)
}

#[test]
fn a_condition_without_its_comparison() {
    let (finding, kinds) = finding_after(|graph| graph.set(graph.all("Bool")[0], 1, None));
    assert_eq!((finding.title.as_str(), kinds[0].as_str()), ("missing input", "Bool"));
}

#[test]
fn a_phi_without_one_of_its_values() {
    let (finding, kinds) = finding_after(|graph| graph.set(graph.all("Phi")[0], 2, None));
    assert_eq!((finding.title.as_str(), kinds[0].as_str()), ("Phi does not match its Region", "Phi"));
}

#[test]
fn an_if_with_two_true_arms() {
    let (finding, _) = finding_after(|graph| graph.0 = graph.0.replacen("\nIfFalse</p>", "\nIfTrue</p>", 1));
    assert!(finding.message.ends_with("has 2 IfTrue and 0 IfFalse)"), "{}", finding.message);
}

#[test]
fn a_comparison_of_its_own_result() {
    let (finding, mut kinds) = finding_after(|graph| {
        let condition = graph.all("Bool")[0];
        graph.set(graph.input(condition, 1).unwrap(), 1, Some(condition));
    });
    kinds.sort();
    assert_eq!((finding.title.as_str(), kinds.len(), kinds[0].as_str()), ("dead loop detected", 2, "Bool"));
}

#[test]
fn a_cast_pinned_where_its_uses_cannot_see_it() {
    let (finding, _) = finding_after(|graph| {
        let cast = graph.all("CastPP")[0];
        let branch = graph.input(graph.input(cast, 0).unwrap(), 0);
        let other_arm = graph.all("IfFalse").into_iter().find(|&arm| graph.input(arm, 0) == branch);
        graph.set(cast, 0, other_arm);
    });
    assert_eq!(finding.title, "bad dominance");
    let [early, used] = &finding.chains[..] else { panic!("there are two chains") };
    assert!(early.nodes[0] == used.nodes[0] && early.nodes[1] != used.nodes[1]);
    assert_eq!([early.nodes.last(), used.nodes.last()], [finding.nodes.get(2), finding.nodes.get(3)]);
}

#[test]
fn an_address_with_another_base() {
    let (finding, kinds) = finding_after(|graph| {
        let addresses = graph.all("AddP");
        let outer = addresses.iter().find(|&&it| addresses.contains(&graph.input(it, 2).unwrap())).unwrap();
        graph.set(*outer, 1, Some(graph.all("ConP")[0]));
    });
    assert_eq!(
        (finding.title.as_str(), &kinds[..3]),
        ("Base pointers must match", &["AddP", "AddP", "ConP"].map(String::from)[..])
    );
}
