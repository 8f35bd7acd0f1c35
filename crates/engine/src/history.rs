//! One run of a program, with every compilation that it makes.
//!
//! The code that runs is compiled with the user's bugs, but with the worklist in its plain order and with no edit by
//! hand. So the list of compilations is the same for every stress seed, and a sweep need not run the program again.
//! Code that fails is not installed: its method stays interpreted, and the run goes on to the later compilations.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::rc::Rc;

use tidepool_bytecode::{MethodId, Profile, Program};
use tidepool_interp::{Compiled, End, Limits, Output, Record, Run, Task, Trap};
use tidepool_protocol::{Chosen, Verdict};
use tidepool_trace::{Finding, FindingKind, Signature};

use crate::backend::{Request, Subject};
use crate::drivers::Mishaps;
use crate::launch::Launch;
use crate::target;

/// When a run goes wrong, so many of each compilation's last calls are looked at.
const LAST_CALLS: u64 = 3;
/// An interpreted run that does this many times the work of a compiled one is taken to have got further.
const MOST_SPEED_UP: u64 = 20;

/// How a compilation came out.
#[derive(Clone, Default)]
pub(crate) struct Judged {
    pub finding: Option<Finding>,
    pub bailout: Option<String>,
    pub calls_compared: u32,
}

impl Judged {
    pub fn verdict(&self) -> Verdict {
        match (&self.finding, &self.bailout) {
            (Some(finding), _) if finding.kind == FindingKind::WrongResult => Verdict::WrongResult,
            (Some(finding), _) if finding.kind == FindingKind::Watch => Verdict::Watch,
            (Some(_), _) => Verdict::Assert,
            (None, Some(_)) => Verdict::BailedOut,
            (None, None) if self.calls_compared == 0 => Verdict::Unchecked,
            (None, None) => Verdict::Clean,
        }
    }
}

/// One compilation.
pub(crate) struct Unit {
    /// Its place among the job's launches.
    pub launch: usize,
    pub task: Task,
    pub judged: Judged,
    /// Whether it was compiled after the run, although it never got hot.
    pub is_forced: bool,
    /// What went wrong when its code ran, if no single call shows it.
    pub blame: Option<Finding>,
}

/// Where a run stops.
#[derive(Clone, PartialEq)]
pub(crate) enum Until {
    End,
    /// At the first compilation that fails, as a real VM does. Under StressIGVN a seed may cure that one, so the run goes on.
    Failure,
    /// At the first compilation that fails or is worth showing.
    WorthShowing,
    Chosen(Chosen),
}

/// How far to run, and how closely to look.
#[derive(Clone, PartialEq)]
pub(crate) struct Effort {
    pub until: Until,
    pub work: u64,
    /// Whether compiled code is held against the interpreter before it is installed.
    pub judges: bool,
}

impl Default for Effort {
    fn default() -> Effort {
        Effort { until: Until::End, work: Limits::RUN.work, judges: true }
    }
}

/// What came of one launch.
pub(crate) struct Course {
    pub end: End,
    pub output: Output,
    pub work: u64,
    /// Whether a limit ended it, or ended the interpreted run that its failure was held against.
    pub is_cut_short: bool,
    pub mishaps: BTreeMap<MethodId, End>,
    /// At its end.
    pub profile: Profile,
}

#[derive(Default)]
pub(crate) struct History {
    pub units: Vec<Unit>,
    /// Their numbers of tasks count among all units.
    pub traps: Vec<Trap>,
    /// By launch.
    pub courses: Vec<Course>,
}

impl History {
    pub fn record(program: &Program, launches: &[Launch], effort: &Effort) -> History {
        let mut history = History::default();
        // Scenarios share the work, though each keeps enough to get its methods hot.
        let effort = &Effort { work: effort.work / launches.len().clamp(1, 4) as u64, ..effort.clone() };
        for (number, launch) in launches.iter().enumerate() {
            if !history.is_partial() {
                history.add(number, Player { program, launch, effort });
            }
        }
        history
    }

    pub fn is_partial(&self) -> bool {
        self.courses.last().is_some_and(|course| course.end == End::Interrupted)
    }

    /// Whether the program, or a test in it, ended in an exception or a crash.
    pub fn has_failed(&self) -> bool {
        self.courses.iter().any(|course| failure_among(&course.end, &course.mishaps).is_some())
    }

    pub fn is_cut_short(&self) -> bool {
        self.courses.iter().any(|course| course.is_cut_short)
    }

    fn add(&mut self, launch: usize, player: Player) {
        let mut played = player.play(usize::MAX, &[]);
        let mut is_cut_short = matches!(played.run.end, End::Limit(_));
        let blame = player.look_for_culprit(&mut played, &mut is_cut_short);
        let Played { run, record, results, mishaps } = played;
        let Record { tasks, traps, profile, mut samples, .. } = record;
        let first = self.units.len();
        let (program, candidates) = (player.program, &player.launch.candidates);
        // A method that the user has named, or has called `test`, is wanted even if only others get hot.
        let is_wanted = player.launch.is_narrowed || candidates.iter().all(|&method| program[method].name == "test");
        let is_enough = |task: &Task| {
            !is_wanted || candidates.contains(&task.method) && (task.osr.is_none() || !player.launch.is_narrowed)
        };
        let needs_more = !tasks.iter().any(is_enough);
        for (number, (task, (judged, _))) in tasks.into_iter().zip(results).enumerate() {
            let blame = blame.clone().filter(|blame| blame.0 == number).map(|blame| blame.1);
            let judged = Judged { finding: judged.finding.or(blame.clone()), ..judged };
            self.units.push(Unit { launch, task, judged, is_forced: false, blame });
        }
        if needs_more && run.end != End::Interrupted {
            let method = target::hottest(program, candidates, |it| target::turns(&profile, it));
            let samples = std::mem::take(&mut samples[method.index()]);
            // Of a method that never ran, a profile would only say that its classes are not loaded.
            let profile = if profile.method(method).is_some() { profile.clone() } else { Profile::default() };
            let task =
                Task { method, osr: None, profile, samples, later_samples: Vec::new(), calls: 0, is_discarded: false };
            let (judged, _) = player.compile(&task, false);
            self.units.push(Unit { launch, task, judged, is_forced: true, blame: None });
        }
        let renumbered = |trap: Trap| Trap { task: first + trap.task, tasks_before: first + trap.tasks_before, ..trap };
        self.traps.extend(traps.into_iter().map(renumbered));
        self.courses.push(Course { end: run.end, output: run.output, work: run.work, is_cut_short, mishaps, profile });
    }

    pub fn anchor(&self, program: &Program, position: usize) -> Chosen {
        let kind = |unit: &Unit| (unit.task.method, unit.task.osr.is_some());
        let (method, is_osr) = kind(&self.units[position]);
        let nth = self.units[..=position].iter().filter(|unit| kind(unit) == (method, is_osr)).count() as u32;
        Chosen::Of { method: target::name(program, method), is_osr, nth }
    }

    pub fn find(&self, program: &Program, chosen: &Chosen) -> Option<usize> {
        find(program, self.units.iter().map(|unit| (unit.task.method, unit.task.osr.is_some())), chosen)
    }
}

/// The position of the chosen one among compilations, each given as its method and whether it is for OSR.
fn find(program: &Program, units: impl Iterator<Item = (MethodId, bool)>, chosen: &Chosen) -> Option<usize> {
    let mut units = units.enumerate();
    let found = match chosen {
        Chosen::Number(number) => units.nth(number.checked_sub(1)? as usize),
        Chosen::Of { method, is_osr, nth } => {
            let is_alike =
                |&(_, (own, osr)): &(usize, (MethodId, bool))| osr == *is_osr && target::name(program, own) == *method;
            units.filter(is_alike).nth(nth.checked_sub(1)? as usize)
        }
    };
    Some(found?.0)
}

type Code<'p> = Option<Rc<dyn Compiled + 'p>>;

struct Played<'p> {
    run: Run,
    record: Record,
    /// By task.
    results: Vec<(Judged, Code<'p>)>,
    mishaps: BTreeMap<MethodId, End>,
}

#[derive(Clone, Copy)]
struct Player<'p> {
    program: &'p Program,
    launch: &'p Launch,
    effort: &'p Effort,
}

impl<'p> Player<'p> {
    /// Runs the program, and installs the code of no more than the first `installs` compilations.
    fn play(self, installs: usize, sampled_from: &[u64]) -> Played<'p> {
        let (results, kinds, mishaps) = (RefCell::new(Vec::new()), RefCell::new(Vec::new()), Mishaps::default());
        let compiler = |task: &Task| {
            let (judged, code) = self.compile(task, false);
            kinds.borrow_mut().push((task.method, task.osr.is_some()));
            let is_enough = self.is_enough(&kinds.borrow(), judged.finding.is_some());
            let code = code.filter(|_| kinds.borrow().len() <= installs);
            results.borrow_mut().push((judged, code.clone()));
            if is_enough { ControlFlow::Break(()) } else { ControlFlow::Continue(code) }
        };
        let (limits, script) = (self.limits(), |vm: &mut tidepool_interp::Vm| self.launch.play(vm, &mishaps));
        let (run, record) =
            tidepool_interp::run_with_jit(self.program, limits, &script, &self.launch.policy, &compiler, sampled_from);
        let mut results = results.take();
        for (task, (judged, code)) in record.tasks.iter().zip(&mut results).filter(|_| self.effort.judges) {
            if let Some(code) = code.as_ref().filter(|_| !task.later_samples.is_empty()) {
                self.judge_later_calls(task, code.as_ref(), judged, !sampled_from.is_empty());
            }
        }
        Played { run, record, results, mishaps: mishaps.take() }
    }

    fn limits(self) -> Limits {
        Limits { work: self.effort.work, ..Limits::RUN }
    }

    fn compile(self, task: &Task, is_suspect: bool) -> (Judged, Code<'p>) {
        let request =
            Request { is_plain: true, is_judged: self.effort.judges, is_installed: true, ..Request::default() };
        match self.launch.backend.compile(Subject { program: self.program, task, cache: None, is_suspect }, &request) {
            Ok(compiled) => (compiled.judged, compiled.code),
            Err(refusal) => (Judged { bailout: Some(refusal.message), ..Judged::default() }, None),
        }
    }

    fn judge_later_calls(self, task: &Task, code: &dyn Compiled, judged: &mut Judged, is_suspect: bool) {
        match (Subject { program: self.program, task, cache: None, is_suspect }).check_later_calls(code) {
            Some(agreed) => judged.calls_compared += agreed,
            None => *judged = self.compile(task, is_suspect).0,
        }
    }

    /// Whether the run stops after these compilations, each given as its method and whether it is for OSR.
    fn is_enough(self, kinds: &[(MethodId, bool)], has_last_failed: bool) -> bool {
        let is_worth_showing = |&(method, is_osr): &(MethodId, bool)| {
            !is_osr && self.program[method].name != "main" && self.launch.candidates.contains(&method)
        };
        match &self.effort.until {
            Until::End => false,
            Until::Failure => has_last_failed && !self.launch.backend.is_shuffled(),
            Until::WorthShowing => has_last_failed || kinds.last().is_some_and(is_worth_showing),
            Until::Chosen(chosen) => find(self.program, kinds.iter().copied(), chosen).is_some(),
        }
    }

    /// If the program failed although every compilation seems right, finds out whether one of them is to blame. Gives its
    /// number and the finding, unless one of its calls shows the fault, which then goes into `played`.
    fn look_for_culprit(self, played: &mut Played<'p>, is_cut_short: &mut bool) -> Option<(usize, Finding)> {
        let has_failed = |played: &Played| failure_among(&played.run.end, &played.mishaps);
        let is_explained = |played: &Played| played.results.iter().any(|(judged, _)| judged.finding.is_some());
        let failure = has_failed(played).filter(|_| self.effort.judges && !is_explained(played))?;
        let is_fault = matches!(failure, End::Fault(_));
        let mut is_convincing = true;
        if !is_fault {
            let interpreted = (!played.run.is_unrepeatable).then(|| self.play(0, &[]))?;
            if has_failed(&interpreted).is_some() {
                return None;
            }
            // The interpreter needs more work than compiled code, so a limit may have stopped it short of the failure.
            *is_cut_short |= matches!(interpreted.run.end, End::Limit(_));
            is_convincing = !matches!(interpreted.run.end, End::Limit(_))
                || interpreted.run.work >= played.run.work * MOST_SPEED_UP;
        }
        let last_calls: Vec<u64> =
            played.record.tasks.iter().map(|task| (task.calls + 1).saturating_sub(LAST_CALLS)).collect();
        *played = self.play(usize::MAX, &last_calls);
        if is_explained(played) || !is_convincing {
            return None;
        }
        // The code that was installed last is the likeliest, so it is tried first.
        let last = played.results.len().saturating_sub(1);
        let passes_with = |installs: &usize| has_failed(&self.play(*installs, &[])).is_none();
        let first_harmful = || match last == 0 || passes_with(&last) {
            true => last,
            false => Vec::from_iter(1..last).partition_point(passes_with),
        };
        Some((played.record.faulty.unwrap_or_else(first_harmful), wrong_run(&failure)))
    }
}

fn failure_among(end: &End, mishaps: &BTreeMap<MethodId, End>) -> Option<End> {
    mishaps.values().chain([end]).find(|end| matches!(end, End::Uncaught(_) | End::Fault(_))).cloned()
}

/// The finding when compiled code makes a whole run end as it should not.
pub(crate) fn wrong_run(end: &End) -> Finding {
    let message = match end {
        End::Fault(fault) => fault.message.clone(),
        end => format!("with this code the program fails, and without it not: {end}"),
    };
    Finding {
        kind: FindingKind::WrongResult,
        signature: Signature::WrongResult(String::new()),
        title: "wrong result".to_owned(),
        report: format!("Wrong result: {message}.\n"),
        message,
        ..Finding::default()
    }
}
