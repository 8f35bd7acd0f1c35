//! Which known bug a finding is: the failing compilation is made again with other fixes taken out.
//!
//! A fix changes graphs, so putting one back can hide a finding that it has nothing to do with. The bugs that give the
//! finding all by themselves therefore come first. Only if none does are those named without which it goes away.

use tidepool_protocol::{
    Bug, Changes, Diagnosis, Diagnostic, Release, Reproducer, Seen, SweepRequest, Symptom, Verdict, Vm, find_bug,
};
use tidepool_trace::Signature;

use crate::backend::Request;
use crate::history::{Effort, Until};
use crate::{Job, Session};

/// How many stress seeds may be tried for a finding that is a race.
const SEEDS: u32 = 20_000;
/// The steps that they may take together, which is a few seconds of compiling.
const SEEDS_STEPS: u32 = 3_000_000;
/// The bytecodes that a brief run may go on for with nothing new to compile.
const BRIEF_WORK: u64 = 4_000_000;

impl Session {
    /// A reproducer with no bug on and no exact release is tried as the first release of each line, newest first.
    pub fn which(&mut self, reproducer: &Reproducer) -> Result<Diagnosis, Vec<Diagnostic>> {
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

    /// A reproducer often computes for long after its method has been compiled. So a brief run comes first, and the whole
    /// one only if that shows nothing.
    fn diagnose(&mut self, reproducer: &Reproducer) -> Result<Diagnosis, Vec<Diagnostic>> {
        if reproducer.compilation.is_some() {
            return self.diagnose_in_rounds(reproducer);
        }
        let whole = Effort { until: Until::Failure, ..self.effort.clone() };
        let brief = self.brief_effort(reproducer);
        let diagnosis = self.with_effort(brief, |session| session.diagnose_in_rounds(reproducer))?;
        if diagnosis.finding.is_some() || !diagnosis.is_cut_short {
            return Ok(diagnosis);
        }
        self.with_effort(whole, |session| session.diagnose_in_rounds(reproducer))
    }

    /// A compilation that the reproducer names may come at any time, so that run goes to its end.
    fn brief_effort(&self, reproducer: &Reproducer) -> Effort {
        match reproducer.compilation {
            Some(_) => self.effort.clone(),
            None => Effort { until: Until::Failure, work: self.effort.work.min(BRIEF_WORK), ..self.effort.clone() },
        }
    }

    /// One bug may hide another, so the program is run again with each round of fixes, until nothing known is left.
    fn diagnose_in_rounds(&mut self, reproducer: &Reproducer) -> Result<Diagnosis, Vec<Diagnostic>> {
        let job = self.job(reproducer)?;
        let mut diagnosis =
            Diagnosis { jdk: reproducer.jdk, is_cut_short: job.history.is_cut_short(), ..Diagnosis::default() };
        let mut failing = self.failing_job(job)?;
        while let Some((job, wanted)) = failing.take() {
            diagnosis.finding = diagnosis.finding.or(wanted.title().map(str::to_owned));
            let cures = self.cures(&job, &wanted)?;
            let mut mended = job.reproducer.clone();
            mended.bugs.retain(|id| !cures.contains(id));
            if !cures.is_empty() && !mended.bugs.is_empty() {
                let brief = self.brief_effort(&mended);
                let job = self.with_effort(brief, |session| session.job(&mended))?;
                diagnosis.is_cut_short = job.history.is_cut_short();
                failing = finding_of(job)?;
            }
            diagnosis.fixes.extend(cures);
        }
        Ok(diagnosis)
    }

    /// The ids of the fixes that cure the job's finding.
    fn cures(&mut self, job: &Job, wanted: &Seen) -> Result<Vec<String>, Vec<Diagnostic>> {
        let reproducer = &job.reproducer;
        let unit = job.shown().map_err(|refusal| vec![refusal])?;
        let on: Vec<Bug> = reproducer.bugs.iter().filter_map(|id| find_bug(id)).collect();
        let is_blamed = job.history.units[unit].blame.is_some();
        let is_wrong_result = matches!(wanted.signature(), Some(Signature::WrongResult(_)));
        let compile_with = |bugs: &[&Bug], is_judged: bool| {
            let changes = Some(Changes::of(reproducer.jdk).without(bugs.iter().map(|bug| bug.change)));
            job.compile(unit, &Request { changes, is_judged, is_by_hand: true, ..Request::default() }).ok()
        };
        let mut verdicts = Vec::new();
        // Most bugs leave the code as it is, so each graph is judged once.
        let mut fires_with = |bugs: Vec<&Bug>| {
            let Some(compiled) = compile_with(&bugs, false) else { return false };
            let graph =
                compiled.fingerprint.filter(|_| is_wrong_result && compiled.judged.verdict() != Verdict::Assert);
            if let Some(&(_, fires)) = verdicts.iter().find(|&&(known, _)| graph.is_some() && known == graph) {
                return fires;
            }
            let fires = if is_blamed {
                // Such a result was wrong only in the course of the run, so it takes another run.
                let bugs = bugs.iter().map(|bug| bug.id.to_owned()).collect();
                let reproducer = Reproducer { bugs, ..job.reproducer.clone() };
                let unjudged = Effort { judges: false, ..self.effort.clone() };
                self.with_effort(unjudged, |session| session.job(&reproducer)).is_ok_and(|run| run.history.has_failed())
            } else {
                let judged = if is_wrong_result { compile_with(&bugs, true) } else { Some(compiled) };
                judged.is_some_and(|it| is_alike(wanted, &Seen::of(it.judged.finding.as_ref())))
            };
            verdicts.push((graph, fires));
            fires
        };
        let mut cures: Vec<&Bug> = Vec::new();
        if !fires_with(Vec::new()) {
            // Where each try is a whole run, the bugs that are known for an assert are tried only if no other fires.
            let (likely, unlikely): (Vec<&Bug>, Vec<&Bug>) =
                on.iter().partition(|bug| !is_blamed || !matches!(bug.symptom, Symptom::Assert(_)));
            for group in [likely, unlikely] {
                if cures.is_empty() {
                    cures = group.into_iter().filter(|&bug| fires_with(vec![bug])).collect();
                }
            }
            // One of them may fire only because switching it on also takes out the fix of another.
            let alone = cures.clone();
            cures.retain(|bug| !alone.iter().any(|other| bug.change.hidden_by().contains(&other.change)));
            if cures.is_empty() {
                cures =
                    on.iter().filter(|&bug| !fires_with(on.iter().filter(|&other| other != bug).collect())).collect();
                // Each of these fixes cures it, but the others only change the way to the bug that has this symptom.
                if cures.iter().any(|bug| has_symptom(bug, wanted)) {
                    cures.retain(|bug| has_symptom(bug, wanted));
                }
            }
        }
        Ok(cures.iter().map(|bug| bug.id.to_owned()).collect())
    }

    /// The job whose shown compilation fails, and how. Under StressIGVN that may be one with another seed.
    fn failing_job(&mut self, job: Job) -> Result<Option<(Job, Seen)>, Vec<Diagnostic>> {
        let reproducer = &job.reproducer.clone();
        // A brief run that is cut short is followed by the whole one, and the seeds can wait for that.
        let is_last_run = !job.history.is_cut_short() || self.effort.work > BRIEF_WORK;
        let has_seeds_to_try = job.is_shuffled() && is_last_run;
        let job_steps = if has_seeds_to_try { job.steps().map_err(|refusal| vec![refusal])? } else { 0 };
        let own = finding_of(job);
        if !has_seeds_to_try || !matches!(own, Ok(None)) {
            return own;
        }
        let last = (SEEDS_STEPS / job_steps.max(1)).clamp(1, SEEDS);
        let request = SweepRequest { first: 1, last, wanted: None, stop_at_first: true };
        match self.sweep(reproducer, &request)?.fired.first() {
            Some(fired) => finding_of(self.job(&reproducer.with_seed(fired.seed))?),
            None => Ok(None),
        }
    }
}

fn finding_of(job: Job) -> Result<Option<(Job, Seen)>, Vec<Diagnostic>> {
    let request = Request { is_judged: true, is_by_hand: true, ..Request::default() };
    let finding = job.shown().and_then(|unit| Ok(job.compile(unit, &request)?.judged.finding));
    Ok(finding.map_err(|refusal| vec![refusal])?.map(|finding| (job, Seen::of(Some(&finding)))))
}

fn has_symptom(bug: &Bug, seen: &Seen) -> bool {
    matches!(bug.symptom, Symptom::Assert(assert) if seen.signature() == Some(&Signature::Assert(assert)))
}

/// A wrong result is named after the step that it is blamed on, which moves when other rules change.
fn is_alike(wanted: &Seen, found: &Seen) -> bool {
    match (wanted.signature(), found.signature()) {
        (Some(Signature::WrongResult(_)), Some(Signature::WrongResult(_))) => true,
        (wanted, found) => wanted == found,
    }
}
