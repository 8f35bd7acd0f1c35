//! Which known bug a finding is.
//!
//! A reproducer often computes for long after its method has been compiled. So a brief run comes first, and the whole
//! one only if that shows nothing for sure.

mod cures;

use tidepool_protocol::{Diagnosis, OrRefusal, Release, Reproducer, Seen, SweepRequest, Vm};

use self::cures::Search;
use crate::backend::Request;
use crate::history::{Effort, Until};
use crate::{Job, Session};

/// A run, the place of the compilation in it that fails, and how.
struct Failure {
    job: Job,
    unit: usize,
    seen: Seen,
}

/// How many stress seeds may be tried for a finding that is a race.
const SEEDS: u32 = 20_000;
/// The steps that they may take together, which is a few seconds of compiling.
const SEEDS_STEPS: u32 = 3_000_000;
/// The bytecodes that a brief run may go on for with nothing new to compile.
const BRIEF_WORK: u64 = 4_000_000;

impl Session {
    /// A reproducer with no bug on and no exact release is tried as the first release of each line, newest first.
    pub fn which(&mut self, reproducer: &Reproducer) -> OrRefusal<Diagnosis> {
        let reproducer = Reproducer { watches: Vec::new(), ..reproducer.clone() };
        if !reproducer.bugs.is_empty() || reproducer.jdk.is_exact() || reproducer.vm != Vm::C2 {
            return self.diagnose(&reproducer);
        }
        let mut diagnosis = Diagnosis::default();
        for line in Release::MODELLED.into_iter().rev().filter(|&line| reproducer.jdk.includes(&[line])) {
            let mut exact = reproducer.clone();
            exact.set_jdk(line.first_of_line());
            diagnosis = self.diagnose(&exact)?;
            if diagnosis.finding.is_some() {
                break;
            }
        }
        Ok(diagnosis)
    }

    /// One bug may hide another, so the program is run again with each round of fixes, until nothing known is left.
    fn diagnose(&mut self, reproducer: &Reproducer) -> OrRefusal<Diagnosis> {
        let (mut failure, mut is_cut_short) = self.fail_briefly(reproducer)?;
        if failure.is_none() {
            (failure, is_cut_short) = self.fail_at_length(reproducer, is_cut_short)?;
        }
        let mut diagnosis = Diagnosis { jdk: reproducer.jdk, ..Diagnosis::default() };
        while let Some(Failure { job, unit, seen }) = failure.take() {
            diagnosis.finding = diagnosis.finding.or(seen.title().map(str::to_owned));
            let cures: Vec<String> =
                Search::new(self, &job, unit, &seen).cures().iter().map(|bug| bug.id.into()).collect();
            let mut mended = job.reproducer.clone();
            mended.bugs.retain(|id| !cures.contains(id));
            (failure, is_cut_short) = match cures.is_empty() || mended.bugs.is_empty() {
                true => (None, false),
                false => self.fail_briefly(&mended)?,
            };
            diagnosis.fixes.extend(cures);
        }
        Ok(Diagnosis { is_cut_short, ..diagnosis })
    }

    /// The failure that a brief run is sure of, and whether that run was cut short.
    fn fail_briefly(&mut self, reproducer: &Reproducer) -> OrRefusal<(Option<Failure>, bool)> {
        let effort = self.effort_for(reproducer, BRIEF_WORK);
        let is_whole = effort.work == self.effort.work;
        let job = self.with_effort(effort, |session| session.job(reproducer))?;
        let is_cut_short = job.history.is_cut_short();
        // With more time, a method that never got hot may do so, and the interpreter may fail just as compiled code did.
        let is_sure = |failure: &Failure| {
            let unit = &failure.job.history.units[failure.unit];
            is_whole || !is_cut_short || !unit.is_forced && unit.blame.is_none()
        };
        Ok((failure_of(job)?.filter(is_sure), is_cut_short))
    }

    /// The failure of the whole run, and whether even that was cut short. Under StressIGVN it may take another seed.
    fn fail_at_length(&mut self, reproducer: &Reproducer, is_long: bool) -> OrRefusal<(Option<Failure>, bool)> {
        let effort = self.effort_for(reproducer, if is_long { self.effort.work } else { BRIEF_WORK });
        self.with_effort(effort, |session| {
            let job = session.job(reproducer)?;
            let (is_shuffled, is_cut_short) = (job.is_shuffled(), job.history.is_cut_short());
            let mut failure = failure_of(job)?;
            if failure.is_none() && is_shuffled {
                failure = session.fail_by_seed(reproducer)?;
            }
            Ok((failure, is_cut_short))
        })
    }

    fn fail_by_seed(&mut self, reproducer: &Reproducer) -> OrRefusal<Option<Failure>> {
        let steps = self.job(reproducer)?.steps().map_err(|refusal| vec![refusal])?;
        let last = (SEEDS_STEPS / steps.max(1)).clamp(1, SEEDS);
        let request = SweepRequest { first: 1, last, wanted: None, stop_at_first: true };
        match self.sweep(reproducer, &request)?.fired.first() {
            Some(fired) => failure_of(self.job(&reproducer.with_seed(fired.seed))?),
            None => Ok(None),
        }
    }

    /// The run stops at its first failure or after `work`, unless the reproducer names a compilation, which may come later.
    fn effort_for(&self, reproducer: &Reproducer, work: u64) -> Effort {
        match reproducer.compilation {
            Some(_) => self.effort.clone(),
            None => Effort { until: Until::Failure, work: work.min(self.effort.work), ..self.effort.clone() },
        }
    }
}

fn failure_of(job: Job) -> OrRefusal<Option<Failure>> {
    let request = Request { is_judged: true, is_by_hand: true, ..Request::default() };
    let unit = job.shown().map_err(|refusal| vec![refusal])?;
    let finding = job.compile(unit, &request).map_err(|refusal| vec![refusal])?.judged.finding;
    Ok(finding.map(|finding| Failure { seen: Seen::of(Some(&finding)), job, unit }))
}
