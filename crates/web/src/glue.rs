//! The TypeScript in `www/src`, and the browser's globals.

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;
use web_sys::{Document, File, HtmlElement, Window};

#[wasm_bindgen(js_namespace = Glue)]
extern "C" {
    pub type Editor;
    #[wasm_bindgen(constructor)]
    pub fn new(on_edit: JsValue, on_caret: JsValue, on_rule: JsValue) -> Editor;
    #[wasm_bindgen(method, getter)]
    pub fn element(this: &Editor) -> HtmlElement;
    #[wasm_bindgen(method, getter)]
    pub fn text(this: &Editor) -> String;
    #[wasm_bindgen(method)]
    pub fn open(this: &Editor, text: &str);
    #[wasm_bindgen(method)]
    pub fn annotate(this: &Editor, problems_json: &str, profile_json: &str, rules_json: &str);
    #[wasm_bindgen(method, js_name = scrollTo)]
    pub fn scroll_to(this: &Editor, line: u32);
    #[wasm_bindgen(method)]
    pub fn highlight(this: &Editor, lines: &[u32]);
    #[wasm_bindgen(method)]
    pub fn select(this: &Editor, from: u32, to: u32);

    pub type Engine;
    #[wasm_bindgen(constructor)]
    pub fn new() -> Engine;
    #[wasm_bindgen(method)]
    pub fn ask(this: &Engine, topic: &str, request: Uint8Array) -> js_sys::Promise;
    #[wasm_bindgen(method, js_name = ask)]
    pub fn ask_of_files(
        this: &Engine,
        topic: &str,
        request: Uint8Array,
        files: Vec<File>,
        on_progress: JsValue,
    ) -> js_sys::Promise;
    #[wasm_bindgen(method)]
    pub fn cancel(this: &Engine, topic: &str);
    #[wasm_bindgen(method)]
    pub fn stop(this: &Engine);

    pub fn cores() -> u32;
    /// Saves `bytes` as a file of this name and media type.
    pub fn download(name: &str, media_type: &str, bytes: &[u8]);
    #[wasm_bindgen(catch, js_name = copyText)]
    pub async fn copy_text(text: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(catch, js_name = svgToPng)]
    pub async fn svg_to_png(svg: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_name = singleFile)]
    pub async fn single_file(link: &str, files: Vec<File>) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_name = frozenFiles)]
    pub fn frozen_files() -> Vec<File>;
    #[wasm_bindgen(js_name = frozenLink)]
    pub fn frozen_link() -> String;
    /// The name, the tour and the source of one entry after another.
    #[wasm_bindgen(js_name = galleryTexts)]
    pub fn gallery_texts() -> Vec<String>;
    #[wasm_bindgen(js_name = wasReloaded)]
    pub fn was_reloaded() -> bool;
    /// HTML that is safe whoever wrote the text.
    pub fn markdown(text: &str) -> String;
    #[wasm_bindgen(js_name = keepOffline)]
    pub fn keep_offline(on_update: JsValue);
    /// Asks the browser not to clear the site's storage when it needs room.
    #[wasm_bindgen(js_name = keepStorage)]
    pub fn keep_storage();
    #[wasm_bindgen(js_name = showFatal)]
    pub fn show_fatal(message: &str);
}

pub fn window() -> Window {
    web_sys::window().expect("the page runs in a window")
}

pub fn document() -> Document {
    window().document().expect("a window has a document")
}

pub fn element(id: &str) -> Option<HtmlElement> {
    document().get_element_by_id(id)?.dyn_into().ok()
}

/// What JavaScript threw, in words.
pub fn describe(error: &JsValue) -> String {
    let message = error.dyn_ref::<js_sys::Error>().map(|error| error.message().into());
    message.or_else(|| error.as_string()).unwrap_or_else(|| "no reason was given".to_owned())
}
