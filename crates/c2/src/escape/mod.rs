//! Escape analysis.

use crate::Res;
use crate::ir::{Graph, Label};

pub const LABELS: &[Label] = &[];

pub fn has_candidates(_: &Graph) -> bool {
    false
}

/// Ends its own phases.
pub fn optimize(_: &mut Graph) -> Res<()> {
    Ok(())
}
