//! Whole runs of `main`.

use std::fmt;

use tidepool_bytecode::{ClassId, MethodId, Profile, Program, Type};

use crate::check::{Guard, Sampler};
use crate::{Abort, Fault, Installed, Limits, Output, Ref, Sample, Stop, Value, Vm};

/// The part of the work limit that is spent on finding the hottest method.
const SCOUTING_SHARE: u64 = 5;

#[derive(Clone, Debug)]
pub struct Launch {
    pub main: MethodId,
    pub args: Vec<String>,
    pub limits: Limits,
}

#[derive(Clone, Debug, PartialEq)]
pub enum End {
    Returned,
    /// A target of a warm-up is due for compilation.
    Hot(MethodId),
    Exit(i32),
    /// With the exception as `toString` gives it.
    Uncaught(String),
    /// With a sentence that names the limit.
    Limit(String),
    /// With the name of what can't be run.
    Unsupported(String),
    Fault(Fault),
}

impl fmt::Display for End {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            End::Returned => write!(f, "main returned"),
            End::Hot(_) => write!(f, "the method got hot"),
            End::Exit(status) => write!(f, "the program called System.exit({status})"),
            End::Uncaught(exception) => write!(f, "Exception in thread \"main\" {exception}"),
            End::Limit(sentence) => write!(f, "{sentence}"),
            End::Unsupported(what) => write!(f, "{what} can't be run"),
            End::Fault(fault) => write!(f, "{}", fault.message),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Run {
    pub end: End,
    pub output: Output,
    /// In the unit of [`Limits::work`].
    pub work: u64,
    /// How many calls ran compiled, and how many of those fell back into the interpreter.
    pub compiled_calls: u64,
    pub deoptimizations: u64,
}

#[derive(Clone, Debug)]
pub struct WarmUp {
    pub run: Run,
    pub profile: Profile,
    /// Some calls of the targets, for a [`Judge`](crate::Judge).
    pub samples: Vec<Sample>,
}

/// Runs `main` to its end. The installed code takes every call of its method for which its assumptions hold.
pub fn run_main<'p>(program: &'p Program, launch: &Launch, compiled: Option<Installed<'p>>) -> Run {
    let mut vm = Vm::new(program, launch.limits);
    compiled.iter().for_each(|installed| vm.is_target[installed.method.index()] = true);
    vm.guard = compiled.map(|installed| Guard::new(program, installed));
    vm.main(launch)
}

/// Runs `main` until HotSpot would compile one of the `targets`, or else to its end or a limit.
pub fn warm_up(program: &Program, launch: &Launch, targets: &[MethodId]) -> WarmUp {
    let mut vm = Vm::new(program, launch.limits);
    targets.iter().for_each(|target| vm.is_target[target.index()] = true);
    vm.sampler = Some(Sampler::new(program.methods.len()));
    let run = vm.main(launch);
    WarmUp { run, profile: vm.profile(), samples: vm.sampler.map_or_else(Vec::new, Sampler::finish) }
}

/// The user's method that does the most work in the first part of a run; `main` only if no other comes near it.
pub fn hottest(program: &Program, launch: &Launch) -> MethodId {
    let Launch { main, limits, .. } = *launch;
    let mut vm = Vm::new(program, Limits { work: limits.work / SCOUTING_SHARE, ..limits });
    vm.main(launch);
    let heat = |&method: &MethodId| {
        let counts = vm.counters.methods[method.index()];
        let size = program[method].code.as_ref().map_or(0, |code| code.instructions.len().min(50) as u64);
        let heat = (counts.invocations + counts.backedges) * size;
        (if method == main { heat / 1000 } else { heat }, method == main, std::cmp::Reverse(method))
    };
    let candidates = program.user_methods().filter(|&method| program[method].name != "<clinit>");
    candidates.max_by_key(heat).unwrap_or(main)
}

impl Vm<'_> {
    fn main(&mut self, launch: &Launch) -> Run {
        let end = match self.launch(launch) {
            Ok(()) => End::Returned,
            Err(Abort::Throw(exception)) if exception == self.state.out_of_memory => self.end_of(Stop::HeapLimit),
            Err(Abort::Throw(exception)) => End::Uncaught(self.exception_text(exception)),
            Err(Abort::Stop(stop)) => self.end_of(*stop),
        };
        let compiled_calls = self.guard.as_ref().map_or(0, |guard| guard.calls);
        let output = std::mem::take(&mut self.output);
        Run { end, output, work: self.work, compiled_calls, deoptimizations: self.deoptimizations }
    }

    fn launch(&mut self, launch: &Launch) -> Result<(), Abort> {
        if let Some(&system) = self.image.library.get("java/lang/System") {
            self.initialize(system)?;
        }
        self.initialize_collecting(self.program[launch.main].class)?;
        let args = self.new_array(Type::STRING.array(), launch.args.len() as i32)?;
        for (index, arg) in (0..).zip(&launch.args) {
            let arg = self.new_string(arg)?;
            self.store_reference(args, index, arg)?;
        }
        self.call(launch.main, &[Value::Ref(args)]).map(drop)
    }

    fn exception_text(&mut self, exception: Ref) -> String {
        let plain = self.describe(Value::Ref(exception));
        let method = self.program.method_named(ClassId::THROWABLE, "toString", &[]);
        match method.map(|method| self.call(self.dispatch(method, exception), &[Value::Ref(exception)])) {
            Some(Ok(Some(Value::Ref(text)))) if !text.is_null() => self.text(text),
            _ => plain,
        }
    }

    pub(crate) fn end_of(&self, stop: Stop) -> End {
        let Limits { work, heap, output, .. } = self.limits;
        match stop {
            Stop::Hot(method) => End::Hot(method),
            Stop::Exit(status) => End::Exit(status),
            Stop::WorkLimit if work >= 1_000_000 => {
                End::Limit(format!("the program reached the work limit of {} million bytecodes", work / 1_000_000))
            }
            Stop::WorkLimit => End::Limit(format!("the program reached the work limit of {work} bytecodes")),
            Stop::OutputLimit => End::Limit(format!("the program reached the output limit of {} MiB", output >> 20)),
            Stop::HeapLimit => End::Limit(format!("the program reached the heap limit of {} MiB", heap >> 20)),
            Stop::Unsupported(what) => End::Unsupported(what),
            Stop::Fault(fault) => End::Fault(fault),
        }
    }
}
