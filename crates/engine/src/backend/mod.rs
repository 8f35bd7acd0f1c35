//! The JIT compilers behind one interface.

mod by_hand;
mod c2;
mod judging;
mod openj9;

use std::rc::Rc;
use std::sync::Arc;

pub(crate) use judging::{Cache, Subject};
use tidepool_bytecode::MethodId;
use tidepool_c2::{Fingerprint, Schedule};
use tidepool_interp::Policy;
use tidepool_protocol::{
    Change, Changes, Diagnostic, Evaluation, Notice, NoticeKind, Reproducer, Vm, bug_named, check_release,
};
use tidepool_trace::{RuleInfo, Trace};

use crate::evaluate::Call;
use crate::flags::JvmFlags;
use crate::history::Judged;

/// A switch of the model's own: the evaluator tries more calls, and each compiler checks itself more closely.
const THOROUGH: &str = "VerifyThoroughly";

/// How a subject is to be compiled. The default does the least: nothing is recorded, compared or kept.
#[derive(Clone, Default)]
pub(crate) struct Request {
    pub order: Order,
    /// Stands in for the changes that the reproducer's release and bugs give.
    pub changes: Option<Changes>,
    /// Whether the worklist keeps its plain order, whatever the flags say.
    pub is_plain: bool,
    /// Whether the reproducer's edits and picks apply.
    pub is_by_hand: bool,
    pub record: bool,
    /// Whether the code is held against the interpreter.
    pub is_judged: bool,
    /// Whether the code is wanted, to be run.
    pub is_installed: bool,
}

#[derive(Default)]
pub(crate) struct Compiled<'p> {
    pub judged: Judged,
    pub trace: Option<Trace>,
    /// If it was asked for, and nothing has gone wrong.
    pub code: Option<Rc<dyn tidepool_interp::Compiled + 'p>>,
    pub log: String,
    pub notices: Vec<Notice>,
    pub schedule: Schedule,
    pub steps: u32,
    /// Of C2's last graph, if the request has changes of its own.
    pub fingerprint: Option<Fingerprint>,
}

/// How C2 is to order its worklist. The default is as the reproducer says.
#[derive(Clone, Default)]
pub(crate) struct Order {
    pub seed: Option<u32>,
    pub schedule: Option<Arc<Schedule>>,
}

impl Order {
    pub fn seeded(seed: u32) -> Order {
        Order { seed: Some(seed), schedule: None }
    }

    /// Follows no schedule, but has the attempt note its own.
    pub fn noted(seed: Option<u32>) -> Order {
        Order { seed, schedule: Some(Arc::default()) }
    }
}

#[derive(Default)]
pub(crate) struct Attempt {
    /// Whether the wanted finding came.
    pub fires: bool,
    /// The compilation in which it came, or else the last.
    pub unit: usize,
    pub schedule: Schedule,
    pub steps: u32,
}

pub(crate) enum Backend {
    C2(Box<c2::C2>),
    OpenJ9(openj9::OpenJ9),
}

/// Every rule that can be the author of a step.
pub fn rules(vm: Vm) -> Vec<RuleInfo> {
    match vm {
        Vm::C2 => c2::rules(),
        Vm::OpenJ9 => openj9::rules(),
    }
}

impl Backend {
    /// Notes in `flags` the options that the compiler does not heed.
    pub fn new(
        reproducer: &Reproducer,
        policy: &Policy,
        flags: &mut JvmFlags,
        notices: &mut Vec<Notice>,
    ) -> Result<Backend, Diagnostic> {
        let bugs = bugs_of_vm(reproducer, notices)?;
        check_release(reproducer.jdk)?;
        if !reproducer.without.is_empty() && !reproducer.vm.abilities().explains {
            return Err(Diagnostic::new(format!("the rules of {} cannot be switched off", reproducer.vm.name())));
        }
        let with = |inlining: bool| -> Vec<MethodId> {
            let directives = (0..).map(MethodId).zip(&policy.directives);
            directives
                .filter(|(_, directive)| directive.is_inlined == Some(inlining))
                .map(|(method, _)| method)
                .collect()
        };
        let inlining = Inlining { forced: with(true), barred: with(false) };
        match reproducer.vm {
            Vm::C2 => Ok(Backend::C2(Box::new(c2::C2::new(bugs, reproducer, inlining, flags)?))),
            Vm::OpenJ9 => Ok(Backend::OpenJ9(openj9::OpenJ9::new(bugs, &reproducer.edits, inlining, flags)?)),
        }
    }

    /// Whether StressIGVN is on.
    pub fn is_shuffled(&self) -> bool {
        matches!(self, Backend::C2(c2) if c2.target().flags.stress_igvn)
    }

    pub fn compile<'p>(&self, subject: Subject<'p, '_>, request: &Request) -> Result<Compiled<'p>, Diagnostic> {
        match self {
            Backend::C2(c2) => c2.compile(subject, request),
            Backend::OpenJ9(openj9) => openj9.compile(subject, request),
        }
    }

    pub fn evaluate(&self, subject: Subject, request: &Call) -> Result<Evaluation, Diagnostic> {
        match self {
            Backend::C2(c2) => c2.evaluate(subject, request),
            Backend::OpenJ9(openj9) => openj9.evaluate(subject, request),
        }
    }
}

/// The methods that must be inlined, and those that must not.
struct Inlining {
    forced: Vec<MethodId>,
    barred: Vec<MethodId>,
}

/// The fixes to take out: those of the bugs that are on and belong to the reproducer's VM.
fn bugs_of_vm(reproducer: &Reproducer, notices: &mut Vec<Notice>) -> Result<Vec<Change>, Diagnostic> {
    let mut fixes = Vec::new();
    for id in &reproducer.bugs {
        let bug = bug_named(id)?;
        if bug.vm == reproducer.vm {
            fixes.push(bug.change);
        } else {
            let message = format!("No effect on {}: {} is a bug of {}", reproducer.vm.name(), bug.id, bug.vm.name());
            notices.push(Notice { kind: NoticeKind::NoEffect, message });
        }
    }
    Ok(fixes)
}
