//! The compilations of a run, ready to be made again: with recording, or as often as a sweep likes and from as many threads.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use tidepool_bytecode::Program;
use tidepool_protocol::{Diagnostic, Evaluation, FiredSeed, Notice, Reproducer, Seen, SweepRequest, SweepResult};
use tidepool_trace::{Finding, StepId};

use crate::backend::{Attempt, Backend, Cache, Compiled, Order, Request, Subject};
use crate::evaluate::Call;
use crate::history::{History, Judged};
use crate::launch::Launch;
use crate::source::Source;
use crate::target;
use crate::watch::Watch;

/// So many compilations remember what the next seed can use. That takes some megabytes for each.
const CACHED: usize = 16;

pub struct Job {
    pub(crate) source: Arc<Source>,
    pub(crate) reproducer: Reproducer,
    pub(crate) launches: Vec<Launch>,
    pub(crate) history: Arc<History>,
    /// The position of the compilation that the reproducer names.
    pub(crate) named: Option<usize>,
    pub notices: Vec<Notice>,
    /// They do not change the run: code in which one has matched is still installed.
    watches: Vec<Watch>,
    caches: [Cache; CACHED],
    results: OnceLock<Result<Vec<Judged>, Diagnostic>>,
}

impl Job {
    pub(crate) fn new(
        source: Arc<Source>,
        reproducer: &Reproducer,
        launches: Vec<Launch>,
        history: Arc<History>,
        named: Option<usize>,
        notices: Vec<Notice>,
    ) -> Result<Job, Diagnostic> {
        let watches =
            reproducer.watches.iter().map(|text| Watch::parse(text, reproducer.vm)).collect::<Result<_, _>>()?;
        let (caches, results) = Default::default();
        Ok(Job { source, reproducer: reproducer.clone(), launches, history, named, notices, watches, caches, results })
    }

    pub(crate) fn program(&self) -> &Program {
        self.source.program.as_ref().expect("a job is made only of a program that compiled")
    }

    pub(crate) fn backend(&self, unit: usize) -> &Backend {
        &self.launches[self.history.units[unit].launch].backend
    }

    pub(crate) fn subject(&self, unit: usize) -> Subject<'_, '_> {
        let cache = match self.named {
            Some(named) => self.caches.first().filter(|_| unit == named),
            None => self.caches.get(unit),
        };
        let unit = &self.history.units[unit];
        Subject { program: self.program(), task: &unit.task, cache, is_suspect: unit.judged.finding.is_some() }
    }

    /// Whether StressIGVN is on.
    pub(crate) fn is_shuffled(&self) -> bool {
        self.launches.iter().any(|launch| launch.backend.is_shuffled())
    }

    fn is_by_hand(&self) -> bool {
        !self.reproducer.edits.is_empty() || !self.reproducer.picks.is_empty()
    }

    pub(crate) fn compile(&self, unit: usize, request: &Request) -> Result<Compiled<'_>, Diagnostic> {
        let record = request.record || !self.watches.is_empty();
        let mut compiled = self.backend(unit).compile(self.subject(unit), &Request { record, ..request.clone() })?;
        let seen = self.watches.iter().filter_map(|watch| watch.find(compiled.trace.as_ref()?));
        let findings = seen.chain(compiled.judged.finding.take());
        compiled.judged.finding = findings.min_by_key(|finding| finding.step.unwrap_or(StepId(u32::MAX)));
        compiled.judged.finding = compiled.judged.finding.or_else(|| self.history.units[unit].blame.clone());
        Ok(compiled)
    }

    /// How each compilation comes out with the reproducer's seed, and with no edit by hand.
    pub(crate) fn results(&self) -> Result<&[Judged], Diagnostic> {
        let result = |(position, unit): (usize, &crate::history::Unit)| match self.backend(position).is_shuffled()
            || !self.watches.is_empty()
        {
            true => Ok(self.compile(position, &Request { is_judged: true, ..Request::default() })?.judged),
            false => Ok(unit.judged.clone()),
        };
        let results = self.results.get_or_init(|| self.history.units.iter().enumerate().map(result).collect());
        results.as_deref().map_err(Clone::clone)
    }

    /// The compilation that the reproducer names, else the first that fails, else the one that best stands for the program.
    pub(crate) fn shown(&self) -> Result<usize, Diagnostic> {
        if let Some(named) = self.named {
            return Ok(named);
        }
        Ok(self.results()?.iter().position(|judged| judged.finding.is_some()).unwrap_or_else(|| self.typical()))
    }

    /// The first compilation of `test`, or else of the hottest method. One for a whole method comes before one for a loop.
    fn typical(&self) -> usize {
        let (program, units) = (self.program(), &self.history.units);
        let is_candidate = |method: &_| self.launches.iter().any(|launch| launch.candidates.contains(method));
        let compiled: Vec<_> = units.iter().map(|unit| unit.task.method).collect();
        let candidates: Vec<_> = compiled.iter().copied().filter(is_candidate).collect();
        let turns = |method| {
            let compiled_calls: u64 =
                units.iter().filter(|unit| unit.task.method == method).map(|unit| unit.task.calls).sum();
            compiled_calls
                + self.history.courses.iter().map(|course| target::turns(&course.profile, method)).sum::<u64>()
        };
        let method = target::hottest(program, if candidates.is_empty() { &compiled } else { &candidates }, turns);
        let own = (0..units.len()).filter(|&unit| units[unit].task.method == method);
        own.min_by_key(|&unit| units[unit].task.osr.is_some()).unwrap_or(0)
    }

    /// The compilations that a sweep covers.
    fn scope(&self) -> Result<Range<usize>, Diagnostic> {
        if self.named.is_none() && !self.is_by_hand() {
            return Ok(0..self.history.units.len());
        }
        self.shown().map(|shown| shown..shown + 1)
    }

    /// About how many steps one seed of a sweep takes.
    pub(crate) fn steps(&self) -> Result<u32, Diagnostic> {
        self.scope()?.map(|unit| Ok(self.compile(unit, &Request::default())?.steps)).sum()
    }

    pub fn compilations(&self) -> usize {
        self.history.units.len()
    }

    /// Those whose code was compared with the interpreter on some call.
    pub fn compared_compilations(&self) -> usize {
        self.history.units.iter().filter(|unit| unit.judged.calls_compared > 0).count()
    }

    /// The first finding of the run, with the reproducer's own seed or else with the worklist in its plain order.
    pub fn first_finding(&self) -> Result<Option<Finding>, Diagnostic> {
        let plain = self.history.units.iter().map(|unit| &unit.judged);
        Ok(self.results()?.iter().chain(plain).find_map(|judged| judged.finding.clone()))
    }

    /// The first finding, without recording and with another stress seed if one is given.
    pub fn finding(&self, seed: Option<u32>) -> Result<Option<Finding>, Diagnostic> {
        self.first_of(seed, |judged| judged.finding)
    }

    /// Why the compiler gives up on a method with this seed, if it does.
    pub fn bailout(&self, seed: u32) -> Result<Option<String>, Diagnostic> {
        self.first_of(Some(seed), |judged| judged.bailout)
    }

    fn first_of<T>(&self, seed: Option<u32>, part: fn(Judged) -> Option<T>) -> Result<Option<T>, Diagnostic> {
        let request =
            Request { order: Order { seed, schedule: None }, is_judged: true, is_by_hand: true, ..Request::default() };
        self.scope()?.find_map(|unit| self.compile(unit, &request).map(|it| part(it.judged)).transpose()).transpose()
    }

    /// Compiles in some order, and does only what it takes to see whether that ends as wanted.
    pub(crate) fn attempt(&self, order: Order, wanted: &Seen) -> Result<Attempt, Diagnostic> {
        let is_judged = matches!(wanted.signature(), Some(tidepool_trace::Signature::WrongResult(_)));
        let (request, mut last) =
            (Request { order, is_judged, is_by_hand: true, ..Request::default() }, Attempt::default());
        for unit in self.scope()? {
            let Compiled { judged, schedule, steps, .. } = self.compile(unit, &request)?;
            last = Attempt { fires: wanted.is(judged.finding.as_ref()), unit, schedule, steps: last.steps + steps };
            if last.fires {
                break;
            }
        }
        Ok(last)
    }

    pub fn sweep(&self, request: &SweepRequest) -> Result<SweepResult, Diagnostic> {
        let mut result = SweepResult::default();
        for seed in request.first..=request.last {
            result.tried += 1;
            let seen = match &request.wanted {
                Some(wanted) if self.attempt(Order::seeded(seed), wanted)?.fires => wanted.clone(),
                Some(_) => Seen::Nothing,
                None => Seen::of(self.finding(Some(seed))?.as_ref()),
            };
            if let Seen::Finding { title, signature } = seen {
                result.fired.push(FiredSeed { seed, signature, title });
                if request.stop_at_first {
                    break;
                }
            }
        }
        Ok(result)
    }

    /// The reproducer, with the compilation that it shows named in a way that outlasts changes to it.
    pub(crate) fn pinned(&self) -> Result<Reproducer, Diagnostic> {
        Ok(Reproducer {
            compilation: Some(self.history.anchor(self.program(), self.shown()?)),
            ..self.reproducer.clone()
        })
    }

    pub(crate) fn evaluate(&self, call: &Call) -> Result<Evaluation, Diagnostic> {
        let shown = self.shown()?;
        self.backend(shown).evaluate(self.subject(shown), call)
    }
}
