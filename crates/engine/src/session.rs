//! Remembers the front end's last result and the last run, which a change of seed or of the compilation shown does not touch.

use std::sync::Arc;

use tidepool_protocol::{
    Chosen, Diagnostic, Notice, NoticeKind, Outcome, Reproducer, Stale, SweepRequest, SweepResult, find_bug,
};

use crate::history::{Effort, History, Until};
use crate::job::Job;
use crate::jtreg::run_header;
use crate::source::Source;
use crate::tokens::{cut, headers, plain};
use crate::{launch, target};

/// About how many steps a passing run spends on further seeds.
const FURTHER_SEEDS_STEPS: u32 = 400_000;
const FURTHER_SEEDS: u32 = 2000;

#[derive(Default)]
pub struct Session {
    source: Option<Arc<Source>>,
    /// With all that it depends on.
    history: Option<(Reproducer, Effort, Arc<History>)>,
    /// The page sweeps in small batches, and their job remembers much that the next batch can use.
    swept: Option<(Reproducer, Job)>,
    pub(crate) effort: Effort,
}

impl Session {
    /// Runs the program, and records every step of the compilation that is shown.
    pub fn run(&mut self, reproducer: &Reproducer) -> Outcome {
        let outcome = self.outcome(reproducer, self.effort.clone());
        if self.may_fire_with_another_seed(reproducer, &outcome) {
            self.try_further_seeds(reproducer, outcome)
        } else {
            outcome
        }
    }

    /// As `run`, but only as far as the first compilation that fails or is worth showing. `likely` is the one that will
    /// probably be shown in the end.
    pub fn glance(&mut self, reproducer: &Reproducer, likely: Option<Chosen>) -> Outcome {
        let source = self.source(&reproducer.source);
        let can_come = |chosen: &Chosen| match (chosen, &source.program) {
            (Chosen::Of { method, .. }, Ok(program)) => {
                target::compilable(program).into_iter().any(|own| target::name(program, own) == *method)
            }
            _ => true,
        };
        let until =
            reproducer.compilation.clone().or(likely.filter(can_come)).map_or(Until::WorthShowing, Until::Chosen);
        let mut outcome = self.outcome(reproducer, Effort { until, ..self.effort.clone() });
        outcome.is_partial |= self.may_fire_with_another_seed(reproducer, &outcome);
        outcome
    }

    fn outcome(&mut self, reproducer: &Reproducer, effort: Effort) -> Outcome {
        let run = self.job_with(reproducer, effort).and_then(|job| job.run().map_err(|diagnostic| vec![diagnostic]));
        let mut outcome = run.unwrap_or_else(|diagnostics| Outcome { diagnostics, ..Outcome::default() });
        (outcome.vm, outcome.jdk) = (reproducer.vm, reproducer.jdk);
        // Also after a refusal, which another method or `@run` line may cure.
        let source = self.source(&reproducer.source);
        outcome.runs = source.header.runs.iter().map(|run| run.flags.clone()).collect();
        outcome.offered_bugs = source.header.bugs.iter().filter_map(|id| Some(find_bug(id)?.id.to_owned())).collect();
        if let (Ok(program), true) = (&source.program, outcome.methods.is_empty()) {
            let methods = target::compilable(program).into_iter();
            outcome.methods = methods.map(|method| target::describe(program, method, None)).collect();
        }
        outcome
    }

    fn may_fire_with_another_seed(&mut self, reproducer: &Reproducer, outcome: &Outcome) -> bool {
        let passes = outcome.trace.is_some() && outcome.compilations.iter().all(|it| !it.verdict.fired());
        let is_by_hand = !reproducer.picks.is_empty() || !reproducer.edits.is_empty();
        passes
            && !reproducer.bugs.is_empty()
            && !is_by_hand
            && !outcome.is_partial
            && self.job(reproducer).is_ok_and(|job| job.is_shuffled())
    }

    /// A seed that the user chose stays. Any other stands for a random one, so one that fires takes its place.
    fn try_further_seeds(&mut self, reproducer: &Reproducer, mut outcome: Outcome) -> Outcome {
        let steps = outcome.trace.as_ref().map_or(1, |trace| trace.steps.len().max(1)) * outcome.compilations.len();
        let last = (FURTHER_SEEDS_STEPS / steps as u32).clamp(1, FURTHER_SEEDS);
        let Ok(result) = self.sweep(reproducer, &SweepRequest { first: 1, last, wanted: None, stop_at_first: true })
        else {
            return outcome;
        };
        let seed = result.fired.first().map(|fired| fired.seed);
        let has_own_seed = reproducer.seed().is_some();
        if let Some(seed) = seed.filter(|_| !has_own_seed) {
            outcome = self.outcome(&reproducer.with_seed(seed), self.effort.clone());
        }
        let found = match seed {
            Some(seed) if has_own_seed => format!("This seed passes, so others were tried, and seed {seed} fires."),
            Some(seed) => format!(
                "So the model tried its own, and this is the run with the first that fires: -XX:StressSeed={seed}."
            ),
            None => format!("Seeds 1 to {last} of the model were tried as well, and none fires. A sweep tries more."),
        };
        let message = format!("A real VM's stress seeds do not carry over to the model. {found}");
        outcome.notices.push(Notice { kind: NoticeKind::Model, message });
        Outcome { firing_seed: seed, ..outcome }
    }

    pub fn sweep(&mut self, reproducer: &Reproducer, request: &SweepRequest) -> Result<SweepResult, Vec<Diagnostic>> {
        let job = match self.swept.take().filter(|(swept, _)| swept == reproducer) {
            Some((_, job)) => job,
            None => self.sweep_job(reproducer)?,
        };
        let (_, job) = self.swept.insert((reproducer.clone(), job));
        job.sweep(request).map_err(|diagnostic| vec![diagnostic])
    }

    /// The same run, on the same lines, with the flags of its `@run` line among its own.
    pub(crate) fn with_header_flags(&mut self, reproducer: &Reproducer) -> Result<Reproducer, Vec<Diagnostic>> {
        let job = self.job(reproducer)?;
        let run = job.source.run(reproducer.run).map_err(|diagnostic| vec![diagnostic])?;
        let text = plain(&reproducer.source);
        let mut source = cut(&text, headers(&text));
        if job.launches[0]
            .main()
            .is_some_and(|(main, arguments)| Some(main) != job.program().main() || !arguments.is_empty())
        {
            source += &format!("\n{}\n", run_header(&[], &job));
        }
        Ok(Reproducer { source, flags: [run.flags, reproducer.flags.clone()].concat(), run: 0, ..reproducer.clone() })
    }

    /// [`Session::job`] with StressIGVN on, if the VM has stress seeds.
    pub fn sweep_job(&mut self, reproducer: &Reproducer) -> Result<Job, Vec<Diagnostic>> {
        if !reproducer.vm.abilities().stress_seeds {
            return Err(vec![Diagnostic::new(format!("{} has no stress seeds to sweep", reproducer.vm.name()))]);
        }
        let mut job = self.job(&reproducer.with_seed(1))?;
        job.notices.extend(job.notices_of_run());
        Ok(job)
    }

    /// Does something with another effort, and then goes back to the run that the session had, if any.
    pub(crate) fn with_effort<T>(&mut self, effort: Effort, action: impl FnOnce(&mut Session) -> T) -> T {
        let mut other = Session { source: self.source.clone(), history: self.history.clone(), swept: None, effort };
        let result = action(&mut other);
        (self.source, self.history) = (other.source, self.history.take().or(other.history));
        result
    }

    /// Runs the program, without recording any compilation.
    pub fn job(&mut self, reproducer: &Reproducer) -> Result<Job, Vec<Diagnostic>> {
        self.job_with(reproducer, self.effort.clone())
    }

    fn job_with(&mut self, reproducer: &Reproducer, effort: Effort) -> Result<Job, Vec<Diagnostic>> {
        let source = self.source(&reproducer.source);
        let program = source.program.as_ref().map_err(Clone::clone)?;
        let mut notices = Vec::new();
        let launches =
            source.run(reproducer.run).and_then(|run| launch::launches(program, &run, reproducer, &mut notices));
        let launches = launches.map_err(|diagnostic| vec![diagnostic])?;
        let key = Reproducer { compilation: None, edits: Vec::new(), watches: Vec::new(), ..reproducer.without_seed() };
        let fits = |(known, spent, history): &(Reproducer, Effort, Arc<History>)| {
            *known == key
                && (*spent == effort
                    || !history.is_partial() && Effort { until: effort.until.clone(), ..spent.clone() } == effort)
        };
        let known = self.history.take().filter(fits);
        let (_, _, history) = self.history.insert(known.unwrap_or_else(|| {
            let history = Arc::new(History::record(program, &launches, &effort));
            (key.clone(), effort.clone(), history)
        }));
        let find = |chosen: &Chosen| {
            let refusal = Diagnostic::new(format!("this run has no {chosen}")).of_stale(Stale::Compilation);
            history
                .find(program, chosen)
                .ok_or_else(|| vec![refusal.with_help(format!("it makes {}", history.units.len()))])
        };
        let (named, history) = (reproducer.compilation.as_ref().map(find).transpose()?, history.clone());
        Job::new(source, reproducer, launches, history, named, notices).map_err(|diagnostic| vec![diagnostic])
    }

    pub(crate) fn source(&mut self, text: &str) -> Arc<Source> {
        let known = self.source.take().filter(|source| source.text == text);
        self.source.insert(known.unwrap_or_else(|| Arc::new(Source::compile(text)))).clone()
    }
}
