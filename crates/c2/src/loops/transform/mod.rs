//! Transformations of whole loops.

use super::{LoopId, Loops};
use crate::Res;
use crate::ir::Label;

pub const LABELS: &[Label] = &[];

impl Loops<'_, '_> {
    pub(super) fn reassociate_invariants(&mut self, _: LoopId) -> Res<()> {
        Ok(())
    }

    pub(super) fn policy_range_check(&self, _: LoopId) -> bool {
        false
    }

    pub(super) fn loop_predication(&mut self) -> Res<()> {
        Ok(())
    }

    pub(super) fn iteration_split(&mut self) -> Res<()> {
        Ok(())
    }

    pub(super) fn max_unroll_only(&mut self, _: LoopId) -> Res<()> {
        Ok(())
    }
}
