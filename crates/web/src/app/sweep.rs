//! Tries stress seeds in a worker of its own: for the user, or to bring back the finding of a link.

use tidepool_protocol::{
    Diagnostic, FiredSeed, Outcome, Reproducer, Request, SEED_SEARCH_LIMIT, SweepRequest, SweepResult,
};
use yew::prelude::*;

use super::App;
use crate::engine::{self, Answer};
use crate::glue;
use crate::widgets::{button, count, grouped, value_of};

/// Batches are sized to take about this long, so that progress shows.
const BATCH_MS: f64 = 150.0;
const SEEDS_LISTED: usize = 12;
const DEFAULT_BOUNDS: [&str; 2] = ["1", "10000"];

pub struct Sweep {
    engine: glue::Engine,
    /// The first and last seed to try, as typed.
    bounds: [String; 2],
    job: Option<Job>,
}

struct Job {
    /// What is swept, with the seed set to 0.
    reproducer: Reproducer,
    request: SweepRequest,
    tried: u32,
    fired: Vec<FiredSeed>,
    running: bool,
}

impl Default for Sweep {
    fn default() -> Sweep {
        Sweep { engine: glue::Engine::new(), bounds: DEFAULT_BOUNDS.map(String::from), job: None }
    }
}

impl Sweep {
    pub fn reset(&mut self) {
        self.engine.stop();
        self.job = None;
    }

    /// A sweep outlives a change of seed, and no other change. A search outlives none.
    pub fn follow(&mut self, reproducer: &Reproducer) {
        if self.job.as_ref().is_some_and(|job| job.request.stop_at_first || job.reproducer != reproducer.with_seed(0)) {
            self.reset();
        }
    }

    pub fn is_running(&self) -> bool {
        self.job.as_ref().is_some_and(|job| job.running)
    }

    fn stop(&mut self) {
        self.engine.stop();
        self.job.iter_mut().for_each(|job| job.running = false);
    }
}

impl App {
    /// Says so if a link's run no longer ends as it did. Returns whether a search for a seed has begun.
    pub(super) fn check_drift(&mut self, outcome: &Outcome) -> bool {
        let Some(drift) = self.work.origin.as_ref().and_then(|link| link.drift(outcome)) else {
            self.work.origin = None;
            return false;
        };
        self.warn(drift.message);
        let Some(search) = drift.search else {
            self.work.origin = None;
            return false;
        };
        self.start_sweep(search);
        true
    }

    fn start_sweep(&mut self, request: SweepRequest) {
        self.sweep.reset();
        let reproducer = self.work.reproducer.with_seed(0);
        self.sweep.job = Some(Job { reproducer, request, tried: 0, fired: Vec::new(), running: true });
        self.sweep_batch(1);
    }

    fn sweep_batch(&self, size: u32) {
        let Some(job) = &self.sweep.job else { return };
        let first = job.request.first + job.tried;
        let batch =
            SweepRequest { first, last: first.saturating_add(size - 1).min(job.request.last), ..job.request.clone() };
        let started = js_sys::Date::now();
        let answer = engine::ask(&self.sweep.engine, "sweep", &Request::Sweep(job.reproducer.clone(), batch));
        self.when(answer, move |app, answer| {
            let fitting = f64::from(size) * BATCH_MS / (js_sys::Date::now() - started).max(1.0);
            if let Some(answer) = answer {
                app.take_batch(answer, (fitting as u32).clamp(1, size.saturating_mul(4)));
            }
        });
    }

    fn take_batch(&mut self, answer: Answer<Result<SweepResult, Vec<Diagnostic>>>, next_size: u32) {
        let Some(job) = &mut self.sweep.job else { return };
        let refusal = |diagnostics: Vec<Diagnostic>| diagnostics.into_iter().next().unwrap_or_default().message;
        match answer.and_then(|result| result.map_err(refusal)) {
            Ok(result) => {
                job.tried += result.tried as u32;
                job.fired.extend(result.fired);
                let found = job.request.stop_at_first && !job.fired.is_empty();
                if found || job.tried > job.request.last - job.request.first {
                    self.end_sweep();
                } else {
                    self.sweep_batch(next_size);
                }
            }
            Err(reason) => {
                self.sweep.stop();
                self.warn(format!("The sweep stopped: {reason}"));
            }
        }
    }

    /// A search, unlike a sweep, puts the seed that it finds to use.
    fn end_sweep(&mut self) {
        self.sweep.stop();
        let Some(job) = self.sweep.job.as_ref().filter(|job| job.request.stop_at_first) else { return };
        let found = job.fired.first().map(|fired| fired.seed);
        let tried = count(job.tried.into(), "seed");
        let drifted = job.request.wanted.as_ref().map(|wanted| {
            format!("The model has changed since this link was made, and its run no longer ended in {wanted}.")
        });
        self.chrome.banner = match (drifted, found) {
            (Some(start), Some(seed)) => Some(format!("{start} Seed {seed} brings it back, and is what you see.")),
            (Some(start), None) => Some(format!("{start} None of {tried} brings it back.")),
            (None, Some(_)) => None,
            (None, None) => Some(format!("None of {tried} fires.")),
        };
        found.into_iter().for_each(|seed| self.use_seed(seed));
    }

    pub(super) fn search_for_seed(&mut self) {
        self.start_sweep(SweepRequest { first: 1, last: SEED_SEARCH_LIMIT, wanted: None, stop_at_first: true });
    }

    /// Shows under the verdict while a search runs, since the user waits for it there.
    pub(super) fn search_progress(&self) -> Html {
        html! {
            if let Some(job) = self.sweep.job.as_ref().filter(|job| job.running && job.request.stop_at_first) {
                <div class="banner search">
                    <span>{ format!("Searching for a seed: {} tried", grouped(job.tried.into())) }</span>
                    { self.progress(job) }
                </div>
            }
        }
    }

    fn progress(&self, job: &Job) -> Html {
        let span = (job.request.last - job.request.first).max(1);
        html! {
            <div class="row grow">
                <progress class="grow" aria-label="Seeds tried" value={job.tried.to_string()} max={span.to_string()} />
                { button("", None, "Stop", self.click(|app| app.sweep.stop())) }
            </div>
        }
    }

    fn use_seed(&mut self, seed: u32) {
        self.change(|reproducer| *reproducer = reproducer.with_seed(seed));
    }

    pub(super) fn sweep_controls(&self) -> Html {
        let [first, last] = self.sweep.bounds.each_ref().map(|bound| bound.parse::<u32>().ok());
        let start = first.zip(last).filter(|(first, last)| first <= last).map(|(first, last)| {
            self.click(move |app| app.start_sweep(SweepRequest { first, last, ..SweepRequest::default() }))
        });
        let job = self.sweep.job.as_ref().filter(|job| !job.request.stop_at_first);
        html! {
            <div class="stack">
                if let Some(job) = job.filter(|job| job.running) {
                    { self.progress(job) }
                } else {
                    <div class="row wrap">
                        { self.seed_field(0, "First seed") }{ "to" }{ self.seed_field(1, "Last seed") }
                        <button type="button" class="button" disabled={start.is_none()} onclick={start}
                            title="Compile once for each seed, with the worklist shuffled by -XX:+StressIGVN">
                            { "Sweep" }
                        </button>
                    </div>
                }
                { job.map(|job| self.sweep_results(job)) }
            </div>
        }
    }

    fn seed_field(&self, index: usize, label: &'static str) -> Html {
        html! {
            <input class="field number" type="number" min="0" aria-label={label} value={self.sweep.bounds[index].clone()}
                oninput={self.on(move |app, event: InputEvent| app.sweep.bounds[index] = value_of(&event))} />
        }
    }

    fn sweep_results(&self, job: &Job) -> Html {
        let current = self.work.reproducer.seed();
        let chip = |fired: &FiredSeed| {
            let seed = fired.seed;
            html! {
                <button type="button" class="chip fires" title={fired.title.clone()} aria-label={format!("Use seed {seed}")}
                    aria-pressed={(current == Some(seed)).to_string()} onclick={self.click(move |app| app.use_seed(seed))}>
                    { seed }
                </button>
            }
        };
        html! {
            <div class="row wrap sweep-results">
                <span>{ format!("{} of {} fired", grouped(job.fired.len() as u64), count(job.tried.into(), "seed")) }</span>
                { for job.fired.iter().take(SEEDS_LISTED).map(chip) }
            </div>
        }
    }
}
