//! `PhaseIdealLoop`.

use crate::Res;
use crate::ir::{Graph, Label};

pub const LABELS: &[Label] = &[];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Default,
    SkipSplitIf,
    MaxUnroll,
    Verify,
}

pub fn optimize(g: &mut Graph, _: Mode) -> Res<()> {
    g.major_progress = false;
    Ok(())
}
