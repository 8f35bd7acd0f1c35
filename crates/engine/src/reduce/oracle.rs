//! Whether a smaller reproducer still has the finding, and still is a program that a real VM can run.

use std::mem::discriminant;
use std::sync::Arc;

use tidepool_c2::Schedule;
use tidepool_interp::{End, Launch, Limits};
use tidepool_protocol::{Diagnostic, Reproducer, Seen};
use tidepool_trace::FindingKind;

use crate::backend::Order;
use crate::warm_up::{Execution, Plan, WarmUp};
use crate::{Job, Session};

/// A cut may make a loop endless. With its own loops gone, a method needs eight times the calls to get hot.
const WARM_UP_GROWTH: u64 = 10;
const SPARE_WORK: u64 = 1_000_000;
/// A `main` that does more is not run to its end for every cut.
const MAIN_WORK_LIMIT: u64 = 100_000_000;
const SCHEDULES_KEPT: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Firing {
    /// With its own flags and seed.
    AsItIs,
    /// When IGVN follows the order of a run that fired. Some seed may do the same.
    Steered,
}

pub(super) struct Oracle {
    pub session: Session,
    pub wanted: Seen,
    /// The warm-up of the reproducer that was given.
    original: Arc<WarmUp>,
    /// The work that `main` may take, if that of the original returns.
    main_work: Option<u64>,
    /// Whether `main` itself shows the wrong result. Then it must go on doing so, or a real VM would hide it.
    is_shown_by_main: bool,
    /// The newest first.
    schedules: Vec<Arc<Schedule>>,
    /// Of the last compilation that fired.
    pub steps: u32,
}

impl Oracle {
    pub fn new(reproducer: &Reproducer) -> Result<Oracle, Vec<Diagnostic>> {
        let mut session = Session::default();
        let job = session.job(reproducer)?;
        let Some(finding) = job.finding(None).map_err(|it| vec![it])? else {
            let help = "switch a bug on, or sweep the seeds for one that fires";
            return Err(vec![Diagnostic::new("nothing fires, so there is nothing to keep").with_help(help)]);
        };
        session.warm_up_work = Some(job.warm_up.work * WARM_UP_GROWTH + SPARE_WORK);
        let main_work = work_of_main(&job, MAIN_WORK_LIMIT).map(|work| 2 * work + SPARE_WORK);
        // A steered compilation is not the one that `main` would run, so a race is spared this.
        let is_shown_by_main = finding.kind == FindingKind::WrongResult
            && main_work.is_some()
            && session.job(&reproducer.without_seed()).is_ok_and(|unseeded| main_goes_wrong(&unseeded));
        let wanted = Seen::of(Some(&finding));
        Ok(Oracle {
            session,
            wanted,
            original: job.warm_up,
            main_work,
            is_shown_by_main,
            schedules: Vec::new(),
            steps: 0,
        })
    }

    /// Learns the order of a reproducer that fires as it is.
    pub fn learn(&mut self, reproducer: &Reproducer) {
        let job = self.session.job(reproducer).ok();
        if let Some(attempt) = job.and_then(|job| job.attempt(Order::noted(None), &self.wanted).ok()) {
            self.steps = attempt.steps;
            self.schedules.insert(0, Arc::new(attempt.schedule));
            self.schedules.truncate(SCHEDULES_KEPT);
        }
    }

    pub fn fires(&mut self, reproducer: &Reproducer) -> bool {
        self.judge(reproducer, false).is_some()
    }

    pub fn judge(&mut self, reproducer: &Reproducer, may_steer: bool) -> Option<Firing> {
        let job = self.session.job(reproducer).ok()?;
        let course = |warm_up: &WarmUp| {
            let is_called = warm_up.observed.as_ref().is_some_and(|profile| profile.method(warm_up.target).is_some());
            (warm_up.end.as_ref().map(discriminant), is_called)
        };
        if course(&job.warm_up) != course(&self.original) {
            return None;
        }
        let fire = |order| job.attempt(order, &self.wanted).ok().filter(|attempt| attempt.fires);
        let steered = |(at, schedule): (usize, &Arc<Schedule>)| {
            Some((fire(Order { seed: None, schedule: Some(schedule.clone()) })?, Some(at)))
        };
        let (attempt, followed) = fire(Order::default())
            .map(|attempt| (attempt, None))
            .or_else(|| self.schedules.iter().enumerate().filter(|_| may_steer).find_map(steered))?;
        if self.main_work.is_some_and(|limit| work_of_main(&job, limit).is_none()) {
            return None;
        }
        if self.is_shown_by_main && !main_goes_wrong(&job) {
            return None;
        }
        self.steps = attempt.steps;
        let Some(followed) = followed else { return Some(Firing::AsItIs) };
        // The names drift with each cut, so the order as it went now is the better guide to the next.
        self.schedules.remove(followed);
        self.schedules.insert(0, Arc::new(attempt.schedule));
        Some(Firing::Steered)
    }
}

/// Whether `main` prints or ends otherwise with the method compiled.
fn main_goes_wrong(job: &Job) -> bool {
    let Plan { main: Some(main), arguments, .. } = &job.warm_up.plan else { return false };
    job.exec(*main, arguments)
        .is_ok_and(|compiled| compiled != Execution::interpreted(job.subject().program, *main, arguments))
}

/// `None` unless `main` returns within the limit.
fn work_of_main(job: &Job, work: u64) -> Option<u64> {
    let plan = &job.warm_up.plan;
    let launch = Launch { main: plan.main?, args: plan.arguments.clone(), limits: Limits { work, ..Limits::EXEC } };
    let run = tidepool_interp::run_main(job.subject().program, &launch, None);
    (run.end == End::Returned).then_some(run.work)
}
