//! Which locals may still be read, before each instruction.

use crate::{Code, Op};

/// One bit for each instruction and local slot. Both slots of a long or a double are live together.
#[derive(Clone, Debug)]
pub struct Liveness {
    words: usize,
    bits: Vec<u64>,
}

impl Liveness {
    /// A handler's live locals are live throughout the range that it covers, as in HotSpot's `MethodLiveness`.
    pub fn of(code: &Code) -> Liveness {
        let words = usize::from(code.max_locals).div_ceil(64).max(1);
        let mut liveness = Liveness { words, bits: vec![0; words * code.instructions.len()] };
        let mut handlers = vec![Vec::new(); code.instructions.len()];
        for handler in &code.handlers {
            handlers[handler.start as usize..handler.end as usize].iter_mut().for_each(|it| it.push(handler.target));
        }
        let mut live = vec![0; words];
        let mut changed = true;
        while changed {
            changed = false;
            for index in (0..code.instructions.len() as u32).rev() {
                liveness.transfer(code, index, &mut live);
                handlers[index as usize].iter().for_each(|&target| liveness.merge(target, &mut live));
                let row = &mut liveness.bits[index as usize * words..][..words];
                changed |= *row != live[..];
                row.copy_from_slice(&live);
            }
        }
        liveness
    }

    /// Whether `slot` is live just before the instruction at `index`.
    pub fn is_live(&self, index: u32, slot: u16) -> bool {
        self.row(index).get(usize::from(slot / 64)).is_some_and(|word| word >> (slot % 64) & 1 == 1)
    }

    fn row(&self, index: u32) -> &[u64] {
        self.bits.get(index as usize * self.words..(index as usize + 1) * self.words).unwrap_or_default()
    }

    fn merge(&self, index: u32, live: &mut [u64]) {
        live.iter_mut().zip(self.row(index)).for_each(|(word, other)| *word |= other);
    }

    fn transfer(&self, code: &Code, index: u32, live: &mut [u64]) {
        live.fill(0);
        code.successors(index).for_each(|next| self.merge(next, live));
        let (slots, is_read) = match code.instructions[index as usize].op {
            Op::Load(kind, slot) => (slot..slot + kind.slots(), true),
            Op::Store(kind, slot) => (slot..slot + kind.slots(), false),
            Op::Inc(slot, _) => (slot..slot + 1, true),
            _ => (0..0, false),
        };
        for slot in slots {
            let (word, bit) = (&mut live[usize::from(slot / 64)], 1 << (slot % 64));
            *word = if is_read { *word | bit } else { *word & !bit };
        }
    }
}
