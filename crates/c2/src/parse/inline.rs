//! Parsing a callee in place of its call.

use tidepool_bytecode::MethodId;

use super::method::{Activation, Exits};
use super::policy::{CallSite, Verdict};
use super::state::{State, Values};
use super::{Parser, labels, values};
use crate::ir::{NONE, Node};

/// A method that waits at a call, whose arguments are off its stack.
pub struct Caller<'a> {
    pub activation: Activation<'a>,
    pub values: Values,
    improved: Vec<(Node, Node)>,
}

impl Parser<'_, '_> {
    pub(super) fn judge_inlining(&self, callee: MethodId) -> Verdict {
        let chain: Vec<_> = self.callers.iter().map(|it| it.activation.method).chain([self.active.method]).collect();
        let site = CallSite {
            program: self.program,
            profile: self.profile(),
            options: self.g.options,
            chain: &chain,
            callee,
            count: self.active.mature_site().map(|site| site.count),
            inlined_bytes: self.parsed_bytes,
            nodes: self.g.limit(),
        };
        site.judge()
    }

    pub(super) fn inline(&mut self, method: MethodId, verdict: &str) -> Option<()> {
        if !values::keeps_values_apart(self.program, method) {
            self.buffer_all_values();
        }
        let call_site = self.g.current_site;
        let callee =
            Activation::new(self.g, &mut self.flows, method, call_site).map_err(|stop| self.g.fail(stop)).ok()?;
        let size = callee.code.size();
        self.g.because(|g| format!("{} ({size} bytes): {verdict}.", g.short_name(method)));
        self.g.remark(&labels::INLINE, NONE, NONE);
        let arguments = self.pop_operands();
        self.callers.push(Caller {
            activation: std::mem::replace(&mut self.active, callee),
            values: std::mem::take(&mut self.state.values),
            improved: std::mem::take(&mut self.state.improved),
        });
        let Exits { returned, thrown } = self.parse_method(arguments);
        let Caller { activation, values, improved } = self.callers.pop()?;
        (self.active, self.g.current_site) = (activation, call_site);
        self.describe_instruction();
        for state in thrown {
            self.resume_caller(state, Values { stack: Vec::new(), ..values.clone() }, improved.clone());
            self.active.throwing.push(std::mem::take(&mut self.state));
        }
        self.state = State::default();
        self.resume_caller(returned?, values, improved);
        Some(())
    }

    /// Continues a path out of the callee in the caller's frame, which gains what the callee proved.
    fn resume_caller(&mut self, exit: State, values: Values, improved: Vec<(Node, Node)>) {
        let State { control, io, memory, values: Values { stack: result, .. }, improved: proved } = exit;
        self.state = State { control, io, memory, values, improved };
        proved.into_iter().for_each(|(value, better)| self.improve(value, better));
        self.state.values.stack.extend(result);
    }
}
