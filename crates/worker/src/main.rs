//! The engine behind messages: postcard bytes in, postcard bytes out.

mod files;

use std::cell::RefCell;

use tidepool_engine::{Reduction, Session};
use tidepool_protocol::{
    Diagnostic, Outcome, Question, RESEED_LIMIT, ReduceNext, ReduceProgress, ReduceRequest, Reference, Request,
};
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
    let json = |outcome: &Outcome| serde_json::to_string(outcome).expect("keys are names");
    match request {
        Request::Run(it) => reply(*it, |it| session.run(&it.0)),
        Request::Glance(it) => reply(*it, |it| session.glance(&it.0, it.1)),
        Request::Exercise(it) => reply(*it, |it| session.meets(&it.0, &it.1)),
        Request::OpenDump(it) => reply(*it, |it| files::open_dump(&it.0)),
        Request::CompareDump(it) => reply(*it, |it| session.compare(&it.0, &it.1, &it.2.unpack())),
        Request::DumpJson(it) => reply(*it, |it| json(&it.0)),
        Request::Sweep(it) => reply(*it, |it| session.sweep(&it.0, &it.1)),
        Request::FlagTrials(it) => reply(*it, |it| session.flag_trials(&it.0, &it.1, &it.2)),
        Request::ExplainRace(it) => reply(*it, |it| session.race(&it.0, it.1)),
        Request::Which(it) => reply(*it, |it| session.which(&it.0)),
        Request::ChangesSince(it) => reply(*it, |it| session.news(&it.0, it.1)),
        Request::Reduce(it) => reply(*it, |it| REDUCTION.with_borrow_mut(|reduction| reduce(reduction, it.0))),
        Request::Jtreg(it) => reply(*it, |it| {
            let outcome = session.run(&it.0);
            session.jtreg(&it.0, &outcome)
        }),
        Request::Evaluate(it) => reply(*it, |it| session.evaluate(&it.0, &it.1)),
        Request::AboutModel(it) => reply(*it, |it| Reference {
            statement: tidepool_engine::model_statement(it.0).to_owned(),
            rules: tidepool_engine::rules(it.0),
        }),
        Request::Summary(it) => reply(*it, |it| tidepool_engine::markdown_summary(&it.0, &session.run(&it.0), &it.1)),
        Request::Json(it) => reply(*it, |it| json(&session.run(&it.0))),
        Request::Igv(it) => reply(*it, |it| tidepool_engine::igv_xml(&session.run(&it.0))),
        Request::FileName(it) => reply(*it, |it| tidepool_engine::file_name(&it.0)),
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

/// Each kind of question stays a function of its own, so that a part of the engine can do without it.
#[inline(never)]
fn reply<Q: Question>(question: Q, answer: impl FnOnce(Q) -> Q::Answer) -> Vec<u8> {
    postcard::to_allocvec(&answer(question)).expect("answers hold only sequences of known length")
}
