//! From a node's JVM state back to interpreter frames.

use tidepool_interp::{Abort, Completion, DeoptFrame, Ref, Value};

use super::Activation;
use crate::cell::broken;
use crate::plan::Block;

impl Activation<'_, '_> {
    pub(super) fn deoptimize(&mut self, block: &Block, exception: Option<Ref>) -> Completion {
        let ir = self.ir;
        self.trap = Some(block.node);
        let call = ir
            .call(block.node)
            .ok_or_else(|| broken(format!("{} has no JVM state", ir.title(block.node)), block.node))?;
        let mut slot = call.state_from as usize;
        let mut frames = Vec::new();
        for (depth, frame) in (1..).zip(&call.frames) {
            let mut take = |count: u32| {
                slot += count as usize;
                (slot - count as usize..slot).map(|slot| self.state_value(block, slot)).collect::<Result<Vec<_>, _>>()
            };
            let (locals, stack, monitors) = (take(frame.locals)?, take(frame.stack)?, take(2 * frame.monitors)?);
            let monitors = monitors.chunks(2).map(|pair| Ref::from_bits(pair[1].map_or(0, Value::bits))).collect();
            let is_done = depth == call.frames.len() && !frame.reexecute && exception.is_none();
            frames.push(DeoptFrame {
                method: frame.method,
                index: frame.instruction + u32::from(is_done),
                locals,
                stack,
                monitors,
            });
        }
        self.vm.resume(&frames, exception)
    }

    /// The interpreter's slots have no type, so any value can travel as a long.
    fn state_value(&self, block: &Block, slot: usize) -> Result<Option<Value>, Abort> {
        let is_live = block.inputs.get(slot).is_some_and(Option::is_some);
        is_live.then(|| Ok(Value::Long(self.input(block, slot)? as i64))).transpose()
    }
}
