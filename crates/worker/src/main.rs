//! The engine behind messages: postcard bytes in, postcard bytes out.

mod files;

use std::cell::RefCell;

use serde::Serialize;
use tidepool_engine::{Reduction, Session};
use tidepool_protocol::{Diagnostic, RESEED_LIMIT, ReduceNext, ReduceProgress, ReduceRequest, Reference, Request};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = reportPanic)]
    fn report_panic(message: &str);
}

/// How many cuts a reduction tries between two reports of its progress.
const CUTS_AT_A_TIME: usize = 16;

thread_local! {
    static REDUCTION: RefCell<Option<Reduction>> = RefCell::default();
    static SESSION: RefCell<Session> = RefCell::default();
}

fn main() {
    // Without this, JavaScript learns only that `unreachable` ran.
    std::panic::set_hook(Box::new(|panic| report_panic(&panic.to_string())));
}

#[wasm_bindgen]
pub fn handle(request: &[u8]) -> Vec<u8> {
    let request = postcard::from_bytes(request).expect("the page sends only requests");
    SESSION.with_borrow_mut(|session| answer(session, request))
}

fn answer(session: &mut Session, request: Request) -> Vec<u8> {
    match request {
        Request::Run(reproducer) => pack(&session.run(&reproducer)),
        Request::OpenDump(names) => pack(&files::open_dump(&names)),
        Request::CompareDump(reproducer, method, real) => pack(&session.compare(&reproducer, &method, &real.unpack())),
        Request::DumpJson(outcome) => pack(&serde_json::to_string(&outcome).expect("keys are names")),
        Request::Sweep(reproducer, seeds) => pack(&session.sweep(&reproducer, &seeds)),
        Request::FlagTrials(reproducer, sweep, fired) => pack(&session.flag_trials(&reproducer, &sweep, &fired)),
        Request::Race(reproducer, passing_seed) => pack(&session.race(&reproducer, passing_seed)),
        Request::Reduce(request) => pack(&REDUCTION.with_borrow_mut(|reduction| reduce(reduction, request))),
        Request::Jtreg(reproducer) => {
            let outcome = session.run(&reproducer);
            pack(&session.jtreg(&reproducer, &outcome))
        }
        Request::Evaluate(reproducer, call) => pack(&session.evaluate(&reproducer, &call)),
        Request::Reference(vm) => pack(&Reference {
            statement: tidepool_engine::model_statement(vm).to_owned(),
            rules: tidepool_engine::rules(vm),
        }),
        Request::Summary(reproducer, url) => {
            pack(&tidepool_engine::markdown_summary(&reproducer, &session.run(&reproducer), &url))
        }
        Request::Json(reproducer) => pack(&serde_json::to_string(&session.run(&reproducer)).expect("keys are names")),
        Request::Igv(reproducer) => pack(&tidepool_engine::igv_xml(&session.run(&reproducer))),
    }
}

fn reduce(reduction: &mut Option<Reduction>, request: ReduceRequest) -> Result<ReduceProgress, Vec<Diagnostic>> {
    if let ReduceRequest::Start(reproducer) = &request {
        *reduction = Some(Reduction::start(reproducer, RESEED_LIMIT)?);
    }
    let reduction = reduction.as_mut().expect("the page starts a reduction first");
    if let ReduceRequest::Found(seed) = request {
        reduction.found(seed);
    }
    let next = (0..CUTS_AT_A_TIME).map(|_| reduction.advance()).find(|next| *next != ReduceNext::Continue);
    Ok(ReduceProgress {
        best: reduction.best().clone(),
        tried: reduction.tried(),
        next: next.unwrap_or(ReduceNext::Continue),
    })
}

fn pack(answer: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(answer).expect("answers hold only sequences of known length")
}
