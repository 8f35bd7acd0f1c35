//! What instructions do to the operand stack, whatever the slots hold.

use tidepool_bytecode::{Op, Program};

/// Runs a `pop`, `dup` or `swap` of any form, and tells whether `op` was one.
pub fn shuffle<T: Copy>(stack: &mut Vec<T>, op: Op) -> bool {
    let top = stack.len();
    let (copied, skipped) = match op {
        Op::Dup => (1, 0),
        Op::DupX1 => (1, 1),
        Op::DupX2 => (1, 2),
        Op::Dup2 => (2, 0),
        Op::Dup2X1 => (2, 1),
        Op::Dup2X2 => (2, 2),
        _ => {
            match op {
                Op::Pop => stack.truncate(top - 1),
                Op::Pop2 => stack.truncate(top - 2),
                Op::Swap => stack.swap(top - 1, top - 2),
                _ => return false,
            }
            return true;
        }
    };
    stack.extend_from_within(top - copied..);
    stack[top - copied - skipped..].rotate_right(copied);
    true
}

/// How many slots an instruction takes from the stack. Shuffles count as none.
pub fn operands(op: Op, program: &Program) -> usize {
    usize::from(match op {
        Op::Store(kind, _) | Op::Neg(kind) | Op::Convert(kind, _) | Op::Return(Some(kind)) => kind.slots(),
        Op::ArrayLoad(_) | Op::IfICmp(..) | Op::IfACmp(..) => 2,
        Op::ArrayStore(element) => 2 + element.slots(),
        Op::Arith(kind, operation) => kind.slots() + if operation.is_shift() { 1 } else { kind.slots() },
        Op::Compare(compare) => 2 * compare.kind().slots(),
        Op::ArrayLength | Op::If(..) | Op::IfNull(..) | Op::Switch(_) | Op::GetField(_) | Op::NewArray(_) => 1,
        Op::CheckCast(_) | Op::InstanceOf(_) | Op::Throw | Op::MonitorEnter | Op::MonitorExit => 1,
        Op::PutStatic(field) => program[field].ty.slots(),
        Op::PutField(field) => 1 + program[field].ty.slots(),
        Op::Invoke(_, method) => program[method].arg_slots(),
        Op::MultiNewArray(_, dimensions) => dimensions.into(),
        _ => 0,
    })
}
