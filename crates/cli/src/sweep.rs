//! `sweep`, on as many threads as there are cores.

use std::io::{self, IsTerminal};
use std::num::NonZero;
use std::ops::RangeInclusive;
use std::thread;

use serde_json::json;
use tidepool_engine::{Diagnostic, Job, Notice, NoticeKind, SweepRequest, SweepResult};

use crate::console::{Console, Status};
use crate::input::Input;

/// The seeds that a thread takes at a time. Results come in order after each round.
const BATCH: usize = 128;

pub fn command(mut input: Input, seeds: RangeInclusive<u32>, jobs: Option<u16>, console: &mut Console) -> Status {
    let mut job = input.session.sweep_job(&input.link.reproducer)?;
    // Otherwise a method that never gets through the optimizer would pass for a sound one.
    if let Some(reason) = job.bailout(*seeds.start())? {
        let message = format!("With seed {} the compiler bails out: {reason}", seeds.start());
        job.notices.push(Notice { kind: NoticeKind::Model, message });
    }
    console.notices(&job.notices);
    let request = SweepRequest { first: *seeds.start(), last: *seeds.end(), ..SweepRequest::default() };
    let progress = |text: &str| io::stderr().is_terminal().then(|| eprint!("\r\x1b[K{text}"));
    let mut tried = 0;
    let result = in_parallel(&job, &request, jobs, |batch| {
        progress("");
        batch.fired.iter().for_each(|fired| console.line(format_args!("seed {}: {}", fired.seed, fired.title)));
        console.flush();
        tried += batch.tried;
        progress(&format!("{tried} seeds tried"));
    });
    progress("");
    let result = result?;
    console.line(format_args!("{} of {} seeds fired", result.fired.len(), result.tried));
    console.value(|| json!({ "tried": result.tried, "fired": result.fired, "notices": job.notices }));
    Ok(!result.fired.is_empty())
}

/// The same result as `job.sweep(request)`, whatever the number of threads.
pub fn in_parallel(
    job: &Job,
    request: &SweepRequest,
    threads: Option<u16>,
    mut on_batch: impl FnMut(&SweepResult),
) -> Result<SweepResult, Diagnostic> {
    let threads = threads.map_or_else(|| thread::available_parallelism().map_or(1, NonZero::get), usize::from);
    let size = (((request.last - request.first) as usize) / threads + 1).min(BATCH);
    let mut batches = (request.first..=request.last).step_by(size).map(|first| SweepRequest {
        first,
        last: first.saturating_add(size as u32 - 1).min(request.last),
        ..request.clone()
    });
    let mut total = SweepResult::default();
    loop {
        let round: Vec<_> = thread::scope(|scope| {
            let workers: Vec<_> =
                batches.by_ref().take(threads).map(|it| scope.spawn(move || job.sweep(&it))).collect();
            let joined = workers.into_iter().map(|worker| worker.join());
            joined.map(|result| result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect()
        });
        if round.is_empty() {
            return Ok(total);
        }
        for batch in round {
            let batch = batch?;
            on_batch(&batch);
            total.tried += batch.tried;
            total.fired.extend(batch.fired);
            if request.stop_at_first && !total.fired.is_empty() {
                return Ok(total);
            }
        }
    }
}
