//! Opens files from the user's disk: Java source, or the dump of a real VM.

use gloo_events::{EventListener, EventListenerOptions};
use js_sys::Uint8Array;
use tidepool_protocol::{Link, Reproducer, View};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{File, HtmlInputElement};
use yew::html::Scope;
use yew::prelude::*;

use super::{App, send};
use crate::glue;

const DUMP_ENDINGS: [&str; 3] = [".xml", ".gz", ".log"];
/// In megabytes. The engine has limits of its own: these keep a stray file from filling the page's memory.
const LARGEST_SOURCE: u32 = 4;
const LARGEST_DUMP: u32 = 128;
const PICKER: &str = "file-picker";

pub fn listen(scope: &Scope<App>) -> Vec<EventListener> {
    let on = |name: &'static str| {
        let scope = scope.clone();
        EventListener::new_with_options(
            &glue::window(),
            name,
            EventListenerOptions::enable_prevent_default(),
            move |event| {
                let drag: &DragEvent = event.unchecked_ref();
                let Some(transfer) = drag.data_transfer().filter(|data| data.types().includes(&"Files".into(), 0))
                else {
                    return;
                };
                drag.prevent_default();
                let file = transfer.files().and_then(|files| files.get(0)).filter(|_| name == "drop");
                send(&scope, move |app| {
                    app.chrome.dragging = name == "dragover";
                    file.into_iter().for_each(|file| app.read_file(file));
                });
            },
        )
    };
    vec![on("dragover"), on("dragleave"), on("drop")]
}

pub fn pick() {
    if let Some(picker) = glue::element(PICKER) {
        picker.click();
    }
}

impl App {
    pub(super) fn file_picker(&self) -> Html {
        let onchange = self.on(|app, event: Event| {
            let input: HtmlInputElement = event.target_unchecked_into();
            input.files().and_then(|files| files.get(0)).into_iter().for_each(|file| app.read_file(file));
            // Or picking the same file again would be no change.
            input.set_value("");
        });
        html! { <input id={PICKER} type="file" hidden=true accept={format!(".java,.txt,{}", DUMP_ENDINGS.join(","))} {onchange} /> }
    }

    fn read_file(&mut self, file: File) {
        let name = file.name();
        let is_dump = DUMP_ENDINGS.iter().any(|ending| name.to_ascii_lowercase().ends_with(ending));
        let limit = if is_dump { LARGEST_DUMP } else { LARGEST_SOURCE };
        if file.size() > f64::from(limit << 20) {
            return self.warn(format!("{name} did not open: it is larger than the limit of {limit} MB."));
        }
        self.when(JsFuture::from(file.array_buffer()), move |app, buffer| {
            match buffer.map(|buffer| Uint8Array::new(&buffer).to_vec()) {
                Ok(bytes) if is_dump => app.open_dump(name, bytes),
                Ok(bytes) => app.open_source(&name, bytes),
                Err(error) => app.warn(format!("{name} did not open: {}", glue::describe(&error))),
            }
        });
    }

    fn open_source(&mut self, name: &str, bytes: Vec<u8>) {
        match String::from_utf8(bytes) {
            Ok(source) => self.open_new(source),
            Err(_) => self.warn(format!("{name} did not open: it is not UTF-8 text. Save it as UTF-8 and try again.")),
        }
    }

    /// Starts afresh on the present compiler, with no flags and no bug.
    pub(super) fn open_new(&mut self, source: String) {
        let reproducer = Reproducer { vm: self.work.reproducer.vm, ..Reproducer::new(source) };
        self.open(Link::new(reproducer, None, View::default()));
        self.work.edited = true;
    }
}
