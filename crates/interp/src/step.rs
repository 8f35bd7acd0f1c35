//! The instructions that the fast loop leaves, and the exceptions of those that it gave up on.

use tidepool_bytecode::{Cond, Constant, Implicit, InvokeKind, MethodId, Op, Type};

use crate::calls::Frame;
use crate::jit::{Caller, Tier};
use crate::null_message::null_message;
use crate::{Abort, Ref, Vm};

impl Vm<'_> {
    /// Runs one instruction. Returns the result if the last frame above `floor` returned.
    #[inline]
    pub(crate) fn step(&mut self, floor: usize) -> Result<Option<u64>, Abort> {
        match self.current() {
            (_, Op::Return(kind)) => return self.leave(floor, kind.map_or(0, |kind| kind.slots().into())),
            (frame, Op::Invoke(kind, method)) => self.invoke(frame, kind, method)?,
            (frame, op) => self.step_other(frame, op)?,
        }
        Ok(None)
    }

    #[inline]
    fn invoke(&mut self, frame: Frame, kind: InvokeKind, named: MethodId) -> Result<(), Abort> {
        let mut method = named;
        let base = frame.sp - self.image.routines[method.index()].arg_slots;
        if kind == InvokeKind::Static {
            self.counters.note_static_use(self.program, frame.method, self.program[method].class);
            if !self.is_ready(self.program[method].class)? {
                return Ok(());
            }
        } else {
            let receiver = self.operand(self.stack[base])?;
            if kind != InvokeKind::Special {
                self.counters.count_type(frame.pc, Some(self.state.heap.type_of(receiver)));
                method = self.dispatch(method, receiver);
            }
        }
        self.counters.sites[frame.pc as usize].count += 1;
        if self.program[method].code.is_none() {
            self.make_room(0);
        }
        self.drop_to(base);
        let inlined = self.inlined_by_c1(frame.tier, kind, named, method);
        if let Some(result) = self.enter(method, base, inlined.map_or(Caller::Frame(frame.method), Caller::Inliner))? {
            self.finish(result, self.program[method].result.slots().into());
        }
        Ok(())
    }

    fn step_other(&mut self, frame: Frame, op: Op) -> Result<(), Abort> {
        let program = self.program;
        let [third, second, top] = [3, 2, 1].map(|depth| self.stack[frame.sp.saturating_sub(depth)]);
        // How many slots the instruction takes, and what it leaves.
        let (taken, result): (usize, Option<u64>) = match op {
            Op::GetStatic(field) => {
                self.counters.note_static_use(program, frame.method, program[field].class);
                if self.is_ready(program[field].class)? {
                    self.finish(self.get_static(field).bits(), program[field].ty.slots().into());
                }
                return Ok(());
            }
            Op::PutStatic(field) => return self.is_ready(program[field].class).map(drop),
            Op::New(class) | Op::DefaultValue(class) => {
                if !self.is_ready(class)? {
                    return Ok(());
                }
                self.make_room(program[class].instance_size.into());
                (0, Some(self.new_object(class)?.bits()))
            }
            Op::NewArray(element) => (1, Some(self.new_arrays_here(frame, element.array(), 1)?)),
            Op::MultiNewArray(ty, count) => (count.into(), Some(self.new_arrays_here(frame, ty, count.into())?)),
            Op::Const(constant) => {
                if let Constant::Class(ty) = constant {
                    self.counters.note_loaded(ty);
                }
                (0, Some(self.constant(constant)?.bits()))
            }
            Op::Arith(..) => return Err(self.raise(Implicit::DivideByZero, Some("/ by zero"))),
            Op::ArrayLength => return Err(self.null_operand()),
            Op::GetField(field) => {
                let object = self.operand(top)?;
                self.make_room(0);
                (1, Some(self.get_field(object, field)?.bits()))
            }
            Op::PutField(field) => {
                let object = self.operand(if program[field].ty.slots() == 2 { third } else { second })?;
                let value = self.non_null(top)?;
                self.put_flat(object.address() + program[field].offset as usize, value);
                (2, None)
            }
            Op::ArrayLoad(_) => {
                self.make_room(0);
                let array = self.in_bounds(second, top)?;
                (2, Some(self.get_element(array, top as i32)?.bits()))
            }
            Op::ArrayStore(ty) if ty.slots() == 2 => return self.in_bounds(self.stack[frame.sp - 4], third).map(drop),
            Op::ArrayStore(_) => {
                let array = self.in_bounds(third, second)?;
                self.count_object(frame, top);
                self.store_reference(array, second as i32, Ref::from_bits(top))?;
                (3, None)
            }
            Op::CheckCast(ty) => {
                self.counters.note_loaded(ty);
                self.count_object(frame, top);
                self.check_cast(Ref::from_bits(top), ty)?;
                (0, None)
            }
            Op::InstanceOf(ty) => {
                self.counters.note_loaded(ty);
                self.count_object(frame, top);
                (1, Some(self.is_a(Ref::from_bits(top), ty).into()))
            }
            Op::Throw => return Err(Abort::Throw(self.operand(top)?)),
            Op::MonitorEnter | Op::MonitorExit => {
                let object = self.operand(top)?;
                if op == Op::MonitorEnter {
                    self.lock(object)?
                } else {
                    self.unlock(object)?
                };
                (1, None)
            }
            Op::Swap => {
                self.stack.swap(frame.sp - 1, frame.sp - 2);
                (0, None)
            }
            Op::IfACmp(cond, target) => {
                let is_taken = self.is_same(Ref::from_bits(second), Ref::from_bits(top)) == (cond == Cond::Eq);
                self.counters.branches[frame.pc as usize][usize::from(is_taken)] += 1;
                if is_taken {
                    self.jump(frame, target, 2);
                    return Ok(());
                }
                (2, None)
            }
            Op::Switch(table) => {
                let Some(code) = &program[frame.method].code else { return Ok(()) };
                let switch = &code.switches[table as usize];
                let case = switch.cases.binary_search_by_key(&(top as i32), |case| case.0).ok();
                // C1 makes a plain jump of a switch on a literal, so C2 finds that none of its cases was ever taken.
                let is_folded = matches!(frame.tier, Tier::C1 { .. })
                    && self.image.literal_switches.binary_search(&frame.pc).is_ok();
                if !is_folded {
                    self.counters.count_case(frame.pc, case, switch.cases.len());
                }
                self.jump(frame, case.map_or(switch.default, |case| switch.cases[case].1), 1);
                return Ok(());
            }
            // The fast loop stopped here for the work limit alone.
            _ => return Ok(()),
        };
        self.drop_to(frame.sp - taken);
        self.finish(result.unwrap_or(0), result.is_some().into());
        Ok(())
    }

    #[inline]
    fn drop_to(&mut self, sp: usize) {
        if let Some(frame) = self.frames.last_mut() {
            frame.sp = sp;
        }
    }

    fn jump(&mut self, frame: Frame, target: u32, taken: usize) {
        let pc = self.image.routines[frame.method.index()].entry + target;
        if pc <= frame.pc {
            self.is_backedge_due = self.backedges_to_report(&frame) == 1;
            self.counters.methods[frame.method.index()].all.backedges += 1;
        }
        let depth = self.frames.len() - 1;
        self.frames[depth] = Frame { pc, sp: frame.sp - taken, ..frame };
    }

    fn count_object(&mut self, frame: Frame, bits: u64) {
        self.counters.sites[frame.pc as usize].count += 1;
        self.counters.count_type(frame.pc, (bits != 0).then(|| self.state.heap.type_of(Ref::from_bits(bits))));
    }

    #[inline]
    pub(crate) fn non_null(&mut self, bits: u64) -> Result<Ref, Abort> {
        if bits == 0 { Err(self.raise(Implicit::Null, None)) } else { Ok(Ref::from_bits(bits)) }
    }

    /// The reference that the running instruction works on.
    #[inline]
    fn operand(&mut self, bits: u64) -> Result<Ref, Abort> {
        if bits == 0 { Err(self.null_operand()) } else { Ok(Ref::from_bits(bits)) }
    }

    #[cold]
    fn null_operand(&mut self) -> Abort {
        let (frame, _) = self.current();
        let index = frame.pc - self.image.routines[frame.method.index()].entry;
        let known = self.null_messages.entry(frame.pc);
        let message = known.or_insert_with(|| null_message(self.program, frame.method, index)).clone();
        self.raise(Implicit::Null, message.as_deref())
    }

    fn in_bounds(&mut self, array: u64, index: u64) -> Result<Ref, Abort> {
        let array = self.operand(array)?;
        self.check_index(array, index as i32)?;
        Ok(array)
    }

    /// Makes an array from the `count` lengths on the stack.
    fn new_arrays_here(&mut self, frame: Frame, ty: Type, count: usize) -> Result<u64, Abort> {
        self.counters.note_loaded(ty);
        let lengths: Vec<i32> = self.stack[frame.sp - count..frame.sp].iter().map(|&length| length as i32).collect();
        let elements = lengths.iter().fold(1u64, |all, &length| all.saturating_mul(length.max(1) as u64));
        self.make_room(elements.min(1 << 32) * u64::from(ty.element().map_or(8, Type::size)) + 16);
        Ok(self.new_arrays(ty, &lengths)?.bits())
    }
}
