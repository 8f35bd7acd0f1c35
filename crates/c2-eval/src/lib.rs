//! Runs a C2 graph as it stands after any step, so that each step can be held against the interpreter.
//!
//! Every data node runs at the earliest place that its inputs allow, which is the least forgiving schedule: a load or
//! division that has lost its check runs above it. Memory is run in SSA form, so a load sees just the stores that its
//! memory input leads to.

mod cell;
mod culprit;
mod memory;
mod plan;
mod run;

use std::borrow::Cow;
use std::cell::RefCell;

use tidepool_c2::ir::{Ir, Node};
use tidepool_interp::{Compiled, Completion, Value, Vm};

pub use culprit::{Compile, Parse, wrong_result};

use plan::Plan;
use run::Activation;

/// What counts as wrong, besides a wrong effect.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Rigor {
    /// A load, store or division that would crash where the graph allows it to run.
    #[default]
    Crashes,
    /// Also the use of a value that lies outside the type proved for its node.
    Types,
}

/// What the last call did.
#[derive(Clone, Debug, Default)]
pub struct Watch {
    /// The last value of each node that ran.
    pub values: Vec<(Node, String)>,
    /// Where the call fell back into the interpreter.
    pub trap: Option<Node>,
}

pub struct Evaluator<'a> {
    ir: Cow<'a, Ir<'a>>,
    plan: Plan,
    watch: Option<RefCell<Watch>>,
}

impl<'a> Evaluator<'a> {
    pub fn new(ir: &'a Ir<'a>, rigor: Rigor) -> Evaluator<'a> {
        Evaluator { ir: Cow::Borrowed(ir), plan: Plan::new(ir, rigor, false), watch: None }
    }

    pub fn owning(ir: Ir<'a>, rigor: Rigor) -> Evaluator<'a> {
        Evaluator { plan: Plan::new(&ir, rigor, false), ir: Cow::Owned(ir), watch: None }
    }

    /// An evaluator that keeps the values of the nodes.
    pub fn watching(ir: &'a Ir<'a>) -> Evaluator<'a> {
        Evaluator { ir: Cow::Borrowed(ir), plan: Plan::new(ir, Rigor::Crashes, true), watch: Some(RefCell::default()) }
    }

    pub fn into_watch(self) -> Watch {
        self.watch.unwrap_or_default().into_inner()
    }
}

impl Compiled for Evaluator<'_> {
    fn call(&self, vm: &mut Vm<'_>, args: &[Value]) -> Completion {
        let mut activation = Activation::new(&self.ir, &self.plan, vm, args, self.watch.is_some());
        let completion = activation.run();
        if let Some(watch) = &self.watch {
            watch.replace(activation.watch());
        }
        completion
    }
}
