//! Bytecode to graph.

use crate::ir::{Graph, Label};
use crate::{Res, Stop};

pub const LABELS: &[Label] = &[];

pub fn parse(_: &mut Graph) -> Res<()> {
    Err(Stop::Bailout("the parser is not written yet".into()))
}
