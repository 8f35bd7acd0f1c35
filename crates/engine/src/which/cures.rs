//! The fixes that cure one finding: the failing compilation is made again with other fixes taken out.
//!
//! A fix changes graphs, so putting one back can hide a finding that it has nothing to do with. The bugs that give the
//! finding all by themselves therefore come first. Only if none does are those named without which it goes away.

use rustc_hash::FxHashMap;
use tidepool_c2::Fingerprint;
use tidepool_protocol::{Bug, Changes, Reproducer, Seen, Symptom, Verdict, find_bug};
use tidepool_trace::Signature;

use crate::backend::{Compiled, Request};
use crate::history::Effort;
use crate::{Job, Session};

pub(super) struct Search<'a> {
    session: &'a mut Session,
    job: &'a Job,
    /// The compilation that fails.
    unit: usize,
    wanted: &'a Seen,
    /// Whether each graph so far gave a wrong result. Most bugs leave the graph as it is.
    results: FxHashMap<Fingerprint, bool>,
}

impl<'a> Search<'a> {
    pub fn new(session: &'a mut Session, job: &'a Job, unit: usize, wanted: &'a Seen) -> Search<'a> {
        Search { session, job, unit, wanted, results: FxHashMap::default() }
    }

    pub fn cures(&mut self) -> Vec<Bug> {
        let on: Vec<Bug> = self.job.reproducer.bugs.iter().filter_map(|id| find_bug(id)).collect();
        if self.fires_with(&[]) {
            return Vec::new();
        }
        let alone = self.firing_alone(&on);
        // One of them may fire only because switching it on also takes out the fix of another.
        let is_own = |bug: &&Bug| !alone.iter().any(|other| bug.change.hidden_by().contains(&other.change));
        let cures: Vec<Bug> = alone.iter().filter(is_own).copied().collect();
        if cures.is_empty() { self.needed(&on) } else { cures }
    }

    fn firing_alone(&mut self, on: &[Bug]) -> Vec<Bug> {
        // Where each try is a whole run, the bugs that are known for an assert are tried only if no other fires.
        let (likely, unlikely): (Vec<Bug>, Vec<Bug>) =
            on.iter().partition(|bug| !self.takes_whole_runs() || !matches!(bug.symptom, Symptom::Assert(_)));
        let mut firing = |bugs: Vec<Bug>| Vec::from_iter(bugs.into_iter().filter(|&bug| self.fires_with(&[bug])));
        let found = firing(likely);
        if found.is_empty() { firing(unlikely) } else { found }
    }

    /// The bugs without which the finding goes away.
    fn needed(&mut self, on: &[Bug]) -> Vec<Bug> {
        let all_but = |bug: Bug| Vec::from_iter(on.iter().copied().filter(|&other| other != bug));
        let mut needed: Vec<Bug> = on.iter().copied().filter(|&bug| !self.fires_with(&all_but(bug))).collect();
        // Each of these fixes cures it, but the others only change the way to the bug that has this symptom.
        if needed.iter().any(|bug| has_symptom(bug, self.wanted)) {
            needed.retain(|bug| has_symptom(bug, self.wanted));
        }
        needed
    }

    /// Whether the compilation's code was wrong only in the course of the run, and on no single call.
    fn takes_whole_runs(&self) -> bool {
        self.job.history.units[self.unit].blame.is_some()
    }

    fn fires_with(&mut self, bugs: &[Bug]) -> bool {
        let Some(compiled) = self.compile(bugs, false) else { return false };
        let is_wrong_result = matches!(self.wanted.signature(), Some(Signature::WrongResult(_)));
        if !is_wrong_result || compiled.judged.verdict() == Verdict::Assert {
            return self.is_wanted(&compiled);
        }
        let Some(graph) = compiled.fingerprint else { return self.is_judged_wrong_with(bugs) };
        if let Some(&fires) = self.results.get(&graph) {
            return fires;
        }
        let fires = if self.takes_whole_runs() { self.run_fails_with(bugs) } else { self.is_judged_wrong_with(bugs) };
        self.results.insert(graph, fires);
        fires
    }

    fn compile(&self, bugs: &[Bug], is_judged: bool) -> Option<Compiled<'a>> {
        let changes = Some(Changes::of(self.job.reproducer.jdk).without(bugs.iter().map(|bug| bug.change)));
        self.job.compile(self.unit, &Request { changes, is_judged, is_by_hand: true, ..Request::default() }).ok()
    }

    fn is_judged_wrong_with(&self, bugs: &[Bug]) -> bool {
        self.compile(bugs, true).is_some_and(|compiled| self.is_wanted(&compiled))
    }

    fn run_fails_with(&mut self, bugs: &[Bug]) -> bool {
        let bugs = bugs.iter().map(|bug| bug.id.to_owned()).collect();
        let reproducer = Reproducer { bugs, ..self.job.reproducer.clone() };
        let unjudged = Effort { judges: false, ..self.session.effort.clone() };
        let run = self.session.with_effort(unjudged, |session| session.job(&reproducer));
        run.is_ok_and(|run| run.history.has_failed())
    }

    /// A wrong result is named after the step that it is blamed on, which moves when other rules change.
    fn is_wanted(&self, compiled: &Compiled) -> bool {
        match (self.wanted.signature(), compiled.judged.finding.as_ref().map(|finding| &finding.signature)) {
            (Some(Signature::WrongResult(_)), Some(Signature::WrongResult(_))) => true,
            (wanted, found) => wanted == found,
        }
    }
}

fn has_symptom(bug: &Bug, seen: &Seen) -> bool {
    matches!(bug.symptom, Symptom::Assert(assert) if seen.signature() == Some(&Signature::Assert(assert)))
}
