//! What went wrong in a compilation.

use serde::{Deserialize, Serialize};

use crate::{NodeId, StepId};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum FindingKind {
    #[default]
    Assert,
    WrongResult,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Finding {
    pub kind: FindingKind,
    /// The asserted expression, as the real source spells it.
    pub condition: String,
    pub message: String,
    /// The message without node numbers, so that equal findings of different runs compare equal.
    pub title: String,
    /// The real function that holds the assert.
    pub function: String,
    /// Everything that the real VM would print, dumps and crash header included.
    pub report: String,
    pub nodes: Vec<NodeId>,
    /// Where it fired. Steps are known only when the run was recorded.
    pub step: Option<StepId>,
    /// The step after which the invariant never held again.
    pub cause: Option<StepId>,
    /// Node chains that explain the finding, such as the two idom chains of a bad graph.
    pub chains: Vec<Chain>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Chain {
    pub name: String,
    /// From the top down.
    pub nodes: Vec<NodeId>,
}
