//! Finds nodes, steps and phases anywhere in a trace.

use crate::{Event, Face, NodeId, Position, StepId, Trace};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hit {
    /// The node, and the first step after which it matched.
    Node(NodeId, StepId),
    Step(StepId),
    Phase(usize),
}

/// Every word must match. A number, or `n12n`, names a node; other words are looked for in kinds, labels, rules, reasons and phase
/// names. `kind=`, `type=`, `rule=` and `line=` narrow a word to one property. Nodes come first.
pub fn search(trace: &Trace, query: &str) -> Vec<Hit> {
    let terms: Vec<Term> = query.split_whitespace().map(|word| Term::new(trace, &word.to_lowercase())).collect();
    if terms.is_empty() {
        return Vec::new();
    }
    let (mut nodes, mut steps) = (Vec::new(), Vec::new());
    let mut found = vec![false; trace.nodes.len()];
    let mut faces = vec![None; trace.nodes.len()];
    for step in (0..trace.steps.len() as u32).map(StepId) {
        for event in trace.events_of(step) {
            let (Event::Create { node, face } | Event::SetFace { node, new: face, .. }) = *event else { continue };
            let face = trace.face(face);
            faces[node.index()] = Some(face);
            let position = trace.nodes[node.index()].position;
            if !found[node.index()] && terms.iter().all(|term| term.matches_node(face, position)) {
                found[node.index()] = true;
                nodes.push(Hit::Node(node, step));
            }
        }
        let subject = trace.step(step).subject.and_then(|node| *faces.get(node.index())?);
        if terms.iter().all(|term| term.matches_step(trace, step, subject)) {
            steps.push(Hit::Step(step));
        }
    }
    let words = query.trim().to_lowercase();
    let named =
        |&phase: &usize| words.parse::<u32>().is_err() && trace.phases[phase].name.to_lowercase().contains(&words);
    nodes.into_iter().chain((0..trace.phases.len()).filter(named).map(Hit::Phase)).chain(steps).collect()
}

enum Term {
    Number(u32),
    Line(u32),
    /// Which kinds, rules and texts hold the word, by id. A list is empty where the word is not looked for.
    Word {
        kinds: Vec<bool>,
        rules: Vec<bool>,
        labels: Vec<bool>,
        types: Vec<bool>,
    },
}

impl Term {
    fn new(trace: &Trace, term: &str) -> Term {
        let known = |(key, _): &(&str, &str)| ["kind", "type", "rule", "line"].contains(key);
        let (key, word) = term.split_once('=').filter(known).unwrap_or(("", term));
        let digits = word.strip_prefix('n').and_then(|rest| rest.strip_suffix('n')).unwrap_or(word);
        match (key, digits.parse()) {
            ("", Ok(number)) => return Term::Number(number),
            ("line", Ok(line)) => return Term::Line(line),
            _ => {}
        }
        let holds = |text: &String| text.to_lowercase().contains(word);
        let kinds = match key {
            "" => trace.kinds.iter().map(|kind| holds(&kind.name)).collect(),
            "kind" => trace.kinds.iter().map(|kind| kind.name.eq_ignore_ascii_case(word)).collect(),
            _ => Vec::new(),
        };
        let rules = trace.rules.iter().filter(|_| matches!(key, "" | "rule"));
        let texts = |wanted: bool| trace.texts.iter().filter(|_| wanted).map(holds).collect();
        Term::Word {
            kinds,
            rules: rules.map(|rule| holds(&rule.name) || holds(&rule.imitates)).collect(),
            labels: texts(key.is_empty()),
            types: texts(key == "type"),
        }
    }

    fn matches_node(&self, face: Face, position: Option<Position>) -> bool {
        match self {
            Term::Number(number) => face.number == *number,
            Term::Line(line) => position.is_some_and(|position| position.line == *line),
            Term::Word { kinds, labels, types, .. } => {
                has(kinds, face.kind.index()) || has(labels, face.label.index()) || has(types, face.ty.index())
            }
        }
    }

    fn matches_step(&self, trace: &Trace, step: StepId, subject: Option<Face>) -> bool {
        let step = trace.step(step);
        let own = match self {
            Term::Number(_) => false,
            Term::Line(_) => self.matches_node(Face::default(), step.position),
            Term::Word { rules, labels, .. } => has(rules, step.rule.index()) || has(labels, step.reason.index()),
        };
        own || subject.is_some_and(|face| self.matches_node(face, None))
    }
}

fn has(set: &[bool], index: usize) -> bool {
    set.get(index) == Some(&true)
}
