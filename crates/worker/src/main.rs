//! The engine behind messages: postcard bytes in, postcard bytes out.

use std::cell::RefCell;

use serde::Serialize;
use tidepool_engine::Session;
use tidepool_protocol::{Reference, Request};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = reportPanic)]
    fn report_panic(message: &str);
}

thread_local! {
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
        Request::OpenDump(bytes, position) => pack(&tidepool_engine::open_dump_at(&bytes, position)),
        Request::Sweep(reproducer, seeds) => pack(&session.sweep(&reproducer, &seeds)),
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

fn pack(answer: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(answer).expect("answers hold only sequences of known length")
}
