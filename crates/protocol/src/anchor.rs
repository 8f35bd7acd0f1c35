//! Names for steps and nodes that still mean something after the model has changed.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use tidepool_trace::{Event, Finding, NodeId, State, StepId, Trace};

/// A step that is known by its part in the run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Landmark {
    First,
    Cause,
    Finding,
    Last,
}

const LANDMARKS: [(&str, Landmark); 4] =
    [("first", Landmark::First), ("cause", Landmark::Cause), ("finding", Landmark::Finding), ("last", Landmark::Last)];

/// The `nth` step that matches every given one of `rule`, `phase` and `line`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StepAnchor {
    /// Takes precedence while the run has it.
    pub landmark: Option<Landmark>,
    pub rule: Option<String>,
    pub phase: Option<String>,
    pub line: Option<u32>,
    /// From 0; -1 is the last.
    pub nth: i32,
    /// The step's number when the anchor was made. It decides when nothing else is given or nothing matches.
    pub number: Option<u32>,
}

/// Where an anchor leads in one run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Landing {
    pub step: StepId,
    /// False if the run has no such step, and this one is the nearest thing.
    pub exact: bool,
}

impl StepAnchor {
    pub fn of(trace: &Trace, step: StepId) -> StepAnchor {
        let anchor = StepAnchor {
            rule: Some(trace.rule_of(step).name.clone()),
            line: trace.step(step).position.map(|position| position.line),
            number: Some(step.0),
            ..StepAnchor::default()
        };
        let earlier = anchor.matches(trace, anchor.line).partition_point(|&other| other < step);
        StepAnchor { nth: earlier as i32, ..anchor }
    }

    pub fn landmark(landmark: Landmark) -> StepAnchor {
        StepAnchor { landmark: Some(landmark), ..StepAnchor::default() }
    }

    /// `None` only for a trace with no steps.
    pub fn resolve(&self, trace: &Trace, finding: Option<&Finding>) -> Option<Landing> {
        let last = trace.last_step()?;
        let by_number = self.number.map(StepId);
        let marked = self.landmark.and_then(|landmark| match landmark {
            Landmark::First => Some(StepId(0)),
            Landmark::Cause => finding?.cause,
            Landmark::Finding => finding?.step,
            Landmark::Last => Some(last),
        });
        if let Some(step) = marked {
            return Some(Landing { step, exact: true });
        }
        if self.rule.is_none() && self.phase.is_none() && self.line.is_none() {
            let exact = self.landmark.is_none() && by_number.is_some_and(|step| step <= last);
            return Some(Landing { step: by_number.unwrap_or(last).min(last), exact });
        }
        let matches = self.matches(trace, self.line);
        if let Some(&step) = nth_of(&matches, self.nth) {
            return Some(Landing { step, exact: true });
        }
        let hint = by_number.unwrap_or(last).min(last);
        let nearest = |steps: Vec<StepId>| steps.into_iter().min_by_key(|step| step.0.abs_diff(hint.0));
        let step = nearest(matches).or_else(|| nearest(self.matches(trace, None))).unwrap_or(hint);
        Some(Landing { step, exact: false })
    }

    fn matches(&self, trace: &Trace, line: Option<u32>) -> Vec<StepId> {
        let in_phase = |step, name: &String| trace.phases.get(trace.phase_of(step)).is_some_and(|p| p.name == *name);
        (0..trace.steps.len() as u32)
            .map(StepId)
            .filter(|&step| line.is_none() || trace.step(step).position.map(|position| position.line) == line)
            .filter(|&step| self.rule.as_ref().is_none_or(|rule| trace.rule_of(step).name == *rule))
            .filter(|&step| self.phase.as_ref().is_none_or(|phase| in_phase(step, phase)))
            .collect()
    }
}

/// The `nth` live node, by age, that matches every given one of `kind` and `line`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct NodeAnchor {
    pub kind: Option<String>,
    pub line: Option<u32>,
    /// From 0; -1 is the last.
    pub nth: i32,
    /// The node's identity when the anchor was made. It wins if kind and line still agree, even for a dead node.
    pub id: Option<u32>,
    /// The printed number, for an anchor that a person typed.
    pub number: Option<u32>,
}

impl NodeAnchor {
    /// `state` is the graph at the step with which the anchor is stored.
    pub fn of(trace: &Trace, state: &State, node: NodeId) -> NodeAnchor {
        let anchor = NodeAnchor {
            kind: kind_of(trace, state, node).map(str::to_owned),
            line: line_of(trace, node),
            id: Some(node.0),
            ..NodeAnchor::default()
        };
        let older = state.alive().filter(|&other| other < node && anchor.fits(trace, state, other)).count();
        NodeAnchor { nth: older as i32, ..anchor }
    }

    pub fn numbered(number: u32) -> NodeAnchor {
        NodeAnchor { number: Some(number), ..NodeAnchor::default() }
    }

    pub fn resolve(&self, trace: &Trace, state: &State) -> Option<NodeId> {
        let same = self.id.map(NodeId).filter(|&id| id.index() < trace.nodes.len() && self.fits(trace, state, id));
        same.or_else(|| {
            let numbered = |node| self.number.is_none_or(|number| state.node(node).face.number == number);
            let matches: Vec<_> = state.alive().filter(|&n| numbered(n) && self.fits(trace, state, n)).collect();
            nth_of(&matches, self.nth).copied()
        })
    }

    fn fits(&self, trace: &Trace, state: &State, node: NodeId) -> bool {
        (self.line.is_none() || line_of(trace, node) == self.line)
            && (self.kind.is_none() || kind_of(trace, state, node) == self.kind.as_deref())
    }
}

fn line_of(trace: &Trace, node: NodeId) -> Option<u32> {
    Some(trace.nodes[node.index()].position?.line)
}

/// The kind that a node has now, or was born with if it is not in the graph at this step.
fn kind_of<'a>(trace: &'a Trace, state: &State, node: NodeId) -> Option<&'a str> {
    let born = |event: &Event| match *event {
        Event::Create { node: created, face } if created == node => Some(trace.face(face)),
        _ => None,
    };
    let face = if state.node(node).alive { state.node(node).face } else { trace.events.iter().find_map(born)? };
    Some(&trace.kind(face.kind).name)
}

fn nth_of<T>(items: &[T], nth: i32) -> Option<&T> {
    let distance = nth.unsigned_abs() as usize;
    items.get(if nth < 0 { items.len().checked_sub(distance)? } else { distance })
}

/// Splits `NAME@LINE#NTH`. People count from 1, and from -1 backwards.
fn parse_parts(text: &str) -> Result<(&str, Option<u32>, Option<i32>), String> {
    let (text, nth) = text.split_once('#').map_or((text, None), |(text, nth)| (text, Some(nth.trim())));
    let (name, line) = text.split_once('@').map_or((text, None), |(name, line)| (name, Some(line.trim())));
    let line = line.map(|line| line.parse().map_err(|_| format!("`{line}` is not a line number"))).transpose()?;
    let nth = nth.map(|nth| match nth.parse::<i32>() {
        Ok(n) if n != 0 => Ok(if n > 0 { n - 1 } else { n }),
        _ => Err(format!("`#{nth}` should count from 1, or back from -1")),
    });
    Ok((name.trim(), line, nth.transpose()?))
}

fn write_parts(f: &mut fmt::Formatter, line: Option<u32>, nth: i32) -> fmt::Result {
    if let Some(line) = line {
        write!(f, "@{line}")?;
    }
    match nth {
        0 => Ok(()),
        ..0 => write!(f, "#{nth}"),
        _ => write!(f, "#{}", i64::from(nth) + 1),
    }
}

/// A step number, a landmark, or `PHASE/RULE@LINE#NTH` with any of its parts. `PHASE/` is the phase's last step.
impl FromStr for StepAnchor {
    type Err = String;

    fn from_str(text: &str) -> Result<StepAnchor, String> {
        let text = text.trim();
        if let Ok(number) = text.parse() {
            return Ok(StepAnchor { number: Some(number), ..StepAnchor::default() });
        }
        if let Some(&(_, landmark)) = LANDMARKS.iter().find(|(name, _)| *name == text) {
            return Ok(StepAnchor::landmark(landmark));
        }
        let (phase, rest) = text.rsplit_once('/').map_or((None, text), |(phase, rest)| (Some(phase.trim()), rest));
        let (rule, line, nth) = parse_parts(rest)?;
        if phase.is_none() && rule.is_empty() && line.is_none() {
            return Err("a step needs a number, a rule, a phase or a line".to_owned());
        }
        Ok(StepAnchor {
            rule: (!rule.is_empty()).then(|| rule.to_owned()),
            phase: phase.map(str::to_owned),
            line,
            nth: nth.unwrap_or(if rule.is_empty() && line.is_none() { -1 } else { 0 }),
            ..StepAnchor::default()
        })
    }
}

impl fmt::Display for StepAnchor {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some((name, _)) = LANDMARKS.iter().find(|(_, landmark)| Some(*landmark) == self.landmark) {
            return f.write_str(name);
        }
        if self.rule.is_none() && self.phase.is_none() && self.line.is_none() {
            return write!(f, "{}", self.number.unwrap_or_default());
        }
        if let Some(phase) = &self.phase {
            write!(f, "{phase}/")?;
        }
        f.write_str(self.rule.as_deref().unwrap_or_default())?;
        write_parts(f, self.line, self.nth)
    }
}

/// A node's printed number, or `KIND@LINE#NTH` with line and count optional.
impl FromStr for NodeAnchor {
    type Err = String;

    fn from_str(text: &str) -> Result<NodeAnchor, String> {
        if let Ok(number) = text.trim().parse() {
            return Ok(NodeAnchor::numbered(number));
        }
        match parse_parts(text)? {
            ("", ..) => Err("a node needs a number or a kind".to_owned()),
            (kind, line, nth) => {
                Ok(NodeAnchor { kind: Some(kind.to_owned()), line, nth: nth.unwrap_or(0), ..NodeAnchor::default() })
            }
        }
    }
}

impl fmt::Display for NodeAnchor {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (&self.kind, self.number) {
            (_, Some(number)) => write!(f, "{number}"),
            (kind, None) => {
                f.write_str(kind.as_deref().unwrap_or_default())?;
                write_parts(f, self.line, self.nth)
            }
        }
    }
}
