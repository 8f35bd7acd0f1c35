//! HotSpot's C2.

use std::rc::Rc;

use tidepool_c2::ir::{Ir, Observer};
use tidepool_c2::{Change, Compilation, Fingerprint, FlagError, Options, Target, Without, parse_rewriting_until};
use tidepool_c2_eval::{Evaluator, Rigor, wrong_result};
use tidepool_protocol::{Diagnostic, Entry, Evaluation, Notice, NoticeKind, Reproducer, Stale, Vm};
use tidepool_trace::RuleInfo;

use super::by_hand::ByHand;
use super::{Compiled, Inlining, Request, Subject, THOROUGH};
use crate::evaluate::Call;
use crate::flags::JvmFlags;
use crate::history::Judged;

pub(crate) struct C2 {
    options: Options,
    by_hand: ByHand,
    rigor: Rigor,
}

pub(super) fn rules() -> Vec<RuleInfo> {
    let rules = tidepool_c2::rules().into_iter();
    rules
        .map(|it| RuleInfo {
            name: it.name.into(),
            imitates: it.imitates.into(),
            about: it.about.into(),
            ..RuleInfo::default()
        })
        .collect()
}

fn without(text: &str) -> Result<Without, Diagnostic> {
    let (rule, line) = crate::watch::rule_and_line(text, Vm::C2)?;
    if !tidepool_c2::optional_rules().contains(&rule.as_str()) {
        return Err(Diagnostic::new(format!(
            "the rule `{rule}` cannot be switched off: no method compiles without it, or it only keeps the books"
        )));
    }
    Ok(Without { rule, line })
}

fn compile<'a>(subject: Subject<'a, '_>, options: &Options) -> Result<Compilation<'a>, Diagnostic> {
    match tidepool_c2::compile(subject.program, subject.task.method, subject.profile(), options) {
        Compilation { bad_edit: Some(reason), .. } => {
            let last = Stale::Edit(options.edits.len().saturating_sub(1) as u32);
            Err(Diagnostic::new(format!("a graph edit cannot be made: {reason}")).of_stale(last))
        }
        compilation => Ok(compilation),
    }
}

fn observe(subject: Subject, options: &Options, observer: Observer) {
    let options = Options { record: false, ..options.clone() };
    tidepool_c2::compile_observed(subject.program, subject.task.method, subject.profile(), &options, observer);
}

impl C2 {
    pub(super) fn new(
        bugs: Vec<Change>,
        reproducer: &Reproducer,
        inlining: Inlining,
        flags: &mut JvmFlags,
    ) -> Result<C2, Diagnostic> {
        let mut target = Target::new(reproducer.jdk, flags.collector(), bugs);
        let rigor = if flags.is_on(THOROUGH) { Rigor::Types } else { Rigor::Crashes };
        let vectorizes = target.changes.has(Change::Vectors);
        for option in flags.options.clone().iter().filter(|option| option.name != THOROUGH) {
            match target.flags.set(&option.name, &option.value) {
                Ok(()) if option.name == "UseSuperWord" && !vectorizes => flags.note_unheeded(option),
                Ok(()) => {}
                Err(FlagError::Unknown) => flags.note_unheeded(option),
                Err(FlagError::BadValue) => {
                    let help = "a switch reads -XX:+Name or -XX:-Name, and a number -XX:Name=7";
                    return Err(Diagnostic::new(format!("`{}` has a bad value", option.spelling)).with_help(help));
                }
            }
        }
        target.flags.use_super_word &= vectorizes;
        // Either flag alone switches strip mining on, as in a real VM.
        match (flags.switch("UseCountedLoopSafepoints"), flags.number("LoopStripMiningIter")) {
            (Some(true), None) => target.flags.loop_strip_mining_iter = target.flags.loop_strip_mining_iter.max(1),
            (Some(true), Some(0)) => target.flags.loop_strip_mining_iter = 1,
            (None, Some(1..)) => target.flags.use_counted_loop_safepoints = true,
            _ => {}
        }
        if let Some(seed) = flags.number("StressSeed").filter(|_| !target.flags.stress_igvn) {
            flags.note_without_effect(&format!("-XX:StressSeed={seed} (without -XX:+StressIGVN)"));
        }
        let without = reproducer.without.iter().map(|text| without(text)).collect::<Result<_, _>>()?;
        let options = Options {
            target,
            force_inline: inlining.forced,
            dont_inline: inlining.barred,
            without,
            ..Options::default()
        };
        Ok(C2 { options, by_hand: ByHand::new(reproducer)?, rigor })
    }

    pub fn target(&self) -> &Target {
        &self.options.target
    }

    pub fn compile<'p>(&self, subject: Subject<'p, '_>, request: &Request) -> Result<Compiled<'p>, Diagnostic> {
        let mut notices = Vec::new();
        let options = self.options(subject, request, &mut notices)?;
        let mut compilation = compile(subject, &options)?;
        let calls_compared = if request.is_judged { self.judge(subject, &options, &mut compilation) } else { 0 };
        let Compilation { trace, finding, bailout, log, rests_on, graph, schedule, steps, .. } = compilation;
        for Entry { id, title, summary, .. } in rests_on.iter().map(|assumption| assumption.entry()) {
            let message = format!("This finding comes only under the model's assumption {id}: {title}. {summary}");
            notices.push(Notice { kind: NoticeKind::Assumption, message });
        }
        let fingerprint = request.changes.map(|_| Fingerprint::of(&graph));
        let is_usable = request.is_installed && finding.is_none() && bailout.is_none();
        let code =
            is_usable.then(|| Rc::new(Evaluator::owning(graph, self.rigor)) as Rc<dyn tidepool_interp::Compiled>);
        Ok(Compiled {
            judged: Judged { finding, bailout, calls_compared },
            trace,
            code,
            log,
            notices,
            schedule,
            steps,
            fingerprint,
        })
    }

    /// Holds a graph that got through the optimizer against the interpreter. Gives the number of calls that agreed.
    fn judge(&self, subject: Subject, options: &Options, compilation: &mut Compilation) -> u32 {
        let Compilation { finding: finding @ None, bailout: None, graph, steps, fingerprint, .. } = compilation else {
            return 0;
        };
        let again = |observer: Observer| observe(subject, options, observer);
        let unrecorded = || Options { record: false, ..options.clone() };
        let parse =
            |last| parse_rewriting_until(subject.program, subject.task.method, subject.profile(), &unrecorded(), last);
        let run = || {
            subject.with_trials(self.rigor == Rigor::Types, |judge, trials| {
                wrong_result(judge, trials, graph, self.rigor, *steps, &again, &parse)
            })
        };
        let result = match options.memo.as_ref().zip(*fingerprint) {
            Some((memo, graph)) => memo.check("results", graph, run),
            None => run(),
        };
        result.map_err(|wrong| *finding = Some(*wrong)).unwrap_or(0)
    }

    pub fn evaluate(&self, subject: Subject, request: &Call) -> Result<Evaluation, Diagnostic> {
        let options = self.options(subject, &Request { is_by_hand: true, ..Request::default() }, &mut Vec::new())?;
        let run = |graph: &Ir| {
            let evaluator = Evaluator::watching(graph);
            let evaluation = subject.evaluation(request, &evaluator)?;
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

    /// The options for one compilation, with each anchor turned into the numbers of this very run.
    fn options(&self, subject: Subject, request: &Request, notices: &mut Vec<Notice>) -> Result<Options, Diagnostic> {
        let memo = subject.cache.filter(|_| request.changes.is_none()).map(|cache| cache.memo.clone());
        let mut options = Options { osr: subject.task.osr, memo, ..self.options.clone() };
        let Target { changes, flags, .. } = &mut options.target;
        *changes = request.changes.unwrap_or(*changes);
        flags.use_super_word &= changes.has(Change::Vectors);
        flags.stress_igvn &= !request.is_plain;
        flags.stress_seed = request.order.seed.unwrap_or(flags.stress_seed);
        if request.is_by_hand {
            self.by_hand.add_to(&mut options, subject, notices)?;
        }
        Ok(Options { record: request.record, schedule: request.order.schedule.clone(), ..options })
    }
}
