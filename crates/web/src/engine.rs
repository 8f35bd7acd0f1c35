//! Requests to a worker and their answers, as Rust values.

use js_sys::Uint8Array;
use serde::de::DeserializeOwned;
use tidepool_protocol::Request;
use wasm_bindgen_futures::JsFuture;

use crate::glue::{self, Engine};

/// The answer, or why the engine crashed.
pub type Answer<T> = Result<T, String>;

/// Gives `None` if the request is cancelled, or outdated by a newer one on the same topic.
pub fn ask<T: DeserializeOwned>(
    engine: &Engine,
    topic: &str,
    request: &Request,
) -> impl Future<Output = Option<Answer<T>>> + use<T> {
    let bytes = postcard::to_allocvec(request).expect("requests hold only sequences of known length");
    let reply = JsFuture::from(engine.ask(topic, Uint8Array::from(bytes.as_slice())));
    async move {
        match reply.await {
            Ok(answer) if answer.is_undefined() => None,
            Ok(answer) => Some(postcard::from_bytes(&Uint8Array::from(answer).to_vec()).map_err(|e| e.to_string())),
            Err(crash) => Some(Err(glue::describe(&crash))),
        }
    }
}
