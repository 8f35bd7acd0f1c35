//! Throwing, and finding the handler.

use tidepool_bytecode::{ClassId, Handler, Implicit, MethodProfile, Type};

use super::casts::Subtype;
use super::safepoints::Resume;
use super::state::State;
use super::{Parser, labels};
use crate::ir::{Cast, Cell, NONE, Node, Op, TOP, TrapAction, TrapReason};
use crate::types::{ObjectConstant, Ptr, Ty};

/// From this many throws of one kind in a compilation, every check of that kind counts as failing.
const PER_METHOD_TRAP_LIMIT: u32 = 100;

/// Throws in warm-up, by [`Implicit`].
#[derive(Default)]
pub struct Counts([u32; 6]);

impl Counts {
    pub fn add(&mut self, method: Option<&MethodProfile>) {
        for site in method.iter().flat_map(|method| &method.sites) {
            self.0.iter_mut().zip(site.thrown).for_each(|(sum, count)| *sum = sum.saturating_add(count));
        }
    }

    pub fn of(&self, exception: Implicit) -> u32 {
        self.0[exception as usize]
    }
}

fn class_and_reason(exception: Implicit) -> (&'static str, TrapReason) {
    match exception {
        Implicit::Null => ("java/lang/NullPointerException", TrapReason::NullCheck),
        Implicit::Range => ("java/lang/ArrayIndexOutOfBoundsException", TrapReason::RangeCheck),
        Implicit::DivideByZero => ("java/lang/ArithmeticException", TrapReason::Div0Check),
        Implicit::ClassCast => ("java/lang/ClassCastException", TrapReason::ClassCheck),
        Implicit::ArrayStore => ("java/lang/ArrayStoreException", TrapReason::ClassCheck),
        Implicit::NegativeSize => ("java/lang/NegativeArraySizeException", TrapReason::Unhandled),
    }
}

impl Parser<'_, '_> {
    /// C2's `too_many_traps`.
    pub(super) fn has_thrown_here(&self, exception: Implicit) -> bool {
        self.active.site().is_some_and(|site| site.threw(exception) > 0)
            || self.active.profile.is_some() && self.thrown_in_warm_up.of(exception) >= PER_METHOD_TRAP_LIMIT
    }

    fn is_hot(&self, exception: Implicit) -> bool {
        let mut activations = self.callers.iter().map(|caller| &caller.activation).chain([&self.active]);
        let mut sites = self.active.profile.iter().flat_map(|method| &method.sites);
        self.has_thrown_here(exception)
            || self.thrown_in_warm_up.of(exception) > 0
                && activations.any(|it| !it.code.handlers.is_empty())
                && sites.any(|site| site.threw(exception) > 0)
    }

    /// Ends the path of a failed check.
    pub(super) fn throw_implicit(&mut self, exception: Implicit) -> Option<()> {
        let (name, reason) = class_and_reason(exception);
        let Some(class) = self.is_hot(exception).then(|| self.program.class_named(name)).flatten() else {
            return self.trap_with(reason, TrapAction::MaybeRecompile, Resume::Throwing);
        };
        let object = self.g.con(Ptr::constant(Type::Class(class), ObjectConstant::Preallocated(class)).into());
        if let Some(message) = self.program.field_named(class, "detailMessage") {
            let null = self.g.null();
            self.store_cells(object, object, &Cell::of_field(self.program, message), &[null]);
        }
        self.explain(&labels::HOT_THROW, object, |_| format!("Warm-up threw {name} here or nearby."));
        self.throw(object)
    }

    pub(super) fn parse_throw(&mut self) -> Option<()> {
        let exception = self.null_check(self.peek(0))?;
        self.throw(exception)
    }

    fn throw(&mut self, exception: Node) -> Option<()> {
        let mut state = std::mem::take(&mut self.state).if_live().filter(|_| exception != TOP)?;
        state.values.stack = vec![exception];
        self.active.throwing.push(state);
        None
    }

    /// Splits the path after a call into its normal return and the path that `failed` ends.
    pub(super) fn catch_after_call(&mut self, io: Node, failed: impl FnOnce(&mut Self) -> Option<()>) {
        let catch = self.g.make(Op::Catch, &[self.state.control, io]);
        let returned = self.g.create(Op::CatchProj { index: 0, handler_bci: -1 }, &[catch]);
        self.g.enqueue(returned);
        let thrown = self.g.make(Op::CatchProj { index: 1, handler_bci: -1 }, &[catch]);
        self.on_path(thrown, |parser| {
            parser.state.io = io;
            failed(parser)
        });
        self.state.control = returned;
    }

    /// Throws whatever the call above threw.
    pub(super) fn throw_from_call(&mut self) -> Option<()> {
        let throwable = Ptr::declared(self.program, Type::Class(ClassId::THROWABLE)).not_null();
        let exception = self.g.make(Op::CreateEx.typed(throwable.into()), &[self.state.control, self.state.io]);
        self.throw(exception)
    }

    /// Exceptions of one type share their way to a handler. The type that came last goes first.
    pub(super) fn group_by_class(&self, thrown: Vec<State>) -> Vec<Vec<State>> {
        let mut groups: Vec<(Ty, Vec<State>)> = Vec::new();
        for state in thrown {
            let ty = self.g.ty(state.values.stack[0]);
            match groups.iter_mut().find(|group| group.0 == ty) {
                Some(group) => group.1.push(state),
                None => groups.push((ty, vec![state])),
            }
        }
        groups.into_iter().rev().map(|group| group.1).collect()
    }

    /// Sends what the current instruction threw to the handlers that cover it.
    pub(super) fn dispatch_exceptions(&mut self) {
        let thrown = std::mem::take(&mut self.active.throwing);
        let (code, instruction) = (self.active.code, self.active.instruction);
        if code.handlers_at(instruction).next().is_none() {
            return thrown.into_iter().for_each(|state| self.pass_to_caller(state));
        }
        let main = std::mem::take(&mut self.state);
        for group in self.group_by_class(thrown) {
            self.state = self.join(group).unwrap_or_default();
            if self
                .live()
                .and_then(|()| code.handlers_at(instruction).try_for_each(|it| self.try_handler(it)))
                .is_some()
            {
                let uncaught = std::mem::take(&mut self.state);
                self.pass_to_caller(uncaught);
            }
        }
        self.state = main;
    }

    fn pass_to_caller(&mut self, mut state: State) {
        let is_synchronized = self.program[self.active.method].flags.is_synchronized();
        state.values.locals.clear();
        state.values.monitors.truncate(usize::from(is_synchronized));
        self.maps.note(self.g, 1);
        self.active.uncaught.push(state);
    }

    /// Goes on with the exceptions that the handler does not catch.
    fn try_handler(&mut self, handler: &Handler) -> Option<()> {
        let exception = self.peek(0);
        let caught = Type::Class(handler.catches.unwrap_or(ClassId::OBJECT));
        match self.static_subtype(exception, caught) {
            Subtype::Always => return self.enter_handler(handler),
            Subtype::Never => return Some(()),
            Subtype::Unknown => {}
        }
        let klass = self.klass_of_exception(exception);
        let (matched, other) = self.subtype_fork(klass, caught);
        self.on_path(matched, |parser| {
            let ty = Ptr::declared(parser.program, caught).not_null().into();
            parser.state.values.stack[0] = parser.g.make(Op::Cast(Cast::CheckPP).typed(ty), &[matched, exception]);
            parser.enter_handler(handler)
        });
        self.state.control = other;
        self.live()
    }

    /// For a Phi of exceptions, a Phi of their classes: most of them are known.
    fn klass_of_exception(&mut self, exception: Node) -> Node {
        if !self.g.is_phi(exception) || self.g.control(exception) != self.state.control {
            return exception;
        }
        let mut inputs = self.g.inputs(exception).to_vec();
        for input in inputs[1..].iter_mut().filter(|input| ![NONE, TOP].contains(input)) {
            *input = self.load_klass(*input);
        }
        self.g.create(Op::Phi.typed(Ptr::klass_below(self.program, Type::OBJECT).into()), &inputs)
    }

    fn enter_handler(&mut self, handler: &Handler) -> Option<()> {
        let bci = self.active.code.bci_of(handler.target);
        self.explain(&labels::CATCH, self.peek(0), |_| format!("The handler at bci {bci} catches this exception."));
        self.jump_again(handler.target)
    }
}
