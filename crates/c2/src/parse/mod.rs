//! Bytecode to graph. The parser runs a method's blocks in order on a [`State`] whose slots hold nodes.
//!
//!     iload x; iconst 1; iadd; istore y      // makes AddI(x, 1), and puts that node in the slot of y
//!
//! So locals and the stack leave nothing in the graph, but for the copy of the state that each safepoint keeps. Where
//! paths meet, a Region joins their control, and a Phi each slot in which they differ. What the profile never saw is
//! not parsed at all: an uncommon trap hands that path to the interpreter.
//!
//! A function that can end the current path returns an `Option`, which is `None` if it did.

mod allocate;
mod arithmetic;
mod arrays;
mod branch;
mod calls;
mod casts;
mod checks;
mod exceptions;
mod fields;
mod flow;
mod inline;
mod instruction;
mod intrinsics;
mod labels;
mod locks;
mod maps;
mod memory;
mod merge;
mod method;
mod osr;
mod policy;
mod safepoints;
mod stack;
mod state;
mod switch;
mod traps;
mod values;

pub use labels::LABELS;
use tidepool_bytecode::{Profile, Program, TrapCounts, Type};

use self::inline::Caller;
use self::method::{Activation, Exits, Flows};
use self::state::{Memory, State};
use crate::ir::slot::{ARGUMENTS, CALL_MEMORY, CONTROL, FRAME, IO, RETURN_ADDRESS};
use crate::ir::{Branch, Graph, Ir, Label, NONE, Node, Op, ROOT, SiteId, TOP};
use crate::types::{Ptr, Ty};
use crate::{Res, Stop};

struct Parser<'g, 'a> {
    g: &'g mut Graph<'a>,
    program: &'a Program,
    state: State,
    /// The method whose bytecode is being read.
    active: Activation<'a>,
    /// The methods that it is inlined into, from the outermost in.
    callers: Vec<Caller<'a>>,
    flows: Flows,
    maps: maps::Maps,
    frame_pointer: Node,
    return_address: Node,
    /// The object allocated last, and the control right after it.
    newest_object: (Node, Node),
    /// The bytecode of every method parsed so far.
    parsed_bytes: u32,
    /// The traps that those methods have hit.
    traps_seen: TrapCounts,
    /// Whether any value has been kept as its fields. Until then the locals need not be searched for one.
    has_scalarized: bool,
}

pub fn parse(g: &mut Graph) -> Res<()> {
    let (program, method) = (g.program, g.method);
    let mut flows = Flows::default();
    let active = Activation::new(g, &mut flows, method, SiteId::default())?;
    let mut parser = Parser {
        g,
        program,
        state: State::default(),
        active,
        callers: Vec::new(),
        flows,
        maps: Default::default(),
        frame_pointer: NONE,
        return_address: NONE,
        newest_object: (NONE, NONE),
        parsed_bytes: 0,
        traps_seen: Default::default(),
        has_scalarized: false,
    };
    let arguments = parser.start();
    let exits = parser.parse_method(arguments);
    parser.g.check()?;
    parser.finish(exits);
    parser.maps.reorder_worklist(g);
    g.current_site = SiteId::default();
    g.check()
}

fn bailout(reason: &str) -> Stop {
    Stop::Bailout(reason.into())
}

impl<'a> Parser<'_, 'a> {
    /// Makes Start and its Parms, and gives the arguments' slots.
    fn start(&mut self) -> Vec<Node> {
        self.set_site(None);
        self.maps.note(self.g, 1);
        let is_osr = self.g.options.osr.is_some();
        let start = self.g.create(Op::Start { is_osr }, &[NONE, ROOT]);
        let mut parameter = |index: usize, ty: Ty| {
            let node = self.g.make(Op::Parm(index as u32).typed(ty), &[start]);
            self.g.enqueue(node);
            node
        };
        self.state.control = parameter(CONTROL, Ty::Control);
        self.state.io = parameter(IO, Ty::Io);
        self.state.memory = Memory::all_from(parameter(CALL_MEMORY, Ty::Memory));
        self.frame_pointer = parameter(FRAME, Ty::RAW);
        self.return_address = parameter(RETURN_ADDRESS, Ty::ReturnAddress);
        let method = &self.program[self.active.method];
        let mut arguments = Vec::new();
        if is_osr {
            arguments.push(parameter(ARGUMENTS, Ty::RAW));
        } else if !method.flags.is_static() {
            arguments
                .push(parameter(ARGUMENTS, Ptr::declared(self.program, Type::Class(method.class)).not_null().into()));
        }
        for &ty in method.params.iter().filter(|_| !is_osr) {
            arguments.push(parameter(ARGUMENTS + arguments.len(), Ty::on_stack(self.program, ty)));
            arguments.extend((ty.slots() == 2).then_some(TOP));
        }
        self.g.because(|g| format!("{} is entered.", g.short_name(g.method)));
        self.g.step(&labels::START, start, start);
        arguments
    }

    fn finish(&mut self, exits: Exits) {
        self.g.current_site = SiteId::default();
        if let Some(state) = exits.returned {
            self.leave(state, Op::Return, "The method returns.");
        }
        let thrown = self.group_by_class(exits.thrown).into_iter().flatten().collect();
        if let Some(state) = self.join(thrown) {
            self.leave(state, Op::Rethrow, "Exceptions that nothing here catches go to the caller.");
        }
    }

    fn leave(&mut self, state: State, op: Op, reason: &str) {
        let memory = state.memory.to_node(self.g);
        let mut inputs = vec![state.control, state.io, memory, self.frame_pointer, self.return_address];
        inputs.extend(state.values.stack.first());
        let exit = self.g.create(op, &inputs);
        self.g.add_input(ROOT, exit);
        self.g.enqueue(exit);
        self.g.because(|_| reason.into());
        self.g.step(&labels::EXIT, exit, exit);
    }

    fn profile(&self) -> Option<&'a Profile> {
        self.g.profile
    }

    /// Ends a step.
    fn explain(&mut self, label: &Label, subject: Node, reason: impl FnOnce(&Ir) -> String) {
        self.g.because(reason);
        self.g.step(label, subject, subject);
        self.describe_instruction();
    }

    fn live(&self) -> Option<()> {
        self.state.is_live().then_some(())
    }

    /// Runs `build` on a side path that starts at `control`, and comes back to the current one.
    fn on_path(&mut self, control: Node, build: impl FnOnce(&mut Self) -> Option<()>) {
        if control != TOP {
            self.maps.note(self.g, 1);
            let main = self.state.clone();
            self.state.control = control;
            build(self);
            self.state = main;
        }
    }

    /// The true and the false path out of a new test. A condition that is already decided needs none.
    fn fork_with(&mut self, op: Op, condition: Node, branch: Branch) -> (Node, Node) {
        let control = self.state.control;
        match self.g.constant(condition).filter(|_| !op.keeps_both_paths()) {
            _ if self.g.is_dead(condition) || control == TOP => (TOP, TOP),
            Some(0) => (TOP, control),
            Some(_) => (control, TOP),
            None => {
                let test = self.g.create_if(op, control, condition, branch);
                self.g.set_ty(test, self.g.value(test));
                self.g.enqueue(test);
                (self.g.make(Op::IfTrue, &[test]), self.g.make(Op::IfFalse, &[test]))
            }
        }
    }

    fn fork(&mut self, condition: Node, probability: f32) -> (Node, Node) {
        self.fork_with(Op::If, condition, Branch::guess(probability))
    }

    /// Goes on where `condition` holds. `otherwise` must end the other path.
    fn require(
        &mut self,
        condition: Node,
        probability: f32,
        otherwise: impl FnOnce(&mut Self) -> Option<()>,
    ) -> Option<()> {
        let (passed, failed) = self.fork(condition, probability);
        self.on_path(failed, otherwise);
        self.state.control = passed;
        self.live()
    }

    /// From here on the parser uses `better` for `value` (`replace_in_map`).
    fn improve(&mut self, value: Node, better: Node) {
        if value == better || value == TOP {
            return;
        }
        self.state.values.replace(value, better);
        let improved = &mut self.state.improved;
        let from_caller = value.index() < self.active.first_node || improved.iter().any(|pair| pair.1 == value);
        if !self.callers.is_empty() && from_caller && !improved.contains(&(value, better)) {
            improved.push((value, better));
        }
    }

    /// The slot `depth` below the top of the stack.
    fn peek(&self, depth: usize) -> Node {
        let stack = &self.state.values.stack;
        stack[stack.len() - 1 - depth]
    }

    fn pop_slots(&mut self, count: usize) -> Vec<Node> {
        let stack = &mut self.state.values.stack;
        stack.split_off(stack.len() - count)
    }

    /// Takes the current instruction's operands from the stack. Until then a trap can run the instruction again.
    fn pop_operands(&mut self) -> Vec<Node> {
        self.pop_slots(stack::operands(self.active.op(), self.program))
    }

    /// Pushes a value that takes 0, 1 or 2 slots.
    fn push(&mut self, value: Node, slots: u16) {
        self.state.values.stack.extend(&[value, TOP][..usize::from(slots)]);
    }
}

pub const OPTIONAL: &[Label] = &[labels::INLINE, labels::INTRINSIC];
