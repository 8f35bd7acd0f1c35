//! One step of a trace, as someone has asked to see it.

use tidepool_trace::query::{Diff, History};
use tidepool_trace::{Finding, NodeId, StepId, Trace, ViewState};

#[derive(Clone, Copy)]
pub struct Moment<'a> {
    pub trace: &'a Trace,
    pub history: &'a History,
    pub finding: Option<&'a Finding>,
    pub view: &'a ViewState,
    pub step: StepId,
    /// Already moved to `step`.
    pub diff: &'a Diff,
}

impl<'a> Moment<'a> {
    pub fn title(&self) -> String {
        format!("Step {} of {}: {}", self.step.0 + 1, self.trace.steps.len(), self.trace.rule_of(self.step).name)
    }

    /// The finding's nodes, from the step that doomed them on.
    pub fn blamed(&self) -> &'a [NodeId] {
        let begun = |finding: &&Finding| finding.cause.or(finding.step).or(self.trace.last_step()) <= Some(self.step);
        self.finding.filter(begun).map_or(&[], |finding| &finding.nodes)
    }

    /// Whether the picture is about the finding rather than about a rewrite.
    pub fn shows_finding(&self) -> bool {
        let here = |finding: &Finding| finding.step.or(self.trace.last_step()) == Some(self.step);
        self.view.since.is_none() && self.finding.is_some_and(|finding| here(finding) && !finding.nodes.is_empty())
    }

    /// The node that the step's rule was applied to, and the one that came of it.
    pub fn protagonists(&self) -> impl Iterator<Item = NodeId> + use<> {
        let step = self.trace.step(self.step);
        let alone = self.view.since.is_none();
        step.subject.into_iter().chain(step.result).filter(move |_| alone)
    }
}
