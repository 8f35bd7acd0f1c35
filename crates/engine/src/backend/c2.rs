//! HotSpot's C2.

use tidepool_bytecode::{MethodId, Program};
use tidepool_c2::ir::{Ir, Observer};
use tidepool_c2::{Bug, Compilation, Edit, FlagError, Options, parse_rewriting_until};
use tidepool_c2_eval::{Evaluator, Rigor, wrong_result};
use tidepool_protocol::{Diagnostic, EvalRequest, Evaluation, GraphEdit, NodeAnchor, Notice, NoticeKind};
use tidepool_trace::{RuleInfo, State};

use super::{Compiled, Subject, THOROUGH};
use crate::flags::JvmFlags;
use crate::warm_up::Execution;

/// Each edit costs one more compilation, to find its step and nodes.
const EDIT_LIMIT: usize = 32;

pub(crate) struct C2 {
    options: Options,
    edits: Vec<GraphEdit>,
    rigor: Rigor,
}

pub(super) fn rules() -> Vec<RuleInfo> {
    let rules = tidepool_c2::rules().into_iter();
    rules.map(|it| RuleInfo { name: it.name.into(), imitates: it.imitates.into(), about: it.about.into() }).collect()
}

fn compile<'a>(subject: Subject<'a>, options: &Options) -> Result<Compilation<'a>, Diagnostic> {
    match tidepool_c2::compile(subject.program, subject.method, subject.profile, options) {
        Compilation { bad_edit: Some(reason), .. } => {
            Err(Diagnostic::new(format!("a graph edit cannot be made: {reason}")))
        }
        compilation => Ok(compilation),
    }
}

fn observe(subject: Subject, options: &Options, observer: Observer) {
    let options = Options { record: false, ..options.clone() };
    tidepool_c2::compile_observed(subject.program, subject.method, subject.profile, &options, observer);
}

impl C2 {
    pub fn new(program: &Program, bugs: &[&str], edits: &[GraphEdit], flags: &mut JvmFlags) -> Result<C2, Diagnostic> {
        if edits.len() > EDIT_LIMIT {
            return Err(Diagnostic::new(format!("there are more graph edits than the limit of {EDIT_LIMIT}")));
        }
        let mut options = Options::default();
        options.bugs.extend(Bug::ALL.into_iter().filter(|bug| bugs.contains(&bug.id())));
        let rigor = if flags.is_on(THOROUGH) { Rigor::Types } else { Rigor::Crashes };
        for option in flags.options.iter().filter(|option| option.name != THOROUGH) {
            match options.flags.set(&option.name, &option.value) {
                Ok(()) => {}
                Err(FlagError::Unknown) => flags.without_effect.push(option.spelling.clone()),
                Err(FlagError::BadValue) => {
                    let help = "a switch reads -XX:+Name or -XX:-Name, and a number -XX:Name=7";
                    return Err(Diagnostic::new(format!("`{}` has a bad value", option.spelling)).with_help(help));
                }
            }
        }
        if !options.flags.stress_igvn {
            let seeds = flags.options.iter().filter(|option| option.name == "StressSeed");
            flags.without_effect.extend(seeds.map(|seed| format!("{} (without -XX:+StressIGVN)", seed.spelling)));
        }
        (options.force_inline, options.dont_inline) = flags.inlining(program);
        Ok(C2 { options, edits: edits.to_vec(), rigor })
    }

    pub fn compile(&self, subject: Subject, seed: Option<u32>, record: bool) -> Result<Compiled, Diagnostic> {
        let mut notices = Vec::new();
        let options = Options { record, ..self.options(subject, seed, &mut notices)? };
        let Compilation { trace, mut finding, bailout, log, graph, steps, .. } = compile(subject, &options)?;
        let mut calls_compared = 0;
        if finding.is_none() && bailout.is_none() {
            let trials = subject.trials(self.rigor == Rigor::Types);
            let again = |observer: Observer| observe(subject, &options, observer);
            let unrecorded = || Options { record: false, ..options.clone() };
            let parse =
                |last| parse_rewriting_until(subject.program, subject.method, subject.profile, &unrecorded(), last);
            finding = wrong_result(&mut subject.judge(), trials, &graph, self.rigor, steps, &again, &parse);
            calls_compared = trials.len() as u32;
        }
        Ok(Compiled { trace, finding, bailout, log, notices, calls_compared })
    }

    pub fn evaluate(&self, subject: Subject, request: &EvalRequest) -> Result<Evaluation, Diagnostic> {
        let options = Options { record: false, ..self.options(subject, None, &mut Vec::new())? };
        let run = |graph: &Ir| {
            let evaluator = Evaluator::watching(graph);
            let evaluation = subject.evaluation(&request.arguments, &evaluator)?;
            let watch = evaluator.into_watch();
            let values = watch.values.into_iter().map(|(node, text)| (node.into(), text)).collect();
            Ok(Evaluation { trap: watch.trap.map(Into::into), values, ..evaluation })
        };
        let Some(wanted) = request.step else { return run(&compile(subject, &options)?.graph) };
        // Several steps may end at once, and the graph is shown after the last of them.
        let mut result = None;
        observe(subject, &options, &mut |graph, step, _| {
            if step.0 >= wanted.0 && result.is_none() {
                result = Some(run(graph));
            }
        });
        result.unwrap_or_else(|| Err(Diagnostic::new(format!("the run has no step {}", wanted.0))))
    }

    pub fn exec(&self, subject: Subject, main: MethodId, arguments: &[String]) -> Result<Execution, Diagnostic> {
        let options = Options { record: false, ..self.options(subject, None, &mut Vec::new())? };
        Ok(match compile(subject, &options)? {
            Compilation { finding: finding @ Some(_), .. } => Execution { finding, ..Execution::default() },
            Compilation { bailout: Some(_), .. } => Execution::interpreted(subject.program, main, arguments),
            Compilation { graph, .. } => subject.execution(main, arguments, &Evaluator::new(&graph, self.rigor)),
        })
    }

    /// The options for `seed`, with each edit's anchors turned into the numbers of this very run.
    fn options(&self, subject: Subject, seed: Option<u32>, notices: &mut Vec<Notice>) -> Result<Options, Diagnostic> {
        let mut options = Options { record: true, ..self.options.clone() };
        options.flags.stress_seed = seed.unwrap_or(options.flags.stress_seed);
        for edit in &self.edits {
            let refuse = |reason: String| Diagnostic::new(format!("the graph edit {edit} cannot be made: {reason}"));
            let so_far = tidepool_c2::compile(subject.program, subject.method, subject.profile, &options);
            let trace = so_far.trace.unwrap_or_default();
            let landing = edit.after.resolve(&trace, so_far.finding.as_ref());
            let landing =
                landing.filter(|landing| landing.exact || edit.after.rule.is_some() && edit.after.number.is_some());
            let landing = landing.ok_or_else(|| refuse(format!("the run has no step {}", edit.after)))?;
            if !landing.exact {
                let message =
                    format!("The step of the graph edit {edit} is gone; it now follows step {}.", landing.step.0);
                notices.push(Notice { kind: NoticeKind::Model, message });
            }
            let state = State::after(&trace, landing.step);
            let number = |anchor: &NodeAnchor| {
                let node = anchor.resolve(&trace, &state).map(|node| state.node(node)).filter(|node| node.alive);
                let missing = || refuse(format!("there is no node {anchor} after step {}", landing.step.0));
                node.map(|node| node.face.number).ok_or_else(missing)
            };
            let input = edit.input.as_ref().ok_or_else(|| refuse("a slot can be rewired, but not emptied".into()))?;
            options.edits.push(Edit {
                after_step: landing.step.0,
                node: number(&edit.node)?,
                slot: edit.slot,
                input: number(input)?,
            });
            options.edits.sort_by_key(|edit| edit.after_step);
        }
        Ok(options)
    }
}
