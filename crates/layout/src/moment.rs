//! One step of a trace, as someone has asked to see it.

use tidepool_trace::query::{Diff, History};
use tidepool_trace::{Finding, FindingKind, NodeId, StepId, Trace, ViewState};

#[derive(Clone, Copy)]
pub struct Moment<'a> {
    pub trace: &'a Trace,
    pub history: &'a History,
    pub finding: Option<&'a Finding>,
    pub view: &'a ViewState,
    pub step: StepId,
    /// Already moved to `step`, by [`wind`].
    pub diff: &'a Diff,
}

/// More changes than this would drown a finding that shares their step.
const BESIDE_FINDING: usize = 10;

/// Moves `diff` to what the view asks for, and returns its step; `None` for an empty trace.
pub fn wind(diff: &mut Diff, trace: &Trace, finding: Option<&Finding>, view: &ViewState) -> Option<StepId> {
    let step = view.step_in(trace, finding)?;
    diff.seek(trace, view.since, step);
    let drowns = diff.changes.len() > BESIDE_FINDING && shows_finding(trace, finding, view, step);
    if drowns || is_at_rest(finding, view) {
        diff.seek(trace, Some(step), step);
    }
    Some(step)
}

fn is_at_rest(finding: Option<&Finding>, view: &ViewState) -> bool {
    let is_of_result = |finding: &Finding| finding.kind == FindingKind::WrongResult && finding.nodes.is_empty();
    view.step.is_none() && view.since.is_none() && finding.is_none_or(is_of_result)
}

fn shows_finding(trace: &Trace, finding: Option<&Finding>, view: &ViewState, step: StepId) -> bool {
    let here = |finding: &Finding| finding.step.or(trace.last_step()) == Some(step);
    view.since.is_none() && finding.is_some_and(|finding| here(finding) && !finding.nodes.is_empty())
}

impl<'a> Moment<'a> {
    pub fn title(&self) -> String {
        format!("Step {}: {}", self.step.0, self.trace.rule_of(self.step).name)
    }

    /// The finding's nodes, from the step that doomed them on.
    pub fn blamed(&self) -> &'a [NodeId] {
        let begun = |finding: &&Finding| finding.cause.or(finding.step).or(self.trace.last_step()) <= Some(self.step);
        self.finding.filter(begun).map_or(&[], |finding| &finding.nodes)
    }

    /// Whether the picture is about the finding rather than about a rewrite.
    pub fn shows_finding(&self) -> bool {
        shows_finding(self.trace, self.finding, self.view, self.step)
    }

    /// Whether no step has been asked for and no assert fired, so that the picture is of the finished graph.
    pub fn is_at_rest(&self) -> bool {
        is_at_rest(self.finding, self.view)
    }

    /// The node that the step's rule was applied to, and the one that came of it.
    pub fn protagonists(&self) -> impl Iterator<Item = NodeId> + use<> {
        let step = self.trace.step(self.step);
        let alone = self.view.since.is_none() && !self.is_at_rest();
        step.subject.into_iter().chain(step.result).filter(move |_| alone)
    }
}
