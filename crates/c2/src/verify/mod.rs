//! Checks on the graph. They test the IR and never ask which bugs are on.

pub mod invariants;

use tidepool_trace::{Finding, StepId, Trace};

use crate::Res;
use crate::ir::{Graph, Node};

pub(crate) fn final_graph(_: &mut Graph) -> Res<()> {
    Ok(())
}

pub(crate) fn after_edit(_: &Graph, _: Node, _: usize, _: Node) -> Res<()> {
    Ok(())
}

pub(crate) fn cause(trace: &Trace, finding: &Finding) -> Option<StepId> {
    invariants::cause_of(trace, finding)
}
