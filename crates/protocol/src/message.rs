//! What the page asks of its worker. Both ends are built together, so this format need not last.

use serde::{Deserialize, Serialize};
use tidepool_trace::RuleInfo;

use crate::{EvalRequest, Outcome, PackedTrace, ReduceRequest, Reproducer, SweepRequest, Vm};

/// Each variant names the type of its answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// `Outcome`
    Run(Reproducer),
    /// `DumpContents`, of the files with these names that come with the request.
    OpenDump(Vec<String>),
    /// `String`: an outcome that the page already has, as JSON.
    DumpJson(Box<Outcome>),
    /// `Result<Comparison, String>`, of this method and its real graphs.
    CompareDump(Reproducer, String, PackedTrace),
    /// `Result<SweepResult, Vec<Diagnostic>>`
    Sweep(Reproducer, SweepRequest),
    /// `Result<Vec<FlagTrial>, Vec<Diagnostic>>`, given some seeds of the sweep that gave one finding.
    FlagTrials(Reproducer, SweepRequest, Vec<u32>),
    /// `Result<Race, Vec<Diagnostic>>`, against this passing seed or else the first.
    Race(Reproducer, Option<u32>),
    /// `Result<ReduceProgress, Vec<Diagnostic>>`
    Reduce(ReduceRequest),
    /// `Result<JtregTest, Vec<Diagnostic>>`
    Jtreg(Reproducer),
    /// `Result<Evaluation, String>`
    Evaluate(Reproducer, EvalRequest),
    /// `Reference`
    Reference(Vm),
    /// `String`: Markdown for a review, ending in this URL.
    Summary(Reproducer, String),
    /// `String`: IGV's XML.
    Igv(Reproducer),
    /// `String`: the whole `Outcome` as JSON.
    Json(Reproducer),
}

/// What a model is and does.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reference {
    /// The version imitated, and what is left out.
    pub statement: String,
    pub rules: Vec<RuleInfo>,
}
